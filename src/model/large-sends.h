/* MPI may start to move a large message only once its receiver is ready, and keep its sender until
 * it has arrived. So the clock fit asks when such a send was complete. Lean locations and ghosts
 * keep the answers. Any thread. */
#pragma once

#include "model/trace.h"

/* No MPI is known to hold back a message of up to this size. */
#define SKEW_SMALL_BYTES 4096

/* 0 for a small one, and one more for each doubling, up to 15. */
static inline guint32
skew_grade_size(guint64 bytes)
{
  return bytes > SKEW_SMALL_BYTES ? MIN(g_bit_storage((bytes - 1) / SKEW_SMALL_BYTES), 15) : 0;
}

/* Gives each large send its ending, once its process has been read and before it is made lean. Any
 * send of a GPU counts as large. */
void skew_location_end_large_sends(SkewLocation *location, guint32 index);
