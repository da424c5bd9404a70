/* Minimizes a sum of losses by a primal-dual Newton method, after Chan, Golub and Mulet. It knows
 * nothing of clocks. A term's loss is  weight · (√(residual² + rounding²) − rounding),  with one
 * weight above zero and another below. With both, that is a quantile regression. With none above,
 * it is an inequality, which gives way only to a greater force than its weight below. Both
 * functions fail if they are cancelled or lack memory. */
#pragma once

#include "base/progress.h"
#include "sync/fit/normal-equations.h"

/* One for each bit of a random word, which gives a deviation within an eighth. */
#define SKEW_N_DRAWS 32

/* Returns the unknowns. It takes up to four times as many iterations while they gain much. */
double *skew_program_solve(SkewProgram *program, guint n_iterations, SkewProgress *progress,
                           GError **error);
/* Returns that many sets of unknowns. Each is how far least squares would move them, if every
 * equation were off at random by the inverse of its weight. */
double *skew_program_draw(SkewProgram *program, GError **error);
