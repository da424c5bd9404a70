/* Makes tables obey the timeline's filter. Any thread. */
#pragma once

#include "analysis/table/scope.h"
#include "view/filter.h"

/* The scope borrows from `filter`, which is of its trace and may be NULL. */
void skew_scope_set_filter(SkewScope *scope, const SkewFilter *filter);
