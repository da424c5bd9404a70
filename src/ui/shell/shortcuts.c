#include "ui/shell/shortcuts.h"

#include "ui/pages/page.h"

#include <glib/gi18n.h>

typedef struct {
  const char *title;
  const char *keys;   /* separated by spaces; NULL makes the title a group's */
  const char *action; /* NULL where a widget binds the keys itself */
  const char *unlisted_keys;
  gboolean lists_pages; /* at the start of this group */
} Shortcut;

static const Shortcut shortcuts[] = {
    {N_("Files")},
    {N_("Open a trace"), "<Control>o", "win.choose-trace"},
    {N_("Open a folder"), "<Control><Shift>o", "win.choose-folder"},
    {N_("Compare with a second file"), "<Control>d", "win.choose-second"},
    {N_("Save the session"), "<Control>s", "win.choose-session-target"},
    {N_("Export the corrected trace"), "<Control>e", "win.choose-trace-target"},
    {N_("Export a picture"), "<Control><Shift>e", "win.choose-picture-target"},
    {N_("Copy a picture"), "<Control><Shift>c", "win.copy-picture"},

    {N_("Correction")},
    {N_("Correct the trace"), "<Control>Return"},
    {N_("Undo a change of settings"), "<Control>z"},
    {N_("Redo it"), "<Control><Shift>z"},
    {N_("Pin or unpin the correction"), "<Control>b", "win.pin"},
    {N_("Copy the command line"), "<Control><Shift>l", "win.copy-command"},
    {N_("Show or hide the panel"), "F9", "win.show-panel"},

    {N_("Views"), .lists_pages = TRUE},
    {N_("Run the query"), "<Control>Return"},
    {N_("Original"), "<Control>1", "win.show::original"},
    {N_("Corrected"), "<Control>2", "win.show::corrected"},
    {N_("Both"), "<Control>3", "win.show::both"},
    {N_("Overlay"), "<Control>4", "win.show::overlay"},

    {N_("General")},
    {N_("Help"), "F1", "win.show-help"},
    {N_("Main menu"), "F10"},
    {N_("Keyboard shortcuts"), "<Control>question", "win.show-shortcuts"},
    {N_("Close the window"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},

    {N_("Zooming")},
    {N_("Zoom in"), "<Control>plus", "win.zoom-in", "<Control>equal <Control>KP_Add"},
    {N_("Zoom out"), "<Control>minus", "win.zoom-out", "<Control>KP_Subtract"},
    {N_("Show the whole run"), "<Control>0", "win.zoom-to-fit", "<Control>KP_0"},
    {N_("Zoom back or forward"), "<Alt>Left <Alt>Right"},

    {N_("In the Timeline")},
    {N_("Zoom in or out"), "w s"},
    {N_("Show the whole run"), "f 0"},
    {N_("Zoom from MPI_Init to MPI_Finalize"), "i"},
    {N_("Pan"), "a d"},
    {N_("Go to the start or the end"), "Home End"},
    {N_("Scroll the lanes"), "Up Down"},
    {N_("Measure from or to the middle"), "x"},
    {N_("Zoom to the measurement"), "z"},
    {N_("Add a mark"), "n"},
    {N_("Line up starts"), "l"},
    {N_("Fold empty time"), "e"},
    {N_("Show counters"), "c"},
    {N_("Show the critical path"), "k"},
    {N_("Context menu"), "<Shift>F10"},

    {N_("In the Net")},
    {N_("Step back or forward"), "Left Right"},
    {N_("Play or pause"), "space"},
    {N_("Play backwards"), "<Shift>space"},
    {N_("Go to an end of the visible range"), "Home End"},

    {N_("Lanes")},
    {N_("Choose a lane"), "<Control>Up <Control>Down"},
    {N_("Collapse or expand its group"), "space"},
    {N_("Collapse or expand all"), "<Control>Left <Control>Right"},
    {N_("Show or hide its call stack"), "Return"},
    {N_("Pin or unpin it"), "<Shift>p"},
    {N_("Move it"), "<Alt>Up <Alt>Down"},
    {N_("Shorter or taller lanes"), "<Shift>Up <Shift>Down"},
    {N_("Narrower or wider names"), "less greater"},
    {N_("Reset the lanes"), "BackSpace"},
    {N_("Shift its clock"), "<Shift>Left <Shift>Right"},
    {N_("Remove its shift"), "Delete"},

    {N_("Stepping")},
    {N_("Next or previous violation"), "v <Shift>v"},
    {N_("Next or previous gap"), "g <Shift>g"},
    {N_("Next or previous backward step"), "b <Shift>b"},
    {N_("Follow messages onwards"), "bracketright period"},
    {N_("Follow messages back"), "bracketleft comma"},
    {N_("Go from a wait to its cause"), "y"},
    {N_("Clear the selection"), "Escape"},

    {N_("Searching and Filtering")},
    {N_("Search regions"), "<Control>f"},
    {N_("Next match"), "<Control>g"},
    {N_("Previous match"), "<Control><Shift>g"},
    {N_("Filter"), "p"},
    {N_("Legend and regions"), "r"},
    {N_("Switch arrows"), "m"},
    {N_("Clear the filter and the search"), "<Control><Shift>f"},
};

void
skew_shortcuts_install(GtkApplication *application)
{
  for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
    if (!shortcuts[i].action)
      continue;
    g_autofree char *all = g_strjoin(" ", shortcuts[i].keys, shortcuts[i].unlisted_keys, NULL);
    g_auto(GStrv) keys = g_strsplit(all, " ", -1);
    gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                          (const char *const *)keys);
  }
  for (guint i = 0; skew_page_class_get(i); i++) {
    const SkewPageInfo *page = &skew_page_class_get(i)->info;
    g_autofree char *action = g_strconcat("win.page::", page->name, NULL);
    gtk_application_set_accels_for_action(application, action, (const char *[]){page->key, NULL});
  }
}

static void
append_element(GString *xml, const char *title, const char *keys)
{
  g_autofree char *element =
      keys ? g_markup_printf_escaped("<child><object class='GtkShortcutsShortcut'>"
                                     "<property name='title'>%s</property>"
                                     "<property name='accelerator'>%s</property></object></child>",
                                     _(title), keys)
           : g_markup_printf_escaped("<child><object class='GtkShortcutsGroup'>"
                                     "<property name='title'>%s</property>",
                                     _(title));
  g_string_append(xml, element);
}

/* GTK lets only a GtkBuilder put a shortcuts window together. */
static char *
dup_interface(void)
{
  GString *xml = g_string_new("<interface><object class='GtkShortcutsWindow' id='window'><child>"
                              "<object class='GtkShortcutsSection'>"
                              "<property name='max-height'>12</property>");
  for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++) {
    const Shortcut *shortcut = &shortcuts[i];
    append_element(xml, shortcut->title, shortcut->keys);
    for (guint k = 0; shortcut->lists_pages && skew_page_class_get(k); k++)
      append_element(xml, skew_page_class_get(k)->info.title, skew_page_class_get(k)->info.key);
    if (i + 1 == G_N_ELEMENTS(shortcuts) || !shortcuts[i + 1].keys)
      g_string_append(xml, "</object></child>");
  }
  g_string_append(xml, "</object></child></object></interface>");
  return g_string_free(xml, FALSE);
}

void
skew_shortcuts_show(GtkWindow *parent)
{
  g_autofree char *interface = dup_interface();
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(interface, -1);
  GObject *window = gtk_builder_get_object(builder, "window");
  g_object_set(window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  gtk_window_present(GTK_WINDOW(window));
}
