#include "model/causality/waiting.h"

SkewItem
skew_find_awaited(const SkewTrace *trace, const SkewCausality *causality, SkewEventRef event)
{
  const SkewLocation *location = &trace->locations.at[event.location];
  guint32 receive = skew_endpoints_lookup(&location->receives, event.event);

  if (receive != SKEW_NONE)
    return skew_item_of_endpoint(trace, causality, event.location, location->sends.len + receive);
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewMember *members = &causality->members.at[causality->collectives.at[i].first_member];
    for (guint32 j = 0; j < causality->collectives.at[i].n_members; j++)
      if (members[j].exit == event.event && members[j].location == event.location &&
          (members[j].role & SKEW_ROLE_WAITS))
        return skew_item_of_collective(i);
  }
  return SKEW_NO_ITEM;
}

const SkewSlice *
skew_find_blocking_slice(const SkewLocation *location, guint32 event)
{
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewSlice *slice = skew_level_find(&location->levels.at[depth], event);
    if (!slice || slice->idle)
      return slice;
  }
  return NULL;
}

const SkewMember *
skew_find_last_to_enter(const SkewCausality *causality, guint32 collective,
                        const SkewTiming *timing)
{
  const SkewMember *members =
                       &causality->members.at[causality->collectives.at[collective].first_member],
                   *last = NULL;

  for (const SkewMember *member = members;
       member < members + causality->collectives.at[collective].n_members; member++)
    if (!last ||
        timing->times[member->location][member->entry] > timing->times[last->location][last->entry])
      last = member;
  return last;
}
