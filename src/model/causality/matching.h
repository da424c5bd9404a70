/* Builds the causality of a trace: matches its collectives and pairs its messages. Any thread. */
#pragma once

#include "model/causality/causality.h"

/* NULL if it is cancelled. */
SkewCausality *skew_causality_new(const SkewTrace *trace, SkewProgress *progress, GError **error);
/* For a trace with a subdomain, whose ghosts it fills. Collective. */
SkewCausality *skew_causality_new_with_ghosts(SkewTrace *trace, SkewProgress *progress,
                                              GError **error);
