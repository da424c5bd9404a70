#include "analysis/waits/margins.h"

#include "base/duration.h"

#define MAX_BINS 4096
/* A bin for so many events keeps the table small beside the trace. */
#define EVENTS_PER_BIN 32
/* A likely error holds 19 times in 20 at the clock's best moment; this many of them, at any. */
#define LIKELY_ERRORS 2

static gint64
to_margin(const SkewTrace *trace, __int128 ns)
{
  if (ns <= 0)
    return 0;
  return ns >= SKEW_NO_MARGIN
             ? SKEW_NO_MARGIN
             : MIN(skew_ns_to_ticks((gint64)ns, trace->ticks_per_second), SKEW_NO_MARGIN - 1) + 1;
}

/* A clock that is further ahead than was corrected has stamped its events too late. */
static void
widen(SkewMargin *margin, const SkewTrace *trace, const SkewClocks *clocks, SkewClockSample sample)
{
  __int128 corrected = clocks->applied ? sample.error_ns : 0;

  margin->earlier = MAX(margin->earlier, sample.high_ns == SKEW_OPEN_HIGH
                                             ? SKEW_NO_MARGIN
                                             : to_margin(trace, sample.high_ns - corrected));
  margin->later = MAX(margin->later, sample.low_ns == SKEW_OPEN_LOW
                                         ? SKEW_NO_MARGIN
                                         : to_margin(trace, corrected - sample.low_ns));
}

static void
fill_bins(const SkewMargins *margins, SkewMargin *bins, const SkewTrace *trace,
          const SkewClocks *clocks, const SkewClock *clock)
{
  for (guint32 edge = 0; edge <= margins->n_bins; edge++) {
    SkewClockSample sample =
        skew_clock_sample_at(clock, margins->start + (gint64)(edge / margins->bins_per_tick));
    widen(&bins[edge ? edge - 1 : 0], trace, clocks, sample);
    widen(&bins[MIN(edge, margins->n_bins - 1)], trace, clocks, sample);
  }
  for (guint32 i = 0; i < clock->samples.len; i++) {
    double bin = (double)(clock->samples.at[i].time - margins->start) * margins->bins_per_tick;
    widen(&bins[(guint32)CLAMP(bin, 0, margins->n_bins - 1)], trace, clocks, clock->samples.at[i]);
  }
}

static SkewMargin
get_likely(const SkewTrace *trace, const SkewClocks *clocks, const SkewClock *clock)
{
  SkewMargin margin = {0};
  __int128 error = clock->offset.error_ns,
           spread = (__int128)LIKELY_ERRORS * clock->likely_error_ns;
  __int128 corrected = clocks->applied ? error : 0;

  if (clock->likely_error_ns == SKEW_UNDETERMINED)
    return (SkewMargin){SKEW_NO_MARGIN, SKEW_NO_MARGIN};
  margin.earlier = to_margin(trace, error + spread - corrected);
  margin.later = to_margin(trace, corrected - (error - spread));
  return margin;
}

SkewMargins *
skew_margins_new(const SkewTrace *trace, const SkewClocks *clocks, const SkewTiming *timing)
{
  if (!clocks || !clocks->clocks.len)
    return NULL;

  SkewMargins *margins = g_new(SkewMargins, 1);
  guint32 n = clocks->clocks.len;
  guint32 n_bins = CLAMP(trace->n_events / n / EVENTS_PER_BIN, 1, MAX_BINS);

  *margins = (SkewMargins){n,
                           n_bins,
                           timing->start,
                           n_bins / ((double)(timing->end - timing->start) + 1),
                           g_new(SkewClockMargins, n),
                           g_new(guint32, trace->locations.len)};
  for (guint32 i = 0; i < trace->locations.len; i++)
    margins->clock_of[i] = clocks->of_location[i];
  for (guint32 i = 0; i < n; i++) {
    const SkewClock *clock = &clocks->clocks.at[i];
    margins->clocks[i] = (SkewClockMargins){clock->anchor, get_likely(trace, clocks, clock),
                                            g_new0(SkewMargin, n_bins)};
    fill_bins(margins, margins->clocks[i].bounds, trace, clocks, clock);
  }
  return margins;
}

void
skew_margins_free(SkewMargins *margins)
{
  for (guint32 i = 0; i < margins->n_clocks; i++)
    g_free(margins->clocks[i].bounds);
  g_free(margins->clocks);
  g_free(margins->clock_of);
  g_free(margins);
}
