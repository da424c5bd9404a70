#include "sync/fit/problem.h"

#include "base/index-map.h"

void
skew_problem_clear_rows(SkewProblem *problem)
{
  for (guint32 i = 0; problem->clocks && i < problem->curves->n_clocks; i++) {
    g_free(problem->clocks[i].ends.at);
    g_free(problem->clocks[i].inner_ends.at);
  }
  g_clear_pointer(&problem->clocks, g_free);
  skew_vector_clear(&problem->links);
  skew_vector_clear(&problem->rows);
}

/* A counting sort, which keeps the rows of a link in the order in which they were found. */
void
skew_problem_make_rows(SkewProblem *problem)
{
  const SkewObservations *all = &problem->evidence.observations;
  const guint32 *clock_of = problem->curves->clock_of;
  g_autofree guint32 *link_of = g_new0(guint32, all->len);
  g_auto(SkewIndexMap) indices = {0};

  skew_problem_clear_rows(problem);
  problem->clocks = g_new0(SkewClockRows, problem->curves->n_clocks);
  skew_vector_reserve(&problem->rows, all->len + 1);
  problem->n_effects = 0;
  SKEW_FOR_EACH (seen, all) {
    problem->n_effects += seen->call == SKEW_NONE || seen == &all->at[seen->call];
    guint32 from = clock_of[seen->events[0].location], to = clock_of[seen->events[1].location];
    guint32 *index = skew_index_map_insert(&indices, (guint64)from << 32 | to, seen->latency_class);
    if ((*index = MIN(*index, problem->links.len)) == problem->links.len)
      skew_vector_push(&problem->links, (SkewLink){{from, to}, seen->latency_class});
    problem->links.at[link_of[seen - all->at] = *index].rows.capacity++;
  }
  SKEW_FOR_EACH (link, &problem->links) {
    link->reverse = skew_index_map_get(&indices, (guint64)link->clocks[1] << 32 | link->clocks[0],
                                       link->latency_class);
    link->rows.at = problem->rows.at + problem->rows.len;
    problem->rows.len += link->rows.capacity;
  }
  for (guint32 i = 0; i < all->len && problem->links.len; i++)
    skew_vector_push(&problem->links.at[link_of[i]].rows,
                     (SkewRow){all->at[i], .link = link_of[i]});
  skew_problem_locate_rows(problem);
}

void
skew_problem_for_each(SkewProblem *problem, guint32 count, SkewParallelFunc func)
{
  guint n_threads = 1 + (guint)(4.0 * problem->rows.len / problem->parameters->min_observations);
  skew_parallel_for_at_most(n_threads, count, func, problem, NULL);
}

SKEW_DEFINE_ORDER(compare_ends, SkewRowEnd, SKEW_BY(position), SKEW_BY(row), SKEW_BY(sign))

/* A curve reaches from its first row to its last, and over its steps. */
static gboolean
stretch_curve(guint32 clock, gpointer data, GError **error)
{
  const SkewProblem *problem = data;
  SkewRowEnds *ends = &problem->clocks[clock].ends;
  SkewKnots *knots = &problem->curves->at[clock].knots, stretched = {0};

  skew_vector_sort(ends, compare_ends);
  skew_vector_sort(&problem->clocks[clock].inner_ends, compare_ends);
  for (guint32 i = 0, n = 0; i < ends->len; i++) {
    n = i && ends->at[i].position == ends->at[i - 1].position ? n + 1 : 1;
    ends->at[i].share = 1 / sqrt(n);
  }
  if (!ends->len)
    return TRUE;
  if (ends->at[0].position < knots->at[0].position || knots->len == 1)
    skew_knots_append(&stretched, skew_knots_evaluate(knots, ends->at[0].position));
  for (guint32 i = 0; i < knots->len && knots->len > 1; i++)
    skew_knots_append(&stretched, knots->at[i]);
  if (problem->parameters->shape != SKEW_SHAPE_OFFSET)
    skew_knots_append(&stretched, skew_knots_evaluate(knots, skew_vector_last(ends).position));
  skew_knots_replace(knots, stretched);
  return TRUE;
}

void
skew_problem_locate_rows(SkewProblem *problem)
{
  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    problem->clocks[i].ends.len = problem->clocks[i].inner_ends.len = 0;
  for (guint32 i = 0, side = 0; i < problem->rows.len; i += side, side = !side) {
    SkewRow *row = &problem->rows.at[i];
    const SkewLink *link = &problem->links.at[row->link];
    SkewClockRows *clock = &problem->clocks[link->clocks[side]];
    row->positions[side] =
        skew_curves_get_position(problem->curves, row->seen.events[side], row->seen.times[side]);
    skew_vector_push(skew_link_is_inner(link) ? &clock->inner_ends : &clock->ends,
                     (SkewRowEnd){row->positions[side], i, side ? 1 : -1});
  }
  skew_problem_for_each(problem, problem->curves->n_clocks, stretch_curve);
  skew_problem_update_delays(problem);
}

static gboolean
update_delays(guint32 index, gpointer data, GError **error)
{
  const SkewProblem *problem = data;
  const SkewLink *link = &problem->links.at[index];
  const SkewKnots *from = &problem->curves->at[link->clocks[0]].knots,
                  *to = &problem->curves->at[link->clocks[1]].knots;
  SkewKnot *hints[2] = {0};

  SKEW_FOR_EACH (row, &link->rows) {
    row->sent = skew_knots_follow(from, &hints[0], row->positions[0]).aligned;
    row->delay = (double)(skew_knots_follow(to, &hints[1], row->positions[1]).aligned - row->sent);
  }
  return TRUE;
}

void
skew_problem_update_delays(SkewProblem *problem)
{
  skew_problem_for_each(problem, problem->links.len, update_delays);
  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    const SkewKnots *knots = &problem->curves->at[i].knots;
    double n = problem->parameters->min_instants, length = (double)skew_knots_get_span(knots);
    SkewNumbers rates = {0};
    for (int j = 0; j < n && length > 0; j++) {
      const SkewKnot *from =
          skew_knots_find(knots, NULL, knots->at[0].position + (gint64)(length * j / n));
      if (fabs(skew_knot_get_rate(from, from + 1)) < problem->parameters->max_drift)
        skew_vector_push(&rates, skew_knot_get_rate(from, from + 1));
    }
    problem->clocks[i].rate = skew_numbers_take_quantile(&rates, 0.5, 0);
  }
}

/* A rate that was measured over a short time says little beyond it. */
static double
trust_rate(const SkewProblem *problem, guint32 clock, double rate, gint64 length, double otherwise)
{
  double doubt = problem->parameters->outlier_spreads * problem->clocks[clock].scatter /
                 (problem->parameters->usual_drift * (double)MAX(length, 1));
  return otherwise + (rate - otherwise) / (1 + doubt * doubt);
}

double
skew_problem_get_outer_rate(const SkewProblem *problem, guint32 clock, guint32 segment)
{
  const SkewKnots *knots = &problem->curves->at[clock].knots;
  const SkewKnot *to = knots->len > 2 && segment < knots->len - 1 ? &knots->at[segment + 1] : NULL;
  double usual =
      trust_rate(problem, clock, problem->clocks[clock].rate, skew_knots_get_span(knots), 0);

  if (!to || skew_clock_may_step(&problem->clocks[clock], problem, to))
    return usual;
  return trust_rate(problem, clock, skew_knot_get_rate(to - 1, to), to->position - to[-1].position,
                    usual);
}

static guint32
find_anchor(SkewClockRows *clocks, guint32 index)
{
  while (clocks[index].anchor != index)
    index = clocks[index].anchor = clocks[clocks[index].anchor].anchor;
  return index;
}

/* The better links join first, and a clock has the support that last changed its anchor. */
void
skew_problem_find_groups(SkewProblem *problem)
{
  SkewClockRows *clocks = problem->clocks;
  guint32 n = problem->curves->n_clocks, reference = problem->parameters->reference;
  g_autofree guint32 *earlier = g_new0(guint32, n);

  for (guint32 i = 0; i < n; i++)
    clocks[i].anchor = i;
  for (int support = SKEW_SUPPORT_MEASURED; support >= SKEW_SUPPORT_BOUNDS; support--) {
    SKEW_FOR_EACH (link, &problem->links) {
      guint32 a = find_anchor(clocks, link->clocks[0]), b = find_anchor(clocks, link->clocks[1]);
      gboolean keeps_a = a == reference || (b != reference && a < b),
               is_measured =
                   link->has_round_trip || problem->classes[link->latency_class].is_measured;
      if (link->n_tight ? is_measured || support < SKEW_SUPPORT_MEASURED
                        : support == SKEW_SUPPORT_BOUNDS && link->latency_class != SKEW_CLASS_START)
        clocks[keeps_a ? b : a].anchor = keeps_a ? a : b;
    }
    for (guint32 i = 0; i < n; i++) {
      clocks[i].anchor = find_anchor(clocks, i);
      clocks[i].support =
          earlier[i] == clocks[i].anchor + 1 ? clocks[i].support : (SkewSupport)support;
      earlier[i] = clocks[i].anchor + 1;
    }
  }
}

double
skew_problem_get_misfit(const SkewProblem *problem)
{
  double n = 0;
  SKEW_FOR_EACH (row, &problem->rows)
    n += skew_row_contradicts(row, problem);
  return n > problem->parameters->few_contradictions ? n / problem->rows.len : 0;
}

SkewStrain
skew_problem_get_strain(const SkewProblem *problem)
{
  const SkewFitParameters *parameters = problem->parameters;
  SkewStrain strain = {0};
  guint32 n_shown = 0;

  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    const SkewCurve *curve = &problem->curves->at[i];
    for (const SkewKnot *to = curve->knots.at + 1; to < curve->knots.at + curve->knots.len; to++) {
      const SkewStep *step = skew_curve_find_step(curve, to);
      double size = skew_knot_get_gain(to - 1, to) - (double)(to->shift - to[-1].shift) -
                    problem->clocks[i].rate * (double)(to->aligned - to[-1].aligned);
      strain.ticks += fabs(size);
      n_shown += step && step->is_shown;
      strain.is_suspect |= step ? size < 0 && !step->is_shown
                                : skew_clock_may_step(&problem->clocks[i], problem, to);
    }
  }
  strain.is_suspect |= n_shown < problem->n_setbacks;
  SKEW_FOR_EACH (row, &problem->rows) {
    if (row->weight > 0)
      strain.ticks += fmin(fabs(skew_row_get_residual(row, problem)), parameters->max_latency);
    if (skew_row_contradicts(row, problem)) {
      strain.ticks -= parameters->contradiction_strain * row->delay;
      strain.is_suspect |= -row->delay > parameters->min_step;
    }
  }
  return strain;
}
