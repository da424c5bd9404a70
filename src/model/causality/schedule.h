/* An order in which the locations can be worked through so that every cause comes before its
 * effects. It depends on causality alone, not on any time. Immutable once made. */
#pragma once

#include "model/causality/causality.h"

/* In this order for one event. */
typedef enum {
  SKEW_POINT_RECEIVE,
  SKEW_POINT_EXIT,
  SKEW_POINT_SEND,
  SKEW_POINT_ENTRY,
} SkewPointKind;

/* An event's part in one constraint. */
typedef struct {
  guint32 event;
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
  guint32 *collective_of;     /* [member] */
  SKEW_VECTOR(SkewTurn) turns;
} SkewSchedule;

/* Kaira's collective transitions count only `with_net`. Fails with SKEW_ERROR_CYCLE if there is no
 * such order. */
SkewSchedule *skew_schedule_new(const SkewTrace *trace, const SkewCausality *causality,
                                gboolean with_net, SkewProgress *progress, GError **error);

/* An event that waits in a circle. */
typedef struct {
  guint32 location;
  SkewSchedulePoint point;
} SkewDeadlock;

typedef SKEW_VECTOR(SkewDeadlock) SkewDeadlocks;

/* What takes the turns: locations, or lines that each hold the events of several. */
typedef struct {
  const guint32 *n_events;   /* [line] */
  const guint32 *line_of;    /* [location]; NULL if each is its own */
  guint32 *const *positions; /* [location][event], on its line; NULL for one that is alone */
} SkewLineMap;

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewSchedule, skew_schedule_unref)
