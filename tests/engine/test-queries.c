#include "analysis/listings.h"
#include "analysis/profile/message-tables.h"
#include "import/build/recorder.h"
#include "query/connection.h"
#include "query/relation.h"
#include "query/result.h"
#include "query/sql-text.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/program.h"
#include "support/queries.h"

#include <unistd.h>

#define assert_rows(source, sql, expected) assert_text(source_dup_rows(source, sql, NULL), expected)

static const char sample[] = "a/0: 100 enter main, 110 enter f, 112 enter f, 114 leave f, 120 "
                             "leave f, 130 send 1 tag=3 bytes=8, "
                             "140 enter f, 150 leave f, 160 begin, 170 barrier, 180 leave main\n"
                             "b/1: 105 enter idle, 125 recv 0 tag=3 bytes=8, 126 leave idle, 140 "
                             "send 0, 150 begin, 155 barrier";

static void
test_each_table_has_the_rows_of_a_small_trace(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);

  assert_rows(source,
              "SELECT location, process, host, kind, events, start_ns, end_ns FROM locations",
              "0,0,a,thread,11,0,80; 1,1,b,thread,6,5,55");
  assert_rows(source, "SELECT * FROM slices ORDER BY location, start_ns",
              "0,0,main,0,0,80,80,0,work,0,,,main,,; 0,0,f,1,10,20,10,0,work,0,main,0,main/f,,; "
              "0,0,f,2,12,14,2,1,work,0,f,0,main/f/f,,; 0,0,f,1,40,50,10,2,work,0,main,0,main/f,,; "
              "1,1,idle,0,5,26,21,0,idle,1,,,idle,,");
  assert_rows(source,
              "SELECT sender, receiver, send_ns, delay_ns, tag, sent_bytes, from_location, "
              "to_location FROM messages",
              "0,1,30,-5,3,8,0,1");
  assert_rows(source,
              "SELECT location, start_ns, end_ns, collective, operation, members FROM collectives",
              "0,60,70,0,barrier,2; 1,50,55,0,barrier,2");
  assert_rows(source, "SELECT * FROM violations", "1,1,25,5,message,0,0; 1,1,55,5,collective,0,0");
  assert_rows(source, "SELECT count(*) FROM gaps", "0");
  assert_rows(source, "SELECT :from, :to", "0,80");
}

static void
test_every_listed_table_is_one_in_sql(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align offset");
  g_autoptr(SkewQuerySource) original = run_new_source(run, NULL),
                             corrected = skew_query_source_new(run->trace, run->causality,
                                                               correction->timing,
                                                               SKEW_GAP_RULE_DEFAULT, correction);

  for (guint i = 0; skew_listing_get(i); i++) {
    g_autofree char *name = g_strdelimit(g_strdup(skew_listing_get(i)->name), "-", '_');
    g_autofree char *sql = g_strdup_printf("SELECT count(*) >= 0 FROM %s", name);
    assert_rows(corrected, sql, "1");
  }
  assert_rows(original,
              "SELECT region, count, exclusive_before_ns, exclusive_after_ns FROM Profile WHERE "
              "region = 'f'",
              "f,3,20,");
  assert_rows(corrected,
              "SELECT clock, model, violations_before, violations_after FROM clocks JOIN matrix ON "
              "host = receiver_host",
              "b,offset,1,0");
  assert_rows(original, "SELECT * FROM clocks",
              "The table “clocks” needs corrected times, with the clocks aligned by auto, drift or "
              "offset.");
}

static void
test_a_corrected_timing_has_gaps_and_no_violations(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 90000 send 1\nb/1: 10 event, 20 recv 0");
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical slc --no-backward");
  g_autoptr(SkewQuerySource) source = run_new_source(run, correction->timing);

  assert_rows(source, "SELECT count(*) FROM violations", "0");
  assert_rows(source, "SELECT * FROM gaps", "1,1,10,90000,89990,89980");
}

static void
test_tokens_have_their_places_and_values(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "a.kth");

  kaira_write(path, 8, 1,
              kaira_stream_new("a", 0, 8, "S 10 0, t 1 5, i 7, s x, T 30 7, r 1 5, X 40"), NULL);
  g_autoptr(Run) run = run_new_from_file(path);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  assert_rows(source, "SELECT * FROM tokens", "0,0,inbox,0,1,\"7, x\"; 0,0,inbox,20,-1,\"7, x\"");
}

static void
test_counters_have_their_samples(void)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new("counters", "otf2");
  SkewRecorder recorder;

  skew_builder_add_counter(builder, "heat", "K", SKEW_COUNTER_LEVEL);
  skew_builder_add_process(builder, NULL, skew_builder_add_host(builder, "a"));
  skew_builder_add_location(builder, NULL, SKEW_LOCATION_METRIC);
  skew_builder_begin_events(builder);
  skew_recorder_init(&recorder, builder, 0);
  for (guint32 i = 0; i < 3; i++)
    skew_vector_push(
        &recorder.location->samples,
        (SkewSample){skew_recorder_add_event(&recorder, (gint64)i * 10, SKEW_EVENT_SAMPLE), 0,
                     i + 0.5});
  skew_recorder_finish(&recorder);

  g_autoptr(Run) run = run_new(skew_builder_finish(builder, NULL));
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  assert_rows(source, "SELECT * FROM counters WHERE time_ns > 0",
              "0,0,heat,K,10,1.5; 0,0,heat,K,20,2.5");
}

static char *
dup_csv(const SkewTable *table)
{
  g_autoptr(GOutputStream) out = g_memory_output_stream_new_resizable();
  g_assert_true(skew_table_write(table, SKEW_TABLE_CSV, out, NULL, NULL));
  return g_strndup(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(out)),
                   g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(out)));
}

static SkewTable *
new_result(const SkewQuerySource *source, const char *sql, guint32 max_rows, gboolean is_cut)
{
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  SkewQueryContext context = skew_query_context(source, library);
  g_autoptr(SkewQuery) query = skew_query_new(&context, sql, NULL, NULL, NULL);
  gboolean was_cut;

  g_assert_nonnull(query);
  SkewTable *table = skew_query_collect(query, max_rows, &was_cut, NULL);
  g_assert_cmpint(was_cut, ==, is_cut);
  return table;
}

static void
test_messages_equal_the_table_of_that_name(void)
{
  g_autoptr(Run) run = run_new_from_file(EXAMPLES_DIR "/ring/trace.kth");
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewTable) table =
      new_listed_table("messages", run->trace, run->causality, source->timing);
  g_autoptr(SkewTable) all = new_result(source, "SELECT * FROM messages", table->n_rows, FALSE);
  g_autoptr(SkewTable) result = skew_table_new_narrowed(all, 1, table->n_columns);
  g_autofree char *expected = dup_csv(table);

  assert_text(dup_csv(result), expected);
  g_assert_cmpuint(skew_table_find_column(all, "from_location"), ==, table->n_columns);
  g_assert_cmpuint(skew_table_find_column(all, "to_location"), ==, table->n_columns + 1);
}

static void
test_messages_join_slices_or_say_why_not(void)
{
  static const char *const traps[][2] = {
      {"ON m.sender_location = s.location", "Use “from_location” here."},
      {"ON s.\"location\"==/**/m.Receiver_Location", "Use “to_location” here."},
      {"WHERE sender_location NOT IN (SELECT DISTINCT l.location FROM locations l)",
       "Use “from_location” here."}};
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);

  assert_rows(source, "SELECT name FROM messages JOIN slices ON to_location = location", "idle");
  for (guint i = 0; i < G_N_ELEMENTS(traps); i++) {
    g_autofree char *sql =
        g_strconcat("SELECT name FROM messages m JOIN slices s ", traps[i][0], NULL);
    g_autofree char *message = source_dup_rows(source, sql, NULL);
    assert_contains(message, traps[i][1]);
  }
  assert_rows(
      source,
      "SELECT sender_location, location FROM messages JOIN locations ON sender_location = name",
      "Process 0,0");
  assert_rows(source, "SELECT kind FROM messages JOIN unmatched ON receiver_location = location",
              "send");
  assert_rows(source,
              "SELECT tag FROM messages JOIN (SELECT name AS location FROM locations) ON "
              "sender_location = location",
              "3");
}

static SkewScopeLimits
get_obeyed(const SkewQuerySource *source, const char *sql)
{
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  SkewQueryContext context = skew_query_context(source, library);
  g_autoptr(SkewQuery) query = skew_query_new(&context, sql, NULL, NULL, NULL);
  return skew_query_get_obeyed(query);
}

static void
test_a_query_knows_which_limits_it_obeys(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);

  g_assert_cmpint(get_obeyed(source, "SELECT count(*) FROM all_messages"), ==, 0);
  g_assert_cmpint(get_obeyed(source, "SELECT count(*) FROM slices"), ==, SKEW_SCOPE_PROCESSES);
  g_assert_cmpint(get_obeyed(source, "SELECT :to"), ==, SKEW_SCOPE_RANGE);
  g_assert_cmpint(get_obeyed(source, "SELECT * FROM stalls"), ==, SKEW_SCOPE_RANGE);
  g_assert_cmpint(get_obeyed(source, "SELECT * FROM profile"), ==, SKEW_LIMITS_OF_EVENTS);
  g_assert_cmpint(get_obeyed(source, "SELECT * FROM late_sender"), ==, SKEW_LIMITS_OF_EVENTS);
}

/* Threads, nesting and recursion, unmatched messages and, if asked for, backward steps. */
static Run *
new_messy_run(GRand *random, gboolean steps_back)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int location = 0; location < 5; location++) {
    char stack[64];
    int time = g_rand_int_range(random, 0, 50), depth = 0;
    g_string_append_printf(text, "%sh/%d: %d event", location ? "\n" : "", location * 2 / 3,
                           time + 100);
    for (int i = 0; i < 60 || depth; i++) {
      int choice = i < 60 ? g_rand_int_range(random, 0, 6) : 0;
      time += g_rand_int_range(random, steps_back ? -3 : 0, 6);
      g_string_append_printf(text, ", %d ", MAX(time + 100, 0));
      if (choice < 2 && depth)
        g_string_append_printf(text, "leave %c", stack[--depth]);
      else if (choice < 4)
        g_string_append_printf(text, "enter %c",
                               stack[depth++] = (char)g_rand_int_range(random, 'a', 'd'));
      else
        g_string_append_printf(text, "%s %d", choice == 4 ? "send" : "recv",
                               g_rand_int_range(random, 0, 3));
    }
  }
  return run_new_sketch(text->str);
}

static void
append_condition(GString *sql, GRand *random, const SkewRelation *relation)
{
  static const char *const operators[] = {"=", "<", "<=", ">", ">=", "!="};
  static const char *const oddities[] = {"NULL", "'1'",   "'a'",   "'B' COLLATE NOCASE",
                                         "1e30", "-1e30", "'work'"};
  const SkewRelationColumn *column =
      &relation->columns[g_rand_int_range(random, 0, (int)relation->n_columns)];
  int value = g_rand_int_range(random, -1, g_str_has_suffix(column->name, "_ns") ? 200 : 5);

  g_string_append_printf(sql, " %s \"%s\" ", g_rand_int_range(random, 0, 5) ? "AND" : "OR",
                         column->name);
  if (!g_rand_int_range(random, 0, 8))
    g_string_append_printf(sql, "IN (%d, 1, 'a', 'c')", value);
  else if (skew_column_holds_text(column->type) || !g_rand_int_range(random, 0, 6))
    g_string_append_printf(sql, "%s %s", operators[g_rand_int_range(random, 0, 2)],
                           oddities[g_rand_int_range(random, 0, G_N_ELEMENTS(oddities))]);
  else
    g_string_append_printf(sql, "%s %d%s",
                           operators[g_rand_int_range(random, 0, G_N_ELEMENTS(operators))], value,
                           g_rand_int_range(random, 0, 4) ? "" : ".5");
}

/* Nothing can be pushed into a materialized table. */
static void
compare_with_a_copy(const SkewQuerySource *source, GRand *random, const SkewRelation *relation)
{
  g_autoptr(GString) rest = g_string_new("WHERE 1"), keys = g_string_new(NULL),
                     all = g_string_new("rowid AS id");

  for (guint i = 0; i < relation->n_columns; i++)
    g_string_append_printf(all, ", \"%s\"", relation->columns[i].name);
  for (int i = g_rand_int_range(random, 0, 4); i > 0; i--)
    append_condition(rest, random, relation);
  for (int i = g_rand_int_range(random, 1, 4); i > 0; i--)
    g_string_append_printf(
        keys, "\"%s\"%s",
        relation->columns[g_rand_int_range(random, 0, (int)relation->n_columns)].name,
        i > 1 ? ", " : "");
  gboolean groups = g_rand_boolean(random);
  g_string_append_printf(rest, groups ? " GROUP BY %s" : " ORDER BY %s", keys->str);
  if (groups)
    g_string_append_printf(rest, " ORDER BY %s", keys->str);

  g_autofree char *pushed =
      g_strdup_printf("SELECT %s%s FROM %s %s", keys->str, groups ? ", count(*), sum(rowid)" : "",
                      relation->name, rest->str);
  g_autofree char *naive = g_strdup_printf(
      "WITH copy AS MATERIALIZED (SELECT %s FROM %s LIMIT 1e9) SELECT %s%s FROM copy %s", all->str,
      relation->name, keys->str, groups ? ", count(*), sum(id)" : "", rest->str);
  g_autofree char *expected = source_dup_rows(source, naive, NULL),
                  *rows = source_dup_rows(source, pushed, NULL);
  if (!g_str_equal(rows, expected) || g_str_has_prefix(rows, "SQL error"))
    g_error("%s gave %s and not %s", pushed, rows, expected);
}

static void
test_pushing_down_changes_no_result(void)
{
  for (guint seed = 0; seed < 12; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = seed % 3 ? new_messy_run(random, seed % 3 == 2)
                                  : run_new_random(random, (ProgramShape){4, 60, TRUE});
    if (seed % 3 == 0)
      run_offset_clocks(run, random, 100000);
    g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
    for (guint i = 0; skew_relation_get(i); i++)
      for (guint k = 0; k < (i == 1 || i == 2 ? 60 : 8); k++)
        compare_with_a_copy(source, random, skew_relation_get(i));
  }
}

static void
test_hiding_a_process_equals_a_condition(void)
{
  static const char *const cases[][3] = {
      {"locations", "process != :p", "rowid"},
      {"slices", "process != :p", "start_ns, rowid"},
      {"collectives", "process != :p", "rowid"},
      {"violations", "process != :p", "rowid"},
      {"utilization", "process != :p", "process"},
      {"late_sender", "location NOT IN (SELECT location FROM locations WHERE process = :p)",
       "location"},
      {"messages", ":p NOT IN (sender, receiver)", "rowid"},
      {"(SELECT * FROM messages WHERE receiver = 1)", ":p NOT IN (sender, receiver)",
       "1, 3, 4, 13, 14"},
      {"all_messages", ":p >= 0", "rowid"}};

  for (guint seed = 0; seed < 6; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = seed % 2 ? new_messy_run(random, FALSE)
                                  : run_new_random(random, (ProgramShape){3, 60, TRUE});
    run_offset_clocks(run, random, seed % 2 ? 1 : 100000);
    g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
    g_autofree char *argument = g_strdup_printf("p=%u", seed % 3);
    const guint8 hides[] = {seed % 3 == 0, seed % 3 == 1, seed % 3 == 2};

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
      g_autofree char *plain =
                          g_strdup_printf("SELECT * FROM %s ORDER BY %s", cases[i][0], cases[i][2]),
                      *naive = g_strdup_printf("SELECT * FROM %s WHERE %s ORDER BY %s", cases[i][0],
                                               cases[i][1], cases[i][2]);
      g_autofree char *expected = source_dup_rows(source, naive, argument);
      g_assert_null(strstr(expected, "SQL error"));
      assert_text(source_dup_shown_rows(source, hides, plain, NULL), expected);
    }
  }
}

static void
test_constraints_spare_the_rows_outside(void)
{
  g_autoptr(Run) run = run_new_from_file(EXAMPLES_DIR "/ring/trace.kth");
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  const char *const queries[] = {
      "SELECT count(*) FROM slices WHERE location = 3 AND start_ns > 5e8",
      "SELECT count(*) FROM messages WHERE receiver = 3 AND receive_ns < 1e7",
      ("SELECT name, sum(duration_ns) FROM slices WHERE name = 'compute' AND occurrence = 7 GROUP "
       "BY name")};

  for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autofree char *sql = g_strconcat("EXPLAIN QUERY PLAN ", queries[i], NULL);
    g_autofree char *plan = source_dup_rows(source, sql, NULL);
    /* After the path and the sorting, two letters stand for each constraint that is taken. */
    g_assert_true(g_regex_match_simple(":(00|10|012)....$", plan, 0, 0));
    g_assert_null(strstr(plan, "B-TREE"));
  }
}

static void
test_a_query_can_only_read(void)
{
  static const char *const attempts[] = {"DELETE FROM slices",
                                         "INSERT INTO gaps (location) VALUES (1)",
                                         "DROP TABLE messages",
                                         "CREATE TABLE t (a)",
                                         "CREATE TEMP TABLE t AS SELECT 1",
                                         "CREATE VIEW v AS SELECT 1",
                                         "CREATE VIRTUAL TABLE t USING slices",
                                         "ATTACH 'other.db' AS other",
                                         "VACUUM INTO 'copy.db'",
                                         "PRAGMA writable_schema = 1",
                                         "UPDATE sqlite_master SET name = 'x'",
                                         "BEGIN",
                                         "ANALYZE",
                                         "SELECT load_extension('x')"};
  g_autoptr(Scratch) scratch = scratch_new();
  g_autofree char *folder = g_get_current_dir();
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);

  g_assert_cmpint(chdir(scratch->path), ==, 0);
  for (guint i = 0; i < G_N_ELEMENTS(attempts); i++)
    assert_rows(source, attempts[i],
                "A query can only read. It cannot write, attach or load anything.");
  g_assert_cmpint(chdir(folder), ==, 0);
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "");
  assert_rows(source, "SELECT name FROM pragma_table_info('gaps') LIMIT 1; -- the end", "location");
}

static void
test_a_fault_is_pointed_at(void)
{
  static const char *const cases[][3] = {{"SELECT 'é', nmae FROM slices", "nmae", "no such column"},
                                         {"SELECT *\nFROM slcies", "slcies", "no such table"},
                                         {"SELECT * FORM slices", "FORM", "syntax error"},
                                         {"SELECT 1; /* ; */ SELECT 2", "SELECT", "one statement"},
                                         {"SELECT 'open", "'open", "unrecognized token"},
                                         {" -- nothing", "", "empty"},
                                         {"SELECT ?", "", "needs a name"}};
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  SkewQueryContext context = skew_query_context(source, library);

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    SkewSqlSpan fault;
    g_assert_null(skew_query_new(&context, cases[i][0], &fault, NULL, &error));
    assert_contains(error->message, cases[i][2]);
    assert_text(g_strndup(cases[i][0] + fault.start, fault.end - fault.start), cases[i][1]);
  }
  assert_rows(source, "SELECT abs(-9223372036854775807 - location) FROM locations",
              "SQL error: integer overflow");
}

static void
test_an_endless_query_can_be_cancelled(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  SkewQueryContext context = skew_query_context(source, library);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);
  g_autoptr(SkewQuery) query = skew_query_new(
      &context,
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n", NULL,
      progress, NULL);
  g_autoptr(GError) error = NULL;

  g_cancellable_cancel(cancellable);
  g_assert_false(skew_query_step(query, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_text_stays_text(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 1 enter ');--, 2 leave ');--, 3 enter ');--, 5 leave ');--");
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewTable) table = new_result(source, "SELECT 1 AS \"=a,b\", 2 AS x, 3 AS x", 1, FALSE);

  assert_rows(source, "SELECT '=1+1', char(27), x'00ff', 0.1 + 0.2, 1e999, NULL",
              "\"'=1+1\",\uFFFD,00FF,0.30000000000000004,,");
  assert_text(source_dup_rows(source, "SELECT count(*) FROM slices WHERE name = :n", "n=');--"),
              "2");
  assert_rows(source, "SELECT count(*) FROM imbalance", "2");
  assert_text(dup_csv(table), "\"'=a,b\",x,x:1\n1,2,3\n");
}

static void
test_a_result_has_one_type_in_each_column(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewTable) table = new_result(source,
                                          "SELECT 1 AS a, 2 AS b, 3 AS c_ns, NULL AS end_ns UNION "
                                          "ALL VALUES (0.5, 'x', NULL, 7), (1, 1, 1, 1)",
                                          2, TRUE);
  const SkewColumnType types[] = {SKEW_COLUMN_PRECISE, SKEW_COLUMN_TEXT, SKEW_COLUMN_NANOSECONDS,
                                  SKEW_COLUMN_MOMENT};

  for (guint i = 0; i < G_N_ELEMENTS(types); i++)
    g_assert_cmpint(table->columns[i].type, ==, types[i]);
  assert_text(dup_csv(table), "a,b,c_ns,end_ns\n1,2,3,\n0.5,x,,7\n");
}

static SkewRowTarget
locate(const SkewQuerySource *source, const char *sql)
{
  g_autoptr(SkewTable) table = new_result(source, sql, 1, FALSE);
  return skew_result_locate(table, 0);
}

static void
test_a_row_leads_to_its_place(void)
{
  g_autoptr(Run) run = run_new_sketch(sample);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  SkewRowTarget slice = locate(source, "SELECT process, start_ns FROM slices WHERE depth = 2"),
                message = locate(source, "SELECT * FROM messages"),
                stretch = locate(source, "SELECT 30.2 AS end_ns, 40 AS time_ns, 99 AS location"),
                lane = locate(source, "SELECT 1 AS process");

  g_assert_cmpint(slice.item.kind, ==, SKEW_ITEM_SLICE);
  g_assert_cmpuint(slice.item.from.event, ==, 2);
  g_assert_cmpint(message.item.kind, ==, SKEW_ITEM_MESSAGE);
  g_assert_cmpint(message.from_ns, ==, 25);
  g_assert_cmpint(stretch.item.kind, ==, SKEW_ITEM_NONE);
  g_assert_cmpuint(stretch.location, ==, SKEW_NONE);
  g_assert_cmpint(stretch.from_ns, ==, 30);
  g_assert_cmpint(stretch.to_ns, ==, 40);
  g_assert_false(lane.has_time);
  g_assert_cmpuint(lane.location, ==, 1);
}

static void
test_parameters_are_found_outside_texts_and_comments(void)
{
  g_auto(GStrv) names =
      skew_sql_list_parameters("SELECT :a, ':b', \":c\" /* :d */, :from, @e, :a -- :f\n, :g");
  assert_text(g_strjoinv(" ", names), "a e g");
}

static void
test_a_query_does_not_raise_the_memory_limit_of_another(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event");
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);

  g_setenv("SKEWSCOPE_MEMORY", "1G", TRUE);
  SkewConnection *first = skew_connection_new(source, NULL, NULL, NULL);
  gint64 limit = sqlite3_hard_heap_limit64(-1);
  SkewConnection *second = skew_connection_new(source, NULL, NULL, NULL);
  g_assert_cmpint(sqlite3_hard_heap_limit64(-1), ==, limit);
  skew_connection_free(first);
  skew_connection_free(second);

  g_setenv("SKEWSCOPE_MEMORY", "2G", TRUE);
  g_autoptr(SkewConnection) alone = skew_connection_new(source, NULL, NULL, NULL);
  g_assert_cmpint(sqlite3_hard_heap_limit64(-1), >, limit);
  g_unsetenv("SKEWSCOPE_MEMORY");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(each_table_has_the_rows_of_a_small_trace);
  ADD_TEST(every_listed_table_is_one_in_sql);
  ADD_TEST(a_corrected_timing_has_gaps_and_no_violations);
  ADD_TEST(tokens_have_their_places_and_values);
  ADD_TEST(counters_have_their_samples);
  ADD_TEST(messages_equal_the_table_of_that_name);
  ADD_TEST(pushing_down_changes_no_result);
  ADD_TEST(messages_join_slices_or_say_why_not);
  ADD_TEST(a_query_knows_which_limits_it_obeys);
  ADD_TEST(hiding_a_process_equals_a_condition);
  ADD_TEST(constraints_spare_the_rows_outside);
  ADD_TEST(a_query_can_only_read);
  ADD_TEST(a_fault_is_pointed_at);
  ADD_TEST(an_endless_query_can_be_cancelled);
  ADD_TEST(a_query_does_not_raise_the_memory_limit_of_another);
  ADD_TEST(text_stays_text);
  ADD_TEST(a_result_has_one_type_in_each_column);
  ADD_TEST(a_row_leads_to_its_place);
  ADD_TEST(parameters_are_found_outside_texts_and_comments);
  return g_test_run();
}
