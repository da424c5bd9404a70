/* Zooming and panning by keys, wheel and drag, for any widget with a time axis. Main thread only.
 */
#pragma once

#include "ui/view-state.h"

/* The axis runs from `gutter` to the widget's right edge. What this adds belongs to `widget`. */
void skew_navigation_attach(GtkWidget *widget, SkewViewState *state, int gutter);
