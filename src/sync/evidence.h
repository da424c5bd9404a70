/* Passes over all of a trace's messages and collectives, on the clocks as they are now estimated.
 * The *evidence* is each message between two processes, and those entries and exits of a collective
 * that are on two clocks and closest. */
#pragma once

#include "sync/fit.h"

typedef void SkewEvidenceFunc(SkewEventRef cause, SkewEventRef effect, gboolean is_message,
                              gpointer data);

/* Calls `func` for all of it in order, on this thread. */
void skew_fit_visit_evidence(const SkewFit *fit, SkewEvidenceFunc *func, gpointer data);

/* Sifts it on every core, and then calls `func` on this thread for a small part, which holds the
 * first of the tightest for each pair of clocks, direction, window and number of steps passed. A
 * `stride` above 1 sifts a sample: see sync/sampling.h. */
void skew_fit_visit_tightest(const SkewFit *fit, guint32 stride, SkewEvidenceFunc *func,
                             gpointer data);
