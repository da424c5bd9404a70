/* Collectives among many clocks. All entries precede one unknown instant, the *hub*, and all exits
 * follow it, so a collective costs one unknown and two bounds for each clock. The fit treats a hub
 * as a clock with a single event at own time 0. */
#pragma once

#include "sync/fit.h"

/* Whether a collective is among so many clocks that only some of its like are looked at. */
gboolean skew_fit_is_crowded(const SkewFit *fit, const SkewCollective *collective);

/* Picks those, and gives a hub to each in which many wait for many. */
void skew_fit_sample_crowds(SkewFit *fit);
