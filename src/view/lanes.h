/* Where each location's lane lies, in pixels from the top of the first. It knows no times and no
 * painting, so both timings share it. Immutable; threads share it freely. */
#pragma once

#include "view/lane.h"

/* Lanes that fill `room` pixels as far as they stay readable: the pinned ones, the others grouped
 * by host and process, and last the locations that have nothing but counters. They serve every
 * scene of the trace. */
SkewLanes *skew_lanes_new(const SkewScene *scene, const SkewLaneOptions *options, int room);
/* The same as they lie when `*scroll` pixels are out of view. The pinned ones then stand at the new
 * `*scroll`, below the lanes that have gone, unless they would take most of the room. */
SkewLanes *skew_lanes_new_scrolled(const SkewLanes *lanes, const SkewTrace *trace, int room,
                                   int *scroll);
SkewLanes *skew_lanes_ref(const SkewLanes *self);
void skew_lanes_unref(SkewLanes *self);

/* The height of the lanes that stay in view while the others scroll. */
int skew_lanes_get_pinned_height(const SkewLanes *lanes, int room);

/* The first lane that ends below `y`; `len` if there is none. */
guint32 skew_lanes_find(const SkewLanes *lanes, double y);
/* The index of the lane that stands for what `lane`, of any layout, does; or SKEW_NONE. */
guint32 skew_lanes_find_same(const SkewLanes *lanes, const SkewTrace *trace, const SkewLane *lane);

static inline guint32
skew_lanes_get_member(const SkewLanes *lanes, const SkewLane *lane, guint32 index)
{
  return lanes->members.at[lane->first_member + index];
}

/* NULL if `scene` lacks it. */
const SkewSeries *skew_lanes_get_series(const SkewLanes *lanes, const SkewLane *lane,
                                        const SkewScene *scene, guint32 track);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewLanes, skew_lanes_unref)
