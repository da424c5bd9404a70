#include "model/timing.h"

#include "model/parallel.h"

SkewTiming *
skew_timing_new(guint32 n_locations)
{
  SkewTiming *timing = g_atomic_rc_box_new0(SkewTiming);
  timing->n_locations = n_locations;
  timing->n_events = g_new0(guint32, n_locations);
  timing->times = g_new0(gint64 *, n_locations);
  return timing;
}

static gboolean
unshare_column(guint32 location, gpointer data, GError **error)
{
  SkewTiming *copy = data;
  copy->times[location] =
      g_memdup2(copy->times[location], copy->n_events[location] * sizeof(gint64));
  return TRUE;
}

SkewTiming *
skew_timing_new_copy(const SkewTiming *timing)
{
  SkewTiming *copy = skew_timing_new(timing->n_locations);
  for (guint32 location = 0; location < timing->n_locations; location++) {
    copy->n_events[location] = timing->n_events[location];
    copy->times[location] = timing->times[location];
  }
  copy->start = timing->start;
  copy->end = timing->end;
  skew_parallel_for(copy->n_locations, unshare_column, copy, NULL);
  return copy;
}

void
skew_timing_seal(SkewTiming *timing)
{
  gint64 start = G_MAXINT64, end = G_MININT64;
  for (guint32 location = 0; location < timing->n_locations; location++) {
    const gint64 *times = timing->times[location];
    for (guint32 event = 0, n = timing->n_events[location]; event < n; event++) {
      start = MIN(start, times[event]);
      end = MAX(end, times[event]);
    }
  }
  timing->start = start <= end ? start : 0;
  timing->end = start <= end ? end : 0;
}

SkewTiming *
skew_timing_ref(const SkewTiming *timing)
{
  return g_atomic_rc_box_acquire((gpointer)timing);
}

static void
clear_timing(gpointer data)
{
  SkewTiming *timing = data;
  for (guint32 location = 0; location < timing->n_locations; location++)
    g_free(timing->times[location]);
  g_free(timing->times);
  g_free(timing->n_events);
}

void
skew_timing_unref(SkewTiming *timing)
{
  g_atomic_rc_box_release_full(timing, clear_timing);
}
