/* Says in plain, translated sentences what was found out about the clocks. `timing` is the
 * corrected one, from whose start the sentences count. Any thread. */
#pragma once

#include "model/clocks.h"

/* "node2 is 3.10 ms ahead and gains 42.0 µs a second; its clock jumped forward by 3.00 ms at 410
 * ms." */
char *skew_clock_dup_sentence(const SkewClocks *clocks, guint32 index, const SkewTrace *trace,
                              const SkewTiming *timing);

/* "3.09 ms to 3.11 ms", "at most 3.11 ms", "at least 3.09 ms" or "unknown". */
char *skew_clock_dup_interval_text(SkewClockSample sample);

/* The clock that is most to blame, or SKEW_NONE if none is off. */
guint32 skew_clocks_find_culprit(const SkewClocks *clocks);

/* One sentence for the whole trace: that of the clock most to blame, or that it was left as it was.
 */
char *skew_clocks_dup_summary(const SkewClocks *clocks, const SkewTrace *trace,
                              const SkewTiming *timing);

/* Whatever qualifies the result, a sentence or two each: assumptions, unrelated groups, and the
 * contradictions by name. May be empty. */
GStrv skew_clocks_dup_caveats(const SkewClocks *clocks, const SkewTrace *trace);
