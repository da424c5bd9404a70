#include "sync/fit/checking.h"

#include "base/parallel.h"
#include "base/spill.h"
#include "model/causality/waiting.h"

#define N_PIECES 64
/* Less than this is done before a thread has started. */
#define MANY_BOUNDS 100000

typedef struct {
  const SkewCurves *curves;
  const SkewCausality *causality;
  const SkewTiming *recorded;
  guint32 n_pieces;
  SkewViolatedBounds found[N_PIECES];
} Checker;

/* `segments` holds the last one of each location. */
static inline gint64
align(const Checker *checker, SkewSegment *segments, SkewEventRef event)
{
  SkewSegment *segment = &segments[event.location];
  gint64 time = skew_timing_get(checker->recorded, event);

  event = skew_subdomain_find_original(checker->causality->subdomain, event);
  if (G_UNLIKELY(!skew_segment_holds(segment, event.event, time)))
    *segment = skew_curves_find_segment(checker->curves, event, time);
  return skew_segment_align(segment, time);
}

static void
check_links(Checker *checker, guint64 piece, SkewSegment *segments)
{
  const SkewCausality *causality = checker->causality;
  guint32 end = (piece + 1) * causality->n_links / checker->n_pieces;

  for (guint32 i = piece * causality->n_links / checker->n_pieces; i < end; i++) {
    const SkewMessage *link = &causality->links[i];
    skew_spill_keep_pace(i);
    skew_causality_prefetch(causality, i, checker->recorded);
    gint64 early = align(checker, segments, link->send) - align(checker, segments, link->receive);
    if (early > 0)
      skew_vector_push(&checker->found[piece],
                       (SkewViolatedBound){{link->send, link->receive, SKEW_NONE}, early});
  }
}

/* The members stand in as one location, whose events are their entries and exits. */
static void
check_collectives(Checker *checker, guint64 piece, SkewSegment *segments)
{
  const SkewCausality *causality = checker->causality;
  guint32 end = (piece + 1) * causality->collectives.len / checker->n_pieces;
  SKEW_VECTOR(SkewMember) copies = {0};
  SKEW_VECTOR(gint64) times = {0};
  SkewTiming aligned = {.n_locations = 1, .times = &times.at};

  for (guint32 i = piece * causality->collectives.len / checker->n_pieces; i < end; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    skew_spill_keep_pace(i);
    copies.len = times.len = 0;
    for (const SkewMember *member = members; member < members + collective->n_members; member++) {
      __builtin_prefetch(&checker->recorded->times[member->location][member->entry] + 16);
      skew_vector_push(&copies, (SkewMember){0, times.len, times.len + 1, member->role});
      skew_vector_push(&times,
                       align(checker, segments, (SkewEventRef){member->location, member->entry}));
      skew_vector_push(&times,
                       align(checker, segments, (SkewEventRef){member->location, member->exit}));
    }
    for (SkewWaiters at = skew_waiters_among(
             copies.at, copies.len, collective->operation == SKEW_OPERATION_SCAN, &aligned);
         skew_waiters_next(&at);) {
      if (skew_waiters_get_slack(&at) >= 0)
        continue;
      const SkewMember *cause = &members[at.latest - copies.at],
                       *effect = &members[at.member - copies.at];
      skew_vector_push(&checker->found[piece],
                       (SkewViolatedBound){
                           {{cause->location, cause->entry}, {effect->location, effect->exit}, i},
                           -skew_waiters_get_slack(&at)});
    }
  }
  g_free(copies.at);
  g_free(times.at);
}

static gboolean
check_piece(guint32 piece, gpointer data, GError **error)
{
  Checker *checker = data;
  g_autofree SkewSegment *segments = g_new0(SkewSegment, checker->recorded->n_locations + 1);

  check_links(checker, piece, segments);
  check_collectives(checker, piece, segments);
  return TRUE;
}

SkewViolatedBounds
skew_curves_check(const SkewCurves *curves, const SkewCausality *causality,
                  const SkewTiming *recorded)
{
  Checker checker = {curves, causality, recorded,
                     causality->n_links + causality->members.len < MANY_BOUNDS ? 1 : N_PIECES};
  SkewViolatedBounds all = {0};

  skew_parallel_for(checker.n_pieces, check_piece, &checker, NULL);
  for (guint32 piece = 0; piece < checker.n_pieces; piece++) {
    SKEW_FOR_EACH (bound, &checker.found[piece])
      skew_vector_push(&all, *bound);
    g_free(checker.found[piece].at);
  }
  return all;
}
