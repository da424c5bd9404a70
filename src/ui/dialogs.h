/* Every dialog, in one place because GTK and libadwaita replaced their kinds after Debian 12. None
 * blocks: an answer activates one of the parent's actions with a path. All text is plain, not
 * markup. Main thread only. */
#pragma once

#include "model/trace.h"

#include <gtk/gtk.h>

/* Leads to "win.open". `current` may be NULL. */
void skew_dialog_choose_trace(GtkWindow *parent, const SkewTrace *current);
/* Leads to "win.export-trace", or to "win.replace-trace" if the user agreed to that. */
void skew_dialog_choose_trace_target(GtkWindow *parent, const SkewTrace *trace);
/* Leads to "win.export-picture". */
void skew_dialog_choose_picture_target(GtkWindow *parent, const SkewTrace *trace);
/* Leads to "win.replace-trace". */
void skew_dialog_confirm_replace(GtkWindow *parent, const char *path);

void skew_dialog_show_message(GtkWindow *parent, const char *heading, const char *message);
void skew_dialog_show_notices(GtkWindow *parent, const char *heading, const SkewNotices *notices);
void skew_dialog_show_about(GtkWindow *parent);
