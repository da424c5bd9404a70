/* One SQL statement that reads a source's relations, and metrics as if they were tables. It cannot
 * write, attach or load anything. A query belongs to one thread at a time, and all of this may take
 * long. */
#pragma once

#include "analysis/table/scope.h"
#include "analysis/table/table-text.h"
#include "query/context.h"

/* For the whole run and all processes. */
SkewQueryContext skew_query_context(const SkewQuerySource *source,
                                    const SkewMetricLibrary *library);

typedef struct SkewQuery SkewQuery;

/* The bytes of the SQL that an error is about; empty if that is not known. */
typedef struct {
  gsize start, end;
} SkewSqlSpan;

/* Compiles it, and evaluates the metrics that it uses. A fault gives SKEW_ERROR_BAD_QUERY, and sets
 * `fault` unless that is NULL. The query keeps what it needs of the context. */
SkewQuery *skew_query_new(const SkewQueryContext *context, const char *sql, SkewSqlSpan *fault,
                          SkewProgress *progress, GError **error);
/* The same for a metric, with its parameters' types and fallbacks. */
SkewQuery *skew_query_new_for_metric(const SkewQueryContext *context, const SkewMetric *metric,
                                     SkewSqlSpan *fault, SkewProgress *progress, GError **error);
void skew_query_free(SkewQuery *query);

/* The range if it, or a metric that it uses, has :from or :to or a table that is made for them; and
 * the processes if it reads a table that lacks the hidden ones. */
SkewScopeLimits skew_query_get_obeyed(const SkewQuery *query);
/* The values that all other parameters got, as "name=value" and NULL-terminated. */
const char *const *skew_query_get_arguments(const SkewQuery *query);

guint skew_query_count_columns(const SkewQuery *query);
/* Printable, and unique among its columns. */
const char *skew_query_get_column_name(const SkewQuery *query, guint column);

/* Leaves out the rows whose time_ns, or else start_ns, lies outside a range. FALSE if it has
 * neither column. */
gboolean skew_query_narrow(SkewQuery *query, gint64 from_ns, gint64 to_ns);

/* Goes to the next row. FALSE without an error after the last. */
gboolean skew_query_step(SkewQuery *query, GError **error);
/* In SQL each value has its own `type`: INTEGER, PRECISE or TEXT. Text is printable, and lives
 * until the next step. */
SkewCell skew_query_get_cell(SkewQuery *query, guint column, SkewColumnType *type);

/* Writes all rows as they come. */
gboolean skew_query_write(SkewQuery *query, SkewTableSyntax syntax, GOutputStream *stream,
                          GError **error);

const SkewQuerySource *skew_query_get_source(const SkewQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewQuery, skew_query_free)
