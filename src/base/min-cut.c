#include "base/min-cut.h"

#include "base/vector.h"

#include <math.h>

/* Each lies next to its reverse. Their indices start at 2, so that 0 is none. */
typedef struct {
  guint32 to, next;
  double capacity;
} Edge;

typedef struct {
  double supply; /* a demand if it is negative */
  guint32 first_edge, reached_by;
} Node;

struct SkewMinCut {
  guint32 n_nodes;
  Node *nodes;
  gboolean *is_reached;
  SKEW_VECTOR(Edge) edges;
};

SkewMinCut *
skew_min_cut_new(guint32 n_nodes)
{
  SkewMinCut *cut = g_new(SkewMinCut, 1);

  *cut = (SkewMinCut){n_nodes, g_new0(Node, n_nodes + 1), g_new0(gboolean, n_nodes + 1)};
  for (int i = 0; i < 2; i++)
    skew_vector_push(&cut->edges, (Edge){0});
  return cut;
}

void
skew_min_cut_free(SkewMinCut *cut)
{
  g_free(cut->nodes);
  g_free(cut->is_reached);
  g_free(cut->edges.at);
  g_free(cut);
}

void
skew_min_cut_add_cost(SkewMinCut *cut, guint32 node, double cost)
{
  cut->nodes[node].supply -= cost;
}

void
skew_min_cut_add_edge(SkewMinCut *cut, guint32 from, guint32 to, double cost)
{
  for (int is_reverse = 0; is_reverse < 2; is_reverse++) {
    Node *node = &cut->nodes[is_reverse ? to : from];
    skew_vector_push(&cut->edges,
                     (Edge){is_reverse ? from : to, node->first_edge, is_reverse ? 0 : cost});
    node->first_edge = cut->edges.len - 1;
  }
}

/* Meets as much of a node's demand as the path by which it was reached still can. */
static void
augment(SkewMinCut *cut, Node *end)
{
  Edge *edges = cut->edges.at;
  Node *start = end;
  double flow = -end->supply;

  for (; start->reached_by && flow > 0; start = &cut->nodes[edges[start->reached_by ^ 1].to])
    flow = fmin(flow, edges[start->reached_by].capacity);
  flow = fmin(flow, start->supply);
  if (flow <= 0)
    return;
  for (const Node *node = end; node != start; node = &cut->nodes[edges[node->reached_by ^ 1].to]) {
    edges[node->reached_by].capacity -= flow;
    edges[node->reached_by ^ 1].capacity += flow;
  }
  start->supply -= flow;
  end->supply += flow;
}

/* The method of Edmonds and Karp, but each search serves all the demands that it reaches. */
const gboolean *
skew_min_cut_solve(SkewMinCut *cut)
{
  g_autofree guint32 *queue = g_new0(guint32, cut->n_nodes + 1);

  for (gboolean has_demand = TRUE; has_demand;) {
    guint32 n = 0;
    for (guint32 i = 0; i < cut->n_nodes; i++) {
      cut->nodes[i].reached_by = 0;
      queue[n] = i;
      n += cut->is_reached[i] = cut->nodes[i].supply > 0;
    }
    for (guint32 i = 0; i < n; i++)
      for (guint32 at = cut->nodes[queue[i]].first_edge; at; at = cut->edges.at[at].next) {
        const Edge *edge = &cut->edges.at[at];
        if (edge->capacity > 0 && !cut->is_reached[edge->to]) {
          cut->is_reached[queue[n++] = edge->to] = TRUE;
          cut->nodes[edge->to].reached_by = at;
        }
      }
    has_demand = FALSE;
    for (guint32 i = 0; i < n; i++)
      if (cut->nodes[queue[i]].supply < 0) {
        has_demand = TRUE;
        augment(cut, &cut->nodes[queue[i]]);
      }
  }
  return cut->is_reached;
}
