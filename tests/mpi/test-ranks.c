/* A trace gives the same times and the same report in memory, spilled to disk, and on several
 * ranks. It runs on seven, of which the first also works alone. SKEWSCOPE_TEST_RUNS asks for more
 * programs. */
#include "base/spill.h"
#include "cli/clock-report.h"
#include "export/export.h"
#include "model/causality/coverage.h"
#include "mpi/transport.h"
#include "support/files.h"
#include "support/otf2-files.h"
#include "support/otf2-program.h"
#include "support/simulation.h"

#include <stdio.h>

#define N_RANKS 7

static const char *const settings_list[] = {
    "--align auto",
    "--align none --logical clc",
    "--align auto --min-delay 5us --min-spacing 100ns",
    "--align offset --logical slc",
    "--align start --logical slc --no-forward",
    "--align drift --clock-per process --gamma 0.9",
    "--align auto --no-backward --min-delay 3us",
};

static SkewTransport transports[N_RANKS + 1]; /* [n], of the first so many */
static SkewExchange *world;

static void
abandon(SkewExchange *exchange, const GError *error)
{
  g_error("%s", error->message);
}

static char *
dup_report(const SkewSession *session)
{
  g_autoptr(SkewReport) report = skew_report_new(TRUE);
  const SkewCausality *causality = session->causality;

  skew_report_add_comparison(report, session);
  skew_report_add_clocks(report, session);
  skew_report_add_notices(report, &causality->notices);
  skew_report_add_number(report, "checked", NULL,
                         skew_causality_get_checked_percent(causality, session->trace));
  skew_report_add_number(report, "events", NULL, (gint64)session->trace->n_events);
  skew_report_add_number(report, "messages", NULL, causality->totals.messages);
  skew_report_add_number(report, "ambiguous", NULL, causality->totals.ambiguous);
  skew_report_add_number(report, "links", NULL, causality->totals.links);
  skew_report_add_number(report, "members", NULL, causality->totals.members);
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (causality->notices.count[kind])
      skew_report_add_text(report, skew_notice_get_name(kind), NULL,
                           causality->notices.example[kind]);
  g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), skew_report_get_json(report));
  return json_to_string(node, FALSE);
}

/* The report or the error, and on the first rank a checksum of the times that were written. */
static char *
dup_outcome(const char *folder, const char *options, gboolean is_lean, SkewExchange *exchange)
{
  g_autofree char *source = g_build_filename(folder, "run.otf2", NULL),
                  *target = g_build_filename(folder, "fixed.otf2", NULL);
  g_autoptr(SkewSettings) settings = settings_new_from_options(options);
  g_autoptr(GError) error = NULL;
  g_auto(SkewNotices) notices = {0};
  SkewImportOptions reading = {.use = SKEW_USE_CORRECT, .is_lean = is_lean, .exchange = exchange};
  g_autoptr(SkewSession) corrected = skew_session_open_corrected(
      source, &reading, settings, SKEW_GAP_RULE_DEFAULT, (SkewTarget){target, TRUE}, NULL, &error);
  g_autofree char *report = corrected ? dup_report(corrected) : NULL;

  if (!corrected || !skew_session_export(corrected, target, TRUE, &notices, NULL, &error))
    return g_strdup(error->message);
  if (!skew_exchange_is_first(exchange))
    return NULL;

  g_autoptr(SkewTrace) written =
      skew_import(target, &(SkewImportOptions){.is_lean = TRUE}, NULL, &error);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_assert_no_error(error);
  g_assert_cmpuint(written->n_events, ==, corrected->trace->n_events);
  for (guint32 i = 0; i < written->locations.len; i++)
    g_checksum_update(checksum, (const guchar *)written->original->times[i],
                      (gssize)(written->original->n_events[i] * sizeof(gint64)));
  return g_strconcat(report, " ", g_checksum_get_string(checksum), NULL);
}

/* MPI would spin, and take the cores from the ranks that work. */
static void
sleep_until_all_are_here(void)
{
  MPI_Request request;
  int is_done = FALSE;
  for (MPI_Ibarrier(MPI_COMM_WORLD, &request); !is_done; g_usleep(1000))
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

typedef void Writer(const char *anchor, GRand *random);

static void
assert_all_ways_agree(Writer *write, guint seed, const char *options)
{
  g_autoptr(Scratch) scratch = world->rank ? NULL : scratch_new();
  g_autofree char *folder =
                      skew_exchange_take_first(world, scratch ? g_strdup(scratch->path) : NULL),
                  *expected = NULL;

  if (scratch) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_test_message("seed %u, %s", seed, options);
    write(scratch_path(scratch, "run.otf2"), random);
    expected = dup_outcome(folder, options, FALSE, NULL);
    g_setenv("SKEWSCOPE_MEMORY", "1", TRUE);
    assert_text(dup_outcome(folder, options, TRUE, NULL), expected);
    g_assert_cmpuint(skew_spill_get_threshold(), >, 0);
    skew_spill_end();
    g_unsetenv("SKEWSCOPE_MEMORY");
  }
  for (const guint *n = (const guint[]){1, 2, 3, N_RANKS, 0}; *n; n++) {
    sleep_until_all_are_here();
    if (world->rank >= *n)
      continue;
    /* One of them spills. */
    if (world->rank == 1 && seed % 2)
      g_setenv("SKEWSCOPE_MEMORY", "1", TRUE);
    g_autofree char *outcome = dup_outcome(folder, options, TRUE, &transports[*n].exchange);
    transports[*n].exchange.has_failed = FALSE;
    skew_spill_end();
    g_unsetenv("SKEWSCOPE_MEMORY");
    if (scratch)
      g_assert_cmpstr(outcome, ==, expected);
  }
  sleep_until_all_are_here();
}

static guint
count_runs(guint usual)
{
  const char *text = g_getenv("SKEWSCOPE_TEST_RUNS");
  return text ? g_ascii_strtoull(text, NULL, 10) : usual;
}

static void
test_hybrid_programs_with_lost_records(void)
{
  for (guint seed = 0; seed < count_runs(42); seed++)
    assert_all_ways_agree(write_random_otf2_program, seed,
                          settings_list[seed % G_N_ELEMENTS(settings_list)]);
}

/* OTF2 lets no stamp go back, so such a clock stands still instead. */
static void
write_restamped(const char *anchor, Run *run, const FaultyClock *clocks)
{
  SkewTiming *timing = run->trace->original;
  g_auto(SkewNotices) notices = {0};
  g_autoptr(GError) error = NULL;

  skew_timing_unref(run_restamp(run, clocks, FALSE));
  for (guint32 i = 0; i < timing->n_locations; i++)
    for (guint32 j = 1; j < timing->n_events[i]; j++)
      timing->times[i][j] = MAX(timing->times[i][j], timing->times[i][j - 1]);
  skew_timing_seal(timing);
  skew_export(&(SkewExport){run->trace, run->causality, timing, NULL, anchor}, &notices, NULL,
              &error);
  g_assert_no_error(error);
}

static void
write_simulation(const char *anchor, GRand *random, Pattern pattern, guint n_rounds,
                 guint n_neighbours)
{
  static const Fault faults[] = {FAULT_DRIFT, FAULT_WANDER, FAULT_STEP, FAULT_DAEMON, FAULT_STEPS};
  Simulation simulation = {pattern,
                           g_rand_int_range(random, 2, 6),
                           2,
                           n_rounds,
                           1000000,
                           1500,
                           g_rand_boolean(random),
                           g_rand_boolean(random),
                           n_neighbours,
                           n_neighbours / 4};
  g_autoptr(Run) run = run_new_simulated(random, simulation);
  g_autofree FaultyClock *clocks = dup_faulty_clocks(
      random, faults[g_rand_int_range(random, 0, G_N_ELEMENTS(faults))], simulation.n_hosts);

  write_restamped(anchor, run, clocks);
}

static void
write_short_run(const char *anchor, GRand *random)
{
  write_simulation(anchor, random, g_rand_int_range(random, 0, N_PATTERNS), 150, 0);
}

static void
test_clocks_that_wander_and_step(void)
{
  for (guint seed = 0; seed < count_runs(42) / 4; seed++)
    assert_all_ways_agree(write_short_run, seed, "--align auto");
}

static void
write_step_back(const char *anchor, GRand *random)
{
  Pattern pattern = g_rand_int_range(random, 0, N_PATTERNS);
  g_autoptr(Run) run = run_new_simulated(random, (Simulation){pattern, 3, 6, 60, 15000000, 1500});
  g_autofree FaultyClock *clocks = dup_faulty_clocks(random, FAULT_SETBACK, 3);

  write_restamped(anchor, run, clocks);
}

static void
test_a_step_back_on_a_host_that_ranks_share(void)
{
  for (guint seed = 0; seed < count_runs(42) / 5; seed++)
    assert_all_ways_agree(write_step_back, seed, "--align auto");
}

/* The last process is slower than the first, whose large sends therefore block, and its clock is
 * behind. Only the sender's times show that the receiver does not wait. */
static void
write_blocked_sends(const char *anchor, GRand *random)
{
  Archive *archive = archive_new(anchor, 3, 1);
  OTF2_EvtWriter *sender = archive_get_writer(archive, 0, 0),
                 *receiver = archive_get_writer(archive, 2, 0);
  const guint64 ms = 1000000;

  for (guint64 start = 10 * ms; start < 2000 * ms; start += 20 * ms) {
    guint64 end = start + ms / 5 + g_rand_int_range(random, 0, 9000),
            sent = start == 10 * ms ? start : start - 4 * ms;
    OTF2_EvtWriter_Enter(sender, NULL, sent, REGION_WORK);
    OTF2_EvtWriter_MpiSend(sender, NULL, sent, 2, COMM_WORLD, 0, 1 << 16);
    OTF2_EvtWriter_Leave(sender, NULL, end, REGION_WORK);
    OTF2_EvtWriter_Enter(receiver, NULL, start - 2 * ms, REGION_MPI_RECV);
    OTF2_EvtWriter_MpiRecv(receiver, NULL, end - 2 * ms, 0, COMM_WORLD, 0, 1 << 16);
    OTF2_EvtWriter_Leave(receiver, NULL, end - 2 * ms, REGION_MPI_RECV);
  }
  archive_close(archive);
}

static void
test_sends_that_block(void)
{
  assert_all_ways_agree(write_blocked_sends, 0, "--align auto");
}

static void
write_long_run(const char *anchor, GRand *random)
{
  write_simulation(anchor, random, g_rand_boolean(random) ? PATTERN_STENCIL : PATTERN_COLLECTIVES,
                   15000, 0);
}

static void
write_wide_halo(const char *anchor, GRand *random)
{
  write_simulation(anchor, random, PATTERN_MESH, 1000, 12);
}

static void
test_evidence_that_is_thinned(void)
{
  for (guint seed = 0; seed < count_runs(42) / 20; seed++) {
    assert_all_ways_agree(write_long_run, seed, "--align auto");
    assert_all_ways_agree(write_wide_halo, seed, "--align auto");
  }
}

/* A message in each round, before its barrier. The first send and the last receive are lost, which
 * no count shows, and each receive then seems to wait for a send that follows the barrier. */
static void
write_circles(const char *anchor, GRand *random)
{
  const guint n_rounds = 40, n_processes = g_rand_int_range(random, 2, 9);
  Archive *archive = archive_new(anchor, n_processes, 1);

  for (guint process = 0; process < n_processes; process++) {
    OTF2_EvtWriter *writer = archive_get_writer(archive, process, 0);
    for (guint64 round = 0; round < n_rounds; round++) {
      guint64 start = round * 100000 + (guint64)(process / 2) * 7000000;
      if (process == 0 && round > 0)
        OTF2_EvtWriter_MpiSend(writer, NULL, start, n_processes - 1, COMM_WORLD, 0, 8);
      if (process == n_processes - 1 && round < n_rounds - 1)
        OTF2_EvtWriter_MpiRecv(writer, NULL, start + 2000, 0, COMM_WORLD, 0, 8);
      write_collective(writer, start + g_rand_int_range(random, 3000, 50000), start + 60000,
                       OTF2_COLLECTIVE_OP_BARRIER, COMM_WORLD, OTF2_UNDEFINED_UINT32, 0, 0);
    }
  }
  archive_close(archive);
}

static void
test_losses_that_only_a_circle_shows(void)
{
  for (guint seed = 0; seed < G_N_ELEMENTS(settings_list); seed++)
    assert_all_ways_agree(write_circles, seed, settings_list[seed]);
}

/* A barrier, some broadcasts, and then reductions. The last process lost a broadcast. */
static void
write_lost_broadcast(const char *anchor, GRand *random)
{
  const guint n_processes = g_rand_int_range(random, 3, 9), n_broadcasts = 3;
  Archive *archive = archive_new(anchor, n_processes, 1);
  guint64 start = 0;

  for (guint round = 0; round < 30; round++, start += g_rand_int_range(random, 100000, 900000))
    for (guint process = 0; process < n_processes; process++) {
      guint64 entry = start + (guint64)(process / 2) * 7000000;
      gboolean is_broadcast = round > 0 && round <= n_broadcasts;
      if (round != n_broadcasts || process < n_processes - 1)
        write_collective(archive_get_writer(archive, process, 0), entry, entry + 5000,
                         !round         ? OTF2_COLLECTIVE_OP_BARRIER
                         : is_broadcast ? OTF2_COLLECTIVE_OP_BCAST
                                        : OTF2_COLLECTIVE_OP_ALLREDUCE,
                         COMM_WORLD, is_broadcast ? 0 : OTF2_UNDEFINED_UINT32, 8, 8);
    }
  archive_close(archive);
}

static void
test_a_broadcast_lost_after_the_first_barrier(void)
{
  for (guint seed = 0; seed < 2; seed++)
    assert_all_ways_agree(write_lost_broadcast, seed, "--align auto");
}

int
main(int argc, char **argv)
{
  int level, rank, n_ranks;

  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
  g_assert_cmpint(n_ranks, ==, N_RANKS);
  for (int n = 1; n <= N_RANKS; n++) {
    MPI_Comm first;
    MPI_Comm_split(MPI_COMM_WORLD, rank < n, rank, &first);
    transports[n] = skew_transport(first);
    transports[n].exchange.abandon = abandon;
  }
  world = &transports[N_RANKS].exchange;
  if (rank)
    g_assert_nonnull(freopen("/dev/null", "w", stdout));
  set_threads(1);

  g_test_init(&argc, &argv, NULL);
  ADD_TEST(hybrid_programs_with_lost_records);
  ADD_TEST(losses_that_only_a_circle_shows);
  ADD_TEST(a_broadcast_lost_after_the_first_barrier);
  ADD_TEST(clocks_that_wander_and_step);
  ADD_TEST(a_step_back_on_a_host_that_ranks_share);
  ADD_TEST(sends_that_block);
  ADD_TEST(evidence_that_is_thinned);
  int status = g_test_run();
  MPI_Finalize();
  return status;
}
