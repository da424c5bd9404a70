#include "sync/fit/solver.h"

#include <math.h>

/* A dual covers no more than this share of the way to either weight in one iteration. */
#define TO_BOUNDARY 0.9
/* It stops once no residual changes by more than this share. It has converged once the mean loss
 * falls by less than this, too. */
#define TOLERANCE 0.05

/* By an index, as a branch would be mispredicted for half of the terms. */
static inline double
get_weight(const SkewTerm *term, double residual)
{
  return (const double[]){term->below, term->above}[residual > 0];
}

/* The sum of the losses after that share of a step. A whole one also sets the terms' changes. */
static double
sum_losses(const SkewProgram *program, const double *step, double share, double least_rounding)
{
  double sum = 0;
  SKEW_FOR_EACH (term, &program->terms) {
    term->change = share < 1 ? term->change : skew_term_evaluate(term, step);
    double residual = term->residual + share * term->change,
           rounding = MAX(term->rounding, least_rounding);
    sum +=
        get_weight(term, residual) * (sqrt(residual * residual + rounding * rounding) - rounding);
  }
  return sum;
}

/* A dual estimates its loss's gradient at the solution. At 0 it gives a step of reweighted least
 * squares, and at the gradient, one of Newton's method. */
double *
skew_program_solve(SkewProgram *program, guint n_iterations, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewEquations) equations = skew_equations_new(program);
  g_autofree double *unknowns = g_new0(double, program->block_of.len),
                    *direction = g_new0(double, program->block_of.len);

  double quiet_gain = 0;

  for (guint iteration = 0, moves = TRUE; moves; iteration++) {
    /* Or else a move of days would drown in the rounding errors of terms that fit already. */
    double least_rounding = program->longest_move * pow(0.01, iteration + 2), before = 0, share = 1;
    SKEW_FOR_EACH (term, &program->terms) {
      double rounding = MAX(term->rounding, least_rounding),
             weight = get_weight(term, term->residual),
             size = sqrt(term->residual * term->residual + rounding * rounding),
             slope = term->residual / size;
      term->dual = iteration || term->above ? term->dual : -term->below * pow(1 - TO_BOUNDARY, 2);
      term->load = -weight * slope;
      term->stiffness = (weight + (const double[]){-term->dual * slope,
                                                   fabs(term->dual)}[term->dual * slope < 0]) /
                        size;
      before += weight * (size - rounding);
    }
    if (!skew_progress_advance(progress, 0, error) || !skew_equations_factorize(equations, error))
      return NULL;
    gboolean is_solved = skew_equations_solve(equations, direction);
    double gain = before - sum_losses(program, direction, share, least_rounding);
    while (!(gain >= 0) && share > 0)
      gain = (share = share > 1e-3 ? share / 2 : 0)
                 ? before - sum_losses(program, direction, share, least_rounding)
                 : 0;
    moves = FALSE;
    SKEW_FOR_EACH (term, &program->terms) {
      term->dual += CLAMP(term->stiffness * term->change - term->load - term->dual,
                          -TO_BOUNDARY * (term->below + term->dual),
                          TO_BOUNDARY * (term->above - term->dual));
      moves |= fabs(term->change) > TOLERANCE * (fabs(term->residual) + term->rounding);
      term->residual += share * term->change;
    }
    for (guint32 i = 0; i < program->block_of.len; i++)
      unknowns[i] += share * direction[i];
    /* A slack bound lets go by and by, so small steps may still be growing. */
    gboolean grows = gain > quiet_gain;
    quiet_gain = moves ? 0 : gain;
    moves = (moves || grows) && iteration + 1 < n_iterations * (gain > TOLERANCE * before ? 4 : 1);
    program->converged = is_solved && gain < TOLERANCE * program->terms.len;
  }
  return g_steal_pointer(&unknowns);
}

double *
skew_program_draw(SkewProgram *program, GError **error)
{
  g_autoptr(SkewEquations) equations = skew_equations_new(program);
  g_autofree double *draws = g_new0(double, (gsize)SKEW_N_DRAWS * program->block_of.len);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  SKEW_FOR_EACH (term, &program->terms) {
    term->stiffness = pow(MIN(term->above, term->below), 2);
    term->dual = g_rand_int(random);
  }
  if (!skew_equations_factorize(equations, error))
    return NULL;
  for (gsize i = 0; i < SKEW_N_DRAWS; i++) {
    SKEW_FOR_EACH (term, &program->terms)
      term->load = ((double)((guint32)term->dual >> i & 1) * 2 - 1) * MIN(term->above, term->below);
    skew_equations_solve(equations, draws + i * program->block_of.len);
  }
  return g_steal_pointer(&draws);
}
