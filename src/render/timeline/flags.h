/* The user's named marks: a flag above the ruler, with a line across the lanes at each end. Any
 * thread. */
#pragma once

#include "render/timeline/timeline.h"

/* y = 0 is the top of the flags, and the lines go down to `bottom`. */
void skew_flags_paint(const SkewNamedMarks *marks, const SkewFrame *frame, const SkewPen *pen,
                      int bottom);

/* The index of the mark whose flag is at a point of the timeline, or SKEW_NONE. */
guint32 skew_flags_find(const SkewTimeline *timeline, double x, double y);
