#include "sync/correction.h"

#include "base/references.h"
#include "sync/alignment.h"
#include "sync/logical/logical-clock.h"

#include <glib/gi18n.h>

static SkewTiming *
run_logical_clock(SkewCorrection *correction, const SkewTrace *trace,
                  const SkewCausality *causality, gboolean is_for_export, SkewProgress *progress,
                  GError **error)
{
  const SkewSettings *settings = correction->settings;
  const SkewTiming *aligned = correction->aligned->timing;
  SkewTiming *mapped = NULL;

  if (is_for_export)
    mapped = skew_try_logical_clock_on_excerpt(trace, causality, settings, aligned,
                                               &correction->excerpt, progress);
  if (mapped)
    return mapped;
  return skew_run_logical_clock(trace, causality, settings, aligned, &correction->schedule,
                                is_for_export ? NULL : &correction->checkpoints, progress, error);
}

static SkewTiming *
new_times(SkewCorrection *correction, const SkewTrace *trace, const SkewCausality *causality,
          gboolean is_for_export, SkewProgress *progress, GError **error)
{
  const SkewSettings *settings = correction->settings;
  const SkewTiming *aligned = correction->aligned->timing;
  gboolean has_logical = settings->logical != SKEW_LOGICAL_NONE;

  correction->is_consistent =
      has_logical && !skew_logical_clock_is_needed(trace, causality, settings, aligned);
  if (has_logical && !correction->is_consistent)
    return run_logical_clock(correction, trace, causality, is_for_export, progress, error);
  if (is_for_export)
    return skew_progress_advance(progress, 1, error) ? skew_timing_ref(aligned) : NULL;
  skew_progress_begin(progress, _("Moving the clocks"), trace->n_events);
  return skew_timing_new_copy(aligned, progress, error);
}

SkewCorrection *
skew_correction_begin(const SkewCorrection *previous, const SkewTrace *trace,
                      const SkewCausality *causality, const SkewSettings *settings,
                      SkewProgress *progress, GError **error)
{
  const SkewFitted *fitted = previous ? previous->aligned->fitted : NULL;
  g_autoptr(SkewCorrection) correction = g_atomic_rc_box_new0(SkewCorrection);

  correction->settings = skew_settings_new_copy(settings);
  correction->aligned = skew_aligned_times_new(trace->original);
  correction->schedule = previous ? skew_schedule_ref(previous->schedule) : NULL;
  if (fitted && skew_fitted_suits(fitted, previous->settings, settings))
    correction->aligned->fitted = skew_fitted_ref(fitted);
  return skew_align(trace, causality, settings, correction->aligned, &correction->clocks, progress,
                    error)
             ? g_steal_pointer(&correction)
             : NULL;
}

gboolean
skew_correction_finish(SkewCorrection *correction, const SkewTrace *trace,
                       const SkewCausality *causality, gboolean is_for_export,
                       SkewProgress *progress, GError **error)
{
  skew_progress_begin(progress, _("Checking the clocks"), 2);
  skew_timing_seal_together(correction->aligned->timing, skew_trace_get_exchange(trace));
  if (!skew_progress_advance(progress, 1, error))
    return FALSE;
  correction->timing = new_times(correction, trace, causality, is_for_export, progress, error);
  return correction->timing != NULL;
}

SkewCorrection *
skew_correction_new(const SkewCorrection *previous, const SkewTrace *trace,
                    const SkewCausality *causality, const SkewSettings *settings,
                    SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCorrection) correction =
      skew_correction_begin(previous, trace, causality, settings, progress, error);
  return correction && skew_correction_finish(correction, trace, causality, trace->is_lean,
                                              progress, error)
             ? g_steal_pointer(&correction)
             : NULL;
}

static void
clear_correction(gpointer data)
{
  SkewCorrection *correction = data;
  skew_settings_free(correction->settings);
  g_clear_pointer(&correction->timing, skew_timing_unref);
  g_clear_pointer(&correction->clocks, skew_clocks_unref);
  g_clear_pointer(&correction->checkpoints, skew_checkpoints_free);
  g_clear_pointer(&correction->schedule, skew_schedule_unref);
  g_clear_pointer(&correction->excerpt, skew_excerpt_free);
  skew_aligned_times_free(correction->aligned);
}

SKEW_DEFINE_REFERENCES(SkewCorrection, skew_correction, clear_correction)

SkewMoves
skew_correction_get_moves(const SkewCorrection *correction, const SkewTrace *trace,
                          SkewEventRef event)
{
  SkewMoves moves = {.next_jump = {SKEW_NONE}};
  gint64 time = skew_timing_get(correction->aligned->timing, event);
  gboolean by_hand = correction->aligned->locations[event.location].by_hand;

  moves.by[by_hand ? SKEW_MOVE_SHIFT : SKEW_MOVE_ALIGNMENT] =
      time - skew_timing_get(trace->original, event);
  if (correction->checkpoints)
    skew_checkpoints_replay(correction->checkpoints, correction->aligned->timing, event, &moves);
  time += moves.by[SKEW_MOVE_FORWARD] + moves.by[SKEW_MOVE_SPACING] + moves.by[SKEW_MOVE_JUMP];
  moves.by[SKEW_MOVE_BACKWARD] = skew_timing_get(correction->timing, event) - time;
  return moves;
}
