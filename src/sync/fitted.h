/* The outcome of fitting a trace's clocks. It is small and immutable, so corrections whose settings
 * lead to the same fit share one. */
#pragma once

#include "sync/description.h"
#include "sync/settings.h"

typedef struct {
  SkewFit *fit;       /* after skew_fit_keep_only_curves() */
  SkewGroup *groups;  /* [anchor] */
  SkewClocks *clocks; /* without contradictions or shifts by hand */
  gboolean has_contradictions;
  gboolean assumes_delay; /* some link was one-way, so the minimum delay had a say */
} SkewFitted;

/* `timing` is a copy of the recorded one, and is left in disorder. NULL if it is cancelled. */
SkewFitted *skew_fitted_new(const SkewTrace *trace, const SkewCausality *causality,
                            const SkewSettings *settings, SkewTiming *timing,
                            SkewProgress *progress, GError **error);
SkewFitted *skew_fitted_ref(const SkewFitted *fitted);
void skew_fitted_unref(SkewFitted *fitted);

/* Whether `wanted` would give the same fit as `used`, the settings that it was made with. */
gboolean skew_fitted_suits(const SkewFitted *fitted, const SkewSettings *used,
                           const SkewSettings *wanted);

/* A copy of its clocks, as they are under these settings. */
SkewClocks *skew_fitted_dup_clocks(const SkewFitted *fitted, const SkewTrace *trace,
                                   const SkewSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewFitted, skew_fitted_unref)
