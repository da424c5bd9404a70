/* Chooses the region for a parameter that was given none. Any thread; it may take long. */
#pragma once

#include "query/context.h"

/* The name of the one with most exclusive time on the context's processes, in the whole run.
 * Regions that are idle or communicate count only if no other is visited. It goes by the recorded
 * times, so that every timing gets the same. NULL if the trace has no regions. */
const char *skew_find_busiest_region(const SkewQueryContext *context);
