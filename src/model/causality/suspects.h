/* Losses that cancel in the counts leave no sign on their channel, but may make events wait for
 * each other in a circle. No run has one, so what lies on it is matched again with more doubt. */
#pragma once

#include "base/index-map.h"
#include "model/causality/causality.h"

typedef enum {
  SKEW_SUSPICION_NONE,
  SKEW_SUSPICION_SLIP, /* a channel or a communicator is searched for the places where it slips */
  SKEW_SUSPICION_CHANNEL, /* that was not enough, so a channel constrains nothing */
  SKEW_SUSPICION_ALL,     /* and neither do the collectives of a communicator */
} SkewSuspicion;

/* A zeroed one suspects nothing. */
typedef struct {
  SkewIndexMap levels;
  SkewIndexMap violated;  /* the channels whose violations may be false; see false-violations.h */
  gboolean defers_cycles; /* see matching.h */
} SkewSuspects;

void skew_suspects_clear(SkewSuspects *suspects);
/* Collective, like skew_suspects_add_cycles(). */
void skew_suspects_add_false_violations(SkewSuspects *suspects, const SkewTrace *trace,
                                        const SkewMessage *const *links, guint32 n);
gboolean skew_suspects_has_false_violation(const SkewSuspects *suspects, guint32 sender,
                                           guint32 receiver, guint32 communicator, guint32 tag);

SkewSuspicion skew_suspects_get_channel(const SkewSuspects *suspects, guint32 sender,
                                        guint32 receiver, guint32 communicator, guint32 tag);
SkewSuspicion skew_suspects_get_series(const SkewSuspects *suspects, guint32 communicator,
                                       SkewOperation operation);

/* Sets `has_grown` if there are circles, and so anything on them is now suspected more. Returns
 * FALSE if it is cancelled. */
gboolean skew_suspects_add_cycles(SkewSuspects *suspects, const SkewTrace *trace,
                                  const SkewCausality *causality, gboolean *has_grown,
                                  SkewProgress *progress, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewSuspects, skew_suspects_clear)
