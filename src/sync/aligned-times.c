#include "sync/aligned-times.h"

#include <string.h>

SkewAlignedTimes *
skew_aligned_times_new(guint32 n_locations)
{
  SkewAlignedTimes *aligned = g_new0(SkewAlignedTimes, 1);
  aligned->n_locations = n_locations;
  aligned->locations = g_new0(SkewAlignedLocation, n_locations);
  return aligned;
}

void
skew_aligned_times_free(SkewAlignedTimes *aligned)
{
  for (guint32 i = 0; i < aligned->n_locations; i++)
    g_free(aligned->locations[i].holds.at);
  g_free(aligned->locations);
  g_clear_pointer(&aligned->fitted, skew_fitted_unref);
  g_free(aligned);
}

static const SkewHold *
find_hold(const SkewAlignedLocation *location, guint32 event)
{
  guint32 low = 0, high = location->holds.len;
  while (low < high) {
    guint32 middle = low + (high - low) / 2;
    const SkewHold *hold = &location->holds.at[middle];
    if (event < hold->first)
      high = middle;
    else if (event >= hold->end)
      low = middle + 1;
    else
      return hold;
  }
  return NULL;
}

/* The straight piece of a clock's curve that some events lie on, in ticks. */
typedef struct {
  guint32 end;             /* the event at which the next step comes */
  __int128 steps;          /* the sum of those before */
  gint64 earliest, latest; /* recorded times */
  gint64 pivot, base;      /* a recorded time, and its aligned one but for `error` */
  double error, drift;
} Line;

static gint64
find_knot(const SkewFit *fit, const SkewFitClock *clock, const Line *line, guint32 knot)
{
  return skew_clamp_time(line->steps + clock->origin +
                         skew_fit_to_ticks(fit, clock->knots.at[knot].time));
}

/* It depends on the event alone, so one event gets the time that it gets among all. */
static Line
find_line(const SkewAlignedTimes *aligned, SkewEventRef event, gint64 recorded)
{
  const SkewFit *fit = aligned->fitted->fit;
  const SkewFitClock *clock = skew_fit_get_clock(fit, event);
  const SkewKnot *knots = clock->knots.at;
  Line line = {G_MAXUINT32, 0, G_MININT64, G_MAXINT64};
  guint32 from = 0, to = clock->knots.len - 1;

  for (guint32 i = 0; i < clock->steps.len; i++) {
    guint32 cut = clock->steps.at[i].cuts[fit->place_of[event.location]];
    if (cut <= event.event)
      line.steps += clock->steps.at[i].size;
    else
      line.end = MIN(line.end, cut);
  }
  if (to > 1 && recorded < find_knot(fit, clock, &line, from)) {
    line.latest = find_knot(fit, clock, &line, from) - 1;
  } else if (to > 1 && recorded >= find_knot(fit, clock, &line, to)) {
    line.earliest = find_knot(fit, clock, &line, to);
  } else if (to > 1) {
    while (to - from > 1) {
      guint32 middle = (from + to) / 2;
      *(find_knot(fit, clock, &line, middle) <= recorded ? &from : &to) = middle;
    }
    line.earliest = find_knot(fit, clock, &line, from);
    line.latest = find_knot(fit, clock, &line, to) - 1;
  }
  line.pivot = skew_clamp_time(line.steps + clock->origin);
  line.base = skew_clamp_time(clock->origin + aligned->locations[event.location].move);
  line.drift =
      to > from ? (knots[to].error - knots[from].error) / (knots[to].time - knots[from].time) : 0;
  line.error = (knots[from].error - line.drift * knots[from].time) / fit->tick;
  return line;
}

static inline gint64
follow_line(const Line *line, gint64 recorded)
{
  double error = line->error + line->drift * (double)(recorded - line->pivot);
  error = CLAMP(error, -(double)SKEW_TIME_MAX, (double)SKEW_TIME_MAX);
  return skew_clamp_time((__int128)line->base + (recorded - line->pivot) -
                         (gint64)(error + __builtin_copysign(0.5, error)));
}

gint64
skew_aligned_times_get(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                       SkewEventRef event)
{
  const SkewAlignedLocation *location = &aligned->locations[event.location];
  gint64 time = skew_timing_get(recorded, event);
  if (!location->fitted)
    return location->move ? skew_clamp_time(time + location->move) : time;

  const SkewHold *hold = find_hold(location, event.event);
  Line line = find_line(aligned, event, time);
  return hold ? hold->time : follow_line(&line, time);
}

static void
hold(SkewAlignedLocation *location, guint32 event, gint64 time)
{
  if (location->holds.len && skew_vector_last(&location->holds).end == event)
    skew_vector_last(&location->holds).end++;
  else
    skew_vector_push(&location->holds, (SkewHold){event, event + 1, time});
}

static void
fill_fitted(SkewAlignedTimes *aligned, guint32 location, const gint64 *recorded, guint32 n_events,
            gint64 *times)
{
  Line line = {0};

  for (guint32 event = 0; event < n_events; event++) {
    if (G_UNLIKELY(event >= line.end || recorded[event] < line.earliest ||
                   recorded[event] > line.latest))
      line = find_line(aligned, (SkewEventRef){location, event}, recorded[event]);
    times[event] = follow_line(&line, recorded[event]);
    /* A step that was a little overestimated must not turn an interval round. */
    if (G_UNLIKELY(event && times[event] < times[event - 1] &&
                   recorded[event] >= recorded[event - 1])) {
      times[event] = times[event - 1];
      hold(&aligned->locations[location], event, times[event]);
    }
  }
}

void
skew_aligned_times_fill(SkewAlignedTimes *aligned, const SkewTiming *recorded, guint32 location,
                        gint64 *times)
{
  const gint64 *from = recorded->times[location];
  guint32 n_events = recorded->n_events[location];
  __int128 move = aligned->locations[location].move;

  if (aligned->locations[location].fitted)
    fill_fitted(aligned, location, from, n_events, times);
  else if (move)
    for (guint32 event = 0; event < n_events; event++)
      times[event] = skew_clamp_time(from[event] + move);
  else if (n_events)
    memcpy(times, from, n_events * sizeof *times);
}
