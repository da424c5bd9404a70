/* A lost send pairs the later receives of its channel with sends that follow them, until a lost
 * receive cancels it. That looks like a fault of the clocks, but unlike one it begins and ends
 * within the channel, is about as large as the time between two messages, and shows nowhere else.
 * Any thread. */
#pragma once

#include "model/causality/suspects.h"

/* The most sends by which a receive may have slipped. */
#define SKEW_MAX_FALSE_SHIFT 3

/* If the trace has lost records without a sign, and all its violations look like that, it suspects
 * their channels of it and returns TRUE. */
gboolean skew_suspect_false_violations(SkewSuspects *suspects, const SkewTrace *trace,
                                       const SkewCausality *causality);
