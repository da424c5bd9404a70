/* Finds out which clocks were set forward or back during the run. */
#pragma once

#include "sync/fit.h"

/* Adds the steps that show as backward steps. Returns whether there are any. */
gboolean skew_fit_add_visible_steps(SkewFit *fit);

/* Adds a step wherever a clock's supple curve jumps. Returns whether it added any. */
gboolean skew_fit_add_steps_at_jumps(SkewFit *fit);

/* Removes the steps without which the clocks' knots would serve as well. If it removed any, it
 * returns TRUE and the bounds are stale. */
gboolean skew_fit_remove_needless_steps(SkewFit *fit);
