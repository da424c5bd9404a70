/* Whether a timing keeps every order with time to spare. Collective. */
#pragma once

#include "model/causality/causality.h"

/* In ticks. */
typedef struct {
  gint64 delay, spacing;
} SkewMinima;

/* TRUE only if every constraint holds with the minima to spare. Without minima, exactly if the
 * timing is consistent. It uses every core, and stops at the first fault. */
gboolean skew_timing_has_slack(const SkewTiming *timing, const SkewCausality *causality,
                               SkewMinima minima);
