#include "driver.h"
#include "render/timeline/hit.h"
#include "render/timeline/key.h"
#include "render/timeline/painting.h"
#include "render/timeline/tooltip.h"
#include "support/outage.h"
#include "support/testing.h"
#include "ui/pages/timeline/timeline-view.h"
#include "ui/state/preferences.h"
#include "ui/widgets/table-view.h"

static void
run_on_file(const Driver *driver, const char *action, const char *name)
{
  g_autofree char *path = driver_dup_path(name);
  driver_run(driver, action, path);
}

static void
open_outage(const Driver *driver, gboolean is_dated)
{
  g_autofree char *folder = driver_dup_path("outage");
  outage_write(folder, is_dated);
  run_on_file(driver, "open", "outage/traces.otf2");
}

static gboolean
offers_page(const Driver *driver)
{
  return gtk_widget_get_visible(driver_find(driver, "show-recoveries", GTK_TYPE_BUTTON));
}

static void
type_into(const Driver *driver, const char *name, const char *text)
{
  gtk_editable_set_text(driver_find(driver, name, ADW_TYPE_ENTRY_ROW), text);
  g_signal_emit_by_name(driver_find(driver, name, ADW_TYPE_ENTRY_ROW), "apply");
  driver_settle(driver);
}

static void
assert_shows(const Driver *driver, const char *part)
{
  g_autofree char *text = driver_dup_text(driver->window);
  assert_contains(text, part);
}

static void
test_nothing_shows_until_a_log_is_attached(Driver *driver)
{
  open_outage(driver, TRUE);
  g_assert_false(offers_page(driver));
  g_assert_false(driver_can(driver, "choose-job-list"));
  run_on_file(driver, "attach-log", "outage/system.log");
  g_assert_true(offers_page(driver));
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "recoveries");
  assert_shows(driver, "48 episodes: 39 recovered, 0 failed, 9 unfinished");
  assert_shows(driver, "node2 ib0: link down 4.20 s, recovered");
  /* A narrow window shows only the first columns. */
  const SkewTable *episodes =
      skew_system_logs_get_findings(skew_window_get_system_logs(driver->window))->episodes;
  SkewCell cells[11];
  skew_table_get_row(episodes, 0, cells);
  g_assert_cmpuint(skew_table_find_column(episodes, "outcome"), ==, 2);
  g_assert_cmpstr(cells[2].text, ==, "succeeded");
  g_autofree char *lines = NULL;
  g_object_get(gtk_text_view_get_buffer(driver_find(driver, "episode-lines", GTK_TYPE_TEXT_VIEW)),
               "text", &lines, NULL);
  assert_contains(lines, "ib0: Link up");

  run_on_file(driver, "use-job-list", "outage/jobs.txt");
  g_assert_cmpuint(
      skew_table_view_get_table(driver_find(driver, "recovery-jobs", SKEW_TYPE_TABLE_VIEW))->n_rows,
      ==, 4);
  SkewCell times[6];
  skew_table_get_row(
      skew_table_view_get_table(driver_find(driver, "recovery-durations", SKEW_TYPE_TABLE_VIEW)), 0,
      times);
  g_assert_cmpstr(times[0].text, ==, "link");
  g_assert_cmpint(times[2].integer, ==, OUTAGE_HARMLESS_TO - OUTAGE_HARMLESS_FROM);
  driver_run(driver, "detach-log", NULL);
  g_assert_false(offers_page(driver));
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
}

static void
test_a_stall_names_its_episode_as_a_coincidence(Driver *driver)
{
  SkewTimeline timeline;

  open_outage(driver, TRUE);
  run_on_file(driver, "attach-log", "outage/system.log");
  driver_run_with_text(driver, "show", "corrected");
  gtk_widget_activate_action(driver_find(driver, "recoveries", GTK_TYPE_BOX), "recoveries.reveal",
                             NULL);
  driver_settle(driver);
  g_assert_true(skew_timeline_view_get_timeline(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW),
                                                &timeline));
  g_assert_cmpint(ABS((timeline.range.from + timeline.range.to) - (OUTAGE_FROM + OUTAGE_TO)), <,
                  OUTAGE_MS);

  double x = (SKEW_USUAL_NAMES_WIDTH + timeline.width) / 2.0;
  int top = skew_timeline_get_lanes_top(&timeline, 0) - timeline.scroll;
  for (guint32 location = 0; location < 8; location++) {
    const SkewLane *lane = &timeline.lanes->at[timeline.lanes->of_location[location]];
    g_autofree char *text =
        skew_tooltip_dup_text(&timeline, x, top + skew_lane_get_level_top(lane, 0) + 2);
    g_assert_cmpint(strstr(text, "In the system’s log: node2 ib0: link down") != NULL, ==,
                    location / 2 == 2);
  }
  SkewHit hit = skew_hit(&timeline, x, top + timeline.lanes->height - 10);
  skew_view_state_set_selection(driver->state, hit.item);
  g_assert_cmpstr(
      driver_read_label(driver, "details-summary"), ==,
      "No location communicates, and 8 of 8 processes wait.\nIt coincides in time with a recovery "
      "(node2 ib0: link down 4.20 s, recovered).\nThat does not prove that one caused the other.");
  /* A thin handle would take the clicks on the upper half of the details' buttons. */
  GtkWidget *details = driver_find(driver, "details", GTK_TYPE_BOX);
  g_assert_true(gtk_paned_get_wide_handle(GTK_PANED(gtk_widget_get_parent(details))));
  driver_run(driver, "detach-log", NULL);
  g_assert_cmpstr(driver_read_label(driver, "details-summary"), ==,
                  "No location communicates, and 8 of 8 processes wait.");
}

/* The corrected timeline, with `n_links` of a host's links down from 14 s to 18 s. */
static SkewTimeline
get_timeline_under(const Driver *driver, const char *host, guint n_links)
{
  g_autofree char *path = driver_dup_path("links.log");
  g_autoptr(GString) log = g_string_new(NULL);
  SkewTimeline timeline;

  for (guint i = 0; i < n_links; i++)
    g_string_append_printf(log,
                           "2026-03-14T09:30:14.%03uZ %s kernel: eth%u: NIC Link is Down\n"
                           "2026-03-14T09:30:18.%03uZ %s kernel: eth%u: NIC Link is Up\n",
                           i + 1, host, i, i + 1, host, i);
  g_assert_true(g_file_set_contents(path, log->str, -1, NULL));
  driver_run(driver, "attach-log", path);
  driver_run_with_text(driver, "show", "corrected");
  g_object_set(driver->state, "page", "timeline", NULL);
  driver_settle(driver);
  g_assert_true(skew_timeline_view_get_timeline(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_VIEW),
                                                &timeline));
  return timeline;
}

static GBytes *
paint_part(const SkewTimeline *timeline, cairo_rectangle_int_t part)
{
  gsize size = sizeof(guint32) * part.width * part.height;
  guchar *pixels = g_malloc0(size);
  cairo_surface_t *surface = cairo_image_surface_create_for_data(
      pixels, CAIRO_FORMAT_ARGB32, part.width, part.height, 4 * part.width);
  cairo_t *cr = cairo_create(surface);

  cairo_translate(cr, -part.x, -part.y);
  skew_timeline_paint(timeline, cr);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return g_bytes_new_take(pixels, size);
}

/* The colour of node1's lanes at 16 s. */
static guint32
get_color_under(const Driver *driver, const char *host, guint n_links)
{
  SkewTimeline timeline = get_timeline_under(driver, host, n_links);
  const SkewLane *lane = &timeline.lanes->at[timeline.lanes->of_location[3]];
  gint64 x = SKEW_USUAL_NAMES_WIDTH + (timeline.width - SKEW_USUAL_NAMES_WIDTH) *
                                          (16000 * OUTAGE_MS - timeline.range.from) /
                                          (timeline.range.to - timeline.range.from);
  int y = skew_timeline_get_lanes_top(&timeline, 0) - timeline.scroll +
          skew_lane_get_level_top(lane, 0) + 2;
  g_autoptr(GBytes) pixel = paint_part(&timeline, (cairo_rectangle_int_t){(int)x, y, 1, 1});
  return *(const guint32 *)g_bytes_get_data(pixel, NULL);
}

static void
test_a_pile_of_episodes_does_not_hide_the_trace(Driver *driver)
{
  open_outage(driver, TRUE);
  guint32 plain = get_color_under(driver, "node3", 1);
  g_assert_cmphex(get_color_under(driver, "node1", 2), ==, plain);
  g_assert_cmphex(get_color_under(driver, "node1", 500), ==, plain);
}

static gboolean
has_recovery_in_key(SkewTimeline timeline)
{
  cairo_rectangle_int_t key = {0, timeline.height - SKEW_KEY_HEIGHT, timeline.width,
                               SKEW_KEY_HEIGHT};
  g_autoptr(GBytes) with_log = paint_part(&timeline, key);
  timeline.bands = (SkewHostBands){0};
  g_autoptr(GBytes) without = paint_part(&timeline, key);
  return !g_bytes_equal(with_log, without);
}

static void
test_the_key_leaves_out_recoveries_of_other_hosts(Driver *driver)
{
  open_outage(driver, TRUE);
  g_assert_true(has_recovery_in_key(get_timeline_under(driver, "node1", 1)));
  g_assert_false(has_recovery_in_key(get_timeline_under(driver, "login", 1)));
}

static void
test_a_log_that_cannot_be_placed_says_so(Driver *driver)
{
  g_autofree char *log = driver_dup_path("outage/system.log");

  /* As --log does. */
  skew_system_logs_choose(skew_window_get_system_logs(driver->window),
                          &(SkewLogChoices){(char *[]){log, NULL}}, FALSE);
  open_outage(driver, FALSE);
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "recoveries");
  assert_shows(driver, "The trace has no real-time stamp.");
}

static void
assert_refused(const Driver *driver, const char *cause)
{
  assert_contains(adw_message_dialog_get_body(driver_get_alert()), cause);
  driver_answer(driver, "_Close");
}

static void
test_bad_choices_are_explained_and_taken_back(Driver *driver)
{
  open_outage(driver, FALSE);
  run_on_file(driver, "attach-log", "missing.log");
  assert_refused(driver, "missing.log");
  g_assert_false(offers_page(driver));

  run_on_file(driver, "attach-log", "outage/system.log");
  assert_shows(driver, "The trace has no real-time stamp.");
  type_into(driver, "log-start", "yesterday");
  assert_refused(driver, "yesterday");
  run_on_file(driver, "use-log-rules", "outage/jobs.txt");
  assert_refused(driver, "jobs.txt");
  type_into(driver, "log-start", "2026-03-14 09:30:01Z");
  assert_shows(driver, "as you said. 2 episodes overlap the run.");
  g_assert_cmpint(skew_view_state_get_placement(driver->state)->episodes.at[0].from, ==,
                  OUTAGE_FROM - 1000 * OUTAGE_MS);
}

static void
test_the_example_opens_with_its_log(Driver *driver)
{
  g_autofree char *path = skew_dup_example_path("simulated-outage/traces.otf2");

  assert_shows(driver, "(Simulated)");
  driver_run(driver, "open", path);
  g_assert_true(skew_view_state_get_placement(driver->state)->logbook->has_jobs);
  g_assert_cmpint(skew_view_state_get_shown(driver->state), ==, SKEW_SHOWN_CORRECTED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/nothing_shows_until_a_log_is_attached",
                  test_nothing_shows_until_a_log_is_attached);
  driver_add_test("/a_stall_names_its_episode_as_a_coincidence",
                  test_a_stall_names_its_episode_as_a_coincidence);
  driver_add_test("/a_pile_of_episodes_does_not_hide_the_trace",
                  test_a_pile_of_episodes_does_not_hide_the_trace);
  driver_add_test("/the_key_leaves_out_recoveries_of_other_hosts",
                  test_the_key_leaves_out_recoveries_of_other_hosts);
  driver_add_test("/a_log_that_cannot_be_placed_says_so", test_a_log_that_cannot_be_placed_says_so);
  driver_add_test("/bad_choices_are_explained_and_taken_back",
                  test_bad_choices_are_explained_and_taken_back);
  driver_add_user_test("/the_example_opens_with_its_log", test_the_example_opens_with_its_log);
  return g_test_run();
}
