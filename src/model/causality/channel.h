/* Pairs the sends and receives of one channel: one sender, receiver, communicator and tag. Its nth
 * posted send meets its nth posted receive, unless threads raced or records were lost. */
#pragma once

#include "model/causality/lengths.h"
#include "model/causality/suspects.h"
#include "model/causality/thread-order.h"

typedef SKEW_VECTOR(SkewChannelEnd) SkewChannelEnds;

typedef struct {
  guint32 sender, receiver; /* processes */
  guint32 tag;
  gboolean doubtful; /* see SkewCut */
  SkewSuspicion suspicion;
  gboolean has_false_violations;
  SkewChannelEnds sends, receives; /* in any order */
} SkewChannel;

/* What the channels of a trace have yielded so far. */
typedef struct {
  const SkewTrace *trace;
  SkewCausality *causality;
  SkewThreadOrder *thread_order; /* made on demand */
  SKEW_VECTOR(SkewMessage) certain, ambiguous;
  SKEW_VECTOR(SkewMessage) bounds; /* what holds for the ambiguous ones under every pairing */
  gboolean *lost_sends;            /* [process] */
  double loss_rate;                /* see SkewSequences */
  SkewNotices notices;
  SkewIndexMap foreign_order; /* by original event, its SkewSendOrder.position */
} SkewPairs;

/* Set in `*message` where the index is one into `ambiguous`, and not into `certain`. */
#define SKEW_AMBIGUOUS_BIT (1U << 31)

void skew_channel_pair(SkewChannel *channel, SkewPairs *pairs);

/* Only the owner of a process can tell the order of its threads' sends. */
typedef struct {
  SkewEventRef send;
  guint32 position; /* twice that in its channel, plus 1 if all before it precede all the rest */
} SkewSendOrder;

/* For a channel whose receiver another rank owns: adds those to its parcel, if it needs them. */
void skew_channel_add_send_order(SkewChannel *channel, SkewPairs *pairs, SkewParcel *parcel);
