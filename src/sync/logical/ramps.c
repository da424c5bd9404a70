#include "sync/logical/ramps.h"

#include "base/parallel.h"

/* A ramp is this many times as long as it is high, and so stays below the 1% that makes a gap. */
#define RAMP_LENGTH 128
#define PREFETCH_POINTS 16

typedef struct {
  gint64 time, move;
} Corner;

typedef SKEW_VECTOR(Corner) Corners;

/* The moves of a location's events, which are few where its jumps are low. */
typedef struct {
  SKEW_VECTOR(gint64) ticks; /* ramp by ramp from the last, each from its foot to its jump */
  SkewIndices feet;          /* the first event of each, likewise */
} Moves;

/* Works through one location from its end. */
typedef struct {
  const gint64 *times;
  Moves *moves;
  const SkewSchedulePoints *points;
  guint32 n_points_left;
  SkewLimits *ceilings;
  Corners corners; /* latest first */
} Ramp;

/* For the points that come a little later, going backwards. */
G_ALWAYS_INLINE static inline void
prefetch_ceilings(const SkewLimits *ceilings, const SkewSchedulePoint *point)
{
  const SkewMessage *links = ceilings->causality->links;
  SkewSchedulePoint near = point[-PREFETCH_POINTS], far = point[-2 * PREFETCH_POINTS];

  if (far.kind == SKEW_POINT_SEND)
    __builtin_prefetch(&links[far.index]);
  if (near.kind == SKEW_POINT_SEND && near.index < ceilings->causality->n_links)
    __builtin_prefetch(&ceilings->timing->times[links[near.index].receive.location]
                                               [links[near.index].receive.event]);
}

/* How far an event may move before one of its sends or entries comes too late. */
static gint64
get_room(Ramp *ramp, guint32 event, gint64 wanted)
{
  for (; ramp->n_points_left && ramp->points->at[ramp->n_points_left - 1].event >= event;
       ramp->n_points_left--) {
    SkewSchedulePoint point = ramp->points->at[ramp->n_points_left - 1];
    if (ramp->n_points_left > 2 * PREFETCH_POINTS)
      prefetch_ceilings(ramp->ceilings, &ramp->points->at[ramp->n_points_left - 1]);
    if (point.event == event && !skew_point_waits(point)) {
      gint64 room = skew_limits_get_ceiling(ramp->ceilings, point) - ramp->times[event];
      wanted = MIN(wanted, room);
    }
  }
  return MAX(wanted, 0);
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

/* Adds the moves of the events from `first` up to the jump, which the next ramp has moved by
 * `lift`. Returns that of the first. */
static gint64
build_ramp(Ramp *ramp, guint32 first, SkewJump jump, gint64 lift)
{
  Corner top = {ramp->times[jump.event] - jump.size, lift + jump.size};
  guint32 event = jump.event;

  ramp->corners.len = 0;
  skew_vector_push(&ramp->corners, top);
  while (event > first && skew_vector_last(&ramp->corners).move > 0) {
    gint64 time = ramp->times[--event], wanted = top.move - (top.time - time) / RAMP_LENGTH;
    Corner corner = {time, get_room(ramp, event, wanted)};
    if (corner.move < wanted)
      top = corner;
    add_corner(&ramp->corners, corner);
  }

  guint32 foot = event, start = ramp->moves->ticks.len;
  skew_vector_push(&ramp->moves->feet, foot);
  for (guint32 i = ramp->corners.len - 1; event < jump.event; event++) {
    const Corner *corners = ramp->corners.at;
    while (i > 0 && corners[i - 1].time <= ramp->times[event])
      i--;
    skew_vector_push(&ramp->moves->ticks,
                     i ? interpolate(corners[i], corners[i - 1], ramp->times[event])
                       : corners[0].move);
  }
  return foot == first && foot < jump.event ? ramp->moves->ticks.at[start] : 0;
}

typedef struct {
  SkewTiming *timing;
  const SkewJumps *jumps;
  SkewLimits *ceilings;
  Moves *moves; /* [location] */
} Amortization;

static gboolean
find_moves(guint32 location, gpointer data, GError **error)
{
  const Amortization *all = data;
  const SkewJumps *own = &all->jumps[location];
  const SkewSchedulePoints *points = &all->ceilings->schedule->points[location];

  Ramp ramp = {all->timing->times[location], &all->moves[location], points, points->len,
               all->ceilings};
  gint64 lift = 0;

  for (guint32 i = own->len; i-- > 0;)
    lift = build_ramp(&ramp, i ? own->at[i - 1].event : 0, own->at[i], lift);
  g_free(ramp.corners.at);
  return TRUE;
}

static gboolean
apply_moves(guint32 location, gpointer data, GError **error)
{
  const Amortization *all = data;
  const Moves *moves = &all->moves[location];
  const SkewJumps *own = &all->jumps[location];
  gint64 *times = all->timing->times[location];

  for (guint32 i = 0, next = 0; i < moves->feet.len; i++)
    for (guint32 event = moves->feet.at[i]; event < own->at[own->len - 1 - i].event; event++)
      times[event] += moves->ticks.at[next++];
  g_free(moves->feet.at);
  g_free(moves->ticks.at);
  return TRUE;
}

/* No time changes until all moves are known, so the order of the locations does not matter. */
void
skew_amortize_by_ramps(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings)
{
  g_autofree Moves *moves = g_new0(Moves, timing->n_locations);
  Amortization all = {timing, jumps, ceilings, moves};

  skew_limits_fix_ceilings(ceilings);
  skew_parallel_for(timing->n_locations, find_moves, &all, NULL);
  skew_parallel_for(timing->n_locations, apply_moves, &all, NULL);
}
