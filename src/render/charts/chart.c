#include "render/charts/chart.h"

#include "base/references.h"
#include "render/charts/chart-canvas.h"

#include <glib/gi18n.h>

#define MARGIN 12
#define PADDING 7
#define SWATCH 11

static const struct {
  const char *title;
  void (*paint)(SkewCanvas *canvas);
} kinds[] = {
    [SKEW_CHART_VIOLATIONS] = {N_("Violations by time and size"), skew_paint_fault_chart},
    [SKEW_CHART_GAPS] = {N_("Gaps by time and size"), skew_paint_fault_chart},
    [SKEW_CHART_MATRIX] = {N_("Messages from each sender (down) to each receiver (across)"),
                           skew_paint_matrix_chart},
    [SKEW_CHART_DELAYS] = {N_("Messages by delay"), skew_paint_histogram_chart},
    [SKEW_CHART_DURATIONS] = {N_("Slices by duration"), skew_paint_histogram_chart},
    [SKEW_CHART_PROFILE] = {N_("Exclusive time"), skew_paint_bar_chart},
    [SKEW_CHART_UTILIZATION] = {N_("Time that is not idle"), skew_paint_bar_chart},
    [SKEW_CHART_WAITS] = {N_("Waiting time"), skew_paint_bar_chart},
    [SKEW_CHART_WAIT_MATRIX] = {N_("Who waits (down) for whom (across)"), skew_paint_matrix_chart},
    [SKEW_CHART_TRANSITIONS] = {N_("Time in each transition, for each process"),
                                skew_paint_transition_chart},
    [SKEW_CHART_PLACES] = {N_("Peak tokens over time: on all processes, then on each in order"),
                           skew_paint_place_chart},
};

SkewChart *
skew_chart_new(SkewChartKind kind, const SkewTable *table, const SkewScope *scope)
{
  if (kind == SKEW_CHART_NONE)
    return NULL;

  SkewChart *chart = g_atomic_rc_box_new0(SkewChart);
  *chart = (SkewChart){kind, skew_table_ref(table), .n_sides = skew_scope_count_sides(scope)};
  if (kind == SKEW_CHART_DURATIONS && scope->region != SKEW_NONE)
    chart->title =
        g_strdup_printf(_("Durations of %s"), scope->trace->regions.at[scope->region].name);
  else
    chart->title = g_strdup(_(kinds[kind].title));
  if (kinds[kind].paint == skew_paint_matrix_chart)
    skew_prepare_matrix_chart(chart);
  else if (kinds[kind].paint == skew_paint_fault_chart)
    skew_prepare_fault_chart(chart, scope);
  else if (kind == SKEW_CHART_PLACES)
    skew_prepare_place_chart(chart, scope);
  return chart;
}

static void
clear_chart(gpointer data)
{
  SkewChart *chart = data;
  skew_table_unref(chart->table);
  g_free(chart->title);
  g_free(chart->grid);
}

SKEW_DEFINE_REFERENCES(SkewChart, skew_chart, clear_chart)

const SkewTable *
skew_chart_get_table(const SkewChart *chart)
{
  return chart->table;
}

static void
paint_swatch(const SkewPen *pen, double x, double y, int side)
{
  skew_chart_paint_bar(pen, side, x + SKEW_SYMBOL_WIDTH - SWATCH, y - SWATCH / 2.0, SWATCH, SWATCH);
}

/* Returns its height. */
static int
paint_heading(const SkewCanvas *canvas)
{
  const SkewChart *chart = canvas->chart;
  gboolean has_bars =
      kinds[chart->kind].paint != skew_paint_matrix_chart && chart->kind < SKEW_CHART_TRANSITIONS;
  const SkewLegendEntry entries[] = {
      {chart->title, .is_title = TRUE},
      {has_bars && chart->kind != SKEW_CHART_GAPS ? _("Before") : NULL, paint_swatch, SKEW_BEFORE},
      {has_bars && chart->n_sides > 1 ? _("After") : NULL, paint_swatch, SKEW_AFTER},
  };
  SkewLegend all = {entries, G_N_ELEMENTS(entries), canvas->width};
  if (skew_legend_measure(all, &canvas->pen) == SKEW_LEGEND_LINE)
    return skew_legend_paint(all, &canvas->pen, canvas->x, PADDING) + 2 * PADDING;

  /* The key stays together. */
  SkewLegend title = {entries, 1, all.width}, key = {entries + 1, all.n_entries - 1, all.width};
  int y = PADDING + skew_legend_paint(title, &canvas->pen, canvas->x, PADDING);
  return y + skew_legend_paint(key, &canvas->pen, canvas->x, y) + PADDING;
}

static guint32
paint(const SkewChartView *view, cairo_t *cr, double probe_x, double probe_y)
{
  SkewCanvas canvas = {view->chart,
                       skew_pen(cr, view->palette, view->font_family),
                       .x = MARGIN,
                       .width = view->width - 2 * MARGIN,
                       .selected = view->selected,
                       .probe_x = probe_x,
                       .probe_y = probe_y,
                       .probed = SKEW_NONE};
  canvas.pen.omits = view->omits;

  cairo_save(cr);
  cairo_rectangle(cr, 0, 0, view->width, view->height);
  cairo_clip(cr);
  skew_pen_fill(&canvas.pen, view->palette->background, 0, 0, view->width, view->height);
  canvas.y = paint_heading(&canvas);
  canvas.height = view->height - canvas.y - MARGIN / 2;
  if (!view->chart->table->n_rows)
    skew_canvas_write(&canvas, C_("chart", "None"), view->width / 2.0, view->height / 2.0, 0.5,
                      view->width);
  else if (canvas.width > 8 * SKEW_CHART_LINE && canvas.height > 3 * SKEW_CHART_LINE)
    kinds[view->chart->kind].paint(&canvas);
  cairo_restore(cr);
  skew_pen_clear(&canvas.pen);
  return canvas.probed;
}

void
skew_chart_paint(const SkewChartView *view, cairo_t *cr)
{
  paint(view, cr, -1, -1);
}

/* By painting, so that what is found is always what is seen. */
guint32
skew_chart_find_row(const SkewChartView *view, double x, double y)
{
  cairo_surface_t *nothing = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
  cairo_t *cr = cairo_create(nothing);
  guint32 row = paint(view, cr, x, y);

  cairo_destroy(cr);
  cairo_surface_destroy(nothing);
  return row;
}
