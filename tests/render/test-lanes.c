#include "import/build/recorder.h"
#include "render/timeline/collective-spans.h"
#include "render/timeline/counters.h"
#include "render/timeline/marks.h"
#include "render/timeline/stubs.h"
#include "render/timeline/timeline.h"
#include "support/sketch.h"
#include "view/filter.h"

enum {
  WIDTH = 1000,
  ROOM = 400,
};

/* Host a's processes are not neighbours, and the last has two threads. */
#define CLUSTER                                                                                    \
  "a/0: 0 begin, 100 barrier, 300 recv 1 tag=1, 600 send 1 tag=2\n"                                \
  "b/1: 50 begin, 110 barrier, 400 send 0 tag=1, 450 send 2 tag=1\n"                               \
  "a/2: 60 begin, 120 barrier, 200 recv 1 tag=1\n"                                                 \
  "a/2: 0 event, 1000 event"

static SkewScene *
scene_new(Run *taken)
{
  g_autoptr(Run) run = taken;
  return skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
}

static SkewFrame
get_frame(const SkewScene *scene, const SkewLanes *lanes)
{
  return skew_frame_of_axis(
      &(SkewAxis){.scene = scene, .range = (SkewRange){0, skew_scene_get_duration(scene)}}, lanes,
      WIDTH, 0, ROOM);
}

/* A letter for each lane's kind, with its locations: "H L0 P23". */
static char *
dup_outline(const SkewLanes *lanes)
{
  GString *text = g_string_new(NULL);
  for (const SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    g_string_append_printf(text, "%s%c", text->len > 0 ? " " : "", "LHP"[lane->kind]);
    for (guint32 i = 0; i < lane->n_members; i++) {
      guint32 location = skew_lanes_get_member(lanes, lane, i);
      g_assert_true(&lanes->at[lanes->of_location[location]] == lane);
      g_string_append_printf(text, "%u", location);
    }
  }
  return g_string_free(text, FALSE);
}

static void
assert_outline(const SkewScene *scene, SkewLaneOptions options, const char *expected)
{
  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &options, ROOM);
  assert_text(dup_outline(lanes), expected);
}

static void
test_group_and_collapse(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  assert_outline(scene, (SkewLaneOptions){0}, "H L0 P L2 L3 L1");
  assert_outline(scene, (SkewLaneOptions){.collapses_process = (const guint8[]){1, 1, 1}},
                 "H L0 P23 L1");
  assert_outline(scene, (SkewLaneOptions){.collapses_host = (const guint8[]){1, 1}}, "H023 L1");
}

static void
test_a_collapsed_group_keeps_its_violations(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(scene, &(SkewLaneOptions){.collapses_host = (const guint8[]){1, 0}}, ROOM);
  SkewFrame frame = get_frame(scene, lanes);
  g_auto(SkewMarks) marks = skew_marks(&frame);
  g_assert_cmpuint(marks.marks.len, ==, 2);
  g_assert_cmpuint(marks.lines.len, ==, 2);
  g_assert_cmpfloat(marks.marks.at[0].x, ==, 200);
  g_assert_cmpuint(marks.marks.at[0].location, ==, 2);
  g_assert_cmpfloat(marks.marks.at[1].y, ==, skew_lane_get_anchor(&lanes->at[0]));
}

/* As "marks lines stubs brackets". */
static void
assert_drawn(const SkewScene *scene, const SkewFilter *filter, const char *expected)
{
  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &(SkewLaneOptions){filter}, ROOM);
  SkewFrame frame = get_frame(scene, lanes);
  g_auto(SkewMarks) marks = skew_marks(&frame);
  g_auto(SkewStubs) stubs = skew_stubs(&frame);
  g_auto(SkewCollectiveSpans) spans = skew_collective_spans(&frame);
  assert_text(g_strdup_printf("%u %u %u %u", marks.marks.len, marks.lines.len, stubs.len,
                              spans.brackets.len),
              expected);
}

static void
test_the_filter_limits_what_is_drawn(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  g_autoptr(SkewFilter) filter = skew_filter_new();
  assert_drawn(scene, filter, "2 2 1 3");
  filter->arrows = SKEW_ARROWS_VIOLATED;
  assert_drawn(scene, filter, "2 2 0 3");
  filter->arrows = SKEW_ARROWS_NONE;
  assert_drawn(scene, filter, "2 0 0 3");
  filter->arrows = SKEW_ARROWS_ALL;
  filter->has_tag = TRUE;
  filter->tag = 1;
  assert_drawn(scene, filter, "2 2 0 0");
  filter->tag = 2;
  assert_drawn(scene, filter, "0 0 1 0");

  filter->has_tag = FALSE;
  filter->hides_process = g_memdup2((const guint8[]){0, 0, 1}, 3);
  assert_outline(scene, (SkewLaneOptions){filter}, "L0 L1");
  assert_drawn(scene, filter, "1 1 1 2");
  memset(filter->hides_process, 1, 3);
  assert_drawn(scene, filter, "0 0 0 0");
}

static void
test_resizing_keeps_the_groups(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(scene, &(SkewLaneOptions){.collapses_host = (const guint8[]){1, 0}}, 40);
  SkewTimeline timeline = {{{scene}}, 1, lanes, .range = {0, 1000}, .handles = TRUE};
  g_autoptr(SkewTimeline) copy = skew_timeline_new_resized(&timeline, 800, 600);
  assert_text(dup_outline(copy->lanes), "H023 L1");
  g_assert_cmpint(copy->lanes->height, >, lanes->height);
  g_assert_false(copy->handles);

  g_autoptr(SkewLanes) tall = skew_lanes_new(scene, &(SkewLaneOptions){0}, 1);
  SkewTimeline scrolled = {{{scene}}, 1, tall, .range = {0, 1000}, .scroll = 5};
  g_autoptr(SkewTimeline) low = skew_timeline_new_resized(&scrolled, 800, 1);
  g_assert_cmpint(low->scroll, ==, 5);
}

/* One location that has nothing but a counter, sampled every 10 ticks, and a place. */
static SkewScene *
scene_new_of_values(const int *values, int n_values)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new("/values.otf2", "otf2");
  builder->trace->ticks_per_second = 1000000000;
  skew_builder_add_process(builder, "0", skew_builder_add_host(builder, "a"));
  skew_builder_add_location(builder, "meter", SKEW_LOCATION_METRIC);
  guint32 counter = skew_builder_add_counter(builder, "power", "W", SKEW_COUNTER_LEVEL);
  guint32 place = skew_builder_add_place(builder, "jobs");
  skew_builder_begin_events(builder);
  SkewRecorder recorder;
  skew_recorder_init(&recorder, builder, 0);
  for (int i = 0; i < n_values; i++) {
    guint32 event = skew_recorder_add_event(&recorder, 10 * i, SKEW_EVENT_SAMPLE);
    skew_vector_push(&recorder.location->samples, (SkewSample){event, counter, values[i]});
    skew_vector_push(&recorder.location->tokens,
                     (SkewToken){event, place, i < n_values / 2, SKEW_NONE});
  }
  skew_recorder_finish(&recorder);
  return scene_new(run_new(skew_builder_finish(builder, NULL)));
}

static void
test_tracks_equal_a_plain_scan(void)
{
  int values[5000];
  const int n_values = G_N_ELEMENTS(values);
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  for (int i = 0; i < n_values; i++)
    values[i] = g_rand_int_range(random, -500, 500);
  values[1234] = 900;
  g_autoptr(SkewScene) scene = scene_new_of_values(values, n_values);
  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &(SkewLaneOptions){0}, ROOM);
  g_assert_cmpuint(lanes->at[0].n_tracks, ==, 2);
  int power = skew_lane_get_track_top(lanes->at, 0), jobs = skew_lane_get_track_top(lanes->at, 1);

  for (int round = 0; round < 300; round++) {
    int ticks_per_pixel = g_rand_int_range(random, 1, 30), x = g_rand_int_range(random, 1, 999);
    int from = g_rand_int_range(random, 0, 10 * n_values - WIDTH * ticks_per_pixel - 10);
    SkewFrame frame = skew_frame_of_axis(
        &(SkewAxis){.scene = scene, .range = (SkewRange){from, from + WIDTH * ticks_per_pixel}},
        lanes, WIDTH, 0, ROOM);
    int left = from + x * ticks_per_pixel, greatest = G_MININT;
    for (int i = 0; i < n_values; i++)
      if (10 * i < left + ticks_per_pixel && 10 * (i + 1) >= left)
        greatest = MAX(greatest, values[i]);
    g_autofree char *expected = g_strdup_printf("power\n%d W", greatest);
    assert_text(skew_counters_dup_text(&frame, x, power), expected);
  }

  SkewFrame crowded = skew_frame_of_axis(
      &(SkewAxis){.scene = scene, .range = (SkewRange){0, 50000}}, lanes, 10, 0, ROOM);
  assert_text(skew_counters_dup_text(&crowded, 2, power), "power\n900 W");
  SkewFrame close = skew_frame_of_axis(&(SkewAxis){.scene = scene, .range = (SkewRange){0, 100}},
                                       lanes, WIDTH, 0, ROOM);
  assert_text(skew_counters_dup_text(&close, 250, jobs), "jobs\n3 tokens");
  assert_text(skew_counters_dup_text(&close, -20, jobs), "jobs\nup to 2500 tokens");
}

static void
test_a_name_keeps_its_colour(void)
{
  g_autoptr(Run) one = run_new_sketch("a/0: 0 enter solve, 1 leave solve");
  g_autoptr(Run) other = run_new_sketch("a/0: 0 enter main, 1 enter solve, 2 leave solve");
  const SkewPalette *palette = skew_palette_get(FALSE);
  SkewColor color = skew_palette_get_region_color(palette, one->trace, 0);
  g_assert_cmphex(skew_palette_get_region_color(palette, other->trace, 1), ==, color);
  g_assert_cmphex(skew_palette_get_region_color(palette, other->trace, 0), !=, color);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lanes/group-and-collapse", test_group_and_collapse);
  g_test_add_func("/lanes/a-collapsed-group-keeps-its-violations",
                  test_a_collapsed_group_keeps_its_violations);
  g_test_add_func("/lanes/the-filter-limits-what-is-drawn", test_the_filter_limits_what_is_drawn);
  g_test_add_func("/lanes/resizing-keeps-the-groups", test_resizing_keeps_the_groups);
  g_test_add_func("/lanes/tracks-equal-a-plain-scan", test_tracks_equal_a_plain_scan);
  g_test_add_func("/lanes/a-name-keeps-its-colour", test_a_name_keeps_its_colour);
  return g_test_run();
}
