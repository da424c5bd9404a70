#include "model/channel.h"

#include "model/lengths.h"

#include <glib/gi18n.h>

/* How far racing threads may shuffle a channel's order, when its records cannot be counted on. */
#define SHUFFLE_REACH 64

static int
compare_postings(const void *left, const void *right)
{
  const SkewEnd *a = left, *b = right;
  if (a->posted.location != b->posted.location)
    return SKEW_COMPARE(a->posted.location, b->posted.location);
  /* A multicast can name one target twice. */
  return a->posted.event != b->posted.event ? SKEW_COMPARE(a->posted.event, b->posted.event)
                                            : SKEW_COMPARE(a->message, b->message);
}

static int
compare_times(const void *left, const void *right)
{
  const SkewEnd *a = left, *b = right;
  return a->time != b->time ? SKEW_COMPARE(a->time, b->time) : compare_postings(a, b);
}

/* Sorts by thread, and each thread in posting order. Returns whether there are several. */
static gboolean
sort_by_thread(SkewEnds *ends)
{
  for (guint32 i = 1; i < ends->len; i++) {
    if (compare_postings(&ends->at[i - 1], &ends->at[i]) > 0) {
      skew_vector_sort(ends, compare_postings);
      break;
    }
  }
  return ends->at[0].posted.location != skew_vector_last(ends).posted.location;
}

/* The places that one thread's ends have in their side's order. */
typedef struct {
  guint32 location;
  SkewIndices places;
} Strand;

static guint32
find_first_unordered(const SkewEnds *ends, const Strand *strand, guint32 n_events_before)
{
  guint32 low = 0, high = strand->places.len;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    if (ends->at[strand->places.at[middle]].posted.event < n_events_before)
      low = middle + 1;
    else
      high = middle;
  }
  return low < strand->places.len ? strand->places.at[low] : ends->len;
}

/* Merges the threads of one side by their process's clock, and clears `cuts[n]` unless the first n
 * ends are bound to precede all the others. */
static void
merge_threads(SkewPairs *pairs, SkewEnds *ends, gboolean *cuts)
{
  SKEW_VECTOR(Strand) strands = {0};

  for (guint32 i = 0; i < ends->len; i++) {
    SkewEnd *end = &ends->at[i];
    end->time = skew_timing_get(pairs->trace->original, end->posted);
    if (i > 0 && end[-1].posted.location == end->posted.location)
      end->time = MAX(end->time, end[-1].time);
    else
      skew_vector_push(&strands, (Strand){end->posted.location});
  }
  skew_vector_sort(ends, compare_times);
  for (guint32 i = 0; i < ends->len; i++)
    for (guint32 s = 0; s < strands.len; s++)
      if (strands.at[s].location == ends->at[i].posted.location)
        skew_vector_push(&strands.at[s].places, i);

  if (!pairs->thread_order)
    pairs->thread_order = skew_thread_order_new(pairs->trace, pairs->causality);
  guint32 ordered = ends->len;
  for (guint32 i = ends->len; i-- > 0;) {
    SkewEventRef posted = ends->at[i].posted;
    for (guint32 s = 0; s < strands.len; s++) {
      if (strands.at[s].location == posted.location)
        continue;
      guint32 n_before =
          skew_thread_order_count_before(pairs->thread_order, posted, strands.at[s].location);
      guint32 first = find_first_unordered(ends, &strands.at[s], n_before);
      ordered = MIN(ordered, first);
    }
    cuts[i] &= ordered >= i;
  }

  for (guint32 s = 0; s < strands.len; s++)
    g_free(strands.at[s].places.at);
  g_free(strands.at);
}

static void
add_certain(SkewPairs *pairs, const SkewEnd *send, const SkewEnd *receive)
{
  *send->message = *receive->message = pairs->certain.len;
  skew_vector_push(&pairs->certain, (SkewMessage){send->event, receive->event});
}

/* An end follows those before it on its thread, and precedes those after it. */
static SkewOpenEnd *
new_open_ends(const SkewEnd *ends, guint32 n, gboolean lossy)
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
    open[i].last_place = n - (on_thread - open[i].first_place);
  }
  return open;
}

static void
add_ambiguous(SkewPairs *pairs, const SkewChannel *channel, SkewSides sides, const guint32 *send_of,
              gboolean trust_lengths, gboolean lossy)
{
  SkewCandidates *candidates = pairs->causality->candidates;
  g_autofree SkewOpenEnd *sends = new_open_ends(sides.sends, sides.n_sends, lossy);
  g_autofree SkewOpenEnd *receives = new_open_ends(sides.receives, sides.n_receives, lossy);
  guint32 first_send = candidates->sends.len, first_message = pairs->ambiguous.len;

  for (guint32 i = 0; i < sides.n_sends; i++)
    skew_vector_push(&candidates->sends, sends[i]);
  for (guint32 i = 0; i < sides.n_receives; i++) {
    if (send_of[i] == SKEW_NONE)
      continue;
    const SkewEnd *send = &sides.sends[send_of[i]], *receive = &sides.receives[i];
    *send->message = *receive->message = pairs->ambiguous.len | SKEW_AMBIGUOUS_BIT;
    skew_vector_push(&pairs->ambiguous, (SkewMessage){send->event, receive->event});
    skew_vector_push(&candidates->receives,
                     (SkewOpenReceive){receives[i], first_send, sides.n_sends, trust_lengths});
  }

  const SkewProcess *processes = pairs->trace->processes.at;
  skew_notices_add(&pairs->causality->notices,
                   channel->doubtful ? SKEW_NOTICE_CUT_CHANNEL
                   : lossy           ? SKEW_NOTICE_LOST_RECORDS
                                     : SKEW_NOTICE_CONCURRENT_MESSAGES,
                   pairs->ambiguous.len - first_message,
                   /* Translators: the names of two processes, and a number. */
                   _("from %s to %s with tag %u"), processes[channel->sender].name,
                   processes[channel->receiver].name, channel->tag);
}

static int
compare_arrivals(const void *left, const void *right)
{
  const SkewEnd *a = left, *b = right;
  if (a->time != b->time)
    return SKEW_COMPARE(a->time, b->time);
  return a->event.location != b->event.location ? SKEW_COMPARE(a->event.location, b->event.location)
                                                : SKEW_COMPARE(a->event.event, b->event.event);
}

/* Whatever the true pairing, k receives cannot complete before k sends have begun. */
static void
add_bounds(SkewPairs *pairs, SkewSides sides)
{
  g_autofree SkewEnd *arrivals = g_memdup2(sides.receives, sides.n_receives * sizeof *arrivals);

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
pair_race(SkewPairs *pairs, const SkewChannel *channel, SkewSides sides, guint32 *send_of)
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
mostly_fit(SkewSides sides, guint32 n_equal)
{
  return n_equal > MIN(sides.n_sends, sides.n_receives) / 2;
}

static void
pair_threads(SkewPairs *pairs, const SkewChannel *channel, SkewSides sides, const gboolean *cuts)
{
  g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
  guint32 n_equal = skew_lengths_pair_by_length(sides, SKEW_NONE - 1, send_of);

  /* One thread's missing tail lies in the middle of the channel, so even a cut file shifts pairs.
   */
  if (sides.n_receives > sides.n_sends || is_cut_short(pairs->trace, channel->sender) ||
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
                (SkewSides){sides.sends + first, sides.receives + first, end - first,
                            MIN(end, sides.n_receives) - first},
                send_of);
  }
}

/* Whether pairs that are shifted would have shown in the lengths. */
static gboolean
lengths_vary(const SkewEnd *ends, guint32 n)
{
  guint32 changes = 0;
  for (guint32 i = 1; i < n; i++)
    changes += ends[i].bytes != ends[i - 1].bytes;
  return changes > n / 2;
}

/* Returns FALSE, and does nothing, unless records seem lost from the middle of the channel. */
static gboolean
pair_with_losses(SkewPairs *pairs, const SkewChannel *channel, SkewSides sides)
{
  g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
  guint32 n_pairs = MIN(sides.n_sends, sides.n_receives);
  guint32 in_order = skew_lengths_pair_in_order(sides, send_of);
  gboolean shifted = FALSE;

  if (in_order < n_pairs) {
    /* Skipping finds some equal lengths in any garbage, so it must mend most of what was wrong. */
    guint32 skipping = skew_lengths_pair_skipping(sides, send_of);
    shifted = mostly_fit(sides, skipping) && (n_pairs - skipping) * 2 < n_pairs - in_order;
  }
  if (!shifted) {
    gboolean tail_lost = is_cut_short(pairs->trace, channel->sender) ||
                         (in_order == n_pairs && lengths_vary(sides.receives, sides.n_receives));
    if (sides.n_receives <= sides.n_sends || tail_lost)
      return FALSE;
    skew_lengths_pair_in_order(sides, send_of);
  }
  add_ambiguous(pairs, channel, sides, send_of, shifted, TRUE);
  return TRUE;
}

void
skew_channel_pair(SkewChannel *channel, SkewPairs *pairs)
{
  if (!channel->sends.len || !channel->receives.len)
    return;

  SkewSides sides = {channel->sends.at, channel->receives.at, channel->sends.len,
                     channel->receives.len};
  gboolean several_send = sort_by_thread(&channel->sends),
           several_receive = sort_by_thread(&channel->receives);

  if (several_send || several_receive) {
    guint32 n = MAX(sides.n_sends, sides.n_receives);
    g_autofree gboolean *cuts = g_new(gboolean, n + 1);
    for (guint32 i = 0; i <= n; i++)
      cuts[i] = TRUE;
    if (several_send)
      merge_threads(pairs, &channel->sends, cuts);
    if (several_receive)
      merge_threads(pairs, &channel->receives, cuts);
    for (guint32 i = 1; i < n && !channel->doubtful; i++) {
      if (!cuts[i]) {
        pair_threads(pairs, channel, sides, cuts);
        return;
      }
    }
  }

  if (channel->doubtful) {
    g_autofree guint32 *send_of = g_new(guint32, sides.n_receives);
    skew_lengths_pair_in_order(sides, send_of);
    add_ambiguous(pairs, channel, sides, send_of, FALSE, TRUE);
    return;
  }
  if (pairs->trace->loses_records && pair_with_losses(pairs, channel, sides))
    return;
  for (guint32 i = 0; i < MIN(sides.n_sends, sides.n_receives); i++)
    add_certain(pairs, &sides.sends[i], &sides.receives[i]);
}
