#include "query/busiest-region.h"

#include "analysis/listings.h"

typedef enum {
  RANK_COMPUTES,
  RANK_COMMUNICATES,
  RANK_OTHER, /* such as MPI_Init, which takes most of a short run */
  RANK_UNVISITED,
} Rank;

static Rank
get_rank(const SkewRegion *region)
{
  if (region->group == SKEW_GROUP_OTHER_MPI || region->role == SKEW_REGION_IDLE)
    return RANK_OTHER;
  return region->idle || region->role == SKEW_REGION_COMMUNICATION ? RANK_COMMUNICATES
                                                                   : RANK_COMPUTES;
}

static const char *
find(const SkewQuerySource *source, const guint8 *hides_process)
{
  const SkewTrace *trace = source->trace;
  SkewScope scope = skew_scope(trace, source->causality, trace->original, NULL);
  const SkewRegion *best = trace->regions.at;
  Rank best_rank = RANK_UNVISITED;

  scope.hides_process = hides_process;
  g_autoptr(SkewTable) profile = skew_listing_find("profile")->make(&scope, NULL, NULL);
  for (guint32 row = 0; row < profile->n_rows; row++) {
    const SkewRegion *region =
        &trace->regions.at[skew_item_get_slice(skew_table_get_item(profile, row), trace)->region];
    if (get_rank(region) < best_rank) {
      best = region;
      best_rank = get_rank(region);
    }
  }
  return best->name;
}

static gpointer
find_among_all(const SkewQuerySource *source, guint32 unused)
{
  return g_strdup(find(source, NULL));
}

const char *
skew_find_busiest_region(const SkewQueryContext *context)
{
  static const SkewIndexKind kind = {find_among_all, g_free};

  if (!context->source->trace->regions.len)
    return NULL;
  return context->hides_process ? find(context->source, context->hides_process)
                                : skew_query_source_get_index(context->source, &kind, 0);
}
