/* Prints how close the default correction comes to the truth, as the tables in docs/clock-fit.md.
 * Arguments: [SEEDS [SETTING [PATTERN FAULT [HOSTS ROUNDS]]]]; with a pattern it describes each
 * run.
 */
#include "analysis/faults/clock-text.h"
#include "base/parallel.h"
#include "support/recordings.h"

#include <locale.h>

#define MS G_GINT64_CONSTANT(1000000)

typedef struct {
  const char *name;
  Simulation simulation;
  guint n_faults;
  Fault faults[N_FAULTS];
  gboolean is_recorded; /* its patterns are the recordings */
} Setting;

static const Setting settings[] = {
    {"short",
     {0, 8, 2, 1000, MS},
     6,
     {FAULT_OFFSET, FAULT_DRIFT, FAULT_WANDER, FAULT_STEP, FAULT_SETBACK, FAULT_LEAP}},
    {"long",
     {0, 8, 2, 2000, 700 * MS, 1500, TRUE},
     5,
     {FAULT_SLIGHT, FAULT_DRIFT, FAULT_DAEMON, FAULT_SLEW, FAULT_STEPS}},
    {"slow",
     {0, 8, 2, 1000, 300 * MS, 50000, TRUE},
     5,
     {FAULT_OFFSET, FAULT_DRIFT, FAULT_DAEMON, FAULT_SLEW, FAULT_STEPS}},
    {"polling",
     {0, 8, 2, 300, 2000 * MS, 1500, TRUE, TRUE},
     4,
     {FAULT_DRIFT, FAULT_DAEMON, FAULT_SLEW, FAULT_STEPS}},
    {"crowded", {0, 4, 16, 100, 4 * MS, 1500}, 3, {FAULT_STEP, FAULT_SETBACK, FAULT_LEAP}},
    {"recorded",
     {0},
     7,
     {FAULT_SLIGHT, FAULT_OFFSET, FAULT_DRIFT, FAULT_WANDER, FAULT_STEP, FAULT_SETBACK, FAULT_LEAP},
     TRUE},
};

typedef struct {
  Accuracy before, after;
  gint64 latency_ns;
  gboolean left; /* the faulty trace was consistent, and so was not changed */
  Honesty honesty;
} Outcome;

typedef struct {
  const Setting *setting; /* without one, each seed draws its simulation and its fault */
  Simulation simulation;
  Fault fault;
  gboolean verbose;
  Outcome *outcomes; /* [seed] */
} Cell;

static gboolean
try_seed(guint32 index, gpointer data, GError **error)
{
  const Cell *cell = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(
      cell->setting ? (index + 1) * 1000 + cell->simulation.pattern * 20 + cell->fault
                    : MIXED_SEED + index);
  Simulation simulation =
      cell->setting ? cell->simulation : draw_simulation(random, index % N_PATTERNS);
  Fault fault = cell->setting ? cell->fault : (Fault)g_rand_int_range(random, 0, N_FAULTS);
  g_autoptr(Run) run = cell->setting && cell->setting->is_recorded
                           ? run_new_recorded((Recording)simulation.pattern)
                           : run_new_simulated(random, simulation);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, fault, run->trace->hosts.len);
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  gint64 start = g_get_monotonic_time();
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  double seconds = (double)(g_get_monotonic_time() - start) / 1e6;
  Outcome *outcome = &cell->outcomes[index];

  *outcome = (Outcome){measure_accuracy(run, truth, run->trace->original, clocks),
                       measure_accuracy(run, truth, correction->timing, clocks),
                       simulation.latency_ns, !correction->clocks->applied};
  if (!outcome->left)
    measure_honesty(run, correction, clocks, truth, &outcome->honesty);
  if (cell->verbose) {
    g_autofree char *summary =
        skew_clocks_dup_summary(correction->clocks, run->trace, correction->timing);
    g_print("seed %u: error %.1f to %.1f µs, gap %.1f µs, %u of %u steps, %u outside, %.2f s. %s\n",
            index + 1, (double)outcome->before.error_ns / 1000,
            (double)outcome->after.error_ns / 1000, (double)outcome->after.gap_ns / 1000,
            outcome->honesty.n_steps, outcome->honesty.n_true_steps, outcome->honesty.n_outside,
            seconds, summary);
  }
  return TRUE;
}

static int
compare_errors(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

typedef struct {
  guint n_runs, n_left, n_worse, n_miscounted;
  Honesty honesty;
  SKEW_VECTOR(gint64) errors;
} Totals;

static void
add_outcome(Totals *totals, const Outcome *outcome)
{
  totals->n_runs++;
  totals->n_left += outcome->left;
  totals->n_worse += outcome->after.error_ns > outcome->before.error_ns;
  totals->n_miscounted += outcome->honesty.n_steps != outcome->honesty.n_true_steps;
  totals->honesty.n_samples += outcome->honesty.n_samples;
  totals->honesty.n_outside += outcome->honesty.n_outside;
  totals->honesty.n_determined += outcome->honesty.n_determined;
  totals->honesty.n_further += outcome->honesty.n_further;
  totals->honesty.n_undetermined += outcome->honesty.n_undetermined;
  if (!outcome->left)
    skew_vector_push(&totals->errors, outcome->after.error_ns);
}

static void
print_cell(Cell cell, guint n_seeds, Totals *totals)
{
  g_autofree Outcome *outcomes = cell.outcomes = g_new0(Outcome, n_seeds);
  guint32 first = totals->errors.len;
  gint64 gap = 0;

  skew_parallel_for(n_seeds, try_seed, &cell, NULL);
  for (guint i = 0; i < n_seeds; i++) {
    add_outcome(totals, &outcomes[i]);
    gap = outcomes[i].left ? gap : MAX(gap, outcomes[i].after.gap_ns);
  }
  gint64 *errors = totals->errors.at + first;
  guint32 n = totals->errors.len - first;
  if (!n) {
    g_print(" left |");
    return;
  }
  qsort(errors, n, sizeof *errors, compare_errors);
  gint64 median = errors[n / 2];
  g_print(" %.1f / %.1f / %.1f |", (double)median / 1000, (double)errors[n - 1] / 1000,
          (double)gap / 1000);
}

/* Frees them. */
static void
print_totals(Totals *totals)
{
  skew_vector_sort(&totals->errors, compare_errors);
  gint64 median = totals->errors.len ? totals->errors.at[totals->errors.len / 2] : 0;
  g_print(
      "Of %u runs, %u showed no violation and were left, %u came back worse, and %u with a wrong "
      "number of steps. The median error is %.1f µs. The truth lay outside %u of %u intervals, "
      "and beyond %u of %u likely errors. %u clocks were undetermined.\n",
      totals->n_runs, totals->n_left, totals->n_worse, totals->n_miscounted, (double)median / 1000,
      totals->honesty.n_outside, totals->honesty.n_samples, totals->honesty.n_further,
      totals->honesty.n_determined, totals->honesty.n_undetermined);
  g_free(totals->errors.at);
}

static const char *const *
get_pattern_names(const Setting *setting, guint *n)
{
  *n = setting->is_recorded ? N_RECORDINGS : N_PATTERNS;
  return setting->is_recorded ? recording_names : pattern_names;
}

static void
print_table(const Setting *setting, guint n_seeds)
{
  Simulation simulation = setting->simulation;
  Totals totals = {0};
  guint n_patterns;
  const char *const *names = get_pattern_names(setting, &n_patterns);

  g_print("\n| %s |", setting->name);
  for (guint i = 0; i < setting->n_faults; i++)
    g_print(" %s |", fault_names[setting->faults[i]]);
  g_print("\n|---|");
  for (guint i = 0; i < setting->n_faults; i++)
    g_print("---|");
  for (simulation.pattern = 0; simulation.pattern < n_patterns; simulation.pattern++) {
    g_print("\n| %s |", names[simulation.pattern]);
    for (guint i = 0; i < setting->n_faults; i++)
      print_cell((Cell){setting, simulation, setting->faults[i]}, n_seeds, &totals);
  }
  g_print("\n\n");
  print_totals(&totals);
}

static void
print_mixed(guint n_runs)
{
  g_autofree Outcome *outcomes = g_new0(Outcome, n_runs);
  Totals totals = {0};
  guint n_errors = 0, n_gaps = 0;
  Accuracy worst = {0};

  skew_parallel_for(n_runs, try_seed, &(Cell){.outcomes = outcomes}, NULL);
  for (const Outcome *outcome = outcomes; outcome < outcomes + n_runs; outcome++) {
    Accuracy after = outcome->left ? (Accuracy){0} : outcome->after;
    gint64 large = MS / 10 + 4 * outcome->latency_ns;
    add_outcome(&totals, outcome);
    n_errors += after.error_ns > large;
    n_gaps += after.gap_ns > large;
    worst = (Accuracy){MAX(worst.error_ns, after.error_ns), MAX(worst.gap_ns, after.gap_ns)};
  }
  g_print("\nmixed: beyond 100 µs and four latencies lie %u errors, up to %.1f ms, and %u gaps, up "
          "to %.1f ms.\n",
          n_errors, (double)worst.error_ns / MS, n_gaps, (double)worst.gap_ns / MS);
  print_totals(&totals);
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

static void
describe_runs(const Setting *setting, guint n_seeds, int argc, char **argv)
{
  g_autofree Outcome *outcomes = g_new0(Outcome, n_seeds);
  guint n_patterns;
  const char *const *names = get_pattern_names(setting, &n_patterns);
  Cell cell = {setting, setting->simulation, find_name(fault_names, N_FAULTS, argv[4]), TRUE,
               .outcomes = outcomes};

  cell.simulation.pattern = find_name(names, n_patterns, argv[3]);
  cell.simulation.n_hosts = get_count(argc, argv, 5, cell.simulation.n_hosts);
  cell.simulation.n_rounds = get_count(argc, argv, 6, cell.simulation.n_rounds);
  for (guint i = 0; i < n_seeds; i++)
    try_seed(i, &cell, NULL);
}

int
main(int argc, char **argv)
{
  setlocale(LC_CTYPE, "");
  guint n_seeds = get_count(argc, argv, 1, 10);

  if (argc <= 4)
    g_print("Median error / worst error / worst gap, in µs\n");
  for (const Setting *setting = settings; setting < settings + G_N_ELEMENTS(settings); setting++) {
    if (argc > 2 && !g_str_equal(argv[2], setting->name))
      continue;
    if (argc > 4)
      describe_runs(setting, n_seeds, argc, argv);
    else
      print_table(setting, n_seeds);
  }
  if (argc <= 2 || g_str_equal(argv[2], "mixed"))
    print_mixed(600 * n_seeds);
  return 0;
}
