#include "sync/logical/constraint-limits.h"

#include "base/parallel.h"

#define COLLECTIVES_PER_PIECE 256

/* Ceilings are floors in negated time, so one piece of code finds both. */
#define NO_LIMIT (-SKEW_TIME_MAX - 1)

void
skew_limits_init(SkewLimits *limits, const SkewCausality *causality, const SkewSchedule *schedule,
                 const SkewTiming *timing, gint64 min_delay)
{
  *limits = (SkewLimits){causality,
                         schedule,
                         timing,
                         min_delay,
                         g_new(gint64, causality->members.len),
                         g_new0(guint32, causality->collectives.len),
                         {causality->subdomain}};
  if (causality->subdomain)
    limits->of_port =
        g_new(gint64, causality->subdomain->n_ports - causality->subdomain->n_ghost_ports);
}

void
skew_limits_clear(SkewLimits *limits)
{
  g_clear_pointer(&limits->of_member, g_free);
  g_clear_pointer(&limits->n_known, g_free);
  g_clear_pointer(&limits->of_port, g_free);
  skew_mail_clear(&limits->mail);
}

static gint64
get_demand(const SkewLimits *limits, const SkewMember *member, gboolean ceiling, gint64 delay)
{
  if (!(member->role & (ceiling ? SKEW_ROLE_WAITS : SKEW_ROLE_GIVES)))
    return NO_LIMIT;
  const gint64 *times = limits->timing->times[member->location];
  return (ceiling ? -times[member->exit] : times[member->entry]) + delay;
}

/* A member's own entry is no message away from its exit, so each is limited by the others alone. */
static void
limit_all(SkewLimits *limits, const SkewCollective *collective, gboolean ceiling)
{
  gint64 delay = skew_operation_is_of_threads(collective->operation) ? 0 : limits->min_delay;
  gint64 highest = NO_LIMIT, second = NO_LIMIT;
  guint32 end = collective->first_member + collective->n_members, highest_member = SKEW_NONE;

  for (guint32 i = collective->first_member; i < end; i++) {
    gint64 demand = get_demand(limits, &limits->causality->members.at[i], ceiling, delay);
    second = MAX(second, MIN(demand, highest));
    if (demand > highest) {
      highest = demand;
      highest_member = i;
    }
  }
  for (guint32 i = collective->first_member; i < end; i++)
    limits->of_member[i] = i == highest_member ? second : highest;
}

static void
limit_scan(SkewLimits *limits, const SkewCollective *collective, guint32 *n_known, guint32 member,
           gboolean ceiling)
{
  guint32 first =
      ceiling ? collective->first_member + collective->n_members - 1 : collective->first_member;

  for (; *n_known <= (ceiling ? first - member : member - first); ++*n_known) {
    guint32 i = ceiling ? first - *n_known : first + *n_known, previous = ceiling ? i + 1 : i - 1;
    limits->of_member[i] = NO_LIMIT;
    if (*n_known) {
      gint64 demand =
          get_demand(limits, &limits->causality->members.at[previous], ceiling, limits->min_delay);
      limits->of_member[i] = MAX(limits->of_member[previous], demand);
    }
  }
}

static void
work_out(SkewLimits *limits, guint32 index, guint32 member, gboolean ceiling)
{
  const SkewCollective *collective = &limits->causality->collectives.at[index];

  if (collective->operation == SKEW_OPERATION_SCAN) {
    limit_scan(limits, collective, &limits->n_known[index], member, ceiling);
  } else if (!limits->n_known[index]) {
    limit_all(limits, collective, ceiling);
    limits->n_known[index] = collective->n_members;
  }
}

static gboolean
fix_piece(guint32 piece, gpointer data, GError **error)
{
  SkewLimits *limits = data;
  guint32 first = piece * COLLECTIVES_PER_PIECE;

  for (guint32 i = first;
       i < MIN(first + COLLECTIVES_PER_PIECE, limits->causality->collectives.len); i++)
    work_out(limits, i, limits->causality->collectives.at[i].first_member, TRUE);
  return TRUE;
}

void
skew_limits_deliver(SkewLimits *limits)
{
  skew_mail_deliver(&limits->mail);
  SKEW_FOR_EACH (arrival, &limits->mail.arrivals) {
    if (skew_subdomain_owns(limits->causality->subdomain, arrival->event.location))
      *skew_limits_find_of_port(limits, arrival->port) = arrival->value;
    else
      limits->timing->times[arrival->event.location][arrival->event.event] = arrival->value;
  }
}

void
skew_limits_post_floors(SkewLimits *limits, const SkewTurn *turn, gint64 *limit)
{
  for (guint32 i = turn->first; i < turn->end; i++) {
    SkewSchedulePoint point = limits->schedule->points[turn->location].at[i];
    guint32 port = skew_point_get_port(point, limits->causality);
    if (point.kind == SKEW_POINT_EXIT) {
      gint64 floor = skew_limits_get_floor(limits, point);
      *limit = MAX(*limit, floor);
    } else if (point.kind == SKEW_POINT_SEND && port != SKEW_NONE) {
      skew_mail_post(&limits->mail, port, *limit);
      *limit = SKEW_NO_FLOOR;
    }
  }
}

void
skew_limits_post_ceilings(SkewLimits *limits, const SkewTurn *turn, gint64 *limit)
{
  for (guint32 i = turn->end; i-- > turn->first;) {
    SkewSchedulePoint point = limits->schedule->points[turn->location].at[i];
    guint32 port = skew_point_get_port(point, limits->causality);
    if (!skew_point_waits(point) && port == SKEW_NONE) {
      gint64 ceiling = skew_limits_get_ceiling(limits, point);
      *limit = MIN(*limit, ceiling);
    } else if (point.kind == SKEW_POINT_RECEIVE) {
      skew_mail_post(&limits->mail, port, *limit);
      *limit = SKEW_NO_CEILING;
    }
  }
}

/* Each step is taken for a location of each rank at a time, which keeps the mail small. */
static void
exchange_by_location(SkewLimits *limits, gboolean are_ceilings)
{
  const SkewSubdomain *subdomain = limits->causality->subdomain;
  guint32 n_rounds = skew_exchange_max(subdomain->exchange, subdomain->end - subdomain->first);
  g_autofree guint32 *next = g_new0(guint32, subdomain->exchange->n_ranks);

  for (guint32 rank = 0; rank < subdomain->exchange->n_ranks; rank++)
    next[rank] = SKEW_BISECT(k, 0, subdomain->n_locations, subdomain->rank_of[k] < rank);
  for (guint32 round = 0; round < n_rounds; round++) {
    for (guint32 rank = 0; rank < subdomain->exchange->n_ranks; rank++) {
      guint32 location = next[rank]++;
      if (location >= subdomain->n_locations || subdomain->rank_of[location] != rank ||
          are_ceilings == (rank == subdomain->exchange->rank))
        continue;
      const SkewSchedulePoints *points = &limits->schedule->points[location];
      if (are_ceilings)
        skew_limits_post_ceilings(limits, &(SkewTurn){location, 0, points->len},
                                  &(gint64){SKEW_NO_CEILING});
      for (guint32 i = 0; i < points->len && !are_ceilings; i++)
        if (skew_point_waits(points->at[i]))
          skew_limits_post_time(limits, location, points->at[i]);
    }
    skew_limits_deliver(limits);
  }
}

void
skew_limits_fix_ceilings(SkewLimits *limits)
{
  if (limits->causality->subdomain)
    exchange_by_location(limits, FALSE);
  skew_parallel_for(limits->causality->collectives.len / COLLECTIVES_PER_PIECE + 1, fix_piece,
                    limits, NULL);
  if (limits->causality->subdomain)
    exchange_by_location(limits, TRUE);
}

gint64
skew_limits_get_of_member(SkewLimits *limits, guint32 member, gboolean ceiling)
{
  work_out(limits, skew_membership_find(limits->schedule->membership, member), member, ceiling);
  return ceiling ? -limits->of_member[member] : limits->of_member[member];
}
