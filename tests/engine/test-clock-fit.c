#include "analysis/faults/clock-text.h"
#include "base/error.h"
#include "model/causality/violations.h"
#include "support/simulation.h"
#include "sync/aligned-times.h"

#include <math.h>

#define MS G_GINT64_CONSTANT(1000000)
#define DAY (86400000 * MS)

/* A simulated run on faulty clocks, and its correction. */
typedef struct {
  Run *run;
  SkewTiming *truth;
  SkewCorrection *correction;
  const FaultyClock *faults;
  const SkewClock *clocks;
} Trial;

static void
clear_trial(Trial *trial)
{
  g_clear_pointer(&trial->correction, skew_correction_unref);
  skew_timing_unref(trial->truth);
  run_free(trial->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, clear_trial)

static Run *
new_run(Pattern pattern, guint n_hosts, guint n_rounds)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(pattern);
  return run_new_simulated(random, (Simulation){pattern, n_hosts, 2, n_rounds, MS});
}

static void
correct(Trial *trial, const char *options)
{
  g_clear_pointer(&trial->correction, skew_correction_unref);
  trial->correction = run_correct(trial->run, options);
  trial->clocks = trial->correction->clocks->clocks.at;
}

/* Takes the run. */
static Trial
try_clocks(Run *run, const FaultyClock *faults, const char *options)
{
  Trial trial = {run, run_restamp(run, faults, FALSE), .faults = faults};
  correct(&trial, options);
  return trial;
}

static void
assert_true_run(const Trial *trial)
{
  Accuracy accuracy =
      measure_accuracy(trial->run, trial->truth, trial->correction->timing, trial->faults);
  g_assert_cmpint(accuracy.error_ns, <, 3000);
  g_assert_cmpint(accuracy.gap_ns, <, 3000);
}

static char *
dup_models(const Trial *trial)
{
  GString *text = g_string_new(NULL);
  for (guint32 i = 0; i < trial->correction->clocks->clocks.len; i++)
    g_string_append_printf(text, "%s%s%.*s", i ? " " : "",
                           skew_clock_model_get_name(trial->clocks[i].model),
                           (int)trial->clocks[i].steps.len, "+++++");
  return g_string_free(text, FALSE);
}

static char *
dup_caveats(const Trial *trial)
{
  g_auto(GStrv) caveats = skew_clocks_dup_caveats(trial->correction->clocks, trial->run->trace);
  return g_strjoinv("\n", caveats);
}

static char *
dup_summary(const Trial *trial)
{
  return skew_clocks_dup_summary(trial->correction->clocks, trial->run->trace,
                                 trial->correction->timing);
}

/* Takes the text. */
static void
assert_contains_text(char *text, const char *part)
{
  assert_contains(text, part);
  g_free(text);
}

static SkewTiming *
align_naively(const SkewCurves *curves, const SkewTiming *recorded)
{
  SkewTiming *aligned = copy_timing(recorded);

  for (guint32 i = 0; i < recorded->n_locations; i++) {
    for (guint32 event = 0; event < recorded->n_events[i]; event++) {
      gint64 position =
          skew_curves_get_position(curves, (SkewEventRef){i, event}, recorded->times[i][event]);
      aligned->times[i][event] =
          skew_knots_evaluate(&curves->at[curves->clock_of[i]].knots, position).aligned;
    }
  }
  return aligned;
}

/* The fitted curves, with their steps, are bent until they violate many bounds. The stencil is
 * large enough to be checked in pieces. */
static void
test_the_map_of_curves_gives_their_times_and_violations(void)
{
  const FaultyClock faults[] = {{0}, {MS, 20, .steps = {{0.5, -4 * MS}}}, {-MS, 0, 80000, 1}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint32 n_violations = 0;

  for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
    g_auto(Trial) trial =
        try_clocks(new_run(pattern, 3, pattern == PATTERN_STENCIL ? 6000 : 200), faults, "");
    const SkewTiming *recorded = trial.run->trace->original;
    const SkewCurves *curves = trial.correction->aligned->fitted->curves;

    for (guint32 i = 0; i < curves->n_clocks; i++)
      SKEW_FOR_EACH (knot, &curves->at[i].knots)
        knot->aligned += g_rand_int_range(random, -100000, 100000);
    g_autoptr(SkewTiming) aligned = align_naively(curves, recorded),
                          mapped = skew_timing_new_mapped(recorded, skew_curves_get_map(curves)),
                          copy = copy_timing(mapped);
    for (guint32 i = 0; i < recorded->n_locations; i++) {
      g_assert_cmpmem(copy->times[i], recorded->n_events[i] * sizeof(gint64), aligned->times[i],
                      recorded->n_events[i] * sizeof(gint64));
      SkewTimeCursor cursor = skew_time_cursor(mapped, i);
      for (int j = 0; j < 200; j++) {
        guint32 event = g_rand_int_range(random, 0, (gint32)recorded->n_events[i]);
        g_assert_cmpint(skew_time_cursor_get(&cursor, event), ==, aligned->times[i][event]);
      }
    }

    g_autoptr(SkewViolations) expected = skew_violations_new(trial.run->causality, aligned),
                              found = skew_violations_new(trial.run->causality, mapped);
    g_assert_cmpmem(found->at, found->len * sizeof *found->at, expected->at,
                    expected->len * sizeof *found->at);
    n_violations += found->len;
  }
  g_assert_cmpuint(n_violations, >, 1000);
}

static void
test_each_clock_gets_the_simplest_model(void)
{
  const FaultyClock faults[] = {{0}, {0}, {30 * DAY}, {-MS, 42}, {MS, 0, 80000, 1}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_RANDOM, 5, 600), faults, "");

  assert_text(dup_models(&trial), "reference right offset drift wander");
  assert_true_run(&trial);
  g_assert_cmpint(ABS(trial.clocks[2].offset.error_ns - 30 * DAY), <, 1000);
  g_assert_cmpfloat_with_epsilon(trial.clocks[3].drift_ppm, 42, 1);
  g_assert_cmpfloat_with_epsilon(trial.clocks[4].wander_ns, 80000, 10000);
  g_assert_cmpuint(trial.clocks[1].n_messages, >, 1500);
  assert_text(dup_caveats(&trial), "");

  correct(&trial, "--align offset");
  assert_text(dup_models(&trial), "reference offset offset offset offset");
  correct(&trial, "--align drift");
  assert_text(dup_models(&trial), "reference drift drift drift drift");
}

static void
test_the_prior_on_drift_yields_to_evidence(void)
{
  const FaultyClock faults[] = {{0}, {MS, 5000}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_HALO, 2, 300), faults, "");

  g_assert_cmpfloat_with_epsilon(trial.clocks[1].drift_ppm, 5000, 3);
  assert_true_run(&trial);
}

static void
test_a_short_burst_invents_no_drift(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 0 send 1, 9000 recv 1, 10000 send 1, 40000 recv 1, 60000000000 event\n"
      "b/1: 5003000 recv 0, 5004000 send 0, 5030000 recv 0, 5031000 send 0, 60005000000 event");
  g_autoptr(SkewCorrection) automatic = run_correct(run, ""),
                            drifting = run_correct(run, "--align drift");

  g_assert_cmpint(automatic->clocks->clocks.at[1].model, ==, SKEW_CLOCK_OFFSET);
  g_assert_cmpint(ABS(automatic->timing->times[1][4] - 60000000000), <, 5000);
  g_assert_cmpfloat(fabs(drifting->clocks->clocks.at[1].drift_ppm), <, 5);
}

static void
test_steps_are_found_with_their_times_and_sizes(void)
{
  static const gint64 sizes[] = {3 * MS, -3 * MS, 200000, DAY, -DAY};

  for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
    for (guint host = 0; host < 2; host++) {
      FaultyClock faults[] = {{0, 10}, {4 * MS, -30}, {-2 * MS, 60}};
      faults[host].steps[0].phase = 0.4;
      faults[host].steps[0].size_ns = sizes[i];
      g_auto(Trial) trial = try_clocks(new_run(PATTERN_HALO, 3, 300), faults, "");
      const SkewTiming *timing = trial.correction->timing;

      assert_text(dup_models(&trial), host ? "reference drift+ drift" : "reference+ drift drift");
      g_assert_cmpint(trial.clocks[host].offset.time, <,
                      trial.clocks[host].steps.at[0].time - 10 * MS);
      g_assert_cmpint(ABS(trial.clocks[host].steps.at[0].size_ns - sizes[i]), <, 2000);
      g_assert_cmpfloat_with_epsilon((double)(trial.clocks[host].steps.at[0].time - timing->start) /
                                         (double)(timing->end - timing->start),
                                     0.4, 0.01);
      assert_true_run(&trial);
    }
  }
}

static void
test_several_clocks_may_step_several_times(void)
{
  const FaultyClock faults[] = {{0},
                                {MS, 20, .steps = {{0.2, 5 * MS}, {0.7, -8 * MS}}},
                                {-MS, -20},
                                {0, 50, .steps = {{0.5, 2 * MS}}}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_STENCIL, 4, 400), faults, "");

  assert_text(dup_models(&trial), "reference drift++ drift drift+");
  assert_true_run(&trial);
}

static void
test_a_step_among_the_first_messages_is_no_contradiction(void)
{
  const FaultyClock faults[] = {{0}, {MS, 20, .steps = {{0.008, 3 * MS}}}, {-MS, -20}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_FARM, 3, 1000), faults, "");

  assert_text(dup_models(&trial), "reference drift+ drift");
  assert_true_run(&trial);
}

static void
test_a_stall_of_all_hosts_is_no_step(void)
{
  const FaultyClock faults[] = {{0}, {3 * MS, 40}, {-MS, -20}};
  Run *run = new_run(PATTERN_HALO, 3, 300);
  SkewTiming *timing = run->trace->original;

  for (guint32 location = 0; location < timing->n_locations; location++)
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] +=
          timing->times[location][event] > timing->start + 200 * MS ? 500 * MS : 0;
  skew_timing_seal(timing);

  g_auto(Trial) trial = try_clocks(run, faults, "");
  assert_text(dup_models(&trial), "reference drift drift");
  g_assert_cmpint(measure_accuracy(run, trial.truth, trial.correction->timing, NULL).gap_ns, <,
                  1000);
}

static void
test_violations_within_a_host_give_its_processes_clocks(void)
{
  const FaultyClock faults[] = {{0}, {0}, {MS}, {2 * MS}, {3 * MS}, {3 * MS}};
  Run *run = new_run(PATTERN_HALO, 3, 200);
  g_auto(Trial) trial = {run, run_restamp(run, faults, TRUE)};

  correct(&trial, "");
  assert_text(dup_models(&trial), "reference offset offset offset");
  g_assert_cmpstr(trial.clocks[2].name, ==, "Process 3");
  g_assert_cmpstr(trial.clocks[3].name, ==, "node2");
  assert_true_run(&trial);

  correct(&trial, "--clock-per host");
  g_assert_cmpuint(trial.correction->clocks->clocks.len, ==, 3);
  correct(&trial, "--clock-per process");
  assert_text(dup_models(&trial), "reference right offset offset offset offset");
}

/* The workers of a farm never talk to each other, so only the master shows that they disagree. */
static void
test_processes_of_a_host_may_disagree_through_a_third(void)
{
  const FaultyClock faults[] = {{0}, {0}, {MS}, {2 * MS}, {-MS}, {3 * MS}};
  Run *run = new_run(PATTERN_FARM, 3, 200);
  g_auto(Trial) trial = {run, run_restamp(run, faults, TRUE)};

  correct(&trial, "");
  assert_text(dup_models(&trial), "reference right offset offset offset offset");
  assert_true_run(&trial);
}

static void
test_the_reference_and_a_shift_keep_their_own_times(void)
{
  const FaultyClock faults[] = {{0}, {3 * MS, 40}, {-MS}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_HALO, 3, 200), faults, "--reference node1");
  const SkewTiming *recorded = trial.run->trace->original;
  guint32 last = recorded->n_events[0] - 1;

  assert_text(dup_models(&trial), "drift reference drift");
  g_assert_cmpint(trial.correction->timing->times[2][last], ==, recorded->times[2][last]);
  assert_true_run(&trial);

  correct(&trial, "--shift node2=5ms --logical none");
  assert_text(dup_models(&trial), "reference drift manual");
  g_assert_cmpint(trial.correction->timing->times[5][last], ==, recorded->times[5][last] + 5 * MS);
  g_autoptr(SkewCorrection) by_hand =
      run_correct(trial.run, "--shift node2=5ms --align none --logical none");
  g_assert_cmpint(by_hand->timing->times[5][last], ==, recorded->times[5][last] + 5 * MS);
  g_assert_cmpint(by_hand->timing->times[2][last], ==, recorded->times[2][last]);
}

static void
test_a_one_way_link_assumes_a_latency_and_says_so(void)
{
  const FaultyClock faults[] = {{0}, {-3 * MS, 30, 50000, 1}, {DAY, -50}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_PIPELINE, 3, 600), faults, "");
  g_autofree char *caveats = dup_caveats(&trial);

  assert_true_run(&trial);
  g_assert_cmpint(trial.clocks[2].offset.low_ns, ==, SKEW_OPEN_LOW);
  g_assert_cmpint(trial.clocks[2].offset.high_ns, <, DAY + MS);
  assert_contains(caveats, "The messages of node1, node2 run mostly one way.");
}

static void
test_a_slow_one_way_link_is_left_and_points_to_drift(void)
{
  const FaultyClock faults[] = {{0}, {20 * MS}}, perfect[2] = {0};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), faults, "");
  g_auto(Trial) sound = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), perfect, "");

  g_assert_true(timings_match(trial.correction->timing, trial.run->trace->original));
  assert_contains_text(dup_summary(&trial), "--align drift");
  g_assert_false(sound.correction->clocks->looks_skewed);
  correct(&trial, "--align drift");
  assert_true_run(&trial);
}

static void
test_a_slow_network_is_no_skew(void)
{
  for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(pattern);
    const FaultyClock perfect[4] = {0};
    g_auto(Trial) trial = try_clocks(
        run_new_simulated(random, (Simulation){pattern, 4, 2, 100, 200 * MS, 600000, TRUE}),
        perfect, "");

    g_assert_false(trial.correction->clocks->applied);
    g_assert_false(trial.correction->clocks->looks_skewed);
  }
}

static void
test_skew_beyond_doubt_is_corrected_without_a_violation(void)
{
  const FaultyClock faults[] = {{0}, {3 * DAY}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), faults, "");
  g_autoptr(Run) silent =
      run_new_sketch("a/0: 0 enter MPI_Init, 5000 leave MPI_Init, 9000 event\n"
                     "b/1: 72000000002000 enter MPI_Init, 72000000005000 leave MPI_Init");
  g_autoptr(Run) bare = run_new_sketch("a/0: 1000 send 1, 2000 send 1\n"
                                       "b/1: 86400000001100 recv 0, 86400000002100 recv 0");

  assert_true_run(&trial);
  g_assert_true(trial.correction->clocks->looks_skewed);
  silent->trace->regions.at[0].role = SKEW_REGION_COMMUNICATION;
  g_autoptr(SkewCorrection) started = run_correct(silent, ""), joined = run_correct(bare, "");
  g_assert_cmpint(ABS(started->timing->times[1][1] - 5000), <, MS);
  g_assert_cmpint(ABS(joined->timing->times[1][0] - 1100), <, 2000);
}

static void
assert_messages_are_joined(guint32 n_messages, gint64 pause, gint64 skew)
{
  g_autoptr(GString) text = g_string_new("a/0: 0 event");

  for (guint32 i = 1; i <= n_messages; i++)
    g_string_append_printf(text, ", %" G_GINT64_FORMAT " send 1", i * pause);
  for (guint32 i = 1; i <= n_messages; i++)
    g_string_append_printf(text, "%s %" G_GINT64_FORMAT " recv 0",
                           i > 1 ? "," : "\nb/1:", i * pause + 100 + skew);
  g_autoptr(Run) run = run_new_sketch(text->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  for (guint32 i = 1; i <= n_messages; i++)
    g_assert_cmpint(ABS(correction->timing->times[1][i - 1] - i * pause), <, 10000);
}

static void
test_a_few_messages_show_a_skew_of_any_size(void)
{
  const gint64 skews[] = {30000 * MS, DAY, 30 * DAY, 7300 * DAY};

  for (guint32 n = 1; n <= 12; n++)
    for (gint64 pause = 1000; pause <= 1000 * MS; pause *= 1000)
      for (gsize i = 0; i < 2 * G_N_ELEMENTS(skews); i++)
        assert_messages_are_joined(n, pause, i % 2 ? skews[i / 2] : -skews[i / 2]);
}

/* The receiver stalls in its first call, and so is late for all other messages. */
static void
test_a_stall_in_a_receive_is_no_skew(void)
{
  for (guint i = 0; i < 24; i++) {
    gint64 stall = 11000 * MS << i % 3, ahead = i / 3 % 2 * 3 * MS;
    g_autoptr(GString) text = g_string_new("a/0: 0 event");
    guint n = 1 + i / 6 * 4;

    for (guint j = 1; j <= n; j++)
      g_string_append_printf(text, ", %" G_GINT64_FORMAT " send 1", j * MS);
    g_string_append_printf(text, "\nb/1: %" G_GINT64_FORMAT " enter idle", ahead);
    for (guint j = 1; j <= n; j++) {
      gint64 time = ahead + stall + j * 1000;
      g_string_append_printf(text, ", %" G_GINT64_FORMAT " recv 0", time);
      if (j == 1)
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " leave idle", time + 100);
    }
    g_autoptr(Run) run = run_new_sketch(text->str);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");

    g_assert_false(correction->clocks->applied);
  }
}

/* The last of three hosts in a chain takes its messages up to 20 ms late. */
static void
test_an_irregular_link_shows_a_skew_of_days(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) first = g_string_new("a/0: 0 event"), second = g_string_new("\nb/1: 0 event"),
                     third = g_string_new("\nc/2: 259200000000000 event");

  for (gint64 time = 30 * MS; time < 3000 * MS; time += 30 * MS) {
    g_string_append_printf(first, ", %" G_GINT64_FORMAT " send 1", time);
    g_string_append_printf(second,
                           ", %" G_GINT64_FORMAT " enter idle, %" G_GINT64_FORMAT
                           " recv 0, %" G_GINT64_FORMAT " leave idle, %" G_GINT64_FORMAT " send 2",
                           time - MS, time + g_rand_int_range(random, 2000, 3000), time + 4000,
                           time + 5000);
    g_string_append_printf(third, ", %" G_GINT64_FORMAT " recv 1",
                           time + 3 * DAY + g_rand_int_range(random, 7000, 20 * MS));
  }
  g_string_append_printf(first, "%s%s", second->str, third->str);
  g_autoptr(Run) run = run_new_sketch(first->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpint(ABS(correction->timing->times[2][0]), <, 2 * MS);
}

static void
test_no_latency_soaks_up_a_skew_of_days(void)
{
  g_autoptr(GString) sends = g_string_new("a/0: 0 event"),
                     receives = g_string_new("\nb/1: 259200000000000 event");

  for (gint64 time = MS; time < 1000 * MS; time += MS) {
    g_string_append_printf(sends, ", %" G_GINT64_FORMAT " send 1", time);
    g_string_append_printf(receives, ", %" G_GINT64_FORMAT " recv 0", time + 3 * DAY + 2000);
  }
  g_autoptr(Run) run = run_new_sketch(g_string_append(sends, receives->str)->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpint(ABS(correction->timing->times[1][1] - MS - 2000), <, 2000);
}

static void
test_a_host_that_nothing_is_known_of_is_not_moved(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 send 1, 3000 recv 1, 90000 event\n"
                                      "b/1: 500 recv 0, 500 send 0\n"
                                      "c/2: 7000000000000 event, 7000000002000 event\n"
                                      "e/3: 40000 event, 50000 event");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_auto(GStrv) caveats = skew_clocks_dup_caveats(correction->clocks, run->trace);

  g_assert_cmpint(ABS(correction->timing->times[1][0] - 2000), <, 1000);
  assert_times(correction->timing, 2, "7000000000000 7000000002000");
  assert_times(correction->timing, 3, "40000 50000");
  assert_contains(caveats[0], "Nothing relates c, e to a");
}

/* The middle of the bounds is 1.5 s from the truth. */
static void
test_loose_bounds_move_a_clock_no_further_than_they_must(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 100000 send 1, 200000 send 2, 3000000000 recv 1, 3000000000 recv 2\n"
                     "b/1: 35000 recv 0, 40000 send 0, 3000000000 event\n"
                     "c/2: 50000000 recv 0, 60000000 send 0");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_auto(GStrv) caveats = skew_clocks_dup_caveats(correction->clocks, run->trace);

  g_assert_cmpint(ABS(correction->timing->times[1][0] - 101000), <=, 2000);
  g_assert_cmpint(correction->timing->times[1][2] - correction->timing->times[1][0], ==,
                  3000000000 - 35000);
  assert_times(correction->timing, 2, "50000000 60000000");
  g_assert_cmpint(correction->clocks->clocks.at[2].model, ==, SKEW_CLOCK_UNDETERMINED);
  assert_contains(caveats[0], "The clocks of b, c could not be determined.");
}

static void
test_one_barrier_aligns_its_members_however_long_they_wait(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 begin, 3000010000 barrier\n"
                                      "b/1: 3000070000 begin, 3000080000 barrier\n"
                                      "c/2: 2000 begin, 3000410000 barrier");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  for (guint32 i = 1; i < 3; i++)
    g_assert_cmpint(ABS(correction->timing->times[i][1] - 3000010000), <, 1000);
}

static void
test_a_line_over_a_step_says_that_it_does_not_fit(void)
{
  const FaultyClock faults[] = {{0}, {MS, 20, .steps = {{0.5, 4 * MS}}}};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_HALO, 2, 300), faults, "--align drift");

  assert_contains_text(dup_caveats(&trial), "The model does not fit");
  g_assert_cmpint(trial.clocks[1].likely_error_ns, ==, SKEW_UNDETERMINED);
  g_assert_cmpint(trial.clocks[1].offset.low_ns, ==, SKEW_OPEN_LOW);
  g_assert_cmpint(trial.clocks[1].offset.high_ns, ==, SKEW_OPEN_HIGH);
  trial.correction->clocks->converged = FALSE;
  assert_contains_text(dup_caveats(&trial), "did not converge");
}

/* Takes the run, whose true times were edited. */
static void
assert_no_step(Run *run)
{
  const FaultyClock faults[] = {{0}, {MS}, {-2 * MS}};

  skew_timing_seal(run->trace->original);
  g_auto(Trial) trial = try_clocks(run, faults, "");
  assert_text(dup_models(&trial), "reference offset offset");
  assert_true_run(&trial);
}

/* MPI opens a connection with its first message. */
static void
test_a_slow_first_message_is_no_step(void)
{
  Run *run = new_run(PATTERN_HALO, 3, 100);

  for (guint32 location = 2; location < 4; location++)
    for (guint32 event = 0; event <= run->trace->locations.at[location].sends.at[0].event; event++)
      run->trace->original->times[location][event] -= 40 * MS;
  assert_no_step(run);
}

static void
test_late_exits_from_the_last_collective_are_no_step(void)
{
  Run *run = new_run(PATTERN_COLLECTIVES, 3, 100);
  SkewTiming *timing = run->trace->original;

  for (guint32 location = 2; location < 4; location++)
    for (guint32 event = timing->n_events[location] - 2; event < timing->n_events[location];
         event++)
      timing->times[location][event] += 40 * MS;
  assert_no_step(run);
}

static void
test_a_clock_may_step_any_number_of_times(void)
{
  const FaultyClock perfect[3] = {0};
  Run *run = new_run(PATTERN_HALO, 3, 1200);
  g_auto(Trial) trial = {run, run_restamp(run, perfect, FALSE)};
  SkewTiming *timing = run->trace->original;
  gint64 period = (timing->end - timing->start) / 41 + 1;

  for (guint32 location = 2; location < 4; location++)
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] +=
          (timing->times[location][event] - timing->start) / period * 2 * MS;
  skew_timing_seal(timing);
  correct(&trial, "");
  g_assert_cmpuint(trial.clocks[1].steps.len, ==, 40);
  g_assert_cmpuint(trial.clocks[0].steps.len + trial.clocks[2].steps.len, ==, 0);
  g_assert_cmpint(measure_accuracy(run, trial.truth, trial.correction->timing, NULL).error_ns, <,
                  3000);
}

static void
test_a_sampled_trace_may_step_every_few_messages(void)
{
  const FaultyClock perfect[2] = {0};
  Run *run = new_run(PATTERN_HALO, 2, 12000);
  g_auto(Trial) trial = {run, run_restamp(run, perfect, FALSE)};
  SkewTiming *timing = run->trace->original;
  gint64 period = (timing->end - timing->start) / 501 + 1;

  for (guint32 location = 2; location < 4; location++)
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] +=
          (timing->times[location][event] - timing->start) / period * MS / 5;
  skew_timing_seal(timing);
  correct(&trial, "");
  g_assert_cmpuint(trial.clocks[1].steps.len, >, 475);
  g_assert_cmpint(measure_accuracy(run, trial.truth, trial.correction->timing, NULL).error_ns, <,
                  3000);
}

static void
test_a_leap_may_dwarf_a_sampled_run(void)
{
  for (int i = 1; i < 6; i++) {
    const FaultyClock faults[] = {{0}, {-MS, .steps = {{i / 6.0, DAY >> (3 * (i - 1))}}}};
    g_auto(Trial) trial = try_clocks(new_run(PATTERN_HALO, 2, 6000 + 500 * i), faults, "");

    g_assert_cmpuint(trial.clocks[0].steps.len, ==, 0);
    g_assert_cmpuint(trial.clocks[1].steps.len, ==, 1);
    assert_true_run(&trial);
  }
}

static void
test_kairas_barriers_alone_align_the_clocks(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 0 begin, 1000 net-barrier\nb/1: 7000000 begin, 7001000 net-barrier");
  g_autoptr(SkewCorrection) correction = run_correct(run, "--logical none");

  assert_times(correction->timing, 1, "0 1000");
  g_assert_cmpuint(correction->clocks->clocks.at[1].n_collectives, ==, 1);
}

static void
test_contradictory_messages_are_named_and_drag_no_clock(void)
{
  const FaultyClock faults[] = {{0}, {3 * MS, 40}};
  Run *run = new_run(PATTERN_FARM, 2, 500);
  const SkewEndpoints *receives = &run->trace->locations.at[2].receives;
  gint64 *times = run->trace->original->times[2];

  /* A worker that waits for its task gets it, three times, before it has asked. */
  for (guint32 i = 100; i < 400; i += 100)
    for (guint32 event = receives->at[i].event - 3; event <= receives->at[i].event; event++)
      times[event] -= 66000;
  g_auto(Trial) trial = try_clocks(run, faults, "--logical none");
  g_autofree char *caveats = dup_caveats(&trial);

  assert_text(dup_models(&trial), "reference drift");
  assert_true_run(&trial);
  g_assert_cmpuint(trial.correction->clocks->n_contradictions, ==, 3);
  assert_contains(caveats, "• receive on Process 2 (event ");
}

static void
test_many_clocks_meet_in_barriers(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree FaultyClock *faults = dup_faulty_clocks(random, FAULT_DRIFT, 100);
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_COLLECTIVES, 100, 300), faults, "");
  assert_true_run(&trial);
}

static void
test_chance_makes_no_steps_among_many_clocks(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(101);
  Run *run = run_new_simulated(random, (Simulation){PATTERN_HALO, 300, 2, 45, MS});
  g_autofree FaultyClock *faults = dup_faulty_clocks(random, FAULT_DRIFT, 300);
  g_auto(Trial) trial = try_clocks(run, faults, "");

  assert_true_run(&trial);
  for (guint32 i = 0; i < trial.correction->clocks->clocks.len; i++)
    g_assert_cmpuint(trial.correction->clocks->clocks.at[i].steps.len, ==, 0);
}

static void
test_a_trace_that_is_hardly_checked_is_not_called_consistent(void)
{
  const FaultyClock none[2] = {0};
  g_auto(Trial) whole = try_clocks(run_new_sketch("a/0: 10 send 1\nb/1: 20 recv 0"), none, "");
  g_auto(Trial) holed =
      try_clocks(run_new_sketch("a/0: 10 send 1, 30 send 1 tag=1\nb/1: 20 recv 0"), none, "");

  assert_contains_text(dup_summary(&whole), "is consistent");
  assert_contains_text(dup_summary(&holed), "may still be wrong");
  const FaultyClock ahead[] = {{0}, {20 * MS}};
  g_auto(Trial) skewed = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), ahead, "");
  skewed.run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION]++;
  correct(&skewed, "");
  assert_contains_text(dup_summary(&skewed), "may still be wrong. The run looks skewed");
  correct(&holed, "--shift b=1s");
  assert_contains_text(dup_summary(&holed),
                       "by hand were made. Not all of the trace could be checked");
}

static void
test_the_summary_blames_the_clock_that_differs_from_most(void)
{
  const FaultyClock first[] = {{-40 * MS}, {0}, {MS / 2}, {0}},
                    last[] = {{0}, {0}, {2 * MS}, {40 * MS}}, none[4] = {0};
  g_auto(Trial) reference = try_clocks(new_run(PATTERN_HALO, 4, 100), first, "");
  g_auto(Trial) other = try_clocks(new_run(PATTERN_HALO, 4, 100), last, "");
  g_auto(Trial) by_hand = try_clocks(new_run(PATTERN_HALO, 4, 100), none, "--shift node2=1s");

  assert_text(dup_summary(&reference), "node0 is 40.0\u00a0ms behind most other clocks.");
  assert_text(dup_summary(&other), "node3 is 40.0\u00a0ms ahead. node2 is off too.");
  assert_text(dup_summary(&by_hand), "node2 is set forward by 1.00\u00a0s by hand. The recorded "
                                     "trace is consistent, so only shifts by hand were made.");
}

static void
test_a_sentence_sums_a_clock_up(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 event");
  SkewClockStep steps[] = {{410 * MS + 1000, 3 * MS}};
  SkewClock list[] = {{"node0"},
                      {"node2", .model = SKEW_CLOCK_DRIFT, .offset = {0, 3100000}, .drift_ppm = 42,
                       .steps = {steps, 1}}};
  SkewClocks clocks = {{list, 2}};
  g_autofree char *sentence = skew_clock_dup_sentence(&clocks, 1, run->trace, run->trace->original);
  g_auto(GStrv) parts = g_strsplit(sentence, "\u00a0", -1);

  assert_text(g_strjoinv("~", parts), "node2 is 3.10~ms ahead and gains 42.0~µs a second; its "
                                      "clock jumped forward by 3.00~ms at 410~ms.");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, -2000, 7000}),
              "−2.00 µs to 7.00 µs");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, DAY - 2000, DAY + 2000}),
              "1 d ± 2.00 µs");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, SKEW_OPEN_LOW, 7000}),
              "at most 7.00 µs");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(the_map_of_curves_gives_their_times_and_violations);
  ADD_TEST(each_clock_gets_the_simplest_model);
  ADD_TEST(the_prior_on_drift_yields_to_evidence);
  ADD_TEST(a_short_burst_invents_no_drift);
  ADD_TEST(steps_are_found_with_their_times_and_sizes);
  ADD_TEST(several_clocks_may_step_several_times);
  ADD_TEST(a_step_among_the_first_messages_is_no_contradiction);
  ADD_TEST(a_stall_of_all_hosts_is_no_step);
  ADD_TEST(violations_within_a_host_give_its_processes_clocks);
  ADD_TEST(processes_of_a_host_may_disagree_through_a_third);
  ADD_TEST(the_reference_and_a_shift_keep_their_own_times);
  ADD_TEST(a_one_way_link_assumes_a_latency_and_says_so);
  ADD_TEST(a_slow_one_way_link_is_left_and_points_to_drift);
  ADD_TEST(a_slow_network_is_no_skew);
  ADD_TEST(skew_beyond_doubt_is_corrected_without_a_violation);
  ADD_TEST(a_few_messages_show_a_skew_of_any_size);
  ADD_TEST(a_stall_in_a_receive_is_no_skew);
  ADD_TEST(an_irregular_link_shows_a_skew_of_days);
  ADD_TEST(no_latency_soaks_up_a_skew_of_days);
  ADD_TEST(a_host_that_nothing_is_known_of_is_not_moved);
  ADD_TEST(loose_bounds_move_a_clock_no_further_than_they_must);
  ADD_TEST(one_barrier_aligns_its_members_however_long_they_wait);
  ADD_TEST(a_line_over_a_step_says_that_it_does_not_fit);
  ADD_TEST(a_slow_first_message_is_no_step);
  ADD_TEST(late_exits_from_the_last_collective_are_no_step);
  ADD_TEST(a_clock_may_step_any_number_of_times);
  ADD_TEST(a_sampled_trace_may_step_every_few_messages);
  ADD_TEST(a_leap_may_dwarf_a_sampled_run);
  ADD_TEST(kairas_barriers_alone_align_the_clocks);
  ADD_TEST(contradictory_messages_are_named_and_drag_no_clock);
  ADD_TEST(many_clocks_meet_in_barriers);
  ADD_TEST(chance_makes_no_steps_among_many_clocks);
  ADD_TEST(a_trace_that_is_hardly_checked_is_not_called_consistent);
  ADD_TEST(the_summary_blames_the_clock_that_differs_from_most);
  ADD_TEST(a_sentence_sums_a_clock_up);
  return g_test_run();
}
