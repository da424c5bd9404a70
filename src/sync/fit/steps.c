/* Turns the steep segments of fitted curves into steps. */
#include "sync/fit/placer.h"

static void
keep(SkewPlacer *placer, SkewKnot knot)
{
  skew_knots_append(&placer->curve.knots, (SkewKnot){skew_time_add(knot.position, placer->shift),
                                                     knot.aligned, placer->shift});
}

/* The nearest end on that side of the best place, if any, beyond which a step costs so much more.
 * `costs` has one for each place between the ends. */
static const SkewRowEnd *
find_barrier(SkewRowEnds ends, const double *costs, guint32 best, int side, double more)
{
  guint32 edge = best, last = side ? ends.len : 0;

  while (edge != last && costs[edge + 2 * side - 1] < costs[best] + more)
    edge += 2 * side - 1;
  return edge != last ? &ends.at[edge + side - 1] : NULL;
}

static gint64
get_stamp(const SkewPlacer *placer, const SkewRowEnd *end, const SkewKnot *otherwise)
{
  return end ? placer->problem->rows.at[end->row].seen.times[end->sign > 0]
             : skew_knot_unshift(*otherwise).position;
}

/* The rows between two knots go over from the later line to the earlier, one by one. Returns what
 * the best place for the step costs more than the curve does. */
static double
find_window(SkewPlacer *placer, const SkewKnot *from, const SkewKnot *to)
{
  const SkewClockRows *clock = placer->clock;
  const SkewFitParameters *parameters = placer->problem->parameters;
  double places[SKEW_N_PLACES], loss = 0;
  guint32 first = skew_row_ends_find_after(&clock->ends, from->position), best = 0,
          n = MAX(skew_row_ends_find_after(&clock->ends, to->position - 1), first) - first;
  SkewRowEnds ends = {clock->ends.at + first, n};
  g_autofree double *costs = g_new0(double, n + 1);

  for (guint32 i = 0; i < n; i++) {
    skew_placer_weigh_places(placer, &ends.at[i], fabs(placer->size), places);
    costs[i + 1] = costs[i] + places[SKEW_BEFORE] - places[SKEW_AFTER];
    loss += places[SKEW_AFTER] - places[SKEW_AS_IT_IS];
    best = costs[i + 1] < costs[best] ? i + 1 : best;
  }
  /* One tight row narrows the window. It may be so by chance, so the limits take several. */
  for (int side = 0; side < 2; side++) {
    const SkewKnot *knot = side ? to : from;
    const SkewRowEnd *near = find_barrier(ends, costs, best, side, parameters->outlier_spreads / 2),
                     *far = find_barrier(ends, costs, best, side, parameters->violation_cost / 2);
    placer->span[side] = near ? near->position : knot->position;
    placer->range[side] = placer->window[side] = get_stamp(placer, near, knot);
    placer->limits[side] = get_stamp(placer, far, knot);
  }
  return loss + costs[best];
}

void
skew_placer_place(SkewPlacer *placer, SkewCrossing *back)
{
  g_autofree SkewCrossing *crossings = back;
  const SkewIndices *locations = &placer->old->locations;
  gint64 last = G_MININT64, next = G_MAXINT64;
  SkewKnots *knots = &placer->curve.knots;
  gboolean is_shown = FALSE;

  for (guint32 i = 0; crossings && i < locations->len; i++)
    is_shown |= crossings[i].kind == SKEW_CROSSING_SHOWN;
  /* A small step back that no stamp shows is too weak a reason to reorder a host's locations. */
  if (!crossings || (!is_shown && placer->size > -placer->problem->parameters->max_latency)) {
    g_free(crossings);
    crossings = skew_placer_cross_forward(placer);
  }
  for (guint32 i = 0; i < locations->len; i++) {
    const gint64 *times = placer->recorded->times[locations->at[i]];
    guint32 n = skew_placer_count_events(placer, locations->at[i]);
    last = n && crossings[i].event > skew_placer_get_last_crossing(placer, i)
               ? MAX(last, times[crossings[i].event - 1])
               : last;
    next = crossings[i].event < n ? MIN(next, times[crossings[i].event]) : next;
  }
  SkewExchange *exchange = skew_subdomain_get_exchange(placer->subdomain);
  last = skew_exchange_max(exchange, last);
  next = -skew_exchange_max(exchange, -next);
  if (last == G_MININT64 || next == G_MAXINT64)
    return;
  SkewKnot ramp[] = {skew_placer_follow(placer, 0, placer->window[0]),
                     skew_placer_follow(placer, 1, placer->window[1])},
           from = ramp[0], to = ramp[1];
  gboolean is_step = is_shown || ((placer->size < 0 || (double)(next - last) > placer->size / 2) &&
                                  skew_clock_may_step(placer->clock, placer->problem, ramp + 1));
  from = is_step ? skew_placer_follow(placer, 0, last) : from;
  while (knots->len && skew_knot_unshift(skew_vector_last(knots)).position >= from.position &&
         !skew_curve_find_step(&placer->curve, &skew_vector_last(knots)))
    knots->len--;
  keep(placer, from);
  gint64 earliest = skew_time_add(MIN(placer->limits[0], last), placer->shift);
  /* Even the least shift marks the segment, which then stays as it is. */
  if (is_step && placer->size < 0)
    placer->shift = skew_time_add(placer->shift, MAX(last - next, 0) + 1);
  keep(placer, is_step ? skew_placer_follow(placer, 1, next) : to);
  if (is_step && !skew_curve_find_step(&placer->curve, &skew_vector_last(knots)))
    skew_vector_push(&placer->curve.steps,
                     (SkewStep){skew_vector_last(knots).position, placer->shift, earliest,
                                skew_time_add(MAX(placer->limits[1], next), placer->shift),
                                MAX(skew_round(-placer->size), 0), is_shown,
                                g_steal_pointer(&crossings)});
}

static gboolean
is_shown_at(const SkewPlacer *placer, const SkewKnot *knot)
{
  const SkewStep *step = skew_curve_find_step(placer->old, knot);
  return step && step->is_shown;
}

/* No clock runs this fast, so if one pause alone can hold the step, it lies there. Rows that
 * disagree have met a second step, or other curves that follow this one. */
static gboolean
take_only_pause(SkewPlacer *placer)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  gint64 range[] = {placer->lines[0].position, placer->lines[1].position}, pause[2] = {0};

  if (placer->size <
          fmax(parameters->max_latency, parameters->max_drift * (double)(range[1] - range[0])) ||
      skew_placer_find_pauses(placer, range, pause) != 1 ||
      (double)(pause[1] - pause[0]) < (1 - parameters->like_jumps) * placer->size)
    return FALSE;
  for (int side = 0; side < 2; side++) {
    placer->window[side] = pause[side];
    placer->limits[side] = range[side];
  }
  return TRUE;
}

/* Sets the lines before and after these knots, and where the step between them may lie. Returns
 * what it costs the rows at the least. */
static double
aim(SkewPlacer *placer, const SkewKnot *from, const SkewKnot *to)
{
  const SkewProblem *problem = placer->problem;
  const SkewKnots *knots = &placer->old->knots;
  gboolean is_shown = FALSE;

  for (guint32 side = 0; side < 2; side++) {
    placer->lines[side] = skew_knot_unshift(side ? *to : *from);
    placer->segment[side] = (side ? to : from)->position;
    placer->rates[side] = skew_problem_get_outer_rate(problem, placer->clock - problem->clocks,
                                                      (side ? to : from - 1) - knots->at);
  }
  placer->size = skew_knot_get_gain(placer->lines, placer->lines + 1) -
                 placer->rates[0] * (double)(to->aligned - from->aligned);
  if (fabs(placer->size) < problem->parameters->min_step)
    return INFINITY;
  double loss = find_window(
      placer, from - (from > knots->at && !skew_clock_may_step(placer->clock, problem, from)),
      to + (to < &skew_vector_last(knots) && !skew_clock_may_step(placer->clock, problem, to + 1)));
  gboolean is_barred = loss > problem->parameters->step_cost ||
                       (double)(placer->window[1] - placer->window[0]) < placer->size / 2;
  if (is_barred && take_only_pause(placer))
    loss = 0;
  for (const SkewKnot *knot = from + 1; knot <= to; knot++)
    is_shown |= is_shown_at(placer, knot);
  for (int side = 0; side < 2; side++) {
    gint64 way = 2 * side - 1;
    if (from->shift == to->shift)
      placer->lines[side] = skew_placer_follow(placer, side, placer->window[side]);
    else if (is_shown || way * placer->segment[side] > way * placer->span[side]) {
      placer->range[side] = placer->lines[side].position;
      placer->span[side] = placer->segment[side];
    }
  }
  return from->shift == to->shift ? loss : 0;
}

/* Whether a location's stamps go back at this knot and at an earlier one. */
static gboolean
is_shown_twice(const SkewPlacer *placer, const SkewKnot *from, const SkewKnot *to)
{
  const SkewStep *last = skew_curve_find_step(placer->old, to);

  for (const SkewStep *step = last;
       last && step-- > placer->old->steps.at && step->position > from->position;)
    for (guint32 i = 0; i < placer->old->locations.len; i++)
      if (step->crossings[i].kind == SKEW_CROSSING_SHOWN &&
          last->crossings[i].kind == SKEW_CROSSING_SHOWN)
        return TRUE;
  return FALSE;
}

/* Around a step back, rows from before and after it have the same stamps, so that a curve zigzags
 * there. Tries one step for the segments from this knot up to each steep one nearby, the furthest
 * first. Returns the knot at which that ends, or NULL. */
static const SkewKnot *
place_zigzag(SkewPlacer *placer, const SkewKnot *from)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  const SkewKnot *last = &skew_vector_last(&placer->old->knots);
  g_autofree const SkewKnot **ends = g_new(const SkewKnot *, (gsize)parameters->zigzag_stretches);
  guint32 n = 0;

  for (const SkewKnot *to = from + 2;
       to <= last && n < parameters->zigzag_stretches &&
       (double)(to - from) < parameters->zigzag_knots && !is_shown_twice(placer, from, to);
       to++) {
    double size = skew_knot_get_gain(from, to) - (double)(to->shift - from->shift);
    if (skew_clock_may_step(placer->clock, placer->problem, to) &&
        size < -parameters->max_latency &&
        (double)(to[-1].position - from[1].position) < -parameters->zigzag_steps * size &&
        (to == last || !skew_clock_may_step(placer->clock, placer->problem, to + 1)))
      ends[n++] = to;
  }
  while (n--) {
    const SkewKnot *to = ends[n];
    aim(placer, from, to);
    if (placer->size > -parameters->max_latency)
      continue;
    g_autofree SkewCrossing *crossings = skew_placer_cross_back(placer);
    if (skew_placer_get_loss(placer, crossings) < parameters->step_cost) {
      skew_placer_place(placer, g_steal_pointer(&crossings));
      return to;
    }
  }
  return NULL;
}

gboolean
skew_placer_finish(SkewPlacer *placer)
{
  SkewCurve *curve = placer->old;
  gboolean differ = curve->steps.len != placer->curve.steps.len;

  for (guint32 i = 0; i < curve->steps.len && !differ; i++)
    for (guint32 j = 0; j < curve->locations.len; j++) {
      const SkewStep *was = &curve->steps.at[i], *step = &placer->curve.steps.at[i];
      differ |=
          step->crossings[j].event != was->crossings[j].event ||
          (step->crossings[j].kind == SKEW_CROSSING_HIDDEN && step->overlap / 2 > was->overlap);
    }
  skew_curve_clear(curve);
  curve->knots = placer->curve.knots;
  curve->steps = placer->curve.steps;
  return differ;
}

/* A curve that darts off and back within a few rows has followed another clock's step. Once that is
 * placed, the dart will be pruned, but no longer if it has become two steps. */
static gboolean
darts(const SkewPlacer *placer, const SkewKnot *to)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  const SkewKnots *knots = &placer->old->knots;
  double gain = skew_knot_get_gain(to - 1, to);
  int most = (int)parameters->spike_knots - 1;

  for (const SkewKnot *from = to - MIN(most, to - knots->at); from < to; from++)
    for (const SkewKnot *end = to; end <= MIN(from + most, &skew_vector_last(knots)); end++)
      if (from->shift == end->shift &&
          fabs(skew_knot_get_gain(from, end)) < parameters->step_misfit * fabs(gain) &&
          skew_row_ends_find_after(&placer->clock->ends, end->position) -
                  skew_row_ends_find_after(&placer->clock->ends, from->position) <
              parameters->part_rows)
        return TRUE;
  return FALSE;
}

gboolean
skew_problem_place_steps(SkewProblem *problem, const SkewTrace *trace)
{
  gboolean have_changed = FALSE, has_any = FALSE;

  for (guint32 clock = 0; clock < problem->curves->n_clocks; clock++) {
    SkewPlacer placer = {problem, trace->original, trace->subdomain, &problem->clocks[clock],
                         &problem->curves->at[clock]};
    const SkewKnots *knots = &placer.old->knots;
    for (const SkewKnot *knot = knots->at; knot < knots->at + knots->len; knot++) {
      gboolean steps = knot > knots->at && skew_clock_may_step(placer.clock, problem, knot);
      const SkewKnot *end = steps ? place_zigzag(&placer, knot - 1) : NULL;
      if (steps && !end && !darts(&placer, knot) &&
          aim(&placer, knot - 1, knot) <= problem->parameters->step_cost)
        skew_placer_place(&placer, placer.size < 0 ? skew_placer_cross_back(&placer) : NULL);
      knot = end ? end : knot;
      keep(&placer, skew_knot_unshift(*knot));
      has_any |= steps;
    }
    have_changed |= skew_placer_finish(&placer);
  }
  if (has_any || have_changed)
    skew_problem_locate_rows(problem);
  return have_changed;
}
