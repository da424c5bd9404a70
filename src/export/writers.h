/* The record of a format that can be written, which its folder's meson.build puts on the list, and
 * what writers share. A writer may leave anything behind when it fails. */
#pragma once

#include "export/staging.h"
#include "model/causality/causality.h"

#include <stdio.h>

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewTiming *timing; /* sealed; it may be mapped */
  const char *correction;   /* every correction that the trace has had, in words; or NULL */
  const char *damage;       /* the mark of the trace's damage, or NULL */
  const char *path;         /* where to write the anchor */
  const char *target;       /* the name that errors give */
  SkewNotices *notices;
  SkewProgress *progress;
} SkewWriting;

typedef struct {
  const char *suffix; /* without the dot; NULL for the trace's `inputs` under their own names, in a
                         folder */
  const char *title;  /* to be translated with _() */
  gboolean (*write)(const SkewWriting *writing, GError **error);
  const char
      *only_from; /* the name of the SkewFormat whose files it replays; NULL takes any trace */
  gboolean (*can_hold)(const SkewTrace *trace); /* a further condition, or NULL */
} SkewExportFormat;

/* Says in a notice that `ticks` are added to every time, unless that is 0. Returns `ticks`. */
gint64 skew_writing_move_times(const SkewWriting *writing, gint64 ticks);

/* The new time of an instant on a location that has events. It keeps its distance from the event
 * before it, without passing the one after. */
gint64 skew_writing_move_instant(const SkewWriting *writing, guint32 location, gint64 recorded);

/* Says in a notice that the files, offsets and sizes of any I/O are not written. */
void skew_writing_leave_out_io(const SkewWriting *writing);

gboolean skew_fail_source_changed(const char *path, GError **error);

FILE *skew_writing_open_file(const SkewWriting *writing, const char *path, GError **error);
gboolean skew_writing_put(const SkewWriting *writing, FILE *file, const void *data, gsize length,
                          GError **error);
/* Always closes. Returns whether `written` was set and closing succeeded too. */
gboolean skew_writing_close_file(const SkewWriting *writing, FILE *file, gboolean written,
                                 GError **error);
