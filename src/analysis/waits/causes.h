/* The work that is to blame for the waits of a stretch of time, before and after. Immutable; any
 * thread. */
#pragma once

#include "analysis/waits/blame.h"
#include "analysis/waits/sums.h"

typedef struct {
  SkewWaitSums *sums;
  SkewSymptoms symptoms;
  SkewBlames blames[SKEW_N_SIDES];
  /* In ticks, on the sums' leading side: what the waits that were found leave of the calls whose
   * partners are not recorded. */
  gint64 blind;
} SkewCauses;

/* Fails only if it is cancelled. */
SkewCauses *skew_causes_new(const SkewScope *scope, SkewProgress *progress, GError **error);
SkewCauses *skew_causes_ref(const SkewCauses *self);
void skew_causes_unref(SkewCauses *self);

/* The table "causes". `scope` is the one that they are of. */
SkewTable *skew_causes_new_table(const SkewCauses *causes, const SkewScope *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewCauses, skew_causes_unref)
