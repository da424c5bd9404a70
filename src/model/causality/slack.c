#include "model/causality/slack.h"

#include "base/parallel.h"
#include "model/causality/waiting.h"

#define N_PIECES 64
/* Less than this is not worth a thread. */
#define MANY_CONSTRAINTS 50000

typedef struct {
  const SkewTiming *timing;
  const SkewCausality *causality;
  SkewMinima minima;
  guint32 n_pieces;
} Inspection;

static gboolean
is_spaced(const gint64 *times, guint32 n_events, gint64 spacing)
{
  gboolean spaced = TRUE;
  for (guint32 event = 1; event < n_events; event++)
    spaced &= times[event] - times[event - 1] >= spacing;
  return spaced;
}

static gboolean
collective_has_slack(const Inspection *inspection, guint32 collective)
{
  const SkewCausality *causality = inspection->causality;
  gint64 delay = skew_operation_is_of_threads(causality->collectives.at[collective].operation)
                     ? 0
                     : inspection->minima.delay;

  for (SkewWaiters at = skew_waiters(causality, collective, inspection->timing);
       skew_waiters_next(&at);)
    if (skew_waiters_get_slack(&at) < delay)
      return FALSE;
  return TRUE;
}

static gboolean
inspect_piece(guint32 piece, gpointer data, GError **error)
{
  const Inspection *inspection = data;
  const SkewTiming *timing = inspection->timing;
  const SkewCausality *causality = inspection->causality;
  guint64 first = piece, end = first + 1, n = inspection->n_pieces;

  for (guint64 i = first * causality->n_links / n; i < end * causality->n_links / n; i++)
    if (skew_causality_get_delay(causality, i, timing) < inspection->minima.delay)
      return FALSE;
  for (guint64 i = first * causality->collectives.len / n; i < end * causality->collectives.len / n;
       i++)
    if (!collective_has_slack(inspection, i))
      return FALSE;
  for (guint64 i = first * timing->n_locations / n; i < end * timing->n_locations / n; i++)
    if (skew_subdomain_owns(causality->subdomain, i) &&
        !is_spaced(timing->times[i], timing->n_events[i], inspection->minima.spacing))
      return FALSE;
  return TRUE;
}

gboolean
skew_timing_has_slack(const SkewTiming *timing, const SkewCausality *causality, SkewMinima minima)
{
  Inspection inspection = {
      timing, causality, minima,
      causality->n_links + causality->members.len < MANY_CONSTRAINTS ? 1 : N_PIECES};
  return !skew_exchange_any(
      skew_subdomain_get_exchange(causality->subdomain),
      !skew_parallel_for(inspection.n_pieces, inspect_piece, &inspection, NULL));
}
