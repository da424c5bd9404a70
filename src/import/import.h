/* Finds out what a path holds and reads it. Blocks, so the window calls it from a worker. */
#pragma once

#include "import/format.h"

/* `path` is a trace's anchor, any other of its files, or a folder, tarball or zip that holds one
 * trace. Several give SKEW_ERROR_SEVERAL_TRACES. `options` may be NULL. */
SkewTrace *skew_import(const char *path, const SkewImportOptions *options, SkewProgress *progress,
                       GError **error);

/* Whether `path` is one trace of a format that `is_scalable`, and is not packed. */
gboolean skew_import_is_scalable(const char *path);

/* Reads only the definitions and samples of the events. */
gboolean skew_import_outline(const char *path, SkewUse use, SkewOutline *outline,
                             SkewProgress *progress, GError **error);

/* The anchors that `path` could mean, sorted: at least one, or else NULL and an error. A
 * tarball or zip stands for its own. */
GStrv skew_import_find_anchors(const char *path, GError **error);
