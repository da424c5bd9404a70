/* What the widgets for queries and metrics work with. Main thread only. */
#pragma once

#include "query/query.h"
#include "ui/state/metric-store.h"
#include "ui/state/view-state.h"

/* The window owns all three. */
typedef struct {
  SkewViewState *state;
  SkewJobs *jobs;
  SkewMetricStore *store;
} SkewWorkbench;

/* The context of a query that is about the range and the processes of a scope. It borrows from
 * that, and `source`, which is of its leading timing. */
SkewQueryContext skew_workbench_get_context(const SkewWorkbench *bench, const SkewScope *scope,
                                            const SkewQuerySource *source);
SkewQuerySource *skew_workbench_new_source(const SkewWorkbench *bench, const SkewScene *scene);
