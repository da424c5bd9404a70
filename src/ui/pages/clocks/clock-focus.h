/* What the Clocks page looks at: a document's fitted clocks, the selected one, its partner, and the
 * delays between the two, which it collects in a worker while the page is shown. Main thread only.
 *
 * Signals:
 *   "clocks-changed"  other clocks are shown, or none
 *   "changed"         follows that, and any change of the pair or its delays
 *   "repaint"         follows that, and any other change of the frame */
#pragma once

#include "render/clocks/clock-frame.h"
#include "ui/state/view-state.h"
#include "view/delays.h"

#define SKEW_TYPE_CLOCK_FOCUS (skew_clock_focus_get_type())
G_DECLARE_FINAL_TYPE(SkewClockFocus, skew_clock_focus, SKEW, CLOCK_FOCUS, GObject)

SkewClockFocus *skew_clock_focus_new(SkewViewState *state, SkewJobs *jobs);

SkewViewState *skew_clock_focus_get_state(SkewClockFocus *self);

/* The next four are borrowed until the next "changed", and NULL while there are none. */
const SkewClocks *skew_clock_focus_get_clocks(SkewClockFocus *self);
const SkewDelays *skew_clock_focus_get_delays(SkewClockFocus *self);
GtkStringList *skew_clock_focus_get_names(SkewClockFocus *self);
/* Those that the filter leaves, of which the selected clock is one. Its partner need not be. */
GtkStringList *skew_clock_focus_get_shown_names(SkewClockFocus *self);
/* The clock at a position among those, and the position of the selected one. */
guint32 skew_clock_focus_get_shown(SkewClockFocus *self, guint position);
guint skew_clock_focus_get_position(SkewClockFocus *self);

/* For painting across the width of `widget`, borrowed likewise. FALSE if no clock is shown. */
gboolean skew_clock_focus_get_frame(SkewClockFocus *self, GtkWidget *widget, SkewClockFrame *frame);

/* The partner is SKEW_NONE until it has been found. */
guint32 skew_clock_focus_get_clock(SkewClockFocus *self);
guint32 skew_clock_focus_get_partner(SkewClockFocus *self);
/* A `partner` of SKEW_NONE picks the clock that shares most messages with `clock`. */
void skew_clock_focus_select(SkewClockFocus *self, guint32 clock, guint32 partner);
