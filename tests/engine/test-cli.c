#include "config.h"

#include "support/files.h"
#include "support/testing.h"

#include <json-glib/json-glib.h>
#include <sys/wait.h>

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"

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
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(clock, "drift_ppm"),
                                   truths[i].drift_ppm, 4);
    g_assert_cmpfloat(json_object_get_double_member(clock, "offset_low_ns"), <=, truth);
    g_assert_cmpfloat(json_object_get_double_member(clock, "offset_high_ns"), >=, truth);
  }
  assert_contains(text.out, "node0 is the reference.\nnode1 is 3.1");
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
  g_auto(Outcome) low =
      run(scratch, "\"$CLI\" render \"$TRACE\" -o b.png --force --corrected --height 240");
  g_auto(Outcome) again = run(scratch, "\"$CLI\" render \"$TRACE\" -o a.svg"),
                  tiny = run(scratch, "\"$CLI\" render \"$TRACE\" -o d.png --width 3");
  g_auto(Outcome) full =
      run(scratch, "trap '' XFSZ; ulimit -f 1; \"$CLI\" render \"$TRACE\" -o new/folder/e.png");

  assert_contains(full.err, "Cannot write “new/folder/e.png”");
  assert_contains(low.err, "The picture leaves rows out");
  g_assert_cmpstr(painted.out, ==, "viewBox=\"0 0 640 480\nPNG%PDF");
  assert_contains(again.err, "Add --force");
  assert_contains(tiny.err, "--width must be from 400 to 8000");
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

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_trace_that_does_not_fit_is_offered_in_parts);
  ADD_TEST(a_table_reads_only_its_range_if_the_whole_does_not_fit);
  ADD_TEST(a_part_is_compared_and_painted_but_not_written);
  ADD_TEST(check_counts_and_says_so_in_its_status);
  ADD_TEST(sync_explains_the_clocks_of_the_example);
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
  return g_test_run();
}
