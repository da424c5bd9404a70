/* What an alignment did, in a form that is far smaller than a timing and gives the same times to
 * the tick. sync/alignment.c fills it in; after that it is immutable and threads share it freely.
 */
#pragma once

#include "sync/fit.h"

/* Events that were kept from falling behind their predecessor. */
typedef struct {
  guint32 first, end;
  gint64 time;
} SkewHold;

typedef struct {
  __int128 move;    /* of all its events */
  gboolean fitted;  /* its clock's steps and curve are taken out as well */
  gboolean by_hand; /* the move is the user's */
  SKEW_VECTOR(SkewHold) holds;
} SkewAlignedLocation;

typedef struct SkewAlignedTimes {
  guint32 n_locations;
  SkewAlignedLocation *locations;
  SkewFit *fit; /* after skew_fit_keep_only_curves(); NULL if none was applied */
} SkewAlignedTimes;

/* At first nothing has moved. */
SkewAlignedTimes *skew_aligned_times_new(guint32 n_locations);
void skew_aligned_times_free(SkewAlignedTimes *aligned);

gint64 skew_aligned_times_get(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                              SkewEventRef event);

/* The aligned time of a stamp of `clock` from which the steps were taken out. */
static inline gint64
skew_fit_apply_curve(const SkewFit *fit, const SkewFitClock *clock, gint64 time, __int128 move)
{
  double own = (double)(time - clock->origin) * fit->tick;
  return skew_clamp_time(time + move - skew_fit_to_ticks(fit, skew_fit_get_curve(clock, own)));
}
