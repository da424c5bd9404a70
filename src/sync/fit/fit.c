#include "sync/fit/problem.h"

static double
get_cost(const SkewProblem *problem)
{
  double cost = 0;

  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    cost +=
        skew_clock_get_knot_cost(&problem->clocks[i], problem) * problem->curves->at[i].knots.len;
  SKEW_FOR_EACH (row, &problem->rows)
    cost +=
        skew_link_is_inner(&problem->links.at[row->link]) ? 0 : skew_row_get_cost(row, problem, 0);
  return cost;
}

/* Returns their sum, and the stage that they amount to. */
static double
sum_contradictions(const SkewProblem *problem, SkewStage *stage)
{
  const SkewFitParameters *parameters = problem->parameters;
  double sum = 0, n = 0, n_gross = 0, size = problem->rows.len / parameters->min_observations;

  SKEW_FOR_EACH (row, &problem->rows) {
    if (!skew_row_contradicts(row, problem))
      continue;
    n++;
    n_gross += row->delay < -parameters->outlier_spreads *
                                problem->clocks[problem->links.at[row->link].clocks[1]].scatter;
    sum -= row->delay;
  }
  *stage = n_gross <= parameters->few_contradictions * (1 + 4 * size) ? SKEW_STAGE_FINE
           : 2 * n > parameters->max_misfit * problem->rows.len       ? SKEW_STAGE_ROUGH
                                                                      : SKEW_STAGE_CLOSE;
  return sum;
}

/* Tries more knots, and keeps those that pay. Where a run of late rows pulls a curve over its
 * neighbours, a small problem gets knots there too, as pruning would otherwise undo it all. */
static gboolean
refine(SkewProblem *problem, double violations, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  SkewStage stage;

  for (int i = 0; i < 2; i++) {
    skew_problem_add_knots(problem);
    if (!skew_problem_solve(problem, FALSE, error))
      return FALSE;
    if (problem->stage < SKEW_STAGE_FINE || 2 * problem->rows.len > parameters->min_observations ||
        sum_contradictions(problem, &stage) <= violations + parameters->min_step)
      break;
  }
  skew_problem_assign_steps(problem);
  skew_problem_remove_knots(problem);
  return TRUE;
}

/* Refines the curves, or solves them for the last time. Once they fit, what costs more than it
 * gains is taken back, unless it mends contradictions. Without any, more knots must pay twice, as
 * the rows chose them. */
static gboolean
improve(SkewProblem *problem, gboolean is_last, GError **error)
{
  SkewCurve *curves = problem->curves->at;
  SkewStage stage;
  double cost = get_cost(problem), violations = sum_contradictions(problem, &stage);
  g_autofree SkewKnots *old = g_new0(SkewKnots, problem->curves->n_clocks);
  g_autofree SkewClass *old_classes = g_memdup2(problem->classes, sizeof problem->classes);
  g_autofree SkewLink *old_links =
      g_memdup2(problem->links.at, problem->links.len * sizeof *old_links);

  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    SKEW_FOR_EACH (knot, &curves[i].knots)
      skew_vector_push(&old[i], *knot);
  gboolean is_solved = is_last ? skew_problem_solve(problem, TRUE, error)
                               : refine(problem, violations, error),
           is_worse = FALSE;
  /* A solution leaves out the slack bounds, so it may take a second one to meet them. */
  for (int i = 0; i < 2 && is_solved && problem->stage == SKEW_STAGE_FINE; i++) {
    double left = sum_contradictions(problem, &stage);
    double n_more = 0;
    for (guint32 j = 0; j < problem->curves->n_clocks && !violations; j++)
      n_more += (double)curves[j].knots.len - old[j].len;
    is_worse = (is_last ? left > violations : left >= violations * 3 / 4) &&
               get_cost(problem) + problem->parameters->knot_cost * MAX(n_more, 0) > cost;
    if (i || !is_worse || left <= violations)
      break;
    is_solved = skew_problem_solve(problem, FALSE, error);
  }
  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    is_worse ? skew_knots_replace(&curves[i].knots, old[i]) : g_free(old[i].at);
  if (is_worse) {
    memcpy(problem->classes, old_classes, sizeof problem->classes);
    SKEW_FOR_EACH (link, &problem->links)
      *link = old_links[link - problem->links.at];
    skew_problem_update_delays(problem);
  }
  return is_solved;
}

gboolean
skew_problem_fit(SkewProblem *problem, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  gboolean bends = parameters->shape == SKEW_SHAPE_ANY, has_lines = problem->stage > SKEW_STAGE_RAW;
  /* Where a round takes a second, or another pass follows, it has to pay more. */
  double violations = INFINITY, min_gain = parameters->min_gain * problem->rows.len *
                                           (1 + 4 * problem->evidence.is_thinned +
                                            2 * problem->rows.len / parameters->min_observations);

  for (guint32 round = 0, n_idle = 0; round < parameters->max_rounds; round++) {
    skew_problem_weigh(problem);
    if (bends && has_lines && !round) {
      skew_problem_assign_steps(problem);
      skew_problem_remove_knots(problem);
    } else if (bends && !round) {
      skew_problem_add_knots(problem);
    }
    double before = get_cost(problem), earlier = violations;
    if (!(bends && has_lines ? improve(problem, FALSE, error)
                             : skew_problem_solve(problem, FALSE, error)))
      return FALSE;
    double gain = before - get_cost(problem);

    n_idle += has_lines && gain < min_gain;
    violations = sum_contradictions(problem, &problem->stage);
    /* A single contradiction becomes a false gap, so it is worth more tries than the noise is. */
    gboolean persists =
        bends && violations > (problem->evidence.is_thinned ? parameters->min_step : 0) &&
        (problem->stage < SKEW_STAGE_FINE || 2 * problem->rows.len < parameters->max_observations);
    if (n_idle > (!persists ? 0 : problem->stage < SKEW_STAGE_FINE ? 5 : 2))
      break;
    has_lines |= round && gain < before / 2 && violations >= (1 - parameters->quantile) * earlier;
  }
  problem->stage = SKEW_STAGE_FINE;
  skew_problem_weigh(problem);
  if (bends)
    skew_problem_level_curves(problem, FALSE);

  gboolean is_solved =
      bends ? improve(problem, TRUE, error) : skew_problem_solve(problem, TRUE, error);
  sum_contradictions(problem, &problem->stage);
  return is_solved;
}

/* A host that is deep in a collective's tree leaves late, which looks like a clock that is ahead.
 * But it is slow to be heard from as well. So where the fastest rows to and from a clock differ by
 * no more than the bias of its links explains, it moves to the middle between them. */
static void
centre(SkewProblem *problem, guint32 index)
{
  const SkewClockRows *clock = &problem->clocks[index];
  double room[2] = {INFINITY, INFINITY}, fastest[2][4];
  guint32 n[2] = {0};

  SKEW_FOR_EACH (end, &clock->ends) {
    const SkewRow *row = &problem->rows.at[end->row];
    const SkewLink *link = &problem->links.at[row->link];
    int side = end->sign > 0;
    if (link->latency_class == SKEW_CLASS_START || skew_row_contradicts(row, problem))
      continue;
    room[side] = MIN(room[side], MAX(row->delay, 0));
    if (link->latency_class < SKEW_CLASS_COLLECTIVE && link->reverse == SKEW_NONE)
      continue;
    /* The evidence may have shown that one direction is slower. */
    double delay =
        row->delay - (link->has_round_trip
                          ? (link->expected - problem->links.at[link->reverse].expected) / 2
                          : 0);
    for (guint32 i = 4, n_kept = n[side]++; i-- > 0;)
      fastest[side][i] = i > n_kept ? INFINITY
                                    : MIN(i < n_kept ? fastest[side][i] : INFINITY,
                                          MAX(delay, i ? fastest[side][i - 1] : delay));
  }
  /* The very fastest may be a chance, or a misfit. */
  guint32 rank = MIN(3, MIN(n[0], n[1]) / 20);
  double move = n[0] && n[1] && clock->bias ? (fastest[0][rank] - fastest[1][rank]) / 2 : 0;
  move /= move ? 1 + pow(move / (problem->parameters->credible_biases * clock->bias), 4) : 1;
  gint64 ticks = skew_round(CLAMP(move, -room[1] / 2, room[0] / 2));
  SKEW_FOR_EACH (knot, &problem->curves->at[index].knots)
    knot->aligned = skew_time_add(knot->aligned, ticks);
  SKEW_FOR_EACH (end, &clock->ends)
    problem->rows.at[end->row].delay += end->sign * (double)ticks;
}

gboolean
skew_problem_finish(SkewProblem *problem, GError **error)
{
  problem->stage = SKEW_STAGE_FINE;
  if (!skew_problem_find_deviations(problem, error))
    return FALSE;
  for (guint32 i = 0; i < 3 * problem->curves->n_clocks; i++)
    centre(problem, i % problem->curves->n_clocks);
  skew_problem_follow_anchors(problem);
  if (problem->parameters->shape == SKEW_SHAPE_ANY)
    skew_problem_level_curves(problem, TRUE);
  return TRUE;
}
