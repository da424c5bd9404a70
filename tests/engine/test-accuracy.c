/* A quick, seeded part of the accuracy benchmark: programs with stragglers, on fast and slow
 * networks, for minutes. */
#include "support/simulation.h"
#include "sync/fit/gathering.h"

#define MS G_GINT64_CONSTANT(1000000)

typedef struct {
  Accuracy before, after;
  gboolean applied;
} Outcome;

static Outcome
try_run(GRand *random, Simulation simulation, Fault fault, Honesty *honesty)
{
  g_autoptr(Run) run = run_new_simulated(random, simulation);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, fault, simulation.n_hosts);
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  Outcome outcome = {measure_accuracy(run, truth, run->trace->original, clocks),
                     measure_accuracy(run, truth, correction->timing, clocks),
                     correction->clocks->applied};

  g_test_message("%s, %s, %u hosts, %u rounds, latency %" G_GINT64_FORMAT
                 ": error %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", gap %" G_GINT64_FORMAT,
                 pattern_names[simulation.pattern], fault_names[fault], simulation.n_hosts,
                 simulation.n_rounds, simulation.latency_ns, outcome.before.error_ns,
                 outcome.after.error_ns, outcome.after.gap_ns);
  g_assert_true(correction->clocks->converged);
  if (outcome.applied)
    measure_honesty(run, correction, clocks, truth, honesty);
  return outcome;
}

static void
test_production_runs_come_back_within_a_few_latencies(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(41);
  Honesty honesty = {0};

  for (guint i = 0; i < 3 * N_PATTERNS; i++) {
    Simulation simulation = {i % N_PATTERNS, 4, 2, 400, 500 * MS, i % 2 ? 2000 : 50000, TRUE};
    Outcome outcome = try_run(random, simulation, FAULT_DAEMON + i / N_PATTERNS, &honesty);

    g_assert_true(outcome.applied);
    g_assert_cmpint(outcome.after.error_ns, <, 3 * simulation.latency_ns);
    g_assert_cmpint(outcome.after.gap_ns, <, 2 * simulation.latency_ns);
    g_assert_cmpuint(honesty.n_steps, ==, honesty.n_true_steps);
  }
  g_assert_cmpuint(honesty.n_true_steps, >=, N_PATTERNS);
  g_assert_cmpuint(honesty.n_outside, ==, 0);
}

static Outcome
try_steps_among_polling_receivers(Pattern pattern, guint32 seed, Honesty *honesty)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed * 1000 + pattern * 20 + FAULT_STEPS);
  return try_run(random, (Simulation){pattern, 4, 2, 200, 2000 * MS, 1500, TRUE, TRUE}, FAULT_STEPS,
                 honesty);
}

/* Seconds may pass before a message shows that a clock has stepped, and a first fit may give the
 * step to the other clocks. */
static void
test_steps_among_polling_receivers_stay_with_their_clocks(void)
{
  Honesty honesty = {0};

  for (guint seed = 1; seed <= 100; seed++)
    g_assert_cmpint(try_steps_among_polling_receivers(PATTERN_RANDOM, seed, &honesty).after.gap_ns,
                    <, MS / 10);
  g_assert_cmpuint(honesty.n_outside, ==, 0);
}

static void
test_a_few_rows_show_a_step_near_the_end_of_a_run(void)
{
  const guint32 seeds[] = {455, 560, 852};
  Honesty honesty = {0};

  for (gsize i = 0; i < G_N_ELEMENTS(seeds); i++)
    g_assert_cmpint(
        try_steps_among_polling_receivers(PATTERN_COLLECTIVES, seeds[i], &honesty).after.error_ns,
        <, 20000);
  g_assert_cmpuint(honesty.n_steps, ==, honesty.n_true_steps);
}

/* Steps go unseen at the ends of a run, in pairs that cancel, and where no receiver is seen to
 * wait. */
static void
test_the_truth_is_within_the_bounds_where_steps_go_unseen(void)
{
  const struct {
    Pattern pattern;
    guint32 seed;
  } cases[] = {{PATTERN_MESH, 1},      {PATTERN_MESH, 5},        {PATTERN_MESH, 14},
               {PATTERN_MESH, 19},     {PATTERN_MESH, 36},       {PATTERN_PIPELINE, 5},
               {PATTERN_PIPELINE, 12}, {PATTERN_PIPELINE, 25},   {PATTERN_PIPELINE, 41},
               {PATTERN_ROOTED, 7},    {PATTERN_COLLECTIVES, 30}};
  Honesty honesty = {0};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    try_steps_among_polling_receivers(cases[i].pattern, cases[i].seed, &honesty);
    g_assert_cmpuint(honesty.n_outside, ==, 0);
  }
  g_assert_cmpuint(honesty.n_samples, >, 1000);
}

/* They have too many observations for an exact solution in each round. */
static void
test_long_runs_come_back_within_a_few_latencies(void)
{
  const struct {
    Pattern pattern;
    Fault fault;
    guint32 seed;
  } cases[] = {
      /* The drift hides which message each Waitall waited for. */
      {PATTERN_MESH, FAULT_DRIFT, 1121},
      /* All curves can bend together, and leave the delays as they are. */
      {PATTERN_COLLECTIVES, FAULT_DAEMON, 2067},
      /* The straggler hardly waits for the broadcast, but the other process of its host does. */
      {PATTERN_ROOTED, FAULT_DAEMON, 1147},
      /* A clock bends just before another's step. */
      {PATTERN_PIPELINE, FAULT_STEPS, 1049},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(cases[i].seed);
    Honesty honesty = {0};
    Outcome outcome =
        try_run(random, (Simulation){cases[i].pattern, 8, 2, 2000, 700 * MS, 1500, TRUE},
                cases[i].fault, &honesty);

    g_assert_cmpint(outcome.after.error_ns, <, 6000);
    g_assert_cmpint(outcome.after.gap_ns, <, 6000);
    g_assert_cmpuint(honesty.n_steps, ==, honesty.n_true_steps);
  }
}

/* What one clock does there seems to happen to all behind it, and the equations are
 * ill-conditioned. */
static void
test_long_chains_of_clocks_keep_their_steps_apart(void)
{
  const struct {
    Pattern pattern;
    guint n_hosts;
    guint32 seed;
  } cases[] = {{PATTERN_HALO, 32, 1009}, {PATTERN_PIPELINE, 64, 1049}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(cases[i].seed);
    Honesty honesty = {0};
    Outcome outcome = try_run(
        random, (Simulation){cases[i].pattern, cases[i].n_hosts, 2, 500, 700 * MS, 1500, TRUE},
        FAULT_STEPS, &honesty);

    g_assert_cmpint(outcome.after.error_ns, <, 6000);
    g_assert_cmpint(outcome.after.gap_ns, <, 6000);
    g_assert_cmpuint(honesty.n_outside, ==, 0);
    /* Some may lie before the first message reaches the end of a pipeline. */
    g_assert_cmpuint(honesty.n_steps, >, 20);
    g_assert_cmpuint(honesty.n_steps, <=, honesty.n_true_steps);
  }
}

/* In each of these the search has a wrong turn to take. */
static void
test_hard_runs_come_back_within_a_latency_or_two(void)
{
  const struct {
    Simulation simulation;
    Fault fault;
    guint32 seed;
    gint64 limit_ns;
  } cases[] = {
      /* A handful of receivers that waited measure a latency that nothing else shows. */
      {{PATTERN_HALO, 8, 2, 1000, 300 * MS, 50000, TRUE}, FAULT_OFFSET, 1000, 25000},
      /* A knot in the gap that a step leaves may run backwards. To mend that, all clocks stood
         still. */
      {{PATTERN_STENCIL, 8, 2, 1000, 300 * MS, 50000, TRUE}, FAULT_STEPS, 5089, 25000},
      /* A latency of milliseconds would explain a slew just as well. */
      {{PATTERN_MESH, 8, 2, 1000, 300 * MS, 50000, TRUE}, FAULT_SLEW, 1128, 50000},
      /* A clock can follow its neighbour's step and come back. */
      {{PATTERN_MESH, 8, 2, 2000, 700 * MS, 1500, TRUE}, FAULT_STEPS, 4129, 3000},
      /* Nothing but the prior holds a clock and the latency of its link apart. */
      {{PATTERN_COLLECTIVES, 8, 2, 2000, 700 * MS, 1500, TRUE}, FAULT_DAEMON, 6067, 2000},
      /* The straggler's host is slewed, so that all others seem late for a while. */
      {{PATTERN_COLLECTIVES, 8, 2, 300, 2000 * MS, 1500, TRUE, TRUE}, FAULT_SLEW, 1068, 15000},
      /* Nothing in a chain objects to a latency of 100 ms. */
      {{PATTERN_PIPELINE, 8, 2, 300, 2000 * MS, 1500, TRUE, TRUE}, FAULT_STEPS, 5049, 15000},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(cases[i].seed);
    Honesty honesty = {0};
    Outcome outcome = try_run(random, cases[i].simulation, cases[i].fault, &honesty);

    g_assert_cmpint(outcome.after.error_ns, <, cases[i].limit_ns);
    g_assert_cmpint(outcome.after.gap_ns, <, cases[i].limit_ns);
    g_assert_cmpuint(honesty.n_outside, ==, 0);
    /* Between rounds of seconds, a small step looks like a slew. */
    if (!cases[i].simulation.polls || cases[i].fault != FAULT_STEPS)
      g_assert_cmpuint(honesty.n_steps, ==, honesty.n_true_steps);
  }
}

/* The divisor is that of its rounds. */
static void
assert_mixed_run_comes_back_right(guint32 number, Pattern pattern, guint divisor)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(MIXED_SEED + number);
  Simulation simulation = draw_simulation(random, pattern);
  Honesty honesty = {0};

  simulation.n_rounds /= divisor;
  Outcome outcome = try_run(random, simulation, g_rand_int_range(random, 0, N_FAULTS), &honesty);
  g_assert_cmpint(outcome.after.error_ns, <, 3 * simulation.latency_ns);
  g_assert_cmpint(outcome.after.gap_ns, <, 3 * simulation.latency_ns);
  g_assert_cmpuint(honesty.n_steps, ==, honesty.n_true_steps);
  g_assert_cmpuint(honesty.n_outside, ==, 0);
}

/* Runs of the benchmark's setting "mixed" on which a naive fit is off by half a millisecond or
 * more. */
static void
test_hard_mixed_runs_come_back_right(void)
{
  const guint32 numbers[] = {
      78,   510,  750,  /* all clocks stand still, which shortens every delay */
      282,  736,  1081, /* a host's locations disagree on where it was set back */
      1377, 1760, 2944, /* the same */
      409,  929,  1905, /* a worker's step back looks like a step forward of the master */
      1295, 1947, 2275, /* a part of a long step back lies just before it */
      499,  1683, 2323,
      2459,             /* a clock that drifts away from a straggler's passes for a slow network */
      566,              /* a single row that only seems to be waited for measures the latency */
      3198, 3830, 4683, /* the first search takes a wrong turn */
      226,  1674, 4130, /* a receiver polls, and is further ahead than any message is early */
      3498,             /* only a step back shows that the clocks of a pipeline are bad */
  };

  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
    assert_mixed_run_comes_back_right(numbers[i], numbers[i] % N_PATTERNS, 1);
}

/* The same kind of runs with fewer rounds. */
static void
test_hard_short_runs_come_back_right(void)
{
  const struct {
    guint32 number, divisor;
    Pattern pattern;
  } cases[] = {
      {23147, 3, PATTERN_COLLECTIVES}, /* a step back lies partly in the segment before it */
      {23350, 3, PATTERN_MESH},        /* a message within a host seems to take 60 ms */
      {82414, 2, PATTERN_MESH},        /* the latency of one link can soak up 10 ms */
      {70042, 10, PATTERN_PIPELINE},   /* only the last two messages follow a leap */
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_mixed_run_comes_back_right(cases[i].number, cases[i].pattern, cases[i].divisor);
}

/* Clocks within 20 µs, on one-way links whose 24 µs of latency nothing else measures. */
static void
test_good_clocks_show_the_latency_of_a_one_way_chain(void)
{
  const guint32 numbers[] = {5066, 5082, 5439, 5666, 16698};

  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(MIXED_SEED + numbers[i]);
    Simulation simulation = draw_simulation(random, numbers[i] % N_PATTERNS);
    Outcome outcome =
        try_run(random, simulation, g_rand_int_range(random, 0, N_FAULTS), &(Honesty){0});

    g_assert_true(outcome.applied);
    g_assert_cmpint(outcome.after.error_ns, <, outcome.before.error_ns);
  }
}

/* On four hosts of two, each process polls for two senders of one host at once. */
static void
test_a_receiver_may_poll_for_several_senders_of_a_host(void)
{
  for (guint32 seed = 0; seed < 6; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Outcome outcome =
        try_run(random, (Simulation){PATTERN_MESH, 4, 2, 200, 1000 * MS, 1500, TRUE, TRUE},
                FAULT_DRIFT, &(Honesty){0});

    g_assert_cmpint(outcome.after.error_ns, <, 5000);
  }
}

static void
test_receivers_that_poll_align_their_clocks_too(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(44);

  for (guint i = 0; i < 2 * N_PATTERNS; i++) {
    Outcome outcome =
        try_run(random, (Simulation){i % N_PATTERNS, 6, 2, 200, 1000 * MS, 1500, TRUE, TRUE},
                i < N_PATTERNS ? FAULT_DRIFT : FAULT_DAEMON, &(Honesty){0});

    g_assert_cmpint(outcome.after.error_ns, <, 20000);
  }
}

static void
test_a_correction_never_leaves_a_run_further_from_the_truth(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(42);
  const Fault faults[] = {FAULT_SLIGHT, FAULT_SLIGHT, FAULT_OFFSET, FAULT_WANDER, FAULT_DAEMON};
  guint n_applied = 0;

  for (guint i = 0; i < 20 * N_PATTERNS; i++) {
    Simulation simulation = {i % N_PATTERNS,
                             g_rand_int_range(random, 2, 6),
                             g_rand_int_range(random, 1, 3) * 2,
                             1 << g_rand_int_range(random, 2, 7),
                             MS << g_rand_int_range(random, 3, 10),
                             1000 << g_rand_int_range(random, 0, 8),
                             g_rand_boolean(random)};
    Outcome outcome = try_run(random, simulation, faults[i % G_N_ELEMENTS(faults)], &(Honesty){0});

    n_applied += outcome.applied;
    g_assert_cmpint(outcome.after.error_ns, <=, outcome.before.error_ns);
  }
  g_assert_cmpuint(n_applied, >, 10 * N_PATTERNS);
}

static void
test_the_truth_is_within_the_likely_error_as_often_as_stated(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(43);
  const Fault faults[] = {FAULT_OFFSET, FAULT_DRIFT, FAULT_DAEMON};
  Honesty honesty = {0};

  for (guint i = 0; i < 9 * N_PATTERNS; i++)
    try_run(random, (Simulation){i % N_PATTERNS, 6, 2, 100, 200 * MS, 2000 << i % 5, i % 7 < 4},
            faults[i % G_N_ELEMENTS(faults)], &honesty);
  g_test_message("beyond %u of %u", honesty.n_further, honesty.n_determined);
  g_assert_cmpuint(honesty.n_determined, >, 200);
  g_assert_cmpfloat((double)honesty.n_further / honesty.n_determined, >, 0.01);
  g_assert_cmpfloat((double)honesty.n_further / honesty.n_determined, <, 0.1);
  g_assert_cmpuint(honesty.n_outside, ==, 0);
}

/* One message in 26 is the last of its call, and most are far from it. */
static void
test_a_halo_in_three_dimensions_comes_back_right(void)
{
  Honesty honesty = {0};

  for (guint32 seed = 1; seed <= 4; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Simulation simulation = {
        PATTERN_MESH, 32, 2, 300, seed % 2 ? 1400 * MS : 14 * MS, 1500, TRUE, .n_neighbours = 26};
    Outcome outcome = try_run(random, simulation, seed % 2 ? FAULT_DAEMON : FAULT_DRIFT, &honesty);

    g_assert_cmpint(outcome.after.error_ns, <, 3 * simulation.latency_ns);
    g_assert_cmpint(outcome.after.gap_ns, <, 20000);
  }
  g_assert_cmpuint(honesty.n_steps + honesty.n_outside, ==, 0);
}

static void
test_the_sample_does_not_grow_with_the_messages_of_a_call(void)
{
  static const guint halos[][2] = {{2, 26}, {26, 1}, {26, 2}};
  SkewFitParameters parameters = skew_fit_parameters_get_default(1000 * MS);

  for (guint i = 0; i < 2 * G_N_ELEMENTS(halos); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){PATTERN_MESH, 64, 1, 200, MS, .has_straggler = TRUE,
                                               .n_neighbours = halos[i / 2][0], halos[i / 2][1]});
    guint32 *clock_of = g_new0(guint32, 64);
    for (guint32 location = 0; location < 64; location++)
      clock_of[location] = location;
    g_autoptr(SkewCurves) curves = skew_curves_new(run->trace, clock_of, 64);
    SkewObservations sample =
        skew_gather((SkewGatherer){run->trace, run->causality, curves, &parameters, i % 2})
            .observations;

    g_assert_cmpuint(run->causality->n_messages, >, 300000);
    g_assert_cmpuint(sample.len, >, 20000);
    g_assert_cmpuint(sample.len, <, 160000);
    gboolean has_pair[64][64] = {0};
    guint n_pairs = 0;
    SKEW_FOR_EACH (seen, &sample) {
      gboolean *has = &has_pair[seen->events[0].location][seen->events[1].location];
      n_pairs += !*has;
      *has = TRUE;
    }
    g_assert_cmpuint(n_pairs, ==, 64 * halos[i / 2][0]);
    g_free(sample.at);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(production_runs_come_back_within_a_few_latencies);
  ADD_TEST(steps_among_polling_receivers_stay_with_their_clocks);
  ADD_TEST(a_few_rows_show_a_step_near_the_end_of_a_run);
  ADD_TEST(the_truth_is_within_the_bounds_where_steps_go_unseen);
  ADD_TEST(long_runs_come_back_within_a_few_latencies);
  ADD_TEST(long_chains_of_clocks_keep_their_steps_apart);
  ADD_TEST(hard_runs_come_back_within_a_latency_or_two);
  ADD_TEST(hard_mixed_runs_come_back_right);
  ADD_TEST(hard_short_runs_come_back_right);
  ADD_TEST(good_clocks_show_the_latency_of_a_one_way_chain);
  ADD_TEST(a_receiver_may_poll_for_several_senders_of_a_host);
  ADD_TEST(receivers_that_poll_align_their_clocks_too);
  ADD_TEST(a_correction_never_leaves_a_run_further_from_the_truth);
  ADD_TEST(the_truth_is_within_the_likely_error_as_often_as_stated);
  ADD_TEST(a_halo_in_three_dimensions_comes_back_right);
  ADD_TEST(the_sample_does_not_grow_with_the_messages_of_a_call);
  return g_test_run();
}
