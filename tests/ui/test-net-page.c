#include "driver.h"
#include "support/net-run.h"
#include "support/testing.h"
#include "ui/pages/net/net-view.h"

enum {
  PLACE = 3,
  HIDDEN,
  GIVE,
  TAKE,
  EDGE
};

static void
open_page(const Driver *driver, Scratch *scratch)
{
  driver_run(driver, "open", net_run_write_example(scratch));
  driver_run_with_text(driver, "page", "net");
}

static SkewNetView *
get_view(const Driver *driver)
{
  return driver_find(driver, "net", SKEW_TYPE_NET_VIEW);
}

static const SkewNetSheet *
get_sheet(const Driver *driver)
{
  driver_settle(driver);
  return skew_net_view_get_sheet(get_view(driver));
}

static void
act(const Driver *driver, const char *action, int direction)
{
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(get_view(driver)), action, "i", direction));
}

static gint64
get_time(const Driver *driver)
{
  return skew_playhead_get_time(*skew_view_state_get_playhead(driver->state),
                                skew_view_state_get_scene(driver->state));
}

static void
test_only_a_kaira_trace_has_the_page(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();

  open_page(driver, scratch);
  g_assert_cmpuint(get_sheet(driver)->net, ==, 1);
  driver_pick(driver, "net-net", "Unused");
  g_assert_cmpuint(get_sheet(driver)->net, ==, 0);
  driver_replace_trace(driver, EXAMPLES_DIR "/simulated-outage/traces.otf2");
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
  g_assert_null(get_sheet(driver));
}

static void
test_it_steps_and_plays_both_ways(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();

  open_page(driver, scratch);
  driver_run_with_text(driver, "show", "original");
  act(driver, "net.step", 1);
  act(driver, "net.step", 1);
  g_assert_cmpint(get_time(driver), ==, 150);
  act(driver, "net.step", -1);
  g_assert_cmpint(get_time(driver), ==, 100);
  act(driver, "net.play", 1);
  while (get_time(driver) < 200)
    driver_wait_for_frame(driver);

  act(driver, "net.skip", 1);
  act(driver, "net.play", 0);
  driver_pick(driver, "net-unit", "By Time");
  act(driver, "net.step", -1);
  g_assert_cmpint(get_time(driver), ==, 379);
  act(driver, "net.play", -1);
  while (get_time(driver) > 376)
    driver_wait_for_frame(driver);
}

static void
test_a_violation_stands_out_only_before_the_correction(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();

  open_page(driver, scratch);
  driver_press(driver, "Next Violation");
  const SkewNetSheet *sheet = get_sheet(driver);
  g_assert_cmpuint(sheet->selected, ==, EDGE);
  assert_text(skew_net_sheet_dup_text(sheet, 0, PLACE),
              "in box\n1 token\n  Process 1: 7 · Received before sent");
  assert_text(skew_net_sheet_dup_text(sheet, 1, PLACE), "in box\n1 token\n  Process 1: 7");
  assert_text(skew_net_sheet_dup_text(sheet, 1, HIDDEN),
              "hidden\nIt was not traced, so its tokens are unknown");

  driver_pick(driver, "net-processes", "a");
  assert_text(skew_net_sheet_dup_text(get_sheet(driver), 1, PLACE), "in box\n0 tokens");
}

static void
test_the_selection_is_shared_with_the_timeline(Driver *driver)
{
  static const SkewItemKind kinds[] = {
      [PLACE] = SKEW_ITEM_PLACE, [GIVE] = SKEW_ITEM_SLICE, SKEW_ITEM_SLICE, SKEW_ITEM_MESSAGE};
  g_autoptr(Scratch) scratch = scratch_new();

  open_page(driver, scratch);
  for (guint item = PLACE; item <= EDGE; item++) {
    g_signal_emit_by_name(get_view(driver), "item-picked", 0, item, FALSE);
    g_assert_cmpuint(skew_view_state_get_selection(driver->state).kind, ==, kinds[item]);
    g_assert_cmpuint(get_sheet(driver)->selected, ==, item);
  }
  g_signal_emit_by_name(get_view(driver), "item-picked", 0, PLACE, TRUE);
  driver_settle(driver);
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
  g_assert_true(skew_view_state_get_tracks(driver->state));

  skew_view_state_set_selection(
      driver->state, skew_item_of_slice(skew_view_state_get_scene(driver->state)->trace, 0, 0, 0));
  driver_run_with_text(driver, "page", "net");
  g_assert_cmpuint(get_sheet(driver)->selected, ==, GIVE);
  assert_text(skew_net_sheet_dup_text(get_sheet(driver), 0, GIVE),
              "give\n1 process fires it\n  Process 0");
}

static void
test_every_item_can_be_hit_and_coloured(Driver *driver)
{
  g_autoptr(Scratch) scratch = scratch_new();
  guint found = 0;

  open_page(driver, scratch);
  driver_run_with_text(driver, "show", "original");
  driver_pick(driver, "net-colors", "Time in Transitions");
  const SkewNetSheet *sheet = get_sheet(driver);
  assert_contains(skew_heat_kind_get_name(sheet->panes->heat->kind), "firing");
  g_assert_cmpint(sheet->panes->heat->ticks[GIVE], ==, 120);
  for (int x = 0; x < sheet->width; x += 24)
    for (int y = 0; y < sheet->height; y += 24)
      found |= 1U << MIN(skew_net_sheet_hit(sheet, x, y).item, 31);
  g_assert_cmphex(found, ==, 1U << 31 | 0x7f << PLACE);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/only_a_kaira_trace_has_the_page", test_only_a_kaira_trace_has_the_page);
  driver_add_test("/it_steps_and_plays_both_ways", test_it_steps_and_plays_both_ways);
  driver_add_test("/a_violation_stands_out_only_before_the_correction",
                  test_a_violation_stands_out_only_before_the_correction);
  driver_add_test("/the_selection_is_shared_with_the_timeline",
                  test_the_selection_is_shared_with_the_timeline);
  driver_add_test("/every_item_can_be_hit_and_coloured", test_every_item_can_be_hit_and_coloured);
  return g_test_run();
}
