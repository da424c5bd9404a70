#include "query/connection.h"

#include "base/error.h"
#include "base/headroom.h"
#include "base/parallel.h"

#include <glib/gi18n.h>

#define STEPS_PER_POLL 20000
#define MAX_VALUE_SIZE (16 << 20)
#define MIN_MEMORY (64 << 20)

static int
authorize(void *data, int action, const char *first, const char *second, const char *database,
          const char *trigger)
{
  const SkewConnection *connection = data;
  gboolean reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE;

  if (action == SQLITE_FUNCTION)
    reads = g_ascii_strcasecmp(second, "load_extension") != 0 &&
            g_ascii_strcasecmp(second, "fts3_tokenizer") != 0;
  else if (action == SQLITE_PRAGMA)
    reads = g_ascii_strcasecmp(first, "table_info") == 0;
  /* SQLite asks for this when it first meets a virtual table, and then writes nothing. */
  else if (action == SQLITE_UPDATE)
    reads = g_str_equal(first, "sqlite_master");
  return reads || connection->trusts ? SQLITE_OK : SQLITE_DENY;
}

static int
is_cancelled(void *progress)
{
  return !skew_progress_advance(progress, 0, NULL);
}

static GMutex limit_lock;
static guint n_connections;

/* A query that would exhaust the machine fails instead. SQLite has one limit for the whole process,
 * so queries that overlap share it, and none may raise it for those that already run. */
static void
share_memory_limit(guint64 room)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&limit_lock);
  gint64 limit = sqlite3_memory_used() + (gint64)CLAMP(room / 2, MIN_MEMORY, G_MAXINT64 / 2);

  if (n_connections++ == 0 || limit < sqlite3_hard_heap_limit64(-1))
    sqlite3_hard_heap_limit64(limit);
}

SkewConnection *
skew_connection_new(const SkewQuerySource *source, const guint8 *hides_process,
                    SkewProgress *progress, GError **error)
{
  guint64 room;

  if (!skew_headroom_get(&room, error))
    return NULL;
  share_memory_limit(room);

  g_autoptr(SkewConnection) connection = g_new0(SkewConnection, 1);
  connection->tables = (SkewVirtualTables){skew_query_source_ref(source),
                                           g_memdup2(hides_process, source->trace->processes.len)};
  connection->progress = progress ? skew_progress_ref(progress) : NULL;
  if (sqlite3_open_v2(":memory:", &connection->database,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
      sqlite3_drop_modules(connection->database,
                           (const char *[]){"json_each", "json_tree", NULL}) != SQLITE_OK ||
      skew_add_virtual_tables(connection->database, &connection->tables) != SQLITE_OK) {
    skew_connection_fail(connection, error);
    return NULL;
  }

  sqlite3 *database = connection->database;
  sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MAX_VALUE_SIZE);
  sqlite3_limit(database, SQLITE_LIMIT_WORKER_THREADS, (int)skew_parallel_count_threads());
  sqlite3_progress_handler(database, STEPS_PER_POLL, is_cancelled, connection->progress);
  sqlite3_set_authorizer(database, authorize, connection);
  return g_steal_pointer(&connection);
}

void
skew_connection_free(SkewConnection *connection)
{
  sqlite3_close(connection->database);
  g_mutex_lock(&limit_lock);
  n_connections--;
  g_mutex_unlock(&limit_lock);
  skew_query_source_unref(connection->tables.source);
  g_free(connection->tables.hides_process);
  g_clear_pointer(&connection->progress, skew_progress_unref);
  g_free(connection);
}

gboolean
skew_connection_refuse(GError **error)
{
  return skew_fail(error, SKEW_ERROR_BAD_QUERY,
                   _("A query can only read. It cannot write, attach or load anything."));
}

gboolean
skew_connection_fail(const SkewConnection *connection, GError **error)
{
  int status = sqlite3_errcode(connection->database);
  const char *message = sqlite3_errmsg(connection->database);

  if (!skew_progress_advance(connection->progress, 0, error))
    return FALSE;
  if (status == SQLITE_NOMEM)
    return skew_fail(error, SKEW_ERROR_BAD_QUERY, _("The query needs more memory than there is."));
  if (status == SQLITE_AUTH || g_str_has_prefix(message, "not authorized") ||
      g_str_has_suffix(message, "may not be modified"))
    return skew_connection_refuse(error);
  /* Translators: %s is SQLite’s message, in English. */
  return skew_fail(error, SKEW_ERROR_BAD_QUERY, _("SQL error: %s"), message);
}

static sqlite3_stmt *
create_table(SkewConnection *connection, const char *name, const SkewColumn *columns, guint n)
{
  g_autoptr(GString) create = g_string_new(NULL), insert = g_string_new(NULL);
  sqlite3_stmt *inserting = NULL;

  /* This form makes the columns' names unique. */
  g_string_printf(create, "CREATE TABLE \"%s\" AS SELECT ", name);
  g_string_printf(insert, "INSERT INTO \"%s\" VALUES (", name);
  for (guint i = 0; i < n; i++) {
    char *column = sqlite3_mprintf("NULL AS \"%w\"", columns[i].name);
    g_string_append_printf(create, "%s%s", i ? ", " : "", column ? column : "");
    g_string_append(insert, i ? ", ?" : "?");
    sqlite3_free(column);
  }
  connection->trusts = TRUE;
  if (sqlite3_exec(connection->database, g_string_append(create, " LIMIT 0")->str, NULL, NULL,
                   NULL) == SQLITE_OK)
    sqlite3_prepare_v2(connection->database, g_string_append_c(insert, ')')->str, -1, &inserting,
                       NULL);
  connection->trusts = FALSE;
  return inserting;
}

gboolean
skew_connection_store(SkewConnection *connection, sqlite3_stmt *statement, const char *name,
                      GError **error)
{
  int n_columns = sqlite3_column_count(statement);
  g_autofree SkewColumn *columns = g_new0(SkewColumn, n_columns);

  for (int i = 0; i < n_columns; i++)
    columns[i].name = sqlite3_column_name(statement, i);
  g_autoptr(sqlite3_stmt) insert = create_table(connection, name, columns, n_columns);
  int status = insert ? sqlite3_step(statement) : SQLITE_ERROR;

  while (status == SQLITE_ROW) {
    for (int i = 0; i < n_columns; i++)
      sqlite3_bind_value(insert, i + 1, sqlite3_column_value(statement, i));
    if (sqlite3_step(insert) != SQLITE_DONE)
      return skew_connection_fail(connection, error);
    sqlite3_reset(insert);
    status = sqlite3_step(statement);
  }
  return status == SQLITE_DONE || skew_connection_fail(connection, error);
}

gboolean
skew_connection_store_table(SkewConnection *connection, const SkewTable *table, const char *name,
                            GError **error)
{
  g_autoptr(sqlite3_stmt) insert = create_table(connection, name, table->columns, table->n_columns);
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  if (!insert)
    return skew_connection_fail(connection, error);
  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    for (int i = 0; i < (int)table->n_columns; i++) {
      if (!cells[i].filled)
        sqlite3_bind_null(insert, i + 1);
      else if (skew_column_holds_text(table->columns[i].type))
        sqlite3_bind_text(insert, i + 1, cells[i].text, -1, SQLITE_STATIC);
      else if (skew_column_holds_real(table->columns[i].type))
        sqlite3_bind_double(insert, i + 1, cells[i].real);
      else
        sqlite3_bind_int64(insert, i + 1, cells[i].integer);
    }
    if (sqlite3_step(insert) != SQLITE_DONE)
      return skew_connection_fail(connection, error);
    sqlite3_reset(insert);
  }
  return TRUE;
}
