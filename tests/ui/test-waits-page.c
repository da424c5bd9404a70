#include "driver.h"
#include "scoping.h"
#include "support/testing.h"
#include "ui/widgets/table-view.h"

/* Process 1 is 1 ms late at each of 20 barriers, and 2 ms at the eighth. The clock of process 2 is
 * 5 ms ahead. */
static void
open_straggler(const Driver *driver)
{
  g_autoptr(GString) sketch = g_string_new(NULL);

  for (int process = 0; process < 4; process++) {
    g_string_append_printf(sketch, "\nnode%d/%d:", process, process);
    for (int round = 0, start = process == 2 ? 5000000 : 0; round < 20; round++, start += 3000000) {
      int end = start + (process == 1 ? 2990000 : round == 7 ? 990000 : 1990000);
      g_string_append_printf(sketch,
                             "%d enter <solve>, %d leave <solve>, %d enter meet, %d begin, "
                             "%d barrier, %d leave meet,",
                             start, end, end, end, start + 2995000, start + 2995000);
    }
  }
  driver_open_sketch(driver, sketch->str + 1);
  g_object_set(driver->state, "page", "waits", NULL);
  driver_settle(driver);
}

static void
test_a_finding_leads_to_its_worst_wait_and_on_to_the_cause(Driver *driver)
{
  open_straggler(driver);
  GtkListBox *findings = driver_find(driver, "waits-findings", GTK_TYPE_LIST_BOX);
  g_autofree char *text = driver_dup_text(findings);
  assert_contains(text, "Process 1 makes 3 processes wait 63");
  assert_contains(text, "spends longer in <solve>. The recorded times blamed Process 2.");

  g_signal_emit_by_name(findings, "row-activated", gtk_list_box_get_row_at_index(findings, 0));
  driver_settle(driver);
  SkewItem wait = skew_view_state_get_selection(driver->state);
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
  g_assert_cmpuint(wait.from.location, !=, 1);
  g_assert_cmpuint(wait.index, ==, 2 * 7 + 1);
  g_autofree char *details = driver_dup_text(driver_find(driver, "details", GTK_TYPE_BOX));
  assert_contains(details, "Wait at barrier");

  g_object_set(driver->state, "page", "waits", NULL);
  driver_settle(driver);
  assert_scope(driver, "Whole run · all processes");
  g_object_set(driver->state, "page", "timeline", NULL);

  gtk_widget_activate_action(driver_find(driver, "details", GTK_TYPE_BOX), "explore.go-to-cause",
                             NULL);
  driver_settle(driver);
  SkewItem cause = skew_view_state_get_selection(driver->state);
  g_assert_cmpuint(cause.from.location, ==, 1);
  g_assert_cmpuint(cause.index, ==, wait.index);
}

static void
test_the_figures_follow_the_range(Driver *driver)
{
  open_straggler(driver);
  driver_pick(driver, "waits-chooser", "Causes of Waits");
  driver_settle(driver);
  const SkewTable *causes =
      skew_table_view_get_table(driver_find(driver, "waits", SKEW_TYPE_TABLE_VIEW));
  SkewCell cells[9];
  skew_table_get_row(causes, 0, cells);
  g_assert_cmpstr(cells[skew_table_find_column(causes, "call_path")].text, ==, "<solve>");

  driver_run_with_text(driver, "show", "corrected");
  skew_view_state_set_range(driver->state, (SkewRange){100000, 1000000});
  driver_settle(driver);
  assert_scope(driver, "0.10 ms to 1.00 ms · all processes");
  g_assert_cmpstr(adw_status_page_get_title(driver_find(driver, "waits", ADW_TYPE_STATUS_PAGE)), ==,
                  "No Waits");
}

static void
test_a_critical_path_on_faulty_times_says_so(Driver *driver)
{
  open_straggler(driver);
  g_object_set(driver->state, "page", "tables", NULL);
  driver_run_with_text(driver, "show", "original");
  driver_pick(driver, "tables", "Critical Path");
  driver_settle(driver);
  GtkWidget *caveat = driver_find(driver, "table-caveat", GTK_TYPE_LABEL);
  g_assert_true(gtk_widget_get_visible(caveat));
  assert_contains(driver_read_label(driver, "table-caveat"), "60 violations");

  driver_run_with_text(driver, "show", "corrected");
  driver_settle(driver);
  g_assert_false(gtk_widget_get_visible(caveat));
}

static void
test_a_hidden_process_is_still_blamed_for_the_shown_waits(Driver *driver)
{
  open_straggler(driver);
  hide_process(driver, 0);
  hide_process(driver, 1);
  assert_scope(driver, "Whole run · 2 of 4 processes");
  g_autofree char *text = driver_dup_text(driver_find(driver, "waits-findings", GTK_TYPE_LIST_BOX));
  assert_contains(text, "Process 1 makes 2 processes wait 42");
  assert_contains(driver_read_label(driver, "waits-summary"),
                  "35.0% of the time of the shown threads");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/a_finding_leads_to_its_worst_wait_and_on_to_the_cause",
                  test_a_finding_leads_to_its_worst_wait_and_on_to_the_cause);
  driver_add_test("/the_figures_follow_the_range", test_the_figures_follow_the_range);
  driver_add_test("/a_hidden_process_is_still_blamed_for_the_shown_waits",
                  test_a_hidden_process_is_still_blamed_for_the_shown_waits);
  driver_add_test("/waits/a-critical-path-on-faulty-times-says-so",
                  test_a_critical_path_on_faulty_times_says_so);
  return g_test_run();
}
