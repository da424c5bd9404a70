/* The logical clock, which moves events later until every constraint holds. */
#pragma once

#include "model/causality/causality.h"
#include "model/causality/schedule.h"
#include "model/moves.h"
#include "sync/logical/excerpt.h"
#include "sync/settings.h"

/* The state of the forward pass at each jump and at intervals between them, from which it can be
 * run again for any one event. Immutable; threads share it freely. */
typedef struct SkewCheckpoints SkewCheckpoints;

/* FALSE if it would move nothing of the sealed `timing`, which is then consistent. */
gboolean skew_logical_clock_is_needed(const SkewTrace *trace, const SkewCausality *causality,
                                      const SkewSettings *settings, const SkewTiming *timing);

/* Returns a stored and sealed timing, or NULL if it fails. `schedule` holds that of an earlier run
 * or NULL, and gets this one's. Either way the caller frees it and the `checkpoints`. If that is
 * NULL, it keeps neither. */
SkewTiming *skew_run_logical_clock(const SkewTrace *trace, const SkewCausality *causality,
                                   const SkewSettings *settings, const SkewTiming *aligned,
                                   SkewSchedule **schedule, SkewCheckpoints **checkpoints,
                                   SkewProgress *progress, GError **error);
/* The same times without storing them, as a timing that the new `excerpt` maps. It is for the
 * controlled clock on one rank, where each process has one location and `aligned` has few and small
 * violations. Otherwise, and if anything fails, it returns NULL and leaves the work to the above.
 */
SkewTiming *skew_try_logical_clock_on_excerpt(const SkewTrace *trace,
                                              const SkewCausality *causality,
                                              const SkewSettings *settings,
                                              const SkewTiming *aligned, SkewExcerpt **excerpt,
                                              SkewProgress *progress);
void skew_checkpoints_free(SkewCheckpoints *checkpoints);

/* Fills in the stages of the forward pass, and the next jump. */
void skew_checkpoints_replay(const SkewCheckpoints *checkpoints, const SkewTiming *aligned,
                             SkewEventRef event, SkewMoves *moves);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewCheckpoints, skew_checkpoints_free)
