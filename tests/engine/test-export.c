#include "analysis/faults/comparison.h"
#include "base/error.h"
#include "export/export.h"
#include "import/import.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/otf2-files.h"
#include "support/shell.h"
#include "support/sketch.h"
#include "support/testing.h"
#include "sync/aligned-times.h"

#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"

static const char *const names[] = {"out/run.kth", "out/run.kst", "out/run.otf2", "out/run.json"};

static gboolean
try_export(const Run *run, const SkewTiming *timing, const char *path, gboolean force,
           GError **error)
{
  g_auto(SkewNotices) notices = {0};
  return skew_export(
      &(SkewExport){run->trace, run->causality, timing, "--logical slc", path, force}, &notices,
      NULL, error);
}

static void
write_trace(const Run *run, const SkewTiming *timing, const char *path)
{
  g_autoptr(GError) error = NULL;
  try_export(run, timing, path, FALSE, &error);
  g_assert_no_error(error);
}

static void
assert_refused(const Run *run, const char *path, gboolean force, SkewError code)
{
  g_autoptr(GError) error = NULL;
  g_assert_false(try_export(run, run->trace->original, path, force, &error));
  g_assert_error(error, SKEW_ERROR, (int)code);
}

static Run *
new_small_kaira(Scratch *scratch)
{
  const char *path = scratch_path(scratch, "in/run.kth");
  kaira_write(path, 4, 1,
              kaira_stream_new("a", 1000, 4,
                               "S 0 0, t 1 5, t 2 5, s text, T 10 7, r 1 5, M 20 8 11 1, X 30"),
              kaira_stream_new("b", 500, 4, "S 0 0, I 5, R 15 0, t 3 5, d 2.5, X 16"), NULL);
  return run_new_from_file(path);
}

/* The second process's clock is behind. */
static Run *
new_small_otf2(Scratch *scratch, guint n_messages)
{
  const char *path = scratch_path(scratch, "in/run.otf2");
  Archive *archive = archive_new(path, 2, 1);
  OTF2_EvtWriter *sender = archive_get_writer(archive, 0, 0),
                 *receiver = archive_get_writer(archive, 1, 0);

  for (guint64 i = 0; i < n_messages; i++) {
    OTF2_EvtWriter_MpiSend(sender, NULL, 1000 + 10 * i, 1, COMM_WORLD, 0, 8);
    OTF2_EvtWriter_MpiRecv(receiver, NULL, 500 + 10 * i, 0, COMM_WORLD, 0, 8);
  }
  archive_close(archive);
  return run_new_from_file(path);
}

static void
test_a_ktt_changes_only_in_its_times(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = new_small_kaira(scratch);
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical slc --no-backward");
  g_auto(SkewNotices) notices = {0};

  g_assert_true(skew_export(&(SkewExport){run->trace, run->causality, correction->timing, NULL,
                                          scratch_path(scratch, "out/new.kth")},
                            &notices, NULL, NULL));
  g_autoptr(GBytes) written = file_read(scratch_path(scratch, "out/new-1-0.ktt"));
  g_autoptr(GBytes) expected =
      kaira_stream_new("b", 500, 4, "S 0 0, I 5, R 520 0, t 3 5, d 2.5, X 521");
  g_autoptr(GBytes) anchor = file_read(scratch_path(scratch, "out/new.kth")),
                    source = file_read(run->trace->path);
  g_assert_true(g_bytes_equal(written, expected));
  g_assert_true(g_bytes_equal(anchor, source));
  g_assert_cmpstr(scratch_list(scratch, "out"), ==, "new-0-0.ktt new-1-0.ktt new.kth");
}

static void
test_kaira_reads_back_through_both_of_its_formats(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align start --logical slc");

  write_trace(run, correction->timing, scratch_path(scratch, "a.kst"));
  g_autoptr(Run) kst = run_new_from_file(scratch_path(scratch, "a.kst"));
  write_trace(kst, kst->trace->original, scratch_path(scratch, "b.kth"));
  g_autoptr(Run) kth = run_new_from_file(scratch_path(scratch, "b.kth"));

  g_assert_true(skew_require_same_run(run->trace, kth->trace, NULL));
  g_assert_true(timings_match(kst->trace->original, correction->timing));
  g_assert_true(timings_match(kth->trace->original, correction->timing));
  g_assert_true(g_regex_match_simple("^Skewscope \\S+ --logical slc; Skewscope \\S+ --logical slc$",
                                     kth->trace->corrected_by, 0, 0));
}

static void
test_times_below_zero_move_by_a_reported_amount(void)
{
  for (int otf2 = 0; otf2 < 2; otf2++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = otf2 ? new_small_otf2(scratch, 3) : new_small_kaira(scratch);
    g_autoptr(SkewTiming) timing = copy_timing(run->trace->original);
    const char *path = scratch_path(scratch, otf2 ? "out.otf2" : "out.kth");
    g_auto(SkewNotices) notices = {0};

    timing->times[1][0] = -2500;
    skew_timing_seal(timing);
    g_assert_true(skew_export(&(SkewExport){run->trace, run->causality, timing, NULL, path},
                              &notices, NULL, NULL));
    g_autoptr(Run) written = run_new_from_file(path);
    g_assert_true(timings_match(written->trace->original, timing));
    g_assert_cmpstr(notices.example[SKEW_NOTICE_TIMES_MOVED], ==, "by 2.5us");
  }
}

static void
test_otf2_reads_back_with_its_correction(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = new_small_otf2(scratch, 40000);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align none --logical slc");

  write_trace(run, correction->timing, scratch_path(scratch, "out/new.otf2"));
  g_autoptr(Run) written = run_new_from_file(scratch_path(scratch, "out"));
  g_assert_true(skew_require_same_run(run->trace, written->trace, NULL));
  g_assert_true(timings_match(written->trace->original, correction->timing));
  assert_contains(written->trace->corrected_by, "--logical slc");
  g_assert_cmpstr(scratch_list(scratch, "out"), ==, "new new.def new.otf2");
}

static void
test_every_writer_takes_a_time_map(void)
{
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align drift --logical none");
  const SkewTiming *mapped = correction->aligned->timing;

  g_assert_null(mapped->times);
  g_assert_false(timings_match(correction->timing, run->trace->original));
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(Scratch) of_map = scratch_new(), of_times = scratch_new();
    /* An anchor of OTF2 has a random id. */
    static const char sum[] = "find out -type f ! -name '*.otf2' | sort | xargs cksum";
    write_trace(run, mapped, scratch_path(of_map, names[i]));
    write_trace(run, correction->timing, scratch_path(of_times, names[i]));
    g_assert_cmpstr(shell_get(of_map, sum), ==, shell_get(of_times, sum));
  }
}

static void
test_kaira_converts_to_otf2(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);

  write_trace(run, run->trace->original, scratch_path(scratch, "run.otf2"));
  g_autoptr(Run) written = run_new_from_file(scratch_path(scratch, "run.otf2"));
  SkewFigures before = skew_figures(run->trace, run->causality, run->trace->original);
  SkewFigures after = skew_figures(written->trace, written->causality, written->trace->original);

  g_assert_cmpuint(written->causality->n_messages, ==, run->causality->n_messages);
  g_assert_cmpmem(&after.check, sizeof after.check, &before.check, sizeof before.check);
  g_assert_cmpint(after.idle_ns, ==, before.idle_ns);
  g_assert_cmpstr(written->trace->hosts.at[3], ==, "node3");
  g_assert_cmpuint(written->trace->locations.at[0].levels.at[0].len, ==,
                   run->trace->locations.at[0].levels.at[0].len);
}

/* The slices and flows, each with its phase, process, name and time. */
static char *
dup_perfetto_events(const Run *run)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(JsonParser) parser = json_parser_new();
  GString *seen = g_string_new(NULL);

  write_trace(run, run->trace->original, scratch_path(scratch, "run.json"));
  g_assert_true(json_parser_load_from_file(parser, scratch_path(scratch, "run.json"), NULL));
  JsonArray *events = json_object_get_array_member(
      json_node_get_object(json_parser_get_root(parser)), "traceEvents");
  for (guint i = 0; i < json_array_get_length(events); i++) {
    JsonObject *event = json_array_get_object_element(events, i);
    const char *phase = json_object_get_string_member(event, "ph");
    if (strchr("Xsf", *phase))
      g_string_append_printf(
          seen, "%s %d %s %g; ", phase, (int)json_object_get_int_member(event, "pid"),
          json_object_get_string_member(event, "name"), json_object_get_double_member(event, "ts"));
  }
  return g_string_free(seen, FALSE);
}

static void
test_perfetto_gets_slices_and_flows(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = new_small_kaira(scratch);

  assert_text(dup_perfetto_events(run),
              "X 1 work <a&b> 0.51; X 2 Idle 0.005; X 2 Receive 0.015; "
              "X 1 send 0.52; s 1 message 0.52; X 2 receive 0.015; f 2 message 0.015; ");
}

static void
test_a_flow_to_a_waiting_receiver_starts_at_the_earlier_slice(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 4000 enter put, 5000 send 1, 6000 leave put\n"
                                      "b/1: 0 enter get, 7000 recv 0, 8000 leave get");

  assert_text(dup_perfetto_events(run),
              "X 1 put 4; X 2 get 0; X 1 send 5; s 1 message 5; X 2 receive 7; f 2 message 7; ");
}

static void
test_perfetto_gets_a_long_trace_in_order_from_many_threads(void)
{
  g_autoptr(GString) sketch = g_string_new("a/0: 0 enter f, 1000 leave f"),
                     expected = g_string_new("X 1 f 0; ");

  for (guint i = 1; i < 10000; i++) {
    g_string_append_printf(sketch, ", %u enter f, %u leave f", 2000 * i, 2000 * i + 1000);
    g_string_append_printf(expected, "X 1 f %u; ", 2 * i);
  }
  g_autoptr(Run) run = run_new_sketch(sketch->str);
  g_setenv("SKEWSCOPE_THREADS", "4", TRUE);
  assert_text(dup_perfetto_events(run), expected->str);
  g_unsetenv("SKEWSCOPE_THREADS");
}

static void
test_only_force_replaces_an_output(void)
{
  g_autoptr(Run) large = run_new_from_file(EXAMPLE);

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(Scratch) scratch = scratch_new(), fresh = scratch_new();
    g_autoptr(Run) small = new_small_kaira(scratch);
    const char *path = scratch_path(scratch, names[i]);

    write_trace(large, large->trace->original, path);
    assert_refused(small, path, FALSE, SKEW_ERROR_TARGET_EXISTS);
    g_assert_true(try_export(small, small->trace->original, path, TRUE, NULL));
    write_trace(small, small->trace->original, scratch_path(fresh, names[i]));
    g_assert_cmpstr(scratch_list(scratch, "out"), ==, scratch_list(fresh, "out"));
    g_assert_cmpstr(scratch_list(scratch, "out/run"), ==, scratch_list(fresh, "out/run"));
  }
}

static void
test_the_source_is_never_overwritten(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) kaira = new_small_kaira(scratch), otf2 = new_small_otf2(scratch, 1);

  g_assert_no_errno(symlink("in", scratch_path(scratch, "link")));
  g_assert_no_errno(
      link(scratch_path(scratch, "in/run-1-0.ktt"), scratch_path(scratch, "other-0-0.ktt")));
  g_assert_no_errno(symlink("in/run", scratch_path(scratch, "other")));
  assert_refused(kaira, kaira->trace->path, TRUE, SKEW_ERROR_BAD_TARGET);
  assert_refused(kaira, scratch_path(scratch, "link/run.kth"), TRUE, SKEW_ERROR_BAD_TARGET);
  assert_refused(kaira, scratch_path(scratch, "other.kth"), TRUE, SKEW_ERROR_BAD_TARGET);
  assert_refused(otf2, otf2->trace->path, TRUE, SKEW_ERROR_BAD_TARGET);
  assert_refused(otf2, scratch_path(scratch, "other.otf2"), TRUE, SKEW_ERROR_BAD_TARGET);
}

static void
test_force_spares_a_folder_of_other_files(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = new_small_otf2(scratch, 1);

  file_write(scratch_path(scratch, "thesis/chapter.tex"), "precious", -1);
  assert_refused(run, scratch_path(scratch, "thesis.otf2"), TRUE, SKEW_ERROR_BAD_TARGET);
  g_assert_cmpstr(scratch_list(scratch, "thesis"), ==, "chapter.tex");
}

static void
test_a_format_must_hold_the_trace(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) otf2 = new_small_otf2(scratch, 1);

  assert_refused(otf2, scratch_path(scratch, "out.kth"), FALSE, SKEW_ERROR_BAD_TARGET);
  assert_refused(otf2, scratch_path(scratch, "out"), FALSE, SKEW_ERROR_BAD_TARGET);
  kaira_write(scratch_path(scratch, "back.kth"), 8, 1, kaira_stream_new("a", 0, 8, "T 20 7, X 10"),
              NULL);
  g_autoptr(Run) backward = run_new_from_file(scratch_path(scratch, "back.kth"));
  assert_refused(backward, scratch_path(scratch, "out.otf2"), FALSE, SKEW_ERROR_BAD_TARGET);
}

static void
change_file(const char *path, gboolean append)
{
  g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(file_read(path));
  if (append)
    g_byte_array_append(bytes, (const guint8 *)"I\1\0\0", 4);
  else
    bytes->data[bytes->len - 3] ^= 1;
  file_write(path, bytes->data, bytes->len);
}

static void
test_a_source_may_grow_but_not_change(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) kaira = new_small_kaira(scratch), otf2 = new_small_otf2(scratch, 3);

  change_file(scratch_path(scratch, "in/run-1-0.ktt"), TRUE);
  write_trace(kaira, kaira->trace->original, scratch_path(scratch, "grown.kth"));
  change_file(scratch_path(scratch, "in/run-0-0.ktt"), FALSE);
  change_file(scratch_path(scratch, "in/run/1.evt"), FALSE);
  assert_refused(kaira, scratch_path(scratch, "out/run.kth"), FALSE, SKEW_ERROR_SOURCE_CHANGED);
  assert_refused(otf2, scratch_path(scratch, "out/run.otf2"), FALSE, SKEW_ERROR_SOURCE_CHANGED);
  g_assert_false(g_file_test(scratch_path(scratch, "out"), G_FILE_TEST_EXISTS));
}

static void
assert_survives_a_full_disk(const Run *run, const char *name, rlim_t room)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) old = new_small_kaira(scratch);
  const char *path = scratch_path(scratch, name);
  struct rlimit unlimited;

  write_trace(old, old->trace->original, path);
  const char *listing = scratch_list(scratch, "out");
  g_autoptr(GBytes) before = file_read(path);

  signal(SIGXFSZ, SIG_IGN);
  getrlimit(RLIMIT_FSIZE, &unlimited);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, unlimited.rlim_max});
  assert_refused(run, path, TRUE, SKEW_ERROR_WRITE);
  setrlimit(RLIMIT_FSIZE, &unlimited);

  g_autoptr(GBytes) after = file_read(path);
  g_assert_true(g_bytes_equal(before, after));
  g_assert_cmpstr(scratch_list(scratch, "out"), ==, listing);
}

static void
test_a_full_disk_leaves_the_old_output(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) kaira = run_new_from_file(EXAMPLE), otf2 = new_small_otf2(scratch, 400000);

  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    assert_survives_a_full_disk(kaira, names[i], 20000);
  /* The library buffers 4 MB, and fails differently within that and beyond it. */
  assert_survives_a_full_disk(otf2, "out/run.otf2", 20000);
  assert_survives_a_full_disk(otf2, "out/run.otf2", 5000000);
}

static void
test_cancelling_leaves_nothing(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);

  g_cancellable_cancel(cancellable);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_auto(SkewNotices) notices = {0};
    g_autoptr(GError) error = NULL;
    skew_export(&(SkewExport){run->trace, run->causality, run->trace->original, NULL,
                              scratch_path(scratch, names[i])},
                &notices, progress, &error);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpstr(scratch_list(scratch, "."), ==, "");
  }
}

static void
test_a_failure_removes_only_the_folders_that_it_made(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = new_small_kaira(scratch);

  change_file(scratch_path(scratch, "in/run-0-0.ktt"), FALSE);
  g_assert_no_errno(g_mkdir_with_parents(scratch_path(scratch, "out/empty"), 0777));
  assert_refused(run, scratch_path(scratch, "out/new/../empty/a//b/run.kth"), FALSE,
                 SKEW_ERROR_SOURCE_CHANGED);
  g_assert_cmpstr(scratch_list(scratch, "out"), ==, "empty");
  g_assert_cmpstr(scratch_list(scratch, "out/empty"), ==, "");
}

/* Writes the trace under each name in turn, each time from the one before. */
static void
assert_stays_marked(Scratch *scratch, const char *source, const char *chain, const char *mark)
{
  g_auto(GStrv) targets = g_strsplit(chain, " ", -1);
  g_autoptr(Run) first = run_new_from_file(source);

  for (guint i = 0; targets[i]; i++) {
    g_autoptr(Run) run = run_new_from_file(i ? scratch_path(scratch, targets[i - 1]) : source);
    g_auto(SkewNotices) notices = {0};
    const char *path = scratch_path(scratch, targets[i]);

    g_assert_true(skew_export(&(SkewExport){run->trace, run->causality, run->trace->original,
                                            i % 2 ? "--logical slc" : NULL, path},
                              &notices, NULL, NULL));
    g_assert_cmpuint(notices.count[SKEW_NOTICE_DAMAGED_SOURCE], ==, mark && i == 0);
    g_autoptr(Run) written = run_new_from_file(path);
    g_assert_cmpstr(written->trace->damage_mark, ==, mark);
    g_assert_cmpuint(written->trace->notices.count[SKEW_NOTICE_DAMAGED_SOURCE], ==, mark != NULL);
    for (guint32 j = 0; j < first->trace->locations.len; j++)
      g_assert_cmpint(written->trace->locations.at[j].cut_short, ==,
                      first->trace->locations.at[j].cut_short);
  }
}

static void
copy_half(const char *from, const char *to)
{
  g_autoptr(GBytes) bytes = file_read(from);
  file_write(to, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes) / 2);
}

static void
test_an_export_of_a_damaged_trace_says_so_when_it_is_opened(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *anchor = scratch_path(scratch, "ring/trace.kth"),
             *stream = scratch_path(scratch, "ring/trace-1-0.ktt");

  assert_stays_marked(scratch, EXAMPLE, "sound.kth sound.otf2", NULL);
  folder_copy(EXAMPLES_DIR "/ring", scratch_path(scratch, "ring"));
  g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(file_read(stream));
  memset(bytes->data + bytes->len / 3, '?', 200);
  file_write(stream, bytes->data, bytes->len);
  g_assert_no_errno(g_remove(scratch_path(scratch, "ring/trace-3-0.ktt")));
  g_autoptr(Run) kaira = run_new_from_file(anchor);
  assert_contains(kaira->trace->notices.example[SKEW_NOTICE_TRUNCATED_FILE],
                  "unreadable from there");
  assert_stays_marked(scratch, anchor, "a.kth b.kst c.kth d.otf2 e.otf2",
                      "1 missing-file truncated-file cut=1,3");
  write_trace(kaira, kaira->trace->original, scratch_path(scratch, "a.json"));
  g_autoptr(GBytes) json = file_read(scratch_path(scratch, "a.json"));
  assert_contains(g_bytes_get_data(json, NULL), "\"damage\":\"1 missing-file truncated-file");

  g_autoptr(Run) otf2 = new_small_otf2(scratch, 100);
  copy_half(scratch_path(scratch, "in/run/1.evt"), scratch_path(scratch, "in/run/1.evt"));
  assert_stays_marked(scratch, otf2->trace->path, "f.otf2 g.otf2", "1 truncated-file cut=1");

  copy_half(DATA_DIR "/pvm-ring4.sddf", scratch_path(scratch, "half.sddf"));
  g_autoptr(Run) sddf = run_new_from_file(scratch_path(scratch, "half.sddf"));
  g_autofree char *mark =
      g_strdup_printf("1 truncated-file cut=0-%u", sddf->trace->locations.len - 1);
  assert_stays_marked(scratch, sddf->trace->path, "a.sddf b.sddf c.sddf h.otf2", mark);
  g_autoptr(GBytes) second = file_read(scratch_path(scratch, "b.sddf")),
                    third = file_read(scratch_path(scratch, "c.sddf"));
  g_assert_true(g_bytes_equal(second, third));
}

static void
test_a_mark_that_is_not_understood_still_warns(void)
{
  static const char *const marks[] = {"2 truncated-file cut=0",
                                      "1 flood cut=7-99999999999999999999,x", "1 cut=", "?"};

  for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    Archive *archive = archive_new(scratch_path(scratch, "run.otf2"), 1, 1);
    OTF2_EvtWriter_Enter(archive_get_writer(archive, 0, 0), NULL, 1, REGION_WORK);
    OTF2_Archive_SetProperty(archive->archive, "SKEWSCOPE::DAMAGE", marks[i], false);
    archive_close(archive);

    g_autoptr(Run) run = run_new_from_file(scratch_path(scratch, "run.otf2"));
    g_assert_cmpstr(run->trace->notices.example[SKEW_NOTICE_DAMAGED_SOURCE], ==,
                    "Damage of an unknown kind");
    g_assert_false(run->trace->locations.at[0].cut_short);
  }
}

static OTF2_CallbackCode
note_marker(void *seen, OTF2_TimeStamp time, OTF2_TimeStamp length, OTF2_MarkerRef kind,
            OTF2_MarkerScope scope, uint64_t where, const char *text)
{
  g_string_append_printf(seen, "%" G_GUINT64_FORMAT "+%" G_GUINT64_FORMAT " ", time, length);
  return OTF2_CALLBACK_SUCCESS;
}

static char *
dup_markers(const char *path)
{
  OTF2_Reader *reader = OTF2_Reader_Open(path);
  OTF2_MarkerReaderCallbacks *callbacks = OTF2_MarkerReaderCallbacks_New();
  GString *seen = g_string_new(NULL);
  uint64_t n_read;

  OTF2_Reader_SetSerialCollectiveCallbacks(reader);
  OTF2_MarkerReader *markers = OTF2_Reader_GetMarkerReader(reader);
  OTF2_MarkerReaderCallbacks_SetMarkerCallback(callbacks, note_marker);
  OTF2_Reader_RegisterMarkerCallbacks(reader, markers, callbacks, seen);
  OTF2_Reader_ReadAllMarkers(reader, markers, &n_read);
  OTF2_MarkerReaderCallbacks_Delete(callbacks);
  OTF2_Reader_Close(reader);
  return g_string_free(seen, FALSE);
}

static void
test_markers_stay_with_their_events_when_offsets_are_dropped(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *source = scratch_path(scratch, "in/run.otf2"),
             *target = scratch_path(scratch, "out.otf2");
  Archive *archive = archive_new(source, 1, 1);
  OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(archive->archive, 0);
  OTF2_MarkerWriter *markers = OTF2_Archive_GetMarkerWriter(archive->archive);

  OTF2_EvtWriter_Enter(archive_get_writer(archive, 0, 0), NULL, 2000, REGION_WORK);
  OTF2_EvtWriter_Leave(archive_get_writer(archive, 0, 0), NULL, 7000, REGION_WORK);
  OTF2_DefWriter_WriteClockOffset(local, 1000, 50000, 0);
  OTF2_DefWriter_WriteClockOffset(local, 3000, 50200, 0);
  OTF2_DefWriter_WriteClockOffset(local, 5000, 50000, 0);
  OTF2_MarkerWriter_WriteDefMarker(markers, 0, "group", "category", OTF2_SEVERITY_LOW);
  OTF2_MarkerWriter_WriteMarker(markers, 52100, 4700, 0, OTF2_MARKER_SCOPE_LOCATION, 0, "work");
  OTF2_MarkerWriter_WriteMarker(markers, 56800, 0, 0, OTF2_MARKER_SCOPE_GLOBAL, 0, "end");
  OTF2_Archive_CloseMarkerWriter(archive->archive, markers);
  archive_close(archive);

  for (int ignore = 0; ignore < 2; ignore++) {
    g_autoptr(Run) run = run_new(
        skew_import(source, &(SkewImportOptions){.ignore_recorded_offsets = ignore}, NULL, NULL));
    g_auto(SkewNotices) notices = {0};

    g_assert_true(skew_export(
        &(SkewExport){run->trace, run->causality, run->trace->original, NULL, target, TRUE},
        &notices, NULL, NULL));
    assert_contains(notices.example[SKEW_NOTICE_OFFSETS_DROPPED],
                    ignore ? "times do not include" : "times include");
    g_autoptr(Run) written = run_new_from_file(target);
    assert_times(written->trace->original, 0, ignore ? "2000 7000" : "52100 56800");
    assert_text(dup_markers(target), ignore ? "2000+5000 7000+0 " : "52100+4700 56800+0 ");
  }
}

static void
test_force_spares_namesakes_that_belong_to_no_trace(void)
{
  static const char *const namesakes[] = {"out.def", "out.marker", "out.0.thumb"};

  for (guint i = 0; i < 2 * G_N_ELEMENTS(namesakes); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = new_small_otf2(scratch, 1);
    const char *target = scratch_path(scratch, "out.otf2"),
               *namesake = scratch_path(scratch, namesakes[i / 2]);

    if (i % 2)
      write_trace(run, run->trace->original, target);
    file_write(namesake, "EXPORTS", -1);
    assert_refused(run, target, TRUE, SKEW_ERROR_BAD_TARGET);
    g_autoptr(GBytes) kept = file_read(namesake);
    g_assert_cmpstr(g_bytes_get_data(kept, NULL), ==, "EXPORTS");
  }
}

static guint
get_mode(const char *path)
{
  GStatBuf status;
  g_assert_no_errno(g_stat(path, &status));
  return status.st_mode & 0777;
}

static void
test_force_keeps_the_permissions(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) small = new_small_kaira(scratch), large = run_new_from_file(EXAMPLE);

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    write_trace(small, small->trace->original, scratch_path(scratch, names[i]));
    g_assert_no_errno(g_chmod(scratch_path(scratch, names[i]), 0600));
  }
  g_assert_no_errno(g_chmod(scratch_path(scratch, "out/run"), 0710));
  g_assert_no_errno(g_chmod(scratch_path(scratch, "out/run/1.evt"), 0660));
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    g_assert_true(
        try_export(large, large->trace->original, scratch_path(scratch, names[i]), TRUE, NULL));
    g_assert_cmpuint(get_mode(scratch_path(scratch, names[i])), ==, 0600);
  }
  g_assert_cmpuint(get_mode(scratch_path(scratch, "out/run")), ==, 0710);
  g_assert_cmpuint(get_mode(scratch_path(scratch, "out/run/1.evt")), ==, 0660);
  g_assert_cmpuint(get_mode(scratch_path(scratch, "out/run/3.evt")), ==, 0600);
  g_assert_cmpuint(get_mode(scratch_path(scratch, "out/run-3-0.ktt")), ==, 0600);
}

static void
test_suffixes_may_be_in_any_case(void)
{
  static const char *const targets[] = {"a/RUN.KTH", "b/RUN.Kst", "c/RUN.OTF2", "d/RUN.Otf2"};
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);
  guint32 n_messages = run->causality->n_messages;

  write_trace(run, run->trace->original, scratch_path(scratch, "RUN.JSON"));
  for (guint i = 0; i < G_N_ELEMENTS(targets); i++) {
    write_trace(run, run->trace->original, scratch_path(scratch, targets[i]));
    run_free(run);
    run = run_new_from_file(scratch_path(scratch, targets[i]));
    g_assert_cmpuint(run->causality->n_messages, ==, n_messages);
  }
  g_assert_cmpstr(scratch_list(scratch, "d"), ==, "RUN RUN.Otf2 RUN.def");

  g_assert_no_errno(
      g_rename(scratch_path(scratch, "a/RUN-1-0.ktt"), scratch_path(scratch, "a/RUN-1-0.KTT")));
  g_autoptr(Run) by_stream = run_new_from_file(scratch_path(scratch, "a/RUN-1-0.KTT")),
                 by_events = run_new_from_file(scratch_path(scratch, "c/RUN/0.evt"));
  g_assert_cmpuint(by_stream->causality->n_messages, ==, n_messages);
  g_assert_cmpuint(by_events->causality->n_messages, ==, n_messages);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_ktt_changes_only_in_its_times);
  ADD_TEST(kaira_reads_back_through_both_of_its_formats);
  ADD_TEST(times_below_zero_move_by_a_reported_amount);
  ADD_TEST(otf2_reads_back_with_its_correction);
  ADD_TEST(every_writer_takes_a_time_map);
  ADD_TEST(kaira_converts_to_otf2);
  ADD_TEST(perfetto_gets_slices_and_flows);
  ADD_TEST(a_flow_to_a_waiting_receiver_starts_at_the_earlier_slice);
  ADD_TEST(perfetto_gets_a_long_trace_in_order_from_many_threads);
  ADD_TEST(only_force_replaces_an_output);
  ADD_TEST(the_source_is_never_overwritten);
  ADD_TEST(force_spares_a_folder_of_other_files);
  ADD_TEST(a_format_must_hold_the_trace);
  ADD_TEST(a_source_may_grow_but_not_change);
  ADD_TEST(a_full_disk_leaves_the_old_output);
  ADD_TEST(cancelling_leaves_nothing);
  ADD_TEST(a_failure_removes_only_the_folders_that_it_made);
  ADD_TEST(an_export_of_a_damaged_trace_says_so_when_it_is_opened);
  ADD_TEST(a_mark_that_is_not_understood_still_warns);
  ADD_TEST(markers_stay_with_their_events_when_offsets_are_dropped);
  ADD_TEST(force_spares_namesakes_that_belong_to_no_trace);
  ADD_TEST(force_keeps_the_permissions);
  ADD_TEST(suffixes_may_be_in_any_case);
  return g_test_run();
}
