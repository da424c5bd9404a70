/* One time for each event of a trace, in the trace's ticks. A timing is written by whoever makes
 * it, then sealed; after that it is immutable and threads share it freely. */
#pragma once

#include "base/exchange.h"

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

typedef struct {
  gint64 earliest, latest; /* the wrong way round if it has no events */
  guint32 n_steps_back;
} SkewColumnSummary;

typedef struct {
  guint32 n_locations;
  guint32 *n_events; /* [location] */
  gint64 **times;    /* [location][event]; may step backwards */
  gint64 start, end; /* the earliest and the latest time, once sealed; users count from `start` */
  SkewColumnSummary *summaries; /* [location], likewise, and of a ghost as it was then */
  gint64 *block;                /* holds all columns, unless they were handed over one by one */
} SkewTiming;

/* A timing without events, whose columns the caller sets and thereby hands over. */
SkewTiming *skew_timing_new(guint32 n_locations);
/* One for the same events, whose times are yet to be written. */
SkewTiming *skew_timing_new_blank(const SkewTiming *like);
void skew_timing_seal(SkewTiming *timing);
/* For a timing of which each rank has a part. Collective. */
void skew_timing_seal_together(SkewTiming *timing, SkewExchange *exchange);
SkewTiming *skew_timing_ref(const SkewTiming *self);
void skew_timing_unref(SkewTiming *self);

static inline gint64
skew_timing_get(const SkewTiming *timing, SkewEventRef ref)
{
  return timing->times[ref.location][ref.event];
}

/* The index of the first of `n` ascending times that is later than `time`; `n` if there is none. */
static inline guint32
skew_times_find_after(const gint64 *times, guint32 n, gint64 time)
{
  return SKEW_BISECT(k, 0, n, times[k] <= time);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTiming, skew_timing_unref)
