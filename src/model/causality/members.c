#include "model/causality/members.h"

#include "base/parallel.h"

#include <string.h>

/* Calls that become members together. */
#define MIN_TILE (1 << 16)
#define TILE_PER_LOCATION 1024

typedef struct {
  SkewCausality *causality;
  const SkewTrace *trace;
  const guint32 *first_call, *slots; /* the latter is each call's place among the members */
  guint32 n_tiles;
} Tiling;

/* The same share of each location's calls, whose members lie close together. A whole location at a
 * time would touch every page of the members. */
static gboolean
fill_tile(guint32 tile, gpointer data, GError **error)
{
  const Tiling *tiling = data;

  for (guint32 location = 0; location < tiling->trace->locations.len; location++) {
    const SkewLocation *caller = &tiling->trace->locations.at[location];
    const guint32 *slots = &tiling->slots[tiling->first_call[location]];
    guint32 end = (guint64)caller->calls.len * (tile + 1) / tiling->n_tiles;
    for (guint32 i = (guint64)caller->calls.len * tile / tiling->n_tiles; i < end; i++) {
      const SkewCall *call = &caller->calls.at[i];
      if (slots[i] != SKEW_NONE)
        tiling->causality->members.at[slots[i]] =
            (SkewMember){location, call->role, call->entry, call->exit};
    }
  }
  return TRUE;
}

void
skew_members_gather(SkewCausality *causality, const SkewTrace *trace, const guint32 *first_call,
                    guint32 *instance_of)
{
  guint32 total = 0;

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    SkewCollective *collective = &causality->collectives.at[i];
    guint32 size = collective->n_members > 1 ? collective->n_members : 0;
    collective->first_member = size ? total : SKEW_NONE;
    collective->n_members = 0;
    total += size;
  }
  causality->members.at = skew_column_new(SkewMember, total);
  causality->members.len = causality->members.capacity = total;

  guint32 n_locations = trace->locations.len, n_calls = first_call[n_locations];
  for (guint32 *at = instance_of; at < instance_of + n_calls; at++) {
    SkewCollective *collective = *at == SKEW_NONE ? NULL : &causality->collectives.at[*at];
    *at = collective && collective->first_member != SKEW_NONE
              ? collective->first_member + collective->n_members++
              : SKEW_NONE;
  }
  Tiling tiling = {causality, trace, first_call, instance_of,
                   n_calls / MAX(MIN_TILE, (guint64)TILE_PER_LOCATION * n_locations) + 1};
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

static gboolean
has_sides(const SkewTrace *trace, const SkewCollective *collective)
{
  return !skew_operation_is_handover(collective->operation) &&
         trace->communicators.at[collective->communicator].inter;
}

/* On an inter-communicator each group waits only for the other, so a collective becomes two. */
static SkewCollective
split_sides(SkewCausality *causality, SkewCollective collective)
{
  SkewCollective reverse = collective;
  reverse.first_member = causality->members.len;

  for (guint32 i = collective.first_member; i < collective.first_member + collective.n_members;
       i++) {
    SkewMember member = causality->members.at[i];
    gboolean second = member.role & SKEW_ROLE_SECOND_SIDE;
    causality->members.at[i].role &= second ? SKEW_ROLE_WAITS : SKEW_ROLE_GIVES;
    member.role &= second ? SKEW_ROLE_GIVES : SKEW_ROLE_WAITS;
    skew_vector_push(&causality->members, member);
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
}
