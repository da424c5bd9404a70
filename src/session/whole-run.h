/* A correction of a trace that need not fit in memory. It is made on disk and written to a file, so
 * that any part of the trace can then be compared with that file. Immutable; any thread. */
#pragma once

#include "session/session.h"

typedef struct {
  char *source, *target; /* the traces' absolute paths */
  char *options;
  SkewClocks *clocks;  /* on the target's times; NULL if none were fitted */
  SkewNotices notices; /* of writing */
} SkewWholeRun;

/* Blocks. */
SkewWholeRun *skew_whole_run_new(const char *path, const SkewSettings *settings, SkewTarget target,
                                 SkewProgress *progress, GError **error);
SkewWholeRun *skew_whole_run_ref(const SkewWholeRun *self);
void skew_whole_run_unref(SkewWholeRun *self);

/* Like skew_session_compare() with its target. Unless that has been replaced meanwhile, the result
 * has the clocks of the whole run. */
SkewSession *skew_whole_run_compare(const SkewWholeRun *whole, const SkewSession *base,
                                    SkewGapRule gap_rule, SkewProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewWholeRun, skew_whole_run_unref)
