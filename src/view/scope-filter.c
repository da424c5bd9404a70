#include "view/scope-filter.h"

#include "view/choices.h"

void
skew_scope_set_filter(SkewScope *scope, const SkewFilter *filter)
{
  *scope = skew_scope_keep_limits(scope, SKEW_SCOPE_RANGE);
  if (!filter)
    return;
  if (skew_filter_limits(filter, scope->trace, SKEW_FACET_PROCESS))
    scope->hides_process = filter->hides_process;
  if (skew_filter_limits(filter, scope->trace, SKEW_FACET_REGION))
    scope->hides_region = filter->dims_region;
  scope->has_tag = filter->has_tag;
  scope->tag = filter->tag;
  scope->communicator = filter->communicator;
}
