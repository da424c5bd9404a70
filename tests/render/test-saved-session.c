#include "base/error.h"
#include "session/session.h"
#include "support/files.h"
#include "support/program.h"
#include "view/saved/saved-session.h"

#define RING EXAMPLES_DIR "/ring"
#define SAMPLE DATA_DIR "/version-1.skewscope"

static SkewSavedSession *
load_text(Scratch *scratch, const char *text, const SkewTrace *trace, GError **error)
{
  const char *path = scratch_path(scratch, "a.skewscope");

  file_write(path, text, -1);
  g_autoptr(SkewSavedSession) saved = skew_saved_session_load(path, error);
  return saved && skew_saved_session_bind(saved, trace, error) ? g_steal_pointer(&saved) : NULL;
}

static void
test_version_1_opens_whole(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(SkewSavedSession) saved = skew_saved_session_load(SAMPLE, &error);
  g_assert_no_error(error);
  g_autoptr(SkewSession) session = skew_session_open(saved->trace, NULL, NULL, &error);
  g_assert_no_error(error);
  skew_saved_session_bind(saved, session->trace, &error);
  g_assert_no_error(error);

  g_assert_cmpint(saved->after.settings->min_delay_ns, ==, 2000);
  g_assert_cmpint(saved->pinned.settings->align, ==, SKEW_ALIGN_NONE);
  g_assert_cmpint(saved->gap_rule.min_ns, ==, 20000);
  g_assert_cmpint(saved->to_ns, ==, 30000000);
  g_assert_cmpmem(saved->filter->hides_process, 8, "\0\0\0\0\0\0\1\1", 8);
  g_assert_true(saved->arrangement->of[SKEW_LANE_LOCATION][3].is_pinned);
  g_assert_cmpint(saved->arrangement->of[SKEW_LANE_LOCATION][1].height, ==, 60);
  g_assert_cmphex(saved->coloring->of_group[SKEW_GROUP_IDLE], ==, 0x112233);
  g_assert_cmpstr(saved->marks->at[0].note, ==, "Příliš pozdě;\nsee <node1>");

  /* Nothing of it is lost on the way. */
  g_autoptr(GBytes) stored = file_read(SAMPLE);
  assert_text(skew_saved_session_dup_text(saved, session->trace, DATA_DIR, NULL),
              g_bytes_get_data(stored, NULL));
}

static char *
dup_random_text(GRand *random)
{
  static const char *const pieces[] = {"a",  " ",   ";", "=",   "[x]", "#",
                                       "\\", "\\n", "ž", "%20", "\""};
  GString *text = g_string_new(".");

  for (int n = g_rand_int_range(random, 1, 8); n > 0; n--)
    g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
  g_string_append_c(text, '.');
  return g_string_free(text, FALSE);
}

static void
test_any_text_and_path_comes_back(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(SkewSession) session = skew_session_open(RING, NULL, NULL, NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int round = 0; round < 200; round++) {
    g_autoptr(SkewSavedSession) saved = skew_saved_session_new();
    g_autofree char *name = dup_random_text(random), *note = dup_random_text(random);
    g_autoptr(GError) error = NULL;

    saved->marks = skew_named_marks_new_copy(NULL);
    skew_named_marks_set(saved->marks, 0, &(SkewNamedMark){name, note, {{1, 2}, -round}, {{1, 5}}});
    saved->coloring = skew_coloring_new_copy(NULL);
    skew_coloring_set_own(saved->coloring, name, (SkewColor)round);
    saved->logs.logs = g_new0(char *, 2);
    saved->logs.logs[0] = g_strconcat(scratch->path, "/logs/\xff", note, NULL);
    g_autofree char *text =
        skew_saved_session_dup_text(saved, session->trace, round % 2 ? scratch->path : NULL, NULL);
    g_autoptr(SkewSavedSession) back = load_text(scratch, text, session->trace, &error);

    g_assert_no_error(error);
    g_assert_cmpstr(back->marks->at[0].name, ==, name);
    g_assert_cmpstr(back->marks->at[0].note, ==, note);
    g_assert_cmpint(back->marks->at[0].from.offset, ==, -round);
    g_assert_cmpuint(skew_coloring_get_own(back->coloring, name), ==, round);
    g_assert_cmpstrv(back->logs.logs, saved->logs.logs);
  }
}

static void
test_a_fault_is_refused_with_its_line(void)
{
  static const char *const faults[][2] = {
      {"[Filter]\nHiddenProcesses=8;", "HiddenProcesses"},
      {"[Lanes]\nHeights=1;", "Heights"},
      {"[Lanes]\nPinned=-1;", "Pinned"},
      {"[Colors]\nRegions=work;", "Regions"},
      {"[Colors]\ngpu=red", "red"},
      {"[Mark 1]\nFrom=8;0;0;", "From"},
      {"[View]\nShow=neither", "neither"},
      {"[View]\nZoom=2", "Zoom"},
      {"[Correction]\nOptions=--align sideways", "sideways"},
  };
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(SkewSession) session = skew_session_open(RING, NULL, NULL, NULL);
  g_autofree char *fingerprint = skew_trace_dup_fingerprint(session->trace);

  for (guint i = 0; i < G_N_ELEMENTS(faults); i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strdup_printf("[Skewscope Session]\nVersion=1\nFingerprint=%s\n%s\n",
                                            fingerprint, faults[i][0]);
    g_assert_null(load_text(scratch, text, session->trace, &error));
    assert_contains(error->message, "a.skewscope");
    assert_contains(error->message, "5");
    assert_contains(error->message, faults[i][1]);
  }
}

static void
test_another_run_is_refused(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 10 event"),
                 same = run_new_sketch("b/0: 0 event, 10 event"),
                 other = run_new_sketch("a/0: 0 event, 11 event");
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(SkewSavedSession) blank = skew_saved_session_new();
  g_autofree char *text = skew_saved_session_dup_text(blank, run->trace, NULL, NULL);
  g_autoptr(GError) error = NULL;

  g_autoptr(SkewSavedSession) saved = load_text(scratch, text, same->trace, NULL);
  g_assert_nonnull(saved);
  g_assert_null(load_text(scratch, text, other->trace, &error));
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_OTHER_RUN);
}

static void
test_a_missing_second_file_is_not_the_trace(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run/a.skewscope");

  file_write(scratch_path(scratch, "run/traces.otf2"), "", 0);
  file_write(path,
             "[Skewscope Session]\nVersion=1\nTrace=traces.otf2\nFingerprint=0\n"
             "[Correction]\nSecond=../fixed/traces.otf2\n",
             -1);
  g_autoptr(SkewSavedSession) saved = skew_saved_session_load(path, NULL);
  g_assert_cmpstr(saved->after.second, ==, scratch_path(scratch, "fixed/traces.otf2"));
}

static void
test_a_mark_stays_with_its_events(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 1000 event\n"
                                      "b/1: 5000 event, 5400 event, 6000 event");
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align none --shift b=-4us");
  g_autoptr(SkewScene) before =
      skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
  g_autoptr(SkewScene) after =
      skew_scene_new(run->trace, run->causality, correction->timing, NULL, NULL, NULL);
  SkewAxis first = skew_axis_of_run(before, (SkewSpacing){0}),
           second = skew_axis_of_run(after, (SkewSpacing){0});
  SkewNamedMark mark = skew_named_mark_at(&first, (SkewRange){5100, 5750}, SKEW_NONE);
  SkewRange range;

  g_assert_true(skew_named_mark_get_range(&mark, &first, &range));
  g_assert_true(skew_range_equal(range, (SkewRange){5100, 5750}));
  g_assert_true(skew_named_mark_get_range(&mark, &second, &range));
  g_assert_true(skew_range_equal(range, (SkewRange){1100, 1750}));
  mark.to.event.event = 3;
  g_assert_false(skew_named_mark_get_range(&mark, &second, &range));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(version_1_opens_whole);
  ADD_TEST(any_text_and_path_comes_back);
  ADD_TEST(a_fault_is_refused_with_its_line);
  ADD_TEST(another_run_is_refused);
  ADD_TEST(a_missing_second_file_is_not_the_trace);
  ADD_TEST(a_mark_stays_with_its_events);
  return g_test_run();
}
