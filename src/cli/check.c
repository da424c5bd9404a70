#include "cli/command.h"
#include "cli/report.h"
#include "model/plain-locale.h"

#include <glib/gi18n.h>

static void
add_part(SkewReport *report, const SkewTrace *trace, gboolean json)
{
  g_autoptr(SkewPlainLocale) plain = json ? skew_plain_locale_enter() : NULL;
  g_autofree char *text = skew_part_is_whole(&trace->part)
                              ? NULL
                              : skew_part_dup_text(&trace->part, trace->n_whole_processes);

  skew_report_add_text(report, "part", _("Part"), text);
}

SkewExit
skew_command_check(GStrv *arguments, GError **error)
{
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print one JSON object")}, G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE",
      N_("Counts the places where a trace contradicts itself: receives before their sends,\n"
         "collectives that end too early, and time that steps back."),
      N_("The exit status is 0 if the trace is consistent, 1 if it is not, and 2 on an error."),
      entries);
  g_auto(SkewInput) input = {SKEW_USE_CHECK};

  skew_part_options_add(&input.part, context, SKEW_PART_OPTIONS_ALL);
  if (!skew_command_parse(context, arguments, 1, 1, error) ||
      !skew_input_load(&input, (*arguments)[1], NULL, error))
    return SKEW_EXIT_FAILED;

  const SkewTrace *trace = input.trace;
  const SkewCausality *causality = input.causality;
  SkewCheck check = skew_check(trace, causality, trace->original);
  gboolean consistent = skew_check_is_consistent(&check);
  g_autoptr(SkewReport) report = skew_report_new(json);

  skew_report_add_text(report, "trace", _("Trace"), trace->path);
  add_part(report, trace, json);
  skew_report_add_text(report, "format", NULL, trace->format);
  skew_report_add_text(report, "creator", _("Recorded by"), trace->creator);
  skew_report_add_text(report, "corrected_by", _("Corrected by"), trace->corrected_by);
  skew_report_add_number(report, "hosts", _("Hosts"), trace->hosts.len);
  skew_report_add_number(report, "processes", _("Processes"), trace->processes.len);
  skew_report_add_number(report, "locations", _("Locations"), trace->locations.len);
  skew_report_add_number(report, "events", _("Events"), (gint64)trace->n_events);
  skew_report_add_number(report, "run_time_ns", _("Run time"),
                         skew_trace_to_ns(trace, trace->original->end - trace->original->start));
  skew_report_add_number(report, "messages", _("Messages"), causality->n_messages);
  skew_report_add_number(report, "ambiguous_messages", _("  ambiguous"), causality->n_ambiguous);
  skew_report_add_number(report, "unmatched_sends", _("Unmatched sends"),
                         (gint64)causality->n_unmatched_sends);
  skew_report_add_number(report, "unmatched_receives", _("Unmatched receives"),
                         (gint64)causality->n_unmatched_receives);
  skew_report_add_number(report, "collectives", _("Collectives"), causality->collectives.len);
  skew_report_add_check(report, &check);
  skew_report_add_notices(report, &causality->notices);
  skew_report_add_sentence(
      report, !consistent ? _("The trace is not consistent. “skewscope-cli sync” corrects it.")
              : skew_part_is_whole(&trace->part) ? _("The trace is consistent.")
                                                 : _("This part of the trace is consistent."));
  skew_report_print(report);
  return consistent ? SKEW_EXIT_DONE : SKEW_EXIT_INCONSISTENT;
}
