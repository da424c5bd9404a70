/* A lane and a list of them, and where the parts of one lie. view/lanes.h makes them. Any thread.
 */
#pragma once

#include "view/arrangement.h"
#include "view/filter.h"
#include "view/scene.h"

/* The least height of a strip that holds a label. */
#define SKEW_LANE_LABEL_HEIGHT 15
#define SKEW_LANE_MAX_PADDING 8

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

static inline gboolean
skew_lane_is_group(const SkewLane *lane)
{
  return lane->kind == SKEW_LANE_HOST || lane->kind == SKEW_LANE_PROCESS;
}

int skew_lane_get_track_top(const SkewLane *lane, guint32 track);
/* Without its headroom and its tracks. */
int skew_lane_get_body_height(const SkewLane *lane);
/* The pixels above and below its slices. */
int skew_lane_get_padding(const SkewLane *lane);
int skew_lane_get_level_top(const SkewLane *lane, guint32 depth);
int skew_lane_get_slices_bottom(const SkewLane *lane);
/* Where arrows start and end. */
double skew_lane_get_anchor(const SkewLane *lane);
