#include "cli/part-options.h"

#include "base/duration.h"
#include "cli/terminal.h"

#include <glib/gi18n.h>

void
skew_part_options_add(SkewPartOptions *options, GOptionContext *context, SkewPartOptionSet set)
{
  GOptionEntry entries[] = {
      {"processes", 0, 0, G_OPTION_ARG_STRING, &options->processes,
       N_("Read only these processes, such as 0-15,32"), N_("LIST")},
      {"from", 0, 0, G_OPTION_ARG_STRING, &options->from,
       N_("Read only from this time on, such as 1.5s"), N_("TIME")},
      {"to", 0, 0, G_OPTION_ARG_STRING, &options->to, N_("Read only up to this time"), N_("TIME")},
      G_OPTION_ENTRY_NULL};

  for (guint i = 0; set == SKEW_PART_OPTIONS_HIDDEN && entries[i].long_name; i++)
    entries[i].flags = G_OPTION_FLAG_HIDDEN;
  if (set == SKEW_PART_OPTIONS_PROCESSES)
    entries[1] = (GOptionEntry)G_OPTION_ENTRY_NULL;
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

gboolean
skew_part_options_parse(const SkewPartOptions *options, SkewPart *part, GError **error)
{
  return skew_part_parse(part, options->processes, options->from, options->to, error);
}

void
skew_part_options_clear(SkewPartOptions *options)
{
  g_clear_pointer(&options->processes, g_free);
  g_clear_pointer(&options->from, g_free);
  g_clear_pointer(&options->to, g_free);
}

static void
append_examples(GString *text, const SkewOutline *outline)
{
  SkewPart processes = skew_outline_suggest_processes(outline),
           time = skew_outline_suggest_time(outline);
  g_autofree char *list = skew_part_dup_processes(&processes),
                  *to = skew_duration_dup_exact(time.to_ns);
  g_autofree char *duration = skew_duration_dup_text(outline->duration_ns);

  g_string_append_c(text, '\n');
  g_string_append_printf(text,
                         ngettext("It has %u process and lasts about %s.",
                                  "It has %u processes and lasts about %s.", outline->n_processes),
                         outline->n_processes, duration);
  g_string_append_printf(text, " %s",
                         processes.n_ranges && time.to_ns ? _("Either of these should fit:")
                         : processes.n_ranges || time.to_ns
                             ? _("This should fit:")
                             : _("Even one of its processes may not fit."));
  if (processes.n_ranges)
    g_string_append_printf(text, "\n  --processes %s", list);
  if (time.to_ns)
    g_string_append_printf(text, "\n  --from 0 --to %s", to);
}

void
skew_offer_parts(GError *refusal, const char *path, const SkewImportOptions *options)
{
  GString *text = g_string_new(refusal->message);
  SkewOutline outline;

  g_string_append_printf(
      text, "\n%s",
      _("You can check, compare, tabulate, render or view a part of it: some processes\n"
        "(--processes) or a range of time (--from, --to). Only sync and convert need all of it."));
  if (!options->is_lean)
    g_string_append_printf(
        text, "\n%s",
        _("For OTF2, check, sync to OTF2 and table clocks can work on disk instead."));
  if (skew_import_outline(path, options->use, &outline, skew_terminal_get_progress(), NULL))
    append_examples(text, &outline);
  g_free(refusal->message);
  refusal->message = g_string_free(text, FALSE);
}
