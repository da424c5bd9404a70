#include "model/causality/matching.h"

#include "model/causality/collectives.h"
#include "model/causality/false-violations.h"
#include "model/causality/pairing.h"
#include "model/causality/violations.h"

#include <glib/gi18n.h>

/* Each round deals with the circles that the last one left. */
#define MAX_ROUNDS 16

static SkewCausality *
match(const SkewTrace *trace, const SkewSuspects *suspects, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewCausality) causality = skew_causality_new_empty(trace);
  guint64 work = 0;
  for (guint32 i = 0; i < trace->locations.len; i++)
    work += trace->locations.at[i].calls.len + trace->locations.at[i].sends.len;
  skew_progress_begin(progress, _("Pairing messages"), work);

  /* Collectives come first: those among threads tell which messages were concurrent. */
  if (!skew_match_collectives(causality, trace, suspects, progress, error) ||
      !skew_pair_messages(causality, trace, suspects, progress, error))
    return NULL;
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

/* Losses are blamed for violations only if they can explain them all, and are not far more than
 * those that show. */
SkewCausality *
skew_causality_new(const SkewTrace *trace, SkewProgress *progress, GError **error)
{
  g_auto(SkewSuspects) suspects = {0};
  g_autoptr(SkewCausality) first = match_without_cycles(trace, &suspects, progress, error);

  if (!first || !skew_suspect_false_violations(&suspects, trace, first))
    return g_steal_pointer(&first);
  g_autoptr(SkewCausality) second = match_without_cycles(trace, &suspects, progress, error);
  if (!second)
    return NULL;
  SkewCheck check = skew_check(trace, second, trace->original);
  gboolean is_modest = second->n_unmatched_receives <=
                       first->n_unmatched_receives + 2 * (guint64)first->n_silent_losses;
  return is_modest && skew_check_is_consistent(&check) ? g_steal_pointer(&second)
                                                       : g_steal_pointer(&first);
}
