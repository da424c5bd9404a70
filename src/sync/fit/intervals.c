#include "sync/fit/intervals.h"

/* The truth exceeds the curve at one sample by no more than at another, plus this. */
typedef struct {
  guint32 ends[2];
  double slack;
  gboolean is_row;
} Edge;

typedef struct {
  double limit;
  guint32 sample;
} Visit;

typedef struct {
  const SkewProblem *problem;
  SkewIntervals intervals;
  SKEW_VECTOR(Edge) edges;
  double *doubts;     /* [clock], how fast its curve may part from the truth */
  SkewRowEnds *tight; /* [clock] */
  Visit *visits;      /* [kind of chain][sample] */
} Graph;

static gboolean
is_bound(const SkewProblem *problem, const SkewRow *row)
{
  return skew_row_is_bound(row) && !skew_link_is_inner(&problem->links.at[row->link]) &&
         !skew_row_contradicts(row, problem);
}

/* What its curve has made of a step between the two tight rows next to it, and they have left. */
static double
measure_hidden(const Graph *graph, guint32 index, gint64 position)
{
  const SkewProblem *problem = graph->problem;
  const SkewRowEnds *tight = &graph->tight[index];
  guint32 next = skew_row_ends_find_after(tight, position);
  if (!next || next == tight->len)
    return problem->clocks[index].anchor == index ? 0 : INFINITY;

  SkewKnot ends[2];
  double hidden = 0;
  for (int i = 0; i < 2; i++) {
    ends[i] =
        skew_knots_evaluate(&problem->curves->at[index].knots, tight->at[next - 1 + i].position);
    hidden += fabs(skew_row_get_residual(&problem->rows.at[tight->at[next - 1 + i].row], problem));
  }
  return hidden + fabs(skew_knot_get_gain(ends, ends + 1) -
                       problem->clocks[index].rate * (double)(ends[1].aligned - ends[0].aligned));
}

/* Where no tight rows watch a clock, a step may fill the whole distance. */
static double
get_slack(const Graph *graph, guint32 clock, gint64 distance, double hidden)
{
  return (graph->doubts[clock] + !isfinite(hidden)) * fabs((double)distance) +
         (isfinite(hidden) ? hidden : 0);
}

static double
get_step_size(const SkewKnot *from, const SkewKnot *to)
{
  return fabs(skew_knot_get_gain(from, to) - (double)(to->shift - from->shift));
}

static void
add_sample(Graph *graph, guint32 clock, SkewKnot knot, gboolean follows_step)
{
  guint32 n = graph->intervals.samples.len;
  SkewInterval sample = {knot, .follows_step = follows_step};

  if (graph->problem->clocks[clock].anchor != clock)
    sample.hidden = measure_hidden(graph, clock, knot.position);
  if (n > graph->intervals.first_of_clock[clock]) {
    SkewInterval *last = &skew_vector_last(&graph->intervals.samples);
    double slack = get_slack(graph, clock, knot.aligned - last->knot.aligned,
                             fmax(last->hidden, sample.hidden)) +
                   follows_step * get_step_size(&last->knot, &knot);
    skew_vector_push(&graph->edges, (Edge){{n - 1, n}, slack});
  }
  skew_vector_push(&graph->intervals.samples, sample);
}

/* A clock is sampled at its ends, its steps, and the fastest row of its group in each window. It
 * may be slewed, and wander as much again as it is seen to. */
static void
add_clock(Graph *graph, guint32 clock, const SkewRow *const *fastest, const SkewRow *const *end)
{
  const SkewProblem *problem = graph->problem;
  const SkewCurve *curve = &problem->curves->at[clock];
  SkewKnot *first = curve->knots.at, *last = &skew_vector_last(&curve->knots);

  SKEW_FOR_EACH (at, &problem->clocks[clock].ends)
    if (problem->rows.at[at->row].weight && problem->clocks[clock].support > SKEW_SUPPORT_BOUNDS)
      skew_vector_push(&graph->tight[clock], *at);
  for (const SkewKnot *to = first + 1; to <= last && problem->clocks[clock].anchor != clock; to++)
    if (!skew_curve_find_step(curve, to) &&
        (double)(to->position - to[-1].position) > problem->parameters->max_latency)
      graph->doubts[clock] = fmax(
          graph->doubts[clock], fabs(skew_knot_get_rate(to - 1, to) - problem->clocks[clock].rate));
  graph->doubts[clock] +=
      problem->clocks[clock].anchor != clock ? problem->parameters->max_slew : 0;

  for (SkewKnot *knot = first; knot <= last; knot++) {
    gboolean steps = skew_problem_jumps(problem, clock, knot);
    for (; fastest < end && (!*fastest || (*fastest)->sent < knot->aligned); fastest++)
      if (*fastest && knot > first && !steps &&
          (*fastest)->sent > skew_vector_last(&graph->intervals.samples).knot.aligned)
        add_sample(graph, clock, skew_knots_invert(&(SkewKnots){knot - 1, 2}, (*fastest)->sent),
                   FALSE);
    if (knot == first || knot == last || steps || skew_problem_jumps(problem, clock, knot + 1))
      add_sample(graph, clock, *knot, steps);
  }
  graph->intervals.first_of_clock[clock + 1] = graph->intervals.samples.len;
}

static void
add_row(Graph *graph, const SkewRow *row)
{
  const SkewInterval *samples = graph->intervals.samples.at;
  Edge edge = {.slack = fmax(row->delay, 0) + 2, .is_row = TRUE};

  for (int side = 0; side < 2 && samples; side++) {
    guint32 clock = graph->problem->links.at[row->link].clocks[side],
            *range = &graph->intervals.first_of_clock[clock];
    gint64 at = row->positions[side];
    edge.ends[side] =
        SKEW_BISECT(k, range[0], range[1] - 1,
                    at - samples[k].knot.position > samples[k + 1].knot.position - at);
    edge.slack += get_slack(graph, clock, at - samples[edge.ends[side]].knot.position,
                            samples[edge.ends[side]].hidden);
  }
  skew_vector_push(&graph->edges, edge);
}

SKEW_DEFINE_ORDER(compare_visits, Visit, SKEW_BY(limit), SKEW_BY(sample))

/* A clock can be further ahead than its curve by no more than the slack of any chain of bounds from
 * its anchor, and further behind by no more than that of any chain back: Dijkstra's algorithm. A
 * step that nobody saw breaks the chains from before it or those from after it, but not both. So it
 * follows each kind by itself, and the wider limit counts. */
static gboolean
follow_chains(guint32 kind, gpointer data, GError **error)
{
  const Graph *graph = data;
  guint32 n = graph->intervals.samples.len, side = kind % 2, backwards = kind / 2;
  g_autofree guint32 *first_edge = g_new0(guint32, n),
                     *next_edge = g_new0(guint32, graph->edges.len + 1);
  Visit *visits = &graph->visits[(gsize)kind * n];
  g_autoptr(GTree) queue = g_tree_new(compare_visits);

  for (guint32 i = 0; i < graph->edges.len; i++) {
    guint32 *first =
        &first_edge[graph->edges.at[i].ends[graph->edges.at[i].is_row ? side : backwards]];
    next_edge[i + 1] = *first;
    *first = i + 1;
  }
  for (guint32 i = 0, clock = 0; i < n;
       clock += ++i == graph->intervals.first_of_clock[clock + 1]) {
    visits[i] = (Visit){graph->problem->clocks[clock].anchor == clock ? 0 : INFINITY, i};
    if (!visits[i].limit)
      g_tree_insert(queue, &visits[i], NULL);
  }
  while (g_tree_nnodes(queue)) {
    const Visit *visit = g_tree_node_key(g_tree_node_first(queue));
    g_tree_remove(queue, visit);
    for (guint32 i = first_edge[visit->sample]; i; i = next_edge[i]) {
      const Edge *edge = &graph->edges.at[i - 1];
      Visit *other = &visits[edge->ends[!(edge->is_row ? side : backwards)]];
      if (visit->limit + edge->slack < other->limit) {
        g_tree_remove(queue, other);
        other->limit = visit->limit + edge->slack;
        g_tree_insert(queue, other, NULL);
      }
    }
  }
  return TRUE;
}

/* A location that does not show a step back may be on its wrong side while the stamps overlap. */
static gboolean
is_hidden(const SkewCurve *curve, const SkewStep *step)
{
  for (guint32 i = 0; i < curve->locations.len && curve->locations.len > 1; i++)
    if (step->crossings[i].kind == SKEW_CROSSING_HIDDEN)
      return TRUE;
  return FALSE;
}

/* A step that was found may lie anywhere between its rows, or be none. Returns the sizes of those
 * that may thus lie on the other side of an instant, which is itself that uncertain. */
static double
sum_steps_near(const SkewCurve *curve, gint64 instant, double doubt)
{
  double sum = 0;

  SKEW_FOR_EACH (step, &curve->steps) {
    const SkewKnot *to = skew_knots_find(&curve->knots, NULL, step->position);
    double distance =
        (double)MAX(skew_knots_evaluate(&curve->knots, step->earliest).aligned - instant,
                    instant - skew_knots_evaluate(&curve->knots, step->latest).aligned);
    if (distance <= doubt || (distance <= doubt + (double)step->overlap && is_hidden(curve, step)))
      sum += get_step_size(to - (to > curve->knots.at), to);
  }
  return sum;
}

SkewIntervals
skew_find_intervals(const SkewProblem *problem)
{
  const SkewFitParameters *parameters = problem->parameters;
  guint32 n_clocks = problem->curves->n_clocks;
  gsize n = (gsize)CLAMP(parameters->max_instants * parameters->min_instants / n_clocks,
                         parameters->min_instants, parameters->max_instants);
  g_autofree const SkewRow **fastest = g_new0(const SkewRow *, n *n_clocks);
  g_autofree double *doubts = g_new0(double, n_clocks);
  g_autofree SkewRowEnds *tight = g_new0(SkewRowEnds, n_clocks);
  Graph graph = {
      problem, {.first_of_clock = g_new0(guint32, n_clocks + 1)}, .doubts = doubts, tight};

  SKEW_FOR_EACH (row, &problem->rows) {
    guint32 anchor = problem->clocks[problem->links.at[row->link].clocks[0]].anchor;
    const SkewKnots *knots = &problem->curves->at[anchor].knots;
    double share = (double)(row->sent - knots->at[0].aligned) /
                   ((double)(skew_vector_last(knots).aligned - knots->at[0].aligned) + 1);
    const SkewRow **best = &fastest[anchor * n + (gsize)CLAMP(share * (double)n, 0, (double)n - 1)];
    *best = is_bound(problem, row) && (!*best || row->delay < (*best)->delay) ? row : *best;
  }
  for (guint32 i = 0; i < n_clocks; i++)
    add_clock(&graph, i, &fastest[problem->clocks[i].anchor * n],
              &fastest[(problem->clocks[i].anchor + 1) * n]);
  SKEW_FOR_EACH (row, &problem->rows)
    if (is_bound(problem, row))
      add_row(&graph, row);
  guint32 n_samples = graph.intervals.samples.len;
  g_autofree Visit *visits = graph.visits = g_new0(Visit, (gsize)4 * n_samples);
  skew_parallel_for(4, follow_chains, &graph, NULL);
  for (guint32 i = 0, clock = 0; i < n_samples;
       clock += ++i == graph.intervals.first_of_clock[clock + 1]) {
    SkewInterval *sample = &graph.intervals.samples.at[i];
    guint32 anchor = problem->clocks[clock].anchor;
    double doubt = 0;
    for (guint32 side = 0; side < 2; side++) {
      sample->limits[side] =
          fmax(visits[side * n_samples + i].limit, visits[(side + 2) * n_samples + i].limit);
      doubt += isfinite(sample->limits[side]) ? sample->limits[side] : 0;
    }
    /* If the clock is that far off, so is the instant, and the clock may change in between. */
    double margin = 2 * parameters->max_slew * doubt +
                    sum_steps_near(&problem->curves->at[clock], sample->knot.aligned, doubt);
    /* What the anchor hides, as two steps that cancel, counts against every clock. */
    const SkewCurve *base = &problem->curves->at[anchor];
    if (anchor != clock)
      margin += sum_steps_near(base, sample->knot.aligned, doubt) +
                measure_hidden(&graph, anchor,
                               skew_knots_invert(&base->knots, sample->knot.aligned).position);
    for (int side = 0; side < 2; side++)
      sample->limits[side] += margin;
  }
  for (guint32 i = 0; i < n_clocks; i++)
    g_free(tight[i].at);
  g_free(graph.edges.at);
  return graph.intervals;
}
