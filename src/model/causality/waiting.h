/* What an event waited for, and in which slice. Pure functions; any thread. */
#pragma once

#include "model/causality/item.h"

/* The message that an event receives or the collective that it leaves; otherwise nothing. For a
 * collective it reads all members. */
SkewItem skew_find_awaited(const SkewTrace *trace, const SkewCausality *causality,
                           SkewEventRef event);

/* The slice in which a location is blocked during the interval after `event`: a call such as
 * MPI_Recv, a barrier, or Kaira's idle state. NULL if it is at work. */
const SkewSlice *skew_find_blocking_slice(const SkewLocation *location, guint32 event);

/* Whatever its role; NULL if the collective has no members. */
const SkewMember *skew_find_last_to_enter(const SkewCausality *causality, guint32 collective,
                                          const SkewTiming *timing);

/* Goes through the members of a collective that wait, each with the latest entry that it waits
 * for. That may be its own. */
typedef struct {
  const SkewTiming *timing;
  SkewTimeCursor *cursors; /* [location], for a mapped timing */
  const SkewMember *member, *next, *end;
  const SkewMember *latest; /* NULL if it waits for nobody, like the first of a scan */
  gint64 latest_time;       /* G_MININT64 then */
  gboolean is_scan;
} SkewWaiters;

G_ALWAYS_INLINE static inline gint64
skew_waiters_get_time(const SkewWaiters *waiters, guint32 location, guint32 event)
{
  const gint64 *column =
      waiters->cursors ? waiters->cursors[location].column : waiters->timing->times[location];

  /* The next collectives come back to each member's column, and those are too many to follow. */
  __builtin_prefetch(column + event + 16);
  return waiters->cursors ? skew_time_cursor_get(&waiters->cursors[location], event)
                          : column[event];
}

G_ALWAYS_INLINE static inline void
skew_waiters_note_entry(SkewWaiters *waiters, const SkewMember *member)
{
  gint64 time = skew_waiters_get_time(waiters, member->location, member->entry);

  if ((member->role & SKEW_ROLE_GIVES) && time > waiters->latest_time) {
    waiters->latest = member;
    waiters->latest_time = time;
  }
}

static inline SkewWaiters
skew_waiters_among(const SkewMember *members, guint32 n, gboolean is_scan, const SkewTiming *timing,
                   SkewTimeCursor *cursors)
{
  SkewWaiters waiters = {timing, cursors, NULL, members, members + n, NULL, G_MININT64, is_scan};

  for (const SkewMember *member = members; member < waiters.end && !is_scan; member++)
    skew_waiters_note_entry(&waiters, member);
  return waiters;
}

static inline SkewWaiters
skew_waiters(const SkewCausality *causality, guint32 collective, const SkewTiming *timing,
             SkewTimeCursor *cursors)
{
  const SkewCollective *of = &causality->collectives.at[collective];
  return skew_waiters_among(&causality->members.at[of->first_member], of->n_members,
                            of->operation == SKEW_OPERATION_SCAN, timing, cursors);
}

static inline gboolean
skew_waiters_next(SkewWaiters *waiters)
{
  while (waiters->next < waiters->end) {
    if (waiters->is_scan && waiters->member)
      skew_waiters_note_entry(waiters, waiters->member);
    waiters->member = waiters->next++;
    if (waiters->member->role & SKEW_ROLE_WAITS)
      return TRUE;
  }
  return FALSE;
}

/* From the latest entry to the member's exit; negative if that is a violation. */
static inline gint64
skew_waiters_get_slack(const SkewWaiters *waiters)
{
  return waiters->latest
             ? skew_waiters_get_time(waiters, waiters->member->location, waiters->member->exit) -
                   waiters->latest_time
             : G_MAXINT64;
}
