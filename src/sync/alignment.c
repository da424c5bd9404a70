#include "sync/alignment.h"

#include "model/duration.h"
#include "model/parallel.h"
#include "model/violations.h"
#include "sync/description.h"
#include "sync/estimation.h"
#include "sync/sharing.h"

#include <glib/gi18n.h>
#include <math.h>

/* Unrelated groups that start further apart than this did not start together by one clock. */
#define MAX_START_DIFFERENCE_NS 1e9
/* If more of the bounds than this contradict the rest, the hosts' processes are tried one by one.
 */
#define MAX_CONTRADICTING_SHARE 0.05
#define MAX_NAMED_CONTRADICTIONS 8
/* For the progress: about as many rounds as a fit usually takes. */
#define USUAL_ROUNDS 8

/* Gives the locations of a process their recorded times, moved by `ticks`. */
static void
shift_process(const SkewTrace *trace, SkewTiming *timing, SkewAlignedTimes *aligned, guint32 index,
              __int128 ticks, gboolean by_hand)
{
  const SkewProcess *process = &trace->processes.at[index];

  for (guint32 location = process->first_location;
       location < process->first_location + process->n_locations; location++) {
    skew_vector_clear(&aligned->locations[location].holds);
    aligned->locations[location] = (SkewAlignedLocation){ticks, .by_hand = by_hand};
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] =
          skew_clamp_time(trace->original->times[location][event] + ticks);
  }
}

/* Kaira's weak synchronization. A process's threads share its clock, so they move together. */
static void
align_starts(const SkewTrace *trace, SkewTiming *timing, SkewAlignedTimes *aligned)
{
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    gint64 start = G_MAXINT64;

    for (guint32 location = process->first_location;
         location < process->first_location + process->n_locations; location++)
      if (timing->n_events[location])
        start = MIN(start, timing->times[location][0]);
    shift_process(trace, timing, aligned, i, (__int128)trace->original->start - start, FALSE);
  }
}

/* One try at fitting the clocks. */
typedef struct {
  guint32 *clock_of_process;
  SkewTiming *timing;
  SkewFit *fit;
  SkewGroup *groups; /* [anchor] */
  double contradicting_share;
  SkewAlignedTimes *aligned; /* borrowed while it is applied */
} Attempt;

static void
attempt_free(Attempt *attempt)
{
  g_clear_pointer(&attempt->fit, skew_fit_free);
  g_clear_pointer(&attempt->timing, skew_timing_unref);
  g_free(attempt->clock_of_process);
  g_free(attempt->groups);
  g_free(attempt);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

/* NULL unless there are more clocks than `too_few` to fit. */
static Attempt *
attempt_new(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
            SkewClockPer per, guint32 too_few, SkewProgress *progress)
{
  g_autoptr(Attempt) attempt = g_new0(Attempt, 1);
  guint32 n_clocks;

  attempt->clock_of_process = skew_dup_clock_of_process(trace, causality, settings, per, &n_clocks);
  if (n_clocks <= too_few)
    return NULL;
  skew_progress_begin(progress, _("Fitting the clocks"), USUAL_ROUNDS);
  attempt->timing = skew_timing_new_copy(trace->original);
  attempt->fit = skew_fit_new(trace, causality, attempt->clock_of_process, n_clocks,
                              attempt->timing, progress);
  attempt->fit->least_delay = (double)settings->min_delay_ns;
  if (settings->reference)
    attempt->fit->reference =
        attempt->clock_of_process[skew_find_process(trace, settings->reference, NULL)];
  attempt->contradicting_share = skew_fit_estimate(attempt->fit, settings->align);
  return g_steal_pointer(&attempt);
}

static SkewGroup *
dup_groups(const SkewFit *fit, gboolean line_up)
{
  SkewGroup *groups = g_new(SkewGroup, fit->n_clocks);

  for (guint32 i = 0; i < fit->n_clocks; i++)
    groups[i] = (SkewGroup){0, 0, fit->clocks[i].origin};
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    const SkewFitClock *clock = &fit->clocks[i];
    SkewGroup *group = &groups[clock->anchor];
    group->start = fmin(group->start, -skew_fit_get_curve(clock, 0));
    group->end = fmax(group->end, clock->span - skew_fit_get_curve(clock, clock->span));
  }

  SkewGroup reference = groups[fit->reference];
  for (guint32 i = 0; i < fit->n_clocks && line_up; i++) {
    double zero = (double)(groups[i].zero - reference.zero) * fit->tick;
    gboolean overlaps =
        zero + groups[i].start <= reference.end && zero + groups[i].end >= reference.start;
    if (!overlaps || fabs(zero + groups[i].start - reference.start) > MAX_START_DIFFERENCE_NS)
      groups[i].zero = skew_clamp_time((__int128)reference.zero +
                                       skew_fit_to_ticks(fit, reference.start - groups[i].start));
  }
  return groups;
}

static void
hold(SkewAlignedLocation *aligned, guint32 event, gint64 time)
{
  if (aligned->holds.len && skew_vector_last(&aligned->holds).end == event)
    skew_vector_last(&aligned->holds).end++;
  else
    skew_vector_push(&aligned->holds, (SkewHold){event, event + 1, time});
}

static gboolean
apply_curve(guint32 location, gpointer data, GError **error)
{
  const Attempt *attempt = data;
  const SkewFit *fit = attempt->fit;
  const SkewFitClock *clock = &fit->clocks[fit->clock_of[location]];
  const gint64 *recorded = fit->trace->original->times[location];
  SkewAlignedLocation *aligned = &attempt->aligned->locations[location];
  gint64 *times = attempt->timing->times[location];

  aligned->move = (__int128)attempt->groups[clock->anchor].zero - clock->origin;
  aligned->fitted = TRUE;
  for (guint32 event = 0; event < attempt->timing->n_events[location]; event++) {
    times[event] = skew_fit_apply_curve(fit, clock, times[event], aligned->move);
    /* A step that was a little overestimated must not turn an interval round. */
    if (event && recorded[event] >= recorded[event - 1] && times[event] < times[event - 1]) {
      times[event] = times[event - 1];
      hold(aligned, event, times[event]);
    }
  }
  return skew_progress_advance(fit->progress, attempt->timing->n_events[location], error);
}

static int
compare_contradictions(const void *a, const void *b)
{
  const SkewContradiction *first = a, *second = b;
  int order = SKEW_COMPARE(second->early_ns, first->early_ns);
  order = order ? order : SKEW_COMPARE(first->effect.location, second->effect.location);
  return order ? order : SKEW_COMPARE(first->effect.event, second->effect.event);
}

static void
name_contradictions(const SkewFit *fit, SkewClocks *clocks)
{
  if (!fit->set_aside.n_used)
    return;

  g_autoptr(SkewViolations) violations = skew_violations_new(fit->causality, fit->timing);
  for (guint32 i = 0; i < violations->len; i++) {
    const SkewViolation *violation = &violations->at[i];
    gint64 early_ns =
        skew_trace_to_ns(fit->trace, skew_violation_get_ticks(violation, fit->timing));
    if (skew_fit_is_violation(fit, -(double)early_ns))
      skew_vector_push(&clocks->contradictions,
                       (SkewContradiction){violation->cause, violation->effect, early_ns});
  }
  clocks->n_contradictions = clocks->contradictions.len;
  skew_vector_sort(&clocks->contradictions, compare_contradictions);
  clocks->contradictions.len = MIN(clocks->contradictions.len, MAX_NAMED_CONTRADICTIONS);
  skew_vector_trim(&clocks->contradictions);
}

static SkewTiming *
align_by_fit(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
             SkewAlignedTimes *aligned, SkewClocks **found, SkewProgress *progress, GError **error)
{
  g_autoptr(Attempt) attempt =
      attempt_new(trace, causality, settings, settings->clock_per, 0, progress);
  if (!attempt)
    return skew_timing_new_copy(trace->original);

  if (settings->clock_per == SKEW_CLOCK_PER_AUTO && settings->align == SKEW_ALIGN_AUTO &&
      attempt->contradicting_share > MAX_CONTRADICTING_SHARE) {
    g_autoptr(Attempt) second = attempt_new(trace, causality, settings, SKEW_CLOCK_PER_PROCESS,
                                            attempt->fit->n_clocks, progress);
    if (second && second->contradicting_share < attempt->contradicting_share / 2) {
      attempt_free(attempt);
      attempt = g_steal_pointer(&second);
    }
  }
  if (!skew_progress_advance(progress, 0, error))
    return NULL;

  SkewCheck check = skew_check(trace, causality, trace->original);
  gboolean applied = settings->align != SKEW_ALIGN_AUTO || !skew_check_is_consistent(&check);
  attempt->groups = dup_groups(attempt->fit, applied);
  g_autoptr(SkewClocks) clocks =
      skew_fit_describe(attempt->fit, attempt->groups, attempt->clock_of_process);
  clocks->applied = applied;
  clocks->looks_skewed &= !applied;

  if (applied) {
    skew_progress_begin(progress, _("Moving the clocks"), trace->n_events);
    attempt->aligned = aligned;
    if (!skew_parallel_for(trace->locations.len, apply_curve, attempt, error))
      return NULL;
    name_contradictions(attempt->fit, clocks);
    skew_fit_keep_only_curves(attempt->fit);
    aligned->fit = g_steal_pointer(&attempt->fit);
  } else {
    skew_timing_unref(attempt->timing);
    attempt->timing = skew_timing_new_copy(trace->original);
  }
  *found = g_steal_pointer(&clocks);
  return g_steal_pointer(&attempt->timing);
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
  clock->steps.len = 0;
  for (guint32 i = 0; i < clock->samples.len; i++)
    clock->samples.at[i].error_ns = -ns;
}

SkewTiming *
skew_align(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
           SkewAlignedTimes *aligned, SkewClocks **clocks, SkewProgress *progress, GError **error)
{
  if (settings->reference && skew_find_process(trace, settings->reference, error) == SKEW_NONE)
    return NULL;
  for (guint32 i = 0; i < settings->shifts.len; i++)
    if (skew_find_process(trace, settings->shifts.at[i].name, error) == SKEW_NONE)
      return NULL;

  SkewTiming *timing =
      settings->align >= SKEW_ALIGN_OFFSET
          ? align_by_fit(trace, causality, settings, aligned, clocks, progress, error)
          : skew_timing_new_copy(trace->original);
  if (timing && settings->align == SKEW_ALIGN_START)
    align_starts(trace, timing, aligned);

  for (guint32 i = 0; timing && i < trace->processes.len; i++) {
    const SkewShift *shift = skew_find_shift(trace, settings, i);
    if (shift)
      shift_process(trace, timing, aligned, i, skew_ns_to_ticks(shift->ns, trace->ticks_per_second),
                    TRUE);
    if (shift && *clocks)
      describe_shift(&(*clocks)->clocks.at[(*clocks)->of_process[i]], shift->ns);
  }
  return timing;
}
