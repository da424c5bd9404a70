/* Finds the items that touch a range, at a cost that follows the pixels and not the items.
 *
 * It is a tree of summaries over the items in their own order. They need not be sorted, so backward
 * steps are drawn where they were stamped; the nearer to sorted, the faster. The items stay with
 * their owner, and the index takes about 3 bytes for each. Immutable; threads share it freely. */
#pragma once

#include "view/range.h"

typedef struct {
  gint64 from, to; /* both included; an item with from > to is left out */
  gint64 weight;   /* the heaviest item stands for a cluster */
} SkewSpan;

#define SKEW_SPAN_NONE ((SkewSpan){G_MAXINT64, G_MININT64, G_MININT64})

/* One item, or several that lie too close to tell apart. */
typedef struct {
  SkewSpan span; /* around all of them, with the greatest weight */
  guint32 item;  /* the first of the heaviest */
  guint32 count;
  double total; /* of their weights */
} SkewCluster;

/* Gives the spans of `count` items from `first` on. */
typedef void (*SkewSpanReader)(gconstpointer source, guint32 first, guint32 count,
                               SkewSpan *restrict spans);

/* Makes one of `SkewSpan get_span(gconstpointer source, guint32 item)`. In a loop, the way to the
 * items is found only once. */
#define SKEW_DEFINE_SPAN_READER(name, get_span)                                                    \
  __attribute__((flatten)) static void name(gconstpointer source, guint32 first, guint32 count,    \
                                            SkewSpan *restrict spans)                              \
  {                                                                                                \
    for (guint32 i = 0; i < count; i++)                                                            \
      spans[i] = get_span(source, first + i);                                                      \
  }

/* Returns whether to go on. */
typedef gboolean (*SkewClusterFunc)(const SkewCluster *cluster, gpointer data);

/* A zeroed index is empty and valid. */
typedef struct {
  SkewSpanReader read;
  gconstpointer source;
  guint32 n_items;
  guint n_tiers;
  SkewCluster **tiers; /* from the leaves up to the root */
} SkewSpanIndex;

/* `source` is borrowed for the life of the index. */
void skew_span_index_init(SkewSpanIndex *index, guint32 n_items, SkewSpanReader read,
                          gconstpointer source);
void skew_span_index_clear(SkewSpanIndex *index);

/* Reports, in order, every item that touches `range`. Neighbours that together last less than
 * `resolution` ticks may come as one cluster; 0 gives them singly. FALSE if `func` stopped it. */
gboolean skew_span_index_visit(const SkewSpanIndex *index, SkewRange range, gint64 resolution,
                               SkewClusterFunc func, gpointer data);

/* Adds `more` to `cluster`, which may be zeroed. */
static inline void
skew_cluster_merge(SkewCluster *cluster, const SkewCluster *more)
{
  if (cluster->count == 0) {
    *cluster = *more;
  } else if (more->count > 0) {
    /* Without a branch, which would be a guess each time. */
    guint32 heavier = -(guint32)(more->span.weight > cluster->span.weight);
    cluster->item ^= (cluster->item ^ more->item) & heavier;
    cluster->span.from = MIN(cluster->span.from, more->span.from);
    cluster->span.to = MAX(cluster->span.to, more->span.to);
    cluster->span.weight = MAX(cluster->span.weight, more->span.weight);
    cluster->count += more->count;
    cluster->total += more->total;
  }
}
