/* Writes a trace with a timing. The target appears whole or not at all. Blocks, so the window calls
 * it from a worker. The ranks that a trace is spread over write it together, in its own format, and
 * the first looks after the target. */
#pragma once

#include "export/writers.h"

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewTiming *timing;
  const char *correction; /* the options that made `timing`, to record in the file; or NULL */
  const char *path;       /* its suffix picks the format; missing folders are made */
  gboolean force;         /* replace a trace that is there, though never the source */
} SkewExport;

/* Adds to `notices` what was moved or could not be kept. */
gboolean skew_export(const SkewExport *request, SkewNotices *notices, SkewProgress *progress,
                     GError **error);

/* Whether the target would be accepted, so that a command can refuse before its long work. */
gboolean skew_export_check_target(const SkewTrace *trace, const char *path, gboolean force,
                                  GError **error);

/* The `index`th format that can hold `trace`, its own first; NULL after the last. Without a
 * trace, all formats count. */
const SkewExportFormat *skew_export_get_format(const SkewTrace *trace, guint index);
/* Their suffixes with their dots, joined by commas. */
char *skew_export_dup_suffixes(const SkewTrace *trace);

/* It ends in a slash, or is one that exists. */
gboolean skew_export_names_folder(const char *path);
