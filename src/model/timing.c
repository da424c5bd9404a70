#include "model/timing.h"

#include "base/parallel.h"
#include "base/references.h"

SkewTiming *
skew_timing_new(guint32 n_locations)
{
  SkewTiming *timing = g_atomic_rc_box_new0(SkewTiming);
  timing->n_locations = n_locations;
  timing->n_events = g_new0(guint32, n_locations);
  timing->times = g_new0(gint64 *, n_locations);
  return timing;
}

SkewTiming *
skew_timing_new_blank(const SkewTiming *like)
{
  SkewTiming *timing = skew_timing_new(like->n_locations);
  gsize n_events = 0;

  for (guint32 location = 0; location < like->n_locations; location++)
    n_events += like->n_events[location];
  timing->block = skew_column_new(gint64, n_events + 1);
  gint64 *next = timing->block;
  for (guint32 location = 0; location < like->n_locations; location++) {
    timing->n_events[location] = like->n_events[location];
    timing->times[location] = next;
    next += like->n_events[location];
  }
  return timing;
}

static gboolean
summarize_column(guint32 location, gpointer data, GError **error)
{
  const SkewTiming *timing = data;
  const gint64 *times = timing->times[location];
  guint32 n = timing->n_events[location];
  SkewColumnSummary summary = {n ? times[0] : G_MAXINT64, n ? times[n - 1] : G_MININT64};

  for (guint32 event = 1; event < n; event++)
    if (G_UNLIKELY(times[event] < times[event - 1]))
      summary =
          (SkewColumnSummary){MIN(summary.earliest, times[event]),
                              MAX(summary.latest, times[event - 1]), summary.n_steps_back + 1};
  timing->summaries[location] = summary;
  return TRUE;
}

void
skew_timing_seal(SkewTiming *timing)
{
  skew_timing_seal_together(timing, NULL);
}

void
skew_timing_seal_together(SkewTiming *timing, SkewExchange *exchange)
{
  gint64 start = G_MAXINT64, end = G_MININT64;

  timing->summaries = g_renew(SkewColumnSummary, timing->summaries, timing->n_locations);
  skew_parallel_for(timing->n_locations, summarize_column, timing, NULL);
  for (guint32 i = 0; i < timing->n_locations; i++) {
    start = MIN(start, timing->summaries[i].earliest);
    end = MAX(end, timing->summaries[i].latest);
  }
  start = ~skew_exchange_max(exchange, ~start);
  end = skew_exchange_max(exchange, end);
  timing->start = start <= end ? start : 0;
  timing->end = start <= end ? end : 0;
}

static void
clear_timing(gpointer data)
{
  SkewTiming *timing = data;
  for (guint32 location = 0; !timing->block && location < timing->n_locations; location++)
    g_free(timing->times[location]);
  g_free(timing->block);
  g_free(timing->summaries);
  g_free(timing->times);
  g_free(timing->n_events);
}

SKEW_DEFINE_REFERENCES(SkewTiming, skew_timing, clear_timing)
