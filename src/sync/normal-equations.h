/* Solves the sparse, symmetric and positive definite systems of the clock fit. One thread. */
#pragma once

#include <glib.h>

typedef struct SkewEquations SkewEquations;

/* Unknowns of one block belong to one clock. `block_of` must outlive the equations. */
SkewEquations *skew_equations_new(guint32 n_unknowns, const guint32 *block_of);
void skew_equations_free(SkewEquations *equations);

/* Adds to an entry and its mirror image. Each system must touch the same entries as the first. */
void skew_equations_add(SkewEquations *equations, guint32 row, guint32 column, double value);

/* Replaces the right-hand side by the solution, and empties the matrix for the next system. Returns
 * FALSE if rounding has left the matrix indefinite beyond repair. */
gboolean skew_equations_solve(SkewEquations *equations, double *vector);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewEquations, skew_equations_free)
