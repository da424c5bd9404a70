#include "sync/fitted.h"

#include "base/duration.h"
#include "base/index-map.h"
#include "base/references.h"
#include "model/causality/coverage.h"
#include "model/causality/violations.h"
#include "sync/description.h"
#include "sync/fit/estimation.h"
#include "sync/sharing.h"

#include <math.h>

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewSettings *settings;
  SkewFitParameters parameters;
  gboolean checks_all;
  SkewProgress *progress;
} Request;

/* One try at fitting the clocks. */
typedef struct {
  SkewClockPer per;
  SkewSharing sharing;
  SkewFitParameters *parameters;
  SkewProblem problem;
} Attempt;

static void
clear_problem(SkewProblem *problem)
{
  skew_problem_clear_rows(problem);
  g_free(problem->evidence.observations.at);
  g_clear_pointer(&problem->curves, skew_curves_free);
}

static void
clear_attempt(Attempt *attempt)
{
  clear_problem(&attempt->problem);
  g_free(attempt->parameters);
  skew_sharing_clear(&attempt->sharing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, clear_attempt)

static void
swap_attempts(Attempt *a, Attempt *b)
{
  Attempt kept = *a;
  *a = *b;
  *b = kept;
}

static Attempt
prepare(const Request *request, SkewClockPer per)
{
  return (Attempt){per,
                   skew_sharing_find(request->trace, request->causality, request->settings, per),
                   g_new(SkewFitParameters, 1)};
}

static SkewCurves *
new_curves(const SkewTrace *trace, const Attempt *attempt)
{
  return skew_curves_new(
      trace, g_memdup2(attempt->sharing.of_location, (trace->locations.len + 1) * sizeof(guint32)),
      attempt->sharing.n_clocks);
}

static gboolean
estimate(const Request *request, Attempt *attempt, GError **error)
{
  *attempt->parameters = request->parameters;
  if (request->settings->reference)
    attempt->parameters->reference =
        attempt->sharing
            .of_process[skew_find_process(request->trace, request->settings->reference, NULL)];
  clear_problem(&attempt->problem);
  attempt->problem =
      (SkewProblem){attempt->parameters, new_curves(request->trace, attempt), request->progress};
  return skew_estimate(&attempt->problem, request->trace, request->causality, request->checks_all,
                       error);
}

/* A clock may change more often than a small sample shows. */
static gboolean
try_more_evidence(Request *request, Attempt *attempt, GError **error)
{
  SkewFitParameters *parameters = &request->parameters;

  if (parameters->shape != SKEW_SHAPE_ANY || !attempt->problem.evidence.is_thinned ||
      attempt->problem.rows.len > parameters->min_observations / 2 ||
      skew_problem_get_misfit(&attempt->problem) <= parameters->max_misfit)
    return TRUE;
  parameters->max_surplus = INFINITY;
  parameters->min_observations *= 2;
  return estimate(request, attempt, error);
}

static gboolean
try_by_process(const Request *request, Attempt *attempt, GError **error)
{
  double misfit = skew_problem_get_misfit(&attempt->problem);
  if (request->settings->clock_per != SKEW_CLOCK_PER_AUTO ||
      request->settings->align != SKEW_ALIGN_AUTO || misfit <= request->parameters.max_host_misfit)
    return TRUE;

  g_auto(Attempt) second = prepare(request, SKEW_CLOCK_PER_PROCESS);
  if (second.sharing.n_clocks <= attempt->sharing.n_clocks)
    return TRUE;
  if (!estimate(request, &second, error))
    return FALSE;
  if (skew_problem_get_misfit(&second.problem) < misfit / 2)
    swap_attempts(attempt, &second);
  return TRUE;
}

/* A step back that no stamp shows reorders a host's processes, as clocks of their own would. It is
 * the simpler reason, if each host that was divided turns out to have one, and the fit strays less.
 */
static gboolean
try_by_host(const Request *request, Attempt *attempt, GError **error)
{
  if (!attempt->sharing.is_doubtful || request->parameters.shape != SKEW_SHAPE_ANY)
    return TRUE;

  g_auto(Attempt) second = prepare(request, SKEW_CLOCK_PER_HOST);
  if (!estimate(request, &second, error))
    return FALSE;
  gboolean explains = !skew_problem_get_misfit(&second.problem) &&
                      skew_problem_get_strain(&second.problem).ticks <
                          skew_problem_get_strain(&attempt->problem).ticks;
  const guint32 *divided = attempt->sharing.of_location;
  for (guint32 i = 0; i < request->trace->locations.len; i++) {
    const SkewCurve *curve = &second.problem.curves->at[second.sharing.of_location[i]];
    explains &= divided[i] == divided[curve->locations.at[0]] || skew_curve_steps_back(curve);
  }
  if (explains)
    swap_attempts(attempt, &second);
  return TRUE;
}

/* The search is greedy, and where evidence is scarce it can end with one clock's step on the
 * others. Such fits are small, so there is time to search again. */
static gboolean
try_other_searches(const Request *request, Attempt *attempt, GError **error)
{
  const SkewFitParameters *parameters = &request->parameters;
  if (parameters->shape != SKEW_SHAPE_ANY || attempt->problem.rows.len > parameters->few_rows ||
      (double)request->trace->n_events > parameters->many_events)
    return TRUE;

  SkewStrain least = skew_problem_get_strain(&attempt->problem);
  for (guint i = 0; i < SKEW_FIT_VARIANTS && least.is_suspect; i++) {
    Request varied = *request;
    g_auto(Attempt) other = prepare(request, attempt->per);

    skew_fit_parameters_vary(&varied.parameters, i);
    if (!estimate(&varied, &other, error))
      return FALSE;
    SkewStrain strain = skew_problem_get_strain(&other.problem);
    if (strain.ticks < least.ticks - parameters->min_step) {
      swap_attempts(attempt, &other);
      least = strain;
    }
  }
  return TRUE;
}

static gboolean
assumes_latency(const SkewProblem *problem)
{
  for (guint32 i = 0; i < problem->curves->n_clocks; i++)
    if (problem->clocks[i].support == SKEW_SUPPORT_ASSUMED)
      return TRUE;
  return FALSE;
}

/* By how many ticks the clock that is furthest off is so, where the evidence is best. */
static double
get_largest_offset(const SkewClocks *clocks, const SkewTrace *trace)
{
  double largest = 0;
  for (guint32 i = 0; i < clocks->clocks.len; i++)
    largest = fmax(largest, fabs((double)clocks->clocks.at[i].offset.error_ns));
  return largest * (double)trace->ticks_per_second / SKEW_NS_PER_SECOND;
}

/* A message may be slow, but the last to enter a collective measures how long that takes. On a busy
 * CPU, a few exits may be late alike by chance. */
static gboolean
has_certain_skew(const SkewClocks *clocks, const SkewProblem *problem, const SkewTrace *trace)
{
  const SkewFitParameters *parameters = problem->parameters;
  gint64 least_ns = skew_trace_to_ns(trace, (gint64)parameters->least_skew);

  SKEW_FOR_EACH (link, &problem->links) {
    const SkewClock *a = &clocks->clocks.at[link->clocks[0]],
                    *b = &clocks->clocks.at[link->clocks[1]];
    if (link->latency_class == SKEW_CLASS_EXIT &&
        link->n_tight >= (link->rows.at->seen.is_of_kernel ? 1 : parameters->min_sample) &&
        a->likely_error_ns != SKEW_UNDETERMINED && b->likely_error_ns != SKEW_UNDETERMINED &&
        ABS(a->offset.error_ns - b->offset.error_ns) > least_ns &&
        fabs((double)(a->offset.error_ns - b->offset.error_ns)) >
            parameters->certain_errors * (double)MAX(a->likely_error_ns, b->likely_error_ns))
      return TRUE;
  }
  return get_largest_offset(clocks, trace) > parameters->certain_skew;
}

SkewFitted *
skew_fitted_new(const SkewTrace *trace, const SkewCausality *causality,
                const SkewSettings *settings, gboolean checks_all, SkewProgress *progress,
                GError **error)
{
  g_autofree char *options = skew_settings_dup_options(settings);
  gboolean is_repeated = trace->corrected_by && g_str_has_suffix(trace->corrected_by, options);
  gboolean must_move = (settings->align != SKEW_ALIGN_AUTO && !is_repeated) ||
                       !skew_timing_has_slack(trace->original, causality, (SkewMinima){0});
  Request request = {trace,
                     causality,
                     settings,
                     skew_fit_parameters_get_default(trace->ticks_per_second),
                     must_move && checks_all,
                     progress};
  g_auto(Attempt) attempt = prepare(&request, settings->clock_per);

  request.parameters.shape = settings->align == SKEW_ALIGN_OFFSET  ? SKEW_SHAPE_OFFSET
                             : settings->align == SKEW_ALIGN_DRIFT ? SKEW_SHAPE_DRIFT
                                                                   : SKEW_SHAPE_ANY;
  if (!estimate(&request, &attempt, error) || !try_more_evidence(&request, &attempt, error) ||
      !try_by_process(&request, &attempt, error) || !try_by_host(&request, &attempt, error) ||
      !try_other_searches(&request, &attempt, error))
    return NULL;
  /* Only then does the minimum delay matter, so that changing it usually keeps the fit. */
  gboolean assumes_delay = assumes_latency(&attempt.problem);
  request.parameters.min_latency =
      (double)skew_ns_to_ticks_up(settings->min_delay_ns, trace->ticks_per_second);
  if (assumes_delay && settings->min_delay_ns &&
      (!estimate(&request, &attempt, error) || !try_other_searches(&request, &attempt, error)))
    return NULL;

  SkewFitted *fitted = g_atomic_rc_box_new0(SkewFitted);
  SkewClocks *clocks = fitted->clocks =
      skew_problem_describe(&attempt.problem, trace, causality, attempt.sharing.of_process);
  /* What an earlier correction left, it left on purpose. */
  clocks->applied =
      must_move || (!trace->corrected_by && has_certain_skew(clocks, &attempt.problem, trace));
  clocks->looks_skewed = !must_move && (clocks->applied || get_largest_offset(clocks, trace) >
                                                               request.parameters.max_latency);
  clocks->is_unchecked =
      !clocks->applied &&
      (trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION] ||
       skew_causality_get_checked_percent(causality, trace) < SKEW_WELL_CHECKED_PERCENT);
  fitted->assumes_delay = assumes_delay;
  SkewProblem *problem = &attempt.problem;
  SKEW_FOR_EACH (row, &problem->rows)
    fitted->has_contradictions |= skew_row_contradicts(row, problem);
  skew_problem_clear_rows(problem);
  fitted->curves = g_steal_pointer(&problem->curves);
  skew_curves_make_monotonic(fitted->curves);
  return fitted;
}

/* Only tight observations can move a clock of a consistent trace, or one that outlasts the run. Of
 * the exits that one clock sees after another, hardly any would be prompt. */
static gboolean
has_long_delay(const Request *request, const Attempt *attempt)
{
  const SkewFitParameters *parameters = &request->parameters;
  g_autoptr(SkewCurves) curves = new_curves(request->trace, attempt);
  SkewObservations all =
      skew_gather((SkewGatherer){request->trace, request->causality, curves, parameters})
          .observations;
  g_auto(SkewIndexMap) links = {0};
  g_autofree double *excesses = g_new0(double, all.len + 1);
  gboolean found = FALSE;

  for (guint32 i = 0; i < all.len; i++) {
    const SkewObservation *seen = &all.at[i];
    guint32 from = curves->clock_of[seen->events[0].location],
            to = curves->clock_of[seen->events[1].location];
    double delay = skew_observation_get_delay(seen);
    found |=
        fabs(delay) > (seen->waited ? 0 : (double)(curves->at[to].end - curves->at[to].start)) +
                          parameters->certain_skew / 2;
    if (!seen->waited || seen->latency_class != SKEW_CLASS_EXIT)
      continue;
    guint32 *first = skew_index_map_insert(&links, from, to);
    *first = MIN(*first, i);
    excesses[*first] +=
        (fabs(delay - seen->lead) > parameters->least_skew / 2) - (1 - parameters->quantile);
  }
  for (guint32 i = 0; i < all.len; i++)
    found |= excesses[i] > 0;
  g_free(all.at);
  return found;
}

gboolean
skew_find_certain_skew(const SkewTrace *trace, const SkewCausality *causality,
                       const SkewSettings *settings, SkewClocks **clocks, SkewProgress *progress,
                       GError **error)
{
  Request request = {trace, causality, settings,
                     skew_fit_parameters_get_default(trace->ticks_per_second)};

  *clocks = NULL;
  g_auto(Attempt) attempt = prepare(&request, settings->clock_per);
  request.parameters.observation_period = INFINITY;
  request.parameters.min_observations /= 8;
  if (attempt.sharing.n_clocks < 2 || !has_long_delay(&request, &attempt))
    return TRUE;
  g_autoptr(SkewFitted) fitted =
      skew_fitted_new(trace, causality, settings, FALSE, progress, error);
  if (fitted && fitted->clocks->applied)
    *clocks = skew_fitted_dup_clocks(fitted, trace, settings);
  return fitted != NULL;
}

static void
clear_fitted(gpointer data)
{
  SkewFitted *fitted = data;
  skew_curves_free(fitted->curves);
  skew_clocks_unref(fitted->clocks);
}

SKEW_DEFINE_REFERENCES(SkewFitted, skew_fitted, clear_fitted)

gboolean
skew_fitted_suits(const SkewFitted *fitted, const SkewSettings *used, const SkewSettings *wanted)
{
  if (used->align != wanted->align || used->clock_per != wanted->clock_per ||
      used->recorded_offsets != wanted->recorded_offsets ||
      g_strcmp0(used->reference, wanted->reference) != 0 ||
      used->shifts.len != wanted->shifts.len ||
      (fitted->assumes_delay && used->min_delay_ns != wanted->min_delay_ns))
    return FALSE;
  /* A process that is shifted gets a clock of its own, however far. */
  for (guint32 i = 0; i < used->shifts.len; i++)
    if (!g_str_equal(used->shifts.at[i].name, wanted->shifts.at[i].name))
      return FALSE;
  return TRUE;
}

/* It keeps the fit's interval, which shows whether the shift is within the evidence. */
static void
describe_shift(SkewClock *clock, gint64 ns)
{
  clock->model = SKEW_CLOCK_MANUAL;
  clock->offset.error_ns = -ns;
  clock->drift_ppm = 0;
  clock->wander_ns = 0;
  clock->assumed = FALSE;
  clock->likely_error_ns = SKEW_UNDETERMINED;
  clock->steps.len = 0;
  for (guint32 i = 0; i < clock->samples.len; i++)
    clock->samples.at[i].error_ns = -ns;
}

SkewClocks *
skew_fitted_dup_clocks(const SkewFitted *fitted, const SkewTrace *trace,
                       const SkewSettings *settings)
{
  SkewClocks *clocks = skew_clocks_new_copy(fitted->clocks);
  clocks->assumed_delay_ns = MAX(clocks->assumed_delay_ns, settings->min_delay_ns);

  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewShift *shift = skew_find_shift(trace, settings, trace->locations.at[i].process);
    if (shift)
      describe_shift(&clocks->clocks.at[clocks->of_location[i]], shift->ns);
  }
  return clocks;
}
