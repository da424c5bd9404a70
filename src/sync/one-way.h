/* Finds the links that are bounded from one side only, or from the other side only loosely. The
 * middle is wrong for those, so their fastest messages are pulled towards the delay that is seen
 * elsewhere. */
#pragma once

#include "sync/fit.h"

/* Sets each bound's pull, and the assumed delay. Bounds that are set aside do not count. */
void skew_fit_press_one_way_links(SkewFit *fit);

/* Whether the floor of some pressed link lies well above the assumed delay, on the clocks as they
 * are now estimated, in more than `share` of its bounds. */
gboolean skew_fit_is_strained(const SkewFit *fit, double share);
