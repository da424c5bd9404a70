/* One look at the fitted clocks: what all their charts need to place things. It borrows all that it
 * names. A chart has words in a gutter on its left and the labels of its axis on its right, and its
 * x counts from the right of the gutter. */
#pragma once

#include "render/charts/value-axis.h"
#include "view/scene.h"
#include "view/shown-clocks.h"
#include "view/ticks.h"

/* That of a frame that is not narrow. */
#define SKEW_CLOCK_GUTTER 320
#define SKEW_CLOCK_MARGIN 10

typedef struct {
  const SkewScene *scene; /* the corrected one */
  const SkewClocks *clocks;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  SkewRange range;
  int width; /* with the gutter and the labels */
  const SkewShownClocks *shown;
} SkewClockFrame;

static inline int
skew_clock_frame_get_gutter(const SkewClockFrame *frame)
{
  return MIN(frame->width * 2 / 5, SKEW_CLOCK_GUTTER);
}

static inline int
skew_clock_frame_get_axis_width(const SkewClockFrame *frame)
{
  return MAX(frame->width - skew_clock_frame_get_gutter(frame) - SKEW_VALUE_AXIS_WIDTH, 1);
}

SkewRuler skew_clock_frame_get_ruler(const SkewClockFrame *frame);
gboolean skew_clock_frame_shows_whole_run(const SkewClockFrame *frame);
/* "Whole run · all 7 clocks" or "1.20 s to 3.40 s · 2 of 7 clocks". */
char *skew_clock_frame_dup_coverage(const SkewClockFrame *frame);

/* Times count from the timing's start. An x may lie far outside what Cairo can draw. */
double skew_clock_frame_get_x(const SkewClockFrame *frame, gint64 time);
gint64 skew_clock_frame_get_time(const SkewClockFrame *frame, double x);

/* Evenly spaced x, `first + i * step`, over the part of the run that is in view. */
typedef struct {
  double first, step;
  int len; /* at least 2 */
} SkewColumns;

SkewColumns skew_clock_frame_get_columns(const SkewClockFrame *frame);
SkewClockSample skew_clock_frame_sample(const SkewClockFrame *frame, guint32 clock, double x);

/* Whether a measurement is in view, and can be compared with the fit. */
gboolean skew_clock_frame_shows_measurement(const SkewClockFrame *frame,
                                            SkewMeasurement measurement, double *x);
void skew_clock_frame_paint_measurement(const SkewPen *pen, SkewColor color, double x, double y);

/* Paints a chart's background and both its grids, then moves to its x = 0. The caller saves and
 * restores Cairo's state. */
void skew_clock_frame_begin_chart(const SkewClockFrame *frame, const SkewPen *pen,
                                  const SkewValueAxis *axis, int height);

/* Writes a bold title in the gutter, with as many of the other lines as fit; they may be NULL. */
void skew_clock_frame_write_words(const SkewClockFrame *frame, const SkewPen *pen,
                                  const char *title, const char *const *lines, int n_lines,
                                  int height);

/* Strokes a fitted curve through a value for each column. */
void skew_clock_frame_paint_curve(const SkewPen *pen, const SkewValueAxis *axis,
                                  SkewColumns columns, const gint64 *values);
