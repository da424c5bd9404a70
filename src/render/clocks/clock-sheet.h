/* The whole picture of the clocks: a heading, and the chart of all that are shown. Where there is
 * room, a chart for each follows, and the delays of a pair. It marks no selection.
 *
 * A sheet is a plain value that borrows what it names. Any thread. */
#pragma once

#include "render/clocks/clock-frame.h"
#include "view/delays.h"

typedef struct {
  SkewClockFrame frame;
  const SkewDelays *delays; /* may be NULL */
  gboolean wants_each_clock;
  gboolean omits_captions; /* the title, what it covers, and the sentence on the pair's clock */
  gboolean omits_legend;
} SkewClockSheet;

/* The height at which all its parts have room. Beyond 64 clocks it reckons with shared labels, and
 * without a chart for each. */
int skew_clock_sheet_get_full_height(const SkewClockSheet *sheet);
void skew_clock_sheet_paint(const SkewClockSheet *sheet, cairo_t *cr, int height);
