/* Where each location's lane lies, in pixels from the top of the first. It knows no times and no
 * painting, so both timings share it. Immutable; threads share it freely. */
#pragma once

#include "model/trace.h"

/* The least height of a strip that holds a label. */
#define SKEW_LANE_LABEL_HEIGHT 15

/* Slices are nested like steps: each reaches from its level's top to the bottom of the lane, so the
 * innermost is always the most visible, however low the lane. */
typedef struct {
  guint32 location;
  int top, height;
  double level_step;
} SkewLane;

typedef struct {
  SkewLane *at; /* from the top down */
  guint32 len;
  guint32 *of_location;
  int height;
} SkewLanes;

/* Lanes that fill `room` pixels as far as they stay readable. */
SkewLanes *skew_lanes_new(const SkewTrace *trace, int room);
SkewLanes *skew_lanes_ref(const SkewLanes *lanes);
void skew_lanes_unref(SkewLanes *lanes);

/* The first lane that ends below `y`; `len` if there is none. */
guint32 skew_lanes_find(const SkewLanes *lanes, double y);

int skew_lane_get_level_top(const SkewLane *lane, guint32 depth);
int skew_lane_get_slices_bottom(const SkewLane *lane);
/* Where arrows start and end. */
double skew_lane_get_anchor(const SkewLane *lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewLanes, skew_lanes_unref)
