#include "analysis/faults/comparison.h"
#include "base/error.h"
#include "export/export.h"
#include "import/follower.h"
#include "model/growth.h"
#include "support/files.h"
#include "support/queries.h"

#include <glib/gstdio.h>

#define PVM DATA_DIR "/pvm-ring4.sddf"
#define TAU DATA_DIR "/tau-convert-2rank.sddf"
#define PABLO DATA_DIR "/pablo-io.sddf"

#define PVM_FIELDS "{ int \"TS\"; int \"TU\"; int \"TID\"; "
#define PVM_HEAD                                                                                   \
  "#1: \"f(0.0)\" " PVM_FIELDS "};; #2: \"f(1.1)\" " PVM_FIELDS "};;\n"                            \
  "#3: \"output(0)\" " PVM_FIELDS "char \"OS\"[]; };;\n"

#define OWN_TRACE                                                                                  \
  "#1: \"call\" { double \"At\"; int \"Node\"; char \"What\"[]; int \"In\"; };;\n"                 \
  "#2: \"put\" { double \"At\"; int \"Node\"; int \"To\"; };;\n"                                   \
  "#3: \"get\" { double \"At\"; int \"Node\"; int \"From\"; };;\n"                                 \
  "\"call\" { 1798195033000.000001, 7, \"solve\", 1 };;\n"                                         \
  "\"put\" { 1798195033002.50, 7, 4 };;\n"                                                         \
  "\"get\" { 1798195033002, 4, 7 };;\n"                                                            \
  "\"call\" { 1798195033003, 7, \"solve\", -1 };;\n"
#define OWN_HEAD "[Mapping]\nVersion=1\nName=Mine\nTime=At ms\nProcess=Node\n"
#define OWN_MAPPING                                                                                \
  OWN_HEAD "[Rule calls]\nMatch=call\nSign=In\nRegion=What\n"                                      \
           "[Rule sends]\nMatch=put\nMessage=send\nPeer=To\n"                                      \
           "[Rule receives]\nMatch=get\nMessage=receive\nPeer=From\n"

static char *
dup_contents(const char *path)
{
  g_autoptr(GBytes) bytes = file_read(path);
  return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static Run *
run_new_from_text(Scratch *scratch, const char *text)
{
  file_write(scratch_path(scratch, "in.sddf"), text, -1);
  return run_new_from_file(scratch_path(scratch, "in.sddf"));
}

static void
assert_refused(const char *text, const char *cause)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GError) error = NULL;

  file_write(scratch_path(scratch, "in.sddf"), text, -1);
  g_assert_null(skew_import(scratch->path, NULL, NULL, &error));
  assert_contains(error->message, cause);
}

static void
remove_mapping(gpointer path)
{
  (void)g_remove(path);
  g_free(path);
}

/* Until the test ends. */
static void
install_mapping(const char *text)
{
  char *path = g_build_filename(g_get_user_data_dir(), "skewscope/mappings/own.mapping", NULL);
  file_write(path, text, -1);
  g_test_queue_destroy(remove_mapping, path);
}

static char *
dup_rows(const Run *run, const char *sql)
{
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  return source_dup_rows(source, sql, NULL);
}

static char *
dup_notices(const Run *run)
{
  GString *text = g_string_new(NULL);

  for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (run->causality->notices.count[kind])
      g_string_append_printf(text, "%s%s %" G_GUINT64_FORMAT, text->len ? ", " : "",
                             skew_notice_get_name(kind), run->causality->notices.count[kind]);
  return g_string_free(text, FALSE);
}

static SkewCheck
check(const Run *run)
{
  return skew_figures(run->trace, run->causality, run->trace->original).check;
}

static gboolean
is_consistent(const Run *run)
{
  SkewCheck result = check(run);
  return skew_check_is_consistent(&result);
}

static gboolean
write_as(const Run *run, const SkewTiming *timing, const char *correction, const char *path,
         GError **error)
{
  g_auto(SkewNotices) notices = {0};
  return skew_export(&(SkewExport){run->trace, run->causality, timing, correction, path, TRUE},
                     &notices, NULL, error);
}

static void
test_pvm_pairs_sends_and_a_multicast(void)
{
  g_autoptr(Run) run = run_new_from_file(PVM);

  g_assert_cmpuint(run->trace->n_events, ==, 125);
  g_assert_cmpuint(run->causality->n_messages, ==, 23);
  g_assert_true(is_consistent(run));
  assert_text(dup_notices(run), "");
  assert_text(dup_rows(run, "SELECT sender, receiver, sent_bytes, delay_ns FROM messages "
                            "WHERE tag = 99 ORDER BY 2"),
              "2,3,16,368000; 2,4,16,432000; 2,5,16,1144000");
  assert_text(dup_rows(run, "SELECT name, host FROM locations WHERE location IN (0, 2)"),
              "Daemon 262144,localhost; Task 262147,localhost");
  assert_text(dup_rows(run, "SELECT name, count(*), sum(idle) FROM slices WHERE duration_ns "
                            "GROUP BY 1"),
              "mcast,1,0; mytid,4,0; recv,23,23; send,20,0");
  assert_text(dup_rows(run, "SELECT name, field FROM fields WHERE value = "
                            "'rank 0 says \"done\" \\ ok'"),
              "output,OS");
}

static void
test_tau_unpacks_its_message(void)
{
  g_autoptr(Run) run = run_new_from_file(TAU);

  assert_text(dup_notices(run), "");
  assert_text(dup_rows(run, "SELECT sender, receiver, tag, sent_bytes, received_bytes, send_ns, "
                            "receive_ns FROM messages"),
              "0,1,7,64,64,101000,130000");
  assert_text(dup_slices(run->trace, 1),
              "EV_INIT 0-0, main() 1-5, FLUSH_CLOSE 6-6 | MPI_Recv() 2-4");
}

/* 70,000 bytes with tag 300, from a second thread to rank 200, whose bit 31 is set. */
static void
test_tau_joins_the_low_and_high_bits(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_text(
      scratch, "#1: \"MESSAGE_SEND\" { long \"Timestamp\"; int \"Processor Number\"; "
               "int \"Thread Id\"; int \"par\"; };;\n"
               "#2: \"x\" { long \"Timestamp\"; int \"Processor Number\"; int \"Thread Id\"; };;\n"
               "\"x\" { 1, 200, 0 };; \"x\" { 1, 0, 0 };;\n"
               "\"MESSAGE_SEND\" { 2, 0, 1, 281482630009200 };;\n"
               "\"MESSAGE_SEND\" { 3, 0, 1, -939524088 };;\n");
  const SkewLocation *sender = &run->trace->locations.at[1];

  g_assert_cmpstr(sender->name, ==, "Process 0 / Thread 1");
  g_assert_cmpuint(sender->sends.len, ==, 2);
  g_assert_cmpuint(skew_endpoints_get(&sender->sends, 0).bytes, ==, 70000);
  g_assert_cmpuint(sender->routes.at[0].tag, ==, 300);
  g_assert_cmpuint(skew_endpoints_get(&sender->sends, 1).bytes, ==, 8);
  g_assert_cmpuint(sender->routes.at[1].peer, ==, 1);
}

static char *
dup_io(const SkewTrace *trace, guint32 index)
{
  GString *text = g_string_new(NULL);

  for (guint32 i = 0; i < trace->locations.at[index].io.len; i++) {
    const SkewIo *io = &trace->locations.at[index].io.at[i];
    g_string_append_printf(text, "%s %s %d@%d %dus; ", skew_io_kind_get_name(io->kind),
                           trace->files.at[io->file].name, (int)io->bytes, (int)io->offset,
                           (int)(skew_trace_to_ns(trace, io->ticks) / 1000));
  }
  return g_string_free(text, FALSE);
}

static void
test_pablo_gives_io_procedures_and_instants(void)
{
  g_autoptr(Run) run = run_new_from_file(PABLO);

  assert_text(dup_io(run->trace, 0), "open out.hdf 0@-1 200us; write out.hdf 4096@0 400us; "
                                     "write out.hdf 1024@4096 350us; close out.hdf 0@-1 50us; ");
  assert_text(dup_io(run->trace, 1),
              "open in.dat 0@-1 300us; read in.dat 512@0 100us; seek in.dat 0@-1 10us; "
              "read in.dat 256@-1 100us; close in.dat 0@-1 50us; ");
  assert_text(dup_rows(run, "SELECT name, duration_ns FROM slices WHERE duration_ns"),
              "SDwritedata,1000000");
  assert_text(dup_rows(run, "SELECT field, value FROM fields WHERE name = 'Grid'"),
              "Cells,\"1, 2.5, -3, 4e2, nan, 6\"; Axes,\"row, col\"");
  assert_text(dup_notices(run), "unmapped-record 1, timeless-record 1");
}

static void
test_a_task_id_tells_its_host(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_text(
      scratch, PVM_HEAD "\"f(0.0)\" { 1, 0, 524289 };; \"f(0.0)\" { 1, 0, 262145 };;\n"
                        "#4: \"host_add(0)\" " PVM_FIELDS "char \"HN\"[]; };;\n"
                        "\"host_add(0)\" { 1, 0, 524288, \"far\" };;\n");

  assert_text(dup_rows(run, "SELECT host FROM locations"), "Host 1; far; far");
}

static void
test_the_tracers_records_float_and_the_tasks_own_do_not(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) sound = run_new_from_text(
      scratch, PVM_HEAD "\"output(0)\" { 0, 50, 1, \"c\" };; \"f(0.0)\" { 0, 10, 1 };;\n"
                        "\"f(1.1)\" { 0, 30, 1 };; \"output(0)\" { 0, 20, 1, \"b\" };;\n");
  g_autoptr(SkewTiming) moved = copy_timing(sound->trace->original);

  assert_times(sound->trace->original, 0, "10 20 30 50");
  moved->times[0][1] = 21;
  moved->times[0][3] = 2000003;
  skew_timing_seal(moved);
  g_assert_true(write_as(sound, moved, NULL, scratch_path(scratch, "out.sddf"), NULL));
  assert_text(dup_contents(scratch_path(scratch, "out.sddf")),
              PVM_HEAD "\"output(0)\" { 2, 3, 1, \"c\" };; \"f(0.0)\" { 0, 10, 1 };;\n"
                       "\"f(1.1)\" { 0, 30, 1 };; \"output(0)\" { 0, 21, 1, \"b\" };;\n");

  g_autoptr(Run) stepping =
      run_new_from_text(scratch, PVM_HEAD "\"f(0.0)\" { 0, 30, 1 };; \"f(1.1)\" { 0, 10, 1 };;\n"
                                          "\"output(0)\" { 0, 20, 1, \"b\" };;\n");
  assert_times(stepping->trace->original, 0, "20 30 10");
}

static gboolean
move_stamp(const GMatchInfo *match, GString *out, gpointer microseconds)
{
  g_autofree char *seconds = g_match_info_fetch(match, 1), *rest = g_match_info_fetch(match, 2);
  gint64 time = g_ascii_strtoll(seconds, NULL, 10) * 1000000 + g_ascii_strtoll(rest, NULL, 10) +
                *(gint64 *)microseconds;

  g_string_append_printf(out, "{ %d, %d", (int)(time / 1000000), (int)(time % 1000000));
  return FALSE;
}

static char *
dup_with_moved_task(gint64 microseconds)
{
  g_autofree char *text = dup_contents(PVM);
  g_autoptr(GRegex) stamp = g_regex_new("(?<=\" )\\{ (\\d+), (\\d+)(?=, 262149)", 0, 0, NULL);
  return g_regex_replace_eval(stamp, text, -1, 0, 0, move_stamp, &microseconds, NULL);
}

static char *
dup_without_stamps(const char *text)
{
  g_autoptr(GRegex) stamp = g_regex_new("(?<=\\)\" \\{ )\\d+, \\d+", 0, 0, NULL);
  return g_regex_replace_literal(stamp, text, -1, 0, "", 0, NULL);
}

static void
correct_moved_task(gint64 microseconds)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autofree char *moved = dup_with_moved_task(microseconds);
  g_autoptr(Run) run = run_new_from_text(scratch, moved), truth = run_new_from_file(PVM);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  const char *path = scratch_path(scratch, "out.sddf");

  g_assert_false(is_consistent(run));
  g_assert_cmpstr(correction->clocks->clocks.at[0].name, ==, "Task 262147");
  g_assert_true(write_as(run, correction->timing, "--align auto", path, NULL));
  g_autoptr(Run) again = run_new_from_file(path);
  g_assert_true(is_consistent(again));
  g_assert_cmpuint(again->causality->n_messages, ==, 23);
  g_assert_true(timings_match(again->trace->original, correction->timing));
  for (guint32 i = 0; i < truth->trace->locations.len; i++)
    g_assert_cmpint(ABS(again->trace->original->times[i][0] - truth->trace->original->times[i][0]),
                    <, 200);

  g_autofree char *written = dup_contents(path), *bare = dup_without_stamps(moved);
  g_autofree char *expected = g_strdup_printf("/*\n * \"Skewscope correction\" \"%s\"\n */ ;;\n%s",
                                              again->trace->corrected_by, bare);
  assert_contains(again->trace->corrected_by, " --align auto");
  assert_text(dup_without_stamps(written), expected);
}

static void
test_a_moved_clock_is_corrected_and_written_back(void)
{
  correct_moved_task(-5000);
  correct_moved_task(300000);
  correct_moved_task(-7200000000);
}

static void
test_writing_without_a_correction_changes_no_byte(void)
{
  static const char *const samples[] = {PVM, TAU, PABLO};
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
    g_autoptr(Run) run = run_new_from_file(samples[i]);
    g_autofree char *source = dup_contents(samples[i]);
    g_assert_true(write_as(run, run->trace->original, NULL, scratch_path(scratch, "o.sddf"), NULL));
    assert_text(dup_contents(scratch_path(scratch, "o.sddf")), source);
  }
}

static void
test_corrections_add_up_in_one_attribute_after_the_mark(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) first = run_new_from_file(PABLO);
  const char *once = scratch_path(scratch, "1.sddf"), *twice = scratch_path(scratch, "2.sddf");

  g_assert_true(write_as(first, first->trace->original, "\"a\\", once, NULL));
  g_autoptr(Run) second = run_new_from_file(once);
  g_assert_true(write_as(second, second->trace->original, "b", twice, NULL));
  g_autoptr(Run) third = run_new_from_file(twice);
  g_autofree char *text = dup_contents(twice);

  g_assert_true(
      g_pattern_match_simple("Skewscope * \"a\\; Skewscope * b", third->trace->corrected_by));
  g_assert_true(g_str_has_prefix(text, "SDDFA\n/*\n * \"Skewscope correction\""));
  g_assert_true(strstr(text, "correction") == g_strrstr(text, "correction"));
}

static void
test_a_source_may_grow_but_not_change(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autofree char *text = dup_contents(PVM), *longer = g_strconcat(text, "\"exit(0.0)\" {", NULL);
  g_autoptr(Run) run = run_new_from_text(scratch, text);
  g_autoptr(GError) error = NULL;
  const char *path = scratch_path(scratch, "out.sddf");

  file_write(run->trace->path, longer, -1);
  g_assert_true(write_as(run, run->trace->original, NULL, path, NULL));
  assert_text(dup_contents(path), text);
  *strstr(text, "LINUX64") = 'M';
  file_write(run->trace->path, text, -1);
  g_assert_false(write_as(run, run->trace->original, NULL, path, &error));
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_SOURCE_CHANGED);
}

static void
test_it_converts_to_otf2_and_perfetto(void)
{
  static const char sql[] = "SELECT sender, receiver, tag, sent_bytes, delay_ns FROM messages";
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(PVM);
  g_autofree char *messages = dup_rows(run, sql);

  g_assert_true(write_as(run, run->trace->original, NULL, scratch_path(scratch, "o.otf2"), NULL));
  g_assert_true(write_as(run, run->trace->original, NULL, scratch_path(scratch, "o.json"), NULL));
  g_autoptr(Run) converted = run_new_from_file(scratch_path(scratch, "o.otf2"));
  g_autofree char *json = dup_contents(scratch_path(scratch, "o.json"));
  assert_text(dup_rows(converted, sql), messages);
  assert_contains(json, "\"args\":{\"OS\":\"rank 0 says \\\"done\\\" \\\\ ok\"}");
}

static void
test_a_cut_off_file_opens_with_a_notice(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_text(
      scratch, PVM_HEAD "\"f(0.0)\" { 0, 1, 1 };; \"f(1.1)\" { 0, 2, 1 };; \"f(0.0)\" { 0, 3");

  g_assert_cmpuint(run->trace->n_events, ==, 2);
  assert_text(dup_notices(run), "truncated-file 1");
  assert_refused(PVM_HEAD, "ends before its first whole record");
}

static void
test_a_number_that_cannot_be_used_is_located(void)
{
  assert_refused(PVM_HEAD "\"f(0.0)\" { 1e15, 1, 1 };;", "line 3, column 12: The mapping “PVM”");
  assert_refused(PVM_HEAD "\"f(0.0)\" { 1, 1, 1.5 };;", "cannot use “1.5” as “TID”");
}

static void
test_a_part_keeps_its_fields_and_io(void)
{
  SkewImportOptions options = {0};

  g_assert_true(skew_part_parse(&options.part, "0", "1.5ms", "2.8ms", NULL));
  g_autoptr(Run) run = run_new(skew_import(PABLO, &options, NULL, NULL));
  assert_text(dup_io(run->trace, 0), "write out.hdf 1024@4096 350us; ");
  assert_text(dup_rows(run, "SELECT name, time_ns, value FROM fields "
                            "WHERE field IN ('Number Bytes', 'Axes', 'File Name')"),
              "Write,100000,1024; Grid,1000000,\"row, col\"");
}

static void
assert_same_runs(const Run *a, const Run *b)
{
  static const char *const queries[] = {"SELECT * FROM locations", "SELECT * FROM slices",
                                        "SELECT * FROM messages", "SELECT * FROM fields"};
  g_autofree char *notices = dup_notices(b);

  for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
    g_autofree char *expected = dup_rows(b, queries[i]);
    assert_text(dup_rows(a, queries[i]), expected);
  }
  assert_text(dup_notices(a), notices);
}

static void
follow_in_pieces(const char *sample, guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.sddf");
  g_autoptr(SkewFollower) follower = skew_follower_new(path, SKEW_USE_VIEW);
  g_autofree char *text = dup_contents(sample);
  g_autoptr(Run) whole = run_new_from_file(sample);
  guint64 n_events = 0;

  for (gsize length = 0; length < strlen(text);) {
    g_auto(SkewSnapshot) snapshot = {0};
    gsize piece = g_rand_int_range(random, 0, g_rand_boolean(random) ? 20 : 300);
    length = MIN(length + piece, strlen(text));
    file_write(path, text, length);
    g_assert_true(skew_follower_poll(follower, 0, &snapshot, NULL, NULL));
    if (!snapshot.trace)
      continue;
    g_assert_true(snapshot.trace->is_growing);
    g_assert_cmpuint(snapshot.trace->n_events, >=, n_events);
    n_events = snapshot.trace->n_events;
    for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
      g_assert_false(snapshot.causality->notices.count[kind] && skew_notice_is_warning(kind));
  }
  g_assert_cmpuint(n_events, ==, whole->trace->n_events);

  /* All tasks have ended, so the run ends by itself. */
  g_auto(SkewSnapshot) last = {0};
  g_assert_true(skew_follower_poll(follower, 3 * G_TIME_SPAN_SECOND, &last, NULL, NULL));
  g_assert_true(last.trace && !last.trace->is_growing);
  assert_same_runs(&(Run){last.trace, last.causality}, whole);
}

static void
test_following_in_random_pieces_equals_opening(void)
{
  for (guint32 seed = 1; seed <= 8; seed++)
    follow_in_pieces(seed % 2 ? PVM : TAU, seed);
}

static void
test_only_traced_tasks_that_run_hold_the_horizon_back(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.sddf");

  file_write(path,
             PVM_HEAD "#4: \"host_add(0)\" " PVM_FIELDS "char \"HN\"[]; };;\n"
                      "#5: \"endtask(0)\" " PVM_FIELDS "};;\n"
                      "\"host_add(0)\" { 0, 0, 0, \"h\" };; \"endtask(0)\" { 0, 5, 1 };;\n"
                      "\"output(0)\" { 0, 7, 4, \"untraced\" };;\n"
                      "\"f(0.0)\" { 0, 20, 2 };; \"f(0.0)\" { 0, 30, 3 };;\n",
             -1);
  g_autoptr(SkewTrace) trace =
      skew_import(path, &(SkewImportOptions){.is_growing = TRUE}, NULL, NULL);
  g_assert_cmpint(skew_trace_get_horizon(trace, trace->original), ==, 20);
  g_assert_false(trace->locations.at[1].quits);
}

static void
test_a_users_mapping_reads_and_writes_exactly(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "out.sddf");

  assert_refused(OWN_TRACE, "\n  call: At, Node, What, In\n  put: At, Node, To\n");
  install_mapping(OWN_MAPPING);
  g_autoptr(Run) run = run_new_from_text(scratch, OWN_TRACE);
  assert_times(run->trace->original, 1,
               "1798195033000000001 1798195033002500000 1798195033003000000");
  assert_text(dup_slices(run->trace, 1), "solve 0-2");

  g_autoptr(SkewCorrection) correction = run_correct(run, "--align none --min-delay 7ns");
  g_assert_true(write_as(run, correction->timing, NULL, path, NULL));
  g_autofree char *text = dup_contents(path);
  assert_contains(text, "\"put\" { 1798195033002.50, 7, 4 };;\n\"get\" { 1798195033002.500007, 4");
}

static char *
dup_creator(const char *path)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SkewTrace) trace = skew_import(path, NULL, NULL, &error);
  return g_strdup(trace ? trace->creator : error->message);
}

static void
test_a_users_mapping_comes_first_unless_another_is_forced(void)
{
  install_mapping("[Mapping]\nVersion=1\nName=Mine\nTime=TS s\nProcess=TID\nNeeds=scatter*\n");
  assert_text(dup_creator(PVM), "PVM");
  install_mapping("[Mapping]\nVersion=1\nName=Mine\nTime=TS s\nProcess=TID\nNeeds=mcast*\n");
  assert_text(dup_creator(PVM), "Mine");
  assert_text(dup_creator(TAU), "TAU");

  g_setenv("SKEWSCOPE_MAPPING", "pvm", TRUE);
  assert_text(dup_creator(PVM), "PVM");
  assert_refused(OWN_TRACE, "that the mapping “pvm” names:\n  PVM: TS, TU, TID\n");
  g_unsetenv("SKEWSCOPE_MAPPING");
}

static void
test_a_rule_that_lacks_a_field_is_reported(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  install_mapping(OWN_HEAD "[Rule a]\nMatch=call\nSign=Inn\n");
  g_autoptr(Run) run = run_new_from_text(scratch, OWN_TRACE);
  g_assert_cmpstr(run->trace->notices.example[SKEW_NOTICE_UNMAPPED_RECORD], ==,
                  "“call”, whose rule needs the field “Inn”");
}

static void
test_a_faulty_mapping_gets_its_line(void)
{
  static const char *const faults[][2] = {
      {"[Mapping]\nVersion=2\n", "line 2: Version 2 needs a newer"},
      {"[Mapping]\nVersion=1\nName=a\nProcess=b\nTime=At\n", "line 5: “Time” cannot be “At”"},
      {"[Mapping]\nVersion=1\nName=a\nProcess=b\nTime=a us + b s\n", "line 5: “Time” cannot"},
      {OWN_HEAD "Host=Node bits 9-64\n", "line 6: “Host” cannot be"},
      {OWN_HEAD "Strip=(\n", "line 6: “Strip” cannot be"},
      {OWN_HEAD "[Record a]\n", "line 6: A group must be"},
      {OWN_HEAD "[Rule a]\nMatch=a\nSlice=begin\n", "line 8: “Slice” cannot be “begin”"},
      {OWN_HEAD "[Rule a]\nMatch=a\nPear=b\n", "line 8: There is no key “Pear”"},
      {OWN_HEAD "[Rule a]\nMatch=a\nMessage=send\n",
       "line 6: The group “Rule a” needs the key “Peer”"},
      {OWN_HEAD "[Rule a]\nMatch=a\nFile=b\n", "needs the key “Io”"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(faults); i++) {
    install_mapping(faults[i][0]);
    assert_refused(OWN_TRACE, faults[i][1]);
  }
}

int
main(int argc, char **argv)
{
  g_autoptr(Scratch) data = scratch_new();

  g_setenv("XDG_DATA_HOME", scratch_path(data, "user"), TRUE);
  g_setenv("XDG_DATA_DIRS", scratch_path(data, "system"), TRUE);
  g_test_init(&argc, &argv, NULL);
  g_unsetenv("SKEWSCOPE_MAPPING");
  ADD_TEST(pvm_pairs_sends_and_a_multicast);
  ADD_TEST(tau_unpacks_its_message);
  ADD_TEST(tau_joins_the_low_and_high_bits);
  ADD_TEST(pablo_gives_io_procedures_and_instants);
  ADD_TEST(a_task_id_tells_its_host);
  ADD_TEST(the_tracers_records_float_and_the_tasks_own_do_not);
  ADD_TEST(a_moved_clock_is_corrected_and_written_back);
  ADD_TEST(writing_without_a_correction_changes_no_byte);
  ADD_TEST(corrections_add_up_in_one_attribute_after_the_mark);
  ADD_TEST(a_source_may_grow_but_not_change);
  ADD_TEST(it_converts_to_otf2_and_perfetto);
  ADD_TEST(a_cut_off_file_opens_with_a_notice);
  ADD_TEST(a_number_that_cannot_be_used_is_located);
  ADD_TEST(a_part_keeps_its_fields_and_io);
  ADD_TEST(following_in_random_pieces_equals_opening);
  ADD_TEST(only_traced_tasks_that_run_hold_the_horizon_back);
  ADD_TEST(a_users_mapping_reads_and_writes_exactly);
  ADD_TEST(a_users_mapping_comes_first_unless_another_is_forced);
  ADD_TEST(a_rule_that_lacks_a_field_is_reported);
  ADD_TEST(a_faulty_mapping_gets_its_line);
  return g_test_run();
}
