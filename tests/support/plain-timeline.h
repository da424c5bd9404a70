/* For the tests that link the painting. */
#pragma once

#include "render/timeline/timeline.h"

/* A timeline as the window would first show it: grouped lanes, huge gaps folded, panes linked.
 * Either scene may be NULL. `range` counts in `after` if there is one; NULL shows the whole run.
 * The palette is the light one. */
static inline SkewTimeline *
new_plain_timeline(const SkewScene *before, const SkewScene *after, const SkewRange *range,
                   int width, int height)
{
  g_assert(before || after);
  /* Lining up would change what a given range means. */
  SkewSpacing spacing =
      range ? SKEW_SPACING_DEFAULT : skew_spacing_suggest(before ? before : after);
  SkewTimeline timeline = {
      .palette = skew_palette_get(FALSE),
      .width = width,
      .height = height,
      .spacing = spacing,
      .margins = skew_timeline_margins(NULL, NULL, width),
  };
  if (before)
    timeline.panes[timeline.n_panes++] = (SkewPane){before, FALSE};
  if (after)
    timeline.panes[timeline.n_panes++] = (SkewPane){after, TRUE};
  timeline.range = range ? *range : skew_timeline_get_whole_axis(&timeline).range;
  g_autoptr(SkewLanes) lanes = skew_lanes_new(timeline.panes[0].scene, &(SkewLaneOptions){0},
                                              skew_timeline_get_lane_room(&timeline));
  timeline.lanes = lanes;
  return skew_timeline_new_copy(&timeline);
}
