/* What the default correction promises for any program on any clocks. */
#include "base/parallel.h"
#include "model/causality/violations.h"
#include "support/program.h"
#include "support/simulation.h"
#include "sync/aligned-times.h"
#include "sync/fit/parameters.h"
#include "sync/logical/logical-clock.h"

#include <math.h>

#define N_RUNS 120

static gint64
draw_length(GRand *random)
{
  return (gint64)pow(10, g_rand_double_range(random, 2, 16)) * (g_rand_boolean(random) ? 1 : -1);
}

/* From a handful of events to thousands, on clocks far worse than real ones. */
static Run *
new_faulty_run(GRand *random)
{
  guint n = g_rand_int_range(random, 1, 9);
  Run *run = run_new_random(
      random, (ProgramShape){n, 1 << g_rand_int_range(random, 0, 11), g_rand_boolean(random)});
  g_autofree FaultyClock *clocks = g_new0(FaultyClock, n);

  for (guint i = 0; i < n; i++) {
    clocks[i] =
        (FaultyClock){draw_length(random), g_rand_double_range(random, -3000, 3000),
                      g_rand_int_range(random, 0, 2) * 1e5, g_rand_double_range(random, 0, 5)};
    for (int j = 0; j < MAX_FAULTY_STEPS; j++) {
      clocks[i].steps[j].phase = g_rand_double(random);
      clocks[i].steps[j].size_ns = g_rand_int_range(random, 0, 10) ? 0 : draw_length(random);
    }
  }
  skew_timing_unref(run_restamp(run, clocks, g_rand_boolean(random)));
  return run;
}

static void
assert_same_times(const SkewTiming *a, const SkewTiming *b)
{
  g_assert_cmpint(a->start, ==, b->start);
  g_assert_true(timings_match(a, b));
}

static void
test_nothing_is_violated_and_all_keeps_its_order(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(31);
  guint n_faulty = 0;

  for (int i = 0; i < N_RUNS; i++) {
    g_autoptr(Run) run = new_faulty_run(random);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    SkewCheck check = skew_check(run->trace, run->causality, correction->timing);

    n_faulty += correction->clocks->applied;
    g_assert_cmpuint(check.message_violations, ==, 0);
    g_assert_cmpuint(check.collective_violations, ==, 0);
    g_assert_cmpuint(check.backward_steps, ==, 0);
  }
  g_assert_cmpuint(n_faulty, >, N_RUNS / 2);
}

static void
test_aligning_alone_turns_no_interval_round(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(32);

  for (int i = 0; i < N_RUNS / 2; i++) {
    g_autoptr(Run) run = new_faulty_run(random);
    g_autoptr(SkewCorrection) correction =
        run_correct(run, i % 2 ? "--logical none" : "--logical none --align drift");
    const SkewTiming *before = run->trace->original, *after = correction->timing;

    for (guint32 location = 0; location < before->n_locations; location++)
      for (guint32 event = 1; event < before->n_events[location]; event++)
        if (before->times[location][event] >= before->times[location][event - 1])
          g_assert_cmpint(after->times[location][event], >=, after->times[location][event - 1]);
  }
}

static void
test_a_consistent_trace_stays_and_so_does_a_corrected_one(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(33);

  for (int i = 0; i < N_RUNS / 3; i++) {
    g_autoptr(Run) sound =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 1, 9), 300, TRUE});
    g_autoptr(Run) run = new_faulty_run(random);
    g_autoptr(SkewCorrection) kept = run_correct(sound, ""), once = run_correct(run, "");

    assert_same_times(kept->timing, sound->trace->original);
    skew_timing_unref(run->trace->original);
    run->trace->original = skew_timing_ref(once->timing);
    run->trace->corrected_by = skew_settings_dup_options(once->settings);
    g_autoptr(SkewCorrection) twice = run_correct(run, "");
    assert_same_times(twice->timing, once->timing);
  }
}

static void
test_the_number_of_threads_changes_nothing(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(34);

  for (int i = 0; i < N_RUNS / 4; i++) {
    g_autoptr(Run) run = new_faulty_run(random);
    set_threads(1);
    g_autoptr(SkewCorrection) alone = run_correct(run, "");
    set_threads(g_rand_int_range(random, 2, 9));
    g_autoptr(SkewCorrection) together = run_correct(run, "");
    assert_same_times(alone->timing, together->timing);
  }
  set_threads(0);
}

static SkewSettings *
draw_settings(GRand *random, const Run *run)
{
  SkewSettings *settings = skew_settings_new();

  settings->align = g_rand_int_range(random, 0, 4) ? SKEW_ALIGN_AUTO
                                                   : g_rand_int_range(random, 0, SKEW_ALIGN_AUTO);
  settings->logical = g_rand_int_range(random, 0, SKEW_LOGICAL_CLC + 1);
  settings->min_delay_ns = g_rand_int_range(random, 0, 3) * 2000;
  settings->min_spacing_ns = g_rand_int_range(random, 0, 2);
  if (g_rand_int_range(random, 0, 3))
    skew_settings_set_shift(settings, run->trace->processes.at[0].name,
                            g_rand_int_range(random, 0, 100000));
  return settings;
}

static void
test_an_earlier_correction_changes_only_the_speed(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(36);
  guint n_fits_shared = 0, n_schedules_shared = 0;

  for (int i = 0; i < N_RUNS / 6; i++) {
    g_autoptr(Run) run = new_faulty_run(random);
    g_autoptr(SkewCorrection) previous = run_correct(run, "");

    for (int j = 0; j < 4; j++) {
      g_autoptr(SkewSettings) settings = draw_settings(random, run);
      g_autoptr(SkewCorrection) fresh =
          skew_correction_new(NULL, run->trace, run->causality, settings, NULL, NULL);
      SkewCorrection *next =
          skew_correction_new(previous, run->trace, run->causality, settings, NULL, NULL);

      assert_same_times(next->timing, fresh->timing);
      for (guint32 k = 0; fresh->clocks && k < fresh->clocks->clocks.len; k++)
        g_assert_cmpint(next->clocks->clocks.at[k].offset.error_ns, ==,
                        fresh->clocks->clocks.at[k].offset.error_ns);
      if (fresh->clocks)
        g_assert_cmpint(next->clocks->assumed_delay_ns, ==, fresh->clocks->assumed_delay_ns);
      n_fits_shared += next->clocks && next->aligned->fitted == previous->aligned->fitted;
      n_schedules_shared += next->schedule && next->schedule == previous->schedule;
      skew_correction_unref(previous);
      previous = next;
    }
  }
  g_assert_cmpuint(n_fits_shared, >, 5);
  g_assert_cmpuint(n_schedules_shared, >, 5);
}

static void
test_the_logical_clock_is_skipped_only_where_it_would_move_nothing(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(37);
  guint n_skipped = 0, n_consistent = 0;

  for (int i = 0; i < 4 * N_RUNS; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 5), 8, TRUE});
    g_autoptr(SkewTiming) timing = copy_timing(run->trace->original);
    g_autoptr(SkewSettings) settings = skew_settings_new();
    gint64 shift = g_rand_int_range(random, -1, 2) * (1 << g_rand_int_range(random, 0, 16));

    for (guint32 event = 0; event < timing->n_events[0]; event++)
      timing->times[0][event] += shift;
    skew_timing_seal(timing);
    SkewCheck check = skew_check(run->trace, run->causality, timing);
    n_consistent += skew_check_is_consistent(&check);
    g_assert_cmpint(skew_timing_has_slack(timing, run->causality, (SkewMinima){0}), ==,
                    skew_check_is_consistent(&check));

    settings->min_delay_ns = 1 << g_rand_int_range(random, 0, 12);
    settings->min_spacing_ns = g_rand_int_range(random, 0, 2) << g_rand_int_range(random, 0, 8);
    if (skew_logical_clock_is_needed(run->trace, run->causality, settings, timing))
      continue;
    g_autoptr(SkewSchedule) schedule = NULL;
    g_autoptr(SkewCheckpoints) checkpoints = NULL;
    g_autoptr(SkewTiming) moved = skew_run_logical_clock(
        run->trace, run->causality, settings, timing, &schedule, &checkpoints, NULL, NULL);
    assert_same_times(moved, timing);
    n_skipped++;
  }
  g_assert_cmpuint(n_skipped, >, N_RUNS / 4);
  g_assert_cmpuint(n_consistent, <, 4 * N_RUNS - N_RUNS / 4);
}

static void
test_a_trace_that_is_thinned_comes_out_as_true(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(39);
  const struct {
    Simulation simulation;
    Fault fault;
  } cases[] = {{{PATTERN_STENCIL, 8, 2, 4000, 100000}, FAULT_STEP},
               {{PATTERN_COLLECTIVES, 8, 2, 15000, 100000}, FAULT_DRIFT}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Run) run = run_new_simulated(random, cases[i].simulation);
    g_autofree FaultyClock *clocks = dup_faulty_clocks(random, cases[i].fault, 8);
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);

    g_assert_cmpuint(run->causality->n_links + run->causality->members.len, >,
                     4 * skew_fit_parameters_get_default(1).min_observations);
    set_threads(1);
    g_autoptr(SkewCorrection) alone = run_correct(run, "");
    set_threads(3);
    g_autoptr(SkewCorrection) together = run_correct(run, "");
    Accuracy accuracy = measure_accuracy(run, truth, together->timing, clocks);
    assert_same_times(alone->timing, together->timing);
    g_assert_cmpint(accuracy.error_ns, <, 3000);
    g_assert_cmpint(accuracy.gap_ns, <, 3000);
  }
  set_threads(0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(nothing_is_violated_and_all_keeps_its_order);
  ADD_TEST(aligning_alone_turns_no_interval_round);
  ADD_TEST(a_consistent_trace_stays_and_so_does_a_corrected_one);
  ADD_TEST(the_number_of_threads_changes_nothing);
  ADD_TEST(an_earlier_correction_changes_only_the_speed);
  ADD_TEST(the_logical_clock_is_skipped_only_where_it_would_move_nothing);
  ADD_TEST(a_trace_that_is_thinned_comes_out_as_true);
  return g_test_run();
}
