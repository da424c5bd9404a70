/* Zooming and panning by keys, wheel and drag, for any widget with a time axis. Main thread only.
 */
#pragma once

#include "ui/view-state.h"

/* The axis runs from `gutter` to the widget's right edge. Moves up and down go to `scroll`, which
 * `state` must own; if it is NULL, they are left to the widget. What this adds belongs to `widget`.
 */
void skew_navigation_attach(GtkWidget *widget, SkewViewState *state, int gutter,
                            GtkAdjustment *scroll);
