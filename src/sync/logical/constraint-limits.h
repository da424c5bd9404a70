/* How early an event that waits may be, or how late one that is waited for, given the times of the
 * other ends of its constraint. A collective is worked out once for all of its members. One thread.
 */
#pragma once

#include "model/causality/schedule.h"

typedef struct {
  const SkewCausality *causality;
  const SkewSchedule *schedule;
  const SkewTiming *timing;
  gint64 min_delay;
  gint64 *of_member;
  guint32 *n_known; /* [collective] */
  SkewMail mail;
  gint64 *of_port; /* what the ghosts of own events have said */
} SkewLimits;

/* One set serves either floors or ceilings. It reads `timing` as that is being changed, so the
 * other ends of a constraint must have their times before it is asked about. */
void skew_limits_init(SkewLimits *limits, const SkewCausality *causality,
                      const SkewSchedule *schedule, const SkewTiming *timing, gint64 min_delay);
void skew_limits_clear(SkewLimits *limits);

/* Works out all ceilings on the times as they are now. After that, threads may share it.
 * Collective. */
void skew_limits_fix_ceilings(SkewLimits *limits);

gint64 skew_limits_get_of_member(SkewLimits *limits, guint32 member, gboolean ceiling);

/* What a ghost says that has no constraint. */
#define SKEW_NO_FLOOR G_MININT64
#define SKEW_NO_CEILING (SKEW_TIME_MAX + 1)

/* Ghosts get the times that were posted to them, and own events their limits. Collective. */
void skew_limits_deliver(SkewLimits *limits);
/* A ghost goes through a turn's points, and posts the limit of each event that it is through with.
 * `limit` is what it has found so far; at first there is none. */
void skew_limits_post_floors(SkewLimits *limits, const SkewTurn *turn, gint64 *limit);
void skew_limits_post_ceilings(SkewLimits *limits, const SkewTurn *turn, gint64 *limit);

static inline guint32
skew_limits_get_event(const SkewLimits *limits, SkewSchedulePoint point)
{
  return skew_point_get_event(point, limits->schedule, limits->causality);
}

/* An own event tells its ghost its time, if the point is a port. */
static inline void
skew_limits_post_time(SkewLimits *limits, guint32 location, SkewSchedulePoint point)
{
  guint32 port = skew_point_get_port(point, limits->causality);
  if (port != SKEW_NONE)
    skew_mail_post(&limits->mail, port,
                   limits->timing->times[location][limits->schedule->event_of_port[port]]);
}

static inline gint64 *
skew_limits_find_of_port(const SkewLimits *limits, guint32 port)
{
  return &limits->of_port[port - limits->causality->subdomain->n_ghost_ports];
}

/* For a receive or an exit. */
static inline gint64
skew_limits_get_floor(SkewLimits *limits, SkewSchedulePoint point)
{
  if (point.kind == SKEW_POINT_EXIT)
    return skew_limits_get_of_member(limits, point.index, FALSE);
  if (G_UNLIKELY(point.index >= limits->causality->n_links))
    return *skew_limits_find_of_port(limits, skew_point_get_port(point, limits->causality));
  return skew_timing_get(limits->timing, limits->causality->links[point.index].send) +
         limits->min_delay;
}

/* For a send or an entry. */
static inline gint64
skew_limits_get_ceiling(SkewLimits *limits, SkewSchedulePoint point)
{
  if (point.kind == SKEW_POINT_ENTRY)
    return skew_limits_get_of_member(limits, point.index, TRUE);
  if (G_UNLIKELY(point.index >= limits->causality->n_links))
    return *skew_limits_find_of_port(limits, skew_point_get_port(point, limits->causality));
  return skew_timing_get(limits->timing, limits->causality->links[point.index].receive) -
         limits->min_delay;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewLimits, skew_limits_clear)
