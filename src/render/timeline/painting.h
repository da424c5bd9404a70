/* Paints a timeline, for the screen and for exported pictures alike. Any thread. */
#pragma once

#include "render/timeline/timeline.h"

/* Returns the height that its key takes, whether it has that or not. */
int skew_timeline_paint(const SkewTimeline *timeline, cairo_t *cr);
