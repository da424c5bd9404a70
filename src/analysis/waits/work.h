/* The time that a location spends in each call path between two events, without its waits. A long
 * stretch costs no more than the location has paths. One thread. */
#pragma once

#include "analysis/waits/waits.h"

typedef struct SkewWork SkewWork;

typedef struct {
  guint32 path;
  gint64 ticks;
  gint64 blind; /* those of them in calls whose partners are not recorded */
} SkewPathTime;

typedef SKEW_VECTOR(SkewPathTime) SkewPathTimes;

/* It borrows its arguments; see skew_blind_spots_new(). */
SkewWork *skew_work_new(const SkewWaits *waits, guint8 *const *blind_spots);
void skew_work_free(SkewWork *work);

/* Adds a stretch to the tally, or with a `sign` of -1 takes it off. */
void skew_work_add(SkewWork *work, guint32 location, guint32 from, guint32 to, int sign);
/* Leaves the paths whose tally is positive in `excess`, starts anew, and returns their sum. */
gint64 skew_work_take_excess(SkewWork *work, SkewPathTimes *excess);

/* The path of the interval after an event. */
guint32 skew_work_get_path(SkewWork *work, SkewEventRef event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewWork, skew_work_free)

/* Some of a wait for another process. */
typedef struct {
  guint32 location, wait;
  gint64 ticks;
} SkewWaitPiece;

typedef SKEW_VECTOR(SkewWaitPiece) SkewWaitPieces;

/* Where a location's waits from `first` up to `end` are for its own process, it adds the work that
 * the process did meanwhile to end them, unless `sign` is 0. What remains of them goes to `pieces`,
 * which may be NULL. */
void skew_work_add_handed_over(SkewWork *work, guint32 location, guint32 first, guint32 end,
                               int sign, SkewWaitPieces *pieces);
