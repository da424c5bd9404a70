#include "analysis/waits/blind-spots.h"

#include "base/parallel.h"

/* Marks of an event, above the bits of SkewBlindness. */
enum {
  HAS_PARTNER = 1 << 2,
  LACKS_RECEIVER = 1 << 3,
};

static gboolean
leaves_processes_out(const SkewTrace *trace)
{
  return (trace->part.n_ranges && trace->processes.len < trace->n_whole_processes) ||
         trace->notices.count[SKEW_NOTICE_MISSING_RANK];
}

gboolean
skew_process_is_cut_short(const SkewTrace *trace, guint32 process)
{
  const SkewProcess *own = &trace->processes.at[process];

  for (guint32 i = own->first_location; i < own->first_location + own->n_locations; i++)
    if (trace->locations.at[i].cut_short && trace->locations.at[i].kind != SKEW_LOCATION_METRIC)
      return TRUE;
  return FALSE;
}

gboolean
skew_trace_lacks_processes(const SkewTrace *trace)
{
  for (guint32 i = 0; i < trace->processes.len; i++)
    if (skew_process_is_cut_short(trace, i))
      return TRUE;
  return leaves_processes_out(trace);
}

static gboolean
is_of_communicator(const SkewCollective *collective)
{
  return !skew_operation_is_of_threads(collective->operation) &&
         !skew_operation_is_handover(collective->operation);
}

/* [location]: its last exit from a collective with all the processes that are cut short. They were
 * still recorded until then, so an earlier collective without them is none of theirs. */
static guint32 *
find_last_full_exits(const SkewTrace *trace, const SkewCausality *causality, const guint8 *is_cut,
                     guint32 n_cut)
{
  guint32 *exits = g_new0(guint32, trace->locations.len);

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    guint32 n = 0;

    for (guint32 j = 0; is_of_communicator(collective) && j < collective->n_members; j++)
      n += is_cut[trace->locations.at[members[j].location].process];
    for (guint32 j = 0; n == n_cut && j < collective->n_members; j++)
      exits[members[j].location] = MAX(exits[members[j].location], members[j].exit);
  }
  return exits;
}

/* Most traces do not keep a communicator's size, so its collectives have to show it. */
typedef struct {
  guint32 most_members, n_collectives;
} Attendance;

typedef struct {
  const SkewTrace *trace;
  Attendance *attendance; /* [communicator] */
  guint8 *is_cut;         /* [process] */
  guint32 *full_exits;    /* NULL if no process is cut short */
} Roll;

static gboolean
may_lack_members(const Roll *roll, const SkewCollective *collective, const SkewMember *members)
{
  const SkewTrace *trace = roll->trace;

  if (skew_operation_is_of_threads(collective->operation)) {
    if (!roll->full_exits || collective->operation != SKEW_OPERATION_TEAM_BARRIER)
      return FALSE;
    guint32 process = trace->locations.at[members->location].process;
    return roll->is_cut[process] &&
           collective->n_members < trace->processes.at[process].n_locations;
  }
  if (leaves_processes_out(trace))
    return TRUE;
  if (is_of_communicator(collective)) {
    const Attendance *attendance = &roll->attendance[collective->communicator];
    /* Each end of a range of time can cut one off. */
    if (collective->n_members < MAX(attendance->most_members,
                                    trace->communicators.at[collective->communicator].n_members) ||
        (skew_part_cuts_time(&trace->part) && attendance->n_collectives <= 2 &&
         collective->n_members < trace->processes.len))
      return TRUE;
  }
  for (guint32 i = 0; roll->full_exits && i < collective->n_members; i++)
    if (members[i].exit <= roll->full_exits[members[i].location])
      return FALSE;
  return roll->full_exits != NULL;
}

/* The members of a broadcast wait for nobody else. */
static gboolean
has_root(const SkewCollective *collective, const SkewMember *members)
{
  if (collective->operation != SKEW_OPERATION_BROADCAST &&
      collective->operation != SKEW_OPERATION_SCATTER)
    return FALSE;
  for (guint32 i = 0; i < collective->n_members; i++)
    if (members[i].role & SKEW_ROLE_GIVES)
      return TRUE;
  return FALSE;
}

guint8 *
skew_find_absences(const SkewTrace *trace, const SkewCausality *causality)
{
  const SkewCollective *collectives = causality->collectives.at;
  g_autofree Attendance *attendance = g_new0(Attendance, trace->communicators.len + 1);
  g_autofree guint8 *is_cut = g_new0(guint8, trace->processes.len + 1);
  guint8 *absences = NULL;
  guint32 n_cut = 0;

  for (guint32 i = 0; i < trace->processes.len; i++)
    n_cut += is_cut[i] = skew_process_is_cut_short(trace, i);
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    if (!is_of_communicator(&collectives[i]))
      continue;
    Attendance *own = &attendance[collectives[i].communicator];
    *own = (Attendance){MAX(own->most_members, collectives[i].n_members), own->n_collectives + 1};
  }

  g_autofree guint32 *full_exits =
      n_cut ? find_last_full_exits(trace, causality, is_cut, n_cut) : NULL;
  Roll roll = {trace, attendance, is_cut, full_exits};
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewMember *members = &causality->members.at[collectives[i].first_member];
    if (!may_lack_members(&roll, &collectives[i], members) || has_root(&collectives[i], members))
      continue;
    if (!absences)
      absences = g_new0(guint8, causality->collectives.len);
    absences[i] = TRUE;
  }
  return absences;
}

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  guint8 **spots;
} Search;

static void
mark_messages(const Search *search, guint32 index)
{
  const SkewLocation *location = &search->trace->locations.at[index];
  const SkewPairing *pairing = search->causality->pairing;
  guint8 *marks = search->spots[index];

  for (guint32 i = 0; i < location->sends.len; i++)
    if (pairing[index].of_send[i] != SKEW_NONE)
      marks[location->sends.at[i].event] |= HAS_PARTNER;
  for (guint32 i = 0; i < location->receives.len; i++)
    if (pairing[index].of_receive[i] != SKEW_NONE)
      marks[location->receives.at[i].event] |= HAS_PARTNER;
  for (guint32 i = 0; i < location->completions.len; i++) {
    SkewEventRef send = location->completions.at[i].send;
    const SkewEndpoints *sends = &search->trace->locations.at[send.location].sends;
    guint32 at = skew_endpoints_lookup(sends, send.event);
    gboolean is_paired = at != SKEW_NONE && pairing[send.location].of_send[at] != SKEW_NONE;
    marks[location->completions.at[i].event] |= is_paired ? HAS_PARTNER : LACKS_RECEIVER;
  }
}

/* Whether a request was posted between two events, and its completion never recorded. */
static gboolean
has_lost_request(const SkewLocation *location, guint32 from, guint32 to)
{
  for (int kind = SKEW_LOSS_RECEIVE; kind <= SKEW_LOSS_COLLECTIVE; kind++) {
    const SkewIndices *losses = &location->losses[kind];
    for (guint32 i = SKEW_BISECT(k, 0, losses->len, losses->at[k] < from);
         i < losses->len && losses->at[i] < to; i++)
      if (location->kinds.at[losses->at[i]] == SKEW_EVENT_REQUEST ||
          location->kinds.at[losses->at[i]] == SKEW_EVENT_COLLECTIVE_BEGIN)
        return TRUE;
  }
  return FALSE;
}

/* `completed` is where the last call that completes requests ended. */
static guint8
judge_call(const SkewLocation *location, const SkewRegion *region, const SkewSlice *call,
           const guint8 *marks, guint32 *completed)
{
  gboolean has_partner = FALSE, completes = region->awaits_receiver;
  guint8 blindness = 0;

  for (guint32 event = call->begin + 1; event <= call->end; event++) {
    SkewEventKind kind = location->kinds.at[event];
    completes &= kind != SKEW_EVENT_SEND;
    if (marks[event] & HAS_PARTNER)
      has_partner = TRUE;
    else if (kind == SKEW_EVENT_RECEIVE || kind == SKEW_EVENT_COLLECTIVE_END)
      blindness |= SKEW_BLIND | SKEW_BLIND_TO_SENDER;
    else if (kind == SKEW_EVENT_SEND || marks[event] & LACKS_RECEIVER)
      blindness |= SKEW_BLIND;
  }
  if (completes) {
    if (has_lost_request(location, *completed, call->begin))
      blindness |= SKEW_BLIND | SKEW_BLIND_TO_SENDER;
    *completed = call->end;
  }
  return has_partner ? blindness : blindness | SKEW_BLIND;
}

static gboolean
search_location(guint32 index, gpointer data, GError **error)
{
  const Search *search = data;
  const SkewLocation *location = &search->trace->locations.at[index];
  guint8 *marks = search->spots[index];

  mark_messages(search, index);
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    for (guint32 i = 0, completed = 0; i < level->len; i++) {
      const SkewSlice *call = &level->at[i];
      const SkewRegion *region = &search->trace->regions.at[call->region];
      if (!region->idle ||
          (region->role != SKEW_REGION_COMMUNICATION && region->role != SKEW_REGION_IDLE))
        continue;
      guint8 blindness = judge_call(location, region, call, marks, &completed);
      for (guint32 event = call->begin; blindness && event < call->end; event++)
        marks[event] |= blindness;
    }
  }
  for (guint32 event = 0; event < location->kinds.len; event++)
    marks[event] &= SKEW_BLIND | SKEW_BLIND_TO_SENDER;
  return TRUE;
}

guint8 **
skew_blind_spots_new(const SkewTrace *trace, const SkewCausality *causality, const guint8 *absences)
{
  guint8 **spots = g_new0(guint8 *, trace->locations.len + 1);

  for (guint32 i = 0; i < trace->locations.len; i++)
    spots[i] = g_new0(guint8, (gsize)trace->locations.at[i].kinds.len + 1);
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    if (collective->operation == SKEW_OPERATION_OTHER ||
        skew_operation_is_of_threads(collective->operation) || (absences && absences[i]))
      continue;
    for (guint32 j = 0; j < collective->n_members; j++)
      spots[members[j].location][members[j].exit] |= HAS_PARTNER;
  }
  skew_parallel_for(trace->locations.len, search_location, &(Search){trace, causality, spots},
                    NULL);
  return spots;
}

void
skew_blind_spots_free(guint8 **spots)
{
  for (guint8 **at = spots; at && *at; at++)
    g_free(*at);
  g_free(spots);
}
