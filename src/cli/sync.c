#include "base/suffix.h"
#include "cli/clock-report.h"
#include "cli/command.h"
#include "cli/correction-options.h"
#include "cli/report.h"
#include "export/export.h"

#include <glib/gi18n.h>

SkewExit
skew_command_sync(GStrv *arguments, GError **error)
{
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print the report as one JSON object")},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE -o OUT", N_("Corrects a trace’s times, writes the result, and reports what changed."),
      N_("In the trace’s own format nothing but the times changes. Violations that the\n"
         "settings leave are in the report, and do not affect the exit status."),
      entries);
  g_autoptr(SkewSettings) settings = skew_settings_new();
  SkewGapRule rule = SKEW_GAP_RULE_DEFAULT;
  g_auto(SkewOutput) output = {0};
  g_auto(SkewInput) input = {SKEW_USE_CORRECT};
  g_auto(SkewNotices) notices = {0};

  skew_part_options_add(&input.part, context, SKEW_PART_OPTIONS_HIDDEN);
  skew_output_add_options(&output, context);
  skew_add_correction_options(context, settings);
  skew_add_gap_options(context, &rule);
  if (!skew_command_parse(context, arguments, 1, 1, error) || !skew_output_require(&output, error))
    return SKEW_EXIT_FAILED;

  input.target = output.path;
  input.is_lean =
      skew_path_has_suffix(output.path, ".otf2") || skew_export_names_folder(output.path);
  if (!skew_input_require_whole(&input, error) ||
      !skew_input_load_corrected(&input, (*arguments)[1], settings, rule, output.force, error))
    return SKEW_EXIT_FAILED;

  /* Writing uses up the times of a lean trace. */
  g_autoptr(SkewReport) report = skew_report_new(json);
  skew_report_add_text(report, "output", _("Written to"), output.path);
  skew_report_add_text(report, "options", _("Correction"), input.session->options);
  skew_report_add_recorded_offsets(report, input.session->trace);
  skew_report_add_comparison(report, input.session);
  skew_report_add_clocks(report, input.session);
  if (!skew_output_write(&output, input.session, &notices, error))
    return SKEW_EXIT_FAILED;
  skew_notices_merge(&notices, &input.session->causality->notices);
  skew_report_add_notices(report, &notices);
  skew_report_print(report);
  return SKEW_EXIT_DONE;
}
