/* What the default correction promises for any program on any clocks. */
#include "model/parallel.h"
#include "model/violations.h"
#include "support/program.h"
#include "support/simulation.h"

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
    skew_parallel_set_threads(1);
    g_autoptr(SkewCorrection) alone = run_correct(run, "");
    skew_parallel_set_threads(g_rand_int_range(random, 2, 9));
    g_autoptr(SkewCorrection) together = run_correct(run, "");
    assert_same_times(alone->timing, together->timing);
  }
  skew_parallel_set_threads(0);
}

static void
test_the_band_holds_the_truth_all_along(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(35);

  for (int i = 0; i < 3 * N_PATTERNS; i++) {
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){i % N_PATTERNS, 3, 2, 300, 1000000});
    g_autofree FaultyClock *clocks = dup_faulty_clocks(random, i / N_PATTERNS, 3);
    clocks[0] = (FaultyClock){0};
    clocks[2].offset_ns = -10000000;
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");

    for (guint32 host = 1; host < 3; host++) {
      const SkewClock *clock = &correction->clocks->clocks.at[host];
      for (guint32 j = 0; j < clock->samples.len; j++) {
        gint64 error = faulty_clock_get_error(&clocks[host], truth, clock->samples.at[j].time);
        g_assert_cmpint(clock->samples.at[j].low_ns, <=, error);
        g_assert_cmpint(clock->samples.at[j].high_ns, >=, error);
      }
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(nothing_is_violated_and_all_keeps_its_order);
  ADD_TEST(aligning_alone_turns_no_interval_round);
  ADD_TEST(a_consistent_trace_stays_and_so_does_a_corrected_one);
  ADD_TEST(the_number_of_threads_changes_nothing);
  ADD_TEST(the_band_holds_the_truth_all_along);
  return g_test_run();
}
