#include "driver.h"

#include "export/export.h"
#include "support/sketch.h"
#include "ui/shell/application.h"
#include "ui/state/preferences.h"
#include "ui/state/session-store.h"

#include <glib/gstdio.h>

/* For workers to end in, where their end cannot be seen. */
#define LEAK_PATIENCE (3 * G_TIME_SPAN_SECOND)

static GtkApplication *application;
static char *state_home; /* it exists only while a test has sessions in it */

void
driver_init(void)
{
  /* No desktop: software painting, and neither portals nor other services on the bus. */
  static const char *const environment[][2] = {
      {"GDK_BACKEND", "x11"},   {"GSK_RENDERER", "cairo"},       {"GTK_A11Y", "none"},
      {"GIO_USE_VFS", "local"}, {"GSETTINGS_BACKEND", "memory"}, {"ADW_DISABLE_PORTAL", "1"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(environment); i++)
    g_setenv(environment[i][0], environment[i][1], TRUE);
  g_setenv("XDG_STATE_HOME", state_home = g_dir_make_tmp("skewscope-state-XXXXXX", NULL), TRUE);
  g_rmdir(state_home);
  gtk_disable_setlocale();
  application = GTK_APPLICATION(skew_application_new());
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
}

static char *folder;

void
driver_remove_tree(const char *path)
{
  g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
  for (const char *name; directory && (name = g_dir_read_name(directory));) {
    g_autofree char *child = g_build_filename(path, name, NULL);
    driver_remove_tree(child);
  }
  g_assert_cmpint(remove(path), ==, 0);
}

static void
forget_preferences(void)
{
  GSettings *preferences = skew_preferences_get();
  g_autoptr(GSettingsSchema) schema = NULL;
  g_assert_nonnull(preferences);
  g_object_get(preferences, "settings-schema", &schema, NULL);
  g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
  for (guint i = 0; keys[i]; i++)
    g_settings_reset(preferences, keys[i]);
}

static void
show_both(SkewViewState *state)
{
  g_object_set(state, "shown", SKEW_SHOWN_BOTH, NULL);
}

static void
run(gconstpointer test, gboolean as_user)
{
  folder = g_dir_make_tmp("skewscope-window-XXXXXX", NULL);
  forget_preferences();
  Driver driver = {skew_window_new(application)};
  driver.state = skew_window_get_view_state(driver.window);
  driver.document = skew_view_state_get_document(driver.state);
  if (!as_user)
    g_signal_connect_object(driver.document, "opened", G_CALLBACK(show_both), driver.state,
                            G_CONNECT_SWAPPED);
  SkewJobs *jobs = skew_window_get_jobs(driver.window);
  g_object_add_weak_pointer(G_OBJECT(jobs), (gpointer *)&jobs);
  gtk_window_present(GTK_WINDOW(driver.window));

  ((void (*)(Driver *))test)(&driver);

  g_assert_null(driver_get_alert());
  while (gtk_application_get_windows(application))
    gtk_window_destroy(gtk_application_get_windows(application)->data);
  /* The jobs go last, after the document and every worker, so a leak of either hangs here. */
  gint64 patience = driver.may_leak ? g_get_monotonic_time() + LEAK_PATIENCE : G_MAXINT64;
  while (jobs && g_get_monotonic_time() < patience)
    g_main_context_iteration(NULL, FALSE);
  if (jobs) {
    g_test_message("The closed window left its jobs behind");
    g_object_remove_weak_pointer(G_OBJECT(jobs), (gpointer *)&jobs);
  }
  skew_session_store_wait();
  if (g_file_test(state_home, G_FILE_TEST_EXISTS))
    driver_remove_tree(state_home);
  driver_remove_tree(folder);
  g_free(folder);
}

static void
run_test(gconstpointer test)
{
  run(test, FALSE);
}

static void
run_user_test(gconstpointer test)
{
  run(test, TRUE);
}

void
driver_add_user_test(const char *path, void (*test)(Driver *driver))
{
  g_test_add_data_func(path, test, run_user_test);
}

static void
run_input_test(gconstpointer test)
{
  g_autofree char *program = g_find_program_in_path("xdotool");
  if (program)
    run(test, TRUE);
  else
    g_test_skip("xdotool is not installed");
}

void
driver_add_input_test(const char *path, void (*test)(Driver *driver))
{
  g_test_add_data_func(path, test, run_input_test);
}

guint
driver_count_windows(void)
{
  return g_list_length(gtk_application_get_windows(application));
}

Driver
driver_for_title(const char *title)
{
  for (GList *item = gtk_application_get_windows(application); item; item = item->next) {
    if (SKEW_IS_WINDOW(item->data) && g_str_equal(gtk_window_get_title(item->data), title)) {
      Driver driver = {item->data, skew_window_get_view_state(item->data),
                       skew_window_get_document(item->data)};
      driver_settle(&driver);
      return driver;
    }
  }
  g_error("No window is called %s", title);
}

void
driver_add_test(const char *path, void (*test)(Driver *driver))
{
  g_test_add_data_func(path, test, run_test);
}

void
driver_start(const Driver *driver, const char *action, const char *argument)
{
  GActionGroup *actions = G_ACTION_GROUP(driver->window);
  g_assert_true(g_action_group_get_action_enabled(actions, action));
  g_action_group_activate_action(actions, action,
                                 argument ? g_variant_new_bytestring(argument) : NULL);
}

static void
set_flag(gboolean *flag)
{
  *flag = TRUE;
}

void
driver_settle(const Driver *driver)
{
  while (skew_jobs_is_busy(skew_window_get_jobs(driver->window)) ||
         skew_session_keeper_is_restoring(skew_window_get_session_keeper(driver->window)))
    g_main_context_iteration(NULL, TRUE);
  driver_wait_for_frame(driver);
}

void
driver_wait_for_frame(const Driver *driver)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(driver->window));
  gboolean painted = FALSE;
  gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &painted);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

void
driver_run(const Driver *driver, const char *action, const char *argument)
{
  driver_start(driver, action, argument);
  driver_settle(driver);
}

gboolean
driver_can(const Driver *driver, const char *action)
{
  return g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), action);
}

void
driver_run_with_text(const Driver *driver, const char *action, const char *text)
{
  g_assert_true(driver_can(driver, action));
  g_action_group_activate_action(G_ACTION_GROUP(driver->window), action,
                                 g_variant_new_string(text));
  driver_settle(driver);
}

static void
on_input_sent(GObject *process, GAsyncResult *result, gpointer sent)
{
  g_assert_true(g_subprocess_wait_check_finish(G_SUBPROCESS(process), result, NULL));
  set_flag(sent);
}

void
driver_send_input(const Driver *driver, const char *script)
{
  g_autofree char *command = g_strconcat("xdotool ", script, NULL);
  g_auto(GStrv) arguments = g_strsplit(command, " ", -1);
  g_autoptr(GSubprocess) process = g_subprocess_newv((const char *const *)arguments, 0, NULL);
  gboolean sent = FALSE;

  g_assert_nonnull(process);
  g_subprocess_wait_check_async(process, NULL, on_input_sent, &sent);
  while (!sent)
    g_main_context_iteration(NULL, TRUE);
  gdk_display_sync(gdk_display_get_default());
  driver_wait_for_frame(driver);
}

/* A button is called by its label. */
static GtkWidget *
search(GtkWidget *widget, const char *name, GType type)
{
  const char *label = GTK_IS_BUTTON(widget) ? gtk_button_get_label(GTK_BUTTON(widget)) : NULL;
  if (g_strcmp0(name, label ? label : gtk_widget_get_name(widget)) == 0)
    name = NULL;
  if (!name && G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
    return widget;
  GtkWidget *found = NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = search(child, name, type);
  return found;
}

gpointer
driver_find_in(gpointer widget, const char *name, GType type)
{
  GtkWidget *found = search(widget, name, type);
  g_assert_nonnull(found);
  return found;
}

gpointer
driver_find(const Driver *driver, const char *name, GType type)
{
  return driver_find_in(driver->window, name, type);
}

void
driver_activate(const Driver *driver, const char *action, GVariant *parameter)
{
  g_assert_true(gtk_widget_activate_action_variant(GTK_WIDGET(driver->window), action, parameter));
  driver_settle(driver);
}

const char *
driver_read_label(const Driver *driver, const char *name)
{
  return gtk_label_get_text(driver_find(driver, name, GTK_TYPE_LABEL));
}

void
driver_type(const Driver *driver, const char *setting, const char *text)
{
  GtkEditable *entry = driver_find(driver, setting, GTK_TYPE_ENTRY);
  gtk_editable_set_text(entry, text);
  g_signal_emit_by_name(entry, "activate");
}

void
driver_choose(const Driver *driver, const char *setting, guint choice)
{
  adw_combo_row_set_selected(driver_find(driver, setting, ADW_TYPE_COMBO_ROW), choice);
}

void
driver_pick(const Driver *driver, const char *name, const char *entry)
{
  GtkDropDown *chooser = driver_find(driver, name, GTK_TYPE_DROP_DOWN);
  GtkStringList *entries = GTK_STRING_LIST(gtk_drop_down_get_model(chooser));
  guint position = 0;
  for (; g_strcmp0(gtk_string_list_get_string(entries, position), entry) != 0; position++)
    g_assert_nonnull(gtk_string_list_get_string(entries, position));
  gtk_drop_down_set_selected(chooser, position);
}

void
driver_press(const Driver *driver, const char *label)
{
  g_signal_emit_by_name(driver_find(driver, label, GTK_TYPE_BUTTON), "clicked");
  driver_settle(driver);
}

void
driver_open_another(Driver *driver, const char *path)
{
  driver_run(driver, "open", path);
  g_assert_cmpuint(driver_count_windows(), ==, 2);
  gtk_window_destroy(GTK_WINDOW(driver->window));
  driver->window = gtk_application_get_windows(application)->data;
  driver->state = skew_window_get_view_state(driver->window);
  driver->document = skew_window_get_document(driver->window);
  driver_settle(driver);
}

void
driver_replace_trace(const Driver *driver, const char *path)
{
  SkewVersion *version =
      skew_version_new_original(skew_session_open(path, NULL, NULL, NULL), NULL, NULL);
  g_assert_nonnull(version);
  skew_document_set_original(driver->document, version);
  driver_settle(driver);
}

void
driver_open_sketch(const Driver *driver, const char *sketch)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  g_autofree char *path = driver_dup_path("sketch.otf2");
  g_auto(SkewNotices) notices = {0};
  SkewExport request = {run->trace, run->causality, run->trace->original, .path = path};
  g_assert_true(skew_export(&request, &notices, NULL, NULL));
  driver_run(driver, "open", path);
}

AdwMessageDialog *
driver_get_alert(void)
{
  AdwMessageDialog *alert = NULL;
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *window = windows; window; window = window->next) {
    if (ADW_IS_MESSAGE_DIALOG(window->data) && gtk_widget_get_visible(window->data)) {
      g_assert_null(alert);
      alert = window->data;
    }
  }
  return alert;
}

static void
append_text(GString *text, GtkWidget *widget)
{
  if (!gtk_widget_get_visible(widget))
    return;
  if (GTK_IS_LABEL(widget))
    g_string_append_printf(text, "%s\n", gtk_label_get_text(GTK_LABEL(widget)));
  if (GTK_IS_INSCRIPTION(widget))
    g_string_append_printf(text, "%s\n", gtk_inscription_get_text(GTK_INSCRIPTION(widget)));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    append_text(text, child);
}

char *
driver_dup_text(gpointer widget)
{
  GString *text = g_string_new(NULL);
  append_text(text, widget);
  return g_string_free(text, FALSE);
}

void
driver_answer(const Driver *driver, const char *label)
{
  AdwMessageDialog *alert = driver_get_alert();
  g_assert_nonnull(alert);
  g_signal_emit_by_name(search(GTK_WIDGET(alert), label, GTK_TYPE_BUTTON), "clicked");
  driver_settle(driver);
}

char *
driver_dup_path(const char *name)
{
  return g_build_filename(folder, name, NULL);
}
