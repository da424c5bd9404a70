#include "driver.h"

#include "support/testing.h"
#include "ui/pages/timeline/choice-list.h"
#include "ui/pages/timeline/details-pane.h"
#include "ui/pages/timeline/overview-strip.h"
#include "ui/pages/timeline/timeline-page.h"

/* Three violations, on the last two processes. */
#define FAULTY                                                                                     \
  "a/0: 0 enter solve, 500000 send 1 tag=1, 900000 send 1 tag=2, 950000 send 2 tag=1,"             \
  "     1000000 leave solve\n"                                                                     \
  "b/1: 0 enter write, 100000 recv 0 tag=1, 200000 recv 0 tag=2, 300000 leave write,"              \
  "     400000 enter resolve, 600000 send 2 tag=3, 700000 leave resolve\n"                         \
  "b/2: 0 enter write, 150000 recv 0 tag=1, 800000 recv 1 tag=3, 900000 leave write"

static void
settle(const Driver *driver)
{
  driver_settle(driver);
  SkewJobs *jobs = skew_timeline_page_get_jobs(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_PAGE));
  while (skew_jobs_is_busy(jobs))
    g_main_context_iteration(NULL, TRUE);
  driver_settle(driver);
}

static void
explore(const Driver *driver, const char *action)
{
  g_autofree char *name = g_strconcat("explore.", action, NULL);
  g_assert_true(
      gtk_widget_activate_action(driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE), name, NULL));
  settle(driver);
}

static void
open_faulty(const Driver *driver)
{
  driver_open_sketch(driver, FAULTY);
  g_autoptr(SkewSettings) settings = skew_settings_new();
  settings->align = SKEW_ALIGN_NONE;
  settings->backward = FALSE;
  skew_document_set_settings(driver->document, settings, SKEW_GAP_RULE_DEFAULT);
  settle(driver);
}

#define assert_label(driver, name, text) g_assert_cmpstr(driver_read_label(driver, name), ==, text)

static void
test_steps_through_violations(Driver *driver)
{
  open_faulty(driver);
  assert_label(driver, "step-violations", "3 violations");
  explore(driver, "next-violation");
  assert_label(driver, "step-violations", "1 of 3");
  assert_label(driver, "details-heading", "Violated message");
  explore(driver, "previous-violation");
  assert_label(driver, "step-violations", "3 of 3");
  g_assert_cmpuint(skew_view_state_get_selection(driver->state).to.location, ==, 2);

  g_object_set(driver->state, "shown", SKEW_SHOWN_CORRECTED, NULL);
  settle(driver);
  assert_label(driver, "step-violations", "No violations");
}

static void
test_a_gap_leads_to_its_message_and_onwards(Driver *driver)
{
  open_faulty(driver);
  explore(driver, "next-gap");
  assert_label(driver, "step-gaps", "1 of 3");
  g_autofree char *details = driver_dup_text(driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE));
  assert_contains(details, "caused by a message");
  assert_contains(details, "Logical clock’s jump");

  driver_press(driver, "_Go to the Message");
  assert_contains(driver_read_label(driver, "details-summary"), "Tag 1");
  explore(driver, "follow-forward");
  assert_contains(driver_read_label(driver, "details-summary"), "Tag 3");
  explore(driver, "follow-back");
  assert_contains(driver_read_label(driver, "details-summary"), "Tag 2");
}

static void
test_following_first_shows_the_other_end(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1\nb/1: 900000 recv 0, 1000000 send 0");
  skew_view_state_set_selection(
      driver->state, skew_item_of_message(skew_view_state_get_scene(driver->state)->causality, 0));
  skew_view_state_set_range(driver->state, (SkewRange){0, 1000});
  explore(driver, "follow-forward");
  g_assert_cmpint(skew_view_state_get_range(driver->state).from, ==, 899500);
  g_assert_cmpint(skew_view_state_get_range(driver->state).to, ==, 900500);
}

static void
test_a_search_dims_counts_and_selects(Driver *driver)
{
  open_faulty(driver);
  GtkEditable *search = driver_find(driver, "search-regions", GTK_TYPE_SEARCH_ENTRY);
  explore(driver, "search");
  gtk_editable_set_text(search, "SOLVE");
  g_signal_emit_by_name(search, "activate");
  settle(driver);
  assert_label(driver, "matches", "1 of 2");
  g_assert_true(
      gtk_widget_is_ancestor(gtk_root_get_focus(GTK_ROOT(driver->window)), GTK_WIDGET(search)));
  explore(driver, "next-match");
  assert_contains(driver_read_label(driver, "details-summary"), "“resolve”");

  const SkewTrace *trace = skew_view_state_get_scene(driver->state)->trace;
  for (guint32 i = 0; i < trace->regions.len; i++)
    g_assert_cmpint(skew_filter_shows_region(skew_view_state_get_filter(driver->state), i), ==,
                    strstr(trace->regions.at[i].name, "solve") != NULL);

  driver_replace_trace(driver, EXAMPLES_DIR "/ring/trace.kth");
  settle(driver);
  g_assert_cmpstr(gtk_editable_get_text(search), ==, "");
  g_assert_false(gtk_widget_get_visible(driver_find(driver, "matches", GTK_TYPE_BOX)));
}

static void
test_filters_show_and_clear(Driver *driver)
{
  open_faulty(driver);
  GtkWidget *clear = driver_find(driver, "Show All", GTK_TYPE_BUTTON);
  g_assert_false(gtk_widget_get_visible(clear));
  explore(driver, "show-filter");
  GtkWidget *list = driver_find(driver, "choose-processes", GTK_TYPE_LIST_VIEW);
  g_signal_emit_by_name(list, "activate", 4);
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(list, GTK_TYPE_POPOVER)));
  settle(driver);
  g_assert_false(skew_filter_shows_process(skew_view_state_get_filter(driver->state), 2));
  assert_label(driver, "step-violations", "2 violations");

  explore(driver, "cycle-arrows");
  g_assert_cmpint(skew_view_state_get_filter(driver->state)->arrows, ==, SKEW_ARROWS_VIOLATED);
  g_assert_false(skew_filter_shows_process(skew_view_state_get_filter(driver->state), 2));
  g_assert_true(gtk_widget_get_visible(clear));

  driver_press(driver, "Show All");
  settle(driver);
  g_assert_null(skew_view_state_get_filter(driver->state));
  g_assert_false(gtk_widget_get_visible(clear));
  assert_label(driver, "step-violations", "3 violations");
}

static void
test_the_legend_copes_with_thousands(Driver *driver)
{
  g_autoptr(GString) sketch = g_string_new("a/0:");
  for (int i = 0; i < 3000; i++)
    g_string_append_printf(sketch, "%d enter <r%04d>, %d leave <r%04d>,", 2 * i, i, 2 * i + 1, i);
  driver_open_sketch(driver, sketch->str);
  settle(driver);
  explore(driver, "show-regions");
  GtkWidget *list = driver_find(driver, "choose-regions", SKEW_TYPE_CHOICE_LIST);
  g_autofree char *rows = driver_dup_text(list);
  assert_contains(rows, "<r0000>\n<r0001>\n");
  g_assert_null(strstr(rows, "<r2999>"));

  GtkEditable *search = driver_find(driver, "choose-regions", GTK_TYPE_SEARCH_ENTRY);
  gtk_editable_set_text(search, "r2999");
  g_signal_emit_by_name(search, "search-changed");
  gtk_check_button_set_active(driver_find(driver, "choose-regions", GTK_TYPE_CHECK_BUTTON), FALSE);
  const SkewTrace *trace = skew_view_state_get_scene(driver->state)->trace;
  for (guint32 i = 0; i < trace->regions.len; i++)
    g_assert_cmpint(skew_filter_shows_region(skew_view_state_get_filter(driver->state), i), !=,
                    g_str_equal(trace->regions.at[i].name, "<r2999>"));
  g_signal_emit_by_name(search, "stop-search");
  g_assert_false(gtk_widget_get_mapped(list));
}

static void
test_a_drag_in_the_overview_zooms(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 enter work, 1000000 leave work");
  GtkWidget *strip = driver_find(driver, NULL, SKEW_TYPE_OVERVIEW_STRIP);
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(strip);
  g_autoptr(GObject) drag = NULL;
  for (guint i = 0; !GTK_IS_GESTURE_DRAG(drag); i++) {
    g_clear_object(&drag);
    drag = g_list_model_get_item(controllers, i);
    g_assert_nonnull(drag);
  }
  double width = gtk_widget_get_width(strip) - SKEW_USUAL_NAMES_WIDTH;
  g_signal_emit_by_name(drag, "drag-begin", SKEW_USUAL_NAMES_WIDTH + width / 2, 10.0);
  g_signal_emit_by_name(drag, "drag-update", width / 4, 0.0);
  g_signal_emit_by_name(drag, "drag-end", width / 4, 0.0);
  g_assert_cmpint(skew_view_state_get_range(driver->state).from, ==, 500000);
  g_assert_cmpint(skew_view_state_get_range(driver->state).to, ==, 756250);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/explorer/steps-through-violations", test_steps_through_violations);
  driver_add_test("/explorer/a-gap-leads-to-its-message-and-onwards",
                  test_a_gap_leads_to_its_message_and_onwards);
  driver_add_test("/explorer/following-first-shows-the-other-end",
                  test_following_first_shows_the_other_end);
  driver_add_test("/explorer/a-search-dims-counts-and-selects",
                  test_a_search_dims_counts_and_selects);
  driver_add_test("/explorer/filters-show-and-clear", test_filters_show_and_clear);
  driver_add_test("/explorer/the-legend-copes-with-thousands",
                  test_the_legend_copes_with_thousands);
  driver_add_test("/explorer/a-drag-in-the-overview-zooms", test_a_drag_in_the_overview_zooms);
  return g_test_run();
}
