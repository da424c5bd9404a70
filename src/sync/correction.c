#include "sync/correction.h"

#include "sync/logical-clock.h"

/* Kaira's weak synchronization. A process's threads share its clock, so they move together. */
static void
align_starts(const SkewTrace *trace, SkewTiming *timing)
{
  for (guint32 i = 0; i < trace->processes.len; i++) {
    guint32 first = trace->processes.at[i].first_location,
            end = first + trace->processes.at[i].n_locations;
    gint64 start = G_MAXINT64;

    for (guint32 location = first; location < end; location++)
      if (timing->n_events[location])
        start = MIN(start, timing->times[location][0]);
    for (guint32 location = first; location < end; location++)
      for (guint32 event = 0; event < timing->n_events[location]; event++)
        timing->times[location][event] = MAX(
            timing->times[location][event] - (start - trace->original->start), SKEW_TIME_MIN + 1);
  }
}

SkewCorrection *
skew_correction_new(const SkewTrace *trace, const SkewCausality *causality,
                    const SkewSettings *settings, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCorrection) correction = g_atomic_rc_box_new0(SkewCorrection);
  correction->settings = skew_settings_new_copy(settings);
  correction->timing = skew_timing_new_copy(trace->original);

  if (settings->align == SKEW_ALIGN_START)
    align_starts(trace, correction->timing);
  if (settings->logical != SKEW_LOGICAL_NONE &&
      !skew_run_logical_clock(trace, causality, settings, correction->timing, progress, error))
    return NULL;
  skew_timing_seal(correction->timing);
  return g_steal_pointer(&correction);
}

SkewCorrection *
skew_correction_ref(const SkewCorrection *correction)
{
  return g_atomic_rc_box_acquire((gpointer)correction);
}

static void
clear_correction(gpointer data)
{
  SkewCorrection *correction = data;
  skew_settings_free(correction->settings);
  skew_timing_unref(correction->timing);
  g_clear_pointer(&correction->clocks, skew_clocks_free);
}

void
skew_correction_unref(SkewCorrection *correction)
{
  g_atomic_rc_box_release_full(correction, clear_correction);
}
