/* Where each location's lane lies, in pixels from the top of the first. It knows no times and no
 * painting, so both timings share it. Immutable; threads share it freely. */
#pragma once

#include "view/arrangement.h"
#include "view/filter.h"
#include "view/scene.h"

/* The least height of a strip that holds a label. */
#define SKEW_LANE_LABEL_HEIGHT 15

/* Slices are nested like steps: each reaches from its level's top to the bottom of the lane, so the
 * innermost is always the most visible, however low the lane. */
typedef struct {
  guint32 location; /* of a header, the first in its group */
  int top, height;
  double level_step;
  SkewLaneKind kind;
  int indent;           /* the number of headers over it */
  gboolean leads_clock; /* the first lane of what can be shifted by hand */
  gboolean is_pinned;
  gboolean has_only_tracks;
  /* The locations that it shows: its own, all of a collapsed group, or none for an open one. */
  guint32 first_member, n_members;
  int headroom; /* above the slices, for an overlay */
  /* Below them, for counters. */
  guint32 n_tracks, n_omitted_tracks;
  int track_height;
} SkewLane;

typedef struct {
  const SkewFilter *filter; /* may be NULL; the layers ask their frame what it lets pass */
  const SkewArrangement *arrangement; /* may be NULL */
  gboolean tracks;                    /* a trace that has nothing else gets them anyway */
  gboolean overlay;
  gboolean fits; /* every lane is in the room, thinner or merged if need be */
} SkewLaneOptions;

typedef struct {
  SkewLane *at; /* from the top down */
  guint32 len;
  guint32 *of_location; /* 0 for a hidden one */
  int height;
  SkewIndices members;     /* the locations that are not hidden, from the top down */
  guint8 *hides_location;  /* [location] */
  SkewLaneOptions options; /* with its own references */
} SkewLanes;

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

static inline gboolean
skew_lane_is_group(const SkewLane *lane)
{
  return lane->kind == SKEW_LANE_HOST || lane->kind == SKEW_LANE_PROCESS;
}

/* NULL if `scene` lacks it. */
const SkewSeries *skew_lanes_get_series(const SkewLanes *lanes, const SkewLane *lane,
                                        const SkewScene *scene, guint32 track);

int skew_lane_get_track_top(const SkewLane *lane, guint32 track);
/* Without its headroom and its tracks. */
int skew_lane_get_body_height(const SkewLane *lane);
int skew_lane_get_level_top(const SkewLane *lane, guint32 depth);
int skew_lane_get_slices_bottom(const SkewLane *lane);
/* Where arrows start and end. */
double skew_lane_get_anchor(const SkewLane *lane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewLanes, skew_lanes_unref)
