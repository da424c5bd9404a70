/* A named pair of bars for each row, in as many columns as there is room for. */
#include "analysis/profile/profile.h"
#include "analysis/waits/kinds.h"
#include "base/duration.h"
#include "render/charts/chart-canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#define MIN_ROW_HEIGHT 20
#define MAX_ROW_HEIGHT 40
#define MIN_COLUMN_WIDTH 400
#define MAX_NAME_SHARE 0.55

static double
get_figure(const SkewChart *chart, const SkewCell *cells, SkewSide side)
{
  const SkewCell *cell = &cells[SKEW_PROFILE_FIGURE + side];
  return !cell->filled                           ? 0
         : chart->kind == SKEW_CHART_UTILIZATION ? cell->real
                                                 : (double)cell->integer;
}

static char *
dup_figure(const SkewChart *chart, const SkewCell *cells, SkewSide side, SkewUnit unit)
{
  const SkewCell *cell = &cells[SKEW_PROFILE_FIGURE + side];
  if (!cell->filled)
    return g_strdup("–");
  return chart->kind == SKEW_CHART_UTILIZATION ? g_strdup_printf(_("%.1f%%"), cell->real)
                                               : skew_duration_dup_in_unit(cell->integer, unit);
}

/* Every row has the unit of the `largest`. */
static char *
dup_figures(const SkewChart *chart, const SkewCell *cells, double largest)
{
  SkewUnit unit = skew_duration_choose_unit((gint64)fmin(largest, SKEW_NS_PER_SECOND));
  g_autofree char *before = dup_figure(chart, cells, SKEW_BEFORE, unit),
                  *after = dup_figure(chart, cells, SKEW_AFTER, unit);
  return g_strjoin(" → ", before, chart->n_sides > 1 ? after : NULL, NULL);
}

/* A call path is too long for the room, and loses its start. */
static char *
dup_name(const SkewCanvas *canvas, const char *name, int room)
{
  SkewColumnType type = canvas->chart->table->columns[SKEW_PROFILE_NAME].type;
  char *text = g_strdup(type == SKEW_COLUMN_WAIT_KIND ? skew_wait_kind_find_title(name) : name);

  while (type == SKEW_COLUMN_PATH && skew_pen_measure(&canvas->pen, text) > room && *name &&
         (name = strchr(name + 1, '/'))) {
    g_free(text);
    text = g_strconcat("…", name, NULL);
  }
  return text;
}

typedef struct {
  double x, y, width, height;
  double largest;
  int name_width, values_width;
} Slot;

static void
paint_row(SkewCanvas *canvas, guint32 row, const SkewCell *cells, Slot slot)
{
  const SkewChart *chart = canvas->chart;
  int name_width = slot.name_width, values_width = slot.values_width;
  double room = fmax(slot.width - name_width - values_width - 16, 1),
         bar_height = (slot.height - 6) / chart->n_sides;
  g_autofree char *values = dup_figures(chart, cells, slot.largest);
  g_autofree char *name = dup_name(canvas, cells[SKEW_PROFILE_NAME].text, name_width - 3);

  skew_pen_write(&canvas->pen, name, canvas->pen.palette->text, slot.x + 3,
                 slot.y + slot.height / 2, name_width - 3);
  for (int side = 0; side < chart->n_sides; side++)
    skew_chart_paint_bar(&canvas->pen, side, slot.x + name_width + 8,
                         slot.y + 3 + side * bar_height,
                         room * get_figure(chart, cells, side) / slot.largest, bar_height);
  skew_canvas_write(canvas, values, slot.x + slot.width - 3, slot.y + slot.height / 2, 1,
                    values_width);
  skew_canvas_claim(canvas, row, slot.x, slot.y, slot.width, slot.height);
}

void
skew_paint_bar_chart(SkewCanvas *canvas)
{
  const SkewTable *table = canvas->chart->table;
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  guint32 per_column = MAX(canvas->height / MIN_ROW_HEIGHT, 1);
  guint32 n_columns = MIN((table->n_rows + per_column - 1) / per_column,
                          (guint32)MAX(canvas->width / MIN_COLUMN_WIDTH, 1));
  /* The last slot then says how many are left out. */
  guint32 n_shown =
      table->n_rows > n_columns * per_column ? n_columns * per_column - 1 : table->n_rows;
  double largest = canvas->chart->kind == SKEW_CHART_UTILIZATION ? 100 : 1;

  per_column = CLAMP((table->n_rows + n_columns - 1) / MAX(n_columns, 1), 1, per_column);
  for (guint32 row = 0; row < n_shown; row++) {
    skew_table_get_row(table, row, cells);
    largest = fmax(largest, fmax(get_figure(canvas->chart, cells, SKEW_BEFORE),
                                 get_figure(canvas->chart, cells, SKEW_AFTER)));
  }

  double width = (canvas->width + 20.0) / n_columns;
  Slot slot = {.width = width - 20,
               .height = fmin(floor((double)canvas->height / per_column), MAX_ROW_HEIGHT),
               .largest = largest};
  for (guint32 row = 0; row < n_shown; row++) {
    skew_table_get_row(table, row, cells);
    g_autofree char *name = dup_name(canvas, cells[SKEW_PROFILE_NAME].text, G_MAXINT),
                    *values = dup_figures(canvas->chart, cells, largest);
    int name_width = skew_pen_measure(&canvas->pen, name) + 3,
        values_width = skew_pen_measure(&canvas->pen, values);
    slot.name_width = MAX(slot.name_width, name_width);
    slot.values_width = MAX(slot.values_width, values_width);
  }
  slot.name_width = (int)fmin(slot.name_width, (slot.width - slot.values_width) * MAX_NAME_SHARE);

  for (guint32 row = 0; row <= n_shown && row < table->n_rows; row++) {
    guint32 column = row / per_column;
    slot.x = canvas->x + column * width;
    slot.y = canvas->y + row % per_column * slot.height;
    if (row < n_shown) {
      skew_table_get_row(table, row, cells);
      paint_row(canvas, row, cells, slot);
    } else {
      guint n = table->n_rows - n_shown;
      g_autofree char *more = g_strdup_printf(ngettext("and %u more", "and %u more", n), n);
      skew_canvas_write(canvas, more, slot.x + 3, slot.y + slot.height / 2, 0, (int)slot.width);
    }
  }
}
