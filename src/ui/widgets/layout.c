#include "ui/widgets/layout.h"

#include "ui/state/preferences.h"

/* What is kept is the size of the end child, which stays as it is when the window is resized. */
static int
get_room(GtkPaned *paned)
{
  int handle = 1;
  return gtk_widget_get_size(GTK_WIDGET(paned),
                             gtk_orientable_get_orientation(GTK_ORIENTABLE(paned))) -
         handle;
}

static gboolean
restore_pane(GtkWidget *pane, GdkFrameClock *clock, gpointer key)
{
  GtkPaned *paned = GTK_PANED(gtk_widget_get_parent(pane));
  int size = g_settings_get_int(skew_preferences_get(), key);
  if (get_room(paned) <= 0 && gtk_widget_get_mapped(pane))
    return G_SOURCE_CONTINUE;
  if (size > 0 && size < get_room(paned))
    gtk_paned_set_position(paned, get_room(paned) - size);
  return G_SOURCE_REMOVE;
}

static void
await_room(GtkWidget *pane, gpointer key)
{
  gtk_widget_add_tick_callback(pane, restore_pane, key, NULL);
}

static void
save_pane(GtkWidget *pane, gpointer key)
{
  GtkPaned *paned = GTK_PANED(gtk_widget_get_parent(pane));
  int size = get_room(paned) - gtk_paned_get_position(paned);
  gboolean was_moved;
  g_object_get(paned, "position-set", &was_moved, NULL);
  if (was_moved && size > 0 && size <= G_MAXINT16)
    g_settings_set_int(skew_preferences_get(), key, size);
}

void
skew_remember_pane(GtkWidget *pane, const char *key)
{
  if (!skew_preferences_get())
    return;
  g_signal_connect(pane, "map", G_CALLBACK(await_room), (gpointer)key);
  g_signal_connect(pane, "unmap", G_CALLBACK(save_pane), (gpointer)key);
}

static void
save_size(GtkWindow *window)
{
  int width, height;
  gtk_window_get_default_size(window, &width, &height);
  g_settings_set(skew_preferences_get(), "window-size", "(ii)", width, height);
}

/* A window manager takes the state away as the window closes, so that is too late to ask. */
static void
save_maximized(GtkWindow *window)
{
  if (gtk_widget_get_mapped(GTK_WIDGET(window)))
    g_settings_set_boolean(skew_preferences_get(), "window-maximized",
                           gtk_window_is_maximized(window));
}

void
skew_remember_layout(GtkWindow *window, GtkWidget *panel)
{
  GSettings *preferences = skew_preferences_get();
  int width, height;
  if (!preferences)
    return;

  g_settings_get(preferences, "window-size", "(ii)", &width, &height);
  if (width > 0 && height > 0)
    gtk_window_set_default_size(window, MIN(width, G_MAXINT16), MIN(height, G_MAXINT16));
  if (g_settings_get_boolean(preferences, "window-maximized")) {
    gtk_window_maximize(window);
    /* On X11, GTK 4.8 loses what was asked of a window that is not yet mapped. */
    g_signal_connect_after(window, "map", G_CALLBACK(gtk_window_maximize), NULL);
  }
  g_signal_connect(window, "unmap", G_CALLBACK(save_size), NULL);
  g_signal_connect(window, "notify::maximized", G_CALLBACK(save_maximized), NULL);

  /* Each open window keeps its own. */
  g_settings_bind(preferences, "show-panel", panel, "visible",
                  G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET |
                      G_SETTINGS_BIND_NO_SENSITIVITY);
  skew_remember_pane(panel, "panel-width");
}
