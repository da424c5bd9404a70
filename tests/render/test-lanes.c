#include "import/build/recorder.h"
#include "render/timeline/arrows.h"
#include "render/timeline/collective-spans.h"
#include "render/timeline/counters.h"
#include "render/timeline/marks.h"
#include "render/timeline/stubs.h"
#include "render/timeline/timeline.h"
#include "support/otf2-script.h"
#include "support/sketch.h"
#include "view/details.h"
#include "view/filter.h"
#include "view/lane-order.h"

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
    g_string_append_printf(text, "%s%c", text->len > 0 ? " " : "", "LHPM"[lane->kind]);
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
  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, scene->trace);
  for (guint32 process = 0; process < 3; process++)
    arrangement->of[SKEW_LANE_PROCESS][process].is_collapsed = TRUE;
  assert_outline(scene, (SkewLaneOptions){.arrangement = arrangement}, "H L0 P23 L1");
  arrangement->of[SKEW_LANE_HOST][0].is_collapsed =
      arrangement->of[SKEW_LANE_HOST][1].is_collapsed = TRUE;
  assert_outline(scene, (SkewLaneOptions){.arrangement = arrangement}, "H023 L1");
}

static void
test_a_collapsed_group_keeps_its_violations(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, scene->trace);
  arrangement->of[SKEW_LANE_HOST][0].is_collapsed = TRUE;
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(scene, &(SkewLaneOptions){.arrangement = arrangement}, ROOM);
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
test_lanes_move_among_their_siblings(void)
{
  g_autoptr(SkewScene) scene = scene_new(run_new_sketch(CLUSTER));
  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, scene->trace);
  SkewLaneOptions options = {.arrangement = arrangement};

  skew_arrangement_move(arrangement, scene, SKEW_LANE_LOCATION, 3, 2);
  assert_outline(scene, options, "H L0 P L3 L2 L1");
  skew_arrangement_move(arrangement, scene, SKEW_LANE_PROCESS, 0, 3);
  assert_outline(scene, options, "H P L3 L2 L0 L1");
  skew_arrangement_move(arrangement, scene, SKEW_LANE_HOST, 1, 0);
  assert_outline(scene, options, "L1 H P L3 L2 L0");
  arrangement->of[SKEW_LANE_LOCATION][2].is_pinned = TRUE;
  assert_outline(scene, options, "L2 L1 H L3 L0");
}

/* Each has a stack of `depth` regions, and four share a host. */
static SkewScene *
scene_new_of_stacks(int n_processes, int depth)
{
  g_autoptr(GString) sketch = g_string_new(NULL);

  for (int process = 0; process < n_processes; process++) {
    g_string_append_printf(sketch, "%sh%d/%d: 0 event", process ? "\n" : "", process / 4, process);
    for (int level = 0; level < depth; level++)
      g_string_append_printf(sketch, ", %d enter f%d", level, level);
    for (int level = depth; level-- > 0;)
      g_string_append_printf(sketch, ", %d leave f%d", 1000 - level, level);
  }
  return scene_new(run_new_sketch(sketch->str));
}

static void
test_lanes_use_the_room_and_name_their_callers(void)
{
  g_autoptr(SkewScene) one = scene_new_of_stacks(1, 9), many = scene_new_of_stacks(40, 9);
  g_autoptr(SkewLanes) alone = skew_lanes_new(one, &(SkewLaneOptions){0}, ROOM);
  g_assert_cmpint(alone->height, ==, ROOM);
  g_assert_cmpfloat(alone->at[0].level_step, >=, SKEW_LANE_LABEL_HEIGHT);

  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, many->trace);
  arrangement->of[SKEW_LANE_LOCATION][1].is_expanded = TRUE;
  arrangement->of[SKEW_LANE_LOCATION][2].height = 50;
  arrangement->lane_height = 7;
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(many, &(SkewLaneOptions){.arrangement = arrangement}, ROOM);
  g_assert_cmpint(lanes->at[lanes->of_location[0]].height, ==, 7);
  g_assert_cmpfloat(lanes->at[lanes->of_location[1]].level_step, >=, SKEW_LANE_LABEL_HEIGHT);
  g_assert_cmpint(lanes->at[lanes->of_location[2]].height, ==, 50);
}

static void
test_pinned_lanes_stay_in_view(void)
{
  g_autoptr(SkewScene) scene = scene_new_of_stacks(60, 1);
  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, scene->trace);
  arrangement->of[SKEW_LANE_LOCATION][7].is_pinned =
      arrangement->of[SKEW_LANE_LOCATION][30].is_pinned = TRUE;
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(scene, &(SkewLaneOptions){.arrangement = arrangement}, ROOM);
  gboolean seen[60] = {0};

  for (int wanted = 0; wanted < lanes->height - ROOM + 13; wanted += 13) {
    int scroll = MIN(wanted, lanes->height - ROOM);
    g_autoptr(SkewLanes) moved = skew_lanes_new_scrolled(lanes, scene->trace, ROOM, &scroll);
    g_free(dup_outline(moved));
    g_assert_cmpint(moved->at[moved->of_location[7]].top, ==, scroll);
    g_assert_cmpuint(moved->of_location[30], ==, moved->of_location[7] + 1);
    for (guint32 i = 0; i < G_N_ELEMENTS(seen); i++) {
      const SkewLane *lane = &moved->at[moved->of_location[i]];
      seen[i] |= lane->top >= scroll && lane->top + lane->height <= scroll + ROOM;
    }
  }
  for (guint32 i = 0; i < G_N_ELEMENTS(seen); i++)
    g_assert_true(seen[i]);
}

static void
test_every_lane_of_a_figure_fits(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(17);

  for (int round = 0; round < 60; round++) {
    int n = g_rand_int_range(random, 1, round % 2 ? 300 : 20),
        room = g_rand_int_range(random, 3, 500);
    g_autoptr(SkewScene) scene = scene_new_of_stacks(n, 3);
    g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, scene->trace);
    arrangement->of[SKEW_LANE_HOST][0].is_collapsed = g_rand_boolean(random);
    arrangement->of[SKEW_LANE_LOCATION][n - 1].is_expanded = g_rand_boolean(random);
    g_autoptr(SkewLanes) lanes = skew_lanes_new(
        scene, &(SkewLaneOptions){NULL, arrangement, .overlay = round % 3 == 0, .fits = TRUE},
        room);

    g_free(dup_outline(lanes));
    g_assert_cmpint(lanes->height, <=, room);
    for (int location = 0; location < n; location++) {
      const SkewLane *lane = &lanes->at[lanes->of_location[location]];
      g_assert_false(lanes->hides_location[location]);
      g_assert_cmpint(skew_lane_get_slices_bottom(lane), >, skew_lane_get_level_top(lane, 0));
      g_assert_true(lane->kind != SKEW_LANE_MERGED || 3 * n > room);
    }
  }
}

static void
test_a_stream_lies_under_its_thread_with_its_launches(void)
{
  g_autoptr(SkewScene) scene =
      scene_new(run_new_otf2_script("0/0: 0 enter hipLaunchKernel, 1 site 7, 10 leave\n"
                                    "0/1: 0 enter work, 1000 leave\n"
                                    "0/2: 500 enter kernel, 500 site 7, 900 leave",
                                    1));
  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &(SkewLaneOptions){0}, ROOM);
  SkewFrame frame = get_frame(scene, lanes);
  g_auto(SkewArrows) arrows = skew_arrows(&frame);

  assert_text(dup_outline(lanes), "H P L0 L2 L1");
  g_assert_cmpuint(arrows.arrows.len, ==, 1);
  g_assert_true(arrows.arrows.at[0].is_launch);
  g_assert_cmpfloat(arrows.arrows.at[0].line.y0, ==, skew_lane_get_anchor(&lanes->at[2]));
  g_assert_cmpfloat(arrows.arrows.at[0].line.x1, ==, 500);
}

/* A thread with one slice, whose ends have a sample of each counter, and a location that has only
 * the counters. Each has the four values, 100 ns apart. */
static SkewScene *
scene_new_of_counters(SkewCounterMode mode, int n_counters, const int *values)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new("/counters.otf2", "otf2");
  builder->trace->ticks_per_second = 1000000000;
  skew_builder_add_process(builder, "0", skew_builder_add_host(builder, "a"));
  skew_builder_add_location(builder, "meter", SKEW_LOCATION_METRIC);
  skew_builder_add_location(builder, "thread", SKEW_LOCATION_THREAD);
  guint32 region = skew_builder_add_region(builder, "solve", SKEW_REGION_WORK, FALSE);
  for (int k = 0; k < n_counters; k++)
    skew_builder_add_counter(builder, "flops", "#", mode);
  skew_builder_begin_events(builder);
  for (guint32 location = 0; location < 2; location++) {
    SkewRecorder recorder;
    skew_recorder_init(&recorder, builder, location);
    for (int i = 0; i < 4; i++) {
      guint32 event = skew_recorder_add_event(&recorder, 100 * i, SKEW_EVENT_SAMPLE);
      for (int k = 0; k < n_counters; k++)
        skew_vector_push(&recorder.location->samples, (SkewSample){event, k, values[i]});
      if (location == 1 && i % 2) {
        skew_recorder_add_event(&recorder, 100 * i, i == 1 ? SKEW_EVENT_ENTER : SKEW_EVENT_LEAVE);
        (i == 1 ? skew_recorder_enter : skew_recorder_leave)(&recorder, region);
      }
    }
    skew_recorder_finish(&recorder);
  }
  return scene_new(run_new(skew_builder_finish(builder, NULL)));
}

static void
test_counters_never_crowd_out_lanes(void)
{
  g_autoptr(SkewScene) scene =
      scene_new_of_counters(SKEW_COUNTER_LEVEL, 30, (const int[]){1, 2, 3, 4});
  assert_outline(scene, (SkewLaneOptions){0}, "L1");

  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &(SkewLaneOptions){.tracks = TRUE}, ROOM);
  assert_text(dup_outline(lanes), "L1 L0");
  g_assert_cmpint(lanes->at[0].height, <=, ROOM);
  g_assert_cmpuint(lanes->at[0].n_tracks + lanes->at[0].n_omitted_tracks, ==, 30);
  g_assert_cmpuint(lanes->at[1].n_tracks, ==, 30);

  g_autoptr(SkewFilter) filter = skew_filter_new();
  filter->hides_series = memset(g_new(guint8, 30), TRUE, 30);
  filter->hides_series[12] = FALSE;
  g_autoptr(SkewLanes) chosen =
      skew_lanes_new(scene, &(SkewLaneOptions){filter, .tracks = TRUE}, ROOM);
  g_assert_cmpuint(chosen->at[0].n_tracks, ==, 1);
  g_assert_cmpuint(skew_lanes_get_series(chosen, chosen->at, scene, 0)->id, ==, 12);
}

/* What the track shows between the second and the third sample, and what the slice counted. */
static void
assert_counted(SkewCounterMode mode, const int *values, const char *shown, const char *counted)
{
  g_autoptr(SkewScene) scene = scene_new_of_counters(mode, 1, values);
  g_autoptr(SkewLanes) lanes = skew_lanes_new(scene, &(SkewLaneOptions){.tracks = TRUE}, ROOM);
  SkewFrame frame = get_frame(scene, lanes);
  g_autoptr(SkewSubject) slice = skew_subject_new(skew_item_of_slice(scene->trace, 1, 0, 0), scene);
  g_autoptr(SkewDetails) details = skew_details_new(slice, &(SkewTimingColumns){{{scene, ""}}, 1});
  const SkewFactGroup *last = &skew_vector_last(&details->groups);

  assert_text(skew_counters_dup_text(&frame, WIDTH / 2.0, skew_lane_get_track_top(lanes->at, 0)),
              shown);
  g_assert_cmpstr(g_strcmp0(last->title, "Counters") == 0 ? last->facts.at[0].values[0] : NULL, ==,
                  counted);
}

static void
test_accumulated_counters_are_rates_and_differences(void)
{
  assert_counted(SKEW_COUNTER_SINCE_START, (const int[]){5, 10, 40, 47}, "flops\n300 M/s", "37");
  assert_counted(SKEW_COUNTER_SINCE_LAST, (const int[]){5, 10, 40, 47}, "flops\n400 M/s", "87");
  assert_counted(SKEW_COUNTER_UNTIL_NEXT, (const int[]){5, 10, 40, 47}, "flops\n100 M/s", "50");
  assert_counted(SKEW_COUNTER_LEVEL, (const int[]){5, 10, 40, 47}, "flops\n10", NULL);
  /* As plug-ins declare power. */
  assert_counted(SKEW_COUNTER_SINCE_START, (const int[]){5, 10, 40, 7}, "flops\n10", NULL);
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
  SkewColor color = skew_palette_get_region_color(palette, NULL, &one->trace->regions.at[0]);
  g_assert_cmphex(skew_palette_get_region_color(palette, NULL, &other->trace->regions.at[1]), ==,
                  color);
  g_assert_cmphex(skew_palette_get_region_color(palette, NULL, &other->trace->regions.at[0]), !=,
                  color);
}

static void
test_regions_have_the_colours_of_their_groups(void)
{
  static const SkewRegionGroup groups[] = {SKEW_GROUP_APPLICATION,    SKEW_GROUP_POINT_TO_POINT,
                                           SKEW_GROUP_POINT_TO_POINT, SKEW_GROUP_COLLECTIVE,
                                           SKEW_GROUP_OTHER_MPI,      SKEW_GROUP_IO,
                                           SKEW_GROUP_OPENMP};
  g_autoptr(Run) run = run_new_otf2_script(
      "0/0: 0 enter solve, 1 enter MPI_Send, 2 enter MPI_Waitall, 3 enter MPI_Iallreduce, 4 enter "
      "MPI_Init, 5 enter MPI_File_write, 6 enter !$omp_for",
      0);
  g_autoptr(SkewColoring) coloring = skew_coloring_new_copy(NULL);
  const SkewLocation *thread = run->trace->locations.at;
  const SkewPalette *palette = skew_palette_get(TRUE);
  const SkewRegion *regions[G_N_ELEMENTS(groups)];

  for (guint i = 0; i < G_N_ELEMENTS(groups); i++) {
    regions[i] = &run->trace->regions.at[thread->levels.at[i].at[0].region];
    g_assert_cmpint(regions[i]->group, ==, groups[i]);
    for (guint k = 0; k < i; k++)
      g_assert_cmphex(skew_palette_get_region_color(palette, NULL, regions[i]), !=,
                      skew_palette_get_region_color(palette, NULL, regions[k]));
  }
  coloring->by_group = TRUE;
  g_assert_cmphex(skew_palette_get_region_color(palette, coloring, regions[1]), ==,
                  skew_palette_get_region_color(palette, coloring, regions[2]));
  coloring->of_group[SKEW_GROUP_POINT_TO_POINT] = 0x123456;
  skew_coloring_set_own(coloring, "MPI_Send", 0);
  g_assert_cmphex(skew_palette_get_region_color(palette, coloring, regions[1]), ==, 0);
  g_assert_cmphex(skew_palette_get_region_color(palette, coloring, regions[2]), ==, 0x123456);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lanes/group-and-collapse", test_group_and_collapse);
  g_test_add_func("/lanes/a-collapsed-group-keeps-its-violations",
                  test_a_collapsed_group_keeps_its_violations);
  g_test_add_func("/lanes/the-filter-limits-what-is-drawn", test_the_filter_limits_what_is_drawn);
  ADD_TEST(lanes_move_among_their_siblings);
  ADD_TEST(lanes_use_the_room_and_name_their_callers);
  ADD_TEST(pinned_lanes_stay_in_view);
  ADD_TEST(every_lane_of_a_figure_fits);
  ADD_TEST(a_stream_lies_under_its_thread_with_its_launches);
  ADD_TEST(counters_never_crowd_out_lanes);
  ADD_TEST(accumulated_counters_are_rates_and_differences);
  ADD_TEST(regions_have_the_colours_of_their_groups);
  g_test_add_func("/lanes/tracks-equal-a-plain-scan", test_tracks_equal_a_plain_scan);
  g_test_add_func("/lanes/a-name-keeps-its-colour", test_a_name_keeps_its_colour);
  return g_test_run();
}
