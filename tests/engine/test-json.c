/* Chrome's Trace Event Format, as any program may write it. */
#include "base/error.h"
#include "export/export.h"
#include "import/import.h"
#include "support/files.h"
#include "support/queries.h"

#define SLICE(name, ts, dur)                                                                       \
  "{'ph':'X','pid':1,'tid':1,'name':'" name "','ts':" #ts ",'dur':" #dur "}"

/* Single quotes stand for double ones. */
static const char *
write_json(Scratch *scratch, const char *text)
{
  g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
  file_write(scratch_path(scratch, "in/trace.json"), json, -1);
  return scratch_path(scratch, "in/trace.json");
}

static char *
dup_rows(const char *text, const char *sql)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(write_json(scratch, text));
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  return source_dup_rows(source, sql, NULL);
}

static char *
dup_spans(const char *text)
{
  return dup_rows(text, "SELECT name, depth, start_ns, duration_ns FROM slices ORDER BY 3, 2");
}

static void
test_unsorted_slices_nest(void)
{
  assert_text(dup_spans("[" SLICE("c", 30, 1) "," SLICE("b", 10, 5.5) "," SLICE("a", 10, 2e1) "]"),
              "a,0,0,20000; b,1,0,5500; c,0,20000,1000");
}

static void
test_begins_pair_with_ends_in_a_list_that_is_not_closed(void)
{
  assert_text(
      dup_spans("[{'ph':'B','name':'a','ts':1},{'ph':'B','name':'b','ts':2},{'ph':'E','ts':3},"
                "{'ph':'E','ts':5},"),
      "a,0,0,4000; b,1,1000,1000");
  assert_text(dup_spans("[{'ph':'E','ts':4},{'ph':'B','name':'b','ts':3},{'ph':'B','name':'a','ts':"
                        "1},{'ph':'E','ts':2}]"),
              "a,0,0,1000; b,0,2000,1000");
}

static void
test_nanoseconds_since_1970_stay_exact(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(write_json(
      scratch, "{'traceEvents':[" SLICE("a", 7889237999999.999,
                                        0.002) "],'baseTimeNanoseconds':1790000000000000001}"));

  assert_times(run->trace->original, 0, "1797889238000000000 1797889238000000002");
}

static void
test_crossing_slices_keep_their_longer_side(void)
{
  assert_text(dup_spans("[" SLICE("a", 0, 10) "," SLICE("late", 8, 10) "]"),
              "a,0,0,10000; late,0,10000,8000");
  assert_text(dup_spans("[" SLICE("a", 0, 10) "," SLICE("early", 2, 10) "]"),
              "a,0,0,10000; early,1,2000,8000");
}

static void
test_arguments_reach_sql_as_json(void)
{
  assert_text(
      dup_rows(
          "[{'ph':'X','ts':0,'dur':1,'cat':'a\\tb','args':{'n':12,'big':123456789012345678901,"
          "'list':[[1,2],{'k':null}],'text':'x\\'\\u001f'}},"
          "{'ph':'X','ts':2,'dur':1,'args':{'n':-3}}]",
          "SELECT length(category), json_extract(args, '$.n'), json_extract(args, '$.list[0][1]'), "
          "hex(json_extract(args, '$.text')), instr(args, '123456789012345678901') > 0 FROM slices "
          "ORDER BY start_ns"),
      "3,12,2,78221F,1; 0,-3,,,0");
}

static void
test_a_flow_between_processes_is_a_message(void)
{
  assert_text(dup_rows("[{'ph':'s','id':7,'pid':1,'ts':10},{'ph':'f','id':7,'pid':2,'ts':4}]",
                       "SELECT count(*) FROM violations"),
              "1");
}

static void
test_a_local_id_joins_no_two_processes(void)
{
  assert_text(dup_rows("[{'ph':'s','id2':{'global':7},'pid':1,'ts':1},{'ph':'s','id2':{'global':8},"
                       "'pid':1,'ts':2},"
                       "{'ph':'f','id2':{'global':7},'pid':2,'ts':4},{'ph':'f','id2':{'global':8},'"
                       "pid':2,'ts':9},"
                       "{'ph':'s','id2':{'local':9},'pid':1,'ts':10},{'ph':'f','id2':{'local':9},'"
                       "pid':2,'ts':11}]",
                       "SELECT delay_ns FROM messages ORDER BY 1"),
              "3000; 7000");
}

static void
test_a_file_that_is_cut_off_anywhere_keeps_its_whole_events(void)
{
  static const char whole[] = "{'traceEvents':[" SLICE("a", 0, 1) "," SLICE("b", 20, 100) "]}";
  gsize first = strchr(whole, '}') + 1 - whole;

  for (gsize length = first; length < strlen(whole); length++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *text = g_strndup(whole, length);
    g_autoptr(Run) run = run_new_from_file(write_json(scratch, text));

    assert_text(dup_slices(run->trace, 0), length < strlen(whole) - 2 ? "a 0-1" : "a 0-1, b 2-3");
    g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_TRUNCATED_FILE], ==, 1);
  }
}

static void
test_faults_name_the_file_and_the_cause(void)
{
  g_autofree char *brackets = g_strnfill(200, '['),
                  *deep = g_strconcat("{'traceEvents':", brackets, NULL);
  const char *const cases[][2] = {
      {"{'traceEvents':[\n" SLICE("a", 0, 1) ",\n{'name':'say 'hi''}]}",
       "not valid JSON at line 3"},
      {"{'traceEvents':[\n{'args':{'size':N/A}}]}", "not valid JSON at line 2"},
      {"{'name':'package'}", "no “traceEvents”"},
      {"{'traceEvents':[]}", "has no slices"},
      {"", "is empty"},
      {deep, "nest more than 100 deep"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GError) error = NULL;

    g_assert_null(skew_import(write_json(scratch, cases[i][0]), NULL, NULL, &error));
    assert_contains(error->message, "trace.json");
    assert_contains(error->message, cases[i][1]);
  }
}

/* However they cross, each slice is written with its own true ends. */
static void
test_random_slices_are_written_with_only_their_times_changed(void)
{
  enum {
    SHIFT = 1500
  };

  for (guint32 seed = 0; seed < 100; seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) given = g_string_new("[ "), expected = g_string_new("[ ");
    g_auto(SkewNotices) notices = {0};

    /* Some files are long enough for times to straddle the blocks that are read. */
    for (int i = 0; i < (seed % 20 ? 20 : 12000); i++) {
      static const char *const formats[] = {
          "%1$s{\"dur\": %2$s,\"ph\":\"X\", \"tid\":%3$d, \"args\":{\"ts\":1.0}, \"ts\" :%4$s}\r\n",
          "%1$s{\"ts\":%4$s,\"tid\":%3$d,\"dur\":%2$s,\"ph\":\"X\"}",
          "%1$s{\"ph\":\"X\",\"tid\":%3$d,\"ts\":\"%4$s\",\n\"dur\":\"%2$s\"}",
          "%1$s{\"ph\":\"i\",\"tid\":%3$d,\"ts\":%4$s,\"dur\":%2$se0}"};
      int start = 500 * g_rand_int_range(rand, 0, 30) + 15000 * (i / 20) + 1,
          length = 500 * g_rand_int_range(rand, 0, 12), thread = g_rand_int_range(rand, 0, 2),
          format = g_rand_int_range(rand, 0, G_N_ELEMENTS(formats));
      for (int shift = 0; shift <= SHIFT; shift += SHIFT) {
        g_autofree char *dur = g_strdup_printf("%d.%03d", length / 1000, length % 1000),
                        *ts = g_strdup_printf("%d.%03d", (start + shift) / 1000,
                                              (start + shift) % 1000);
        g_string_append_printf(shift ? expected : given, formats[format], i ? "," : "", dur, thread,
                               ts);
      }
    }

    g_autoptr(Run) run = run_new_from_file(write_json(scratch, given->str));
    g_autoptr(SkewTiming) moved = copy_timing(run->trace->original);
    for (guint32 i = 0; i < moved->n_locations; i++)
      for (guint32 event = 0; event < moved->n_events[i]; event++)
        moved->times[i][event] += SHIFT;
    skew_timing_seal(moved);
    g_assert_true(skew_export(
        &(SkewExport){run->trace, run->causality, moved, "", scratch_path(scratch, "out/")},
        &notices, NULL, NULL));

    g_autoptr(GBytes) written = file_read(scratch_path(scratch, "out/trace.json"));
    assert_text(g_strndup(g_bytes_get_data(written, NULL), g_bytes_get_size(written)),
                expected->str);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(unsorted_slices_nest);
  ADD_TEST(begins_pair_with_ends_in_a_list_that_is_not_closed);
  ADD_TEST(nanoseconds_since_1970_stay_exact);
  ADD_TEST(crossing_slices_keep_their_longer_side);
  ADD_TEST(arguments_reach_sql_as_json);
  ADD_TEST(a_flow_between_processes_is_a_message);
  ADD_TEST(a_local_id_joins_no_two_processes);
  ADD_TEST(a_file_that_is_cut_off_anywhere_keeps_its_whole_events);
  ADD_TEST(faults_name_the_file_and_the_cause);
  ADD_TEST(random_slices_are_written_with_only_their_times_changed);
  return g_test_run();
}
