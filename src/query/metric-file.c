#include "query/metric-file.h"

#include "model/error.h"
#include "model/key-file.h"
#include "model/text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>

#define GROUP "Skewscope Metric"
#define PARAMETER_PREFIX "Parameter "
#define VERSION 1

/* For showing; an absent one is empty. */
static char *
dup_words(const SkewKeyFile *file, const char *group, const char *key, GError **error)
{
  g_autofree char *text = skew_key_file_dup_text(file, group, key, "", error);
  return text ? skew_text_dup_printable(text) : NULL;
}

static gboolean
read_parameter(const SkewKeyFile *file, const char *group, SkewMetric *metric, GError **error)
{
  g_autofree char *name = NULL, *description = NULL, *fallback = NULL;
  SkewParameterType type = 0;

  if (!g_str_has_prefix(group, PARAMETER_PREFIX))
    return skew_key_file_fail(file, group, NULL, error,
                              _("A further group must be named “[Parameter NAME]”."));
  if (!skew_key_file_check_keys(file, group,
                                (const char *[]){"Type", "Description", "Default", NULL}, error) ||
      !(name = skew_key_file_dup_verbatim(file, group, "Type", "auto", error)) ||
      !(description = dup_words(file, group, "Description", error)) ||
      !(fallback = dup_words(file, group, "Default", error)))
    return FALSE;
  while (type < SKEW_N_PARAMETER_TYPES &&
         g_ascii_strcasecmp(name, skew_parameter_type_get_name(type)) != 0)
    type++;
  if (type == SKEW_N_PARAMETER_TYPES)
    return skew_key_file_fail(
        file, group, "Type", error,
        /* Translators: the types stay as they are. */
        _("There is no type “%s”. Choose auto, text, number, duration or region."), name);
  skew_metric_add_parameter(metric, group + strlen(PARAMETER_PREFIX), type, description, fallback);
  return TRUE;
}

SkewMetric *
skew_metric_read(const char *path, GError **error)
{
  static const char *const keys[] = {"Version", "Name", "Unit", "Description", "Query", NULL};
  g_autoptr(SkewKeyFile) file = skew_key_file_load(path, GROUP, VERSION, error);
  g_autofree char *name = NULL, *unit = NULL, *description = NULL, *query = NULL;
  g_autoptr(GError) cause = NULL;

  if (!file || !skew_key_file_check_keys(file, GROUP, keys, error) ||
      !(name = skew_key_file_dup_text(file, GROUP, "Name", NULL, error)) ||
      !(unit = dup_words(file, GROUP, "Unit", error)) ||
      !(description = dup_words(file, GROUP, "Description", error)) ||
      !(query = skew_key_file_dup_text(file, GROUP, "Query", NULL, error)))
    return NULL;
  if (!skew_metric_check_name(name, &cause)) {
    skew_key_file_fail(file, GROUP, "Name", error, "%s", cause->message);
    return NULL;
  }

  g_autoptr(SkewMetric) metric = skew_metric_new(name, unit, description, query);
  g_auto(GStrv) groups = g_key_file_get_groups(file->keys, NULL);
  metric->path = g_strdup(path);
  for (char **group = groups; *group; group++)
    if (!g_str_equal(*group, GROUP) && !read_parameter(file, *group, metric, error))
      return NULL;
  return g_steal_pointer(&metric);
}

gboolean
skew_metric_write(const SkewMetric *metric, const char *path, GError **error)
{
  g_autoptr(GKeyFile) keys = g_key_file_new();
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) cause = NULL;

  g_key_file_set_integer(keys, GROUP, "Version", VERSION);
  g_key_file_set_string(keys, GROUP, "Name", metric->name);
  g_key_file_set_string(keys, GROUP, "Unit", metric->unit);
  g_key_file_set_string(keys, GROUP, "Description", metric->description);
  g_key_file_set_string(keys, GROUP, "Query", metric->query);
  for (guint32 i = 0; i < metric->parameters.len; i++) {
    const SkewParameter *parameter = &metric->parameters.at[i];
    g_autofree char *group = g_strconcat(PARAMETER_PREFIX, parameter->name, NULL);
    g_key_file_set_string(keys, group, "Type", skew_parameter_type_get_name(parameter->type));
    g_key_file_set_string(keys, group, "Description", parameter->description);
    g_key_file_set_string(keys, group, "Default", parameter->fallback);
  }
  if (g_mkdir_with_parents(folder, 0777) == 0 && g_key_file_save_to_file(keys, path, &cause))
    return TRUE;
  return skew_fail(error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), path,
                   cause ? cause->message : g_strerror(errno));
}
