/* Builds the causality of a trace: matches its collectives and pairs its messages. Any thread. */
#pragma once

#include "model/causality/causality.h"

/* NULL if it is cancelled. */
SkewCausality *skew_causality_new(const SkewTrace *trace, SkewProgress *progress, GError **error);
/* The same for any trace, also one with a subdomain, for which it fills the ghosts and is
 * collective. With `defers_cycles` it does not search for events that wait in a circle, unless
 * something shows that records were lost. The caller then starts again if a schedule fails.
 * A trace is matched only once: lean locations and ghosts lose most of their sends and calls, and
 * their pairing has no `of_send`. */
SkewCausality *skew_match_trace(SkewTrace *trace, gboolean defers_cycles, SkewProgress *progress,
                                GError **error);
/* A lean trace needs its sends and receives only until its clocks are fitted. No other thread may
 * be using it. */
void skew_match_drop_endpoints(SkewTrace *trace, SkewCausality *causality);
