/* What a trace says about its clocks, in a form whose size does not grow with the trace. The fit
 * sees nothing else. Times are ticks. */
#pragma once

#include "model/timing.h"

#define SKEW_N_SIZE_CLASSES 4

/* Observations of one class share a latency. */
typedef enum {
  SKEW_CLASS_LOCAL, /* messages within a host, by size */
  SKEW_CLASS_REMOTE = SKEW_CLASS_LOCAL + SKEW_N_SIZE_CLASSES,
  SKEW_CLASS_COLLECTIVE = SKEW_CLASS_REMOTE + SKEW_N_SIZE_CLASSES, /* an entry and an exit */
  SKEW_CLASS_EXIT,  /* the same, from the last to enter one that all leave together */
  SKEW_CLASS_START, /* two processes at their common start, in either order */
  /* Two members of a collective near a step back. It only votes on their sides of that: as a bound,
   * or if it has waited, for their being simultaneous. */
  SKEW_CLASS_VOTE,
  SKEW_N_CLASSES
} SkewLatencyClass;

/* Its delay is mostly its transfer, which may wait for the receiver and for other transfers. */
static inline gboolean
skew_class_is_large(SkewLatencyClass latency_class)
{
  return latency_class < SKEW_CLASS_COLLECTIVE && latency_class % SKEW_N_SIZE_CLASSES > 0;
}

/* A cause and its effect. But for a start or a vote, each is a bound: the delay is not negative. */
typedef struct {
  SkewEventRef events[2];
  gint64 times[2]; /* recorded */
  float lead;      /* of the delay, the part that the cause's own clock has measured */
  float bytes;
  float transfer;    /* how long a large message kept its sender, if a network may take that */
  float unsure_wait; /* how long its call took, if that may have been for a large transfer's sake */
  guint32 call;      /* shared by the messages of a call that waits for the last; or SKEW_NONE */
  guint8 latency_class;
  guint8 waited;       /* so it is *tight*: the delay is the lead, plus the latency, plus noise */
  guint8 is_of_kernel; /* its effect; the length of a kernel follows from its data */
  guint8 is_held_up;   /* its call went on until a larger send was complete */
} SkewObservation;

typedef SKEW_VECTOR(SkewObservation) SkewObservations;

typedef struct {
  SkewObservations observations;
  gboolean is_thinned;    /* they are a sample */
  gboolean lacks_calls;   /* it would have more of them if their slower messages were known */
  double worst_violation; /* among them, as recorded */
  double widest_start;    /* from the first clock's, as recorded; infinite if a clock has none */
} SkewEvidence;

#define skew_observation_get_delay(seen) ((double)((seen)->times[1] - (seen)->times[0]))
