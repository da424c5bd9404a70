#include "sync/model-choice.h"

#include "sync/curves.h"
#include "sync/one-way.h"

#include <math.h>

/* What a curve must gain for each knot. */
#define KNOT_PRICE 3
/* And for bending at all, on each of its tight bounds: a program's phases shift the middle of the
 * bounds a little, and that is no property of the clock. */
#define WANDER_PRICE 0.25
#define CHANCE_FACTOR 2
#define MANY_CLOCKS 128
#define TIGHT_NS 5000
/* Once some clock is known to drift or wander the others probably do too, so only what is slight is
 * ironed out. */
#define MAX_STRAIGHTENING_NS 5000
#define MAX_SIMPLIFYING_ROUNDS 3

/* Loose bounds hardly move the middle, and count for as little. */
static double
count_tight_bounds(const SkewFit *fit, const SkewFitClock *clock)
{
  double sum = 0, squares = 0;

  for (guint32 i = 0; i < clock->bounds.len; i++) {
    double weight = 1 / (fabs(fit->bounds.at[clock->bounds.at[i]].slack) + TIGHT_NS);
    sum += weight;
    squares += weight * weight;
  }
  return sum > 0 ? sum * sum / squares : 0;
}

/* With the other clocks as they are. */
static double
get_cost(const SkewFit *fit, guint32 index, double share)
{
  const SkewFitClock *clock = &fit->clocks[index];
  double cost = 0;

  for (guint32 i = 0; i < clock->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[clock->bounds.at[i]];
    gboolean is_alone = bound->from == clock->anchor || bound->to == clock->anchor;
    cost += (is_alone ? 1 : share) * skew_bound_get_cost(bound, skew_fit_get_slack(fit, bound));
  }
  if (clock->knots.len > 2)
    cost += share * WANDER_PRICE * count_tight_bounds(fit, clock);
  return cost + skew_fit_get_curve_cost(clock) + (clock->fixed ? 0 : KNOT_PRICE * clock->knots.len);
}

static gboolean
is_satisfied(const SkewFit *fit)
{
  for (guint32 i = 0; i < fit->bounds.len; i++)
    if (!fit->bounds.at[i].set_aside && fit->bounds.at[i].slack < 0)
      return FALSE;
  return !skew_fit_is_strained(fit, 0.1);
}

/* Returns whether some clock gains by its present knots. Among many clocks one always gains a
 * little. */
static gboolean
lower_costs(const SkewFit *fit, double *least_costs)
{
  double margin = CHANCE_FACTOR * log(fit->n_clocks / 2.0);
  gboolean gained = FALSE;

  for (guint32 i = 0; i < fit->n_clocks; i++) {
    double cost = fit->clocks[i].anchor == i ? INFINITY : get_cost(fit, i, 0.5);
    gained |= cost < least_costs[i] - (fit->clocks[i].knots.len > 2 ? margin : 0);
    least_costs[i] = fmin(least_costs[i], cost);
  }
  return gained;
}

/* Tries ever more knots on all clocks alike, since one clock cannot bend unless its neighbours may,
 * and settles on the most that any clock gains by. */
static void
climb(SkewFit *fit)
{
  g_autofree double *least_costs = g_new0(double, fit->n_clocks);
  guint32 best = 1, tried = 0, most = 0;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    least_costs[i] = INFINITY;
  for (guint32 n_knots = 1; n_knots <= SKEW_MAX_KNOTS;
       n_knots = n_knots < 2 ? 2 : MAX(5, 2 * n_knots - 1)) {
    guint32 before = most;
    most = skew_fit_place_knots(fit, n_knots);
    if (most == before)
      break;
    skew_fit_solve(fit, SKEW_AIM_CENTRE);
    tried = n_knots;
    if (lower_costs(fit, least_costs))
      best = n_knots;
    /* With many clocks the next rung is dear, and seldom gains once all bounds hold. */
    if (is_satisfied(fit) && n_knots > 1 &&
        (fit->n_clocks > MANY_CLOCKS || (n_knots > 2 && best < n_knots)))
      break;
  }
  if (best != tried) {
    skew_fit_place_knots(fit, best);
    skew_fit_solve(fit, SKEW_AIM_CENTRE);
  }
}

/* The line that disturbs the bounds least, which weighs each as the barrier does. */
static SkewKnot
find_line(const SkewFit *fit, guint32 index, double *slope)
{
  const SkewFitClock *clock = &fit->clocks[index];
  double total = 0, spread = 0, covariance = 0;
  SkewKnot mean = {0};

  for (guint32 i = 0; i < clock->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[clock->bounds.at[i]];
    double time = skew_bound_get_time(bound, index), error = skew_fit_get_curve(clock, time);
    double weight = pow(fabs(bound->slack) + 100, -2), distance = time - mean.time;
    if (bound->set_aside)
      continue;
    total += weight;
    mean.time += distance * weight / total;
    mean.error += (error - mean.error) * weight / total;
    spread += weight * distance * (time - mean.time);
    covariance += weight * distance * (error - mean.error);
  }
  *slope = spread > 0 ? covariance / spread : 0;
  return total > 0 ? mean : clock->knots.at[0];
}

/* Against the slacks of the last solution. */
static gboolean
breaks_a_bound(const SkewFit *fit, const SkewFitClock *clock)
{
  for (guint32 i = 0; i < clock->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[clock->bounds.at[i]];
    if (!bound->set_aside &&
        skew_fit_is_violation(fit, skew_fit_get_slack(fit, bound) - fmin(bound->slack, 0)))
      return TRUE;
  }
  return FALSE;
}

static double
get_distance(const SkewFitClock *clock, const SkewKnot *knots, guint32 n_knots)
{
  double distance = 0;
  for (guint32 i = 0; i < n_knots; i++)
    distance = fmax(distance, fabs(knots[i].error - skew_fit_get_curve(clock, knots[i].time)));
  return distance;
}

/* Returns whether a simpler curve serves the clock as well. */
static gboolean
simplify(SkewFit *fit, guint32 index)
{
  SkewFitClock *clock = &fit->clocks[index], best = *clock;
  SkewKnot *knots = clock->knots.at;
  double slope, least_cost = get_cost(fit, index, 1), first = knots[0].time,
                last = skew_vector_last(&clock->knots).time;
  SkewKnot mean = find_line(fit, index, &slope);
  guint32 n_knots = clock->knots.len;
  SkewKnot simpler[][2] = {
      {{mean.time, skew_fit_get_unmoved_error(fit, clock)}},
      {mean},
      {{first, mean.error + slope * (first - mean.time)},
       {last, mean.error + slope * (last - mean.time)}},
  };

  for (guint32 n_free = MIN(best.knots.len, G_N_ELEMENTS(simpler)); n_free-- > 0;) {
    clock->knots.at = simpler[n_free];
    clock->knots.len = MAX(n_free, 1);
    clock->fixed = !n_free;
    double cost = get_cost(fit, index, 1);
    if (cost <= least_cost &&
        (n_knots == 1 || get_distance(clock, knots, n_knots) <= MAX_STRAIGHTENING_NS) &&
        !breaks_a_bound(fit, clock)) {
      least_cost = cost;
      best = *clock;
    }
  }
  *clock = best;
  if (best.knots.at == knots)
    return FALSE;
  for (guint32 i = 0; i < best.knots.len; i++)
    knots[i] = best.knots.at[i];
  clock->knots.at = knots;
  return TRUE;
}

void
skew_fit_choose_models(SkewFit *fit)
{
  climb(fit);
  for (int round = 0; round < MAX_SIMPLIFYING_ROUNDS; round++) {
    gboolean simplified = FALSE;
    for (guint32 i = 0; i < fit->n_clocks; i++)
      simplified |= !fit->clocks[i].fixed && simplify(fit, i);
    if (!simplified)
      break;
    skew_fit_solve(fit, SKEW_AIM_CENTRE);
  }
}
