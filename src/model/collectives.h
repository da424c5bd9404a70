/* The part of building a causality that joins each location's calls into collectives. */
#pragma once

#include "model/causality.h"

/* Fills `collectives` and `members`. */
gboolean skew_match_collectives(SkewCausality *causality, const SkewTrace *trace,
                                SkewProgress *progress, GError **error);
