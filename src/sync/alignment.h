/* The first stage of a correction, which moves whole clocks. */
#pragma once

#include "model/causality/causality.h"
#include "model/clocks.h"
#include "sync/aligned-times.h"
#include "sync/settings.h"

/* Fills in `aligned`, which is new but for a fit that suits the settings, and `clocks` with what
 * was found out, if the settings fit any. */
gboolean skew_align(const SkewTrace *trace, const SkewCausality *causality,
                    const SkewSettings *settings, SkewAlignedTimes *aligned, SkewClocks **clocks,
                    SkewProgress *progress, GError **error);
