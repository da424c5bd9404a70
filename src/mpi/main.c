#include "base/headroom.h"
#include "cli/command.h"
#include "mpi/transport.h"

#include <glib/gi18n.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static const SkewCommandEntry commands[] = {
    {"check", N_("Count a trace’s violations"), skew_command_check},
    {"sync", N_("Correct a trace and write the result"), skew_command_sync},
    {NULL},
};

static SkewTransport transport;

static void
set_default(const char *variable, guint64 value)
{
  g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, value);
  if (!g_getenv(variable) || !*g_getenv(variable))
    g_setenv(variable, text, TRUE);
}

/* The ranks of a host divide its memory and cores, unless the launcher has given each its own. */
static void
divide_host(void)
{
  MPI_Comm host;
  cpu_set_t cores;
  int n_ranks;

  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &n_ranks);
  MPI_Comm_free(&host);
  guint n_threads = MAX(g_get_num_processors() / n_ranks, 1);
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    n_threads = MIN(n_threads, (guint)CPU_COUNT(&cores));
  set_default("SKEWSCOPE_THREADS", n_threads);
  guint64 memory = skew_headroom_measure("/");
  if (memory != G_MAXUINT64)
    set_default("SKEWSCOPE_MEMORY", memory / n_ranks);
}

/* Only the first rank's report and errors are shown. Standard error stays open for MPI's own. */
static void
silence(void)
{
  FILE *nowhere = fopen("/dev/null", "we");
  if (nowhere)
    stdout = stderr = nowhere;
}

static void
abandon(SkewExchange *exchange, const GError *error)
{
  skew_program_abandon(error);
}

static void
finish(void)
{
  int is_finished;
  MPI_Finalized(&is_finished);
  if (is_finished)
    return;
  g_debug("exchanged %" G_GUINT64_FORMAT " bytes in %" G_GUINT64_FORMAT " rounds",
          transport.exchange.n_bytes, transport.exchange.n_rounds);
  fflush(stdout);
  MPI_Finalize();
}

int
main(int argc, char **argv)
{
  int level;

  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  /* GLib exits by itself after --help. */
  atexit(finish);
  transport = skew_transport(MPI_COMM_WORLD);
  transport.exchange.abandon = abandon;
  divide_host();
  if (transport.exchange.rank)
    silence();
  return skew_program_run(
      &(SkewProgram){"skewscope-mpi", "mpirun -np N ", commands,
                     transport.exchange.n_ranks > 1 ? &transport.exchange : NULL, finish},
      argv);
}
