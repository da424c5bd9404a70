#include "cli/sides.h"

#include "base/duration.h"
#include "base/error.h"
#include "cli/correction-options.h"

#include <glib/gi18n.h>

static gboolean
set_time(const char *option, const char *value, gpointer data, GError **error)
{
  SkewSides *sides = data;
  return skew_duration_parse(value, g_str_equal(option, "--from") ? &sides->from_ns : &sides->to_ns,
                             error);
}

void
skew_sides_add_options(SkewSides *sides, GOptionContext *context, gboolean with_region)
{
  GOptionEntry entries[] = {
      {"from", 0, G_OPTION_FLAG_IN_MAIN, G_OPTION_ARG_CALLBACK, set_time,
       N_("Start at this time, such as 1.5s; a corrected time if there is a correction"),
       N_("TIME")},
      {"to", 0, G_OPTION_FLAG_IN_MAIN, G_OPTION_ARG_CALLBACK, set_time, N_("End at this time"),
       N_("TIME")},

      {"corrected", 0, G_OPTION_FLAG_IN_MAIN, G_OPTION_ARG_NONE, &sides->corrected,
       N_("Correct the trace first, as any setting other than a default also does")},
      {"region", 0, G_OPTION_FLAG_IN_MAIN, G_OPTION_ARG_STRING, &sides->region,
       N_("The region whose durations to count (default: all)"), N_("NAME")},
      G_OPTION_ENTRY_NULL};

  if (!with_region)
    entries[G_N_ELEMENTS(entries) - 2] = (GOptionEntry)G_OPTION_ENTRY_NULL;

  *sides = (SkewSides){skew_settings_new(), SKEW_GAP_RULE_DEFAULT, .to_ns = G_MAXINT64};
  skew_part_options_add(&sides->input.part, context, SKEW_PART_OPTIONS_PROCESSES);
  skew_add_option_group(context, "range", N_("Range Options:"),
                        N_("Show only the options that choose events"), entries, sides);
  skew_add_correction_options(context, sides->settings);
  skew_add_gap_options(context, &sides->rule);
}

gboolean
skew_sides_want_correction(const SkewSides *sides)
{
  g_autoptr(SkewSettings) defaults = skew_settings_new();
  defaults->recorded_offsets = sides->settings->recorded_offsets;
  return sides->corrected || !skew_settings_equal(sides->settings, defaults);
}

static gboolean
refuse_order(GError **error)
{
  return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--to must be later than --from."));
}

gboolean
skew_sides_find_scope(SkewSides *sides, GError **error)
{
  SkewScope *scope = &sides->scope;
  *scope = skew_session_get_scope(sides->input.session);
  const SkewTrace *trace = scope->trace;
  const SkewTiming *leading = scope->timings[scope->leading];

  if (sides->to_ns <= MAX(sides->from_ns, 0))
    return refuse_order(error);
  scope->from = skew_ns_to_ticks(MAX(sides->from_ns, 0), trace->ticks_per_second);
  scope->to = sides->to_ns == G_MAXINT64 ? G_MAXINT64
                                         : skew_ns_to_ticks(sides->to_ns, trace->ticks_per_second);
  if (scope->from > leading->end - leading->start) {
    g_autofree char *length =
        skew_duration_dup_text(skew_trace_to_ns(trace, leading->end - leading->start));
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("--from lies beyond the end of “%s”, which lasts %s."), trace->path, length);
  }
  for (guint32 i = trace->regions.len; sides->region && i-- > 0;)
    if (g_str_equal(trace->regions.at[i].name, sides->region))
      scope->region = i;
  return !sides->region || scope->region != SKEW_NONE ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE,
                   _("“%s” has no region named “%s”. “skewscope-cli table profile” lists them."),
                   trace->path, sides->region);
}

gboolean
skew_sides_load(SkewSides *sides, char **paths, gboolean correct, GError **error)
{
  SkewInput *input = &sides->input;

  if (sides->to_ns <= MAX(sides->from_ns, 0))
    return refuse_order(error);
  if (paths[1] && skew_sides_want_correction(sides))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("Give either a corrected trace or correction options, but not both."));
  input->fallback = (SkewPart){.from_ns = MAX(sides->from_ns, 0),
                               .to_ns = sides->to_ns == G_MAXINT64 ? 0 : sides->to_ns};
  if (!skew_input_load(input, paths[0], sides->settings, error) ||
      (paths[1] && !skew_input_compare(input, paths[1], sides->rule, error)) ||
      (!paths[1] && correct && !skew_input_correct(input, sides->settings, sides->rule, error)))
    return FALSE;

  /* Only the range was read, so all of it is shown. */
  if (skew_part_cuts_time(&input->session->trace->part)) {
    sides->from_ns = 0;
    sides->to_ns = G_MAXINT64;
  }
  return skew_sides_find_scope(sides, error);
}

gboolean
skew_sides_require_clocks(const SkewSides *sides, GError **error)
{
  return sides->scope.clocks ||
         skew_fail(
             error, SKEW_ERROR_BAD_VALUE,
             _("No clocks were fitted. Give one trace, and align it by auto, drift or offset."));
}

void
skew_sides_clear(SkewSides *sides)
{
  g_clear_pointer(&sides->settings, skew_settings_free);
  g_clear_pointer(&sides->region, g_free);
  skew_input_clear(&sides->input);
}
