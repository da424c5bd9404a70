/* How much memory a trace will take, before any of it is allocated. It goes by the sizes of files
 * and by records that it has counted itself, never by a count that the trace declares. */
#pragma once

#include "import/build/time-range.h"

/* Fails with SKEW_ERROR_NO_MEMORY unless the trace's part fits, or can spill to disk. Where times
 * are cut each thread holds a whole process, and `max_threads` have room for that. */
gboolean skew_estimate_require_room(const SkewLoading *loading, const SkewTimeRange *range,
                                    guint *max_threads, GError **error);

gboolean skew_estimate_outline(const SkewLoading *loading, SkewOutline *outline, GError **error);
