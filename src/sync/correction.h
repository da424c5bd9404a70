/* Corrects a trace: aligns its clocks, then runs a logical clock over what remains. A pure function
 * of its arguments, whatever the number of threads. The result is immutable. */
#pragma once

#include "model/causality/causality.h"
#include "model/clocks.h"
#include "model/moves.h"
#include "sync/settings.h"

typedef struct {
  SkewSettings *settings;
  SkewTiming *timing;
  gboolean is_consistent; /* it was checked and found so; if not, it still may be */
  SkewClocks *clocks;     /* NULL unless the alignment is one that fits them */
  /* For skew_correction_get_moves(). */
  struct SkewAlignedTimes *aligned;
  struct SkewCheckpoints *checkpoints; /* NULL unless a logical clock had work */
  struct SkewSchedule *schedule;       /* or NULL; for the next correction */
  struct SkewExcerpt *excerpt;         /* NULL unless it maps the timing */
} SkewCorrection;

/* Fails only if it is cancelled, the settings do not suit the trace, or events wait for each other
 * in a circle (SKEW_ERROR_CYCLE, whose message lists them on several lines). It is quicker where
 * the clock fit of `previous` still holds, which is a correction of the same trace or NULL. */
SkewCorrection *skew_correction_new(const SkewCorrection *previous, const SkewTrace *trace,
                                    const SkewCausality *causality, const SkewSettings *settings,
                                    SkewProgress *progress, GError **error);
/* The same in two halves, of which only the first needs the trace's receives. One that is for
 * export is only measured and written, as that of a lean trace always is. Its timing may be mapped,
 * and then lasts only as long as the correction and the trace. */
SkewCorrection *skew_correction_begin(const SkewCorrection *previous, const SkewTrace *trace,
                                      const SkewCausality *causality, const SkewSettings *settings,
                                      SkewProgress *progress, GError **error);
gboolean skew_correction_finish(SkewCorrection *correction, const SkewTrace *trace,
                                const SkewCausality *causality, gboolean is_for_export,
                                SkewProgress *progress, GError **error);
SkewCorrection *skew_correction_ref(const SkewCorrection *self);
void skew_correction_unref(SkewCorrection *self);

/* Exact, and quick enough for the main thread. `trace` is the one that was corrected. Not for a
 * correction that is for export.
 */
SkewMoves skew_correction_get_moves(const SkewCorrection *correction, const SkewTrace *trace,
                                    SkewEventRef event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewCorrection, skew_correction_unref)
