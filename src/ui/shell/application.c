#include "config.h"

#include "ui/shell/application.h"

#include "base/error.h"
#include "import/format.h"
#include "ui/shell/log-actions.h"
#include "ui/shell/opening.h"
#include "ui/shell/picture-actions.h"
#include "ui/shell/shortcuts.h"
#include "ui/shell/window-actions.h"
#include "ui/state/preferences.h"
#include "ui/state/session-store.h"
#include "ui/widgets/dialogs.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct _SkewApplication {
  AdwApplication parent_instance;
  /* From the command line. */
  SkewPart part;
  gboolean follows;
  SkewLogChoices logs;

  guint signal_watches[G_N_ELEMENTS(stop_signals)];
  int stop_signal;
};

G_DEFINE_FINAL_TYPE(SkewApplication, skew_application, ADW_TYPE_APPLICATION)

static void
show_about(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  skew_dialog_show_about(gtk_application_get_active_window(self));
}

/* Closing the windows lets them ask first, and their jobs tidy up, which g_application_quit() would
 * not. */
static void
quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));
  for (GList *window = windows; window; window = window->next)
    gtk_window_close(window->data);
}

static void
unwatch_signals(SkewApplication *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(stop_signals); i++)
    g_clear_handle_id(&self->signal_watches[i], g_source_remove);
}

/* Nobody is there to be asked. The windows cancel their jobs, which hold the application until they
 * have removed their unfinished files. A second signal ends it at once. */
static gboolean
on_stop_signal(gpointer number)
{
  SkewApplication *self = SKEW_APPLICATION(g_application_get_default());

  self->stop_signal = GPOINTER_TO_INT(number);
  unwatch_signals(self);
  for (GList *windows; (windows = gtk_application_get_windows(GTK_APPLICATION(self)));)
    gtk_window_destroy(windows->data);
  return G_SOURCE_REMOVE;
}

static void
watch_signals(SkewApplication *self)
{
  /* A quota then makes a write fail, which we can report. */
  signal(SIGXFSZ, SIG_IGN);
  for (guint i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
    struct sigaction action;
    /* nohup asks us to ignore a signal. */
    if (sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      self->signal_watches[i] =
          g_unix_signal_add(stop_signals[i], on_stop_signal, GINT_TO_POINTER(stop_signals[i]));
  }
}

int
skew_application_get_stop_signal(SkewApplication *self)
{
  return self->stop_signal;
}

static void
show_color_scheme(gpointer self, const char *name)
{
  adw_style_manager_set_color_scheme(adw_application_get_style_manager(self),
                                     g_str_equal(name, "light")  ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                     : g_str_equal(name, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                 : ADW_COLOR_SCHEME_DEFAULT);
  g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(self, "color-scheme")),
                            g_variant_new_string(name));
}

static void
follow_color_scheme(gpointer self)
{
  g_autofree char *name =
      skew_preferences_get() ? g_settings_get_string(skew_preferences_get(), "color-scheme") : NULL;
  show_color_scheme(self, name ? name : "system");
}

static void
choose_color_scheme(GSimpleAction *action, GVariant *value, gpointer self)
{
  const char *name = g_variant_get_string(value, NULL);
  if (!g_strv_contains((const char *[]){"system", "light", "dark", NULL}, name))
    return;
  show_color_scheme(self, name);
  if (skew_preferences_get())
    g_settings_set_string(skew_preferences_get(), "color-scheme", name);
}

static GThread *main_thread;
static void (*dispose_icon)(GObject *icon);

static void
dispose_icon_on_main_thread(GObject *icon)
{
  if (g_thread_self() == main_thread)
    dispose_icon(icon);
  else
    g_object_ref(icon);
}

/* GTK loads icons in threads, and its cache hands one out even while such a thread frees it, which
 * crashes. So an icon that a thread lets go of last stays in the cache for good. */
static void
guard_icon_cache(void)
{
  GObjectClass *class = g_type_class_ref(GTK_TYPE_ICON_PAINTABLE);

  main_thread = g_thread_self();
  dispose_icon = class->dispose;
  class->dispose = dispose_icon_on_main_thread;
}

static void
skew_application_startup(GApplication *self)
{
  static const GActionEntry actions[] = {
      {"about", show_about},
      {"quit", quit},
      {"color-scheme", NULL, "s", "'system'", choose_color_scheme},
  };
  G_APPLICATION_CLASS(skew_application_parent_class)->startup(self);
  guard_icon_cache();
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  skew_shortcuts_install(GTK_APPLICATION(self));
  skew_preferences_watch("color-scheme", follow_color_scheme, self);
  gtk_window_set_default_icon_name(APP_ID);
  watch_signals(SKEW_APPLICATION(self));
}

static void
skew_application_shutdown(GApplication *self)
{
  skew_session_store_wait();
  G_APPLICATION_CLASS(skew_application_parent_class)->shutdown(self);
}

static void
skew_application_activate(GApplication *self)
{
  gtk_window_present(GTK_WINDOW(skew_window_new(GTK_APPLICATION(self))));
}

static void
skew_application_open(GApplication *self, GFile **files, int n_files, const char *hint)
{
  SkewWindow *window = skew_window_new(GTK_APPLICATION(self));
  g_auto(GStrv) paths = g_new0(char *, n_files + 1);
  for (int i = 0; i < n_files; i++)
    paths[i] = skew_dup_file_location(files[i]);
  const SkewPart *part = &SKEW_APPLICATION(self)->part;
  skew_system_logs_choose(skew_window_get_system_logs(window), &SKEW_APPLICATION(self)->logs,
                          FALSE);
  if (SKEW_APPLICATION(self)->follows)
    for (int i = 0; i < n_files; i++) {
      SkewWindow *own = i ? skew_window_new(GTK_APPLICATION(self)) : window;
      skew_follow_trace(own, paths[i]);
      gtk_window_present(GTK_WINDOW(own));
    }
  else if (n_files == 2)
    skew_open_part(window, paths[0], part, paths[1]);
  else if (skew_part_is_whole(part))
    skew_open_traces(window, (const char *const *)paths);
  else
    for (int i = 0; i < n_files; i++)
      skew_open_part(window, paths[i], part, NULL);
  gtk_window_present(GTK_WINDOW(window));
}

static int
skew_application_handle_local_options(GApplication *self, GVariantDict *options)
{
  const char *processes = NULL, *from = NULL, *to = NULL;
  g_autoptr(GError) error = NULL;

  if (g_variant_dict_contains(options, "version")) {
    g_print("skewscope %s\n", PACKAGE_VERSION);
    return 0;
  }
  g_variant_dict_lookup(options, "processes", "&s", &processes);
  g_variant_dict_lookup(options, "from", "&s", &from);
  g_variant_dict_lookup(options, "to", "&s", &to);
  SKEW_APPLICATION(self)->follows = g_variant_dict_contains(options, "follow");
  SkewLogChoices *logs = &SKEW_APPLICATION(self)->logs;
  g_variant_dict_lookup(options, "log", "^aay", &logs->logs);
  g_variant_dict_lookup(options, "rules", "^ay", &logs->rules);
  g_variant_dict_lookup(options, "jobs", "^ay", &logs->jobs);
  if (!logs->logs && (logs->rules || logs->jobs))
    skew_fail(&error, SKEW_ERROR_BAD_VALUE, _("--rules and --jobs need --log."));
  else if (SKEW_APPLICATION(self)->follows && (processes || from || to))
    skew_fail(&error, SKEW_ERROR_BAD_VALUE,
              _("--follow reads the whole trace, and cannot go with --processes, --from or --to."));
  else if (skew_part_parse(&SKEW_APPLICATION(self)->part, processes, from, to, &error))
    return -1;
  g_printerr("skewscope: %s\n", error->message);
  return 2;
}

/* Commands are added here, since some of them open further windows. */
static void
skew_application_window_added(GtkApplication *self, GtkWindow *window)
{
  GTK_APPLICATION_CLASS(skew_application_parent_class)->window_added(self, window);
  if (!SKEW_IS_WINDOW(window))
    return;
  skew_add_window_actions(SKEW_WINDOW(window));
  skew_add_log_actions(SKEW_WINDOW(window));
  skew_add_picture_actions(SKEW_WINDOW(window));
  skew_accept_dropped_traces(SKEW_WINDOW(window));
}

static void
skew_application_finalize(GObject *object)
{
  unwatch_signals(SKEW_APPLICATION(object));
  skew_log_choices_clear(&SKEW_APPLICATION(object)->logs);
  G_OBJECT_CLASS(skew_application_parent_class)->finalize(object);
}

static void
skew_application_class_init(SkewApplicationClass *class)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = skew_application_finalize;
  GTK_APPLICATION_CLASS(class)->window_added = skew_application_window_added;
  application_class->startup = skew_application_startup;
  application_class->shutdown = skew_application_shutdown;
  application_class->activate = skew_application_activate;
  application_class->open = skew_application_open;
  application_class->handle_local_options = skew_application_handle_local_options;
}

static void
skew_application_init(SkewApplication *self)
{
  GApplication *application = G_APPLICATION(self);
  g_application_set_option_context_parameter_string(application,
                                                    _("[TRACE [CORRECTED]] | [TRACE] SESSION"));
  g_autofree char *suffixes = skew_format_dup_suffixes();
  g_autofree char *summary = g_strdup_printf(
      _("Shows where the clocks of a parallel run disagree, and repairs the trace.\n"
        "TRACE is a file (%s), any other file of a trace, a folder, a tarball or a zip.\n"
        "CORRECTED is a trace of the same run, to show as its “after”.\n"
        "SESSION is a .skewscope file that the window has saved."),
      suffixes);
  g_application_set_option_context_summary(application, summary);
  g_application_add_main_option(application, "follow", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                _("Watch a trace that is still being written, until its run ends"),
                                NULL);
  g_application_add_main_option(application, "processes", 0, G_OPTION_FLAG_NONE,
                                G_OPTION_ARG_STRING,
                                _("Read only these processes, such as 0-15,32"), _("LIST"));
  g_application_add_main_option(application, "from", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_STRING,
                                _("Read only from this time on, such as 1.5s"), _("TIME"));
  g_application_add_main_option(application, "to", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_STRING,
                                _("Read only up to this time"), _("TIME"));
  g_application_add_main_option(application, "log", 0, G_OPTION_FLAG_NONE,
                                G_OPTION_ARG_FILENAME_ARRAY,
                                _("Attach this system log; may be repeated"), _("FILE"));
  g_application_add_main_option(application, "rules", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME,
                                _("Use these rules instead of those for Linux’s link messages"),
                                _("FILE"));
  g_application_add_main_option(application, "jobs", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME,
                                _("Count failed jobs in this output of “sacct --parsable2”"),
                                _("FILE"));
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
