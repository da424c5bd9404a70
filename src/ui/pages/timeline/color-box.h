/* The choice between colouring by region and by group, with the groups' colours, and the actions
 * that recolour. Main thread only. */
#pragma once

#include "ui/state/annotations.h"

#include <gtk/gtk.h>

/* Adds its actions to `actions`, which the window has as "explore". Borrows `annotations`. */
GtkWidget *skew_color_box_new(SkewAnnotations *annotations, GActionMap *actions);

/* A button that shows a region's colour, and asks for another. */
GtkWidget *skew_color_button_new(SkewAnnotations *annotations, const SkewRegion *region);
