#include "view/span-index.h"

enum {
  LEAF_ITEMS = 16,
  CHILDREN = 4,
  MAX_TIERS = 15, /* enough for 2^32 items */
};

typedef struct {
  const SkewSpanIndex *index;
  SkewRange range;
  gint64 resolution;
  SkewClusterFunc func;
  gpointer data;
} Visit;

static guint64
count_nodes(const SkewSpanIndex *index, guint tier)
{
  guint64 items_per_node = (guint64)LEAF_ITEMS << (2 * tier);
  G_STATIC_ASSERT(CHILDREN == 1 << 2);
  return (index->n_items + items_per_node - 1) / items_per_node;
}

static guint32
read_leaf(const SkewSpanIndex *index, guint32 leaf, SkewSpan *spans)
{
  guint32 first = leaf * LEAF_ITEMS, count = MIN(index->n_items - first, LEAF_ITEMS);
  index->read(index->source, first, count, spans);
  return count;
}

static SkewCluster
sum_up_leaf(const SkewSpanIndex *index, guint32 leaf)
{
  SkewSpan spans[LEAF_ITEMS];
  SkewCluster sum = {0};
  for (guint32 i = 0, count = read_leaf(index, leaf, spans); i < count; i++)
    if (spans[i].from <= spans[i].to)
      skew_cluster_merge(
          &sum, &(SkewCluster){spans[i], leaf * LEAF_ITEMS + i, 1, (double)spans[i].weight});
  return sum;
}

void
skew_span_index_init(SkewSpanIndex *index, guint32 n_items, SkewSpanReader read,
                     gconstpointer source)
{
  *index = (SkewSpanIndex){.read = read, .source = source, .n_items = n_items};
  if (n_items == 0)
    return;

  SkewCluster *tiers[MAX_TIERS] = {g_new(SkewCluster, count_nodes(index, 0))};
  for (guint32 leaf = 0, n = count_nodes(index, 0); leaf < n; leaf++)
    tiers[0][leaf] = sum_up_leaf(index, leaf);

  guint top = 0;
  for (; count_nodes(index, top) > 1; top++) {
    tiers[top + 1] = g_new0(SkewCluster, count_nodes(index, top + 1));
    for (guint64 node = 0, n = count_nodes(index, top); node < n; node++)
      skew_cluster_merge(&tiers[top + 1][node / CHILDREN], &tiers[top][node]);
  }
  index->n_tiers = top + 1;
  index->tiers = g_memdup2(tiers, index->n_tiers * sizeof *tiers);
}

void
skew_span_index_clear(SkewSpanIndex *index)
{
  for (guint tier = 0; tier < index->n_tiers; tier++)
    g_free(index->tiers[tier]);
  g_free(index->tiers);
  *index = (SkewSpanIndex){0};
}

static gboolean
touches(const SkewCluster *cluster, SkewRange range)
{
  return cluster->count > 0 && cluster->span.from <= range.to && cluster->span.to >= range.from;
}

static gboolean
visit_leaf(const Visit *visit, guint64 leaf)
{
  SkewSpan spans[LEAF_ITEMS];
  for (guint32 i = 0, count = read_leaf(visit->index, leaf, spans); i < count; i++) {
    SkewCluster single = {spans[i], leaf * LEAF_ITEMS + i, spans[i].from <= spans[i].to,
                          (double)spans[i].weight};
    if (touches(&single, visit->range) && !visit->func(&single, visit->data))
      return FALSE;
  }
  return TRUE;
}

static gboolean
visit_node(const Visit *visit, guint tier, guint64 node)
{
  const SkewCluster *cluster = &visit->index->tiers[tier][node];
  if (!touches(cluster, visit->range))
    return TRUE;

  SkewSpan span = cluster->span;
  if (span.to - span.from < visit->resolution && span.from >= visit->range.from &&
      span.to <= visit->range.to)
    return visit->func(cluster, visit->data);
  if (tier == 0)
    return visit_leaf(visit, node);

  guint64 end = MIN((node + 1) * CHILDREN, count_nodes(visit->index, tier - 1));
  for (guint64 child = node * CHILDREN; child < end; child++)
    if (!visit_node(visit, tier - 1, child))
      return FALSE;
  return TRUE;
}

gboolean
skew_span_index_visit(const SkewSpanIndex *index, SkewRange range, gint64 resolution,
                      SkewClusterFunc func, gpointer data)
{
  Visit visit = {index, range, resolution, func, data};
  return index->n_tiers == 0 || visit_node(&visit, index->n_tiers - 1, 0);
}
