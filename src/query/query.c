#include "query/query.h"

#include "base/error.h"
#include "base/text.h"
#include "query/arguments.h"
#include "query/listed-tables.h"
#include "query/sql-text.h"

#include <glib/gi18n.h>
#include <string.h>

#define NO_TABLE "no such table: "

struct SkewQuery {
  SkewConnection *connection;
  sqlite3_stmt *statement;
  gboolean is_done;
  gboolean is_narrowed;
  guint time_column;
  gint64 from_ns, to_ns;
  SkewScopeLimits obeys;
  GPtrArray *arguments, *names;
  GPtrArray *texts; /* of the present row */
};

/* A statement on its way, which may wait for a metric that it uses. */
typedef struct {
  SkewConnection *connection;
  SkewArguments arguments;
  const SkewMetric *wanted; /* what the last attempt lacked */
} Compiling;

SkewQueryContext
skew_query_context(const SkewQuerySource *source, const SkewMetricLibrary *library)
{
  return (SkewQueryContext){
      source, library, 0,
      skew_trace_to_ns(source->trace, source->timing->end - source->timing->start)};
}

static const char *
skip_blanks(const char *sql)
{
  gsize length;
  for (SkewSqlToken token; (token = skew_sql_read_token(sql, &length)); sql += length)
    if (token != SKEW_TOKEN_SPACE && token != SKEW_TOKEN_COMMENT && *sql != ';')
      break;
  return sql;
}

static SkewSqlSpan
get_token_span(const char *sql, gsize start)
{
  gsize length;
  skew_sql_read_token(sql + start, &length);
  return (SkewSqlSpan){start, start + length};
}

/* The first token that spells a name. */
static SkewSqlSpan
find_name(const char *sql, const char *name)
{
  for (SkewSqlSpan span = {0}; sql[span.end];) {
    span = get_token_span(sql, span.end);
    if (span.end - span.start == strlen(name) &&
        g_ascii_strncasecmp(sql + span.start, name, strlen(name)) == 0)
      return span;
  }
  return (SkewSqlSpan){0};
}

/* SQLite knows the place of most faults. The others end with the name that they are about. */
static SkewSqlSpan
locate_fault(sqlite3 *database, const char *sql)
{
  const char *name = strrchr(sqlite3_errmsg(database), ' ');
#if SQLITE_VERSION_NUMBER >= 3038000
  int offset = sqlite3_error_offset(database);
  if (offset >= 0 && (gsize)offset < strlen(sql))
    return get_token_span(sql, offset);
#endif
  return name && name[-1] == ':' ? find_name(sql, name + 1) : (SkewSqlSpan){0};
}

/* The name of the table that the last statement lacked, or NULL. */
static const char *
get_missing_table(sqlite3 *database)
{
  const char *message = sqlite3_errmsg(database);
  return g_str_has_prefix(message, NO_TABLE) && !strchr(message, '-') ? message + strlen(NO_TABLE)
                                                                      : NULL;
}

static gboolean
store_listing(Compiling *compiling, const SkewListing *listing, GError **error)
{
  g_autofree char *name = skew_listing_dup_sql_name(listing);
  g_autoptr(SkewTable) table = skew_listing_make_for_query(listing, compiling->arguments.context,
                                                           compiling->connection->progress, error);

  compiling->arguments.obeys |= listing->obeys & SKEW_LIMITS_OF_EVENTS;
  skew_progress_begin(compiling->connection->progress, _("Running the query"), 0);
  return table && skew_connection_store_table(compiling->connection, table, name, error);
}

/* SQLite would compare a location's name with a number, and quietly find no rows. In `unmatched`,
 * "location" is a name too. */
static gboolean
check_joins(const char *sql, SkewSqlSpan *fault, GError **error)
{
  static const char *const names[] = {"sender_location", "receiver_location", NULL},
                           *const numbers[] = {"from_location", "to_location", "location", NULL};
  gsize start;
  int found = skew_sql_find_comparison(sql, names, numbers, &start);

  if (found < 0 || find_name(sql, "unmatched").end)
    return TRUE;
  *fault = get_token_span(sql, start);
  return skew_fail(error, SKEW_ERROR_BAD_QUERY,
                   _("“%s” is a name, and never equals a location’s number. Use “%s” here."),
                   names[found], numbers[found]);
}

/* Sets either an error or the metric that is wanted if it fails. */
static sqlite3_stmt *
try_compiling(Compiling *compiling, const char *sql, SkewSqlSpan *fault, GError **error)
{
  sqlite3 *database = compiling->connection->database;
  g_autoptr(sqlite3_stmt) statement = NULL;
  const char *rest;

  *fault = (SkewSqlSpan){0};
  compiling->wanted = NULL;
  while (sqlite3_prepare_v2(database, sql, -1, &statement, &rest) != SQLITE_OK) {
    const char *missing = get_missing_table(database);
    /* A metric keeps its name when a later release adds a table of that name. */
    compiling->wanted =
        missing ? skew_metric_library_find(compiling->arguments.context->library, missing) : NULL;
    const SkewListing *listing =
        missing && !compiling->wanted ? skew_listing_find_by_sql_name(missing) : NULL;
    *fault = locate_fault(database, sql);
    if (!listing && !compiling->wanted)
      skew_connection_fail(compiling->connection, error);
    if (!listing || !store_listing(compiling, listing, error))
      return NULL;
    *fault = (SkewSqlSpan){0};
  }
  if (!statement) {
    skew_fail(error, SKEW_ERROR_BAD_QUERY, _("The query is empty."));
  } else if (!sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement)) {
    skew_connection_refuse(error);
  } else if (*skip_blanks(rest)) {
    *fault = get_token_span(sql, skip_blanks(rest) - sql);
    skew_fail(error, SKEW_ERROR_BAD_QUERY,
              _("A query is one statement, and here a second begins."));
  } else if (check_joins(sql, fault, error) &&
             skew_arguments_bind(&compiling->arguments, statement, error)) {
    return g_steal_pointer(&statement);
  }
  return NULL;
}

static gboolean
push_wanted(Compiling *compiling, GError **error)
{
  GPtrArray *metrics = compiling->arguments.metrics;

  for (guint i = 0; i < metrics->len; i++)
    if (g_ascii_strcasecmp(((SkewMetric *)metrics->pdata[i])->name, compiling->wanted->name) == 0)
      return skew_fail(error, SKEW_ERROR_BAD_QUERY, _("The metric “%s” is defined by itself."),
                       compiling->wanted->name);
  g_ptr_array_add(metrics, (gpointer)compiling->wanted);
  return TRUE;
}

/* Evaluates the wanted metric into a table of its name, and before it those that it uses. */
static gboolean
store_wanted(Compiling *compiling, GError **error)
{
  GPtrArray *metrics = compiling->arguments.metrics;
  guint n_outer = metrics->len;
  g_autoptr(GError) cause = NULL;
  SkewSqlSpan fault;

  if (!push_wanted(compiling, error))
    return FALSE;
  while (!cause && metrics->len > n_outer) {
    const SkewMetric *metric = metrics->pdata[metrics->len - 1];
    g_autoptr(sqlite3_stmt) statement = try_compiling(compiling, metric->query, &fault, &cause);
    if (compiling->wanted)
      push_wanted(compiling, &cause);
    else if (statement &&
             skew_connection_store(compiling->connection, statement, metric->name, &cause))
      g_ptr_array_set_size(metrics, (int)metrics->len - 1);
  }
  if (cause && cause->domain != SKEW_ERROR)
    return skew_progress_advance(compiling->connection->progress, 0, error);
  /* Translators: a name and a sentence. */
  return !cause ||
         skew_fail(error, cause->code, _("In the metric “%s”: %s"),
                   ((SkewMetric *)metrics->pdata[metrics->len - 1])->name, cause->message);
}

static void
name_columns(SkewQuery *query)
{
  for (int i = 0; i < sqlite3_column_count(query->statement); i++) {
    const char *given = sqlite3_column_name(query->statement, i);
    g_autofree char *plain = skew_text_dup_printable(given ? given : "");
    char *name = g_strdup(plain);
    for (guint n = 1; g_ptr_array_find_with_equal_func(query->names, name, g_str_equal, NULL);
         n++) {
      g_free(name);
      name = g_strdup_printf("%s:%u", plain, n);
    }
    g_ptr_array_add(query->names, name);
  }
}

static SkewQuery *
new_query(const SkewQueryContext *context, const SkewMetric *metric, const char *sql,
          SkewSqlSpan *fault, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewQuery) query = g_new0(SkewQuery, 1);
  g_autoptr(GPtrArray) metrics = g_ptr_array_new();

  *fault = (SkewSqlSpan){0};
  query->arguments = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  query->names = g_ptr_array_new_with_free_func(g_free);
  query->texts = g_ptr_array_new_with_free_func(g_free);
  query->connection = skew_connection_new(context->source, context->hides_process, progress, error);
  if (!query->connection)
    return NULL;
  if (metric)
    g_ptr_array_add(metrics, (gpointer)metric);

  Compiling compiling = {query->connection, {context, query->arguments, metrics}};
  skew_progress_begin(progress, _("Running the query"), 0);
  while (!(query->statement = try_compiling(&compiling, sql, fault, error)))
    if (!compiling.wanted || !store_wanted(&compiling, error))
      return NULL;
  if (!skew_arguments_check_all_used(&compiling.arguments, error))
    return NULL;
  query->obeys = compiling.arguments.obeys |
                 (query->connection->tables.obey_processes ? SKEW_SCOPE_PROCESSES : 0);
  name_columns(query);
  return g_steal_pointer(&query);
}

SkewQuery *
skew_query_new(const SkewQueryContext *context, const char *sql, SkewSqlSpan *fault,
               SkewProgress *progress, GError **error)
{
  return new_query(context, NULL, sql, fault ? fault : &(SkewSqlSpan){0}, progress, error);
}

SkewQuery *
skew_query_new_for_metric(const SkewQueryContext *context, const SkewMetric *metric,
                          SkewSqlSpan *fault, SkewProgress *progress, GError **error)
{
  return new_query(context, metric, metric->query, fault ? fault : &(SkewSqlSpan){0}, progress,
                   error);
}

void
skew_query_free(SkewQuery *query)
{
  sqlite3_finalize(query->statement);
  g_clear_pointer(&query->connection, skew_connection_free);
  g_ptr_array_unref(query->arguments);
  g_ptr_array_unref(query->names);
  g_ptr_array_unref(query->texts);
  g_free(query);
}

SkewScopeLimits
skew_query_get_obeyed(const SkewQuery *query)
{
  return query->obeys;
}

const char *const *
skew_query_get_arguments(const SkewQuery *query)
{
  return (const char *const *)query->arguments->pdata;
}

const SkewQuerySource *
skew_query_get_source(const SkewQuery *query)
{
  return query->connection->tables.source;
}

guint
skew_query_count_columns(const SkewQuery *query)
{
  return query->names->len;
}

const char *
skew_query_get_column_name(const SkewQuery *query, guint column)
{
  return query->names->pdata[column];
}

gboolean
skew_query_narrow(SkewQuery *query, gint64 from_ns, gint64 to_ns)
{
  query->from_ns = from_ns;
  query->to_ns = to_ns;
  query->is_narrowed =
      g_ptr_array_find_with_equal_func(query->names, "time_ns", g_str_equal, &query->time_column) ||
      g_ptr_array_find_with_equal_func(query->names, "start_ns", g_str_equal, &query->time_column);
  return query->is_narrowed;
}

static gboolean
is_left_out(const SkewQuery *query)
{
  if (!query->is_narrowed)
    return FALSE;
  gint64 ns = sqlite3_column_int64(query->statement, (int)query->time_column);
  return ns < query->from_ns || ns > query->to_ns;
}

gboolean
skew_query_step(SkewQuery *query, GError **error)
{
  /* SQLite would start again. */
  if (query->is_done)
    return FALSE;

  int status = sqlite3_step(query->statement);
  while (status == SQLITE_ROW && is_left_out(query))
    status = sqlite3_step(query->statement);
  g_ptr_array_set_size(query->texts, 0);
  query->is_done = status != SQLITE_ROW;
  if (query->is_done && status != SQLITE_DONE)
    skew_connection_fail(query->connection, error);
  return !query->is_done;
}

static char *
dup_hexadecimal(const guint8 *bytes, int length)
{
  GString *text = g_string_new(NULL);
  for (int i = 0; i < length; i++)
    g_string_append_printf(text, "%02X", bytes[i]);
  return g_string_free(text, FALSE);
}

SkewCell
skew_query_get_cell(SkewQuery *query, guint column, SkewColumnType *type)
{
  sqlite3_value *value = sqlite3_column_value(query->statement, (int)column);
  int given = sqlite3_value_type(value);

  *type = given == SQLITE_FLOAT                          ? SKEW_COLUMN_PRECISE
          : given == SQLITE_TEXT || given == SQLITE_BLOB ? SKEW_COLUMN_TEXT
                                                         : SKEW_COLUMN_INTEGER;
  if (given == SQLITE_NULL)
    return (SkewCell){0};
  if (*type != SKEW_COLUMN_TEXT)
    return given == SQLITE_FLOAT ? SKEW_REAL_CELL(sqlite3_value_double(value))
                                 : SKEW_INTEGER_CELL(sqlite3_value_int64(value));

  const guint8 *bytes =
      given == SQLITE_BLOB ? sqlite3_value_blob(value) : sqlite3_value_text(value);
  char *text = given == SQLITE_BLOB ? dup_hexadecimal(bytes, bytes ? sqlite3_value_bytes(value) : 0)
                                    : skew_text_dup_printable(bytes ? (const char *)bytes : "");
  g_ptr_array_add(query->texts, text);
  return SKEW_TEXT_CELL(text);
}

gboolean
skew_query_write(SkewQuery *query, SkewTableSyntax syntax, GOutputStream *stream, GError **error)
{
  guint n_columns = skew_query_count_columns(query);
  g_autofree SkewColumn *columns = g_new0(SkewColumn, n_columns);
  g_autofree SkewCell *cells = g_new(SkewCell, n_columns);
  g_autoptr(GError) cause = NULL;

  for (guint i = 0; i < n_columns; i++)
    columns[i].name = skew_query_get_column_name(query, i);

  g_auto(SkewRowWriter) writer = skew_row_writer(columns, n_columns, syntax, stream);
  while (skew_query_step(query, &cause)) {
    for (guint i = 0; i < n_columns; i++)
      cells[i] = skew_query_get_cell(query, i, &columns[i].type);
    if (!skew_row_writer_add(&writer, cells, error))
      return FALSE;
  }
  if (!cause)
    return skew_row_writer_finish(&writer, error);
  g_propagate_error(error, g_steal_pointer(&cause));
  return FALSE;
}
