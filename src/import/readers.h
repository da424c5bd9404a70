/* One reader for each format. `path` is an anchor that exists, and `options` is never NULL.
 * With an `outline` it fills that, and the trace has no events. */
#pragma once

#include "import/import.h"

typedef SkewTrace *SkewReader(const char *path, const SkewImportOptions *options,
                              SkewOutline *outline, SkewProgress *progress, GError **error);

SkewReader skew_read_kth, skew_read_kst, skew_read_otf2, skew_read_sddf;

typedef struct {
  const char *suffix;
  SkewReader *read;
  char *(*dup_anchor)(const char *path); /* a SkewAnchorFinder; may be NULL */
  gboolean grows;                        /* it can be read while it is written */
} SkewImportFormat;

/* By the name of an anchor. NULL if it is no format's. */
const SkewImportFormat *skew_import_find_format(const char *path);

/* The anchor that would go with one of a trace's other files, or NULL if `path` cannot be one. */
typedef char *SkewAnchorFinder(const char *path);

SkewAnchorFinder skew_kaira_dup_anchor, skew_otf2_dup_anchor;
