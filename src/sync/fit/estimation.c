#include "sync/fit/estimation.h"

#include "base/order.h"
#include "model/causality/violations.h"
#include "sync/sampling.h"

#include <glib/gi18n.h>

SKEW_DEFINE_ORDER(compare_observations, SkewObservation, SKEW_BY(events[1].location),
                  SKEW_BY(events[1].event), SKEW_BY(events[0].location), SKEW_BY(events[0].event),
                  SKEW_BY(latency_class))

/* Adds the bounds that the whole trace violates and the fit has not seen, and returns whether they
 * are worth a pass. What lies within the noise is left to the logical clock, and where a pass takes
 * seconds, so is a handful of others. */
static gboolean
add_violated_bounds(const SkewGatherer *gatherer, SkewProblem *problem, guint32 pass)
{
  const SkewFitParameters *parameters = problem->parameters;
  const guint32 *clock_of = problem->curves->clock_of;
  const SkewSubdomain *subdomain = gatherer->trace->subdomain;
  SkewObservations *all = &problem->evidence.observations, found = {0};

  g_autoptr(SkewTiming) aligned =
      skew_timing_new_mapped(gatherer->trace->original, skew_curves_get_map(problem->curves));
  g_autoptr(SkewViolations) violations = skew_violations_new(gatherer->causality, aligned);
  guint32 stride =
      (guint32)((double)skew_exchange_sum(skew_subdomain_get_exchange(subdomain), violations->len) *
                parameters->min_sample / (all->len + 1)) +
      1;
  double least = pass > 1 && (double)gatherer->trace->n_events > parameters->many_events
                     ? parameters->min_step
                     : parameters->default_latency;
  SKEW_FOR_EACH (at, violations) {
    SkewObservation seen = skew_observe(gatherer, at->cause, at->effect);
    seen.latency_class = at->collective == SKEW_NONE ? seen.latency_class : SKEW_CLASS_COLLECTIVE;
    guint32 to = clock_of[at->effect.location];
    /* Within a clock, it can only show a location on the wrong side of a step. */
    gboolean is_inner = clock_of[at->cause.location] == to;
    const SkewRowEnds *ends =
        is_inner ? &problem->clocks[to].inner_ends : &problem->clocks[to].ends;
    gint64 position = skew_curves_get_position(problem->curves, seen.events[1], seen.times[1]);
    gboolean is_new =
        skew_sampling_takes_effect(seen.events[1], stride) &&
        (!is_inner || problem->curves->at[to].steps.len) &&
        (double)skew_violation_get_ticks(at, aligned) >
            fmax(parameters->pass_scatters * pass * problem->clocks[to].scatter, least);
    for (guint32 i = skew_row_ends_find_after(ends, position - 1);
         is_new && i < ends->len && ends->at[i].position == position; i++)
      is_new = !skew_row_is_violated(&problem->rows.at[ends->at[i].row], problem);
    if (is_new)
      skew_vector_push(&found, seen);
  }
  skew_exchange_gather(skew_subdomain_get_exchange(subdomain), &found);
  skew_vector_sort(&found, compare_observations);
  SKEW_FOR_EACH (seen, &found)
    skew_vector_push(all, *seen);
  g_free(found.at);
  return all->len - problem->rows.len >
         parameters->pass_violations * pass * floor(problem->rows.len / parameters->pass_rows);
}

/* The evidence then needs the votes of the clock's locations. */
static gboolean
has_overlap(const SkewCurves *curves)
{
  for (guint32 i = 0; i < curves->n_clocks; i++)
    if (curves->at[i].locations.len > 1 && skew_curve_steps_back(&curves->at[i]))
      return TRUE;
  return FALSE;
}

gboolean
skew_estimate(SkewProblem *problem, const SkewTrace *trace, const SkewCausality *causality,
              gboolean checks_all, GError **error)
{
  const SkewFitParameters *parameters = problem->parameters;
  SkewGatherer gatherer = {trace, causality, problem->curves, parameters};
  gboolean bends = parameters->shape == SKEW_SHAPE_ANY, goes_on = TRUE;

  if (bends)
    skew_problem_add_setbacks(problem, trace);
  problem->evidence = skew_gather(gatherer);
  skew_problem_make_rows(problem);
  for (guint32 pass = 1; goes_on; pass++) {
    skew_progress_begin(problem->progress, _("Fitting the clocks"),
                        (guint64)parameters->max_rounds / 2);
    gboolean may_draft =
        pass == 1 && checks_all && (double)trace->n_events > parameters->many_events;
    if (!skew_problem_fit(problem, may_draft, error))
      return FALSE;
    /* A step back that the other clocks have taken on would be lost now. */
    if (bends && problem->n_setbacks && pass == 1)
      skew_problem_assign_steps(problem);
    gboolean has_new_steps = bends && skew_problem_place_steps(problem, trace);
    gatherer.has_fit = problem->stage > SKEW_STAGE_ROUGH;
    gboolean is_stale = has_new_steps || (gatherer.has_fit && problem->evidence.lacks_calls);
    /* Where the model does not fit, more bounds would not help. */
    goes_on =
        pass < fmin(parameters->max_passes,
                    parameters->min_passes + parameters->pass_rows / (problem->rows.len + 1)) &&
        (is_stale ||
         (checks_all && skew_problem_get_misfit(problem) < parameters->max_misfit &&
          add_violated_bounds(&gatherer, problem, pass)) ||
         (may_draft && !problem->converged));
    if (goes_on && is_stale && (problem->evidence.is_thinned || has_overlap(problem->curves))) {
      g_free(problem->evidence.observations.at);
      problem->evidence = skew_gather(gatherer);
      skew_problem_make_rows(problem);
      skew_problem_weigh(problem);
      if (has_new_steps)
        skew_problem_place_steps(problem, trace);
    } else if (goes_on && !is_stale) {
      skew_problem_make_rows(problem);
    }
  }
  return skew_problem_finish(problem, error);
}
