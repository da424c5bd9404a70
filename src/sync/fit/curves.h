/* The model of a trace's clocks. A clock's curve maps the *position* of a stamp to its aligned
 * time, and is linear between its knots. A position is the recorded time plus a shift, which grows
 * wherever the clock was set back, so that positions rise with the true time. All are ticks. One
 * thread changes the curves; any number may read them. */
#pragma once

#include "model/trace.h"

typedef struct {
  gint64 position, aligned, shift;
  double deviation; /* the standard deviation of `aligned` against the anchor, once it is known */
} SkewKnot;

typedef SKEW_VECTOR(SkewKnot) SkewKnots;

typedef enum {
  SKEW_CROSSING_OUTSIDE, /* the location has no event on one side, up to the next step */
  SKEW_CROSSING_HIDDEN,  /* its stamps stay in order */
  SKEW_CROSSING_SHOWN    /* they go back */
} SkewCrossingKind;

/* Where a step lies among the events of a location, as one stamp may name two instants. */
typedef struct {
  guint32 event; /* the first after it */
  SkewCrossingKind kind;
} SkewCrossing;

/* The segment of a curve between the last stamp before a step and the first after it. */
typedef struct {
  gint64 position, shift;  /* of the latter */
  gint64 earliest, latest; /* the positions of the nearest evidence on either side */
  gint64 overlap;          /* by how much it went back when it was placed, or 0 */
  gboolean is_shown;       /* by stamps that go back */
  SkewCrossing *crossings; /* [the clock's locations] */
} SkewStep;

typedef struct {
  SkewIndices locations;
  gint64 start, end; /* its first and last stamps */
  SkewKnots knots;   /* at least one */
  SKEW_VECTOR(SkewStep) steps;
} SkewCurve;

typedef struct {
  guint32 n_clocks;
  SkewCurve *at;                /* [clock] */
  guint32 *clock_of, *index_of; /* [location]; the latter among its clock's */
  const SkewSubdomain *subdomain;
} SkewCurves;

/* They move nothing. It takes `clock_of`, and borrows the trace's subdomain. */
SkewCurves *skew_curves_new(const SkewTrace *trace, guint32 *clock_of, guint32 n_clocks);
void skew_curves_free(SkewCurves *curves);
void skew_curve_clear(SkewCurve *curve);

/* How many of its clock's steps precede an event, and its position. */
guint32 skew_curves_count_steps(const SkewCurves *curves, SkewEventRef event);
gint64 skew_curves_get_position(const SkewCurves *curves, SkewEventRef event, gint64 recorded);

/* By how much more the position grows than the aligned time. */
static inline double
skew_knot_get_gain(const SkewKnot *from, const SkewKnot *to)
{
  return (double)(to->position - from->position) - (double)(to->aligned - from->aligned);
}

static inline double
skew_knot_get_rate(const SkewKnot *from, const SkewKnot *to)
{
  return skew_knot_get_gain(from, to) / (double)(to->position - from->position);
}

/* From the first position to the last. */
static inline gint64
skew_knots_get_span(const SkewKnots *knots)
{
  return skew_vector_last(knots).position - knots->at[0].position;
}

/* Where a line through the knot that gains at `rate` is at another position. */
static inline SkewKnot
skew_knot_extend(SkewKnot knot, double rate, gint64 position)
{
  gint64 length = position - knot.position;
  /* Either way the rounding keeps it monotonic. */
  knot.aligned = skew_time_add(knot.aligned,
                               rate > 0.5 ? skew_round((1 - rate) * (double)length)
                                          : (__int128)length - skew_round(rate * (double)length));
  knot.position = position;
  return knot;
}

/* The last knot at or before a position, or else the first. `hint` is any of them, or NULL. */
static inline SkewKnot *
skew_knots_find(const SkewKnots *knots, SkewKnot *hint, gint64 position)
{
  for (int i = 0; i < 2 && hint && hint < &skew_vector_last(knots) && hint->position <= position;
       i++, hint++)
    if (position < hint[1].position)
      return hint;
  return &knots->at[SKEW_BISECT(k, 1, knots->len, knots->at[k].position <= position) - 1];
}

/* A curve at any position. Beyond its knots it gains nothing. */
static inline SkewKnot
skew_knots_follow(const SkewKnots *knots, SkewKnot **hint, gint64 position)
{
  const SkewKnot *from = *hint = skew_knots_find(knots, *hint, position);
  gboolean is_within = position >= from->position && from < &skew_vector_last(knots);
  return skew_knot_extend(*from, is_within ? skew_knot_get_rate(from, from + 1) : 0, position);
}

#define skew_knots_evaluate(knots, position) skew_knots_follow(knots, &(SkewKnot *){0}, position)

/* The same for an aligned time. */
SkewKnot skew_knots_invert(const SkewKnots *knots, gint64 aligned);
/* Unless the last is there or further on. */
void skew_knots_append(SkewKnots *knots, SkewKnot knot);
/* They take the others, which for merging may be in any order. */
void skew_knots_replace(SkewKnots *knots, SkewKnots others);
void skew_knots_merge(SkewKnots *knots, SkewKnots others);
/* Holds each curve level where it would run backwards, so that it keeps its events in order. */
void skew_curves_make_monotonic(SkewCurves *curves);
/* The step that ends at this knot, or NULL. */
const SkewStep *skew_curve_find_step(const SkewCurve *curve, const SkewKnot *knot);
gboolean skew_curve_steps_back(const SkewCurve *curve);

/* The aligned times, also of ghosts. It follows the curves as they change. */
SkewTimeMap skew_curves_get_map(const SkewCurves *curves);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewCurves, skew_curves_free)
