/* The outcome of fitting a trace's clocks. It is small and immutable, so corrections whose settings
 * lead to the same fit share one. */
#pragma once

#include "model/causality/causality.h"
#include "model/clocks.h"
#include "sync/fit/curves.h"
#include "sync/settings.h"

typedef struct {
  SkewCurves *curves;
  SkewClocks *clocks; /* without contradictions or shifts by hand */
  gboolean has_contradictions;
  gboolean assumes_delay; /* some link was one-way, so the minimum delay had a say */
} SkewFitted;

/* Unless it `checks_all`, the curves are tested only against the sample. Fails if it is cancelled
 * or lacks memory. */
SkewFitted *skew_fitted_new(const SkewTrace *trace, const SkewCausality *causality,
                            const SkewSettings *settings, gboolean checks_all,
                            SkewProgress *progress, GError **error);
SkewFitted *skew_fitted_ref(const SkewFitted *self);
void skew_fitted_unref(SkewFitted *self);

/* Whether `wanted` would give the same fit as `used`, the settings that it was made with. */
gboolean skew_fitted_suits(const SkewFitted *fitted, const SkewSettings *used,
                           const SkewSettings *wanted);

/* A copy of its clocks, as they are under these settings. */
SkewClocks *skew_fitted_dup_clocks(const SkewFitted *fitted, const SkewTrace *trace,
                                   const SkewSettings *settings);

/* For a consistent trace: sets `clocks` to those of a fit if some clock is off beyond doubt, and to
 * NULL otherwise. That is much quicker than fitting every trace. */
gboolean skew_find_certain_skew(const SkewTrace *trace, const SkewCausality *causality,
                                const SkewSettings *settings, SkewClocks **clocks,
                                SkewProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewFitted, skew_fitted_unref)
