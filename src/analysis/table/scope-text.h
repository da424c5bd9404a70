/* Says what a figure covers. Any thread. */
#pragma once

#include "analysis/table/scope.h"

/* "Whole run · all processes", or "1.20 s to 1.35 s · 4 of 16 processes · tag 7", translated. It
 * names every limit of the scope, so first drop those that the figure does not obey; see
 * skew_scope_keep_limits(). */
char *skew_scope_dup_text(const SkewScope *scope);
/* Only its first part. */
char *skew_scope_dup_range_text(const SkewScope *scope);
