/* The commands `query` and `metric`. */
#include "query/query.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/sides.h"
#include "cli/terminal.h"
#include "query/metric-file.h"
#include "query/relation.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

typedef struct {
  gboolean json;
  GStrv arguments, files;
  SkewSides sides;
  SkewMetricLibrary *library;
} Asking;

static void
clear_asking(Asking *asking)
{
  g_strfreev(asking->arguments);
  g_strfreev(asking->files);
  skew_sides_clear(&asking->sides);
  g_clear_pointer(&asking->library, skew_metric_library_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Asking, clear_asking)

static GOptionContext *
new_options(Asking *asking, const char *operands, const char *summary, const char *epilogue)
{
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &asking->json,
       N_("Print a JSON array with an object for each row")},
      {"param", 'p', 0, G_OPTION_ARG_STRING_ARRAY, &asking->arguments,
       N_("Give a parameter its value; may be repeated"), N_("NAME=VALUE")},
      {"metric-file", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asking->files,
       N_("Know the metric in this file too; may be repeated"), N_("FILE")},
      G_OPTION_ENTRY_NULL};
  GOptionContext *context = skew_command_new_options(operands, summary, epilogue, entries);

  skew_sides_add_options(&asking->sides, context, FALSE);
  asking->sides.input.use = SKEW_USE_CORRECT;
  return context;
}

/* Returns the metric, which the library keeps. */
static const SkewMetric *
add_file(Asking *asking, const char *path, GError **error)
{
  g_autoptr(SkewMetric) metric = skew_metric_read(path, error);
  if (!metric)
    return NULL;
  g_autoptr(SkewMetricLibrary) old = asking->library;
  asking->library = skew_metric_library_new_with(old, metric);
  return skew_metric_library_find(asking->library, metric->name);
}

static gboolean
complete_library(Asking *asking, GError **error)
{
  for (guint i = 0; i < asking->library->problems->len; i++)
    g_printerr(_("warning: A metric is left out. %s\n"),
               (char *)asking->library->problems->pdata[i]);
  for (char **path = asking->files; path && *path; path++)
    if (!add_file(asking, *path, error))
      return FALSE;
  return TRUE;
}

static gsize
measure_width(const char *text)
{
  gsize width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width +=
        g_unichar_iswide(g_utf8_get_char(text)) ? 2 : !g_unichar_iszerowidth(g_utf8_get_char(text));
  return width;
}

/* Adds the line of the fault to an error, with a mark under it. */
static void
point_at(GError *error, const char *sql, SkewSqlSpan fault)
{
  const char *start = sql + fault.start;

  if (fault.start == fault.end || error->domain != SKEW_ERROR)
    return;
  while (start > sql && start[-1] != '\n')
    start--;
  g_autofree char *raw_line = g_strndup(start, strcspn(start, "\n"));
  g_autofree char *raw_before = g_strndup(start, sql + fault.start - start);
  g_autofree char *raw_token =
      g_strndup(sql + fault.start, MIN(fault.end - fault.start, strcspn(sql + fault.start, "\n")));
  g_autofree char *line = skew_text_dup_printable(raw_line),
                  *before = skew_text_dup_printable(raw_before),
                  *token = skew_text_dup_printable(raw_token);
  g_autofree char *mark = g_strnfill(measure_width(token), '^'), *message = error->message;
  error->message =
      g_strdup_printf("%s\n  %s\n  %*s%s", message, line, (int)measure_width(before), "", mark);
}

static gboolean
narrows(const SkewSides *sides)
{
  return sides->from_ns > 0 || sides->to_ns < G_MAXINT64;
}

static gboolean
print_rows(SkewQuery *query, gboolean json, GError **error)
{
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);

  if (isatty(STDOUT_FILENO))
    skew_terminal_clear();
  return skew_query_write(query, json ? SKEW_TABLE_JSON : SKEW_TABLE_CSV, out, error);
}

/* Says which values were not the user's, such as a region that was chosen. */
static void
print_arguments(const Asking *asking, const SkewQuery *query)
{
  for (const char *const *used = skew_query_get_arguments(query); *used; used++) {
    g_autofree char *text = skew_text_dup_printable(*used);
    if (asking->arguments && g_strv_contains((const char *const *)asking->arguments, *used))
      continue;
    skew_terminal_clear();
    g_printerr(_("note: Using --param %s\n"), text);
  }
}

/* `metric` is NULL for a plain query. */
static gboolean
answer(Asking *asking, char **paths, const char *sql, const SkewMetric *metric, GError **error)
{
  SkewSides *sides = &asking->sides;
  g_autoptr(GError) cause = NULL;
  SkewSqlSpan fault;

  if (!skew_sides_load(sides, paths, skew_sides_want_correction(sides), error))
    return FALSE;

  g_autoptr(SkewQuerySource) source = skew_query_source_new(
      sides->scope.trace, sides->scope.causality, sides->scope.timings[sides->scope.leading],
      sides->rule, sides->input.session->correction);
  SkewQueryContext context = skew_query_context(source, asking->library);
  context.from_ns = sides->from_ns;
  context.to_ns = MIN(context.to_ns, sides->to_ns);
  context.arguments = (const char *const *)asking->arguments;

  SkewProgress *progress = skew_terminal_get_progress();
  g_autoptr(SkewQuery) query =
      metric ? skew_query_new_for_metric(&context, metric, &fault, progress, &cause)
             : skew_query_new(&context, sql, &fault, progress, &cause);
  if (!query) {
    point_at(cause, sql, fault);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
  }
  if (narrows(sides) && !(skew_query_get_obeyed(query) & SKEW_SCOPE_RANGE) &&
      !(metric && skew_query_narrow(query, context.from_ns, context.to_ns)))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("--from and --to would change nothing, as the query has no :from or :to."));
  print_arguments(asking, query);
  return print_rows(query, asking->json, error);
}

static char *
dup_schema(void)
{
  GString *text = g_string_new(_("Tables:"));
  const SkewRelation *relation;

  for (guint i = 0; (relation = skew_relation_get(i)); i++) {
    gsize line = text->len;
    g_string_append_printf(text, "\n  %-12s", relation->name);
    for (guint column = 0; column < relation->n_columns; column++) {
      if (text->len - line + strlen(relation->columns[column].name) > 78) {
        line = text->len;
        g_string_append_printf(text, "\n%14s", "");
      }
      g_string_append_printf(text, " %s", relation->columns[column].name);
    }
  }
  g_string_append_printf(
      text, "\n\n%s", _("So is any other of “skewscope-cli table”, with “_” for “-” in its name."));
  return g_string_free(text, FALSE);
}

/* A query that opens with a comment is no option. A leading blank says so. */
static void
shield_comments(GStrv arguments)
{
  for (char **at = arguments; *at; at++) {
    g_autofree char *old = NULL;
    if (g_str_has_prefix(*at, "--") && (*at)[strcspn(*at, "= \n")] != '=' && strchr(*at, '\n')) {
      old = *at;
      *at = g_strconcat(" ", old, NULL);
    }
  }
}

SkewExit
skew_command_query(GStrv *arguments, GError **error)
{
  g_auto(Asking) asking = {.library = skew_metric_library_load()};
  g_autofree char *schema = dup_schema();
  g_autoptr(GOptionContext) context = new_options(
      &asking, "TRACE [CORRECTED] SQL",
      N_("Runs a query in SQLite’s SQL, and prints its rows as CSV with a header. It sees the\n"
         "recorded times unless CORRECTED, --corrected or a non-default setting is given.\n"
         ":from and :to stand for --from and --to, and a metric can be used as a table."),
      schema);

  shield_comments(*arguments);
  if (!skew_command_parse(context, arguments, 2, 3, error) || !complete_library(&asking, error))
    return SKEW_EXIT_FAILED;
  guint last = g_strv_length(*arguments) - 1;
  char *paths[] = {(*arguments)[1], last > 2 ? (*arguments)[2] : NULL};
  return answer(&asking, paths, (*arguments)[last], NULL, error) ? SKEW_EXIT_DONE
                                                                 : SKEW_EXIT_FAILED;
}

static char *
dup_metric_list(const SkewMetricLibrary *library)
{
  GString *text = g_string_new(_("Metrics:"));

  for (guint i = 0; i < library->metrics->len; i++) {
    const SkewMetric *metric = library->metrics->pdata[i];
    g_string_append_printf(text, "\n  %s [%s]\n      %s", metric->name, metric->unit,
                           metric->description);
    for (guint32 k = 0; k < metric->parameters.len; k++)
      g_string_append_printf(text, "\n      -p %s=…  %s", metric->parameters.at[k].name,
                             metric->parameters.at[k].description);
  }
  return g_string_free(text, FALSE);
}

static const SkewMetric *
find_metric(Asking *asking, const char *name, GError **error)
{
  if (strpbrk(name, "./"))
    return add_file(asking, name, error);

  const SkewMetric *metric = skew_metric_library_find(asking->library, name);
  g_autofree char *list = dup_metric_list(asking->library);
  if (!metric)
    skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no metric “%s”.\n%s"), name, list);
  return metric;
}

SkewExit
skew_command_metric(GStrv *arguments, GError **error)
{
  g_auto(Asking) asking = {.library = skew_metric_library_load()};
  g_autofree char *list = dup_metric_list(asking.library);
  g_autoptr(GOptionContext) context = new_options(
      &asking, "NAME TRACE [CORRECTED]",
      N_("Evaluates a metric, and prints its rows as CSV with a header. NAME may also be a\n"
         ".metric file. It sees the recorded times unless CORRECTED, --corrected or a\n"
         "non-default setting is given."),
      list);

  if (!skew_command_parse(context, arguments, 2, 3, error) || !complete_library(&asking, error))
    return SKEW_EXIT_FAILED;
  const SkewMetric *metric = find_metric(&asking, (*arguments)[1], error);
  return metric && answer(&asking, *arguments + 2, metric->query, metric, error) ? SKEW_EXIT_DONE
                                                                                 : SKEW_EXIT_FAILED;
}
