#include "analysis/table-text.h"

#include "model/text.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#define ROWS_PER_WRITE 1024

static void
append_csv_text(GString *out, const char *text)
{
  gboolean formula = *text && strchr("=+-@", *text);
  /* Where the semicolon separates, it could start a formula in the middle of a name. */
  gboolean quoted = formula || strpbrk(text, ",;\"");

  g_string_append(out, formula ? "\"'" : quoted ? "\"" : "");
  for (const char *at = text; *at; at++) {
    if (*at == '"')
      g_string_append_c(out, '"');
    g_string_append_c(out, *at);
    if (*at == ';' && at[1] && strchr("=+-@", at[1]))
      g_string_append_c(out, '\'');
  }
  g_string_append(out, quoted ? "\"" : "");
}

static void
append_cell(GString *out, SkewCell cell, SkewColumnType type, SkewTableSyntax syntax)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (!cell.filled || (type == SKEW_COLUMN_REAL && !isfinite(cell.real))) {
    g_string_append(out, syntax == SKEW_TABLE_JSON ? "null" : "");
  } else if (type == SKEW_COLUMN_TEXT) {
    (syntax == SKEW_TABLE_JSON ? skew_text_append_json : append_csv_text)(out, cell.text);
  } else if (type == SKEW_COLUMN_REAL) {
    g_string_append(out, g_ascii_formatd(number, sizeof number, "%.9g", cell.real));
  } else {
    g_snprintf(number, sizeof number, "%" G_GINT64_FORMAT, cell.integer);
    g_string_append(out, number);
  }
}

static void
append_row(GString *out, const SkewTable *table, guint32 row, SkewCell *cells,
           SkewTableSyntax syntax)
{
  skew_table_get_row(table, row, cells);
  if (syntax == SKEW_TABLE_JSON)
    g_string_append(out, row ? ",\n  {" : "\n  {");
  for (guint i = 0; i < table->n_columns; i++) {
    if (syntax == SKEW_TABLE_JSON)
      g_string_append_printf(out, "%s\"%s\": ", i ? ", " : "", table->columns[i].name);
    else if (i)
      g_string_append_c(out, ',');
    append_cell(out, cells[i], table->columns[i].type, syntax);
  }
  g_string_append_c(out, syntax == SKEW_TABLE_JSON ? '}' : '\n');
}

gboolean
skew_table_write(const SkewTable *table, SkewTableSyntax syntax, GOutputStream *stream,
                 SkewProgress *progress, GError **error)
{
  g_autoptr(GString) out = g_string_new(syntax == SKEW_TABLE_JSON ? "[" : "");
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  for (guint i = 0; syntax == SKEW_TABLE_CSV && i < table->n_columns; i++)
    g_string_append_printf(out, "%s%c", table->columns[i].name,
                           i + 1 < table->n_columns ? ',' : '\n');

  skew_progress_begin(progress, _("Writing the table"), table->n_rows);
  for (guint32 row = 0; row < table->n_rows; row++) {
    append_row(out, table, row, cells, syntax);
    if ((row + 1) % ROWS_PER_WRITE)
      continue;
    if (!g_output_stream_write_all(stream, out->str, out->len, NULL, NULL, error) ||
        !skew_progress_advance(progress, ROWS_PER_WRITE, error))
      return FALSE;
    g_string_truncate(out, 0);
  }
  if (syntax == SKEW_TABLE_JSON)
    g_string_append(out, "\n]\n");
  return g_output_stream_write_all(stream, out->str, out->len, NULL, NULL, error);
}
