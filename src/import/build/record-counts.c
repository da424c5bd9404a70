#include "import/build/record-counts.h"

#include "model/causality/causality.h"

/* Its route, and its part in pairing. Where tags count up, each message has its own. */
#define CHANNEL_BYTES 100
/* With half a collective, and its parts in matching and in the search for circles. */
#define CALL_BYTES (sizeof(SkewCall) + sizeof(SkewMember) + sizeof(SkewCollective) / 2 + 16)

guint64
skew_record_counts_get_bytes(const SkewRecordCounts *counts, SkewUse use)
{
  /* For each event: a corrected timing and the clocks' evidence; for a view also its indices, its
   * waits, and the timing that the next correction replaces. */
  static const guint64 extra[] = {
      [SKEW_USE_CHECK] = 2, [SKEW_USE_CORRECT] = 20, [SKEW_USE_ANALYZE] = 56, [SKEW_USE_VIEW] = 64};
  /* Only the definitions tell a barrier. Loops and nothing else make every second slice one. */
  guint64 meetings = counts->meetings + (counts->has_team ? counts->slices / 2 : 0);

  return counts->events * (sizeof(gint64) + sizeof(guint8) + extra[use]) +
         counts->slices * sizeof(SkewSlice) +
         (counts->sends + counts->receives) *
             (sizeof(SkewEndpoint) + sizeof(guint32) + sizeof(SkewEventRef)) +
         (counts->calls + meetings) * CALL_BYTES + counts->channels * CHANNEL_BYTES +
         counts->other_bytes;
}
