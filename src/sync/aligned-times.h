/* What an alignment did, in a form that is far smaller than a timing and gives the same times to
 * the tick. sync/alignment.c fills it in; after that it is immutable and threads share it freely.
 */
#pragma once

#include "sync/fitted.h"

typedef struct {
  __int128 move;    /* of all its events */
  gboolean fitted;  /* it follows its clock's curves instead */
  gboolean by_hand; /* the move is the user's */
} SkewAlignedLocation;

typedef struct SkewAlignedTimes {
  guint32 n_locations;
  SkewAlignedLocation *locations;
  SkewFitted *fitted; /* NULL unless the clocks were fitted */
} SkewAlignedTimes;

/* At first nothing has moved. */
SkewAlignedTimes *skew_aligned_times_new(guint32 n_locations);
void skew_aligned_times_free(SkewAlignedTimes *aligned);

gint64 skew_aligned_times_get(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                              SkewEventRef event);

/* Writes the times of a location whose move is set. */
void skew_aligned_times_fill(const SkewAlignedTimes *aligned, const SkewTiming *recorded,
                             guint32 location, gint64 *times);
