/* Shows a net's sheet, and lets the user zoom and pan it. Main thread only.
 *
 * Signals:
 *   "item-picked" (guint pane, guint item, gboolean twice), by a click; the item may be SKEW_NONE
 */
#pragma once

#include "render/net/net-sheet.h"

#include <gtk/gtk.h>

#define SKEW_TYPE_NET_VIEW (skew_net_view_get_type())
G_DECLARE_FINAL_TYPE(SkewNetView, skew_net_view, SKEW, NET_VIEW, GtkDrawingArea)

/* It keeps a copy, with its own camera, size and colours. It is blank without one. */
void skew_net_view_set_sheet(SkewNetView *self, const SkewNetSheet *sheet);
/* What is on screen, borrowed until the main loop runs again; or NULL. */
const SkewNetSheet *skew_net_view_get_sheet(SkewNetView *self);
/* By so many steps around the middle; 0 shows the whole net. */
void skew_net_view_zoom(SkewNetView *self, int steps);
