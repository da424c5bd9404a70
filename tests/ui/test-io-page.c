#include "driver.h"
#include "scoping.h"
#include "support/io-files.h"
#include "support/testing.h"
#include "ui/pages/io/io-area.h"
#include "ui/widgets/table-view.h"

static void
open_page(const Driver *driver)
{
  g_autofree char *path = driver_dup_path("io.otf2");

  io_write_archive(path, 2, 1,
                   "0: open 1, write 1 4096, @47990 write 1 4096\n1: open 2, write 1 1, enter "
                   "pread, @24000 read 2 1024 2048, leave pread");
  driver_run(driver, "open", path);
  driver_run_with_text(driver, "page", "io");
}

static SkewIoSheetView
get_view(const Driver *driver)
{
  driver_settle(driver);
  return skew_io_area_get_view(driver_find(driver, "io", SKEW_TYPE_IO_AREA));
}

static void
test_only_a_trace_with_io_has_the_page(Driver *driver)
{
  open_page(driver);
  g_assert_true(gtk_widget_get_visible(driver_find(driver, "show-io", GTK_TYPE_BUTTON)));
  driver_replace_trace(driver, EXAMPLES_DIR "/ring/trace.kth");
  g_assert_false(gtk_widget_get_visible(driver_find(driver, "show-io", GTK_TYPE_BUTTON)));
  driver_run_with_text(driver, "page", "io");
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
}

static void
test_only_a_trace_with_io_is_offered_its_metric(Driver *driver)
{
  open_page(driver);
  driver_activate(driver, "metrics.choose", g_variant_new_string("io_bandwidth"));
  GtkListBox *list = driver_find(driver, "metrics", GTK_TYPE_LIST_BOX);
  GtkListBoxRow *row = gtk_list_box_get_selected_row(list);
  g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(gtk_list_box_row_get_child(row))), ==,
                  "io_bandwidth");
  g_assert_true(gtk_widget_get_visible(GTK_WIDGET(row)));

  int index = gtk_list_box_row_get_index(row);
  driver_replace_trace(driver, EXAMPLES_DIR "/ring/trace.kth");
  g_assert_false(gtk_widget_get_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(list, index))));
  g_assert_cmpint(gtk_list_box_row_get_index(gtk_list_box_get_selected_row(list)), ==, 0);
}

static void
test_the_page_is_about_the_visible_range(Driver *driver)
{
  open_page(driver);
  g_assert_cmpstr(driver_read_label(driver, "io-caption"), ==,
                  "1 KiB read and 8 KiB written, with 40 ns in I/O");
  assert_contains(driver_read_label(driver, "io-findings"),
                  "1 file is written by several processes");
  skew_view_state_set_range(driver->state, (SkewRange){19200, 28800});
  const SkewIoSheet *sheet = get_view(driver).sheet;
  g_assert_cmpstr(driver_read_label(driver, "io-caption"), ==,
                  "1 KiB read and 0 B written, with 10 ns in I/O");
  assert_scope(driver, "19.2 µs to 28.8 µs · all processes");
  /* A column lasts 20 ns. */
  g_assert_cmpfloat_with_epsilon(sheet->rates[0][SKEW_IO_COLUMNS / 2], 1024 / 20e-9, 1);
  g_assert_cmpfloat(sheet->rates[0][SKEW_IO_COLUMNS / 2 - 1], ==, 0);
}

static void
test_a_row_chooses_the_plotted_file_and_leads_to_its_call(Driver *driver)
{
  g_autofree char *picture = driver_dup_path("io.svg");
  SkewItem item;

  open_page(driver);
  skew_table_view_select(driver_find(driver, "io", SKEW_TYPE_TABLE_VIEW), 1);
  SkewIoSheetView view = get_view(driver);
  g_assert_cmpuint(view.sheet->low, ==, 2048);
  assert_text(
      skew_io_sheet_dup_text(&view, (SKEW_IO_GUTTER + view.width) / 2.0, view.height - 30, &item),
      "Rank 1\nPOSIX read, 1 KiB, at offset 2048, =b");
  driver_run(driver, "export-picture", picture);
  g_assert_true(g_file_test(picture, G_FILE_TEST_EXISTS));

  gtk_widget_activate_action(driver_find(driver, "io", GTK_TYPE_BOX), "io.reveal", NULL);
  driver_settle(driver);
  g_autofree char *text = driver_dup_text(driver->window);
  assert_contains(text, "POSIX read, 1 KiB, at offset 2048, =b");
}

static void
test_the_page_is_about_the_shown_processes(Driver *driver)
{
  open_page(driver);
  hide_process(driver, 1);
  assert_scope(driver, "Whole run · 1 of 2 processes");
  g_assert_cmpstr(driver_read_label(driver, "io-caption"), ==,
                  "0 B read and 8 KiB written, with 20 ns in I/O");
  g_assert_cmpstr(driver_read_label(driver, "io-findings"), ==, "");
  const SkewIoSheet *sheet = get_view(driver).sheet;
  for (int x = 0; x < SKEW_IO_COLUMNS; x++)
    g_assert_cmpfloat(sheet->rates[0][x], ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/only_a_trace_with_io_has_the_page", test_only_a_trace_with_io_has_the_page);
  driver_add_test("/only_a_trace_with_io_is_offered_its_metric",
                  test_only_a_trace_with_io_is_offered_its_metric);
  driver_add_test("/the_page_is_about_the_visible_range", test_the_page_is_about_the_visible_range);
  driver_add_test("/a_row_chooses_the_plotted_file_and_leads_to_its_call",
                  test_a_row_chooses_the_plotted_file_and_leads_to_its_call);
  driver_add_test("/the_page_is_about_the_shown_processes",
                  test_the_page_is_about_the_shown_processes);
  return g_test_run();
}
