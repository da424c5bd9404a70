/* Steps of clocks where the evidence is as poor as real programs leave it. */
#include "support/recordings.h"

#include <math.h>

#define MS G_GINT64_CONSTANT(1000000)

/* The step is found on its own clock, and no other takes it for a drift. */
static void
assert_step_is_found(Run *run, guint32 host, double phase, gint64 size_ns, gint64 tolerance_ns)
{
  g_autofree FaultyClock *clocks = g_new0(FaultyClock, run->trace->hosts.len);

  for (guint32 i = 0; i < run->trace->hosts.len; i++)
    clocks[i] = (FaultyClock){i * MS, i % 2 ? 90 : -90};
  clocks[host].steps[0].phase = phase;
  clocks[host].steps[0].size_ns = size_ns;
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  Accuracy accuracy = measure_accuracy(run, truth, correction->timing, clocks);

  g_test_message("host %u steps by %" G_GINT64_FORMAT " at %.2f", host, size_ns, phase);
  SKEW_FOR_EACH (clock, &correction->clocks->clocks) {
    g_assert_cmpuint(clock->steps.len, ==, clock->host == host);
    g_assert_cmpfloat(fabs(clock->drift_ppm), <, 1500);
    SKEW_FOR_EACH (step, &clock->steps)
      g_assert_cmpint(ABS(step->size_ns - size_ns), <, tolerance_ns);
  }
  g_assert_cmpuint(correction->clocks->n_contradictions, ==, 0);
  g_assert_cmpint(accuracy.error_ns, <, tolerance_ns);
  g_assert_cmpint(accuracy.gap_ns, <, tolerance_ns);
}

static void
test_a_step_in_a_recording_is_found_on_its_clock(void)
{
  for (Recording recording = 0; recording < N_RECORDINGS; recording++) {
    for (guint i = 0; i < 4; i++) {
      g_autoptr(Run) run = run_new_recorded(recording);
      assert_step_is_found(run, i / 2, 0.55 + 0.05 * i, i % 2 ? -8 * MS : 8 * MS,
                           recording == RECORDING_PYTORCH ? MS : MS / 10);
    }
  }
}

/* Four processes pass messages around a ring for 2 s, and none is seen to wait. The main thread of
 * each sleeps between two barriers, and a helper ends early. */
static Run *
new_ring_of_threads(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int i = 0; i < 4; i++) {
    g_string_append_printf(text,
                           "node%d/%d: 0 event, %d begin, 200020000 barrier, 200030000 event, "
                           "2300000000 event, %d000 begin, 2300030000 barrier\n",
                           i, i, 200000000 - 1000 * i, 2300010 - i);
    g_string_append_printf(text, "node%d/%d: 210000000 event", i, i);
    for (gint64 time = 211 * MS; time < 2200 * MS; time += 2 * MS)
      g_string_append_printf(text, ", %" G_GINT64_FORMAT " send %d, %" G_GINT64_FORMAT " recv %d",
                             time - g_rand_int_range(random, 0, 500000), (i + 1) % 4,
                             time + g_rand_int_range(random, 2000, 500000), (i + 3) % 4);
    g_string_append_printf(text, "\nnode%d/%d: 220000000 event, 230000000 event\n", i, i);
  }
  return run_new_sketch(g_strchomp(text->str));
}

static void
test_a_leap_that_only_bounds_show_is_found(void)
{
  for (guint i = 0; i < 8; i++) {
    g_autoptr(Run) run = new_ring_of_threads();
    assert_step_is_found(run, i % 4, 0.3 + 0.05 * i, (2000 * MS) << i, MS);
  }
}

static void
test_threads_that_miss_a_step_back_stay_on_their_sides(void)
{
  const gint64 sizes[] = {-300 * MS, -1500 * MS, -3600000 * MS};

  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(Run) run = new_ring_of_threads();
    FaultyClock clocks[4] = {[2].steps = {{0.15, sizes[i]}}};
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");

    for (guint32 location = 0; location < truth->n_locations; location++)
      for (guint32 event = 0; event < truth->n_events[location]; event++)
        g_assert_cmpint(
            ABS(correction->timing->times[location][event] - truth->times[location][event]), <, MS);
  }
}

/* Restamps the run with those clocks, and corrects it with the defaults. */
static Accuracy
measure_correction(Run *run, const FaultyClock *clocks)
{
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  return measure_accuracy(run, truth, correction->timing, clocks);
}

/* Two processes pass 30 messages one way, or to and fro. Some take longer by that much. */
static Run *
new_exchange(gboolean is_two_way, int first_slow, int n_slow, gint64 delay)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GString *lines[] = {g_string_new("node0/0: 0 event"), g_string_new("\nnode1/1: 0 event")};
  gint64 time = 0;

  for (int i = 0; i < 30 << is_two_way; i++) {
    int from = is_two_way * i % 2, round = (i >> is_two_way) - first_slow;
    gint64 sent = time + g_rand_int_range(random, 50 * MS, 150 * MS);
    g_string_append_printf(lines[from], ", %" G_GINT64_FORMAT " send %d", sent, !from);
    g_string_append_printf(lines[!from], ", %" G_GINT64_FORMAT " enter idle", time + MS);
    time = sent + g_rand_int_range(random, 2000, 3000) + (round >= 0 && round < n_slow) * delay;
    g_string_append_printf(lines[!from],
                           ", %" G_GINT64_FORMAT " recv %d, %" G_GINT64_FORMAT " leave idle", time,
                           from, time + 100);
  }
  Run *run = run_new_sketch(g_string_append(lines[0], lines[1]->str)->str);
  for (int i = 0; i < 2; i++)
    g_string_free(lines[i], TRUE);
  return run;
}

static void
test_a_leap_before_the_last_few_messages_is_found(void)
{
  g_autoptr(Run) run = new_exchange(FALSE, 0, 0, 0);
  FaultyClock clocks[2] = {[1] = {-MS, .steps = {{0.82, 90000 * MS}}}};

  g_assert_cmpint(measure_correction(run, clocks).error_ns, <, MS / 10);
}

static void
test_a_few_messages_that_time_out_alike_are_no_step(void)
{
  for (int i = 0; i < 8; i++) {
    int n_slow = 2 + i / 4;
    g_autoptr(Run) run = new_exchange(i % 2, i / 2 % 2 * (30 - n_slow), n_slow, 200 * MS);
    FaultyClock clocks[2] = {[1] = {-MS}};
    g_assert_cmpint(measure_correction(run, clocks).error_ns, <, MS / 10);
  }
}

/* Four hosts of two processes meet in barriers or rooted collectives every 100 ms or so. */
static gint64
get_worst_error(const FaultyClock *fault, guint n_runs)
{
  gint64 worst = 0;

  for (guint seed = 0; seed < n_runs; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){seed % 2 ? PATTERN_ROOTED : PATTERN_COLLECTIVES, 4,
                                               2, 60, 100 * MS, 1500});
    FaultyClock clocks[4] = {{0}, {MS}, {-MS}, {2 * MS}};
    clocks[1 + seed % 3] = *fault;
    Accuracy accuracy = measure_correction(run, clocks);
    worst = MAX(worst, MAX(accuracy.error_ns, accuracy.gap_ns));
  }
  return worst;
}

static void
test_a_step_back_within_a_round_keeps_a_hosts_processes_in_order(void)
{
  g_assert_cmpint(get_worst_error(&(FaultyClock){.steps = {{0.5, -70 * MS}}}, 60), <, MS / 10);
}

static void
test_a_small_step_back_is_told_from_a_leap_back_over_it(void)
{
  FaultyClock fault = {.steps = {{0.3, -90 * MS}, {0.7, -20000 * MS}}};
  g_assert_cmpint(get_worst_error(&fault, 60), <, MS / 10);
}

/* Some of them show the step in their stamps, and the others have the same stamps twice. */
static void
test_sixteen_processes_of_a_host_cross_a_step_back_together(void)
{
  for (guint seed = 0; seed < 5 * N_PATTERNS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){seed % N_PATTERNS, 4, 16, 40, 100 * MS, 1500});
    FaultyClock clocks[4] = {{0}, {MS}, {-MS}, {2 * MS}};
    clocks[seed % 3].steps[0].phase = g_rand_double_range(random, 0.3, 0.7);
    clocks[seed % 3].steps[0].size_ns = -g_rand_int_range(random, 30, 250) * MS;
    Accuracy accuracy = measure_correction(run, clocks);
    g_test_message("seed %u", seed);
    g_assert_cmpint(MAX(accuracy.error_ns, accuracy.gap_ns), <, MS / 10);
  }
}

static void
add_honesty(Run *run, const FaultyClock *clocks, Honesty *honesty)
{
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  measure_honesty(run, correction, clocks, truth, honesty);
}

static void
test_the_bounds_allow_for_steps_of_the_reference_that_cancel(void)
{
  Honesty honesty = {0};

  for (guint seed = 0; seed < 40; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_PIPELINE, 5, 1, 100, 500 * MS, 1500});
    double phase = g_rand_double_range(random, 0.3, 0.7);
    gint64 size = (seed % 2 ? 20 : -20) * MS;
    add_honesty(run,
                (FaultyClock[5]){{.steps = {{phase, size}, {phase + 0.012, -size}}}, {MS}, {-MS}},
                &honesty);
  }
  g_assert_cmpuint(honesty.n_outside, ==, 0);
  g_assert_cmpuint(honesty.n_samples, >, 1000);
}

/* A process that has no message near the step may cross it an event early or late. */
static void
test_the_bounds_allow_for_a_process_on_the_wrong_side_of_a_step_back(void)
{
  Honesty honesty = {0};

  for (guint seed = 0; seed < 25; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_RANDOM, 3, 16, 40, 100 * MS, 1500});
    add_honesty(run, (FaultyClock[3]){{.steps = {{0.5, -95 * MS}}}, {MS}, {-MS}}, &honesty);
  }
  g_assert_cmpuint(honesty.n_outside, ==, 0);
  g_assert_cmpuint(honesty.n_samples, >, 1000);
}

/* It reorders a few messages among the host's processes, as clocks of their own would. */
static void
test_a_step_back_that_no_stamp_shows_does_not_divide_its_host(void)
{
  for (guint seed = 0; seed < 40; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_HALO, 4, 16, 40, 400 * MS, 1500});
    FaultyClock clocks[4] = {{0}, {MS}, {-MS}, {.steps = {{0.5, -20 * MS}}}};
    skew_timing_unref(run_restamp(run, clocks, FALSE));
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_assert_cmpuint(correction->clocks->clocks.len, ==, 4);
  }
}

static void
test_a_process_with_a_clock_of_its_own_keeps_it_beside_a_step_back(void)
{
  for (guint seed = 0; seed < 6; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_COLLECTIVES, 4, 16, 100, 4 * MS, 1500});
    FaultyClock clocks[64] = {0};
    for (int i = 16; i < 32; i++)
      clocks[i] = (FaultyClock){i == 20 ? -3 * MS : 0, .steps = {{0.5, seed % 2 ? -MS : -9 * MS}}};
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, TRUE);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_assert_cmpuint(correction->clocks->clocks.len, ==, 3 + 16);
    g_assert_cmpint(measure_accuracy(run, truth, correction->timing, NULL).error_ns, <, MS / 10);
  }
}

/* As when two daemons fight over the clock of a virtual machine. */
static void
test_hundreds_of_leaps_back_are_no_jitter(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run =
      run_new_simulated(random, (Simulation){PATTERN_COLLECTIVES, 3, 2, 1200, 4 * MS, 1500});
  g_autoptr(SkewTiming) truth = run_restamp(run, (FaultyClock[3]){0}, FALSE);
  SkewTiming *timing = run->trace->original;

  for (guint32 location = 2; location < 4; location++)
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] -=
          1000 * MS * CLAMP((truth->times[location][event] - truth->start) / (15 * MS) - 5, 0, 300);
  skew_timing_seal(timing);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpuint(correction->clocks->clocks.at[1].steps.len, ==, 300);
  g_assert_cmpint(measure_accuracy(run, truth, correction->timing, NULL).error_ns, <, MS / 10);
}

/* Of 60 runs with clocks that do not drift, those in which one is said to, and by far. */
static guint
count_drifts(Simulation simulation, const FaultyClock *clocks)
{
  guint n = 0;

  for (guint seed = 0; seed < 60; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = run_new_simulated(random, simulation);
    skew_timing_unref(run_restamp(run, clocks, FALSE));
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    gboolean drifts = FALSE;
    SKEW_FOR_EACH (clock, &correction->clocks->clocks)
      drifts |= fabs(clock->drift_ppm) > 1000;
    n += drifts;
  }
  return n;
}

/* Only the bounds of four messages and the host's one long pause show it. */
static void
test_a_leap_near_the_end_of_a_polling_pipeline_is_rarely_a_drift(void)
{
  Simulation simulation = {PATTERN_PIPELINE, 4, 2, 30, 1000 * MS, 1500, FALSE, TRUE};
  FaultyClock clocks[4] = {{0}, {MS, .steps = {{0.88, 9000 * MS}}}, {-MS}};
  g_assert_cmpuint(count_drifts(simulation, clocks), <=, 1);
}

static void
test_two_leaps_within_a_round_are_no_drift(void)
{
  FaultyClock clocks[4] = {{0}, {MS, .steps = {{0.4, 6000 * MS}, {0.407, 4000 * MS}}}, {-MS}};
  g_assert_cmpuint(count_drifts((Simulation){PATTERN_ROOTED, 4, 2, 100, 100 * MS, 1500}, clocks),
                   ==, 0);
}

/* Until the step is placed, a message of its round can seem to come too early. */
static void
test_no_latency_gives_way_to_a_step_in_a_mesh(void)
{
  for (guint seed = 0; seed < 30; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_MESH, 7, 1, 100, 1000 * MS, 24000, TRUE});
    FaultyClock clocks[7] = {[4].steps = {{0.4, 1000 * MS}}};
    g_assert_cmpint(measure_correction(run, clocks).error_ns, <, MS / 10);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_step_in_a_recording_is_found_on_its_clock);
  ADD_TEST(a_leap_that_only_bounds_show_is_found);
  ADD_TEST(threads_that_miss_a_step_back_stay_on_their_sides);
  ADD_TEST(a_leap_before_the_last_few_messages_is_found);
  ADD_TEST(a_few_messages_that_time_out_alike_are_no_step);
  ADD_TEST(a_step_back_within_a_round_keeps_a_hosts_processes_in_order);
  ADD_TEST(a_small_step_back_is_told_from_a_leap_back_over_it);
  ADD_TEST(sixteen_processes_of_a_host_cross_a_step_back_together);
  ADD_TEST(the_bounds_allow_for_steps_of_the_reference_that_cancel);
  ADD_TEST(the_bounds_allow_for_a_process_on_the_wrong_side_of_a_step_back);
  ADD_TEST(a_step_back_that_no_stamp_shows_does_not_divide_its_host);
  ADD_TEST(a_process_with_a_clock_of_its_own_keeps_it_beside_a_step_back);
  ADD_TEST(hundreds_of_leaps_back_are_no_jitter);
  ADD_TEST(a_leap_near_the_end_of_a_polling_pipeline_is_rarely_a_drift);
  ADD_TEST(two_leaps_within_a_round_are_no_drift);
  ADD_TEST(no_latency_gives_way_to_a_step_in_a_mesh);
  return g_test_run();
}
