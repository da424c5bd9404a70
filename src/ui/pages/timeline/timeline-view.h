/* The widget that shows a view state's timeline, with its tooltips, and selects what is clicked.
 * Main thread only.
 *
 * Signals:
 *   "mark-wanted"  (const SkewNamedMark *mark), without its texts */
#pragma once

#include "render/timeline/timeline.h"
#include "ui/state/view-state.h"

#define SKEW_TYPE_TIMELINE_VIEW (skew_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(SkewTimelineView, skew_timeline_view, SKEW, TIMELINE_VIEW, GtkWidget)

/* Call once, before the view is shown. */
void skew_timeline_view_set_state(SkewTimelineView *self, SkewViewState *state);

/* What is on screen, borrowed until the main loop runs again. FALSE if there is nothing. */
gboolean skew_timeline_view_get_timeline(SkewTimelineView *self, SkewTimeline *timeline);
