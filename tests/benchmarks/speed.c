/* Times the command line on generated traces against otf2-print, which only reads.
 * With the arguments PATH PATTERN HOSTS PER-HOST ROUNDS it writes one such trace instead. */
#include "export/export.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/simulation.h"

#include <locale.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define N_REPEATS 3

/* Four hosts pass tokens round a ring of eight processes. */
static void
write_kaira(const char *path, guint n_rounds)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GBytes *streams[8];

  for (guint process = 0; process < G_N_ELEMENTS(streams); process++) {
    g_autoptr(GString) records = g_string_new("S 0 0");
    g_autofree char *host = g_strdup_printf("node%u", process / 2);
    guint64 uptime = process / 2 * G_GUINT64_CONSTANT(1000000000000);
    for (guint64 time = 1000; time < n_rounds * G_GUINT64_CONSTANT(100000); time += 100000) {
      guint64 arrival = time + 90000 + g_rand_int_range(random, 1500, 4000);
      g_string_append_printf(
          records,
          ", T %" G_GUINT64_FORMAT " 7, M %" G_GUINT64_FORMAT " 64 11 %u %u, X %" G_GUINT64_FORMAT,
          time, time + 90000, (process + 1) % 8, (process + 7) % 8, time + 90100);
      g_string_append_printf(records, ", R %" G_GUINT64_FORMAT " %u, R %" G_GUINT64_FORMAT " %u",
                             arrival, (process + 1) % 8, arrival + 100, (process + 7) % 8);
    }
    streams[process] = kaira_stream_new(host, (gint64)uptime, 8, records->str);
  }
  kaira_write(path, 8, 1, streams[0], streams[1], streams[2], streams[3], streams[4], streams[5],
              streams[6], streams[7], NULL);
}

static void
write_otf2(const char *path, Simulation simulation)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run = run_new_simulated(random, simulation);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, FAULT_DRIFT, simulation.n_hosts);
  g_auto(SkewNotices) notices = {0};
  g_autoptr(GError) error = NULL;

  skew_timing_unref(run_restamp(run, clocks, FALSE));
  skew_export(&(SkewExport){run->trace, run->causality, run->trace->original, NULL, path}, &notices,
              NULL, &error);
  g_assert_no_error(error);
}

static void
generate(char **arguments)
{
  Simulation simulation = {0, g_ascii_strtoull(arguments[2], NULL, 10),
                           g_ascii_strtoull(arguments[3], NULL, 10),
                           g_ascii_strtoull(arguments[4], NULL, 10), 1000000};

  while (simulation.pattern < N_PATTERNS &&
         !g_str_equal(pattern_names[simulation.pattern], arguments[1]))
    simulation.pattern++;
  g_assert_cmpint(simulation.pattern, <, N_PATTERNS);
  if (g_str_has_suffix(arguments[0], ".kth"))
    write_kaira(arguments[0], simulation.n_rounds);
  else
    write_otf2(arguments[0], simulation);
}

typedef struct {
  double seconds, megabytes;
} Cost;

/* The status 1 is that of `check` on a faulty trace. */
static Cost
run_once(const char *const *arguments)
{
  g_autoptr(GError) error = NULL;
  gint64 start = g_get_monotonic_time();
  struct rusage usage;
  GPid child;
  int status;

  g_spawn_async(NULL, (char **)arguments, NULL,
                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                    G_SPAWN_STDERR_TO_DEV_NULL,
                NULL, NULL, &child, &error);
  g_assert_no_error(error);
  g_assert_cmpint(wait4(child, &status, 0, &usage), ==, child);
  g_assert_true(WIFEXITED(status) && WEXITSTATUS(status) <= 1);
  return (Cost){(double)(g_get_monotonic_time() - start) / 1e6,
                (double)usage.ru_maxrss * 1024 / 1e6};
}

/* `out`, if it is one of the arguments, becomes a new folder's file each time. */
static Cost
measure(const char **arguments, const char **out)
{
  const char *name = out ? *out : NULL;
  Cost best = {G_MAXDOUBLE};

  for (int i = 0; i < N_REPEATS; i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    if (out)
      *out = scratch_path(scratch, name);
    Cost cost = run_once(arguments);
    best = cost.seconds < best.seconds ? cost : best;
  }
  return best;
}

typedef struct {
  const char *title, *name, *pattern, *n_hosts, *n_per_host, *n_rounds;
  gboolean has_yardstick;
} Trial;

static void
print_row(const char *self, const Trial *trial)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, trial->name);
  const char *correcting[] = {CLI_PATH, "sync", path, "-o", trial->name, NULL};

  /* In a process of its own, as a child starts with its parent's peak of memory. */
  run_once((const char *[]){self, path, trial->pattern, trial->n_hosts, trial->n_per_host,
                            trial->n_rounds, NULL});
  Cost check = measure((const char *[]){CLI_PATH, "check", path, NULL}, NULL),
       sync = measure(correcting, &correcting[4]);

  g_print("| %s | ", trial->title);
  if (trial->has_yardstick)
    g_print("%.2f s",
            measure((const char *[]){"otf2-print", "--silent", path, NULL}, NULL).seconds);
  g_print(" | %.2f s, %.0f MB | %.2f s, %.0f MB |\n", check.seconds, check.megabytes, sync.seconds,
          sync.megabytes);
}

int
main(int argc, char **argv)
{
  /* otf2-print takes gigabytes for thousands of locations. */
  static const Trial trials[] = {
      {"10 million events, 64 processes, messages", "run.otf2", "stencil", "32", "2", "8492", TRUE},
      {"10 million events, 64 processes, barriers", "run.otf2", "collectives", "32", "2", "26042",
       TRUE},
      {"4 million events, 4,096 processes on 1,024 hosts, messages", "run.otf2", "halo", "1024",
       "4", "98"},
      {"4 million events, 4,096 processes on 1,024 hosts, barriers", "run.otf2", "collectives",
       "1024", "4", "163"},
      {"Kaira, 400,000 events, 8 processes", "run.kth", "halo", "4", "2", "10000"},
  };

  setlocale(LC_CTYPE, "");
  if (argc == 6) {
    generate(argv + 1);
    return 0;
  }
  g_print("| Trace | `otf2-print --silent` | `check` | `sync` |\n|---|---|---|---|\n");
  for (guint i = 0; i < G_N_ELEMENTS(trials); i++)
    print_row(argv[0], &trials[i]);
  return 0;
}
