/* What the pointer does on any chart of the Clocks page. Main thread only. */
#pragma once

#include "ui/pages/clocks/clock-focus.h"

/* Lets `widget` zoom and pan its time axis. It keeps `focus`. */
void skew_clock_pointing_attach(GtkWidget *widget, SkewClockFocus *focus);

/* Fills the tooltip for a point on the chart of `clock`. */
void skew_clock_pointing_explain(GtkTooltip *tooltip, const SkewClockFrame *frame, guint32 clock,
                                 int x, int y);
