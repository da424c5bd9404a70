#include "render/clocks/clock-chart.h"

#include "analysis/faults/clock-text.h"
#include "base/duration.h"
#include "base/quantile.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The scale leaves room for this many times the band's usual reach. Its widest stretches are cut
 * off, or they would flatten the curve. */
#define BAND_ROOM 1.4

enum {
  PADDING = 7,
  COLUMNS_PER_OPENING = 12,
  STEP_RADIUS = 4,
};

typedef enum {
  SIDE_LOW,
  SIDE_HIGH,
  N_SIDES
} Side;

typedef struct {
  SkewColumns columns;
  gint64 *errors, *ends[N_SIDES]; /* [column] */
} Curve;

static void
clear_curve(Curve *curve)
{
  g_free(curve->errors);
  g_free(curve->ends[SIDE_LOW]);
  g_free(curve->ends[SIDE_HIGH]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Curve, clear_curve)

static Curve
trace_curve(const SkewClockFrame *frame, guint32 clock)
{
  SkewColumns columns = skew_clock_frame_get_columns(frame);
  Curve curve = {columns,
                 g_new0(gint64, columns.len),
                 {g_new0(gint64, columns.len), g_new0(gint64, columns.len)}};
  for (int i = 0; i < columns.len; i++) {
    SkewClockSample sample =
        skew_clock_frame_sample(frame, clock, columns.first + i * columns.step);
    curve.errors[i] = sample.error_ns;
    curve.ends[SIDE_LOW][i] = sample.low_ns;
    curve.ends[SIDE_HIGH][i] = sample.high_ns;
  }
  return curve;
}

static gboolean
is_open(const Curve *curve, Side side, int column)
{
  return curve->ends[side][column] == (side == SIDE_LOW ? SKEW_OPEN_LOW : SKEW_OPEN_HIGH);
}

static SkewValueAxis
fit_axis(const Curve *curve, const SkewClockFrame *frame, guint32 clock, int height)
{
  const SkewMeasurements *measurements = &frame->shown->measurements[clock];
  gint64 offset_ns = frame->clocks->clocks.at[clock].offset.error_ns;
  double least = INFINITY, most = -INFINITY;
  for (int i = 0; i < curve->columns.len; i++) {
    least = fmin(least, skew_value_subtract(curve->errors[i], offset_ns));
    most = fmax(most, skew_value_subtract(curve->errors[i], offset_ns));
  }

  double low = least, high = most;
  gboolean open[N_SIDES];
  g_autofree double *reaches = g_new(double, curve->columns.len);
  for (Side side = 0; side < N_SIDES; side++) {
    int n_closed = 0;
    for (int i = 0; i < curve->columns.len; i++)
      if (!is_open(curve, side, i))
        reaches[n_closed++] = skew_value_subtract(curve->ends[side][i], curve->errors[i]);
    double reach =
        BAND_ROOM * skew_numbers_find_quantile(&(SkewNumbers){reaches, n_closed}, 0.5, 0);
    low = fmin(low, least + reach);
    high = fmax(high, most + reach);
    open[side] = n_closed < curve->columns.len;
  }
  for (guint32 i = 0; i < measurements->all.len; i++) {
    double x, value = skew_value_subtract(measurements->all.at[i].ahead_ns, offset_ns);
    if (skew_clock_frame_shows_measurement(frame, measurements->all.at[i], &x)) {
      low = fmin(low, value);
      high = fmax(high, value);
    }
  }
  /* An open side needs room to be seen. */
  double room = fmax((high - low) / 2, 5);
  return skew_value_axis(offset_ns, low - open[SIDE_LOW] * room, high + open[SIDE_HIGH] * room,
                         PADDING, height - PADDING);
}

SkewValueAxis
skew_clock_chart_get_axis(const SkewClockFrame *frame, guint32 clock, int height)
{
  g_auto(Curve) curve = trace_curve(frame, clock);
  return fit_axis(&curve, frame, clock, height);
}

void
skew_clock_chart_paint_opening(const SkewPen *pen, double x, double y, int outwards)
{
  cairo_move_to(pen->cr, x - 4, y - 2 * outwards);
  cairo_line_to(pen->cr, x, y + 2 * outwards);
  cairo_line_to(pen->cr, x + 4, y - 2 * outwards);
  skew_color_use(pen->cr, pen->palette->inbound, 1);
  cairo_set_line_width(pen->cr, 1.5);
  cairo_stroke(pen->cr);
}

static void
paint_band(const Curve *curve, const SkewPen *pen, const SkewValueAxis *axis, int height)
{
  SkewColumns columns = curve->columns;
  cairo_t *cr = pen->cr;
  cairo_save(cr);
  cairo_rectangle(cr, 0, 1, columns.first + columns.len * columns.step, height - 3);
  cairo_clip(cr);
  for (Side side = 0; side < N_SIDES; side++) {
    for (int k = 0; k < columns.len; k++) {
      int i = side == SIDE_LOW ? k : columns.len - 1 - k;
      double y = skew_value_axis_get_y(axis, curve->ends[side][i]);
      cairo_line_to(cr, columns.first + i * columns.step, CLAMP(y, -1, height));
    }
  }
  skew_color_use(cr, pen->palette->inbound, SKEW_PALETTE_BAND_ALPHA);
  cairo_fill(cr);

  /* A closed side has an edge, and an open one marks that point outwards. */
  for (Side side = 0; side < N_SIDES; side++) {
    for (int i = 0; i < columns.len; i++) {
      double y = skew_value_axis_get_y(axis, curve->ends[side][i]);
      if (is_open(curve, side, i))
        cairo_new_sub_path(cr);
      else
        cairo_line_to(cr, columns.first + i * columns.step, CLAMP(y, -1, height));
    }
    skew_color_use(cr, pen->palette->inbound, 0.8);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    for (int i = COLUMNS_PER_OPENING / 2; i < columns.len; i += COLUMNS_PER_OPENING)
      if (is_open(curve, side, i))
        skew_clock_chart_paint_opening(pen, columns.first + i * columns.step,
                                       side == SIDE_LOW ? height - PADDING : PADDING - 1,
                                       side == SIDE_LOW ? 1 : -1);
  }
  cairo_restore(cr);
}

void
skew_clock_chart_paint_step(const SkewPen *pen, double x, int top, int bottom)
{
  cairo_t *cr = pen->cr;
  x = floor(x) + 0.5;
  skew_color_use(cr, pen->palette->gap, 1);
  cairo_set_line_width(cr, 1);
  cairo_set_dash(cr, (double[]){3, 2}, 2, 0);
  cairo_move_to(cr, x, top);
  cairo_line_to(cr, x, bottom);
  cairo_stroke(cr);
  cairo_set_dash(cr, NULL, 0, 0);
  cairo_arc(cr, x, top + STEP_RADIUS, STEP_RADIUS, 0, 2 * G_PI);
  cairo_fill(cr);
}

static double
get_step_x(const SkewClockFrame *frame, const SkewClockStep *step)
{
  return skew_clock_frame_get_x(frame, step->time - frame->scene->timing->start);
}

static void
paint_steps(const SkewClockFrame *frame, const SkewPen *pen, const SkewClock *clock, int height)
{
  int width = skew_clock_frame_get_axis_width(frame);
  double last_mark = -STEP_RADIUS, last_label = 0;
  for (guint32 i = 0; i < clock->steps.len; i++) {
    const SkewClockStep *step = &clock->steps.at[i];
    double x = get_step_x(frame, step);
    if (x < last_mark + STEP_RADIUS || x > width)
      continue;
    skew_clock_chart_paint_step(pen, x, 3, height - 1);
    last_mark = x;

    /* The label goes to the corner that the curve has just left. */
    g_autofree char *label = skew_duration_dup_signed_text(step->size_ns);
    int length = skew_pen_measure(pen, label);
    gboolean right = x + 8 + length <= width;
    double left = right ? x + 8 : x - 8 - length;
    if (left >= last_label) {
      skew_pen_write(pen, label, pen->palette->gap, left,
                     (step->size_ns > 0) == right ? height - 13 : 12, length + 1);
      last_label = left + length + 4;
    }
  }
}

static void
paint_measurements(const SkewClockFrame *frame, const SkewPen *pen, guint32 clock,
                   const SkewValueAxis *axis)
{
  const SkewMeasurements *measurements = &frame->shown->measurements[clock];
  for (guint32 i = 0; i < measurements->all.len; i++) {
    double x, y = skew_value_axis_get_y(axis, measurements->all.at[i].ahead_ns);
    if (skew_clock_frame_shows_measurement(frame, measurements->all.at[i], &x))
      skew_clock_frame_paint_measurement(pen, pen->palette->text, x,
                                         CLAMP(y, axis->top, axis->bottom));
  }
}

void
skew_clock_chart_paint(const SkewClockFrame *frame, const SkewPen *pen, guint32 index,
                       gboolean selected, int height)
{
  const SkewClock *clock = &frame->clocks->clocks.at[index];
  const SkewPalette *palette = pen->palette;
  int gutter = skew_clock_frame_get_gutter(frame);
  gboolean is_anchor =
      clock->anchor == index && clock->model != SKEW_CLOCK_MANUAL && clock->steps.len == 0;
  g_auto(Curve) curve = trace_curve(frame, index);
  SkewValueAxis axis = is_anchor ? skew_value_axis(curve.errors[0], 0, 0, 0, height)
                                 : fit_axis(&curve, frame, index, height);

  cairo_save(pen->cr);
  /* An anchor is right by definition, so it has nothing to measure. */
  skew_clock_frame_begin_chart(frame, pen, is_anchor ? NULL : &axis, height);
  if (selected) {
    skew_color_use(pen->cr, palette->corrected, 0.13);
    cairo_rectangle(pen->cr, -gutter, 0, gutter, height - 1);
    cairo_fill(pen->cr);
    skew_pen_fill(pen, palette->corrected, -gutter, 0, 4, height - 1);
  }

  const char *model = skew_clock_model_get_title(clock->model);
  g_autofree char *offset = skew_duration_dup_signed_text(clock->offset.error_ns);
  g_autofree char *standing = g_strjoin(" · ", model, clock->offset.error_ns ? offset : NULL, NULL);
  g_autofree char *base = is_anchor ? NULL : skew_value_axis_dup_base_text(&axis);
  skew_clock_frame_write_words(frame, pen, clock->name, (const char *[]){standing, base}, 2,
                               height);

  if (!is_anchor)
    paint_band(&curve, pen, &axis, height);
  /* A level line would say that it agrees with the reference. */
  if (!is_anchor || clock->model != SKEW_CLOCK_UNRELATED)
    skew_clock_frame_paint_curve(pen, &axis, curve.columns, curve.errors);
  paint_steps(frame, pen, clock, height);
  if (!is_anchor)
    paint_measurements(frame, pen, index, &axis);
  cairo_restore(pen->cr);
}

char *
skew_clock_chart_dup_tooltip(const SkewClockFrame *frame, guint32 index, double x)
{
  const SkewScene *scene = frame->scene;
  const SkewClock *clock = &frame->clocks->clocks.at[index];
  x -= skew_clock_frame_get_gutter(frame);
  gint64 time = skew_clock_frame_get_time(frame, x);
  if (x < 0 || x > skew_clock_frame_get_axis_width(frame) || time < 0 ||
      time > skew_scene_get_duration(scene) || clock->anchor == index) {
    g_autofree char *sentence =
        skew_clock_dup_sentence(frame->clocks, index, scene->trace, scene->timing);
    return g_strjoin("\n", clock->name, sentence, NULL);
  }

  SkewClockSample sample = skew_clock_frame_sample(frame, index, x);
  g_autofree char *moment = skew_ruler_dup_time(skew_trace_to_ns(scene->trace, time));
  g_autofree char *error = skew_ruler_dup_time(ABS(sample.error_ns));
  g_autofree char *interval = skew_clock_dup_interval_text(sample);
  return g_strdup_printf(sample.error_ns < 0 ? _("%s at %s\n%s behind\nBounds: %s")
                                             : _("%s at %s\n%s ahead\nBounds: %s"),
                         clock->name, moment, error, interval);
}

guint32
skew_clock_chart_find_notable(const SkewClocks *clocks, const SkewShownClocks *shown)
{
  guint32 notable = shown->clocks.at[0];
  for (guint32 k = 1; k < shown->clocks.len; k++) {
    guint32 i = shown->clocks.at[k];
    const SkewClock *clock = &clocks->clocks.at[i], *best = &clocks->clocks.at[notable];
    int steps = (clock->steps.len > 0) - (best->steps.len > 0);
    if (notable == clocks->reference || steps > 0 ||
        (steps == 0 && ABS(clock->offset.error_ns) > ABS(best->offset.error_ns)))
      notable = i;
  }
  return notable;
}
