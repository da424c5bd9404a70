/* One time for each event of a trace, in the trace's ticks. A timing is written by whoever makes
 * it, then sealed; after that it is immutable and threads share it freely.
 *
 * A *mapped* timing stores no times, but works them out from recorded ones. It serves whatever
 * reads through skew_timing_get() or a cursor, as the checks, the figures and the writers do. */
#pragma once

#include "base/exchange.h"
#include "base/progress.h"
#include "model/time-map.h"

typedef struct {
  gint64 earliest, latest; /* the wrong way round if it has no events */
  gint64 least_interval;   /* G_MAXINT64 if it has none */
  guint32 n_steps_back;
} SkewColumnSummary;

typedef struct SkewTiming {
  guint32 n_locations;
  guint32 *n_events; /* [location] */
  gint64 **times;    /* [location][event]; may step backwards. NULL if it is mapped. */
  gint64 start, end; /* the earliest and the latest time, once sealed; users count from `start` */
  SkewColumnSummary *summaries; /* [location], likewise, and of a ghost as it was then */
  SkewTimeMap map;
  struct SkewTiming *recorded; /* what that maps */
} SkewTiming;

/* A timing without events, whose columns the caller sets and thereby hands over. */
SkewTiming *skew_timing_new(guint32 n_locations);
/* A stored copy of a sealed one, made on every core. Each event advances the progress. NULL if it
 * is cancelled. */
SkewTiming *skew_timing_new_copy(const SkewTiming *timing, SkewProgress *progress, GError **error);
/* It borrows the model of the map. */
SkewTiming *skew_timing_new_mapped(const SkewTiming *recorded, SkewTimeMap map);
void skew_timing_seal(SkewTiming *timing);
/* For a timing of which each rank has a part. Collective. */
void skew_timing_seal_together(SkewTiming *timing, SkewExchange *exchange);
SkewTiming *skew_timing_ref(const SkewTiming *self);
void skew_timing_unref(SkewTiming *self);

/* For skew_timing_get(). */
G_GNUC_PURE gint64 skew_timing_look_up(const SkewTiming *mapped, SkewEventRef ref);

static inline gint64
skew_timing_get(const SkewTiming *timing, SkewEventRef ref)
{
  return G_LIKELY(timing->times) ? timing->times[ref.location][ref.event]
                                 : skew_timing_look_up(timing, ref);
}

/* Reads one location. Of a mapped timing, it is quick for events that lie near the last one. */
typedef struct {
  const gint64 *column;   /* the times, or those that the map takes */
  const SkewTimeMap *map; /* or NULL */
  guint32 location;
  SkewSegment segment;
} SkewTimeCursor;

static inline SkewTimeCursor
skew_time_cursor(const SkewTiming *timing, guint32 location)
{
  return timing->recorded
             ? (SkewTimeCursor){timing->recorded->times[location], &timing->map, location}
             : (SkewTimeCursor){timing->times[location], NULL, location};
}

G_ALWAYS_INLINE static inline gint64
skew_time_cursor_get(SkewTimeCursor *cursor, guint32 event)
{
  gint64 time = cursor->column[event];

  if (!cursor->map)
    return time;
  if (G_LIKELY(skew_segment_holds(&cursor->segment, event, time)))
    return skew_segment_map(&cursor->segment, time);
  /* A copy, so that the cursor can stay in registers. */
  SkewSegment segment;
  time = cursor->map->find(cursor->map->model, (SkewEventRef){cursor->location, event}, time,
                           &segment);
  cursor->segment = segment;
  return time;
}

/* The time from one event to a later one. */
G_ALWAYS_INLINE static inline gint64
skew_time_cursor_measure(SkewTimeCursor *cursor, guint32 from, guint32 to)
{
  gint64 start = skew_time_cursor_get(cursor, from);
  return skew_time_cursor_get(cursor, to) - start;
}

/* The index of the first of `n` ascending times that is later than `time`; `n` if there is none. */
static inline guint32
skew_times_find_after(const gint64 *times, guint32 n, gint64 time)
{
  return SKEW_BISECT(k, 0, n, times[k] <= time);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTiming, skew_timing_unref)
