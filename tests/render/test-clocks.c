#include "base/duration.h"
#include "render/charts/legend.h"
#include "render/clocks/all-clocks-layout.h"
#include "render/clocks/clock-chart.h"
#include "render/clocks/delay-chart.h"
#include "render/picture.h"
#include "support/sketch.h"

#include <math.h>

#define MONTH (SKEW_NS_PER_SECOND * 86400 * 30)

enum {
  AXIS_WIDTH = 640,
  HEIGHT = 120,
  PERIOD = 10000,
  INBOUND_DELAY = 300,
  OUTBOUND_DELAY = 500,
  FASTEST_DELAY = 100,
  FASTEST_ROUND = 7,
  B = 1,
  C = 2,
};

/* Hosts a and b exchange a message each way in every round; b's clock is a month ahead. c only
 * sends one message to b. The clocks are made here, so that no test depends on the fit. */
typedef struct {
  SkewScene *scene;
  SkewClocks *clocks;
  SkewShownClocks *shown;
  SkewClockFrame frame;
  cairo_surface_t *picture;
} Charts;

static void
set_samples(Charts *charts, guint32 index, SkewClockSample first, SkewClockSample last)
{
  SkewClock *clock = &charts->clocks->clocks.at[index];
  first.time = charts->scene->timing->start;
  last.time = charts->scene->timing->end;
  clock->offset = first;
  clock->samples.len = 0;
  skew_vector_push(&clock->samples, first);
  skew_vector_push(&clock->samples, last);
}

static SkewClockSample
within(gint64 error_ns, gint64 reach_ns)
{
  return (SkewClockSample){0, error_ns, error_ns - reach_ns, error_ns + reach_ns};
}

static Run *
new_run(int n_rounds, gint64 ahead)
{
  g_autoptr(GString) a = g_string_new("a/0:"), b = g_string_new(NULL);
  g_string_printf(b, "b/1: %" G_GINT64_FORMAT " recv 2,", ahead + 900);
  for (gint64 round = 0; round < n_rounds; round++) {
    gint64 time = 1000 + round * PERIOD;
    g_string_append_printf(a, "%" G_GINT64_FORMAT " send 1, %" G_GINT64_FORMAT " recv 1,", time,
                           time + 1000 + OUTBOUND_DELAY);
    g_string_append_printf(b, "%" G_GINT64_FORMAT " recv 0, %" G_GINT64_FORMAT " send 0,",
                           ahead + time + (round == FASTEST_ROUND ? FASTEST_DELAY : INBOUND_DELAY),
                           ahead + time + 1000);
  }
  g_autofree char *sketch = g_strjoin("\n", a->str, b->str, "c/2: 500 send 1", NULL);
  return run_new_sketch(sketch);
}

static Charts
make_charts(int n_rounds)
{
  g_autoptr(Run) run = new_run(n_rounds, MONTH);
  g_autoptr(Run) truth = new_run(n_rounds, 0);
  Charts charts = {
      skew_scene_new(run->trace, run->causality, truth->trace->original, NULL, NULL, NULL),
      skew_clocks_new()};
  charts.clocks->applied = TRUE;
  charts.clocks->of_process = g_memdup2((guint32[]){0, B, C}, 3 * sizeof(guint32));
  charts.clocks->of_location = g_memdup2(charts.clocks->of_process, 3 * sizeof(guint32));
  for (guint32 i = 0; i < 3; i++) {
    skew_vector_push(&charts.clocks->clocks,
                     (SkewClock){g_strdup(run->trace->hosts.at[i]), i,
                                 g_strdup(run->trace->hosts.at[i]),
                                 .model = i ? SKEW_CLOCK_OFFSET : SKEW_CLOCK_REFERENCE});
    set_samples(&charts, i, within(i == B ? MONTH : 0, 200), within(i == B ? MONTH : 0, 200));
  }
  charts.shown = skew_shown_clocks_new(charts.clocks, run->trace, NULL);
  charts.frame = (SkewClockFrame){charts.scene,
                                  charts.clocks,
                                  skew_palette_get(FALSE),
                                  NULL,
                                  {0, skew_scene_get_duration(charts.scene)},
                                  SKEW_CLOCK_GUTTER + AXIS_WIDTH + SKEW_VALUE_AXIS_WIDTH,
                                  charts.shown};
  charts.picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, charts.frame.width, HEIGHT);
  return charts;
}

static void
clear_charts(Charts *charts)
{
  cairo_surface_destroy(charts->picture);
  skew_shown_clocks_unref(charts->shown);
  skew_clocks_unref(charts->clocks);
  skew_scene_unref(charts->scene);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Charts, clear_charts)

static void
paint(const Charts *charts, guint32 clock)
{
  cairo_t *cr = cairo_create(charts->picture);
  g_auto(SkewPen) pen = skew_pen(cr, charts->frame.palette, NULL);
  skew_clock_chart_paint(&charts->frame, &pen, clock, FALSE, HEIGHT);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_flush(charts->picture);
}

/* How many pixels of a part of the chart have exactly `color`. */
static int
count_pixels(const Charts *charts, SkewColor color, int left, int right, int top, int bottom)
{
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(charts->picture);
  int stride = cairo_image_surface_get_stride(charts->picture) / 4, count = 0;
  for (int y = top; y < bottom; y++)
    for (int x = left; x < right; x++)
      count += (pixels[y * stride + SKEW_CLOCK_GUTTER + x] & 0xffffff) == color;
  return count;
}

static SkewDelays *
collect(const Charts *charts, guint32 clock, guint32 partner)
{
  return skew_delays_new(charts->scene, charts->clocks, clock, partner, NULL, NULL);
}

static void
test_an_axis_counts_from_a_round_base(void)
{
  SkewValueAxis axis = skew_value_axis(-MONTH - 123, -2000, 2000, 0, 100);
  g_assert_cmpint(axis.step, ==, 1000);
  assert_text(skew_value_axis_dup_base_text(&axis), "0 = −30 d 00:00:00");
  g_assert_cmpfloat_with_epsilon(skew_value_axis_get_y(&axis, -MONTH - 123), 50, 1e-6);
  g_assert_cmpfloat(skew_value_axis_get_y(&axis, -MONTH - 122), <, 50);

  axis = skew_value_axis(3000, -2000, 2000, 0, 100);
  g_assert_null(skew_value_axis_dup_base_text(&axis));

  axis = skew_value_axis(G_MAXINT64, -1e19, 1e19, 0, 1);
  g_assert_cmpint(axis.step, >, 0);
  g_assert_true(isfinite(skew_value_axis_get_y(&axis, G_MININT64)));
}

static void
test_microseconds_of_drift_show_on_a_month_of_offset(void)
{
  g_auto(Charts) charts = make_charts(10);
  set_samples(&charts, B, within(MONTH, 200), within(MONTH + 5000, 200));
  SkewValueAxis axis = skew_clock_chart_get_axis(&charts.frame, B, HEIGHT);
  double start = skew_value_axis_get_y(&axis, MONTH),
         end = skew_value_axis_get_y(&axis, MONTH + 5000);
  g_assert_cmpfloat(start - end, >, HEIGHT / 2.0);
  g_assert_cmpfloat(skew_value_axis_get_y(&axis, MONTH - 200), <, HEIGHT);
  g_assert_cmpfloat(skew_value_axis_get_y(&axis, MONTH + 5200), >, 0);

  charts.frame.range.to /= 10;
  SkewValueAxis zoomed = skew_clock_chart_get_axis(&charts.frame, B, HEIGHT);
  g_assert_cmpfloat(zoomed.high - zoomed.low, <, (axis.high - axis.low) / 3);
}

static void
test_an_open_side_reaches_the_edge(void)
{
  g_auto(Charts) charts = make_charts(10);
  SkewColor background = charts.frame.palette->background;
  paint(&charts, B);
  g_assert_cmpint(count_pixels(&charts, background, 0, AXIS_WIDTH, 2, 8), >, AXIS_WIDTH);

  SkewClockSample sample = {0, MONTH, MONTH - 200, SKEW_OPEN_HIGH};
  set_samples(&charts, B, sample, sample);
  paint(&charts, B);
  g_assert_cmpint(count_pixels(&charts, background, 0, AXIS_WIDTH, 2, 8), ==, 0);
  g_assert_cmpint(count_pixels(&charts, background, 0, AXIS_WIDTH, HEIGHT - 8, HEIGHT - 2), >,
                  AXIS_WIDTH);
  g_autofree char *tooltip = skew_clock_chart_dup_tooltip(&charts.frame, B, SKEW_CLOCK_GUTTER);
  assert_contains(tooltip, "30 d 00:00:00 ahead\nBounds: at least");
}

static void
test_a_step_is_marked_at_its_time(void)
{
  g_auto(Charts) charts = make_charts(10);
  g_assert_cmpuint(skew_clock_chart_find_notable(charts.clocks, charts.shown), ==, B);
  skew_vector_push(&charts.clocks->clocks.at[C].steps,
                   (SkewClockStep){charts.scene->timing->start + charts.frame.range.to / 4, -3000});
  g_assert_cmpuint(skew_clock_chart_find_notable(charts.clocks, charts.shown), ==, C);

  SkewColor color = charts.frame.palette->gap;
  paint(&charts, C);
  g_assert_cmpint(count_pixels(&charts, color, AXIS_WIDTH / 4 - 1, AXIS_WIDTH / 4 + 1, 0, HEIGHT),
                  >, HEIGHT / 2);
  charts.frame.range.from = charts.frame.range.to / 2;
  paint(&charts, C);
  g_assert_cmpint(count_pixels(&charts, color, -SKEW_CLOCK_GUTTER, AXIS_WIDTH, 0, HEIGHT), ==, 0);
}

static void
test_delays_are_measured_both_ways(void)
{
  g_auto(Charts) charts = make_charts(10);
  g_autoptr(SkewDelays) delays = collect(&charts, B, SKEW_NONE);
  assert_text(skew_delay_chart_dup_direction(charts.clocks, delays, SKEW_INBOUND), "a → b (10)");
  const SkewDelay *inbound = delays->messages[SKEW_INBOUND].at,
                  *outbound = delays->messages[SKEW_OUTBOUND].at;
  g_assert_cmpint(inbound->lead_ns[SKEW_BEFORE], ==, MONTH + INBOUND_DELAY);
  g_assert_cmpint(inbound->lead_ns[SKEW_AFTER], ==, INBOUND_DELAY);
  g_assert_cmpint(outbound->lead_ns[SKEW_BEFORE], ==, MONTH - OUTBOUND_DELAY);
  g_assert_cmpint(outbound->lead_ns[SKEW_AFTER], ==, -OUTBOUND_DELAY);

  g_autoptr(SkewDelays) one_way = collect(&charts, C, SKEW_NONE);
  g_assert_cmpuint(one_way->partner, ==, B);
  g_assert_cmpuint(one_way->messages[SKEW_INBOUND].len, ==, 0);
  g_assert_cmpuint(one_way->messages[SKEW_OUTBOUND].len, ==, 1);
}

static void
test_collecting_can_be_cancelled(void)
{
  g_auto(Charts) charts = make_charts(10);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);
  g_autoptr(GError) error = NULL;
  g_cancellable_cancel(cancellable);
  g_assert_null(skew_delays_new(charts.scene, charts.clocks, B, 0, progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_the_curve_runs_between_the_clouds(void)
{
  g_auto(Charts) charts = make_charts(10);
  for (guint32 clock = 0; clock <= B; clock++) {
    g_autoptr(SkewDelays) delays = collect(&charts, clock, B - clock);
    g_auto(SkewDelayChart) chart = skew_delay_chart(&charts.frame, delays, SKEW_AFTER, HEIGHT);
    double curve = skew_value_axis_get_y(&chart.axis, chart.curve[0]);
    for (SkewDirection direction = 0; direction < SKEW_N_DIRECTIONS; direction++) {
      g_assert_cmpuint(chart.dots[direction].len, ==, 10);
      for (guint32 i = 0; i < 10; i++) {
        double y = skew_value_axis_get_y(&chart.axis, chart.dots[direction].at[i].lead_ns);
        g_assert_cmpfloat(direction == SKEW_INBOUND ? curve - y : y - curve, >, 5);
        g_assert_true(y > 0 && y < HEIGHT);
      }
    }
  }
}

static void
test_an_error_puts_the_delays_far_from_zero(void)
{
  g_auto(Charts) charts = make_charts(10);
  for (guint32 clock = 0; clock <= B; clock++) {
    g_autoptr(SkewDelays) delays = collect(&charts, clock, B - clock);
    g_auto(SkewDelayChart) chart = skew_delay_chart(&charts.frame, delays, SKEW_BEFORE, HEIGHT);
    double zero = skew_value_axis_get_y(&chart.axis, 0),
           dot = skew_value_axis_get_y(&chart.axis, chart.dots[SKEW_INBOUND].at[0].lead_ns);
    g_assert_cmpint(chart.axis.base, ==, 0);
    g_assert_true(zero > 0 && zero < HEIGHT && dot > 0 && dot < HEIGHT);
    g_assert_cmpfloat(clock == B ? zero - dot : dot - zero, >, HEIGHT * 0.6);
  }
}

static void
test_an_axis_has_one_unit(void)
{
  SkewValueAxis axis = skew_value_axis(0, -400000, 1500000, 0, 120);
  assert_text(skew_value_axis_dup_label(&axis, -1), "−0.5 ms");
  assert_text(skew_value_axis_dup_label(&axis, 0), "0");
  assert_text(skew_value_axis_dup_label(&axis, 2), "+1.0 ms");
  axis = skew_value_axis(0, 0, 95e9, 0, 120);
  assert_text(skew_value_axis_dup_label(&axis, 5), "+100 s");
}

static void
test_a_far_clock_leaves_the_common_scale(void)
{
  g_auto(Charts) charts = make_charts(10);
  set_samples(&charts, C, within(-2000, 200), within(-3000, 200));
  g_auto(SkewAllClocks) chart = skew_all_clocks(&charts.frame, SKEW_NONE, 200);
  const SkewClockLine *lines = chart.lines.at;
  g_assert_cmpuint(lines[0].clock, ==, B);
  g_assert_cmpint(lines[0].place, ==, SKEW_PLACE_ABOVE);
  g_assert_cmpuint(chart.n_placed[SKEW_PLACE_ON_SCALE], ==, 2);
  double end = skew_all_clocks_get_y(&chart, &lines[2], -3000);
  g_assert_cmpfloat(end - skew_all_clocks_get_y(&chart, &lines[1], 0), >, 100);

  g_assert_cmpuint(skew_all_clocks_find(&chart, AXIS_WIDTH, end + 3), ==, C);
  g_assert_cmpuint(skew_all_clocks_find(&chart, -50, chart.labels.at[0].y), ==, B);
  g_assert_cmpuint(skew_all_clocks_find(&chart, AXIS_WIDTH, 100), ==, SKEW_NONE);
  g_assert_cmpuint(skew_all_clocks_step(&chart, B, 1), ==, 0);
  g_assert_cmpuint(skew_all_clocks_step(&chart, 0, 10), ==, C);

  /* Its own course would be lost there. */
  set_samples(&charts, B, within(MONTH / 2, 200), within(MONTH, 200));
  g_auto(SkewAllClocks) moving = skew_all_clocks(&charts.frame, SKEW_NONE, 200);
  g_assert_cmpuint(moving.n_placed[SKEW_PLACE_ON_SCALE], ==, 3);
}

static void
test_a_far_reference_leaves_it_too(void)
{
  g_auto(Charts) charts = make_charts(10);
  set_samples(&charts, C, within(MONTH + 2000, 200), within(MONTH + 3000, 200));
  g_auto(SkewAllClocks) chart = skew_all_clocks(&charts.frame, SKEW_NONE, 200);
  g_assert_cmpuint(chart.lines.at[2].clock, ==, 0);
  g_assert_cmpint(chart.lines.at[2].place, ==, SKEW_PLACE_BELOW);
  g_assert_cmpint(chart.axis.base, ==, MONTH);
}

static void
test_every_clock_is_in_one_label(void)
{
  static const guint32 counts[] = {3, 7, 32, 1000};
  const int height = skew_all_clocks_get_full_height(32);
  g_auto(Charts) charts = make_charts(10);

  for (guint k = 0; k < G_N_ELEMENTS(counts); k++) {
    for (guint32 i = charts.clocks->clocks.len; i < counts[k]; i++) {
      skew_vector_push(&charts.clocks->clocks, (SkewClock){g_strdup("n"), 0, g_strdup("a")});
      set_samples(&charts, i, within(i % 3 ? i * i : 0, 1), within(i, 1));
    }
    g_autoptr(SkewShownClocks) shown =
        skew_shown_clocks_new(charts.clocks, charts.scene->trace, NULL);
    for (guint32 i = 3; i < counts[k]; i++)
      skew_vector_push(&shown->clocks, i);
    charts.frame.shown = shown;

    g_auto(SkewAllClocks) chart = skew_all_clocks(&charts.frame, C, height);
    guint32 n = 0;
    for (guint32 i = 0; i < chart.labels.len; i++) {
      SkewClockLabel label = chart.labels.at[i];
      g_assert_cmpuint(label.first, ==, n);
      g_assert_cmpfloat(label.y, >=, (i ? chart.labels.at[i - 1].y : 0) + SKEW_CLOCK_LABEL_HEIGHT);
      g_assert_cmpfloat(label.y + SKEW_CLOCK_LABEL_HEIGHT / 2.0, <=, height);
      for (; n < label.first + label.n; n++)
        g_assert_true(label.n == 1 || (counts[k] > 32 && chart.lines.at[n].clock != C));
    }
    g_assert_cmpuint(n, ==, counts[k]);
    g_assert_cmpuint(chart.labels.len, >=, MIN(counts[k], 24));
  }
}

static void
test_the_filter_leaves_out_clocks(void)
{
  g_auto(Charts) charts = make_charts(10);
  assert_text(skew_clock_frame_dup_coverage(&charts.frame), "Whole run · 3 clocks");

  SkewFilter filter = {(guint8[]){FALSE, TRUE, FALSE}};
  g_autoptr(SkewShownClocks) shown =
      skew_shown_clocks_new(charts.clocks, charts.scene->trace, &filter);
  charts.frame.shown = shown;
  charts.frame.range = (SkewRange){1000, 4000};
  assert_text(skew_clock_frame_dup_coverage(&charts.frame), "1.00 µs to 4.00 µs · 2 of 3 clocks");
  g_assert_cmpuint(skew_shown_clocks_find(shown, B), ==, SKEW_NONE);
  g_assert_cmpuint(skew_shown_clocks_find(shown, C), ==, 1);
  g_assert_cmpuint(skew_clock_chart_find_notable(charts.clocks, shown), ==, C);
}

static void
record_offsets(const Charts *charts, guint32 location, SkewRecordedOffset first,
               SkewRecordedOffset last)
{
  skew_vector_push(&charts->scene->trace->locations.at[location].recorded_offsets, first);
  skew_vector_push(&charts->scene->trace->locations.at[location].recorded_offsets, last);
}

/* The recorder's master is c, which is 700 ns and later 900 ns ahead of the reference. */
static void
test_measurements_count_from_the_reference(void)
{
  g_auto(Charts) charts = make_charts(10);
  record_offsets(&charts, 0, (SkewRecordedOffset){2000, 700}, (SkewRecordedOffset){82000, 900});
  record_offsets(&charts, B, (SkewRecordedOffset){MONTH + 2000, 700 - MONTH},
                 (SkewRecordedOffset){MONTH + 42040, 760 - MONTH});
  record_offsets(&charts, C, (SkewRecordedOffset){2700, 0}, (SkewRecordedOffset){82900, 0});
  g_autoptr(SkewShownClocks) shown =
      skew_shown_clocks_new(charts.clocks, charts.scene->trace, NULL);
  const SkewMeasurements *of_b = &shown->measurements[B], *of_c = &shown->measurements[C];

  g_assert_true(shown->has_measurements && !shown->is_remainder);
  g_assert_cmpint(shown->measurements[0].all.at[1].ahead_ns, ==, 0);
  g_assert_cmpint(of_b->all.at[0].time, ==, 2000);
  g_assert_cmpint(of_b->all.at[0].ahead_ns, ==, MONTH);
  g_assert_cmpint(of_b->all.at[1].ahead_ns, ==, MONTH + 40);
  g_assert_cmpint(skew_measurements_get_distance(of_b, &charts.clocks->clocks.at[B]), ==, 40);
  g_assert_cmpint(skew_measurements_get_at(of_c, 42800), ==, 800);

  double x;
  charts.frame.shown = shown;
  g_assert_true(skew_clock_frame_shows_measurement(&charts.frame, of_b->all.at[0], &x));
  shown->is_remainder = TRUE;
  g_assert_false(skew_clock_frame_shows_measurement(&charts.frame, of_b->all.at[0], &x));
}

static void
test_a_crowd_is_thinned_but_keeps_its_fastest(void)
{
  g_auto(Charts) charts = make_charts(50000);
  g_autoptr(SkewDelays) delays = collect(&charts, B, 0);
  g_auto(SkewDelayChart) chart = skew_delay_chart(&charts.frame, delays, SKEW_AFTER, HEIGHT);
  g_assert_cmpuint(chart.dots[SKEW_INBOUND].len, <, 3 * AXIS_WIDTH);
  guint n_fastest = 0;
  for (guint32 i = 0; i < chart.dots[SKEW_INBOUND].len; i++) {
    const SkewDot *dot = &chart.dots[SKEW_INBOUND].at[i];
    n_fastest += !dot->sampled && dot->lead_ns == FASTEST_DELAY;
  }
  g_assert_cmpuint(n_fastest, ==, 1);

  charts.frame.range = (SkewRange){100 * PERIOD, 120 * PERIOD};
  g_auto(SkewDelayChart) zoomed = skew_delay_chart(&charts.frame, delays, SKEW_AFTER, HEIGHT);
  g_assert_cmpuint(zoomed.dots[SKEW_INBOUND].len, ==, 20);
}

static void
test_a_sheet_covers_its_picture_at_any_zoom(void)
{
  g_auto(Charts) charts = make_charts(10);
  g_autoptr(SkewDelays) pair = collect(&charts, B, 0), strangers = collect(&charts, C, 0);
  const SkewDelays *delays[] = {pair, pair, pair, strangers, NULL};
  const SkewRange ranges[] = {charts.frame.range, {-800, -792}, {800, 808}, {0, MONTH}, {0, MONTH}};
  for (guint i = 0; i < G_N_ELEMENTS(ranges); i++) {
    SkewClockSheet sheet = {charts.frame, delays[i], TRUE};
    sheet.frame.range = ranges[i];
    sheet.frame.palette = skew_palette_get(i % 2 == 1);
    int height = skew_clock_sheet_get_full_height(&sheet);
    cairo_surface_destroy(charts.picture);
    charts.picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, sheet.frame.width, height);
    cairo_t *cr = cairo_create(charts.picture);
    skew_clock_sheet_paint(&sheet, cr, height);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(charts.picture);
    g_assert_cmpint(count_pixels(&charts, 0, -SKEW_CLOCK_GUTTER, AXIS_WIDTH, 0, height), ==, 0);
  }
}

static void
paint_figure(Charts *charts, SkewClockSheet sheet)
{
  cairo_surface_destroy(charts->picture);
  charts->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 340, 240);
  cairo_t *cr = cairo_create(charts->picture);
  sheet.frame.width = 340;
  skew_clock_sheet_paint(&sheet, cr, 240);
  cairo_destroy(cr);
  cairo_surface_flush(charts->picture);
}

/* The rows of the heading's words, which lie on a band. */
static int
count_heading_rows(Charts *charts, gboolean omits_captions, gboolean omits_legend)
{
  paint_figure(charts, (SkewClockSheet){charts->frame, NULL, TRUE, omits_captions, omits_legend});
  return count_pixels(charts, charts->frame.palette->band, -SKEW_CLOCK_GUTTER,
                      1 - SKEW_CLOCK_GUTTER, 0, 240) /
         SKEW_LEGEND_LINE;
}

static void
test_a_figure_can_omit_its_captions_and_legend(void)
{
  g_auto(Charts) charts = make_charts(10);
  g_assert_cmpint(count_heading_rows(&charts, FALSE, FALSE), ==, 2);
  g_assert_cmpint(count_heading_rows(&charts, TRUE, FALSE), ==, 1);
  g_assert_cmpint(count_heading_rows(&charts, TRUE, TRUE), ==, 0);
}

static void
test_a_legend_wraps_to_stay_whole(void)
{
  g_auto(Charts) charts = make_charts(10);
  cairo_t *cr = cairo_create(charts.picture);
  g_auto(SkewPen) pen = skew_pen(cr, charts.frame.palette, NULL);
  const SkewLegendEntry entries[] = {{"word word word"}, {NULL}, {"word"}};
  int two = skew_pen_measure(&pen, "word word");

  g_assert_cmpint(skew_legend_measure((SkewLegend){entries, 3, 3 * two}, &pen), ==,
                  SKEW_LEGEND_LINE);
  g_assert_cmpint(skew_legend_measure((SkewLegend){entries, 3, two}, &pen), ==,
                  3 * SKEW_LEGEND_LINE);
  g_assert_cmpint(skew_legend_paint((SkewLegend){entries, 3, 0}, &pen, 0, 0), ==,
                  4 * SKEW_LEGEND_LINE);
  cairo_destroy(cr);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(an_axis_counts_from_a_round_base);
  ADD_TEST(microseconds_of_drift_show_on_a_month_of_offset);
  ADD_TEST(an_open_side_reaches_the_edge);
  ADD_TEST(a_step_is_marked_at_its_time);
  ADD_TEST(delays_are_measured_both_ways);
  ADD_TEST(collecting_can_be_cancelled);
  ADD_TEST(the_curve_runs_between_the_clouds);
  ADD_TEST(a_crowd_is_thinned_but_keeps_its_fastest);
  ADD_TEST(a_sheet_covers_its_picture_at_any_zoom);
  ADD_TEST(an_error_puts_the_delays_far_from_zero);
  ADD_TEST(an_axis_has_one_unit);
  ADD_TEST(a_far_clock_leaves_the_common_scale);
  ADD_TEST(a_far_reference_leaves_it_too);
  ADD_TEST(every_clock_is_in_one_label);
  ADD_TEST(the_filter_leaves_out_clocks);
  ADD_TEST(measurements_count_from_the_reference);
  ADD_TEST(a_figure_can_omit_its_captions_and_legend);
  ADD_TEST(a_legend_wraps_to_stay_whole);
  return g_test_run();
}
