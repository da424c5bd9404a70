/* Solves the sparse, symmetric and positive definite systems of fit/solver.h. Each is the sum of
 * the outer products of the same terms, times their stiffnesses. One thread. */
#pragma once

#include "base/vector.h"

#define SKEW_MAX_FACTORS 5

/* A linear function of a few unknowns, and its loss. */
typedef struct {
  double residual; /* where all unknowns are zero */
  double above, below, rounding;
  guint32 n_factors, unknowns[SKEW_MAX_FACTORS];
  double factors[SKEW_MAX_FACTORS];     /* 0 beyond their number */
  double stiffness, load, change, dual; /* for the solver */
} SkewTerm;

/* What is known of the two ways of solving, which holds for similar programs too. */
typedef struct {
  double factorizing;   /* in iterations of conjugate gradients */
  gboolean has_stalled; /* those did not reach the solution */
} SkewEffort;

typedef struct {
  SKEW_VECTOR(SkewTerm) terms; /* neighbours with the same unknowns are much faster */
  SkewIndices block_of;        /* [unknown]; those of one curve form a block */
  double longest_move;         /* that is to be expected */
  SkewEffort effort;
  gboolean converged;
} SkewProgram;

typedef struct SkewEquations SkewEquations;

/* It borrows the program, and sets its terms' changes for their loads. The solution is zeros if
 * rounding has left the matrix indefinite. Factorizing fails with SKEW_ERROR_NO_MEMORY. */
SkewEquations *skew_equations_new(SkewProgram *program);
gboolean skew_equations_factorize(SkewEquations *equations, GError **error);
gboolean skew_equations_solve(SkewEquations *equations, double *solution);
void skew_equations_free(SkewEquations *equations);

static inline double
skew_term_evaluate(const SkewTerm *term, const double *unknowns)
{
  double value = 0;
  for (int i = 0; i < SKEW_MAX_FACTORS; i++)
    value += term->factors[i] * unknowns[term->unknowns[i]];
  return value;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewEquations, skew_equations_free)
