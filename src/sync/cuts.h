/* Decides, for a step of a clock, between which two events of each location it fell, and takes it
 * out of the timing there. After a step back one stamp names two instants, so a time would not do.
 */
#pragma once

#include "sync/fit.h"

/* `index` is a clock's, and `position` that of one of its steps. */

/* Adds a step of about `size` at about `instant`, placed by the locations' own intervals alone. */
void skew_fit_add_step(SkewFit *fit, guint32 index, double instant, double reach, double size);
void skew_fit_remove_step(SkewFit *fit, guint32 index, guint32 position);

/* How badly the best place for such a step suits the intervals: 0 if it fits, and 1 if a whole
 * step's length is missing on some location. */
double skew_fit_rate_step(const SkewFit *fit, guint32 clock, double instant, double reach,
                          double size);

/* The share of the locations that run through a step on which it shows as a backward step. */
double skew_fit_get_visibility(const SkewFit *fit, guint32 index, guint32 position);

/* Takes the steps' rests out of the timing too. The bounds' times are stale afterwards. */
void skew_fit_fold_rests(SkewFit *fit);

/* Goes back to the sizes that are in the timing, after a fit that bent them to its needs. */
void skew_fit_drop_rests(SkewFit *fit);

/* Places all steps again, now also by the messages near them. Returns whether any moved. */
gboolean skew_fit_move_steps(SkewFit *fit);
