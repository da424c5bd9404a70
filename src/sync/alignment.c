#include "sync/alignment.h"

#include "base/duration.h"
#include "model/causality/violations.h"
#include "sync/fit/parameters.h"
#include "sync/sharing.h"

#define MAX_NAMED_CONTRADICTIONS 8

static void
move_process(const SkewTrace *trace, SkewAlignedTimes *aligned, guint32 index, __int128 ticks,
             gboolean by_hand)
{
  const SkewProcess *process = &trace->processes.at[index];

  for (guint32 i = 0; i < process->n_locations; i++)
    aligned->locations[process->first_location + i] =
        (SkewAlignedLocation){ticks, .by_hand = by_hand};
}

/* Kaira's weak synchronization. A process's threads share its clock, so they move together. */
static void
align_starts(const SkewTrace *trace, SkewAlignedTimes *aligned)
{
  const SkewTiming *recorded = trace->original;

  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    gint64 start = G_MAXINT64;

    for (guint32 location = process->first_location;
         location < process->first_location + process->n_locations; location++)
      if (recorded->n_events[location])
        start = MIN(start, recorded->times[location][0]);
    move_process(trace, aligned, i, (__int128)recorded->start - start, FALSE);
  }
}

static void
shift_by_hand(const SkewTrace *trace, const SkewSettings *settings, SkewAlignedTimes *aligned)
{
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewShift *shift = skew_find_shift(trace, settings, i);
    if (shift)
      move_process(trace, aligned, i, skew_ns_to_ticks(shift->ns, trace->ticks_per_second), TRUE);
  }
}

SKEW_DEFINE_ORDER(compare_contradictions, SkewContradiction, SKEW_BY_FALLING(early_ns),
                  SKEW_BY(effect.location), SKEW_BY(effect.event), SKEW_BY(cause.location),
                  SKEW_BY(cause.event))

static void
keep_worst(SkewClocks *clocks)
{
  skew_vector_sort(&clocks->contradictions, compare_contradictions);
  clocks->contradictions.len = MIN(clocks->contradictions.len, MAX_NAMED_CONTRADICTIONS);
  skew_vector_trim(&clocks->contradictions);
}

static void
name_contradictions(const SkewTrace *trace, const SkewCausality *causality,
                    const SkewTiming *timing, SkewClocks *clocks)
{
  g_autoptr(SkewViolations) violations = skew_violations_new(causality, timing);
  double resolution = skew_fit_parameters_get_default(trace->ticks_per_second).default_latency + 1;

  for (guint32 i = 0; i < violations->len; i++) {
    const SkewViolation *violation = &violations->at[i];
    gint64 early = skew_violation_get_ticks(violation, timing);
    if ((double)early > resolution)
      skew_vector_push(
          &clocks->contradictions,
          (SkewContradiction){
              skew_subdomain_find_original(trace->subdomain, violation->cause),
              skew_subdomain_find_original(trace->subdomain, violation->effect),
              skew_trace_to_ns(trace, early),
              trace->locations.at[violation->cause.location].kinds.at[violation->cause.event],
              trace->locations.at[violation->effect.location].kinds.at[violation->effect.event]});
  }
  clocks->n_contradictions =
      skew_exchange_sum(skew_trace_get_exchange(trace), clocks->contradictions.len);
  keep_worst(clocks);
  skew_exchange_gather(skew_trace_get_exchange(trace), &clocks->contradictions);
  keep_worst(clocks);
}

static gboolean
require_names(const SkewTrace *trace, const SkewSettings *settings, GError **error)
{
  if (settings->reference && skew_find_process(trace, settings->reference, error) == SKEW_NONE)
    return FALSE;
  for (guint32 i = 0; i < settings->shifts.len; i++)
    if (skew_find_process(trace, settings->shifts.at[i].name, error) == SKEW_NONE)
      return FALSE;
  return TRUE;
}

gboolean
skew_align(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
           SkewAlignedTimes *aligned, SkewClocks **clocks, SkewProgress *progress, GError **error)
{
  if (!require_names(trace, settings, error))
    return FALSE;

  gboolean must_fit =
      !aligned->fitted && settings->align >= SKEW_ALIGN_OFFSET && trace->processes.len;
  if (must_fit &&
      !(aligned->fitted = skew_fitted_new(trace, causality, settings, TRUE, progress, error)))
    return FALSE;

  const SkewFitted *fitted = aligned->fitted;
  if (fitted)
    *clocks = skew_fitted_dup_clocks(fitted, trace, settings);
  for (guint32 i = 0; fitted && i < trace->locations.len; i++)
    aligned->locations[i].fitted = fitted->clocks->applied;
  if (settings->align == SKEW_ALIGN_START)
    align_starts(trace, aligned);
  /* What contradicts the fit shows before any shift by hand. */
  if (fitted && fitted->clocks->applied && fitted->has_contradictions)
    name_contradictions(trace, causality, aligned->timing, *clocks);
  shift_by_hand(trace, settings, aligned);
  return TRUE;
}
