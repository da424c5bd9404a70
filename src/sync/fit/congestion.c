#include "sync/fit/problem.h"

/* Around a cycle of links the clocks' errors cancel. Where even its fastest rows add up to far more
 * than its latencies, they lose their weight, so that no curve bends to them. */
static void
check_cycle(SkewProblem *problem, const guint32 *next, guint32 first)
{
  const SkewLink *links = problem->links.at;
  const SkewKnots *knots = &problem->curves->at[links[first].clocks[0]].knots;
  guint32 n = (guint32)(links[first].n_tight / problem->parameters->min_sample);
  double length = fmax((double)(skew_vector_last(knots).aligned - knots->at[0].aligned), 1) / n;
  g_autofree double *excesses = g_new0(double, n + 4), *fastest = g_new0(double, n);

  for (guint32 index = first, pass = 0; pass < 2; index = next[index], pass += index == first) {
    for (guint32 i = 0; i < n; i++)
      fastest[i] = NAN;
    SKEW_FOR_EACH (row, &links[index].rows) {
      gsize window = (gsize)CLAMP((double)(row->sent - knots->at[0].aligned) / length, 0, n - 1);
      if (!pass && row->weight)
        fastest[window] = fmin(fastest[window], skew_row_get_residual(row, problem));
      /* One window may be a chance. A phase starts and ends within those next to it. */
      for (gsize i = window; pass && i < window + 4; i++)
        row->weight = excesses[i] > 0 && excesses[i + 1] > 0 ? 0 : row->weight;
    }
    for (guint32 i = 0; i < n && !pass; i++)
      excesses[i + 2] += fastest[i] - problem->parameters->congestion_spreads * links[index].spread;
  }
}

/* A link leads on to its reverse, or else to the busiest one-way link, which finds rings. */
void
skew_problem_reject_congestion(SkewProblem *problem)
{
  const SkewLink *links = problem->links.at;
  guint32 n = problem->links.len, least = (guint32)problem->parameters->many_tight_rows;
  g_autofree guint32 *busiest = g_new0(guint32, problem->curves->n_clocks),
                     *next = g_new0(guint32, n), *walk_of = g_new0(guint32, n);

  for (guint32 i = 0; i < n; i++) {
    guint32 *best = &busiest[links[i].clocks[0]], back = links[i].reverse;
    next[i] = back != SKEW_NONE && links[back].n_tight >= least ? back : SKEW_NONE;
    if (next[i] == SKEW_NONE && links[i].n_tight >= (*best ? links[*best - 1].n_tight : least))
      *best = i + 1;
  }
  for (guint32 start = 0; start < n; start++) {
    guint32 at = start;
    for (; at != SKEW_NONE && !walk_of[at] && links[at].n_tight >= least; at = next[at]) {
      next[at] = next[at] == SKEW_NONE ? busiest[links[at].clocks[1]] - 1 : next[at];
      walk_of[at] = start + 1;
    }
    if (at != SKEW_NONE && walk_of[at] == start + 1)
      check_cycle(problem, next, at);
  }
}
