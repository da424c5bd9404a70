/* Pairs the sends and receives of each two ranks. A message bounds the clocks only on one side,
 * which any shift could satisfy, so it takes a label that both ends share: the profiler's step, or
 * else the last collective of all ranks before it. */
#include "import/kineto/matching.h"

#include "base/order.h"
#include "base/quantile.h"

#include <math.h>

/* Where a peer's number may be that within a smaller group, so many ends must pair off as it is. */
#define MIN_PAIRED_SHARE 0.9

typedef struct {
  guint32 ranks[2]; /* the lower process, and the higher */
  guint32 channel;  /* twice the sender's side, plus the end's own */
  guint32 tag, group;
  SkewKinetoCommunication *end;
  gboolean is_doubtful;
} End;

typedef SKEW_VECTOR(End) Ends;

typedef enum {
  LABELS_NONE, /* all ends have the same */
  LABELS_STEPS,
  LABELS_SUSPECT_STEPS,   /* since some ranks count differently */
  LABELS_CONFIRMED_STEPS, /* by the collectives of all ranks */
  LABELS_COLLECTIVES
} Labels;

SKEW_DEFINE_ORDER(compare_channels, End, SKEW_BY(ranks[0]), SKEW_BY(ranks[1]), SKEW_BY(tag),
                  SKEW_BY(group), SKEW_BY(channel))

static int
compare_ends(const void *a, const void *b)
{
  int order = compare_channels(a, b);
  return order ? order : SKEW_COMPARE(((const End *)a)->end, ((const End *)b)->end);
}

SKEW_DEFINE_ORDER(compare_pairs, SkewKinetoPair, SKEW_BY(ends[0]->start), SKEW_BY(ends[0]))

/* The rank that an end names. Without its group, that is taken to be the world. */
static guint32
find_peer(const SkewKinetoProfile *profile, const SkewKinetoCommunication *end,
          gboolean *is_doubtful)
{
  *is_doubtful = FALSE;
  for (guint32 i = 0; i < profile->distribution.groups.len && !end->is_peer_global; i++) {
    const SkewProcessGroup *group = &profile->distribution.groups.at[i];
    guint32 rank = end->peer < group->ranks.len ? group->ranks.at[end->peer] : SKEW_NONE;
    if (!g_strcmp0(group->name, end->group)) {
      *is_doubtful = FALSE;
      return rank;
    }
    *is_doubtful |= rank != SKEW_NONE && rank != end->peer && rank != profile->distribution.rank;
  }
  return end->peer;
}

/* That of the first communicator which all ranks are in, or SKEW_NONE. */
static guint32
find_world(const SkewKinetoRun *run)
{
  g_autofree guint32 *n_ranks = g_new0(guint32, run->communicators.len + 1);

  for (guint32 i = 0; i < run->n_profiles; i++)
    SKEW_FOR_EACH (collective, &run->profiles[i].communications)
      if (collective->communicator != SKEW_NONE && n_ranks[collective->communicator] == i)
        n_ranks[collective->communicator]++;
  for (guint32 i = 0; i < run->communicators.len; i++)
    if (n_ranks[i] == run->n_profiles)
      return i;
  return SKEW_NONE;
}

static gboolean
have_steps(const SkewKinetoRun *run)
{
  for (guint32 i = 0; i < run->n_profiles; i++)
    SKEW_FOR_EACH (communication, &run->profiles[i].communications)
      if (communication->step != SKEW_NO_LABEL)
        return TRUE;
  return FALSE;
}

static Labels
list_ends(const SkewKinetoRun *run, Ends *ends)
{
  guint32 world = find_world(run);
  gboolean has_steps = have_steps(run) && (!run->has_other_steps || world == SKEW_NONE);

  for (guint32 i = 0; i < run->n_profiles; i++) {
    gint64 label = world == SKEW_NONE ? 0 : SKEW_NO_LABEL;
    SKEW_FOR_EACH (end, &run->profiles[i].communications) {
      gboolean is_send = end->action == SKEW_KINETO_SEND, is_doubtful;
      if (world != SKEW_NONE && end->communicator == world)
        label = end->instance;
      guint32 peer = is_send || end->action == SKEW_KINETO_RECEIVE
                         ? skew_index_map_get(&run->of_rank,
                                              find_peer(&run->profiles[i], end, &is_doubtful), 0)
                         : SKEW_NONE;
      if (peer == SKEW_NONE || peer == i)
        continue;
      end->step = has_steps ? end->step : label;
      end->role = is_send ? SKEW_ROLE_GIVES : SKEW_ROLE_WAITS;
      end->peer = peer;
      skew_vector_push(ends, (End){{MIN(i, peer), MAX(i, peer)},
                                   2 * (is_send == (i > peer)) + (i > peer),
                                   end->tag,
                                   end->group ? g_str_hash(end->group) : 0,
                                   end,
                                   is_doubtful});
    }
  }
  skew_vector_sort(ends, compare_ends);
  if (world == SKEW_NONE)
    return !has_steps ? LABELS_NONE : run->has_other_steps ? LABELS_SUSPECT_STEPS : LABELS_STEPS;
  return has_steps ? LABELS_CONFIRMED_STEPS : LABELS_COLLECTIVES;
}

/* Returns the end of the channel. */
static const End *
pair_channel(const End *first, const End *end, gint64 renumbering, SkewKinetoPairs *pairs)
{
  SkewKinetoSeries sides[2] = {0};
  const End *at = first;

  for (; at < end && at->tag == first->tag && at->group == first->group &&
         at->channel / 2 == first->channel / 2;
       at++)
    skew_vector_push(&sides[at->channel % 2], at->end);
  skew_kineto_pair_by_step(&sides[0], &sides[1], renumbering, pairs);
  g_free(sides[0].at);
  g_free(sides[1].at);
  return at;
}

static void
pair_channels(gconstpointer data, gint64 renumbering, SkewKinetoPairs *pairs)
{
  const Ends *ends = data;

  for (const End *at = ends->at; at < ends->at + ends->len;)
    at = pair_channel(at, ends->at + ends->len, renumbering, pairs);
  skew_vector_sort(pairs, compare_pairs);
}

/* The usual time from one message of a channel to the next, or else that over them all. No
 * iteration is shorter. */
static double
measure_interval(Ends ends, const SkewKinetoPairs *pairs)
{
  SkewNumbers gaps = {0};

  for (const End *at = ends.at + 1; at < ends.at + ends.len; at++)
    if (!compare_channels(at - 1, at))
      skew_vector_push(&gaps, (double)(at->end->start - at[-1].end->start));
  return skew_numbers_take_quantile(
      &gaps, 0.5, (double)(skew_vector_last(pairs).ends[0]->start - pairs->at->ends[0]->start));
}

static int
get_sender(const SkewKinetoPair *pair)
{
  return pair->ends[1]->action == SKEW_KINETO_SEND;
}

/* From the start of one pair's send to the end of another's receive, each on its own clock. */
static double
measure_delay(const SkewKinetoPair *sent, const SkewKinetoPair *received)
{
  return (double)(received->ends[!get_sender(sent)]->end - sent->ends[get_sender(sent)]->start);
}

/* Whether messages without labels are the same ones in both windows. Windows that are an iteration
 * apart would need distant clocks. And where each receive belongs to the next send, its message
 * merely looks slow, so on each channel one must arrive before the next is sent. */
static gboolean
need_no_labels(Ends ends, const SkewKinetoPairs *pairs, gboolean share_host)
{
  double fastest[2] = {INFINITY, INFINITY}, interval = measure_interval(ends, pairs);
  SkewKinetoPairs own = {0};
  gboolean fit = !skew_kineto_count_jumps(pairs) &&
                 skew_kineto_fit_within(
                     pairs, fmin(interval / 2, share_host ? SKEW_KINETO_HOST_ERROR : INFINITY));

  SKEW_FOR_EACH (pair, pairs)
    fastest[get_sender(pair)] = fmin(fastest[get_sender(pair)], measure_delay(pair, pair));
  for (const End *at = ends.at; at < ends.at + ends.len && fit; own.len = 0) {
    at = pair_channel(at, ends.at + ends.len, 0, &own);
    double least = own.len == 1 ? measure_delay(own.at, own.at) - interval / 2 : INFINITY;
    for (guint32 i = 1; i < own.len; i++)
      least = fmin(least, measure_delay(&own.at[i], &own.at[i - 1]));
    /* The way back takes the clocks out of it. */
    fit = !own.len || least + fastest[!get_sender(own.at)] < 0;
  }
  g_free(own.at);
  return fit;
}

/* Adds the pairs of two ranks, unless their clocks speak against them. */
static void
pair_ranks(Ends ends, Labels labels, gboolean share_host, SkewKinetoPairs *all)
{
  SkewKinetoPairs pairs = {0};
  guint32 n_sent = 0;

  pair_channels(&ends, 0, &pairs);
  if ((labels == LABELS_STEPS || labels == LABELS_SUSPECT_STEPS) &&
      skew_kineto_may_be_renumbered(&pairs, pair_channels, &ends, labels == LABELS_SUSPECT_STEPS))
    pairs.len = 0;
  SKEW_FOR_EACH (pair, &pairs)
    n_sent += pair->ends[0]->action == SKEW_KINETO_SEND;
  gboolean goes_both_ways = n_sent && n_sent < pairs.len;
  if (labels == LABELS_NONE ? goes_both_ways && need_no_labels(ends, &pairs, share_host)
                            : skew_kineto_is_plausible(&pairs) &&
                                  (goes_both_ways || !share_host ||
                                   skew_kineto_fit_within(&pairs, SKEW_KINETO_HOST_ERROR)))
    SKEW_FOR_EACH (pair, &pairs)
      skew_vector_push(all, *pair);
  g_free(pairs.at);
}

void
skew_kineto_match_messages(SkewKinetoRun *run)
{
  SkewKinetoPairs pairs = {0};
  Ends ends = {0};
  Labels labels = list_ends(run, &ends);
  gboolean is_doubtful = FALSE;

  for (guint32 first = 0, end = 0; first < ends.len; first = end) {
    for (; end < ends.len && ends.at[end].ranks[0] == ends.at[first].ranks[0] &&
           ends.at[end].ranks[1] == ends.at[first].ranks[1];
         end++)
      is_doubtful |= ends.at[end].is_doubtful;
    pair_ranks((Ends){ends.at + first, end - first}, labels,
               skew_kineto_share_host(&run->profiles[ends.at[first].ranks[0]],
                                      &run->profiles[ends.at[first].ranks[1]]),
               &pairs);
  }
  for (guint32 i = 0;
       i < pairs.len && (!is_doubtful || 2.0 * pairs.len >= MIN_PAIRED_SHARE * ends.len); i++) {
    SkewKinetoCommunication **pair = pairs.at[i].ends;
    pair[0]->instance = pair[1]->instance = i;
    pair[0]->bytes = pair[1]->bytes = MAX(pair[0]->bytes, pair[1]->bytes);
  }
  g_free(pairs.at);
  g_free(ends.at);
}
