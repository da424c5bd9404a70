/* Finds the centre of many linear demands, none of which is absolute. It knows nothing of clocks.
 *
 * A term's value is split into what lies above zero and what lies below, both positive. The centre
 * minimizes the sum, over all terms, of
 *
 *   price_above · above + price_below · below − weight · (log(above) + log(below)).
 *
 * With no price above and a high one below, that is the logarithmic barrier of an inequality, which
 * gives way in proportion to its price. With equal prices it is a prior that is quadratic near zero
 * and linear far from it. The method is a primal-dual interior-point one that stops on its central
 * path. */
#pragma once

#include "model/progress.h"
#include "model/vector.h"

#define SKEW_MAX_FACTORS 6

typedef struct {
  double value; /* where all unknowns are zero */
  double price_above, price_below;
  double weight;
  double factors[SKEW_MAX_FACTORS];
  guint32 unknowns[SKEW_MAX_FACTORS]; /* distinct */
  guint32 n_factors;
} SkewTerm;

/* Neighbours with the same unknowns are handled together, which is much faster. */
typedef SKEW_VECTOR(SkewTerm) SkewTerms;

static inline void
skew_term_add(SkewTerm *term, guint32 unknown, double factor)
{
  term->unknowns[term->n_factors] = unknown;
  term->factors[term->n_factors++] = factor;
}

/* Returns the unknowns. Those of one block are closely coupled. If `progress` is cancelled, it
 * returns early with whatever it has. */
double *skew_dup_centre(const SkewTerms *terms, guint32 n_unknowns, const guint32 *block_of,
                        SkewProgress *progress);
