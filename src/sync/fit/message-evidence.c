#include "sync/fit/gathering.h"

#include "base/index-map.h"
#include "base/quantile.h"
#include "model/large-sends.h"
#include "model/lean.h"
#include "sync/sampling.h"

#include <math.h>

/* A process that a location hears from, while its messages are sampled. */
typedef struct {
  guint32 next[2]; /* the windows from which it needs a call, and one that has waited */
  guint32 call;    /* the end of the last call with one of its messages */
  guint32 seen;    /* its observation in that call, or SKEW_NONE */
  gboolean is_due; /* that call is kept for its sake */
} Peer;

typedef struct {
  const SkewGatherer *gatherer;
  guint32 index;
  const SkewLocation *location;
  const gint64 *times;
  gint64 min_wait;        /* a receive that took longer has waited */
  guint32 reach;          /* of its sends' endings */
  const guint32 *peer_of; /* [route], the first with the same peer */
  Peer *peers;            /* [route] */
} Receiver;

/* The receives that one call completes. Their records follow each other closely, and whatever the
 * call waited lies before the first. */
typedef struct {
  guint32 first, end; /* receives */
  guint32 wait;       /* the event before the wait, or SKEW_NONE if it was short */
  guint32 leave;      /* the event after its records, if it has waited */
} Call;

static gint64
measure_min_wait(const Receiver *receiver)
{
  const SkewFitParameters *parameters = receiver->gatherer->parameters;
  const SkewEndpoints *receives = &receiver->location->receives;
  SkewNumbers lengths = {0};

  for (guint32 i = 0, stride = (guint32)(receives->len / parameters->max_sample) + 1;
       i < receives->len; i++) {
    guint32 event = receives->at[i].event;
    if (skew_sampling_takes(i, stride) && event &&
        receiver->location->kinds.at[event - 1] == SKEW_EVENT_ENTER)
      skew_vector_push(&lengths,
                       (double)MAX(receiver->times[event] - receiver->times[event - 1], 1));
  }
  return (gint64)fmin(parameters->min_wait,
                      parameters->min_wait_receives *
                          skew_numbers_take_quantile(&lengths, parameters->quantile, INFINITY));
}

static gboolean
is_prompt(const Receiver *receiver, guint32 event)
{
  return receiver->times[event] - receiver->times[event - 1] <= receiver->min_wait;
}

static Call
find_call(const Receiver *receiver, guint32 first)
{
  const SkewEndpoints *receives = &receiver->location->receives;
  const guint8 *kinds = receiver->location->kinds.at;
  guint32 start = receives->at[first].event, last = start,
          floor = first ? receives->at[first - 1].event + 1 : 1;
  Call call = {first, first + 1, SKEW_NONE};

  while (start > floor && kinds[start - 1] == SKEW_EVENT_REQUEST && is_prompt(receiver, start))
    start--;
  if (!start || is_prompt(receiver, start))
    return call;
  call.wait = start - 1;
  while (++last < receiver->location->kinds.len && is_prompt(receiver, last) &&
         (kinds[last] == SKEW_EVENT_RECEIVE || kinds[last] == SKEW_EVENT_REQUEST))
    call.end += call.end < receives->len && receives->at[call.end].event == last;
  call.leave = last;
  return call;
}

/* NULL unless the pairing is certain. */
static const SkewMessage *
get_message(const Receiver *receiver, guint32 receive)
{
  const SkewCausality *causality = receiver->gatherer->causality;
  guint32 index = causality->pairing[receiver->index].of_receive[receive];
  return index == SKEW_NONE || index < causality->n_ambiguous ? NULL : &causality->messages[index];
}

/* How long a large send took to complete, and how much of that its sender waited for it. */
typedef struct {
  double whole, waiting;
} Sending;

static Sending
measure_send(const SkewTrace *trace, SkewEventRef event)
{
  const gint64 *times = trace->original->times[event.location];
  const SkewEndpoints *sends = &trace->locations.at[event.location].sends;
  guint32 index = skew_endpoints_lookup(sends, event.event);
  SkewEnding ending =
      index != SKEW_NONE ? skew_endpoints_get_ending(sends, index) : (SkewEnding){0};
  guint32 end = event.event + ending.distance;

  return (Sending){(double)(times[end] - times[event.event]),
                   (double)(times[end] - times[end - ending.n_waiting])};
}

/* What else may have kept a call: a large send that it completes. */
typedef enum {
  RIVAL_NONE,     /* as much comes back, and its receiver was ready for both at once */
  RIVAL_RECEIVER, /* the call does not hear from that, which may have been late */
  RIVAL_TRANSFER  /* less comes back, so the send ends later */
} Rival;

static Rival
find_rival(const Receiver *receiver, Call call)
{
  const SkewLocation *location = receiver->location;
  const SkewEndpoints *sends = &location->sends;
  guint32 end = skew_endpoints_find(sends, call.wait + 1),
          first = end - MIN(end, (guint32)receiver->gatherer->parameters->open_sends);
  Rival strongest = RIVAL_NONE;

  for (guint32 i = end; i-- > first && sends->at[i].event + receiver->reach > call.wait;) {
    SkewEndpoint send = skew_endpoints_get(sends, i);
    guint32 done = send.event + skew_endpoints_get_ending(sends, i).distance;
    Rival rival = done > call.wait && done <= call.leave ? RIVAL_RECEIVER : RIVAL_NONE;
    for (guint32 j = call.first; j < call.end && rival; j++) {
      SkewEndpoint receive = skew_endpoints_get(&location->receives, j);
      if (location->routes.at[receive.route].peer == location->routes.at[send.route].peer)
        rival = skew_grade_size(receive.bytes) < skew_grade_size(send.bytes) ? RIVAL_TRANSFER
                                                                             : RIVAL_NONE;
    }
    strongest = MAX(strongest, rival);
  }
  return strongest;
}

/* Where one of two kernels has waited for the other, they end together. */
static void
add_kernels(const Receiver *receiver, SkewObservation seen, double sending)
{
  guint32 end = seen.events[1].event;

  seen.lead = (float)sending;
  seen.waited = fabs((double)(receiver->times[end] - receiver->times[end - 1]) - sending) >
                receiver->gatherer->parameters->kernel_wait;
  skew_vector_push(&receiver->gatherer->found[receiver->index], seen);
}

static guint32
get_peer(const Receiver *receiver, guint32 receive)
{
  return receiver->peer_of[skew_endpoints_get(&receiver->location->receives, receive).route];
}

/* Of a call's messages from one process, a sample needs only the fastest. That is the tightest
 * bound whatever the clocks, and the fit would take no other for the last to arrive. */
static void
add_message(const Receiver *receiver, guint32 receive, SkewObservation seen)
{
  SkewObservations *found = &receiver->gatherer->found[receiver->index];
  guint32 *kept = &receiver->peers[get_peer(receiver, receive)].seen;

  if (!receiver->gatherer->n_windows || *kept == SKEW_NONE) {
    *kept = found->len;
    skew_vector_push(found, seen);
  } else if (skew_observation_get_delay(&seen) < skew_observation_get_delay(&found->at[*kept])) {
    found->at[*kept] = seen;
  }
}

static gint64
get_fitted_delay(const SkewCurves *curves, const SkewObservation *seen)
{
  gint64 times[2];

  for (int side = 0; side < 2; side++)
    times[side] =
        skew_knots_evaluate(&curves->at[curves->clock_of[seen->events[side].location]].knots,
                            skew_curves_get_position(curves, seen->events[side], seen->times[side]))
            .aligned;
  return times[1] - times[0];
}

/* Of a call's observations, which start at `first`, a sample keeps those that are due and the
 * fastest few. */
static void
drop_slow_messages(const Receiver *receiver, Call call, guint32 first)
{
  const SkewGatherer *gatherer = receiver->gatherer;
  SkewObservations *found = &gatherer->found[receiver->index];
  guint32 n = found->len - first, n_kept = (guint32)gatherer->parameters->call_peers - 1;

  if (!gatherer->has_fit || !gatherer->n_windows || n <= n_kept + 1)
    return;
  SkewObservation *at = found->at + first;
  g_autofree gint64 *delays = g_new0(gint64, n);
  for (guint32 i = 0; i < n; i++)
    delays[i] = get_fitted_delay(gatherer->curves, &at[i]);
  for (guint32 i = call.first; i < call.end; i++) {
    Peer *peer = &receiver->peers[get_peer(receiver, i)];
    if (peer->is_due && peer->seen != SKEW_NONE) {
      delays[peer->seen - first] = G_MININT64;
      peer->is_due = FALSE;
      n_kept++;
    }
  }
  for (guint32 i = 0; i < n; i++) {
    SkewObservation seen = at[i];
    gint64 delay = delays[i];
    guint32 j = MIN(i, n_kept);
    for (; j && delay < delays[j - 1]; j--) {
      at[j] = at[j - 1];
      delays[j] = delays[j - 1];
    }
    at[j] = seen;
    delays[j] = delay;
  }
  found->len = first + MIN(n, n_kept);
}

static void
add_call(const Receiver *receiver, Call call)
{
  const SkewGatherer *gatherer = receiver->gatherer;
  SkewObservations *found = &gatherer->found[receiver->index];
  guint32 first = found->len, n_known = 0;
  double busy = (double)receiver->min_wait, longest_send = 0;

  for (guint32 i = call.first; i < call.end; i++) {
    const SkewMessage *message = get_message(receiver, i);
    if (!message)
      continue;
    SkewObservation seen = skew_observe(gatherer, message->send, message->receive);
    Sending sending = measure_send(gatherer->trace, message->send);
    if (receiver->location->device) {
      add_kernels(receiver, seen, sending.whole);
      return;
    }
    guint64 bytes = skew_endpoints_get(&receiver->location->receives, i).bytes;
    bytes = bytes == SKEW_UNKNOWN_BYTES
                ? skew_message_get_envelope(message, gatherer->trace).sent_bytes
                : bytes;
    seen.bytes = bytes == SKEW_UNKNOWN_BYTES ? 0 : (float)bytes;
    for (int size = 0; size + 1 < SKEW_N_SIZE_CLASSES; size++)
      seen.latency_class += seen.bytes > gatherer->parameters->small_bytes *
                                             pow(gatherer->parameters->size_factor, size);
    busy += seen.bytes * gatherer->parameters->copy_per_byte;
    /* A large one may start only when the receiver comes, and then keeps both sides as long. */
    longest_send = fmax(longest_send, sending.whole);
    seen.transfer = sending.waiting < seen.bytes * gatherer->parameters->slowest_per_byte
                        ? (float)sending.waiting
                        : INFINITY;
    add_message(receiver, i, seen);
    n_known++;
  }
  if (call.wait == SKEW_NONE)
    return;
  drop_slow_messages(receiver, call, first);
  Rival rival = find_rival(receiver, call);
  double length = (double)(receiver->times[call.wait + 1] - receiver->times[call.wait]);
  /* The one that it waited for may be one that we do not know. */
  gboolean waited = rival != RIVAL_TRANSFER && length > busy && n_known == call.end - call.first &&
                    skew_location_is_idle(receiver->location, call.wait);
  for (guint32 i = first; i < found->len; i++) {
    /* A delay shows no skew beyond doubt if the receiver may have stalled in its call. */
    double excess = skew_observation_get_delay(&found->at[i]) - gatherer->parameters->certain_skew;
    found->at[i].waited = waited && (excess <= 0 || excess > length);
    found->at[i].is_held_up = rival == RIVAL_TRANSFER;
    found->at[i].unsure_wait =
        waited && (rival || length <= busy + longest_send) ? (float)length : 0;
    found->at[i].call = waited && found->len - first > 1 ? first : SKEW_NONE;
  }
}

/* Returns how many it has, of which none has been observed. */
static guint32
reset_peers(const Receiver *receiver, Call call)
{
  guint32 n = 0;

  for (guint32 i = call.first; i < call.end; i++) {
    Peer *peer = &receiver->peers[get_peer(receiver, i)];
    n += peer->call != call.end;
    peer->call = call.end;
    peer->seen = SKEW_NONE;
    peer->is_due = FALSE;
  }
  return n;
}

/* Keeps a call from each peer in each window, and one more if only that has waited. Half of the
 * windows divide the time and half the events, so that bursts and quiet stretches get their share.
 * Each pair has its own borders, which spreads the evidence. Without a fit a call is kept whole, so
 * those with many peers are kept less often. */
static gboolean
is_sampled(const Receiver *receiver, Call call, guint32 receive, guint32 n_peers)
{
  const SkewGatherer *gatherer = receiver->gatherer;
  const gint64 *times = receiver->times;
  guint32 peer = get_peer(receiver, receive), *next = receiver->peers[peer].next;
  guint32 n = receiver->location->kinds.len, pair = receiver->index * 31 + peer,
          event = receiver->location->receives.at[receive].event;
  double share = (double)(times[event] - times[0]) / (double)MAX(times[n - 1] - times[0], 1);
  guint32 window = (guint32)((CLAMP(share, 0, 1) + (double)event / n) * gatherer->n_windows / 2 +
                             (double)(pair * 0x9e3779b9U) / G_MAXUINT32);
  gboolean waited = call.wait != SKEW_NONE, is_due = window >= next[waited];
  const SkewMessage *message =
      is_due || gatherer->has_steps ? get_message(receiver, receive) : NULL;

  if (!message || !is_due)
    return message && (skew_find_nearness(gatherer, message->send) ||
                       skew_find_nearness(gatherer, message->receive));
  gboolean is_inner = gatherer->curves->clock_of[message->send.location] ==
                      gatherer->curves->clock_of[receiver->index];
  next[waited] = window + (is_inner ? (guint32)gatherer->parameters->min_sample : 1);
  next[FALSE] = MAX(next[FALSE], next[waited] + waited);
  guint32 surplus =
      gatherer->has_fit ? 1 : (guint32)ceil(n_peers / gatherer->parameters->call_peers);
  return skew_sampling_takes(pair * 97 + window, gatherer->stride * surplus);
}

gboolean
skew_gather_messages(guint32 index, gpointer data, GError **error)
{
  const SkewGatherer *gatherer = data;
  Receiver receiver = {gatherer, index, &gatherer->trace->locations.at[index],
                       gatherer->trace->original->times[index]};
  const SkewLocation *location = receiver.location;
  g_autofree guint32 *peer_of = g_new0(guint32, location->routes.len);
  g_autofree Peer *peers = receiver.peers = g_new0(Peer, location->routes.len);
  g_auto(SkewIndexMap) firsts = {0};

  for (guint32 i = 0; i < location->routes.len; i++) {
    guint32 *peer = skew_index_map_insert(&firsts, location->routes.at[i].peer, 0);
    peer_of[i] = *peer = MIN(*peer, i);
  }
  receiver.peer_of = peer_of;
  receiver.min_wait = measure_min_wait(&receiver);
  receiver.reach = skew_endpoints_get_reach(&location->sends);
  for (Call call = {0}; call.end < location->receives.len;) {
    gboolean is_kept = !gatherer->n_windows;
    call = find_call(&receiver, call.end);
    guint32 n_peers = reset_peers(&receiver, call);
    for (guint32 i = call.first; i < call.end && gatherer->n_windows; i++)
      if (is_sampled(&receiver, call, i, n_peers))
        is_kept = peers[get_peer(&receiver, i)].is_due = TRUE;
    if (is_kept)
      add_call(&receiver, call);
  }
  return TRUE;
}
