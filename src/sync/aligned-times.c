#include "sync/aligned-times.h"

#include <string.h>

SkewAlignedTimes *
skew_aligned_times_new(guint32 n_locations)
{
  SkewAlignedTimes *aligned = g_new0(SkewAlignedTimes, 1);
  aligned->n_locations = n_locations;
  aligned->locations = g_new0(SkewAlignedLocation, n_locations);
  return aligned;
}

void
skew_aligned_times_free(SkewAlignedTimes *aligned)
{
  g_free(aligned->locations);
  g_clear_pointer(&aligned->fitted, skew_fitted_unref);
  g_free(aligned);
}

gint64
skew_aligned_times_get(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                       SkewEventRef event)
{
  const SkewAlignedLocation *location = &aligned->locations[event.location];
  gint64 time = skew_timing_get(recorded, event);

  if (location->fitted)
    skew_curves_align(aligned->fitted->curves, event, 1,
                      &recorded->times[event.location][event.event], &time);
  return location->move ? skew_time_add(time, location->move) : time;
}

void
skew_aligned_times_fill(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                        guint32 location, gint64 *times)
{
  const gint64 *from = recorded->times[location];
  guint32 n_events = recorded->n_events[location];
  __int128 move = aligned->locations[location].move;

  if (aligned->locations[location].fitted)
    skew_curves_align(aligned->fitted->curves, (SkewEventRef){location}, n_events, from, times);
  else if (move)
    for (guint32 event = 0; event < n_events; event++)
      times[event] = skew_time_add(from[event], move);
  else if (n_events)
    memcpy(times, from, n_events * sizeof *times);
}
