#include "sync/settings.h"

#include "model/duration.h"
#include "model/error.h"

#include <glib/gi18n.h>

static const char *const align_names[] = {"none", "start", NULL};
static const char *const logical_names[] = {"none", "slc", NULL};

SkewSettings *
skew_settings_new(void)
{
  return skew_settings_new_copy(&(SkewSettings){
      .align = SKEW_ALIGN_NONE, .logical = SKEW_LOGICAL_SLC, .forward = TRUE, .backward = TRUE});
}

SkewSettings *
skew_settings_new_copy(const SkewSettings *settings)
{
  return g_memdup2(settings, sizeof *settings);
}

void
skew_settings_free(SkewSettings *settings)
{
  g_free(settings);
}

gboolean
skew_settings_equal(const SkewSettings *a, const SkewSettings *b)
{
  g_autofree char *first = skew_settings_dup_options(a), *second = skew_settings_dup_options(b);
  return g_str_equal(first, second);
}

static gboolean
parse_choice(const char *name, const char *value, const char *const *choices, guint *chosen,
             GError **error)
{
  for (guint i = 0; choices[i]; i++) {
    if (g_str_equal(value, choices[i])) {
      *chosen = i;
      return TRUE;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--%s cannot be “%s”. Choose one of: %s."), name,
                   value, list);
}

static gboolean
parse_minimum(const char *value, gint64 *ns, GError **error)
{
  gint64 parsed;
  if (!skew_duration_parse(value, &parsed, error))
    return FALSE;
  if (parsed < 0)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("A minimum cannot be negative, as “%s” is."),
                     value);
  *ns = parsed;
  return TRUE;
}

gboolean
skew_settings_set_option(SkewSettings *settings, const char *name, const char *value,
                         GError **error)
{
  value = value ? value : "";
  if (g_str_equal(name, "align"))
    return parse_choice(name, value, align_names, &settings->align, error);
  if (g_str_equal(name, "logical"))
    return parse_choice(name, value, logical_names, &settings->logical, error);
  if (g_str_equal(name, "min-delay"))
    return parse_minimum(value, &settings->min_delay_ns, error);
  if (g_str_equal(name, "min-spacing"))
    return parse_minimum(value, &settings->min_spacing_ns, error);
  if (g_str_equal(name, "no-forward"))
    settings->forward = FALSE;
  else if (g_str_equal(name, "no-backward"))
    settings->backward = FALSE;
  else
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no option --%s."), name);
  return TRUE;
}

static void
append_duration(GString *options, const char *name, gint64 ns)
{
  g_autofree char *text = skew_duration_dup_exact(ns);
  if (ns)
    g_string_append_printf(options, " --%s %s", name, text);
}

char *
skew_settings_dup_options(const SkewSettings *settings)
{
  GString *options = g_string_new(NULL);

  g_string_printf(options, "--align %s --logical %s", align_names[settings->align],
                  logical_names[settings->logical]);
  append_duration(options, "min-delay", settings->min_delay_ns);
  append_duration(options, "min-spacing", settings->min_spacing_ns);
  if (!settings->forward)
    g_string_append(options, " --no-forward");
  if (!settings->backward)
    g_string_append(options, " --no-backward");
  return g_string_free(options, FALSE);
}
