/* The clock offsets that the recorder measured, in the terms of the fitted clocks. The recorder
 * says what to add to a stamp to get its master's time; a measurement says how far the clock is
 * ahead of its anchor, which need not be that master. Any thread. */
#pragma once

#include "model/clocks.h"

typedef struct {
  gint64 time; /* on the aligned axis */
  gint64 ahead_ns;
} SkewMeasurement;

/* Those of one clock. Each of its processes was measured on its own. */
typedef struct {
  SKEW_VECTOR(SkewMeasurement) all; /* by process, then by time */
  guint32 n_of_first;               /* process; 0, or at least 2 */
} SkewMeasurements;

/* Whether the trace's times include the recorder's offsets. The fit then finds only what remains of
 * each error, and the measurements do not lie on its curves. */
gboolean skew_measurements_are_applied(const SkewTrace *trace);

/* [clock]. The caller frees each `all`, and the array. */
SkewMeasurements *skew_measurements_new(const SkewClocks *clocks, const SkewTrace *trace);

/* On the line through the first process's measurements, of which there must be some. */
gint64 skew_measurements_get_at(const SkewMeasurements *measurements, gint64 time);
/* How far from the clock's curve the furthest of them lies. */
gint64 skew_measurements_get_distance(const SkewMeasurements *measurements, const SkewClock *clock);
