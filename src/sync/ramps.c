#include "sync/ramps.h"

/* A ramp is this many times as long as it is high, and so stays below the 1% that makes a gap. */
#define RAMP_LENGTH 128

typedef struct {
  gint64 time, move;
} Corner;

typedef SKEW_VECTOR(Corner) Corners;

/* Works through one location from its end. */
typedef struct {
  const gint64 *times;
  gint64 *moves; /* [event] */
  const SkewPoints *points;
  guint32 n_points_left;
  SkewLimits *ceilings;
  Corners corners; /* latest first */
} Ramp;

/* How far an event may move before one of its sends or entries comes too late. */
static gint64
get_room(Ramp *ramp, guint32 event, gint64 wanted)
{
  for (; ramp->n_points_left && ramp->points->at[ramp->n_points_left - 1].event >= event;
       ramp->n_points_left--) {
    SkewPoint point = ramp->points->at[ramp->n_points_left - 1];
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
  return earlier.move + (gint64)((__int128)(later.move - earlier.move) * (time - earlier.time) /
                                 (later.time - earlier.time));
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

/* Sets the moves of the events from `first` up to the jump. */
static void
build_ramp(Ramp *ramp, guint32 first, SkewJump jump)
{
  Corner top = {ramp->times[jump.event] - jump.size, ramp->moves[jump.event] + jump.size};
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

  for (guint32 i = ramp->corners.len - 1; event < jump.event; event++) {
    const Corner *corners = ramp->corners.at;
    while (i > 0 && corners[i - 1].time <= ramp->times[event])
      i--;
    ramp->moves[event] =
        i ? interpolate(corners[i], corners[i - 1], ramp->times[event]) : corners[0].move;
  }
}

/* No time changes until all moves are known, so the order of the locations does not matter. */
void
skew_amortize_by_ramps(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings)
{
  g_autofree gint64 **moves = g_new0(gint64 *, timing->n_locations);

  for (guint32 location = 0; location < timing->n_locations; location++) {
    const SkewJumps *own = &jumps[location];
    const SkewPoints *points = &ceilings->schedule->points[location];
    if (!own->len)
      continue;
    moves[location] = g_new0(gint64, (gsize)skew_vector_last(own).event + 1);
    Ramp ramp = {timing->times[location], moves[location], points, points->len, ceilings};
    for (guint32 i = own->len; i-- > 0;)
      build_ramp(&ramp, i ? own->at[i - 1].event : 0, own->at[i]);
    g_free(ramp.corners.at);
  }
  for (guint32 location = 0; location < timing->n_locations; location++) {
    for (guint32 event = 0; moves[location] && event < skew_vector_last(&jumps[location]).event;
         event++)
      timing->times[location][event] += moves[location][event];
    g_free(moves[location]);
  }
}
