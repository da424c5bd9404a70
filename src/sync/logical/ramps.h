/* The controlled logical clock's backward amortization: each jump becomes a ramp over the time
 * before it. Takes time linear in the events, and keeps every constraint and spacing. */
#pragma once

#include "sync/logical/amortization.h"

/* A ramp is this many times as long as it is high, and so stays below the 1% that makes a gap. */
#define SKEW_RAMP_LENGTH 128

/* `jumps` holds those of each location in order, and `ceilings` reads `timing`. */
void skew_amortize_by_ramps(SkewTiming *timing, const SkewJumps *jumps, SkewLimits *ceilings);
