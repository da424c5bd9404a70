/* The charts of Kaira's transitions and places. */
#include "analysis/net/net-tables.h"
#include "base/duration.h"
#include "base/text.h"
#include "render/charts/chart-canvas.h"
#include "render/charts/legend.h"

#include <glib/gi18n.h>
#include <math.h>

#define AXIS_WIDTH 36
#define FIGURE_WIDTH 64
#define MAX_BAR_HEIGHT 26
#define MAX_KEY_ENTRIES 12
/* The grid of the places has a row for each one's total, and then rows for its processes. */
#define N_BINS 600
#define MAX_STRIPS 16
#define MAX_PLACES 24
#define MIN_BAND_HEIGHT 44
#define NAME_WIDTH 110

static void
paint_swatch(const SkewPen *pen, double x, double y, int color)
{
  skew_pen_fill(pen, color, x + SKEW_SYMBOL_WIDTH - 11, y - 5.5, 11, 11);
}

/* The timeline gives all transitions pale greens and blues, which would run together in one bar. */
static SkewColor
get_color(const SkewCanvas *canvas, guint32 row)
{
  static const SkewRegionGroup groups[] = {SKEW_GROUP_APPLICATION, SKEW_GROUP_COLLECTIVE,
                                           SKEW_GROUP_GPU,         SKEW_GROUP_POINT_TO_POINT,
                                           SKEW_GROUP_OPENMP,      SKEW_GROUP_IO};
  const SkewTrace *trace = canvas->chart->table->trace;
  guint32 region =
      skew_item_get_slice(skew_table_get_item(canvas->chart->table, row), trace)->region;
  const SkewColor *shades = canvas->pen.palette->shades[groups[region % G_N_ELEMENTS(groups)]];

  return shades[region / G_N_ELEMENTS(groups) % 2 && shades[1]];
}

/* Returns its height. */
static int
paint_transition_key(const SkewCanvas *canvas)
{
  SkewLegendEntry entries[MAX_KEY_ENTRIES];
  SkewCell cells[SKEW_TRANSITIONS_TIME + SKEW_N_SIDES];
  SkewLegend legend = {entries, 0, canvas->width};

  for (guint32 row = 0; row < canvas->chart->table->n_rows && legend.n_entries < MAX_KEY_ENTRIES &&
                        !canvas->pen.omits.legend;
       row++) {
    guint i = 0;

    skew_table_get_row(canvas->chart->table, row, cells);
    while (i < legend.n_entries && entries[i].text != cells[SKEW_TRANSITIONS_NAME].text)
      i++;
    entries[i] = (SkewLegendEntry){cells[SKEW_TRANSITIONS_NAME].text, paint_swatch,
                                   (int)get_color(canvas, row)};
    legend.n_entries = MAX(legend.n_entries, i + 1);
  }
  return skew_legend_paint(legend, &canvas->pen, canvas->x,
                           canvas->y + canvas->height - skew_legend_measure(legend, &canvas->pen));
}

/* A bar for each process, in which its transitions follow each other. */
static void
paint_transition_side(SkewCanvas *canvas, SkewSide side, double height, double most)
{
  const SkewTable *table = canvas->chart->table;
  double width = (double)canvas->width / canvas->chart->n_sides,
         left = canvas->x + side * width + AXIS_WIDTH, top = canvas->y + SKEW_CHART_LINE;
  g_autofree double *sums = g_new0(double, table->trace->processes.len);
  SkewCell cells[SKEW_TRANSITIONS_TIME + SKEW_N_SIDES];
  double factor = fmax(width - AXIS_WIDTH - FIGURE_WIDTH, 1) / most;

  skew_canvas_write(canvas, side == SKEW_BEFORE ? _("Before") : _("After"), left,
                    top - SKEW_CHART_LINE / 2.0 - 2, 0, (int)width);
  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);

    guint32 process = skew_chart_find_process(table, cells[SKEW_TRANSITIONS_PROCESS]);
    double ns = (double)cells[SKEW_TRANSITIONS_TIME + side].integer,
           x = left + sums[process] * factor, y = top + process * height;
    skew_pen_fill(&canvas->pen, get_color(canvas, row), x, y,
                  fmax(ns * factor - 1, fmin(ns * factor, 1)), height > 6 ? height - 2 : height);
    skew_canvas_claim(canvas, row, x, y, ns * factor, height);
    sums[process] += ns;
  }
  for (guint32 i = 0; i < table->trace->processes.len; i += 1 + (guint32)(13 / height)) {
    g_autofree char *number =
                        g_strdup_printf("%u", skew_part_get_process_number(&table->trace->part, i)),
                    *sum = skew_duration_dup_text((gint64)fmin(sums[i], 0x1p62));
    skew_canvas_write(canvas, number, left - 5, top + (i + 0.5) * height - 1, 1, AXIS_WIDTH);
    if (sums[i] > 0 && height > 13)
      skew_canvas_write(canvas, sum, left + sums[i] * factor + 4, top + (i + 0.5) * height - 1, 0,
                        FIGURE_WIDTH);
  }
}

void
skew_paint_transition_chart(SkewCanvas *canvas)
{
  const SkewTable *table = canvas->chart->table;
  g_autofree double(*sums)[SKEW_N_SIDES] = g_malloc0_n(table->trace->processes.len, sizeof *sums);
  SkewCell cells[SKEW_TRANSITIONS_TIME + SKEW_N_SIDES];
  double most = 1, room = canvas->height - paint_transition_key(canvas) - SKEW_CHART_LINE - 4;

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    for (int side = 0; side < canvas->chart->n_sides; side++)
      most =
          fmax(most, sums[skew_chart_find_process(table, cells[SKEW_TRANSITIONS_PROCESS])][side] +=
                     (double)cells[SKEW_TRANSITIONS_TIME + side].integer);
  }
  for (int side = 0; side < canvas->chart->n_sides; side++)
    paint_transition_side(canvas, side,
                          CLAMP(room / table->trace->processes.len, 0.01, MAX_BAR_HEIGHT), most);
}

static int
count_strips(const SkewChart *chart)
{
  return (int)((chart->table->trace->processes.len + chart->processes_per_cell - 1) /
               chart->processes_per_cell);
}

/* A cell's count is the most that it had, and its first time is what it had in the end. */
static void
note_count(SkewGridCell *cell, guint32 row, gint64 before, gint64 count)
{
  cell->count = MAX(MAX(cell->count, (guint64)MAX(before, 0)), (guint64)MAX(count, 0));
  cell->ns[0] = MAX(count, 0);
  cell->row = row;
}

void
skew_prepare_place_chart(SkewChart *chart, const SkewScope *scope)
{
  const SkewTable *table = chart->table;
  guint32 n = MAX(table->trace->processes.len, 1);
  g_autofree gint64 *own = g_new0(gint64, n);
  SkewCell cells[SKEW_PLACES_ALL + 1];
  gint64 strips[MAX_STRIPS];
  int place = -1;

  chart->processes_per_cell = (n + MAX_STRIPS - 1) / MAX_STRIPS;
  chart->from_ns = skew_trace_to_ns(table->trace, MAX(scope->from, 0));
  chart->to_ns =
      MAX(skew_trace_to_ns(table->trace, MIN(scope->to, table->timing->end - table->timing->start)),
          chart->from_ns + 1);
  skew_chart_make_grid(chart, N_BINS, MAX_PLACES * (1 + count_strips(chart)));
  for (guint32 row = 0; row < table->n_rows; row++) {
    if (!row ||
        skew_table_get_item(table, row).index != skew_table_get_item(table, row - 1).index) {
      if (++place == MAX_PLACES)
        break;
      memset(own, 0, n * sizeof *own);
      memset(strips, 0, sizeof strips);
    }
    skew_table_get_row(table, row, cells);

    guint32 process = skew_chart_find_process(table, cells[SKEW_PLACES_PROCESS]),
            strip = process / chart->processes_per_cell;
    double share = (double)(cells[SKEW_PLACES_TIME].integer - chart->from_ns) /
                   (double)(chart->to_ns - chart->from_ns);
    SkewGridCell *total = &chart->grid[place * (1 + count_strips(chart)) * N_BINS +
                                       (int)CLAMP(share * N_BINS, 0, N_BINS - 1)],
                 *part = total + (gsize)(1 + strip) * N_BINS;
    gint64 before = strips[strip];

    strips[strip] += cells[SKEW_PLACES_OWN].integer - own[process];
    own[process] = cells[SKEW_PLACES_OWN].integer;
    /* What lies before the range only sets the start. */
    total->count *= share >= 0;
    note_count(total, row, 0, cells[SKEW_PLACES_ALL].integer);
    note_count(part, row, before, strips[strip]);
  }
  chart->n_rows = MIN(place + 1, MAX_PLACES) * (1 + count_strips(chart));
  for (int i = 0; i < chart->n_rows * N_BINS; i++) {
    SkewGridCell *cell = &chart->grid[i];
    if (i % N_BINS && cell->row == SKEW_NONE)
      *cell = (SkewGridCell){cell[-1].row, cell[-1].ns[0], .ns = {cell[-1].ns[0]}};
  }
}

static guint64
find_most(const SkewGridCell *cells, int n_rows)
{
  guint64 most = 1;

  for (int i = 0; i < n_rows * N_BINS; i++)
    most = MAX(most, cells[i].count);
  return most;
}

/* As an area, or else as shades. */
static void
paint_counts(SkewCanvas *canvas, const SkewGridCell *cells, guint64 most, gboolean as_area,
             double top, double height)
{
  double width = (double)(canvas->width - NAME_WIDTH) / N_BINS;

  skew_pen_fill(&canvas->pen, canvas->pen.palette->band, canvas->x + NAME_WIDTH, top,
                N_BINS * width, height);
  for (int first = 0, end = 0; first < N_BINS; first = end) {
    double share = (double)cells[first].count / (double)most,
           x = canvas->x + NAME_WIDTH + round(first * width);

    while (end < N_BINS && cells[end].count == cells[first].count)
      end++;
    cairo_rectangle(canvas->pen.cr, x, top + as_area * (1 - share) * height,
                    round(end * width) - round(first * width), as_area ? share * height : height);
    skew_color_use(canvas->pen.cr, canvas->pen.palette->corrected, as_area ? 0.7 : share);
    cairo_fill(canvas->pen.cr);
    if (cells[first].row != SKEW_NONE)
      skew_canvas_claim(canvas, cells[first].row, x, top, (end - first) * width, height);
  }
}

static void
paint_place(SkewCanvas *canvas, const SkewGridCell *total, double top, double height)
{
  const SkewChart *chart = canvas->chart;
  int n_strips = count_strips(chart);
  guint64 most = find_most(total, 1), most_own = find_most(total + N_BINS, n_strips);
  double half = floor(height / 2), strip = (height - half - 2) / n_strips;
  g_autofree char *count = skew_text_dup_count(most), *own = skew_text_dup_count(most_own),
                  *all = g_strdup_printf(_("all: up to %s"), count),
                  *each = g_strdup_printf(_("each: up to %s"), own);
  const char *name = chart->table->trace->places
                         .at[skew_table_get_item(chart->table, total[N_BINS - 1].row).index];

  skew_pen_write(&canvas->pen, name, canvas->pen.palette->text, canvas->x, top + 7, NAME_WIDTH - 6);
  if (half >= 2 * 14)
    skew_canvas_write(canvas, all, canvas->x, top + 21, 0, NAME_WIDTH - 6);
  skew_canvas_write(canvas, half >= 2 * 14 ? each : all, canvas->x, top + half + 9, 0,
                    NAME_WIDTH - 6);
  paint_counts(canvas, total, most, TRUE, top, half);
  for (int i = 0; i < n_strips; i++)
    paint_counts(canvas, total + (gsize)(1 + i) * N_BINS, most_own, FALSE,
                 top + half + 2 + i * strip, strip > 4 ? strip - 1 : strip);
}

void
skew_paint_place_chart(SkewCanvas *canvas)
{
  const SkewChart *chart = canvas->chart;
  int n_rows = 1 + count_strips(chart), n_places = chart->n_rows / n_rows,
      room = canvas->height - SKEW_CHART_LINE, n_shown = CLAMP(room / MIN_BAND_HEIGHT, 1, n_places);
  g_autofree char *from = skew_duration_dup_text(chart->from_ns),
                  *to = skew_duration_dup_text(chart->to_ns);
  double y = canvas->y + room + SKEW_CHART_LINE / 2.0 - 4;

  for (int i = 0; i < n_shown; i++)
    paint_place(canvas, &chart->grid[(gsize)i * n_rows * N_BINS],
                canvas->y + floor((double)i * room / n_shown), (double)room / n_shown - 8);
  skew_canvas_write(canvas, from, canvas->x + NAME_WIDTH, y, 0, NAME_WIDTH);
  skew_canvas_write(canvas, to, canvas->x + canvas->width, y, 1, NAME_WIDTH);
  if (n_shown < n_places || n_places == MAX_PLACES)
    skew_canvas_write(canvas, _("Further places are in the table"),
                      canvas->x + (canvas->width + NAME_WIDTH) / 2.0, y, 0.5, canvas->width / 2);
}
