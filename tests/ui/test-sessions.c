#include "driver.h"
#include "support/outage.h"
#include "support/shell.h"
#include "support/sketch.h"
#include "support/testing.h"
#include "ui/state/session-store.h"
#include "ui/widgets/sql-editor.h"

#define RING EXAMPLES_DIR "/ring"
#define QUERY "SELECT count(*) FROM slices"

static SkewAnnotations *
get_annotations(const Driver *driver)
{
  return skew_view_state_get_annotations(driver->state);
}

/* Closes the trace, and opens `path` in a new window. */
static void
reopen(Driver *driver, const char *path)
{
  driver_open_another(driver, DATA_DIR "/pvm-ring4.sddf");
  driver_open_another(driver, path);
}

static void
add_mark(const Driver *driver, const char *name)
{
  driver_activate(driver, "marks.add", NULL);
  gtk_editable_set_text(driver_find_in(driver_get_alert(), NULL, GTK_TYPE_ENTRY), name);
  driver_answer(driver, "_Save");
}

static void
set_up(const Driver *driver)
{
  g_autoptr(SkewSettings) settings = settings_new_from_options("--shift node1=2ms --min-delay 1us");
  g_autoptr(SkewFilter) filter = skew_filter_new();

  driver_run(driver, "correct", NULL);
  driver_run(driver, "pin", NULL);
  skew_document_set_settings(driver->document, settings, SKEW_GAP_RULE_DEFAULT);
  driver_settle(driver);
  filter->hides_process = g_new0(guint8, skew_window_get_trace(driver->window)->processes.len);
  filter->hides_process[2] = TRUE;
  skew_view_state_set_filter(driver->state, filter);
  skew_view_state_set_range(driver->state, (SkewRange){20000000, 30000000});
  add_mark(driver, "<b>Late</b>");
  driver_activate(driver, "explore.color-by", g_variant_new_string("group"));
  driver_activate(driver, "query.run-text", g_variant_new_string(QUERY));
}

static void
assert_set_up(const Driver *driver)
{
  g_autoptr(SkewSettings) settings = settings_new_from_options("--shift node1=2ms --min-delay 1us");
  g_autofree char *options = skew_settings_dup_options(settings);
  SkewRange range = skew_view_state_get_range(driver->state);

  g_assert_cmpstr(skew_document_get_corrected(driver->document)->session->options, ==, options);
  g_assert_true(skew_document_is_pinned(driver->document));
  g_assert_null(strstr(skew_document_get_before(driver->document)->session->options, "shift"));
  g_assert_cmpint(skew_view_state_get_shown(driver->state), ==, SKEW_SHOWN_BOTH);
  g_assert_true(skew_view_state_is_on_page(driver->state, "query"));
  g_assert_cmpint(ABS(range.from - 20000000) + ABS(range.to - 30000000), <, 10);
  g_assert_false(skew_filter_shows_process(skew_view_state_get_filter(driver->state), 2));
  g_assert_true(skew_annotations_get_coloring(get_annotations(driver))->by_group);
  g_assert_cmpuint(skew_annotations_get_marks(get_annotations(driver))->len, ==, 1);
  g_assert_cmpstr(skew_annotations_get_marks(get_annotations(driver))->at[0].name, ==,
                  "<b>Late</b>");
  assert_text(skew_sql_editor_dup_text(driver_find(driver, "query", SKEW_TYPE_SQL_EDITOR)), QUERY);
}

static void
test_a_trace_reopens_as_it_was_left(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  folder_copy(RING, scratch_path(scratch, "ring"));
  const char *files = scratch_list(scratch, "ring");

  driver_run(driver, "open", scratch_path(scratch, "ring"));
  set_up(driver);
  reopen(driver, scratch_path(scratch, "ring"));
  assert_set_up(driver);
  g_assert_cmpstr(scratch_list(scratch, "ring"), ==, files);
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "ring");

  driver_press(driver, "_Start Afresh");
  g_assert_false(skew_document_is_pinned(driver->document));
  g_assert_null(skew_view_state_get_filter(driver->state));
  g_assert_cmpint(skew_document_get_settings(driver->document)->min_delay_ns, ==, 0);
  g_assert_cmpuint(skew_annotations_get_marks(get_annotations(driver))->len, ==, 1);
  driver_press(driver, "_Undo");
  assert_set_up(driver);
}

static void
test_two_windows_keep_each_others_marks(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();

  folder_copy(RING, scratch_path(scratch, "copy"));
  driver_run(driver, "open", RING);
  driver_run(driver, "open", scratch_path(scratch, "copy"));
  Driver other = driver_for_title("copy/trace.kth");
  add_mark(&other, "Theirs");
  gtk_window_destroy(GTK_WINDOW(other.window));
  add_mark(driver, "Mine");
  add_mark(driver, "Deleted");
  skew_session_keeper_store(skew_window_get_session_keeper(driver->window));
  driver_activate(driver, "marks.delete", g_variant_new_uint32(1));

  reopen(driver, RING);
  const SkewNamedMarks *marks = skew_annotations_get_marks(get_annotations(driver));
  g_assert_cmpuint(marks->len, ==, 2);
  g_assert_cmpstr(marks->at[0].name, ==, "Mine");
  g_assert_cmpstr(marks->at[1].name, ==, "Theirs");
}

static void
test_a_colleague_opens_it_beside_their_copy(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autofree char *store = skew_session_store_dup_folder();

  folder_copy(RING, scratch_path(scratch, "mine/runs/ring"));
  driver_run(driver, "open", scratch_path(scratch, "mine/runs/ring"));
  set_up(driver);
  driver_run(driver, "save-session", scratch_path(scratch, "late.skewscope"));
  g_assert_null(driver_get_alert());
  driver_open_another(driver, DATA_DIR "/pvm-ring4.sddf");
  skew_session_store_wait();
  driver_remove_tree(store);

  shell_get(scratch, "mv mine/runs/ring theirs && mv late.skewscope theirs && rm -r mine");
  driver_open_another(driver, scratch_path(scratch, "theirs/late.skewscope"));
  assert_set_up(driver);
}

static void
test_logs_come_back_after_absence_and_a_move(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();

  outage_write(scratch_path(scratch, "outage"), TRUE);
  driver_run(driver, "open", scratch_path(scratch, "outage/traces.otf2"));
  driver_run(driver, "attach-log", scratch_path(scratch, "outage/system.log"));
  shell_get(scratch, "mv outage/system.log .");
  reopen(driver, scratch_path(scratch, "outage/traces.otf2"));
  driver_answer(driver, "_Close");
  driver_open_another(driver, RING);
  shell_get(scratch, "mv system.log outage && mv outage moved");
  driver_open_another(driver, scratch_path(scratch, "moved/traces.otf2"));
  g_assert_cmpuint(
      skew_system_logs_get_findings(skew_window_get_system_logs(driver->window))->episodes->n_rows,
      ==, 48);
}

static void
test_an_unreadable_session_is_kept(Driver *driver)
{
  static const char newer[] = "[Skewscope Session]\nVersion=2\n";
  g_autofree char *store = skew_session_store_dup_folder();

  driver_run(driver, "open", RING);
  g_autofree char *fingerprint = skew_trace_dup_fingerprint(skew_window_get_trace(driver->window)),
                  *path = g_strconcat(store, "/", fingerprint, SKEW_SESSION_SUFFIX, NULL);
  file_write(path, newer, -1);
  reopen(driver, RING);
  g_autofree char *message = driver_dup_text(driver_get_alert());
  assert_contains(message, path);
  driver_answer(driver, "_Close");

  add_mark(driver, "Late");
  driver_open_another(driver, DATA_DIR "/pvm-ring4.sddf");
  skew_session_store_wait();
  g_autoptr(GBytes) kept = file_read(path);
  g_assert_cmpstr(g_bytes_get_data(kept, NULL), ==, newer);
}

static void
test_a_mark_leads_back_and_its_deletion_is_undone(Driver *driver)
{
  driver_run(driver, "open", RING);
  skew_view_state_set_range(driver->state, (SkewRange){20000000, 30000000});
  add_mark(driver, "Middle");
  driver_activate(driver, "marks.delete", g_variant_new_uint32(0));
  g_assert_cmpuint(skew_annotations_get_marks(get_annotations(driver))->len, ==, 0);
  driver_press(driver, "_Undo");

  skew_view_state_set_range(driver->state, (SkewRange){0, 2000000});
  driver_activate(driver, "marks.go-to", g_variant_new_uint32(0));
  SkewRange range = skew_view_state_get_range(driver->state);
  g_assert_cmpint(skew_range_get_length(range), ==, 2000000);
  g_assert_cmpint(range.from, >, 19000000);
  g_assert_cmpint(range.to, <, 31000000);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_user_test("/a-trace-reopens-as-it-was-left", test_a_trace_reopens_as_it_was_left);
  driver_add_user_test("/a-colleague-opens-it-beside-their-copy",
                       test_a_colleague_opens_it_beside_their_copy);
  driver_add_user_test("/logs-come-back-after-absence-and-a-move",
                       test_logs_come_back_after_absence_and_a_move);
  driver_add_user_test("/an-unreadable-session-is-kept", test_an_unreadable_session_is_kept);
  driver_add_user_test("/a-mark-leads-back-and-its-deletion-is-undone",
                       test_a_mark_leads_back_and_its_deletion_is_undone);
  driver_add_user_test("/two-windows-keep-each-others-marks",
                       test_two_windows_keep_each_others_marks);
  return g_test_run();
}
