#include "sync/fit.h"

#include "model/duration.h"

#include <math.h>

static void
start_clock(const SkewFit *fit, SkewFitClock *clock)
{
  clock->origin = SKEW_TIME_MAX;
  for (guint32 i = 0; i < clock->locations.len; i++)
    if (fit->timing->n_events[clock->locations.at[i]])
      clock->origin = MIN(clock->origin, fit->timing->times[clock->locations.at[i]][0]);
  if (clock->origin == SKEW_TIME_MAX)
    clock->origin = fit->trace->original->start;
  skew_vector_push(&clock->knots, (SkewKnot){0});
  skew_fit_measure_span(fit, clock);
}

SkewFit *
skew_fit_new(const SkewTrace *trace, const SkewCausality *causality,
             const guint32 *clock_of_process, guint32 n_clocks, SkewTiming *timing,
             SkewProgress *progress)
{
  SkewFit *fit = g_new(SkewFit, 1);

  *fit = (SkewFit){trace,
                   causality,
                   progress,
                   timing,
                   (double)SKEW_NS_PER_SECOND / (double)trace->ticks_per_second,
                   g_new(guint32, trace->locations.len),
                   g_new(guint32, trace->locations.len),
                   n_clocks,
                   .n_nodes = n_clocks,
                   .clocks = g_new0(SkewFitClock, n_clocks)};
  for (guint32 location = 0; location < trace->locations.len; location++) {
    fit->clock_of[location] = clock_of_process[trace->locations.at[location].process];
    SkewIndices *locations = &fit->clocks[fit->clock_of[location]].locations;
    fit->place_of[location] = locations->len;
    skew_vector_push(locations, location);
  }
  for (guint32 i = 0; i < n_clocks; i++)
    start_clock(fit, &fit->clocks[i]);
  return fit;
}

static void
clear_clock(SkewFitClock *clock)
{
  for (guint32 i = 0; i < clock->steps.len; i++)
    g_free(clock->steps.at[i].cuts);
  g_free(clock->steps.at);
  g_free(clock->locations.at);
  g_free(clock->knots.at);
  g_free(clock->bounds.at);
}

void
skew_fit_keep_only_curves(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->n_clocks; i++)
    skew_vector_clear(&fit->clocks[i].bounds);
  for (guint32 i = fit->n_clocks; i < fit->n_nodes; i++)
    clear_clock(&fit->clocks[i]);
  g_free(fit->crowds.at);
  g_free(fit->bounds.at);
  g_free(fit->edges.at);
  skew_index_map_clear(&fit->set_aside);
  *fit = (SkewFit){.tick = fit->tick,
                   .clock_of = fit->clock_of,
                   .place_of = fit->place_of,
                   .n_clocks = fit->n_clocks,
                   .n_nodes = fit->n_clocks,
                   .clocks = g_renew(SkewFitClock, fit->clocks, fit->n_clocks)};
}

void
skew_fit_free(SkewFit *fit)
{
  skew_fit_keep_only_curves(fit);
  for (guint32 i = 0; i < fit->n_clocks; i++)
    clear_clock(&fit->clocks[i]);
  g_free(fit->clocks);
  g_free(fit->clock_of);
  g_free(fit->place_of);
  g_free(fit);
}

void
skew_fit_measure_span(const SkewFit *fit, SkewFitClock *clock)
{
  clock->span = fit->tick;
  for (guint32 i = 0; i < clock->locations.len; i++) {
    guint32 location = clock->locations.at[i], n_events = fit->timing->n_events[location];
    if (n_events)
      clock->span =
          fmax(clock->span, skew_fit_get_own_time(fit, (SkewEventRef){location, n_events - 1}));
  }
}

double
skew_fit_get_drift(const SkewFitClock *clock)
{
  SkewKnot first = clock->knots.at[0], last = skew_vector_last(&clock->knots);
  return clock->knots.len > 1 ? (last.error - first.error) / (last.time - first.time) : 0;
}

double
skew_fit_get_unmoved_error(const SkewFit *fit, const SkewFitClock *clock)
{
  return (double)(fit->clocks[clock->anchor].origin - clock->origin) * fit->tick;
}

gint64
skew_fit_to_ticks(const SkewFit *fit, double ns)
{
  return llround(fmax(fmin(ns / fit->tick, (double)SKEW_TIME_MAX), -(double)SKEW_TIME_MAX));
}

static int
compare_numbers(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const double *)a, *(const double *)b);
}

double
skew_numbers_find_quantile(SkewNumbers *numbers, double share)
{
  skew_vector_sort(numbers, compare_numbers);
  return numbers->len ? numbers->at[(guint32)(share * (numbers->len - 1) + 0.5)] : 0;
}
