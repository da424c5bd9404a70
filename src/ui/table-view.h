/* Shows any table as a list with columns. Its cost follows the rows in view. Main thread only.
 *
 * Signals:
 *   "row-activated"  (guint row), by a click or Enter */
#pragma once

#include "analysis/table.h"

#include <adwaita.h>

#define SKEW_TYPE_TABLE_VIEW (skew_table_view_get_type())
G_DECLARE_FINAL_TYPE(SkewTableView, skew_table_view, SKEW, TABLE_VIEW, AdwBin)

/* The view keeps a reference. Both allow NULL. */
void skew_table_view_set_table(SkewTableView *self, const SkewTable *table);
const SkewTable *skew_table_view_get_table(SkewTableView *self);
