/* The clocks that a filter leaves, and what the recorder measured of them. Immutable; threads share
 * it freely. */
#pragma once

#include "model/measurements.h"
#include "view/filter.h"

typedef struct {
  SkewIndices clocks;             /* those with a process that is shown, ascending */
  SkewMeasurements *measurements; /* [clock], of all */
  guint32 n_all;
  gboolean has_measurements;
  gboolean is_remainder; /* the times include them, so the fit is what remains after them */
} SkewShownClocks;

/* `filter` may be NULL. */
SkewShownClocks *skew_shown_clocks_new(const SkewClocks *clocks, const SkewTrace *trace,
                                       const SkewFilter *filter);
SkewShownClocks *skew_shown_clocks_ref(const SkewShownClocks *self);
void skew_shown_clocks_unref(SkewShownClocks *self);

/* Where `clock` stands among them, or SKEW_NONE. */
guint32 skew_shown_clocks_find(const SkewShownClocks *shown, guint32 clock);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewShownClocks, skew_shown_clocks_unref)
