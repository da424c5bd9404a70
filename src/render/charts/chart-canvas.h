/* What the kinds of chart share. Each is a painter, and some first boil their rows down to a grid.
 */
#pragma once

#include "analysis/listings.h"
#include "base/duration.h"
#include "render/charts/legend.h"

#define SKEW_CHART_LINE 18

typedef struct {
  guint32 row; /* the one that stands for the cell; SKEW_NONE if it is empty */
  guint64 count, violations[SKEW_N_SIDES];
  gint64 ns[SKEW_N_SIDES];
} SkewGridCell;

typedef struct SkewChart {
  SkewChartKind kind;
  SkewTable *table;
  char *title;
  int n_sides;
  int n_columns, n_rows; /* of the grid */
  SkewGridCell *grid;
  gint64 from_ns, to_ns;     /* the time across */
  int first_power, n_powers; /* the sizes upwards, in powers of ten */
  guint32 processes_per_cell;
} SkewChart;

typedef struct {
  const SkewChart *chart;
  SkewPen pen;
  int x, y, width, height; /* the room below the heading */
  guint32 selected;
  double probe_x, probe_y;
  guint32 probed;
} SkewCanvas;

/* Says that a rectangle belongs to a row, and marks it if that is selected. */
void skew_canvas_claim(SkewCanvas *canvas, guint32 row, double x, double y, double width,
                       double height);

/* Before is outlined and after is solid, so that they differ without colour. */
void skew_chart_paint_bar(const SkewPen *pen, SkewSide side, double x, double y, double width,
                          double height);

/* `align` runs from 0, for text that starts at `x`, to 1 for text that ends there. */
void skew_canvas_write(const SkewCanvas *canvas, const char *text, double x, double y, double align,
                       int max_width);

/* Tables number the processes as the whole trace does. */
static inline guint32
skew_chart_find_process(const SkewTable *table, SkewCell number)
{
  return skew_part_count_processes(&table->trace->part, (guint32)number.integer);
}

/* Gives the chart an empty grid. */
void skew_chart_make_grid(SkewChart *chart, int n_columns, int n_rows);

/* The one unit of a logarithmic axis, and a length of one digit in it: "0.02 ms" or "10⁴ ms". */
SkewUnit skew_chart_choose_log_unit(double least_ns, double most_ns);
char *skew_chart_dup_log_label(gint64 ns, SkewUnit unit);

void skew_paint_histogram_chart(SkewCanvas *canvas);
void skew_paint_bar_chart(SkewCanvas *canvas);
void skew_prepare_matrix_chart(SkewChart *chart);
void skew_paint_matrix_chart(SkewCanvas *canvas);
void skew_prepare_fault_chart(SkewChart *chart, const SkewScope *scope);
void skew_paint_fault_chart(SkewCanvas *canvas);
void skew_paint_transition_chart(SkewCanvas *canvas);
void skew_prepare_place_chart(SkewChart *chart, const SkewScope *scope);
void skew_paint_place_chart(SkewCanvas *canvas);
