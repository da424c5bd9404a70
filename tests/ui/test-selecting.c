#include "driver.h"

#include "render/hit.h"
#include "support/testing.h"
#include "ui/details-pane.h"
#include "ui/table-view.h"
#include "ui/timeline-view.h"

#define RACE                                                                                       \
  "a/0: 0 event, 100 send 1\n"                                                                     \
  "a/0: 300 send 1\n"                                                                              \
  "b/1: 600 recv 0, 800 recv 0, 1000 event"

static SkewTimeline
get_timeline(const Driver *driver)
{
  SkewTimeline timeline;
  g_assert_true(skew_timeline_view_get_timeline(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW),
                                                &timeline));
  return timeline;
}

/* Lets go at the first point that has `kind`, having pressed `distance` pixels to its left. */
static void
click_on(const Driver *driver, SkewHitKind kind, double distance)
{
  SkewTimeline timeline = get_timeline(driver);
  g_autoptr(GListModel) controllers =
      gtk_widget_observe_controllers(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW));
  g_autoptr(GObject) gesture = NULL;
  for (guint i = 0; !GTK_IS_GESTURE_CLICK(gesture); i++) {
    g_clear_object(&gesture);
    gesture = g_list_model_get_item(controllers, i);
    g_assert_nonnull(gesture);
  }
  for (int x = SKEW_TIMELINE_GUTTER; x < timeline.width; x += 4) {
    for (int y = 0; y < timeline.height; y += 4) {
      if (skew_hit(&timeline, x, y).kind == kind) {
        g_signal_emit_by_name(gesture, "pressed", 1, x - distance, (double)y);
        g_signal_emit_by_name(gesture, "released", 1, (double)x, (double)y);
        driver_settle(driver);
        return;
      }
    }
  }
  g_assert_not_reached();
}

static void
show_tables(const Driver *driver)
{
  driver_press(driver, "T_ables");
}

static void
test_a_click_selects(Driver *driver)
{
  driver_open_sketch(driver, RACE);
  GtkWidget *pane = driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE);
  assert_contains(driver_read_label(driver, "ambiguity"), "2 messages are ambiguous");
  click_on(driver, SKEW_HIT_MESSAGE, 50);
  g_assert_false(gtk_widget_get_visible(pane));

  click_on(driver, SKEW_HIT_MESSAGE, 0);
  g_assert_nonnull(get_timeline(driver).subject);
  g_autofree char *details = driver_dup_text(pane);
  assert_contains(details, "Ambiguous message");
  assert_contains(details, "Possible delays\n300 ns to 500 ns\n");
  assert_contains(details, "1 other possible send");

  click_on(driver, SKEW_HIT_NOTHING, 0);
  g_assert_false(gtk_widget_get_visible(pane));
  click_on(driver, SKEW_HIT_MESSAGE, 0);
  driver_run(driver, "clear-selection", NULL);
  g_assert_null(get_timeline(driver).subject);
}

static void
test_outlasts_a_correction_but_not_the_trace(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1\nb/1: 500 recv 0");
  click_on(driver, SKEW_HIT_MESSAGE, 0);
  driver_type(driver, "min-delay", "2us");
  driver_settle(driver);
  g_autofree char *details = driver_dup_text(driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE));
  assert_contains(details, "Delay\n500 ns\n2.00 µs\n");

  driver_run(driver, "open", EXAMPLES_DIR "/ring/trace.kth");
  g_assert_cmpint(skew_view_state_get_selection(driver->state).kind, ==, SKEW_SELECTION_NONE);
}

static void
test_a_row_leads_to_the_timeline(Driver *driver)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int process = 0; process < 60; process++)
    g_string_append_printf(sketch, "a/%d: 0 enter work, 1000000 leave work\n", process);
  g_string_append(sketch, "a/60: 1000 send 0 tag=1, 500000 send 0 tag=77");
  driver_open_sketch(driver, sketch->str);
  driver_press(driver, "O_riginal");
  driver_run(driver, "zoom-in", NULL);
  driver_run(driver, "zoom-in", NULL);
  show_tables(driver);
  assert_contains(driver_read_label(driver, "table-caption"), "2 rows");
  GtkColumnView *list = driver_find(driver, "tables", GTK_TYPE_COLUMN_VIEW);
  g_autofree char *cells = driver_dup_text(list);
  assert_contains(cells, "500 µs\n77\n");

  g_signal_emit_by_name(list, "activate", 0);
  driver_settle(driver);
  g_assert_cmpint(skew_view_state_get_page(driver->state), ==, SKEW_PAGE_TIMELINE);
  g_assert_cmpstr(driver_read_label(driver, "details-heading"), ==, "Send without a receive");
  SkewTimeline timeline = get_timeline(driver);
  g_assert_cmpint(timeline.range.from, <, 1000);
  g_assert_cmpint(timeline.range.to, >, 1000);
  g_assert_cmpint(timeline.scroll + skew_timeline_get_lane_room(timeline.height, timeline.n_panes),
                  ==, timeline.lanes->height);
}

static void
test_tables_follow_the_choice(Driver *driver)
{
  driver_open_sketch(driver, RACE);
  show_tables(driver);
  g_autofree char *page = driver_dup_text(driver_find(driver, "tables", GTK_TYPE_BOX));
  assert_contains(page, "Every Send and Receive Has Its Partner");
  driver_pick(driver, "tables", "Messages");
  driver_settle(driver);
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "2 rows, with corrected times");
  driver_press(driver, "O_riginal");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "2 rows, with original times");
}

static guint n_filled;

static void
fill_row(const SkewTable *table, guint32 row, SkewCell *cells)
{
  n_filled++;
  cells[0] = SKEW_TEXT_CELL("<b>&");
  cells[1] = SKEW_INTEGER_CELL(-1500 - (gint64)row);
}

static void
test_rows_are_made_on_demand(Driver *driver)
{
  static const SkewColumn columns[] = {{"name", SKEW_COLUMN_TEXT, "Name"},
                                       {"delay", SKEW_COLUMN_NANOSECONDS, "Delay"}};
  driver_open_sketch(driver, "a/0: 0 send 1\nb/1: 5 event");
  show_tables(driver);
  const SkewScene *scene = skew_view_state_get_scene(driver->state);
  g_autoptr(SkewTable) table =
      skew_table_new(columns, G_N_ELEMENTS(columns), scene->trace, scene->causality, scene->timing);
  table->n_rows = 20000000;
  table->fill_row = fill_row;

  SkewTableView *view = driver_find(driver, "tables", SKEW_TYPE_TABLE_VIEW);
  skew_table_view_set_table(view, table);
  driver_settle(driver);
  g_autofree char *cells = driver_dup_text(view);
  assert_contains(cells, "<b>&\n−1.5 µs\n");
  g_assert_cmpuint(n_filled, <, 2000);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/selecting/a-click-selects", test_a_click_selects);
  driver_add_test("/selecting/outlasts-a-correction-but-not-the-trace",
                  test_outlasts_a_correction_but_not_the_trace);
  driver_add_test("/selecting/a-row-leads-to-the-timeline", test_a_row_leads_to_the_timeline);
  driver_add_test("/selecting/tables-follow-the-choice", test_tables_follow_the_choice);
  driver_add_test("/selecting/rows-are-made-on-demand", test_rows_are_made_on_demand);
  return g_test_run();
}
