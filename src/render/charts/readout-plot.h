/* One side of a track as columns of pixels along its time axis, each of which keeps its extremes.
 * It lives for one painting, on one thread. */
#pragma once

#include "render/charts/readout.h"
#include "render/timeline/frame.h"

typedef struct {
  double low, high;              /* they include 0 */
  const SkewReadingPoint *point; /* the one farthest from 0; NULL if the column is empty */
} SkewPlotColumn;

typedef struct {
  SkewFrame frame; /* without lanes */
  SkewPlotColumn *columns;
  SkewReadingSummary summary; /* of what is in view */
} SkewPlot;

SkewPlot skew_plot(const SkewReadoutView *view, SkewSide side, int width);
void skew_plot_clear(SkewPlot *plot);

/* From x = 0, on a scale from `low` at the bottom to `high` at the top. */
void skew_plot_paint(const SkewPlot *plot, const SkewPen *pen, SkewColor color, double low,
                     double high, int top, int height);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewPlot, skew_plot_clear)
