#include "model/causality/violations.h"

#include "base/parallel.h"
#include "base/spill.h"
#include "model/causality/waiting.h"

#include <glib/gi18n.h>

/* The links, the collectives and the locations are each dealt out in this many pieces. */
#define N_PIECES 64
/* Less than this is done before a thread has started. */
#define MIN_SHARED_EVENTS 100000

typedef void Visitor(SkewViolation violation, gint64 ticks, gpointer data);

static guint32
get_piece_start(guint32 count, guint32 piece)
{
  return (guint64)count * piece / N_PIECES;
}

static inline void
visit_links(const SkewCausality *causality, const SkewTiming *timing, guint32 piece, Visitor *visit,
            gpointer data)
{
  guint32 end = get_piece_start(causality->n_links, piece + 1);
  for (guint32 i = get_piece_start(causality->n_links, piece); i < end; i++) {
    const SkewMessage *link = &causality->links[i];
    gint64 early = -skew_causality_get_delay(causality, i, timing);
    skew_spill_keep_pace(i);
    if (early > 0)
      visit((SkewViolation){link->send, link->receive, SKEW_NONE}, early, data);
  }
}

static inline void
visit_collectives(const SkewCausality *causality, const SkewTiming *timing, guint32 piece,
                  Visitor *visit, gpointer data)
{
  guint32 end = get_piece_start(causality->collectives.len, piece + 1);
  for (guint32 i = get_piece_start(causality->collectives.len, piece); i < end; i++) {
    skew_spill_keep_pace(i);
    for (SkewWaiters at = skew_waiters(causality, i, timing); skew_waiters_next(&at);) {
      if (skew_waiters_get_slack(&at) < 0)
        visit((SkewViolation){{at.latest->location, at.latest->entry},
                              {at.member->location, at.member->exit},
                              i},
              -skew_waiters_get_slack(&at), data);
    }
  }
}

static void
add_to_list(SkewViolation violation, gint64 ticks, gpointer data)
{
  skew_vector_push((SkewViolations *)data, violation);
}

typedef struct {
  const SkewCausality *causality;
  const SkewTiming *timing;
  SkewViolations found[2 * N_PIECES]; /* of the links, and then of the collectives */
} Listing;

static gboolean
list_piece(guint32 piece, gpointer data, GError **error)
{
  Listing *listing = data;

  visit_links(listing->causality, listing->timing, piece, add_to_list, &listing->found[piece]);
  visit_collectives(listing->causality, listing->timing, piece, add_to_list,
                    &listing->found[N_PIECES + piece]);
  return TRUE;
}

SkewViolations *
skew_violations_new(const SkewCausality *causality, const SkewTiming *timing)
{
  SkewViolations *violations = g_new0(SkewViolations, 1);
  Listing listing = {causality, timing};

  skew_parallel_for_at_most(1 + (causality->n_links + causality->members.len) / MIN_SHARED_EVENTS,
                            N_PIECES, list_piece, &listing, NULL);
  for (guint32 piece = 0; piece < 2 * N_PIECES; piece++) {
    SKEW_FOR_EACH (violation, &listing.found[piece])
      skew_vector_push(violations, *violation);
    g_free(listing.found[piece].at);
  }
  return violations;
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
} Tally;

static void
add_to_tally(SkewViolation violation, gint64 ticks, gpointer data)
{
  Tally *tally = data;
  tally->count++;
  tally->largest = MAX(tally->largest, ticks);
  tally->total += ticks;
}

typedef struct {
  Tally tallies[2]; /* of links, and of collectives */
  guint64 backward_steps;
} Findings;

typedef struct {
  const SkewCausality *causality;
  const SkewTiming *timing;
  SKEW_VECTOR(Findings) of_piece;
} Checking;

static gboolean
check_piece(guint32 piece, gpointer data, GError **error)
{
  Checking *checking = data;
  const SkewTiming *timing = checking->timing;
  Tally links = {0}, collectives = {0};
  guint64 steps = 0;

  visit_links(checking->causality, timing, piece, add_to_tally, &links);
  visit_collectives(checking->causality, timing, piece, add_to_tally, &collectives);
  for (guint32 location = get_piece_start(timing->n_locations, piece);
       location < get_piece_start(timing->n_locations, piece + 1); location++)
    if (skew_subdomain_owns(checking->causality->subdomain, location))
      steps += timing->summaries[location].n_steps_back;
  checking->of_piece.at[piece] = (Findings){{links, collectives}, steps};
  return TRUE;
}

SkewCheck
skew_check(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *timing)
{
  Tally tallies[2] = {0};
  Checking checking = {causality, timing, {g_new0(Findings, N_PIECES), N_PIECES}};
  guint64 backward_steps = 0;

  skew_parallel_for_at_most(trace->n_events < MIN_SHARED_EVENTS ? 1 : N_PIECES, N_PIECES,
                            check_piece, &checking, NULL);
  skew_exchange_gather(skew_trace_get_exchange(trace), &checking.of_piece);
  SKEW_FOR_EACH (findings, &checking.of_piece) {
    backward_steps += findings->backward_steps;
    for (int kind = 0; kind < 2; kind++) {
      const Tally *more = &findings->tallies[kind];
      tallies[kind].count += more->count;
      tallies[kind].largest = MAX(tallies[kind].largest, more->largest);
      tallies[kind].total += more->total;
    }
  }

  g_free(checking.of_piece.at);
  return (SkewCheck){
      .message_violations = tallies[0].count,
      .max_violation_ns = skew_trace_to_ns(trace, tallies[0].largest),
      .mean_violation_ns =
          skew_trace_to_ns(trace, (gint64)(tallies[0].total / MAX(tallies[0].count, 1))),
      .collective_violations = tallies[1].count,
      .max_collective_violation_ns = skew_trace_to_ns(trace, tallies[1].largest),
      .backward_steps = backward_steps,
  };
}

gboolean
skew_check_is_consistent(const SkewCheck *check)
{
  return !check->message_violations && !check->collective_violations && !check->backward_steps;
}
