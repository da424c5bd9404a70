#include "model/causality/channel.h"

#include "base/index-map.h"
#include "model/causality/false-violations.h"
#include "model/causality/slips.h"

#include <glib/gi18n.h>

/* How far racing threads may shuffle a channel's order, when its records cannot be counted on. */
#define SHUFFLE_REACH 64
/* A receive whose message is already there takes less. */
#define MIN_WAIT_NS 10000

/* A multicast can name one target twice. */
SKEW_DEFINE_ORDER(compare_postings, SkewChannelEnd, SKEW_BY(posted.location), SKEW_BY(posted.event),
                  SKEW_BY(message))

static int
compare_times(const void *left, const void *right)
{
  const SkewChannelEnd *a = left, *b = right;
  return a->time != b->time ? SKEW_COMPARE(a->time, b->time) : compare_postings(a, b);
}

/* Sorts by thread, and each thread in posting order. Returns whether there are several. */
static gboolean
sort_by_thread(SkewChannelEnds *ends)
{
  for (guint32 i = 1; i < ends->len; i++) {
    if (compare_postings(&ends->at[i - 1], &ends->at[i]) > 0) {
      skew_vector_sort(ends, compare_postings);
      break;
    }
  }
  return ends->at[0].posted.location != skew_vector_last(ends).posted.location;
}

/* The positions that one thread's ends have in their side's order. */
typedef struct {
  guint32 location;
  SkewIndices positions;
} Strand;

static guint32
find_first_unordered(const SkewChannelEnds *ends, const Strand *strand, guint32 n_events_before)
{
  guint32 low = SKEW_BISECT(k, 0, strand->positions.len,
                            ends->at[strand->positions.at[k]].posted.event < n_events_before);
  return low < strand->positions.len ? strand->positions.at[low] : ends->len;
}

typedef SKEW_VECTOR(Strand) Strands;

/* The first end that a vector clock does not put before its events, and the first on another
 * thread. */
typedef struct {
  guint32 first, location, second;
} Unordered;

static Unordered
find_unordered(const SkewChannelEnds *ends, const Strands *strands, const guint32 *clock,
               guint32 first_location)
{
  Unordered found = {ends->len, SKEW_NONE, ends->len};

  for (const Strand *strand = strands->at; strand < strands->at + strands->len; strand++) {
    guint32 position =
        find_first_unordered(ends, strand, clock ? clock[strand->location - first_location] : 0);
    if (position < found.first)
      found = (Unordered){position, strand->location, found.first};
    else
      found.second = MIN(found.second, position);
  }
  return found;
}

/* Merges the threads of one side by their process's clock, and clears `cuts[n]` unless the first n
 * ends are bound to precede all the others. */
static void
merge_threads(SkewPairs *pairs, SkewChannelEnds *ends, gboolean *cuts)
{
  const SkewTrace *trace = pairs->trace;
  guint32 first_location =
      trace->processes.at[trace->locations.at[ends->at[0].posted.location].process].first_location;
  g_auto(SkewIndexMap) strand_of = {0}, known_of = {0};
  SKEW_VECTOR(Unordered) known = {0};
  Strands strands = {0};

  for (guint32 i = 0; i < ends->len; i++) {
    SkewChannelEnd *end = &ends->at[i];
    end->time = skew_timing_get(trace->original, end->posted);
    if (i > 0 && end[-1].posted.location == end->posted.location) {
      end->time = MAX(end->time, end[-1].time);
    } else {
      *skew_index_map_insert(&strand_of, end->posted.location, 0) = strands.len;
      skew_vector_push(&strands, (Strand){end->posted.location});
    }
  }
  skew_vector_sort(ends, compare_times);
  for (guint32 i = 0; i < ends->len; i++) {
    Strand *strand = &strands.at[skew_index_map_get(&strand_of, ends->at[i].posted.location, 0)];
    skew_vector_push(&strand->positions, i);
  }

  if (!pairs->thread_order)
    pairs->thread_order = skew_thread_order_new(trace, pairs->causality);
  guint32 ordered = ends->len;
  for (guint32 i = ends->len; i-- > 0;) {
    const guint32 *clock = skew_thread_order_get_clock(pairs->thread_order, ends->at[i].posted);
    guint32 *index = skew_index_map_insert(&known_of, GPOINTER_TO_SIZE(clock), 0);
    if (*index >= known.len) {
      *index = known.len;
      skew_vector_push(&known, find_unordered(ends, &strands, clock, first_location));
    }
    Unordered found = known.at[*index];
    ordered =
        MIN(ordered, found.location == ends->at[i].posted.location ? found.second : found.first);
    cuts[i] &= ordered >= i;
  }

  for (guint32 s = 0; s < strands.len; s++)
    g_free(strands.at[s].positions.at);
  g_free(strands.at);
  g_free(known.at);
}

static gboolean *
new_cuts(guint32 n)
{
  gboolean *cuts = g_new(gboolean, n + 1);
  for (guint32 i = 0; i <= n; i++)
    cuts[i] = TRUE;
  return cuts;
}

void
skew_channel_add_send_order(SkewChannel *channel, SkewPairs *pairs, SkewParcel *parcel)
{
  if (!sort_by_thread(&channel->sends))
    return;
  g_autofree gboolean *cuts = new_cuts(channel->sends.len);
  merge_threads(pairs, &channel->sends, cuts);
  for (guint32 i = 0; i < channel->sends.len; i++)
    skew_parcel_add(parcel, &(SkewSendOrder){channel->sends.at[i].event, 2 * i + cuts[i]},
                    sizeof(SkewSendOrder));
}

static void
merge_ghosts(const SkewPairs *pairs, SkewChannelEnds *sends, gboolean *cuts)
{
  SKEW_FOR_EACH (send, sends) {
    SkewEventRef original = skew_subdomain_find_original(pairs->trace->subdomain, send->event);
    send->time = skew_index_map_get(&pairs->foreign_order, original.location, original.event);
    cuts[send->time / 2] &= send->time % 2 != 0;
  }
  skew_vector_sort(sends, compare_times);
}

static void
add_certain(SkewPairs *pairs, const SkewChannelEnd *send, const SkewChannelEnd *receive)
{
  *send->message = *receive->message = pairs->certain.len;
  skew_vector_push(&pairs->certain, (SkewMessage){send->event, receive->event});
}

/* An end follows those before it on its thread, and precedes those after it. */
static SkewOpenEnd *
new_open_ends(const SkewChannelEnd *ends, guint32 n, gboolean lossy)
{
  SkewOpenEnd *open = g_new(SkewOpenEnd, n);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; i < n; i++) {
    gpointer thread = GUINT_TO_POINTER(ends[i].posted.location);
    guint32 before = GPOINTER_TO_UINT(g_hash_table_lookup(seen, thread));
    g_hash_table_insert(seen, thread, GUINT_TO_POINTER(before + 1));
    open[i] = (SkewOpenEnd){ends[i].event, lossy ? 0 : before, G_MAXUINT32, ends[i].bytes};
  }
  for (guint32 i = 0; i < n && !lossy; i++) {
    guint32 on_thread =
        GPOINTER_TO_UINT(g_hash_table_lookup(seen, GUINT_TO_POINTER(ends[i].posted.location)));
    open[i].last_position = n - (on_thread - open[i].first_position);
  }
  return open;
}

static void
add_ambiguous(SkewPairs *pairs, const SkewChannel *channel, SkewChannelSides sides,
              const guint32 *send_of, gboolean trust_lengths, gboolean lossy)
{
  SkewCandidates *candidates = &pairs->causality->candidates;
  g_autofree SkewOpenEnd *sends = new_open_ends(sides.sends, sides.n_sends, lossy);
  g_autofree SkewOpenEnd *receives = new_open_ends(sides.receives, sides.n_receives, lossy);
  guint32 first_send = candidates->sends.len, first_message = pairs->ambiguous.len;

  for (guint32 i = 0; i < sides.n_sends; i++)
    skew_vector_push(&candidates->sends, sends[i]);
  for (guint32 i = 0; i < sides.n_receives; i++) {
    if (send_of[i] == SKEW_NONE)
      continue;
    const SkewChannelEnd *send = &sides.sends[send_of[i]], *receive = &sides.receives[i];
    *send->message = *receive->message = pairs->ambiguous.len | SKEW_AMBIGUOUS_BIT;
    skew_vector_push(&pairs->ambiguous, (SkewMessage){send->event, receive->event});
    skew_vector_push(&candidates->receives,
                     (SkewOpenReceive){receives[i], first_send, sides.n_sends, trust_lengths});
  }

  const SkewProcess *processes = pairs->trace->processes.at;
  skew_notices_add(&pairs->notices,
                   channel->doubtful ? SKEW_NOTICE_CUT_CHANNEL
                   : lossy           ? SKEW_NOTICE_LOST_RECORDS
                                     : SKEW_NOTICE_CONCURRENT_MESSAGES,
                   pairs->ambiguous.len - first_message,
                   /* Translators: the names of two processes, and a number. */
                   _("from %s to %s with tag %u"), processes[channel->sender].name,
                   processes[channel->receiver].name, channel->tag);
}

SKEW_DEFINE_ORDER(compare_arrivals, SkewChannelEnd, SKEW_BY(time), SKEW_BY(event.location),
                  SKEW_BY(event.event))

/* Whatever the true pairing, k receives cannot complete before k sends have begun. */
static void
add_bounds(SkewPairs *pairs, SkewChannelSides sides)
{
  g_autofree SkewChannelEnd *arrivals =
      g_memdup2(sides.receives, sides.n_receives * sizeof *arrivals);

  /* A clock that steps back must not turn a thread's own order round. */
  for (guint32 i = 0; i < sides.n_receives; i++)
    arrivals[i].time = arrivals[i].event.location;
  qsort(arrivals, sides.n_receives, sizeof *arrivals, compare_arrivals);
  for (guint32 i = 0; i < sides.n_receives; i++) {
    arrivals[i].time = skew_timing_get(pairs->trace->original, arrivals[i].event);
    if (i > 0 && arrivals[i - 1].event.location == arrivals[i].event.location)
      arrivals[i].time = MAX(arrivals[i].time, arrivals[i - 1].time);
  }
  qsort(arrivals, sides.n_receives, sizeof *arrivals, compare_arrivals);

  for (guint32 i = 0; i < MIN(sides.n_sends, sides.n_receives); i++)
    skew_vector_push(&pairs->bounds, (SkewMessage){sides.sends[i].event, arrivals[i].event});
}

static void
pair_race(SkewPairs *pairs, const SkewChannel *channel, SkewChannelSides sides, guint32 *send_of)
{
  gboolean trust_lengths =
      skew_lengths_pair_by_length(sides, SKEW_NONE - 1, send_of) == sides.n_receives;
  if (!trust_lengths)
    skew_lengths_pair_in_order(sides, send_of);
  add_ambiguous(pairs, channel, sides, send_of, trust_lengths, FALSE);
  add_bounds(pairs, sides);
}

static gboolean
is_cut_short(const SkewTrace *trace, guint32 index)
{
  const SkewProcess *process = &trace->processes.at[index];
  for (guint32 i = 0; i < process->n_locations; i++)
    if (trace->is_growing || trace->locations.at[process->first_location + i].cut_short)
      return TRUE;
  return FALSE;
}

/* Whether the lengths are right but for a share that a loss would explain. */
static gboolean
mostly_fit(SkewChannelSides sides, guint32 n_equal)
{
  return n_equal > MIN(sides.n_sends, sides.n_receives) / 2;
}

static void
pair_threads(SkewPairs *pairs, const SkewChannel *channel, SkewChannelSides sides,
             const gboolean *cuts)
{
  g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
  guint32 n_equal = skew_lengths_pair_by_length(sides, SKEW_NONE - 1, send_of);

  /* One thread's missing tail lies in the middle of the channel, so even a cut file shifts pairs.
   */
  if (sides.n_receives > sides.n_sends || pairs->trace->is_growing ||
      skew_process_has_holes(pairs->trace, &pairs->trace->processes.at[channel->sender],
                             SKEW_LOSS_SEND) ||
      (pairs->trace->loses_records && n_equal < sides.n_receives && mostly_fit(sides, n_equal))) {
    gboolean trust_lengths =
        mostly_fit(sides, skew_lengths_pair_by_length(sides, SHUFFLE_REACH, send_of));
    if (!trust_lengths)
      skew_lengths_pair_in_order(sides, send_of);
    add_ambiguous(pairs, channel, sides, send_of, trust_lengths, TRUE);
    pairs->lost_sends[channel->sender] = TRUE;
    return;
  }

  for (guint32 first = 0, end = 1; first < sides.n_receives; first = end++) {
    while (!cuts[end])
      end++;
    if (end == first + 1)
      add_certain(pairs, &sides.sends[first], &sides.receives[first]);
    else
      pair_race(pairs, channel,
                (SkewChannelSides){sides.sends + first, sides.receives + first, end - first,
                                   MIN(end, sides.n_receives) - first},
                send_of);
  }
}

/* One more than there are ends. They are in the order of their postings. */
static SkewRecord *
dup_records(const SkewTrace *trace, const SkewChannelEnd *ends, guint32 n, SkewLossKind kind)
{
  SkewRecord *records = g_new0(SkewRecord, n + 1);

  for (guint32 i = 0; i <= n; i++) {
    SkewEventRef posted = ends[MIN(i, n - 1)].posted;
    const SkewLocation *location = &trace->locations.at[posted.location];
    gboolean follows = i > 0 && ends[i - 1].posted.location == posted.location;
    records[i].hole = skew_location_find_hole(
        location, kind, follows ? ends[i - 1].posted.event : 0, i < n ? posted.event : G_MAXUINT32);
  }
  for (guint32 i = 0; i < n; i++) {
    SkewEventRef event = ends[i].event;
    const gint64 *time = &trace->original->times[event.location][event.event];
    records[i].entry = records[i].time = *time;
    records[i].mark = ends[i].bytes;
    skew_record_set_switches(&records[i], trace, event);
    records[i].waited =
        event.event &&
        trace->locations.at[event.location].kinds.at[event.event - 1] == SKEW_EVENT_ENTER &&
        skew_trace_to_ns(trace, *time - time[-1]) > MIN_WAIT_NS;
  }
  return records;
}

/* Skipping finds some equal lengths in any garbage, so it must mend most of what was wrong. */
static void
weigh_lengths(SkewChannelSides sides, SkewSequences *sequences)
{
  g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
  guint32 n_pairs = MIN(sides.n_sends, sides.n_receives);
  guint32 in_order = skew_lengths_pair_in_order(sides, send_of);
  guint32 skipping = in_order < n_pairs ? skew_lengths_pair_skipping(sides, send_of) : n_pairs;

  sequences->trusts_marks = in_order == n_pairs || (mostly_fit(sides, skipping) &&
                                                    (n_pairs - skipping) * 2 < n_pairs - in_order);
  for (guint32 i = 0; i < sides.n_receives && sequences->trusts_marks; i++) {
    int shift = send_of[i] == SKEW_NONE ? 0 : (int)send_of[i] - (int)i;
    sequences->low = MIN(sequences->low, shift);
    sequences->high = MAX(sequences->high, shift);
  }
}

static void
report_slip(SkewPairs *pairs, const SkewChannel *channel, SkewEventRef receive)
{
  g_autofree char *event = skew_trace_dup_event_text(pairs->trace, receive);

  skew_notices_add(&pairs->notices, SKEW_NOTICE_SLIP, 1,
                   /* Translators: the name of a process, a number, and an event, as in “receive on
                    * Process 3 (event 12)”. */
                   _("messages from %s with tag %u, at %s"),
                   pairs->trace->processes.at[channel->sender].name, channel->tag, event);
}

/* The receives from `first` to `end` are in doubt, and compete for the sends between the certain
 * ones. */
static void
add_doubtful_stretch(SkewPairs *pairs, const SkewChannel *channel, SkewChannelSides sides,
                     const SkewMatch *matches, guint32 first, guint32 end, gboolean trust_lengths)
{
  guint32 first_send = first ? matches[first - 1].likeliest + 1 : 0,
          end_send = end < sides.n_receives ? matches[end].likeliest : sides.n_sends,
          next = first_send;
  g_autofree guint32 *send_of = g_new(guint32, end - first);

  for (guint32 i = first; i < end; i++) {
    /* Among matchings that are equally likely, two receives may have chosen differently. */
    gboolean is_free = matches[i].likeliest >= next && matches[i].likeliest < end_send;
    send_of[i - first] = is_free ? matches[i].likeliest - first_send : SKEW_NONE;
    next = is_free ? matches[i].likeliest + 1 : next;
    if (matches[i].earliest != SKEW_NONE && matches[i].earliest >= first_send)
      skew_vector_push(&pairs->bounds, (SkewMessage){sides.sends[matches[i].earliest].event,
                                                     sides.receives[i].event});
  }
  if (first_send < end_send)
    add_ambiguous(pairs, channel,
                  (SkewChannelSides){sides.sends + first_send, sides.receives + first,
                                     end_send - first_send, end - first},
                  send_of, trust_lengths, TRUE);
}

static void
pair_with_losses(SkewPairs *pairs, const SkewChannel *channel, SkewChannelSides sides)
{
  const SkewTrace *trace = pairs->trace;
  g_autofree SkewRecord *sends = dup_records(trace, sides.sends, sides.n_sends, SKEW_LOSS_SEND),
                        *receives =
                            dup_records(trace, sides.receives, sides.n_receives, SKEW_LOSS_RECEIVE);
  SkewSequences sequences = {sends,
                             receives,
                             sides.n_sends,
                             sides.n_receives,
                             1e9 / (double)trace->ticks_per_second,
                             trace->n_events,
                             .is_even = sides.n_sends == sides.n_receives && !channel->suspicion &&
                                        !pairs->loss_rate,
                             .loss_rate = pairs->loss_rate,
                             .trusts_clocks = channel->has_false_violations};

  if (is_cut_short(trace, channel->sender))
    sends[sides.n_sends].hole = SKEW_HOLE_OPEN;
  weigh_lengths(sides, &sequences);
  sequences.low -= sequences.trusts_clocks * (SKEW_MAX_FALSE_SHIFT - 1);
  sequences.is_even &= !sequences.low && !sequences.high;
  g_autofree SkewMatch *matches = skew_sequences_match(&sequences);
  for (guint32 first = 0, end = 0; first < sides.n_receives; first = end) {
    while (end < sides.n_receives && !matches[end].is_certain)
      end++;
    if (end > first)
      add_doubtful_stretch(pairs, channel, sides, matches, first, end, sequences.trusts_marks);
    else
      add_certain(pairs, &sides.sends[matches[first].likeliest], &sides.receives[end++]);
  }

  guint32 slip = skew_matches_find_slip(matches, sides.n_receives, sides.n_sends);
  if (slip != SKEW_NONE)
    report_slip(pairs, channel, sides.receives[slip].event);
}

void
skew_channel_pair(SkewChannel *channel, SkewPairs *pairs)
{
  if (!channel->sends.len || !channel->receives.len)
    return;

  SkewChannelSides sides = {channel->sends.at, channel->receives.at, channel->sends.len,
                            channel->receives.len};
  gboolean is_open = channel->doubtful || channel->suspicion >= SKEW_SUSPICION_CHANNEL;
  gboolean several_send = sort_by_thread(&channel->sends),
           several_receive = sort_by_thread(&channel->receives);

  if (several_send || several_receive) {
    guint32 n = MAX(sides.n_sends, sides.n_receives);
    g_autofree gboolean *cuts = new_cuts(n);
    if (several_send && skew_trace_owns_process(pairs->trace, channel->sender))
      merge_threads(pairs, &channel->sends, cuts);
    else if (several_send)
      merge_ghosts(pairs, &channel->sends, cuts);
    if (several_receive)
      merge_threads(pairs, &channel->receives, cuts);
    for (guint32 i = 1; i < n && !is_open; i++) {
      if (!cuts[i]) {
        pair_threads(pairs, channel, sides, cuts);
        return;
      }
    }
  }

  if (is_open) {
    g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
    skew_lengths_pair_in_order(sides, send_of);
    add_ambiguous(pairs, channel, sides, send_of, FALSE, TRUE);
    return;
  }
  if (pairs->trace->loses_records) {
    pair_with_losses(pairs, channel, sides);
    return;
  }
  for (guint32 i = 0; i < MIN(sides.n_sends, sides.n_receives); i++)
    add_certain(pairs, &sides.sends[i], &sides.receives[i]);
}
