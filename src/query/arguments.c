#include "query/arguments.h"

#include "base/duration.h"
#include "base/error.h"
#include "query/busiest-region.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

/* The value of the last "name=value" with that name, or NULL. */
static const char *
find_value(const char *const *list, guint length, const char *name)
{
  for (guint i = length; i-- > 0;)
    if (g_str_has_prefix(list[i], name) && list[i][strlen(name)] == '=')
      return list[i] + strlen(name) + 1;
  return NULL;
}

static guint
count_given(const SkewQueryContext *context)
{
  return context->arguments ? g_strv_length((GStrv)context->arguments) : 0;
}

static gboolean
check_region(const SkewTrace *trace, const char *name, GError **error)
{
  for (guint32 i = 0; i < trace->regions.len; i++)
    if (g_str_equal(trace->regions.at[i].name, name))
      return TRUE;
  return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” has no region named “%s”."), trace->path,
                   name);
}

static gboolean
bind_number(sqlite3_stmt *statement, int index, const char *text)
{
  g_autofree char *plain = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
  char *end;
  gint64 whole;

  if (g_ascii_string_to_signed(plain, 10, G_MININT64, G_MAXINT64, &whole, NULL))
    return sqlite3_bind_int64(statement, index, whole) == SQLITE_OK;
  double number = g_ascii_strtod(plain, &end);
  return end != plain && !*end && isfinite(number) &&
         sqlite3_bind_double(statement, index, number) == SQLITE_OK;
}

static gboolean
bind_duration(sqlite3_stmt *statement, int index, const char *text, GError **error)
{
  gint64 ns;
  if (!skew_duration_parse(text, &ns, error))
    return FALSE;
  sqlite3_bind_int64(statement, index, ns);
  return TRUE;
}

static gboolean
bind_value(const SkewTrace *trace, sqlite3_stmt *statement, int index, SkewParameterType type,
           const char *text, GError **error)
{
  if (type == SKEW_PARAMETER_NUMBER)
    return bind_number(statement, index, text) ||
           skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” is not a number."), text);
  if (type == SKEW_PARAMETER_DURATION)
    return bind_duration(statement, index, text, error);
  if (type == SKEW_PARAMETER_REGION && !check_region(trace, text, error))
    return FALSE;
  if (type != SKEW_PARAMETER_AUTO ||
      !(bind_number(statement, index, text) || bind_duration(statement, index, text, NULL)))
    sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
  return TRUE;
}

static gboolean
bind_parameter(SkewArguments *arguments, sqlite3_stmt *statement, int index, const char *name,
               GError **error)
{
  const SkewQueryContext *context = arguments->context;
  const char *value = find_value(context->arguments, count_given(context), name);
  SkewParameterType type = SKEW_PARAMETER_AUTO;

  for (guint i = 0; i < arguments->metrics->len; i++) {
    const SkewParameter *parameter = skew_metric_find_parameter(arguments->metrics->pdata[i], name);
    if (parameter && parameter->type != SKEW_PARAMETER_AUTO)
      type = parameter->type;
    if (parameter && !(value && *value))
      value = parameter->fallback;
  }
  if (type == SKEW_PARAMETER_REGION && !(value && *value)) {
    if (!arguments->busiest_region)
      arguments->busiest_region = skew_find_busiest_region(context);
    if (!(value = arguments->busiest_region))
      return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                       _("The parameter “%s” needs a region, and the trace has none."), name);
  }
  if (!value || (!*value && type != SKEW_PARAMETER_TEXT))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("The parameter “%s” needs a value."), name);
  if (!find_value((const char *const *)arguments->used->pdata, arguments->used->len, name))
    g_ptr_array_add(arguments->used, g_strconcat(name, "=", value, NULL));

  g_autoptr(GError) cause = NULL;
  return bind_value(context->source->trace, statement, index, type, value, &cause) ||
         /* Translators: a name and a sentence. */
         skew_fail(error, cause->code, _("Parameter “%s”: %s"), name, cause->message);
}

gboolean
skew_arguments_bind(SkewArguments *arguments, sqlite3_stmt *statement, GError **error)
{
  for (int index = 1; index <= sqlite3_bind_parameter_count(statement); index++) {
    const char *name = sqlite3_bind_parameter_name(statement, index);
    if (!name || *name++ == '?')
      return skew_fail(error, SKEW_ERROR_BAD_QUERY, _("A parameter needs a name, as in “:limit”."));
    if (g_str_equal(name, "from") || g_str_equal(name, "to")) {
      arguments->obeys |= SKEW_SCOPE_RANGE;
      sqlite3_bind_int64(statement, index,
                         *name == 'f' ? arguments->context->from_ns : arguments->context->to_ns);
    } else if (!bind_parameter(arguments, statement, index, name, error)) {
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
skew_arguments_check_all_used(const SkewArguments *arguments, GError **error)
{
  for (guint i = 0; i < count_given(arguments->context); i++) {
    const char *given = arguments->context->arguments[i];
    g_autofree char *name = g_strndup(given, strcspn(given, "="));
    if (!given[strlen(name)])
      return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” is not of the form NAME=VALUE."),
                       given);
    if (!find_value((const char *const *)arguments->used->pdata, arguments->used->len, name))
      return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no parameter “%s”."), name);
  }
  return TRUE;
}
