/* Stalls on the timeline: dotted edges across all lanes, over a bar with a label. Their tint lies
 * under the slices, which keep their colours. Any thread. */
#pragma once

#include "render/timeline/frame.h"

/* Call it before the slices and after them. Returns whether any is in view. */
gboolean skew_stall_bands_paint(const SkewFrame *frame, const SkewPen *pen, gboolean under_slices);
/* One band without its label. */
void skew_stall_band_paint(const SkewPen *pen, int left, int right, int top, int bottom);

/* The index of the scene's stall that is painted at `x`, or SKEW_NONE. */
guint32 skew_stall_bands_find(const SkewFrame *frame, double x);
/* Whether `y` is as low as the bar and the label. */
gboolean skew_stall_bands_is_at_label(const SkewFrame *frame, double y);

/* Where a stall is painted; FALSE if it is out of view. */
gboolean skew_stall_get_band(const SkewFrame *frame, SkewStall stall, cairo_rectangle_int_t *band);
