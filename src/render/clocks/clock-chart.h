/* One clock's estimated error over time, with its band of uncertainty and its steps. Each chart has
 * a scale of its own, which fits what is in view. Any thread. */
#pragma once

#include "render/clocks/clock-frame.h"

#define SKEW_CLOCK_CHART_MIN_HEIGHT 60

SkewValueAxis skew_clock_chart_get_axis(const SkewClockFrame *frame, guint32 clock, int height);
void skew_clock_chart_paint(const SkewClockFrame *frame, const SkewPen *pen, guint32 index,
                            gboolean selected, int height);

/* Plain text whose first line is a heading. `x` counts from the left of the gutter. */
char *skew_clock_chart_dup_tooltip(const SkewClockFrame *frame, guint32 index, double x);

/* One of each, for the key too. An open side's mark points `outwards`: -1 is up and 1 down. */
void skew_clock_chart_paint_opening(const SkewPen *pen, double x, double y, int outwards);
void skew_clock_chart_paint_step(const SkewPen *pen, double x, int top, int bottom);

/* The clock to look at first: one that steps, or else the one that is furthest off. At least one
 * must be shown. */
guint32 skew_clock_chart_find_notable(const SkewClocks *clocks, const SkewShownClocks *shown);
