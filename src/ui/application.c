#include "config.h"

#include "ui/application.h"

#include "ui/dialogs.h"
#include "ui/window.h"

#include <glib/gi18n.h>

struct _SkewApplication {
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE(SkewApplication, skew_application, ADW_TYPE_APPLICATION)

static const struct {
  const char *action;
  const char *keys[4];
} shortcuts[] = {
    {"app.quit", {"<Control>q"}},
    {"window.close", {"<Control>w"}},
    {"win.choose-trace", {"<Control>o"}},
    {"win.choose-folder", {"<Control><Shift>o"}},
    {"win.choose-trace-target", {"<Control>e"}},
    {"win.choose-picture-target", {"<Control><Shift>e"}},
    {"win.page::timeline", {"<Alt>1"}},
    {"win.page::clocks", {"<Alt>2"}},
    {"win.page::tables", {"<Alt>3"}},
    {"win.show::original", {"<Control>1"}},
    {"win.show::corrected", {"<Control>2"}},
    {"win.show::both", {"<Control>3"}},
    {"win.zoom-in", {"<Control>plus", "<Control>equal", "<Control>KP_Add"}},
    {"win.zoom-out", {"<Control>minus", "<Control>KP_Subtract"}},
    {"win.zoom-to-fit", {"<Control>0", "<Control>KP_0"}},
    {"win.show-panel", {"F9"}},
};

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  skew_dialog_show_about(gtk_application_get_active_window(self));
}

/* Closing the windows lets their jobs stop and tidy up, which g_application_quit() would not. */
static void
quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));
  for (GList *window = windows; window; window = window->next)
    gtk_window_destroy(window->data);
}

static void
skew_application_startup(GApplication *self)
{
  static const GActionEntry actions[] = {{"about", show_about}, {"quit", quit}};
  G_APPLICATION_CLASS(skew_application_parent_class)->startup(self);
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(self), shortcuts[i].action,
                                          shortcuts[i].keys);
  gtk_window_set_default_icon_name(APP_ID);
}

static void
skew_application_activate(GApplication *self)
{
  gtk_window_present(GTK_WINDOW(skew_window_new(GTK_APPLICATION(self))));
}

static void
skew_application_open(GApplication *self, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++) {
    SkewWindow *window = skew_window_new(GTK_APPLICATION(self));
    gtk_window_present(GTK_WINDOW(window));
    g_autofree char *path =
        g_file_peek_path(files[i]) ? g_file_get_path(files[i]) : g_file_get_uri(files[i]);
    gtk_widget_activate_action(GTK_WIDGET(window), "win.open", "^ay", path);
  }
}

static int
skew_application_handle_local_options(GApplication *self, GVariantDict *options)
{
  if (!g_variant_dict_contains(options, "version"))
    return -1;
  g_print("skewscope %s\n", PACKAGE_VERSION);
  return 0;
}

static void
skew_application_class_init(SkewApplicationClass *class)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(class);
  application_class->startup = skew_application_startup;
  application_class->activate = skew_application_activate;
  application_class->open = skew_application_open;
  application_class->handle_local_options = skew_application_handle_local_options;
}

static void
skew_application_init(SkewApplication *self)
{
  GApplication *application = G_APPLICATION(self);
  g_application_set_option_context_parameter_string(application, _("[TRACE]"));
  g_application_set_option_context_summary(
      application,
      _("Shows where the clocks of a parallel run disagree, and repairs the trace.\n"
        "TRACE is a .kth, .kst or .otf2 file, any other file of a trace, or a folder."));
  g_application_add_main_option(application, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                _("Show the version"), NULL);
}

SkewApplication *
skew_application_new(void)
{
  /* Not unique: on a shared login node, another instance may be on another display. */
  return g_object_new(SKEW_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                      G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
