/* Decides which rank holds each collective of a trace that is spread over several. Collective.
 *
 * The calls on a communicator whose members plainly agree are dealt out in consecutive blocks, so
 * that each rank gets about as many. Any other is held whole by one, which can then search it for
 * slips. What orders only threads stays with their owner. */
#pragma once

#include "model/trace.h"

typedef struct SkewDealing SkewDealing;

/* It does not split the communicators that `must_be_whole`. */
SkewDealing *skew_dealing_new(const SkewTrace *trace, const gboolean *must_be_whole);
void skew_dealing_free(SkewDealing *dealing);

/* [call], for an own location. */
guint32 *skew_dealing_dup_holders(SkewDealing *dealing, guint32 index);
/* Of the first collective that this rank holds on a communicator. */
guint32 skew_dealing_get_first_number(const SkewDealing *dealing, guint32 communicator);

/* While a rank matches, an own location has only the calls that the rank holds. The others are
 * packed, in case they must be dealt again. These three are not collective. */
void skew_put_away_dealt_calls(SkewTrace *trace, guint32 index, const guint32 *holders);
/* Those of any location of any trace, dealt or not. */
SkewCallCursor skew_walk_all_calls(const SkewTrace *trace, guint32 index);
/* Takes `calls`. */
void skew_replace_all_calls(SkewTrace *trace, guint32 index, SkewCalls calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewDealing, skew_dealing_free)
