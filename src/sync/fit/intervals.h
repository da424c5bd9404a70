/* How far the bounds alone let each clock's true error differ from its curve. */
#pragma once

#include "sync/fit/problem.h"

typedef struct {
  SkewKnot knot;
  double limits[2]; /* how much further ahead and behind it may be; infinite if nothing says */
  gboolean follows_step;
  double hidden; /* the highest step that the tight rows around it would not have shown */
} SkewInterval;

typedef struct {
  SKEW_VECTOR(SkewInterval) samples; /* by clock, and then by time */
  guint32 *first_of_clock;           /* and one more for the end */
} SkewIntervals;

/* The curves follow their anchors. A clock's samples span its curve, and include both ends of each
 * step. The caller frees both members. */
SkewIntervals skew_find_intervals(const SkewProblem *problem);
