#include "analysis/table-text.h"

#include "model/error.h"
#include "model/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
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
  } else if (skew_column_holds_text(type)) {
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

gboolean
skew_table_save(const SkewTable *table, const char *path, SkewProgress *progress, GError **error)
{
  g_autofree char *lower_case = g_ascii_strdown(path, -1);
  if (!g_str_has_suffix(lower_case, ".csv"))
    return skew_fail(error, SKEW_ERROR_BAD_TARGET,
                     _("The name of a table must end in “.csv”, and “%s” does not."), path);

  g_autofree char *draft = g_strdup_printf("%s.%08x.part", path, g_random_int());
  g_autoptr(GFile) file = g_file_new_for_path(draft);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GOutputStream) out =
      G_OUTPUT_STREAM(g_file_create(file, G_FILE_CREATE_NONE, NULL, &cause));
  gboolean written = out && skew_table_write(table, SKEW_TABLE_CSV, out, progress, &cause) &&
                     skew_progress_advance(progress, 0, &cause) &&
                     g_output_stream_close(out, NULL, &cause);

  if (written && g_rename(draft, path) == 0)
    return TRUE;
  const char *reason = cause ? cause->message : g_strerror(errno);
  if (out)
    g_remove(draft);
  if (!g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return skew_fail(error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), path, reason);
  g_propagate_error(error, g_steal_pointer(&cause));
  return FALSE;
}
