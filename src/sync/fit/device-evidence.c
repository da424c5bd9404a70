#include "sync/fit/gathering.h"

#include "base/index-map.h"

gboolean
skew_find_device_order(const SkewCausality *causality, const SkewCollective *collective,
                       SkewEventRef *cause, SkewEventRef *effect)
{
  if (collective->n_members != 2 || (collective->operation != SKEW_OPERATION_LAUNCH &&
                                     collective->operation != SKEW_OPERATION_DEVICE_SYNC))
    return FALSE;

  const SkewMember *members = &causality->members.at[collective->first_member];
  guint giver = !(members->role & SKEW_ROLE_GIVES);

  *cause = (SkewEventRef){members[giver].location, members[giver].entry};
  *effect = (SkewEventRef){members[!giver].location, members[!giver].exit};
  return TRUE;
}

/* Nothing shows whether a kernel has waited for its launch or for another stream. But a GPU lies as
 * near its process as it may, and so at the bounds that it violates: those count as tight. */
void
skew_gather_devices(const SkewGatherer *gatherer, SkewObservations *all)
{
  const SkewCurves *curves = gatherer->curves;
  g_auto(SkewIndexMap) fastest = {0};
  SkewEventRef cause, effect;

  SKEW_FOR_EACH (collective, &gatherer->causality->collectives) {
    if (!skew_find_device_order(gatherer->causality, collective, &cause, &effect) ||
        curves->clock_of[cause.location] == curves->clock_of[effect.location])
      continue;

    SkewObservation seen = skew_observe(gatherer, cause, effect);
    const SkewCurve *curve = &curves->at[curves->clock_of[cause.location]];
    double share =
        (double)(seen.times[0] - curve->start) / (double)MAX(curve->end - curve->start, 1);
    guint32 *index = skew_index_map_insert(
        &fastest,
        (guint64)curves->clock_of[cause.location] << 32 | curves->clock_of[effect.location],
        (guint64)(CLAMP(share, 0, 1) * gatherer->parameters->clock_observations));

    seen.waited = skew_observation_get_delay(&seen) < 0;
    if (*index == SKEW_NONE) {
      *index = all->len;
      skew_vector_push(all, seen);
    } else if (skew_observation_get_delay(&seen) < skew_observation_get_delay(&all->at[*index])) {
      all->at[*index] = seen;
    }
  }
}
