#include "sync/fit/gathering.h"

#include "base/index-map.h"
#include "base/parallel.h"
#include "base/spill.h"
#include "sync/sampling.h"

#include <math.h>

SkewObservation
skew_observe(const SkewGatherer *gatherer, SkewEventRef cause, SkewEventRef effect)
{
  const SkewTrace *trace = gatherer->trace;
  gboolean is_local = trace->processes.at[trace->locations.at[cause.location].process].host ==
                      trace->processes.at[trace->locations.at[effect.location].process].host;

  return (SkewObservation){
      {skew_subdomain_find_original(trace->subdomain, cause),
       skew_subdomain_find_original(trace->subdomain, effect)},
      {skew_timing_get(trace->original, cause), skew_timing_get(trace->original, effect)},
      .call = SKEW_NONE,
      .latency_class = is_local ? SKEW_CLASS_LOCAL : SKEW_CLASS_REMOTE,
      .is_of_kernel = trace->locations.at[effect.location].kind == SKEW_LOCATION_ACCELERATOR};
}

SkewNearness
skew_find_nearness(const SkewGatherer *gatherer, SkewEventRef event)
{
  const SkewCurve *curve = &gatherer->curves->at[gatherer->curves->clock_of[event.location]];
  SkewNearness nearness = SKEW_NEAR_NO_STEP;
  if (!curve->steps.len)
    return nearness;

  SkewEventRef original = skew_subdomain_find_original(gatherer->trace->subdomain, event);
  gint64 position = skew_curves_get_position(gatherer->curves, original,
                                             skew_timing_get(gatherer->trace->original, event));
  guint32 n = skew_curves_count_steps(gatherer->curves, original);
  for (guint32 i = MAX(n, 1) - 1; i < MIN(n + 1, curve->steps.len); i++) {
    const SkewStep *step = &curve->steps.at[i];
    gint64 distance = i < n ? position - step->latest : step->earliest - position;
    SkewCrossing crossing = step->crossings[gatherer->curves->index_of[event.location]];
    if (step->overlap && distance / 2 <= step->overlap && crossing.kind == SKEW_CROSSING_HIDDEN &&
        fabs((double)original.event - crossing.event) < gatherer->parameters->max_votes)
      return SKEW_NEAR_OVERLAP;
    nearness = distance <= 0 ? SKEW_NEAR_STEP : nearness;
  }
  return nearness;
}

static void
gather_starts(const SkewGatherer *gatherer, SkewObservations *all, double *widest)
{
  SkewEventRef first = {0, SKEW_NONE};

  for (guint32 clock = 0; clock < gatherer->curves->n_clocks; clock++) {
    const SkewIndices *locations = &gatherer->curves->at[clock].locations;
    SkewEventRef start = {0, SKEW_NONE};
    SKEW_FOR_EACH (at, locations)
      if (start.event == SKEW_NONE)
        start = (SkewEventRef){*at, skew_trace_find_common_start(gatherer->trace, *at)};
    first = first.event == SKEW_NONE ? start : first;
    *widest = start.event == SKEW_NONE ? INFINITY : *widest;
    if (start.event == SKEW_NONE || start.location == first.location)
      continue;
    SkewObservation seen = skew_observe(gatherer, first, start);
    seen.latency_class = SKEW_CLASS_START;
    seen.waited = TRUE;
    skew_vector_push(all, seen);
    *widest = fmax(*widest, fabs(skew_observation_get_delay(&seen)));
  }
}

/* Shares the observations that the fit can afford between messages and collectives. Returns the
 * stride of the latter. */
static guint32
plan_thinning(SkewGatherer *gatherer)
{
  const SkewFitParameters *parameters = gatherer->parameters;
  const SkewCurves *curves = gatherer->curves;
  SkewExchange *exchange = skew_trace_get_exchange(gatherer->trace);
  guint64 n_links = gatherer->causality->totals.links, n_members = 0, n_pairs = 0;
  double least = parameters->clock_observations * curves->n_clocks, wanted = least;

  SKEW_FOR_EACH (collective, &gatherer->causality->collectives) {
    SkewOperation operation = collective->operation;
    guint64 n_stars =
        operation >= SKEW_OPERATION_BROADCAST && operation <= SKEW_OPERATION_REDUCE ? 1 : 2;
    n_members +=
        skew_joins_processes(collective) * n_stars * MIN(collective->n_members, curves->n_clocks);
  }
  n_members = skew_exchange_sum(exchange, (gint64)n_members);
  for (const SkewCurve *curve = curves->at; curve < curves->at + curves->n_clocks; curve++) {
    wanted += (double)MAX(curve->end - curve->start, 0) / parameters->observation_period;
    gatherer->has_steps |= curve->steps.len > 0;
  }
  guint64 budget = (guint64)CLAMP(wanted, parameters->min_observations,
                                  fmax(parameters->max_observations, least));
  /* Once it has to be thinned, a short run on a few clocks gains nothing from so many. */
  if (n_links + n_members > budget)
    budget = (guint64)fmin((double)budget, parameters->max_surplus * wanted);
  guint64 for_messages = budget - MIN(n_members, budget / 2),
          for_members = budget - MIN(n_links, for_messages);

  for (guint32 i = 0; n_links > for_messages && i < gatherer->trace->locations.len; i++) {
    const SkewLocation *location = &gatherer->trace->locations.at[i];
    g_auto(SkewIndexMap) peers = {0};
    SKEW_FOR_EACH (route, &location->routes)
      skew_index_map_insert(&peers, route->peer, 0);
    n_pairs += MIN(peers.n_used, location->receives.len);
  }
  n_pairs = skew_exchange_sum(exchange, (gint64)n_pairs) + 1;
  gatherer->n_windows = n_links > for_messages ? MAX(for_messages / n_pairs, 2) : 0;
  gatherer->stride =
      MAX(MIN((guint64)parameters->pair_observations * n_pairs, n_links) / for_messages, 1);
  return n_members ? (n_members + for_members - 1) / for_members : 1;
}

SkewEvidence
skew_gather(SkewGatherer gatherer)
{
  const SkewCausality *causality = gatherer.causality;
  SkewExchange *exchange = skew_trace_get_exchange(gatherer.trace);
  g_autofree SkewObservations *found = gatherer.found =
      g_new0(SkewObservations, causality->n_locations);
  guint32 collective_stride = plan_thinning(&gatherer);
  SkewEvidence evidence = {.is_thinned = gatherer.n_windows || collective_stride > 1};
  SkewObservations *all = &evidence.observations;

  skew_parallel_for(causality->n_locations, skew_gather_messages, &gatherer, NULL);
  for (guint32 i = 0; i < causality->n_locations; i++) {
    for (guint32 j = 0; j < found[i].len; j++) {
      if (found[i].at[j].call != SKEW_NONE)
        found[i].at[j].call = j - found[i].at[j].call;
      skew_vector_push(all, found[i].at[j]);
    }
    g_free(found[i].at);
  }
  /* Meanwhile a call counts back from each of its messages. */
  skew_exchange_gather(exchange, all);
  for (guint32 i = 0; i < all->len; i++) {
    if (all->at[i].call == SKEW_NONE)
      continue;
    evidence.lacks_calls |= gatherer.n_windows && !gatherer.has_fit &&
                            all->at[i].call >= gatherer.parameters->call_peers;
    all->at[i].call = i - all->at[i].call;
  }

  /* What holds for ambiguous messages under every pairing follows the certain ones. */
  double surplus =
      (double)(causality->totals.links - causality->totals.messages + causality->totals.ambiguous) /
      gatherer.parameters->min_observations;
  SkewObservations bounds = {0};
  for (guint32 i = causality->n_messages - causality->n_ambiguous; i < causality->n_links; i++) {
    skew_spill_keep_pace(i);
    if (skew_sampling_takes_link(causality, i, (guint32)surplus + 1))
      skew_vector_push(
          &bounds, skew_observe(&gatherer, causality->links[i].send, causality->links[i].receive));
  }
  skew_exchange_gather(exchange, &bounds);
  SKEW_FOR_EACH (seen, &bounds)
    skew_vector_push(all, *seen);
  g_free(bounds.at);
  skew_gather_collectives(&gatherer, collective_stride, all);
  skew_gather_devices(&gatherer, all);
  SKEW_FOR_EACH (seen, all)
    evidence.worst_violation = MAX(evidence.worst_violation, -skew_observation_get_delay(seen));
  gather_starts(&gatherer, all, &evidence.widest_start);
  return evidence;
}
