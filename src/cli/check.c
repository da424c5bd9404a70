#include "analysis/faults/clock-text.h"
#include "base/error.h"
#include "base/plain-locale.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "import/follower.h"
#include "model/causality/coverage.h"
#include "sync/fitted.h"

#include <glib/gi18n.h>
#include <stdio.h>

static void
add_part(SkewReport *report, const SkewTrace *trace, gboolean json)
{
  G_GNUC_UNUSED g_autoptr(SkewPlainLocale) plain = json ? skew_plain_locale_enter() : NULL;
  g_autofree char *text = skew_part_is_whole(&trace->part)
                              ? NULL
                              : skew_part_dup_text(&trace->part, trace->n_whole_processes);

  skew_report_add_text(report, "part", _("Part"), text);
}

/* A clock that is far ahead at the end of a one-way link violates nothing, nor does a silent one.
 */
static gboolean
look_for_skew(const SkewTrace *trace, const SkewCausality *causality, SkewNotices *notices,
              GError **error)
{
  g_autoptr(SkewSettings) defaults = skew_settings_new();
  g_autoptr(SkewClocks) clocks = NULL;

  if (!skew_find_certain_skew(trace, causality, defaults, &clocks, NULL, error))
    return FALSE;
  if (clocks) {
    g_autofree char *blame = skew_clocks_dup_blame(clocks, trace, trace->original);
    skew_notices_add(notices, SKEW_NOTICE_CERTAIN_SKEW, 1, "%s", blame);
    skew_terminal_print_notices(notices);
  }
  return TRUE;
}

static const char *
get_verdict(const SkewTrace *trace, gboolean consistent, gboolean skewed, guint checked_percent)
{
  if (!consistent)
    return _("The trace is not consistent. “skewscope-cli sync” corrects it.");
  if (skewed)
    return _("The trace violates nothing, but its clocks are far off. “skewscope-cli sync” "
             "corrects them.");
  if (!checked_percent)
    return _(
        "The trace could not be checked: hardly any message or collective relates its processes.");
  if (checked_percent < SKEW_WELL_CHECKED_PERCENT)
    return _("The trace violates nothing, but much of its communication could not be checked.");
  return skew_part_is_whole(&trace->part) ? _("The trace is consistent.")
                                          : _("This part of the trace is consistent.");
}

static SkewExit
print_report(const SkewTrace *trace, const SkewCausality *causality, gboolean json,
             gboolean follows, GError **error)
{
  SkewCheck check = skew_check(trace, causality, trace->original);
  gboolean consistent = skew_check_is_consistent(&check);
  guint checked_percent = skew_causality_get_checked_percent(causality, trace);
  g_autoptr(SkewReport) report = skew_report_new(json);
  g_auto(SkewNotices) notices = {0};

  if (consistent && !trace->is_growing && !look_for_skew(trace, causality, &notices, error))
    return SKEW_EXIT_FAILED;
  skew_notices_merge(&notices, &causality->notices);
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
  skew_report_add_number(report, "messages", _("Messages"), causality->totals.messages);
  skew_report_add_number(report, "ambiguous_messages", _("  ambiguous"),
                         causality->totals.ambiguous);
  skew_report_add_number(report, "unmatched_sends", _("Unmatched sends"),
                         (gint64)causality->n_unmatched_sends);
  skew_report_add_number(report, "unmatched_receives", _("Unmatched receives"),
                         (gint64)causality->n_unmatched_receives);
  if (follows) {
    skew_report_add_number(report, "pending_receives", NULL, (gint64)causality->n_pending_receives);
    json_object_set_boolean_member(skew_report_get_json(report), "provisional", trace->is_growing);
    skew_report_keep_to_one_line(report);
  }
  skew_report_add_number(report, "collectives", _("Collectives"),
                         (gint64)skew_causality_count_collectives(causality));
  skew_report_add_number(report, "handovers", causality->totals.handovers ? _("Hand-overs") : NULL,
                         causality->totals.handovers);
  /* xgettext:no-c-format */
  skew_report_add_number(report, "checked_percent", _("Checked (%)"), checked_percent);
  skew_report_add_check(report, &check, causality);
  skew_report_add_recorded_offsets(report, trace);
  skew_report_add_notices(report, &notices);
  skew_report_add_sentence(
      report,
      get_verdict(trace, consistent, notices.count[SKEW_NOTICE_CERTAIN_SKEW] > 0, checked_percent));
  skew_report_print(report);
  return consistent ? SKEW_EXIT_DONE : SKEW_EXIT_INCONSISTENT;
}

static void
print_update(const SkewSnapshot *snapshot)
{
  SkewCheck check = skew_check(snapshot->trace, snapshot->causality, snapshot->trace->original);
  guint64 n = check.message_violations + check.collective_violations;
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%T"), *count = skew_text_dup_count(n);
  g_autofree char *size = skew_snapshot_dup_text(snapshot->trace, snapshot->causality);
  g_autofree char *faults = g_strdup_printf(ngettext("%s violation", "%s violations", n), count);

  g_print("%s  %s · %s\n", time, faults, size);
}

/* Leaves the last snapshot, which an interrupt brings forward. */
static gboolean
watch(SkewFollower *follower, SkewSnapshot *snapshot, gboolean json, GError **error)
{
  g_autofree char *said = NULL;

  while (skew_progress_advance(skew_terminal_get_progress(), 0, NULL)) {
    if (!skew_follower_poll(follower, g_get_monotonic_time(), snapshot, NULL, error))
      return FALSE;
    if (snapshot->trace && !snapshot->trace->is_growing)
      return TRUE;

    const char *wait = skew_follower_get_wait(follower);
    if (wait && g_strcmp0(wait, said) != 0)
      g_printerr("%s\n", wait);
    g_free(said);
    said = g_strdup(wait);
    if (snapshot->trace && json)
      print_report(snapshot->trace, snapshot->causality, TRUE, TRUE, NULL);
    else if (snapshot->trace)
      print_update(snapshot);
    /* A pipe or a log would get nothing until the run ends. */
    fflush(stdout);
    skew_snapshot_clear(snapshot);
    g_usleep(SKEW_FOLLOW_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
  }
  return skew_follower_finish(follower, snapshot, NULL, error);
}

static SkewExit
follow(const char *path, const SkewPartOptions *part, gboolean json, GError **error)
{
  g_autoptr(SkewFollower) follower = skew_follower_new(path, SKEW_USE_CHECK);
  g_auto(SkewSnapshot) snapshot = {0};

  if (part->processes || part->from || part->to) {
    skew_fail(error, SKEW_ERROR_BAD_VALUE,
              _("--follow reads the whole trace, and cannot go with --processes, --from or --to."));
    return SKEW_EXIT_FAILED;
  }
  if (!skew_program_work_alone(error) || !watch(follower, &snapshot, json, error))
    return SKEW_EXIT_FAILED;
  skew_terminal_print_notices(&snapshot.causality->notices);
  return print_report(snapshot.trace, snapshot.causality, json, TRUE, error);
}

SkewExit
skew_command_check(GStrv *arguments, GError **error)
{
  gboolean json = FALSE, follows = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json,
       N_("Print one JSON object; with --follow, one a line")},
      {"follow", 0, 0, G_OPTION_ARG_NONE, &follows,
       N_("Watch a trace that is still being written, until its run ends")},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE",
      N_("Counts the places where a trace contradicts itself: receives before their sends,\n"
         "collectives that end too early, and time that steps back."),
      N_("The exit status is 0 if the trace is consistent, 1 if it is not, and 2 on an error."),
      entries);
  g_auto(SkewInput) input = {SKEW_USE_CHECK, .is_lean = TRUE};

  skew_part_options_add(&input.part, context, SKEW_PART_OPTIONS_ALL);
  if (!skew_command_parse(context, arguments, 1, 1, error))
    return SKEW_EXIT_FAILED;
  if (follows)
    return follow((*arguments)[1], &input.part, json, error);
  return skew_input_load(&input, (*arguments)[1], NULL, error)
             ? print_report(input.session->trace, input.session->causality, json, FALSE, error)
             : SKEW_EXIT_FAILED;
}
