#include "sync/one-way.h"

#include "sync/sparse.h"

#include <math.h>

/* A bound is on a floor if it lies this close to the line through its neighbours. */
#define FLOOR_ROUGHNESS_NS 8000
#define FLOOR_ROUGHNESS_RATE 0.5e-6
/* A delay that grows faster than this is a queue, and no clock. */
#define MAX_FLOOR_SLOPE 0.01
#define MIN_FLOOR_BOUNDS 6
#define MIN_FLOOR_SHARE 0.25
#define DEFAULT_DELAY_NS 1000
#define MIN_DELAY_NS 200

static double
get_apparent_delay(const SkewBound *bound)
{
  return bound->received - bound->sent;
}

static gboolean
are_in_line(const SkewFit *fit, const SkewBound *before, const SkewBound *bound,
            const SkewBound *after)
{
  double length = after->sent - before->sent,
         rise = get_apparent_delay(after) - get_apparent_delay(before);
  double roughness = FLOOR_ROUGHNESS_NS + FLOOR_ROUGHNESS_RATE * length + fit->tick;

  if (length <= 0 || fabs(rise) > roughness + MAX_FLOOR_SLOPE * length)
    return FALSE;
  double expected = get_apparent_delay(before) + rise * (bound->sent - before->sent) / length;
  return fabs(get_apparent_delay(bound) - expected) <= roughness;
}

static void
find_floor(SkewFit *fit, SkewEdge *edge)
{
  SkewBound *bounds = fit->bounds.at;
  guint32 n_on_floor = 0;

  for (guint32 i = edge->first; i < edge->end; i++)
    bounds[i].on_floor = FALSE;
  for (guint32 i = edge->first + 1; i + 1 < edge->end; i++) {
    if (are_in_line(fit, &bounds[i - 1], &bounds[i], &bounds[i + 1])) {
      bounds[i - 1].on_floor = bounds[i].on_floor = bounds[i + 1].on_floor = TRUE;
      n_on_floor += !bounds[i].set_aside;
    }
  }
  edge->steady = n_on_floor >= MAX(MIN_FLOOR_BOUNDS, MIN_FLOOR_SHARE * (edge->end - edge->first));
}

static int
compare_edges(const void *a, const void *b)
{
  const SkewEdge *first = a, *second = b;
  return first->from != second->from ? SKEW_COMPARE(first->from, second->from)
                                     : SKEW_COMPARE(first->to, second->to);
}

/* A link whose receiver is mostly late has no floor, and yet may often make a quick round trip. */
static gboolean
answers_quickly(const SkewFit *fit, const SkewEdge *edge)
{
  const SkewEdge *back = bsearch(&(SkewEdge){edge->to, edge->from}, fit->edges.at, fit->edges.len,
                                 sizeof *edge, compare_edges);
  const SkewBound *bounds = fit->bounds.at;
  guint32 n_quick = 0;

  for (guint32 i = edge->first, j = back ? back->first : 0; back && i < edge->end; i++) {
    while (j + 1 < back->end && bounds[j].sent < bounds[i].received)
      j++;
    n_quick += bounds[j].on_floor && !bounds[i].set_aside &&
               fabs(bounds[i].slack + bounds[j].slack) < 2 * FLOOR_ROUGHNESS_NS;
  }
  return n_quick >= MIN_FLOOR_BOUNDS;
}

static gboolean
has_evidence(const SkewFit *fit, const SkewEdge *edge)
{
  for (guint32 i = edge->first; i < edge->end; i++)
    if (!fit->bounds.at[i].set_aside)
      return TRUE;
  return FALSE;
}

/* For each clock, a number that it shares with those that it can reach and be reached from. */
static guint32 *
dup_circles(const SkewFit *fit, gboolean steady_only)
{
  int n = (int)fit->n_nodes;
  cs_di *arrows = cs_di_spalloc(n, n, (int)fit->edges.len + 1, FALSE, TRUE);
  guint32 *circles = g_new0(guint32, n);

  for (guint32 i = 0; i < fit->edges.len; i++) {
    const SkewEdge *edge = &fit->edges.at[i];
    if (steady_only ? edge->steady : has_evidence(fit, edge))
      cs_di_entry(arrows, (int)edge->from, (int)edge->to, 1);
  }
  cs_di *graph = cs_di_compress(arrows);
  cs_did *parts = cs_di_scc(graph);
  skew_sparse_require(parts != NULL);
  for (int part = 0; part < parts->nb; part++)
    for (int i = parts->r[part]; i < parts->r[part + 1]; i++)
      circles[parts->p[i]] = part;
  cs_di_dfree(parts);
  cs_di_spfree(graph);
  cs_di_spfree(arrows);
  return circles;
}

/* Links between clocks are the better guide to another such link, where there are any. */
static double
find_usual_delay(const SkewFit *fit, const guint32 *steady_circles)
{
  SkewNumbers delays = {0};

  for (guint32 i = 0; i < fit->bounds.len; i++) {
    const SkewBound *bound = &fit->bounds.at[i];
    if (bound->on_floor && bound->is_message && !bound->set_aside &&
        steady_circles[bound->from] == steady_circles[bound->to])
      skew_vector_push(&delays, fabs(bound->slack));
  }
  double delay = delays.len ? skew_numbers_find_quantile(&delays, 0.25) : fit->inner_delay;
  g_free(delays.at);
  return delay ? MAX(delay, MIN_DELAY_NS) : DEFAULT_DELAY_NS;
}

static gboolean
press_floor(SkewFit *fit, const SkewEdge *edge)
{
  gboolean pressed = FALSE;

  for (guint32 i = edge->first; i < edge->end; i++) {
    SkewBound *bound = &fit->bounds.at[i];
    if (bound->on_floor && bound->is_message && !bound->set_aside) {
      bound->pull = 1 / fit->assumed_delay;
      pressed = TRUE;
    }
  }
  return pressed;
}

/* Without a floor, all that can be said is that the fastest message was fast. The others are held
 * in place no more firmly than their scatter deserves. */
static void
press_fastest(SkewFit *fit, const SkewEdge *edge)
{
  SkewBound *bounds = fit->bounds.at, *fastest = NULL;

  for (guint32 i = edge->first; i < edge->end; i++)
    if (!bounds[i].set_aside && (!fastest || bounds[i].slack < fastest->slack))
      fastest = &bounds[i];
  for (guint32 i = edge->first; fastest && i < edge->end; i++)
    bounds[i].pull = 1 / (fit->assumed_delay + fmax(bounds[i].slack - fastest->slack, 0));
}

/* Of so many members, few are ever among the last to enter. But all leave at about the same time.
 */
static void
press_exits(SkewFit *fit, guint32 hub)
{
  const SkewIndices *bounds = &fit->clocks[hub].bounds;
  SkewNumbers slacks = {0};

  for (guint32 i = 0; i < bounds->len; i++)
    if (fit->bounds.at[bounds->at[i]].from == hub)
      skew_vector_push(&slacks, fit->bounds.at[bounds->at[i]].slack);
  double spread =
      skew_numbers_find_quantile(&slacks, 0.75) - skew_numbers_find_quantile(&slacks, 0.25);
  for (guint32 i = 0; i < bounds->len; i++)
    if (fit->bounds.at[bounds->at[i]].from == hub)
      fit->bounds.at[bounds->at[i]].pull = 1 / (DEFAULT_DELAY_NS + spread);
  g_free(slacks.at);
}

void
skew_fit_press_one_way_links(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->bounds.len; i++)
    fit->bounds.at[i].pull = 0;
  for (guint32 i = 0; i < fit->edges.len; i++)
    find_floor(fit, &fit->edges.at[i]);
  for (guint32 i = 0; i < fit->edges.len; i++)
    fit->edges.at[i].steady = fit->edges.at[i].steady || answers_quickly(fit, &fit->edges.at[i]);

  g_autofree guint32 *steady_circles = dup_circles(fit, TRUE), *circles = dup_circles(fit, FALSE);
  fit->usual_delay = find_usual_delay(fit, steady_circles);
  fit->assumed_delay = fmax(fit->usual_delay, fit->least_delay);

  for (guint32 i = 0; i < fit->edges.len; i++) {
    SkewEdge *edge = &fit->edges.at[i];
    gboolean open = circles[edge->from] != circles[edge->to];
    gboolean lopsided = edge->steady && steady_circles[edge->from] != steady_circles[edge->to];

    fit->assumes_delay |= open || lopsided;
    edge->pressed = lopsided && (open || !fit->slow_floors) && press_floor(fit, edge);
    if (open && !edge->pressed) {
      press_fastest(fit, edge);
      edge->pressed = TRUE;
      edge->steady = FALSE;
    }
    for (guint32 j = edge->first; j < edge->end; j++)
      fit->bounds.at[j].one_way = edge->pressed;
  }
  for (guint32 hub = fit->n_clocks; hub < fit->n_nodes; hub++)
    press_exits(fit, hub);
}

gboolean
skew_fit_is_strained(const SkewFit *fit, double share)
{
  for (guint32 i = 0; i < fit->edges.len; i++) {
    const SkewEdge *edge = &fit->edges.at[i];
    guint32 n_pulled = 0, n_slow = 0;
    for (guint32 j = edge->first; j < edge->end && edge->pressed && edge->steady; j++) {
      const SkewBound *bound = &fit->bounds.at[j];
      n_pulled += bound->pull > 0;
      n_slow += bound->pull > 0 && bound->slack > 2 * (fit->assumed_delay + FLOOR_ROUGHNESS_NS);
    }
    if (n_slow > share * n_pulled)
      return TRUE;
  }
  return FALSE;
}
