#include "support/queries.h"

SkewQuerySource *
run_new_source(const Run *run, const SkewTiming *timing)
{
  return skew_query_source_new(run->trace, run->causality, timing ? timing : run->trace->original,
                               SKEW_GAP_RULE_DEFAULT, NULL);
}

char *
query_dup_rows(SkewQuery *query, GError *error)
{
  g_autoptr(GOutputStream) out = g_memory_output_stream_new_resizable();

  if (query) {
    skew_query_write(query, SKEW_TABLE_CSV, out, &error);
    skew_query_free(query);
  }
  if (error) {
    char *message = g_strdup(error->message);
    g_error_free(error);
    return message;
  }
  g_assert_true(g_output_stream_write_all(out, "", 1, NULL, NULL, NULL));
  char *rows = strchr(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(out)), '\n') + 1;
  g_auto(GStrv) lines = g_strsplit(g_strchomp(rows), "\n", -1);
  return g_strjoinv("; ", lines);
}

char *
source_dup_rows(const SkewQuerySource *source, const char *sql, const char *arguments)
{
  return source_dup_shown_rows(source, NULL, sql, arguments);
}

char *
source_dup_shown_rows(const SkewQuerySource *source, const guint8 *hides_process, const char *sql,
                      const char *arguments)
{
  g_autoptr(SkewMetricLibrary) library = skew_metric_library_new();
  g_auto(GStrv) list = arguments ? g_strsplit(arguments, " ", -1) : NULL;
  SkewQueryContext context = skew_query_context(source, library);
  GError *error = NULL;

  context.hides_process = hides_process;
  context.arguments = (const char *const *)list;
  SkewQuery *query = skew_query_new(&context, sql, NULL, NULL, &error);
  return query_dup_rows(query, error);
}
