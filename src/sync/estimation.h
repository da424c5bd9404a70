/* The order in which the stages of a clock fit run. */
#pragma once

#include "sync/fit.h"
#include "sync/settings.h"

/* Leaves every clock with its curve and steps, and the steps' rests folded. `align` is offset,
 * drift or auto. Returns the share of the bounds that no curves of that kind could satisfy. */
double skew_fit_estimate(SkewFit *fit, SkewAlign align);
