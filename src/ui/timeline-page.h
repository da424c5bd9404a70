/* The page with the timeline and its scrollbars. Main thread only. */
#pragma once

#include "ui/timeline-view.h"

#define SKEW_TYPE_TIMELINE_PAGE (skew_timeline_page_get_type())
G_DECLARE_FINAL_TYPE(SkewTimelinePage, skew_timeline_page, SKEW, TIMELINE_PAGE, GtkGrid)

/* Call once, before the page is shown. */
void skew_timeline_page_set_state(SkewTimelinePage *self, SkewViewState *state);
SkewTimelineView *skew_timeline_page_get_view(SkewTimelinePage *self);
