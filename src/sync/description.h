/* Turns a finished clock fit into what users are told about it. */
#pragma once

#include "model/clocks.h"
#include "sync/fit.h"

/* Where a group of related clocks lies. */
typedef struct {
  double start, end; /* of its events, in aligned time */
  gint64 zero;       /* the corrected time at which that is 0 */
} SkewGroup;

/* `groups` holds one for each anchor. The result is not yet marked as applied, names no
 * contradictions, and leaves the minimum delay out of the assumed one. */
SkewClocks *skew_fit_describe(const SkewFit *fit, const SkewGroup *groups,
                              const guint32 *clock_of_process);
