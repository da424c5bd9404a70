#include "analysis/net/replay.h"

#include "base/index-map.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/references.h"
#include "model/causality/waiting.h"

#include <glib/gi18n.h>

/* A search for the tokens that are still there skips this many at once. */
#define BLOCK 64

/* What one location does with one item. Each list ascends. */
typedef struct {
  guint32 item, location;
  guint32 peer;      /* the location that receives an edge's messages */
  SkewIndices ins;   /* the events at which tokens come, firings begin, or messages are sent */
  SkewIndices outs;  /* those at which tokens leave or messages arrive, which some never do */
  SkewIndices which; /* [in]: among the location's tokens or sends */
  /* Of a place on a process's only thread: when each token leaves, and the latest in each block. */
  SkewIndices ends, block_ends;
} Lane;

typedef SKEW_VECTOR(Lane) Lanes;

struct SkewReplay {
  SkewTrace *trace;
  SkewCausality *causality;
  Lanes *lanes;     /* [location] */
  guint8 *is_known; /* [item] */
  guint32 main_net;
};

guint32 *
skew_dup_token_partners(const SkewTrace *trace, guint32 location)
{
  const SkewLocation *own = &trace->locations.at[location];
  if (trace->processes.at[own->process].n_locations > 1)
    return NULL;

  guint32 *partners = g_new(guint32, own->tokens.len + 1);
  g_auto(SkewIndexMap) present = {0};
  for (guint32 i = 0; i < own->tokens.len; i++) {
    const SkewToken *token = &own->tokens.at[i];

    partners[i] = token->added ? SKEW_NONE : skew_index_map_get(&present, token->values, 0);
    if (token->added) {
      *skew_index_map_insert(&present, token->values, 0) = i;
    } else if (partners[i] != SKEW_NONE) {
      partners[partners[i]] = i;
      skew_index_map_remove(&present, token->values, 0);
    }
  }
  return partners;
}

static Lane *
find_lane(Lanes *lanes, SkewIndexMap *known, Lane blank)
{
  guint32 *index = skew_index_map_insert(known, blank.item, blank.peer);

  if (*index == SKEW_NONE) {
    *index = lanes->len;
    skew_vector_push(lanes, blank);
  }
  return &lanes->at[*index];
}

static void
index_tokens(const SkewReplay *replay, guint32 index, SkewIndexMap *known)
{
  const SkewLocation *location = &replay->trace->locations.at[index];
  g_autofree guint32 *partners = skew_dup_token_partners(replay->trace, index),
                     *item_of = g_new0(guint32, replay->trace->places.len + 1);

  for (guint32 i = 0; i < replay->trace->nets.items.len; i++)
    if (replay->trace->nets.items.at[i].kind == SKEW_NET_PLACE)
      item_of[replay->trace->nets.items.at[i].place] = i + 1;
  for (guint32 i = 0; i < location->tokens.len; i++) {
    const SkewToken *token = &location->tokens.at[i];
    if (!item_of[token->place] || (!token->added && partners && partners[i] == SKEW_NONE))
      continue;

    Lane *lane =
        find_lane(&replay->lanes[index], known, (Lane){item_of[token->place] - 1, index, index});
    skew_vector_push(token->added ? &lane->ins : &lane->outs, token->event);
    if (!token->added || !partners)
      continue;

    guint32 end = partners[i] == SKEW_NONE ? SKEW_NONE : location->tokens.at[partners[i]].event;
    if (lane->ends.len % BLOCK == 0)
      skew_vector_push(&lane->block_ends, 0);
    skew_vector_last(&lane->block_ends) = MAX(skew_vector_last(&lane->block_ends), end);
    skew_vector_push(&lane->ends, end);
    skew_vector_push(&lane->which, i);
  }
}

/* Messages between two locations arrive in order. Where they seem not to, another lane begins. */
static void
index_messages(const SkewReplay *replay, guint32 index, SkewIndexMap *known)
{
  const SkewTrace *trace = replay->trace;
  const SkewLocation *location = &trace->locations.at[index];
  const SkewNetStep *step = location->net_steps.at, *end = step + location->net_steps.len;

  for (guint32 i = 0; i < location->sends.len; i++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, i);
    guint32 message = replay->causality->pairing[index].of_send[i],
            peer = location->routes.at[send.route].peer;

    while (step < end && step->event < send.event)
      step++;
    if (step == end || step->event != send.event || peer >= trace->processes.len)
      continue;

    SkewEventRef receive = message == SKEW_NONE
                               ? (SkewEventRef){trace->processes.at[peer].first_location, SKEW_NONE}
                               : replay->causality->messages[message].receive;
    Lane blank = {step->item, index, receive.location},
         *lane = find_lane(&replay->lanes[index], known, blank);
    if (lane->outs.len && skew_vector_last(&lane->outs) > receive.event) {
      skew_index_map_remove(known, blank.item, blank.peer);
      lane = find_lane(&replay->lanes[index], known, blank);
    }
    skew_vector_push(&lane->ins, send.event);
    skew_vector_push(&lane->outs, receive.event);
    skew_vector_push(&lane->which, i);
  }
}

static gboolean
index_location(guint32 index, gpointer data, GError **error)
{
  const SkewReplay *replay = ((gpointer *)data)[0];
  g_auto(SkewIndexMap) known = {0};

  index_tokens(replay, index, &known);
  index_messages(replay, index, &known);
  SKEW_FOR_EACH (step, &replay->trace->locations.at[index].net_steps)
    if (replay->trace->nets.items.at[step->item].kind == SKEW_NET_TRANSITION) {
      Lane *lane = find_lane(&replay->lanes[index], &known, (Lane){step->item, index, index});
      skew_vector_push(&lane->ins, step->event);
    }
  return skew_progress_advance(((gpointer *)data)[1], 1, error);
}

SkewReplay *
skew_replay_new(const SkewTrace *trace, const SkewCausality *causality, SkewProgress *progress,
                GError **error)
{
  g_autoptr(SkewReplay) replay = g_atomic_rc_box_new0(SkewReplay);

  *replay = (SkewReplay){skew_trace_ref(trace), skew_causality_ref(causality),
                         g_new0(Lanes, trace->locations.len + 1),
                         g_new0(guint8, trace->nets.items.len + 1)};
  skew_progress_begin(progress, _("Preparing the replay"), trace->locations.len);
  if (!skew_parallel_for(trace->locations.len, index_location, (gpointer[]){replay, progress},
                         error))
    return NULL;
  for (guint32 i = 0; i < trace->nets.items.len; i++)
    replay->is_known[i] =
        trace->nets.items.at[i].kind != SKEW_NET_PLACE || trace->nets.items.at[i].is_traced;
  for (guint32 i = trace->locations.len; i-- > 0;) {
    SKEW_FOR_EACH (lane, &replay->lanes[i]) {
      replay->is_known[lane->item] = TRUE;
      replay->main_net = trace->nets.items.at[lane->item].net;
    }
  }
  return g_steal_pointer(&replay);
}

static void
clear_replay(gpointer data)
{
  SkewReplay *replay = data;

  for (guint32 i = 0; i < replay->trace->locations.len; i++) {
    SKEW_FOR_EACH (lane, &replay->lanes[i]) {
      g_free(lane->ins.at);
      g_free(lane->outs.at);
      g_free(lane->which.at);
      g_free(lane->ends.at);
      g_free(lane->block_ends.at);
    }
    g_free(replay->lanes[i].at);
  }
  g_free(replay->lanes);
  g_free(replay->is_known);
  skew_causality_unref(replay->causality);
  skew_trace_unref(replay->trace);
}

SKEW_DEFINE_REFERENCES(SkewReplay, skew_replay, clear_replay)

guint32
skew_replay_get_main_net(const SkewReplay *replay)
{
  return replay->main_net;
}

typedef struct {
  const SkewReplay *replay;
  const SkewTiming *timing;
  gint64 time; /* in the timing's own ticks */
  const guint8 *hides_process;
  guint32 *n_past; /* [location], of its events */
} Instant;

static Instant
find_instant(const SkewReplay *replay, const SkewTiming *timing, gint64 time,
             const guint8 *hides_process)
{
  Instant instant = {replay, timing, skew_time_add(timing->start, time), hides_process,
                     g_new0(guint32, timing->n_locations + 1)};

  for (guint32 i = 0; i < timing->n_locations; i++)
    instant.n_past[i] = skew_times_find_after(timing->times[i], timing->n_events[i], instant.time);
  return instant;
}

static void
clear_instant(Instant *instant)
{
  g_free(instant->n_past);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Instant, clear_instant)

static gboolean
shows(const SkewTrace *trace, const guint8 *hides_process, guint32 location)
{
  return !hides_process || !hides_process[trace->locations.at[location].process];
}

/* Whether its records have ended while it may have gone on. */
static gboolean
is_lost(const Instant *instant, guint32 index)
{
  const SkewTrace *trace = instant->replay->trace;
  const SkewLocation *location = &trace->locations.at[index];

  return instant->n_past[index] == location->kinds.len &&
         (location->cut_short || (trace->is_growing && !location->quits)) &&
         (!location->kinds.len ||
          instant->time > instant->timing->times[index][location->kinds.len - 1]);
}

static gboolean
shows_lane(const Instant *instant, const Lane *lane)
{
  return shows(instant->replay->trace, instant->hides_process, lane->location) ||
         shows(instant->replay->trace, instant->hides_process, lane->peer);
}

static guint32
count_past(const SkewIndices *events, guint32 n_past)
{
  return SKEW_BISECT(k, 0, events->len, events->at[k] < n_past);
}

static SkewItem
get_subject(const SkewReplay *replay, const Lane *lane, guint32 index)
{
  const SkewNetItem *item = &replay->trace->nets.items.at[lane->item];
  SkewEventRef event = {lane->location, lane->ins.at[index]};

  if (item->kind == SKEW_NET_PLACE)
    return (SkewItem){SKEW_ITEM_PLACE, event, event, item->place};
  return item->kind == SKEW_NET_EDGE ? skew_item_of_endpoint(replay->trace, replay->causality,
                                                             lane->location, lane->which.at[index])
                                     : skew_item_of_innermost(replay->trace, event);
}

static void
add_tokens(const Instant *instant, const Lane *lane, SkewItemState *state)
{
  const SkewReplay *replay = instant->replay;
  const SkewLocation *location = &replay->trace->locations.at[lane->location];
  guint32 n_past = instant->n_past[lane->location], n_come = count_past(&lane->ins, n_past),
          n_gone = count_past(&lane->outs, n_past);

  /* A thread may take more than it has put there, which wraps around until the others are added. */
  state->count += (guint64)n_come - n_gone;
  for (guint32 i = 0, n = n_come - n_gone;
       i < lane->ends.len && n && state->occupants.len < SKEW_MAX_OCCUPANTS; i++) {
    if (lane->block_ends.at[i / BLOCK] < n_past)
      i += BLOCK - 1;
    if (lane->block_ends.at[i / BLOCK] < n_past || lane->ends.at[i] < n_past)
      continue;

    const SkewToken *token = &location->tokens.at[lane->which.at[i]];
    SkewItem message = location->kinds.at[token->event] == SKEW_EVENT_RECEIVE
                           ? skew_find_awaited(replay->trace, replay->causality,
                                               (SkewEventRef){lane->location, token->event})
                           : SKEW_NO_ITEM;
    skew_vector_push(
        &state->occupants,
        (SkewOccupant){lane->location, location->process, skew_token_get_values(token, location),
                       get_subject(replay, lane, i),
                       .is_early = message.kind == SKEW_ITEM_MESSAGE &&
                                   message.from.event >= instant->n_past[message.from.location]});
    n--;
  }
}

static void
add_firing(const Instant *instant, guint32 index, SkewMarking *marking)
{
  const SkewTrace *trace = instant->replay->trace;
  SkewItem slice =
      instant->n_past[index]
          ? skew_item_of_innermost(trace, (SkewEventRef){index, instant->n_past[index] - 1})
          : SKEW_NO_ITEM;
  guint32 item = skew_net_item_of_subject(trace, slice);

  if (item != SKEW_NONE && marking->items.at[item].count++ < SKEW_MAX_OCCUPANTS)
    skew_vector_push(&marking->items.at[item].occupants,
                     (SkewOccupant){index, trace->locations.at[index].process, .subject = slice});
}

static void
add_messages(const Instant *instant, const Lane *lane, SkewMarking *marking)
{
  const SkewTrace *trace = instant->replay->trace;
  const SkewNetItem *edge = &trace->nets.items.at[lane->item];
  SkewItemState *state = &marking->items.at[lane->item];
  guint32 n_sent = count_past(&lane->ins, instant->n_past[lane->location]),
          n_received = count_past(&lane->outs, instant->n_past[lane->peer]);
  guint32 first = MIN(n_sent, n_received), n = MAX(n_sent, n_received) - first;

  gboolean is_early = n_received > n_sent;
  guint32 at = is_early ? MIN(state->n_early, SKEW_MAX_OCCUPANTS) : state->occupants.len;
  *(is_early ? &state->n_early : &state->count) += n;
  *(is_early ? &marking->n_early : &marking->n_flying) += n;
  if (is_early && edge->to != SKEW_NONE)
    marking->items.at[trace->nets.items.at[edge->to].kind == SKEW_NET_PLACE ? edge->to : edge->from]
        .n_early += n;
  for (guint32 i = first; i < first + n && at < SKEW_MAX_OCCUPANTS; i++, at++) {
    gint64 sent = instant->timing->times[lane->location][lane->ins.at[i]],
           received = lane->outs.at[i] == SKEW_NONE
                          ? instant->timing->end
                          : instant->timing->times[lane->peer][lane->outs.at[i]];
    double share = (double)(instant->time - sent) / (double)MAX(received - sent, 1);

    /* An early one takes the place of one in flight, which goes to the end if there is room. */
    if (state->occupants.len < SKEW_MAX_OCCUPANTS) {
      SkewOccupant displaced =
          at < state->occupants.len ? state->occupants.at[at] : (SkewOccupant){0};
      skew_vector_push(&state->occupants, displaced);
    }
    state->occupants.at[at] = (SkewOccupant){lane->location,
                                             trace->locations.at[lane->peer].process,
                                             NULL,
                                             get_subject(instant->replay, lane, i),
                                             is_early ? 1 : CLAMP(share, 0, 1),
                                             is_early};
  }
}

SkewMarking
skew_replay_seek(const SkewReplay *replay, const SkewTiming *timing, gint64 time,
                 const guint8 *hides_process)
{
  const SkewTrace *trace = replay->trace;
  g_auto(Instant) instant = find_instant(replay, timing, time, hides_process);
  SkewMarking marking = {0};

  for (guint32 i = 0; i < trace->nets.items.len; i++)
    skew_vector_push(&marking.items, (SkewItemState){replay->is_known[i]});
  for (guint32 i = 0; i < trace->locations.len && marking.items.len; i++) {
    SKEW_FOR_EACH (lane, &replay->lanes[i]) {
      SkewNetKind kind = trace->nets.items.at[lane->item].kind;
      if (!shows_lane(&instant, lane) || is_lost(&instant, lane->peer))
        continue;
      if (kind == SKEW_NET_EDGE)
        add_messages(&instant, lane, &marking);
      else if (kind == SKEW_NET_PLACE)
        add_tokens(&instant, lane, &marking.items.at[lane->item]);
    }
    if (shows(trace, hides_process, i)) {
      add_firing(&instant, i, &marking);
      marking.n_lost += is_lost(&instant, i);
    }
  }
  SKEW_FOR_EACH (state, &marking.items)
    state->count = MAX((gint64)state->count, 0);
  return marking;
}

void
skew_marking_clear(SkewMarking *marking)
{
  SKEW_FOR_EACH (state, &marking->items)
    g_free(state->occupants.at);
  skew_vector_clear(&marking->items);
}

static gint64
find_neighbour(const SkewTrace *trace, const SkewTiming *timing, gint64 time,
               const guint8 *hides_process, gboolean forward)
{
  gint64 found = forward ? MAX(timing->end, time) : timing->start - 1;

  for (guint32 i = 0; i < timing->n_locations; i++) {
    guint32 n = skew_times_find_after(timing->times[i], timing->n_events[i], time);
    if (shows(trace, hides_process, i) && (forward ? n < timing->n_events[i] : n > 0))
      found = forward ? MIN(found, timing->times[i][n]) : MAX(found, timing->times[i][n - 1]);
  }
  return found;
}

gint64
skew_replay_step(const SkewTrace *trace, const SkewTiming *timing, gint64 time,
                 const guint8 *hides_process, gboolean forward)
{
  gint64 found =
      find_neighbour(trace, timing, skew_time_add(timing->start, time), hides_process, forward);
  return (forward ? found : find_neighbour(trace, timing, found - 1, hides_process, FALSE)) -
         timing->start;
}

SkewItem
skew_replay_find_subject(const SkewReplay *replay, const SkewTiming *timing, gint64 time,
                         const guint8 *hides_process, guint32 item)
{
  g_auto(SkewMarking) marking = skew_replay_seek(replay, timing, time, hides_process);
  g_auto(Instant) instant = find_instant(replay, timing, time, hides_process);
  const SkewNetItem *own = &replay->trace->nets.items.at[item];
  g_assert(marking.items.at);
  SkewItem found = marking.items.at[item].occupants.len
                       ? marking.items.at[item].occupants.at->subject
                       : SKEW_NO_ITEM;
  double least = found.kind ? -1 : G_MAXDOUBLE;

  for (guint32 i = 0; i < timing->n_locations; i++) {
    SKEW_FOR_EACH (lane, &replay->lanes[i]) {
      if (lane->item != item || !lane->ins.len || !shows_lane(&instant, lane))
        continue;

      guint32 n = count_past(&lane->ins, instant.n_past[i]);
      double ago = (double)(instant.time - timing->times[i][lane->ins.at[n - (n > 0)]]),
             distance = n ? ago : (double)(timing->end - timing->start) - ago;
      found = distance < least ? get_subject(replay, lane, n - (n > 0)) : found;
      least = MIN(least, distance);
    }
  }
  /* A place is looked at as it is now. */
  if (own->kind == SKEW_NET_PLACE && found.kind)
    found.from.event = found.to.event = MAX(instant.n_past[found.from.location], 1) - 1;
  return found;
}

guint32
skew_net_item_of_subject(const SkewTrace *trace, SkewItem subject)
{
  gboolean is_send = subject.kind == SKEW_ITEM_MESSAGE || subject.kind == SKEW_ITEM_VIOLATION ||
                     subject.kind == SKEW_ITEM_UNMATCHED;

  if (subject.kind == SKEW_ITEM_PLACE)
    return skew_nets_find_place(&trace->nets, subject.index);
  return is_send || subject.kind == SKEW_ITEM_SLICE || subject.kind == SKEW_ITEM_COLLECTIVE
             ? skew_net_steps_find(&trace->locations.at[subject.from.location].net_steps,
                                   subject.from.event)
             : SKEW_NONE;
}
