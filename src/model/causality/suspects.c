#include "model/causality/suspects.h"

#include "model/causality/cycles.h"
#include "model/causality/schedule.h"
#include "model/causality/violations.h"

typedef struct {
  guint64 major, minor;
} Key;
typedef SKEW_VECTOR(Key) Keys;

static Key
get_channel_key(guint32 sender, guint32 receiver, guint32 communicator, guint32 tag)
{
  return (Key){(guint64)sender << 32 | receiver, (guint64)communicator << 32 | tag};
}

static Key
get_series_key(guint32 communicator, SkewOperation operation)
{
  return get_channel_key(SKEW_NONE, skew_operation_is_of_threads(operation), communicator,
                         skew_operation_is_numbered(operation) ? operation : 0);
}

static SkewSuspicion
get_suspicion(const SkewSuspects *suspects, Key key)
{
  return skew_index_map_get(&suspects->levels, key.major, key.minor) + 1;
}

SkewSuspicion
skew_suspects_get_channel(const SkewSuspects *suspects, guint32 sender, guint32 receiver,
                          guint32 communicator, guint32 tag)
{
  return get_suspicion(suspects, get_channel_key(sender, receiver, communicator, tag));
}

SkewSuspicion
skew_suspects_get_series(const SkewSuspects *suspects, guint32 communicator,
                         SkewOperation operation)
{
  return get_suspicion(suspects, get_series_key(communicator, operation));
}

static Key
get_link_key(const SkewTrace *trace, const SkewMessage *link)
{
  SkewEnvelope envelope = skew_message_get_envelope(link, trace);
  return get_channel_key(trace->locations.at[link->send.location].process,
                         trace->locations.at[link->receive.location].process, envelope.communicator,
                         envelope.tag);
}

void
skew_suspects_add_false_violations(SkewSuspects *suspects, const SkewTrace *trace,
                                   const SkewMessage *const *links, guint32 n)
{
  Keys keys = {0};
  for (guint32 i = 0; i < n; i++)
    skew_vector_push(&keys, get_link_key(trace, links[i]));
  skew_exchange_gather(skew_trace_get_exchange(trace), &keys);
  SKEW_FOR_EACH (key, &keys)
    *skew_index_map_insert(&suspects->violated, key->major, key->minor) = TRUE;
  g_free(keys.at);
}

gboolean
skew_suspects_has_false_violation(const SkewSuspects *suspects, guint32 sender, guint32 receiver,
                                  guint32 communicator, guint32 tag)
{
  Key key = get_channel_key(sender, receiver, communicator, tag);
  return skew_index_map_get(&suspects->violated, key.major, key.minor) != SKEW_NONE;
}

void
skew_suspects_clear(SkewSuspects *suspects)
{
  skew_index_map_clear(&suspects->levels);
  skew_index_map_clear(&suspects->violated);
}

static Key
get_key(const SkewTrace *trace, const SkewCausality *causality, const SkewSchedule *schedule,
        SkewSchedulePoint point)
{
  if (point.kind == SKEW_POINT_EXIT) {
    const SkewCollective *collective =
        &causality->collectives.at[skew_membership_find(schedule->membership, point.index)];
    return get_series_key(collective->communicator, collective->operation);
  }
  return get_link_key(trace, &causality->links[point.index]);
}

static gboolean
may_have_cycles(const SkewTrace *trace, const SkewCausality *causality)
{
  if (!trace->loses_records)
    return FALSE;
  if (causality->totals.links == causality->totals.messages - causality->totals.ambiguous)
    return trace->subdomain || skew_causality_has_cycle(causality, trace);
  /* On a circle, a cause is stamped after its effect, or at the same tick of a coarse clock. */
  return !skew_timing_has_slack(trace->original, causality, (SkewMinima){.delay = 1});
}

gboolean
skew_suspects_add_cycles(SkewSuspects *suspects, const SkewTrace *trace,
                         const SkewCausality *causality, gboolean *has_grown,
                         SkewProgress *progress, GError **error)
{
  *has_grown = FALSE;
  if ((suspects->defers_cycles && !causality->n_unmatched_sends &&
       !causality->n_unmatched_receives && !causality->n_unmatched_calls &&
       !causality->totals.ambiguous && !suspects->levels.n_used &&
       !skew_notices_have(&causality->notices, TRUE)) ||
      !may_have_cycles(trace, causality))
    return TRUE;

  SkewDeadlocks deadlocks = {0};
  g_auto(SkewIndexMap) seen = {0};
  g_autoptr(SkewSchedule) schedule = skew_schedule_new_lenient(
      (SkewLineMap){trace->original->n_events}, causality, TRUE, &deadlocks, progress, error);
  Keys keys = {0};
  for (guint32 i = 0; schedule && i < deadlocks.len; i++)
    skew_vector_push(&keys, get_key(trace, causality, schedule, deadlocks.at[i].point));
  if (schedule)
    skew_exchange_gather(skew_trace_get_exchange(trace), &keys);
  for (guint32 i = 0; i < keys.len; i++) {
    Key key = keys.at[i];
    if (++*skew_index_map_insert(&seen, key.major, key.minor) == 0 &&
        get_suspicion(suspects, key) < SKEW_SUSPICION_ALL) {
      ++*skew_index_map_insert(&suspects->levels, key.major, key.minor);
      *has_grown = TRUE;
    }
  }
  g_free(deadlocks.at);
  g_free(keys.at);
  return schedule != NULL;
}
