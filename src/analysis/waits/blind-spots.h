/* Where a location may wait for something that the trace does not show: a process that was left
 * out or lost, or a call that left no record. That depends on no timing. Any thread. */
#pragma once

#include "model/causality/causality.h"

/* Of the interval after an event. */
typedef enum {
  SKEW_BLIND = 1 << 0,           /* it lies in a blocking call with an unknown partner */
  SKEW_BLIND_TO_SENDER = 1 << 1, /* and that is not just the receiver of a send */
} SkewBlindness;

/* Whether any process was left out, or its records end early. */
gboolean skew_trace_lacks_processes(const SkewTrace *trace);
gboolean skew_process_is_cut_short(const SkewTrace *trace, guint32 process);

/* [collective]: whether a member that the others wait for may be absent. NULL if none is. */
guint8 *skew_find_absences(const SkewTrace *trace, const SkewCausality *causality);

/* [location][event], of SkewBlindness; the array ends in NULL. */
guint8 **skew_blind_spots_new(const SkewTrace *trace, const SkewCausality *causality,
                              const guint8 *absences);
void skew_blind_spots_free(guint8 **spots);
