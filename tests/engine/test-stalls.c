#include "analysis/faults/stalls.h"
#include "analysis/listings.h"
#include "support/simulation.h"

#define MS G_GINT64_CONSTANT(1000000)

static SkewStalls
find(const Run *run, const SkewTiming *timing)
{
  g_autoptr(SkewViolations) violations = skew_violations_new(run->causality, timing);
  return skew_stalls_find(run->trace, timing, violations);
}

static guint32
count(const Run *run, const SkewTiming *timing)
{
  SkewStalls stalls = find(run, timing);
  g_free(stalls.at);
  return stalls.len;
}

/* Stops the whole machine, `elapsed` into the run. */
static void
pause_run(Run *run, gint64 elapsed, gint64 length)
{
  SkewTiming *timing = run->trace->original;

  for (guint32 location = 0; location < timing->n_locations; location++)
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      if (timing->times[location][event] > timing->start + elapsed)
        timing->times[location][event] += length;
  skew_timing_seal(timing);
}

static Run *
new_run(GRand *random, Pattern pattern)
{
  return run_new_simulated(random, (Simulation){pattern, 4, 2, 300, 100000});
}

static gint64
get_length(const Run *run)
{
  return run->trace->original->end - run->trace->original->start;
}

static int
compare_times(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* The rule of the manual, on a sorted list of every moment of communication. */
static char *
dup_naive_stalls(const Run *run)
{
  const SkewTiming *timing = run->trace->original;
  g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GArray) silences = g_array_new(FALSE, FALSE, sizeof(gint64));
  GString *text = g_string_new(NULL);
  gint64 total = 0, sum = 0, usual = 0;

  for (guint32 i = 0; i < timing->n_locations; i++) {
    for (guint32 event = 0; event < timing->n_events[i]; event++) {
      SkewEventKind kind = run->trace->locations.at[i].kinds.at[event];
      if (kind != SKEW_EVENT_ENTER && kind != SKEW_EVENT_LEAVE)
        g_array_append_val(moments, timing->times[i][event]);
    }
  }
  g_array_sort(moments, compare_times);
  const gint64 *times = (const gint64 *)moments->data;
  for (guint i = 1; i < moments->len; i++)
    g_array_append_vals(silences, &(gint64){times[i] - times[i - 1]}, 1);
  g_array_sort(silences, compare_times);
  guint n = silences->len - SKEW_STALL_MAX_OUTLIERS;
  for (guint i = 0; i < n; i++)
    total += g_array_index(silences, gint64, i);
  while (2 * sum < total)
    sum += usual = g_array_index(silences, gint64, --n);
  for (guint i = 1; i < moments->len; i++)
    if (times[i] - times[i - 1] >= MAX(SKEW_STALL_FACTOR * usual, SKEW_STALL_MIN_NS))
      g_string_append_printf(text, "%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " ", times[i - 1],
                             times[i]);
  return g_string_free(text, FALSE);
}

static void
test_stalls_are_those_of_the_naive_rule(void)
{
  guint n_found = 0;

  for (guint32 seed = 0; seed < 120; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){seed % N_PATTERNS, 2 + seed % 11, 1 + seed % 3, 120,
                                               20000 << seed % 7});
    for (guint i = seed % 9; i > 0; i--)
      pause_run(run, (gint64)(g_rand_double_range(random, 0.2, 0.7) * (double)get_length(run)),
                (gint64)100000 << g_rand_int_range(random, 0, 12));
    g_autoptr(GString) found = g_string_new(NULL);
    const SkewTiming *timing = run->trace->original;
    SkewStalls stalls = find(run, timing);
    for (guint32 i = 0; i < stalls.len; i++)
      g_string_append_printf(found, "%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " ",
                             skew_timing_get(timing, stalls.at[i].from),
                             skew_timing_get(timing, stalls.at[i].to));
    assert_text(dup_naive_stalls(run), found->str);
    n_found += stalls.len;
    g_free(stalls.at);
  }
  g_assert_cmpuint(n_found, >, 60);
}

static void
test_regular_phases_of_work_are_no_stalls(void)
{
  for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(pattern);
    g_autoptr(Run) run = run_new_simulated(random, (Simulation){pattern, 8, 4, 12, 5000 * MS});
    g_assert_cmpuint(count(run, run->trace->original), ==, 0);
  }
}

static void
test_a_few_phases_in_a_range_of_time_are_no_stalls(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run = new_run(random, 0);
  gint64 length = get_length(run);

  for (int i = 3; i > 0; i--)
    pause_run(run, length * i / 4, 500 * MS);
  g_assert_cmpuint(count(run, run->trace->original), ==, 3);
  run->trace->part.to_ns = get_length(run);
  g_assert_cmpuint(count(run, run->trace->original), ==, 0);
}

static guint
count_steps(const SkewCorrection *correction)
{
  guint n = 0;
  for (guint32 i = 0; i < correction->clocks->clocks.len; i++)
    n += correction->clocks->clocks.at[i].steps.len;
  return n;
}

static void
test_a_correction_leaves_a_stall_and_takes_it_for_no_step(void)
{
  static const Pattern patterns[] = {PATTERN_HALO, PATTERN_FARM, PATTERN_COLLECTIVES,
                                     PATTERN_STENCIL, PATTERN_RANDOM};
  static const Fault faults[] = {FAULT_OFFSET, FAULT_DRIFT, FAULT_STEP, FAULT_SETBACK};

  for (guint32 seed = 0; seed < 120; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = new_run(random, patterns[seed % G_N_ELEMENTS(patterns)]);
    Fault fault = faults[seed % G_N_ELEMENTS(faults)];
    gint64 elapsed = get_length(run) / 3,
           length = (gint64[]){8 * MS, 200 * MS, 30000 * MS}[seed % 3];
    g_autofree FaultyClock *clocks = dup_faulty_clocks(random, fault, 4);

    pause_run(run, elapsed, length);
    /* A step comes well after the stall. */
    for (guint host = 0; host < 4; host++)
      clocks[host].steps[0].phase = (double)(2 * elapsed + length) / (double)get_length(run);
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    SkewStalls stalls = find(run, correction->timing);

    g_test_message("seed %u", seed);
    g_assert_cmpuint(count_steps(correction), ==, fault >= FAULT_STEP);
    g_assert_cmpuint(stalls.len, ==, 1);
    gint64 true_length = skew_stall_get_ticks(stalls.at[0], truth);
    g_assert_cmpint(true_length, >=, length);
    /* The reference clock's own drift stays. */
    g_assert_cmpint(ABS(skew_stall_get_ticks(stalls.at[0], correction->timing) - true_length), <,
                    length / 9000 + 10000);
    g_assert_cmpint(measure_accuracy(run, truth, correction->timing, clocks).gap_ns, <, 10000);
    g_free(stalls.at);
  }
}

static void
test_neither_a_clock_nor_a_gap_is_a_stall(void)
{
  static const char *const options[] = {"", "--align none --logical slc",
                                        "--align none --logical clc"};

  for (guint32 seed = 0; seed < 24; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = new_run(random, seed % 4 < 2 ? PATTERN_HALO : PATTERN_COLLECTIVES);
    g_autofree FaultyClock *clocks =
        dup_faulty_clocks(random, seed % 2 ? FAULT_DRIFT : FAULT_LEAP, 4);
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
    g_autoptr(SkewCorrection) correction = run_correct(run, options[seed % 3]);

    g_test_message("seed %u", seed);
    g_assert_cmpuint(count(run, run->trace->original), ==, 0);
    g_assert_cmpuint(count(run, correction->timing), ==, 0);
  }
}

static void
test_the_table_says_who_waits_and_what_is_under_way(void)
{
  g_autoptr(GString) a = g_string_new("a/0: 0 event"), b = g_string_new("b/1: 0 event");

  for (int i = 1; i <= 20; i++) {
    g_string_append_printf(a, ", %d send 1", 100 * i);
    g_string_append_printf(b, ", %d recv 0", 100 * i + 10);
  }
  g_autofree char *sketch = g_strconcat(
      a->str, ", 3000 send 1, 3001 send 1, 3002 enter work, 9000000 leave work\n", b->str,
      ", 2500 enter idle, 5003001 recv 0, 5003002 recv 0, 5003003 leave idle", NULL);
  g_autoptr(Run) run = run_new_sketch(sketch);
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewTable) table = skew_listing_find("stalls")->make(&scope, NULL, NULL);
  const gint64 expected[] = {3001, 5003001, 5000000, 1, 2};
  SkewCell cells[G_N_ELEMENTS(expected)];

  g_assert_cmpuint(table->n_rows, ==, 1);
  skew_table_get_row(table, 0, cells);
  for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
    g_assert_cmpint(cells[i].integer, ==, expected[i]);
  scope.to = 3000;
  g_autoptr(SkewTable) earlier = skew_listing_find("stalls")->make(&scope, NULL, NULL);
  g_assert_cmpuint(earlier->n_rows, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(stalls_are_those_of_the_naive_rule);
  ADD_TEST(regular_phases_of_work_are_no_stalls);
  ADD_TEST(a_correction_leaves_a_stall_and_takes_it_for_no_step);
  ADD_TEST(neither_a_clock_nor_a_gap_is_a_stall);
  ADD_TEST(the_table_says_who_waits_and_what_is_under_way);
  ADD_TEST(a_few_phases_in_a_range_of_time_are_no_stalls);
  return g_test_run();
}
