/* Senders by receivers, once for each side. A cell is darker the more messages it has, marked if
 * any is violated, and gives its fastest delay where that fits. The matrix of waits has who waits
 * by whom it waits for, and a cell is darker the longer that is. */
#include "analysis/profile/matrix.h"
#include "analysis/waits/wait-tables.h"
#include "base/duration.h"
#include "base/text.h"
#include "render/charts/chart-canvas.h"
#include "render/paint/brush.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_CELLS 64
#define MAX_CELL_WIDTH 110
#define MAX_CELL_HEIGHT 60
#define MIN_WIDTH_FOR_TEXT 40
#define AXIS_WIDTH 36

G_STATIC_ASSERT((int)SKEW_MATRIX_SENDER == SKEW_WAIT_MATRIX_WAITER &&
                (int)SKEW_MATRIX_RECEIVER == SKEW_WAIT_MATRIX_CAUSE);

static gboolean
is_of_waits(const SkewChart *chart)
{
  return chart->kind == SKEW_CHART_WAIT_MATRIX;
}

void
skew_prepare_matrix_chart(SkewChart *chart)
{
  const SkewTable *table = chart->table;
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  guint32 n = MAX(table->trace->processes.len, 1),
          per_cell = chart->processes_per_cell = (n + MAX_CELLS - 1) / MAX_CELLS;

  skew_chart_make_grid(chart, (int)((n + per_cell - 1) / per_cell),
                       (int)((n + per_cell - 1) / per_cell));
  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    SkewGridCell *cell =
        &chart->grid[skew_chart_find_process(table, cells[SKEW_MATRIX_SENDER]) / per_cell *
                         chart->n_columns +
                     skew_chart_find_process(table, cells[SKEW_MATRIX_RECEIVER]) / per_cell];
    gboolean first = cell->row == SKEW_NONE;

    if (is_of_waits(chart)) {
      cell->row = first ? row : cell->row;
      for (int side = 0; side < SKEW_N_SIDES; side++) {
        skew_add_saturating(&cell->ns[side], cells[SKEW_WAIT_MATRIX_WAIT + side].integer);
        cell->count = MAX(cell->count, (guint64)cell->ns[side]);
      }
      continue;
    }
    if (first || cells[SKEW_MATRIX_FASTEST].integer < cell->ns[SKEW_BEFORE])
      cell->row = row;
    cell->count += cells[SKEW_MATRIX_MESSAGES].integer;
    for (int side = 0; side < SKEW_N_SIDES; side++) {
      gint64 fastest = cells[SKEW_MATRIX_FASTEST + side].integer;
      cell->violations[side] += cells[SKEW_MATRIX_VIOLATIONS + side].integer;
      cell->ns[side] = first ? fastest : MIN(cell->ns[side], fastest);
    }
  }
}

typedef struct {
  double x, y, cell_width, cell_height;
  guint64 most;
} Grid;

static void
paint_mark(const SkewPen *pen, double x, double y, double size)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  const SkewPoint corners[] = {{x, y}, {x + size, y}, {x, y + size}};

  skew_brush_set_color(&brush, pen->palette->violation, 1);
  skew_brush_fill_polygon(&brush, corners, G_N_ELEMENTS(corners));
}

static void
paint_shade(const SkewPen *pen, gboolean of_waits, double share, double x, double y, double width,
            double height)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  if (of_waits)
    skew_brush_set_color(&brush, pen->palette->wait, 0.75 * share);
  else
    skew_brush_set_color(&brush, pen->palette->corrected, 0.12 + 0.33 * share);
  skew_brush_fill_rectangle(&brush, x, y, width, height);
}

static gboolean
has_room_for_figures(const Grid *grid)
{
  return grid->cell_height >= SKEW_CHART_LINE - 3 && grid->cell_width >= MIN_WIDTH_FOR_TEXT;
}

/* Narrowed to fit, since the long figures are the faulty ones. */
static void
paint_delay(const SkewCanvas *canvas, gint64 ns, double x, double y, double room)
{
  g_autofree char *text = skew_duration_dup_text(ns);
  int width = skew_pen_measure(&canvas->pen, text);
  double scale = fmin(room / width, 1);

  cairo_save(canvas->pen.cr);
  cairo_translate(canvas->pen.cr, round(x - width * scale / 2), 0);
  cairo_scale(canvas->pen.cr, scale, 1);
  skew_pen_write(&canvas->pen, text, canvas->pen.palette->text, 0, y, 2 * width);
  cairo_restore(canvas->pen.cr);
}

static void
paint_cell(SkewCanvas *canvas, const Grid *grid, SkewSide side, int index)
{
  const SkewGridCell *cell = &canvas->chart->grid[index];
  int line = index / canvas->chart->n_columns, seam = grid->cell_height > 6;
  double x = grid->x + index % canvas->chart->n_columns * grid->cell_width,
         y = grid->y + line * grid->cell_height;

  paint_shade(&canvas->pen, is_of_waits(canvas->chart),
              (is_of_waits(canvas->chart) ? (double)cell->ns[side] : (double)cell->count) /
                  (double)grid->most,
              x, y, grid->cell_width - seam, grid->cell_height - seam);
  if (cell->violations[side])
    paint_mark(&canvas->pen, x, y, fmin(fmin(grid->cell_width, grid->cell_height), 11));
  if (has_room_for_figures(grid) && (cell->ns[side] || !is_of_waits(canvas->chart)))
    paint_delay(canvas, cell->ns[side], x + (grid->cell_width - 1) / 2, y + grid->cell_height / 2,
                grid->cell_width - 4);
  skew_canvas_claim(canvas, cell->row, x, y, grid->cell_width, grid->cell_height);
}

static void
paint_side(SkewCanvas *canvas, const Grid *grid, SkewSide side)
{
  const SkewChart *chart = canvas->chart;
  int n = chart->n_columns, across = 1 + (int)(AXIS_WIDTH * 0.7 / grid->cell_width),
      down = 1 + (int)(13 / grid->cell_height);
  guint64 n_violations = 0;
  gint64 waited = 0;

  skew_pen_fill(&canvas->pen, canvas->pen.palette->band, grid->x, grid->y, n * grid->cell_width,
                n * grid->cell_height);
  for (int i = 0; i < n; i++) {
    g_autofree char *label =
        g_strdup_printf("%u", skew_part_get_process_number(&chart->table->trace->part,
                                                           i * chart->processes_per_cell));
    if (i % across == 0)
      skew_canvas_write(canvas, label, grid->x + (i + 0.5) * grid->cell_width,
                        grid->y - SKEW_CHART_LINE / 2.0, 0.5, 2 * AXIS_WIDTH);
    if (i % down == 0)
      skew_canvas_write(canvas, label, grid->x - 5, grid->y + (i + 0.5) * grid->cell_height, 1,
                        AXIS_WIDTH);
  }
  for (int i = 0; i < n * n; i++) {
    n_violations += chart->grid[i].violations[side];
    skew_add_saturating(&waited, chart->grid[i].ns[side]);
    if (chart->grid[i].row != SKEW_NONE)
      paint_cell(canvas, grid, side, i);
  }

  g_autofree char *count =
      is_of_waits(chart) ? skew_duration_dup_text(waited) : skew_text_dup_count(n_violations);
  g_autofree char *heading =
      g_strdup_printf(is_of_waits(chart) ? (side == SKEW_BEFORE ? _("Before: %s") : _("After: %s"))
                      : side == SKEW_BEFORE
                          ? ngettext("Before: %s violation", "Before: %s violations", n_violations)
                          : ngettext("After: %s violation", "After: %s violations", n_violations),
                      count);
  int room = canvas->width / chart->n_sides,
      indent = CLAMP(room - 6 - skew_pen_measure(&canvas->pen, heading), 0, AXIS_WIDTH);
  skew_pen_write(&canvas->pen, heading, canvas->pen.palette->text, grid->x - AXIS_WIDTH + indent,
                 canvas->y + SKEW_CHART_LINE / 2.0 - 3, room - indent);
}

static void
paint_shades_symbol(const SkewPen *pen, double x, double y, int of_waits)
{
  for (int i = 0; i < 4; i++)
    paint_shade(pen, of_waits, (i + 1) / 4.0, x + i * SKEW_SYMBOL_WIDTH / 4.0, y - 5,
                SKEW_SYMBOL_WIDTH / 4.0, 11);
}

static void
paint_mark_symbol(const SkewPen *pen, double x, double y, int variant)
{
  paint_mark(pen, x + 5, y - 5, 11);
}

/* At the bottom. Returns its height. */
static int
paint_key(const SkewCanvas *canvas, guint64 most, gboolean has_figures)
{
  gboolean of_waits = is_of_waits(canvas->chart);
  g_autofree char *count =
      of_waits ? skew_duration_dup_text((gint64)most) : skew_text_dup_count(most);
  g_autofree char *shades = g_strdup_printf(
      of_waits ? _("up to %s") : ngettext("up to %s message", "up to %s messages", most), count);
  const SkewLegendEntry entries[] = {
      {shades, paint_shades_symbol, of_waits},
      {of_waits ? NULL : _("has violations"), paint_mark_symbol},
      {of_waits || !has_figures ? NULL : _("a figure is the fastest delay")},
  };
  SkewLegend legend = {entries, G_N_ELEMENTS(entries), canvas->width};

  return skew_legend_paint(legend, &canvas->pen, canvas->x,
                           canvas->y + canvas->height - skew_legend_measure(legend, &canvas->pen));
}

/* Whole pixels keep the seams even, but would waste much room on small cells. */
static double
fit_cell(double room, int n_cells, double most)
{
  double size = room / n_cells;
  return CLAMP(size > 6 ? floor(size) : size, 0.5, most);
}

void
skew_paint_matrix_chart(SkewCanvas *canvas)
{
  const SkewChart *chart = canvas->chart;
  double side_width = (double)canvas->width / chart->n_sides;
  Grid grid = {0, canvas->y + 2 * SKEW_CHART_LINE - 4,
               fit_cell(side_width - AXIS_WIDTH, chart->n_columns, MAX_CELL_WIDTH), .most = 1};
  double room = canvas->y + canvas->height - grid.y - 2;

  for (int i = 0; i < chart->n_columns * chart->n_rows; i++)
    grid.most = MAX(grid.most, chart->grid[i].count);
  grid.cell_height = fit_cell(room - SKEW_LEGEND_LINE, chart->n_rows, MAX_CELL_HEIGHT);
  room -= paint_key(canvas, grid.most, has_room_for_figures(&grid));
  grid.cell_height = fit_cell(room, chart->n_rows, MAX_CELL_HEIGHT);
  for (int side = 0; side < chart->n_sides; side++) {
    grid.x = round(canvas->x + side * side_width + AXIS_WIDTH);
    paint_side(canvas, &grid, side);
  }
}
