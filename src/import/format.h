/* The formats that can be read. Each has one record in its folder, which the folder's meson.build
 * puts on the list. A trace's anchor is its main file, whose suffix tells the format. Thread-safe.
 */
#pragma once

#include "base/held-files.h"
#include "base/progress.h"
#include "import/build/record-counts.h"
#include "import/outline.h"
#include "model/trace.h"

/* How a trace may be written, which decides what is kept of JSON. */
typedef enum {
  SKEW_WRITTEN_ANYHOW,  /* also to a folder, which takes the places of its times */
  SKEW_WRITTEN_AS_FILE, /* which takes its slices, so it is never lean */
  SKEW_WRITTEN_NEVER,
} SkewWritten;

typedef struct {
  gboolean ignore_recorded_offsets; /* read OTF2's times as the hosts stamped them */
  SkewPart part;
  /* In place of `part`, the very events that this trace of the same run has. */
  const SkewTrace *same_part_as;
  SkewUse use; /* a trace without room for it gives SKEW_ERROR_NO_MEMORY */
  /* It is only to be checked, corrected and written in its own format. If that `is_scalable` and
   * all of it is read, its locations are then lean (model/lean.h), and without room for them the
   * calling thread spills to disk, until it calls skew_spill_end(). JSON is lean too, but never
   * spills. */
  gboolean is_lean;
  SkewWritten written;
  /* Spreads the trace over these ranks, for which reading is then collective. Only for all of a
   * trace that skew_import_is_scalable(). */
  SkewExchange *exchange;

  /* For import/follower.h. */
  SkewHeldFiles *held; /* read in place of the disk; may be NULL */
  gboolean is_growing; /* files that are missing, empty or cut off are then no fault */
} SkewImportOptions;

typedef struct {
  const char *suffix; /* of the anchor, without the dot; also a trace's `format` */
  const char *name;   /* as users know it; related formats share one */
  /* With an `outline` it fills that, and the trace has no events. `options` is never NULL. */
  SkewTrace *(*read)(const char *anchor, const SkewImportOptions *options, SkewOutline *outline,
                     SkewProgress *progress, GError **error);
  gboolean is_scalable;    /* it is read and written a location at a time, in little memory */
  gboolean grows;          /* it can be read while it is written */
  const char *follow_note; /* why it cannot, to be translated with _(); may be NULL */

  /* For a trace of several files. Each may be NULL. */
  const char *const *other_suffixes;
  /* The anchor that would go with another file or a folder, or NULL. Sets `error` only if it knows
   * why that path cannot be read. */
  char *(*dup_anchor)(const char *path, GError **error);
  /* The other files and folders that exist under the anchor's name. */
  GPtrArray *(*list_others)(const char *anchor);
  /* Whether one of those, or a file in such a folder, is really the trace's and may be replaced. */
  gboolean (*owns)(const char *anchor, const char *path);
  /* For files that only their contents tell from others, and group into traces. Each may be NULL.
   */
  const char *packed_suffix; /* of compressed ones, which it reads itself */
  /* Adds an anchor for each trace in a folder. It `takes_any` once nothing else has been found, and
   * until then only what is surely a recording. */
  gboolean (*list_runs)(const char *folder, gboolean takes_any, GPtrArray *anchors, GError **error);
} SkewFormat;

/* NULL after the last. */
const SkewFormat *skew_format_get(guint index);
/* By the name of an anchor. NULL if it is no format's. */
const SkewFormat *skew_format_find(const char *anchor);

/* The anchors' suffixes with their dots, and the formats' names, each joined by commas. */
char *skew_format_dup_suffixes(void);
char *skew_format_dup_names(void);

/* The files and folders that exist under the name of a trace, its anchor first; and then, if
 * `recursive`, what those folders hold. */
GPtrArray *skew_format_list_files(const char *anchor, gboolean recursive);
