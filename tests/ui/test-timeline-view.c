#include "driver.h"

#include "base/duration.h"
#include "render/timeline/lane-names.h"
#include "support/testing.h"
#include "ui/pages/timeline/timeline-view-private.h"
#include "ui/pages/timeline/timeline-view.h"

#define DAY (86400 * SKEW_NS_PER_SECOND)

/* Host b's clock is 30 days ahead. */
#define FAR_APART                                                                                  \
  "a/0: 0 send 2, 300000 recv 2, 600000 send 2, 1000000 recv 2\n"                                  \
  "a/1: 0 enter work, 1000000 leave work\n"                                                        \
  "b/2: 2592000000100000 recv 0, 2592000000200000 send 0,"                                         \
  "2592000000700000 recv 0, 2592000000900000 send 0"

static GtkWidget *
get_view(const Driver *driver)
{
  return driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW);
}

static SkewTimeline
get_timeline(const Driver *driver)
{
  SkewTimeline timeline;
  g_assert_true(skew_timeline_view_get_timeline(SKEW_TIMELINE_VIEW(get_view(driver)), &timeline));
  return timeline;
}

static SkewFrame
get_frame(const Driver *driver, guint pane)
{
  SkewTimeline timeline = get_timeline(driver);
  return skew_timeline_get_frame(&timeline, &timeline.panes[pane]);
}

static void
run(const Driver *driver, const char *action)
{
  g_assert_true(gtk_widget_activate_action(get_view(driver), action, NULL));
  driver_settle(driver);
}

static void
show(const Driver *driver, SkewShown shown)
{
  g_object_set(driver->state, "shown", shown, NULL);
  driver_settle(driver);
}

static void
drag_by(const Driver *driver, double x, double y, double dx, double dy)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(get_view(driver));
  g_autoptr(GObject) gesture = NULL;
  for (guint i = 0; !GTK_IS_GESTURE_DRAG(gesture); i++) {
    g_clear_object(&gesture);
    gesture = g_list_model_get_item(controllers, i);
    g_assert_nonnull(gesture);
  }
  g_signal_emit_by_name(gesture, "drag-begin", x, y);
  g_signal_emit_by_name(gesture, "drag-update", dx / 2, dy / 2);
  g_signal_emit_by_name(gesture, "drag-update", dx, dy);
  g_signal_emit_by_name(gesture, "drag-end", dx, dy);
  driver_settle(driver);
}

static void
drag(const Driver *driver, double x, double y, double dx)
{
  drag_by(driver, x, y, dx, 0);
}

static void
test_clocks_days_apart(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  g_assert_cmpint(skew_range_get_length(get_timeline(driver).range), <, 2000000);
  g_assert_cmpuint(get_frame(driver, 0).folds.len, ==, 1);
  run(driver, "timeline.folds");
  g_assert_cmpuint(get_frame(driver, 0).folds.len, ==, 0);

  driver_press(driver, "Line Up Starts");
  g_assert_true(get_frame(driver, 0).lined_up);
  g_assert_false(get_frame(driver, 1).lined_up);
  show(driver, SKEW_SHOWN_ORIGINAL);
  g_assert_cmpint(skew_view_state_get_bounds(driver->state).to, <, 2000000);
  g_assert_cmpint(
      skew_view_state_get_range_in(driver->state, skew_view_state_get_scene(driver->state)).to, >,
      30 * DAY);
}

static void
test_the_range_stays_on_its_events(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  const SkewScene *original = skew_document_get_original(driver->document)->scene;
  skew_view_state_set_range_in(driver->state, original,
                               (SkewRange){30 * DAY + 650000, 30 * DAY + 750000});
  SkewFrame frame = get_frame(driver, 1);
  g_assert_cmpfloat_with_epsilon(skew_frame_get_event_x(&frame, (SkewEventRef){2, 2}),
                                 frame.width / 2.0, 5);

  show(driver, SKEW_SHOWN_ORIGINAL);
  g_assert_cmpint(get_timeline(driver).range.to, >, 30 * DAY + 700000);
  show(driver, SKEW_SHOWN_OVERLAY);
  g_assert_true(skew_range_equal(get_timeline(driver).range, frame.range));
  g_assert_true(get_timeline(driver).panes[0].before == original);
}

static void
test_the_ruler_zooms_and_history_returns(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  SkewTimeline timeline = get_timeline(driver);
  SkewFrame frame = get_frame(driver, 1);
  SkewRange chosen = {skew_frame_get_time(&frame, 100), skew_frame_get_time(&frame, 250)};
  drag(driver, SKEW_USUAL_NAMES_WIDTH + 100, skew_timeline_get_lanes_top(&timeline, 1) - 5, 150);
  g_assert_true(skew_range_equal(get_timeline(driver).range, chosen));
  run(driver, "timeline.back");
  g_assert_true(skew_range_equal(get_timeline(driver).range, timeline.range));
  run(driver, "timeline.forward");
  g_assert_true(skew_range_equal(get_timeline(driver).range, chosen));

  run(driver, "timeline.measure");
  skew_view_state_pan(driver->state, 0.25);
  run(driver, "timeline.measure");
  run(driver, "timeline.zoom-to-measurement");
  g_assert_cmpfloat_with_epsilon((double)skew_range_get_length(get_timeline(driver).range),
                                 (double)skew_range_get_length(chosen) / 4, 2);
}

static void
test_a_measurement_goes_with_its_pane(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  SkewTimelineView *view = driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW);

  run(driver, "timeline.measure");
  g_assert_cmpuint(view->drag_pane, ==, 1);
  view->drag = SKEW_DRAG_MEASURE;
  g_object_set(driver->state, "shown", SKEW_SHOWN_CORRECTED, NULL);
  view->drag = SKEW_DRAG_NONE;
  g_assert_false(view->has_span);
}

static void
test_keys_collapse_groups(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  g_assert_cmpuint(get_timeline(driver).lanes->len, ==, 4);
  run(driver, "timeline.next-lane");
  run(driver, "timeline.next-lane");
  run(driver, "timeline.toggle-group");
  g_assert_cmpuint(get_timeline(driver).lanes->len, ==, 2);
  run(driver, "timeline.expand-all");
  g_assert_cmpuint(get_timeline(driver).lanes->len, ==, 4);

  g_autoptr(SkewFilter) filter = skew_filter_new();
  filter->hides_process = g_memdup2((const guint8[]){1, 1, 1}, 3);
  skew_view_state_set_filter(driver->state, filter);
  driver_settle(driver);
  g_assert_cmpuint(get_timeline(driver).lanes->len, ==, 0);
}

static guint
count_violations(const Driver *driver)
{
  return skew_document_get_corrected(driver->document)->scene->violations->len;
}

static void
test_dragging_a_host_shifts_its_clock(Driver *driver)
{
  driver_open_sketch(driver, FAR_APART);
  show(driver, SKEW_SHOWN_CORRECTED);
  SkewTimeline timeline = get_timeline(driver);
  SkewFrame frame = get_frame(driver, 0);
  double x = skew_frame_get_event_x(&frame, (SkewEventRef){2, 2});
  double handle = SKEW_USUAL_NAMES_WIDTH - SKEW_LANE_HANDLE_WIDTH / 2.0;
  double y = skew_timeline_get_lanes_top(&timeline, 0) + timeline.lanes->at[3].top + 5;
  g_assert_cmpuint(count_violations(driver), ==, 0);

  drag(driver, handle, y, -frame.width / 4.0);
  frame = get_frame(driver, 0);
  g_assert_cmpfloat_with_epsilon(skew_frame_get_event_x(&frame, (SkewEventRef){2, 2}),
                                 x - frame.width / 4.0, 2);
  g_assert_cmpuint(count_violations(driver), ==, 2);
  SkewShift shift = skew_document_get_settings(driver->document)->shifts.at[0];
  g_assert_cmpstr(shift.name, ==, "b");
  g_autofree char *toast = driver_dup_text(skew_window_get_toast(driver->window));
  assert_contains(toast, "Switched the logical clock off");

  run(driver, "timeline.shift-later");
  g_assert_cmpint(skew_document_get_settings(driver->document)->shifts.at[0].ns, >, shift.ns);
  run(driver, "timeline.reset-shift");
  g_assert_cmpuint(count_violations(driver), ==, 0);
}

#define THREE_RANKS                                                                                \
  "a/0: 0 enter MPI_Init, 9000 leave MPI_Init, 9000 enter solve, 9100 enter step, 9400 leave "     \
  "step,"                                                                                          \
  "9500 leave solve, 9900 enter MPI_Finalize, 10000 leave MPI_Finalize\n"                          \
  "b/1: 0 enter MPI_Init, 9000 leave MPI_Init, 9900 enter MPI_Finalize, 10000 leave "              \
  "MPI_Finalize\n"                                                                                 \
  "c/2: 0 enter MPI_Init, 9000 leave MPI_Init, 9900 enter MPI_Finalize, 10000 leave MPI_Finalize"

static void
assert_order(const Driver *driver, const char *expected)
{
  const SkewLanes *lanes = get_timeline(driver).lanes;
  GString *order = g_string_new(NULL);

  for (guint32 i = 0; i < lanes->len; i++)
    g_string_append_printf(order, lanes->at[i].is_pinned ? "(%u)" : "%u", lanes->at[i].location);
  assert_text(g_string_free(order, FALSE), expected);
}

static void
test_lanes_are_moved_pinned_and_resized(Driver *driver)
{
  driver_open_sketch(driver, THREE_RANKS);
  show(driver, SKEW_SHOWN_ORIGINAL);
  SkewTimeline timeline = get_timeline(driver);
  int top = skew_timeline_get_lanes_top(&timeline, 0), height = timeline.lanes->at[0].height;

  drag_by(driver, 60, top + height - 1, 0, -30);
  g_assert_cmpint(get_timeline(driver).lanes->at[0].height, ==, height - 30);
  drag_by(driver, 60, top + 10, 0, height);
  assert_order(driver, "102");
  run(driver, "timeline.move-down");
  assert_order(driver, "120");
  run(driver, "timeline.toggle-pin");
  assert_order(driver, "(0)12");
  drag(driver, SKEW_USUAL_NAMES_WIDTH - 2, top + 10, 50);
  g_assert_cmpint(get_timeline(driver).margins.names, ==, SKEW_USUAL_NAMES_WIDTH + 50);

  run(driver, "timeline.reset-lanes");
  assert_order(driver, "012");
  g_assert_cmpint(get_timeline(driver).lanes->at[0].height, ==, height);
}

static void
test_a_low_lane_expands_into_its_call_stack(Driver *driver)
{
  driver_open_sketch(driver, THREE_RANKS);
  while (get_timeline(driver).lanes->at[0].height > SKEW_LANE_LABEL_HEIGHT)
    run(driver, "timeline.shorter");
  run(driver, "timeline.next-lane");
  run(driver, "timeline.toggle-stack");
  g_assert_cmpfloat(get_timeline(driver).lanes->at[0].level_step, >=, SKEW_LANE_LABEL_HEIGHT);
  g_assert_cmpint(get_timeline(driver).lanes->at[1].height, <=, SKEW_LANE_LABEL_HEIGHT);
}

static void
test_one_step_skips_mpi_init(Driver *driver)
{
  driver_open_sketch(driver, THREE_RANKS);
  driver_press(driver, "Skip MPI_Init");
  SkewRange range = get_timeline(driver).range;
  g_assert_cmpint(ABS(range.from - 9000), <, 50);
  g_assert_cmpint(ABS(range.to - 9900), <, 50);
}

static void
test_a_region_and_a_group_are_recoloured(Driver *driver)
{
  const SkewRegion solve = {.name = (char *)"solve"}, step = {.name = (char *)"step"};

  driver_open_sketch(driver, THREE_RANKS);
  driver_activate(driver, "explore.color-group", g_variant_new("(su)", "application", 0x102030));
  driver_activate(driver, "explore.color-region", g_variant_new("(su)", "solve", 0xabcdef));
  SkewTimeline timeline = get_timeline(driver);
  g_assert_cmphex(skew_palette_get_region_color(timeline.palette, timeline.coloring, &solve), ==,
                  0xabcdef);
  driver_activate(driver, "explore.color-by", g_variant_new_string("group"));
  timeline = get_timeline(driver);
  g_assert_cmphex(skew_palette_get_region_color(timeline.palette, timeline.coloring, &step), ==,
                  0x102030);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/timeline-view/clocks-days-apart", test_clocks_days_apart);
  driver_add_test("/timeline-view/the-range-stays-on-its-events",
                  test_the_range_stays_on_its_events);
  driver_add_test("/timeline-view/the-ruler-zooms-and-history-returns",
                  test_the_ruler_zooms_and_history_returns);
  driver_add_test("/timeline-view/keys-collapse-groups", test_keys_collapse_groups);
  driver_add_test("/timeline-view/dragging-a-host-shifts-its-clock",
                  test_dragging_a_host_shifts_its_clock);
  driver_add_test("/timeline-view/a-measurement-goes-with-its-pane",
                  test_a_measurement_goes_with_its_pane);
  driver_add_test("/timeline-view/lanes-are-moved-pinned-and-resized",
                  test_lanes_are_moved_pinned_and_resized);
  driver_add_test("/timeline-view/a-low-lane-expands-into-its-call-stack",
                  test_a_low_lane_expands_into_its_call_stack);
  driver_add_test("/timeline-view/one-step-skips-mpi-init", test_one_step_skips_mpi_init);
  driver_add_test("/timeline-view/a-region-and-a-group-are-recoloured",
                  test_a_region_and_a_group_are_recoloured);
  return g_test_run();
}
