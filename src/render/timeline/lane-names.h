/* The names of the lanes and of their hosts, and the bands that tell hosts apart. Any thread. */
#pragma once

#include "render/timeline/frame.h"

/* The right end of a lane's name, where its clock is dragged. */
#define SKEW_LANE_HANDLE_WIDTH 24

typedef struct {
  int width;
  gboolean has_expanders, has_handles;
} SkewNameColumn;

/* Paints the names left of x = 0, and the bands across the whole frame. Thin lanes are named as
 * often as there is room. */
void skew_lane_names_paint(const SkewFrame *frame, const SkewPen *pen, SkewNameColumn column);
/* The width at which a column without expanders and handles cuts no name short. */
int skew_lane_names_measure(const SkewLanes *lanes, const SkewScene *scene, const SkewPen *pen);

/* Whether `x`, from the left of the names, is on the expander of a lane. */
gboolean skew_lane_has_expander_at(const SkewLane *lane, const SkewScene *scene, double x);

/* Of its location, process or host. */
const char *skew_lane_get_name(const SkewLane *lane, const SkewTrace *trace);
const char *skew_lane_get_host_name(const SkewLane *lane, const SkewTrace *trace);
/* What a shift by hand moves: its host, or its process if the trace has only one host. */
const char *skew_lane_get_clock_name(const SkewLane *lane, const SkewTrace *trace);
