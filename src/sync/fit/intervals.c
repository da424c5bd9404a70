#include "sync/fit/intervals.h"

/* The truth exceeds the curve at one sample by no more than at another, plus this. */
typedef struct {
  guint32 ends[2];
  double slack;
  gboolean is_row;
} Edge;

typedef struct {
  const SkewProblem *problem;
  SkewIntervals intervals;
  SKEW_VECTOR(Edge) edges;
  double *doubts; /* [clock], how fast its curve may part from the truth */
} Graph;

static gboolean
is_bound(const SkewProblem *problem, const SkewRow *row)
{
  return row->seen.latency_class < SKEW_CLASS_START &&
         !skew_link_is_inner(&problem->links.at[row->link]) && !skew_row_contradicts(row, problem);
}

/* A step that was found may lie elsewhere, or be none. Where bounds alone hold a clock, a step may
 * fill any interval unseen. */
static void
add_sample(Graph *graph, guint32 clock, SkewKnot knot, gboolean follows_step)
{
  guint32 n = graph->intervals.samples.len;
  SkewInterval sample = {knot, {-INFINITY, -INFINITY}, follows_step};

  if (n > graph->intervals.first_of_clock[clock]) {
    SkewInterval *last = &skew_vector_last(&graph->intervals.samples);
    double slack = graph->doubts[clock] * fabs((double)(knot.aligned - last->knot.aligned)) +
                   follows_step * fabs(skew_knot_get_gain(&last->knot, &knot) -
                                       (double)(knot.shift - last->knot.shift));
    skew_vector_push(&graph->edges, (Edge){{n - 1, n}, slack});
    last->margin += sample.margin = follows_step * slack;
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

  for (const SkewKnot *to = first + 1; to <= last && problem->clocks[clock].anchor != clock; to++)
    if (!skew_curve_find_step(curve, to) &&
        (double)(to->position - to[-1].position) > problem->parameters->max_latency)
      graph->doubts[clock] = fmax(
          graph->doubts[clock], fabs(skew_knot_get_rate(to - 1, to) - problem->clocks[clock].rate));
  graph->doubts[clock] += problem->clocks[clock].anchor == clock ? 0
                          : problem->clocks[clock].support == SKEW_SUPPORT_BOUNDS
                              ? 1
                              : problem->parameters->max_slew;

  for (SkewKnot *knot = first; knot <= last; knot++) {
    gboolean steps = knot > first && skew_curve_find_step(curve, knot);
    for (; fastest < end && (!*fastest || (*fastest)->sent < knot->aligned); fastest++)
      if (*fastest && knot > first && !steps &&
          (*fastest)->sent > skew_vector_last(&graph->intervals.samples).knot.aligned)
        add_sample(graph, clock, skew_knots_invert(&(SkewKnots){knot - 1, 2}, (*fastest)->sent),
                   FALSE);
    if (knot == first || knot == last || steps || skew_curve_find_step(curve, knot + 1))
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
    edge.slack +=
        graph->doubts[clock] * fabs((double)(at - samples[edge.ends[side]].knot.position));
  }
  skew_vector_push(&graph->edges, edge);
}

typedef struct {
  double limit;
  guint32 sample;
} Visit;

SKEW_DEFINE_ORDER(compare_visits, Visit, SKEW_BY(limit), SKEW_BY(sample))

/* A clock can be further ahead than its curve by no more than the slack of any chain of bounds from
 * its anchor, and further behind by no more than that of any chain back: Dijkstra's algorithm. A
 * step that nobody saw breaks the chains from before it or those from after it, but not both. So it
 * follows each kind by itself, and the wider limit counts. */
static void
follow_chains(Graph *graph, int side, int backwards)
{
  guint32 n = graph->intervals.samples.len;
  g_autofree guint32 *first_edge = g_new0(guint32, n),
                     *next_edge = g_new0(guint32, graph->edges.len + 1);
  g_autofree Visit *visits = g_new0(Visit, n);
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
  while (graph->intervals.samples.at && g_tree_nnodes(queue)) {
    const Visit *visit = g_tree_node_key(g_tree_node_first(queue));
    double *limit = &graph->intervals.samples.at[visit->sample].limits[side];
    g_tree_remove(queue, visit);
    *limit = fmax(*limit, visit->limit);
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
  Graph graph = {problem, {.first_of_clock = g_new0(guint32, n_clocks + 1)}, .doubts = doubts};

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
  for (int i = 0; i < 4; i++)
    follow_chains(&graph, i % 2, i / 2);
  SKEW_FOR_EACH (sample, &graph.intervals.samples)
    for (int side = 0; side < 2; side++)
      sample->limits[side] = fabs(sample->limits[side]) + sample->margin;
  g_free(graph.edges.at);
  return graph.intervals;
}
