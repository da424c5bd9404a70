#include "analysis/clock-text.h"
#include "model/error.h"
#include "model/violations.h"
#include "support/simulation.h"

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
test_a_one_way_link_is_pressed_and_says_so(void)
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
test_a_consistent_trace_that_looks_skewed_points_to_drift(void)
{
  const FaultyClock faults[] = {{0}, {2 * DAY}}, perfect[2] = {0};
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), faults, "");
  g_auto(Trial) sound = try_clocks(new_run(PATTERN_PIPELINE, 2, 200), perfect, "");
  g_autofree char *summary =
      skew_clocks_dup_summary(trial.correction->clocks, trial.run->trace, trial.correction->timing);

  g_assert_true(timings_match(trial.correction->timing, trial.run->trace->original));
  assert_contains(summary, "--align drift");
  g_assert_false(sound.correction->clocks->looks_skewed);
  correct(&trial, "--align drift");
  assert_true_run(&trial);
}

static void
test_groups_that_never_communicate_start_together(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 send 1, 3000 recv 1, 90000 event\n"
                                      "b/1: 500 recv 0, 500 send 0\n"
                                      "c/2: 7000000000000 send 3, 7000000002000 recv 3\n"
                                      "d/3: 9000 recv 2, 9000 send 2\n"
                                      "e/4: 40000 event, 50000 event");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_auto(GStrv) caveats = skew_clocks_dup_caveats(correction->clocks, run->trace);

  assert_times(correction->timing, 1, "2000 2000");
  assert_times(correction->timing, 2, "1000 3000");
  assert_times(correction->timing, 3, "2000 2000");
  assert_times(correction->timing, 4, "40000 50000");
  assert_contains(caveats[0], "Nothing relates c, e to a.");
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
test_many_clocks_meet_at_hubs(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree FaultyClock *faults = dup_faulty_clocks(random, FAULT_DRIFT, 100);
  g_auto(Trial) trial = try_clocks(new_run(PATTERN_COLLECTIVES, 100, 300), faults, "");
  assert_true_run(&trial);
}

/* In this short run a few of the 600 links seem to have a floor in one direction only. */
static void
test_chance_floors_make_no_steps(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(101);
  Run *run = run_new_simulated(random, (Simulation){PATTERN_HALO, 300, 2, 45, MS});
  g_autofree FaultyClock *faults = dup_faulty_clocks(random, FAULT_DRIFT, 300);
  g_auto(Trial) trial = try_clocks(run, faults, "");

  assert_true_run(&trial);
  for (guint32 i = 0; i < trial.correction->clocks->clocks.len; i++)
    g_assert_cmpuint(trial.correction->clocks->clocks.at[i].steps.len, ==, 0);
}

static char *
dup_summary(const Trial *trial)
{
  return skew_clocks_dup_summary(trial->correction->clocks, trial->run->trace,
                                 trial->correction->timing);
}

static void
test_the_summary_blames_the_clock_that_differs_from_most(void)
{
  const FaultyClock first[] = {{-40 * MS}, {0}, {MS}, {0}}, last[] = {{0}, {0}, {MS}, {40 * MS}},
                    none[4] = {0};
  g_auto(Trial) reference = try_clocks(new_run(PATTERN_HALO, 4, 100), first, "");
  g_auto(Trial) other = try_clocks(new_run(PATTERN_HALO, 4, 100), last, "");
  g_auto(Trial) by_hand = try_clocks(new_run(PATTERN_HALO, 4, 100), none, "--shift node2=1s");

  assert_text(dup_summary(&reference), "node0 is 40.0\u00a0ms behind most other clocks.");
  assert_text(dup_summary(&other), "node3 is 40.0\u00a0ms ahead.");
  assert_text(dup_summary(&by_hand), "node2 is set forward by 1.00\u00a0s by hand. The recorded "
                                     "trace is consistent, so only shifts by hand were made.");
}

static void
test_a_sentence_sums_a_clock_up(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 event");
  SkewClockStep steps[] = {{410 * MS + 1000, 3 * MS}};
  SkewClock list[] = {
      {"node0"},
      {"node2", .model = SKEW_CLOCK_DRIFT, .offset = {0, 3100000}, 42, .steps = {steps, 1}}};
  SkewClocks clocks = {{list, 2}};
  g_autofree char *sentence = skew_clock_dup_sentence(&clocks, 1, run->trace, run->trace->original);
  g_auto(GStrv) parts = g_strsplit(sentence, "\u00a0", -1);

  assert_text(g_strjoinv("~", parts), "node2 is 3.10~ms ahead and gains 42.0~µs a second; its "
                                      "clock jumped forward by 3.00~ms at 410~ms.");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, -2000, 7000}),
              "−2.00 µs to 7.00 µs");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, DAY - 2000, DAY + 2000}),
              "1.00 d ± 2.00 µs");
  assert_text(skew_clock_dup_interval_text((SkewClockSample){0, 0, SKEW_OPEN_LOW, 7000}),
              "at most 7.00 µs");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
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
  ADD_TEST(a_one_way_link_is_pressed_and_says_so);
  ADD_TEST(a_consistent_trace_that_looks_skewed_points_to_drift);
  ADD_TEST(groups_that_never_communicate_start_together);
  ADD_TEST(kairas_barriers_alone_align_the_clocks);
  ADD_TEST(contradictory_messages_are_named_and_drag_no_clock);
  ADD_TEST(many_clocks_meet_at_hubs);
  ADD_TEST(chance_floors_make_no_steps);
  ADD_TEST(the_summary_blames_the_clock_that_differs_from_most);
  ADD_TEST(a_sentence_sums_a_clock_up);
  return g_test_run();
}
