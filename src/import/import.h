/* Finds out what a path holds and reads it. Blocks, so the window calls it from a worker. */
#pragma once

#include "model/progress.h"
#include "model/trace.h"

typedef struct {
  gboolean ignore_recorded_offsets; /* read OTF2's times as the hosts stamped them */
  SkewPart part;
} SkewImportOptions;

/* `path` is a trace's anchor, any other of its files, or a folder that holds one trace. A folder
 * with several gives SKEW_ERROR_SEVERAL_TRACES. `options` may be NULL. */
SkewTrace *skew_import(const char *path, const SkewImportOptions *options, SkewProgress *progress,
                       GError **error);

/* The anchors that `path` could mean, sorted: at least one, or else NULL and an error. */
GStrv skew_import_find_anchors(const char *path, GError **error);

/* The suffixes of anchors, without the dot, for file choosers. NULL-terminated. */
const char *const *skew_import_get_suffixes(void);
