#include "model/pairing.h"

#include "model/channel.h"
#include "model/parallel.h"

#include <string.h>

/* The sends or the receives that one location has on one channel. */
typedef struct {
  guint32 sender, receiver, communicator, tag;
  guint32 receives; /* a boolean */
  guint32 location;
  guint32 first, count; /* in the location's `by_route` */
} Strand;

typedef SKEW_VECTOR(Strand) Strands;

typedef struct {
  guint32 *by_route[2]; /* indices of its sends, and of its receives, grouped by route */
  Strands strands;
} Grouping;

typedef struct {
  const SkewTrace *trace;
  SkewCausality *causality;
  Grouping *groupings; /* [location] */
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
group_side(Pairer *pairer, guint32 index, gboolean receives)
{
  const SkewLocation *location = &pairer->trace->locations.at[index];
  const SkewEndpoints *endpoints = get_endpoints(pairer->trace, index, receives);
  if (!endpoints->len)
    return;

  Grouping *grouping = &pairer->groupings[index];
  g_autofree guint32 *next = g_new0(guint32, location->routes.len);
  for (guint32 i = 0; i < endpoints->len; i++)
    next[endpoints->at[i].route]++;

  for (guint32 i = 0, first = 0; i < location->routes.len; i++) {
    const SkewRoute *route = &location->routes.at[i];
    guint32 count = next[i];
    if (count)
      skew_vector_push(&grouping->strands,
                       (Strand){receives ? route->peer : location->process,
                                receives ? location->process : route->peer, route->communicator,
                                route->tag, receives, index, first, count});
    next[i] = first;
    first += count;
  }

  guint32 *messages = *get_messages(pairer->causality, index, receives) =
      g_new(guint32, endpoints->len);
  grouping->by_route[receives] = g_new(guint32, endpoints->len);
  for (guint32 i = 0; i < endpoints->len; i++) {
    grouping->by_route[receives][next[endpoints->at[i].route]++] = i;
    messages[i] = SKEW_NONE;
  }
}

static gboolean
group_location(guint32 location, gpointer data, GError **error)
{
  group_side(data, location, FALSE);
  group_side(data, location, TRUE);
  return TRUE;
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
  const Strand *a = left, *b = right;
  int order = compare_channels(a, b);
  return order ? order : SKEW_COMPARE(a->location, b->location);
}

static void
add_strand(Pairer *pairer, SkewChannel *channel, const Strand *strand)
{
  const SkewEndpoint *endpoints =
      get_endpoints(pairer->trace, strand->location, strand->receives)->at;
  const guint32 *indices =
      pairer->groupings[strand->location].by_route[strand->receives] + strand->first;
  guint32 *messages = *get_messages(pairer->causality, strand->location, strand->receives);
  SkewEnds *ends = strand->receives ? &channel->receives : &channel->sends;

  for (guint32 i = 0; i < strand->count; i++) {
    const SkewEndpoint *endpoint = &endpoints[indices[i]];
    skew_vector_push(ends, (SkewEnd){{strand->location, endpoint->event},
                                     endpoint->posted,
                                     endpoint->bytes,
                                     &messages[indices[i]]});
  }
}

static gboolean
pair_channels(Pairer *pairer, SkewProgress *progress, GError **error)
{
  Strands strands = {0};
  SkewChannel channel = {0};
  gboolean running = TRUE;

  for (guint32 location = 0; location < pairer->trace->locations.len; location++) {
    Strands *own = &pairer->groupings[location].strands;
    for (guint32 i = 0; i < own->len; i++)
      skew_vector_push(&strands, own->at[i]);
    skew_vector_clear(own);
  }
  skew_vector_sort(&strands, compare_strands);

  for (guint32 i = 0; running && i < strands.len;) {
    const Strand *first = &strands.at[i];
    channel.sender = first->sender;
    channel.receiver = first->receiver;
    channel.tag = first->tag;
    channel.sends.len = channel.receives.len = 0;
    while (i < strands.len && compare_channels(first, &strands.at[i]) == 0)
      add_strand(pairer, &channel, &strands.at[i++]);
    skew_channel_pair(&channel, &pairer->pairs);
    running = skew_progress_advance(progress, channel.sends.len, error);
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

/* Turns the channels' indices into those of the joined array. Returns how many have none. */
static guint64
finish_side(Pairer *pairer, gboolean receives)
{
  SkewCausality *causality = pairer->causality;
  g_autofree char *example = NULL;
  guint64 unmatched = 0;

  for (guint32 location = 0; location < causality->n_locations; location++) {
    const SkewEndpoints *endpoints = get_endpoints(pairer->trace, location, receives);
    guint32 *messages = *get_messages(causality, location, receives);
    for (guint32 i = 0; i < endpoints->len; i++) {
      if (messages[i] != SKEW_NONE)
        messages[i] = messages[i] & SKEW_AMBIGUOUS_BIT ? messages[i] ^ SKEW_AMBIGUOUS_BIT
                                                       : messages[i] + causality->n_ambiguous;
      else if (!unmatched++)
        example = skew_trace_dup_event_text(pairer->trace,
                                            (SkewEventRef){location, endpoints->at[i].event});
    }
  }
  if (example)
    skew_notices_add(&causality->notices,
                     receives ? SKEW_NOTICE_UNMATCHED_RECEIVE : SKEW_NOTICE_UNMATCHED_SEND,
                     unmatched, "%s", example);
  return unmatched;
}

gboolean
skew_pair_messages(SkewCausality *causality, const SkewTrace *trace, SkewProgress *progress,
                   GError **error)
{
  Pairer pairer = {
      .trace = trace,
      .causality = causality,
      .groupings = g_new0(Grouping, trace->locations.len),
      .pairs = {.trace = trace,
                .causality = causality,
                .lost_sends = g_new0(gboolean, trace->processes.len)},
  };

  skew_parallel_for(trace->locations.len, group_location, &pairer, NULL);
  gboolean paired = pair_channels(&pairer, progress, error);
  if (paired) {
    join_messages(&pairer);
    causality->n_unmatched_sends = finish_side(&pairer, FALSE);
    causality->n_unmatched_receives = finish_side(&pairer, TRUE);
  }

  for (guint32 i = 0; i < trace->locations.len; i++) {
    g_free(pairer.groupings[i].by_route[0]);
    g_free(pairer.groupings[i].by_route[1]);
  }
  g_free(pairer.groupings);
  g_clear_pointer(&pairer.pairs.thread_order, skew_thread_order_free);
  g_free(pairer.pairs.certain.at);
  g_free(pairer.pairs.ambiguous.at);
  g_free(pairer.pairs.bounds.at);
  g_free(pairer.pairs.lost_sends);
  return paired;
}
