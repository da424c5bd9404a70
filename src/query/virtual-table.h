/* Makes the relations known to SQLite, as read-only virtual tables. */
#pragma once

#include "query/source.h"

#include <sqlite3.h>

/* What the virtual tables of one connection share. */
typedef struct {
  SkewQuerySource *source;
  guint8 *hides_process;   /* [process], or NULL */
  gboolean obey_processes; /* set once a statement has named a table that does */
} SkewVirtualTables;

/* The connection borrows `tables`. Returns SQLite's result. */
int skew_add_virtual_tables(sqlite3 *connection, SkewVirtualTables *tables);
