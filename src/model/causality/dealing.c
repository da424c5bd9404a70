#include "model/causality/dealing.h"

#include "base/hash.h"
#include "model/causality/holes.h"

/* A *series* is a communicator's collectives, or else its one-sided synchronizations. */
typedef struct {
  gint64 n_calls, n_members, n_holed;
} Sums;

/* The largest among the members. Each is beside its complement, which tells the smallest. */
typedef struct {
  gint64 history[2], rank[2];
  gint64 has_threads; /* several of one process call */
} Extremes;

/* Of the location that is being gone through. */
typedef struct {
  guint32 location, n_calls;
  guint64 history; /* a hash of its operations */
} Tally;

typedef struct {
  guint64 start;  /* among all calls that are dealt out */
  guint64 stride; /* from one collective to the next; 0 keeps them together */
  guint32 rank;   /* that has all members, and keeps it; or SKEW_NONE */
} Deal;

struct SkewDealing {
  const SkewTrace *trace;
  guint64 n_dealt;
  Deal *deals;    /* [series] */
  Tally *tallies; /* [series] */
};

static guint32
get_series(const SkewCall *call)
{
  return 2 * call->communicator + (call->operation == SKEW_OPERATION_ONE_SIDED);
}

static void
include(gint64 extremes[2], gint64 value)
{
  extremes[0] = MAX(extremes[0], value);
  extremes[1] = MAX(extremes[1], ~value);
}

static void
survey_location(SkewDealing *dealing, guint32 index, Sums *sums, Extremes *extremes)
{
  const SkewTrace *trace = dealing->trace;
  const SkewLocation *location = &trace->locations.at[index];
  const SkewProcess *process = &trace->processes.at[location->process];
  SkewIndices used = {0};

  SKEW_FOR_EACH (call, &location->calls) {
    if (skew_operation_is_of_threads(call->operation))
      continue;
    Tally *tally = &dealing->tallies[get_series(call)];
    if (tally->location != index) {
      extremes[get_series(call)].has_threads |=
          tally->location != SKEW_NONE && tally->location >= process->first_location;
      *tally = (Tally){index};
      skew_vector_push(&used, get_series(call));
    }
    tally->history = skew_hash_append(tally->history, call->operation);
    tally->n_calls++;
  }
  gboolean has_holes = used.len && skew_process_has_holes(trace, process, SKEW_LOSS_COLLECTIVE);
  SKEW_FOR_EACH (series, &used) {
    sums[*series].n_calls += dealing->tallies[*series].n_calls;
    sums[*series].n_members++;
    sums[*series].n_holed += has_holes;
    include(extremes[*series].history, (gint64)dealing->tallies[*series].history);
    include(extremes[*series].rank, trace->subdomain->exchange->rank);
  }
  g_free(used.at);
}

SkewDealing *
skew_dealing_new(const SkewTrace *trace, const gboolean *must_be_whole)
{
  const SkewSubdomain *subdomain = trace->subdomain;
  guint32 n = 2 * trace->communicators.len;
  SkewDealing *dealing = g_new(SkewDealing, 1);
  g_autofree Sums *sums = g_new0(Sums, n + 1);
  g_autofree Extremes *extremes = g_new0(Extremes, n + 1);

  *dealing = (SkewDealing){trace, 0, g_new0(Deal, n + 1), g_new0(Tally, n + 1)};
  for (guint32 i = 0; i < n; i++) {
    dealing->tallies[i].location = SKEW_NONE;
    extremes[i] = (Extremes){{G_MININT64, G_MININT64}, {G_MININT64, G_MININT64}};
  }
  for (guint32 i = subdomain->first; i < subdomain->end; i++)
    survey_location(dealing, i, sums, extremes);
  skew_exchange_reduce(subdomain->exchange, (gint64 *)sums,
                       n * (sizeof *sums / sizeof sums->n_calls), SKEW_REDUCE_SUM);
  skew_exchange_reduce(subdomain->exchange, (gint64 *)extremes,
                       n * (sizeof *extremes / sizeof sums->n_calls), SKEW_REDUCE_MAX);

  for (guint32 i = 0; i < n; i++) {
    const Extremes *of = &extremes[i];
    gboolean is_plain = i % 2 == 0 && !must_be_whole[i / 2] && of->history[0] == ~of->history[1] &&
                        !of->has_threads && sums[i].n_holed <= 1,
             stays = is_plain && of->rank[0] == ~of->rank[1];
    dealing->deals[i] =
        (Deal){dealing->n_dealt, is_plain ? sums[i].n_members : 0, stays ? of->rank[0] : SKEW_NONE};
    dealing->n_dealt += stays ? 0 : sums[i].n_calls;
    dealing->tallies[i].location = SKEW_NONE;
  }
  return dealing;
}

void
skew_dealing_free(SkewDealing *dealing)
{
  g_free(dealing->deals);
  g_free(dealing->tallies);
  g_free(dealing);
}

static guint32
find_holder(const SkewDealing *dealing, guint32 series, guint32 number)
{
  const Deal *deal = &dealing->deals[series];
  return deal->rank != SKEW_NONE
             ? deal->rank
             : MIN(deal->start + number * deal->stride, dealing->n_dealt) *
                   dealing->trace->subdomain->exchange->n_ranks / MAX(dealing->n_dealt, 1);
}

guint32 *
skew_dealing_dup_holders(SkewDealing *dealing, guint32 index)
{
  const SkewLocation *location = &dealing->trace->locations.at[index];
  guint32 *holders = g_new0(guint32, location->calls.len + 1);

  for (guint32 i = 0; i < location->calls.len; i++) {
    const SkewCall *call = &location->calls.at[i];
    holders[i] = dealing->trace->subdomain->exchange->rank;
    if (skew_operation_is_of_threads(call->operation))
      continue;
    Tally *tally = &dealing->tallies[get_series(call)];
    if (tally->location != index)
      *tally = (Tally){index};
    holders[i] = find_holder(dealing, get_series(call), tally->n_calls++);
  }
  return holders;
}

guint32
skew_dealing_get_first_number(const SkewDealing *dealing, guint32 communicator)
{
  guint32 rank = dealing->trace->subdomain->exchange->rank;
  return SKEW_BISECT(k, 0, G_MAXINT32, find_holder(dealing, 2 * communicator, k) < rank);
}

typedef struct {
  const guint32 *holders;
  guint32 rank;
} Holding;

static gboolean
is_held(const SkewCall *call, guint32 index, gconstpointer data)
{
  const Holding *holding = data;
  return holding->holders[index] == holding->rank;
}

static SkewPackedCalls *
get_dealt_calls(const SkewTrace *trace, guint32 index)
{
  return &trace->subdomain->dealt_calls[index - trace->subdomain->first];
}

void
skew_put_away_dealt_calls(SkewTrace *trace, guint32 index, const guint32 *holders)
{
  *get_dealt_calls(trace, index) =
      skew_calls_put_away(&trace->locations.at[index].calls, is_held,
                          &(Holding){holders, trace->subdomain->exchange->rank});
}

SkewCallCursor
skew_walk_all_calls(const SkewTrace *trace, guint32 index)
{
  SkewCallCursor cursor = {trace->locations.at[index].calls};

  if (trace->subdomain && skew_subdomain_owns(trace->subdomain, index))
    cursor.packed = *get_dealt_calls(trace, index);
  return cursor;
}

void
skew_replace_all_calls(SkewTrace *trace, guint32 index, SkewCalls calls)
{
  g_free(trace->locations.at[index].calls.at);
  trace->locations.at[index].calls = calls;
  if (trace->subdomain && skew_subdomain_owns(trace->subdomain, index)) {
    g_free(get_dealt_calls(trace, index)->bytes.at);
    *get_dealt_calls(trace, index) = (SkewPackedCalls){0};
  }
}
