/* The state of a clock fit, which its stages share. One thread changes it.
 *
 * Times here are doubles in nanoseconds. A clock's *own* time counts from its origin, with the
 * steps that were found taken out. Less the clock's error, that is the *aligned* time, which counts
 * from the origin of its anchor. */
#pragma once

#include "model/causality.h"
#include "model/index-map.h"

/* The demand that one message, or one entry and exit of a collective, makes of two clocks. */
typedef struct {
  SkewEventRef cause, effect;
  guint32 from, to;      /* clocks */
  double sent, received; /* own times */
  double slack;          /* the delay on the clocks as they are now estimated */
  double found_slack;    /* as they were when it was gathered */
  double pull;           /* what a nanosecond of slack costs; 0 but on a one-way link */
  double say;            /* in where the centre is, up to 1; with none it is still a wall */
  guint8 window;
  guint8 is_message;
  guint8 on_floor; /* it is as fast as its neighbours, so probably as fast as the link can be */

  guint8 one_way;   /* its edge is pressed */
  guint8 set_aside; /* it contradicts the rest */
} SkewBound;

/* The bounds from one clock to another. */
typedef struct {
  guint32 from, to;
  guint32 first, end; /* in order of time */
  gboolean steady;    /* many of them lie on a floor */
  gboolean pressed;   /* they are pulled towards the assumed delay */
} SkewEdge;

typedef struct {
  double time, error; /* own time */
} SkewKnot;

typedef struct {
  double instant; /* own time */
  double reach;   /* how far from there it may really be */
  gint64 size;    /* the ticks that were taken out of the timing */
  double rest;    /* what the fit adds to the error between this step and the next */
  guint32 *cuts;  /* [the clock's locations], the first event after it */
} SkewStep;

typedef struct {
  SkewIndices locations;
  gint64 origin;
  double span; /* to its last event */
  guint32 anchor;
  gboolean fixed; /* its knots stay: it is an anchor, or right as it is */
  /* At least one. The error is linear between them, and goes on at its mean rate outside. */
  SKEW_VECTOR(SkewKnot) knots;
  SKEW_VECTOR(SkewStep) steps; /* by time */
  SkewIndices bounds;          /* those from it and to it */
} SkewFitClock;

typedef struct {
  guint32 collective;
  SkewEventRef hub; /* on a location beyond the trace's, or on SKEW_NONE if it needs none */
} SkewCrowd;

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  SkewProgress *progress;
  SkewTiming *timing; /* the recorded one, with the steps taken out */
  double tick;        /* in nanoseconds */
  guint32 *clock_of;  /* [location] */
  guint32 *place_of;  /* [location], among those of its clock */
  guint32 n_clocks, reference;
  guint32 n_nodes;      /* the clocks, and after them the hubs of sync/hubs.h */
  SkewFitClock *clocks; /* [node] */
  SKEW_VECTOR(SkewCrowd) crowds;
  SKEW_VECTOR(SkewBound) bounds;
  gboolean is_sifted; /* they come from all evidence, and the timing has not changed since */
  SKEW_VECTOR(SkewEdge) edges; /* by their clocks */
  SkewIndexMap set_aside;      /* by clocks and window, so that it outlasts the bounds */
  double inner_delay;     /* of the fast messages between processes that share a clock; 0 if none */
  double least_delay;     /* the user's */
  double usual_delay;     /* of the fast messages on other links */
  double assumed_delay;   /* of those on a one-way link */
  gboolean assumes_delay; /* there has been such a link */
  gboolean slow_floors;   /* a floor turned out to lie above that */
} SkewFit;

/* Starts with all clocks showing the same at their first events. It changes `timing`, which is a
 * copy of the recorded one. */
SkewFit *skew_fit_new(const SkewTrace *trace, const SkewCausality *causality,
                      const guint32 *clock_of_process, guint32 n_clocks, SkewTiming *timing,
                      SkewProgress *progress);
void skew_fit_free(SkewFit *fit);
/* Lets go of the evidence and of all that it borrows. The clocks' knots and steps remain. */
void skew_fit_keep_only_curves(SkewFit *fit);

/* Sets a clock's span from the timing. */
void skew_fit_measure_span(const SkewFit *fit, SkewFitClock *clock);

/* The knot at which the line through `time` starts, and the share of that line that lies before it.
 */
static inline double
skew_fit_locate(const SkewFitClock *clock, double time, guint32 *from, guint32 *to)
{
  const SkewKnot *knots = clock->knots.at;

  *from = 0;
  *to = clock->knots.len - 1;
  if (!*to)
    return 0;
  if (time >= knots[0].time && time <= knots[*to].time) {
    while (*to - *from > 1) {
      guint32 middle = (*from + *to) / 2;
      *(knots[middle].time <= time ? from : to) = middle;
    }
  }
  return (time - knots[*from].time) / (knots[*to].time - knots[*from].time);
}

/* Without the rests of its steps. */
static inline double
skew_fit_get_curve(const SkewFitClock *clock, double time)
{
  guint32 from, to;
  double share = skew_fit_locate(clock, time, &from, &to);
  return clock->knots.at[from].error +
         share * (clock->knots.at[to].error - clock->knots.at[from].error);
}

static inline const SkewFitClock *
skew_fit_get_clock(const SkewFit *fit, SkewEventRef event)
{
  return &fit->clocks[fit->clock_of[event.location]];
}

/* How many of its clock's steps lie before an event. */
static inline guint32
skew_fit_count_steps(const SkewFit *fit, SkewEventRef event)
{
  const SkewFitClock *clock = skew_fit_get_clock(fit, event);
  guint32 n = 0;
  while (n < clock->steps.len &&
         clock->steps.at[n].cuts[fit->place_of[event.location]] <= event.event)
    n++;
  return n;
}

static inline double
skew_fit_get_own_time(const SkewFit *fit, SkewEventRef event)
{
  if (event.location >= fit->timing->n_locations)
    return 0;
  return (double)(skew_timing_get(fit->timing, event) - skew_fit_get_clock(fit, event)->origin) *
         fit->tick;
}

static inline double
skew_fit_get_error(const SkewFit *fit, SkewEventRef event, double own_time)
{
  const SkewFitClock *clock = skew_fit_get_clock(fit, event);
  guint32 n_steps = skew_fit_count_steps(fit, event);
  return skew_fit_get_curve(clock, own_time) + (n_steps ? clock->steps.at[n_steps - 1].rest : 0);
}

static inline double
skew_fit_get_aligned_time(const SkewFit *fit, SkewEventRef event)
{
  double time = skew_fit_get_own_time(fit, event);
  return time - skew_fit_get_error(fit, event, time);
}

/* Stamps are rounded to ticks, so a bound is given one tick more than it shows. */
static inline double
skew_fit_get_slack(const SkewFit *fit, const SkewBound *bound)
{
  return bound->received - bound->sent + fit->tick -
         skew_fit_get_error(fit, bound->effect, bound->received) +
         skew_fit_get_error(fit, bound->cause, bound->sent);
}

static inline gboolean
skew_fit_has_hub(const SkewFit *fit, const SkewBound *bound)
{
  return MAX(bound->from, bound->to) >= fit->n_clocks;
}

/* Its own time at its end of one of its bounds. */
static inline double
skew_bound_get_time(const SkewBound *bound, guint32 clock)
{
  return bound->from == clock ? bound->sent : bound->received;
}

/* Less than this may be the clocks' resolution rather than a fault. */
static inline gboolean
skew_fit_is_violation(const SkewFit *fit, double slack)
{
  return slack < -1000 - fit->tick;
}

/* The mean rate at which a clock gains. */
double skew_fit_get_drift(const SkewFitClock *clock);
/* The curve's value where the clock shows what its anchor shows. */
double skew_fit_get_unmoved_error(const SkewFit *fit, const SkewFitClock *clock);
/* Rounds, and stays within what can be added to any time. */
gint64 skew_fit_to_ticks(const SkewFit *fit, double ns);

typedef SKEW_VECTOR(double) SkewNumbers;

/* The number that `share` of them lie below, or 0 if there are none. Sorts them. */
double skew_numbers_find_quantile(SkewNumbers *numbers, double share);

static inline gint64
skew_clamp_time(__int128 time)
{
  return (gint64)CLAMP(time, SKEW_TIME_MIN + 1, SKEW_TIME_MAX - 1);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewFit, skew_fit_free)
