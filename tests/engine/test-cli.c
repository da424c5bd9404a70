#include "config.h"

#include "export/export.h"
#include "support/files.h"
#include "support/otf2-files.h"
#include "support/sketch.h"
#include "support/testing.h"

#include <json-glib/json-glib.h>
#include <sys/wait.h>

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"
#define MS G_GINT64_CONSTANT(1000000)
#define HOUR (3600000 * MS)

typedef struct {
  int status;
  char *out, *err;
  JsonNode *json;
} Outcome;

static void
clear_outcome(Outcome *outcome)
{
  g_free(outcome->out);
  g_free(outcome->err);
  g_clear_pointer(&outcome->json, json_node_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, clear_outcome)

/* Runs a shell command in the scratch folder, with the program as $CLI and the example as $TRACE.
 */
static Outcome
run(Scratch *scratch, const char *command)
{
  const char *argv[] = {"sh", "-c", command, NULL};
  Outcome outcome = {0};

  g_setenv("CLI", CLI_PATH, TRUE);
  g_setenv("TRACE", EXAMPLE, TRUE);
  g_assert_true(g_spawn_sync(scratch->path, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                             &outcome.out, &outcome.err, &outcome.status, NULL));
  g_assert_true(WIFEXITED(outcome.status));
  outcome.status = WEXITSTATUS(outcome.status);
  outcome.json = json_from_string(outcome.out, NULL);
  return outcome;
}

static gint64
get_number(const Outcome *outcome, const char *section, const char *key)
{
  JsonObject *object = json_node_get_object(outcome->json);
  return json_object_get_int_member(
      section ? json_object_get_object_member(object, section) : object, key);
}

static JsonObject *
get_object(const Outcome *outcome, const char *section)
{
  JsonObject *object = json_node_get_object(outcome->json);
  return section ? json_object_get_object_member(object, section) : object;
}

static JsonObject *
get_clock(const Outcome *outcome, guint index)
{
  return json_array_get_object_element(
      json_object_get_array_member(get_object(outcome, NULL), "clocks"), index);
}

/* NULL if there is none of that kind. */
static JsonObject *
find_notice(const Outcome *outcome, const char *kind)
{
  JsonArray *notices = json_object_get_array_member(get_object(outcome, NULL), "notices");
  for (guint i = 0; i < json_array_get_length(notices); i++) {
    JsonObject *notice = json_array_get_object_element(notices, i);
    if (g_str_equal(json_object_get_string_member(notice, "kind"), kind))
      return notice;
  }
  return NULL;
}

/* As in/traces.otf2. */
static void
write_sketch(Scratch *scratch, const char *sketch)
{
  g_autoptr(Run) made = run_new_sketch(sketch);
  g_auto(SkewNotices) notices = {0};
  SkewExport request = {made->trace, made->causality, made->trace->original,
                        .path = scratch_path(scratch, "in/traces.otf2")};
  g_assert_true(skew_export(&request, &notices, NULL, NULL));
}

/* Host n0 plays ping-pong with n1, n2 and so on, whose clocks are ahead of its own by `ahead_ns`.
 */
static void
write_ping_pong(Scratch *scratch, gint64 latency_ns, const gint64 *ahead_ns, guint n_others)
{
  g_autoptr(GString) first = g_string_new("n0/0: 0 event");
  g_autoptr(GString) others = g_string_new(NULL);

  for (guint i = 0; i < n_others; i++) {
    g_string_append_printf(others, "\nn%u/%u: %" G_GINT64_FORMAT " event", i + 1, i + 1,
                           ahead_ns[i]);
    for (guint trip = 0; trip < 20; trip++) {
      gint64 start = (20 * i + trip + 1) * 4 * latency_ns, turn = start + latency_ns + ahead_ns[i];
      g_string_append_printf(first, ", %" G_GINT64_FORMAT " send %u, %" G_GINT64_FORMAT " recv %u",
                             start, i + 1, start + 2 * latency_ns + 100, i + 1);
      g_string_append_printf(others, ", %" G_GINT64_FORMAT " recv 0, %" G_GINT64_FORMAT " send 0",
                             turn, turn + 100);
    }
  }
  write_sketch(scratch, g_string_append(first, others->str)->str);
}

static void
test_check_counts_and_says_so_in_its_status(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) json = run(scratch, "\"$CLI\" check \"$TRACE\" --json"),
                  text = run(scratch, "\"$CLI\" check \"$TRACE\"");

  g_assert_cmpint(json.status, ==, 1);
  g_assert_cmpint(get_number(&json, NULL, "locations"), ==, 8);
  g_assert_cmpint(get_number(&json, NULL, "messages"), ==, 6407);
  g_assert_cmpint(get_number(&json, NULL, "message_violations"), ==, 1560);
  g_assert_cmpint(get_number(&json, NULL, "ambiguous_messages"), ==, 0);
  g_assert_cmpint(text.status, ==, 1);
  assert_contains(text.out, "not consistent");
}

static void
test_a_trace_that_does_not_fit_is_offered_in_parts(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) refused = run(scratch, "SKEWSCOPE_MEMORY=900k \"$CLI\" check \"$TRACE\"");
  g_auto(GStrv) lines = g_strsplit(refused.err, "\n", -1);
  guint n_offers = 0;

  g_assert_cmpint(refused.status, ==, 2);
  assert_contains(refused.err, "is available");
  for (char **line = lines; *line; line++) {
    if (!g_str_has_prefix(*line, "  --"))
      continue;
    g_autofree char *command =
        g_strconcat("SKEWSCOPE_MEMORY=900k \"$CLI\" check \"$TRACE\" --json", *line, NULL);
    g_auto(Outcome) part = run(scratch, command);
    assert_contains(part.err, "Only a part was read: ");
    g_assert_cmpint(get_number(&part, NULL, "messages"), >, 0);
    g_assert_cmpint(get_number(&part, NULL, "unmatched_receives"), ==, 0);
    n_offers++;
  }
  g_assert_cmpuint(n_offers, ==, 2);

  g_auto(Outcome) hopeless = run(scratch, "SKEWSCOPE_MEMORY=1k \"$CLI\" sync \"$TRACE\" -o a.kth");
  assert_contains(hopeless.err, "sync and convert need all of it");
  assert_contains(hopeless.err, "may not fit");
}

static void
test_a_table_reads_only_its_range_if_the_whole_does_not_fit(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) roomy = run(scratch, "\"$CLI\" table messages \"$TRACE\" --to 20ms"),
                  tight = run(scratch,
                              "SKEWSCOPE_MEMORY=900k \"$CLI\" table messages \"$TRACE\" --to 20ms");

  g_assert_cmpint(roomy.status, ==, 0);
  g_assert_null(strstr(roomy.err, "Only a part"));
  g_assert_cmpint(tight.status, ==, 0);
  assert_contains(tight.err, "Only a part");
}

static void
test_a_part_is_compared_and_painted_but_not_written(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) synced = run(scratch, "\"$CLI\" sync \"$TRACE\" --processes 0-3 -o part.kth"),
                  converted = run(scratch, "\"$CLI\" convert \"$TRACE\" --to 1ms -o part.otf2");

  g_assert_cmpint(synced.status, ==, 2);
  assert_contains(synced.err, "cannot be written");
  g_assert_cmpint(converted.status, ==, 2);
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "");

  g_auto(Outcome) compared = run(
      scratch, "\"$CLI\" sync \"$TRACE\" -o all.kth >report && "

               "\"$CLI\" compare \"$TRACE\" all.kth --processes 1-6 --from 10ms --to 90ms --json");
  g_assert_cmpint(compared.status, ==, 0);
  g_assert_cmpint(get_number(&compared, "before", "message_violations"), >, 0);
  g_assert_cmpint(get_number(&compared, "after", "message_violations"), ==, 0);
  g_assert_cmpint(get_number(&compared, "after", "backward_steps"), ==, 0);

  g_auto(Outcome) painted =
      run(scratch, "\"$CLI\" render \"$TRACE\" all.kth --processes 2-5 -o part.svg");
  g_assert_cmpint(painted.status, ==, HAVE_PICTURES ? 0 : 2);
}

/* The true offsets are those of half a second before the first event. */
static void
test_sync_explains_the_clocks_of_the_example(void)
{
  static const struct {
    gint64 offset_ns;
    double drift_ppm;
  } truths[] = {{0, 0}, {3100000, 42}, {-1800000, -15}, {700000, 25}};
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) json = run(scratch, "\"$CLI\" sync \"$TRACE\" -o a.kst --json");
  g_auto(Outcome) text = run(scratch, "\"$CLI\" sync \"$TRACE\" -o b.kst");
  JsonArray *clocks = json_object_get_array_member(json_node_get_object(json.json), "clocks");

  g_assert_cmpint(get_number(&json, "after", "message_violations"), ==, 0);
  g_assert_cmpint(get_number(&json, NULL, "gaps"), ==, 0);
  g_assert_cmpuint(json_array_get_length(clocks), ==, G_N_ELEMENTS(truths));
  for (guint i = 0; i < G_N_ELEMENTS(truths); i++) {
    JsonObject *clock = json_array_get_object_element(clocks, i);
    double truth =
        (double)truths[i].offset_ns +
        truths[i].drift_ppm * 1e-6 * (5e8 + json_object_get_double_member(clock, "offset_at_ns"));
    double likely_error = json_object_get_double_member(clock, "likely_error_ns");
    double drift_error =
        1e-6 * (json_object_get_double_member(clock, "drift_ppm") - truths[i].drift_ppm);
    g_assert_cmpfloat(likely_error, <, 10000);
    g_assert_cmpfloat(ABS(json_object_get_double_member(clock, "offset_ns") - truth), <=,
                      likely_error);
    /* The run is short and its latencies vary by microseconds, so its messages allow rates that are
     * 10 ppm off. What counts is the error that this makes towards either end. */
    g_assert_cmpfloat(ABS(drift_error) * (double)get_number(&json, "after", "run_time_ns") / 2, <=,
                      likely_error);
    g_assert_cmpfloat(json_object_get_double_member(clock, "offset_low_ns"), <=, truth);
    g_assert_cmpfloat(json_object_get_double_member(clock, "offset_high_ns"), >=, truth);
  }
  assert_contains(text.out, "node0 is the reference.\nnode1 is 3.1");
}

static void
assert_second_sync_changes_nothing(Scratch *scratch, const char *corrected)
{
  g_autofree char *command = g_strdup_printf(
      "\"$CLI\" table messages %s >once && \"$CLI\" sync %s -o again/traces.otf2 --json && "
      "\"$CLI\" table messages again | cmp - once >&2",
      corrected, corrected);
  g_auto(Outcome) again = run(scratch, command);

  g_assert_cmpint(again.status, ==, 0);
  g_assert_false(json_object_get_boolean_member(get_object(&again, "fit"), "applied"));
  g_assert_cmpint(get_number(&again, NULL, "breakpoints"), ==, 0);
  g_assert_cmpint(get_number(&again, "after", "run_time_ns"), ==,
                  get_number(&again, "before", "run_time_ns"));
}

/* The sketch violates nothing, and its second clock is `ahead_ns` ahead. */
static void
assert_skew_is_certain(const char *sketch, gint64 ahead_ns, const char *blame)
{
  g_autoptr(Scratch) scratch = scratch_new();
  write_sketch(scratch, sketch);
  g_auto(Outcome) text = run(scratch, "\"$CLI\" check in");
  g_auto(Outcome) json = run(scratch, "\"$CLI\" check in --json");
  g_auto(Outcome) sync = run(scratch, "\"$CLI\" sync in -o out/traces.otf2 --json");
  g_auto(Outcome) after = run(scratch, "\"$CLI\" check out --json");

  g_assert_cmpint(text.status, ==, 0);
  assert_contains(text.err, "warning: Clocks that are far off: ");
  assert_contains(text.err, blame);
  assert_contains(text.out, "violates nothing, but its clocks are far off");
  g_assert_cmpint(json.status, ==, 0);
  g_assert_true(json_object_get_boolean_member(find_notice(&json, "certain-skew"), "warning"));

  g_assert_true(json_object_get_boolean_member(get_object(&sync, "fit"), "applied"));
  g_assert_cmpint(ABS(json_object_get_int_member(get_clock(&sync, 1), "offset_ns") - ahead_ns), <,
                  MS);
  g_assert_cmpint(get_number(&sync, "after", "run_time_ns"), <, 10 * MS);
  g_assert_cmpint(get_number(&sync, NULL, "gaps"), ==, 0);
  g_assert_cmpint(after.status, ==, 0);
  g_assert_null(find_notice(&after, "certain-skew"));
  assert_second_sync_changes_nothing(scratch, "out");
}

static void
test_a_link_that_takes_days_is_warned_of_and_corrected(void)
{
  assert_skew_is_certain(
      "a/0: 1000 send 1, 2000 send 1, 3000 send 1\n"
      "b/1: 259200000001100 recv 0, 259200000002100 recv 0, 259200000003100 recv 0",
      72 * HOUR, "b is 3\u00a0d ahead.");
}

static void
test_ranks_that_leave_mpi_init_hours_apart_are_warned_of_and_corrected(void)
{
  assert_skew_is_certain(
      "a/0: 1000 enter MPI_Init, 900000 leave MPI_Init, 2000000 event\n"
      "b/1: 72000000005000 enter MPI_Init, 72000000900000 leave MPI_Init, 72000002000000 event",
      20 * HOUR, "b is 20\u00a0h ahead.");
}

/* The longer run lasts long enough to hide skew that would be beyond doubt. */
static void
test_a_slow_network_is_no_skew(void)
{
  static const gint64 latencies_ns[] = {MS / 2, 300 * MS};

  for (guint i = 0; i < G_N_ELEMENTS(latencies_ns); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_ping_pong(scratch, latencies_ns[i], (gint64[]){0, 0}, 2);
    g_auto(Outcome) check = run(scratch, "\"$CLI\" check in");
    g_auto(Outcome) sync = run(scratch, "\"$CLI\" sync in -o out/traces.otf2 --json");

    g_assert_cmpint(check.status, ==, 0);
    g_assert_null(strstr(check.err, "warning"));
    assert_contains(check.out, "The trace is consistent.");
    g_assert_false(json_object_get_boolean_member(get_object(&sync, "fit"), "looks_skewed"));
    g_assert_false(json_object_get_boolean_member(get_object(&sync, "fit"), "applied"));
  }
}

static void
test_correcting_twice_changes_nothing_more(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) sync = run(scratch, "\"$CLI\" sync \"$TRACE\" -o out/traces.otf2");

  g_assert_cmpint(sync.status, ==, 0);
  assert_second_sync_changes_nothing(scratch, "out");

  g_auto(Outcome) lines = run(
      scratch,
      "for model in offset drift; do \"$CLI\" sync \"$TRACE\" --align $model -o 1$model/t.otf2 && "
      "\"$CLI\" sync 1$model --align $model -o 2$model/t.otf2 && \"$CLI\" table messages 1$model "
      ">once && \"$CLI\" table messages 2$model | cmp - once >&2 || exit; done");
  g_assert_cmpint(lines.status, ==, 0);
}

static void
assert_recorded_offsets(const Outcome *outcome, const char *state, gint64 largest_ns)
{
  g_assert_cmpstr(json_object_get_string_member(get_object(outcome, NULL), "recorded_offsets"), ==,
                  state);
  g_assert_cmpint(get_number(outcome, NULL, "max_recorded_offset_ns"), ==, largest_ns);
  g_assert_cmpint(find_notice(outcome, "offsets-applied") != NULL, ==,
                  g_strcmp0(state, "applied") == 0);
  g_assert_cmpint(find_notice(outcome, "offsets-ignored") != NULL, ==,
                  g_strcmp0(state, "ignored") == 0);
}

static void
test_check_and_sync_say_what_became_of_recorded_offsets(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Archive *archive = archive_new(scratch_path(scratch, "in/traces.otf2"), 2, 1);
  for (guint i = 0; i < 2; i++) {
    OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(archive->archive, i);
    OTF2_DefWriter_WriteClockOffset(definitions, 6000 * MS, i ? -4999 * MS : MS, 0);
    OTF2_DefWriter_WriteClockOffset(definitions, 9000 * MS, i ? -5000 * MS : MS, 0);
    OTF2_EvtWriter_Enter(archive_get_writer(archive, i, 0), NULL, 7000 * MS, REGION_MAIN);
    OTF2_EvtWriter_Leave(archive_get_writer(archive, i, 0), NULL, 8000 * MS, REGION_MAIN);
  }
  archive_close(archive);
  g_auto(Outcome) check = run(scratch, "\"$CLI\" check in --json");
  g_auto(Outcome) kept = run(scratch, "\"$CLI\" sync in -o kept/traces.otf2 --json");
  g_auto(Outcome) ignored =
      run(scratch, "\"$CLI\" sync in -o raw/traces.otf2 --recorded-offsets ignore --json");
  g_auto(Outcome) written = run(scratch, "\"$CLI\" check kept --json");

  assert_recorded_offsets(&check, "applied", 5000 * MS);
  assert_recorded_offsets(&kept, "applied", 5000 * MS);
  assert_recorded_offsets(&ignored, "ignored", 5000 * MS);
  assert_recorded_offsets(&written, NULL, 0);
  assert_contains(check.err, "notice: Recorded clock offsets were applied: the largest is 5.00 s");
  assert_contains(kept.err, "notice: Recorded clock offsets were applied: the largest is 5.00 s");
  assert_contains(ignored.err,
                  "notice: Recorded clock offsets were ignored: the largest is 5.00 s");
}

static void
test_the_summary_names_or_counts_the_clocks_that_are_far_off(void)
{
  static const struct {
    gint64 ahead_ns[12];
    const char *summary;
  } cases[] = {
      {{9 * MS}, "n1 is 9.00\u00a0ms ahead."},
      {{9 * MS, 0, 3 * MS}, "n1 is 9.00\u00a0ms ahead. n3 is off too."},
      {{HOUR, 2 * MS, 3 * MS}, " ahead. n2, n3 are off too."},
      {{2 * MS, 3 * MS, 4 * MS, 5 * MS, 6 * MS, 9 * MS},
       "n6 is 9.00\u00a0ms ahead. n1, n2, n3 and 2 more are off too."},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_ping_pong(scratch, 2000, cases[i].ahead_ns, G_N_ELEMENTS(cases[i].ahead_ns));
    g_auto(Outcome) sync = run(scratch, "\"$CLI\" sync in -o out/traces.otf2 --json");
    const char *summary = json_object_get_string_member(get_object(&sync, "fit"), "summary");

    assert_contains(summary, cases[i].summary);
    g_assert_true(g_str_has_suffix(summary, cases[i].summary));
  }
}

/* Only two slow messages tie c to the others. */
static void
test_a_clock_has_a_likely_error_or_is_undetermined(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  write_sketch(scratch, "a/0: 10000 send 1, 14100 recv 1, 20000 send 1, 24100 recv 1, 30000 send "
                        "2, 900000000 recv 2\n"
                        "b/1: 5012000 recv 0, 5012100 send 0, 5022000 recv 0, 5022100 send 0\n"
                        "c/2: 300000000 recv 0, 400000000 send 0");
  g_auto(Outcome) json = run(scratch, "\"$CLI\" sync in -o a/traces.otf2 --json");
  g_auto(Outcome) text = run(scratch, "\"$CLI\" sync in -o b/traces.otf2");
  g_auto(Outcome) csv = run(scratch, "\"$CLI\" table clocks in");
  gint64 likely_error = json_object_get_int_member(get_clock(&json, 1), "likely_error_ns");

  g_assert_cmpint(ABS(json_object_get_int_member(get_clock(&json, 1), "offset_ns") - 5 * MS), <=,
                  likely_error);
  g_assert_cmpint(likely_error, <, 5000);
  g_assert_cmpstr(json_object_get_string_member(get_clock(&json, 2), "model"), ==, "undetermined");
  g_assert_cmpint(json_object_get_int_member(get_clock(&json, 2), "offset_ns"), ==, 0);
  g_assert_true(json_object_get_null_member(get_clock(&json, 2), "likely_error_ns"));
  g_assert_true(json_object_get_boolean_member(get_object(&json, "fit"), "converged"));
  g_assert_true(json_object_get_boolean_member(get_object(&json, "fit"), "model_fits"));
  assert_contains(text.out, "Estimate: +5.00 ms ± ");
  assert_contains(text.out, " from the estimate (messages: 4,");
  /* The messages have 500 and 300 ms of slack, and a step could fill the 100 ms between them. */
  assert_contains(text.out, "Estimate: 0 (undetermined). Bounds: −501 ms to 401 ms");
  assert_contains(text.out, "The clock of c could not be determined.");
  assert_contains(csv.out, ",likely_error_ns\n");
  g_assert_true(g_str_has_suffix(csv.out, ",\n"));
}

static void
test_tables_follow_the_correction_options(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) clocks = run(
      scratch,
      "\"$CLI\" table clocks \"$TRACE\" --reference node2 --shift node3=-1ms | cut -d, -f1,3,4");
  g_auto(Outcome) early = run(scratch, "for option in '' --corrected; do \"$CLI\" table messages "
                                       "\"$TRACE\" $option | cut -d, -f8 | grep -c -e -; done");
  g_auto(Outcome) unknown = run(scratch, "\"$CLI\" table clocks \"$TRACE\" --reference node9");

  g_assert_cmpstr(clocks.out, ==,
                  "clock,model,relative_to\nnode0,drift,node2\nnode1,drift,node2\nnode2,reference,"
                  "node2\nnode3,manual,node2\n");
  g_assert_cmpstr(early.out, ==, "1560\n0\n");
  g_assert_cmpint(unknown.status, ==, 2);
  assert_contains(unknown.err, "has no host or process named “node9”");
}

static void
test_a_second_file_is_the_side_after(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) gaps =
      run(scratch, "\"$CLI\" sync \"$TRACE\" -o a.kst --align none --logical slc --no-backward "
                   "--json >report && \"$CLI\" table gaps \"$TRACE\" a.kst --json");
  g_auto(Outcome) report = run(scratch, "cat report");
  g_auto(Outcome) both = run(scratch, "\"$CLI\" table gaps \"$TRACE\" a.kst --align start");
  g_auto(Outcome) late = run(scratch, "\"$CLI\" table profile \"$TRACE\" --from 2min");

  g_assert_cmpint(get_number(&report, NULL, "gaps"), >, 0);
  g_assert_cmpint(json_array_get_length(json_node_get_array(gaps.json)), ==,
                  get_number(&report, NULL, "gaps"));
  assert_contains(both.err, "but not both");
  assert_contains(late.err, "--from lies beyond the end");
}

static void
test_render_paints_without_a_display(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) painted = run(
      scratch,
      "unset DISPLAY; \"$CLI\" render \"$TRACE\" -o a.svg --corrected --from 0.1s --to 120ms "
      "--width 640 --height 480 && "
      "\"$CLI\" render \"$TRACE\" -o b.png --view clocks && \"$CLI\" render \"$TRACE\" -o "
      "c.pdf --view matrix && "
      "grep -m1 -o 'viewBox=\"[0-9 ]*' a.svg && head -c 4 b.png | tail -c 3 && head -c 4 c.pdf");
  g_auto(Outcome) again = run(scratch, "\"$CLI\" render \"$TRACE\" -o a.svg"),
                  tiny = run(scratch, "\"$CLI\" render \"$TRACE\" -o d.png --width 3");
  g_auto(Outcome) full =
      run(scratch, "trap '' XFSZ; ulimit -f 1; \"$CLI\" render \"$TRACE\" -o new/folder/e.png");

  assert_contains(full.err, "Cannot write “new/folder/e.png”");
  g_assert_cmpstr(painted.out, ==, "viewBox=\"0 0 640 480\nPNG%PDF");
  assert_contains(again.err, "Add --force");
  assert_contains(tiny.err, "the width must be from 280 to 8000 px");
  g_assert_cmpstr(scratch_list(scratch, ""), ==, "a.svg b.png c.pdf");
}

static void
test_sync_gives_a_trace_that_checks_and_compares(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) sync = run(scratch, "LC_ALL=C \"$CLI\" sync \"$TRACE\" -o new/run.kst --align "
                                      "none --logical slc --no-backward --min-delay 1,5µs --json");
  g_auto(Outcome) check = run(scratch, "\"$CLI\" check new"),
                  compare = run(scratch, "\"$CLI\" compare \"$TRACE\" new/run.kst --json");
  g_auto(Outcome) lenient =
      run(scratch, "\"$CLI\" compare \"$TRACE\" new/run.kst --json --gap-min 1s");

  g_assert_cmpint(sync.status, ==, 0);
  g_assert_cmpint(check.status, ==, 0);
  assert_contains(check.out, "--min-delay 1.5us");
  g_assert_cmpint(get_number(&compare, "before", "message_violations"), ==, 1560);
  g_assert_cmpint(get_number(&compare, "after", "message_violations"), ==, 0);
  g_assert_cmpint(get_number(&compare, "after", "idle_ns"), ==,
                  get_number(&sync, "after", "idle_ns"));
  g_assert_cmpint(get_number(&compare, NULL, "gaps"), >, 0);
  g_assert_cmpint(get_number(&lenient, NULL, "gaps"), ==, 0);
}

static void
test_violations_that_remain_are_no_failure(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) sync =
      run(scratch, "\"$CLI\" sync \"$TRACE\" -o run.kth --align none --logical none --json");

  g_assert_cmpint(sync.status, ==, 0);
  g_assert_cmpint(get_number(&sync, "after", "message_violations"), ==, 1560);
}

static void
test_tables_come_as_csv_or_json(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) csv = run(scratch, "\"$CLI\" table messages \"$TRACE\""),
                  json = run(scratch, "\"$CLI\" table messages \"$TRACE\" --json");

  g_assert_true(g_str_has_prefix(
      csv.out, "sender,receiver,send_ns,receive_ns,tag,sent_bytes,received_bytes,"));
  g_assert_cmpuint(json_array_get_length(json_node_get_array(json.json)), ==, 6407);
}

static void
test_bad_usage_fails_with_the_cause(void)
{
  static const char *const cases[][2] = {
      {"\"$CLI\"", "Usage"},
      {"\"$CLI\" mend", "no command “mend”"},
      {"\"$CLI\" check", "operand is missing"},
      {"\"$CLI\" check a b", "“b” is one too many"},
      {"\"$CLI\" check --jsno \"$TRACE\"", "--jsno"},
      {"\"$CLI\" check -- -nothing.kth", "Cannot read “-nothing.kth”"},
      {"\"$CLI\" check \"$TRACE\" > /dev/full", "standard output"},
      {"mkfifo pipe.kth && \"$CLI\" check pipe.kth", "not a regular file"},
      {"\"$CLI\" sync \"$TRACE\"", "-o OUT"},
      {"\"$CLI\" sync \"$TRACE\" -o a.kst --min-delay 5", "not a duration"},
      {"\"$CLI\" sync \"$TRACE\" -o a.kst --align sideways", "none, start"},
      {"touch b.kst && \"$CLI\" sync \"$TRACE\" -o b.kst", "--force"},
      {"\"$CLI\" convert \"$TRACE\" -o a.txt", ".kth, .kst, .otf2, .json"},
      {"\"$CLI\" table chairs \"$TRACE\"", "messages"},
  };
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Outcome) outcome = run(scratch, cases[i][0]);
    assert_contains(outcome.err, cases[i][1]);
    g_assert_cmpint(outcome.status, ==, 2);
    g_assert_cmpstr(outcome.out, ==, "");
  }
}

static void
test_help_lists_every_correction_option(void)
{
  static const char *const options[] = {"--align",       "--logical",    "--min-delay",
                                        "--min-spacing", "--no-forward", "--no-backward",
                                        "--force"};
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Outcome) outcome = run(scratch, "\"$CLI\" sync --help");

  g_assert_cmpint(outcome.status, ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS(options); i++)
    assert_contains(outcome.out, options[i]);
}

static void
test_tables_of_a_part_number_processes_as_the_whole_does(void)
{
  static const char *const columns[][2] = {{"messages", "sender"},   {"messages", "receiver"},
                                           {"matrix", "sender"},     {"matrix", "receiver"},
                                           {"violations", "sender"}, {"violations", "receiver"},
                                           {"gaps", "process"},      {"utilization", "process"}};
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
    g_autofree char *command =
        g_strdup_printf("\"$CLI\" table %s \"$TRACE\" --processes 5-6 --logical slc --align none "
                        "--gap-min 0 --gap-percent 0 --json",
                        columns[i][0]);
    g_auto(Outcome) table = run(scratch, command);
    JsonArray *rows = json_node_get_array(table.json);
    g_assert_cmpuint(json_array_get_length(rows), >, 0);
    for (guint row = 0; row < json_array_get_length(rows); row++) {
      gint64 process =
          json_object_get_int_member(json_array_get_object_element(rows, row), columns[i][1]);
      g_assert_true(process == 5 || process == 6);
    }
  }
}

static void
test_analyze_names_the_late_process(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  write_sketch(scratch, "a/0: 0 enter solve, 9000 leave solve, 9000 begin, 9500 barrier\n"
                        "a/1: 0 enter solve, 2000 leave solve, 2000 begin, 9500 barrier");
  g_auto(Outcome) text = run(scratch, "$CLI analyze in/traces.otf2");
  g_auto(Outcome) json = run(scratch, "$CLI analyze in/traces.otf2 --json");
  JsonObject *finding = json_array_get_object_element(
      json_object_get_array_member(get_object(&json, NULL), "findings"), 0);

  g_assert_cmpint(text.status, ==, 0);
  assert_contains(text.out, "because it spends longer in solve");
  g_assert_cmpint(get_number(&json, NULL, "wait_after_ns"), ==, 7000);
  g_assert_cmpint(json_object_get_int_member(finding, "process"), ==, 0);
  g_assert_cmpint(json_object_get_int_member(finding, "direct_ns"), ==, 7000);
  g_assert_cmpstr(json_object_get_string_member(finding, "kind"), ==, "wait_barrier");
}

static void
test_a_critical_path_on_faulty_times_is_warned_of(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  write_sketch(scratch, "a/0: 0 event, 9000 send 1\nb/1: 0 event, 2000 recv 0");
  g_auto(Outcome) recorded = run(scratch, "$CLI table critical-path in/traces.otf2");
  g_auto(Outcome) corrected = run(scratch, "$CLI table critical-path in/traces.otf2 --corrected");

  g_assert_cmpint(recorded.status, ==, 0);
  assert_contains(recorded.err, "warning: These times have 1 violation,");
  assert_contains(recorded.err, "--corrected");
  g_assert_null(strstr(corrected.err, "violation"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_trace_that_does_not_fit_is_offered_in_parts);
  ADD_TEST(a_table_reads_only_its_range_if_the_whole_does_not_fit);
  ADD_TEST(a_part_is_compared_and_painted_but_not_written);
  ADD_TEST(check_counts_and_says_so_in_its_status);
  ADD_TEST(sync_explains_the_clocks_of_the_example);
  ADD_TEST(a_link_that_takes_days_is_warned_of_and_corrected);
  ADD_TEST(ranks_that_leave_mpi_init_hours_apart_are_warned_of_and_corrected);
  ADD_TEST(a_slow_network_is_no_skew);
  ADD_TEST(correcting_twice_changes_nothing_more);
  ADD_TEST(check_and_sync_say_what_became_of_recorded_offsets);
  ADD_TEST(the_summary_names_or_counts_the_clocks_that_are_far_off);
  ADD_TEST(a_clock_has_a_likely_error_or_is_undetermined);
  ADD_TEST(tables_follow_the_correction_options);
  ADD_TEST(a_second_file_is_the_side_after);
  if (HAVE_PICTURES)
    ADD_TEST(render_paints_without_a_display);
  ADD_TEST(sync_gives_a_trace_that_checks_and_compares);
  ADD_TEST(violations_that_remain_are_no_failure);
  ADD_TEST(tables_come_as_csv_or_json);
  ADD_TEST(bad_usage_fails_with_the_cause);
  ADD_TEST(help_lists_every_correction_option);
  ADD_TEST(tables_of_a_part_number_processes_as_the_whole_does);
  ADD_TEST(analyze_names_the_late_process);
  ADD_TEST(a_critical_path_on_faulty_times_is_warned_of);
  return g_test_run();
}
