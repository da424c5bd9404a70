/* A lost send pairs the later receives of its channel with sends that follow them, until a lost
 * receive cancels it. That looks like a fault of the clocks, but unlike one it shows nowhere else,
 * and either begins and ends within the channel or follows the uneven rhythm of the earlier
 * sends. Any thread. */
#pragma once

#include "model/causality/suspects.h"

/* The most sends by which a receive may have slipped. */
#define SKEW_MAX_FALSE_SHIFT 3

typedef enum {
  SKEW_LOSSES_UNLIKELY,
  SKEW_LOSSES_POSSIBLE,
  SKEW_LOSSES_LIKELY, /* the violated receives follow the rhythm of earlier sends */
} SkewSuspectedLosses;

/* Unless losses are unlikely to explain all violated messages, it adds their channels. */
SkewSuspectedLosses skew_suspect_false_violations(SkewSuspects *suspects, const SkewTrace *trace,
                                                  const SkewCausality *causality);
