/* A metric as a low band under the timeline, with a button that removes it from its box. Main
 * thread only. */
#pragma once

#include "ui/state/evaluator.h"

/* It follows edits to the metric, and goes when that does. */
void skew_add_metric_strip(GtkBox *strips, const SkewWorkbench *bench, const SkewMetric *metric,
                           const char *const *arguments);
/* `strip` is a child of that box. */
SkewEvaluator *skew_metric_strip_get_evaluator(GtkWidget *strip);
