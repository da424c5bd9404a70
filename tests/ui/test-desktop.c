/* The window beside a window manager and a browser. */
#include "driver.h"
#include "support/files.h"
#include "support/testing.h"
#include "ui/state/preferences.h"

static Scratch *scratch;

static void
test_help_opens_the_manual(Driver *driver)
{
  const char *opened = scratch_path(scratch, "opened");
  g_autofree char *command = g_strdup_printf("ln -s -t '%s' %%f", opened);
  g_autoptr(GAppInfo) browser = g_app_info_create_from_commandline(command, "Browser", 0, NULL);
  const char *index = scratch_path(scratch, "opened/index.html");

  g_mkdir_with_parents(opened, 0700);
  g_assert_true(g_app_info_set_as_default_for_type(browser, "text/html", NULL));
  driver_run(driver, "show-help", NULL);
  while (!g_file_test(index, G_FILE_TEST_EXISTS) && !driver_get_alert())
    driver_wait_for_frame(driver);
  g_autoptr(GBytes) page = file_read(index);
  assert_contains(g_bytes_get_data(page, NULL), "href=\"sessions.html\"");
}

static gpointer
let_go(gpointer icon)
{
  g_object_unref(icon);
  return NULL;
}

/* The theme holds only small icons by itself. */
static GtkIconPaintable *
look_up_large_icon(void)
{
  return gtk_icon_theme_lookup_icon(gtk_icon_theme_get_for_display(gdk_display_get_default()),
                                    "zoom-in-symbolic", NULL, 300, 1, GTK_TEXT_DIR_NONE, 0);
}

static void
test_no_thread_frees_a_cached_icon(Driver *driver)
{
  GtkIconPaintable *icon = look_up_large_icon();

  g_object_set_data(G_OBJECT(icon), "mark", driver);
  g_thread_join(g_thread_new("loader", let_go, icon));
  g_autoptr(GtkIconPaintable) again = look_up_large_icon();
  g_assert_true(g_object_get_data(G_OBJECT(again), "mark") == driver);
}

static void
await_maximized(GtkWindow *window, gboolean maximized)
{
  while (!gtk_widget_get_mapped(GTK_WIDGET(window)) || gtk_window_is_maximized(window) != maximized)
    g_main_context_iteration(NULL, TRUE);
}

static void
test_a_maximized_window_comes_back_maximized(Driver *driver)
{
  GtkApplication *application = gtk_window_get_application(GTK_WINDOW(driver->window));

  gtk_window_maximize(GTK_WINDOW(driver->window));
  await_maximized(GTK_WINDOW(driver->window), TRUE);
  gtk_window_close(GTK_WINDOW(driver->window));
  g_assert_true(g_settings_get_boolean(skew_preferences_get(), "window-maximized"));

  GtkWindow *next = GTK_WINDOW(skew_window_new(application));
  gtk_window_present(next);
  await_maximized(next, TRUE);
  gtk_window_unmaximize(next);
  await_maximized(next, FALSE);
  g_assert_false(g_settings_get_boolean(skew_preferences_get(), "window-maximized"));
}

/* NULL if it is not installed. It ends with the display. */
static GSubprocess *
start_window_manager(void)
{
  GSubprocess *manager =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                       "openbox", "--startup", "echo", NULL);
  char ready;

  if (manager)
    g_input_stream_read(g_subprocess_get_stdout_pipe(manager), &ready, 1, NULL, NULL);
  return manager;
}

int
main(int argc, char **argv)
{
  g_autoptr(Scratch) own = scratch = scratch_new();

  g_setenv("XDG_CONFIG_HOME", scratch_path(scratch, "config"), TRUE);
  g_setenv("XDG_DATA_HOME", scratch_path(scratch, "data"), TRUE);
  g_setenv("XDG_CACHE_HOME", scratch_path(scratch, "cache"), TRUE);
  g_test_init(&argc, &argv, NULL);
  g_autoptr(GSubprocess) manager = start_window_manager();
  driver_init();
  driver_add_test("/help-opens-the-manual", test_help_opens_the_manual);
  driver_add_test("/no-thread-frees-a-cached-icon", test_no_thread_frees_a_cached_icon);
  if (manager)
    driver_add_test("/a-maximized-window-comes-back-maximized",
                    test_a_maximized_window_comes_back_maximized);
  return g_test_run();
}
