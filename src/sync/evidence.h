/* Boils a trace's messages and collectives down to the few bounds that matter to a clock fit. */
#pragma once

#include "sync/fit.h"

typedef void SkewEvidenceFunc(SkewEventRef cause, SkewEventRef effect, gboolean is_message,
                              gpointer data);

/* Calls `func` for each message between two processes, and for those entries and exits of a
 * collective that are on two clocks and closest on the clocks as they are now estimated. */
void skew_fit_visit_evidence(const SkewFit *fit, SkewEvidenceFunc *func, gpointer data);

/* Replaces the bounds and edges: for each pair of clocks, direction and window of time, it keeps
 * the bound with the least slack. With `each_violation` it also keeps a good many violated
 * messages, however close together. Sets the inner delay and each clock's anchor too. */
void skew_fit_gather_bounds(SkewFit *fit, gboolean each_violation);

/* Sets aside exactly those bounds that the present estimate violates, and in later gatherings their
 * like. */
void skew_fit_set_violated_aside(SkewFit *fit);

/* Leaves the say in the fit to the tightest bounds around each knot. The loose ones tell how the
 * program waits rather than where the clocks are. */
void skew_fit_favour_tightest(SkewFit *fit);
