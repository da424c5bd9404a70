#include "analysis/recovery/placement-text.h"
#include "support/outage.h"
#include "support/shell.h"
#include "support/simulation.h"

#include <json-glib/json-glib.h>

#define US G_GINT64_CONSTANT(1000)

static JsonObject *
dup_json(Scratch *scratch, const char *arguments)
{
  g_autoptr(JsonNode) root = json_from_string(
      shell_get(scratch, "'%s' recovery --json --timezone UTC %s", CLI_PATH, arguments), NULL);
  return json_node_dup_object(root);
}

static JsonObject *
get_row(JsonObject *parent, const char *key, guint index)
{
  return json_array_get_object_element(json_object_get_array_member(parent, key), index);
}

#define assert_near(object, key, expected, tolerance)                                              \
  g_assert_cmpint(ABS(json_object_get_int_member(object, key) - (gint64)(expected)), <=, tolerance)

static void
assert_placed_rightly(JsonObject *root, const Outage *outage)
{
  JsonObject *trace = json_object_get_object_member(root, "trace");
  JsonObject *episode = get_row(trace, "episodes", 0), *stall = get_row(trace, "stalls", 0),
             *checkpoint = get_row(trace, "stalls", 1);

  assert_near(trace, "start_unix_ns", OUTAGE_DATE, 5 * US);
  g_assert_cmpuint(json_array_get_length(json_object_get_array_member(trace, "episodes")), ==, 2);
  g_assert_cmpstr(json_array_get_string_element(json_object_get_array_member(episode, "hosts"), 0),
                  ==, "node2");
  assert_near(episode, "start_ns", OUTAGE_FROM, 5 * US);
  assert_near(episode, "end_ns", OUTAGE_TO, 5 * US);
  assert_near(episode, "messages", outage->n_messages, 0);
  assert_near(episode, "mean_delay_ns", outage->mean_delay_ns, 5 * US);
  assert_near(get_row(trace, "episodes", 1), "start_ns", OUTAGE_HARMLESS_FROM, 5 * US);

  g_assert_cmpuint(json_array_get_length(json_object_get_array_member(trace, "stalls")), ==, 2);
  assert_near(stall, "end_ns", OUTAGE_TO, 15 * US);
  g_assert_false(json_object_get_null_member(stall, "episode"));
  assert_near(stall, "episode", 0, 0);
  assert_near(checkpoint, "end_ns",
              json_object_get_int_member(checkpoint, "start_ns") + OUTAGE_CHECKPOINT,
              50 * OUTAGE_MS);
  g_assert_true(json_object_get_null_member(checkpoint, "episode"));
}

static void
test_a_simulated_outage_gives_its_known_answers(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Outage outage = outage_write(scratch->path, TRUE);
  g_autoptr(JsonObject) root = dup_json(scratch, "system.log --jobs jobs.txt --trace traces.otf2");
  const SkewJobCount counts[] = {outage.after[0], outage.after[1], outage.after[2],
                                 outage.otherwise};

  assert_near(
      root, "episodes",
      outage.n_outcomes[SKEW_OUTCOME_SUCCEEDED] + outage.n_outcomes[SKEW_OUTCOME_UNFINISHED], 0);
  assert_near(root, "unfinished", outage.n_outcomes[SKEW_OUTCOME_UNFINISHED], 0);
  assert_near(get_row(root, "kinds", 0), "restarts", outage.n_restarts, 0);
  for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
    JsonObject *share = get_row(json_object_get_object_member(root, "jobs"), "shares", i);
    assert_near(share, "jobs", counts[i].n_jobs, 0);
    assert_near(share, "failed", counts[i].n_failed, 0);
  }
  assert_placed_rightly(root, &outage);
  assert_contains(shell_get(scratch, "'%s' recovery system.log --trace .", CLI_PATH),
                  "It coincides in time with a recovery (node2 ib0: link down 4.20 s, "
                  "recovered).\nThat does not prove");
}

static void
test_a_corrected_trace_keeps_its_date(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Outage outage = outage_write(scratch->path, TRUE);

  shell_get(scratch, "'%s' sync traces.otf2 -o fixed/traces.otf2", CLI_PATH);
  g_autoptr(JsonObject) root = dup_json(scratch, "system.log --trace fixed/traces.otf2");
  assert_placed_rightly(root, &outage);
}

static void
test_a_trace_without_a_date_is_placed_by_the_user(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Outage outage = outage_write(scratch->path, FALSE);
  g_autoptr(JsonObject) unplaced = dup_json(scratch, "system.log --trace traces.otf2");
  g_autoptr(JsonObject) placed =
      dup_json(scratch, "system.log --trace traces.otf2 --trace-start '2026-03-14 10:30:00+01:00'");
  g_auto(ShellOutcome) alone =
      shell_run(scratch, "'%s' recovery system.log --trace-start 1773480600", CLI_PATH);

  g_assert_true(json_object_get_null_member(json_object_get_object_member(unplaced, "trace"),
                                            "start_unix_ns"));
  assert_placed_rightly(placed, &outage);
  assert_contains(shell_get(scratch,
                            "'%s' recovery system.log --trace . --trace-start 2020-01-01T00:00:00Z",
                            CLI_PATH),
                  "The log does not cover its time.");
  g_assert_cmpint(alone.status, ==, 2);
}

static void
test_the_bundled_example_is_the_simulation(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Outage outage = outage_write(scratch->path, TRUE);
  g_autoptr(JsonObject) root =
      dup_json(scratch, "'" EXAMPLES_DIR "/simulated-outage/system.log' --trace '" EXAMPLES_DIR
                        "/simulated-outage'");

  assert_placed_rightly(root, &outage);
}

static SkewPlacement *
new_placement(const Run *run, const char *log)
{
  g_autoptr(Scratch) scratch = scratch_new();
  char *logs[] = {(char *)scratch_path(scratch, "log"), NULL};
  g_autoptr(GError) error = NULL;

  file_write(logs[0], log, -1);
  g_autoptr(SkewLogbook) logbook = skew_logbook_read(&(SkewLogRequest){logs}, NULL, &error);
  g_assert_no_error(error);
  return skew_placement_new(logbook, run->trace, run->causality, run->trace->original,
                            &(gint64){OUTAGE_DATE}, NULL, NULL);
}

static void
test_hosts_match_by_short_name_and_stamps_by_their_precision(void)
{
  g_autoptr(Run) run =
      run_new_sketch("Alpha.cluster/0: 0 event, 900000000000 event\nbeta/1: 0 event");
  g_autoptr(SkewPlacement) placement =
      new_placement(run, "2026-03-14T09:20:00Z beta kernel: eth3: NIC Link is Down\n"
                         "2026-03-14T09:29:59.5Z beta.other kernel: eth0: NIC Link is "
                         "Down\n2026-03-14T09:30:01.5Z beta.other kernel: eth0: NIC Link is Up\n"
                         "2026-03-14T09:30:05Z alpha kernel: eth0: NIC Link is "
                         "Down\n2026-03-14T09:30:05Z alpha kernel: eth0: NIC Link is Up\n"
                         "2026-03-14T09:30:10Z gamma kernel: eth0: NIC Link is Down\n");
  g_autoptr(GString) text = g_string_new(NULL);

  for (const SkewPlacedEpisode *placed = placement->episodes.at;
       placed < placement->episodes.at + placement->episodes.len; placed++)
    g_string_append_printf(text, "%d-%d %d%d; ", (int)(placed->from / OUTAGE_MS),
                           (int)(placed->to / OUTAGE_MS), skew_placed_episode_concerns(placed, 0),
                           skew_placed_episode_concerns(placed, 1));
  g_assert_cmpstr(text->str, ==, "0-1500 01; 5000-6000 10; 10000-310000 00; ");
  assert_text(skew_placement_dup_summary(placement, "UTC"),
              "The trace starts at 2026-03-14 09:30:00+00:00, as you said. 3 episodes overlap the "
              "run. 1 is on none of the trace’s hosts, and has no band.");
}

static gboolean
overlaps(const SkewPlacedEpisode *episodes, guint32 n, gint64 from, gint64 to)
{
  for (guint32 i = 0; i < n; i++)
    if (from <= episodes[i].to && to >= episodes[i].from)
      return TRUE;
  return FALSE;
}

/* During any of the episodes, or else outside them all. Their ends are whole microseconds. */
static void
assert_naive_traffic(const Run *run, SkewTraffic traffic, const SkewPlacedEpisode *episodes,
                     guint32 n, gboolean during)
{
  const SkewTiming *timing = run->trace->original;
  gint64 n_messages = 0, delay = 0, bytes = 0, time = 0;

  for (guint32 i = 0; i < run->causality->n_messages; i++) {
    gint64 send = skew_timing_get(timing, run->causality->messages[i].send) - timing->start;
    gint64 receive = skew_timing_get(timing, run->causality->messages[i].receive) - timing->start;
    n_messages += overlaps(episodes, n, send, receive) == during;
    delay += overlaps(episodes, n, send, receive) == during ? receive - send : 0;
    bytes += overlaps(episodes, n, receive, receive) == during ? 1024 : 0;
  }
  for (gint64 tick = 0; tick < timing->end - timing->start; tick += US)
    time += overlaps(episodes, n, tick + 1, tick + 1) == during
                ? MIN(US, timing->end - timing->start - tick)
                : 0;
  g_assert_cmpint(traffic.n_messages, ==, n_messages);
  g_assert_cmpint(traffic.mean_delay_ns, ==, n_messages ? delay / n_messages : -1);
  g_assert_cmpint(ABS(traffic.bytes_per_second - (time ? bytes * SKEW_NS_PER_SECOND / time : -1)),
                  <=, 1);
}

static void
test_traffic_is_that_of_a_naive_count(void)
{
  for (guint32 seed = 0; seed < 40; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = run_new_simulated(
        random, (Simulation){seed % 2 ? PATTERN_RANDOM : PATTERN_HALO, 3, 2, 40, 50000});
    g_autoptr(GString) log = g_string_new("1773480600.0 node0 started\n");

    for (guint i = 0; i < seed % 8; i++) {
      int from = g_rand_int_range(random, 1, 3000);
      g_string_append_printf(log,
                             "1773480600.%06d node1 kernel: eth%u: NIC Link is "
                             "Down\n1773480600.%06d node1 kernel: eth%u: NIC Link is Up\n",
                             from, i, from + g_rand_int_range(random, 1, 900), i);
    }
    g_autoptr(SkewPlacement) placement = new_placement(run, log->str);
    g_assert_cmpuint(placement->logbook->episodes.len, ==, seed % 8);
    for (guint32 i = 0; i < placement->episodes.len; i++)
      assert_naive_traffic(run, placement->episodes.at[i].traffic, &placement->episodes.at[i], 1,
                           TRUE);
    assert_naive_traffic(run, placement->rest, placement->episodes.at, placement->episodes.len,
                         FALSE);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_simulated_outage_gives_its_known_answers);
  ADD_TEST(a_corrected_trace_keeps_its_date);
  ADD_TEST(a_trace_without_a_date_is_placed_by_the_user);
  ADD_TEST(the_bundled_example_is_the_simulation);
  ADD_TEST(hosts_match_by_short_name_and_stamps_by_their_precision);
  ADD_TEST(traffic_is_that_of_a_naive_count);
  return g_test_run();
}
