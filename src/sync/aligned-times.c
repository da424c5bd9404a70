#include "sync/aligned-times.h"

static gint64
align(gconstpointer model, SkewEventRef event, gint64 recorded, SkewSegment *segment)
{
  const SkewAlignedTimes *aligned = model;
  const SkewAlignedLocation *location = &aligned->locations[event.location];

  if (location->fitted) {
    SkewTimeMap curves = skew_curves_get_map(aligned->fitted->curves);
    return curves.find(curves.model, event, recorded, segment);
  }
  gint64 time = location->move ? skew_time_add(recorded, location->move) : recorded;
  *segment = skew_segment_level(recorded, time, G_MAXINT64);
  return time;
}

SkewAlignedTimes *
skew_aligned_times_new(const SkewTiming *recorded)
{
  SkewAlignedTimes *aligned = g_new0(SkewAlignedTimes, 1);
  aligned->locations = g_new0(SkewAlignedLocation, recorded->n_locations);
  aligned->timing = skew_timing_new_mapped(recorded, (SkewTimeMap){align, aligned});
  return aligned;
}

void
skew_aligned_times_free(SkewAlignedTimes *aligned)
{
  g_free(aligned->locations);
  g_clear_pointer(&aligned->fitted, skew_fitted_unref);
  skew_timing_unref(aligned->timing);
  g_free(aligned);
}
