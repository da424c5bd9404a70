#include "sync/logical/ramps.h"

#include "base/parallel.h"

#define PREFETCH_POINTS 16

typedef struct {
  gint64 time, move;
} Corner;

typedef SKEW_VECTOR(Corner) Corners;

/* Works through one location from its end, twice. The first time it asks for the ceilings, and
 * notes the *holds*: the events that those keep below their ramp, with their moves. The second time
 * it moves the events, and needs no other location. */
typedef struct {
  gint64 *times;
  SkewJumps *holds; /* latest first */
  guint32 n_holds_taken;
  const SkewSchedulePoints *points;
  guint32 n_points_left;
  SkewLimits *ceilings; /* NULL the second time */
  Corners corners;      /* latest first */
} Ramp;

/* Of the point that is so many further back. */
static inline guint32
get_event(const Ramp *ramp, guint32 distance)
{
  return skew_limits_get_event(ramp->ceilings, ramp->points->at[ramp->n_points_left - distance]);
}

/* In growing strides, as ramps may be far apart. */
static void
skip_points(Ramp *ramp, guint32 end)
{
  for (guint32 stride = 1; stride;) {
    gboolean skips = stride <= ramp->n_points_left && get_event(ramp, stride) >= end;
    ramp->n_points_left -= skips ? stride : 0;
    stride = skips ? 2 * stride : stride / 2;
  }
}

/* For the points that come a little later, going backwards. */
G_ALWAYS_INLINE static inline void
prefetch_ceilings(const SkewLimits *ceilings, const SkewSchedulePoint *point)
{
  const SkewMessage *links = ceilings->causality->links;
  SkewSchedulePoint near = point[-PREFETCH_POINTS];

  skew_point_prefetch(point[-2 * PREFETCH_POINTS], ceilings->causality);
  if (near.kind == SKEW_POINT_SEND && near.index < ceilings->causality->n_links)
    __builtin_prefetch(&ceilings->timing->times[links[near.index].receive.location]
                                               [links[near.index].receive.event]);
}

/* How far an event may move before one of its sends or entries comes too late. */
static gint64
find_room(Ramp *ramp, guint32 event, gint64 wanted)
{
  gint64 move = wanted;

  for (; ramp->n_points_left && get_event(ramp, 1) == event; ramp->n_points_left--) {
    SkewSchedulePoint point = ramp->points->at[ramp->n_points_left - 1];
    if (ramp->n_points_left > 2 * PREFETCH_POINTS)
      prefetch_ceilings(ramp->ceilings, &ramp->points->at[ramp->n_points_left - 1]);
    if (!skew_point_waits(point)) {
      gint64 room = skew_limits_get_ceiling(ramp->ceilings, point) - ramp->times[event];
      move = CLAMP(room, 0, move);
    }
  }
  if (move < wanted)
    skew_vector_push(ramp->holds, (SkewJump){event, move});
  return move;
}

static gint64
recall_room(Ramp *ramp, guint32 event, gint64 wanted)
{
  return ramp->n_holds_taken < ramp->holds->len &&
                 ramp->holds->at[ramp->n_holds_taken].event == event
             ? ramp->holds->at[ramp->n_holds_taken++].size
             : wanted;
}

static gint64
interpolate(Corner earlier, Corner later, gint64 time)
{
  __int128 product = (__int128)(later.move - earlier.move) * (time - earlier.time);
  gint64 length = later.time - earlier.time;

  /* A wide division costs several narrow ones. */
  return earlier.move +
         (product == (gint64)product ? (gint64)product / length : (gint64)(product / length));
}

/* The corners are the lower convex hull, so what a send holds back is spread over all that follows.
 */
static void
add_corner(Corners *corners, Corner corner)
{
  if (skew_vector_last(corners).time == corner.time)
    corners->len--;
  while (corners->len >= 2 &&
         interpolate(corner, corners->at[corners->len - 2], skew_vector_last(corners).time) <
             skew_vector_last(corners).move)
    corners->len--;
  skew_vector_push(corners, corner);
}

static void
raise_ramp(const Ramp *ramp, guint32 foot, guint32 end)
{
  const Corner *corners = ramp->corners.at;

  for (guint32 event = foot, i = ramp->corners.len - 1; event < end; event++) {
    while (i > 0 && corners[i - 1].time <= ramp->times[event])
      i--;
    ramp->times[event] +=
        i ? interpolate(corners[i], corners[i - 1], ramp->times[event]) : corners[0].move;
  }
}

/* Goes from a jump, which the next ramp moves by `lift`, back to `first` at most. Returns the move
 * of that. */
static gint64
descend(Ramp *ramp, guint32 first, SkewJump jump, gint64 lift)
{
  Corner top = {ramp->times[jump.event] - (ramp->ceilings ? 0 : lift) - jump.size,
                lift + jump.size},
         corner = top;
  guint32 event = jump.event;

  if (ramp->ceilings)
    skip_points(ramp, jump.event);
  ramp->corners.len = 0;
  skew_vector_push(&ramp->corners, top);
  while (event > first && corner.move > 0) {
    gint64 time = ramp->times[--event],
           wanted = MAX(top.move - (top.time - time) / SKEW_RAMP_LENGTH, 0);
    corner = (Corner){time, ramp->ceilings ? find_room(ramp, event, wanted)
                                           : recall_room(ramp, event, wanted)};
    if (corner.move < wanted)
      top = corner;
    if (!ramp->ceilings)
      add_corner(&ramp->corners, corner);
  }
  if (!ramp->ceilings)
    raise_ramp(ramp, event, jump.event);
  return event == first && event < jump.event ? corner.move : 0;
}

typedef struct {
  SkewTiming *timing;
  const SkewJumps *jumps;
  const SkewSchedule *schedule;
  SkewLimits *ceilings;
  SkewJumps *holds; /* [location] */
} Amortization;

static gboolean
descend_location(guint32 location, gpointer data, GError **error)
{
  const Amortization *all = data;
  const SkewJumps *own = &all->jumps[location];
  const SkewSchedulePoints *points = &all->schedule->points[location];
  Ramp ramp = {
      all->timing->times[location], &all->holds[location], 0, points, points->len, all->ceilings};
  gint64 lift = 0;

  for (guint32 i = own->len; i-- > 0;)
    lift = descend(&ramp, i ? own->at[i - 1].event : 0, own->at[i], lift);
  g_free(ramp.corners.at);
  if (!all->ceilings)
    g_free(ramp.holds->at);
  return TRUE;
}

/* No time changes until all holds are known, so the order of the locations does not matter. */
void
skew_amortize_by_ramps(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings)
{
  g_autofree SkewJumps *holds = g_new0(SkewJumps, timing->n_locations);
  Amortization all = {timing, jumps, ceilings->schedule, ceilings, holds};

  skew_limits_fix_ceilings(ceilings);
  skew_parallel_for(timing->n_locations, descend_location, &all, NULL);
  all.ceilings = NULL;
  skew_parallel_for(timing->n_locations, descend_location, &all, NULL);
}
