#include "driver.h"

#include "render/timeline/hit.h"
#include "support/testing.h"
#include "ui/pages/timeline/details-pane.h"
#include "ui/pages/timeline/timeline-view.h"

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
click_on(const Driver *driver, SkewItemKind kind, double distance)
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
  for (int x = SKEW_USUAL_NAMES_WIDTH; x < timeline.width; x += 4) {
    for (int y = 0; y < timeline.height; y += 4) {
      if (skew_hit(&timeline, x, y).item.kind == kind) {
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
test_a_click_selects(Driver *driver)
{
  driver_open_sketch(driver, RACE);
  GtkWidget *pane = driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE);
  assert_contains(driver_read_label(driver, "ambiguity"), "2 messages are ambiguous");
  click_on(driver, SKEW_ITEM_MESSAGE, 50);
  g_assert_false(gtk_widget_get_visible(pane));

  click_on(driver, SKEW_ITEM_MESSAGE, 0);
  g_assert_nonnull(get_timeline(driver).subject);
  g_autofree char *details = driver_dup_text(pane);
  assert_contains(details, "Ambiguous message");
  assert_contains(details, "Possible delays\n300 ns to 500 ns\n");
  assert_contains(details, "1 other possible send");

  click_on(driver, SKEW_ITEM_NONE, 0);
  g_assert_false(gtk_widget_get_visible(pane));
  click_on(driver, SKEW_ITEM_MESSAGE, 0);
  driver_run(driver, "clear-selection", NULL);
  g_assert_null(get_timeline(driver).subject);
}

static void
test_outlasts_a_correction_but_not_the_trace(Driver *driver)
{
  driver_open_sketch(driver, "a/0: 0 send 1\nb/1: 500 recv 0");
  click_on(driver, SKEW_ITEM_MESSAGE, 0);
  driver_type(driver, "min-delay", "2us");
  driver_settle(driver);
  g_autofree char *details = driver_dup_text(driver_find(driver, NULL, SKEW_TYPE_DETAILS_PANE));
  assert_contains(details, "Delay\n500 ns\n2.00 µs\n");

  driver_replace_trace(driver, EXAMPLES_DIR "/ring/trace.kth");
  g_assert_cmpint(skew_view_state_get_selection(driver->state).kind, ==, SKEW_ITEM_NONE);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/selecting/a-click-selects", test_a_click_selects);
  driver_add_test("/selecting/outlasts-a-correction-but-not-the-trace",
                  test_outlasts_a_correction_but_not_the_trace);
  return g_test_run();
}
