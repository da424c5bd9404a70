/* What a user has set up around a trace, and its file; docs/sessions.md describes the format. It
 * belongs to one thread at a time. */
#pragma once

#include "base/key-file.h"
#include "view/arrangement.h"
#include "view/coloring.h"
#include "view/filter.h"
#include "view/log-choices.h"
#include "view/named-marks.h"

#define SKEW_SESSION_SUFFIX ".skewscope"

/* Times after: those that settings give, or else those of a second file. Both may be NULL. */
typedef struct {
  SkewSettings *settings;
  char *second;
} SkewSavedTimes;

/* It owns all that it names, and all paths are absolute. */
typedef struct {
  char *trace;       /* may be NULL */
  char *fingerprint; /* of the trace */
  SkewPart part;

  SkewSavedTimes after; /* its settings are never NULL */
  SkewSavedTimes pinned;
  SkewGapRule gap_rule;
  SkewLogChoices logs;

  char *page;
  char *shown; /* "original", "corrected", "both" or "overlay" */
  SkewSpacing spacing;
  gboolean tracks, critical_path;
  /* The range in view, and what it counts in. */
  gboolean has_range, range_is_after, range_is_lined_up;
  gint64 from_ns, to_ns;
  GKeyFile *pages; /* a group for each page that has something to keep, by its name */

  /* These may be NULL, and are until skew_saved_session_bind(). */
  SkewFilter *filter;
  SkewArrangement *arrangement;
  SkewColoring *coloring;
  SkewNamedMarks *marks;

  SkewKeyFile *file; /* that it was loaded from, or NULL */
} SkewSavedSession;

/* With the defaults, and without a trace. */
SkewSavedSession *skew_saved_session_new(void);
void skew_saved_session_free(SkewSavedSession *saved);

/* Tells one run from another, wherever its files lie and whether its recorded offsets are applied
 * or not. A part has its own. */
char *skew_trace_dup_fingerprint(const SkewTrace *trace);

/* Reads all that needs no trace, and looks for the files that it names. */
SkewSavedSession *skew_saved_session_load(const char *path, GError **error);
/* Reads the rest of one that was loaded. Fails with SKEW_ERROR_OTHER_RUN for another trace. */
gboolean skew_saved_session_bind(SkewSavedSession *saved, const SkewTrace *trace, GError **error);

/* Its range on `scene`, which has the times that the range counts in. */
SkewAxis skew_saved_session_get_axis(const SkewSavedSession *saved, const SkewScene *scene);

/* The text of its file. Paths are relative to `folder`, unless that is NULL. Fails if it is too
 * long to be read again. */
char *skew_saved_session_dup_text(const SkewSavedSession *saved, const SkewTrace *trace,
                                  const char *folder, GError **error);

/* Such a text with more marks. */
char *skew_session_text_dup_with_marks(const char *text, const SkewNamedMarks *marks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewSavedSession, skew_saved_session_free)
