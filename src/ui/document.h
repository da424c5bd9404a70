/* The open trace, the settings, and the correction that they give. It loads and corrects in
 * workers, and holds only finished, immutable results. Main thread only.
 *
 * Signals:
 *   "opened"             another trace has replaced the last
 *   "reloaded"           the same trace was read again, with or without its recorded offsets
 *   "open-failed"        (const char *message); the trace that was open still is
 *   "several-traces"     (const char *folder, GStrv anchors), in place of opening one of them
 *   "settings-changed"
 *   "changed"            a trace opened, or a correction began, ended or failed */
#pragma once

#include "analysis/comparison.h"
#include "render/scene.h"
#include "sync/correction.h"
#include "ui/jobs.h"

/* A timing of the trace, ready to show. */
typedef struct {
  SkewScene *scene;
  SkewFigures figures;
  SkewRecordedOffsets recorded_offsets; /* of the original only: how its trace was read */
  /* Of a corrected timing only. */
  SkewCorrection *correction;
  SkewChanges changes;
  char *options; /* the settings as the command line spells them */
  char *summary; /* what was found out about the clocks; NULL if none were fitted */
  GStrv caveats; /* likewise */
  /* For a pane's caption, in place of its usual ones; either may be NULL. */
  char *title, *note;
} SkewVersion;

#define SKEW_TYPE_DOCUMENT (skew_document_get_type())
G_DECLARE_FINAL_TYPE(SkewDocument, skew_document, SKEW, DOCUMENT, GObject)

SkewDocument *skew_document_new(SkewJobs *jobs);

/* Once it is open, the settings that were about the last trace are reset: the reference, the shifts
 * and the recorded offsets. */
void skew_document_open(SkewDocument *self, const char *path);

/* Both are borrowed until the next "changed". The first is NULL until a trace has opened. The
 * second is NULL until a correction has ended and after one has failed; while one runs, it is the
 * last. */
const SkewVersion *skew_document_get_original(SkewDocument *self);
const SkewVersion *skew_document_get_corrected(SkewDocument *self);

/* What the corrected version is shown against. */
const SkewVersion *skew_document_get_before(SkewDocument *self);

gboolean skew_document_is_correcting(SkewDocument *self);
/* Why the last correction failed, or NULL. */
const GError *skew_document_get_correction_error(SkewDocument *self);

const SkewSettings *skew_document_get_settings(SkewDocument *self);
SkewGapRule skew_document_get_gap_rule(SkewDocument *self);
/* Copies them, and corrects again if they differ. */
void skew_document_set_settings(SkewDocument *self, const SkewSettings *settings,
                                SkewGapRule gap_rule);

/* Starts the correction anew, superseding one that runs. */
void skew_document_correct(SkewDocument *self);
