#include "base/error.h"
#include "import/import.h"
#include "model/causality/violations.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/sketch.h"
#include "support/testing.h"

static void
assert_every_record_is_read(guint pointer_size)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.kth");

  kaira_write(path, pointer_size, 1,
              kaira_stream_new("alpha", 1000, pointer_size,
                               "S 0 0, t 77 5, i -3, d 0.5, s hi, t 78 6, T 10 7, r 77 5, F 20, M "
                               "21 64 11 0 1, X 22, I 23, R 40 0, X 41, Q 50"),
              kaira_stream_new("beta", -1, pointer_size, "S 0 0, I 1, R 1030 0, X 1031, H 1040"),
              NULL);
  g_autoptr(Run) run = run_new_from_file(path);
  const SkewLocation *first = &run->trace->locations.at[0];

  assert_times(run->trace->original, 0, "1000 1010 1020 1021 1022 1023 1040 1041 1050");
  assert_times(run->trace->original, 1, "0 1 1030 1031 1040");
  assert_text(dup_slices(run->trace, 0), "work <a&b> 1-4, Idle 5-6, Receive 6-7");
  assert_text(dup_messages(run), "0.3>0.6 0.3>1.2");
  g_assert_cmpuint(
      skew_message_get_envelope(&run->causality->messages[0], run->trace).received_bytes, ==, 64);
  g_assert_cmpstr(run->trace->hosts.at[run->trace->processes.at[1].host], ==, "beta");

  g_assert_cmpuint(first->tokens.len, ==, 3);
  g_assert_cmpstr(run->trace->places.at[first->tokens.at[0].place], ==, "inbox");
  g_assert_cmpstr(run->trace->places.at[first->tokens.at[1].place], ==, "#6");
  g_assert_null(skew_token_get_values(&first->tokens.at[1], first));
  g_assert_false(first->tokens.at[2].added);
  g_assert_cmpstr(first->token_values.at + first->tokens.at[2].values, ==, "-3, 0.5, hi");
}

static void
test_every_record_is_read_with_both_pointer_sizes(void)
{
  assert_every_record_is_read(4);
  assert_every_record_is_read(8);
}

static void
test_barriers_and_allgathers_order_processes(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.kth");

  kaira_write(
      path, 8, 1, kaira_stream_new("a", 0, 8, "T 1 8, F 2, X 3, T 4 9, F 5, X 6, T 7 10, F 8, X 9"),
      kaira_stream_new("b", 100, 8, "T 1 8, F 2, X 3, T 4 9, F 5, X 6, T 7 10, F 8, X 9"), NULL);
  g_autoptr(Run) run = run_new_from_file(path);
  g_assert_cmpuint(run->causality->collectives.len, ==, 3);
  g_assert_cmpuint(
      skew_check(run->trace, run->causality, run->trace->original).collective_violations, ==, 2);
}

static void
test_threads_of_a_process_share_its_messages(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.kth");

  kaira_write(path, 8, 2, kaira_stream_new("a", 0, 8, "T 1 7, M 2 8 11 1, X 3"),
              kaira_stream_new("a", 0, 8, "I 1"), kaira_stream_new("b", 0, 8, "I 1"),
              kaira_stream_new("b", 0, 8, "R 5 0, X 6"), NULL);
  g_autoptr(Run) run = run_new_from_file(path);

  g_assert_cmpuint(run->trace->processes.len, ==, 2);
  g_assert_cmpuint(run->trace->locations.len, ==, 4);
  assert_text(dup_messages(run), "0.1>3.0");
}

static void
test_a_kst_ignores_inittime(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GBytes) stream = kaira_stream_new("a", 5000, 4, "T 10 7, X 20");
  g_autoptr(GString) kst = g_string_new(NULL);

  g_string_printf(kst, "4\n1\n%" G_GSIZE_FORMAT "\n", g_bytes_get_size(stream));
  g_string_append_len(kst, g_bytes_get_data(stream, NULL), (gssize)g_bytes_get_size(stream));
  g_string_append(kst, kaira_project);
  file_write(scratch_path(scratch, "run.kst"), kst->str, (gssize)kst->len);

  g_autoptr(Run) run = run_new_from_file(scratch_path(scratch, "run.kst"));
  assert_times(run->trace->original, 0, "10 20");
  assert_text(dup_slices(run->trace, 0), "work <a&b> 0-1");
}

static void
test_the_example_has_faulty_clocks(void)
{
  g_autoptr(Run) run = run_new_from_file(EXAMPLES_DIR "/ring/trace.kth");
  g_assert_cmpuint(run->trace->n_events, ==, 39804);
  g_assert_cmpuint(run->causality->n_messages, ==, 6407);
  g_assert_cmpuint(skew_check(run->trace, run->causality, run->trace->original).message_violations,
                   ==, 1560);
}

static void
test_bad_files_get_their_name_and_cause(void)
{
  static const struct {
    const char *name, *contents;
    SkewError code;
    const char *cause;
  } cases[] = {
      {"absent.kth", NULL, SKEW_ERROR_UNREADABLE, "No such file"},
      {"empty.kth", "", SKEW_ERROR_UNREADABLE, "is empty"},
      {"empty.kst", "", SKEW_ERROR_UNREADABLE, "is empty"},
      {"empty.otf2", "", SKEW_ERROR_UNREADABLE, "is empty"},
      {"notes.txt", "hello", SKEW_ERROR_FOREIGN, "not a trace"},
      {"prose.kth", "hello", SKEW_ERROR_FOREIGN, "not a Kaira tracelog"},
      {"prose.kst", "hello", SKEW_ERROR_FOREIGN, "not a synchronized Kaira tracelog"},
      {"prose.otf2", "hello", SKEW_ERROR_FOREIGN, "not the anchor file"},
      {"pointer.kth", "<header pointer-size='3' process-count='1'/>\n<project/>",
       SKEW_ERROR_DAMAGED, "4 or 8"},
      {"alone.kth", "<header pointer-size='8' process-count='2'/>\n<project/>",
       SKEW_ERROR_UNREADABLE, "alone-0-0.ktt"},
      {"huge.kth", "<header pointer-size='8' process-count='99999999999'/>\n<project/>",
       SKEW_ERROR_TOO_LARGE, "limit"},
      {"short.kst", "8\n900000\n12\n", SKEW_ERROR_DAMAGED, "line 4"},
      {"old.otf", "1:1", SKEW_ERROR_FOREIGN, "older OTF format"},
      {"lone-0-0.ktt", "x", SKEW_ERROR_UNREADABLE, "lone.kth"},
  };
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *path = scratch_path(scratch, cases[i].name);
    g_autoptr(GError) error = NULL;
    if (cases[i].contents)
      file_write(path, cases[i].contents, -1);
    g_assert_null(skew_import(path, NULL, NULL, &error));
    g_assert_error(error, SKEW_ERROR, (int)cases[i].code);
    assert_contains(error->message, path);
    assert_contains(error->message, cases[i].cause);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(every_record_is_read_with_both_pointer_sizes);
  ADD_TEST(barriers_and_allgathers_order_processes);
  ADD_TEST(threads_of_a_process_share_its_messages);
  ADD_TEST(a_kst_ignores_inittime);
  ADD_TEST(the_example_has_faulty_clocks);
  ADD_TEST(bad_files_get_their_name_and_cause);
  return g_test_run();
}
