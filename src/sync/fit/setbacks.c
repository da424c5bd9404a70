/* Splits new curves where the stamps of their clocks go back. */
#include "sync/fit/placer.h"

#include <string.h>

/* Where the stamps of one of a clock's locations go back. */
typedef struct {
  guint32 index, event;
  gint64 times[2];
} Setback;

typedef SKEW_VECTOR(Setback) Setbacks;

/* Whether a setback between these stamps counts after `n` others. */
static gboolean
is_allowed(const SkewFitParameters *parameters, guint32 n, const gint64 times[2])
{
  return n < ((double)(times[0] - times[1]) > parameters->max_latency
                  ? parameters->max_deep_setbacks
                  : parameters->max_setbacks);
}

/* Those of each location lie together and in order. */
static Setbacks
list_setbacks(const SkewPlacer *placer)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  Setbacks setbacks = {0};

  for (guint32 i = 0; i < placer->old->locations.len; i++) {
    guint32 location = placer->old->locations.at[i], first = setbacks.len,
            n = (guint32)fmin(placer->recorded->summaries[location].n_steps_back,
                              parameters->max_deep_setbacks) +
                first;
    const gint64 *times = placer->recorded->times[location];
    for (guint32 event = 1; setbacks.len < n && event < skew_placer_count_events(placer, location);
         event++)
      if (skew_placer_goes_back(placer, location, event) &&
          is_allowed(parameters, setbacks.len - first, &times[event - 1]))
        skew_vector_push(&setbacks, (Setback){i, event, {times[event - 1], times[event]}});
  }
  skew_exchange_gather(skew_subdomain_get_exchange(placer->subdomain), &setbacks);
  return setbacks;
}

static double
get_distance(const Setback *a, const Setback *b)
{
  return fabs((double)(a->times[0] - b->times[0])) + fabs((double)(a->times[1] - b->times[1]));
}

/* Of the locations' next setbacks, the deepest that overlaps the earliest. A location shows a step
 * only if it is busy then. So if that one is more like a later setback of another location, it has
 * to wait for those before that. */
static const Setback *
find_setback(const SkewPlacer *placer, const Setbacks *setbacks, const Setback *postponed)
{
  const Setback *found = NULL, *next = NULL;

  SKEW_FOR_EACH (at, setbacks) {
    if (at->event <= skew_placer_get_last_crossing(placer, at->index))
      continue;
    next = next && next->index == at->index ? next : at;
    gboolean counts =
        postponed ? get_distance(at, postponed) < get_distance(next, postponed) : at == next;
    const gint64 *times = next->times;
    if (counts &&
        (!found || times[0] < found->times[1] ||
         (times[1] < found->times[0] && times[0] - times[1] > found->times[0] - found->times[1])))
      found = next;
  }
  return found ? found : postponed;
}

/* A location shows only by how much the step exceeds its pause. So the step spans the other
 * locations' next setbacks too, if they overlap it and are no deeper. */
static void
span_setbacks(const SkewPlacer *placer, const Setbacks *setbacks, const Setback *found,
              gint64 times[2])
{
  memcpy(times, found->times, sizeof found->times);
  for (gint64 depth = 0; depth < times[0] - times[1];) {
    guint32 index = SKEW_NONE;
    depth = times[0] - times[1];
    SKEW_FOR_EACH (at, setbacks) {
      if (at->index == index || at->event <= skew_placer_get_last_crossing(placer, at->index))
        continue;
      index = at->index;
      if (at->times[0] > times[1] && at->times[1] < times[0] &&
          at->times[0] - at->times[1] <= found->times[0] - found->times[1]) {
        times[0] = MAX(times[0], at->times[0]);
        times[1] = MIN(times[1], at->times[1]);
      }
    }
  }
}

void
skew_problem_add_setbacks(SkewProblem *problem, const SkewTrace *trace)
{
  for (guint32 clock = 0; clock < problem->curves->n_clocks; clock++) {
    SkewPlacer placer = {problem,
                         trace->original,
                         trace->subdomain,
                         &(SkewClockRows){.rate = 0},
                         &problem->curves->at[clock],
                         .segment = {G_MININT64, G_MAXINT64}};
    Setbacks setbacks = list_setbacks(&placer);
    for (guint32 n = 0; n == placer.curve.steps.len; n++) {
      const Setback *deepest = find_setback(&placer, &setbacks, NULL);
      if (!deepest || !is_allowed(problem->parameters, n, deepest->times))
        break;
      gint64 times[2];
      span_setbacks(&placer, &setbacks, find_setback(&placer, &setbacks, deepest), times);
      /* Until the fit knows better, the interval that held the step took no time. */
      placer.lines[0] =
          n ? skew_knot_unshift(skew_vector_last(&placer.curve.knots)) : placer.old->knots.at[0];
      placer.lines[0] = skew_placer_follow(&placer, 0, times[0]);
      placer.lines[1] = (SkewKnot){times[1], placer.lines[0].aligned};
      placer.size = (double)(times[1] - times[0]);
      memcpy(placer.range, times, sizeof placer.range);
      memcpy(placer.window, times, sizeof placer.window);
      memcpy(placer.limits, times, sizeof placer.limits);
      skew_placer_place(&placer, skew_placer_cross_back(&placer));
    }
    g_free(setbacks.at);
    problem->n_setbacks += placer.curve.steps.len;
    if (placer.curve.knots.len)
      skew_placer_finish(&placer);
  }
}
