#include "model/causality/violations.h"

#include "base/parallel.h"
#include "base/spill.h"
#include "model/causality/waiting.h"

#include <glib/gi18n.h>

/* The links and the collectives are each dealt out in this many pieces, if they are so many that
 * the work outlasts the start of a thread. */
#define N_PIECES 64
#define MIN_SHARED_CONSTRAINTS 50000
#define PREFETCH_LINKS 32
#define LINKS_PER_BLOCK 1024
/* So many receivers are taken in step. With their senders, their times still fit in a cache. */
#define RECEIVERS_IN_STEP 8

/* Gets a constraint that falls short of its minimum delay, and by how much its effect is early.
 * Returns whether to go on. */
typedef gboolean Visitor(SkewViolation violation, gint64 ticks, gpointer data);

typedef struct {
  guint32 receivers, index;
  float phase; /* of its first receive, in that location's events */
} Block;

SKEW_DEFINE_ORDER(compare_blocks, Block, SKEW_BY(receivers), SKEW_BY(phase), SKEW_BY(index))

typedef struct {
  const SkewCausality *causality;
  const SkewTiming *timing;
  gint64 min_delay;
  Visitor *visit;
  char *data; /* for each block of links, and then for each piece of the collectives */
  gsize size; /* of each */
  guint32 n_pieces;
  const Block *blocks;
} Walk;

static guint32
count_blocks(const SkewCausality *causality)
{
  return (guint32)(((guint64)causality->n_links + LINKS_PER_BLOCK - 1) / LINKS_PER_BLOCK);
}

/* Links lie channel by channel, so in their own order each channel would read two whole columns. */
static Block *
new_blocks(const SkewCausality *causality, const SkewTiming *timing)
{
  guint32 n = count_blocks(causality);
  Block *blocks = g_new(Block, n + 1);

  for (guint32 i = 0; i < n; i++) {
    SkewEventRef receive = causality->links[(gsize)i * LINKS_PER_BLOCK].receive;
    skew_spill_keep_pace(i);
    blocks[i] = (Block){receive.location / RECEIVERS_IN_STEP, i,
                        (float)receive.event / (float)timing->n_events[receive.location]};
  }
  qsort(blocks, n, sizeof *blocks, compare_blocks);
  return blocks;
}

static guint32
get_piece_start(const Walk *walk, guint32 count, guint32 piece)
{
  return (guint64)count * piece / walk->n_pieces;
}

/* They skip through two columns too far for the processor to guess. */
static gboolean
walk_links(const Walk *walk, guint32 block, gpointer data)
{
  const SkewMessage *links = walk->causality->links;
  guint32 first = block * LINKS_PER_BLOCK,
          end = first + MIN(walk->causality->n_links - first, LINKS_PER_BLOCK);
  gint64 min_delay = walk->min_delay;

  for (guint32 i = first; i < end;) {
    SkewTimeCursor sends = skew_time_cursor(walk->timing, links[i].send.location),
                   receives = skew_time_cursor(walk->timing, links[i].receive.location);
    for (; i < end && links[i].send.location == sends.location &&
           links[i].receive.location == receives.location;
         i++) {
      const SkewMessage *later = &links[i + MIN(PREFETCH_LINKS, end - 1 - i)];
      __builtin_prefetch(sends.column + later->send.event);
      __builtin_prefetch(receives.column + later->receive.event);
      skew_spill_keep_pace(i);
      gint64 delay = skew_time_cursor_get(&receives, links[i].receive.event) -
                     skew_time_cursor_get(&sends, links[i].send.event);
      if (delay < min_delay &&
          !walk->visit((SkewViolation){links[i].send, links[i].receive, SKEW_NONE}, -delay, data))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
walk_collectives(const Walk *walk, guint32 piece, gpointer data)
{
  const SkewCausality *causality = walk->causality;
  guint32 first = get_piece_start(walk, causality->collectives.len, piece),
          end = get_piece_start(walk, causality->collectives.len, piece + 1),
          n_cursors = walk->timing->recorded && first < end ? causality->n_locations : 0;
  g_autofree SkewTimeCursor *cursors = g_new0(SkewTimeCursor, n_cursors);

  for (guint32 i = 0; i < n_cursors; i++)
    cursors[i] = skew_time_cursor(walk->timing, i);
  for (guint32 i = first; i < end; i++) {
    gint64 min_delay =
        skew_operation_is_of_threads(causality->collectives.at[i].operation) ? 0 : walk->min_delay;
    skew_spill_keep_pace(i);
    for (SkewWaiters at = skew_waiters(causality, i, walk->timing, cursors);
         skew_waiters_next(&at);) {
      gint64 delay = skew_waiters_get_slack(&at);
      if (delay < min_delay && !walk->visit((SkewViolation){{at.latest->location, at.latest->entry},
                                                            {at.member->location, at.member->exit},
                                                            i},
                                            -delay, data))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
walk_piece(guint32 piece, gpointer data, GError **error)
{
  const Walk *walk = data;
  guint32 n = count_blocks(walk->causality);

  for (guint32 i = get_piece_start(walk, n, piece); i < get_piece_start(walk, n, piece + 1); i++)
    if (!walk_links(walk, walk->blocks[i].index, walk->data + walk->blocks[i].index * walk->size))
      return FALSE;
  return walk_collectives(walk, piece, walk->data + (n + piece) * walk->size);
}

static gboolean
walk_all(Walk walk)
{
  g_autofree Block *blocks = new_blocks(walk.causality, walk.timing);

  walk.blocks = blocks;
  walk.n_pieces =
      walk.causality->n_links + walk.causality->members.len < MIN_SHARED_CONSTRAINTS ? 1 : N_PIECES;
  return skew_parallel_for(walk.n_pieces, walk_piece, &walk, NULL);
}

static gboolean
stop(SkewViolation violation, gint64 ticks, gpointer data)
{
  return FALSE;
}

gboolean
skew_timing_has_slack(const SkewTiming *timing, const SkewCausality *causality, SkewMinima minima)
{
  gboolean has_slack = TRUE;

  for (guint32 i = 0; i < timing->n_locations; i++)
    has_slack &= !skew_subdomain_owns(causality->subdomain, i) ||
                 timing->summaries[i].least_interval >= minima.spacing;
  has_slack = has_slack && walk_all((Walk){causality, timing, minima.delay, stop, (char[1]){0}});
  return !skew_exchange_any(skew_subdomain_get_exchange(causality->subdomain), !has_slack);
}

typedef struct {
  SkewViolations list;
  gssize *room; /* that all lists share */
} Found;

static gboolean
add_to_list(SkewViolation violation, gint64 ticks, gpointer data)
{
  Found *found = data;
  skew_vector_push(&found->list, violation);
  return !found->room || g_atomic_pointer_add(found->room, -1) > 0;
}

static SkewViolations *
list_violations(const SkewCausality *causality, const SkewTiming *timing, gint64 min_delay,
                gssize *room)
{
  guint32 n = count_blocks(causality) + N_PIECES;
  g_autofree Found *found = g_new(Found, n);

  for (guint32 piece = 0; piece < n; piece++)
    found[piece] = (Found){{0}, room};
  SkewViolations *violations =
      walk_all((Walk){causality, timing, min_delay, add_to_list, (char *)found, sizeof *found})
          ? g_new0(SkewViolations, 1)
          : NULL;
  for (guint32 piece = 0; piece < n; piece++) {
    for (guint32 i = 0; violations && i < found[piece].list.len; i++)
      skew_vector_push(violations, found[piece].list.at[i]);
    g_free(found[piece].list.at);
  }
  return violations;
}

SkewViolations *
skew_violations_new(const SkewCausality *causality, const SkewTiming *timing)
{
  return list_violations(causality, timing, 0, NULL);
}

SkewViolations *
skew_violations_new_at_most(const SkewCausality *causality, const SkewTiming *timing,
                            gint64 min_delay, guint32 most)
{
  return list_violations(causality, timing, min_delay, &(gssize){most});
}

void
skew_violations_free(SkewViolations *violations)
{
  g_free(violations->at);
  g_free(violations);
}

SkewViolationKind
skew_violation_get_kind(const SkewViolation *violation, const SkewCausality *causality)
{
  if (violation->collective == SKEW_NONE)
    return SKEW_VIOLATION_MESSAGE;
  return skew_operation_is_handover(causality->collectives.at[violation->collective].operation)
             ? SKEW_VIOLATION_HANDOVER
             : SKEW_VIOLATION_COLLECTIVE;
}

const char *
skew_violation_kind_get_name(SkewViolationKind kind)
{
  static const char *const names[] = {N_("message"), N_("collective"), N_("hand-over")};
  return names[kind];
}

typedef struct {
  guint64 count;
  gint64 largest;
  __int128 total;
  char apart[96]; /* from the next one's cache line, which another thread writes */
} Tally;

static gboolean
add_to_tally(SkewViolation violation, gint64 ticks, gpointer data)
{
  Tally *tally = data;
  tally->count++;
  tally->largest = MAX(tally->largest, ticks);
  tally->total += ticks;
  return TRUE;
}

static void
merge_tally(Tally *tally, const Tally *more)
{
  *tally = (Tally){tally->count + more->count, MAX(tally->largest, more->largest),
                   tally->total + more->total};
}

SkewCheck
skew_check(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *timing)
{
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  guint32 n_blocks = count_blocks(causality);
  g_autofree Tally *of_piece = g_new0(Tally, n_blocks + N_PIECES);
  /* Each has those of links, and then those of collectives. */
  Tally tallies[2] = {0};
  SKEW_VECTOR(Tally) of_rank = {g_new0(Tally, 2), 2, 2};
  gint64 backward_steps = 0;

  walk_all((Walk){causality, timing, 0, add_to_tally, (char *)of_piece, sizeof(Tally)});
  for (guint32 i = 0; i < n_blocks + N_PIECES; i++)
    merge_tally(&of_rank.at[i >= n_blocks], &of_piece[i]);
  skew_exchange_gather(exchange, &of_rank);
  for (guint32 i = 0; i < of_rank.len; i++)
    merge_tally(&tallies[i % 2], &of_rank.at[i]);
  g_free(of_rank.at);
  for (guint32 i = 0; i < timing->n_locations; i++)
    backward_steps +=
        skew_subdomain_owns(causality->subdomain, i) ? timing->summaries[i].n_steps_back : 0;

  return (SkewCheck){
      .message_violations = tallies[0].count,
      .max_violation_ns = skew_trace_to_ns(trace, tallies[0].largest),
      .mean_violation_ns =
          skew_trace_to_ns(trace, (gint64)(tallies[0].total / MAX(tallies[0].count, 1))),
      .collective_violations = tallies[1].count,
      .max_collective_violation_ns = skew_trace_to_ns(trace, tallies[1].largest),
      .backward_steps = skew_exchange_sum(exchange, backward_steps),
  };
}

gboolean
skew_check_is_consistent(const SkewCheck *check)
{
  return !check->message_violations && !check->collective_violations && !check->backward_steps;
}
