#include "ui/window.h"

#include "export/export.h"
#include "model/text.h"
#include "ui/application.h"
#include "ui/banners.h"
#include "ui/clocks-page.h"
#include "ui/correction-panel.h"
#include "ui/details-pane.h"
#include "ui/dialogs.h"
#include "ui/exports.h"
#include "ui/opening.h"
#include "ui/picture-actions.h"
#include "ui/progress-bar.h"
#include "ui/tables-page.h"
#include "ui/timeline-page.h"

#include <glib/gi18n.h>

struct _SkewWindow {
  AdwApplicationWindow parent_instance;
  SkewJobs *jobs;
  SkewDocument *document;
  SkewViewState *state;

  AdwWindowTitle *title;
  GtkWidget *view_tools, *timing_tools, *trace_tools, *notices_button;
  AdwToastOverlay *toasts;
  GtkStack *screens, *pages;
  SkewTimelinePage *timeline_page;
  SkewClocksPage *clocks_page;
  SkewTablesPage *tables_page;
  SkewDetailsPane *details_pane;
  SkewBanners *banners;
  GMenu *format_menu;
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
choose_trace(SkewWindow *self, const char *path)
{
  const SkewVersion *original = skew_document_get_original(self->document);
  skew_dialog_choose_trace(GTK_WINDOW(self), original ? original->scene->trace : NULL);
}

static void
choose_folder(SkewWindow *self, const char *path)
{
  const SkewVersion *original = skew_document_get_original(self->document);
  skew_dialog_choose_folder(GTK_WINDOW(self), original ? original->scene->trace : NULL);
}

static void
open_trace(SkewWindow *self, const char *path)
{
  skew_open_traces(self, (const char *[]){path, NULL});
}

static void
correct(SkewWindow *self, const char *path)
{
  skew_document_correct(self->document);
}

static void
set_alignment(SkewWindow *self, SkewAlign align)
{
  g_autoptr(SkewSettings) settings =
      skew_settings_new_copy(skew_document_get_settings(self->document));
  settings->align = align;
  skew_document_set_settings(self->document, settings, skew_document_get_gap_rule(self->document));
}

static void
align_auto(SkewWindow *self, const char *path)
{
  set_alignment(self, SKEW_ALIGN_AUTO);
}

static void
align_drift(SkewWindow *self, const char *path)
{
  set_alignment(self, SKEW_ALIGN_DRIFT);
}

static void
cancel(SkewWindow *self, const char *path)
{
  skew_jobs_cancel(self->jobs);
}

static void
choose_trace_target_as(SkewWindow *self, const char *suffix)
{
  skew_dialog_choose_trace_target(GTK_WINDOW(self), get_original(self)->trace, suffix);
}

static void
choose_trace_target(SkewWindow *self, const char *path)
{
  choose_trace_target_as(self, skew_export_get_format(get_original(self)->trace, 0)->suffix);
}

static void
export_trace(SkewWindow *self, const char *path)
{
  skew_exports_write_trace(self->jobs, self->toasts, skew_document_get_corrected(self->document),
                           path, FALSE);
}

static void
replace_trace(SkewWindow *self, const char *path)
{
  skew_exports_write_trace(self->jobs, self->toasts, skew_document_get_corrected(self->document),
                           path, TRUE);
}

static void
show_notices(SkewWindow *self, const char *path)
{
  skew_dialog_show_notices(GTK_WINDOW(self), _("Notices About This Trace"),
                           &get_original(self)->causality->notices);
}

static void
zoom_in(SkewWindow *self, const char *path)
{
  skew_view_state_zoom(self->state, SKEW_ZOOM_STEP, 0.5);
}

static void
zoom_out(SkewWindow *self, const char *path)
{
  skew_view_state_zoom(self->state, 1 / SKEW_ZOOM_STEP, 0.5);
}

static void
zoom_to_fit(SkewWindow *self, const char *path)
{
  skew_view_state_set_range(self->state, skew_view_state_get_bounds(self->state));
}

static void
zoom_to_selection(SkewWindow *self, const char *path)
{
  skew_view_state_reveal_selection(self->state);
}

static void
clear_selection(SkewWindow *self, const char *path)
{
  skew_view_state_set_selection(self->state, SKEW_NO_SELECTION);
}

typedef enum {
  NEEDS_NOTHING,
  NEEDS_TRACE,
  NEEDS_SELECTION,
  NEEDS_CORRECTION, /* one that matches the settings on screen */
} Need;

typedef struct {
  const char *name;
  void (*run)(SkewWindow *self, const char *path);
  Need need;
  gboolean takes_path; /* as a byte string, since a path need not be UTF-8 */
} Command;

static const Command commands[] = {
    {"choose-trace", choose_trace, NEEDS_NOTHING},
    {"choose-folder", choose_folder, NEEDS_NOTHING},
    {"open", open_trace, NEEDS_NOTHING, TRUE},
    {"cancel", cancel, NEEDS_NOTHING},
    {"correct", correct, NEEDS_TRACE},
    {"align-auto", align_auto, NEEDS_TRACE},
    {"align-drift", align_drift, NEEDS_TRACE},
    {"choose-trace-target", choose_trace_target, NEEDS_CORRECTION},
    {"choose-trace-target-as", choose_trace_target_as, NEEDS_CORRECTION, TRUE},
    {"export-trace", export_trace, NEEDS_CORRECTION, TRUE},
    {"replace-trace", replace_trace, NEEDS_CORRECTION, TRUE},
    {"show-notices", show_notices, NEEDS_TRACE},
    {"zoom-in", zoom_in, NEEDS_TRACE},
    {"zoom-out", zoom_out, NEEDS_TRACE},
    {"zoom-to-fit", zoom_to_fit, NEEDS_TRACE},
    {"zoom-to-selection", zoom_to_selection, NEEDS_SELECTION},
    {"clear-selection", clear_selection, NEEDS_SELECTION},
};

static void
run_command(SkewWindow *self, GVariant *parameter, GAction *action)
{
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(commands[i].name, g_action_get_name(action)))
      commands[i].run(self, parameter ? g_variant_get_bytestring(parameter) : NULL);
}

static void
enable_commands(SkewWindow *self)
{
  gboolean has_trace = skew_document_get_original(self->document) != NULL;
  const gboolean met[] = {
      [NEEDS_NOTHING] = TRUE,
      [NEEDS_TRACE] = has_trace,
      [NEEDS_SELECTION] = skew_view_state_get_subject(self->state) != NULL,
      [NEEDS_CORRECTION] = skew_document_get_corrected(self->document) &&
                           !skew_document_is_correcting(self->document),
  };
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), commands[i].name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), met[commands[i].need]);
  }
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
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(
        commands[i].name, commands[i].takes_path ? G_VARIANT_TYPE_BYTESTRING : NULL);
    g_signal_connect_object(action, "activate", G_CALLBACK(run_command), self, G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
  }
  add_property_action(self, "page", self->state, "page");
  add_property_action(self, "show", self->state, "shown");
  add_property_action(self, "show-panel", self->panel, "visible");
  enable_commands(self);
}

static void
show_title(SkewWindow *self, const SkewTrace *trace)
{
  /* Tools give every trace the same name, so its folder is part of it. */
  g_autofree char *folder_path = g_path_get_dirname(trace->path);
  g_autofree char *folder = g_path_get_basename(folder_path);
  g_autofree char *file = g_path_get_basename(trace->path);
  g_autofree char *both = g_build_filename(folder, file, NULL);
  g_autofree char *name = skew_text_dup_printable(both);
  gtk_window_set_title(GTK_WINDOW(self), name);

  g_autofree char *n_events = skew_text_dup_count(trace->n_events);
  g_autofree char *n_processes = skew_text_dup_count(trace->processes.len);
  g_autofree char *events =
      g_strdup_printf(g_dngettext(NULL, "%s event", "%s events", trace->n_events), n_events);
  g_autofree char *processes = g_strdup_printf(
      g_dngettext(NULL, "%s process", "%s processes", trace->processes.len), n_processes);
  g_autofree char *subtitle = g_strjoin(" · ", events, processes, NULL);
  adw_window_title_set_subtitle(self->title, subtitle);
}

static void
show_notices_button(SkewWindow *self, const SkewNotices *notices)
{
  gboolean any = FALSE, warning = FALSE;
  for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++) {
    any |= notices->count[kind] > 0;
    warning |= notices->count[kind] > 0 && skew_notice_is_warning(kind);
  }
  gtk_widget_set_visible(self->notices_button, any);
  gtk_button_set_icon_name(GTK_BUTTON(self->notices_button),
                           warning ? "dialog-warning-symbolic" : "dialog-information-symbolic");
}

static void
list_formats(SkewWindow *self, const SkewTrace *trace)
{
  g_menu_remove_all(self->format_menu);
  const SkewExportFormat *format;
  for (guint i = 0; (format = skew_export_get_format(trace, i)); i++) {
    /* Translators: a menu item with a format's name and its suffix. */
    g_autofree char *label = g_strdup_printf(_("%s (.%s)…"), _(format->title), format->suffix);
    /* The first is the trace's own, and shows the shortcut. */
    g_autoptr(GMenuItem) item = g_menu_item_new(label, "win.choose-trace-target");
    if (i > 0)
      g_menu_item_set_action_and_target(item, "win.choose-trace-target-as", "^ay", format->suffix);
    g_menu_append_item(self->format_menu, item);
  }
}

static void
describe_trace(SkewWindow *self)
{
  show_title(self, get_original(self)->trace);
  show_notices_button(self, &get_original(self)->causality->notices);
  list_formats(self, get_original(self)->trace);
}

static void
show_page(SkewWindow *self)
{
  static const char *const names[] = {[SKEW_PAGE_TIMELINE] = "timeline",
                                      [SKEW_PAGE_CLOCKS] = "clocks",
                                      [SKEW_PAGE_TABLES] = "tables"};
  SkewPage page = skew_view_state_get_page(self->state);
  gtk_stack_set_visible_child_name(self->pages, names[page]);
  gtk_widget_set_visible(self->timing_tools, page != SKEW_PAGE_CLOCKS);
  enable_commands(self);
  if (!skew_document_get_original(self->document))
    return;
  if (page == SKEW_PAGE_TIMELINE)
    gtk_widget_grab_focus(GTK_WIDGET(skew_timeline_page_get_view(self->timeline_page)));
  else if (page == SKEW_PAGE_CLOCKS)
    gtk_widget_grab_focus(GTK_WIDGET(self->clocks_page));
  else if (!gtk_widget_get_focus_child(GTK_WIDGET(self->tables_page)))
    gtk_widget_child_focus(GTK_WIDGET(self->tables_page), GTK_DIR_TAB_FORWARD);
}

static void
on_opened(SkewWindow *self)
{
  describe_trace(self);
  gtk_widget_set_visible(self->view_tools, TRUE);
  gtk_widget_set_visible(self->trace_tools, TRUE);
  gtk_stack_set_visible_child_name(self->screens, "trace");
  show_page(self);
}

static void
on_open_failed(SkewWindow *self, const char *message)
{
  skew_dialog_show_message(GTK_WINDOW(self), _("Could Not Open the Trace"), message);
}

static void
on_changed(SkewWindow *self)
{
  enable_commands(self);
  if (skew_document_get_correction_error(self->document))
    gtk_widget_set_visible(GTK_WIDGET(self->panel), TRUE);
}

static void
skew_window_dispose(GObject *object)
{
  SkewWindow *self = SKEW_WINDOW(object);
  if (self->jobs) {
    skew_jobs_abandon(self->jobs, NULL);
    /* GTK can keep a closed window's actions, and these would keep the whole trace. */
    g_action_map_remove_action(G_ACTION_MAP(self), "page");
    g_action_map_remove_action(G_ACTION_MAP(self), "show");
    g_action_map_remove_action(G_ACTION_MAP(self), "show-panel");
  }
  G_OBJECT_CLASS(skew_window_parent_class)->dispose(object);
  g_clear_object(&self->state);
  g_clear_object(&self->document);
  g_clear_object(&self->jobs);
}

static void
skew_window_class_init(SkewWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_window_dispose;
  g_type_ensure(SKEW_TYPE_BANNERS);
  g_type_ensure(SKEW_TYPE_CLOCKS_PAGE);
  g_type_ensure(SKEW_TYPE_CORRECTION_PANEL);
  g_type_ensure(SKEW_TYPE_DETAILS_PANE);
  g_type_ensure(SKEW_TYPE_PROGRESS_BAR);
  g_type_ensure(SKEW_TYPE_TABLES_PAGE);
  g_type_ensure(SKEW_TYPE_TIMELINE_PAGE);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("window.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, title);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, view_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, trace_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, notices_button);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, toasts);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, screens);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, timeline_page);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, clocks_page);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, pages);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, timing_tools);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, panel);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, progress_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, tables_page);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, details_pane);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, banners);
  gtk_widget_class_bind_template_child(widget_class, SkewWindow, format_menu);
  /* As an accelerator, it would take Escape away from menus. */
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "win.clear-selection", NULL);
}

static void
skew_window_init(SkewWindow *self)
{
  self->jobs = skew_jobs_new();
  self->document = skew_document_new(self->jobs);
  self->state = skew_view_state_new(self->document);

  gtk_widget_init_template(GTK_WIDGET(self));
  skew_timeline_page_set_state(self->timeline_page, self->state);
  skew_clocks_page_set_state(self->clocks_page, self->state, self->jobs);
  skew_tables_page_set_state(self->tables_page, self->state, self->jobs);
  skew_details_pane_set_state(self->details_pane, self->state);
  skew_banners_set_document(self->banners, self->document);
  skew_correction_panel_set_document(self->panel, self->document);
  skew_progress_bar_set_jobs(self->progress_bar, self->jobs);
  add_actions(self);
  skew_accept_dropped_traces(self);
  skew_add_picture_actions(&(SkewPictureSources){GTK_WINDOW(self), self->state, self->jobs,
                                                 self->toasts, self->timeline_page,
                                                 self->clocks_page, self->tables_page});

  g_signal_connect_object(self->state, "notify::page", G_CALLBACK(show_page), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->state, "notify::selection", G_CALLBACK(enable_commands), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->document, "opened", G_CALLBACK(on_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->document, "reloaded", G_CALLBACK(describe_trace), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->document, "open-failed", G_CALLBACK(on_open_failed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->document, "changed", G_CALLBACK(on_changed), self,
                          G_CONNECT_SWAPPED);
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

SkewViewState *
skew_window_get_view_state(SkewWindow *self)
{
  return self->state;
}
