/* What the window paints over a timeline while the user works in it. All take the timeline's own
 * coordinates. Any thread. */
#pragma once

#include "render/timeline/timeline.h"

/* Shades `range` in the ruler of a pane that has a scene, with its length and a line at each end.
 */
void skew_callouts_paint_range(const SkewTimeline *timeline, guint pane, SkewRange range,
                               const SkewPen *pen);
/* Frames a lane's name in every pane, and writes `text`, unless it is NULL, beside it in the last.
 */
void skew_callouts_paint_lane(const SkewTimeline *timeline, guint32 index, const char *text,
                              const SkewPen *pen);
/* A line in every pane where the lane `index` would go if it took the place of `target`. */
void skew_callouts_paint_drop(const SkewTimeline *timeline, guint32 index, guint32 target,
                              const SkewPen *pen);
