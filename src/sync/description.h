/* Turns an estimate of the clocks into what users are told about it. */
#pragma once

#include "model/causality/causality.h"
#include "model/clocks.h"
#include "sync/fit/problem.h"

/* The result is not yet marked as applied, and names no contradictions. */
SkewClocks *skew_problem_describe(const SkewProblem *problem, const SkewTrace *trace,
                                  const SkewCausality *causality, const guint32 *clock_of_process);
