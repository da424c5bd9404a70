#include "view/playhead.h"

SkewPlayhead
skew_playhead_at(const SkewScene *scene, guint32 location, gint64 time)
{
  const SkewTiming *timing = scene->timing;

  for (guint32 i = 0; i < timing->n_locations && !timing->n_events[location]; i++)
    location = i;

  SkewPlayhead playhead = {
      {location, MAX(skew_times_find_after(timing->times[location], timing->n_events[location],
                                           skew_time_add(timing->start, time)),
                     1) -
                     1}};
  playhead.later = time - skew_playhead_get_time(playhead, scene);
  return playhead;
}

gint64
skew_playhead_get_time(SkewPlayhead playhead, const SkewScene *scene)
{
  gboolean exists = playhead.event.location < scene->timing->n_locations &&
                    playhead.event.event < scene->timing->n_events[playhead.event.location];
  return skew_time_add(exists ? skew_scene_get_time(scene, playhead.event) : 0, playhead.later);
}
