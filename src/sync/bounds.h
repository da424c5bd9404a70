/* The few bounds that matter to a clock fit, and how much say each has. */
#pragma once

#include "sync/fit.h"

typedef enum {
  SKEW_GATHER_ROUGHLY, /* from a sample, if the trace is large */
  SKEW_GATHER_TIGHTEST,
  SKEW_GATHER_EACH_VIOLATION, /* also a good many violated messages, however close together */
} SkewGathering;

/* Replaces the bounds and edges: for each pair of clocks, direction and window of time, it keeps
 * the bound with the least slack. Sets the inner delay and each clock's anchor too. A large trace
 * keeps its bounds as long as the estimate has hardly moved since they were found. */
void skew_fit_gather_bounds(SkewFit *fit, SkewGathering how);

/* Sets aside exactly those bounds that the present estimate violates, and in later gatherings their
 * like. */
void skew_fit_set_violated_aside(SkewFit *fit);

/* Leaves the say in the fit to the tightest bounds around each knot. The loose ones tell how the
 * program waits rather than where the clocks are. */
void skew_fit_favour_tightest(SkewFit *fit);
