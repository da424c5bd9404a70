#include "sync/fit/gathering.h"

#include "base/index-map.h"
#include "base/quantile.h"
#include "model/large-sends.h"
#include "model/lean.h"
#include "sync/sampling.h"

#include <math.h>

typedef struct {
  const SkewGatherer *gatherer;
  guint32 index;
  const SkewLocation *location;
  const gint64 *times;
  gint64 min_wait; /* a receive that took longer has waited */
  guint32 reach;   /* of its sends' endings */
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
  guint32 index = skew_endpoints_find(sends, event.event);
  SkewEnding ending = index < sends->len && sends->at[index].event == event.event
                          ? skew_endpoints_get_ending(sends, index)
                          : (SkewEnding){0};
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

static void
add_call(const Receiver *receiver, Call call)
{
  const SkewGatherer *gatherer = receiver->gatherer;
  SkewObservations *found = &gatherer->found[receiver->index];
  guint32 first = found->len;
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
    skew_vector_push(found, seen);
  }
  if (call.wait == SKEW_NONE)
    return;
  Rival rival = find_rival(receiver, call);
  double length = (double)(receiver->times[call.wait + 1] - receiver->times[call.wait]);
  /* The one that it waited for may be one that we do not know. */
  gboolean waited = rival != RIVAL_TRANSFER && length > busy &&
                    found->len - first == call.end - call.first &&
                    skew_location_is_idle(receiver->location, call.wait);
  for (guint32 i = first; i < found->len; i++) {
    found->at[i].waited = waited;
    found->at[i].is_held_up = rival == RIVAL_TRANSFER;
    found->at[i].unsure_wait =
        waited && (rival || length <= busy + longest_send) ? (float)length : 0;
    found->at[i].call = waited && found->len - first > 1 ? first : SKEW_NONE;
  }
}

/* Keeps a call from each peer in each window, and one more if only that has waited. Half of the
 * windows divide the time and half the events, so that bursts and quiet stretches get their share.
 * Each pair has its own borders, which spreads the evidence. `next` holds each peer's windows. */
static gboolean
is_sampled(const Receiver *receiver, Call call, guint32 receive, guint32 peer, guint32 next[2])
{
  const SkewGatherer *gatherer = receiver->gatherer;
  const SkewMessage *message = get_message(receiver, receive);
  if (!message)
    return FALSE;

  const gint64 *times = receiver->times;
  guint32 n = receiver->location->kinds.len, pair = receiver->index * 31 + peer,
          event = message->receive.event;
  double share = (double)(times[event] - times[0]) / (double)MAX(times[n - 1] - times[0], 1);
  guint32 window = (guint32)((CLAMP(share, 0, 1) + (double)event / n) * gatherer->n_windows / 2 +
                             (double)(pair * 0x9e3779b9U) / G_MAXUINT32);
  gboolean waited = call.wait != SKEW_NONE,
           is_inner = gatherer->curves->clock_of[message->send.location] ==
                      gatherer->curves->clock_of[receiver->index];

  if (window < next[waited])
    return skew_is_near_step(gatherer, message->send) ||
           skew_is_near_step(gatherer, message->receive);
  next[waited] = window + (is_inner ? (guint32)gatherer->parameters->min_sample : 1);
  next[FALSE] = MAX(next[FALSE], next[waited] + waited);
  return skew_sampling_takes(pair * 97 + window, gatherer->stride);
}

gboolean
skew_gather_messages(guint32 index, gpointer data, GError **error)
{
  const SkewGatherer *gatherer = data;
  Receiver receiver = {gatherer, index, &gatherer->trace->locations.at[index],
                       gatherer->trace->original->times[index]};
  const SkewLocation *location = receiver.location;
  g_autofree guint32 *peer_of = g_new0(guint32, location->routes.len),
                     *next = g_new0(guint32, (gsize)2 * location->routes.len);
  g_auto(SkewIndexMap) peers = {0};

  for (guint32 i = 0; i < location->routes.len; i++) {
    guint32 *peer = skew_index_map_insert(&peers, location->routes.at[i].peer, 0);
    peer_of[i] = *peer = MIN(*peer, i);
  }
  receiver.min_wait = measure_min_wait(&receiver);
  receiver.reach = skew_endpoints_get_reach(&location->sends);
  for (Call call = {0}; call.end < location->receives.len;) {
    gboolean is_kept = !gatherer->n_windows;
    call = find_call(&receiver, call.end);
    for (guint32 i = call.first; i < call.end && gatherer->n_windows; i++) {
      guint32 peer = peer_of[skew_endpoints_get(&location->receives, i).route];
      is_kept |= is_sampled(&receiver, call, i, peer, &next[(gsize)2 * peer]);
    }
    if (is_kept)
      add_call(&receiver, call);
  }
  return TRUE;
}
