#include "driver.h"

#include "base/error.h"
#include "support/kaira-files.h"
#include "support/sketch.h"
#include "ui/pages/timeline/timeline-view.h"

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"

static const SkewTrace *
get_trace(const Driver *driver)
{
  return skew_document_get_original(driver->document)->scene->trace;
}

static SkewTimeline
get_timeline(const Driver *driver)
{
  SkewTimeline timeline;
  g_assert_true(skew_timeline_view_get_timeline(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW),
                                                &timeline));
  return timeline;
}

/* An export ends in a toast, or in a list of notices. */
static void
close_notices(const Driver *driver)
{
  AdwMessageDialog *alert = driver_get_alert();
  if (alert) {
    g_assert_true(g_str_has_prefix(adw_message_dialog_get_heading(alert), "Exported"));
    driver_answer(driver, "_Close");
  }
}

static gboolean
holds_the_correction(const Driver *driver, const char *path)
{
  const SkewTiming *expected = skew_document_get_corrected(driver->document)->scene->timing;
  g_autoptr(Run) written = run_new_from_file(path);
  return timings_match(written->trace->original, expected);
}

static void
test_opens_corrects_and_exports(Driver *driver)
{
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "export-trace"));
  driver_run(driver, "open", EXAMPLE);
  g_assert_cmpint(g_ascii_strtoll(driver_read_label(driver, "violations-before"), NULL, 10), >, 0);
  g_assert_cmpstr(driver_read_label(driver, "violations-after"), ==, "0");

  driver_type(driver, "min-delay", "2 ms");
  driver_settle(driver);
  g_autofree char *path = driver_dup_path("out/<b>&.kth");
  driver_run(driver, "export-trace", path);
  close_notices(driver);
  g_assert_true(holds_the_correction(driver, path));

  driver_open_another(driver, path);
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==, "out/<b>&.kth");
  g_assert_cmpstr(driver_read_label(driver, "violations-before"), ==, "0");
}

static void
test_asks_before_replacing(Driver *driver)
{
  g_autofree char *path = driver_dup_path("trace.kth");
  driver_run(driver, "open", EXAMPLE);
  driver_run(driver, "export-trace", path);
  close_notices(driver);

  driver_type(driver, "min-delay", "2ms");
  driver_settle(driver);
  driver_run(driver, "export-trace", path);
  driver_answer(driver, "_Cancel");
  g_assert_false(holds_the_correction(driver, path));

  driver_run(driver, "export-trace", path);
  driver_answer(driver, "_Replace");
  close_notices(driver);
  g_assert_true(holds_the_correction(driver, path));
}

static void
test_exports_the_view(Driver *driver)
{
  g_autofree char *path = driver_dup_path("view.png");
  driver_run(driver, "open", EXAMPLE);
  driver_run(driver, "export-picture", path);
  cairo_surface_t *picture = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_image_surface_get_width(picture), ==, 2 * get_timeline(driver).width);
  g_assert_cmpint(cairo_image_surface_get_height(picture), ==, 2 * get_timeline(driver).height);
  cairo_surface_destroy(picture);

  g_autofree char *nowhere = driver_dup_path("missing/view.png");
  driver_run(driver, "export-picture", nowhere);
  driver_answer(driver, "_Close");
}

static void
test_bad_files_keep_the_trace(Driver *driver)
{
  static const char *const files[][2] = {
      {"missing.kth", NULL}, {"empty.otf2", ""}, {"<i>&.kst", "Dear reader,\n"}};
  driver_run(driver, "open", EXAMPLE);
  const SkewTrace *trace = get_trace(driver);
  for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = driver_dup_path(files[i][0]);
    if (files[i][1])
      g_assert_true(g_file_set_contents(path, files[i][1], -1, NULL));
    driver_run(driver, "open", path);
    g_assert_nonnull(strstr(adw_message_dialog_get_body(driver_get_alert()), files[i][0]));
    driver_answer(driver, "_Close");
    g_assert_true(get_trace(driver) == trace);
    g_assert_cmpuint(driver_count_windows(), ==, 1);
    g_assert_nonnull(skew_document_get_corrected(driver->document));
  }
}

static void
test_the_last_settings_win(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  driver_type(driver, "min-spacing", "5ms");
  gtk_switch_set_active(driver_find(driver, "backward", GTK_TYPE_SWITCH), FALSE);
  driver_choose(driver, "align", 0);
  driver_choose(driver, "logical", 0);
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "export-trace"));
  driver_settle(driver);

  const SkewSettings *used =
      skew_document_get_corrected(driver->document)->session->correction->settings;
  g_assert_cmpint(used->min_spacing_ns, ==, 5000000);
  g_assert_false(used->backward);
  g_assert_cmpstr(driver_read_label(driver, "violations-after"), ==,
                  driver_read_label(driver, "violations-before"));
}

static void
test_gap_thresholds_reuse_the_correction(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  driver_type(driver, "min-delay", "2ms");
  driver_settle(driver);
  const SkewCorrection *correction =
      skew_document_get_corrected(driver->document)->session->correction;
  g_assert_cmpstr(driver_read_label(driver, "gaps-after"), !=, "0");
  driver_type(driver, "gap-length", "100d");
  driver_settle(driver);
  g_assert_cmpstr(driver_read_label(driver, "gaps-after"), ==, "0");
  g_assert_true(skew_document_get_corrected(driver->document)->session->correction == correction);
}

static void
test_bad_values_are_explained(Driver *driver)
{
  static const char *const cases[][3] = {{"min-delay", "<b>soon", "1,5 µs"},
                                         {"min-spacing", "-1ms", "0"},
                                         {"gap-length", "-1ms", "1ms"},
                                         {"gap-percent", "nan", "2,5 %"}};
  driver_run(driver, "open", EXAMPLE);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    GtkWidget *entry = driver_find(driver, cases[i][0], GTK_TYPE_ENTRY);
    AdwActionRow *row = driver_find(driver, cases[i][0], ADW_TYPE_ACTION_ROW);
    driver_type(driver, cases[i][0], cases[i][1]);
    g_assert_false(skew_document_is_correcting(driver->document));
    g_assert_true(gtk_widget_has_css_class(entry, "error"));
    g_assert_cmpstr(adw_action_row_get_subtitle(row), !=, "");

    driver_type(driver, cases[i][0], cases[i][2]);
    driver_settle(driver);
    g_assert_false(gtk_widget_has_css_class(entry, "error"));
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(entry)), ==, cases[i][2]);
  }
  g_assert_cmpint(skew_document_get_settings(driver->document)->min_delay_ns, ==, 1500);
  g_assert_cmpfloat(skew_document_get_gap_rule(driver->document).min_percent, ==, 2.5);
}

static void
test_a_cycle_is_explained(Driver *driver)
{
  driver_run(driver, "show-panel", NULL);
  g_autofree char *anchor = driver_dup_path("circle.kth");
  kaira_write(anchor, 8, 1, kaira_stream_new("a", -1, 8, "R 10 1, M 20 64 9 1"),
              kaira_stream_new("b", -1, 8, "R 10 0, M 20 64 9 0"), NULL);
  driver_run(driver, "open", anchor);
  const GError *error = skew_document_get_correction_error(driver->document);
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_CYCLE);
  g_assert_true(gtk_widget_get_mapped(driver_find(driver, "correction-error", GTK_TYPE_LABEL)));
  g_assert_cmpstr(driver_read_label(driver, "correction-error"), ==, error->message);
  g_assert_null(get_timeline(driver).panes[1].scene);
}

static void
test_shows_either_or_both(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  g_assert_cmpuint(get_timeline(driver).n_panes, ==, 2);
  driver_press(driver, "Correc_ted");
  g_assert_cmpuint(get_timeline(driver).n_panes, ==, 1);
  g_assert_true(get_timeline(driver).panes[0].corrected);
  driver_press(driver, "O_riginal");
  g_assert_true(get_timeline(driver).panes[0].scene->timing == get_trace(driver)->original);

  SkewRange whole = get_timeline(driver).range;
  driver_run(driver, "zoom-in", NULL);
  g_assert_cmpint(get_timeline(driver).range.from, >, whole.from);
  driver_run(driver, "zoom-to-fit", NULL);
  g_assert_true(skew_range_equal(get_timeline(driver).range, whole));
}

static void
test_closes_while_working(Driver *driver)
{
  driver_start(driver, "open", EXAMPLE);
  g_assert_true(skew_jobs_is_busy(skew_window_get_jobs(driver->window)));
}

static void
test_toasts_are_dismissed_at_any_pace(Driver *driver)
{
  GtkWidget *toast = GTK_WIDGET(skew_window_get_toast(driver->window));

  driver_run(driver, "open", EXAMPLE);
  driver_send_input(driver, "mousemove 400 300 key ctrl+shift+l sleep 1 key ctrl+shift+l");
  assert_text(driver_dup_text(toast), "Copied the command line\n");
  driver_send_input(driver, "key Escape sleep 0.6");
  g_assert_false(gtk_widget_get_visible(toast));

  driver_send_input(driver, "key --repeat 3 ctrl+shift+c");
  driver_settle(driver);
  assert_text(driver_dup_text(toast), "Picture copied\n");
  driver_send_input(driver, "key --repeat 3 --repeat-delay 50 Escape sleep 0.6");
  g_assert_false(gtk_widget_get_visible(toast));
}

static void
test_an_offer_to_undo_outlasts_other_toasts(Driver *driver)
{
  SkewToast *toast = skew_window_get_toast(driver->window);

  driver_run(driver, "open", EXAMPLE);
  skew_toast_show_action(toast, "<b>Gone", "_Undo", "win.page", g_variant_new_string("tables"));
  skew_toast_show(toast, "First");
  skew_toast_show(toast, "Second");
  g_assert_true(skew_toast_dismiss(toast));
  assert_text(driver_dup_text(toast), "<b>Gone\nUndo\n");
  driver_press(driver, "_Undo");
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "tables");
  g_assert_false(skew_toast_dismiss(toast));
}

/* The driver hangs if the window keeps its document. */
static void
test_an_interrupted_click_does_not_keep_the_trace(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  driver_send_input(driver, "mousemove 500 300 mousedown 1");
  g_object_set(driver->state, "page", "tables", NULL);
  driver_settle(driver);
  driver_send_input(driver, "mouseup 1 mousemove 9999 9999");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/window/opens-corrects-and-exports", test_opens_corrects_and_exports);
  driver_add_test("/window/asks-before-replacing", test_asks_before_replacing);
  driver_add_test("/window/exports-the-view", test_exports_the_view);
  driver_add_user_test("/window/bad-files-keep-the-trace", test_bad_files_keep_the_trace);
  driver_add_test("/window/the-last-settings-win", test_the_last_settings_win);
  driver_add_test("/window/gap-thresholds-reuse-the-correction",
                  test_gap_thresholds_reuse_the_correction);
  driver_add_test("/window/bad-values-are-explained", test_bad_values_are_explained);
  driver_add_test("/window/a-cycle-is-explained", test_a_cycle_is_explained);
  driver_add_test("/window/shows-either-or-both", test_shows_either_or_both);
  driver_add_test("/window/closes-while-working", test_closes_while_working);
  driver_add_input_test("/window/toasts-are-dismissed-at-any-pace",
                        test_toasts_are_dismissed_at_any_pace);
  driver_add_test("/window/an-offer-to-undo-outlasts-other-toasts",
                  test_an_offer_to_undo_outlasts_other_toasts);
  driver_add_input_test("/window/an-interrupted-click-does-not-keep-the-trace",
                        test_an_interrupted_click_does_not_keep_the_trace);
  return g_test_run();
}
