/* Marks the waiting part of each slice, and lays the critical path over the lanes. Where the parts
 * are too small to tell apart, a mark is as strong as their share of the time. Any thread. */
#pragma once

#include "render/timeline/frame.h"

/* Returns whether any is in view. */
gboolean skew_wait_marks_paint(const SkewFrame *frame, const SkewPen *pen);
void skew_critical_path_paint(const SkewFrame *frame, const SkewPen *pen);
