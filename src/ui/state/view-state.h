/* What part of a document is looked at, as properties that every widget observes. Main thread only.
 *
 *   "page"       the name of the page on screen; one that is not available cannot be set
 *   "shown"      which timings the timeline has, a SkewShown
 *   "bounds"     the whole run in the timing of skew_view_state_get_scene(), a SkewRange
 *   "range"      the part of the bounds that is in view, likewise
 *   "folds"      whether huge empty stretches become breaks
 *   "lines-up"   whether every process is drawn from its own start, and the range counts from that
 *   "tracks"     whether lanes have tracks for their counters
 *   "critical-path"  whether it is laid over the lanes
 *   "filter"     a SkewFilter or NULL; it is cleared when the trace gets other definitions
 *   "placement"  the attached system log on the corrected times, a SkewPlacement or NULL
 * "playhead"       the instant that the net shows, a SkewPlayhead or NULL; it outlasts corrections
 * "selection"      a SkewSubject or NULL; it outlasts corrections, but not the trace
 *
 * Signals:
 *   "lane-wanted"  (guint location), for the timeline to point at */
#pragma once

#include "analysis/recovery/placement.h"
#include "ui/state/annotations.h"
#include "view/axis.h"
#include "view/filter.h"
#include "view/playhead.h"
#include "view/selection.h"

#include <gtk/gtk.h>

/* One press of a key or a button zooms by this factor. */
#define SKEW_ZOOM_STEP 1.5

typedef enum {
  SKEW_SHOWN_ORIGINAL = 1 << 0,
  SKEW_SHOWN_CORRECTED = 1 << 1,
  SKEW_SHOWN_BOTH = SKEW_SHOWN_ORIGINAL | SKEW_SHOWN_CORRECTED,
  /* The corrected timing, with where its events came from. */
  SKEW_SHOWN_OVERLAY = SKEW_SHOWN_CORRECTED | 1 << 2,
} SkewShown;

#define SKEW_TYPE_VIEW_STATE (skew_view_state_get_type())
G_DECLARE_FINAL_TYPE(SkewViewState, skew_view_state, SKEW, VIEW_STATE, GObject)

/* What is known of a page without its widget. The texts are not yet translated. */
typedef struct {
  const char *name;                               /* of its folder, and in "win.page" */
  const char *label, *tooltip;                    /* of its button */
  const char *title, *key;                        /* in the list of shortcuts */
  gboolean (*is_available)(SkewViewState *state); /* NULL if it always is */
  gboolean chooses_timing;    /* the header bar offers Original, Corrected and so on */
  gboolean prefers_corrected; /* whichever timing is chosen */
  const SkewSpacing *spacing; /* of its own axis; NULL for the timeline's */
} SkewPageInfo;

SkewViewState *skew_view_state_new(SkewDocument *document);
/* Borrows `page`. The first is shown at the start, and whenever another ceases to be available. */
void skew_view_state_add_page(SkewViewState *self, const SkewPageInfo *page);

SkewDocument *skew_view_state_get_document(SkewViewState *self);
SkewAnnotations *skew_view_state_get_annotations(SkewViewState *self);
const SkewPageInfo *skew_view_state_get_page(SkewViewState *self);
gboolean skew_view_state_is_on_page(SkewViewState *self, const char *name);
gboolean skew_view_state_has_page(SkewViewState *self, const SkewPageInfo *page);
SkewShown skew_view_state_get_shown(SkewViewState *self);
SkewRange skew_view_state_get_bounds(SkewViewState *self);
SkewRange skew_view_state_get_range(SkewViewState *self);
GtkAdjustment *skew_view_state_get_scroll(SkewViewState *self);
/* For views of one timing: the corrected one if it is shown and there, else the one before. NULL
 * without a trace. */
const SkewScene *skew_view_state_get_scene(SkewViewState *self);

/* The same events in the ticks of `scene`, counted from its start. */
SkewRange skew_view_state_get_range_in(SkewViewState *self, const SkewScene *scene);
void skew_view_state_set_range_in(SkewViewState *self, const SkewScene *scene, SkewRange range);

/* The range with its scene, which is NULL without a trace, and its folds. */
SkewAxis skew_view_state_get_axis(SkewViewState *self);
/* Shows the events that `axis` shows. */
void skew_view_state_follow(SkewViewState *self, const SkewAxis *axis);
SkewSpacing skew_view_state_get_spacing(SkewViewState *self);
gboolean skew_view_state_get_tracks(SkewViewState *self);

const SkewFilter *skew_view_state_get_filter(SkewViewState *self);
void skew_view_state_set_filter(SkewViewState *self, const SkewFilter *filter);

const SkewPlacement *skew_view_state_get_placement(SkewViewState *self);
void skew_view_state_set_placement(SkewViewState *self, const SkewPlacement *placement);

/* NULL until one was set for this trace. */
const SkewPlayhead *skew_view_state_get_playhead(SkewViewState *self);
void skew_view_state_set_playhead(SkewViewState *self, const SkewPlayhead *playhead);

SkewItem skew_view_state_get_selection(SkewViewState *self);
/* NULL if nothing is selected. Borrowed until the selection changes. */
const SkewSubject *skew_view_state_get_subject(SkewViewState *self);
void skew_view_state_set_selection(SkewViewState *self, SkewItem selection);
/* Turns to the timeline and brings the selection, if there is one, into view. */
void skew_view_state_reveal_selection(SkewViewState *self);

/* While a trace grows, a range that reaches its last event moves with it. */
gboolean skew_view_state_tracks_end(SkewViewState *self);
void skew_view_state_track_end(SkewViewState *self);

/* All keep the range within the bounds; see view/range.h. */
void skew_view_state_set_range(SkewViewState *self, SkewRange range);
void skew_view_state_zoom(SkewViewState *self, double factor, double anchor);
void skew_view_state_pan(SkewViewState *self, double lengths);
void skew_view_state_pan_from(SkewViewState *self, SkewRange range, double lengths);

/* Until the range is next set, corrections keep it at the same times, and not on the same events.
 */
void skew_view_state_hold_range(SkewViewState *self);

/* The history of ranges, in which changes in quick succession are one step. Marking makes the next
 * change a step of its own. */
void skew_view_state_mark_history(SkewViewState *self);
gboolean skew_view_state_can_go(SkewViewState *self, gboolean forward);
void skew_view_state_go(SkewViewState *self, gboolean forward);
