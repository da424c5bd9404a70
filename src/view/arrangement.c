#include "view/arrangement.h"

#include "base/references.h"

static guint32
count(SkewLaneKind kind, const SkewTrace *trace)
{
  return kind == SKEW_LANE_HOST      ? trace->hosts.len
         : kind == SKEW_LANE_PROCESS ? trace->processes.len
                                     : trace->locations.len;
}

SkewArrangement *
skew_arrangement_new_copy(const SkewArrangement *arrangement, const SkewTrace *trace)
{
  SkewArrangement *copy = g_atomic_rc_box_new0(SkewArrangement);

  copy->lane_height = arrangement ? arrangement->lane_height : 0;
  copy->names_width = arrangement ? arrangement->names_width : SKEW_USUAL_NAMES_WIDTH;
  for (SkewLaneKind kind = 0; kind < SKEW_N_ARRANGED_KINDS; kind++) {
    copy->len[kind] = count(kind, trace);
    copy->of[kind] = g_new(SkewLaneChoice, copy->len[kind]);
    for (guint32 i = 0; i < copy->len[kind]; i++)
      copy->of[kind][i] = skew_arrangement_get(arrangement, kind, i);
  }
  return copy;
}

static void
clear_arrangement(gpointer data)
{
  for (SkewLaneKind kind = 0; kind < SKEW_N_ARRANGED_KINDS; kind++)
    g_free(((SkewArrangement *)data)->of[kind]);
}

SKEW_DEFINE_REFERENCES(SkewArrangement, skew_arrangement, clear_arrangement)

gboolean
skew_arrangement_suits(const SkewArrangement *arrangement, const SkewTrace *trace)
{
  for (SkewLaneKind kind = 0; arrangement && kind < SKEW_N_ARRANGED_KINDS; kind++)
    if (arrangement->len[kind] != count(kind, trace))
      return FALSE;
  return TRUE;
}

guint32
skew_lane_kind_get_index(SkewLaneKind kind, const SkewTrace *trace, guint32 location)
{
  guint32 process = trace->locations.at[location].process;
  return kind == SKEW_LANE_HOST      ? trace->processes.at[process].host
         : kind == SKEW_LANE_PROCESS ? process
                                     : location;
}

const char *
skew_lane_kind_get_name(SkewLaneKind kind, const SkewTrace *trace, guint32 index)
{
  return kind == SKEW_LANE_HOST      ? trace->hosts.at[index]
         : kind == SKEW_LANE_PROCESS ? trace->processes.at[index].name
                                     : trace->locations.at[index].name;
}
