/* Finds where each of a clock's locations crosses a step. */
#include "sync/fit/placer.h"

#include "base/min-cut.h"
#include "sync/sampling.h"

#include <string.h>

#define COST_PARTS 1024 /* as costs are pooled as integers */
#define IMPOSSIBLE 1e6  /* more than any crossing costs */

/* Pools what each rank has found for its own locations. */
static SkewCrossing *
pool_crossings(const SkewPlacer *placer, const guint32 *events)
{
  const SkewIndices *locations = &placer->old->locations;
  g_autofree gint64(*pooled)[2] = g_malloc0_n(locations->len + 1, sizeof *pooled);
  SkewCrossing *crossings = g_new0(SkewCrossing, locations->len + 1);

  for (guint32 i = 0; i < locations->len; i++) {
    gboolean is_inside = events[i] > skew_placer_get_last_crossing(placer, i) &&
                         events[i] < skew_placer_count_events(placer, locations->at[i]);
    pooled[i][0] = events[i];
    pooled[i][1] = !is_inside ? SKEW_CROSSING_OUTSIDE
                   : skew_placer_goes_back(placer, locations->at[i], events[i])
                       ? SKEW_CROSSING_SHOWN
                       : SKEW_CROSSING_HIDDEN;
  }
  skew_exchange_reduce(skew_subdomain_get_exchange(placer->subdomain), *pooled, 2 * locations->len,
                       SKEW_REDUCE_MAX);
  for (guint32 i = 0; i < locations->len; i++)
    crossings[i] = (SkewCrossing){(guint32)pooled[i][0], (SkewCrossingKind)pooled[i][1]};
  return crossings;
}

typedef SKEW_VECTOR(gint64) Stamps;

/* The ends of a range, and those of all locations within it, in order. */
static Stamps
list_stamps(const SkewPlacer *placer, const gint64 range[2])
{
  const SkewIndices *locations = &placer->old->locations;
  Stamps stamps = {0};

  for (guint32 i = 0; i < locations->len; i++) {
    const gint64 *times = placer->recorded->times[locations->at[i]];
    guint32 n = skew_placer_count_events(placer, locations->at[i]);
    for (guint32 event = skew_placer_get_last_crossing(placer, i);
         event < n && times[event] <= range[1]; event++)
      if (times[event] > range[0])
        skew_vector_push(&stamps, times[event]);
  }
  skew_exchange_gather(skew_subdomain_get_exchange(placer->subdomain), &stamps);
  skew_vector_push(&stamps, range[0]);
  skew_vector_push(&stamps, range[1]);
  skew_vector_sort(&stamps, skew_compare_int64s);
  return stamps;
}

guint32
skew_placer_find_pauses(const SkewPlacer *placer, const gint64 range[2], gint64 longest[2])
{
  Stamps stamps = list_stamps(placer, range);
  guint32 n = 0;

  for (guint32 i = 1; i < stamps.len; i++) {
    gint64 length = stamps.at[i] - stamps.at[i - 1];
    n += (double)length > placer->size / 2;
    if (i == 1 || length > longest[1] - longest[0])
      memcpy(longest, &stamps.at[i - 1], 2 * sizeof *longest);
  }
  g_free(stamps.at);
  return n;
}

/* A step forward lies in the longest pause. */
SkewCrossing *
skew_placer_cross_forward(const SkewPlacer *placer)
{
  const SkewIndices *locations = &placer->old->locations;
  g_autofree guint32 *crossings = g_new0(guint32, locations->len + 1);
  gint64 pause[2] = {0};

  skew_placer_find_pauses(placer, placer->window, pause);
  for (guint32 i = 0; i < locations->len; i++) {
    const gint64 *times = placer->recorded->times[locations->at[i]];
    guint32 n = skew_placer_count_events(placer, locations->at[i]);
    crossings[i] = skew_placer_get_last_crossing(placer, i);
    while (crossings[i] < n && times[crossings[i]] <= pause[0])
      crossings[i]++;
  }
  return pool_crossings(placer, crossings);
}

/* An event whose side of a step back is to be chosen, and its aligned time at each place. */
typedef struct {
  SkewEventRef event;
  gint64 times[SKEW_N_PLACES];
} Node;

SKEW_DEFINE_ORDER(compare_events, Node, SKEW_BY(event.location), SKEW_BY(event.event))

static Node
make_node(const SkewPlacer *placer, SkewEventRef event, gint64 stamp)
{
  gint64 position = skew_curves_get_position(placer->problem->curves, event, stamp),
         now = skew_knots_evaluate(&placer->old->knots, position).aligned;

  /* A line only continues its side of the curve, which need not be straight. */
  return (Node){
      event,
      {position <= placer->segment[0] ? now : skew_placer_follow(placer, 0, stamp).aligned,
       position >= placer->segment[1] ? now : skew_placer_follow(placer, 1, stamp).aligned, now}};
}

static Node
make_end(const SkewPlacer *placer, const SkewRow *row, int side)
{
  return make_node(placer, row->seen.events[side], row->seen.times[side]);
}

/* If its delay were longer by `change`. */
static double
weigh_row(const SkewPlacer *placer, const SkewRow *row, double change, double scale)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  double sure = fmax(parameters->min_step, parameters->step_misfit * scale),
         cost = parameters->violation_cost * CLAMP((-row->delay - change - 1) / sure, 0, 1);

  if (row->seen.latency_class == SKEW_CLASS_VOTE && row->seen.waited)
    return parameters->hint_cost * fmin(fabs(row->delay + change) / scale, 1);
  cost *= row->seen.latency_class != SKEW_CLASS_START;
  if (row->weight || (skew_link_is_inner(&placer->problem->links.at[row->link]) &&
                      row->seen.waited && row->seen.call == SKEW_NONE))
    cost += parameters->outlier_spreads *
            fmin(fabs(skew_row_get_residual(row, placer->problem) + change) / scale, 1);
  return cost;
}

void
skew_placer_weigh_places(const SkewPlacer *placer, const SkewRowEnd *end, double scale,
                         double costs[SKEW_N_PLACES])
{
  const SkewRow *row = &placer->problem->rows.at[end->row];
  Node node = make_end(placer, row, end->sign > 0);

  for (int place = 0; place < SKEW_N_PLACES; place++)
    costs[place] = weigh_row(
        placer, row, end->sign * (double)(node.times[place] - node.times[SKEW_AS_IT_IS]), scale);
}

/* A location that crosses in the wrong place has its rows that far away. */
static SkewRowEnds
get_nearby(const SkewPlacer *placer, const SkewRowEnds *ends)
{
  gint64 margin = skew_round(-2 * placer->size);
  guint32 first = skew_row_ends_find_after(ends, skew_time_add(placer->span[0], -margin)),
          end = skew_row_ends_find_after(ends, skew_time_add(placer->span[1], margin));

  return (SkewRowEnds){ends->at + first, end - first};
}

double
skew_placer_get_loss(const SkewPlacer *placer, const SkewCrossing *crossings)
{
  const SkewProblem *problem = placer->problem;
  SkewRowEnds ends = get_nearby(placer, &placer->clock->ends);
  double loss = 0, costs[SKEW_N_PLACES];

  SKEW_FOR_EACH (end, &ends) {
    SkewEventRef own = problem->rows.at[end->row].seen.events[end->sign > 0];
    skew_placer_weigh_places(placer, end, fmin(-placer->size, problem->parameters->zigzag_misfit),
                             costs);
    loss += costs[own.event >= crossings[problem->curves->index_of[own.location]].event] -
            costs[SKEW_AS_IT_IS];
  }
  return loss;
}

/* Crossings of one location, from the first to the last. */
typedef struct {
  guint32 first, last;
} Choice;

/* After a step back the stamps overlap, so that a location can have several crossings. They end
 * with one at which its stamps go back. */
static Choice
find_choice(const SkewPlacer *placer, guint32 index)
{
  guint32 location = placer->old->locations.at[index],
          floor = skew_placer_get_last_crossing(placer, index),
          n = skew_placer_count_events(placer, location);
  const gint64 *times = placer->recorded->times[location];
  Choice choice = {floor};

  while (choice.first < n && (double)(times[choice.first] - placer->range[0]) < 2 * placer->size)
    choice.first++;
  for (choice.last = choice.first;
       choice.last < n && (double)(placer->range[1] - times[choice.last]) >= 2 * placer->size &&
       (choice.last == floor || !skew_placer_goes_back(placer, location, choice.last));)
    choice.last++;
  return choice;
}

/* The crossing that a location's own stamps speak for, and its cost. It should hold that
 * instant unless that `is_guess`. */
static guint32
choose_crossing(const SkewPlacer *placer, guint32 index, Choice choice, gint64 instant,
                gboolean is_guess, double *least)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  guint32 location = placer->old->locations.at[index], crossing = choice.first,
          n = skew_placer_count_events(placer, location);
  const gint64 *times = placer->recorded->times[location];

  *least = n ? IMPOSSIBLE : 0;
  for (guint32 event = choice.first; n && event <= choice.last; event++) {
    gboolean is_shown = event > skew_placer_get_last_crossing(placer, index) &&
                        skew_placer_goes_back(placer, location, event);
    gint64 earliest = event ? skew_placer_follow(placer, 0, times[event - 1]).aligned : instant,
           latest = event < n ? skew_placer_follow(placer, 1, times[event]).aligned : instant;
    double misfit = fmax((double)(earliest - instant), 0) + fmax((double)(instant - latest), 0),
           cost = parameters->violation_cost *
                  (!is_guess * misfit / -placer->size - parameters->setback_violations * is_shown);
    /* The crossing lengthens an interval, and a pause is likelier to be long than work is. A
     * location that lies wholly on one side is likelier to be near the step than far from it. */
    cost += event && event < n
                ? log1p(-placer->size / fmax((double)(times[event] - times[event - 1]), 1))
                : log1p(fmax((double)(latest - earliest), 0) /
                        fmax(fabs((double)(times[n - 1] - times[0])), 1));
    crossing = cost < *least || event == choice.first ? event : crossing;
    *least = crossing == event ? cost : *least;
  }
  return crossing;
}

/* The choice of all crossings of a step back, as a minimum cut whose first side is before the step.
 */
typedef struct {
  const SkewPlacer *placer;
  gint64 instant;  /* a guess */
  Choice *choices; /* [the clock's locations] */
  SkewRowEnds ends;
  SKEW_VECTOR(Node) nodes; /* by event */
  SkewMinCut *graph;       /* it has as many nodes again for the instant */
} Vote;

/* The ends of a sample of the rows nearby, and the events around the crossings that the locations
 * would choose by themselves. */
static void
list_nodes(Vote *vote)
{
  const SkewPlacer *placer = vote->placer;
  const SkewIndices *locations = &placer->old->locations;
  SkewRowEnds nearby[] = {get_nearby(placer, &placer->clock->ends),
                          get_nearby(placer, &placer->clock->inner_ends)};
  guint32 stride = 1 + (guint32)((nearby[0].len + nearby[1].len) /
                                 (placer->problem->parameters->max_votes * locations->len)),
          n = 0;

  for (guint32 i = 0; i < locations->len; i++) {
    vote->choices[i] = find_choice(placer, i);
    guint32 location = locations->at[i],
            crossing =
                choose_crossing(placer, i, vote->choices[i], vote->instant, TRUE, &(double){0});
    for (guint32 event = MAX(crossing, skew_placer_get_last_crossing(placer, i) + 1) - 1;
         event < MIN(crossing + 1, skew_placer_count_events(placer, location)); event++)
      skew_vector_push(&vote->nodes, make_node(placer, (SkewEventRef){location, event},
                                               placer->recorded->times[location][event]));
  }
  skew_exchange_gather(skew_subdomain_get_exchange(placer->subdomain), &vote->nodes);
  for (int i = 0; i < 2; i++)
    SKEW_FOR_EACH (end, &nearby[i])
      if (skew_sampling_takes(end->row, stride)) {
        skew_vector_push(&vote->ends, *end);
        skew_vector_push(&vote->nodes,
                         make_end(placer, &placer->problem->rows.at[end->row], end->sign > 0));
      }
  skew_vector_sort(&vote->nodes, compare_events);
  SKEW_FOR_EACH (node, &vote->nodes)
    if (!n || compare_events(node, &vote->nodes.at[n - 1]))
      vote->nodes.at[n++] = *node;
  vote->nodes.len = n;
}

/* The first that is not before the event. */
static guint32
find_node(const Vote *vote, SkewEventRef event)
{
  return SKEW_BISECT(k, 0, vote->nodes.len, compare_events(&vote->nodes.at[k], &(Node){event}) < 0);
}

/* The crossings of a location that have just the nodes before `next` before them. */
static Choice
get_choice(const Vote *vote, guint32 index, guint32 next)
{
  guint32 location = vote->placer->old->locations.at[index];
  const Node *nodes = vote->nodes.at;
  Choice choice = vote->choices[index];

  if (next && nodes[next - 1].event.location == location)
    choice.first = MAX(choice.first, nodes[next - 1].event.event + 1);
  if (next < vote->nodes.len && nodes[next].event.location == location)
    choice.last = MIN(choice.last, nodes[next].event.event);
  return choice;
}

/* A location's nodes stay in order, and each that is before the step moves its crossing on. */
static void
add_locations(const Vote *vote)
{
  const SkewPlacer *placer = vote->placer;
  g_autofree gint64 *changes = g_new0(gint64, vote->nodes.len + 1);

  for (guint32 i = 0; i < vote->nodes.len; i++) {
    guint32 location = vote->nodes.at[i].event.location,
            index = placer->problem->curves->index_of[location];
    double costs[2];
    for (guint32 side = 0; side < 2; side++)
      choose_crossing(placer, index, get_choice(vote, index, i + side), vote->instant, TRUE,
                      &costs[side]);
    changes[i] = skew_round(COST_PARTS * costs[1]) - skew_round(COST_PARTS * costs[0]);
    if (i && vote->nodes.at[i - 1].event.location == location)
      skew_min_cut_add_edge(vote->graph, i, i - 1, INFINITY);
  }
  skew_exchange_reduce(skew_subdomain_get_exchange(placer->subdomain), changes, vote->nodes.len,
                       SKEW_REDUCE_SUM);
  for (guint32 i = 0; i < vote->nodes.len; i++)
    skew_min_cut_add_cost(vote->graph, i, (double)changes[i] / COST_PARTS);
}

/* A row within the clock may have both its ends among the nodes, and then ties them together. */
static void
add_row(const Vote *vote, const SkewRowEnd *end)
{
  const SkewPlacer *placer = vote->placer;
  const SkewRow *row = &placer->problem->rows.at[end->row];
  guint32 at[2];
  gboolean is_node[2];
  double costs[2][2];

  for (int side = 0; side < 2; side++) {
    at[side] = find_node(vote, row->seen.events[side]);
    is_node[side] = at[side] < vote->nodes.len &&
                    !compare_events(&vote->nodes.at[at[side]], &(Node){row->seen.events[side]});
  }
  if (is_node[0] && is_node[1] && end->sign < 0)
    return;
  for (int places = 0; places < 4; places++) {
    double change = 0;
    for (int side = 0; side < 2; side++) {
      const gint64 *times = vote->nodes.at[is_node[side] ? at[side] : 0].times;
      change += is_node[side] * (2 * side - 1) *
                (double)(times[places >> side & 1] - times[SKEW_AS_IT_IS]);
    }
    costs[places & 1][places >> 1] = weigh_row(placer, row, change, -placer->size);
  }
  if (is_node[0])
    skew_min_cut_add_cost(vote->graph, at[0], costs[0][1] - costs[1][1]);
  if (is_node[1])
    skew_min_cut_add_cost(vote->graph, at[1], costs[0][0] - costs[0][1]);
  if (is_node[0] && is_node[1])
    skew_min_cut_add_edge(vote->graph, at[1], at[0],
                          fmax(costs[0][1] + costs[1][0] - costs[0][0] - costs[1][1], 0));
}

/* The clock was set at one instant, so no event before that is later than one after it. Each of the
 * further nodes says that the instant is no earlier than a time. */
static void
add_instant(const Vote *vote)
{
  const SkewFitParameters *parameters = vote->placer->problem->parameters;
  double misfit = fmin(parameters->min_step, parameters->step_misfit * -vote->placer->size);
  guint32 n = vote->nodes.len;
  g_autofree gint64 *times = g_new0(gint64, n + 1);

  for (guint32 i = 0; i < n; i++)
    times[i] = vote->nodes.at[i].times[SKEW_BEFORE];
  qsort(times, n, sizeof *times, skew_compare_int64s);
  for (guint32 i = 0; i < n; i++) {
    const gint64 *own = vote->nodes.at[i].times;
    guint32 later = SKEW_BISECT(k, 0, n, (double)(times[k] - own[SKEW_AFTER]) < misfit);
    skew_min_cut_add_edge(vote->graph, i, n + SKEW_BISECT(k, 0, n, times[k] < own[SKEW_BEFORE]),
                          parameters->hint_cost);
    if (later < n)
      skew_min_cut_add_edge(vote->graph, n + later, i, parameters->hint_cost);
    if (i)
      skew_min_cut_add_edge(vote->graph, n + i, n + i - 1, INFINITY);
  }
}

/* The rows choose the sides of their ends. Between those, each location crosses at the instant. */
SkewCrossing *
skew_placer_cross_back(const SkewPlacer *placer)
{
  const SkewIndices *locations = &placer->old->locations;
  g_autofree guint32 *crossings = g_new0(guint32, locations->len + 1);
  g_autofree Choice *choices = g_new0(Choice, locations->len + 1);
  Vote vote = {placer, placer->lines[0].aligned / 2 + placer->lines[1].aligned / 2, choices};
  gint64 earliest = G_MININT64, latest = G_MAXINT64;

  list_nodes(&vote);
  g_autoptr(SkewMinCut) graph = vote.graph = skew_min_cut_new(2 * vote.nodes.len);
  add_locations(&vote);
  SKEW_FOR_EACH (end, &vote.ends)
    add_row(&vote, end);
  add_instant(&vote);
  const gboolean *is_before = skew_min_cut_solve(graph);
  for (guint32 i = 0; i < vote.nodes.len; i++) {
    earliest = is_before[i] ? MAX(earliest, vote.nodes.at[i].times[SKEW_BEFORE]) : earliest;
    latest = is_before[i] ? latest : MIN(latest, vote.nodes.at[i].times[SKEW_AFTER]);
  }
  gint64 instant = CLAMP(vote.instant, MIN(earliest, latest), MAX(earliest, latest));
  for (guint32 i = 0; i < locations->len; i++) {
    guint32 next = find_node(&vote, (SkewEventRef){locations->at[i]});
    while (next < vote.nodes.len && vote.nodes.at[next].event.location == locations->at[i] &&
           is_before[next])
      next++;
    crossings[i] =
        choose_crossing(placer, i, get_choice(&vote, i, next), instant, FALSE, &(double){0});
  }
  g_free(vote.ends.at);
  g_free(vote.nodes.at);
  return pool_crossings(placer, crossings);
}
