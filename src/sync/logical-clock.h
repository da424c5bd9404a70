/* The logical clock, which moves events later until every constraint holds. */
#pragma once

#include "model/causality.h"
#include "sync/settings.h"

/* Changes the unsealed `timing` in place. */
gboolean skew_run_logical_clock(const SkewTrace *trace, const SkewCausality *causality,
                                const SkewSettings *settings, SkewTiming *timing,
                                SkewProgress *progress, GError **error);
