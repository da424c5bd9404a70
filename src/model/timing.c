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

typedef struct {
  gint64 start, end;
} Extent;

typedef struct {
  const SkewTiming *timing;
  Extent *extents; /* [location] */
} Sealing;

static gboolean
measure_column(guint32 location, gpointer data, GError **error)
{
  const Sealing *sealing = data;
  const gint64 *times = sealing->timing->times[location];
  Extent extent = {G_MAXINT64, G_MININT64};

  for (guint32 event = 0, n = sealing->timing->n_events[location]; event < n; event++)
    extent = (Extent){MIN(extent.start, times[event]), MAX(extent.end, times[event])};
  sealing->extents[location] = extent;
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
  g_autofree Extent *extents = g_new0(Extent, timing->n_locations);
  Extent all = {G_MAXINT64, G_MININT64};

  skew_parallel_for(timing->n_locations, measure_column, &(Sealing){timing, extents}, NULL);
  for (guint32 i = 0; i < timing->n_locations; i++)
    all = (Extent){MIN(all.start, extents[i].start), MAX(all.end, extents[i].end)};
  all = (Extent){~skew_exchange_max(exchange, ~all.start), skew_exchange_max(exchange, all.end)};
  timing->start = all.start <= all.end ? all.start : 0;
  timing->end = all.start <= all.end ? all.end : 0;
}

static void
clear_timing(gpointer data)
{
  SkewTiming *timing = data;
  for (guint32 location = 0; !timing->block && location < timing->n_locations; location++)
    g_free(timing->times[location]);
  g_free(timing->block);
  g_free(timing->times);
  g_free(timing->n_events);
}

SKEW_DEFINE_REFERENCES(SkewTiming, skew_timing, clear_timing)
