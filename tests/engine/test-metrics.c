#include "query/busiest-region.h"
#include "query/metric-file.h"
#include "query/reading.h"
#include "support/queries.h"
#include "support/shell.h"

/* Two iterations. In the first, process 1 waits from 40 for a message that is sent at 55. In the
 * second, it waits from 170 for two that were sent at 160 and 175, and process 0 finds its own
 * there already. */
static const char sample[] =
    "a/0: 0 enter work, 50 leave work, 55 send 1 bytes=100, 60 enter reply, 70 leave reply, "
    "100 enter work, 130 leave work, 160 send 1 bytes=7, 175 send 1 bytes=3, 176 enter idle, "
    "178 recv 1, 179 leave idle, 180 enter reply, 185 leave reply\n"
    "b/1: 10 enter work, 30 leave work, 40 enter idle, 58 recv 0, 59 leave idle, 60 enter reply, "
    "90 leave reply, 104 enter work, 164 leave work, 165 send 0 bytes=1000, 170 enter idle, "
    "171 recv 0, 177 recv 0, 178 leave idle, 180 enter reply, 200 leave reply";

static SkewQuerySource *source;

#define assert_metric(name, arguments, expected)                                                   \
  assert_text(source_dup_rows(source, "SELECT * FROM " name, arguments), expected)

static void
test_response_time_runs_from_the_first_start_to_the_last_end(void)
{
  assert_metric("response_time", "start_region=work end_region=reply", "0,0,90,90; 1,100,200,100");
}

/* 50 against the mean of 50 and 20, and 60 against that of 30 and 60. */
static void
test_imbalance_is_the_slowest_against_the_mean(void)
{
  assert_metric("imbalance", NULL, "0,0,50,15; 1,100,164,15");
  assert_metric("imbalance", "region=reply", "0,60,90,10; 1,180,200,7.5");
  assert_metric("finish_spread", NULL, "0,30,50,20; 1,130,164,34");
}

/* 55 - 40, and 175 - 170. */
static void
test_a_late_sender_costs_the_wait_until_its_send(void)
{
  assert_metric("late_sender", NULL, "0,0; 1,20");
}

static void
test_bytes_count_from_one_start_to_the_next(void)
{
  assert_metric("bytes_per_iteration", NULL, "0,0,104,100; 1,100,,1010");
}

/* (3 + 11 + 2 + 13) / 4. */
static void
test_the_mean_delay_is_of_all_messages(void)
{
  assert_metric("mean_delay", NULL, "7.25");
}

static void
test_a_shown_process_keeps_its_messages_with_hidden_ones(void)
{
  const guint8 hides[] = {TRUE, FALSE};

  assert_text(source_dup_shown_rows(source, hides, "SELECT * FROM late_sender", NULL), "1,20");
  assert_text(source_dup_shown_rows(source, hides, "SELECT value FROM bytes_per_iteration", NULL),
              "0; 1000");
}

static char *
dup_busiest(const Run *run, const guint8 *hides_process)
{
  g_autoptr(SkewQuerySource) own = run_new_source(run, NULL);
  return g_strdup(
      skew_find_busiest_region(&(SkewQueryContext){own, .hides_process = hides_process}));
}

static void
test_the_busiest_region_has_most_exclusive_time(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 0 enter main, 1 enter init, 500 leave init, 500 enter loop, 594 leave loop, "
      "594 enter swap, 595 leave swap, 595 enter swap, 597 leave swap, 600 leave main\n"
      "a/1: 0 enter init, 500 leave init, 500 enter wait, 700 leave wait, 700 enter send, 720 "
      "leave send\n"
      "a/2: 0 event");
  g_autoptr(Run) bare = run_new_sketch("a/0: 0 event");

  for (SkewRegion *region = run->trace->regions.at;
       region != run->trace->regions.at + run->trace->regions.len; region++) {
    if (g_strv_contains((const char *[]){"init", "wait", "send", NULL}, region->name))
      region->role = SKEW_REGION_COMMUNICATION;
    if (g_str_equal(region->name, "init"))
      region->group = SKEW_GROUP_OTHER_MPI;
    if (g_str_equal(region->name, "loop"))
      region->role = SKEW_REGION_THREADING;
  }
  assert_text(dup_busiest(run, NULL), "loop");
  assert_text(dup_busiest(run, (const guint8[]){TRUE, FALSE, FALSE}), "wait");
  assert_text(dup_busiest(run, (const guint8[]){TRUE, TRUE, FALSE}), "main");
  assert_text(dup_busiest(bare, NULL), NULL);
}

static void
test_a_bad_argument_is_named(void)
{
  assert_metric("imbalance", "regoin=work", "There is no parameter “regoin”.");
  assert_metric("imbalance", "work", "“work” is not of the form NAME=VALUE.");
  g_autofree char *message = source_dup_rows(source, "SELECT * FROM imbalance", "region=wrok");
  assert_contains(message, "In the metric “imbalance”: Parameter “region”: ");
  assert_contains(message, "has no region named “wrok”.");
  assert_text(source_dup_rows(source, "SELECT :a, :b, :c, :d || '!'", "a=3 b=1,5 c=2us d=x"),
              "3,1.5,2000,x!");
}

static void
add(SkewMetricLibrary **library, const char *name, const char *query)
{
  g_autoptr(SkewMetric) metric = skew_metric_new(name, "", "", query);
  g_autoptr(SkewMetricLibrary) old = *library;

  skew_metric_add_parameter(metric, "least", SKEW_PARAMETER_DURATION, "",
                            g_str_equal(name, "outer") ? "50ns" : "25ns");
  *library = skew_metric_library_new_with(old, metric);
}

static char *
dup_rows(const SkewMetricLibrary *library, const char *name, const char *argument)
{
  SkewQueryContext context = skew_query_context(source, library);
  GError *error = NULL;

  context.arguments = (const char *[]){argument, NULL};
  SkewQuery *query = skew_query_new_for_metric(&context, skew_metric_library_find(library, name),
                                               NULL, NULL, &error);
  return query_dup_rows(query, error);
}

static void
test_metrics_use_each_other_by_name(void)
{
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();

  add(&library, "long", "SELECT duration_ns AS value FROM slices WHERE duration_ns >= :least");
  add(&library, "outer",
      "SELECT sum(l.value) + max(i.value) FROM Long l, (SELECT max(value) value FROM imbalance) i");
  add(&library, "ping", "SELECT * FROM pong");
  add(&library, "pong", "SELECT * FROM ping");
  add(&library, "broken", "SELECT nothing FROM slices");
  add(&library, "user", "SELECT * FROM broken");
  add(&library, "writer", "DELETE FROM slices");
  add(&library, "accomplice", "SELECT * FROM writer");

  assert_text(dup_rows(library, "long", NULL), "50; 30; 60; 30");
  assert_text(dup_rows(library, "outer", NULL), "125");
  assert_text(dup_rows(library, "outer", "least=60ns"), "75");
  assert_text(dup_rows(library, "ping", NULL),
              "In the metric “pong”: The metric “ping” is defined by itself.");
  assert_text(dup_rows(library, "user", NULL),
              "In the metric “broken”: SQL error: near \"nothing\": syntax error");
  assert_text(
      dup_rows(library, "accomplice", NULL),
      "In the metric “writer”: A query can only read. It cannot write, attach or load anything.");
}

static SkewReading *
new_reading(const char *sql, GError **error)
{
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  g_autoptr(SkewMetric) metric = skew_metric_new("mine", "", "", sql);
  SkewQueryContext context = skew_query_context(source, library);
  return skew_reading_new(&context, metric, NULL, NULL, error);
}

static void
test_the_columns_decide_the_shape(void)
{
  g_autoptr(SkewReading)
      number = new_reading("SELECT count(*) FROM slices", NULL),
      bars = new_reading("SELECT * FROM late_sender", NULL),
      named = new_reading("SELECT name, count(*) value FROM slices GROUP BY name", NULL),
      track = new_reading(
          "SELECT start_ns, end_ns, nullif(duration_ns, 20) value FROM slices WHERE name = 'work'",
          NULL);
  g_autoptr(GError) no_value = NULL, text = NULL;

  g_assert_cmpint(number->shape, ==, SKEW_SHAPE_NUMBER);
  g_assert_cmpfloat(number->points.at[0].value, ==, 11);
  g_assert_cmpint(number->obeys, ==, SKEW_SCOPE_PROCESSES);
  g_assert_cmpint(bars->shape, ==, SKEW_SHAPE_BARS);
  g_assert_cmpstr(bars->points.at[1].label, ==, source->trace->locations.at[1].name);
  g_assert_cmpint(bars->obeys, ==, SKEW_LIMITS_OF_EVENTS);
  g_assert_cmpstr(named->points.at[0].label, ==, "idle");
  g_assert_cmpint(track->shape, ==, SKEW_SHAPE_TRACK);
  g_assert_cmpint(track->points.at[1].to_ns, ==, 130);

  SkewReadingSummary late = skew_reading_summarize(track, 100, 200);
  g_assert_cmpuint(track->points.len, ==, 3);
  g_assert_cmpuint(late.count, ==, 2);
  g_assert_cmpfloat(late.sum, ==, 90);
  g_assert_cmpfloat(late.least, ==, 30);
  g_assert_cmpfloat(late.greatest, ==, 60);

  g_assert_null(new_reading("SELECT 1 a, 2 b", &no_value));
  assert_contains(no_value->message, "needs a column named “value”");
  g_assert_null(new_reading("SELECT 'x'", &text));
  assert_contains(text->message, "must hold numbers");
}

static void
test_a_file_gives_back_what_was_written(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "new/folder/a.metric");
  g_autoptr(SkewMetric) metric =
      skew_metric_new("odd_1", "µs/#", "a = [b]; \\c", " SELECT '\\n;'\n\t-- č\r\nAS value");

  skew_metric_add_parameter(metric, "least", SKEW_PARAMETER_DURATION, "At least", "1,5 ms");
  g_assert_true(skew_metric_write(metric, path, NULL));
  g_autoptr(SkewMetric) read = skew_metric_read(path, NULL);
  g_assert_cmpstr(read->name, ==, metric->name);
  g_assert_cmpstr(read->unit, ==, metric->unit);
  g_assert_cmpstr(read->description, ==, metric->description);
  g_assert_cmpstr(read->query, ==, metric->query);
  g_assert_cmpint(read->parameters.at[0].type, ==, SKEW_PARAMETER_DURATION);
  g_assert_cmpstr(read->parameters.at[0].fallback, ==, "1,5 ms");
}

#define HEAD "[Skewscope Metric]\nVersion=1\n"

static void
test_rewriting_keeps_comments_and_translations(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "a.metric");
  g_autofree char *text = NULL;

  file_write(
      path,
      "# Top\r\n" HEAD "Name = a\nDescription[cs]=Popis\n  # Why\nQuery=x\n\n"
      "# Of gone\n[Parameter gone]\nType=text\n# Of kept\n[Parameter kept]\nDefault=1\n# End",
      -1);
  g_autoptr(SkewMetric) old = skew_metric_read(path, NULL);
  g_autoptr(SkewMetric) metric = skew_metric_new("b", "ns", "", "y\n# z");
  skew_metric_add_parameter(metric, "kept", SKEW_PARAMETER_NUMBER, "", "");
  skew_metric_add_parameter(metric, "added", SKEW_PARAMETER_TEXT, "", "t");
  g_assert_true(skew_metric_rewrite(metric, old, NULL));
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_cmpstr(text, ==,
                  "# Top\n" HEAD
                  "Name=b\nDescription[cs]=Popis\n  # Why\nQuery=y\\n# z\nUnit=ns\n\n"
                  "# Of gone\n# Of kept\n[Parameter kept]\nDefault=\nType=number\n# End\n\n"
                  "[Parameter added]\nType=text\nDefault=t\n");
  g_autoptr(SkewMetric) read = skew_metric_read(path, NULL);
  g_assert_true(skew_metric_equal(read, metric));
}

static void
test_a_faulty_file_gets_its_line_and_cause(void)
{
  static const char *const cases[][2] = {
      {"SELECT 1", "it has no line “[Skewscope Metric]”"},
      {"[Skewscope Metric]\nVersion=2\n", "line 2: Version 2 needs a newer"},
      {HEAD "Name=a\n", "line 1: The group “Skewscope Metric” needs the key “Query”"},
      {HEAD "Name=slices\nQuery=x\n", "line 3: The name “slices” already"},
      {HEAD "Name=a b\nQuery=x\n", "line 3: A name starts"},
      {HEAD "Name=a\nQuery=SELECT 1\n  FROM slices\n", "line 5: A line must be"},
      {HEAD "Name=a\nQuery=SELECT 1 FROM slices\nWHERE depth = 1\n",
       "line 5: There is no key “WHERE depth”"},
      {HEAD "Name=a\nQuery=x\n\nQuery=y\n", "line 6: “Query” has come before"},
      {HEAD "Name=a\nQuery='\\%'\n", "line 4: A backslash"},
      {HEAD "Name=a\nQuery=x\n[Parameter p]\nType=int\n", "line 6: There is no type “int”"},
      {HEAD "Name=a\nQuery=x\n[Param p]\n", "line 5: A further group"}};
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "a.metric");

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    file_write(path, cases[i][0], -1);
    g_assert_null(skew_metric_read(path, &error));
    assert_contains(error->message, path);
    assert_contains(error->message, cases[i][1]);
  }
}

static void
test_the_command_line_finds_and_evaluates_metrics(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *cli = "XDG_DATA_HOME=$PWD/home '" CLI_PATH "'", *trace = "'" EXAMPLES_DIR "/ring'";

  file_write(scratch_path(scratch, "home/skewscope/metrics/a.metric"),
             "\xef\xbb\xbf" HEAD "Name = early \r\nQuery=SELECT count(*) AS value FROM violations",
             -1);
  file_write(scratch_path(scratch, "home/skewscope/metrics/b.metric"), "nonsense", -1);
  file_write(scratch_path(scratch, "twice.metric"),
             HEAD "Name=twice\nQuery=SELECT value * :by AS value FROM early\n"
                  "[Parameter by]\nType=number\nDefault=2\n",
             -1);

  g_assert_cmpstr(shell_get(scratch, "%s metric early %s", cli, trace), ==, "value\n1560\n");
  g_assert_cmpstr(shell_get(scratch, "%s metric early %s --corrected --json", cli, trace), ==,
                  "[\n  {\"value\": 0}\n]\n");
  g_assert_cmpstr(shell_get(scratch, "%s metric twice.metric %s", cli, trace), ==, "value\n3120\n");
  /* These rules would read as ASCII in the other byte order. */
  g_assert_cmpstr(shell_get(scratch,
                            "(echo '# ────────────────────'; cat twice.metric) | iconv -f UTF-8 -t "
                            "UTF-16 >w.metric; %s metric w.metric %s",
                            cli, trace),
                  ==, "value\n3120\n");
  g_assert_cmpstr(shell_get(scratch,
                            "%s query %s 'SELECT * FROM twice' --metric-file twice.metric -p by=3",
                            cli, trace),
                  ==, "value\n4680\n");
  g_assert_cmpstr(
      shell_get(scratch, "%s query %s 'SELECT :from a, :to b' --from 1us --to 2ms", cli, trace), ==,
      "a,b\n1000,2000000\n");
  g_assert_cmpstr(shell_get(scratch, "%s metric imbalance %s --to 1ms | cut -d, -f1", cli, trace),
                  ==, "iteration\n0\n");
  /* Every location keeps its bar, also where none of its waits is in the range. */
  g_assert_cmpstr(
      shell_get(scratch, "%s metric late_sender %s --to 1ns | grep -c ',0$'", cli, trace), ==,
      "8\n");
  g_assert_cmpstr(shell_get(scratch, "%s query %s '-- a=1\nSELECT 1 a'", cli, trace), ==, "a\n1\n");

  g_auto(ShellOutcome) typo =
                           shell_run(scratch, "%s query %s 'SELECT 1,\n  x FROM gaps'", cli, trace),
                       idle = shell_run(scratch, "%s metric early %s --to 1ms", cli, trace),
                       unknown = shell_run(scratch, "%s metric nothing %s", cli, trace);
  g_assert_cmpint(typo.status, ==, 2);
  assert_contains(typo.err, "b.metric");
  assert_contains(typo.err, "no such column: x\n    x FROM gaps\n    ^\n");
  assert_contains(idle.err, "would change nothing");
  assert_contains(unknown.err, "late_sender");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(response_time_runs_from_the_first_start_to_the_last_end);
  ADD_TEST(imbalance_is_the_slowest_against_the_mean);
  ADD_TEST(a_late_sender_costs_the_wait_until_its_send);
  ADD_TEST(bytes_count_from_one_start_to_the_next);
  ADD_TEST(the_mean_delay_is_of_all_messages);
  ADD_TEST(a_shown_process_keeps_its_messages_with_hidden_ones);
  ADD_TEST(the_busiest_region_has_most_exclusive_time);
  ADD_TEST(a_bad_argument_is_named);
  ADD_TEST(metrics_use_each_other_by_name);
  ADD_TEST(the_columns_decide_the_shape);
  ADD_TEST(a_file_gives_back_what_was_written);
  ADD_TEST(rewriting_keeps_comments_and_translations);
  ADD_TEST(a_faulty_file_gets_its_line_and_cause);
  ADD_TEST(the_command_line_finds_and_evaluates_metrics);

  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) shared = source = run_new_source(run, NULL);
  return g_test_run();
}
