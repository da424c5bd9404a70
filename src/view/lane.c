#include "view/lane.h"

#include <math.h>

/* The room between lanes is where arrows are read, so it grows with them. */
int
skew_lane_get_padding(const SkewLane *lane)
{
  return MIN(skew_lane_get_body_height(lane) / 8, SKEW_LANE_MAX_PADDING);
}

int
skew_lane_get_body_height(const SkewLane *lane)
{
  return lane->height - lane->headroom - (int)lane->n_tracks * lane->track_height;
}

int
skew_lane_get_track_top(const SkewLane *lane, guint32 track)
{
  return lane->top + lane->headroom + skew_lane_get_body_height(lane) +
         (int)track * lane->track_height;
}

int
skew_lane_get_level_top(const SkewLane *lane, guint32 depth)
{
  return lane->top + lane->headroom + skew_lane_get_padding(lane) + (int)(depth * lane->level_step);
}

int
skew_lane_get_slices_bottom(const SkewLane *lane)
{
  return skew_lane_get_track_top(lane, 0) - skew_lane_get_padding(lane);
}

double
skew_lane_get_anchor(const SkewLane *lane)
{
  int bottom = skew_lane_get_slices_bottom(lane);
  if (lane->level_step < SKEW_LANE_LABEL_HEIGHT)
    return floor((skew_lane_get_level_top(lane, 0) + bottom) / 2.0);
  return bottom - SKEW_LANE_LABEL_HEIGHT / 2.0;
}
