/* What stands above the charts of the clocks: words and a key in as many rows as they need, and the
 * ruler. Any thread. */
#pragma once

#include "render/clocks/clock-frame.h"

typedef enum {
  SKEW_HEADING_TITLE = 1 << 0,
  SKEW_HEADING_COVERAGE = 1 << 1,
  SKEW_HEADING_KEY = 1 << 2,
  SKEW_HEADING_BOUNDS_KEY = 1 << 3, /* for what only a chart of one clock has */
} SkewHeadingParts;

/* Without a pen, it measures for the screen. */
int skew_clock_heading_measure(const SkewClockFrame *frame, const SkewPen *pen,
                               SkewHeadingParts parts);
void skew_clock_heading_paint(const SkewClockFrame *frame, const SkewPen *pen,
                              SkewHeadingParts parts, int height);
