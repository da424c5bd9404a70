#include "sync/fit/problem.h"

/* The search of one curve for where it should move. */
typedef struct {
  const SkewProblem *problem;
  const SkewClockRows *clock;
  SkewKnots *knots;
  int way;           /* 1 for later, -1 for earlier, and 0 for a gross misfit either way */
  double min_pull;   /* in usual rows */
  SkewIndices found; /* ends */
} Search;

/* How far an end would move that way, for its row to fit. For a bound that holds, it is minus its
 * slack if the move takes that away. */
static double
get_misfit(const Search *search, guint32 index)
{
  const SkewRowEnd *end = &search->clock->ends.at[index];
  const SkewRow *row = &search->problem->rows.at[end->row];

  if (row->weight)
    return -search->way * end->sign * skew_row_get_residual(row, search->problem);
  if (!skew_row_is_bound(row) || (row->delay > 0 && search->way == end->sign))
    return -INFINITY;
  return row->delay < 0 ? -search->way * end->sign * row->delay : -row->delay;
}

/* How hard a row pulls its end that way, less what noise explains. Where the curve mostly fits, a
 * single row that is too early for any noise must be heard. */
static double
get_pull(const Search *search, const SkewRowEnd *end)
{
  const SkewProblem *problem = search->problem;
  const SkewFitParameters *parameters = problem->parameters;
  const SkewRow *row = &problem->rows.at[end->row];
  const SkewLink *link = &problem->links.at[row->link];
  double residual = skew_row_get_residual(row, problem), scatter = search->clock->scatter,
         rounding = parameters->rounding * link->scatter;
  gboolean fits = search->clock->spread < parameters->congestion_spreads * scatter;

  if (!search->way)
    return row->weight * residual < -parameters->outlier_spreads ||
                   skew_row_contradicts(row, problem)
               ? 1
               : -parameters->gross_slack * (row->weight > 0);
  if (skew_row_get_violation(row, 0) > MIN(scatter, parameters->default_latency) ||
      (row->weight && residual < -parameters->early_spreads * link->spread))
    return search->way * end->sign * (fits ? search->min_pull + 1 : 1);
  if (!row->weight)
    return 0;
  double steep = skew_row_get_lopsidedness(row, problem),
         force = residual / sqrt(residual * residual + rounding * rounding);
  force = residual > 0 ? force * row->weight *
                             (residual > parameters->outlier_spreads * link->spread ? steep : 1)
                       : MAX(force * steep, fits ? 1 - steep : -1) / link->scatter;
  return -scatter * (search->way * end->sign * force + parameters->pull_slack * row->weight);
}

/* A run gets a knot at the next row that is in the way of mending it, and one more if it jumps. */
static void
add_border(Search *search, guint32 inner, int direction)
{
  const SkewFitParameters *parameters = search->problem->parameters;
  const SkewRowEnds *ends = &search->clock->ends;
  double misfit = get_misfit(search, inner);
  guint32 outer = inner + direction;

  while (outer < ends->len && !search->problem->rows.at[ends->at[outer].row].weight &&
         get_misfit(search, outer) < -misfit)
    outer += direction;
  if (outer >= ends->len)
    return;
  double slewed =
      parameters->max_slew * fabs((double)(ends->at[outer].position - ends->at[inner].position));
  skew_vector_push(&search->found, outer);
  if (misfit - fmax(get_misfit(search, outer), 0) >
      fmax(fmax(parameters->min_step, search->clock->spread), slewed))
    skew_vector_push(&search->found, inner);
}

static void
add_run(Search *search, guint32 first, guint32 last, guint32 n_rows)
{
  const SkewFitParameters *parameters = search->problem->parameters;
  const SkewRowEnds *ends = &search->clock->ends;
  guint32 n_parts = (guint32)CLAMP(n_rows / parameters->part_rows, 2, parameters->min_sample),
          from = first, to = last;

  /* Chance may have lengthened a run of rows that are far off. */
  while (from < to &&
         get_misfit(search, from) < parameters->outlier_spreads * search->clock->scatter)
    from++;
  while (to > from && get_misfit(search, to) < parameters->outlier_spreads * search->clock->scatter)
    to--;
  gboolean is_gross = 2 * (to - from) >= last - first;
  add_border(search, from = is_gross ? from : first, -1);
  add_border(search, to = is_gross ? to : last, 1);
  for (guint64 i = 1; i < n_parts; i++)
    skew_vector_push(&search->found, from + (to - from) * i / n_parts);
  /* With a twin, a knot lets its two segments meet wherever they fit best. */
  for (const SkewKnot *knot = MAX(skew_knots_find(search->knots, NULL, ends->at[from].position),
                                  search->knots->at + 1);
       knot < &skew_vector_last(search->knots) && knot[-1].position < ends->at[to].position; knot++)
    skew_vector_push(&search->found,
                     MIN(skew_row_ends_find_after(ends, knot->position), ends->len - 1));
}

/* Page's cumulative sums. The rows of one event share its noise, and so count as one. */
static void
find_runs(Search *search, int way)
{
  const SkewRowEnds *ends = &search->clock->ends;
  guint32 stride = (guint32)(sqrt(ends->len) * search->problem->parameters->division) + 1;
  double least = search->min_pull, sum = 0, peak = 0;

  search->way = way;
  for (guint32 i = 0, first = 0, last = 0, n_rows = 0; i <= ends->len; i++) {
    double pull = i < ends->len ? get_pull(search, &ends->at[i]) : -INFINITY, n = 1;
    first = sum > 0 ? first : i;
    for (; i + 1 < ends->len && ends->at[i + 1].position == ends->at[i].position; n++)
      pull += get_pull(search, &ends->at[++i]);
    sum += pull > least ? pull / sqrt(n) : pull / n;
    n_rows += pull > 0;
    last = sum > peak ? i : last;
    peak = MAX(peak, sum);
    if (sum > 0 && sum > peak - 2 * least)
      continue;
    if (way && peak > least)
      add_run(search, first, last, n_rows);
    for (guint32 j = first; !way && peak > least / 2 && j < last; j += stride)
      skew_vector_push(&search->found, j);
    sum = peak = n_rows = 0;
  }
}

static gboolean
refine_curve(guint32 index, gpointer data, GError **error)
{
  const SkewProblem *problem = data;
  const SkewFitParameters *parameters = problem->parameters;
  const SkewClockRows *clock = &problem->clocks[index];
  const SkewRowEnds *ends = &clock->ends;
  Search search = {problem, clock, &problem->curves->at[index].knots,
                   .min_pull = parameters->min_pull * log(clock->n_tight + parameters->max_sample)};

  find_runs(&search, 0);
  if (search.found.len <= search.knots->len + parameters->spike_knots) {
    find_runs(&search, -1);
    find_runs(&search, 1);
  }
  for (guint32 i = 0; i < ends->len && problem->stage == SKEW_STAGE_FINE; i++) {
    search.way = ends->at[i].sign;
    if (skew_row_contradicts(&problem->rows.at[ends->at[i].row], problem))
      add_run(&search, i, i, 1);
  }
  SkewKnots more = {0};
  SKEW_FOR_EACH (found, &search.found)
    skew_vector_push(&more, skew_knots_evaluate(search.knots, ends->at[*found].position));
  skew_knots_merge(search.knots, more);
  g_free(search.found.at);
  return TRUE;
}

void
skew_problem_add_knots(SkewProblem *problem)
{
  skew_problem_for_each(problem, problem->curves->n_clocks, refine_curve);
}
