#include "model/causality/coverage.h"

#include "model/causality/item.h"

/* An empty call of a kind that the recorder does record had MPI_PROC_NULL for its peer. If it lost
 * a message instead, the send is unmatched, and counts. */
static guint32
count_lost_receives(const SkewTrace *trace, guint32 index)
{
  const SkewLocation *location = &trace->locations.at[index];
  guint32 n = 0;

  for (guint32 i = 0; i < location->losses[SKEW_LOSS_RECEIVE].len; i++) {
    guint32 event = location->losses[SKEW_LOSS_RECEIVE].at[i];
    SkewItem call =
        event && event < location->kinds.len && location->kinds.at[event] != SKEW_EVENT_REQUEST
            ? skew_item_of_innermost(trace, (SkewEventRef){index, event - 1})
            : SKEW_NO_ITEM;
    n += !call.kind || !trace->regions.at[skew_item_get_slice(call, trace)->region].is_recorded;
  }
  return n;
}

guint
skew_causality_get_checked_percent(const SkewCausality *causality, const SkewTrace *trace)
{
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  gint64 n_calls = 0, n_lost_calls = 0, n_lost_receives = 0;

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    if (!skew_operation_is_of_threads(collective->operation) &&
        collective->operation != SKEW_OPERATION_OTHER)
      n_calls += collective->n_members;
  }
  for (guint32 i = 0; i < trace->locations.len; i++) {
    if (!skew_subdomain_owns(trace->subdomain, i))
      continue;
    n_lost_calls += trace->locations.at[i].losses[SKEW_LOSS_COLLECTIVE].len;
    n_lost_receives += count_lost_receives(trace, i);
  }
  n_calls = skew_exchange_sum(exchange, n_calls);
  n_lost_calls = skew_exchange_sum(exchange, n_lost_calls);
  n_lost_receives = skew_exchange_sum(exchange, n_lost_receives);
  guint64 total = n_calls + n_lost_calls + causality->n_unmatched_calls +
                  causality->totals.messages + causality->n_unmatched_receives +
                  MAX(causality->n_unmatched_sends, (guint64)n_lost_receives) +
                  (trace->notices.count[SKEW_NOTICE_UNKNOWN_PEER] + 1) / 2;
  return total ? MIN(100 * (n_calls + causality->totals.links) / total, 100)
               : 100 * (trace->processes.len <= 1);
}
