#include "analysis/gaps.h"

#include "model/duration.h"

SkewGaps *
skew_gaps_new(const SkewTrace *trace, const SkewTiming *before, const SkewTiming *after,
              SkewGapRule rule)
{
  SkewGaps *gaps = g_new0(SkewGaps, 1);
  gint64 min_ticks = skew_ns_to_ticks(rule.min_ns, trace->ticks_per_second);

  for (guint32 location = 0; location < before->n_locations; location++) {
    const gint64 *old = before->times[location], *new = after->times[location];
    for (guint32 event = 1; event < before->n_events[location]; event++) {
      /* A step back was no interval of negative length, and mending it adds no time. */
      gint64 length = MAX(old[event] - old[event - 1], 0),
             added = MAX(new[event] - new[event - 1], 0) - length;
      if (added > min_ticks && (double)added * 100 > (double)length * rule.min_percent)
        skew_vector_push(gaps, (SkewGap){{location, event}, added});
    }
  }
  return gaps;
}

void
skew_gaps_free(SkewGaps *gaps)
{
  g_free(gaps->at);
  g_free(gaps);
}
