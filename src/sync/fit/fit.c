#include "sync/fit/problem.h"

/* How well the curves fit. */
typedef struct {
  double cost, violations; /* the latter is the sum of the contradictions */
  SkewStage stage;
} Score;

static Score
score_curves(const SkewProblem *problem)
{
  const SkewFitParameters *parameters = problem->parameters;
  double n = 0, n_gross = 0, n_rows = problem->rows.len;
  Score score = {0};

  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    score.cost +=
        skew_clock_get_knot_cost(&problem->clocks[i], problem) * problem->curves->at[i].knots.len;
  SKEW_FOR_EACH (row, &problem->rows) {
    const SkewLink *link = &problem->links.at[row->link];
    score.cost += skew_link_is_inner(link) ? 0 : skew_row_get_cost(row, problem, 0);
    if (!skew_row_contradicts(row, problem))
      continue;
    n++;
    n_gross += row->delay < -parameters->outlier_spreads * problem->clocks[link->clocks[1]].scatter;
    score.violations -= row->delay;
  }
  score.stage = n_gross <= parameters->few_contradictions + parameters->false_share * n_rows
                    ? SKEW_STAGE_FINE
                : n > parameters->rough_misfit * n_rows ? SKEW_STAGE_ROUGH
                                                        : SKEW_STAGE_CLOSE;
  return score;
}

/* Tries more knots, and keeps those that pay. Where a run of late rows pulls a curve over its
 * neighbours, a small problem gets knots there too, as pruning would otherwise undo it all. */
static gboolean
refine(SkewProblem *problem, double violations, GError **error)
{
  for (int i = 0; i < 2; i++) {
    skew_problem_add_knots(problem);
    if (!skew_problem_solve(problem, FALSE, error))
      return FALSE;
    if (problem->stage < SKEW_STAGE_FINE || problem->rows.len > problem->parameters->few_rows ||
        score_curves(problem).violations <= violations + problem->parameters->min_step)
      break;
  }
  skew_problem_assign_steps(problem);
  skew_problem_remove_knots(problem);
  return TRUE;
}

/* Refines the curves, or solves them for the last time, and updates their score. Once they fit,
 * what costs more than it gains is taken back, unless it mends contradictions. Without any, more
 * knots must pay twice, as the rows chose them. */
static gboolean
improve(SkewProblem *problem, gboolean is_last, Score *score, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  SkewCurve *curves = problem->curves->at;
  SkewProblem was = *problem;
  Score before = *score;
  g_autofree SkewKnots *old = g_new0(SkewKnots, problem->curves->n_clocks);
  g_autofree SkewLink *old_links =
      g_memdup2(problem->links.at, problem->links.len * sizeof *old_links);

  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    SKEW_FOR_EACH (knot, &curves[i].knots)
      skew_vector_push(&old[i], *knot);
  gboolean is_solved = is_last ? skew_problem_solve(problem, TRUE, error)
                               : refine(problem, before.violations, error),
           is_worse = FALSE;
  double n_more = 0;
  for (guint32 i = 0; i < problem->curves->n_clocks && !before.violations; i++)
    n_more += (double)curves[i].knots.len - old[i].len;
  /* A solution leaves out the slack bounds, so it may take a second one to meet them. */
  for (int i = 0; i < 2 && is_solved; i++) {
    *score = score_curves(problem);
    is_worse = problem->stage == SKEW_STAGE_FINE &&
               (is_last ? score->violations > before.violations
                        : score->violations >= (1 - parameters->min_mending) * before.violations) &&
               score->cost + parameters->knot_cost * MAX(n_more, 0) > before.cost;
    if (i || !is_worse || score->violations <= before.violations)
      break;
    is_solved = skew_problem_solve(problem, FALSE, error);
  }
  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    is_worse ? skew_knots_replace(&curves[i].knots, old[i]) : g_free(old[i].at);
  if (is_worse) {
    memcpy(problem->classes, was.classes, sizeof was.classes);
    SKEW_FOR_EACH (link, &problem->links)
      *link = old_links[link - problem->links.at];
    skew_problem_update_delays(problem);
    *score = before;
  }
  return is_solved;
}

/* Lines have nothing to take back. */
static gboolean
take_round(SkewProblem *problem, gboolean bends, gboolean is_last, Score *score, GError **error)
{
  if (bends)
    return improve(problem, is_last, score, error);
  gboolean is_solved = skew_problem_solve(problem, is_last, error);
  *score = score_curves(problem);
  return is_solved;
}

gboolean
skew_problem_fit(SkewProblem *problem, gboolean may_draft, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  gboolean bends = parameters->shape == SKEW_SHAPE_ANY, has_lines = problem->stage > SKEW_STAGE_RAW,
           is_thinned = problem->evidence.is_thinned;
  double n_rows = problem->rows.len, n_effects = problem->n_effects,
         min_gain =
             n_effects * ((is_thinned ? parameters->min_sampled_gain : parameters->min_gain) +
                          parameters->min_gain * n_effects / parameters->few_rows);
  Score score = {.violations = INFINITY};
  double least = INFINITY, n_stale = 0;

  for (guint32 round = 0, n_idle = 0, n_drafts = SKEW_NONE; round < parameters->max_rounds;
       round++) {
    skew_problem_weigh(problem);
    if (bends && has_lines && !round) {
      skew_problem_assign_steps(problem);
      skew_problem_remove_knots(problem);
    } else if (bends && !round) {
      skew_problem_break_lines(problem);
    }
    double earlier = score.violations, before = (score = score_curves(problem)).cost;
    if (!take_round(problem, bends && has_lines, FALSE, &score, error))
      return FALSE;
    if (may_draft && has_lines && problem->stage < SKEW_STAGE_FINE)
      n_drafts = round + (guint32)parameters->draft_rounds;
    problem->stage = score.stage;
    if (round == n_drafts) {
      problem->converged = FALSE;
      return TRUE;
    }
    n_idle += has_lines && before - score.cost < min_gain;
    /* Rough curves have soft bounds, so they can follow sleeping receivers and never come to fit.
     * A round that gains nothing is the sign of that, and the fine stage has hard bounds. */
    problem->stage = bends && n_idle ? SKEW_STAGE_FINE : problem->stage;
    /* A single contradiction becomes a false gap, so it is worth more tries than the noise is. */
    gboolean fits = score.stage == SKEW_STAGE_FINE,
             persists = bends && score.violations > is_thinned * parameters->min_step &&
                        (!fits || n_rows < parameters->many_rows);
    if (n_idle > persists * (fits ? parameters->fine_tries : parameters->rough_tries))
      break;
    /* Lines that cannot fit may swing to and fro, so the best of them counts too. */
    n_stale = score.violations >= (1 - parameters->quantile) * least ? n_stale + 1 : 0;
    least = fmin(least, score.violations);
    has_lines |= n_stale > parameters->fine_tries ||
                 (round && score.cost > before / 2 &&
                  score.violations >= (1 - parameters->quantile) * earlier);
  }
  problem->stage = SKEW_STAGE_FINE;
  skew_problem_weigh(problem);
  if (bends)
    skew_problem_level_curves(problem, FALSE);
  score = score_curves(problem);

  gboolean is_solved = take_round(problem, bends, TRUE, &score, error);
  problem->stage = score.stage;
  return is_solved;
}

/* A host that is deep in a collective's tree leaves late, which looks like a clock that is ahead.
 * But it is slow to be heard from as well. Returns how far it is to the middle between the fastest
 * rows to and from a clock, and the `room` that its bounds leave on either side. */
static double
find_middle(const SkewProblem *problem, guint32 index, double room[2])
{
  const SkewFitParameters *parameters = problem->parameters;
  const SkewClockRows *clock = &problem->clocks[index];
  SkewNumbers delays[2] = {0};

  room[0] = room[1] = INFINITY;
  SKEW_FOR_EACH (end, &clock->ends) {
    const SkewRow *row = &problem->rows.at[end->row];
    const SkewLink *link = &problem->links.at[row->link];
    int side = end->sign > 0;
    if (!skew_row_is_bound(row) || skew_row_contradicts(row, problem))
      continue;
    room[side] = MIN(room[side], MAX(row->delay, 0));
    if (link->latency_class < SKEW_CLASS_COLLECTIVE ? link->reverse == SKEW_NONE
                                                    : row->seen.is_of_kernel)
      continue;
    /* The evidence may have shown that one direction is slower. */
    double excess =
        link->has_round_trip ? link->expected - problem->links.at[link->reverse].expected : 0;
    skew_vector_push(&delays[side], row->delay - excess / 2);
  }
  guint32 n = MIN(delays[0].len, delays[1].len),
          rank = (guint32)fmin(parameters->chance_rows, parameters->chance_share * n);
  double move = n && clock->bias ? (skew_numbers_find_least(&delays[0], rank) -
                                    skew_numbers_find_least(&delays[1], rank)) /
                                       2
                                 : 0;
  /* The slower side has a floor only if more rows lie on it. Otherwise it shows the program's work.
   */
  SkewNumbers *slower = &delays[move < 0];
  double width = move ? skew_numbers_find_least(slower, MIN(rank + 1, slower->len - 1)) -
                            skew_numbers_find_least(slower, 0)
                      : 0;
  move /= move ? 1 + pow(width / (2 * move), 4) : 1;
  g_free(delays[0].at);
  g_free(delays[1].at);
  return move;
}

/* A clock goes to its middle only as far as the bias of its links explains the distance. That is
 * judged once, or round after round would creep to the middle of a load imbalance. */
static void
centre_clocks(SkewProblem *problem)
{
  const SkewFitParameters *parameters = problem->parameters;
  guint32 n = problem->curves->n_clocks;
  g_autofree double *shares = g_new0(double, n), *moved = g_new0(double, n);
  double room[2];

  for (guint32 i = 0; i < n; i++)
    if (problem->clocks[i].bias)
      shares[i] = 1 / (1 + pow(find_middle(problem, i, room) /
                                   (parameters->credible_biases * problem->clocks[i].bias),
                               4));
  for (guint32 turn = 0, i = 0; turn < parameters->centring_rounds * n; i = ++turn % n) {
    double move = shares[i] * (moved[i] + find_middle(problem, i, room)) - moved[i];
    gint64 ticks = skew_round(CLAMP(move, -room[1] / 2, room[0] / 2));
    moved[i] += (double)ticks;
    SKEW_FOR_EACH (knot, &problem->curves->at[i].knots)
      knot->aligned = skew_time_add(knot->aligned, ticks);
    SKEW_FOR_EACH (end, &problem->clocks[i].ends)
      problem->rows.at[end->row].delay += end->sign * (double)ticks;
  }
}

gboolean
skew_problem_finish(SkewProblem *problem, GError **error)
{
  problem->stage = SKEW_STAGE_FINE;
  if (!skew_problem_find_deviations(problem, error))
    return FALSE;
  /* No step will be placed any more. */
  SKEW_FOR_EACH (row, &problem->rows)
    row->is_excused = FALSE;
  centre_clocks(problem);
  skew_problem_follow_anchors(problem);
  if (problem->parameters->shape == SKEW_SHAPE_ANY)
    skew_problem_level_curves(problem, TRUE);
  return TRUE;
}
