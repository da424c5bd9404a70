#include "analysis/waits/sites.h"

#include "analysis/waits/blind-spots.h"
#include "base/parallel.h"
#include "base/references.h"

#include <glib/gi18n.h>

typedef struct {
  guint32 exit, member, collective;
} Exit;

typedef SKEW_VECTOR(Exit) Exits;

/* Where the calls start that send a message and that post its receive. */
typedef struct {
  guint32 send;
  SkewEventRef posting;
} Starts;

typedef struct {
  SkewWaitSites *sites;
  Starts *starts; /* [message] */
  Exits *exits;   /* [location] */
  SkewProgress *progress;
} Listing;

/* The event itself unless it lies in a call of the communication library. */
static inline guint32
find_call_start(const SkewTrace *trace, const SkewLocation *location, const SkewSlice *slice,
                guint32 event)
{
  return slice && trace->regions.at[slice->region].role == SKEW_REGION_COMMUNICATION &&
                 location->kinds.at[slice->begin] == SKEW_EVENT_ENTER
             ? slice->begin
             : event;
}

static gboolean
find_starts(guint32 index, gpointer data, GError **error)
{
  const Listing *listing = data;
  const SkewTrace *trace = listing->sites->trace;
  const SkewLocation *location = &trace->locations.at[index];
  const SkewPairing *pairing = &listing->sites->causality->pairing[index];
  g_auto(SkewSliceCursor) cursor = skew_slice_cursor(location);

  for (guint32 i = 0; i < location->sends.len; i++) {
    guint32 event = location->sends.at[i].event;
    if (pairing->of_send[i] != SKEW_NONE)
      listing->starts[pairing->of_send[i]].send =
          find_call_start(trace, location, skew_slice_cursor_seek(&cursor, event), event);
  }
  for (guint32 i = 0; i < location->receives.len; i++) {
    SkewEventRef posted = skew_endpoints_get(&location->receives, i).posted;
    SkewItem elsewhere =
        posted.location == index ? SKEW_NO_ITEM : skew_item_of_innermost(trace, posted);
    const SkewSlice *slice = posted.location == index
                                 ? skew_slice_cursor_seek(&cursor, posted.event)
                             : elsewhere.kind ? skew_item_get_slice(elsewhere, trace)
                                              : NULL;

    posted.event =
        find_call_start(trace, &trace->locations.at[posted.location], slice, posted.event);
    if (pairing->of_receive[i] != SKEW_NONE)
      listing->starts[pairing->of_receive[i]].posting = posted;
  }
  return skew_progress_advance(listing->progress, 1, error);
}

typedef struct {
  const Listing *listing;
  const SkewTrace *trace;
  const SkewCausality *causality;
  guint32 index;
  SkewSliceCursor cursor;
  SkewWaitSiteList list;
} Walk;

static inline const SkewSlice *
seek_before(Walk *walk, guint32 event)
{
  return event ? skew_slice_cursor_seek(&walk->cursor, event - 1) : NULL;
}

static inline void
add_site(Walk *walk, SkewWaitSite site)
{
  site.path = skew_call_paths_get_at(walk->listing->sites->paths, &walk->cursor);
  skew_vector_push(&walk->list, site);
}

static inline void
add_message(Walk *walk, SkewWaitKind kind, guint32 event, guint32 message)
{
  const SkewSlice *call = message == SKEW_NONE ? NULL : seek_before(walk, event);
  const SkewRegion *region = call ? &walk->trace->regions.at[call->region] : NULL;

  if (!region || !(kind == SKEW_WAIT_LATE_SENDER ? region->idle : region->awaits_receiver))
    return;
  const Starts *starts = &walk->listing->starts[message];
  SkewEventRef cause =
      kind == SKEW_WAIT_LATE_SENDER
          ? (SkewEventRef){walk->causality->messages[message].send.location, starts->send}
          : starts->posting;
  if (cause.location != walk->index)
    add_site(walk, (SkewWaitSite){call->begin, call->end, .cause = cause, .kind = kind,
                                  .is_ambiguous = message < walk->causality->n_ambiguous});
}

/* The message of a send that is completed, which another thread may have started. */
static guint32
find_completed(const Walk *walk, SkewEventRef send)
{
  const SkewEndpoints *sends = &walk->trace->locations.at[send.location].sends;
  guint32 i = skew_endpoints_lookup(sends, send.event);

  return i != SKEW_NONE ? walk->causality->pairing[send.location].of_send[i] : SKEW_NONE;
}

static void
add_exit(Walk *walk, Exit exit)
{
  SkewOperation operation = walk->causality->collectives.at[exit.collective].operation;
  guint32 entry = walk->causality->members.at[exit.member].entry;
  const SkewSlice *call = seek_before(walk, exit.exit);
  const SkewRegion *region = call ? &walk->trace->regions.at[call->region] : NULL;
  gboolean is_library = region && region->role != SKEW_REGION_WORK;
  SkewWaitSite site = {entry,
                       exit.exit,
                       .member = exit.member,
                       .collective = exit.collective,
                       .kind = skew_wait_kind_of_operation(operation),
                       .is_partial =
                           skew_wait_sites_lack_members(walk->listing->sites, exit.collective)};

  if (site.kind == SKEW_WAIT_FOR_WORK) {
    site.start = exit.exit - (exit.exit > 0);
  } else if (skew_operation_is_of_threads(operation) || operation == SKEW_OPERATION_ONE_SIDED) {
    site.has_children = skew_slice_cursor_has_passed_child(&walk->cursor);
    if (!call || !(is_library || site.kind == SKEW_WAIT_GPU) ||
        (site.has_children && site.kind == SKEW_WAIT_LOCK))
      return;
    site.start = call->begin;
  } else if (entry == exit.exit) {
    return;
  } else if (exit.exit != entry + 1 && !skew_operation_is_of_net(operation) &&
             !(is_library && entry >= call->begin)) {
    if (!region || !region->idle)
      return;
    site.start = call->begin;
    site.end = call->end;
    site.kind = SKEW_WAIT_NONBLOCKING;
  }
  add_site(walk, site);
}

SKEW_DEFINE_ORDER(compare_exits, Exit, SKEW_BY(exit), SKEW_BY(member))

static void
sort_exits(Exits *exits)
{
  for (guint32 i = 1; i < exits->len; i++) {
    if (exits->at[i].exit < exits->at[i - 1].exit) {
      skew_vector_sort(exits, compare_exits);
      return;
    }
  }
}

static gboolean
list_location(guint32 index, gpointer data, GError **error)
{
  const Listing *listing = data;
  SkewWaitSites *sites = listing->sites;
  const SkewLocation *location = &sites->trace->locations.at[index];
  const SkewPairing *pairing = &sites->causality->pairing[index];
  Exits *exits = &listing->exits[index];
  Walk walk = {listing, sites->trace, sites->causality, index, skew_slice_cursor(location)};

  sort_exits(exits);
  skew_vector_reserve(&walk.list, location->sends.len + location->receives.len + exits->len + 1);
  for (guint32 send = 0, receive = 0, completion = 0, exit = 0;;) {
    guint32 at_send = send < location->sends.len ? location->sends.at[send].event : SKEW_NONE,
            at_receive =
                receive < location->receives.len ? location->receives.at[receive].event : SKEW_NONE,
            at_completion = completion < location->completions.len
                                ? location->completions.at[completion].event
                                : SKEW_NONE,
            at_exit = exit < exits->len ? exits->at[exit].exit : SKEW_NONE;
    guint32 event = MIN(MIN(at_send, at_receive), MIN(at_completion, at_exit));

    if (event == SKEW_NONE)
      break;
    if (event == at_receive)
      add_message(&walk, SKEW_WAIT_LATE_SENDER, event, pairing->of_receive[receive++]);
    else if (event == at_send)
      add_message(&walk, SKEW_WAIT_LATE_RECEIVER, event, pairing->of_send[send++]);
    else if (event == at_exit)
      add_exit(&walk, exits->at[exit++]);
    else
      add_message(&walk, SKEW_WAIT_LATE_RECEIVER, event,
                  find_completed(&walk, location->completions.at[completion++].send));
  }
  skew_slice_cursor_clear(&walk.cursor);
  skew_vector_clear(exits);
  sites->of_location[index] = walk.list;
  return skew_progress_advance(listing->progress, 1, error);
}

static void
list_exits(const SkewCausality *causality, Exits *exits)
{
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    if (collective->n_members < 2 ||
        skew_wait_kind_of_operation(collective->operation) == SKEW_N_WAIT_KINDS)
      continue;
    for (guint32 j = collective->first_member; j < collective->first_member + collective->n_members;
         j++) {
      const SkewMember *member = &causality->members.at[j];
      if (member->role & SKEW_ROLE_WAITS)
        skew_vector_push(&exits[member->location], (Exit){member->exit, j, i});
    }
  }
}

/* It follows all of its location's communication, so only the slices after that are searched. */
static void
add_finalize(SkewWaitSites *sites, guint32 index)
{
  const SkewLocation *location = &sites->trace->locations.at[index];
  SkewWaitSiteList *list = &sites->of_location[index];
  guint32 n_earlier = list->len;

  while (n_earlier && list->at[n_earlier - 1].kind >= SKEW_WAIT_OMP_BARRIER)
    n_earlier--;
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    for (guint32 i = level->len;
         i-- > 0 && (!n_earlier || level->at[i].end >= list->at[n_earlier - 1].end);) {
      const SkewSlice *call = &level->at[i];
      if (!sites->trace->regions.at[call->region].finalizes)
        continue;
      SkewWaitSite site = {call->begin,
                           call->end,
                           sites->paths->of_slice[index][depth][i],
                           .member = sites->causality->members.len + sites->finalizers.len,
                           .collective = SKEW_NONE,
                           .kind = SKEW_WAIT_FINALIZE};
      guint32 position = SKEW_BISECT(k, n_earlier, list->len, list->at[k].end <= site.end);
      skew_vector_push(list, site);
      memmove(list->at + position + 1, list->at + position,
              (list->len - 1 - position) * sizeof site);
      list->at[position] = site;
      skew_vector_push(&sites->finalizers, (SkewMember){index, SKEW_ROLE_GIVES | SKEW_ROLE_WAITS,
                                                        call->begin, call->end});
      return;
    }
  }
}

/* Spares a sound trace the search for calls that know only some of their partners. */
static gboolean
has_loose_ends(const SkewWaitSites *sites)
{
  const SkewCausality *causality = sites->causality;

  return sites->absences || !skew_part_is_whole(&sites->trace->part) ||
         causality->n_unmatched_sends || causality->n_unmatched_receives ||
         causality->n_pending_receives || causality->n_unmatched_calls ||
         causality->notices.count[SKEW_NOTICE_UNFINISHED_REQUEST] ||
         causality->notices.count[SKEW_NOTICE_UNKNOWN_PEER];
}

static void
mark_partial_calls(SkewWaitSites *sites)
{
  guint8 **spots = skew_blind_spots_new(sites->trace, sites->causality, sites->absences);

  for (guint32 location = 0; location < sites->trace->locations.len; location++) {
    for (guint32 i = 0; i < sites->of_location[location].len; i++) {
      SkewWaitSite *site = &sites->of_location[location].at[i];
      /* A wait for a sender goes before one for a receiver. */
      guint8 rivals = site->kind == SKEW_WAIT_LATE_RECEIVER ? SKEW_BLIND : SKEW_BLIND_TO_SENDER;
      if (skew_wait_site_is_of_message(site) || site->kind == SKEW_WAIT_NONBLOCKING)
        site->is_partial |= (spots[location][site->start] & rivals) != 0;
    }
  }
  skew_blind_spots_free(spots);
}

static void
mark_partial_finalizers(SkewWaitSites *sites)
{
  const SkewTrace *trace = sites->trace;

  if (sites->finalizers.len >= MAX(trace->processes.len, trace->n_whole_processes))
    return;
  for (guint32 i = 0; i < sites->finalizers.len; i++) {
    SkewWaitSiteList *list = &sites->of_location[sites->finalizers.at[i].location];
    guint32 last = list->len - 1;
    while (list->at[last].kind != SKEW_WAIT_FINALIZE)
      last--;
    list->at[last].is_partial = TRUE;
  }
}

SkewWaitSites *
skew_wait_sites_new(const SkewTrace *trace, const SkewCausality *causality, SkewProgress *progress,
                    GError **error)
{
  guint32 n = trace->locations.len;
  g_autoptr(SkewWaitSites) sites = g_atomic_rc_box_new0(SkewWaitSites);
  g_autofree Starts *starts = skew_column_new(Starts, causality->n_messages);
  g_autofree Exits *exits = g_new0(Exits, n);
  Listing listing = {sites, starts, exits, progress};

  skew_progress_begin(progress, _("Finding the waits"), 2 * (guint64)n);
  *sites = (SkewWaitSites){skew_trace_ref(trace), skew_causality_ref(causality),
                           skew_call_paths_new(trace, causality), g_new0(SkewWaitSiteList, n)};
  sites->absences = skew_find_absences(trace, causality);
  list_exits(causality, exits);
  gboolean done = skew_parallel_for(n, find_starts, &listing, error) &&
                  skew_parallel_for(n, list_location, &listing, error);
  for (guint32 i = 0; i < n; i++) {
    skew_vector_clear(&exits[i]);
    if (done)
      add_finalize(sites, i);
  }
  if (!done)
    return NULL;
  mark_partial_finalizers(sites);
  if (has_loose_ends(sites))
    mark_partial_calls(sites);
  return g_steal_pointer(&sites);
}

static void
clear_sites(gpointer data)
{
  SkewWaitSites *sites = data;

  for (guint32 i = 0; i < sites->trace->locations.len; i++)
    g_free(sites->of_location[i].at);
  g_free(sites->of_location);
  g_free(sites->finalizers.at);
  g_free(sites->absences);
  skew_call_paths_unref(sites->paths);
  skew_causality_unref(sites->causality);
  skew_trace_unref(sites->trace);
}

SKEW_DEFINE_REFERENCES(SkewWaitSites, skew_wait_sites, clear_sites)

gint64
skew_wait_sites_exclude_children(const SkewWaitSites *sites, const SkewTiming *timing,
                                 guint32 location, const SkewWaitSite *site, gint64 length)
{
  const gint64 *times = timing->times[location];
  SkewItem call = skew_item_of_innermost(sites->trace, (SkewEventRef){location, site->start});
  const SkewLevel *level = &sites->trace->locations.at[location].levels.at[call.depth + 1];
  gint64 until = times[site->start] + length;

  for (guint32 i = SKEW_BISECT(k, 0, level->len, level->at[k].begin <= site->start);
       i < level->len && level->at[i].begin < site->end && times[level->at[i].begin] < until; i++)
    length -= MAX(MIN(times[level->at[i].end], until) - times[level->at[i].begin], 0);
  return MAX(length, 0);
}

SkewItem
skew_wait_sites_get_item(const SkewWaitSites *sites, guint32 location, guint32 index)
{
  const SkewWaitSite *site = &sites->of_location[location].at[index];
  SkewItem call = skew_item_of_innermost(sites->trace, (SkewEventRef){location, site->start});

  return call.kind || skew_wait_site_is_of_message(site) || site->collective == SKEW_NONE
             ? call
             : skew_item_of_collective(site->collective);
}
