#include "ui/state/workbench.h"

SkewQuerySource *
skew_workbench_new_source(const SkewWorkbench *bench, const SkewScene *scene)
{
  return skew_query_source_new(
      scene->trace, scene->causality, scene->timing,
      skew_document_get_gap_rule(skew_view_state_get_document(bench->state)), scene->correction);
}

SkewQueryContext
skew_workbench_get_context(const SkewWorkbench *bench, const SkewScope *scope,
                           const SkewQuerySource *source)
{
  SkewQueryContext context =
      skew_query_context(source, skew_metric_store_get_library(bench->store));

  context.from_ns = skew_trace_to_ns(scope->trace, MAX(scope->from, 0));
  context.to_ns = MIN(context.to_ns, skew_trace_to_ns(scope->trace, scope->to));
  context.hides_process = scope->hides_process;
  return context;
}
