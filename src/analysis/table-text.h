/* Writes a table as CSV or JSON. Neither varies with the locale. Any thread. */
#pragma once

#include "analysis/table.h"

typedef enum {
  SKEW_TABLE_CSV, /* with a header; text that a spreadsheet would evaluate gets a leading apostrophe
                   */
  SKEW_TABLE_JSON, /* an array with an object for each row */
} SkewTableSyntax;

/* As CSV. The file appears whole or not at all, and its name must end in ".csv". */
gboolean skew_table_save(const SkewTable *table, const char *path, SkewProgress *progress,
                         GError **error);

gboolean skew_table_write(const SkewTable *table, SkewTableSyntax syntax, GOutputStream *stream,
                          SkewProgress *progress, GError **error);
