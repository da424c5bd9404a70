/* Prints how long aggregates over five million slices take, each on a source without indexes. */
#include "support/queries.h"
#include "support/simulation.h"

static const char *const queries[] = {
    "SELECT count(*), sum(duration_ns) FROM slices",
    "SELECT name, count(*), sum(duration_ns), max(duration_ns) FROM slices GROUP BY name",
    "SELECT process, name, avg(duration_ns) FROM slices GROUP BY process, name",
    "SELECT depth, sum(duration_ns) FROM slices GROUP BY depth",
    "SELECT occurrence, max(end_ns) - min(start_ns) FROM slices GROUP BY occurrence",
    "SELECT start_ns / 1000000000 AS second, sum(duration_ns) FROM slices GROUP BY second",
};

int
main(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run =
      run_new_simulated(random, (Simulation){PATTERN_STENCIL, 32, 2, 15400, 1000000});
  g_autoptr(SkewQuerySource) counted = run_new_source(run, run->trace->original);
  g_autofree char *n_slices = source_dup_rows(counted, "SELECT count(*) FROM slices", NULL);

  g_print("| Query over %s slices | Time |\n|---|---|\n", n_slices);
  for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
    gint64 start = g_get_monotonic_time();
    g_free(source_dup_rows(source, queries[i], NULL));
    g_print("| `%s` | %.2f s |\n", queries[i],
            (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND);
  }
  return 0;
}
