#include "sync/correction.h"

#include "sync/alignment.h"
#include "sync/logical-clock.h"

SkewCorrection *
skew_correction_new(const SkewTrace *trace, const SkewCausality *causality,
                    const SkewSettings *settings, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCorrection) correction = g_atomic_rc_box_new0(SkewCorrection);
  correction->settings = skew_settings_new_copy(settings);
  correction->timing = skew_align(trace, causality, settings, &correction->clocks, progress, error);

  if (!correction->timing)
    return NULL;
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
  g_clear_pointer(&correction->timing, skew_timing_unref);
  g_clear_pointer(&correction->clocks, skew_clocks_free);
}

void
skew_correction_unref(SkewCorrection *correction)
{
  g_atomic_rc_box_release_full(correction, clear_correction);
}
