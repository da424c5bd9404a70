/* What the user has done to the lanes of a trace. It is changed by whoever makes it, and immutable
 * once it is shared. */
#pragma once

#include "model/trace.h"

/* All in pixels. */
#define SKEW_USUAL_NAMES_WIDTH 168
#define SKEW_MIN_NAMES_WIDTH 80
#define SKEW_MAX_NAMES_WIDTH 800
#define SKEW_MIN_LANE_HEIGHT 4
#define SKEW_MAX_LANE_HEIGHT 2000

typedef enum {
  SKEW_LANE_LOCATION,
  /* The headers of groups. A group of one has none. */
  SKEW_LANE_HOST,
  SKEW_LANE_PROCESS,
  SKEW_LANE_MERGED, /* neighbours in a figure that is too low for a lane each */
} SkewLaneKind;

#define SKEW_N_ARRANGED_KINDS SKEW_LANE_MERGED

/* Zeroed, it is the usual. */
typedef struct {
  guint32 order;         /* among its siblings */
  gboolean is_collapsed; /* of a group */
  /* Of a location. */
  gboolean is_expanded; /* into its call stack and all its counters */
  gboolean is_pinned;
  int height; /* of its slices */
} SkewLaneChoice;

typedef struct {
  SkewLaneChoice *of[SKEW_N_ARRANGED_KINDS]; /* [kind][location, host or process] */
  guint32 len[SKEW_N_ARRANGED_KINDS];
  int lane_height; /* 0 to share the room */
  int names_width;
} SkewArrangement;

/* One to change. NULL stands for the usual arrangement, here and below. */
SkewArrangement *skew_arrangement_new_copy(const SkewArrangement *arrangement,
                                           const SkewTrace *trace);
SkewArrangement *skew_arrangement_ref(const SkewArrangement *self);
void skew_arrangement_unref(SkewArrangement *self);

gboolean skew_arrangement_suits(const SkewArrangement *arrangement, const SkewTrace *trace);

static inline SkewLaneChoice
skew_arrangement_get(const SkewArrangement *arrangement, SkewLaneKind kind, guint32 index)
{
  return arrangement ? arrangement->of[kind][index] : (SkewLaneChoice){0};
}

/* The width of the names in a view of `width`, of which they leave enough for the lanes. */
static inline int
skew_fit_names_width(const SkewArrangement *arrangement, int width)
{
  return arrangement ? MIN(arrangement->names_width, MAX(width * 2 / 3, SKEW_USUAL_NAMES_WIDTH))
                     : SKEW_USUAL_NAMES_WIDTH;
}

/* The location itself, its host or its process. */
guint32 skew_lane_kind_get_index(SkewLaneKind kind, const SkewTrace *trace, guint32 location);
const char *skew_lane_kind_get_name(SkewLaneKind kind, const SkewTrace *trace, guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewArrangement, skew_arrangement_unref)
