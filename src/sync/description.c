#include "sync/description.h"

#include "base/spill.h"
#include "sync/fit/intervals.h"
#include "sync/sharing.h"

#include <math.h>

static gint64
to_ns(const SkewTrace *trace, double ticks)
{
  return llround(CLAMP(ticks * 1e9 / (double)trace->ticks_per_second, -(double)SKEW_TIME_MAX / 4,
                       (double)SKEW_TIME_MAX / 4));
}

static SkewClockSample
get_sample(const SkewTrace *trace, SkewInterval interval, gboolean is_sound)
{
  gint64 error = skew_trace_to_ns(
      trace, skew_time_add(interval.knot.position, -interval.knot.shift) - interval.knot.aligned);

  error = CLAMP(error, -SKEW_TIME_MAX / 2, SKEW_TIME_MAX / 2);
  return (SkewClockSample){
      interval.knot.aligned, error,
      !is_sound || isinf(interval.limits[1]) ? SKEW_OPEN_LOW
                                             : error - to_ns(trace, ceil(interval.limits[1])),
      !is_sound || isinf(interval.limits[0]) ? SKEW_OPEN_HIGH
                                             : error + to_ns(trace, ceil(interval.limits[0]))};
}

/* An open side counts as wider than any closed one. */
static double
get_width(const SkewInterval *interval)
{
  return fmin(interval->limits[0], 1e14) + fmin(interval->limits[1], 1e14);
}

/* Bounds alone determine a clock if they are as close as a receive is quick. */
static gint64
get_likely_error(const SkewProblem *problem, guint32 index, const SkewInterval *interval,
                 const SkewTrace *trace)
{
  double most = fmax(interval->limits[0], interval->limits[1]);

  if (problem->clocks[index].support == SKEW_SUPPORT_MEASURED)
    return to_ns(
        trace, ceil(fmin(most, problem->parameters->likely_deviations * interval->knot.deviation)));
  return most <= problem->parameters->min_wait ? to_ns(trace, ceil(most)) : SKEW_UNDETERMINED;
}

/* Sets its mean rate, and returns how far it strays to either side of that. Steps do not count. */
static double
describe_rate(SkewClock *clock, const SkewProblem *problem, guint32 index)
{
  const SkewCurve *curve = &problem->curves->at[index];
  const SkewKnot *end = curve->knots.at + curve->knots.len;
  double gain = 0, length = 0, stray = 0, wander = 0;

  for (const SkewKnot *to = curve->knots.at + 1; to < end; to++) {
    gain += skew_problem_jumps(problem, index, to) ? 0 : skew_knot_get_gain(to - 1, to);
    length += skew_problem_jumps(problem, index, to) ? 0 : (double)(to->aligned - to[-1].aligned);
  }
  double rate = length > 0 ? gain / length : 0;
  for (const SkewKnot *to = curve->knots.at + 1; to < end; to++) {
    stray += skew_problem_jumps(problem, index, to)
                 ? 0
                 : skew_knot_get_gain(to - 1, to) - rate * (double)(to->aligned - to[-1].aligned);
    wander = fmax(wander, fabs(stray));
  }
  clock->drift_ppm = rate * 1e6;
  return wander;
}

static SkewClockModel
get_model(const SkewProblem *problem, const SkewClock *clock, guint32 index, double wander)
{
  if (clock->anchor == index)
    return index == problem->parameters->reference ? SKEW_CLOCK_REFERENCE : SKEW_CLOCK_UNRELATED;
  if (problem->parameters->shape != SKEW_SHAPE_ANY)
    return problem->parameters->shape == SKEW_SHAPE_DRIFT ? SKEW_CLOCK_DRIFT : SKEW_CLOCK_OFFSET;
  if (wander > problem->clocks[index].scatter)
    return SKEW_CLOCK_WANDER;
  if (clock->drift_ppm != 0)
    return SKEW_CLOCK_DRIFT;
  if (clock->offset.error_ns)
    return SKEW_CLOCK_OFFSET;
  return clock->likely_error_ns == SKEW_UNDETERMINED ? SKEW_CLOCK_UNDETERMINED : SKEW_CLOCK_RIGHT;
}

static void
describe_clock(SkewClocks *clocks, guint32 index, const SkewProblem *problem,
               const SkewIntervals *intervals, const SkewTrace *trace)
{
  SkewClock *clock = &clocks->clocks.at[index];
  const SkewInterval *narrowest = &intervals->samples.at[intervals->first_of_clock[index]];

  clock->anchor = problem->clocks[index].anchor;
  gboolean is_sound = !clocks->misfits || clock->anchor == index;
  for (const SkewInterval *at = narrowest;
       at < intervals->samples.at + intervals->first_of_clock[index + 1]; at++) {
    SkewClockSample sample = get_sample(trace, *at, is_sound);
    if (clock->samples.len)
      sample.time = MAX(sample.time, skew_vector_last(&clock->samples).time);
    if (clock->samples.len && at->follows_step) {
      SkewClockSample *before = &skew_vector_last(&clock->samples);
      sample.time = before->time += (sample.time - before->time) / 2;
      sample.low_ns = before->low_ns = MIN(before->low_ns, sample.low_ns);
      sample.high_ns = before->high_ns = MAX(before->high_ns, sample.high_ns);
      skew_vector_push(&clock->steps,
                       (SkewClockStep){sample.time, sample.error_ns - before->error_ns});
    }
    narrowest = !clock->steps.len && get_width(at) < get_width(narrowest) ? at : narrowest;
    skew_vector_push(&clock->samples, sample);
  }
  clock->offset = get_sample(trace, *narrowest, is_sound);
  clock->likely_error_ns =
      is_sound ? get_likely_error(problem, index, narrowest, trace) : SKEW_UNDETERMINED;
  clock->assumed = problem->clocks[index].support == SKEW_SUPPORT_ASSUMED;
  double wander = describe_rate(clock, problem, index);
  clock->model = get_model(problem, clock, index, wander);
  clock->wander_ns = clock->model == SKEW_CLOCK_WANDER ? to_ns(trace, wander) : 0;
}

static void
add_clocks(SkewClocks *clocks, const SkewTrace *trace)
{
  g_autofree guint32 *n_of_host = g_new0(guint32, trace->hosts.len);

  for (guint32 i = 0; i < trace->processes.len; i++) {
    if (clocks->of_process[i] < clocks->clocks.len)
      continue;
    n_of_host[trace->processes.at[i].host]++;
    skew_vector_push(&clocks->clocks,
                     (SkewClock){g_strdup(trace->processes.at[i].name), trace->processes.at[i].host,
                                 g_strdup(trace->hosts.at[trace->processes.at[i].host])});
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
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewProcess *process = &trace->processes.at[trace->locations.at[i].process];
    if (clocks->of_location[i] == clocks->clocks.len)
      skew_vector_push(
          &clocks->clocks,
          (SkewClock){g_strconcat(process->name, " ",
                                  process->devices.at[trace->locations.at[i].device - 1], NULL),
                      process->host, g_strdup(trace->hosts.at[process->host])});
  }
}

static void
count_evidence(const SkewCurves *curves, const SkewCausality *causality, SkewClock *clocks)
{
  g_autofree guint32 *counted = g_new0(guint32, curves->n_clocks);

  g_autofree gint64(*counts)[2] = g_malloc0_n(curves->n_clocks + 1, sizeof *counts);
  g_assert(clocks);
  for (guint32 i = 0; i < causality->n_links; i++) {
    guint32 from = curves->clock_of[causality->links[i].send.location],
            to = curves->clock_of[causality->links[i].receive.location];
    skew_spill_keep_pace(i);
    clocks[from].n_messages += from != to;
    clocks[to].n_messages += from != to;
  }
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewMember *members = &causality->members.at[causality->collectives.at[i].first_member];
    guint32 n = causality->collectives.at[i].n_members, other = 1;
    skew_spill_keep_pace(i);
    while (other < n &&
           curves->clock_of[members[other].location] == curves->clock_of[members[0].location])
      other++;
    for (guint32 j = 0; j < n && other < n; j++) {
      guint32 clock = curves->clock_of[members[j].location];
      clocks[clock].n_collectives += counted[clock] != i + 1;
      counted[clock] = i + 1;
    }
  }
  for (guint32 i = 0; i < curves->n_clocks; i++) {
    counts[i][0] = (gint64)clocks[i].n_messages;
    counts[i][1] = (gint64)clocks[i].n_collectives;
  }
  skew_exchange_reduce(skew_subdomain_get_exchange(causality->subdomain), *counts,
                       2 * curves->n_clocks, SKEW_REDUCE_SUM);
  for (guint32 i = 0; i < curves->n_clocks; i++) {
    clocks[i].n_messages = counts[i][0];
    clocks[i].n_collectives = counts[i][1];
  }
}

/* That of the smallest messages on a one-way link. */
static double
get_assumed_latency(const SkewProblem *problem)
{
  SkewLatencyClass smallest = SKEW_N_CLASSES;

  for (const SkewLink *link = problem->links.at; link < problem->links.at + problem->links.len;
       link++)
    if (link->n_tight && !link->has_round_trip && link->latency_class < SKEW_CLASS_EXIT)
      smallest = MIN(smallest, link->latency_class);
  return problem->classes[smallest == SKEW_N_CLASSES ? SKEW_CLASS_REMOTE : smallest].latency;
}

SkewClocks *
skew_problem_describe(const SkewProblem *problem, const SkewTrace *trace,
                      const SkewCausality *causality, const guint32 *clock_of_process)
{

  SkewIntervals intervals = skew_find_intervals(problem);
  SkewClocks *clocks = skew_clocks_new();
  double misfit = skew_problem_get_misfit(problem);

  clocks->of_process = g_memdup2(clock_of_process, trace->processes.len * sizeof *clock_of_process);
  clocks->n_processes = trace->processes.len;
  clocks->n_locations = trace->locations.len;
  clocks->of_location =
      g_memdup2(problem->curves->clock_of, trace->locations.len * sizeof(guint32));
  clocks->reference = problem->parameters->reference;
  clocks->assumed_delay_ns = to_ns(trace, get_assumed_latency(problem));
  clocks->converged = problem->converged;
  clocks->misfits =
      misfit > (problem->parameters->shape == SKEW_SHAPE_ANY ? problem->parameters->max_misfit : 0);
  add_clocks(clocks, trace);
  count_evidence(problem->curves, causality, clocks->clocks.at);
  for (guint32 i = 0; i < clocks->clocks.len; i++)
    describe_clock(clocks, i, problem, &intervals, trace);
  g_free(intervals.samples.at);
  g_free(intervals.first_of_clock);
  return clocks;
}
