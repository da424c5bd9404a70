#include "sync/fit/problem.h"
#include "sync/fit/solver.h"

/* The unknowns are the changes of the classes' latencies, of the knots' aligned times, and of the
 * links' own latencies, in that order. */
typedef struct {
  SkewProblem *problem;
  SkewProgram program;
  double *savings; /* [knot], at least what the rows before it would save if time stood still */
  double widest;   /* of the clocks' scatters */
  double hold;     /* how many times as much as its bias says an own latency weighs */
} Regression;

static void
clear_regression(Regression *regression)
{
  regression->problem->effort = regression->program.effort;
  g_free(regression->program.terms.at);
  g_free(regression->program.block_of.at);
  g_free(regression->savings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Regression, clear_regression)

#define ADD_TERM(...) skew_vector_push(&regression->program.terms, (SkewTerm){__VA_ARGS__})

/* Adds a curve's aligned time at a position, times `sign`. */
static void
add_time(const SkewProblem *problem, SkewTerm *term, guint32 clock, gint64 position, double sign)
{
  const SkewKnots *knots = &problem->curves->at[clock].knots;
  const SkewKnot *from = skew_knots_find(&(SkewKnots){knots->at, MAX(knots->len - 1, 1)}, NULL,
                                         position),
                 *to = from + (knots->len > 1);
  double share =
      CLAMP((double)(position - from->position) / (double)MAX(to->position - from->position, 1), 0,
            to - from);

  for (int i = 0; i < 2; i++) {
    term->unknowns[term->n_factors] =
        problem->clocks[clock].unknown + ((i ? to : from) - knots->at);
    term->factors[term->n_factors++] = sign * (i ? share : 1 - share);
  }
}

/* A tight row is a bound too once the curves fit. While they are rough, only bounds can tell which
 * message a call has waited for. */
static void
add_link(Regression *regression, const SkewLink *link)
{
  const SkewProblem *problem = regression->problem;
  const SkewFitParameters *parameters = problem->parameters;
  const SkewClockRows *from = &problem->clocks[link->clocks[0]],
                      *to = &problem->clocks[link->clocks[1]];
  gboolean is_rough = problem->stage <= SKEW_STAGE_ROUGH,
           is_fine = problem->stage == SKEW_STAGE_FINE;
  double latency = fmax(link->expected + link->least_lead, parameters->default_latency),
         scatter = fmin(fmin(from->scatter, to->scatter), is_rough ? latency : INFINITY),
         penalty = 1 / (parameters->quantile * scatter),
         margin = parameters->rounding * fmin(scatter, parameters->default_latency),
         reach = from->n_tight && to->n_tight
                     ? parameters->bound_reach * fmax(from->spread, to->spread)
                     : INFINITY;
  double spans[2]; /* a clock that stands still changes no delay by more */

  for (int side = 0; side < 2; side++)
    spans[side] = (double)skew_knots_get_span(&problem->curves->at[link->clocks[side]].knots);
  SKEW_FOR_EACH (row, &link->rows) {
    gboolean is_loose = !row->weight || (is_rough && row->seen.call != SKEW_NONE);
    /* One that is violated by more than noise may be false, and must not drag its clocks along. */
    gboolean is_hard = is_fine && row->delay > -parameters->outlier_spreads * scatter;
    gboolean binds =
        skew_row_is_bound(row) && (is_loose ? row->delay < reach : is_hard && row->delay < scatter);
    SkewTerm term = {row->delay - margin, 0, penalty * (is_hard ? parameters->hard_factor : 1),
                     margin};
    double residual = skew_row_get_residual(row, problem),
           early = skew_row_get_lopsidedness(row, problem) / link->scatter;
    if (!row->weight && !binds)
      continue;
    for (int side = 0; side < 2; side++) {
      add_time(problem, &term, link->clocks[side], row->positions[side], side ? 1 : -1);
      if (term.factors[term.n_factors - 1] && term.factors[term.n_factors - 2])
        regression->savings[term.unknowns[term.n_factors - 1]] +=
            fmin(fabs(row->delay), spans[side]) * (row->delay > 0 ? row->weight : term.below) +
            (row->weight > 0) * CLAMP(-residual, 0, spans[side]) * early;
    }
    if (link->unknown != SKEW_NONE)
      term.unknowns[term.n_factors++] = link->unknown;
    /* A longer latency would mend any gross violation on a one-way link, but explains none. */
    term.factors[SKEW_MAX_FACTORS - 1] = -(link->unknown != SKEW_NONE && !is_hard);
    if (binds)
      skew_vector_push(&regression->program.terms, term);
    term.factors[SKEW_MAX_FACTORS - 1] = -(link->unknown != SKEW_NONE);
    term.residual = residual;
    term.above = row->weight;
    term.below = early;
    term.rounding = parameters->rounding * link->scatter;
    if (row->weight)
      skew_vector_push(&regression->program.terms, term);
  }
  if (link->has_own_latency)
    ADD_TERM(link->latency - link->expected, regression->hold / link->bias,
             regression->hold / link->bias, link->bias, 2, {link->unknown, link->latency_class},
             {1, -link->shares_latency});
}

/* A clock stays as recorded, though the further it is off, the less that says. It keeps its rate,
 * and never runs backwards. */
static void
add_curve(Regression *regression, const SkewClockRows *clock, const SkewKnots *knots, double level)
{
  const SkewProblem *problem = regression->problem;
  const SkewFitParameters *parameters = problem->parameters;
  const SkewKnot *first = knots->at, *last = &skew_vector_last(knots);
  double move = (double)(first->aligned - first->position), stay = 1 / (1 / level + fabs(move)),
         rounding = parameters->rounding * clock->spread,
         bend = parameters->bend_rows / regression->widest,
         drift = 1 / (parameters->usual_drift * (double)(skew_knots_get_span(knots) + 1));
  guint32 at = clock->unknown;

  /* If one of two has to move, it is the one whose other messages then take less long. */
  ADD_TERM(move, stay * (clock->is_doubted[0] ? parameters->quantile : 1),
           stay * (clock->is_doubted[1] ? parameters->quantile : 1),
           fmax(rounding, problem->clock_error * parameters->prior_rows), 1, {at}, {1});
  for (const SkewKnot *to = first + 1; to <= last; to++, at++) {
    double gain = skew_knot_get_gain(to - 1, to), width = (double)(to->position - to[-1].position);
    gboolean steps = skew_clock_may_step(clock, problem, to),
             is_setback = to->shift != to[-1].shift;
    double weight =
        is_setback ? level
                   : parameters->gain_factor * (level + (steps ? 1 / (fabs(gain) + rounding) : 0));
    /* If all clocks ran slower, every delay would shrink. This outweighs what that saves, also
     * where a gross misfit has made the spread as long as the segment. */
    double saving = regression->savings[at + 1] / width;
    if (saving > 0 && !is_setback)
      ADD_TERM(-gain, saving, saving,
               fmin(rounding, parameters->max_latency + parameters->max_drift * width), 2,
               {at, at + 1}, {-1, 1});
    /* What is too steep for a slew and too low for a step is no clock's doing. At the ends of a
     * curve, a single late row is enough to bend it. */
    gboolean is_outer = (to == first + 1) != (to == last);
    if (!steps)
      weight += drift +
                (is_outer ? fabs(gain - clock->rate * width) > 2 * parameters->min_step_rate * width
                          : fabs(gain) > parameters->max_drift * width) *
                    parameters->step_cost / clock->scatter;
    ADD_TERM(-gain, weight, weight, rounding, 2, {at, at + 1}, {-1, 1});
    /* The order of a location's own stamps yields to any other evidence, as one may be wrong. */
    if (is_setback || gain > width / 2)
      ADD_TERM(width - gain, 0,
               (parameters->hard_factor + parameters->order_share * clock->n_tight) /
                   ((is_setback ? 1 / level : rounding) + fmax(gain - width, 0)),
               rounding, 2, {at, at + 1}, {-1, 1});
    if (to == last || steps || skew_clock_may_step(clock, problem, to + 1))
      continue;
    double share = width / (double)(to[1].position - to[-1].position);
    ADD_TERM(share * skew_knot_get_gain(to - 1, to + 1) - gain, bend, bend,
             parameters->rounding * clock->scatter, 3, {at, at + 1, at + 2},
             {share - 1, 1, -share});
  }
}

/* It starts with three terms for each class: its latency is as expected, not negative, and not far
 * longer than it was. */
static void
build(Regression *regression)
{
  SkewProblem *problem = regression->problem;
  const SkewFitParameters *parameters = problem->parameters;
  SkewIndices *block_of = &regression->program.block_of;
  guint32 n_clocks = problem->curves->n_clocks;
  /* In a chain, one latency moves all clocks down the line, and must outweigh their priors. */
  double chain = 1 + n_clocks / (2 * parameters->min_sample);

  regression->program.effort = problem->effort;
  regression->program.longest_move = problem->stage == SKEW_STAGE_RAW ? problem->clock_error : 0;
  skew_vector_reserve(&regression->program.terms, problem->rows.len);
  for (guint32 i = 0; i < SKEW_N_CLASSES; i++) {
    const SkewClass *own = &problem->classes[i];
    double weight = chain / fmax(fmax(own->expected, own->latency), parameters->default_latency),
           rounding = parameters->min_scatter / weight;
    skew_vector_push(block_of, n_clocks);
    ADD_TERM(own->latency - own->expected, weight, weight, rounding, 1, {i}, {1});
    ADD_TERM(fmax(own->latency, 0), 0, (own->latency > 0) * problem->rows.len / rounding, rounding,
             1, {i}, {1});
    ADD_TERM(parameters->latency_growth * chain / weight - own->latency, 0,
             problem->rows.len * weight, rounding, 1, {i}, {-1});
  }
  for (guint32 i = 0; i < n_clocks; i++) {
    problem->clocks[i].unknown = block_of->len;
    SKEW_FOR_EACH (knot, &problem->curves->at[i].knots)
      skew_vector_push(block_of, i);
    regression->widest =
        fmax(regression->widest, fmax(problem->clocks[i].scatter, problem->clocks[i].bias));
  }
  regression->savings = g_new0(double, block_of->len);
  SKEW_FOR_EACH (link, &problem->links) {
    link->unknown = link->has_own_latency  ? block_of->len
                    : link->shares_latency ? link->latency_class
                                           : SKEW_NONE;
    if (link->has_own_latency)
      skew_vector_push(block_of, link->clocks[1]);
    if (link->n_tight)
      regression->program.longest_move =
          fmax(regression->program.longest_move, fabs(link->floor - link->latency));
    if (!skew_link_is_inner(link))
      add_link(regression, link);
    if (link->n_tight &&
        !(problem->clocks[link->clocks[0]].n_tight && problem->clocks[link->clocks[1]].n_tight))
      regression->widest = fmax(regression->widest, link->scatter);
  }
  double level =
      fmax(parameters->prior_rows / regression->widest / chain, 1 / problem->clock_error);
  /* Of two clocks that disagree, the anchor is the less likely to be wrong. */
  for (guint32 i = 0; i < n_clocks; i++)
    add_curve(regression, &problem->clocks[i], &problem->curves->at[i].knots,
              level * (1 + parameters->quantile * (problem->clocks[i].anchor == i)));
}

gboolean
skew_problem_solve(SkewProblem *problem, gboolean is_last, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  g_auto(Regression) regression = {problem, .hold = INFINITY};

  SKEW_FOR_EACH (link, &problem->links)
    if (link->has_own_latency)
      regression.hold = fmin(regression.hold, 1 + parameters->latency_hold * link->n_tight *
                                                      link->bias / link->scatter);
  build(&regression);
  double n = CLAMP((is_last ? parameters->last_work : parameters->solution_work) /
                       regression.program.terms.len,
                   parameters->min_iterations, parameters->max_iterations);
  g_autofree double *changes =
      skew_program_solve(&regression.program, (guint)n, problem->progress, error);
  const double *change = changes;
  if (!changes)
    return FALSE;
  for (SkewClass *own = problem->classes; own < problem->classes + SKEW_N_CLASSES; own++, change++)
    own->latency = own->latency > 0 ? fmax(own->latency + *change, 0) : own->latency + *change;
  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    SKEW_FOR_EACH (knot, &problem->curves->at[i].knots)
      knot->aligned = skew_time_add(knot->aligned, skew_round(*change++));
  SKEW_FOR_EACH (link, &problem->links) {
    problem->classes[link->latency_class].is_fitted |= link->shares_latency;
    link->expected =
        link->shares_latency ? problem->classes[link->latency_class].latency : link->expected;
    if (link->unknown != SKEW_NONE)
      link->latency = fmax(link->latency + changes[link->unknown], -link->least_lead);
  }
  problem->converged = regression.program.converged;
  skew_problem_update_delays(problem);
  return skew_progress_advance(problem->progress, 1, error);
}

static double
measure_deviation(const SkewProgram *program, const double *draws, const SkewTerm *term)
{
  double sum = 0;
  for (gsize i = 0; i < SKEW_N_DRAWS; i++)
    sum += pow(skew_term_evaluate(term, draws + i * program->block_of.len), 2);
  return sqrt(sum / SKEW_N_DRAWS);
}

gboolean
skew_problem_find_deviations(SkewProblem *problem, GError **error)
{
  g_auto(Regression) regression = {problem, .hold = 1};
  const SkewCurve *curves = problem->curves->at;

  build(&regression);
  g_autofree double *draws = skew_program_draw(&regression.program, error);
  for (guint32 i = 0; draws && i < problem->curves->n_clocks; i++) {
    guint32 anchor = problem->clocks[i].anchor;
    /* Knots also miss the true bends. */
    double miss = curves[i].knots.len > 2 ? problem->clocks[i].scatter / 2 : 0;
    SKEW_FOR_EACH (knot, &curves[i].knots) {
      SkewTerm difference = {0};
      add_time(problem, &difference, i, knot->position, 1);
      add_time(problem, &difference, anchor,
               skew_knots_invert(&curves[anchor].knots, knot->aligned).position, -1);
      knot->deviation = hypot(measure_deviation(&regression.program, draws, &difference), miss);
    }
  }
  /* A cycle of links may measure what no round trip does. */
  for (gsize i = 0; draws && i < SKEW_N_CLASSES; i++) {
    const SkewTerm *prior = &regression.program.terms.at[3 * i];
    problem->classes[i].is_measured |=
        2 * prior->above * measure_deviation(&regression.program, draws, prior) < 1;
  }
  skew_problem_find_groups(problem);
  return draws != NULL;
}
