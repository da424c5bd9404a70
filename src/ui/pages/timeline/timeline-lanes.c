#include "ui/pages/timeline/timeline-view-private.h"
#include "view/lane-order.h"

#include <math.h>

SkewArrangement *
skew_timeline_lanes_edit(SkewTimelineView *self)
{
  return skew_arrangement_new_copy(
      skew_annotations_get_arrangement(skew_view_state_get_annotations(self->state)), self->trace);
}

void
skew_timeline_lanes_apply(SkewTimelineView *self, SkewArrangement *arrangement)
{
  skew_annotations_set_arrangement(skew_view_state_get_annotations(self->state), arrangement);
  skew_arrangement_unref(arrangement);
}

static SkewLaneChoice *
find_choice(SkewTimelineView *self, SkewArrangement *arrangement, guint32 index)
{
  const SkewLane *lane = &self->lanes->at[index];
  return &arrangement
              ->of[lane->kind][skew_lane_kind_get_index(lane->kind, self->trace, lane->location)];
}

void
skew_timeline_lanes_toggle(SkewTimelineView *self, guint32 index)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);
  SkewLaneChoice *choice = find_choice(self, arrangement, index);

  if (skew_lane_is_group(&self->lanes->at[index]))
    choice->is_collapsed ^= TRUE;
  else
    choice->is_expanded ^= TRUE;
  choice->height = 0;
  skew_timeline_lanes_apply(self, arrangement);
}

void
skew_timeline_lanes_collapse_all(SkewTimelineView *self, gboolean collapsed)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);

  for (SkewLaneKind kind = SKEW_LANE_HOST; kind <= SKEW_LANE_PROCESS; kind++)
    for (guint32 i = 0; i < arrangement->len[kind]; i++)
      arrangement->of[kind][i].is_collapsed = collapsed;
  self->cursor = SKEW_NONE;
  skew_timeline_lanes_apply(self, arrangement);
}

void
skew_timeline_lanes_toggle_pin(SkewTimelineView *self, guint32 index)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);

  find_choice(self, arrangement, index)->is_pinned ^= TRUE;
  skew_timeline_lanes_apply(self, arrangement);
}

gboolean
skew_timeline_lanes_move(SkewTimelineView *self, guint32 index, guint32 target)
{
  static const SkewLaneKind outermost_first[] = {SKEW_LANE_HOST, SKEW_LANE_PROCESS,
                                                 SKEW_LANE_LOCATION};
  const SkewLane *lane = &self->lanes->at[index], *other = &self->lanes->at[target];

  if (lane->is_pinned != other->is_pinned ||
      (lane->has_only_tracks != other->has_only_tracks && !lane->is_pinned))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(outermost_first); i++) {
    SkewLaneKind kind = outermost_first[i];
    if (skew_lane_kind_get_index(kind, self->trace, lane->location) !=
        skew_lane_kind_get_index(kind, self->trace, other->location)) {
      SkewArrangement *arrangement = skew_timeline_lanes_edit(self);
      skew_arrangement_move(arrangement, skew_view_state_get_scene(self->state), kind,
                            lane->location, other->location);
      skew_timeline_lanes_apply(self, arrangement);
      return TRUE;
    }
    if (kind == lane->kind)
      break;
  }
  return FALSE;
}

void
skew_timeline_lanes_set_height(SkewTimelineView *self, guint32 index, int height)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);

  find_choice(self, arrangement, index)->height =
      CLAMP(height, SKEW_MIN_LANE_HEIGHT, SKEW_MAX_LANE_HEIGHT);
  skew_timeline_lanes_apply(self, arrangement);
}

void
skew_timeline_lanes_scale(SkewTimelineView *self, double factor)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);
  int height = arrangement->lane_height;

  for (guint32 i = 0; height == 0 && i < self->lanes->len; i++) {
    const SkewLaneChoice *choice = find_choice(self, arrangement, i);
    if (!skew_lane_is_group(&self->lanes->at[i]) && !choice->height && !choice->is_expanded)
      height = skew_lane_get_body_height(&self->lanes->at[i]);
  }
  arrangement->lane_height =
      (int)CLAMP(round(height * factor), SKEW_MIN_LANE_HEIGHT, SKEW_MAX_LANE_HEIGHT);
  skew_timeline_lanes_apply(self, arrangement);
}

void
skew_timeline_lanes_set_names_width(SkewTimelineView *self, int width)
{
  SkewArrangement *arrangement = skew_timeline_lanes_edit(self);

  arrangement->names_width = CLAMP(width, SKEW_MIN_NAMES_WIDTH, SKEW_MAX_NAMES_WIDTH);
  skew_timeline_lanes_apply(self, arrangement);
}
