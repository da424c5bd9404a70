/* Violations or gaps as dots, by time across and by size upwards. A drifting clock shows as a
 * slope, and a step as an edge. */
#include "base/duration.h"
#include "render/charts/chart-canvas.h"
#include "view/ticks.h"

#include <math.h>

#define N_COLUMNS 160
#define N_ROWS 48
#define AXIS_WIDTH 62
#define DOT 6

static void
find_powers(SkewChart *chart, const guint *sizes, SkewCell *cells)
{
  gint64 least = G_MAXINT64, most = 1;

  for (guint32 row = 0; row < chart->table->n_rows; row++) {
    skew_table_get_row(chart->table, row, cells);
    for (int side = 0; side < SKEW_N_SIDES; side++) {
      gint64 size = sizes[side] == SKEW_NONE ? 0 : cells[sizes[side]].integer;
      least = size > 0 ? MIN(least, size) : least;
      most = MAX(most, size);
    }
  }
  chart->first_power = (int)log10((double)MIN(least, most));
  chart->n_powers = (int)log10((double)most) + 1 - chart->first_power;
}

void
skew_prepare_fault_chart(SkewChart *chart, const SkewScope *scope)
{
  const SkewTable *table = chart->table;
  const SkewTiming *leading = scope->timings[scope->leading];
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  const guint sizes[] = {skew_table_find_column(table, "violation_before_ns"),
                         skew_table_find_column(table, chart->kind == SKEW_CHART_GAPS
                                                           ? "added_ns"
                                                           : "violation_after_ns")};
  guint time = skew_table_find_column(table, "time_before_ns") + scope->leading;

  chart->from_ns = skew_trace_to_ns(scope->trace, MAX(scope->from, 0));
  chart->to_ns = skew_trace_to_ns(scope->trace, MIN(scope->to, leading->end - leading->start));
  find_powers(chart, sizes, cells);
  skew_chart_make_grid(chart, N_COLUMNS, N_ROWS);

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    double across = (double)(cells[time].integer - chart->from_ns) /
                    fmax((double)(chart->to_ns - chart->from_ns), 1) * N_COLUMNS;
    for (int side = 0; side < SKEW_N_SIDES; side++) {
      if (sizes[side] == SKEW_NONE || cells[sizes[side]].integer <= 0)
        continue;
      double up = (log10((double)cells[sizes[side]].integer) - chart->first_power) /
                  chart->n_powers * N_ROWS;
      SkewGridCell *cell = &chart->grid[(int)CLAMP(up, 0, N_ROWS - 1) * N_COLUMNS +
                                        (int)CLAMP(across, 0, N_COLUMNS - 1)];
      cell->row = MIN(cell->row, row);
      cell->violations[side]++;
    }
  }
}

static void
paint_sizes(const SkewCanvas *canvas, double left, double width, double bottom, double height)
{
  const SkewChart *chart = canvas->chart;
  int stride = 1 + (int)(SKEW_CHART_LINE * chart->n_powers / height);
  SkewUnit unit = skew_chart_choose_log_unit(pow(10, chart->first_power),
                                             pow(10, chart->first_power + chart->n_powers));

  for (int i = 0; i <= chart->n_powers && chart->first_power + i <= 18; i += stride) {
    g_autofree char *label =
        skew_chart_dup_log_label(llround(pow(10, chart->first_power + i)), unit);
    double y = round(bottom - height * i / chart->n_powers);
    skew_pen_fill(&canvas->pen, canvas->pen.palette->rule, left, y, width, 1);
    skew_canvas_write(canvas, label, left - 6, y, 1, AXIS_WIDTH);
  }
}

static void
paint_times(const SkewCanvas *canvas, const SkewRuler *ruler, double left, double bottom)
{
  for (guint tick = 0; tick < ruler->n_ticks; tick++) {
    g_autofree char *time = skew_ruler_dup_label(ruler, tick);
    g_autofree char *label = g_strconcat(ruler->base ? "+" : "", time, NULL);
    double x = round(left + skew_ruler_get_x(ruler, tick));
    skew_pen_fill(&canvas->pen, canvas->pen.palette->dim_text, x, bottom, 1, 4);
    skew_canvas_write(canvas, label, x, bottom + 13, x > left + ruler->width - 24 ? 1 : 0.5,
                      ruler->width);
  }
  if (ruler->base) {
    g_autofree char *base = skew_ruler_dup_time(ruler->base);
    g_autofree char *text = g_strconcat("0 = ", base, NULL);
    skew_canvas_write(canvas, text, left, bottom + 13 + SKEW_LEGEND_LINE, 0, ruler->width);
  }
}

void
skew_paint_fault_chart(SkewCanvas *canvas)
{
  const SkewChart *chart = canvas->chart;
  double left = canvas->x + AXIS_WIDTH, width = canvas->width - AXIS_WIDTH;
  SkewRuler ruler =
      skew_ruler_with_scale((SkewRange){chart->from_ns, MAX(chart->to_ns, chart->from_ns + 1)},
                            SKEW_NS_PER_SECOND, (int)width - 1);
  double bottom = canvas->y + canvas->height - 22 - (ruler.base ? SKEW_LEGEND_LINE : 0),
         height = bottom - canvas->y - DOT;

  paint_sizes(canvas, left, width, bottom, height);
  paint_times(canvas, &ruler, left, bottom);
  for (int i = 0; i < N_COLUMNS * N_ROWS; i++) {
    const SkewGridCell *cell = &canvas->chart->grid[i];
    int line = i / N_COLUMNS;
    double x = left + (i % N_COLUMNS + 0.5) * width / N_COLUMNS - DOT / 2.0,
           y = bottom - (line + 0.5) * height / N_ROWS - DOT / 2.0;
    if (cell->row == SKEW_NONE)
      continue;
    skew_chart_paint_bar(&canvas->pen, cell->violations[SKEW_AFTER] ? SKEW_AFTER : SKEW_BEFORE, x,
                         y, DOT, DOT);
    skew_canvas_claim(canvas, cell->row, x - 2, y - 2, DOT + 4, DOT + 4);
  }
}
