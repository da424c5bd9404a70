#include "sync/fit/problem.h"

/* Changes a curve's aligned times by a map, whose positions they are. The curve gets the map's
 * bends too, except within its own steps. */
static void
warp(SkewCurve *curve, const SkewKnots *map)
{
  SkewKnots knots = {0};

  g_assert(map->at);
  SKEW_FOR_EACH (to, &curve->knots) {
    gboolean bends = to > curve->knots.at && !skew_curve_find_step(curve, to);
    for (const SkewKnot *bend = skew_knots_find(map, NULL, to[-bends].aligned);
         bends && bend < map->at + map->len && bend->position < to->aligned; bend++) {
      SkewKnot inner = skew_knots_invert(&(SkewKnots){to - 1, 2}, bend->position);
      inner.aligned = bend->aligned;
      if (inner.position < to->position)
        skew_knots_append(&knots, inner);
    }
    skew_vector_push(&knots, *to);
    skew_vector_last(&knots).aligned = skew_knots_evaluate(map, to->aligned).aligned;
  }
  skew_knots_replace(&curve->knots, knots);
}

typedef struct {
  double gain;
  SkewKnots map; /* that takes it off */
} Jump;

SKEW_DEFINE_ORDER(compare_jumps, Jump, SKEW_BY(gain), SKEW_BY(map.len))

/* Takes the median of the clocks' jumps in that time off them all. Of two middle ones it is the
 * lower, as most steps go forward. A clock whose own stamps show a step has no say. */
static gboolean
assign_step(SkewProblem *problem, guint32 anchor, gint64 start, gint64 end)
{
  SKEW_VECTOR(Jump) jumps = {0};
  g_autofree const SkewKnot **shown = g_new0(const SkewKnot *, problem->curves->n_clocks);
  double room = 2.0 * problem->n_effects + problem->parameters->max_sample;

  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    const SkewKnots *knots = &problem->curves->at[i].knots;
    const SkewKnot *to = knots->at + SKEW_BISECT(k, 1, knots->len, knots->at[k].aligned < start);
    gboolean has_say = problem->clocks[i].anchor == anchor && knots->at[0].aligned <= end &&
                       skew_vector_last(knots).aligned >= start;
    Jump jump = {0};
    room -= knots->len;
    for (; to < knots->at + knots->len && to[-1].aligned <= end; to++) {
      const SkewStep *step = skew_curve_find_step(&problem->curves->at[i], to);
      shown[i] = step && step->is_shown ? to : shown[i];
      if (!skew_clock_may_step(&problem->clocks[i], problem, to))
        continue;
      skew_knots_append(
          &jump.map,
          (SkewKnot){to[-1].aligned, skew_time_add(to[-1].aligned, skew_round(jump.gain))});
      jump.gain += skew_knot_get_gain(to - 1, to) - (double)(to->shift - to[-1].shift);
      gint64 after = MAX(to->aligned, skew_time_add(skew_vector_last(&jump.map).position, 1));
      skew_knots_append(&jump.map, (SkewKnot){after, skew_time_add(after, skew_round(jump.gain))});
    }
    if (has_say && !shown[i])
      skew_vector_push(&jumps, jump);
    else
      g_free(jump.map.at);
  }
  skew_vector_sort(&jumps, compare_jumps);
  Jump median = jumps.len ? jumps.at[(jumps.len - 1) / 2] : (Jump){0};
  /* Curves that zigzag would multiply their knots with each warp, far beyond one for each end. */
  SkewKnots common =
      room > 0 && fabs(median.gain) > problem->parameters->min_step ? median.map : (SkewKnots){0};
  for (guint32 i = 0; i < problem->curves->n_clocks && common.len; i++) {
    SkewKnots *knots = &problem->curves->at[i].knots;
    if (problem->clocks[i].anchor != anchor)
      continue;
    if (!shown[i]) {
      warp(&problem->curves->at[i], &common);
      continue;
    }
    /* Its aligned times may run backwards there, where no map applies. */
    for (guint32 j = shown[i] - knots->at; j < knots->len; j++)
      knots->at[j].aligned = skew_time_add(knots->at[j].aligned, skew_round(median.gain));
  }
  SKEW_FOR_EACH (jump, &jumps)
    g_free(jump->map.at);
  g_free(jumps.at);
  return common.len > 0;
}

void
skew_problem_assign_steps(SkewProblem *problem)
{
  gboolean has_moved = FALSE;

  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    const SkewKnots *knots = &problem->curves->at[i].knots;
    /* A warp adds knots, which must not be tried in their turn. */
    g_autofree SkewKnot *old = g_memdup2(knots->at, knots->len * sizeof *old);
    for (const SkewKnot *was = old + knots->len - 1; was > old; was--) {
      const SkewKnot *to = skew_knots_find(knots, NULL, was->position);
      gint64 length = ABS(to->aligned - to[-1].aligned);
      if (skew_clock_may_step(&problem->clocks[i], problem, to))
        has_moved |=
            assign_step(problem, problem->clocks[i].anchor, skew_time_add(to[-1].aligned, -length),
                        skew_time_add(to->aligned, length));
    }
  }
  if (has_moved)
    skew_problem_update_delays(problem);
}

/* To the aligned times of a run's two ends, at its outer rates. */
static void
extend(SkewKnots *knots, const double rates[2], const gint64 run[2])
{
  SkewKnots longer = {0};

  for (int side = 0; side < 2; side++) {
    SkewKnot end = side ? skew_vector_last(knots) : knots->at[0];
    gint64 length = skew_round((double)(run[side] - end.aligned) / (1 - rates[side]));
    skew_knots_append(
        &longer, skew_knot_extend(end, rates[side],
                                  skew_time_add(end.position, side ? length : MIN(length, 0))));
    for (guint32 i = 0; i < knots->len && !side; i++)
      skew_knots_append(&longer, knots->at[i]);
  }
  skew_knots_replace(knots, longer);
}

void
skew_problem_follow_anchors(SkewProblem *problem)
{
  guint32 n = problem->curves->n_clocks;
  SkewCurve *curves = problem->curves->at;
  g_autofree SkewKnots *maps = g_new0(SkewKnots, n);
  g_autofree double(*rates)[2] = g_malloc0_n(n, sizeof *rates);
  g_autofree gint64(*runs)[2] = g_malloc0_n(n, sizeof *runs);

  for (guint32 i = 0; i < n; i++)
    runs[i][0] = runs[i][1] = curves[i].knots.at[0].aligned;
  for (guint32 i = 0, side = 0; i < n; i += side, side = !side) {
    SkewKnot end = side ? skew_vector_last(&curves[i].knots) : curves[i].knots.at[0];
    gint64 *run = &runs[problem->clocks[i].anchor][side],
           stamp = side ? skew_time_add(curves[i].end, end.shift) : curves[i].start;
    rates[i][side] = skew_problem_get_outer_rate(problem, i, side * (curves[i].knots.len - 2));
    gint64 time = skew_knot_extend(end, rates[i][side], stamp).aligned;
    *run = side ? MAX(*run, time) : MIN(*run, time);
  }
  /* An anchor's curve comes to take out only its steps, and leaves the map to that. */
  for (guint32 i = 0; i < n; i++) {
    extend(&curves[i].knots, rates[i], runs[problem->clocks[i].anchor]);
    if (problem->clocks[i].anchor != i)
      continue;
    g_autofree gboolean *jumps = g_new0(gboolean, curves[i].knots.len);
    for (guint32 j = 0; j < curves[i].knots.len; j++)
      jumps[j] = skew_problem_jumps(problem, i, &curves[i].knots.at[j]);
    SkewKnot before = curves[i].knots.at[0], *end = curves[i].knots.at + curves[i].knots.len;
    for (SkewKnot *knot = curves[i].knots.at, *last = NULL; knot < end; last = knot++) {
      gint64 length = jumps[knot - curves[i].knots.at] ? knot->aligned - before.aligned
                                                       : knot->position - before.position;
      before = *knot;
      *knot = (SkewKnot){knot->position,
                         last ? skew_time_add(last->aligned, length) : knot->position, knot->shift};
      skew_knots_append(&maps[i], (SkewKnot){before.aligned, knot->aligned});
    }
  }
  for (guint32 i = 0; i < n; i++)
    if (problem->clocks[i].anchor != i)
      warp(&curves[i], &maps[problem->clocks[i].anchor]);
  for (guint32 i = 0; i < n; i++)
    g_free(maps[i].at);
  skew_problem_update_delays(problem);
}
