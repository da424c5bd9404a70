#include "sync/logical/amortization.h"

/* Works through one location from its end. */
typedef struct {
  gint64 *times;
  const SkewJumps *jumps;
  guint32 n_left, n_jumps_left;
  gint64 carry;   /* how far the next event may move for the sake of those after it */
  gint64 ceiling; /* how late its own sends let it be */
} Retreat;

static void
retreat_to(Retreat *retreat, guint32 event)
{
  while (retreat->n_left > event) {
    guint32 i = --retreat->n_left;
    if (retreat->ceiling < retreat->times[i] + retreat->carry)
      retreat->carry = retreat->ceiling - retreat->times[i];
    retreat->times[i] += retreat->carry;
    retreat->ceiling = SKEW_NO_CEILING;
    if (retreat->n_jumps_left && retreat->jumps->at[retreat->n_jumps_left - 1].event == i)
      retreat->carry += retreat->jumps->at[--retreat->n_jumps_left].size;
  }
}

/* Going against the schedule, a receive has moved before its send asks how far it may follow. */
void
skew_amortize_wholly(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings)
{
  const SkewSchedule *schedule = ceilings->schedule;
  g_autofree Retreat *retreats = g_new(Retreat, timing->n_locations);
  g_autofree guint32 *n_left = g_new(guint32, timing->n_locations);

  for (guint32 i = 0; i < timing->n_locations; i++) {
    retreats[i] = (Retreat){timing->times[i], &jumps[i], timing->n_events[i],
                            jumps[i].len,     0,         SKEW_NO_CEILING};
    n_left[i] = schedule->points[i].len;
  }

  for (guint32 t = schedule->turns.len; t-- > 0;) {
    SkewTurn turn = skew_schedule_take_turn_back(schedule, t, n_left);
    Retreat *retreat = &retreats[turn.location];
    if (turn.first == turn.end) {
      skew_limits_deliver(ceilings);
      continue;
    }
    if (!skew_subdomain_owns(ceilings->causality->subdomain, turn.location)) {
      skew_limits_post_ceilings(ceilings, &turn, &retreat->ceiling);
      continue;
    }
    for (guint32 i = turn.end; i-- > turn.first;) {
      SkewSchedulePoint point = schedule->points[turn.location].at[i];
      retreat_to(retreat, skew_limits_get_event(ceilings, point) + !skew_point_waits(point));
      if (!skew_point_waits(point)) {
        gint64 ceiling = skew_limits_get_ceiling(ceilings, point);
        retreat->ceiling = MIN(retreat->ceiling, ceiling);
      } else {
        skew_limits_post_time(ceilings, turn.location, point);
      }
    }
  }
  for (guint32 i = 0; i < timing->n_locations; i++)
    retreat_to(&retreats[i], 0);
}
