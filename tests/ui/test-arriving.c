#include "driver.h"

#include "export/export.h"
#include "support/files.h"
#include "support/sketch.h"
#include "support/testing.h"
#include "ui/shell/part-dialog.h"
#include "ui/state/preferences.h"
#include "ui/state/recent.h"

#define EXAMPLE_FOLDER EXAMPLES_DIR "/ring"
#define EXAMPLE EXAMPLE_FOLDER "/trace.kth"
#define HALF_A_SCREEN 960

static gboolean
is_shown(const Driver *driver, const char *name)
{
  return gtk_widget_get_mapped(driver_find(driver, name, GTK_TYPE_WIDGET));
}

static void
activate_first_row(const Driver *driver, const char *list)
{
  gtk_widget_activate(driver_find(driver, list, GTK_TYPE_LIST_BOX_ROW));
  driver_settle(driver);
}

static Driver
add_window(const Driver *driver)
{
  gtk_window_present(
      GTK_WINDOW(skew_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)))));
  return driver_for_title("Skewscope");
}

static void
test_the_example_is_diagnosed_and_corrected(Driver *driver)
{
  driver_settle(driver);
  g_assert_false(is_shown(driver, "recent"));
  activate_first_row(driver, "examples");
  assert_contains(driver_read_label(driver, "diagnosis"), "1560 violations. node1 is");
  g_assert_cmpint(skew_view_state_get_shown(driver->state), ==, SKEW_SHOWN_ORIGINAL);
  g_assert_false(skew_document_is_unexported(driver->document));

  driver_press(driver, "Correct");
  g_assert_cmpint(skew_view_state_get_shown(driver->state), ==, SKEW_SHOWN_BOTH);
  g_assert_false(is_shown(driver, "diagnosis"));
  g_assert_cmpstr(driver_read_label(driver, "violations-after"), ==, "0");
}

static void
test_a_consistent_trace_says_so(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1, 900 recv 1\nb/1: 300 recv 0, 600 send 0");
  assert_contains(driver_read_label(driver, "diagnosis"), "needs no correction");
  g_assert_false(is_shown(driver, "Correct"));
  driver_run(driver, "correct", NULL);
  g_assert_false(skew_document_is_unexported(driver->document));
}

static void
assert_in_doubt(const Driver *driver, const char *verdict)
{
  g_assert_cmpstr(driver_read_label(driver, "diagnosis"), ==, verdict);
  g_assert_false(gtk_widget_has_css_class(driver_find(driver, "diagnosis", GTK_TYPE_BOX), "calm"));
  g_assert_false(is_shown(driver, "Correct"));
}

static void
test_unrelated_processes_are_not_called_consistent(Driver *driver)
{
  driver_open_sketch(driver,
                     "a/0: 0 enter work, 900 leave work\nb/1: 0 enter work, 900 leave work");
  assert_in_doubt(driver, "No violations. The trace could not be checked: hardly any message or "
                          "collective relates its processes.");
}

static void
test_a_half_checked_trace_gives_the_share(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1, 900 recv 1\nb/1: 300 recv 0");
  assert_in_doubt(driver, "No violations. Only 50% of the trace’s communication could be checked.");
}

static void
test_a_host_name_stays_text(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 1000 send 1, 1300 recv 1\n<b>&/1: 9100 recv 0, 9200 send 0");
  assert_contains(driver_read_label(driver, "diagnosis"), "1 violation. <b>& is");
}

static void
test_banners_take_turns(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  driver_run(driver, "open", EXAMPLE);
  driver_run(driver, "export-trace", scratch_path(scratch, "out.kth"));
  if (driver_get_alert())
    driver_answer(driver, "_Close");
  g_assert_cmpint(remove(scratch_path(scratch, "out-1-0.ktt")), ==, 0);
  driver_open_another(driver, scratch->path);
  g_assert_true(is_shown(driver, "damage"));
  g_assert_false(is_shown(driver, "corrected-before"));

  GtkWidget *damage = driver_find(driver, "damage", GTK_TYPE_BOX);
  g_signal_emit_by_name(gtk_widget_get_last_child(damage), "clicked");
  g_assert_false(is_shown(driver, "damage"));
  g_assert_true(is_shown(driver, "corrected-before"));
}

static void
test_each_trace_has_one_window(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  folder_copy(EXAMPLE_FOLDER, scratch_path(scratch, "copy"));
  g_auto(GValue) value = G_VALUE_INIT;
  g_autoptr(GFile) file = g_file_new_for_path(EXAMPLE);
  g_autoptr(GFile) part = g_file_new_for_path(EXAMPLE_FOLDER "/trace-1-0.ktt");
  g_autoptr(GFile) folder = g_file_new_for_path(scratch_path(scratch, "copy"));
  g_value_take_boxed(g_value_init(&value, GDK_TYPE_FILE_LIST),
                     gdk_file_list_new_from_array((GFile *[]){file, part, folder}, 3));

  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(
      adw_application_window_get_content(ADW_APPLICATION_WINDOW(driver->window)));
  g_autoptr(GObject) target = g_list_model_get_item(controllers, 0);
  gboolean accepted = FALSE;
  g_signal_emit_by_name(target, "drop", &value, 0.0, 0.0, &accepted);
  g_assert_true(accepted);
  driver_settle(driver);
  g_assert_cmpuint(driver_count_windows(), ==, 2);
  g_assert_true(driver_for_title("ring/trace.kth").window == driver->window);

  Driver copy = driver_for_title("copy/trace.kth");
  const SkewVersion *original = skew_document_get_original(driver->document);
  driver_run(&copy, "open", EXAMPLE_FOLDER "/../ring");
  g_assert_cmpuint(driver_count_windows(), ==, 2);
  g_assert_true(skew_document_get_original(driver->document) == original);
}

static void
test_recent_traces_come_and_go(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  folder_copy(EXAMPLE_FOLDER, scratch_path(scratch, "<i>&"));
  skew_recent_add(scratch_path(scratch, "<i>&/trace.kth"));
  skew_recent_add(scratch_path(scratch, "gone.kth"));
  driver_settle(driver);
  activate_first_row(driver, "recent");
  driver_answer(driver, "_Close");
  g_assert_true(is_shown(driver, "recent"));
  activate_first_row(driver, "recent");
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "<i>&/trace.kth");

  Driver empty = add_window(driver);
  g_assert_true(is_shown(&empty, "recent"));
  driver_press(&empty, "C_lear");
  g_assert_false(is_shown(&empty, "recent"));
}

static void
test_closing_asks_about_a_correction(Driver *driver)
{
  Driver other = add_window(driver);
  driver_run(&other, "open", EXAMPLE);
  driver_run(&other, "correct", NULL);
  gtk_window_close(GTK_WINDOW(other.window));
  gtk_window_close(GTK_WINDOW(other.window));
  driver_answer(&other, "_Cancel");

  skew_document_mark_exported(other.document, skew_document_get_corrected(other.document)->session);
  g_assert_false(skew_document_is_unexported(other.document));
  driver_run(&other, "align-drift", NULL);
  g_assert_true(skew_document_is_unexported(other.document));
  driver_run(&other, "undo", NULL);
  g_assert_false(skew_document_is_unexported(other.document));

  driver_run(&other, "redo", NULL);
  gtk_window_close(GTK_WINDOW(other.window));
  driver_answer(driver, "Close _Anyway");
  g_assert_cmpuint(driver_count_windows(), ==, 1);
}

static void
test_quitting_asks_too(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  driver_run(driver, "correct", NULL);
  add_window(driver);
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "app.quit", NULL);
  driver_answer(driver, "_Cancel");
  g_assert_cmpuint(driver_count_windows(), ==, 1);
}

static void
test_the_layout_is_kept(Driver *driver)
{
  GSettings *preferences = skew_preferences_get();
  g_settings_set(preferences, "window-size", "(ii)", 1200, 640);
  g_settings_set_int(preferences, "panel-width", 400);
  Driver other = add_window(driver);
  driver_run(&other, "open", EXAMPLE);
  GtkWidget *panel = driver_find(&other, "SkewCorrectionPanel", GTK_TYPE_WIDGET);
  while (gtk_widget_get_width(panel) != 400)
    driver_settle(&other);

  GtkPaned *paned = GTK_PANED(gtk_widget_get_parent(panel));
  gtk_paned_set_position(paned, gtk_paned_get_position(paned) + 20);
  driver_run(&other, "show-panel", NULL);
  g_assert_cmpint(g_settings_get_int(preferences, "panel-width"), ==, 380);
  g_settings_reset(preferences, "window-size");
  gtk_window_close(GTK_WINDOW(other.window));

  int width, height;
  other = add_window(driver);
  gtk_window_get_default_size(GTK_WINDOW(other.window), &width, &height);
  g_assert_cmpint(width, ==, 1200);
  g_assert_cmpint(height, ==, 640);
  g_assert_false(gtk_widget_get_visible(driver_find(&other, "SkewCorrectionPanel", GTK_TYPE_BOX)));
}

static void
test_the_style_is_kept(Driver *driver)
{
  AdwStyleManager *style = adw_style_manager_get_default();
  gtk_widget_activate_action(GTK_WIDGET(driver->window), "app.color-scheme", "s", "dark");
  g_assert_true(adw_style_manager_get_dark(style));
  g_autofree char *kept = g_settings_get_string(skew_preferences_get(), "color-scheme");
  g_assert_cmpstr(kept, ==, "dark");
  g_settings_set_string(skew_preferences_get(), "color-scheme", "light");
  g_assert_false(adw_style_manager_get_dark(style));
}

static void
test_no_page_widens_a_small_window(Driver *driver)
{
  static const char *const pages[] = {"timeline", "clocks",  "waits",     "tables",
                                      "query",    "metrics", "recoveries"};

  driver_run(driver, "open", EXAMPLES_DIR "/simulated-outage/traces.otf2");
  driver_run(driver, "attach-log", EXAMPLES_DIR "/simulated-outage/system.log");
  for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
    int least;
    driver_run_with_text(driver, "page", pages[i]);
    gtk_widget_measure(GTK_WIDGET(driver->window), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL,
                       NULL, NULL);
    g_test_message("%s needs %d pixels", pages[i], least);
    g_assert_cmpint(least, <=, HALF_A_SCREEN);
  }
}

static void
test_the_header_bar_is_narrow(Driver *driver)
{
  int minimum;
  driver_run(driver, "open", EXAMPLE);
  gtk_widget_measure(driver_find(driver, NULL, ADW_TYPE_HEADER_BAR), GTK_ORIENTATION_HORIZONTAL, -1,
                     &minimum, NULL, NULL, NULL);
  g_assert_cmpint(minimum, <=, 1000);
  g_assert_true(is_shown(driver, "O_verlay"));
  driver_run_with_text(driver, "page", "tables");
  g_assert_false(is_shown(driver, "O_verlay"));
}

static void
test_the_shortcuts_are_listed(Driver *driver)
{
  driver_run(driver, "show-shortcuts", NULL);
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  GList *window = windows;
  while (window && !GTK_IS_SHORTCUTS_WINDOW(window->data))
    window = window->next;
  g_assert_nonnull(window);
  g_autofree char *text = driver_dup_text(window->data);
  assert_contains(text, "Correct the trace");
  gtk_window_destroy(window->data);
}

static gpointer
find_in_part_dialog(const char *name, GType type)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *window = windows; window; window = window->next)
    if (SKEW_IS_PART_DIALOG(window->data) && gtk_widget_get_visible(window->data))
      return driver_find(&(Driver){window->data}, name, type);
  g_assert_not_reached();
}

static void
open_part(const Driver *driver, const char *processes, const char *to)
{
  gtk_editable_set_text(find_in_part_dialog("part-processes", GTK_TYPE_ENTRY), processes);
  gtk_editable_set_text(find_in_part_dialog("part-to", GTK_TYPE_ENTRY), to);
  g_signal_emit_by_name(find_in_part_dialog("_Open", GTK_TYPE_BUTTON), "clicked");
  driver_settle(driver);
}

static void
test_a_trace_that_does_not_fit_is_corrected_on_disk(Driver *driver)
{
  g_autofree char *source = driver_dup_path("run/traces.otf2"),
                  *target = driver_dup_path("fixed/traces.otf2");
  g_autoptr(Run) run = run_new_from_file(EXAMPLE);
  g_auto(SkewNotices) notices = {0};

  g_assert_true(
      skew_export(&(SkewExport){run->trace, run->causality, run->trace->original, NULL, source},
                  &notices, NULL, NULL));
  g_autoptr(Run) copy = run_new_from_file(source);
  g_autoptr(SkewCorrection) whole = run_correct(copy, "--align auto");
  g_setenv("SKEWSCOPE_MEMORY", "700K", TRUE);
  driver_run(driver, "open", source);
  g_signal_emit_by_name(find_in_part_dialog("Correct on _Disk…", GTK_TYPE_BUTTON), "clicked");
  driver_run(driver, "correct-on-disk", target);
  assert_text(g_strdup(adw_preferences_row_get_title(
                  find_in_part_dialog("part-disk", ADW_TYPE_ACTION_ROW))),
              "The Whole Trace Is Corrected");

  for (guint32 process = 3; process < 8; process += 4) {
    g_autofree char *number = g_strdup_printf("%u", process);
    if (process > 3)
      driver_run(driver, "change-part", NULL);
    open_part(driver, number, "");
    const SkewSession *after = skew_document_get_corrected(driver->document)->session;
    g_assert_cmpmem(after->after->times[0], after->after->n_events[0] * sizeof(gint64),
                    whole->timing->times[process],
                    whole->timing->n_events[process] * sizeof(gint64));
    g_assert_cmpuint(after->clocks->clocks.len, ==, whole->clocks->clocks.len);
    g_assert_cmpuint(after->clocks->of_process[0], ==, whole->clocks->of_process[process]);
  }
  g_unsetenv("SKEWSCOPE_MEMORY");
}

static void
test_a_trace_that_does_not_fit_opens_in_part(Driver *driver)
{
  g_setenv("SKEWSCOPE_MEMORY", "1M", TRUE);
  driver_run(driver, "open", EXAMPLE);
  g_assert_null(skew_document_get_original(driver->document));
  assert_contains(gtk_label_get_text(find_in_part_dialog("part-situation", GTK_TYPE_LABEL)),
                  "is available");
  gtk_editable_set_text(find_in_part_dialog("part-processes", GTK_TYPE_ENTRY), "0-8");
  assert_contains(gtk_label_get_text(find_in_part_dialog("part-verdict", GTK_TYPE_LABEL)),
                  "no process 8");
  g_assert_false(gtk_widget_get_sensitive(find_in_part_dialog("_Open", GTK_TYPE_BUTTON)));

  open_part(driver, "0-6", "");
  assert_contains(gtk_label_get_text(find_in_part_dialog("part-situation", GTK_TYPE_LABEL)),
                  "This part of");
  open_part(driver, "2-3", "");
  assert_contains(driver_read_label(driver, "part"), "processes 2-3 of 8");
  g_assert_false(is_shown(driver, "damage"));
  assert_contains(driver_read_label(driver, "diagnosis"), "This part is consistent");

  driver_run(driver, "align-drift", NULL);
  driver_run(driver, "correct", NULL);
  g_assert_false(skew_document_is_unexported(driver->document));
  driver_run(driver, "copy-command", NULL);
  g_autofree char *shown = driver_dup_text(driver->window);
  assert_contains(shown, "corrects the whole trace");

  driver_run(driver, "choose-trace-target", NULL);
  assert_contains(adw_message_dialog_get_body(driver_get_alert()), "cannot be written");
  driver_answer(driver, "_Close");

  g_unsetenv("SKEWSCOPE_MEMORY");
  driver_run(driver, "change-part", NULL);
  open_part(driver, "", "10ms");
  assert_contains(driver_read_label(driver, "part"), "the first 10");
  driver_run(driver, "change-part", NULL);
  open_part(driver, "", "");
  g_assert_false(is_shown(driver, "part"));
  g_assert_cmpuint(driver_count_windows(), ==, 1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_user_test("/arriving/the-example-is-diagnosed-and-corrected",
                       test_the_example_is_diagnosed_and_corrected);
  driver_add_user_test("/arriving/a-consistent-trace-says-so", test_a_consistent_trace_says_so);
  driver_add_user_test("/arriving/unrelated-processes-are-not-called-consistent",
                       test_unrelated_processes_are_not_called_consistent);
  driver_add_user_test("/arriving/a-half-checked-trace-gives-the-share",
                       test_a_half_checked_trace_gives_the_share);
  driver_add_user_test("/arriving/a-host-name-stays-text", test_a_host_name_stays_text);
  driver_add_test("/arriving/banners-take-turns", test_banners_take_turns);
  driver_add_user_test("/arriving/each-trace-has-one-window", test_each_trace_has_one_window);
  driver_add_user_test("/arriving/a-trace-that-does-not-fit-opens-in-part",
                       test_a_trace_that_does_not_fit_opens_in_part);
  driver_add_user_test("/arriving/a-trace-that-does-not-fit-is-corrected-on-disk",
                       test_a_trace_that_does_not_fit_is_corrected_on_disk);
  driver_add_user_test("/arriving/recent-traces-come-and-go", test_recent_traces_come_and_go);
  driver_add_user_test("/arriving/closing-asks-about-a-correction",
                       test_closing_asks_about_a_correction);
  driver_add_user_test("/arriving/quitting-asks-too", test_quitting_asks_too);
  driver_add_user_test("/arriving/the-layout-is-kept", test_the_layout_is_kept);
  driver_add_user_test("/arriving/the-style-is-kept", test_the_style_is_kept);
  driver_add_user_test("/arriving/no-page-widens-a-small-window",
                       test_no_page_widens_a_small_window);
  driver_add_user_test("/arriving/the-header-bar-is-narrow", test_the_header_bar_is_narrow);
  driver_add_user_test("/arriving/the-shortcuts-are-listed", test_the_shortcuts_are_listed);
  return g_test_run();
}
