#include "analysis/waits/finding-text.h"
#include "base/plain-locale.h"
#include "cli/report.h"
#include "cli/sides.h"
#include "cli/terminal.h"

#include <glib/gi18n.h>

static void
set_ticks(JsonObject *object, const char *key, const SkewScope *scope, double ticks)
{
  json_object_set_int_member(object, key, skew_trace_to_ns(scope->trace, skew_round_ticks(ticks)));
}

static JsonObject *
new_finding_object(const SkewFindings *findings, const SkewFinding *finding, const SkewScope *scope)
{
  const SkewTrace *trace = scope->trace;
  JsonObject *object = json_object_new();
  JsonArray *paths = json_array_new(), *blamed = json_array_new();
  SkewItem worst = skew_finding_get_item(findings, finding);
  SkewCell confidence = skew_confidence_get_cell(finding->confidence);
  g_autofree char *sentence = skew_finding_dup_sentence(findings, finding),
                  *note = skew_finding_dup_note(findings, finding);

  for (int i = 0; i < SKEW_FINDING_MAX_PATHS && finding->paths[i] != SKEW_NONE; i++)
    json_array_add_string_element(
        paths, skew_call_paths_get_text(findings->causes->sums->sites->paths, finding->paths[i]));
  for (int i = 0; i < SKEW_FINDING_MAX_BLAMED && finding->blamed_before[i] != SKEW_NONE; i++)
    json_array_add_int_element(
        blamed, skew_part_get_process_number(&trace->part, finding->blamed_before[i]));
  json_object_set_string_member(object, "sentence", sentence);
  json_object_set_string_member(object, "note", note);
  json_object_set_string_member(object, "kind", skew_wait_kind_get_name(finding->symptom.kind));
  json_object_set_string_member(object, "region",
                                finding->symptom.region == SKEW_NONE
                                    ? NULL
                                    : trace->regions.at[finding->symptom.region].name);
  json_object_set_int_member(object, "process",
                             skew_part_get_process_number(&trace->part, finding->process));
  json_object_set_int_member(object, "causing_processes", finding->n_causing);
  json_object_set_int_member(object, "waiting_processes", finding->n_waiting);
  set_ticks(object, "direct_ns", scope, finding->blame.direct);
  set_ticks(object, "indirect_ns", scope, finding->blame.indirect);
  set_ticks(object, "before_ns", scope, finding->before);
  json_object_set_string_member(object, "confidence", confidence.filled ? confidence.text : NULL);
  json_object_set_array_member(object, "call_paths", paths);
  json_object_set_array_member(object, "blamed_before", blamed);
  if (worst.kind == SKEW_ITEM_SLICE) {
    json_object_set_int_member(object, "worst_location", worst.from.location);
    set_ticks(object, "worst_start_ns", scope, (double)skew_scope_get_time(scope, worst.from));
  }
  return object;
}

static void
add_json(JsonObject *root, const SkewFindings *findings, const SkewScope *scope)
{
  G_GNUC_UNUSED g_autoptr(SkewPlainLocale) plain = skew_plain_locale_enter();
  g_autofree char *summary = skew_findings_dup_summary(findings);
  JsonArray *list = json_array_new();

  json_object_set_string_member(root, "summary", summary);
  set_ticks(root, "wait_before_ns", scope, (double)findings->total.lengths[SKEW_BEFORE]);
  set_ticks(root, "wait_after_ns", scope, (double)findings->total.lengths[SKEW_AFTER]);
  if (findings->causes->sums->has_bounds) {
    set_ticks(root, "wait_low_ns", scope, (double)findings->total.low);
    if (findings->total.is_open)
      json_object_set_null_member(root, "wait_high_ns");
    else
      set_ticks(root, "wait_high_ns", scope, (double)findings->total.high);
  }
  set_ticks(root, "unrecorded_ns", scope, (double)findings->causes->blind);
  set_ticks(root, "thread_time_ns", scope, (double)findings->thread_time);
  if (findings->exposure.communication) {
    set_ticks(root, "communication_ns", scope, (double)findings->exposure.communication);
    set_ticks(root, "exposed_communication_ns", scope, (double)findings->exposure.exposed);
  }
  for (guint32 i = 0; i < findings->list.len; i++)
    json_array_add_object_element(list, new_finding_object(findings, &findings->list.at[i], scope));
  json_object_set_array_member(root, "findings", list);
}

static void
add_text(SkewReport *report, const SkewFindings *findings)
{
  g_autofree char *summary = skew_findings_dup_summary(findings);

  skew_report_add_sentence(report, summary);
  for (guint32 i = 0; i < findings->list.len; i++) {
    g_autofree char *sentence = skew_finding_dup_sentence(findings, &findings->list.at[i]),
                    *note = skew_finding_dup_note(findings, &findings->list.at[i]);
    g_autofree char *text = g_strdup_printf("%u. %s\n   %s", i + 1, sentence, note);
    skew_report_add_sentence(report, text);
  }
}

SkewExit
skew_command_analyze(GStrv *arguments, GError **error)
{
  gboolean json = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print one JSON object")}, G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE [CORRECTED]",
      N_("Corrects a trace, and says who makes whom wait and why, the largest finding first."),
      N_("The tables waits, causes and critical-path have the figures behind it."), entries);
  g_auto(SkewSides) sides = {0};

  skew_sides_add_options(&sides, context, FALSE);
  sides.input.use = SKEW_USE_ANALYZE;
  if (!skew_command_parse(context, arguments, 1, 2, error) ||
      !skew_sides_load(&sides, *arguments + 1, TRUE, error))
    return SKEW_EXIT_FAILED;
  g_autoptr(SkewCauses) causes = skew_causes_new(&sides.scope, skew_terminal_get_progress(), error);
  if (!causes)
    return SKEW_EXIT_FAILED;

  g_autoptr(SkewFindings) findings = skew_findings_new(causes, &sides.scope);
  g_autoptr(SkewReport) report = skew_report_new(json);
  if (json)
    add_json(skew_report_get_json(report), findings, &sides.scope);
  else
    add_text(report, findings);
  skew_report_add_notices(report, &sides.scope.causality->notices);
  skew_report_print(report);
  return SKEW_EXIT_DONE;
}
