#include "render/picture.h"
#include "render/timeline/painting.h"
#include "support/plain-timeline.h"
#include "support/queries.h"

#define WIDTH (SKEW_USUAL_NAMES_WIDTH + 1000)

static SkewScene *
new_scene(const Run *run)
{
  return skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
}

static SkewReading *
new_reading(const Run *run, const char *sql)
{
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  g_autoptr(SkewMetric) metric = skew_metric_new("m", "ns", "", sql);
  g_autoptr(GError) error = NULL;
  SkewQueryContext context = skew_query_context(source, library);
  SkewReading *reading = skew_reading_new(&context, metric, NULL, NULL, &error);

  g_assert_no_error(error);
  return reading;
}

static SkewReadout *
new_readout(const char *sketch, const char *before_sql, const char *after_sql)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  g_autoptr(SkewScene) scene = new_scene(run);
  g_autoptr(SkewReading) before = new_reading(run, before_sql), after = new_reading(run, after_sql);
  return skew_readout_new((SkewScene *[]){scene, scene}, (SkewReading *[]){before, after});
}

static SkewReadoutView
get_view(const SkewReadout *readout, SkewSpacing spacing, SkewRange range)
{
  SkewAxis axis = skew_axis(readout->scenes[0], spacing, range);
  return (SkewReadoutView){readout, {"a", "b"}, {axis, axis}, skew_palette_get(FALSE),
                           NULL,    WIDTH,      400,          .gutter = SKEW_USUAL_NAMES_WIDTH};
}

/* 0 where there is none. */
static double
get_value_at(const SkewReadoutView *view, double x, double y)
{
  SkewSide side;
  const SkewReadingPoint *point = skew_readout_find(view, SKEW_USUAL_NAMES_WIDTH + x, y, &side);
  return point ? point->value : 0;
}

static void
test_bars_are_paired_by_their_labels(void)
{
  g_autoptr(SkewReadout) readout = new_readout(
      "a/0: 0 event",
      "SELECT 'x' AS label, 1 AS value UNION ALL VALUES ('gone', 2), ('y', 3), ('x', 4)",
      "SELECT 'y' AS label, 5 AS value UNION ALL VALUES ('x', 6), ('new', 7), ('x', 8)");
  g_autoptr(GString) pairs = g_string_new(NULL);

  for (guint32 i = 0; i < readout->bars.len; i++)
    g_string_append_printf(pairs, "%s %d %d; ", skew_readout_get_label(readout, i),
                           (int)readout->bars.at[i].points[0], (int)readout->bars.at[i].points[1]);
  g_assert_cmpstr(pairs->str, ==, "y 2 0; x 0 1; new -1 2; x 3 3; gone 1 -1; ");
  assert_text(skew_readout_dup_summary(readout, readout->summaries[SKEW_AFTER]),
              "mean 7 ns, from 5 ns to 8 ns");
  assert_text(skew_readout_dup_summary(
                  readout, (SkewReadingSummary){.count = 3, .sum = 6, .least = 2, .greatest = 2}),
              "always 2 ns");

  SkewReadoutView view = get_view(readout, (SkewSpacing){0}, (SkewRange){0, 10});
  g_assert_cmpfloat(get_value_at(&view, 100, 54), ==, 3);
  g_assert_cmpfloat(get_value_at(&view, 600, 54), ==, 5);
}

static void
test_a_track_keeps_a_single_peak_among_many_points(void)
{
  const char *sql =
      "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99999) "
      "SELECT i AS time_ns, iif(i = 61234, -900, 1) AS value FROM n";
  g_autoptr(SkewReadout) readout = new_readout("a/0: 0 event, 100000 event", sql, sql);
  SkewReadoutView view = get_view(readout, (SkewSpacing){0}, (SkewRange){0, 100000});

  g_assert_cmpfloat(get_value_at(&view, 612, 120), ==, -900);
  g_assert_cmpfloat(get_value_at(&view, 620, 120), ==, 1);
}

static void
test_pauses_of_less_than_a_pixel_leave_no_holes_in_a_track(void)
{
  const char *sql =
      "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 43 FROM n WHERE i < 999) "
      "SELECT i AS start_ns, i + 37 AS end_ns, 1 AS value FROM n";
  g_autoptr(SkewReadout) readout = new_readout("a/0: 0 event, 10000 event", sql, sql);
  SkewReadoutView view = get_view(readout, (SkewSpacing){0}, (SkewRange){0, 10000});

  for (int x = 0; x < 100; x++)
    g_assert_cmpfloat(get_value_at(&view, x, 120), ==, 1);
}

static SkewReadout *
new_bars(guint n)
{
  g_autofree char *sql = g_strdup_printf(
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %u) "
      "SELECT i AS label, i AS value FROM n",
      n);
  return new_readout("a/0: 0 event", sql, sql);
}

/* The rows start at y = 44, and 336 pixels are left for thin ones. */
static void
test_bars_lie_below_each_other_however_many_they_are(void)
{
  g_autoptr(SkewReadout) thin = new_bars(112), merged = new_bars(3360);
  SkewReadoutView view = get_view(thin, (SkewSpacing){0}, (SkewRange){0, 10});

  for (int x = 100; x < 1000; x += 200) {
    view.readout = thin;
    g_assert_cmpfloat(get_value_at(&view, x, 44 + 3 * 50), ==, 51);
    view.readout = merged;
    g_assert_cmpfloat(get_value_at(&view, x, 44), ==, 10);
    g_assert_cmpfloat(get_value_at(&view, x, 44 + 335), ==, 3360);
  }
}

static void
test_a_strip_lays_no_bars_along_the_time_axis(void)
{
  g_autoptr(SkewReadout) readout = new_bars(2);
  SkewReadoutView view = get_view(readout, (SkewSpacing){0}, (SkewRange){0, 10});

  view.is_strip = TRUE;
  for (int i = 0; i < 400; i += 25)
    g_assert_cmpfloat(get_value_at(&view, 2.5 * i, i), ==, 0);
}

static void
test_a_track_is_lined_up_with_its_process(void)
{
  const char *sql = "SELECT start_ns, end_ns, process + 1 AS value FROM slices";
  g_autoptr(SkewReadout) readout = new_readout(
      "a/0: 0 enter w, 100 leave w\nb/1: 9000000000 event, 9000000500 enter w, 9000000600 leave w",
      sql, sql);
  SkewReadoutView view = get_view(readout, (SkewSpacing){.lines_up = TRUE}, (SkewRange){0, 1000});

  g_assert_cmpfloat(get_value_at(&view, 50, 120), ==, 1);
  g_assert_cmpfloat(get_value_at(&view, 300, 120), ==, 0);
  g_assert_cmpfloat(get_value_at(&view, 550, 120), ==, 2);
}

static void
test_extreme_and_empty_readings_become_pictures(void)
{
  static const char *const queries[] = {
      "SELECT NULL AS value", "SELECT 1 AS label, 1 AS value WHERE 0",
      "SELECT 1 AS time_ns, 1 AS value WHERE 0",
      "SELECT '<&' AS label, 1.7e308 AS value UNION ALL VALUES ('b', -1.7e308)",
      "SELECT -9e18 start_ns, 9e18 end_ns, 0 value UNION ALL VALUES (9e18, -9e18, 1.7e308)"};

  for (guint i = 0; i < G_N_ELEMENTS(queries) * G_N_ELEMENTS(queries); i++) {
    g_autoptr(SkewReadout) readout =
        new_readout("a/0: 0 event, 10 event", queries[i / G_N_ELEMENTS(queries)],
                    queries[i % G_N_ELEMENTS(queries)]);
    SkewReadoutView view = get_view(readout, (SkewSpacing){.lines_up = i % 2}, (SkewRange){0, 10});
    g_autoptr(SkewPicture) picture =
        skew_picture_new_readout(&view, (SkewPictureStyle){{400, 240}, view.palette});
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = skew_picture_encode(picture, "svg", 1, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(g_bytes_get_size(bytes), >, 1000);
  }
}

static void
test_a_selection_is_carried_into_a_later_snapshot(void)
{
  g_autoptr(Run) first = run_new_sketch("a/0: 1 event\nb/1: 2 send 2, 3 recv 0\nc/2: 4 recv 1");
  g_autoptr(Run) second =
      run_new_sketch("a/0: 1 event, 2 send 1\nb/1: 2 send 2, 3 recv 0, 5 send 2\nc/2: 4 recv 1");
  g_autoptr(SkewScene) earlier = new_scene(first), later = new_scene(second);

  g_autoptr(SkewSubject) message = skew_subject_new(
      skew_selection_carry(skew_item_of_message(earlier->causality, 0), earlier, later), later);
  g_assert_cmpuint(message->item.to.location, ==, 2);
  g_autoptr(SkewSubject) pending = skew_subject_new(
      skew_selection_carry(skew_item_of_endpoint(earlier->trace, earlier->causality, 1, 1), earlier,
                           later),
      later);
  g_assert_cmpint(pending->item.kind, ==, SKEW_ITEM_MESSAGE);
  g_assert_cmpuint(pending->item.from.location, ==, 0);
}

static guint32
get_pixel(const SkewScene *scene, const SkewRange *range, int x)
{
  g_autoptr(SkewTimeline) timeline = new_plain_timeline(scene, NULL, range, WIDTH, 400);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, 400);
  cairo_t *cr = cairo_create(image);
  int y = skew_timeline_get_lanes_top(timeline, 0) +
          (int)skew_lane_get_anchor(&timeline->lanes->at[timeline->lanes->of_location[1]]);
  guint32 pixel;

  skew_timeline_paint(timeline, cr);
  cairo_surface_flush(image);
  memcpy(&pixel,
         cairo_image_surface_get_data(image) + (gsize)y * cairo_image_surface_get_stride(image) +
             4 * (SKEW_USUAL_NAMES_WIDTH + x),
         4);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return pixel;
}

static void
test_what_lies_beyond_the_slowest_process_is_veiled(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 enter w, 600 leave w\nb/1: 0 enter w, 1000 leave w");
  g_autoptr(SkewScene) scene = new_scene(run);
  SkewRange range = {0, 1000};
  guint32 plain = get_pixel(scene, &range, 610);

  run->trace->is_growing = TRUE;
  g_assert_cmphex(get_pixel(scene, &range, 590), ==, plain);
  g_assert_cmphex(get_pixel(scene, &range, 610), !=, plain);
}

static void
test_the_veil_ends_at_the_fold_after_a_lane(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 0 enter w, 600000 leave w\nb/1: 0 enter w, 1000000 leave w\n"
                     "c/2: 90000000000000 enter w, 90000001000000 leave w");
  g_autoptr(SkewScene) scene = new_scene(run);
  guint32 near = get_pixel(scene, NULL, 400), far = get_pixel(scene, NULL, 800);

  run->trace->is_growing = TRUE;
  g_assert_cmphex(get_pixel(scene, NULL, 400), !=, near);
  g_assert_cmphex(get_pixel(scene, NULL, 800), ==, far);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(bars_are_paired_by_their_labels);
  ADD_TEST(a_track_keeps_a_single_peak_among_many_points);
  ADD_TEST(pauses_of_less_than_a_pixel_leave_no_holes_in_a_track);
  ADD_TEST(bars_lie_below_each_other_however_many_they_are);
  ADD_TEST(a_strip_lays_no_bars_along_the_time_axis);
  ADD_TEST(a_track_is_lined_up_with_its_process);
  ADD_TEST(extreme_and_empty_readings_become_pictures);
  ADD_TEST(a_selection_is_carried_into_a_later_snapshot);
  ADD_TEST(what_lies_beyond_the_slowest_process_is_veiled);
  ADD_TEST(the_veil_ends_at_the_fold_after_a_lane);
  return g_test_run();
}
