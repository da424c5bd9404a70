#include "model/causality/members.h"

#include "base/parallel.h"

#include <string.h>

/* Calls that become members together. */
#define MIN_TILE (1 << 16)
#define TILE_PER_LOCATION 1024

typedef struct {
  SkewMember *members;
  const SkewAssignment *assignments; /* of places among those */
  guint32 n_assignments, n_tiles;
} Tiling;

/* The same share of each location's calls, whose members lie close together. A whole location at a
 * time would touch every page of the members. */
static gboolean
fill_tile(guint32 tile, gpointer data, GError **error)
{
  const Tiling *tiling = data;

  for (const SkewAssignment *of = tiling->assignments;
       of < tiling->assignments + tiling->n_assignments; of++) {
    guint32 end = (guint64)of->calls.len * (tile + 1) / tiling->n_tiles;
    for (guint32 i = (guint64)of->calls.len * tile / tiling->n_tiles; i < end; i++) {
      const SkewCall *call = &of->calls.at[i];
      if (of->instances[i] != SKEW_NONE)
        tiling->members[of->instances[i]] =
            (SkewMember){of->location, call->role, call->entry, call->exit};
    }
  }
  return TRUE;
}

static gboolean
has_sides(const SkewTrace *trace, const SkewCollective *collective)
{
  return !skew_operation_is_of_threads(collective->operation) &&
         !skew_operation_is_handover(collective->operation) &&
         trace->communicators.at[collective->communicator].inter;
}

void
skew_members_gather(SkewCausality *causality, const SkewTrace *trace, guint32 first,
                    const SkewAssignment *assignments, guint32 n)
{
  guint32 total = causality->members.len, n_calls = 0;

  for (guint32 i = first; i < causality->collectives.len; i++) {
    SkewCollective *collective = &causality->collectives.at[i];
    guint32 size = collective->n_members > 1 ? collective->n_members : 0;
    collective->first_member = size ? total : SKEW_NONE;
    collective->n_members = 0;
    total += size << has_sides(trace, collective);
  }
  skew_vector_reserve(&causality->members, total);
  causality->members.len = total;

  for (const SkewAssignment *of = assignments; of < assignments + n; of++) {
    n_calls += of->calls.len;
    for (guint32 *at = of->instances; at < of->instances + of->calls.len; at++) {
      SkewCollective *collective = *at == SKEW_NONE ? NULL : &causality->collectives.at[*at];
      *at = collective && collective->first_member != SKEW_NONE
                ? collective->first_member + collective->n_members++
                : SKEW_NONE;
    }
  }
  Tiling tiling = {causality->members.at, assignments, n,
                   n_calls / MAX(MIN_TILE, (guint64)TILE_PER_LOCATION * n) + 1};
  skew_parallel_for(tiling.n_tiles, fill_tile, &tiling, NULL);
}

typedef struct {
  guint32 rank, index;
  SkewMember member;
} Ranked;

SKEW_DEFINE_ORDER(compare_ranks, Ranked, SKEW_BY(rank), SKEW_BY(index))

/* Members have no room for their ranks, so each looks its call up by its entry. */
static void
order_scan(const SkewTrace *trace, SkewMember *members, guint32 n)
{
  g_autofree Ranked *ranked = g_new(Ranked, n);

  for (guint32 i = 0; i < n; i++) {
    const SkewLocation *location = &trace->locations.at[members[i].location];
    const SkewCall *call =
        location->calls.at +
        SKEW_BISECT(k, 0, location->calls.len, location->calls.at[k].entry < members[i].entry);
    while (call->exit != members[i].exit && call < &skew_vector_last(&location->calls))
      call++;
    ranked[i] = (Ranked){call->rank, i, members[i]};
  }
  qsort(ranked, n, sizeof *ranked, compare_ranks);
  for (guint32 i = 0; i < n; i++)
    members[i] = ranked[i].member;
}

/* On an inter-communicator each group waits only for the other, so a collective becomes two. */
static SkewCollective
split_sides(SkewCausality *causality, SkewCollective collective)
{
  SkewCollective reverse = collective;
  reverse.first_member += collective.n_members;

  for (guint32 i = collective.first_member; i < collective.first_member + collective.n_members;
       i++) {
    SkewMember member = causality->members.at[i];
    gboolean second = member.role & SKEW_ROLE_SECOND_SIDE;
    causality->members.at[i].role &= second ? SKEW_ROLE_WAITS : SKEW_ROLE_GIVES;
    member.role &= second ? SKEW_ROLE_GIVES : SKEW_ROLE_WAITS;
    causality->members.at[i + collective.n_members] = member;
  }
  return reverse;
}

void
skew_members_finish(SkewCausality *causality, const SkewTrace *trace)
{
  guint32 n_gathered = causality->collectives.len, n_more = 0;

  if (!n_gathered)
    return;
  SKEW_FOR_EACH (collective, &causality->collectives)
    n_more += collective->n_members && has_sides(trace, collective);
  /* They move up by as many as are added, and are then written anew from the start. */
  skew_vector_reserve(&causality->collectives, n_gathered + n_more);
  const SkewCollective *gathered = memmove(
      causality->collectives.at + n_more, causality->collectives.at, n_gathered * sizeof *gathered);
  causality->collectives.len = 0;
  for (guint32 i = 0; i < n_gathered; i++) {
    SkewCollective collective = gathered[i];
    if (!collective.n_members)
      continue;
    skew_vector_push(&causality->collectives, collective);

    SkewMember *members = &causality->members.at[collective.first_member];
    causality->n_handovers += skew_operation_is_handover(collective.operation);
    if (has_sides(trace, &collective)) {
      skew_vector_push(&causality->collectives, split_sides(causality, collective));
      continue;
    }
    if (collective.operation == SKEW_OPERATION_SCAN)
      order_scan(trace, members, collective.n_members);
    for (guint32 j = 0; j < collective.n_members; j++)
      members[j].role &= SKEW_ROLE_GIVES | SKEW_ROLE_WAITS;
  }
  skew_vector_trim(&causality->collectives);
  skew_vector_trim(&causality->members);
}
