/* The one way from a path to corrected times and on to a file, for all programs. A session is
 * immutable: each step makes another, which shares what has not changed. The steps block, so the
 * window takes them in a worker. */
#pragma once

#include "analysis/faults/comparison.h"
#include "analysis/table/scope.h"
#include "import/import.h"
#include "sync/correction.h"

typedef struct {
  SkewTrace *trace;
  SkewCausality *causality;
  /* How it was read. */
  SkewRecordedOffsets recorded_offsets;
  SkewUse use;

  /* The times after, which a correction made or a second file holds. All NULL without any. */
  SkewTiming *after;
  char *options; /* that made them, as the command line spells them; NULL if that is not known */
  SkewCorrection *correction;
  SkewClocks *clocks; /* those that it fitted, or those of the whole run; may be NULL */
  char *second_path;
  SkewNotices second_notices; /* those that the first file does not have as well */
  SkewGapRule gap_rule;
  SkewGaps *gaps;
} SkewSession;

/* Reads and pairs a trace. `options` may be NULL. */
SkewSession *skew_session_open(const char *path, const SkewImportOptions *options,
                               SkewProgress *progress, GError **error);
typedef struct {
  const char *path;
  gboolean force;
} SkewTarget;

/* How a trace must be read to be written to `path`, which is NULL if there is none. */
SkewWritten skew_target_get_written(const char *path);

/* Also corrects it, for an export to `target`, which it checks before that long work. The session
 * serves only for that and for its figures. */
SkewSession *skew_session_open_corrected(const char *path, const SkewImportOptions *options,
                                         const SkewSettings *settings, SkewGapRule gap_rule,
                                         SkewTarget target, SkewProgress *progress, GError **error);
/* For a trace that was read already, with its recorded offsets. */
SkewSession *skew_session_new(const SkewTrace *trace, const SkewCausality *causality);
SkewSession *skew_session_ref(const SkewSession *self);
void skew_session_unref(SkewSession *self);

/* Whether `settings` treat the recorded offsets otherwise, so that it must be read again. */
gboolean skew_session_needs_reopening(const SkewSession *session, const SkewSettings *settings);
SkewSession *skew_session_reopen(const SkewSession *session, const SkewSettings *settings,
                                 SkewProgress *progress, GError **error);

/* Reuses as much of the correction of `base` as still holds. */
SkewSession *skew_session_correct(const SkewSession *base, const SkewSettings *settings,
                                  SkewGapRule gap_rule, SkewProgress *progress, GError **error);
/* Takes the times after from the same part of another trace of the same run. */
SkewSession *skew_session_compare(const SkewSession *base, const char *path, SkewGapRule gap_rule,
                                  SkewProgress *progress, GError **error);
/* The same times after, with their gaps by another rule. */
SkewSession *skew_session_regap(const SkewSession *base, SkewGapRule gap_rule);

/* Writes the times after, or else the recorded ones; see export/export.h. */
gboolean skew_session_export(const SkewSession *session, const char *path, gboolean force,
                             SkewNotices *notices, SkewProgress *progress, GError **error);

/* Of the times after, which it checks unless the correction has. */
SkewFigures skew_session_measure_after(const SkewSession *session);

/* Of the whole run. It borrows from the session. */
SkewScope skew_session_get_scope(const SkewSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewSession, skew_session_unref)
