/* Each location of a *lean* trace keeps only what it takes to check it, to correct it and to replay
 * its file with new times. In place of its slices it has two bits for each event that tell its idle
 * time, and the few slices that hold its common start or a lost receive. Its calls among threads
 * are packed. It loses more to model/causality/matching.h, and its times when it is written as
 * OTF2. Any thread. */
#pragma once

#include "model/trace.h"

/* Once its process has been read. */
void skew_location_make_lean(SkewTrace *trace, guint32 index);

/* These suit any location. Whether the interval after `event` lies in an idle slice: */
gboolean skew_location_is_idle(const SkewLocation *location, guint32 event);
/* The sum of those slices' lengths. It counts the ones that hold an interval in `n_periods`. */
__int128 skew_location_sum_idle_time(const SkewLocation *location, SkewTimeCursor times,
                                     guint64 *n_periods);
