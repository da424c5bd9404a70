#include "sync/aligned-times.h"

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
  for (guint32 i = 0; i < aligned->n_locations; i++)
    g_free(aligned->locations[i].holds.at);
  g_free(aligned->locations);
  g_clear_pointer(&aligned->fit, skew_fit_free);
  g_free(aligned);
}

static const SkewHold *
find_hold(const SkewAlignedLocation *location, guint32 event)
{
  guint32 low = 0, high = location->holds.len;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    const SkewHold *hold = &location->holds.at[middle];
    if (event < hold->first)
      high = middle;
    else if (event >= hold->end)
      low = middle + 1;
    else
      return hold;
  }
  return NULL;
}

gint64
skew_aligned_times_get(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                       SkewEventRef event)
{
  const SkewAlignedLocation *location = &aligned->locations[event.location];
  __int128 time = skew_timing_get(recorded, event);
  if (!location->fitted)
    return location->move ? skew_clamp_time(time + location->move) : (gint64)time;

  const SkewHold *hold = find_hold(location, event.event);
  if (hold)
    return hold->time;
  const SkewFitClock *clock = skew_fit_get_clock(aligned->fit, event);
  for (guint32 i = 0; i < clock->steps.len; i++)
    if (clock->steps.at[i].cuts[aligned->fit->place_of[event.location]] <= event.event)
      time -= clock->steps.at[i].size;
  return skew_fit_apply_curve(aligned->fit, clock, skew_clamp_time(time), location->move);
}
