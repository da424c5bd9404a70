#include "session/session.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/references.h"
#include "export/export.h"
#include "model/causality/matching.h"

#include <glib/gi18n.h>

static void
clear_session(gpointer data)
{
  SkewSession *session = data;
  skew_gaps_unref(session->gaps);
  skew_notices_clear(&session->second_notices);
  g_free(session->second_path);
  skew_correction_unref(session->correction);
  skew_clocks_unref(session->clocks);
  g_free(session->options);
  skew_timing_unref(session->after);
  skew_causality_unref(session->causality);
  skew_trace_unref(session->trace);
}

SKEW_DEFINE_REFERENCES(SkewSession, skew_session, clear_session)

SkewSession *
skew_session_new(const SkewTrace *trace, const SkewCausality *causality)
{
  SkewSession session = {skew_trace_ref(trace), skew_causality_ref(causality),
                         SKEW_RECORDED_OFFSETS_KEEP, .gap_rule = SKEW_GAP_RULE_DEFAULT};
  return g_atomic_rc_box_dup(sizeof session, &session);
}

static SkewSession *
new_matched(SkewTrace *trace, const SkewImportOptions *options, gboolean defers_cycles,
            SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCausality) causality = skew_match_trace(trace, defers_cycles, progress, error);
  SkewSession *session = causality ? skew_session_new(trace, causality) : NULL;

  if (session && options) {
    session->use = options->use;
    if (options->ignore_recorded_offsets)
      session->recorded_offsets = SKEW_RECORDED_OFFSETS_IGNORE;
  }
  return session;
}

SkewSession *
skew_session_open(const char *path, const SkewImportOptions *options, SkewProgress *progress,
                  GError **error)
{
  g_autoptr(SkewTrace) trace = skew_import(path, options, progress, error);
  return trace ? new_matched(trace, options, FALSE, progress, error) : NULL;
}

SkewWritten
skew_target_get_written(const char *path)
{
  return !path                            ? SKEW_WRITTEN_NEVER
         : skew_export_names_folder(path) ? SKEW_WRITTEN_ANYHOW
                                          : SKEW_WRITTEN_AS_FILE;
}

static SkewSession *
open_for_target(const char *path, const SkewImportOptions *options, SkewTarget target,
                gboolean defers_cycles, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTrace) trace = skew_import(path, options, progress, error);
  SkewSession *session = trace && skew_export_check_target(trace, target.path, target.force, error)
                             ? new_matched(trace, options, defers_cycles, progress, error)
                             : NULL;
  skew_memory_release();
  return session;
}

static SkewSession *
new_retimed(const SkewSession *base, const SkewTiming *after, const char *options,
            SkewGapRule gap_rule)
{
  SkewSession *session = skew_session_new(base->trace, base->causality);

  session->recorded_offsets = base->recorded_offsets;
  session->use = base->use;
  session->after = skew_timing_ref(after);
  session->options = g_strdup(options);
  session->gap_rule = gap_rule;
  session->gaps = skew_gaps_new(base->trace, base->trace->original, after, gap_rule);
  return session;
}

static SkewSession *
new_corrected(const SkewSession *base, const SkewCorrection *correction, SkewGapRule gap_rule)
{
  g_autofree char *options = skew_settings_dup_options(correction->settings);
  SkewSession *session = new_retimed(base, correction->timing, options, gap_rule);

  session->correction = skew_correction_ref(correction);
  session->clocks = skew_clocks_ref(correction->clocks);
  return session;
}

/* Nobody else has the session, so a lean trace can make room for the logical clock. */
static SkewSession *
correct_once(SkewSession *read, const SkewSettings *settings, SkewGapRule gap_rule,
             SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCorrection) correction =
      skew_correction_begin(NULL, read->trace, read->causality, settings, progress, error);

  if (correction && read->trace->is_lean)
    skew_match_drop_endpoints(read->trace, read->causality);
  if (!correction ||
      !skew_correction_finish(correction, read->trace, read->causality, TRUE, progress, error))
    return NULL;
  skew_progress_begin(progress, _("Comparing before and after"), 1);
  return new_corrected(read, correction, gap_rule);
}

/* Events in a circle violate something on any clocks, so the logical clock is bound to find them.
 * That spares nearly every trace a search which ranks can only make in lockstep. The few others are
 * read again, as matching may have used up their records. */
SkewSession *
skew_session_open_corrected(const char *path, const SkewImportOptions *options,
                            const SkewSettings *settings, SkewGapRule gap_rule, SkewTarget target,
                            SkewProgress *progress, GError **error)
{
  for (gboolean defers_cycles = settings->logical != SKEW_LOGICAL_NONE;; defers_cycles = FALSE) {
    GError *cause = NULL;
    SkewSession *read = open_for_target(path, options, target, defers_cycles, progress, &cause),
                *corrected = read ? correct_once(read, settings, gap_rule, progress, &cause) : NULL;
    skew_session_unref(read);
    skew_memory_release();
    if (corrected)
      return corrected;
    if (!defers_cycles || !g_error_matches(cause, SKEW_ERROR, SKEW_ERROR_CYCLE)) {
      g_propagate_error(error, cause);
      return NULL;
    }
    g_error_free(cause);
  }
}

gboolean
skew_session_needs_reopening(const SkewSession *session, const SkewSettings *settings)
{
  return session->trace->has_recorded_offsets &&
         session->recorded_offsets != settings->recorded_offsets;
}

SkewSession *
skew_session_reopen(const SkewSession *session, const SkewSettings *settings,
                    SkewProgress *progress, GError **error)
{
  SkewImportOptions options = {settings->recorded_offsets == SKEW_RECORDED_OFFSETS_IGNORE,
                               .part = session->trace->part, .use = session->use};
  return skew_session_open(session->trace->path, &options, progress, error);
}

SkewSession *
skew_session_regap(const SkewSession *base, SkewGapRule gap_rule)
{
  SkewSession *session = new_retimed(base, base->after, base->options, gap_rule);

  session->correction = skew_correction_ref(base->correction);
  session->clocks = skew_clocks_ref(base->clocks);
  session->second_path = g_strdup(base->second_path);
  skew_notices_merge(&session->second_notices, &base->second_notices);
  return session;
}

SkewSession *
skew_session_correct(const SkewSession *base, const SkewSettings *settings, SkewGapRule gap_rule,
                     SkewProgress *progress, GError **error)
{
  g_assert(!base->correction || !base->trace->is_lean);
  if (base->correction && skew_settings_equal(base->correction->settings, settings))
    return skew_session_regap(base, gap_rule);

  g_autoptr(SkewCorrection) correction = skew_correction_new(
      base->correction, base->trace, base->causality, settings, progress, error);
  return correction ? new_corrected(base, correction, gap_rule) : NULL;
}

SkewSession *
skew_session_compare(const SkewSession *base, const char *path, SkewGapRule gap_rule,
                     SkewProgress *progress, GError **error)
{
  SkewImportOptions options = {.same_part_as = base->trace,
                               .use = base->use == SKEW_USE_VIEW ? SKEW_USE_VIEW : SKEW_USE_CHECK,
                               .written = SKEW_WRITTEN_NEVER};
  g_autoptr(SkewTrace) second = skew_import(path, &options, progress, error);

  if (!second || !skew_require_same_run(base->trace, second, error))
    return NULL;
  SkewSession *session = new_retimed(base, second->original, second->corrected_by, gap_rule);
  session->second_path = g_strdup(second->path);
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (second->notices.count[kind] &&
        second->notices.count[kind] != base->trace->notices.count[kind])
      skew_notices_add(&session->second_notices, kind, second->notices.count[kind], "%s",
                       second->notices.example[kind]);
  return session;
}

gboolean
skew_session_export(const SkewSession *session, const char *path, gboolean force,
                    SkewNotices *notices, SkewProgress *progress, GError **error)
{
  SkewExport request = {session->trace,
                        session->causality,
                        session->after ? session->after : session->trace->original,
                        session->options,
                        path,
                        force};
  return skew_export(&request, notices, progress, error);
}

SkewFigures
skew_session_measure_after(const SkewSession *session)
{
  return session->correction && session->correction->is_consistent
             ? skew_figures_with_check(session->trace, session->after, (SkewCheck){0})
             : skew_figures(session->trace, session->causality, session->after);
}

SkewScope
skew_session_get_scope(const SkewSession *session)
{
  SkewScope scope =
      skew_scope(session->trace, session->causality, session->trace->original, session->after);

  scope.gaps = session->gaps;
  scope.clocks = session->clocks;
  return scope;
}
