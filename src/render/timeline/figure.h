/* Lays a timeline out as a figure for a paper: every lane fits, the key is whole, and nothing
 * invites a click. Any thread. */
#pragma once

#include "render/timeline/timeline.h"

/* If a key of the regions would take over a third of it, they are coloured by group. It paints the
 * timeline a few times to find that out, though not on `target`, which the figure is meant for. */
SkewTimeline *skew_timeline_new_figure(const SkewTimeline *timeline, cairo_surface_t *target,
                                       int width, int height, SkewOmissions omits);

/* About the least height at which every lane has its name. */
int skew_timeline_get_full_height(const SkewTimeline *timeline);
