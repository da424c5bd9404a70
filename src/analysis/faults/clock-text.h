/* Says in plain, translated sentences what was found out about the clocks. `timing` is the
 * corrected one, from whose start the sentences count. Any thread. */
#pragma once

#include "model/measurements.h"

/* "node2 is 3.10 ms ahead and gains 42.0 µs a second; its clock jumped forward by 3.00 ms at 410
 * ms." */
char *skew_clock_dup_sentence(const SkewClocks *clocks, guint32 index, const SkewTrace *trace,
                              const SkewTiming *timing);

/* A sentence to follow that one: how the clock's `measurements` relate to its fit. NULL if it has
 * none, or is an anchor. */
char *skew_clock_dup_recorder_text(const SkewClocks *clocks, guint32 index,
                                   const SkewMeasurements *measurements, const SkewTrace *trace);

/* "2.90 ms to 3.30 ms", "−3.47 µs to +570 ns from the estimate", "at most 3.11 ms", "at least 3.09
 * ms" or "unknown". */
char *skew_clock_dup_interval_text(SkewClockSample sample);

/* Its offset with the likely error: "+3.10 ms ± 420 ns", or else "+3.10 ms (assumed)" or "+3.10 ms
 * (undetermined)". */
char *skew_clock_dup_estimate_text(const SkewClock *clock);

/* The clock that is most to blame, or SKEW_NONE if none is off. */
guint32 skew_clocks_find_culprit(const SkewClocks *clocks);

/* The sentence of that clock, and one that names or counts the others that are far off. NULL if
 * none is off. */
char *skew_clocks_dup_blame(const SkewClocks *clocks, const SkewTrace *trace,
                            const SkewTiming *timing);

/* That, or that the trace was left as it was. */
char *skew_clocks_dup_summary(const SkewClocks *clocks, const SkewTrace *trace,
                              const SkewTiming *timing);

/* Whatever qualifies the result, a sentence or two each: a model that does not fit, undetermined
 * clocks, assumptions, unrelated groups, and the contradictions by name. May be empty. */
GStrv skew_clocks_dup_caveats(const SkewClocks *clocks, const SkewTrace *trace);

/* Whether the trace's own clock offsets were applied, and how large they are. NULL if it has none.
 */
char *skew_recorded_offsets_dup_text(const SkewTrace *trace);
