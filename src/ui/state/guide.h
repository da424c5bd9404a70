/* Leads through a trace: steps to its faults and to the slices that were searched for, follows
 * messages, and knows where the faults cluster. It follows the view state, and prepares all that in
 * a worker. Main thread only.
 *
 * Signals:
 *   "changed"  a tour, a density or the selection has changed */
#pragma once

#include "render/timeline/overview.h"
#include "ui/state/view-state.h"

#define SKEW_TYPE_GUIDE (skew_guide_get_type())
G_DECLARE_FINAL_TYPE(SkewGuide, skew_guide, SKEW, GUIDE, GObject)

/* `page` owns `jobs` and abandons them before it goes. A control on it keeps the focus through a
 * step. */
SkewGuide *skew_guide_new(SkewViewState *state, SkewJobs *jobs, GtkWidget *page);
SkewViewState *skew_guide_get_state(SkewGuide *self);

/* There is a tour of the slices only while the user searches. */
void skew_guide_set_searching(SkewGuide *self, gboolean searching);

/* Borrowed until the next "changed". NULL if there is none yet; while the next is made, the last.
 */
const SkewTour *skew_guide_get_tour(SkewGuide *self, SkewTourKind kind);

/* Selects and shows the next or previous stop, as soon as the tour is ready. */
void skew_guide_step(SkewGuide *self, SkewTourKind kind, gboolean forward);

/* Shows the selected message's other end if that is out of view, and otherwise the message that
 * comes next or before. FALSE if there is none. */
gboolean skew_guide_follow(SkewGuide *self, gboolean forward);
/* From the selected wait to the call that it waited for. FALSE if there is none. */
gboolean skew_guide_go_to_cause(SkewGuide *self);

/* All but its size, borrowed until the next "changed". FALSE without a trace. */
gboolean skew_guide_get_overview(SkewGuide *self, SkewOverview *overview);
