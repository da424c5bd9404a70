#include "render/lanes.h"

#include "render/scene.h"

enum {
  MIN_HEIGHT = 24,
  MAX_HEIGHT = 96,
  MAX_LEVEL_STEP = 20,
  THIN_LEVEL_STEP = 5,
};

/* The room between lanes is where arrows are read, so it grows with them. */
static int
get_padding(const SkewLane *lane)
{
  return lane->height / 8;
}

static double
choose_level_step(const SkewLane *lane, guint32 n_levels)
{
  if (n_levels <= 1)
    return 0;
  double inner = lane->height - 2 * get_padding(lane);
  if (inner / n_levels >= SKEW_LANE_LABEL_HEIGHT)
    return MIN(inner / n_levels, MAX_LEVEL_STEP);
  return MIN((inner - SKEW_LANE_LABEL_HEIGHT) / (n_levels - 1), THIN_LEVEL_STEP);
}

SkewLanes *
skew_lanes_new(const SkewTrace *trace, int room)
{
  SkewLanes *lanes = g_atomic_rc_box_new0(SkewLanes);
  lanes->len = trace->locations.len;
  lanes->at = g_new(SkewLane, lanes->len);
  lanes->of_location = g_new(guint32, lanes->len);

  int share = room / (int)MAX(lanes->len, 1);
  for (guint32 location = 0; location < lanes->len; location++) {
    SkewLane lane = {location, lanes->height, CLAMP(share, MIN_HEIGHT, MAX_HEIGHT)};
    guint32 n_levels = MIN(trace->locations.at[location].levels.len, SKEW_SCENE_MAX_LEVELS);
    lane.level_step = choose_level_step(&lane, n_levels);
    lanes->at[location] = lane;
    lanes->of_location[location] = location;
    lanes->height += lane.height;
  }
  return lanes;
}

SkewLanes *
skew_lanes_ref(const SkewLanes *lanes)
{
  return g_atomic_rc_box_acquire((SkewLanes *)lanes);
}

static void
clear_lanes(gpointer data)
{
  SkewLanes *lanes = data;
  g_free(lanes->at);
  g_free(lanes->of_location);
}

void
skew_lanes_unref(SkewLanes *lanes)
{
  g_atomic_rc_box_release_full(lanes, clear_lanes);
}

guint32
skew_lanes_find(const SkewLanes *lanes, double y)
{
  guint32 low = 0, high = lanes->len;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    if (lanes->at[middle].top + lanes->at[middle].height <= y)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

int
skew_lane_get_level_top(const SkewLane *lane, guint32 depth)
{
  return lane->top + get_padding(lane) + (int)(depth * lane->level_step);
}

int
skew_lane_get_slices_bottom(const SkewLane *lane)
{
  return lane->top + lane->height - get_padding(lane);
}

double
skew_lane_get_anchor(const SkewLane *lane)
{
  int bottom = skew_lane_get_slices_bottom(lane);
  if (lane->level_step < SKEW_LANE_LABEL_HEIGHT)
    return (skew_lane_get_level_top(lane, 0) + bottom) / 2.0;
  return bottom - SKEW_LANE_LABEL_HEIGHT / 2.0;
}
