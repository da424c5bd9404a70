#include "sync/fitted.h"

#include "sync/estimation.h"
#include "sync/sharing.h"
#include "sync/slack.h"

#include <glib/gi18n.h>
#include <math.h>

/* Unrelated groups that start further apart than this did not start together by one clock. */
#define MAX_START_DIFFERENCE_NS 1e9
/* If more of the bounds than this contradict the rest, the hosts' processes are tried one by one.
 */
#define MAX_CONTRADICTING_SHARE 0.05
/* For the progress: about as many rounds as a fit usually takes. */
#define USUAL_ROUNDS 8

/* One try at fitting the clocks. */
typedef struct {
  guint32 *clock_of_process;
  SkewTiming *timing;
  SkewFit *fit;
  double contradicting_share;
} Attempt;

static void
attempt_free(Attempt *attempt)
{
  g_clear_pointer(&attempt->fit, skew_fit_free);
  g_clear_pointer(&attempt->timing, skew_timing_unref);
  g_free(attempt->clock_of_process);
  g_free(attempt);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

/* Works on `timing`, or on a copy of its own if that is NULL. NULL unless there are more clocks
 * than `too_few` to fit. */
static Attempt *
attempt_new(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
            SkewClockPer per, guint32 too_few, SkewTiming *timing, SkewProgress *progress)
{
  g_autoptr(Attempt) attempt = g_new0(Attempt, 1);
  guint32 n_clocks;

  attempt->clock_of_process = skew_dup_clock_of_process(trace, causality, settings, per, &n_clocks);
  if (n_clocks <= too_few)
    return NULL;
  skew_progress_begin(progress, _("Fitting the clocks"), USUAL_ROUNDS);
  attempt->timing = timing ? skew_timing_ref(timing) : skew_timing_new_copy(trace->original);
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

SkewFitted *
skew_fitted_new(const SkewTrace *trace, const SkewCausality *causality,
                const SkewSettings *settings, SkewTiming *timing, SkewProgress *progress,
                GError **error)
{
  g_autoptr(Attempt) attempt =
      attempt_new(trace, causality, settings, settings->clock_per, 0, timing, progress);
  gboolean assumes_delay = attempt->fit->assumes_delay;

  if (settings->clock_per == SKEW_CLOCK_PER_AUTO && settings->align == SKEW_ALIGN_AUTO &&
      attempt->contradicting_share > MAX_CONTRADICTING_SHARE) {
    g_autoptr(Attempt) second = attempt_new(trace, causality, settings, SKEW_CLOCK_PER_PROCESS,
                                            attempt->fit->n_clocks, NULL, progress);
    assumes_delay |= second && second->fit->assumes_delay;
    if (second && second->contradicting_share < attempt->contradicting_share / 2) {
      attempt_free(attempt);
      attempt = g_steal_pointer(&second);
    }
  }
  if (!skew_progress_advance(progress, 0, error))
    return NULL;

  SkewFitted *fitted = g_atomic_rc_box_new0(SkewFitted);
  gboolean applied = settings->align != SKEW_ALIGN_AUTO ||
                     !skew_timing_has_slack(trace->original, causality, (SkewMinima){0});
  fitted->fit = g_steal_pointer(&attempt->fit);
  fitted->groups = dup_groups(fitted->fit, applied);
  fitted->clocks = skew_fit_describe(fitted->fit, fitted->groups, attempt->clock_of_process);
  fitted->clocks->applied = applied;
  fitted->clocks->looks_skewed &= !applied;
  fitted->has_contradictions = fitted->fit->set_aside.n_used > 0;
  fitted->assumes_delay = assumes_delay;
  skew_fit_keep_only_curves(fitted->fit);
  return fitted;
}

SkewFitted *
skew_fitted_ref(const SkewFitted *fitted)
{
  return g_atomic_rc_box_acquire((gpointer)fitted);
}

static void
clear_fitted(gpointer data)
{
  SkewFitted *fitted = data;
  skew_fit_free(fitted->fit);
  g_free(fitted->groups);
  skew_clocks_free(fitted->clocks);
}

void
skew_fitted_unref(SkewFitted *fitted)
{
  g_atomic_rc_box_release_full(fitted, clear_fitted);
}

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
  clock->steps.len = 0;
  for (guint32 i = 0; i < clock->samples.len; i++)
    clock->samples.at[i].error_ns = -ns;
}

#define UNSHARE(vector)                                                                            \
  ((vector)->capacity = (vector)->len,                                                             \
   (vector)->at = g_memdup2((vector)->at, (vector)->len * sizeof *(vector)->at))

SkewClocks *
skew_fitted_dup_clocks(const SkewFitted *fitted, const SkewTrace *trace,
                       const SkewSettings *settings)
{
  SkewClocks *clocks = g_memdup2(fitted->clocks, sizeof *clocks);

  clocks->of_process = g_memdup2(clocks->of_process, trace->processes.len * sizeof(guint32));
  clocks->assumed_delay_ns = MAX(clocks->assumed_delay_ns, settings->min_delay_ns);
  UNSHARE(&clocks->clocks);
  for (guint32 i = 0; i < clocks->clocks.len; i++) {
    SkewClock *clock = &clocks->clocks.at[i];
    clock->name = g_strdup(clock->name);
    UNSHARE(&clock->steps);
    UNSHARE(&clock->samples);
  }
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewShift *shift = skew_find_shift(trace, settings, i);
    if (shift)
      describe_shift(&clocks->clocks.at[clocks->of_process[i]], shift->ns);
  }
  return clocks;
}
