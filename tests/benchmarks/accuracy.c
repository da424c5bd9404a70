/* Prints how close the default correction comes to the truth, as the table in docs/clock-fit.md.
 * Arguments: [SEEDS [PATTERN FAULT [HOSTS ROUNDS]]]; with a pattern it describes each run instead.
 */
#include "analysis/clock-text.h"
#include "model/violations.h"
#include "support/simulation.h"

#include <locale.h>

typedef struct {
  Accuracy accuracy;
  gboolean left; /* the faulty trace was consistent, and so was not changed */
  guint n_intervals, n_missed;
} Outcome;

/* Whether the true error of each clock lies in the interval that the fit reports. */
static void
test_intervals(const SkewCorrection *correction, const FaultyClock *clocks, const SkewTiming *truth,
               Outcome *outcome)
{
  for (guint32 i = 1; i < correction->clocks->clocks.len; i++) {
    const SkewClock *clock = &correction->clocks->clocks.at[i];
    FaultyClock own = clocks[clock->host], reference = clocks[0];
    own.steps[0].size_ns = reference.steps[0].size_ns = 0;
    gint64 time = clock->offset.time - reference.offset_ns;
    time = clock->offset.time - faulty_clock_get_error(&reference, truth, time);
    gint64 error =
        faulty_clock_get_error(&own, truth, time) - faulty_clock_get_error(&reference, truth, time);
    outcome->n_intervals++;
    outcome->n_missed += error < clock->offset.low_ns || error > clock->offset.high_ns;
  }
}

static Outcome
try_seed(Simulation simulation, Fault fault, guint seed, gboolean verbose)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed * 100 + simulation.pattern * 10 + fault);
  g_autoptr(Run) run = run_new_simulated(random, simulation);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, fault, simulation.n_hosts);
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  gint64 start = g_get_monotonic_time();
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  Outcome outcome = {measure_accuracy(run, truth, correction->timing, clocks),
                     !correction->clocks->applied};

  if (!outcome.left)
    test_intervals(correction, clocks, truth, &outcome);
  if (verbose) {
    g_autofree char *summary =
        skew_clocks_dup_summary(correction->clocks, run->trace, correction->timing);
    g_print("seed %u: error %.1f µs, gap %.1f µs, %u intervals missed, %.2f s. %s\n", seed,
            (double)outcome.accuracy.error_ns / 1000, (double)outcome.accuracy.gap_ns / 1000,
            outcome.n_missed, (double)(g_get_monotonic_time() - start) / 1e6, summary);
  }
  return outcome;
}

static int
compare_errors(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

typedef struct {
  guint n_runs, n_left, n_intervals, n_missed;
} Totals;

static void
print_cell(Simulation simulation, Fault fault, guint n_seeds, Totals *totals)
{
  g_autofree gint64 *errors = g_new0(gint64, n_seeds);
  gint64 gap = 0;
  guint n = 0;

  for (guint seed = 1; seed <= n_seeds; seed++) {
    Outcome outcome = try_seed(simulation, fault, seed, FALSE);
    totals->n_runs++;
    totals->n_left += outcome.left;
    totals->n_intervals += outcome.n_intervals;
    totals->n_missed += outcome.n_missed;
    if (!outcome.left) {
      errors[n++] = outcome.accuracy.error_ns;
      gap = MAX(gap, outcome.accuracy.gap_ns);
    }
  }
  qsort(errors, n, sizeof *errors, compare_errors);
  gint64 median = errors[n / 2], worst = errors[n ? n - 1 : 0];
  g_print(" %.1f / %.1f / %.1f |", (double)median / 1000, (double)worst / 1000, (double)gap / 1000);
}

static guint
find_name(const char *const *names, guint n, const char *name)
{
  for (guint i = 0; i < n; i++)
    if (g_str_equal(names[i], name))
      return i;
  g_error("There is no pattern or fault “%s”", name);
}

static guint
get_count(int argc, char **argv, int index, guint otherwise)
{
  return index < argc ? MAX(g_ascii_strtoull(argv[index], NULL, 10), 1) : otherwise;
}

int
main(int argc, char **argv)
{
  setlocale(LC_CTYPE, "");
  guint n_seeds = get_count(argc, argv, 1, 20);
  Simulation simulation = {.n_hosts = get_count(argc, argv, 4, 8),
                           .n_per_host = 2,
                           .n_rounds = get_count(argc, argv, 5, 1000),
                           .work_ns = 1000000};
  Totals totals = {0};

  if (argc > 3) {
    simulation.pattern = find_name(pattern_names, N_PATTERNS, argv[2]);
    for (guint seed = 1; seed <= n_seeds; seed++)
      try_seed(simulation, find_name(fault_names, N_FAULTS, argv[3]), seed, TRUE);
    return 0;
  }

  g_print("Median error / worst error / worst gap, in µs\n\n| |");
  for (Fault fault = 0; fault < N_FAULTS; fault++)
    g_print(" %s |", fault_names[fault]);
  g_print("\n|---|---|---|---|---|---|---|\n");
  for (simulation.pattern = 0; simulation.pattern < N_PATTERNS; simulation.pattern++) {
    g_print("| %s |", pattern_names[simulation.pattern]);
    for (Fault fault = 0; fault < N_FAULTS; fault++)
      print_cell(simulation, fault, n_seeds, &totals);
    g_print("\n");
  }
  g_print("\n%u of %u runs showed no violation and were left. The truth lay outside %u of %u "
          "intervals.\n",
          totals.n_left, totals.n_runs, totals.n_missed, totals.n_intervals);
  return 0;
}
