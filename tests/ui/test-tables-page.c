#include "driver.h"
#include "scoping.h"
#include "support/files.h"
#include "support/testing.h"
#include "ui/shell/picture-dialog.h"
#include "ui/widgets/chart-area.h"
#include "ui/widgets/table-view.h"

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"

static void
show_table(const Driver *driver, const char *title)
{
  g_object_set(driver->state, "page", "tables", NULL);
  driver_pick(driver, "tables", title);
  driver_settle(driver);
}

static void
test_a_row_leads_to_the_timeline_and_the_table_stays(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  show_table(driver, "Violations");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "1560 rows");

  g_signal_emit_by_name(driver_find(driver, "tables", GTK_TYPE_COLUMN_VIEW), "activate", 700);
  driver_settle(driver);
  const SkewScene *scene = skew_view_state_get_scene(driver->state);
  SkewRange range = skew_view_state_get_range_in(driver->state, scene);
  gint64 time = skew_scene_get_time(scene, skew_view_state_get_subject(driver->state)->item.to);
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
  g_assert_cmpint(skew_view_state_get_selection(driver->state).kind, ==, SKEW_ITEM_VIOLATION);
  g_assert_true(time > range.from && time < range.to);

  show_table(driver, "Violations");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "1560 rows");
  assert_scope(driver, "Whole run · all processes");
  driver_run(driver, "zoom-out", NULL);
  assert_contains(skew_scope_bar_get_text(get_scope_bar(driver)), "s to ");
  widen_scope(driver, "Whole Run");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "1560 rows");
}

static void
test_a_region_shows_its_durations(Driver *driver)
{
  driver_open_sketch(driver,
                     "a/0: 0 enter long, 9000 leave long, 9000 enter short, 9030 leave short");
  show_table(driver, "Time per Region");
  skew_table_view_select(driver_find(driver, "tables", SKEW_TYPE_TABLE_VIEW), 1);
  driver_settle(driver);

  GtkWidget *durations =
      gtk_widget_get_next_sibling(driver_find(driver, "tables", SKEW_TYPE_CHART_AREA));
  const SkewTable *bins =
      skew_chart_get_table(skew_chart_area_get_view(SKEW_CHART_AREA(durations)).chart);
  SkewCell cells[4];
  skew_table_get_row(bins, 0, cells);
  g_assert_cmpuint(bins->n_rows, ==, 1);
  g_assert_cmpint(cells[0].integer, ==, 20);

  g_signal_emit_by_name(driver_find_in(driver_find(driver, "tables", GTK_TYPE_WIDGET),
                                       "Show in Timeline", GTK_TYPE_BUTTON),
                        "clicked");
  driver_settle(driver);
  g_assert_true(skew_item_equal(
      skew_view_state_get_selection(driver->state),
      skew_item_of_slice(skew_view_state_get_scene(driver->state)->trace, 0, 0, 1)));
}

static void
test_a_table_is_exported_as_it_is_sorted(Driver *driver)
{
  g_autofree char *path = driver_dup_path("table.csv");

  driver_open_sketch(driver, "a/0: 0 send 1 tag=5, 1 send 1 tag=9, 2 send 1 tag=7\nb/1: 5 event");
  show_table(driver, "Unmatched Sends and Receives");
  GtkColumnView *list = driver_find(driver, "tables", GTK_TYPE_COLUMN_VIEW);
  g_autoptr(GtkColumnViewColumn) tags = g_list_model_get_item(gtk_column_view_get_columns(list), 5);
  gtk_column_view_sort_by_column(list, tags, GTK_SORT_DESCENDING);
  driver_settle(driver);
  driver_run(driver, "export-table", path);

  g_autoptr(GBytes) csv = file_read(path);
  g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(csv, NULL), "\n", -1);
  assert_contains(lines[1], ",0,1,1,9,8,");
  assert_contains(lines[3], ",0,1,0,5,8,");
  g_signal_emit_by_name(list, "activate", 0);
  g_assert_cmpuint(skew_view_state_get_subject(driver->state)->item.from.event, ==, 1);
}

static GtkWidget *
find_dialog(void)
{
  GListModel *windows = gtk_window_get_toplevels();

  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    if (SKEW_IS_PICTURE_DIALOG(window))
      return window;
  }
  g_assert_not_reached();
}

static void
test_a_chart_is_exported_at_a_chosen_size(Driver *driver)
{
  g_autofree char *path = driver_dup_path("chart.png");

  driver_run(driver, "open", EXAMPLE);
  show_table(driver, "Delays of Messages");
  driver_run(driver, "choose-picture-target", NULL);
  g_signal_emit_by_name(find_dialog(), "chosen", &(SkewPictureChoices){"png", {500, 300}, 3});
  gtk_window_destroy(GTK_WINDOW(find_dialog()));
  driver_run(driver, "export-picture", path);

  g_autoptr(GdkTexture) picture = gdk_texture_new_from_filename(path, NULL);
  g_assert_cmpint(gdk_texture_get_width(picture), ==, 1500);
  g_assert_cmpint(gdk_texture_get_height(picture), ==, 900);
}

static void
test_a_picture_goes_to_the_clipboard(Driver *driver)
{
  g_auto(GValue) value = G_VALUE_INIT;

  driver_run(driver, "open", EXAMPLE);
  driver_run(driver, "copy-picture", NULL);
  g_value_init(&value, GDK_TYPE_TEXTURE);
  g_assert_true(gdk_content_provider_get_value(
      gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(driver->window))), &value,
      NULL));
  g_assert_cmpint(gdk_texture_get_width(g_value_get_object(&value)), >=, 800);

  show_table(driver, "Messages");
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "copy-picture"));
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
  show_table(driver, "Unmatched Sends and Receives");
  const SkewScene *scene = skew_view_state_get_scene(driver->state);
  g_autoptr(SkewTable) table =
      skew_table_new(columns, G_N_ELEMENTS(columns), scene->trace, scene->causality, scene->timing);
  table->n_rows = 20000000;
  table->fill_row = fill_row;

  SkewTableView *view = driver_find(driver, "tables", SKEW_TYPE_TABLE_VIEW);
  skew_table_view_set_table(view, table);
  driver_settle(driver);
  g_autofree char *cells = driver_dup_text(view);
  assert_contains(cells, "<b>&\n−1.50 µs\n");
  g_assert_cmpuint(n_filled, <, 2000);
}

static void
test_two_tables_sort_at_once(Driver *driver)
{
  driver_run(driver, "open", EXAMPLE);
  show_table(driver, "Violations");
  SkewTableView *views[] = {driver_find(driver, "tables", SKEW_TYPE_TABLE_VIEW),
                            g_object_ref_sink(g_object_new(SKEW_TYPE_TABLE_VIEW, NULL))};
  const SkewTable *table = skew_table_view_get_table(views[0]);
  skew_table_view_set_jobs(views[1], skew_window_get_jobs(driver->window));
  skew_table_view_set_table(views[1], table);

  for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
    GtkColumnView *list = driver_find_in(views[i], NULL, GTK_TYPE_COLUMN_VIEW);
    g_autoptr(GtkColumnViewColumn) first =
        g_list_model_get_item(gtk_column_view_get_columns(list), 0);
    gtk_column_view_sort_by_column(list, first, GTK_SORT_DESCENDING);
  }
  driver_settle(driver);
  for (guint i = 0; i < G_N_ELEMENTS(views); i++)
    g_assert_true(skew_table_view_get_sorted_table(views[i]) != table);
  g_object_unref(views[1]);
}

static void
test_a_table_names_only_the_filters_that_it_obeys(Driver *driver)
{
  g_autoptr(SkewFilter) filter = skew_filter_new();

  driver_open_sketch(driver, "a/0: 0 enter f, 5 send 1 tag=1, 6 send 1 tag=2, 100 leave f\n"
                             "a/1: 0 enter g, 50 recv 0 tag=1, 60 recv 0 tag=2, 100 leave g\n"
                             "a/2: 0 enter h, 100 leave h");
  filter->has_tag = filter->tag = 1;
  skew_view_state_set_filter(driver->state, filter);
  show_table(driver, "Time per Region");
  hide_process(driver, 2);
  assert_scope(driver, "Whole run · 2 of 3 processes");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "2 rows");
  show_table(driver, "Messages");
  assert_scope(driver, "Whole run · 2 of 3 processes · tag 1");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "1 row · corrected times");

  skew_view_state_set_range(driver->state, (SkewRange){20, 80});
  show_table(driver, "Stalls");
  assert_scope(driver, "20 ns to 80 ns · all processes");
  show_table(driver, "Clocks");
  assert_scope(driver, "Whole run · all processes");
  g_assert_cmpstr(read_scope_note(driver), ==, "ignores the zoom");

  show_table(driver, "Time per Region");
  widen_scope(driver, "All Processes");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "3 rows");
  show_table(driver, "Messages");
  assert_scope(driver, "20 ns to 80 ns · all processes · tag 1");
  widen_scope(driver, "Clear Filter");
  g_assert_cmpstr(driver_read_label(driver, "table-caption"), ==, "2 rows · corrected times");

  hide_process(driver, 2);
  driver_replace_trace(driver, EXAMPLE);
  assert_scope(driver, "Whole run · all processes");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/tables/a-row-leads-to-the-timeline-and-the-table-stays",
                  test_a_row_leads_to_the_timeline_and_the_table_stays);
  driver_add_test("/tables/a-region-shows-its-durations", test_a_region_shows_its_durations);
  driver_add_test("/tables/a-table-is-exported-as-it-is-sorted",
                  test_a_table_is_exported_as_it_is_sorted);
  driver_add_test("/tables/a-picture-goes-to-the-clipboard", test_a_picture_goes_to_the_clipboard);
  driver_add_test("/tables/rows-are-made-on-demand", test_rows_are_made_on_demand);
  driver_add_test("/tables/a-chart-is-exported-at-a-chosen-size",
                  test_a_chart_is_exported_at_a_chosen_size);
  driver_add_test("/two_tables_sort_at_once", test_two_tables_sort_at_once);
  driver_add_test("/a_table_names_only_the_filters_that_it_obeys",
                  test_a_table_names_only_the_filters_that_it_obeys);
  return g_test_run();
}
