#include "driver.h"

#include "render/clocks/all-clocks-layout.h"
#include "support/otf2-files.h"
#include "support/testing.h"
#include "ui/pages/clocks/clocks-page.h"

/* <b>& is a day ahead and talks to both others; c is 2\u00a0µs behind. */
#define THREE_HOSTS                                                                                \
  "a/0: 10000 send 1, 10300 recv 1, 20000 send 1, 20300 recv 1\n"                                  \
  "<b>&/1: 86400000010120 recv 0, 86400000010180 send 0, 86400000015000 send 2,"                   \
  "        86400000015300 recv 2, 86400000020120 recv 0, 86400000020180 send 0\n"                  \
  "c/2: 13120 recv 1, 13180 send 1"

static void
turn_to(const Driver *driver, const char *page)
{
  g_action_group_activate_action(G_ACTION_GROUP(driver->window), "page",
                                 g_variant_new_string(page));
  driver_settle(driver);
}

static SkewClockSheet
get_sheet(const Driver *driver)
{
  SkewClockSheet sheet;
  g_assert_true(
      skew_clocks_page_get_sheet(driver_find(driver, NULL, SKEW_TYPE_CLOCKS_PAGE), &sheet));
  return sheet;
}

/* As "b a": the clocks whose delays are painted, which the drop-downs must name too. */
static char *
dup_pair(const Driver *driver)
{
  SkewClockSheet sheet = get_sheet(driver);
  g_assert_nonnull(sheet.delays);
  g_assert_cmpuint(
      gtk_drop_down_get_selected(driver_find(driver, "pair-clock", GTK_TYPE_DROP_DOWN)), ==,
      skew_shown_clocks_find(sheet.frame.shown, sheet.delays->clock));
  g_assert_cmpuint(
      gtk_drop_down_get_selected(driver_find(driver, "pair-partner", GTK_TYPE_DROP_DOWN)), ==,
      sheet.delays->partner);
  const SkewClock *clocks = sheet.frame.clocks->clocks.at;
  return g_strjoin(" ", clocks[sheet.delays->clock].name, clocks[sheet.delays->partner].name, NULL);
}

static GtkSingleSelection *
get_selection(const Driver *driver)
{
  return GTK_SINGLE_SELECTION(
      gtk_list_view_get_model(driver_find(driver, "SkewClockList", GTK_TYPE_LIST_VIEW)));
}

static gboolean
is_shown(const Driver *driver, const char *name)
{
  return gtk_widget_get_mapped(driver_find(driver, name, GTK_TYPE_WIDGET));
}

static void
show_each_clock(const Driver *driver)
{
  gtk_stack_set_visible_child_name(driver_find(driver, "clock-views", GTK_TYPE_STACK), "each");
  driver_settle(driver);
}

static void
test_explains_the_worst_clock(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  assert_contains(driver_read_label(driver, "summary"), "<b>& is 1\u00a0d ahead");
  g_assert_false(is_shown(driver, "_Fit Offsets and Drift"));
  g_assert_null(get_sheet(driver).delays);

  driver_press(driver, "show-clocks");
  g_assert_true(is_shown(driver, "clock-sentence"));
  assert_contains(driver_read_label(driver, "clock-sentence"), "<b>& is 1\u00a0d ahead");
  assert_contains(driver_read_label(driver, "clock-offset"), "+1 d ± ");
  assert_contains(driver_read_label(driver, "clock-interval"), " ns from the estimate");
  g_assert_cmpstr(driver_read_label(driver, "clock-messages"), ==, "6");
  assert_text(dup_pair(driver), "<b>& a");
}

static void
test_the_pair_follows_the_choices(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  turn_to(driver, "clocks");
  gtk_single_selection_set_selected(get_selection(driver), 2);
  driver_settle(driver);
  assert_text(dup_pair(driver), "c <b>&");
  assert_contains(driver_read_label(driver, "clock-sentence"), "behind");

  driver_pick(driver, "pair-clock", "a");
  driver_pick(driver, "pair-partner", "c");
  driver_settle(driver);
  assert_text(dup_pair(driver), "a c");
  g_assert_cmpuint(gtk_single_selection_get_selected(get_selection(driver)), ==, 0);

  driver_pick(driver, "reference", "c");
  driver_settle(driver);
  assert_text(dup_pair(driver), "a c");
  assert_contains(driver_read_label(driver, "clock-sentence"), "ahead");
}

static void
test_shares_the_zoom_with_the_timeline(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  SkewRange both = skew_view_state_get_range(driver->state);
  turn_to(driver, "clocks");
  SkewClockSheet sheet = get_sheet(driver);
  g_assert_true(skew_range_equal(sheet.frame.range,
                                 skew_range_of_run(skew_scene_get_duration(sheet.frame.scene))));
  turn_to(driver, "timeline");
  g_assert_true(skew_range_equal(skew_view_state_get_range(driver->state), both));

  skew_view_state_set_range(driver->state, (SkewRange){1000, 4000});
  turn_to(driver, "clocks");
  g_assert_true(skew_range_equal(get_sheet(driver).frame.range, (SkewRange){1000, 4000}));
  driver_run(driver, "zoom-in", NULL);
  turn_to(driver, "timeline");
  g_assert_true(
      skew_range_equal(skew_view_state_get_range(driver->state), (SkewRange){1500, 3500}));
}

static void
test_says_what_it_covers(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  turn_to(driver, "clocks");
  g_assert_true(is_shown(driver, "SkewAllClocksArea"));
  g_assert_false(is_shown(driver, "clocks-whole-run") || is_shown(driver, "clocks-compare"));
  skew_view_state_set_range(driver->state, (SkewRange){1000, 4000});
  g_assert_cmpstr(driver_read_label(driver, "clock-coverage"), ==, "1.00 µs to 4.00 µs · 3 clocks");
  driver_press(driver, "clocks-whole-run");

  for (int hides_all = FALSE; hides_all <= TRUE; hides_all++) {
    g_autoptr(SkewFilter) filter = skew_filter_new();
    filter->hides_process = g_memdup2((guint8[]){hides_all, TRUE, hides_all}, 3);
    skew_view_state_set_filter(driver->state, filter);
    driver_settle(driver);
    g_assert_cmpint(is_shown(driver, "no-clocks"), ==, hides_all);
    if (hides_all)
      break;
    g_assert_cmpstr(driver_read_label(driver, "clock-coverage"), ==, "Whole run · 2 of 3 clocks");
    g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(get_selection(driver))), ==, 2);
    assert_text(dup_pair(driver), "c <b>&");
  }
}

static void
test_a_click_or_a_key_selects_a_line(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  turn_to(driver, "clocks");
  GtkWidget *area = driver_find(driver, "SkewAllClocksArea", GTK_TYPE_WIDGET);
  SkewClockSheet sheet = get_sheet(driver);
  g_auto(SkewAllClocks) chart = skew_all_clocks(&sheet.frame, 1, gtk_widget_get_height(area));
  double x, y, left, top;
  gtk_widget_translate_coordinates(area, GTK_WIDGET(driver->window), sheet.frame.width / 2.0,
                                   skew_all_clocks_get_y(&chart, &chart.lines.at[2], -2000), &x,
                                   &y);
  gtk_native_get_surface_transform(GTK_NATIVE(driver->window), &left, &top);
  g_autofree char *click = g_strdup_printf("mousemove %.0f %.0f click 1", x + left, y + top);
  driver_send_input(driver, click);
  driver_settle(driver);
  assert_text(dup_pair(driver), "c <b>&");
  driver_send_input(driver, "key Up");
  driver_settle(driver);
  assert_text(dup_pair(driver), "a <b>&");
}

static void
test_compares_the_fit_with_the_recorder(Driver *driver)
{
  /* The second process is 5 s ahead, which the recorder takes for 100 ns less. */
  const gint64 ahead = 5000000000;
  g_autofree char *path = driver_dup_path("traces.otf2");
  Archive *archive = archive_new(path, 2, 1);
  for (guint i = 0; i < 2; i++) {
    OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(archive->archive, i);
    for (gint64 time = 10000 + i * ahead; time <= 90000 + i * ahead; time += 80000) {
      OTF2_DefWriter_WriteClockOffset(definitions, time, i * (100 - ahead), 0);
      write_collective(archive_get_writer(archive, i, 0), time, time + 1000,
                       OTF2_COLLECTIVE_OP_BARRIER, COMM_WORLD, OTF2_UNDEFINED_UINT32, 0, 0);
    }
  }
  archive_close(archive);
  driver_run(driver, "open", path);
  turn_to(driver, "clocks");
  assert_contains(driver_read_label(driver, "clock-sentence"), "set it back by 5.00\u00a0s.");

  driver_press(driver, "clocks-compare");
  g_assert_false(is_shown(driver, "clocks-compare"));
  assert_contains(driver_read_label(driver, "clock-sentence"),
                  "5.00\u00a0s ahead. The recorder’s measurements lie within 100\u00a0ns of this.");
}

static void
test_offers_to_fit_the_clocks(Driver *driver)
{
  turn_to(driver, "clocks");
  driver_choose(driver, "align", SKEW_ALIGN_START);
  driver_open_sketch(driver, THREE_HOSTS);
  g_assert_true(is_shown(driver, "_Fit the Clocks"));
  g_assert_false(is_shown(driver, "summary"));
  g_assert_false(
      g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "export-picture"));

  driver_press(driver, "_Fit the Clocks");
  g_assert_false(is_shown(driver, "no-clocks"));
  assert_text(dup_pair(driver), "<b>& a");
}

static void
test_offers_drift_for_a_trace_that_looks_skewed(Driver *driver)
{
  /* Messages that b waits for seem to take 50 ms, to within a microsecond. */
  g_autoptr(GString) a = g_string_new("a/0: 0 event");
  g_autoptr(GString) b = g_string_new("\nb/1: 50000000 event");
  for (int i = 1; i <= 100; i++) {
    int sent = i * 1000000, received = sent + 50002000 + i * 37 % 100 * 10;
    g_string_append_printf(a, ", %d send 1", sent);
    g_string_append_printf(b, ", %d enter MPI_Recv, %d recv 0, %d leave MPI_Recv",
                           received - 500000, received, received + 100);
  }
  driver_open_sketch(driver, g_string_append(a, b->str)->str);
  g_assert_true(is_shown(driver, "_Fit Offsets and Drift"));
  driver_press(driver, "_Fit Offsets and Drift");
  g_assert_cmpint(skew_document_get_settings(driver->document)->align, ==, SKEW_ALIGN_DRIFT);
  g_assert_false(is_shown(driver, "_Fit Offsets and Drift"));
  assert_contains(driver_read_label(driver, "summary"), "b is 50.0\u00a0ms ahead");
}

static void
test_corrects_skew_that_is_beyond_doubt(Driver *driver)
{
  driver_open_sketch(driver,
                     "a/0: 1000 send 1, 2000 send 1, 3000 send 1\n"
                     "b/1: 86400000001100 recv 0, 86400000002100 recv 0, 86400000003100 recv 0");
  g_autofree char *banner = driver_dup_text(driver_find(driver, "diagnosis", GTK_TYPE_WIDGET));
  assert_contains(banner, "No violations, but the clocks are far off. b is 1\u00a0d ahead.");
  g_assert_false(is_shown(driver, "_Fit Offsets and Drift"));
  g_assert_cmpint(skew_scene_get_duration(skew_document_get_corrected(driver->document)->scene), <,
                  1000000);
  driver_run(driver, "correct", NULL);
  g_assert_true(skew_document_is_unexported(driver->document));
  turn_to(driver, "clocks");
  g_assert_cmpstr(driver_read_label(driver, "clock-offset"), ==, "+1 d (assumed)");
}

static void
test_warns_of_a_model_that_does_not_fit(Driver *driver)
{
  g_autoptr(GString) a = g_string_new("a/0: 0 event");
  g_autoptr(GString) b = g_string_new("\nb/1: 0 event");
  for (int time = 1000000; time <= 200000000; time += 1000000) {
    int turn = time + 2000 + (time > 100000000 ? 5000000 : 0);
    g_string_append_printf(a, ", %d send 1, %d recv 1", time, time + 4100);
    g_string_append_printf(b, ", %d recv 0, %d send 0", turn, turn + 100);
  }
  driver_open_sketch(driver, g_string_append(a, b->str)->str);
  assert_contains(driver_read_label(driver, "summary"), "jumped forward by 5.00\u00a0ms");
  g_assert_false(is_shown(driver, "caveats"));

  driver_choose(driver, "align", SKEW_ALIGN_DRIFT);
  turn_to(driver, "clocks");
  assert_contains(driver_read_label(driver, "caveats"), "The model does not fit");
  g_assert_cmpstr(gtk_image_get_icon_name(driver_find(driver, "caveats-icon", GTK_TYPE_IMAGE)), ==,
                  "dialog-warning-symbolic");
  assert_contains(driver_read_label(driver, "clock-offset"), "(undetermined)");
  g_assert_cmpstr(driver_read_label(driver, "clock-interval"), ==, "unknown");
}

static void
test_shows_the_caveats(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS "\nalone/3: 500 event");
  g_assert_true(is_shown(driver, "caveats"));
  assert_contains(driver_read_label(driver, "caveats"), "alone");

  turn_to(driver, "clocks");
  gtk_single_selection_set_selected(get_selection(driver), 3);
  assert_contains(driver_read_label(driver, "clock-sentence"), "alone");
  g_assert_cmpstr(driver_read_label(driver, "clock-offset"), ==, "–");
  g_assert_cmpstr(driver_read_label(driver, "clock-interval"), ==, "–");
}

static void
test_lists_thousands_of_clocks(Driver *driver)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int i = 0; i < 2000; i++)
    g_string_append_printf(sketch, "n%d/%d: %d begin, %d barrier\n", i, i, 1000 * i,
                           1000 * i + 100);
  driver_open_sketch(driver, sketch->str);
  turn_to(driver, "clocks");
  show_each_clock(driver);
  driver_pick(driver, "pair-clock", "n1200");
  driver_settle(driver);
  while (g_main_context_iteration(NULL, FALSE))
    continue;
  driver_settle(driver);
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment(driver_find(driver, "SkewClockList", GTK_TYPE_LIST_VIEW));
  g_assert_cmpfloat_with_epsilon(
      gtk_adjustment_get_value(scroll) / gtk_adjustment_get_upper(scroll), 0.6, 0.01);
  assert_contains(driver_read_label(driver, "clock-sentence"), "n1200");
}

static void
test_exports_the_page(Driver *driver)
{
  g_autofree char *path = driver_dup_path("clocks.png");
  driver_open_sketch(driver, THREE_HOSTS);
  turn_to(driver, "clocks");
  SkewClockSheet sheet = get_sheet(driver);
  g_assert_cmpuint(sheet.frame.shown->clocks.len, ==, 3);
  int height = skew_clock_sheet_get_full_height(&sheet);
  driver_start(driver, "export-picture", path);
  driver_choose(driver, "align", SKEW_ALIGN_NONE);
  driver_settle(driver);

  cairo_surface_t *picture = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_image_surface_get_width(picture), ==, 2 * sheet.frame.width);
  g_assert_cmpint(cairo_image_surface_get_height(picture), ==, 2 * height);
  cairo_surface_destroy(picture);
}

static void
test_closes_while_collecting(Driver *driver)
{
  driver_open_sketch(driver, THREE_HOSTS);
  g_object_set(driver->state, "page", "clocks", NULL);
  g_assert_true(skew_jobs_is_busy(skew_window_get_jobs(driver->window)));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/clocks/explains-the-worst-clock", test_explains_the_worst_clock);
  driver_add_test("/clocks/the-pair-follows-the-choices", test_the_pair_follows_the_choices);
  driver_add_test("/clocks/shares-the-zoom-with-the-timeline",
                  test_shares_the_zoom_with_the_timeline);
  driver_add_test("/clocks/offers-to-fit-the-clocks", test_offers_to_fit_the_clocks);
  driver_add_test("/clocks/offers-drift-for-a-trace-that-looks-skewed",
                  test_offers_drift_for_a_trace_that_looks_skewed);
  driver_add_user_test("/clocks/corrects-skew-that-is-beyond-doubt",
                       test_corrects_skew_that_is_beyond_doubt);
  driver_add_test("/clocks/warns-of-a-model-that-does-not-fit",
                  test_warns_of_a_model_that_does_not_fit);
  driver_add_test("/clocks/shows-the-caveats", test_shows_the_caveats);
  driver_add_test("/clocks/lists-thousands-of-clocks", test_lists_thousands_of_clocks);
  driver_add_test("/clocks/exports-the-page", test_exports_the_page);
  driver_add_test("/clocks/closes-while-collecting", test_closes_while_collecting);
  driver_add_test("/clocks/says-what-it-covers", test_says_what_it_covers);
  driver_add_input_test("/clocks/a-click-or-a-key-selects-a-line",
                        test_a_click_or_a_key_selects_a_line);
  driver_add_test("/clocks/compares-the-fit-with-the-recorder",
                  test_compares_the_fit_with_the_recorder);
  return g_test_run();
}
