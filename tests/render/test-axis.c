#include "base/duration.h"
#include "render/timeline/breaks.h"
#include "render/timeline/origins.h"
#include "render/timeline/timeline.h"
#include "support/plain-timeline.h"
#include "support/sketch.h"

#define SECOND SKEW_NS_PER_SECOND
#define DAY (86400 * SECOND)

enum {
  WIDTH = SKEW_USUAL_NAMES_WIDTH + 1000,
  HEIGHT = 600,
  N_EVENTS = 200,
};

/* One run, as clocks with these offsets recorded it and as it was. */
typedef struct {
  SkewScene *before, *after;
} Pair;

static Pair
make_pair(GRand *random, const gint64 *offsets, int n_hosts)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int host = 0; host < n_hosts; host++) {
    g_string_append_printf(sketch, "node%d/%d:", host, host);
    for (int event = 0; event < N_EVENTS; event++)
      g_string_append_printf(sketch, "%" G_GINT64_FORMAT " event,",
                             offsets[host] + 1000 * event +
                                 (event > 0 ? g_rand_int_range(random, 0, 900) : 0));
    g_string_append_c(sketch, '\n');
  }
  g_autoptr(Run) run = run_new_sketch(sketch->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align start --logical none");
  return (Pair){skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL),
                skew_scene_new(run->trace, run->causality, correction->timing, NULL, NULL, NULL)};
}

static void
clear_pair(Pair *pair)
{
  skew_scene_unref(pair->before);
  skew_scene_unref(pair->after);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, clear_pair)

static void
test_folding_equals_counting_ticks(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 50; round++) {
    SkewStretches stretches = {0};
    for (int i = 0, n = g_rand_int_range(random, 2, 6); i < n; i++) {
      gint64 from = 3000 * i + g_rand_int_range(random, 0, 500);
      skew_vector_push(&stretches, (SkewRange){from, from + g_rand_int_range(random, 0, 200)});
    }
    SkewFolds folds = skew_folds(&stretches, 1);
    g_assert_cmpuint(folds.len, ==, stretches.len - 1);

    gint64 expected = 0;
    for (gint64 time = 0, next = 0; time < 16000; time++, expected++) {
      if (next < folds.len && time == folds.at[next].from) {
        for (gint64 inside = expected; inside < expected + folds.kept; inside++)
          g_assert_cmpint(skew_folds_fold(&folds, skew_folds_unfold(&folds, inside)), ==, inside);
        time = folds.at[next++].to;
        expected += folds.kept;
      }
      g_assert_cmpint(skew_folds_fold(&folds, time), ==, expected);
      g_assert_cmpint(skew_folds_unfold(&folds, expected), ==, time);
    }
    skew_vector_clear(&stretches);
  }
}

static guint
count_folds(const char *sketch)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  g_autoptr(SkewScene) scene =
      skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
  return scene->extents.folds.len;
}

static void
test_only_huge_gaps_fold(void)
{
  /* Ten seconds of work, a late start, a clock a day ahead, and one that is set by a day. */
  g_assert_cmpuint(count_folds("a/0: 0 enter work, 10000000000 leave work"), ==, 0);
  g_assert_cmpuint(count_folds("a/0: 0 event, 9 event\nb/1: 9000 event"), ==, 0);
  g_assert_cmpuint(count_folds("a/0: 0 event, 900 event\nb/1: 86400000000000 event"), ==, 1);
  g_assert_cmpuint(
      count_folds("a/0: 0 event, 900 event, 86400000000000 event, 86400000000900 event"), ==, 1);
}

static void
test_a_gap_in_both_timings_folds_in_both(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 0 event, 900 event, 86400000000000 event, 86400000000900 event");
  g_autoptr(SkewScene) scene =
      skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
  g_autoptr(SkewTimeline) timeline = new_plain_timeline(scene, scene, NULL, WIDTH, HEIGHT);
  for (guint pane = 0; pane < timeline->n_panes; pane++) {
    SkewFrame frame = skew_timeline_get_frame(timeline, &timeline->panes[pane]);
    g_assert_cmpuint(frame.folds.len, ==, 1);
    g_assert_cmpint(skew_range_get_length(frame.folded), <, 2500);
  }
}

static gboolean
shows(const SkewFrame *frame, SkewEventRef ref)
{
  double x = skew_frame_get_event_x(frame, ref);
  return x >= 0 && x <= frame->width;
}

static void
test_linked_panes_show_the_same_events(void)
{
  static const gint64 scales[] = {100, 100000, SECOND, DAY};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int round = 0; round < 40; round++) {
    gint64 offsets[4];
    for (guint host = 0; host < G_N_ELEMENTS(offsets); host++)
      offsets[host] = scales[round % G_N_ELEMENTS(scales)] * g_rand_int_range(random, 0, 30);
    g_auto(Pair) pair = make_pair(random, offsets, G_N_ELEMENTS(offsets));
    g_autoptr(SkewTimeline) timeline =
        new_plain_timeline(pair.before, pair.after, NULL, WIDTH, HEIGHT);
    timeline->spacing.lines_up = round % 5 == 0;

    for (int view = 0; view < 20; view++) {
      SkewFrame upper = skew_timeline_get_frame(timeline, &timeline->panes[0]);
      SkewFrame lower = skew_timeline_get_frame(timeline, &timeline->panes[1]);
      for (SkewEventRef ref = {0}; ref.location < G_N_ELEMENTS(offsets); ref.location++)
        for (ref.event = 0; ref.event < N_EVENTS; ref.event++)
          g_assert_true(!shows(&lower, ref) || shows(&upper, ref));
      /* However far apart the clocks are, the events keep a readable scale. */
      g_assert_cmpint(skew_range_get_length(upper.folded), <=,
                      40 * skew_range_get_length(lower.range));

      gint64 from = g_rand_int_range(random, 0, 1000 * N_EVENTS);
      timeline->range = (SkewRange){from, from + (8 << g_rand_int_range(random, 0, 15))};
    }
  }
}

static void
test_a_range_translates_both_ways(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_auto(Pair) pair = make_pair(random, (const gint64[]){0, 30 * DAY}, 2);
  SkewAxis before =
      skew_axis(pair.before, SKEW_SPACING_DEFAULT, (SkewRange){30 * DAY + 5000, 30 * DAY + 9000});
  SkewAxis after = skew_axis_of_run(pair.after, SKEW_SPACING_DEFAULT);
  after.range = skew_axis_translate(&before, &after);
  g_assert_true(skew_range_equal(after.range, (SkewRange){5000, 9000}));
  g_assert_true(
      skew_range_equal(skew_axis_translate(&after, &before), (SkewRange){5000, 30 * DAY + 9000}));
  g_assert_cmpint(skew_axis_translate_time(&before, &after, 30 * DAY + 77, 0), ==, 77);
  g_assert_cmpint(skew_axis_get_displacement(&after, 1), ==, -30 * DAY);
}

static void
test_lanes_off_screen_tell_how_far(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_auto(Pair) pair = make_pair(random, (const gint64[]){0, 30 * DAY}, 2);
  g_autoptr(SkewTimeline) timeline =
      new_plain_timeline(pair.before, NULL, &(SkewRange){0, 5000}, WIDTH, HEIGHT);
  SkewFrame frame = skew_timeline_get_frame(timeline, timeline->panes);
  g_assert_cmpint(skew_breaks_get_distance(&frame, &frame.lanes->at[0]), ==, 0);
  g_assert_cmpint(skew_breaks_get_distance(&frame, &frame.lanes->at[1]), ==, 30 * DAY - 5000);

  timeline->spacing.lines_up = TRUE;
  frame = skew_timeline_get_frame(timeline, timeline->panes);
  g_assert_cmpint(skew_breaks_get_distance(&frame, &frame.lanes->at[1]), ==, 0);
  g_assert_cmpfloat(skew_frame_get_event_x(&frame, (SkewEventRef){1, 0}), ==, 0);
}

static void
test_too_many_clocks_to_fold_are_lined_up(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  gint64 offsets[2 * SKEW_MAX_FOLDS];
  for (guint host = 0; host < G_N_ELEMENTS(offsets); host++)
    offsets[host] = host * DAY;
  g_auto(Pair) few = make_pair(random, offsets, 4);
  g_auto(Pair) many = make_pair(random, offsets, G_N_ELEMENTS(offsets));
  g_assert_false(skew_spacing_suggest(few.before).lines_up);
  g_autoptr(SkewTimeline) timeline = new_plain_timeline(many.before, NULL, NULL, WIDTH, HEIGHT);
  g_assert_true(timeline->spacing.lines_up);
  g_assert_cmpint(timeline->range.to, <, 2000 * N_EVENTS);
}

static void
test_the_overlay_finds_where_events_were(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  g_auto(Pair) pair = make_pair(random, (const gint64[]){0, 300}, 2);
  g_autoptr(SkewLanes) lanes =
      skew_lanes_new(pair.after, &(SkewLaneOptions){.overlay = TRUE}, HEIGHT);
  SkewFrame frame = skew_frame_of_axis(
      &(SkewAxis){.scene = pair.after, .range = (SkewRange){0, 10000}}, lanes, 1000, 0, HEIGHT);
  g_auto(SkewOrigins) origins = skew_origins(&frame, pair.before);
  g_assert_cmpint(origins.farthest, ==, 300);
  g_assert_cmpuint(origins.moves.len, >=, 18);
  for (guint32 i = 0; i < origins.moves.len; i++) {
    const SkewMove *move = &origins.moves.at[i];
    g_assert_cmpint(move->ticks, ==, move->lane == 0 ? 0 : -300);
    g_assert_cmpfloat_with_epsilon(move->old_x - move->x, move->lane == 0 ? 0 : 30, 1e-6);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/axis/folding-equals-counting-ticks", test_folding_equals_counting_ticks);
  g_test_add_func("/axis/only-huge-gaps-fold", test_only_huge_gaps_fold);
  g_test_add_func("/axis/linked-panes-show-the-same-events",
                  test_linked_panes_show_the_same_events);
  g_test_add_func("/axis/a-range-translates-both-ways", test_a_range_translates_both_ways);
  g_test_add_func("/axis/lanes-off-screen-tell-how-far", test_lanes_off_screen_tell_how_far);
  g_test_add_func("/axis/the-overlay-finds-where-events-were",
                  test_the_overlay_finds_where_events_were);
  g_test_add_func("/axis/too-many-clocks-to-fold-are-lined-up",
                  test_too_many_clocks_to_fold_are_lined_up);
  g_test_add_func("/axis/a-gap-in-both-timings-folds-in-both",
                  test_a_gap_in_both_timings_folds_in_both);
  return g_test_run();
}
