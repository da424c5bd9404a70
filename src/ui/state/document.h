/* The open trace, the settings, and the correction that they give. It corrects in workers, and
 * holds only finished, immutable results. Main thread only.
 *
 * Signals:
 *   "opened"             it was given a trace
 *   "reloaded"           the same trace was read again, with or without its recorded offsets, or
 *                        has grown by more than events
 *   "grown"              it has a later snapshot with the same definitions
 *   "second-opened"      the corrected version is a second file that was just read
 *   "second-refused"     (const char *message); the corrected version is still the last
 *   "asked"              the user has asked for an "after" of this trace for the first time
 *   "settings-changed"
 *   "adjusted"           (const char *sentence): something changed that the user did not ask for
 *   "changed"            a trace opened, a correction began, ended or failed, or the pin changed */
#pragma once

#include "ui/state/jobs.h"
#include "ui/state/version.h"

#define SKEW_TYPE_DOCUMENT (skew_document_get_type())
G_DECLARE_FINAL_TYPE(SkewDocument, skew_document, SKEW, DOCUMENT, GObject)

SkewDocument *skew_document_new(SkewJobs *jobs);

/* Takes `original` and starts to correct it, so that the diagnosis can name a clock. What was about
 * an earlier trace goes: the pin, the history, and settings that name its parts. */
void skew_document_set_original(SkewDocument *self, SkewVersion *original);

/* A later snapshot of the open trace, with its corrections. */
typedef struct {
  SkewVersion *original, *corrected, *pinned; /* the last two may be NULL */
  GError *correction_error;
  SkewSettings *settings; /* that it was corrected with */
  SkewGapRule gap_rule;
} SkewGrowth;

/* Takes the versions and the error. The settings and their history stay. */
void skew_document_grow(SkewDocument *self, SkewGrowth *growth);
/* TRUE while observers hear of that. */
gboolean skew_document_is_growing(SkewDocument *self);

/* Reads another trace of the same run, which then is the corrected version until the next
 * correction. */
void skew_document_open_second(SkewDocument *self, const char *path);

/* Both are borrowed until the next "changed". The first is NULL until a trace has opened. The
 * second is NULL until a correction has ended and after one has failed; while one runs, it is the
 * last. */
const SkewVersion *skew_document_get_original(SkewDocument *self);
const SkewVersion *skew_document_get_corrected(SkewDocument *self);

/* What the corrected version is shown against: the pinned one, or else the original. */
const SkewVersion *skew_document_get_before(SkewDocument *self);
/* Pins the corrected version, or lets go of the pinned one. */
void skew_document_set_pinned(SkewDocument *self, gboolean pinned);
gboolean skew_document_is_pinned(SkewDocument *self);

gboolean skew_document_is_correcting(SkewDocument *self);
/* Why the last correction failed, or NULL. */
const GError *skew_document_get_correction_error(SkewDocument *self);

/* Borrowed until the next "settings-changed". */
const SkewSettings *skew_document_get_settings(SkewDocument *self);
SkewGapRule skew_document_get_gap_rule(SkewDocument *self);
/* Copies them, and corrects again if they differ. Quick changes of one setting, as in a drag, are
 * one step of the history, and let the running correction finish before the next begins. */
void skew_document_set_settings(SkewDocument *self, const SkewSettings *settings,
                                SkewGapRule gap_rule);
/* Emits "adjusted". */
void skew_document_report_adjustment(SkewDocument *self, const char *sentence);
/* `steps` is -1 to undo and 1 to redo. */
gboolean skew_document_can_revisit(SkewDocument *self, int steps);
void skew_document_revisit(SkewDocument *self, int steps);

/* Asks for the correction that the settings give, and starts it unless it is there or under way. */
void skew_document_correct(SkewDocument *self);

/* Notes that the times of `session` were written to a file. */
void skew_document_mark_exported(SkewDocument *self, const SkewSession *session);
/* Whether closing would lose a correction that the user asked for. */
gboolean skew_document_is_unexported(SkewDocument *self);
