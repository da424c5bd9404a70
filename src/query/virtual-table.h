/* Makes the relations known to SQLite, as read-only virtual tables. */
#pragma once

#include "query/source.h"

#include <sqlite3.h>

/* The connection borrows `source`. Returns SQLite's result. */
int skew_add_virtual_tables(sqlite3 *connection, const SkewQuerySource *source);
