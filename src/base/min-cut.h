/* Divides nodes into a first and a second side at the least cost, by a maximum flow. The result
 * depends only on what was added, and in which order. One thread. */
#pragma once

#include <glib.h>

typedef struct SkewMinCut SkewMinCut;

SkewMinCut *skew_min_cut_new(guint32 n_nodes);
void skew_min_cut_free(SkewMinCut *cut);

/* Of the node's being on the first side. It may be negative. */
void skew_min_cut_add_cost(SkewMinCut *cut, guint32 node, double cost);
/* Of having `from` on the first side and `to` on the second. It may be infinite, but not negative.
 */
void skew_min_cut_add_edge(SkewMinCut *cut, guint32 from, guint32 to, double cost);

/* Returns whether each node is on the first side, which is as small as it can be. Call it once. */
const gboolean *skew_min_cut_solve(SkewMinCut *cut);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewMinCut, skew_min_cut_free)
