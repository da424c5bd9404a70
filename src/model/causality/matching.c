#include "model/causality/matching.h"

#include "model/causality/collectives.h"
#include "model/causality/dealing.h"
#include "model/causality/false-violations.h"
#include "model/causality/ghosts.h"
#include "model/causality/pairing.h"
#include "model/causality/violations.h"

#include <glib/gi18n.h>

/* Each round deals with the circles that the last one left. */
#define MAX_ROUNDS 16
#define MAX_REMATCHES 2

static SkewCausality *
match(const SkewTrace *trace, const SkewSuspects *suspects, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCausality) causality = skew_causality_new_empty(trace);
  guint64 work = 0;
  SKEW_FOR_EACH (location, &trace->locations)
    work += (guint64)skew_location_count_calls(location) + location->sends.len;
  skew_progress_begin(progress, _("Pairing messages"), work);

  /* Collectives come first: those among threads tell which messages were concurrent. */
  if (!skew_match_collectives(causality, trace, suspects, progress, error) ||
      !skew_pair_messages(causality, trace, suspects, progress, error))
    return NULL;
  causality->totals = (__typeof__(causality->totals)){
      causality->n_messages,      causality->n_ambiguous, causality->n_links,
      causality->collectives.len, causality->n_handovers, causality->members.len};
  skew_exchange_reduce(skew_trace_get_exchange(trace), (gint64 *)&causality->totals,
                       sizeof causality->totals / sizeof(gint64), SKEW_REDUCE_SUM);
  return g_steal_pointer(&causality);
}

static SkewCausality *
match_without_cycles(const SkewTrace *trace, SkewSuspects *suspects, SkewProgress *progress,
                     GError **error)
{
  for (int round = 1;; round++) {
    g_autoptr(SkewCausality) causality = match(trace, suspects, progress, error);
    gboolean has_cycles = FALSE;
    if (!causality ||
        !skew_suspects_add_cycles(suspects, trace, causality, &has_cycles, progress, error))
      return NULL;
    if (!has_cycles || round == MAX_ROUNDS)
      return g_steal_pointer(&causality);
  }
}

/* Losses are blamed for violations only if they can explain them all, and either are likely or not
 * far more than those that show. Mending one channel may uncover the next. */
static SkewCausality *
match_with_doubts(const SkewTrace *trace, SkewSuspects *suspects, SkewProgress *progress,
                  GError **error)
{
  g_autoptr(SkewCausality) first = match_without_cycles(trace, suspects, progress, error),
                           last = skew_causality_ref(first);
  SkewSuspectedLosses losses = SKEW_LOSSES_LIKELY;

  for (int round = 0; last && round < MAX_REMATCHES; round++) {
    SkewSuspectedLosses more = skew_suspect_false_violations(suspects, trace, last);
    if ((losses = MIN(losses, more)) == SKEW_LOSSES_UNLIKELY)
      break;
    skew_causality_unref(last);
    if (!(last = match_without_cycles(trace, suspects, progress, error)))
      return NULL;
    SkewCheck check = skew_check(trace, last, trace->original);
    if (skew_check_is_consistent(&check) &&
        (losses == SKEW_LOSSES_LIKELY ||
         last->n_unmatched_receives <=
             first->n_unmatched_receives + 2 * (guint64)first->n_silent_losses))
      return g_steal_pointer(&last);
  }
  return g_steal_pointer(&first);
}

SkewCausality *
skew_causality_new(const SkewTrace *trace, SkewProgress *progress, GError **error)
{
  g_auto(SkewSuspects) suspects = {0};
  return match_with_doubts(trace, &suspects, progress, error);
}

/* The fit takes a message's length from its send only then. */
static gboolean
has_receives_without_length(const SkewTrace *trace)
{
  SKEW_FOR_EACH (location, &trace->locations)
    SKEW_FOR_EACH (transfer, &location->receives.transfers)
      if (transfer->bytes == SKEW_UNKNOWN_BYTES)
        return TRUE;
  return FALSE;
}

static void
keep_first(SkewEndpoints *endpoints)
{
  SkewEndpoints first = {.location = endpoints->location};

  if (endpoints->len)
    skew_endpoints_append(&first, skew_endpoints_get(endpoints, 0));
  skew_endpoints_replace(endpoints, first);
}

/* The first send and the first calls still tell a location's common start, and that it is not
 * silent. The fit asks for the endings of large sends. */
static void
drop_matched_records(SkewTrace *trace, SkewCausality *causality)
{
  gboolean needs_sends = has_receives_without_length(trace);

  for (guint32 i = 0; i < trace->locations.len; i++) {
    SkewLocation *location = &trace->locations.at[i];
    if (!trace->is_lean && skew_subdomain_owns(trace->subdomain, i))
      continue;
    SkewCallCursor cursor = skew_walk_all_calls(trace, i);
    SkewCalls first = {0};
    for (SkewCall call; skew_call_cursor_next(&cursor, &call) &&
                        (!first.len || call.entry < skew_vector_last(&first).exit);)
      skew_vector_push(&first, call);
    skew_replace_all_calls(trace, i, first);
    g_free(location->thread_calls.bytes.at);
    location->thread_calls = (SkewPackedCalls){0};
    g_clear_pointer(&causality->pairing[i].of_send, g_free);
    if (!needs_sends && !skew_endpoints_get_reach(&location->sends))
      keep_first(&location->sends);
  }
}

void
skew_match_drop_endpoints(SkewTrace *trace, SkewCausality *causality)
{
  for (guint32 i = 0; i < trace->locations.len; i++) {
    g_clear_pointer(&causality->pairing[i].of_receive, g_free);
    keep_first(&trace->locations.at[i].sends);
    keep_first(&trace->locations.at[i].receives);
  }
}

/* A communicator that falls under suspicion may have been split, and then all begins again. */
SkewCausality *
skew_match_trace(SkewTrace *trace, gboolean defers_cycles, SkewProgress *progress, GError **error)
{
  g_autofree gboolean *must_be_whole = g_new0(gboolean, trace->communicators.len + 1);

  for (;;) {
    g_auto(SkewSuspects) suspects = {.defers_cycles = defers_cycles};
    g_autoptr(SkewCausality) causality =
        !trace->subdomain || skew_ghosts_fill(trace, must_be_whole, progress, error)
            ? match_with_doubts(trace, &suspects, progress, error)
            : NULL;
    gboolean is_final = TRUE;
    for (guint32 i = 0; causality && trace->subdomain && i < trace->communicators.len; i++) {
      if (!must_be_whole[i] && skew_suspects_get_series(&suspects, i, SKEW_OPERATION_BARRIER)) {
        must_be_whole[i] = TRUE;
        is_final = FALSE;
      }
    }
    if (is_final && causality)
      drop_matched_records(trace, causality);
    if (is_final)
      return g_steal_pointer(&causality);
  }
}
