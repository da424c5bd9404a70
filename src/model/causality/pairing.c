#include "model/causality/pairing.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "model/causality/channel.h"
#include "model/causality/holes.h"

#include <math.h>
#include <string.h>

/* As a share of the messages. Losses that are more common may cancel in a channel's counts. */
#define MAX_RARE_LOSSES 1e-4

/* The sends or the receives that one location has on one channel. */
typedef struct {
  guint32 sender, receiver, communicator, tag;
  guint32 location, route;
  guint32 first, count; /* in the side's `by_route` */
  guint64 lengths;      /* a hash of them, in order */
  guint8 receives;
  guint8 shuffled; /* posted in another order, or by another thread */
} Strand;

typedef SKEW_VECTOR(Strand) Strands;

typedef struct {
  guint32 next, end; /* among the certain messages */
} Range;

/* A location's sends, or its receives. Nearly every channel is plain: one thread on each side, in
 * order and with nothing lost. Such a channel only takes a range of the messages, which each side
 * fills in later, in parallel. */
typedef struct {
  Strands strands;
  Range *ranges;     /* [route]; empty unless its channel is plain */
  guint32 *by_route; /* its indices, grouped by route; made for the first channel that is not */
  guint32 n_unmatched, first_unmatched;
} Side;

typedef struct {
  const SkewTrace *trace;
  SkewCausality *causality;
  const SkewSuspects *suspects;
  Side (*sides)[2]; /* [location][receives] */
  SkewPairs pairs;
} Pairer;

static const SkewEndpoints *
get_endpoints(const SkewTrace *trace, guint32 location, gboolean receives)
{
  return receives ? &trace->locations.at[location].receives : &trace->locations.at[location].sends;
}

static guint32 **
get_messages(const SkewCausality *causality, guint32 location, gboolean receives)
{
  return receives ? &causality->pairing[location].of_receive
                  : &causality->pairing[location].of_send;
}

static void
find_strands(Pairer *pairer, guint32 index, gboolean receives)
{
  const SkewLocation *location = &pairer->trace->locations.at[index];
  const SkewEndpoints *endpoints = get_endpoints(pairer->trace, index, receives);
  if (!endpoints->len)
    return;

  Side *side = &pairer->sides[index][receives];
  Strand *strands = side->strands.at = g_new0(Strand, location->routes.len);
  g_autofree guint32 *posted = g_new0(guint32, location->routes.len);
  for (guint32 i = 0; i < endpoints->len; i++) {
    SkewEndpoint end = skew_endpoints_get(endpoints, i);
    Strand *strand = &strands[end.route];
    strand->count++;
    strand->lengths = skew_hash_append(strand->lengths, end.bytes);
    strand->shuffled |= end.posted.location != index || end.posted.event < posted[end.route];
    posted[end.route] = end.posted.event;
  }

  side->ranges = g_new0(Range, location->routes.len);
  for (guint32 i = 0, first = 0; i < location->routes.len; i++) {
    const SkewRoute *route = &location->routes.at[i];
    Strand strand = strands[i];
    if (strand.count)
      strands[side->strands.len++] = (Strand){receives ? route->peer : location->process,
                                              receives ? location->process : route->peer,
                                              route->communicator,
                                              route->tag,
                                              index,
                                              i,
                                              first,
                                              strand.count,
                                              strand.lengths,
                                              receives,
                                              strand.shuffled};
    first += strand.count;
  }
  skew_vector_trim(&side->strands);
  *get_messages(pairer->causality, index, receives) = skew_column_new(guint32, endpoints->len);
}

static gboolean
survey_location(guint32 location, gpointer data, GError **error)
{
  find_strands(data, location, FALSE);
  find_strands(data, location, TRUE);
  return TRUE;
}

static const guint32 *
group_by_route(Pairer *pairer, guint32 location, gboolean receives)
{
  Side *side = &pairer->sides[location][receives];
  if (side->by_route)
    return side->by_route;

  const SkewEndpoints *endpoints = get_endpoints(pairer->trace, location, receives);
  guint32 *messages = *get_messages(pairer->causality, location, receives);
  g_autofree guint32 *next = g_new0(guint32, pairer->trace->locations.at[location].routes.len);
  for (guint32 i = 0; i < side->strands.len; i++)
    next[side->strands.at[i].route] = side->strands.at[i].first;
  side->by_route = g_new0(guint32, endpoints->len);
  for (guint32 i = 0; i < endpoints->len; i++) {
    side->by_route[next[skew_endpoints_get(endpoints, i).route]++] = i;
    messages[i] = SKEW_NONE;
  }
  return side->by_route;
}

static int
compare_channels(const Strand *a, const Strand *b)
{
  if (a->receiver != b->receiver)
    return SKEW_COMPARE(a->receiver, b->receiver);
  if (a->sender != b->sender)
    return SKEW_COMPARE(a->sender, b->sender);
  return a->communicator != b->communicator ? SKEW_COMPARE(a->communicator, b->communicator)
                                            : SKEW_COMPARE(a->tag, b->tag);
}

static int
compare_strands(const void *left, const void *right)
{
  const Strand *a = *(const Strand *const *)left, *b = *(const Strand *const *)right;
  int order = compare_channels(a, b);
  return order ? order : SKEW_COMPARE(a->location, b->location);
}

static gboolean
is_doubtful(const Pairer *pairer, const Strand *strand)
{
  const SkewCut *cut = pairer->trace->locations.at[strand->location].cut;
  return cut && strand->receives && cut->doubtful[strand->route];
}

static void
add_strand(Pairer *pairer, SkewChannel *channel, const Strand *strand)
{
  const SkewEndpoints *endpoints = get_endpoints(pairer->trace, strand->location, strand->receives);
  const guint32 *indices =
      group_by_route(pairer, strand->location, strand->receives) + strand->first;
  guint32 *messages = *get_messages(pairer->causality, strand->location, strand->receives);
  SkewChannelEnds *ends = strand->receives ? &channel->receives : &channel->sends;

  channel->doubtful |= is_doubtful(pairer, strand);
  for (guint32 i = 0; i < strand->count; i++) {
    SkewEndpoint endpoint = skew_endpoints_get(endpoints, indices[i]);
    skew_vector_push(ends, (SkewChannelEnd){{strand->location, endpoint.event},
                                            endpoint.posted,
                                            endpoint.bytes,
                                            &messages[indices[i]]});
  }
}

/* If both sides have holes, each may have lost as many records as the other. */
static gboolean
may_have_slipped(const Pairer *pairer, const Strand *a, const Strand *b)
{
  const SkewTrace *trace = pairer->trace;
  const SkewLocation *sender = &trace->locations.at[(a->receives ? b : a)->location],
                     *receiver = &trace->locations.at[(a->receives ? a : b)->location];

  return trace->loses_records &&
         (a->count != b->count || a->lengths != b->lengths || trace->is_incomplete ||
          pairer->pairs.loss_rate > MAX_RARE_LOSSES ||
          (sender->losses[SKEW_LOSS_ANY].len && receiver->losses[SKEW_LOSS_ANY].len) ||
          (sender->losses[SKEW_LOSS_SEND].len && receiver->losses[SKEW_LOSS_RECEIVE].len));
}

/* Returns FALSE, and does nothing, unless these two make a plain channel. */
static gboolean
pair_plainly(Pairer *pairer, const Strand *a, const Strand *b)
{
  if (a->receives == b->receives || a->shuffled || b->shuffled || is_doubtful(pairer, a) ||
      is_doubtful(pairer, b) || may_have_slipped(pairer, a, b))
    return FALSE;

  Range range = {pairer->pairs.certain.len, pairer->pairs.certain.len + MIN(a->count, b->count)};
  pairer->sides[a->location][a->receives].ranges[a->route] = range;
  pairer->sides[b->location][b->receives].ranges[b->route] = range;
  pairer->pairs.certain.len = range.end;
  return TRUE;
}

/* It takes a lost send and a lost receive to cancel, so this is the mean of their two rates. */
static double
measure_loss_rate(const SkewTrace *trace, const Strand *const *strands, guint32 n,
                  guint32 *n_silent)
{
  gint64 sums[3] = {0}, *n_lost = sums, *n_messages = &sums[2];

  for (guint32 i = 0, end = 0; i < n; i = end) {
    gint64 counts[2] = {0};
    for (; end < n && compare_channels(strands[i], strands[end]) == 0; end++)
      counts[strands[end]->receives] += strands[end]->count;
    gboolean lacks_receives = counts[1] < counts[0];
    if (counts[0] != counts[1] &&
        !skew_process_has_holes(
            trace, &trace->processes.at[lacks_receives ? strands[i]->receiver : strands[i]->sender],
            lacks_receives ? SKEW_LOSS_RECEIVE : SKEW_LOSS_SEND))
      n_lost[lacks_receives] += ABS(counts[0] - counts[1]);
    *n_messages += counts[!lacks_receives];
  }
  skew_exchange_reduce(skew_trace_get_exchange(trace), sums, G_N_ELEMENTS(sums), SKEW_REDUCE_SUM);
  *n_silent = (guint32)(n_lost[0] + n_lost[1]);
  /* One of each tells no rate. */
  return sqrt(fmax((double)n_lost[0] * (double)n_lost[1] - 1, 0)) / (double)(*n_messages + 1);
}

/* Leaves the channels with foreign receivers to their owners. Returns how many strands remain. */
static guint32
hand_over_channels(Pairer *pairer, const Strand **strands, guint32 n)
{
  const SkewTrace *trace = pairer->trace;
  SkewExchange *exchange = trace->subdomain->exchange;
  SkewParcel *parcels = skew_parcels_new(exchange);
  SkewChannel channel = {0};
  guint32 n_kept = 0;

  for (guint32 i = 0, end = 0; i < n; i = end) {
    const Strand *first = strands[i];
    guint32 rank = trace->subdomain->rank_of[trace->processes.at[first->receiver].first_location];
    for (channel.sends.len = 0; end < n && compare_channels(first, strands[end]) == 0; end++) {
      if (rank == exchange->rank)
        strands[n_kept++] = strands[end];
      else if (end > i || first->shuffled ||
               (end + 1 < n && compare_channels(first, strands[end + 1]) == 0))
        add_strand(pairer, &channel, strands[end]);
    }
    if (channel.sends.len)
      skew_channel_add_send_order(&channel, &pairer->pairs, &parcels[rank]);
  }
  skew_exchange_swap(exchange, parcels);
  for (guint32 rank = 0; rank < exchange->n_ranks; rank++)
    SKEW_FOR_EACH_IN_PARCEL (SkewSendOrder, order, &parcels[rank])
      *skew_index_map_insert(&pairer->pairs.foreign_order, order->send.location,
                             order->send.event) = order->position;
  skew_parcels_free(exchange, parcels);
  g_free(channel.sends.at);
  return n_kept;
}

static gboolean
pair_channels(Pairer *pairer, SkewProgress *progress, GError **error)
{
  SKEW_VECTOR(const Strand *) strands = {0};
  SkewChannel channel = {0};
  guint32 n_ends[2] = {0};
  gboolean running = TRUE;

  for (guint32 location = 0; location < pairer->trace->locations.len; location++) {
    for (int receives = 0; receives < 2; receives++) {
      const Strands *own = &pairer->sides[location][receives].strands;
      n_ends[receives] += get_endpoints(pairer->trace, location, receives)->len;
      for (guint32 i = 0; i < own->len; i++)
        skew_vector_push(&strands, &own->at[i]);
    }
  }
  skew_vector_sort(&strands, compare_strands);
  if (pairer->trace->subdomain)
    strands.len = hand_over_channels(pairer, strands.at, strands.len);
  if (pairer->trace->loses_records && skew_part_is_whole(&pairer->trace->part))
    pairer->pairs.loss_rate = measure_loss_rate(pairer->trace, strands.at, strands.len,
                                                &pairer->pairs.causality->n_silent_losses);
  skew_vector_reserve(&pairer->pairs.certain, MIN(n_ends[0], n_ends[1]) + 1);

  for (guint32 i = 0, end = 0; running && i < strands.len; i = end) {
    const Strand *first = strands.at[i];
    guint32 n_sends = 0;
    for (; end < strands.len && compare_channels(first, strands.at[end]) == 0; end++)
      n_sends += strands.at[end]->receives ? 0 : strands.at[end]->count;

    channel.suspicion = skew_suspects_get_channel(pairer->suspects, first->sender, first->receiver,
                                                  first->communicator, first->tag);
    channel.has_false_violations = skew_suspects_has_false_violation(
        pairer->suspects, first->sender, first->receiver, first->communicator, first->tag);
    if (end != i + 2 || channel.suspicion || channel.has_false_violations ||
        !pair_plainly(pairer, first, strands.at[i + 1])) {
      channel.sender = first->sender;
      channel.receiver = first->receiver;
      channel.tag = first->tag;
      channel.doubtful = FALSE;
      channel.sends.len = channel.receives.len = 0;
      for (guint32 j = i; j < end; j++)
        add_strand(pairer, &channel, strands.at[j]);
      skew_channel_pair(&channel, &pairer->pairs);
    }
    running = skew_progress_advance(progress, n_sends, error);
  }

  g_free(strands.at);
  g_free(channel.sends.at);
  g_free(channel.receives.at);
  return running;
}

/* Lays out the ambiguous messages, the certain ones and the bounds in one array. */
static void
join_messages(Pairer *pairer)
{
  SkewCausality *causality = pairer->causality;
  SkewPairs *pairs = &pairer->pairs;
  guint32 n_ambiguous = pairs->ambiguous.len, n_certain = pairs->certain.len;

  /* A process that lost sends on one channel may have lost them where it does not show. */
  skew_exchange_reduce_indices(skew_trace_get_exchange(pairer->trace), (guint32 *)pairs->lost_sends,
                               pairer->trace->processes.len, SKEW_REDUCE_MAX);
  for (guint32 i = 0; i < pairs->bounds.len; i++)
    if (!pairs->lost_sends[pairer->trace->locations.at[pairs->bounds.at[i].send.location].process])
      skew_vector_push(&pairs->certain, pairs->bounds.at[i]);

  causality->n_links = pairs->certain.len;
  causality->n_ambiguous = n_ambiguous;
  causality->n_messages = n_ambiguous + n_certain;
  causality->messages = g_renew(SkewMessage, g_steal_pointer(&pairs->certain.at),
                                (gsize)n_ambiguous + causality->n_links + 1);
  causality->links = causality->messages + n_ambiguous;
  if (n_ambiguous) {
    memmove(causality->messages + n_ambiguous, causality->messages,
            causality->n_links * sizeof(SkewMessage));
    memcpy(causality->messages, pairs->ambiguous.at, n_ambiguous * sizeof(SkewMessage));
  }
}

/* Fills in the plain channels, and turns the others' indices into those of the joined array. */
static inline void
finish_side(Pairer *pairer, guint32 location, gboolean receives)
{
  const SkewEndpoints *endpoints = get_endpoints(pairer->trace, location, receives);
  Side *side = &pairer->sides[location][receives];
  guint32 *indices = *get_messages(pairer->causality, location, receives);
  guint32 n_ambiguous = pairer->causality->n_ambiguous;
  SkewMessage *messages = pairer->causality->messages;

  for (guint32 i = 0, n = endpoints->len; i < n; i++) {
    Range *range = &side->ranges[skew_endpoints_get(endpoints, i).route];
    if (G_LIKELY(range->next < range->end)) {
      SkewMessage *message = &messages[indices[i] = n_ambiguous + range->next++];
      *(receives ? &message->receive : &message->send) =
          (SkewEventRef){location, endpoints->at[i].event};
    } else if (side->by_route && indices[i] != SKEW_NONE) {
      indices[i] = indices[i] & SKEW_AMBIGUOUS_BIT ? indices[i] ^ SKEW_AMBIGUOUS_BIT
                                                   : indices[i] + n_ambiguous;
    } else {
      indices[i] = SKEW_NONE;
      if ((receives || skew_trace_owns_process(
                           pairer->trace, pairer->trace->locations.at[location]
                                              .routes.at[skew_endpoints_get(endpoints, i).route]
                                              .peer)) &&
          !side->n_unmatched++)
        side->first_unmatched = endpoints->at[i].event;
    }
  }
}

static gboolean
finish_location(guint32 location, gpointer data, GError **error)
{
  finish_side(data, location, FALSE);
  finish_side(data, location, TRUE);
  return TRUE;
}

static guint64
report_unmatched(Pairer *pairer, gboolean receives)
{
  SkewNoticeKind kind = !receives                   ? SKEW_NOTICE_UNMATCHED_SEND
                        : pairer->trace->is_growing ? SKEW_NOTICE_PENDING_RECEIVE
                                                    : SKEW_NOTICE_UNMATCHED_RECEIVE;
  SkewExchange *exchange = skew_trace_get_exchange(pairer->trace);
  SkewEventRef first = {SKEW_NONE};
  guint64 unmatched = 0;

  for (guint32 location = pairer->trace->locations.len; location-- > 0;) {
    const Side *side = &pairer->sides[location][receives];
    unmatched += side->n_unmatched;
    first = side->n_unmatched ? (SkewEventRef){location, side->first_unmatched} : first;
  }
  gint64 order = unmatched ? (gint64)first.location * G_MAXUINT32 +
                                 skew_subdomain_find_original(pairer->trace->subdomain, first).event
                           : G_MAXINT64;
  gboolean has_first = -skew_exchange_max(exchange, -order) == order && unmatched;
  g_autofree char *example = skew_exchange_take_first(
      exchange, has_first ? skew_trace_dup_event_text(pairer->trace, first) : NULL);
  unmatched = skew_exchange_sum(exchange, (gint64)unmatched);
  if (example)
    skew_notices_add(&pairer->causality->notices, kind, unmatched, "%s", example);
  return unmatched;
}

gboolean
skew_pair_messages(SkewCausality *causality, const SkewTrace *trace, const SkewSuspects *suspects,
                   SkewProgress *progress, GError **error)
{
  Pairer pairer = {
      .trace = trace,
      .causality = causality,
      .suspects = suspects,
      .sides = g_malloc0_n(trace->locations.len, sizeof *pairer.sides),
      .pairs = {.trace = trace,
                .causality = causality,
                .lost_sends = g_new0(gboolean, trace->processes.len)},
  };

  skew_parallel_for(trace->locations.len, survey_location, &pairer, NULL);
  gboolean paired = pair_channels(&pairer, progress, error);
  if (paired) {
    skew_notices_pool(&causality->notices, &pairer.pairs.notices, skew_trace_get_exchange(trace));
    join_messages(&pairer);
    skew_parallel_for(trace->locations.len, finish_location, &pairer, NULL);
    causality->n_unmatched_sends = report_unmatched(&pairer, FALSE);
    *(trace->is_growing ? &causality->n_pending_receives : &causality->n_unmatched_receives) =
        report_unmatched(&pairer, TRUE);
  }

  for (guint32 i = 0; i < trace->locations.len; i++) {
    for (Side *side = pairer.sides[i]; side < pairer.sides[i] + 2; side++) {
      g_free(side->strands.at);
      g_free(side->ranges);
      g_free(side->by_route);
    }
  }
  g_free(pairer.sides);
  g_clear_pointer(&pairer.pairs.thread_order, skew_thread_order_free);
  g_free(pairer.pairs.certain.at);
  g_free(pairer.pairs.ambiguous.at);
  g_free(pairer.pairs.bounds.at);
  g_free(pairer.pairs.lost_sends);
  skew_notices_clear(&pairer.pairs.notices);
  skew_index_map_clear(&pairer.pairs.foreign_order);
  return paired;
}
