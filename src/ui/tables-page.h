/* The page that lists one of the analyses' tables, under the timing in view. A table is made in a
 * worker, and only while the page is shown. Main thread only. */
#pragma once

#include "ui/view-state.h"

#define SKEW_TYPE_TABLES_PAGE (skew_tables_page_get_type())
G_DECLARE_FINAL_TYPE(SkewTablesPage, skew_tables_page, SKEW, TABLES_PAGE, GtkBox)

/* Call once, before the page is shown. */
void skew_tables_page_set_state(SkewTablesPage *self, SkewViewState *state, SkewJobs *jobs);
