#include "driver.h"
#include "query/metric-file.h"
#include "scoping.h"
#include "support/files.h"
#include "support/testing.h"
#include "ui/pages/metrics/metric-editor.h"
#include "ui/widgets/readout-area.h"
#include "ui/widgets/sql-editor.h"

#include <glib/gstdio.h>

#define SKEWED                                                                                     \
  "a/0: 5000 enter work, 6000 send 1, 7000 leave work, 9000 recv 1\nb/1: 0 enter rest, 1500 recv " \
  "0, 2000 send 0, 4000 leave rest"

static GtkWindow *
get_editor(void)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *window = windows; window; window = window->next)
    if (SKEW_IS_METRIC_EDITOR(window->data) && gtk_widget_get_visible(window->data))
      return window->data;
  return NULL;
}

static void
save_as(const Driver *driver, const char *name, const char *sql)
{
  GtkWindow *editor = get_editor();

  gtk_editable_set_text(driver_find_in(editor, "metric-name", GTK_TYPE_ENTRY), name);
  if (sql)
    skew_sql_editor_set_text(driver_find_in(editor, NULL, SKEW_TYPE_SQL_EDITOR), sql);
  g_signal_emit_by_name(driver_find_in(editor, "_Save", GTK_TYPE_BUTTON), "clicked");
  driver_settle(driver);
}

static void
define(const Driver *driver, const char *name, const char *sql)
{
  driver_activate(driver, "metrics.new", NULL);
  save_as(driver, name, sql);
  g_assert_null(get_editor());
}

static double
get_sum(const Driver *driver, const char *place, SkewSide side)
{
  driver_settle(driver);
  const SkewReadout *readout =
      skew_readout_area_get_view(driver_find(driver, place, SKEW_TYPE_READOUT_AREA)).readout;
  g_assert_nonnull(readout);
  return readout->summaries[side].sum;
}

static void
test_a_new_metric_is_saved_and_follows_the_correction_and_the_range(Driver *driver)
{
  g_autofree char *path = skew_metric_library_dup_path("early"),
                  *picture = driver_dup_path("metric.png");

  driver_open_sketch(driver, SKEWED);
  define(driver, "early", "SELECT count(*) AS value FROM messages WHERE delay_ns < 0");
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "early");
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_BEFORE), ==, 1);
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_AFTER), ==, 0);
  driver_run(driver, "export-picture", picture);
  g_assert_true(g_file_test(picture, G_FILE_TEST_EXISTS));
  driver_activate(driver, "metrics.add-strip", NULL);
  g_assert_cmpfloat(get_sum(driver, "strips", SKEW_BEFORE), ==, 1);

  driver_activate(driver, "metrics.edit", NULL);
  save_as(driver, "span", "SELECT :to - :from AS value");
  g_autoptr(SkewMetric) saved = skew_metric_read(path, NULL);
  g_assert_cmpstr(saved->name, ==, "span");
  driver_run_with_text(driver, "page", "timeline");
  skew_view_state_set_range(driver->state, (SkewRange){1000, 1700});
  g_assert_cmpfloat(get_sum(driver, "strips", SKEW_AFTER), ==, 700);

  driver_activate(driver, "metrics.delete", NULL);
  g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
  g_assert_null(gtk_widget_get_first_child(driver_find(driver, "strips", GTK_TYPE_BOX)));
  driver_activate(driver, "metrics.restore", NULL);
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "span");
  driver_activate(driver, "metrics.delete", NULL);
}

static void
test_no_metric_or_file_is_replaced_by_a_slip(Driver *driver)
{
  g_autofree char *broken = skew_metric_library_dup_path("mine");
  const char *names[] = {"mine", "imbalance", "slices", "two words"};

  file_write(broken, "notes", -1);
  driver_open_sketch(driver, SKEWED);
  define(driver, "mine", "SELECT 1 AS value");
  driver_activate(driver, "metrics.new", NULL);
  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    save_as(driver, names[i], NULL);
    g_assert_true(
        gtk_widget_get_visible(driver_find_in(get_editor(), "metric-refusal", GTK_TYPE_LABEL)));
  }
  gtk_window_close(get_editor());
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_AFTER), ==, 1);

  driver_press(driver, "1 file left out");
  assert_contains(adw_message_dialog_get_body(driver_get_alert()), "mine.metric");
  driver_answer(driver, "_Close");
  driver_activate(driver, "metrics.delete", NULL);
  g_assert_cmpint(g_unlink(broken), ==, 0);
}

static void
test_a_metric_is_shared_as_a_file(Driver *driver)
{
  g_autofree char *path = driver_dup_path("shared.metric");

  driver_open_sketch(
      driver, "a/0: 0 enter w, 10 leave w, 20 enter w, 30 leave w, 40 enter v, 42 leave v\nb/1: 0 "
              "enter w, 30 leave w, 30 enter w, 40 leave w, 40 enter v, 48 leave v");
  driver_activate(driver, "metrics.choose", g_variant_new_string("imbalance"));
  driver_activate(driver, "metrics.export", g_variant_new_bytestring(path));
  driver_activate(driver, "metrics.import", g_variant_new_bytestring(path));
  save_as(driver, "theirs", NULL);
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_BEFORE), ==, 10);
  assert_contains(driver_read_label(driver, "metric-description"), "region=w");
  driver_pick(driver, "region", "v");
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_BEFORE), ==, 3);

  driver_activate(driver, "metrics.show-rows", NULL);
  assert_contains(driver_read_label(driver, "query-caption"), "1 row");
  driver_activate(driver, "metrics.delete", NULL);
}

static void
test_the_window_may_close_under_the_editor(Driver *driver)
{
  driver_open_sketch(driver, SKEWED);
  driver_activate(driver, "metrics.new-from", g_variant_new_string("SELECT nothing"));
  driver_settle(driver);
  assert_contains(gtk_label_get_text(driver_find_in(get_editor(), "sql-fault", GTK_TYPE_LABEL)),
                  "Line 1, column 8");
}

static void
press_in_editor(const char *keys)
{
  GtkWindow *editor = get_editor();
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(editor));

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    for (guint k = 0; GTK_IS_SHORTCUT_CONTROLLER(controller) &&
                      k < g_list_model_get_n_items(G_LIST_MODEL(controller));
         k++) {
      g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(controller), k);
      g_autofree char *trigger =
          gtk_shortcut_trigger_to_string(gtk_shortcut_get_trigger(GTK_SHORTCUT(item)));
      if (g_str_equal(trigger, keys) &&
          gtk_shortcut_action_activate(gtk_shortcut_get_action(GTK_SHORTCUT(item)), 0,
                                       GTK_WIDGET(editor), NULL))
        return;
    }
  }
  g_assert_not_reached();
}

static void
test_keys_save_the_editor_and_lose_no_text(Driver *driver)
{
  driver_open_sketch(driver, SKEWED);
  driver_activate(driver, "metrics.new", NULL);
  press_in_editor("Escape");
  g_assert_null(get_editor());

  driver_activate(driver, "metrics.new", NULL);
  gtk_editable_set_text(driver_find_in(get_editor(), "metric-name", GTK_TYPE_ENTRY), "kept");
  press_in_editor("Escape");
  press_in_editor("<Control>s");
  driver_settle(driver);
  g_assert_null(get_editor());
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "kept");
  driver_activate(driver, "metrics.delete", NULL);
}

static void
test_a_corrected_track_fills_the_page_beside_folded_clocks(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1, 1000000 recv 1\n"
                             "b/1: 90000000001000 recv 0, 90000000999000 send 0");
  driver_run_with_text(driver, "show", "original");
  driver_activate(driver, "metrics.choose", g_variant_new_string("mean_delay"));

  SkewReadoutView view =
      skew_readout_area_get_view(driver_find(driver, "metrics", SKEW_TYPE_READOUT_AREA));
  const SkewAxis *after = &view.axes[SKEW_AFTER];
  g_assert_cmpuint(view.axes[SKEW_BEFORE].folds.len, ==, 1);
  g_assert_true(
      skew_range_equal(after->range, skew_range_of_run(skew_scene_get_duration(after->scene))));
}

#define METRIC(name, value)                                                                        \
  "# Mine\n[Skewscope Metric]\nVersion=1\nName=" name "\nQuery=SELECT " value " AS value\n"

static char *
dup_contents(const char *path)
{
  char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  return text;
}

/* Returns the path of the metric "foo", which the window then shows. */
static char *
dup_listed_path(const Driver *driver)
{
  char *path = skew_metric_library_dup_path("foo");

  file_write(path, METRIC("foo", "1"), -1);
  driver_open_sketch(driver, SKEWED);
  driver_run_with_text(driver, "page", "metrics");
  driver_activate(driver, "metrics.choose", g_variant_new_string("foo"));
  return path;
}

static void
test_saving_spares_a_metric_that_was_renamed_elsewhere(Driver *driver)
{
  g_autofree char *path = dup_listed_path(driver), *beside = skew_metric_library_dup_path("foo");

  file_write(path, METRIC("bar", "1"), -1);
  driver_activate(driver, "metrics.edit", NULL);
  save_as(driver, "foo", "SELECT 2 AS value");
  assert_text(dup_contents(path), METRIC("bar", "1"));
  assert_text(dup_contents(beside), METRIC("foo", "2"));
  g_assert_cmpint(g_unlink(path) | g_unlink(beside), ==, 0);
}

static void
test_a_change_from_elsewhere_is_neither_replaced_nor_deleted(Driver *driver)
{
  g_autofree char *path = dup_listed_path(driver);

  file_write(path, METRIC("foo", "3"), -1);
  driver_activate(driver, "metrics.edit", NULL);
  save_as(driver, "foo", "SELECT 2 AS value");
  assert_contains(
      gtk_label_get_text(driver_find_in(get_editor(), "metric-refusal", GTK_TYPE_LABEL)),
      "changed elsewhere");
  gtk_window_close(get_editor());
  assert_text(dup_contents(path), METRIC("foo", "3"));

  file_write(path, METRIC("bar", "3"), -1);
  driver_activate(driver, "metrics.delete", NULL);
  driver_answer(driver, "_Close");
  assert_text(dup_contents(path), METRIC("bar", "3"));
  g_assert_cmpint(g_unlink(path), ==, 0);
}

static void
test_comments_outlast_saving_and_undoing(Driver *driver)
{
  g_autofree char *path = dup_listed_path(driver);

  driver_activate(driver, "metrics.edit", NULL);
  file_write(path, METRIC("foo", "1") "# Later\n", -1);
  save_as(driver, "foo", "SELECT 2 AS value");
  driver_activate(driver, "metrics.delete", NULL);
  driver_press(driver, "_Undo");
  assert_text(dup_contents(path), METRIC("foo", "2") "# Later\n");
  g_assert_cmpint(g_unlink(path), ==, 0);
}

static void
test_paging_goes_on_while_the_list_changes(Driver *driver)
{
  g_autofree char *path = skew_metric_library_dup_path("foo");
  GtkListBox *list = driver_find(driver, "metrics", GTK_TYPE_LIST_BOX);

  driver_open_sketch(driver, SKEWED);
  file_write(path, METRIC("foo", "1"), -1);
  g_object_set(driver->state, "page", "metrics", NULL);
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(driver->window));
  g_object_add_weak_pointer(G_OBJECT(focus), (gpointer *)&focus);
  driver_settle(driver);
  g_assert_nonnull(focus);
  g_assert_true(gtk_widget_get_parent(focus) == GTK_WIDGET(list));
  g_object_remove_weak_pointer(G_OBJECT(focus), (gpointer *)&focus);
  g_signal_emit_by_name(list, "move-cursor", GTK_MOVEMENT_PAGES, 1, FALSE, FALSE);
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "foo");

  driver_activate(driver, "metrics.delete", NULL);
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "response_time");
  g_signal_emit_by_name(list, "move-cursor", GTK_MOVEMENT_PAGES, 1, FALSE, FALSE);
  g_signal_emit_by_name(list, "move-cursor", GTK_MOVEMENT_PAGES, -1, FALSE, FALSE);
  g_signal_emit_by_name(list, "move-cursor", GTK_MOVEMENT_PAGES, 1, FALSE, FALSE);
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "mean_delay");
}

static void
test_late_sender_follows_the_zoom_and_the_filter(Driver *driver)
{
  driver_run(driver, "open", EXAMPLES_DIR "/ring/trace.kth");
  driver_activate(driver, "metrics.choose", g_variant_new_string("late_sender"));
  double whole = get_sum(driver, "metrics", SKEW_AFTER);
  g_assert_cmpstr(read_scope_note(driver), ==, "follows the zoom");

  skew_view_state_set_range(driver->state, (SkewRange){10000000, 20000000});
  double part = get_sum(driver, "metrics", SKEW_AFTER);
  SkewReadoutView view =
      skew_readout_area_get_view(driver_find(driver, "metrics", SKEW_TYPE_READOUT_AREA));
  double first = view.readout->readings[SKEW_AFTER]->points.at[0].value;
  g_assert_true(first > 0 && part < whole);
  hide_process(driver, 0);
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_AFTER), ==, part - first);
  assert_scope(driver, "10.0 ms to 20.0 ms · 7 of 8 processes");

  driver_activate(driver, "metrics.add-strip", NULL);
  g_assert_null(gtk_widget_get_first_child(driver_find(driver, "strips", GTK_TYPE_BOX)));
}

static void
test_a_metric_says_what_it_covers(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 enter w, 100 leave w\n"
                             "a/1: 0 enter w, 40 leave w, 60 enter w, 90 leave w");
  skew_view_state_set_range(driver->state, (SkewRange){50, 95});
  hide_process(driver, 0);
  define(driver, "visits", "SELECT count(*) AS value FROM slices");
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_AFTER), ==, 2);
  assert_scope(driver, "Whole run · 1 of 2 processes");
  g_assert_cmpstr(read_scope_note(driver), ==, "ignores the zoom");
  widen_scope(driver, "All Processes");
  g_assert_cmpfloat(get_sum(driver, "metrics", SKEW_AFTER), ==, 3);
  driver_activate(driver, "metrics.delete", NULL);

  /* A track shows what is in view. */
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "response_time");
  assert_scope(driver, "50 ns to 95 ns · all processes");
}

static void
test_the_page_opens_without_an_error_on_a_trace_without_regions(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1\na/1: 5 recv 0");
  driver_run_with_text(driver, "page", "metrics");
  g_assert_cmpstr(driver_read_label(driver, "metric-title"), ==, "late_sender");
  g_assert_cmpstr(driver_read_label(driver, "metric-problem"), ==, "");
}

int
main(int argc, char **argv)
{
  g_autoptr(Scratch) home = scratch_new();

  g_setenv("XDG_DATA_HOME", home->path, TRUE);
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/a_new_metric_is_saved_and_follows_the_correction_and_the_range",
                  test_a_new_metric_is_saved_and_follows_the_correction_and_the_range);
  driver_add_test("/no_metric_or_file_is_replaced_by_a_slip",
                  test_no_metric_or_file_is_replaced_by_a_slip);
  driver_add_test("/a_metric_is_shared_as_a_file", test_a_metric_is_shared_as_a_file);
  driver_add_test("/the_window_may_close_under_the_editor",
                  test_the_window_may_close_under_the_editor);
  driver_add_test("/keys_save_the_editor_and_lose_no_text",
                  test_keys_save_the_editor_and_lose_no_text);
  driver_add_test("/a_corrected_track_fills_the_page_beside_folded_clocks",
                  test_a_corrected_track_fills_the_page_beside_folded_clocks);
  driver_add_test("/saving_spares_a_metric_that_was_renamed_elsewhere",
                  test_saving_spares_a_metric_that_was_renamed_elsewhere);
  driver_add_test("/a_change_from_elsewhere_is_neither_replaced_nor_deleted",
                  test_a_change_from_elsewhere_is_neither_replaced_nor_deleted);
  driver_add_test("/comments_outlast_saving_and_undoing", test_comments_outlast_saving_and_undoing);
  driver_add_test("/paging_goes_on_while_the_list_changes",
                  test_paging_goes_on_while_the_list_changes);
  driver_add_test("/late_sender_follows_the_zoom_and_the_filter",
                  test_late_sender_follows_the_zoom_and_the_filter);
  driver_add_test("/a_metric_says_what_it_covers", test_a_metric_says_what_it_covers);
  driver_add_test("/the_page_opens_without_an_error_on_a_trace_without_regions",
                  test_the_page_opens_without_an_error_on_a_trace_without_regions);
  return g_test_run();
}
