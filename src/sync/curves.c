#include "sync/curves.h"

#include "sync/centre.h"

#include <math.h>

/* A bound gives way by about this much before it pushes back with all its force. */
#define BOUND_SOFTNESS_NS 10
#define DOUBTFUL_SOFTNESS_NS 400000
/* Of a bound that is to stop a curve, but not to push it away. */
#define WALL_WEIGHT 0.01
/* Quartz runs within about 100 ppm of its rate. */
#define USUAL_DRIFT 70e-6
/* How far a knot usually lies from the line through its neighbours. */
#define USUAL_BEND_NS 5000
#define USUAL_BEND_RATE 10e-6
#define SUPPLE_BEND_FACTOR 10
#define BOUNDS_PER_KNOT 4
#define MIN_KNOT_SPACING_NS 10000
/* This keeps the systems of thousands of clocks small. */
#define MAX_ALL_KNOTS 10000
/* Slacks below this are all alike, and a slow message on a one-way link costs no more than the
 * maximum. */
#define COST_RESOLUTION_NS 100
#define MAX_PULL_COST 8

static void
place_knots(SkewFit *fit, guint32 index, guint32 n_knots, SkewNumbers *times)
{
  SkewFitClock *clock = &fit->clocks[index], placed = {0};

  times->len = 0;
  for (guint32 i = 0; i < clock->bounds.len; i++)
    skew_vector_push(times, skew_bound_get_time(&fit->bounds.at[clock->bounds.at[i]], index));
  double middle = skew_numbers_find_quantile(times, 0.5);

  n_knots = MIN(n_knots, MAX(2, times->len / BOUNDS_PER_KNOT));
  for (guint32 i = 0; i < n_knots; i++) {
    double time = n_knots > 1 && times->len
                      ? times->at[(guint64)i * (times->len - 1) / (n_knots - 1)]
                      : middle;
    if (!i || time >= skew_vector_last(&placed.knots).time + MIN_KNOT_SPACING_NS)
      skew_vector_push(&placed.knots, (SkewKnot){time, skew_fit_get_curve(clock, time)});
  }
  g_free(clock->knots.at);
  clock->knots = placed.knots;
  clock->fixed = FALSE;
}

guint32
skew_fit_place_knots(SkewFit *fit, guint32 n_knots)
{
  SkewNumbers times = {0};
  guint32 most = 1;

  n_knots = MIN(n_knots, MAX(5, MAX_ALL_KNOTS / fit->n_clocks));
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    if (fit->clocks[i].anchor != i)
      place_knots(fit, i, n_knots, &times);
    most = MAX(most, fit->clocks[i].knots.len);
  }
  g_free(times.at);
  return most;
}

/* The unknowns are changes: for each clock those of its knots and then those of its rests, and last
 * the drift that all clocks have in common. */
typedef struct {
  const SkewFit *fit;
  SkewAim aim;
  double wall_price;
  guint32 *first_knot, *first_rest; /* [clock] */
  SkewIndices block_of;
  SkewTerms terms;
} Problem;

static void
add_end(const Problem *problem, SkewTerm *term, SkewEventRef event, double time, double sign)
{
  guint32 index = problem->fit->clock_of[event.location], from, to;
  const SkewFitClock *clock = &problem->fit->clocks[index];
  guint32 n_steps = skew_fit_count_steps(problem->fit, event);
  double share = skew_fit_locate(clock, time, &from, &to);

  if (!clock->fixed)
    skew_term_add(term, problem->first_knot[index] + from, sign * (1 - share));
  if (!clock->fixed && to != from)
    skew_term_add(term, problem->first_knot[index] + to, sign * share);
  if (n_steps)
    skew_term_add(term, problem->first_rest[index] + n_steps - 1, sign);
}

static gboolean
is_near_step(const SkewFitClock *clock, double time)
{
  for (guint32 i = 0; i < clock->steps.len; i++)
    if (fabs(time - clock->steps.at[i].instant) < clock->steps.at[i].reach)
      return TRUE;
  return FALSE;
}

static void
add_bound(Problem *problem, const SkewBound *bound)
{
  const SkewFitClock *clocks = problem->fit->clocks;
  gboolean is_wall = problem->aim >= SKEW_AIM_SETTLE && bound->pull == 0;
  SkewTerm term = {skew_fit_get_slack(problem->fit, bound), bound->pull, problem->wall_price,
                   is_wall ? WALL_WEIGHT : fmax(bound->say, WALL_WEIGHT)};

  if (bound->set_aside) {
    /* It still holds a clock that has nothing else. */
    term.weight = WALL_WEIGHT;
    term.price_above = term.price_below = WALL_WEIGHT / (fabs(term.value) + USUAL_BEND_NS);
  } else if (problem->aim == SKEW_AIM_SETTLE &&
             (is_near_step(&clocks[bound->from], bound->sent) ||
              is_near_step(&clocks[bound->to], bound->received))) {
    /* It may be on the wrong side, and the step would shrink rather than violate it. */
    term.weight = WALL_WEIGHT;
    term.price_above *= WALL_WEIGHT;
    term.price_below = 1.0 / DOUBTFUL_SOFTNESS_NS;
  }
  add_end(problem, &term, bound->cause, bound->sent, 1);
  add_end(problem, &term, bound->effect, bound->received, -1);
  if (term.n_factors)
    skew_vector_push(&problem->terms, term);
}

/* Each clock is expected near the common drift rather than near its anchor's, which is no better a
 * clock than the others. */
static void
add_drift_prior(Problem *problem, guint32 index)
{
  const SkewFitClock *clock = &problem->fit->clocks[index];
  SkewTerm term = {skew_fit_get_drift(clock), 1 / USUAL_DRIFT, 1 / USUAL_DRIFT, 1};

  if (clock->knots.len > 1) {
    double length = skew_vector_last(&clock->knots).time - clock->knots.at[0].time;
    skew_term_add(&term, problem->first_knot[index], -1 / length);
    skew_term_add(&term, problem->first_knot[index] + clock->knots.len - 1, 1 / length);
  }
  skew_term_add(&term, problem->block_of.len - 1, -1);
  if (clock->bounds.len)
    skew_vector_push(&problem->terms, term);
}

static SkewTerm
get_bend(const SkewKnot *knot, guint32 unknown, double suppleness)
{
  double before = knot->time - knot[-1].time, after = knot[1].time - knot->time,
         share = before / (before + after);
  double price = 1 / (suppleness * (USUAL_BEND_NS + USUAL_BEND_RATE * MIN(before, after)));
  SkewTerm term = {knot->error - (1 - share) * knot[-1].error - share * knot[1].error, price, price,
                   1};

  skew_term_add(&term, unknown - 1, share - 1);
  skew_term_add(&term, unknown, 1);
  skew_term_add(&term, unknown + 1, -share);
  return term;
}

/* Without one, a step with bounds on one side only would grow without end. */
static void
add_step_prior(Problem *problem, guint32 index, guint32 position)
{
  const SkewStep *step = &problem->fit->clocks[index].steps.at[position];
  double size = (double)step->size * problem->fit->tick,
         change = step->rest - (position ? step[-1].rest : 0);
  /* How far the size may go before the prior pushes back with all its force. */
  const double scales[] = {
      [SKEW_AIM_CENTRE] = fabs(size) / 8 + USUAL_BEND_NS,
      [SKEW_AIM_SUPPLE] = 500,
      [SKEW_AIM_SETTLE] = DOUBTFUL_SOFTNESS_NS / 4.0,
      [SKEW_AIM_PARE] = 2 * USUAL_BEND_NS,
  };
  SkewTerm term = {change + (problem->aim == SKEW_AIM_PARE ? size : 0), 1 / scales[problem->aim],
                   1 / scales[problem->aim], problem->aim == SKEW_AIM_PARE ? WALL_WEIGHT : 1};

  skew_term_add(&term, problem->first_rest[index] + position, 1);
  if (position)
    skew_term_add(&term, problem->first_rest[index] + position - 1, -1);
  skew_vector_push(&problem->terms, term);
}

static void
add_priors(Problem *problem, guint32 index)
{
  const SkewFitClock *clock = &problem->fit->clocks[index];
  double suppleness =
      problem->aim == SKEW_AIM_SUPPLE || problem->aim == SKEW_AIM_PARE ? SUPPLE_BEND_FACTOR : 1;

  add_drift_prior(problem, index);
  for (guint32 i = 1; i + 1 < clock->knots.len; i++)
    skew_vector_push(&problem->terms,
                     get_bend(&clock->knots.at[i], problem->first_knot[index] + i, suppleness));
  for (guint32 i = 0; i < clock->steps.len; i++)
    add_step_prior(problem, index, i);
}

void
skew_fit_solve(SkewFit *fit, SkewAim aim)
{
  g_autofree guint32 *first_knot = g_new(guint32, fit->n_nodes),
                     *first_rest = g_new(guint32, fit->n_nodes);
  /* One clock may have bounds with all others, which together must not push it through a wall. */
  Problem problem = {fit, aim, MAX(1, fit->n_nodes / 16.0) / BOUND_SOFTNESS_NS, first_knot,
                     first_rest};

  for (guint32 i = 0; i < fit->n_nodes; i++) {
    first_knot[i] = problem.block_of.len;
    first_rest[i] = first_knot[i] + (fit->clocks[i].fixed ? 0 : fit->clocks[i].knots.len);
    while (problem.block_of.len < first_rest[i] + fit->clocks[i].steps.len)
      skew_vector_push(&problem.block_of, i);
  }
  skew_vector_push(&problem.block_of, fit->n_nodes);
  for (guint32 i = 0; i < fit->bounds.len; i++)
    add_bound(&problem, &fit->bounds.at[i]);
  for (guint32 i = 0; i < fit->n_clocks; i++)
    add_priors(&problem, i);

  g_autofree double *changes =
      skew_dup_centre(&problem.terms, problem.block_of.len, problem.block_of.at, fit->progress);
  for (guint32 i = 0; i < fit->n_nodes; i++) {
    SkewFitClock *clock = &fit->clocks[i];
    for (guint32 j = 0; j < first_rest[i] - first_knot[i]; j++)
      clock->knots.at[j].error += changes[first_knot[i] + j];
    for (guint32 j = 0; j < clock->steps.len; j++)
      clock->steps.at[j].rest += changes[first_rest[i] + j];
  }
  for (guint32 i = 0; i < fit->bounds.len; i++)
    fit->bounds.at[i].slack = skew_fit_get_slack(fit, &fit->bounds.at[i]);
  g_free(problem.block_of.at);
  g_free(problem.terms.at);
}

double
skew_bound_get_cost(const SkewBound *bound, double slack)
{
  if (bound->set_aside)
    return 0;
  double violation = MAX(-slack, 0) / COST_RESOLUTION_NS, delay = MAX(slack, 0);
  if (bound->pull > 0)
    delay = MIN(delay, MAX_PULL_COST / bound->pull);
  else if (bound->one_way)
    return violation;
  return violation + delay * bound->pull - log(delay + COST_RESOLUTION_NS);
}

double
skew_fit_get_curve_cost(const SkewFitClock *clock)
{
  double cost = fabs(skew_fit_get_drift(clock)) / USUAL_DRIFT;

  for (guint32 i = 1; i + 1 < clock->knots.len; i++) {
    SkewTerm bend = get_bend(&clock->knots.at[i], i, 1);
    cost += log1p(fabs(bend.value) * bend.price_above);
  }
  return cost;
}
