/* How much communication is not hidden behind computation, where the trace tells the two apart: it
 * runs on a stream or a worker of its own, beside kernels or operators. Any thread. */
#pragma once

#include "analysis/table/scope.h"

/* Ticks on the leading side, summed over the scope's processes. Both are 0 if nothing computes. */
typedef struct {
  gint64 communication; /* in which a process has any under way, whether it waits or transfers */
  gint64 exposed;       /* of those, the ones in which it computes nothing */
} SkewExposure;

SkewExposure skew_measure_exposure(const SkewScope *scope);
