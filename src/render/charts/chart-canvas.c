#include "render/charts/chart-canvas.h"

#include <math.h>

#define MAX_PLAIN_POWER 3

void
skew_chart_make_grid(SkewChart *chart, int n_columns, int n_rows)
{
  chart->n_columns = n_columns;
  chart->n_rows = n_rows;
  chart->grid = g_new(SkewGridCell, (gsize)n_columns * n_rows);
  for (int i = 0; i < n_columns * n_rows; i++)
    chart->grid[i] = (SkewGridCell){SKEW_NONE};
}

SkewUnit
skew_chart_choose_log_unit(double least_ns, double most_ns)
{
  /* Small fractions read better than large powers. */
  return skew_duration_choose_unit(
      (gint64)fmin(fmin(30 * sqrt(fmax(least_ns, 1) * most_ns), most_ns), SKEW_NS_PER_SECOND));
}

char *
skew_chart_dup_log_label(gint64 ns, SkewUnit unit)
{
  static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  if (ns == 0)
    return g_strdup("0");

  double size = fabs((double)ns) / (double)unit.ns;
  int power = (int)floor(log10(size) + 1e-9), factor = (int)lround(size / pow(10, power));
  GString *text = g_string_new(ns < 0 ? "−" : "");
  if (ABS(power) <= MAX_PLAIN_POWER) {
    g_string_append_printf(text, "%.*f", MAX(-power, 0), size);
  } else {
    if (factor > 1)
      g_string_append_printf(text, "%d·", factor);
    g_string_append_printf(text, "10%s%s%s", power < 0 ? "⁻" : "",
                           power >= 10 ? raised[power / 10] : "", raised[ABS(power) % 10]);
  }
  g_string_append_printf(text, " %s", unit.symbol);
  return g_string_free(text, FALSE);
}

void
skew_canvas_claim(SkewCanvas *canvas, guint32 row, double x, double y, double width, double height)
{
  cairo_t *cr = canvas->pen.cr;

  if (canvas->probe_x >= x && canvas->probe_x < x + width && canvas->probe_y >= y &&
      canvas->probe_y < y + height)
    canvas->probed = row;
  if (row != canvas->selected)
    return;
  skew_color_use(cr, canvas->pen.palette->text, 1);
  cairo_set_line_width(cr, 1.5);
  cairo_rectangle(cr, x, y, width, height);
  cairo_stroke(cr);
}

void
skew_chart_paint_bar(const SkewPen *pen, SkewSide side, double x, double y, double width,
                     double height)
{
  cairo_t *cr = pen->cr;
  SkewColor color = side == SKEW_BEFORE ? pen->palette->original : pen->palette->corrected;

  cairo_rectangle(cr, round(x) + 0.5, round(y) + 0.5, fmax(round(x + width) - round(x) - 1, 0.5),
                  fmax(round(y + height) - round(y) - 1, 0.5));
  skew_color_use(cr, color, side == SKEW_BEFORE ? 0.15 : 1);
  cairo_fill_preserve(cr);
  skew_color_use(cr, color, 1);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

void
skew_canvas_write(const SkewCanvas *canvas, const char *text, double x, double y, double align,
                  int max_width)
{
  int width = skew_pen_measure(&canvas->pen, text);
  skew_pen_write(&canvas->pen, text, canvas->pen.palette->dim_text,
                 round(x - align * MIN(width, max_width)), y, max_width);
}
