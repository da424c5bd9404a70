/* An order in which the locations can be worked through so that every cause comes before its
 * effects. It depends on causality alone, not on any time. Immutable once made. */
#pragma once

#include "model/causality/membership.h"

/* In this order for one event. */
typedef enum {
  SKEW_POINT_RECEIVE,
  SKEW_POINT_EXIT,
  SKEW_POINT_SEND,
  SKEW_POINT_ENTRY,
} SkewPointKind;

/* An event's part in one constraint. */
typedef struct {
  guint32 kind : 2;
  guint32 index : 30; /* of a member, of a link, or beyond those of a port */
} SkewSchedulePoint;

typedef SKEW_VECTOR(SkewSchedulePoint) SkewSchedulePoints;

/* Points of one location that can be taken in a row. An empty turn is one at which all ranks
 * deliver what they have posted: at a port, a send posts and a receive waits for that. */
typedef struct {
  guint32 location;
  guint32 first, end;
} SkewTurn;

typedef struct SkewSchedule {
  gboolean with_net;
  guint32 n_locations;
  SkewSchedulePoints *points; /* [location], in the order of their events */
  SkewMembership *membership;
  guint32 *event_of_port;
  /* There are nearly as many as links. Each has its location in so many low bits, and its number of
   * points above. */
  SkewIndices turns;
  guint32 location_bits;
} SkewSchedule;

/* Kaira's collective transitions count only `with_net`. Fails with SKEW_ERROR_CYCLE if there is no
 * such order. */
SkewSchedule *skew_schedule_new(const SkewTrace *trace, const SkewCausality *causality,
                                gboolean with_net, SkewProgress *progress, GError **error);

/* An event that waits in a circle. */
typedef struct {
  SkewEventRef event;
  SkewSchedulePoint point;
} SkewDeadlock;

typedef SKEW_VECTOR(SkewDeadlock) SkewDeadlocks;

/* What takes the turns: locations, or lines that each hold the events of several. */
typedef struct {
  const guint32 *n_events;        /* [line] */
  const guint32 *line_of;         /* [location]; NULL if each is its own */
  const SkewAscending *positions; /* [location][event], on its line; empty for one that is alone */
} SkewLineMap;

/* An event's line and position. */
static inline SkewEventRef
skew_line_map_find(const SkewLineMap *map, SkewEventRef event)
{
  return map->positions && map->positions[event.location].len
             ? (SkewEventRef){map->line_of[event.location],
                              skew_ascending_get(&map->positions[event.location], event.event)}
             : event;
}

/* The causality's references are to lines. In place of failing, it adds the waits on each circle to
 * `deadlocks` and passes over them, and is then of no use. NULL if it is cancelled. */
SkewSchedule *skew_schedule_new_lenient(SkewLineMap lines, const SkewCausality *causality,
                                        gboolean with_net, SkewDeadlocks *deadlocks,
                                        SkewProgress *progress, GError **error);
SkewSchedule *skew_schedule_ref(const SkewSchedule *self);
void skew_schedule_unref(SkewSchedule *self);

static inline gboolean
skew_point_waits(SkewSchedulePoint point)
{
  return point.kind <= SKEW_POINT_EXIT;
}

/* SKEW_NONE unless it is one. */
static inline guint32
skew_point_get_port(SkewSchedulePoint point, const SkewCausality *causality)
{
  return G_UNLIKELY(point.index >= causality->n_links) &&
                 (point.kind == SKEW_POINT_RECEIVE || point.kind == SKEW_POINT_SEND)
             ? point.index - causality->n_links
             : SKEW_NONE;
}

static inline guint32
skew_point_get_event(SkewSchedulePoint point, const SkewSchedule *schedule,
                     const SkewCausality *causality)
{
  if (point.kind == SKEW_POINT_EXIT || point.kind == SKEW_POINT_ENTRY) {
    const SkewMember *member = &causality->members.at[point.index];
    return point.kind == SKEW_POINT_EXIT ? member->exit : member->entry;
  }
  if (G_UNLIKELY(point.index >= causality->n_links))
    return schedule->event_of_port[point.index - causality->n_links];
  const SkewMessage *link = &causality->links[point.index];
  return point.kind == SKEW_POINT_SEND ? link->send.event : link->receive.event;
}

/* For a point that comes a little later. GCC drops a call that only prefetches, unless it is
 * inlined first. */
G_ALWAYS_INLINE static inline void
skew_point_prefetch(SkewSchedulePoint point, const SkewCausality *causality)
{
  __builtin_prefetch(point.kind == SKEW_POINT_EXIT || point.kind == SKEW_POINT_ENTRY
                         ? (gconstpointer)(causality->members.at + point.index)
                         : causality->links + MIN(point.index, causality->n_links));
}

/* `taken` counts each location's points in the earlier turns. */
static inline SkewTurn
skew_schedule_get_turn(const SkewSchedule *schedule, guint32 index, const guint32 *taken)
{
  guint32 n = schedule->turns.at[index] >> schedule->location_bits,
          location = schedule->turns.at[index] - (n << schedule->location_bits);
  return (SkewTurn){location, taken[location], taken[location] + n};
}

/* These two go through the turns, forwards or backwards, and keep that count. */
static inline SkewTurn
skew_schedule_take_turn(const SkewSchedule *schedule, guint32 index, guint32 *taken)
{
  SkewTurn turn = skew_schedule_get_turn(schedule, index, taken);
  taken[turn.location] = turn.end;
  return turn;
}

static inline SkewTurn
skew_schedule_take_turn_back(const SkewSchedule *schedule, guint32 index, guint32 *taken)
{
  SkewTurn turn = skew_schedule_get_turn(schedule, index, taken);
  taken[turn.location] -= turn.end - turn.first;
  return (SkewTurn){turn.location, taken[turn.location], turn.first};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewSchedule, skew_schedule_unref)
