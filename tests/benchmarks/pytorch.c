/* Prints what the commands cost on simulated PyTorch runs of 100 MB a rank. */
#include "benchmarks/cost.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/torch-run.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define MIN_RATE 150
#define MAX_MEMORY_PERCENT (100.0 / 3)

static double
measure_folder(const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  double size = 0;

  for (const char *name; (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    size += g_stat(path, &status) == 0 ? (double)status.st_size : 0;
  }
  return size;
}

static void
print_cost(Cost cost, double size, double min_rate)
{
  double rate = size / 1e6 / cost.seconds;

  printf(rate < min_rate ? " **%.0f MB/s**, " : " %.0f MB/s, ", rate);
  print_figure("%.0f%%", 100 * cost.bytes / size, MAX_MEMORY_PERCENT);
  printf(" |");
}

int
main(int argc, char **argv)
{
  /* A child's peak memory starts at its parent's, so another process writes the run. */
  if (argc == 3) {
    TorchRun run = {(guint)g_ascii_strtoull(argv[1], NULL, 10),
                    7400,
                    1,
                    FALSE,
                    TRUE,
                    TRUE,
                    .jitter = 100000,
                    .n_operators = 32};
    for (guint i = 0; i < run.n_ranks; i++)
      run.ranks[i].offset = i * 300000L;
    torch_run_write(&run, argv[2]);
    return 0;
  }

  printf("| Ranks | JSON | `check` | `sync` | `analyze` | `query` | Merged trace "
         "|\n|---|---|---|---|---|---|---|\n");
  for (const char *const *ranks = (const char *[]){"4", "16", "64", NULL}; *ranks; ranks++) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *in = scratch_path(scratch, "in"), *out = scratch_path(scratch, "out/");

    measure_command((const char *[]){argv[0], *ranks, in, NULL});
    double size = measure_folder(in);
    /* Or else the system would write the run to disk meanwhile. */
    sync();
    printf("| %s | %.1f GB |", *ranks, size / 1e9);
    print_cost(measure_command((const char *[]){argv[1], "check", in, NULL}), size, MIN_RATE);
    print_cost(measure_command((const char *[]){argv[1], "sync", in, "-o", out, NULL}), size,
               MIN_RATE);
    shell_get(scratch, "rm -r out");
    print_cost(measure_command((const char *[]){argv[1], "analyze", in, NULL}), size, 0);
    print_cost(measure_command(
                   (const char *[]){argv[1], "query", in, "SELECT count(*) FROM slices", NULL}),
               size, 0);
    print_cost(measure_command((const char *[]){argv[1], "sync", in, "-o",
                                                scratch_path(scratch, "merged.json"), NULL}),
               size, 0);
    printf("\n");
  }
  return 0;
}
