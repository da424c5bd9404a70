/* The names of the lanes and of their hosts, and the bands that tell hosts apart. Any thread. */
#pragma once

#include "render/frame.h"

/* Paints the names in the `gutter` pixels left of x = 0, and the bands across the whole frame. */
void skew_lane_names_paint(const SkewFrame *frame, const SkewPen *pen, int gutter);

const char *skew_lane_get_host_name(const SkewLane *lane, const SkewTrace *trace);
