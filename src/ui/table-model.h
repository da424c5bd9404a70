/* A table as a GListModel. A row becomes an object only when a list asks for it. Main thread only.
 */
#pragma once

#include "analysis/table.h"

#define SKEW_TYPE_TABLE_ROW (skew_table_row_get_type())
G_DECLARE_FINAL_TYPE(SkewTableRow, skew_table_row, SKEW, TABLE_ROW, GObject)

/* A cell for people to read, as plain text. */
char *skew_table_row_dup_text(SkewTableRow *self, guint column);

/* A whole row likewise, with a line for each column. */
char *skew_table_dup_row_text(const SkewTable *table, guint32 row);

#define SKEW_TYPE_TABLE_MODEL (skew_table_model_get_type())
G_DECLARE_FINAL_TYPE(SkewTableModel, skew_table_model, SKEW, TABLE_MODEL, GObject)

/* Its items are SkewTableRows. */
GListModel *skew_table_model_new(const SkewTable *table);
