/* Fits the error curves of all clocks at once to the bounds. */
#pragma once

#include "sync/fit.h"

/* As many knots as a curve ever has. */
#define SKEW_MAX_KNOTS 65

/* Gives each clock that is not an anchor up to `n_knots`, spread over its bounds, along its present
 * curve. Returns the most that any clock had the bounds for. */
guint32 skew_fit_place_knots(SkewFit *fit, guint32 n_knots);

typedef enum {
  SKEW_AIM_CENTRE, /* of what the bounds allow */
  SKEW_AIM_SUPPLE, /* the curves bend easily, and so follow a step that is not yet known */
  SKEW_AIM_SETTLE, /* steps change their sizes only as far as the bounds away from them demand */
  SKEW_AIM_PARE,   /* steps become as small as the bounds allow */
} SkewAim;

/* Moves the knots and the steps' rests, and sets the slacks. */
void skew_fit_solve(SkewFit *fit, SkewAim aim);

/* How unlikely a bound is with this slack, and a clock's curve in itself, as natural logarithms. */
double skew_bound_get_cost(const SkewBound *bound, double slack);
double skew_fit_get_curve_cost(const SkewFitClock *clock);
