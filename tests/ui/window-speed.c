/* Drives the real window through a large trace, and prints what it measured as lines of KEY VALUE.
 * It needs a screen of 1920 by 1080 pixels:
 *
 *   xvfb-run -a -s '-screen 0 1920x1080x24' dbus-run-session -- window-speed TRACE [PART...]
 *
 * Opening is always measured. The other parts are those in `parts` below, by default all. */
#include "driver.h"

#include "analysis/listings.h"
#include "base/memory.h"
#include "render/timeline/painting.h"
#include "support/plain-timeline.h"
#include "ui/pages/timeline/timeline-page.h"

#include <math.h>

enum {
  WIDTH = 1920,
  HEIGHT = 1080,
  N_FRAMES = 200,
  N_WINDOW_FRAMES = 40,
  N_SCROLLS = 10,
  SEED = 1,
};

/* The deepest zoom shows about this many events of each location. */
#define FEWEST_EVENTS 4.0

static gint64 woke, longest_block, longest_of_part;

static void
report(const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_print("%s %s\n", key,
          g_ascii_formatd(text, sizeof text, value == floor(value) ? "%.0f" : "%.3f", value));
}

static double
get_seconds_since(gint64 start)
{
  return (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_SECOND;
}

/* The main loop is blocked from one poll to the next, whoever keeps it. */
static int
poll_and_time(GPollFD *fds, guint n_fds, int timeout)
{
  if (woke)
    longest_of_part = MAX(longest_of_part, g_get_monotonic_time() - woke);
  int ready = g_poll(fds, n_fds, timeout);
  woke = g_get_monotonic_time();
  return ready;
}

static void
report_block(const char *part)
{
  g_autofree char *key = g_strdup_printf("block_%s_ms", part);
  g_main_context_iteration(NULL, FALSE);
  report(key, (double)longest_of_part / G_TIME_SPAN_MILLISECOND);
  longest_block = MAX(longest_block, longest_of_part);
  longest_of_part = 0;
}

static double
read_memory(const char *field)
{
  g_autofree char *status = NULL;
  g_assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
  const char *line = strstr(status, field);
  g_assert_nonnull(line);
  return g_ascii_strtod(line + strlen(field), NULL) * 1024;
}

/* The timeline's page has workers of its own. */
static void
settle(const Driver *driver)
{
  SkewJobs *jobs = skew_timeline_page_get_jobs(driver_find(driver, NULL, SKEW_TYPE_TIMELINE_PAGE));
  do {
    while (skew_jobs_is_busy(jobs) || g_main_context_pending(NULL))
      g_main_context_iteration(NULL, TRUE);
    driver_settle(driver);
  } while (skew_jobs_is_busy(jobs) || g_main_context_pending(NULL));
}

static void
measure_opening(const Driver *driver, const char *path)
{
  gint64 start = g_get_monotonic_time();
  driver_start(driver, "open", path);
  while (!skew_document_get_original(driver->document)) {
    if (driver_get_alert())
      g_error("%s", adw_message_dialog_get_body(driver_get_alert()));
    g_main_context_iteration(NULL, TRUE);
  }
  driver_wait_for_frame(driver);
  report("first_timeline_s", get_seconds_since(start));
  driver_start(driver, "correct", NULL);
  settle(driver);
  g_assert_nonnull(skew_document_get_corrected(driver->document));
  report("both_shown_s", get_seconds_since(start));
  report("peak_bytes", read_memory("VmHWM:"));
  report("held_bytes", read_memory("VmRSS:"));
}

static double
time_setting(const Driver *driver, const char *option, const char *value)
{
  g_autoptr(SkewSettings) settings =
      skew_settings_new_copy(skew_document_get_settings(driver->document));
  g_assert_true(skew_settings_set_option(settings, option, value, NULL));
  gint64 start = g_get_monotonic_time();
  skew_document_set_settings(driver->document, settings,
                             skew_document_get_gap_rule(driver->document));
  while (skew_document_is_correcting(driver->document))
    g_main_context_iteration(NULL, TRUE);
  driver_wait_for_frame(driver);
  double seconds = get_seconds_since(start);
  g_assert_nonnull(skew_document_get_corrected(driver->document));
  settle(driver);
  return seconds;
}

static int
compare_doubles(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const double *)a, *(const double *)b);
}

static double
get_percentile(double *values, guint n_values, guint percent)
{
  qsort(values, n_values, sizeof *values, compare_doubles);
  return values[(n_values * percent + 99) / 100 - 1];
}

static void
change_settings(const Driver *driver)
{
  double seconds[] = {time_setting(driver, "min-delay", "100ns"),
                      time_setting(driver, "min-delay", "1us"),
                      time_setting(driver, "min-delay", "200ns")};
  report("setting_s", get_percentile(seconds, G_N_ELEMENTS(seconds), 50));
  report("alignment_s", time_setting(driver, "align", "drift"));
  report("peak_after_settings_bytes", read_memory("VmHWM:"));
}

/* Every order of magnitude of zoom is as likely as any other. */
static SkewRange
pick_range(const Driver *driver, GRand *random)
{
  const SkewTrace *trace = skew_view_state_get_scene(driver->state)->trace;
  SkewRange bounds = skew_view_state_get_bounds(driver->state);
  double deepest = fmax((double)trace->n_events / trace->locations.len / FEWEST_EVENTS, 1);
  double whole = (double)skew_range_get_length(bounds);
  double length = whole / pow(deepest, g_rand_double(random));
  gint64 from = bounds.from + (gint64)(g_rand_double(random) * (whole - length));
  return skew_range_clamp((SkewRange){from, from + (gint64)length}, bounds);
}

static void
paint_frames(const Driver *driver)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  g_autoptr(SkewTimeline) timeline =
      new_plain_timeline(skew_document_get_original(driver->document)->scene,
                         skew_document_get_corrected(driver->document)->scene, NULL, WIDTH, HEIGHT);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  int hidden = timeline->lanes->height - skew_timeline_get_lane_room(timeline);
  double ms[N_FRAMES];

  for (guint i = 0; i < N_FRAMES; i++) {
    timeline->range = pick_range(driver, random);
    timeline->scroll = g_rand_int_range(random, 0, MAX(hidden, 0) + 1);
    gint64 start = g_get_monotonic_time();
    cairo_t *cr = cairo_create(surface);
    skew_timeline_paint(timeline, cr);
    cairo_destroy(cr);
    ms[i] = get_seconds_since(start) * 1000;
    g_debug("%.1f ms for %" G_GINT64_FORMAT " ticks", ms[i],
            skew_range_get_length(timeline->range));
  }
  cairo_surface_destroy(surface);
  report("frame_median_ms", get_percentile(ms, N_FRAMES, 50));
  report("frame_p95_ms", get_percentile(ms, N_FRAMES, 95));
  report("frame_max_ms", get_percentile(ms, N_FRAMES, 100));
  /* The window had no part in these. */
  woke = 0;
}

static void
navigate(const Driver *driver)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (guint i = 0; i < N_WINDOW_FRAMES; i++) {
    skew_view_state_set_range(driver->state, pick_range(driver, random));
    driver_wait_for_frame(driver);
  }
  driver_run(driver, "zoom-to-fit", NULL);
}

static void
explore(const Driver *driver)
{
  static const char *const actions[] = {
      "explore.next-violation", "explore.follow-forward", "explore.next-gap", "win.zoom-to-fit",
      "explore.cycle-arrows",   "explore.clear-filter",   "explore.search"};
  GtkWidget *page = driver_find(driver, NULL, SKEW_TYPE_TIMELINE_PAGE);
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_assert_true(gtk_widget_activate_action(page, actions[i], NULL));
    settle(driver);
  }
  GtkWidget *entry = gtk_root_get_focus(GTK_ROOT(driver->window));
  g_assert_true(GTK_IS_EDITABLE(entry));
  gtk_editable_set_text(GTK_EDITABLE(entry), "MPI");
  while (!skew_view_state_get_filter(driver->state))
    g_main_context_iteration(NULL, TRUE);
  settle(driver);
  gtk_widget_activate_action(page, "explore.next-match", NULL);
  settle(driver);
  gtk_widget_activate_action(page, "explore.clear-filter", NULL);
  skew_view_state_set_selection(driver->state, SKEW_NO_ITEM);
  driver_run(driver, "zoom-to-fit", NULL);
  g_object_set(driver->state, "shown", SKEW_SHOWN_OVERLAY, NULL);
  settle(driver);
  g_object_set(driver->state, "shown", SKEW_SHOWN_BOTH, NULL);
}

static void
visit_clocks(const Driver *driver)
{
  g_object_set(driver->state, "page", "clocks", NULL);
  settle(driver);
  skew_view_state_zoom(driver->state, 100, 0.5);
  settle(driver);
  driver_run(driver, "zoom-to-fit", NULL);
  g_object_set(driver->state, "page", "timeline", NULL);
}

static void
scroll_and_sort(const Driver *driver)
{
  GtkColumnView *list = driver_find(driver, "tables", GTK_TYPE_COLUMN_VIEW);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(list));
  for (guint i = 1; i <= N_SCROLLS; i++) {
    gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll) * i / N_SCROLLS);
    driver_wait_for_frame(driver);
  }
  report_block("scrolling");

  GListModel *columns = gtk_column_view_get_columns(list);
  double slowest = 0;
  for (guint i = 0; i < g_list_model_get_n_items(columns); i += 2) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
    gint64 start = g_get_monotonic_time();
    gtk_column_view_sort_by_column(list, column, GTK_SORT_DESCENDING);
    settle(driver);
    slowest = fmax(slowest, get_seconds_since(start));
  }
  report("sort_s", slowest);
  report_block("sorting");
}

static void
visit_tables(const Driver *driver)
{
  g_object_set(driver->state, "page", "tables", NULL);
  for (guint i = 0; skew_listing_get_of_page(FALSE, i); i++) {
    const SkewListing *listing = skew_listing_get_of_page(FALSE, i);
    driver_pick(driver, "tables", listing->title);
    settle(driver);
    report_block(listing->name);
    if (g_str_equal(listing->name, "messages"))
      scroll_and_sort(driver);
  }
  g_object_set(driver->state, "page", "timeline", NULL);
}

static void
export_files(const Driver *driver)
{
  g_autofree char *folder = g_dir_make_tmp("skewscope-speed-XXXXXX", NULL);
  g_autofree char *picture = g_build_filename(folder, "timeline.png", NULL);
  g_autofree char *trace = g_build_filename(folder, "run.otf2", NULL);
  driver_run(driver, "export-picture", picture);
  driver_run(driver, "export-trace", trace);
  g_assert_null(driver_get_alert());
  g_main_context_iteration(NULL, FALSE);
  driver_remove_tree(folder);
  woke = 0;
}

static void
close_window(const Driver *driver)
{
  SkewJobs *jobs = skew_window_get_jobs(driver->window);
  g_object_add_weak_pointer(G_OBJECT(jobs), (gpointer *)&jobs);
  gtk_window_destroy(GTK_WINDOW(driver->window));
  while (jobs)
    g_main_context_iteration(NULL, FALSE);
}

static const struct {
  const char *name;
  void (*run)(const Driver *driver);
} parts[] = {
    {"frames", paint_frames},    {"settings", change_settings}, {"navigating", navigate},
    {"exploring", explore},      {"clocks", visit_clocks},      {"tables", visit_tables},
    {"exporting", export_files},
};

int
main(int argc, char **argv)
{
  if (argc < 2) {
    g_printerr("Usage: %s TRACE [PART...]\n", argv[0]);
    return 2;
  }
  skew_memory_tune();
  driver_init();
  Driver driver = {skew_window_new(GTK_APPLICATION(g_application_get_default()))};
  driver.state = skew_window_get_view_state(driver.window);
  driver.document = skew_window_get_document(driver.window);
  gtk_window_set_default_size(GTK_WINDOW(driver.window), WIDTH, HEIGHT);
  gtk_window_present(GTK_WINDOW(driver.window));
  settle(&driver);
  report("empty_bytes", read_memory("VmRSS:"));

  g_main_context_set_poll_func(NULL, poll_and_time);
  measure_opening(&driver, argv[1]);
  report_block("opening");
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
    if (argc > 2 && !g_strv_contains((const char *const *)argv + 2, parts[i].name))
      continue;
    parts[i].run(&driver);
    settle(&driver);
    report_block(parts[i].name);
  }
  close_window(&driver);
  report_block("closing");
  report("longest_block_ms", (double)longest_block / G_TIME_SPAN_MILLISECOND);
  return 0;
}
