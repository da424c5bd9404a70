/* The messages between two clocks as two scatters, before or after the correction, with the fitted
 * difference of the clocks between them. Its cost follows the pixels. Any thread. */
#pragma once

#include "render/clocks/clock-frame.h"
#include "view/delays.h"

/* With more than this in view, a scatter shows the fastest message of each cell and a sample of the
 * others. */
#define SKEW_CLOUD_BUDGET 400

typedef struct {
  double x;
  gint64 lead_ns;
  gboolean sampled; /* one of the cluster behind a cell's fastest */
} SkewDot;

/* What is painted. */
typedef struct {
  SkewColumns columns;
  gint64 *curve; /* [column] */
  SKEW_VECTOR(SkewDot) dots[SKEW_N_DIRECTIONS];
  SkewValueAxis axis;
} SkewDelayChart;

/* `delays` must have a partner. */
SkewDelayChart skew_delay_chart(const SkewClockFrame *frame, const SkewDelays *delays,
                                SkewSide stage, int height);
void skew_delay_chart_clear(SkewDelayChart *chart);

/* Paints both stages, one above the other, or says why it cannot. `delays` is NULL until they have
 * been collected. */
void skew_delay_charts_paint(const SkewClockFrame *frame, const SkewPen *pen,
                             const SkewDelays *delays, gboolean has_legend, int height);

/* "node1 → node2 (1,204)". */
char *skew_delay_chart_dup_direction(const SkewClocks *clocks, const SkewDelays *delays,
                                     SkewDirection direction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewDelayChart, skew_delay_chart_clear)
