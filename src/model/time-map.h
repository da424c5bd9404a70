/* Times, and the *time map*: a function from each event and its recorded time to a new time. It is
 * linear over long stretches, so it takes next to no memory. Any thread. */
#pragma once

#include <glib.h>

/* Every time lies within these, so that no difference of two overflows. */
#define SKEW_TIME_MIN (-(G_GINT64_CONSTANT(1) << 61))
#define SKEW_TIME_MAX (G_GINT64_CONSTANT(1) << 62)

/* For sums of lengths, which clocks that are decades off could overflow. */
static inline void
skew_add_saturating(gint64 *sum, gint64 more)
{
  if (__builtin_add_overflow(*sum, more, sum))
    *sum = more > 0 ? G_MAXINT64 : -G_MAXINT64;
}

/* The sum stays within what a timing holds. */
static inline gint64
skew_time_add(gint64 time, __int128 ticks)
{
  return (gint64)CLAMP(time + ticks, SKEW_TIME_MIN + 1, SKEW_TIME_MAX - 1);
}

static inline gint64
skew_round(double ticks)
{
  return (gint64)CLAMP(ticks + __builtin_copysign(0.5, ticks), -0x1.8p62, 0x1.8p62);
}

typedef struct {
  guint32 location;
  guint32 event;
} SkewEventRef;

/* A stretch of a location over which a map is linear. A zeroed one holds no event. */
typedef struct {
  guint32 first_event, n_events;
  gint64 earliest; /* recorded */
  guint64 width;
  gint64 time; /* that the earliest gets */
  double rate; /* at which the recorded times gain on the new ones; less than a half either way */
} SkewSegment;

typedef struct {
  /* Returns an event's new time. It sets a segment that gives the same, or one that is empty. */
  gint64 (*find)(gconstpointer model, SkewEventRef event, gint64 recorded, SkewSegment *segment);
  gconstpointer model;
} SkewTimeMap;

static inline gboolean
skew_segment_holds(const SkewSegment *segment, guint32 event, gint64 recorded)
{
  return event - segment->first_event < segment->n_events &&
         (guint64)recorded - segment->earliest < segment->width;
}

static inline gint64
skew_segment_map(const SkewSegment *segment, gint64 recorded)
{
  gint64 length = recorded - segment->earliest;
  return segment->time + length -
         (gint64)(segment->rate * (double)length + __builtin_copysign(0.5, segment->rate));
}

/* Moves all of a location's events alike, for `width` ticks from one that gets `time`. It stops
 * short of the limits of time, at which events pile up. */
static inline SkewSegment
skew_segment_level(gint64 recorded, gint64 time, guint64 width)
{
  return (SkewSegment){0, G_MAXUINT32, recorded,
                       time > SKEW_TIME_MIN + 1 ? MIN(width, (guint64)(SKEW_TIME_MAX - time)) : 0,
                       time};
}
