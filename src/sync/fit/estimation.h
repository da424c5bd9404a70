/* Estimates a trace's clocks: gathers the evidence and fits it, and does so again while the fit
 * moves steps, or leaves violations among what was thinned out. */
#pragma once

#include "sync/fit/gathering.h"
#include "sync/fit/problem.h"

/* The problem has only its first three members, and its curves move nothing yet. What was thinned
 * out is checked only if it `checks_all`. Fails if it is cancelled or lacks memory. */
gboolean skew_estimate(SkewProblem *problem, const SkewTrace *trace, const SkewCausality *causality,
                       gboolean checks_all, GError **error);
