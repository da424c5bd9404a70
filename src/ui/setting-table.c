#include "ui/setting-table.h"

#include "model/duration.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIELD(field) G_STRUCT_OFFSET(SkewSettingValues, field)

static const SkewSettingChoice alignments[] = {
    {SKEW_ALIGN_NONE, N_("None")},
    {SKEW_ALIGN_START, N_("Starts (weak synchronization)")},
    {0},
};

static const SkewSettingChoice logical_clocks[] = {
    {SKEW_LOGICAL_NONE, N_("None")},
    {SKEW_LOGICAL_SLC, N_("Simple Logical Clock")},
    {0},
};

static gboolean
has_logical_clock(const SkewSettings *settings)
{
  return settings->logical != SKEW_LOGICAL_NONE;
}

static const SkewSetting table[] = {
    {"align", N_("Settings"), N_("Alignment"),
     N_("Moves each clock as a whole, before the logical clock runs"), SKEW_SETTING_CHOICE,
     FIELD(settings.align), alignments},
    {"logical", NULL, N_("Logical Clock"),
     N_("Moves single events until nothing happens before its cause"), SKEW_SETTING_CHOICE,
     FIELD(settings.logical), logical_clocks},
    {"min-delay", NULL, N_("Minimum Delay"),
     N_("The least time from a send to its receive, such as 1.5us"), SKEW_SETTING_DURATION,
     FIELD(settings.min_delay_ns), NULL, has_logical_clock},
    {"min-spacing", NULL, N_("Minimum Spacing"),
     N_("The least time between neighbouring events, such as 10ns"), SKEW_SETTING_DURATION,
     FIELD(settings.min_spacing_ns), NULL, has_logical_clock},
    {"forward", NULL, N_("Forward Amortization"),
     N_("The events after a moved receive move with it"), SKEW_SETTING_SWITCH,
     FIELD(settings.forward), NULL, has_logical_clock},
    {"backward", NULL, N_("Backward Amortization"),
     N_("The events before a moved receive follow it as far as their messages allow"),
     SKEW_SETTING_SWITCH, FIELD(settings.backward), NULL, has_logical_clock},
    {"gap-length", N_("Gap Thresholds"), N_("Added Time"),
     N_("An interval is a gap if the correction lengthened it by more than both thresholds"),
     SKEW_SETTING_DURATION, FIELD(gap_rule.min_ns)},
    {"gap-percent", NULL, N_("Added Share"), N_("In percent of the interval’s recorded length"),
     SKEW_SETTING_PERCENT, FIELD(gap_rule.min_percent)},
};

const SkewSetting *
skew_setting_get(guint index)
{
  return index < G_N_ELEMENTS(table) ? &table[index] : NULL;
}

char *
skew_setting_dup_text(const SkewSetting *setting, const SkewSettingValues *values)
{
  if (setting->kind == SKEW_SETTING_DURATION)
    return skew_duration_dup_exact(G_STRUCT_MEMBER(gint64, values, setting->offset));
  return g_strdup_printf("%.15g%%", G_STRUCT_MEMBER(double, values, setting->offset));
}

static gboolean
parse_duration(const SkewSetting *setting, const char *text, SkewSettingValues *values,
               GError **error)
{
  /* The engine knows the limits of its own settings. */
  if (setting->offset < FIELD(gap_rule))
    return skew_settings_set_option(&values->settings, setting->name, text, error);

  gint64 ns;
  if (!skew_duration_parse(text, &ns, error))
    return FALSE;
  if (ns < 0)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("A threshold cannot be negative."));
  G_STRUCT_MEMBER(gint64, values, setting->offset) = ns;
  return TRUE;
}

static gboolean
parse_percent(const SkewSetting *setting, const char *text, SkewSettingValues *values,
              GError **error)
{
  g_autofree char *number = g_strdelimit(g_strdup(text), ",", '.');
  char *rest;
  double percent = g_ascii_strtod(number, &rest);
  gboolean has_digits = rest > number;
  g_strstrip(rest);
  if (!has_digits || !(*rest == '\0' || g_str_equal(rest, "%")) || !isfinite(percent) ||
      percent < 0)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("Type a percentage of 0 or more, such as 1.5."));
  G_STRUCT_MEMBER(double, values, setting->offset) = percent;
  return TRUE;
}

gboolean
skew_setting_parse(const SkewSetting *setting, const char *text, SkewSettingValues *values,
                   GError **error)
{
  return setting->kind == SKEW_SETTING_DURATION ? parse_duration(setting, text, values, error)
                                                : parse_percent(setting, text, values, error);
}
