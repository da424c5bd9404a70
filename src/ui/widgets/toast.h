/* A short message that floats over a window for a few seconds. Main thread only.
 *
 * It stands in for AdwToastOverlay, which in libadwaita 1.2 uses freed memory when a toast is
 * dismissed while it still slides in. */
#pragma once

#include <gtk/gtk.h>

#define SKEW_TYPE_TOAST (skew_toast_get_type())
G_DECLARE_FINAL_TYPE(SkewToast, skew_toast, SKEW, TOAST, GtkWidget)

/* Shows plain text in place of the last message. If that had a button, it comes back later. */
void skew_toast_show(SkewToast *self, const char *text);
/* The same with a button for `action`. Takes a floating `target`, or NULL. */
void skew_toast_show_action(SkewToast *self, const char *text, const char *label,
                            const char *action, GVariant *target);
/* Returns whether there was a message. */
gboolean skew_toast_dismiss(SkewToast *self);
