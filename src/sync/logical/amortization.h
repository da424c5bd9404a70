/* Backward amortization: hands each jump of the logical clock back to the events before it, so that
 * it does not stand as a gap. Takes time linear in the events, and keeps every constraint and
 * spacing. */
#pragma once

#include "sync/logical/constraint-limits.h"

/* By how much a constraint pushed an event beyond where its own location would have put it. */
typedef struct __attribute__((packed, aligned(4))) {
  guint32 event;
  gint64 size;
} SkewJump;

typedef SKEW_VECTOR(SkewJump) SkewJumps;

/* Kaira's way: all earlier events move by as much of the jump as they can. `jumps` holds those of
 * each location in order, and `ceilings` reads `timing`. */
void skew_amortize_wholly(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings);
