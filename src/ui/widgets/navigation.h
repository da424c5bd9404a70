/* Zooming and panning by keys, wheel, drag and pinch, for any widget with a time axis. Main thread
 * only.
 */
#pragma once

#include "ui/state/view-state.h"

/* The axis runs from `gutter` to the widget's right edge. Moves up and down go to `scroll`, which
 * `state` must own; if it is NULL, they are left to the widget. What this adds belongs to `widget`.
 */
void skew_navigation_attach(GtkWidget *widget, SkewViewState *state, int gutter,
                            GtkAdjustment *scroll);

/* For a widget that gives some drags another meaning, or has a second axis. */
typedef struct {
  /* Returns whether it takes the drag, whose moves and end then come to the next two. */
  gboolean (*begin_drag)(GtkWidget *widget, double x, double y, GdkModifierType modifiers);
  void (*update_drag)(GtkWidget *widget, double x, double y, double dx, double dy);
  void (*end_drag)(GtkWidget *widget);
  /* The share of the range that zooming at a point keeps in place. */
  double (*get_anchor)(GtkWidget *widget, double x, double y);
} SkewNavigationHooks;

/* After skew_navigation_attach(). Borrows `hooks`. */
void skew_navigation_set_hooks(GtkWidget *widget, const SkewNavigationHooks *hooks);
void skew_navigation_set_gutter(GtkWidget *widget, int gutter);
gboolean skew_navigation_is_panning(GtkWidget *widget);
