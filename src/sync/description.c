#include "sync/description.h"

#include "sync/confinement.h"
#include "sync/sharing.h"

#include <math.h>

#define N_SAMPLES 65
/* A consistent trace looks skewed if a steady stream of messages is this slow, or any clock this
 * far off. */
#define SLOW_STREAM_NS 200000
#define FAR_OFF_NS 1000000000

typedef struct {
  const SkewFit *fit;
  const SkewGroup *groups;
  SkewClocks *clocks;
} Describer;

static gint64
round_ns(double ns)
{
  return llround(fmax(fmin(ns, (double)SKEW_TIME_MAX / 2), -(double)SKEW_TIME_MAX / 2));
}

static double
get_step_time(const SkewFitClock *clock, guint32 step)
{
  return clock->steps.at[step].instant - skew_fit_get_curve(clock, clock->steps.at[step].instant);
}

static SkewClockSample
get_sample(const Describer *describer, guint32 index, double aligned, guint32 n_steps,
           SkewPlay play)
{
  const SkewFit *fit = describer->fit;
  const SkewFitClock *clock = &fit->clocks[index];
  double curve = 0;
  __int128 ticks = (__int128)clock->origin - fit->clocks[clock->anchor].origin;

  for (int i = 0; i < 4; i++)
    curve = skew_fit_get_curve(clock, aligned + curve);
  for (guint32 i = 0; i < n_steps; i++)
    ticks += clock->steps.at[i].size;
  gint64 whole = skew_trace_to_ns(fit->trace, (gint64)CLAMP(ticks, -SKEW_TIME_MAX, SKEW_TIME_MAX));
  gint64 error = CLAMP(whole, -SKEW_TIME_MAX / 2, SKEW_TIME_MAX / 2) + round_ns(curve);

  return (SkewClockSample){skew_clamp_time((__int128)describer->groups[clock->anchor].zero +
                                           skew_fit_to_ticks(fit, aligned)),
                           error,
                           isinf(play.below) ? SKEW_OPEN_LOW : error - round_ns(ceil(play.below)),
                           isinf(play.above) ? SKEW_OPEN_HIGH : error + round_ns(ceil(play.above))};
}

/* An open side counts as wider than any closed one. */
static double
get_width(SkewClockSample sample)
{
  return (sample.low_ns == SKEW_OPEN_LOW ? 1e14 : (double)(sample.error_ns - sample.low_ns)) +
         (sample.high_ns == SKEW_OPEN_HIGH ? 1e14 : (double)(sample.high_ns - sample.error_ns));
}

static void
add_sample(const Describer *describer, guint32 index, double aligned, SkewPlay previous,
           SkewPlay play)
{
  const SkewFitClock *fitted = &describer->fit->clocks[index];
  SkewClock *clock = &describer->clocks->clocks.at[index];
  const SkewGroup *group = &describer->groups[fitted->anchor];

  while (clock->samples.len && clock->steps.len < fitted->steps.len &&
         (get_step_time(fitted, clock->steps.len) <= aligned || aligned >= group->end)) {
    guint32 step = clock->steps.len;
    double time = fmin(fmax(get_step_time(fitted, step), group->start), aligned);
    SkewClockSample before = get_sample(describer, index, time, step, previous),
                    after = get_sample(describer, index, time, step + 1, play);
    before.time = after.time = MAX(before.time, skew_vector_last(&clock->samples).time);
    skew_vector_push(&clock->samples, before);
    skew_vector_push(&clock->samples, after);
    skew_vector_push(&clock->steps, (SkewClockStep){before.time, after.error_ns - before.error_ns});
  }

  SkewClockSample sample = get_sample(describer, index, aligned, clock->steps.len, play);
  /* Close to a step, it is not certain on which side of it a sample lies. */
  gboolean is_clear =
      !fitted->steps.len || aligned < get_step_time(fitted, 0) - fitted->steps.at[0].reach;
  if (!clock->samples.len || (is_clear && get_width(sample) < get_width(clock->offset)))
    clock->offset = sample;
  skew_vector_push(&clock->samples, sample);
}

static void
add_samples(const Describer *describer)
{
  guint32 n = describer->fit->n_clocks;
  g_autoptr(SkewConfinement) confinement = skew_confinement_new(describer->fit);
  g_autofree double *times = g_new0(double, n);
  g_autofree SkewPlay *plays = g_new0(SkewPlay, (gsize)2 * n);

  for (int sample = 0; sample < N_SAMPLES; sample++) {
    SkewPlay *now = plays + (gsize)(sample % 2) * n,
             *previous = plays + (gsize)(1 - sample % 2) * n;
    double share = (double)sample / (N_SAMPLES - 1);
    for (guint32 i = 0; i < n; i++)
      if (describer->fit->clocks[i].anchor == i)
        times[i] = (1 - share) * describer->groups[i].start + share * describer->groups[i].end;
    skew_confinement_measure(confinement, times, now);
    for (guint32 i = 0; i < n; i++)
      add_sample(describer, i, times[describer->fit->clocks[i].anchor], previous[i], now[i]);
  }
}

static SkewClockModel
get_model(const SkewFit *fit, guint32 index)
{
  const SkewFitClock *clock = &fit->clocks[index];

  if (clock->anchor == index)
    return index == fit->reference ? SKEW_CLOCK_REFERENCE : SKEW_CLOCK_UNRELATED;
  if (clock->fixed)
    return SKEW_CLOCK_RIGHT;
  return clock->knots.len == 1   ? SKEW_CLOCK_OFFSET
         : clock->knots.len == 2 ? SKEW_CLOCK_DRIFT
                                 : SKEW_CLOCK_WANDER;
}

/* How far it strays to either side of the line that suits it best. */
static gint64
get_wander(const SkewFitClock *clock)
{
  double lowest = 0, highest = 0;

  for (guint32 i = 0; i < clock->knots.len && clock->knots.len > 2; i++) {
    SkewKnot knot = clock->knots.at[i], first = clock->knots.at[0];
    double stray = knot.error - first.error - skew_fit_get_drift(clock) * (knot.time - first.time);
    lowest = fmin(lowest, stray);
    highest = fmax(highest, stray);
  }
  return round_ns(fmax(highest, -lowest));
}

static void
add_clocks(const Describer *describer)
{
  const SkewFit *fit = describer->fit;
  const SkewTrace *trace = fit->trace;
  g_autofree guint32 *n_of_host = g_new0(guint32, trace->hosts.len);
  SkewClocks *clocks = describer->clocks;

  for (guint32 i = 0; i < trace->processes.len; i++) {
    guint32 index = clocks->of_process[i];
    if (index < clocks->clocks.len)
      continue;
    const SkewFitClock *clock = &fit->clocks[index];
    double drift = skew_fit_get_drift(clock);
    n_of_host[trace->processes.at[i].host]++;
    clocks->clocks.at[clocks->clocks.len++] =
        (SkewClock){g_strdup(trace->processes.at[i].name),
                    trace->processes.at[i].host,
                    clock->anchor,
                    get_model(fit, index),
                    .drift_ppm = drift < 1 ? drift / (1 - drift) * 1e6 : 0,
                    .wander_ns = get_wander(clock)};
  }
  /* The first process that communicates names a clock, rather than a silent one before it. */
  for (guint32 i = trace->processes.len; i-- > 0;) {
    SkewClock *clock = &clocks->clocks.at[clocks->of_process[i]];
    if (n_of_host[clock->host] > 1 && !skew_process_is_silent(trace, &trace->processes.at[i])) {
      g_free(clock->name);
      clock->name = g_strdup(trace->processes.at[i].name);
    }
  }
  for (guint32 i = 0; i < clocks->clocks.len; i++) {
    SkewClock *clock = &clocks->clocks.at[i];
    if (n_of_host[clock->host] == 1) {
      g_free(clock->name);
      clock->name = g_strdup(trace->hosts.at[clock->host]);
    }
  }
}

static void
count_evidence(const SkewFit *fit, SkewClock *clocks)
{
  const SkewCausality *causality = fit->causality;
  g_autofree guint32 *counted = g_new0(guint32, fit->n_clocks);

  for (guint32 i = 0; i < causality->n_links; i++) {
    guint32 from = fit->clock_of[causality->links[i].send.location],
            to = fit->clock_of[causality->links[i].receive.location];
    clocks[from].n_messages += from != to;
    clocks[to].n_messages += from != to;
  }
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewMember *members = &causality->members.at[causality->collectives.at[i].first_member];
    guint32 n = causality->collectives.at[i].n_members, other = 1;
    while (other < n &&
           fit->clock_of[members[other].location] == fit->clock_of[members[0].location])
      other++;
    for (guint32 j = 0; j < n && other < n; j++) {
      guint32 clock = fit->clock_of[members[j].location];
      clocks[clock].n_collectives += counted[clock] != i + 1;
      counted[clock] = i + 1;
    }
  }
}

static gboolean
is_further_off_than(const SkewClock *clock, gint64 ns)
{
  for (guint32 i = 0; i < clock->samples.len; i++)
    if (ABS(clock->samples.at[i].error_ns) > ns)
      return TRUE;
  return FALSE;
}

static void
note_assumptions(const SkewFit *fit, SkewClocks *clocks)
{
  for (guint32 i = 0; i < fit->edges.len; i++) {
    const SkewEdge *edge = &fit->edges.at[i];
    const guint32 ends[] = {edge->from, edge->to};
    for (int end = 0; end < 2 && edge->pressed; end++) {
      if (ends[end] >= fit->n_clocks)
        continue;
      SkewClock *clock = &clocks->clocks.at[ends[end]];
      clock->assumed = clock->anchor != ends[end];
      clocks->looks_skewed |= edge->steady && is_further_off_than(clock, SLOW_STREAM_NS);
    }
  }
  for (guint32 i = 0; i < fit->n_clocks; i++)
    clocks->looks_skewed |= is_further_off_than(&clocks->clocks.at[i], FAR_OFF_NS);
  clocks->assumed_delay_ns = round_ns(fit->usual_delay);
}

SkewClocks *
skew_fit_describe(const SkewFit *fit, const SkewGroup *groups, const guint32 *clock_of_process)
{
  SkewClocks *clocks = g_new0(SkewClocks, 1);
  Describer describer = {fit, groups, clocks};

  clocks->of_process =
      g_memdup2(clock_of_process, fit->trace->processes.len * sizeof *clock_of_process);
  clocks->reference = fit->reference;
  clocks->clocks.at = g_new0(SkewClock, fit->n_clocks);
  clocks->clocks.capacity = fit->n_clocks;
  add_clocks(&describer);
  count_evidence(fit, clocks->clocks.at);
  add_samples(&describer);
  note_assumptions(fit, clocks);
  return clocks;
}
