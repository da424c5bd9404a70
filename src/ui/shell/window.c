#include "ui/shell/window.h"

#include "base/text.h"
#include "export/export.h"
#include "ui/shell/banners.h"
#include "ui/shell/correction-panel.h"
#include "ui/shell/follow-banner.h"
#include "ui/shell/page-rail.h"
#include "ui/shell/preset-row.h"
#include "ui/shell/progress-bar.h"
#include "ui/shell/title-area.h"
#include "ui/shell/welcome-page.h"
#include "ui/state/observing.h"
#include "ui/state/recent.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/layout.h"
#include "ui/widgets/menu-items.h"
#include "ui/widgets/resource.h"

#include <glib/gi18n.h>

struct _SkewWindow {
  AdwApplicationWindow parent_instance;
  SkewJobs *jobs;
  SkewDocument *document;
  SkewViewState *state;
  SkewFollowing *following;
  SkewMetricStore *metric_store;
  SkewSystemLogs *system_logs;
  SkewSessionKeeper *keeper;

  gboolean greeting;   /* the Original is shown because the trace has just opened */
  GtkWindow *question; /* about closing, while it is open */

  GtkWidget *title, *subtitle, *before_button;
  GtkWidget *view_tools, *timing_tools, *trace_tools, *notices_button;
  SkewToast *toast;
  GtkStack *screens, *pages;
  GtkBox *trace_screen;
  AdwStatusPage *waiting_page;
  SkewBanners *banners;
  GMenu *format_menu, *recent_menu;
  SkewCorrectionPanel *panel;
  SkewProgressBar *progress_bar;
};

G_DEFINE_FINAL_TYPE(SkewWindow, skew_window, ADW_TYPE_APPLICATION_WINDOW)

static const SkewScene *
get_original(SkewWindow *self)
{
  return skew_document_get_original(self->document)->scene;
}

static void
add_property_action(SkewWindow *self, const char *name, gpointer object, const char *property)
{
  g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
}

static void
add_actions(SkewWindow *self)
{
  add_property_action(self, "page", self->state, "page");
  add_property_action(self, "show", self->state, "shown");
  add_property_action(self, "show-panel", self->panel, "visible");
}

static void
show_title(SkewWindow *self, const SkewTrace *trace)
{
  /* A file for each rank goes by the folder. */
  g_autofree char *folder = trace->inputs && trace->inputs[1] && !trace->unpacked
                                ? g_path_get_dirname(trace->path)
                                : NULL;
  g_autofree char *name = skew_dup_trace_name(folder ? folder : trace->path);
  g_autofree char *path = skew_text_dup_printable(trace->path);
  gtk_widget_set_tooltip_text(self->title, path);
  gtk_window_set_title(GTK_WINDOW(self), name);

  g_autofree char *n_events = skew_text_dup_count(trace->n_events);
  g_autofree char *n_processes = skew_text_dup_count(trace->processes.len);
  g_autofree char *events =
      g_strdup_printf(g_dngettext(NULL, "%s event", "%s events", trace->n_events), n_events);
  g_autofree char *processes = g_strdup_printf(
      g_dngettext(NULL, "%s process", "%s processes", trace->processes.len), n_processes);
  g_autofree char *subtitle = g_strjoin(" · ", events, processes, NULL);
  g_object_set(self->subtitle, "label", subtitle, "visible", TRUE, NULL);
}

static void
show_notices_button(SkewWindow *self, const SkewNotices *notices)
{
  gtk_widget_set_visible(self->notices_button, skew_notices_have(notices, FALSE));
  gtk_button_set_icon_name(GTK_BUTTON(self->notices_button), skew_notices_have(notices, TRUE)
                                                                 ? "dialog-warning-symbolic"
                                                                 : "dialog-information-symbolic");
}

static void
list_formats(SkewWindow *self, const SkewTrace *trace)
{
  g_menu_remove_all(self->format_menu);
  const SkewExportFormat *format;
  for (guint i = 0; (format = skew_export_get_format(trace, i)); i++) {
    /* Translators: a menu item with a format's name and its suffix. */
    g_autofree char *label = format->suffix
                                 ? g_strdup_printf(_("%s (.%s)…"), _(format->title), format->suffix)
                                 : g_strconcat(_(format->title), "…", NULL);
    /* The first is the trace's own, and shows the shortcut. */
    g_autoptr(GMenuItem) item = g_menu_item_new(label, "win.choose-trace-target");
    if (i > 0)
      g_menu_item_set_action_and_target(item, "win.choose-trace-target-as", "^ay", format->suffix);
    g_menu_append_item(self->format_menu, item);
  }
}

static void
describe_growth(SkewWindow *self)
{
  show_title(self, get_original(self)->trace);
  show_notices_button(self, &get_original(self)->causality->notices);
}

static void
describe_trace(SkewWindow *self)
{
  describe_growth(self);
  list_formats(self, get_original(self)->trace);
}

static void
add_pages(SkewWindow *self)
{
  SkewPageContext context = {
      {self->state, self->jobs, self->metric_store}, self->system_logs, self->toast, self->pages};
  SkewPageClass *class;

  for (guint i = 0; (class = skew_page_class_get(i)); i++) {
    skew_view_state_add_page(self->state, &class->info);
    gtk_stack_add_titled(self->pages, g_object_new(G_TYPE_FROM_CLASS(class), NULL),
                         class->info.name, _(class->info.title));
  }
  for (guint i = 0; (class = skew_page_class_get(i)); i++)
    class->attach(skew_window_get_page(self, &class->info), &context);
  self->keeper = skew_session_keeper_new(&context);
}

static void
show_page(SkewWindow *self)
{
  const SkewPageInfo *info = skew_view_state_get_page(self->state);
  SkewPage *page = skew_window_get_page(self, info);

  gtk_stack_set_visible_child(self->pages, GTK_WIDGET(page));
  if (!skew_document_get_original(self->document))
    return;
  gtk_widget_set_visible(self->timing_tools, info->chooses_timing);
  SKEW_PAGE_GET_CLASS(page)->enter(page);
}

static void
list_recent(gpointer window)
{
  SkewWindow *self = window;
  g_auto(GStrv) paths = skew_recent_list();
  g_menu_remove_all(self->recent_menu);
  for (guint i = 0; paths[i]; i++) {
    g_autofree char *name = skew_dup_trace_name(paths[i]);
    skew_menu_append_text(self->recent_menu, name, "win.open", g_variant_new_bytestring(paths[i]));
  }
}

static void
show_screen(SkewWindow *self)
{
  const char *wait = skew_following_get_wait(self->following);
  g_autofree char *markup = wait ? g_markup_escape_text(wait, -1) : NULL;

  adw_status_page_set_description(self->waiting_page, markup);
  gtk_stack_set_visible_child_name(self->screens, skew_document_get_original(self->document)
                                                      ? "trace"
                                                  : wait                          ? "waiting"
                                                  : skew_jobs_is_busy(self->jobs) ? "loading"
                                                                                  : "empty");
}

static void
end_greeting(SkewWindow *self)
{
  self->greeting = FALSE;
}

static void
on_asked(SkewWindow *self)
{
  if (self->greeting)
    g_object_set(self->state, "shown", SKEW_SHOWN_BOTH, NULL);
}

static void
on_second_opened(SkewWindow *self)
{
  const SkewNotices *notices =
      &skew_document_get_corrected(self->document)->session->second_notices;
  if (skew_notices_have(notices, TRUE))
    skew_dialog_show_notices(GTK_WINDOW(self), _("About the Second File"), notices);
}

static void
on_second_refused(SkewWindow *self, const char *message)
{
  skew_dialog_show_message(GTK_WINDOW(self), _("Could Not Compare the Traces"), message);
}

static void
on_opened(SkewWindow *self)
{
  g_object_set(self->state, "shown", SKEW_SHOWN_ORIGINAL, NULL);
  self->greeting = TRUE;
  describe_trace(self);
  gtk_widget_set_visible(self->view_tools, TRUE);
  gtk_widget_set_visible(self->trace_tools, TRUE);
  show_screen(self);
  show_page(self);
}

static void
on_run_ended(SkewWindow *self)
{
  skew_toast_show(self->toast, _("The run has ended"));
}

static void
on_following_failed(SkewWindow *self, const char *message)
{
  skew_dialog_show_message(GTK_WINDOW(self), _("Could Not Follow the Trace"), message);
}

static void
on_changed(SkewWindow *self)
{
  gboolean pinned = skew_document_is_pinned(self->document);
  g_object_set(self->before_button, "label", pinned ? _("_Pinned") : _("O_riginal"), "tooltip-text",
               pinned ? _("Show the Pinned Correction") : _("Show the Times as Recorded"), NULL);
  if (skew_document_get_correction_error(self->document))
    gtk_widget_set_visible(GTK_WIDGET(self->panel), TRUE);
}

static gboolean
on_escape(GtkWidget *window, GVariant *arguments, gpointer data)
{
  return skew_toast_dismiss(SKEW_WINDOW(window)->toast) ||
         (g_action_group_get_action_enabled(G_ACTION_GROUP(window), "clear-selection") &&
          gtk_widget_activate_action(window, "win.clear-selection", NULL));
}

static gboolean
skew_window_close_request(GtkWindow *window)
{
  SkewWindow *self = SKEW_WINDOW(window);
  if (!skew_document_is_unexported(self->document))
    return GTK_WINDOW_CLASS(skew_window_parent_class)->close_request(window);
  if (!self->question || !gtk_widget_get_visible(GTK_WIDGET(self->question)))
    g_set_weak_pointer(&self->question, skew_dialog_confirm_close(window));
  gtk_window_present(self->question);
  return TRUE;
}

/* A gesture holds on to its widget until the button is released, and never hears of that if the
 * widget was hidden meanwhile. The widget would then keep the whole trace. */
static void
reset_gestures(GtkWidget *widget)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_GESTURE(controller))
      gtk_event_controller_reset(controller);
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    reset_gestures(child);
}

static void
skew_window_dispose(GObject *object)
{
  SkewWindow *self = SKEW_WINDOW(object);
  g_clear_weak_pointer(&self->question);
  if (self->jobs) {
    skew_session_keeper_close(self->keeper);
    /* Before the jobs stop, since the end of a drag can start one. */
    reset_gestures(GTK_WIDGET(self));
    g_signal_handlers_disconnect_by_data(self->jobs, self);
    g_object_run_dispose(G_OBJECT(self->following));
    skew_jobs_abandon(self->jobs, NULL);
    /* GTK can keep a closed window's actions, and these would keep the whole trace. */
    g_action_map_remove_action(G_ACTION_MAP(self), "page");
    g_action_map_remove_action(G_ACTION_MAP(self), "show");
    g_action_map_remove_action(G_ACTION_MAP(self), "show-panel");
  }
  G_OBJECT_CLASS(skew_window_parent_class)->dispose(object);
  g_clear_object(&self->keeper);
  g_clear_object(&self->system_logs);
  g_clear_object(&self->following);
  g_clear_object(&self->metric_store);
  g_clear_object(&self->state);
  g_clear_object(&self->document);
  g_clear_object(&self->jobs);
}

static void
skew_window_class_init(SkewWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_window_dispose;
  GTK_WINDOW_CLASS(class)->close_request = skew_window_close_request;
  g_type_ensure(SKEW_TYPE_BANNERS);
  g_type_ensure(SKEW_TYPE_CORRECTION_PANEL);
  g_type_ensure(SKEW_TYPE_PROGRESS_BAR);
  g_type_ensure(SKEW_TYPE_TITLE_AREA);
  g_type_ensure(SKEW_TYPE_TOAST);
  g_type_ensure(SKEW_TYPE_WELCOME_PAGE);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("window.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, title);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, subtitle);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, before_button);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, recent_menu);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, view_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, trace_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, notices_button);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, toast);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, screens);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, timing_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, panel);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, trace_screen);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, waiting_page);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, banners);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, format_menu);
  /* As accelerators, these would take their keys away from menus and entries. */
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                      "win.redo", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_CONTROL_MASK, "win.correct",
                                      NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_KP_Enter, GDK_CONTROL_MASK,
                                      "win.correct", NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
}

static void
skew_window_init(SkewWindow *self)
{
  self->jobs = skew_jobs_new();
  self->document = skew_document_new(self->jobs);
  self->state = skew_view_state_new(self->document);
  self->following = skew_following_new(self->document, self->jobs);
  self->metric_store = skew_metric_store_new(self->jobs);
  self->system_logs = skew_system_logs_new(self->state, self->jobs);

  gtk_widget_init_template(GTK_WIDGET(self));
  add_pages(self);
  gtk_box_prepend(self->trace_screen, skew_page_rail_new(self->state));
  skew_banners_set_document(self->banners, self->document);
  gtk_box_prepend(GTK_BOX(self->banners), skew_follow_banner_new(self->following, self->state));
  skew_correction_panel_set_document(
      self->panel, self->document,
      skew_preset_row_new(self->document, G_ACTION_MAP(self), self->toast));
  skew_progress_bar_set_jobs(self->progress_bar, self->jobs);
  skew_remember_layout(GTK_WINDOW(self), GTK_WIDGET(self->panel));
  skew_recent_watch(list_recent, self);
  add_actions(self);

  skew_observe(self, self->jobs, "notify::busy", show_screen);
  skew_observe(self, self->state, "notify::page", show_page);
  skew_observe(self, self->state, "notify::shown", end_greeting);
  skew_observe(self, self->document, "opened", on_opened);
  skew_observe(self, self->document, "reloaded", describe_trace);
  skew_observe(self, self->document, "grown", describe_growth);
  skew_observe(self, self->following, "changed", show_screen);
  skew_observe(self, self->following, "ended", on_run_ended);
  skew_observe(self, self->following, "failed", on_following_failed);
  skew_observe(self, self->document, "second-opened", on_second_opened);
  skew_observe(self, self->document, "second-refused", on_second_refused);
  skew_observe(self->toast, self->document, "adjusted", skew_toast_show);
  skew_observe(self, self->document, "asked", on_asked);
  skew_observe(self, self->document, "changed", on_changed);
}

SkewWindow *
skew_window_new(GtkApplication *application)
{
  return g_object_new(SKEW_TYPE_WINDOW, "application", application, NULL);
}

SkewJobs *
skew_window_get_jobs(SkewWindow *self)
{
  return self->jobs;
}

SkewDocument *
skew_window_get_document(SkewWindow *self)
{
  return self->document;
}

const SkewTrace *
skew_window_get_trace(SkewWindow *self)
{
  return skew_document_get_original(self->document) ? get_original(self)->trace : NULL;
}

SkewViewState *
skew_window_get_view_state(SkewWindow *self)
{
  return self->state;
}

SkewToast *
skew_window_get_toast(SkewWindow *self)
{
  return self->toast;
}

SkewFollowing *
skew_window_get_following(SkewWindow *self)
{
  return self->following;
}

SkewSystemLogs *
skew_window_get_system_logs(SkewWindow *self)
{
  return self->system_logs;
}

SkewSessionKeeper *
skew_window_get_session_keeper(SkewWindow *self)
{
  return self->keeper;
}

SkewPage *
skew_window_get_page(SkewWindow *self, const SkewPageInfo *info)
{
  return SKEW_PAGE(gtk_stack_get_child_by_name(self->pages, info->name));
}
