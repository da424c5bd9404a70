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

typedef struct {
  const SkewTiming *from;
  SkewTiming *to;
  SkewProgress *progress;
} Copying;

static gboolean
copy_column(guint32 location, gpointer data, GError **error)
{
  const Copying *copying = data;
  SkewTimeCursor cursor = skew_time_cursor(copying->from, location);
  guint32 n = copying->to->n_events[location] = copying->from->n_events[location];
  gint64 *times = copying->to->times[location] = skew_column_new(gint64, n);

  for (guint32 event = 0; event < n; event++)
    times[event] = skew_time_cursor_get(&cursor, event);
  return skew_progress_advance(copying->progress, n, error);
}

SkewTiming *
skew_timing_new_copy(const SkewTiming *timing, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTiming) copy = skew_timing_new(timing->n_locations);

  copy->start = timing->start;
  copy->end = timing->end;
  copy->summaries = g_memdup2(timing->summaries, timing->n_locations * sizeof *timing->summaries);
  return skew_parallel_for(timing->n_locations, copy_column, &(Copying){timing, copy, progress},
                           error)
             ? g_steal_pointer(&copy)
             : NULL;
}

SkewTiming *
skew_timing_new_mapped(const SkewTiming *recorded, SkewTimeMap map)
{
  SkewTiming timing = {recorded->n_locations,
                       g_memdup2(recorded->n_events, recorded->n_locations * sizeof(guint32)),
                       .map = map, .recorded = skew_timing_ref(recorded)};
  return g_atomic_rc_box_dup(sizeof timing, &timing);
}

gint64
skew_timing_look_up(const SkewTiming *mapped, SkewEventRef ref)
{
  SkewTimeCursor cursor = skew_time_cursor(mapped, ref.location);
  return skew_time_cursor_get(&cursor, ref.event);
}

static gboolean
summarize_column(guint32 location, gpointer data, GError **error)
{
  const SkewTiming *timing = data;
  SkewTimeCursor times = skew_time_cursor(timing, location);
  guint32 n = timing->n_events[location];
  gint64 last = n ? skew_time_cursor_get(&times, 0) : G_MININT64;
  SkewColumnSummary summary = {n ? last : G_MAXINT64, G_MININT64, G_MAXINT64};

  for (guint32 event = 1; event < n; event++) {
    gint64 time = skew_time_cursor_get(&times, event);
    /* A reader seals absurd stamps to find them. */
    summary.least_interval = MIN(summary.least_interval, (gint64)((guint64)time - last));
    if (G_UNLIKELY(time < last))
      summary = (SkewColumnSummary){MIN(summary.earliest, time), MAX(summary.latest, last),
                                    summary.least_interval, summary.n_steps_back + 1};
    last = time;
  }
  summary.latest = MAX(summary.latest, last);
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
  for (guint32 location = 0; timing->times && location < timing->n_locations; location++)
    g_free(timing->times[location]);
  skew_timing_unref(timing->recorded);
  g_free(timing->summaries);
  g_free(timing->times);
  g_free(timing->n_events);
}

SKEW_DEFINE_REFERENCES(SkewTiming, skew_timing, clear_timing)
