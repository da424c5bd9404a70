/* Places a clock's steps between its events, for which it alone needs their recorded times. Each
 * rank looks at its own locations, and all pool that, so they call these functions together. */
#pragma once

#include "sync/fit/problem.h"

/* Where an event may lie: on either line, or on the curve as it is. */
enum {
  SKEW_BEFORE,
  SKEW_AFTER,
  SKEW_AS_IT_IS,
  SKEW_N_PLACES
};

/* Rebuilds a curve from its start, a step at a time. Its own times are recorded ones. */
typedef struct {
  const SkewProblem *problem;
  const SkewTiming *recorded;
  const SkewSubdomain *subdomain;
  const SkewClockRows *clock;
  SkewCurve *old;
  SkewCurve curve;
  gint64 shift;
  /* The step at hand lies between these two lines. */
  SkewKnot lines[2];
  double rates[2], size;
  gint64 segment[2]; /* the positions at which they leave the curve */
  gint64 window[2];  /* that the rows leave */
  gint64 limits[2];  /* beyond which they rule it out */
  gint64 range[2];   /* in which the clock was set back, give or take the step */
  gint64 span[2];    /* the range as positions */
} SkewPlacer;

/* crossings.c finds a crossing for each of the clock's locations. The caller frees them. */
SkewCrossing *skew_placer_cross_forward(const SkewPlacer *placer);
SkewCrossing *skew_placer_cross_back(const SkewPlacer *placer);
/* A pause has no event on any location. Returns how many within the range could hold a step forward
 * of the size at hand. */
guint32 skew_placer_find_pauses(const SkewPlacer *placer, const gint64 range[2], gint64 longest[2]);
/* What a row costs at each place of this end, by misfits on that scale. */
void skew_placer_weigh_places(const SkewPlacer *placer, const SkewRowEnd *end, double scale,
                              double costs[SKEW_N_PLACES]);
/* How much more the rows around a step back cost with these crossings than on the curve as it is.
 */
double skew_placer_get_loss(const SkewPlacer *placer, const SkewCrossing *crossings);

/* steps.c adds the step at hand, or a slew if the evidence leaves the time for one. It takes the
 * crossings of a step back, or NULL. Finishing replaces the old curve, and returns whether its
 * steps differ. */
void skew_placer_place(SkewPlacer *placer, SkewCrossing *back);
gboolean skew_placer_finish(SkewPlacer *placer);

static inline SkewKnot
skew_knot_unshift(SkewKnot knot)
{
  return (SkewKnot){skew_time_add(knot.position, -knot.shift), knot.aligned};
}

static inline SkewKnot
skew_placer_follow(const SkewPlacer *placer, int side, gint64 time)
{
  return skew_knot_extend(placer->lines[side], placer->rates[side], time);
}

static inline guint32
skew_placer_get_last_crossing(const SkewPlacer *placer, guint32 index)
{
  return placer->curve.steps.len ? skew_vector_last(&placer->curve.steps).crossings[index].event
                                 : 0;
}

/* None, if another rank has the location. */
static inline guint32
skew_placer_count_events(const SkewPlacer *placer, guint32 location)
{
  return skew_subdomain_owns(placer->subdomain, location) ? placer->recorded->n_events[location]
                                                          : 0;
}

static inline gboolean
skew_placer_goes_back(const SkewPlacer *placer, guint32 location, guint32 event)
{
  const gint64 *times = placer->recorded->times[location];
  return event && event < skew_placer_count_events(placer, location) &&
         (double)(times[event - 1] - times[event]) > placer->problem->parameters->default_latency;
}
