#include "render/clocks/clock-frame.h"

#include "analysis/table/scope-text.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  COLUMN_WIDTH = 2,
  LINE_HEIGHT = 17,
  MEASUREMENT_RADIUS = 4,
};

SkewRuler
skew_clock_frame_get_ruler(const SkewClockFrame *frame)
{
  return skew_ruler_with_scale(frame->range, frame->scene->trace->ticks_per_second,
                               skew_clock_frame_get_axis_width(frame));
}

gboolean
skew_clock_frame_shows_whole_run(const SkewClockFrame *frame)
{
  return frame->range.from <= 0 && frame->range.to >= skew_scene_get_duration(frame->scene);
}

static char *
dup_range(const SkewClockFrame *frame)
{
  SkewScope scope =
      skew_scope(frame->scene->trace, frame->scene->causality, frame->scene->timing, NULL);

  scope.from = frame->range.from;
  scope.to = frame->range.to;
  return skew_scope_dup_range_text(&scope);
}

char *
skew_clock_frame_dup_coverage(const SkewClockFrame *frame)
{
  guint32 n = frame->shown->clocks.len, n_all = frame->shown->n_all;
  g_autofree char *range = dup_range(frame);
  g_autofree char *count =
      n == n_all ? g_strdup_printf(ngettext("%u clock", "%u clocks", n), n)
                 : g_strdup_printf(ngettext("%u of %u clock", "%u of %u clocks", n_all), n, n_all);
  return g_strjoin(" · ", range, count, NULL);
}

double
skew_clock_frame_get_x(const SkewClockFrame *frame, gint64 time)
{
  return skew_value_subtract(time, frame->range.from) * skew_clock_frame_get_axis_width(frame) /
         (double)skew_range_get_length(frame->range);
}

gint64
skew_clock_frame_get_time(const SkewClockFrame *frame, double x)
{
  return frame->range.from + llround(x / skew_clock_frame_get_axis_width(frame) *
                                     (double)skew_range_get_length(frame->range));
}

SkewColumns
skew_clock_frame_get_columns(const SkewClockFrame *frame)
{
  double width = skew_clock_frame_get_axis_width(frame);
  double start = skew_clock_frame_get_x(frame, 0);
  double end = skew_clock_frame_get_x(frame, skew_scene_get_duration(frame->scene));
  double first = CLAMP(start, 0, width), length = CLAMP(end, 0, width) - first;
  int len = (int)(length / COLUMN_WIDTH) + 2;
  return (SkewColumns){first, length / (len - 1), len};
}

SkewClockSample
skew_clock_frame_sample(const SkewClockFrame *frame, guint32 clock, double x)
{
  return skew_clock_sample_at(&frame->clocks->clocks.at[clock],
                              frame->scene->timing->start + skew_clock_frame_get_time(frame, x));
}

gboolean
skew_clock_frame_shows_measurement(const SkewClockFrame *frame, SkewMeasurement measurement,
                                   double *x)
{
  *x = skew_clock_frame_get_x(frame, measurement.time - frame->scene->timing->start);
  return !frame->shown->is_remainder && *x >= 0 && *x <= skew_clock_frame_get_axis_width(frame);
}

void
skew_clock_frame_paint_measurement(const SkewPen *pen, SkewColor color, double x, double y)
{
  cairo_new_sub_path(pen->cr);
  cairo_arc(pen->cr, x, y, MEASUREMENT_RADIUS - 0.5, 0, 2 * G_PI);
  skew_color_use(pen->cr, color, 1);
  cairo_set_line_width(pen->cr, 1.5);
  cairo_stroke(pen->cr);
}

void
skew_clock_frame_begin_chart(const SkewClockFrame *frame, const SkewPen *pen,
                             const SkewValueAxis *axis, int height)
{
  SkewRuler ruler = skew_clock_frame_get_ruler(frame);
  cairo_rectangle(pen->cr, 0, 0, frame->width, height);
  cairo_clip(pen->cr);
  skew_pen_fill(pen, pen->palette->background, 0, 0, frame->width, height);
  skew_pen_fill(pen, skew_color_blend(pen->palette->rule, pen->palette->dim_text), 0, height - 1,
                frame->width, 1);
  cairo_translate(pen->cr, skew_clock_frame_get_gutter(frame), 0);
  skew_ruler_paint_grid(&ruler, pen, 0, height - 1);
  if (axis)
    skew_value_axis_paint(axis, pen, ruler.width);
}

void
skew_clock_frame_write_words(const SkewClockFrame *frame, const SkewPen *pen, const char *title,
                             const char *const *lines, int n_lines, int height)
{
  const int x = SKEW_CLOCK_MARGIN - skew_clock_frame_get_gutter(frame), width = -x - 4;
  int y = 14;
  skew_pen_set_bold(pen, TRUE);
  skew_pen_write(pen, title, pen->palette->text, x, y, width);
  skew_pen_set_bold(pen, FALSE);
  for (int i = 0; i < n_lines && y + LINE_HEIGHT * 3 / 2 <= height; i++) {
    if (lines[i] && skew_pen_measure(pen, lines[i]) <= width) {
      y += LINE_HEIGHT;
      skew_pen_write(pen, lines[i], pen->palette->dim_text, x, y, width);
    }
  }
}

void
skew_clock_frame_paint_curve(const SkewPen *pen, const SkewValueAxis *axis, SkewColumns columns,
                             const gint64 *values)
{
  for (int i = 0; i < columns.len; i++) {
    double y = skew_value_axis_get_y(axis, values[i]);
    cairo_line_to(pen->cr, columns.first + i * columns.step, CLAMP(y, axis->top, axis->bottom));
  }
  skew_color_use(pen->cr, pen->palette->text, 1);
  cairo_set_line_width(pen->cr, 1.5);
  cairo_set_line_join(pen->cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_stroke(pen->cr);
}
