/* A private SQLite database in memory that sees a source, and lets its statements do nothing but
 * read. It belongs to one thread at a time. */
#pragma once

#include "query/virtual-table.h"

typedef struct {
  sqlite3 *database;
  SkewVirtualTables tables; /* it owns what they name */
  SkewProgress *progress;
  gboolean trusts; /* set it while a statement of our own is compiled or run */
} SkewConnection;

/* Copies `hides_process`, which may be NULL. */
SkewConnection *skew_connection_new(const SkewQuerySource *source, const guint8 *hides_process,
                                    SkewProgress *progress, GError **error);
/* Its statements must have been finalized. */
void skew_connection_free(SkewConnection *connection);

/* Sets `error` from the last call that failed. Returns FALSE. */
gboolean skew_connection_fail(const SkewConnection *connection, GError **error);
/* The same for a statement that would do more than read. */
gboolean skew_connection_refuse(GError **error);

/* Runs a statement to its end, and keeps its rows as a table. */
gboolean skew_connection_store(SkewConnection *connection, sqlite3_stmt *statement,
                               const char *name, GError **error);
/* The same for the rows of a table. */
gboolean skew_connection_store_table(SkewConnection *connection, const SkewTable *table,
                                     const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewConnection, skew_connection_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
