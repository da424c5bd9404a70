#include "sync/fit/problem.h"

#include <string.h>

/* Of a row's delay, and what the row costs with it. */
typedef struct {
  double move, cost;
} Change;

/* Simplifies one curve, as if the others stayed. */
typedef struct {
  const SkewProblem *problem;
  const SkewFitParameters *parameters;
  const SkewClockRows *clock;
  SkewKnots *knots;
  gboolean is_final;    /* no solution follows, which could mend a violation */
  Change *made, *tried; /* [the clock's ends]; the caller frees the former, which holds both */
} Pruner;

static Pruner
start_pruning(const SkewProblem *problem, guint32 clock, gboolean is_final)
{
  const SkewRowEnds *ends = &problem->clocks[clock].ends;
  Change *made = g_new0(Change, 2 * (gsize)ends->len + 1);

  for (guint32 i = 0; i < ends->len; i++)
    made[i].cost = skew_row_get_cost(&problem->rows.at[ends->at[i].row], problem, 0);
  return (Pruner){problem,
                  problem->parameters,
                  &problem->clocks[clock],
                  &problem->curves->at[clock].knots,
                  is_final,
                  made,
                  made + ends->len};
}

/* Replaces the knots from one to another, if that costs the rows less than it saves. It tries a
 * sample of them first, which shows most shapes to be hopeless, and then all. */
static gboolean
replace(const Pruner *pruner, SkewKnot *from, const SkewKnot *to, SkewKnots shape, double saving)
{
  const SkewRowEnds *ends = &pruner->clock->ends;
  guint32 first = skew_row_ends_find_after(ends, from->position - 1),
          end = skew_row_ends_find_after(ends, to->position),
          stride = (guint32)((end - first) / pruner->parameters->min_sample) + 1;

  for (int takes_all = stride <= 2; takes_all < 2; takes_all++) {
    double total = 0, most = takes_all ? saving : fmax(saving, pruner->parameters->knot_cost);
    SkewKnot *hints[2] = {from, shape.at};
    stride = takes_all ? 1 : stride;
    for (guint32 i = first + stride / 2; i < end; i += stride) {
      const SkewRowEnd *at = &ends->at[i];
      const SkewRow *row = &pruner->problem->rows.at[at->row];
      double move =
          at->sign * (double)(skew_knots_follow(&shape, &hints[1], at->position).aligned -
                              skew_knots_follow(pruner->knots, &hints[0], at->position).aligned);
      Change tried = {pruner->made[i].move + move};
      tried.cost = skew_row_get_cost(row, pruner->problem, tried.move);
      pruner->tried[i] = tried;
      /* Latencies change by as much in the course of a run, which is no reason for a knot. */
      total += at->share * (tried.cost - pruner->made[i].cost -
                            (pruner->problem->links.at[row->link].shares_latency
                                 ? pruner->parameters->one_way_scatters
                                 : pruner->parameters->systematic_scatters) *
                                MIN(row->weight * fabs(move), 1));
      if (total > 2 * (fabs(most) + pruner->parameters->violation_cost) ||
          (pruner->is_final && move < 0 && skew_row_get_violation(row, tried.move) > 0))
        return FALSE;
    }
    if (total > most)
      return FALSE;
  }
  memcpy(pruner->made + first, pruner->tried + first, (end - first) * sizeof(Change));
  memmove(from + shape.len, to + 1, (&skew_vector_last(pruner->knots) - to) * sizeof *to);
  memcpy(from, shape.at, shape.len * sizeof *to);
  pruner->knots->len -= to - from + 1 - shape.len;
  return TRUE;
}

/* A segment that is steeper than a slew takes more evidence than a few late rows. And no clock
 * darts off and comes back, so a few false bounds are likelier. */
static double
get_shape_cost(const Pruner *pruner, const SkewKnot *from, const SkewKnot *last)
{
  const SkewFitParameters *parameters = pruner->parameters;
  double cost = skew_clock_get_knot_cost(pruner->clock, pruner->problem) * (double)(last - from);
  gboolean darts[2] = {0};

  for (; from < last; from++) {
    double rate = skew_knot_get_rate(from, from + 1) - pruner->clock->rate;
    if (fabs(rate) > parameters->min_step_rate)
      cost += parameters->step_cost * fmin(log10(fabs(rate) / parameters->min_step_rate), 1);
    darts[rate > 0] |= fabs(rate) > parameters->max_drift &&
                       skew_clock_may_step(pruner->clock, pruner->problem, from + 1);
  }
  return cost + (darts[0] && darts[1]) * parameters->dart_cost;
}

/* Replaces the knots between two others by none, or by the one where the outer segments meet. A
 * single one moves to where a step becomes a slew. At the end of a curve, the inner of the two may
 * go on instead, and so it may up to a setback, but not past it. */
static void
shorten(const Pruner *pruner, SkewKnot *from, const SkewKnot *to)
{
  double rate_in = skew_knot_get_rate(from, from + 1), rate_out = skew_knot_get_rate(to - 1, to),
         most = to > from + 2 ? INFINITY
                              : (pruner->parameters->max_slew + pruner->parameters->usual_drift),
         slew_in = pruner->clock->rate + CLAMP(rate_in - pruner->clock->rate, -most, most),
         slew_out = pruner->clock->rate + CLAMP(rate_out - pruner->clock->rate, -most, most),
         length = (double)(to->position - from->position), cost = get_shape_cost(pruner, from, to),
         after = (skew_knot_get_gain(from, to) - slew_out * length) / (slew_in - slew_out);
  gboolean meet = (to > from + 2 || fmax(fabs(rate_in - slew_in), fabs(rate_out - slew_out)) >
                                        pruner->parameters->min_step_rate - most) &&
                  after > 1 && after < length - 1;
  SkewKnot corner = skew_knot_extend(*from, slew_in, from->position + (meet ? (gint64)after : 0));
  SkewKnot shapes[][3] = {{*from, *to},
                          {*from, corner, *to},
                          {skew_knot_extend(*to, rate_out, from->position), *to},
                          {*from, skew_knot_extend(*from, rate_in, to->position)}};
  const guint32 sizes[] = {2, 3 * (meet && corner.aligned <= to->aligned),
                           2 * (from == pruner->knots->at ||
                                (from[-1].shift != from->shift &&
                                 (double)(MIN(from[-1].aligned, from->aligned) -
                                          shapes[2][0].aligned) < pruner->parameters->min_step)),
                           2 * (to == &skew_vector_last(pruner->knots) ||
                                (to[1].shift != to->shift &&
                                 (double)(shapes[3][1].aligned - MAX(to[1].aligned, to->aligned)) <
                                     pruner->parameters->min_step))};

  for (gsize i = 0; i < G_N_ELEMENTS(sizes) && from->shift == to->shift; i++)
    if (sizes[i] && replace(pruner, from, to, (SkewKnots){shapes[i], sizes[i]},
                            cost - get_shape_cost(pruner, shapes[i], &shapes[i][sizes[i] - 1])))
      return;
}

/* Each sweep at most halves the knots, so that it does not go over the same rows again. */
static gboolean
remove_knots(guint32 clock, gpointer data, GError **error)
{
  Pruner pruner = start_pruning(data, clock, FALSE);
  const SkewKnots *knots = pruner.knots;

  for (guint32 run = 1, n = knots->len; run <= pruner.parameters->spike_knots;
       run += n - knots->len < pruner.parameters->min_sweep * n, n = knots->len)
    for (SkewKnot *from = knots->at; from + run < &skew_vector_last(knots); from++)
      shorten(&pruner, from, from + run + 1);
  g_free(pruner.made);
  return TRUE;
}

void
skew_problem_remove_knots(SkewProblem *problem)
{
  skew_problem_for_each(problem, problem->curves->n_clocks, remove_knots);
  skew_problem_update_delays(problem);
}

static gboolean
set_offset(const Pruner *pruner, SkewKnot *from, double offset, double saving)
{
  SkewKnot shape[] = {from[0], from[1]};

  for (int i = 0; i < 2; i++)
    shape[i].aligned = skew_time_add(shape[i].position, skew_round(offset));
  return replace(pruner, from, from + 1, (SkewKnots){shape, 2}, saving);
}

/* Takes the offset off a level stretch that has `n_ends`, if the rows hardly show it. One that lies
 * within its error goes at least as far as bounds and latencies allow, unless those demand half of
 * it, so that it can do no harm. A clock that has only bounds always goes that far, since the
 * solver may have left it well beyond them. */
static void
return_to_recorded(const Pruner *pruner, SkewKnot *from, guint32 n_ends)
{
  const SkewClockRows *clock = pruner->clock;
  double offset = (double)(from->aligned - from->position), move = -offset,
         saving = fabs(offset) < clock->bias ? clock->n_tight
                                             : skew_clock_get_knot_cost(clock, pruner->problem) / 2;
  gboolean is_free = clock->support == SKEW_SUPPORT_BOUNDS && !clock->n_tight;

  if (set_offset(pruner, from, 0, saving) ||
      (!is_free && fabs(offset) >= pruner->parameters->likely_deviations * from->deviation))
    return;
  for (const SkewRowEnd *at = clock->ends.at; at < clock->ends.at + n_ends; at++) {
    const SkewRow *row = &pruner->problem->rows.at[at->row];
    double room = fmax(-skew_row_get_violation(row, pruner->made[at - clock->ends.at].move) -
                           fmax(pruner->problem->links.at[row->link].expected, 1),
                       0);
    move = at->sign * move < -room ? -at->sign * room : move;
  }
  if (is_free || fabs(move) >= fabs(offset) / 2)
    set_offset(pruner, from, offset + move, saving);
}

/* Returns the new last knot. With a single one, a curve stays level in a later solution. */
static SkewKnot *
level(const Pruner *pruner, SkewKnot *from, SkewKnot *to)
{
  const SkewFitParameters *parameters = pruner->parameters;
  const SkewRowEnd *ends = pruner->clock->ends.at;
  guint32 first = skew_row_ends_find_after(&pruner->clock->ends, from->position - 1),
          end = skew_row_ends_find_after(&pruner->clock->ends, to->position),
          n = 1 + pruner->is_final;
  double rate = skew_knot_get_rate(from, to),
         knot_cost = skew_clock_get_knot_cost(pruner->clock, pruner->problem),
         saving = knot_cost * (0.5 + log1p(pow(rate / parameters->usual_drift, 2)));
  SkewKnot middle = skew_knots_evaluate(
      pruner->knots, first < end ? ends[(first + end) / 2].position : from->position);
  SkewKnot shape[] = {skew_knot_extend(middle, 0, from->position),
                      skew_knot_extend(middle, 0, to->position)};

  if (first < end && fabs(rate) * (double)(ends[end - 1].position - ends[first].position) <
                         parameters->credible_biases * pruner->clock->bias)
    saving = fmax(saving, pruner->clock->n_tight);
  /* Nothing has ever synchronized clocks that far apart, so nothing speaks for their one rate. */
  saving = pruner->problem->evidence.worst_violation > parameters->certain_skew
               ? knot_cost / 3 * (pruner->is_final && fabs(rate) < parameters->least_drift)
               : saving;
  saving += knot_cost / 2 * (double)(to - from - 1);
  if (!replace(pruner, from, to, (SkewKnots){shape, n}, saving))
    return to;
  if (pruner->is_final && from == pruner->knots->at)
    return_to_recorded(pruner, from, end);
  return from + n - 1;
}

void
skew_problem_level_curves(SkewProblem *problem, gboolean is_final)
{
  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    SkewCurve *curve = &problem->curves->at[i];
    SkewKnot *from = curve->knots.at;
    if (is_final ? problem->clocks[i].anchor == i : curve->knots.len != 2 || from[1].shift)
      continue;
    Pruner pruner = start_pruning(problem, i, is_final);
    SKEW_FOR_EACH (to, &curve->knots)
      if (to == &skew_vector_last(&curve->knots) || skew_curve_find_step(curve, to + 1))
        from = (to = to > from ? level(&pruner, from, to) : to) + 1;
    SKEW_FOR_EACH (end, &pruner.clock->ends)
      problem->rows.at[end->row].delay += pruner.made[end - pruner.clock->ends.at].move;
    g_free(pruner.made);
  }
}
