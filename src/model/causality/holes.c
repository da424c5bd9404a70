#include "model/causality/holes.h"

static gboolean
has_event_within(const SkewIndices *events, guint32 first, guint32 end)
{
  guint32 index = SKEW_BISECT(k, 0, events->len, events->at[k] < first);
  return index < events->len && events->at[index] < end;
}

SkewHole
skew_location_find_hole(const SkewLocation *location, SkewLossKind kind, guint32 first, guint32 end)
{
  if ((location->cut_short && end >= location->kinds.len) ||
      has_event_within(&location->losses[SKEW_LOSS_ANY], first, end))
    return SKEW_HOLE_OPEN;
  return has_event_within(&location->losses[kind], first, end) ? SKEW_HOLE_CALL : SKEW_HOLE_NONE;
}

gboolean
skew_process_has_holes(const SkewTrace *trace, const SkewProcess *process, SkewLossKind kind)
{
  for (guint32 i = process->first_location; i < process->first_location + process->n_locations; i++)
    if (skew_location_find_hole(&trace->locations.at[i], kind, 0, G_MAXUINT32))
      return TRUE;
  return FALSE;
}
