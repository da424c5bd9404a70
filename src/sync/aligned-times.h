/* What an alignment did, as a time map. sync/alignment.c fills it in; after that it is immutable
 * and threads share it freely.
 */
#pragma once

#include "sync/fitted.h"

typedef struct {
  __int128 move;    /* of all its events */
  gboolean fitted;  /* it follows its clock's curves instead */
  gboolean by_hand; /* the move is the user's */
} SkewAlignedLocation;

typedef struct SkewAlignedTimes {
  SkewAlignedLocation *locations;
  SkewFitted *fitted; /* NULL unless the clocks were fitted */
  SkewTiming *timing; /* mapped by those two */
} SkewAlignedTimes;

/* At first nothing has moved. */
SkewAlignedTimes *skew_aligned_times_new(const SkewTiming *recorded);
void skew_aligned_times_free(SkewAlignedTimes *aligned);
