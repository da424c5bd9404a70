/* Prints the table of docs/large-traces.md: a correction in memory, on disk and under MPI.
 *
 *   scale GENERATE CLI MPI-PROGRAM
 */
#include "benchmarks/cost.h"
#include "support/otf2-files.h"
#include "support/shell.h"

#include <locale.h>
#include <math.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define N_REPEATS 5
#define N_RANK_REPEATS 9
#define N_RING_REPEATS 3
#define RING_SIZE 64
#define RING_ROUNDS 260417 /* for 100 million events */
#define RING_DISK 6.5e9    /* which take that much: the trace, its copy and the temporary file */
#define ROUND_NS 1000000
#define N_THREADS 4
#define TEAM_ROUNDS 52084  /* for as many with so many threads */
#define HALO_ROUNDS 111608 /* and with a halo */
#define HALO_BYTES 65536

static const char *generator, *cli;

/* Commands of a shell, in a folder that holds run/run.otf2. */
#define SYNC " sync run/run.otf2 -o fixed/run.otf2"
#define ON_DISK "SKEWSCOPE_MEMORY=500M \"$CLI\"" SYNC
#define ON_RANKS(n) "SKEWSCOPE_THREADS=1 mpirun -np " #n " \"$MPI\"" SYNC

static Cost
measure_in(Scratch *scratch, const char *command)
{
  g_autofree char *script = g_strconcat("cd \"$0\" && ", command, NULL);
  /* What the disk still has to do would take a core, which only one thread has to spare. */
  shell_get(scratch, "rm -rf fixed && sync");
  return measure_command((const char *[]){"sh", "-c", script, scratch->path, NULL});
}

/* They take turns, so that a slow spell of the machine meets them all. */
static void
measure_all(Scratch *scratch, const char *const *commands, guint n_repeats, Cost *costs)
{
  guint n = g_strv_length((GStrv)commands);
  g_autofree double *seconds = g_new0(double, (gsize)n *n_repeats);

  for (guint i = 0; i < n * n_repeats; i++) {
    Cost cost = measure_in(scratch, commands[i % n]);
    seconds[i % n * n_repeats + i / n] = cost.seconds;
    costs[i % n].bytes = fmax(costs[i % n].bytes, cost.bytes);
  }
  for (gsize i = 0; i < n; i++)
    costs[i].seconds = get_median(seconds + i * n_repeats, n_repeats);
}

static char *
dup_checksum(Scratch *scratch, const char *command)
{
  return g_strdup(shell_get(scratch, "rm -rf fixed && %s && cat fixed/run/* | cksum", command));
}

static gboolean
gives_same_results(Scratch *scratch)
{
  static const char *const others[] = {"SKEWSCOPE_MEMORY=100M \"$CLI\"" SYNC, ON_RANKS(1),
                                       ON_RANKS(2), ON_RANKS(3), ON_RANKS(7)};
  g_autofree char *expected = dup_checksum(scratch, "\"$CLI\"" SYNC);
  gboolean same = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS(others); i++) {
    g_autofree char *checksum = dup_checksum(scratch, others[i]);
    same &= g_str_equal(checksum, expected);
  }
  return same;
}

static Scratch *
generate(const char *pattern, const char *n_hosts, const char *n_per_host, const char *n_rounds,
         const char *seconds)
{
  Scratch *scratch = scratch_new();
  measure_command((const char *[]){generator, scratch_path(scratch, "run/run.otf2"), pattern,
                                   n_hosts, n_per_host, n_rounds, "1", seconds, NULL});
  return scratch;
}

enum {
  YARDSTICK,
  CHECKING,
  SYNCING,
  SPILLING,
  ONE_RANK,
  TWO_RANKS,
  N_WAYS
};

typedef struct {
  gboolean is_same;
  double n_events, n_bytes, n_rounds, n_logical_bytes, n_logical_rounds;
  Cost costs[N_WAYS], wide[2], middle[2], logical[2];
} Result;

static void
count_exchange(Scratch *scratch, const char *options, double *n_bytes, double *n_rounds)
{
  const char *text =
      shell_get(scratch,
                "G_MESSAGES_DEBUG=skewscope " ON_RANKS(
                    2) " --force %s | sed -n 's/.*exchanged \\([0-9]*\\) bytes in/\\1/p'",
                options);
  char *rest;
  *n_bytes = 2 * g_ascii_strtod(text, &rest);
  *n_rounds = g_ascii_strtod(rest, NULL);
}

static void
measure_ways(Scratch *scratch, guint n_repeats, guint n_rank_repeats, Result *result)
{
  result->n_events = count_events(cli, scratch_path(scratch, "run/run.otf2"));
  measure_all(scratch,
              (const char *[]){"otf2-print --silent run/run.otf2", "\"$CLI\" check run/run.otf2",
                               "\"$CLI\"" SYNC, ON_DISK, NULL},
              n_repeats, result->costs);
  measure_all(scratch, (const char *[]){ON_RANKS(1), ON_RANKS(2), NULL}, n_rank_repeats,
              &result->costs[ONE_RANK]);
}

static Result
measure(const char *pattern, const char *wide_pattern, const char *short_rounds,
        const char *middle_rounds, const char *long_rounds)
{
  g_autoptr(Scratch) steered = generate(pattern, "32", "2", short_rounds, "600");
  Result result = {gives_same_results(steered)};

  g_autoptr(Scratch) wide = generate(wide_pattern, "4096", "4", "100", NULL);
  measure_all(wide,
              (const char *[]){"ulimit -n 256 && SKEWSCOPE_MEMORY=300M \"$CLI\"" SYNC,
                               "ulimit -n 256 && " ON_RANKS(2), NULL},
              1, result.wide);

  g_autoptr(Scratch) middle = generate(pattern, "256", "4", middle_rounds, NULL);
  measure_all(middle, (const char *[]){"\"$CLI\"" SYNC, ON_DISK, NULL}, 1, result.middle);

  g_autoptr(Scratch) long_steered = generate(pattern, "32", "2", long_rounds, "3000");
  result.logical[0] = measure_in(long_steered, "\"$CLI\"" SYNC);
  shell_get(long_steered, "rm -r run fixed");

  g_autoptr(Scratch) large = generate(pattern, "32", "2", long_rounds, NULL);
  measure_ways(large, N_REPEATS, N_RANK_REPEATS, &result);
  result.logical[1] = measure_in(large, "\"$CLI\"" SYNC " --min-delay 10us");
  count_exchange(large, "", &result.n_bytes, &result.n_rounds);
  count_exchange(large, "--min-delay 10us", &result.n_logical_bytes, &result.n_logical_rounds);
  return result;
}

static gint64
get_send_time(guint process, guint64 round)
{
  return (gint64)(round * ROUND_NS + 3 * N_THREADS +
                  ((round * RING_SIZE + process) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 45));
}

static gint64
get_clock_error(guint process, gint64 time)
{
  return (time / 1000000 + 3000000) * (process / 2 % 7);
}

/* Reads holes until they fill the memory. A virtual machine is slow to give out memory that has
 * lain free, which only the larger trace would pay for. Nor can that one stay in the cache. */
static void
fill_cache(Scratch *scratch, gboolean with_trace)
{
  shell_get(scratch,
            "sync && truncate -s %ld holes && cat holes >/dev/null && for file in run/run/*; do dd "
            "if=$file %s status=none; done",
            sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
            with_trace ? "of=/dev/null bs=1M" : "iflag=nocache count=0");
}

/* A parallel region, which ends in a barrier. */
static void
write_team(OTF2_EvtWriter *writer, guint process, guint thread, gint64 start, gint64 end)
{
  if (!thread)
    OTF2_EvtWriter_ThreadFork(writer, NULL, start, OTF2_PARADIGM_OPENMP, N_THREADS);
  OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, start + thread, COMM_TEAM + process);
  OTF2_EvtWriter_Enter(writer, NULL, start + thread, REGION_WORK);
  OTF2_EvtWriter_Leave(writer, NULL, end - N_THREADS - thread, REGION_WORK);
  OTF2_EvtWriter_Enter(writer, NULL, end - N_THREADS - thread, REGION_OMP_BARRIER);
  OTF2_EvtWriter_Leave(writer, NULL, end - thread, REGION_OMP_BARRIER);
  OTF2_EvtWriter_ThreadTeamEnd(writer, NULL, end - thread, COMM_TEAM + process);
  if (!thread)
    OTF2_EvtWriter_ThreadJoin(writer, NULL, end, OTF2_PARADIGM_OPENMP);
}

/* Each round starts on time, so the trace can be written a location at a time. */
static void
write_ring(const char *path, guint64 n_rounds, guint n_threads)
{
  Archive *archive = archive_new(path, RING_SIZE, n_threads);

  for (guint i = 0; i < RING_SIZE * n_threads; i++) {
    guint process = i / n_threads, thread = i % n_threads,
          left = (process + RING_SIZE - 1) % RING_SIZE;
    OTF2_EvtWriter *writer = archive_get_writer(archive, process, thread);
    for (guint64 round = 0; round < n_rounds; round++) {
      gint64 start = (gint64)round * ROUND_NS, error = get_clock_error(process, start),
             sent = get_send_time(process, round),
             received =
                 MAX(sent + 500, get_send_time(left, round) + 2000 + (gint64)(round * 7919 % 800));
      if (n_threads > 1) {
        write_team(writer, process, thread, start + error, sent + error);
      } else {
        OTF2_EvtWriter_Enter(writer, NULL, start + error, REGION_WORK);
        OTF2_EvtWriter_Leave(writer, NULL, sent + error, REGION_WORK);
      }
      if (thread)
        continue;
      OTF2_EvtWriter_MpiSend(writer, NULL, sent + error, (process + 1) % RING_SIZE, COMM_WORLD, 0,
                             8);
      OTF2_EvtWriter_Enter(writer, NULL, sent + error, REGION_MPI_RECV);
      OTF2_EvtWriter_MpiRecv(writer, NULL, received + error, left, COMM_WORLD, 0, 8);
      OTF2_EvtWriter_Leave(writer, NULL, received + error, REGION_MPI_RECV);
    }
  }
  archive_close(archive);
}

/* Exchanges with both neighbours without blocking, and waits for all four requests at once. */
static void
write_exchange(OTF2_EvtWriter *writer, guint process, guint64 round, gint64 error)
{
  const guint peers[] = {(process + RING_SIZE - 1) % RING_SIZE, (process + 1) % RING_SIZE};
  gint64 sent = get_send_time(process, round),
         done = MAX(sent, MAX(get_send_time(peers[0], round), get_send_time(peers[1], round))) +
                8000 + (gint64)((round + process) * 7919 % 800);

  for (int i = 0; i < 2; i++) {
    OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, sent + error, 2 + i);
    OTF2_EvtWriter_MpiIsend(writer, NULL, sent + error, peers[i], COMM_WORLD, 0, HALO_BYTES, i);
  }
  OTF2_EvtWriter_Enter(writer, NULL, sent + error, REGION_MPI_RECV);
  for (int i = 0; i < 2; i++) {
    OTF2_EvtWriter_MpiIrecv(writer, NULL, done + error, peers[i], COMM_WORLD, 0, HALO_BYTES, 2 + i);
    OTF2_EvtWriter_MpiIsendComplete(writer, NULL, done + error, i);
  }
  OTF2_EvtWriter_Leave(writer, NULL, done + error, REGION_MPI_RECV);
  write_collective(writer, done + error, (round + 1) * ROUND_NS - ROUND_NS / 4 + error,
                   OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_WORLD, OTF2_UNDEFINED_UINT32, 8, 8);
}

static void
write_halo(const char *path)
{
  Archive *archive = archive_new(path, RING_SIZE, 1);

  for (guint process = 0; process < RING_SIZE; process++) {
    OTF2_EvtWriter *writer = archive_get_writer(archive, process, 0);
    for (guint64 round = 0; round < HALO_ROUNDS; round++) {
      gint64 start = (gint64)round * ROUND_NS, error = get_clock_error(process, start);
      OTF2_EvtWriter_Enter(writer, NULL, start + error, REGION_WORK);
      OTF2_EvtWriter_Leave(writer, NULL, get_send_time(process, round) + error, REGION_WORK);
      write_exchange(writer, process, round, error);
    }
  }
  archive_close(archive);
}

static Cost
measure_ring(guint64 n_rounds, gboolean is_cached)
{
  g_autoptr(Scratch) scratch = scratch_new();
  double seconds[N_RING_REPEATS], bytes = 0;

  write_ring(scratch_path(scratch, "run/run.otf2"), n_rounds, 1);
  for (guint i = 0; i < N_RING_REPEATS; i++) {
    shell_get(scratch, "rm -rf fixed");
    fill_cache(scratch, is_cached);
    Cost cost = measure_in(scratch, ON_DISK);
    seconds[i] = cost.seconds;
    bytes = fmax(bytes, cost.bytes);
  }
  return (Cost){get_median(seconds, N_RING_REPEATS), bytes};
}

static void
print_growth(void)
{
  struct statvfs disk;
  g_assert_cmpint(statvfs(g_get_tmp_dir(), &disk), ==, 0);
  double factor = fmin(10, floor((double)disk.f_bavail * (double)disk.f_frsize / RING_DISK));
  Cost cached = measure_ring(RING_ROUNDS, TRUE), small = measure_ring(RING_ROUNDS, FALSE),
       large = measure_ring((guint64)factor * RING_ROUNDS, FALSE);

  g_print("| A ring, on disk: %.0f times as many events | %.1f×, 500 MB | ", factor, 1.2 * factor);
  print_figure("%.1f×", large.seconds / small.seconds, 1.2 * factor);
  g_print(", ");
  print_figure("%.0f MB", fmax(small.bytes, large.bytes) / 1e6, 500);
  g_print(" (from %.1f s, %.0f MB; %.1f s with the source in the cache) | |\n", small.seconds,
          small.bytes / 1e6, cached.seconds);
}

static void
print_threads(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Cost costs[4] = {0};

  write_ring(scratch_path(scratch, "run/run.otf2"), TEAM_ROUNDS, N_THREADS);
  double n_events = count_events(cli, scratch_path(scratch, "run/run.otf2"));
  measure_all(scratch,
              (const char *[]){"\"$CLI\" check run/run.otf2", "\"$CLI\"" SYNC,
                               "\"$CLI\"" SYNC " --min-delay 10us", ON_DISK " --min-delay 10us",
                               NULL},
              1, costs);
  g_print("| A ring whose %d threads fork, meet and join in each round: `check`, `sync`, and with "
          "`--min-delay 10us` in memory and on disk | 20, 28 and 28 bytes, 500 MB | ",
          N_THREADS);
  for (int i = 0; i < 3; i++) {
    print_figure("%.1f bytes", costs[i].bytes / n_events, i ? 28 : 20);
    g_print(", ");
  }
  print_figure("%.0f MB", costs[3].bytes / 1e6, 500);
  g_print(" | |\n");
}

/* `cell` prints that of a Result `r`. */
#define PRINT_ROW(work, target, cell)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_print("| %s | %s |", work, target);                                                          \
    for (const Result *r = pair; r < pair + 2; r++) {                                              \
      g_print(" ");                                                                                \
      cell;                                                                                        \
      g_print(" |");                                                                               \
    }                                                                                              \
    g_print("\n");                                                                                 \
  }                                                                                                \
  G_STMT_END

static void
print_cost(const Result *result, int way)
{
  Cost cost = result->costs[way];

  print_figure("%.2f Y", cost.seconds / result->costs[YARDSTICK].seconds,
               way == SPILLING ? 2.5 : INFINITY);
  g_print(", ");
  if (way == SPILLING)
    print_figure("%.0f MB", cost.bytes / 1e6, 500);
  else
    print_figure("%.1f bytes", cost.bytes / result->n_events, way == CHECKING ? 20 : 28);
}

static void
print_ranks(const Cost *costs)
{
  double speed = costs[ONE_RANK].seconds / costs[TWO_RANKS].seconds;
  g_print(speed < 1.6 ? "**%.2f×**" : "%.2f×", speed);
  g_print(", ");
  print_figure("%.1f%%", 100 * costs[TWO_RANKS].bytes / costs[ONE_RANK].bytes, 60);
}

static void
print_halo(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Result result = {0};

  write_halo(scratch_path(scratch, "run/run.otf2"));
  measure_ways(scratch, N_RING_REPEATS, N_RING_REPEATS, &result);
  g_print("| A halo of 64 KiB that does not block, and a sum in each round: `check`; `sync` in "
          "memory; on disk; two ranks against one | As above | ");
  for (int way = CHECKING; way <= SPILLING; way++) {
    print_cost(&result, way);
    g_print("; ");
  }
  print_ranks(result.costs);
  g_print(" | |\n");
}

int
main(int argc, char **argv)
{
  setlocale(LC_CTYPE, "");
  if (argc != 4) {
    g_printerr("Usage: %s GENERATE CLI MPI-PROGRAM\n", argv[0]);
    return 2;
  }
  generator = argv[1];
  g_setenv("CLI", cli = g_canonicalize_filename(argv[2], NULL), TRUE);
  g_setenv("MPI", g_canonicalize_filename(argv[3], NULL), TRUE);

  Result pair[] = {measure("stencil", "halo", "8492", "2123", "84920"),
                   measure("collectives", "collectives", "26042", "6510", "260420")};
  g_print("| Work, at 100 million events on 64 processes unless said | Target | Messages | "
          "Collectives |\n|---|---|---|---|\n");
  PRINT_ROW("Y", "", g_print("%.2f s", r->costs[YARDSTICK].seconds));
  PRINT_ROW("Times and report in memory, on disk and on 1, 2, 3 and 7 ranks; 10 million events "
            "with time daemons",
            "The same", g_print("%s", r->is_same ? "The same" : "**They differ**"));
  PRINT_ROW("`check` in memory", "20 bytes", print_cost(r, CHECKING));
  PRINT_ROW("`sync` in memory", "28 bytes", print_cost(r, SYNCING));
  PRINT_ROW("The same with time daemons, which leave the logical clock a little work", "28 bytes",
            print_figure("%.1f bytes", r->logical[0].bytes / r->n_events, 28));
  PRINT_ROW("The same with `--min-delay 10us`, which gives it much", "28 bytes",
            print_figure("%.1f bytes", r->logical[1].bytes / r->n_events, 28));
  PRINT_ROW("`sync` on disk, with `SKEWSCOPE_MEMORY=500M`", "2.5 Y, 500 MB",
            print_cost(r, SPILLING));
  PRINT_ROW("Two ranks against one, a thread each: speed, and memory of each", "1.6×, 60%",
            print_ranks(r->costs));
  PRINT_ROW("1,024 processes, 40 million events: `sync` in memory, and on disk with 500 MB", "",
            g_print("%.1f s; %.1f s, %.0f MB", r->middle[0].seconds, r->middle[1].seconds,
                    r->middle[1].bytes / 1e6));
  PRINT_ROW("16,384 processes with `ulimit -n 256`: on disk with 300 MB", "Works",
            g_print("%.1f s, %.0f MB", r->wide[0].seconds, r->wide[0].bytes / 1e6));
  PRINT_ROW("The same on two ranks", "Works",
            g_print("%.1f s, %.0f MB", r->wide[1].seconds, r->wide[1].bytes / 1e6));
  PRINT_ROW("Exchange between two ranks: bytes an event, and rounds", "",
            g_print("%.1f, %.0f", r->n_bytes / r->n_events, r->n_rounds));
  PRINT_ROW("The same where the logical clock has work", "",
            g_print("%.1f, %.0f", r->n_logical_bytes / r->n_events, r->n_logical_rounds));
  print_halo();
  print_threads();
  print_growth();
  return 0;
}
