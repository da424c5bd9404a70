#include "model/causality/schedule.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/references.h"
#include "base/spill.h"

#include <glib/gi18n.h>

#define MAX_CYCLE_LINES 16
#define TURNS_PER_REPORT 4096
#define PREFETCH 8

typedef struct {
  guint32 next;   /* its next point */
  guint32 passed; /* the sends and entries of its events before this one have been taken */
  gboolean blocked;
  guint32 blocker; /* the event at which it is */
  guint32 search;  /* the last one for a circle that came by */
} Runner;

/* The sends or the receives of neighbouring links, which lie on one location. */
typedef struct {
  SkewPointKind kind;
  guint32 first, end;
} Run;

typedef SKEW_VECTOR(Run) Runs;

typedef struct {
  SkewLineMap lines;
  const SkewCausality *causality;
  const SkewTrace *trace; /* to describe a circle, unless it is lenient */
  SkewDeadlocks *deadlocks;
  SkewSchedule *schedule;
  Runs *runs;         /* [location] */
  Runner *runners;    /* [location] */
  guint32 *n_entered; /* [collective], its first members that have entered or need not */
  SkewIndices ready;
  guint32 n_searches;

  SkewMail mail;
  guint8 *has_arrived; /* [port] */
  /* While all ranks are stuck: [line], the one that it waits for, and the runner that does so for
   * it here. */
  guint32 *awaited, *stand_ins;
} Planner;

static inline guint32
get_event(const Planner *planner, SkewSchedulePoint point)
{
  return skew_point_get_event(point, planner->schedule, planner->causality);
}

static void
collect_ports(const Planner *planner)
{
  const SkewSubdomain *subdomain = planner->causality->subdomain;

  SKEW_FOR_EACH (mirror, &subdomain->mirrors) {
    gboolean is_own = skew_subdomain_owns(subdomain, mirror->location);
    for (guint32 i = 0; i < mirror->keys.len; i++) {
      guint32 key = skew_ascending_get(&mirror->keys, i);
      SkewEventRef at = skew_line_map_find(&planner->lines,
                                           (SkewEventRef){mirror->location, is_own ? key / 2 : i});
      planner->schedule->event_of_port[mirror->first_port + i] = at.event;
      skew_vector_push(
          &planner->schedule->points[at.location],
          (SkewSchedulePoint){is_own == (key % 2 == 1) ? SKEW_POINT_SEND : SKEW_POINT_RECEIVE,
                              planner->causality->n_links + mirror->first_port + i});
    }
  }
}

/* Links lie channel by channel, so there are few runs. Only the members become points yet. */
static void
collect_points(const Planner *planner, gboolean with_net)
{
  const SkewCausality *causality = planner->causality;
  SkewSchedule *schedule = planner->schedule;

  for (guint32 first = 0, end = 0; first < causality->n_links; first = end) {
    SkewMessage link = causality->links[first];
    while (end < causality->n_links && causality->links[end].send.location == link.send.location &&
           causality->links[end].receive.location == link.receive.location)
      skew_spill_keep_pace(end++);
    skew_vector_push(&planner->runs[link.send.location], (Run){SKEW_POINT_SEND, first, end});
    skew_vector_push(&planner->runs[link.receive.location], (Run){SKEW_POINT_RECEIVE, first, end});
  }
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    skew_spill_keep_pace(i);
    if (!with_net && skew_operation_is_of_net(collective->operation))
      continue;
    for (guint32 j = collective->first_member; j < collective->first_member + collective->n_members;
         j++) {
      const SkewMember *member = &causality->members.at[j];
      if (member->role & SKEW_ROLE_GIVES)
        skew_vector_push(&schedule->points[member->location],
                         (SkewSchedulePoint){SKEW_POINT_ENTRY, j});
      if (member->role & SKEW_ROLE_WAITS)
        skew_vector_push(&schedule->points[member->location],
                         (SkewSchedulePoint){SKEW_POINT_EXIT, j});
    }
  }
}

/* By counting, since there are about as many points as events. */
static gboolean
sort_points(guint32 location, gpointer data, GError **error)
{
  const Planner *planner = data;
  const SkewMessage *links = planner->causality->links;
  SkewSchedulePoints *points = &planner->schedule->points[location], of_members = *points;
  Runs *runs = &planner->runs[location];
  guint32 n_events = planner->lines.n_events[location];
  if (!points->len && !runs->len)
    return TRUE;

  g_autofree guint32 *next = g_new0(guint32, (gsize)n_events + 1);
  SKEW_FOR_EACH (run, runs)
    for (guint32 i = run->first; i < run->end; i++)
      next[(run->kind == SKEW_POINT_SEND ? links[i].send : links[i].receive).event + 1]++;
  SKEW_FOR_EACH (point, &of_members)
    next[get_event(planner, *point) + 1]++;
  for (guint32 event = 0; event < n_events; event++)
    next[event + 1] += next[event];

  *points = (SkewSchedulePoints){skew_column_new(SkewSchedulePoint, next[n_events]), next[n_events],
                                 next[n_events]};
  for (int waits = TRUE; waits >= FALSE; waits--) {
    SKEW_FOR_EACH (run, runs)
      for (guint32 i = run->first; (run->kind == SKEW_POINT_RECEIVE) == waits && i < run->end;
           i++) {
        guint32 event = (waits ? links[i].receive : links[i].send).event;
        points->at[next[event]++] = (SkewSchedulePoint){run->kind, i};
      }
    SKEW_FOR_EACH (point, &of_members)
      if (skew_point_waits(*point) == waits)
        points->at[next[get_event(planner, *point)]++] = *point;
  }
  g_free(of_members.at);
  g_free(runs->at);
  return TRUE;
}

static gboolean
has_passed(const Planner *planner, SkewEventRef event)
{
  return planner->runners[event.location].passed > event.event;
}

static void
wake_if_waiting(Planner *planner, guint32 location, guint32 event)
{
  Runner *runner = &planner->runners[location];
  if (runner->blocked && runner->blocker == event) {
    runner->blocked = FALSE;
    skew_vector_push(&planner->ready, location);
  }
}

/* Each member is passed over once, so a collective costs no more than its size. */
static void
count_entries(Planner *planner, guint32 index)
{
  const SkewCollective *collective = &planner->causality->collectives.at[index];
  const SkewMember *members = &planner->causality->members.at[collective->first_member];
  guint32 before = planner->n_entered[index], n = before;

  while (n < collective->n_members &&
         (!(members[n].role & SKEW_ROLE_GIVES) ||
          has_passed(planner, (SkewEventRef){members[n].location, members[n].entry})))
    n++;
  planner->n_entered[index] = n;

  gboolean scan = collective->operation == SKEW_OPERATION_SCAN;
  if (n > before && (scan || n == collective->n_members))
    for (guint32 i = scan ? before : 0; i < MIN(n + 1, collective->n_members); i++)
      wake_if_waiting(planner, members[i].location, members[i].exit);
}

static gboolean
may_exit(Planner *planner, guint32 member)
{
  guint32 index = skew_membership_find(planner->schedule->membership, member);
  const SkewCollective *collective = &planner->causality->collectives.at[index];

  count_entries(planner, index);
  return planner->n_entered[index] >= (collective->operation == SKEW_OPERATION_SCAN
                                           ? member - collective->first_member
                                           : collective->n_members);
}

/* Returns how many points it took. */
static guint32
take_turn(Planner *planner, guint32 location)
{
  const SkewSchedulePoints *points = &planner->schedule->points[location];
  const SkewMessage *links = planner->causality->links;
  Runner *runner = &planner->runners[location];
  guint32 first = runner->next;

  for (; runner->next < points->len; runner->next++) {
    SkewSchedulePoint point = points->at[runner->next];
    /* Turns are too short for the processor to foresee what the next one reads. */
    __builtin_prefetch(&points->at[runner->next] + 4 * PREFETCH);
    skew_point_prefetch(points->at[MIN(runner->next + 2 * PREFETCH, points->len - 1)],
                        planner->causality);
    guint32 port = skew_point_get_port(point, planner->causality);
    if (skew_point_waits(point)) {
      if (port != SKEW_NONE                  ? planner->has_arrived[port]
          : point.kind == SKEW_POINT_RECEIVE ? has_passed(planner, links[point.index].send)
                                             : may_exit(planner, point.index))
        continue;
      runner->blocked = TRUE;
      runner->blocker = get_event(planner, point);
      break;
    }
    runner->passed = get_event(planner, point) + 1;
    if (port != SKEW_NONE)
      skew_mail_post(&planner->mail, port, 0);
    else if (point.kind == SKEW_POINT_SEND)
      wake_if_waiting(planner, links[point.index].receive.location,
                      links[point.index].receive.event);
    else
      count_entries(planner, skew_membership_find(planner->schedule->membership, point.index));
  }

  guint32 bits = planner->schedule->location_bits;
  for (guint32 left = runner->next - first, n; left; left -= n) {
    n = MIN(left, G_MAXUINT32 >> bits);
    skew_vector_push(&planner->schedule->turns, n << bits | location);
  }
  return runner->next - first;
}

/* The event at which a blocked location stands, and the one that it waits for. */
static SkewMessage
find_obstacle(const Planner *planner, guint32 location)
{
  const SkewCausality *causality = planner->causality;
  SkewSchedulePoint point = planner->schedule->points[location].at[planner->runners[location].next];
  if (point.kind == SKEW_POINT_RECEIVE)
    return causality->links[point.index];

  guint32 index = skew_membership_find(planner->schedule->membership, point.index);
  const SkewMember *late =
      &causality->members
           .at[causality->collectives.at[index].first_member + planner->n_entered[index]];
  return (SkewMessage){{late->location, late->entry}, {location, get_event(planner, point)}};
}

/* Ends a round, and returns whether any rank may go on. */
static gboolean
deliver(Planner *planner)
{
  if (!skew_mail_deliver(&planner->mail))
    return FALSE;
  skew_vector_push(&planner->schedule->turns, 0);
  SKEW_FOR_EACH (arrival, &planner->mail.arrivals) {
    SkewEventRef at = skew_line_map_find(&planner->lines, arrival->event);
    planner->has_arrived[arrival->port] = TRUE;
    wake_if_waiting(planner, at.location, at.event);
  }
  return TRUE;
}

/* A line that is stuck at a port waits for whatever its ghost on that rank waits for. */
static void
pool_obstacles(Planner *planner)
{
  const SkewSubdomain *subdomain = planner->causality->subdomain;
  guint32 n = subdomain->n_locations;
  g_autofree guint32 *line_of = g_new0(guint32, n);

  for (guint32 i = 0; i < n; i++) {
    const Runner *runner = &planner->runners[i];
    line_of[i] = planner->lines.line_of ? planner->lines.line_of[i] : i;
    planner->awaited[i] = planner->stand_ins[i] = SKEW_NONE;
    if (!runner->blocked || !skew_subdomain_owns(subdomain, i))
      continue;
    guint32 port =
        skew_point_get_port(planner->schedule->points[i].at[runner->next], planner->causality);
    if (port == SKEW_NONE)
      planner->stand_ins[i] = i;
    else
      skew_mail_post(&planner->mail, port, 0);
  }
  skew_exchange_reduce_indices(subdomain->exchange, line_of, n, SKEW_REDUCE_MIN);
  skew_mail_deliver(&planner->mail);
  SKEW_FOR_EACH (arrival, &planner->mail.arrivals)
    planner->stand_ins[line_of[arrival->event.location]] = arrival->event.location;
  for (guint32 i = 0; i < n; i++)
    if (planner->stand_ins[i] != SKEW_NONE)
      planner->awaited[i] = line_of[find_obstacle(planner, planner->stand_ins[i]).send.location];
  skew_exchange_reduce_indices(subdomain->exchange, planner->awaited, n, SKEW_REDUCE_MIN);
}

/* SKEW_NONE unless it is blocked. */
static guint32
get_awaited(const Planner *planner, guint32 line)
{
  if (planner->awaited)
    return planner->awaited[line];
  return planner->runners[line].blocked ? find_obstacle(planner, line).send.location : SKEW_NONE;
}

/* SKEW_NONE if another rank holds what it waits for. */
static guint32
get_stand_in(const Planner *planner, guint32 line)
{
  return planner->stand_ins ? planner->stand_ins[line] : line;
}

/* Whoever is blocked waits for another who is. Returns a line on the circle that this ends in. */
static guint32
find_cycle(Planner *planner, guint32 line)
{
  planner->n_searches++;
  for (; planner->runners[line].search != planner->n_searches; line = get_awaited(planner, line))
    planner->runners[line].search = planner->n_searches;
  return line;
}

static void
pass_over_cycle(Planner *planner, guint32 start)
{
  guint32 line = start;
  do {
    guint32 own = get_stand_in(planner, line);
    line = get_awaited(planner, line);
    if (own == SKEW_NONE)
      continue;
    Runner *runner = &planner->runners[own];
    skew_vector_push(
        planner->deadlocks,
        (SkewDeadlock){{own, runner->blocker}, planner->schedule->points[own].at[runner->next]});
    runner->next++;
    runner->blocked = FALSE;
    skew_vector_push(&planner->ready, own);
  } while (line != start);
}

static char *
dup_obstacle_text(const Planner *planner, guint32 location)
{
  SkewMessage obstacle = find_obstacle(planner, location);
  g_autofree char *effect = skew_trace_dup_event_text(planner->trace, obstacle.receive);
  g_autofree char *cause = skew_trace_dup_event_text(planner->trace, obstacle.send);
  /* Translators: two events, such as “send on Process 3 (event 12)”. */
  return g_strdup_printf(_("%s waits for %s"), effect, cause);
}

static gboolean
fail_with_cycle(const Planner *planner, guint32 location, GError **error)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  guint32 start = location, n_lines = 0;

  do {
    guint32 own = get_stand_in(planner, location);
    g_autofree char *text =
        skew_exchange_take_first(skew_trace_get_exchange(planner->trace),
                                 own == SKEW_NONE ? NULL : dup_obstacle_text(planner, own));
    g_string_append_printf(lines, "\n  %s", text);
    location = get_awaited(planner, location);
  } while (location != start && ++n_lines < MAX_CYCLE_LINES);
  if (location != start)
    g_string_append(lines, "\n  …");
  return skew_fail(error, SKEW_ERROR_CYCLE,
                   _("“%s” has a circular dependency, which no times can satisfy. Records were "
                     "probably lost. Each event that is waited for comes after the one that waits "
                     "on the next line:%s"),
                   planner->trace->path, lines->str);
}

static gboolean
plan(Planner *planner, SkewProgress *progress, GError **error)
{
  guint32 n_locations = planner->schedule->n_locations;
  guint64 n_points = 0;

  for (guint32 location = n_locations; location-- > 0;) {
    n_points += planner->schedule->points[location].len;
    skew_vector_push(&planner->ready, location);
  }
  skew_progress_begin(progress, _("Ordering events"), n_points);

  for (guint32 blocked = 0;;) {
    guint64 taken = 0;
    for (int i = 0; i < TURNS_PER_REPORT && planner->ready.len; i++)
      taken += take_turn(planner, planner->ready.at[--planner->ready.len]);
    if (!skew_progress_advance(progress, taken, error))
      return FALSE;
    if (planner->ready.len || deliver(planner))
      continue;

    /* With none ready, a location is either blocked or done. */
    if (planner->awaited)
      pool_obstacles(planner);
    while (blocked < n_locations && get_awaited(planner, blocked) == SKEW_NONE)
      blocked++;
    if (blocked == n_locations)
      return TRUE;
    if (!planner->deadlocks)
      return fail_with_cycle(planner, find_cycle(planner, blocked), error);
    pass_over_cycle(planner, find_cycle(planner, blocked));
  }
}

static SkewSchedule *
new_schedule(Planner planner, gboolean with_net, SkewProgress *progress, GError **error)
{
  const SkewCausality *causality = planner.causality;
  g_autoptr(SkewSchedule) schedule = planner.schedule = g_atomic_rc_box_new0(SkewSchedule);
  g_autofree Runs *runs = planner.runs = g_new0(Runs, causality->n_locations);
  g_autofree Runner *runners = planner.runners = g_new0(Runner, causality->n_locations);
  g_autofree guint32 *n_entered = planner.n_entered = g_new0(guint32, causality->collectives.len);

  schedule->with_net = with_net;
  schedule->n_locations = causality->n_locations;
  schedule->location_bits = g_bit_storage(causality->n_locations);
  schedule->points = g_new0(SkewSchedulePoints, causality->n_locations);
  schedule->membership = skew_membership_new(causality);
  collect_points(&planner, with_net);
  if (causality->subdomain) {
    schedule->event_of_port = g_new(guint32, causality->subdomain->n_ports);
    collect_ports(&planner);
    planner.mail.subdomain = causality->subdomain;
    planner.has_arrived = g_new0(guint8, causality->subdomain->n_ports);
    planner.awaited = g_new0(guint32, causality->n_locations);
    planner.stand_ins = g_new0(guint32, causality->n_locations);
  }
  skew_parallel_for(schedule->n_locations, sort_points, &planner, NULL);

  gboolean planned = plan(&planner, progress, error);
  g_free(planner.ready.at);
  skew_mail_clear(&planner.mail);
  g_free(planner.has_arrived);
  g_free(planner.awaited);
  g_free(planner.stand_ins);
  skew_vector_trim(&schedule->turns);
  return planned ? g_steal_pointer(&schedule) : NULL;
}

SkewSchedule *
skew_schedule_new(const SkewTrace *trace, const SkewCausality *causality, gboolean with_net,
                  SkewProgress *progress, GError **error)
{
  return new_schedule((Planner){{trace->original->n_events}, causality, trace}, with_net, progress,
                      error);
}

SkewSchedule *
skew_schedule_new_lenient(SkewLineMap lines, const SkewCausality *causality, gboolean with_net,
                          SkewDeadlocks *deadlocks, SkewProgress *progress, GError **error)
{
  return new_schedule((Planner){lines, causality, .deadlocks = deadlocks}, with_net, progress,
                      error);
}

static void
clear_schedule(gpointer data)
{
  SkewSchedule *schedule = data;
  for (guint32 i = 0; i < schedule->n_locations; i++)
    g_free(schedule->points[i].at);
  g_free(schedule->points);
  g_free(schedule->membership);
  g_free(schedule->event_of_port);
  g_free(schedule->turns.at);
}

SKEW_DEFINE_REFERENCES(SkewSchedule, skew_schedule, clear_schedule)
