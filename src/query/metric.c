#include "query/metric.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/references.h"
#include "base/text.h"
#include "query/relation.h"

#include <glib/gi18n.h>
#include <math.h>
#include <sqlite3.h>
#include <string.h>

#define MAX_NAME_LENGTH 64

static const struct {
  const char *name, *title;
} types[] = {
    [SKEW_PARAMETER_AUTO] = {"auto", NC_("type of parameter", "Any")},
    [SKEW_PARAMETER_TEXT] = {"text", NC_("type of parameter", "Text")},
    [SKEW_PARAMETER_NUMBER] = {"number", NC_("type of parameter", "Number")},
    [SKEW_PARAMETER_DURATION] = {"duration", NC_("type of parameter", "Duration")},
    [SKEW_PARAMETER_REGION] = {"region", NC_("type of parameter", "Region")},
};

SkewMetric *
skew_metric_new(const char *name, const char *unit, const char *description, const char *query)
{
  SkewMetric *metric = g_atomic_rc_box_new0(SkewMetric);
  *metric = (SkewMetric){g_strdup(name), g_strdup(unit), g_strdup(description), g_strdup(query)};
  return metric;
}

void
skew_metric_add_parameter(SkewMetric *metric, const char *name, SkewParameterType type,
                          const char *description, const char *fallback)
{
  skew_vector_push(&metric->parameters, (SkewParameter){g_strdup(name), type, g_strdup(description),
                                                        g_strdup(fallback)});
}

static void
clear_metric(gpointer data)
{
  SkewMetric *metric = data;
  for (guint32 i = 0; i < metric->parameters.len; i++) {
    g_free(metric->parameters.at[i].name);
    g_free(metric->parameters.at[i].description);
    g_free(metric->parameters.at[i].fallback);
  }
  g_free(metric->parameters.at);
  g_free(metric->name);
  g_free(metric->unit);
  g_free(metric->description);
  g_free(metric->query);
  g_free(metric->path);
  g_free(metric->file_text);
}

SKEW_DEFINE_REFERENCES(SkewMetric, skew_metric, clear_metric)

gboolean
skew_metric_equal(const SkewMetric *a, const SkewMetric *b)
{
  gboolean same = g_str_equal(a->name, b->name) && g_str_equal(a->unit, b->unit) &&
                  g_str_equal(a->description, b->description) && g_str_equal(a->query, b->query) &&
                  a->parameters.len == b->parameters.len;

  for (guint32 i = 0; same && i < a->parameters.len; i++) {
    const SkewParameter *p = &a->parameters.at[i], *q = &b->parameters.at[i];
    same = g_str_equal(p->name, q->name) && p->type == q->type &&
           g_str_equal(p->description, q->description) && g_str_equal(p->fallback, q->fallback);
  }
  return same;
}

static gboolean
has_slices(const SkewTrace *trace)
{
  for (guint32 i = 0; i < trace->locations.len; i++)
    if (trace->locations.at[i].levels.len)
      return TRUE;
  return FALSE;
}

gboolean
skew_metric_suits(const SkewMetric *metric, const SkewTrace *trace)
{
  for (guint32 i = 0; metric->is_shipped && i < metric->parameters.len; i++)
    if (metric->parameters.at[i].type == SKEW_PARAMETER_REGION && !has_slices(trace))
      return FALSE;
  return !metric->needs_io || skew_trace_has_io(trace);
}

const SkewParameter *
skew_metric_find_parameter(const SkewMetric *metric, const char *name)
{
  for (guint32 i = 0; i < metric->parameters.len; i++)
    if (g_str_equal(metric->parameters.at[i].name, name))
      return &metric->parameters.at[i];
  return NULL;
}

gboolean
skew_metric_check_name(const char *name, GError **error)
{
  if (!g_ascii_isalpha(*name) || strlen(name) > MAX_NAME_LENGTH ||
      name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("A name starts with a letter, and has up to 64 letters from a to z, digits "
                       "and underscores, as in “time_per_step”."));
  if (skew_relation_find(name) || sqlite3_keyword_check(name, (int)strlen(name)) ||
      g_ascii_strncasecmp(name, "sqlite_", strlen("sqlite_")) == 0)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("The name “%s” already has a meaning in queries."), name);
  return TRUE;
}

const char *
skew_parameter_type_get_name(SkewParameterType type)
{
  return types[type].name;
}

const char *
skew_parameter_type_get_title(SkewParameterType type)
{
  return g_dpgettext2(NULL, "type of parameter", types[type].title);
}

char *
skew_dup_quantity_text(double value, const char *unit)
{
  double size = fabs(value);
  const char *sign = value < 0 ? "−" : "";

  if (size < 0x1p62 && g_str_equal(unit, "ns"))
    return skew_duration_dup_text(llround(value));
  if (size < 0x1p62 && (g_str_equal(unit, "bytes") || g_str_equal(unit, "bytes/s"))) {
    g_autofree char *bytes =
        g_str_equal(unit, "bytes") ? g_format_size(llround(size)) : skew_text_dup_rate(size);
    return g_strconcat(sign, bytes, NULL);
  }
  return g_strdup_printf(size >= 1000 && size < 1e15 ? "%s%'.0f%s%s" : "%s%.3g%s%s", sign, size,
                         *unit ? " " : "", unit);
}
