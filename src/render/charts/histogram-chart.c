/* Bars over a logarithmic axis of lengths. The counts are logarithmic too, so that a single one
 * shows. */
#include "analysis/profile/histograms.h"
#include "base/text.h"
#include "render/charts/chart-canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#define AXIS_WIDTH 62
#define MAX_BIN_WIDTH 90
#define MIN_BINS_FOR_DECADES 6
/* The height of a count of one, in powers of ten. */
#define FOOT 0.3

typedef struct {
  double left, bin_width;
  double bottom, power_height;
  SkewUnit unit;
  gboolean only_decades; /* have labels */
} Axes;

static void
paint_counts(const SkewCanvas *canvas, const Axes *axes, int n_powers)
{
  int stride = 1 + (int)(SKEW_CHART_LINE / axes->power_height);

  for (int power = 0; power <= n_powers; power += stride) {
    g_autofree char *label = skew_text_dup_count((guint64)llround(pow(10, power)));
    double y = round(axes->bottom - (power + FOOT) * axes->power_height);
    skew_pen_fill(&canvas->pen, canvas->pen.palette->rule, axes->left, y,
                  canvas->width - AXIS_WIDTH, 1);
    skew_canvas_write(canvas, label, axes->left - 6, y, 1, AXIS_WIDTH);
  }
  skew_pen_fill(&canvas->pen, canvas->pen.palette->dim_text, axes->left, axes->bottom,
                canvas->width - AXIS_WIDTH, 1);
}

/* `free_from` is where the previous label ends. */
static void
paint_edge(const SkewCanvas *canvas, const Axes *axes, guint32 edge, gint64 ns, double *free_from)
{
  double power = log10(fmax(fabs((double)ns), 1));
  if (ABS(ns) == G_MAXINT64 || (axes->only_decades && fabs(power - round(power)) > 0.1))
    return;

  g_autofree char *label = skew_chart_dup_log_label(ns, axes->unit);
  double x = round(axes->left + edge * axes->bin_width),
         half = skew_pen_measure(&canvas->pen, label) / 2.0;

  if (x - half < *free_from || x + half > canvas->x + canvas->width + 10)
    return;
  skew_pen_fill(&canvas->pen, canvas->pen.palette->dim_text, x, axes->bottom, 1, 4);
  skew_canvas_write(canvas, label, x, axes->bottom + 13, 0.5, canvas->width);
  *free_from = x + half + 14;
}

static void
paint_negative_side(const SkewCanvas *canvas, const Axes *axes, guint32 n_bins)
{
  const SkewPen *pen = &canvas->pen;
  double width = round(n_bins * axes->bin_width);

  skew_color_use(pen->cr, pen->palette->violation, 0.1);
  cairo_rectangle(pen->cr, axes->left, canvas->y, width, axes->bottom - canvas->y);
  cairo_fill(pen->cr);
  skew_pen_fill(pen, pen->palette->violation, axes->left + width, canvas->y + SKEW_CHART_LINE, 1,
                axes->bottom - canvas->y - SKEW_CHART_LINE);
  skew_pen_write(
      pen, canvas->chart->kind == SKEW_CHART_DELAYS ? _("received before sent") : _("negative"),
      pen->palette->violation, axes->left + 4, canvas->y + SKEW_CHART_LINE / 2.0,
      canvas->width - AXIS_WIDTH);
}

void
skew_paint_histogram_chart(SkewCanvas *canvas)
{
  const SkewTable *table = canvas->chart->table;
  SkewCell cells[SKEW_HISTOGRAM_COUNT + SKEW_N_SIDES] = {0};
  guint32 n_negative = 0;
  gint64 most = 1;
  double shortest = INFINITY, longest = 1;

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    n_negative += cells[SKEW_HISTOGRAM_FROM].integer < 0;
    double from = fabs((double)cells[SKEW_HISTOGRAM_FROM].integer),
           to = fabs((double)cells[SKEW_HISTOGRAM_TO].integer);
    shortest = fmin(shortest, fmin(from, to));
    longest = fmax(longest, fmax(from, to));
    most = MAX(most, MAX(cells[SKEW_HISTOGRAM_COUNT].integer,
                         cells[SKEW_HISTOGRAM_COUNT + SKEW_AFTER].integer));
  }

  double powers = fmax(log10((double)most), 1), free_from = 0;
  Axes axes = {canvas->x + AXIS_WIDTH,
               fmin((double)(canvas->width - AXIS_WIDTH - 12) / table->n_rows, MAX_BIN_WIDTH),
               canvas->y + canvas->height - 22,
               (canvas->height - 22 - SKEW_CHART_LINE) / (powers + FOOT),
               skew_chart_choose_log_unit(shortest, longest)};
  axes.only_decades = table->n_rows >= MIN_BINS_FOR_DECADES && axes.bin_width < MAX_BIN_WIDTH * 0.7;
  double spacing = axes.bin_width > 8 ? axes.bin_width / 8 : 0,
         bar_width = (axes.bin_width - 2 * spacing) / canvas->chart->n_sides;

  if (n_negative)
    paint_negative_side(canvas, &axes, n_negative);
  paint_counts(canvas, &axes, (int)powers);
  for (guint32 row = 0; row < table->n_rows; row++) {
    double x = axes.left + row * axes.bin_width;
    skew_table_get_row(table, row, cells);
    for (int side = 0; side < canvas->chart->n_sides; side++) {
      gint64 count = cells[SKEW_HISTOGRAM_COUNT + side].integer;
      double height = count ? (log10((double)count) + FOOT) * axes.power_height : 0;
      if (count)
        skew_chart_paint_bar(&canvas->pen, side, x + spacing + side * bar_width,
                             axes.bottom - height, bar_width, height);
    }
    paint_edge(canvas, &axes, row, cells[SKEW_HISTOGRAM_FROM].integer, &free_from);
    skew_canvas_claim(canvas, row, x, canvas->y, axes.bin_width, axes.bottom - canvas->y);
  }
  paint_edge(canvas, &axes, table->n_rows, cells[SKEW_HISTOGRAM_TO].integer, &free_from);
}
