#include "render/clocks/delay-chart.h"

#include "base/duration.h"
#include "base/quantile.h"
#include "base/text.h"
#include "render/charts/legend.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The scale leaves room for this many times the usual distance of the fastest messages from the
 * curve. A message that waited for its receiver says little, and would flatten the others. */
#define CLOUD_ROOM 3.0

enum {
  CELL_WIDTH = 6,
  SAMPLES_PER_CELL = 12,
  PADDING = 9,
  LEGEND_PADDING = 4,
  TAG_HEIGHT = 18,
};

static gint64
get_curve(const SkewClockFrame *frame, const SkewDelays *delays, SkewSide stage, double x)
{
  if (stage == SKEW_AFTER && frame->clocks->applied)
    return 0;
  __int128 difference = (__int128)skew_clock_frame_sample(frame, delays->clock, x).error_ns -
                        skew_clock_frame_sample(frame, delays->partner, x).error_ns;
  return (gint64)CLAMP(difference, -G_MAXINT64, G_MAXINT64);
}

typedef struct {
  const SkewClockFrame *frame;
  SkewCluster *cells;
  int n_cells;
} Sorting;

static gboolean
add_to_cell(const SkewCluster *cluster, gpointer data)
{
  const Sorting *sorting = data;
  double cell = skew_clock_frame_get_x(sorting->frame, cluster->span.from) / CELL_WIDTH;
  skew_cluster_merge(&sorting->cells[(int)CLAMP(cell, 0, sorting->n_cells - 1)], cluster);
  return TRUE;
}

static void
add_dot(SkewDelayChart *chart, const SkewClockFrame *frame, const SkewScatter *scatter,
        guint32 item, gboolean sampled)
{
  const SkewDelay *delay = &scatter->at[item];
  skew_vector_push(&chart->dots[scatter->direction],
                   (SkewDot){skew_clock_frame_get_x(frame, delay->time),
                             delay->lead_ns[scatter->stage], sampled});
}

static void
add_cloud(SkewDelayChart *chart, const SkewClockFrame *frame, const SkewScatter *scatter)
{
  guint32 first = skew_scatter_find(scatter, frame->range.from);
  guint32 end = skew_scatter_find(scatter, frame->range.to + 1);
  if (end - first <= SKEW_CLOUD_BUDGET) {
    for (guint32 item = first; item < end; item++)
      add_dot(chart, frame, scatter, item, FALSE);
    return;
  }

  int n_cells = skew_clock_frame_get_axis_width(frame) / CELL_WIDTH + 1;
  g_autofree SkewCluster *cells = g_new0(SkewCluster, n_cells);
  skew_span_index_visit(&scatter->index, frame->range,
                        skew_range_get_length(frame->range) / n_cells, add_to_cell,
                        &(Sorting){frame, cells, n_cells});
  for (int i = 0; i < n_cells; i++) {
    if (cells[i].count == 0)
      continue;
    /* Multiples of a power of two, so that the sample does not shimmer while panning. */
    guint64 stride = 1;
    while (stride * SAMPLES_PER_CELL < cells[i].count)
      stride *= 2;
    guint64 from = MAX(skew_scatter_find(scatter, cells[i].span.from), first);
    guint64 to = MIN(from + cells[i].count, end);
    for (guint64 item = (from + stride - 1) / stride * stride; item < to; item += stride)
      if (item != cells[i].item)
        add_dot(chart, frame, scatter, item, TRUE);
    add_dot(chart, frame, scatter, cells[i].item, FALSE);
  }
}

/* How far from the curve a direction's faster messages lie; negative on the wrong side of it. */
static double
measure_reach(const SkewDelayChart *chart, const SkewClockFrame *frame, const SkewDelays *delays,
              SkewSide stage, SkewDirection direction, double *nearest)
{
  g_autofree double *distances = g_new(double, chart->dots[direction].len + 1);
  int n = 0;
  for (guint32 i = 0; i < chart->dots[direction].len; i++) {
    const SkewDot *dot = &chart->dots[direction].at[i];
    if (!dot->sampled)
      distances[n++] = (direction == SKEW_INBOUND ? 1 : -1) *
                       skew_value_subtract(dot->lead_ns, get_curve(frame, delays, stage, dot->x));
  }
  SkewNumbers all = {distances, n};
  *nearest = skew_numbers_find_quantile(&all, 0.05, 0);
  double usual = skew_numbers_find_quantile(&all, 0.3, 0),
         furthest = skew_numbers_find_quantile(&all, 1, 0);
  return fmin(CLOUD_ROOM * usual, furthest);
}

/* Zero is always in view. On a scale that followed the curve, an error of seconds would look just
 * like none. */
static SkewValueAxis
fit_axis(const SkewDelayChart *chart, const SkewClockFrame *frame, const SkewDelays *delays,
         SkewSide stage, int height)
{
  double least = INFINITY, most = -INFINITY;
  for (int i = 0; i < chart->columns.len; i++) {
    least = fmin(least, (double)chart->curve[i]);
    most = fmax(most, (double)chart->curve[i]);
  }
  double nearest_in, nearest_out;
  double above = measure_reach(chart, frame, delays, stage, SKEW_INBOUND, &nearest_in);
  double below = measure_reach(chart, frame, delays, stage, SKEW_OUTBOUND, &nearest_out);
  return skew_value_axis(0, fmin(least - fmax(fmax(below, -nearest_in), 0), 0),
                         fmax(most + fmax(fmax(above, -nearest_out), 0), 0), PADDING,
                         height - PADDING);
}

SkewDelayChart
skew_delay_chart(const SkewClockFrame *frame, const SkewDelays *delays, SkewSide stage, int height)
{
  SkewColumns columns = skew_clock_frame_get_columns(frame);
  SkewDelayChart chart = {columns, g_new0(gint64, columns.len)};
  for (int i = 0; i < columns.len; i++)
    chart.curve[i] = get_curve(frame, delays, stage, columns.first + i * columns.step);
  for (SkewDirection direction = 0; direction < SKEW_N_DIRECTIONS; direction++)
    add_cloud(&chart, frame, &delays->scatters[stage][direction]);
  chart.axis = fit_axis(&chart, frame, delays, stage, height);
  return chart;
}

void
skew_delay_chart_clear(SkewDelayChart *chart)
{
  g_clear_pointer(&chart->curve, g_free);
  for (SkewDirection direction = 0; direction < SKEW_N_DIRECTIONS; direction++)
    skew_vector_clear(&chart->dots[direction]);
}

static SkewColor
get_color(const SkewPen *pen, SkewDirection direction)
{
  return direction == SKEW_INBOUND ? pen->palette->inbound : pen->palette->outbound;
}

/* Its tip lies on the value, and points to where the curve should be. */
static void
paint_triangle(const SkewPen *pen, SkewDirection direction, double x, double y)
{
  double back = direction == SKEW_INBOUND ? y - 6 : y + 6;
  cairo_move_to(pen->cr, x, y);
  cairo_line_to(pen->cr, x - 3, back);
  cairo_line_to(pen->cr, x + 3, back);
  cairo_fill(pen->cr);
}

static void
paint_cloud(const SkewDelayChart *chart, const SkewPen *pen, SkewDirection direction, int height)
{
  const SkewValueAxis *axis = &chart->axis;
  for (guint32 i = 0; i < chart->dots[direction].len; i++) {
    const SkewDot *dot = &chart->dots[direction].at[i];
    double y = skew_value_axis_get_y(axis, dot->lead_ns);
    gboolean in_view = y >= axis->top && y <= axis->bottom;
    if (dot->sampled && !in_view)
      continue;
    skew_color_use(pen->cr, get_color(pen, direction), dot->sampled ? 0.45 : 0.9);
    if (in_view && !dot->sampled) {
      paint_triangle(pen, direction, dot->x, y);
      continue;
    }
    if (in_view)
      cairo_rectangle(pen->cr, round(dot->x) - 1, round(y) - 1, 2, 2);
    else
      cairo_rectangle(pen->cr, floor(dot->x), y < axis->top ? 0 : height - 6, 1, 5);
    cairo_fill(pen->cr);
  }
}

/* Shades what lies between the curve and zero, and says how much that is at its widest. */
static void
paint_difference(const SkewDelayChart *chart, const SkewPen *pen)
{
  SkewColumns columns = chart->columns;
  double zero = skew_value_axis_get_y(&chart->axis, 0), length = (columns.len - 1) * columns.step;
  int widest = 0;

  cairo_move_to(pen->cr, columns.first, zero);
  for (int i = 0; i < columns.len; i++) {
    cairo_line_to(pen->cr, columns.first + i * columns.step,
                  skew_value_axis_get_y(&chart->axis, chart->curve[i]));
    widest = ABS(chart->curve[i]) > ABS(chart->curve[widest]) ? i : widest;
  }
  cairo_line_to(pen->cr, columns.first + length, zero);
  skew_color_use(pen->cr, pen->palette->violation, 0.14);
  cairo_fill(pen->cr);

  double y = skew_value_axis_get_y(&chart->axis, chart->curve[widest]);
  g_autofree char *size = skew_duration_dup_text(ABS(chart->curve[widest]));
  g_autofree char *text = g_strdup_printf(_("clocks up to %s apart"), size);
  int width = skew_pen_measure(pen, text);
  if (fabs(y - zero) >= TAG_HEIGHT && width + 12 <= length)
    skew_pen_write_tag(pen, text, pen->palette->violation,
                       columns.first +
                           CLAMP(widest * columns.step - width / 2.0, 6, length - width - 6),
                       (y + zero) / 2);
}

static void
paint_stage(const SkewClockFrame *frame, const SkewPen *pen, const SkewDelays *delays,
            SkewSide stage, int height)
{
  g_auto(SkewDelayChart) chart = skew_delay_chart(frame, delays, stage, height);
  const char *how = stage == SKEW_BEFORE     ? _("Delays as recorded")
                    : frame->clocks->applied ? _("Delays as corrected")
                                             : _("The clocks were not moved");
  cairo_save(pen->cr);
  skew_clock_frame_begin_chart(frame, pen, &chart.axis, height);
  skew_clock_frame_write_words(frame, pen, stage == SKEW_BEFORE ? _("Before") : _("After"), &how, 1,
                               height);
  paint_difference(&chart, pen);
  for (SkewDirection direction = 0; direction < SKEW_N_DIRECTIONS; direction++)
    paint_cloud(&chart, pen, direction, height);
  skew_clock_frame_paint_curve(pen, &chart.axis, chart.columns, chart.curve);
  cairo_restore(pen->cr);
}

char *
skew_delay_chart_dup_direction(const SkewClocks *clocks, const SkewDelays *delays,
                               SkewDirection direction)
{
  const char *clock = clocks->clocks.at[delays->clock].name;
  const char *partner = clocks->clocks.at[delays->partner].name;
  g_autofree char *count = skew_text_dup_count(delays->messages[direction].len);
  if (direction == SKEW_INBOUND)
    /* Translators: two clocks, and the number of messages from the first to the second. */
    return g_strdup_printf(_("%s → %s (%s)"), partner, clock, count);
  return g_strdup_printf(_("%s → %s (%s), mirrored"), clock, partner, count);
}

static void
paint_message_symbol(const SkewPen *pen, double x, double y, int direction)
{
  skew_color_use(pen->cr, get_color(pen, direction), 1);
  paint_triangle(pen, direction, x + SKEW_SYMBOL_WIDTH - 4,
                 direction == SKEW_INBOUND ? y + 3 : y - 3);
}

static void
paint_curve_symbol(const SkewPen *pen, double x, double y, int variant)
{
  skew_pen_fill(pen, pen->palette->text, x, y - 1, SKEW_SYMBOL_WIDTH, 2);
}

static void
paint_ticks_symbol(const SkewPen *pen, double x, double y, int variant)
{
  skew_pen_fill(pen, pen->palette->dim_text, x + SKEW_SYMBOL_WIDTH - 4, y - 3, 1, 5);
  skew_pen_fill(pen, pen->palette->dim_text, x + SKEW_SYMBOL_WIDTH - 1, y - 3, 1, 5);
}

/* Returns its height. */
static int
paint_legend(const SkewClockFrame *frame, const SkewPen *pen, const SkewDelays *delays)
{
  g_autofree char *inbound = skew_delay_chart_dup_direction(frame->clocks, delays, SKEW_INBOUND),
                  *outbound = skew_delay_chart_dup_direction(frame->clocks, delays, SKEW_OUTBOUND);
  const SkewLegendEntry entries[] = {
      {inbound, paint_message_symbol, SKEW_INBOUND},
      {outbound, paint_message_symbol, SKEW_OUTBOUND},
      {_("Fitted difference"), paint_curve_symbol},
      {_("Off the scale"), paint_ticks_symbol},
  };
  SkewLegend legend = {entries, G_N_ELEMENTS(entries), frame->width - 2 * SKEW_CLOCK_MARGIN};
  int height = skew_legend_measure(legend, pen) + 2 * LEGEND_PADDING;

  skew_pen_fill(pen, pen->palette->band, 0, 0, frame->width, height);
  skew_pen_fill(pen, pen->palette->rule, 0, height - 1, frame->width, 1);
  skew_legend_paint(legend, pen, SKEW_CLOCK_MARGIN, LEGEND_PADDING);
  return height;
}

/* NULL if there is something to paint. */
static char *
dup_excuse(const SkewClocks *clocks, const SkewDelays *delays)
{
  if (!delays)
    return g_strdup(_("The messages have not been collected yet"));
  if (delays->partner == SKEW_NONE)
    return g_strdup(_("All processes share one clock"));
  if (delays->partner == delays->clock)
    return g_strdup(_("Choose two different clocks"));
  if (delays->messages[SKEW_INBOUND].len == 0 && delays->messages[SKEW_OUTBOUND].len == 0)
    return g_strdup_printf(_("No messages pass between %s and %s; collectives are not shown here"),
                           clocks->clocks.at[delays->clock].name,
                           clocks->clocks.at[delays->partner].name);
  return NULL;
}

void
skew_delay_charts_paint(const SkewClockFrame *frame, const SkewPen *pen, const SkewDelays *delays,
                        gboolean has_legend, int height)
{
  skew_pen_fill(pen, pen->palette->background, 0, 0, frame->width, height);
  g_autofree char *excuse = dup_excuse(frame->clocks, delays);
  if (excuse) {
    int x = (frame->width - skew_pen_measure(pen, excuse)) / 2;
    skew_pen_write(pen, excuse, pen->palette->dim_text, MAX(x, 0), height / 2.0, frame->width);
    return;
  }

  int legend = has_legend ? paint_legend(frame, pen, delays) : 0,
      first_height = (height - legend) / 2;
  cairo_save(pen->cr);
  cairo_translate(pen->cr, 0, legend);
  paint_stage(frame, pen, delays, SKEW_BEFORE, first_height);
  cairo_translate(pen->cr, 0, first_height);
  paint_stage(frame, pen, delays, SKEW_AFTER, height - legend - first_height);
  cairo_restore(pen->cr);
}
