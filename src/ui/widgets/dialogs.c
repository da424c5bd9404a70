#include "config.h"

#include "ui/widgets/dialogs.h"

#include "base/text.h"
#include "export/export.h"
#include "import/format.h"
#include "import/unpacking.h"
#include "ui/state/observing.h"
#include "view/saved/saved-session.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

static void
on_file_chosen(GtkNativeDialog *dialog, int response, const char *action)
{
  g_autoptr(GListModel) files =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog)) : NULL;
  GtkWindow *parent = gtk_native_dialog_get_transient_for(dialog);
  gtk_native_dialog_destroy(dialog);
  for (guint i = 0; files && parent && i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    const char *path = g_file_peek_path(file);
    if (!path) {
      skew_dialog_show_message(parent, _("Not a Local File"),
                               _("Choose a file on this computer or in a mounted folder."));
      break;
    }
    /* The chooser has asked about replacing it. */
    gboolean confirmed =
        g_str_equal(action, "win.export-trace") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    gtk_widget_activate_action(GTK_WIDGET(parent), confirmed ? "win.replace-trace" : action, "^ay",
                               path);
  }
  g_object_unref(dialog);
}

/* The chooser frees itself once it is answered. */
static GtkFileChooser *
create_chooser(GtkWindow *parent, const char *title, GtkFileChooserAction mode,
               const SkewTrace *trace, const char *action)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
      title, parent, mode, mode == GTK_FILE_CHOOSER_ACTION_SAVE ? _("_Export") : _("_Open"), NULL);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
  g_signal_connect(dialog, "response", G_CALLBACK(on_file_chosen), (gpointer)action);
  if (trace) {
    g_autofree char *path = g_path_get_dirname(trace->path);
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), folder, NULL);
  }
  return GTK_FILE_CHOOSER(dialog);
}

/* The chooser owns the result. */
static GtkFileFilter *
add_filter(GtkFileChooser *chooser, const char *name)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, name);
  gtk_file_chooser_add_filter(chooser, filter);
  return filter;
}

static void
suggest_name(GtkFileChooser *chooser, const SkewTrace *trace, const char *middle,
             const char *suffix)
{
  g_autofree char *source = g_filename_display_basename(trace->anchor);
  const char *dot = strrchr(source, '.');
  g_autofree char *stem = g_strndup(source, dot ? (gsize)(dot - source) : strlen(source));
  g_autofree char *name = g_strdup_printf("%s-%s.%s", stem, middle, suffix);
  gtk_file_chooser_set_current_name(chooser, name);
}

GtkFileFilter *
skew_dialog_new_trace_filter(void)
{
  g_autofree char *names = skew_format_dup_names(),
                  *title = g_strdup_printf(_("Traces (%s)"), names);
  GtkFileFilter *filter = gtk_file_filter_new();
  const SkewFormat *format;

  gtk_file_filter_set_name(filter, title);
  for (guint i = 0; (format = skew_format_get(i)); i++) {
    gtk_file_filter_add_suffix(filter, format->suffix);
    for (const char *const *other = format->other_suffixes; other && *other; other++)
      gtk_file_filter_add_suffix(filter, *other);
  }
  for (const char *const *suffix = skew_packed_suffixes; *suffix; suffix++)
    gtk_file_filter_add_suffix(filter, *suffix);
  return filter;
}

void
skew_dialog_choose(GtkWindow *parent, SkewChoosing what, const char *title,
                   const SkewTrace *current, const char *action)
{
  GtkFileChooser *chooser =
      create_chooser(parent, title,
                     what == SKEW_CHOOSE_FOLDER ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                : GTK_FILE_CHOOSER_ACTION_OPEN,
                     current, action);
  g_autoptr(GtkFileFilter) traces =
      what == SKEW_CHOOSE_TRACE ? skew_dialog_new_trace_filter() : NULL;

  if (traces)
    gtk_file_chooser_add_filter(chooser, traces);
  if (what == SKEW_CHOOSE_METRIC)
    gtk_file_filter_add_suffix(add_filter(chooser, _("Metrics")), "metric");
  if (what == SKEW_CHOOSE_SESSION)
    gtk_file_filter_add_suffix(add_filter(chooser, _("Sessions")), &SKEW_SESSION_SUFFIX[1]);
  if (traces || what == SKEW_CHOOSE_METRIC)
    gtk_file_filter_add_pattern(add_filter(chooser, _("All Files")), "*");
  gtk_file_chooser_set_select_multiple(chooser, what == SKEW_CHOOSE_FILES);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void
skew_dialog_choose_metric_target(GtkWindow *parent, const char *name)
{
  GtkFileChooser *chooser = create_chooser(parent, _("Export Metric"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                           NULL, "metrics.export");
  g_autofree char *file = g_strconcat(name, ".metric", NULL);
  gtk_file_filter_add_suffix(add_filter(chooser, _("Metrics")), "metric");
  gtk_file_chooser_set_current_name(chooser, file);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void
skew_dialog_choose_trace_target(GtkWindow *parent, const SkewTrace *trace, const char *suffix)
{
  GtkFileChooser *chooser =
      create_chooser(parent, _("Export Corrected Trace"),
                     suffix ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                     trace, "win.export-trace");
  if (!suffix) {
    gtk_file_chooser_native_set_accept_label(GTK_FILE_CHOOSER_NATIVE(chooser), _("_Export"));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
    return;
  }
  /* One filter for all, since the name's suffix picks the format and a filter could not. */
  g_autofree char *suffixes = skew_export_dup_suffixes(trace);
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  const SkewExportFormat *format;
  for (guint i = 0; (format = skew_export_get_format(trace, i)); i++)
    if (format->suffix)
      gtk_file_filter_add_suffix(filter, format->suffix);
  g_autofree char *name = g_strdup_printf(_("Traces (%s)"), suffixes);
  gtk_file_filter_set_name(filter, name);
  gtk_file_chooser_add_filter(chooser, filter);
  suggest_name(chooser, trace, C_("file name", "corrected"), suffix);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void
choose_target(GtkWindow *parent, const char *title, const SkewTrace *trace, const char *action,
              const char *name, const char *suffix)
{
  GtkFileChooser *chooser =
      create_chooser(parent, title, GTK_FILE_CHOOSER_ACTION_SAVE, trace, action);
  g_autofree char *format = g_ascii_strup(suffix, -1);
  gtk_file_filter_add_suffix(add_filter(chooser, format), suffix);
  suggest_name(chooser, trace, name, suffix);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void
skew_dialog_choose_disk_target(GtkWindow *parent, const char *source)
{
  choose_target(parent, _("Correct on Disk"), &(SkewTrace){(char *)source, (char *)source},
                "win.correct-on-disk", C_("file name", "corrected"), "otf2");
}

void
skew_dialog_choose_picture_target(GtkWindow *parent, const SkewTrace *trace, const char *name,
                                  const char *suffix)
{
  choose_target(parent, _("Export Picture"), trace, "win.export-picture", name, suffix);
}

void
skew_dialog_choose_table_target(GtkWindow *parent, const SkewTrace *trace, const char *name)
{
  choose_target(parent, _("Export Table"), trace, "win.export-table", name, "csv");
}

void
skew_dialog_choose_session_target(GtkWindow *parent, const SkewTrace *trace)
{
  GtkFileChooser *chooser = create_chooser(parent, _("Save Session"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                           trace, "win.save-session");

  g_object_set(chooser, "accept-label", _("_Save"), NULL);
  gtk_file_filter_add_suffix(add_filter(chooser, _("Sessions")), &SKEW_SESSION_SUFFIX[1]);
  suggest_name(chooser, trace, C_("file name", "session"), &SKEW_SESSION_SUFFIX[1]);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static AdwMessageDialog *
create_alert(GtkWindow *parent, const char *heading, const char *body, const char *close_label)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, body));
  adw_message_dialog_add_response(dialog, "close", close_label);
  adw_message_dialog_set_default_response(dialog, "close");
  return dialog;
}

static void
on_replace(GtkWindow *dialog, const char *response, const char *path)
{
  gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(dialog)), "win.replace-trace",
                             "^ay", path);
}

static void
free_path(gpointer path, GClosure *closure)
{
  g_free(path);
}

void
skew_dialog_confirm_replace(GtkWindow *parent, const char *path)
{
  g_autofree char *name = skew_text_dup_printable(path);
  g_autofree char *body = g_strdup_printf(
      _("“%s”, or a file that belongs with it, already exists. Replacing it cannot be undone."),
      name);
  AdwMessageDialog *dialog = create_alert(parent, _("Replace the Trace?"), body, _("_Cancel"));
  adw_message_dialog_add_response(dialog, "replace", _("_Replace"));
  adw_message_dialog_set_response_appearance(dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_data(dialog, "response::replace", G_CALLBACK(on_replace), g_strdup(path),
                        free_path, G_CONNECT_DEFAULT);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
on_close_answered(GtkWindow *parent, const char *response, GtkWindow *dialog)
{
  /* The dialog lives until this returns, and GTK would then touch its freed parent. */
  gtk_window_set_transient_for(dialog, NULL);
  if (g_str_equal(response, "discard"))
    gtk_window_destroy(parent);
  else if (g_str_equal(response, "export"))
    gtk_widget_activate_action(GTK_WIDGET(parent), "win.choose-trace-target", NULL);
}

static void
enable_export(AdwMessageDialog *dialog, const char *action, gboolean enabled)
{
  adw_message_dialog_set_response_enabled(dialog, "export", enabled);
}

GtkWindow *
skew_dialog_confirm_close(GtkWindow *parent)
{
  g_autofree char *body = g_strdup_printf(_("The correction of “%s” has not been exported. Other "
                                            "tools see it only in an exported trace."),
                                          gtk_window_get_title(parent));
  AdwMessageDialog *dialog = create_alert(parent, _("Export the Correction?"), body, _("_Cancel"));
  adw_message_dialog_add_responses(dialog, "discard", _("Close _Anyway"), "export", _("_Export…"),
                                   NULL);
  adw_message_dialog_set_response_appearance(dialog, "export", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "export");
  enable_export(dialog, NULL,
                g_action_group_get_action_enabled(G_ACTION_GROUP(parent), "choose-trace-target"));
  skew_observe(dialog, parent, "action-enabled-changed::choose-trace-target", enable_export);
  skew_observe(parent, dialog, "response", on_close_answered);
  return GTK_WINDOW(dialog);
}

static char *
dup_typed_name(AdwMessageDialog *dialog)
{
  GtkEditable *entry = g_object_get_data(G_OBJECT(dialog), "name");
  return g_strstrip(g_strdup(gtk_editable_get_text(entry)));
}

static void
on_name_typed(AdwMessageDialog *dialog)
{
  g_autofree char *name = dup_typed_name(dialog);
  adw_message_dialog_set_response_enabled(dialog, "save", *name != '\0');
}

/* With a Save button that needs a name. The caller gives the entry its place. */
static GtkWidget *
add_name_entry(AdwMessageDialog *dialog)
{
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("Name"), "max-length", 60,
                                  "activates-default", TRUE, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Name"),
                                 -1);
  g_object_set_data_full(G_OBJECT(dialog), "name", g_object_ref_sink(entry), g_object_unref);
  adw_message_dialog_add_response(dialog, "save", _("_Save"));
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  on_name_typed(dialog);
  skew_observe(dialog, entry, "changed", on_name_typed);
  return entry;
}

static void
on_preset_named(GtkWidget *parent, const char *response, AdwMessageDialog *dialog)
{
  g_autofree char *name = dup_typed_name(dialog);
  gtk_widget_activate_action(parent, "win.save-preset", "s", name);
}

void
skew_dialog_name_preset(GtkWindow *parent)
{
  AdwMessageDialog *dialog =
      create_alert(parent, _("Save as Preset"),
                   _("A preset leaves out the reference and the shifts, which belong to one trace. "
                     "It replaces one of yours with the same name."),
                   _("_Cancel"));
  GtkWidget *entry = add_name_entry(dialog);
  adw_message_dialog_set_extra_child(dialog, entry);
  skew_observe(parent, dialog, "response::save", on_preset_named);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(entry);
}

static void
on_mark_answered(GtkWidget *parent, const char *response, GObject *dialog)
{
  guint32 index = GPOINTER_TO_UINT(g_object_get_data(dialog, "index"));
  g_autofree char *name = dup_typed_name(ADW_MESSAGE_DIALOG(dialog)), *note = NULL;

  g_object_get(g_object_get_data(dialog, "note"), "text", &note, NULL);
  if (g_str_equal(response, "save"))
    gtk_widget_activate_action(parent, "marks.set", "(uss)", index, name, g_strchomp(note));
  else if (g_str_equal(response, "delete"))
    gtk_widget_activate_action(parent, "marks.delete", "u", index);
}

void
skew_dialog_edit_mark(GtkWindow *parent, guint32 index, const char *name, const char *note)
{
  AdwMessageDialog *dialog =
      create_alert(parent, note ? _("Edit Mark") : _("Add Mark"), NULL, _("_Cancel"));
  GtkBox *box =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  GtkWidget *text =
      g_object_new(GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE,
                   "left-margin", 8, "right-margin", 8, "top-margin", 6, "bottom-margin", 6, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(text));

  if (note)
    adw_message_dialog_add_response(dialog, "delete", _("_Delete"));
  GtkWidget *entry = add_name_entry(dialog);
  gtk_editable_set_text(GTK_EDITABLE(entry), name);
  gtk_text_buffer_set_text(buffer, note ? note : "", -1);
  gtk_box_append(box, entry);
  gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", _("_Note"), "use-underline", TRUE,
                                   "mnemonic-widget", text, "xalign", 0.0, NULL));
  gtk_box_append(box, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", text, "has-frame", TRUE,
                                   "width-request", 340, "height-request", 100, NULL));
  adw_message_dialog_set_extra_child(dialog, GTK_WIDGET(box));
  g_object_set_data(G_OBJECT(dialog), "index", GUINT_TO_POINTER(index));
  g_object_set_data_full(G_OBJECT(dialog), "note", g_object_ref(buffer), g_object_unref);
  skew_observe(parent, dialog, "response", on_mark_answered);
  gtk_window_present(GTK_WINDOW(dialog));
  gtk_widget_grab_focus(entry);
}

static void
on_color_answered(GtkWindow *dialog, int response, const char *action)
{
  GdkRGBA color;

  gtk_color_chooser_get_rgba(GTK_COLOR_CHOOSER(dialog), &color);
  if (response == GTK_RESPONSE_OK)
    gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(dialog)), action, "(su)",
                               g_object_get_data(G_OBJECT(dialog), "name"),
                               (guint32)(lroundf(color.red * 255) << 16 |
                                         lroundf(color.green * 255) << 8 |
                                         lroundf(color.blue * 255)));
  gtk_window_destroy(dialog);
}

void
skew_dialog_choose_color(GtkWindow *parent, const char *title, guint32 color, const char *action,
                         const char *name)
{
  GdkRGBA rgba = {(float)(color >> 16) / 255, (float)(color >> 8 & 0xff) / 255,
                  (float)(color & 0xff) / 255, 1};
  GtkWidget *dialog = gtk_color_chooser_dialog_new(title, parent);

  g_object_set(dialog, "modal", TRUE, "destroy-with-parent", TRUE, "use-alpha", FALSE, "rgba",
               &rgba, NULL);
  g_object_set_data_full(G_OBJECT(dialog), "name", g_strdup(name), g_free);
  g_signal_connect(dialog, "response", G_CALLBACK(on_color_answered), (gpointer)action);
  gtk_window_present(GTK_WINDOW(dialog));
}

/* The extra child of an alert. */
static GtkWidget *
create_scroller(GtkWidget *list)
{
  const int width = 460, scrollbar_width = 24, max_height = 340;
  int height;
  /* A scrolled window's own natural height is that of unwrapped text, which cuts lines off. */
  gtk_widget_measure(list, GTK_ORIENTATION_VERTICAL, width - scrollbar_width, NULL, &height, NULL,
                     NULL);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                      GTK_POLICY_NEVER, "width-request", width, "height-request",
                      MIN(height, max_height), "max-content-height", max_height,
                      "propagate-natural-height", TRUE, "overlay-scrolling", FALSE, NULL);
}

static void
open_row(GtkWindow *dialog, GtkListBoxRow *row)
{
  gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(dialog)), "win.open", "^ay",
                             g_object_get_data(G_OBJECT(row), "anchor"));
  gtk_window_close(dialog);
}

static GtkWidget *
create_anchor_row(const char *folder, const char *anchor)
{
  const char *inside = g_str_has_prefix(anchor, folder) ? anchor + strlen(folder) : anchor;
  g_autofree char *name = skew_text_dup_printable(inside + strspn(inside, G_DIR_SEPARATOR_S));
  g_autofree char *markup = g_markup_escape_text(name, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", markup, "activatable", TRUE, NULL);
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name("go-next-symbolic"));
  g_object_set_data_full(G_OBJECT(row), "anchor", g_strdup(anchor), g_free);
  return row;
}

void
skew_dialog_choose_among(GtkWindow *parent, const char *folder, const char *const *anchors)
{
  GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "valign",
                                  GTK_ALIGN_START, "margin-start", 3, "margin-end", 3, "margin-top",
                                  3, "margin-bottom", 3, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(list), "boxed-list");
  guint n = 0;
  for (; anchors[n]; n++)
    gtk_list_box_append(list, create_anchor_row(folder, anchors[n]));

  g_autofree char *name = g_filename_display_basename(folder);
  g_autofree char *printable = skew_text_dup_printable(name);
  g_autofree char *body = g_strdup_printf(
      ngettext("The folder “%s” holds %u trace.", "The folder “%s” holds %u traces.", n), printable,
      n);
  AdwMessageDialog *dialog = create_alert(parent, _("Choose a Trace"), body, _("_Cancel"));
  adw_message_dialog_set_extra_child(dialog, create_scroller(GTK_WIDGET(list)));
  skew_observe(dialog, list, "row-activated", open_row);
  gtk_window_present(GTK_WINDOW(dialog));
}

void
skew_dialog_show_message(GtkWindow *parent, const char *heading, const char *message)
{
  gtk_window_present(GTK_WINDOW(create_alert(parent, heading, message, _("_Close"))));
}

static GtkWidget *
create_notice(const SkewNotices *notices, SkewNoticeKind kind)
{
  g_autofree char *count = skew_text_dup_count(notices->count[kind]);
  g_autofree char *example = g_strdup_printf(_("Example: %s"), notices->example[kind]);
  g_autofree char *markup =
      !skew_notice_is_counted(kind)
          ? g_markup_printf_escaped("<b>%s</b>: %s\n%s", skew_notice_get_title(kind),
                                    notices->example[kind], skew_notice_get_explanation(kind))
          : g_markup_printf_escaped("<b>%s</b> (%s)\n%s\n<small>%s</small>",
                                    skew_notice_get_title(kind), count,
                                    skew_notice_get_explanation(kind), example);
  return g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0, "wrap",
                      TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
}

void
skew_dialog_show_notices(GtkWindow *parent, const char *heading, const SkewNotices *notices)
{
  GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 12);
  /* Warnings come first, since the rest may lie out of view. */
  for (int warning = TRUE; warning >= FALSE; warning--)
    for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
      if (notices->count[kind] > 0 && skew_notice_is_warning(kind) == warning)
        gtk_box_append(GTK_BOX(list), create_notice(notices, kind));

  AdwMessageDialog *dialog = create_alert(parent, heading, NULL, _("_Close"));
  adw_message_dialog_set_extra_child(dialog, create_scroller(list));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
on_document_opened(GObject *parent, GAsyncResult *result, gpointer path)
{
  g_autofree char *name = skew_text_dup_printable(path);
  g_autoptr(GError) error = NULL;

  g_free(path);
  if (gtk_show_uri_full_finish(GTK_WINDOW(parent), result, &error) ||
      !gtk_widget_get_visible(GTK_WIDGET(parent)))
    return;
  g_autofree char *body =
      g_strdup_printf(_("Open “%s” in a web browser.\n\n%s"), name, error->message);
  skew_dialog_show_message(GTK_WINDOW(parent), _("Could Not Open the Manual"), body);
}

void
skew_dialog_open_document(GtkWindow *parent, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *uri = g_file_get_uri(file);

  gtk_show_uri_full(parent, uri, GDK_CURRENT_TIME, NULL, on_document_opened, g_strdup(path));
}

void
skew_dialog_show_about(GtkWindow *parent)
{
  adw_show_about_window(
      parent, "application-name", _("Skewscope"), "application-icon", APP_ID, "version",
      PACKAGE_VERSION, "license-type", GTK_LICENSE_MIT_X11,
      /* Translators: who or what made this translation. */
      "translator-credits", _("translator-credits"), "comments",
      _("Shows where the clocks of a parallel run disagree, and repairs the trace."), NULL);
}
