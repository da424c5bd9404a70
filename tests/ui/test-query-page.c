#include "driver.h"
#include "scoping.h"
#include "support/files.h"
#include "support/testing.h"
#include "ui/widgets/sql-editor.h"
#include "ui/widgets/table-view.h"

#define SKEWED                                                                                     \
  "a/0: 5000 enter work, 6000 send 1, 7000 leave work, 9000 recv 1\nb/1: 0 enter <b>, 1500 recv "  \
  "0, 2000 send 0, 4000 leave <b>"

static void
ask(const Driver *driver, const char *sql)
{
  driver_activate(driver, "query.run-text", g_variant_new_string(sql));
}

static char *
dup_cells(const Driver *driver)
{
  return driver_dup_text(driver_find(driver, "query", SKEW_TYPE_TABLE_VIEW));
}

static void
follow_row(const Driver *driver, guint32 row)
{
  skew_table_view_select(driver_find(driver, "query", SKEW_TYPE_TABLE_VIEW), row);
  driver_activate(driver, "query.reveal", NULL);
  g_assert_cmpstr(skew_view_state_get_page(driver->state)->name, ==, "timeline");
}

static void
test_a_query_sees_the_chosen_times_and_is_exported(Driver *driver)
{
  g_autofree char *path = driver_dup_path("rows.csv");

  driver_open_sketch(driver, SKEWED);
  ask(driver, "SELECT count(*) AS early FROM messages WHERE delay_ns < 0");
  assert_text(dup_cells(driver), "early\n0\n");
  driver_pick(driver, "query", "Original Times");
  driver_settle(driver);
  assert_contains(driver_read_label(driver, "query-caption"), "1 row · original times");
  driver_run(driver, "export-table", path);
  g_autoptr(GBytes) written = file_read(path);
  g_assert_cmpmem(g_bytes_get_data(written, NULL), g_bytes_get_size(written), "early\n1\n", 8);
}

static void
test_a_fault_is_pointed_at(Driver *driver)
{
  driver_open_sketch(driver, SKEWED);
  ask(driver, "SELECT 'é',\n  'ü', nmae FROM slices");
  g_assert_cmpstr(driver_read_label(driver, "sql-fault"), ==,
                  "Line 2, column 8: SQL error: no such column: nmae");

  GtkTextBuffer *buffer =
      gtk_text_view_get_buffer(driver_find(driver, "query", GTK_TYPE_TEXT_VIEW));
  GtkTextIter at;
  gtk_text_buffer_get_iter_at_line_offset(buffer, &at, 1, 7);
  g_assert_true(gtk_text_iter_starts_tag(
      &at, gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(buffer), "fault")));
  g_assert_false(driver_can(driver, "export-table"));
}

static void
test_an_endless_query_is_cancelled(Driver *driver)
{
  const char *cancellers[] = {"query.cancel", "win.cancel"};

  driver_open_sketch(driver, SKEWED);
  for (guint i = 0; i < G_N_ELEMENTS(cancellers); i++) {
    gtk_widget_activate_action(
        GTK_WIDGET(driver->window), "query.run-text", "s",
        "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n");
    driver_wait_for_frame(driver);
    driver_activate(driver, cancellers[i], NULL);
    g_assert_cmpstr(driver_read_label(driver, "query-caption"), ==, "Cancelled");
  }
}

static void
test_a_row_leads_to_its_slice_or_its_time(Driver *driver)
{
  driver_open_sketch(driver, SKEWED);
  ask(driver, "SELECT location, name, start_ns FROM slices ORDER BY location");
  g_autofree char *cells = dup_cells(driver);
  assert_contains(cells, "\n<b>\n");
  follow_row(driver, 1);
  g_assert_true(skew_item_equal(
      skew_view_state_get_selection(driver->state),
      skew_item_of_slice(skew_view_state_get_scene(driver->state)->trace, 1, 0, 0)));

  ask(driver, "SELECT 1000 AS start_ns, 2000 AS end_ns");
  follow_row(driver, 0);
  g_assert_true(skew_range_equal(skew_view_state_get_range(driver->state), (SkewRange){750, 2250}));
  ask(driver, "SELECT :from AS a, :to AS b");
  assert_text(dup_cells(driver), "a\nb\n750\n2250\n");
}

static void
test_a_parameter_gets_a_field_and_the_schema_writes_names(Driver *driver)
{
  SkewSqlEditor *editor = driver_find(driver, "query", SKEW_TYPE_SQL_EDITOR);

  driver_open_sketch(driver, SKEWED);
  ask(driver, "SELECT name FROM slices WHERE duration_ns > :least");
  assert_contains(driver_read_label(driver, "sql-fault"), "“least” needs a value");
  driver_type(driver, "least", "3us");
  driver_settle(driver);
  assert_text(dup_cells(driver), "name\n<b>\n");

  skew_sql_editor_set_text(editor, "SELECT");
  g_signal_emit_by_name(
      driver_find_in(driver_find(driver, "query", GTK_TYPE_BOX), "schema", GTK_TYPE_BUTTON),
      "clicked");
  assert_text(skew_sql_editor_dup_text(editor), "SELECT location");
}

static void
test_a_result_says_what_it_covered(Driver *driver)
{
  driver_open_sketch(
      driver, "a/0: 0 enter f, 10 leave f, 50 enter f, 100 leave f\na/1: 0 enter f, 100 leave f");
  skew_view_state_set_range(driver->state, (SkewRange){40, 60});
  hide_process(driver, 1);
  ask(driver, "SELECT count(*) AS n FROM slices");
  assert_text(dup_cells(driver), "n\n2\n");
  assert_scope(driver, "Whole run · 1 of 2 processes");
  assert_contains(read_scope_note(driver), "ignores the zoom");

  ask(driver, "SELECT count(*) AS n FROM slices WHERE start_ns BETWEEN :from AND :to");
  g_assert_cmpstr(read_scope_note(driver), ==, "");
  skew_view_state_set_range(driver->state, (SkewRange){0, 60});
  skew_view_state_set_filter(driver->state, NULL);
  assert_text(dup_cells(driver), "n\n1\n");
  assert_scope(driver, "40 ns to 60 ns · 1 of 2 processes");
  g_assert_cmpstr(read_scope_note(driver), ==, "out of date");

  widen_scope(driver, "Whole Run");
  assert_text(dup_cells(driver), "n\n3\n");
  assert_scope(driver, "Whole run · all processes");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/a_query_sees_the_chosen_times_and_is_exported",
                  test_a_query_sees_the_chosen_times_and_is_exported);
  driver_add_test("/a_fault_is_pointed_at", test_a_fault_is_pointed_at);
  driver_add_test("/an_endless_query_is_cancelled", test_an_endless_query_is_cancelled);
  driver_add_test("/a_row_leads_to_its_slice_or_its_time",
                  test_a_row_leads_to_its_slice_or_its_time);
  driver_add_test("/a_parameter_gets_a_field_and_the_schema_writes_names",
                  test_a_parameter_gets_a_field_and_the_schema_writes_names);
  driver_add_test("/a_result_says_what_it_covered", test_a_result_says_what_it_covered);
  return g_test_run();
}
