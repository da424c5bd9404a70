/* Keeps one metric evaluated, before and after, as the correction, the visible range, the filter
 * and the trace change. It works in a worker, and only while it is active. Main thread only.
 *
 * Signals:
 *   "changed"  it has another readout or problem */
#pragma once

#include "render/charts/readout.h"
#include "ui/state/workbench.h"

#define SKEW_TYPE_EVALUATOR (skew_evaluator_get_type())
G_DECLARE_FINAL_TYPE(SkewEvaluator, skew_evaluator, SKEW, EVALUATOR, GObject)

SkewEvaluator *skew_evaluator_new(const SkewWorkbench *bench);
SkewViewState *skew_evaluator_get_state(SkewEvaluator *self);

/* Starts afresh, also after the user has cancelled. Each argument is "name=value". */
void skew_evaluator_set_metric(SkewEvaluator *self, const SkewMetric *metric,
                               const char *const *arguments);
const SkewMetric *skew_evaluator_get_metric(SkewEvaluator *self);
const char *const *skew_evaluator_get_arguments(SkewEvaluator *self);
void skew_evaluator_set_active(SkewEvaluator *self, gboolean active);

/* Borrowed until the next "changed". While the next is made, it is the last; NULL before the first
 * and if there is a problem. */
const SkewReadout *skew_evaluator_get_readout(SkewEvaluator *self);
/* What the readout covers, which must be there; borrowed likewise. A track is painted and summed up
 * for the visible range, whatever its query covers. */
SkewScope skew_evaluator_get_scope(SkewEvaluator *self, SkewScopeLimits *obeys);
/* NULL if there is none. `fault` may be NULL. */
const GError *skew_evaluator_get_problem(SkewEvaluator *self, SkewSqlSpan *fault);
