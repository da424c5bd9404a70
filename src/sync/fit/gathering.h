/* Gathers the evidence from each location of a trace, and merges it. It uses every core. Where the
 * trace is spread over ranks, all get the same evidence as one would. */
#pragma once

#include "model/causality/causality.h"
#include "sync/fit/curves.h"
#include "sync/fit/evidence.h"
#include "sync/fit/parameters.h"

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewCurves *curves;
  const SkewFitParameters *parameters;
  gboolean has_fit;        /* so the curves tell which messages of a call may be its last */
  gboolean has_steps;      /* any of the curves */
  guint32 n_windows;       /* of which each gives a message for each pair; 0 keeps all */
  guint32 stride;          /* one in this many of those windows is kept */
  SkewObservations *found; /* [location] */
} SkewGatherer;

typedef enum {
  SKEW_NEAR_NO_STEP,
  SKEW_NEAR_STEP,
  SKEW_NEAR_OVERLAP /* the clock showed its stamp twice, so each location needs its own evidence */
} SkewNearness;

/* It needs the first five members. A large trace is thinned, except around the curves' steps. The
 * caller frees the observations. */
SkewEvidence skew_gather(SkewGatherer gatherer);

/* Those that a location receives, into `found`. It is a SkewParallelFunc of a SkewGatherer. */
gboolean skew_gather_messages(guint32 index, gpointer data, GError **error);
gboolean skew_joins_processes(const SkewCollective *collective);
/* Each communicator keeps about one in `stride`, its first, and those after a long pause. */
void skew_gather_collectives(const SkewGatherer *gatherer, guint32 stride, SkewObservations *all);

/* A bound, in the class of a small message. */
SkewObservation skew_observe(const SkewGatherer *gatherer, SkewEventRef cause, SkewEventRef effect);
/* Whether the evidence so far leaves open on which side of a step the event lies. */
SkewNearness skew_find_nearness(const SkewGatherer *gatherer, SkewEventRef event);
/* Between a GPU and its process, the fastest launch and synchronization of each stretch of time. */
void skew_gather_devices(const SkewGatherer *gatherer, SkewObservations *all);
/* FALSE unless it is a launch or a synchronization. */
gboolean skew_find_device_order(const SkewCausality *causality, const SkewCollective *collective,
                                SkewEventRef *cause, SkewEventRef *effect);
