#include "ui/shell/part-dialog.h"

#include "base/duration.h"
#include "ui/state/version.h"
#include "ui/widgets/resource.h"

#include <glib/gi18n.h>

struct _SkewPartDialog {
  AdwWindow parent_instance;
  SkewOutline outline;
  AdwWindowTitle *heading;
  GtkLabel *situation, *verdict;
  AdwActionRow *processes_row, *to_row;
  GtkEditable *processes, *from, *to;
  GtkWidget *accept, *disk;
  AdwActionRow *disk_row;
};

G_DEFINE_FINAL_TYPE(SkewPartDialog, skew_part_dialog, ADW_TYPE_WINDOW)

static guint chosen, whole_chosen;

static gboolean
get_part(SkewPartDialog *self, SkewPart *part, GError **error)
{
  if (!skew_part_parse(part, gtk_editable_get_text(self->processes),
                       gtk_editable_get_text(self->from), gtk_editable_get_text(self->to), error))
    return FALSE;
  return skew_part_require_processes(part, self->outline.n_processes, error);
}

/* A part that seems too large can still be tried, as reading counts its records and this does not.
 */
static void
judge_part(SkewPartDialog *self)
{
  g_autoptr(GError) error = NULL;
  SkewPart part;
  gboolean valid = get_part(self, &part, &error);
  guint64 needed = valid ? skew_outline_guess_need(&self->outline, &part) : 0;
  gboolean fits = needed <= self->outline.available;
  g_autofree char *size = g_format_size(needed);
  g_autofree char *verdict = g_strdup_printf(
      fits ? _("This needs about %s.") : _("This needs about %s, and will probably not fit."),
      size);

  gtk_label_set_text(self->verdict, valid ? verdict : error->message);
  gtk_widget_set_css_classes(GTK_WIDGET(self->verdict), (const char *[]){!valid ? "error"
                                                                         : fits ? "dim-label"
                                                                                : "warning",
                                                                         NULL});
  gtk_widget_set_sensitive(self->accept, valid);
}

static void
accept_part(SkewPartDialog *self)
{
  SkewPart part;
  if (!get_part(self, &part, NULL))
    return;
  g_signal_emit(self, chosen, 0, &part);
  gtk_window_close(GTK_WINDOW(self));
}

static void
accept_whole(SkewPartDialog *self)
{
  g_signal_emit(self, whole_chosen, 0);
  gtk_window_close(GTK_WINDOW(self));
}

static void
skew_part_dialog_class_init(SkewPartDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

  chosen = g_signal_new("chosen", SKEW_TYPE_PART_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 1, G_TYPE_POINTER);
  whole_chosen = g_signal_new("whole-chosen", SKEW_TYPE_PART_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL,
                              NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("part-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, heading);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, situation);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, verdict);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, processes_row);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, to_row);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, processes);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, from);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, to);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, accept);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, disk);
  gtk_widget_class_bind_template_child(widget_class, SkewPartDialog, disk_row);
  gtk_widget_class_bind_template_callback(widget_class, accept_part);
  gtk_widget_class_bind_template_callback(widget_class, accept_whole);
  gtk_widget_class_bind_template_callback(widget_class, judge_part);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
skew_part_dialog_init(SkewPartDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

static char *
dup_situation(const SkewOutline *outline)
{
  g_autofree char *needed = g_format_size(outline->needed),
                  *available = g_format_size(outline->available);
  return g_strdup_printf(
      outline->needed > outline->available
          ? _("The whole trace needs about %s of memory, and only %s is available. You can view "
              "some of its processes, a range of time, or both.")
          : _("The whole trace needs about %s of memory, and %s is available."),
      needed, available);
}

static void
show_time(GtkEditable *entry, gint64 ns)
{
  g_autofree char *text = skew_duration_dup_exact(ns);
  gtk_editable_set_text(entry, ns ? text : "");
}

GtkWindow *
skew_part_dialog_new(GtkWindow *parent, const char *name, const SkewOutline *outline,
                     const SkewPart *part, const char *refusal)
{
  SkewPartDialog *self = g_object_new(SKEW_TYPE_PART_DIALOG, "transient-for", parent, NULL);
  gboolean whole = skew_part_is_whole(part), too_large = outline->needed > outline->available;
  SkewPart offer = *part;

  if (whole && (refusal || too_large))
    offer = skew_outline_suggest_processes(outline);
  if (skew_part_is_whole(&offer) && (refusal || too_large))
    offer = skew_outline_suggest_time(outline);

  g_autofree char *situation = dup_situation(outline), *processes = skew_part_dup_processes(&offer);
  g_autofree char *duration = skew_duration_dup_text(outline->duration_ns);
  g_autofree char *numbers =
      g_strdup_printf(_("Numbers from 0 to %u, such as 0-3,8"), outline->n_processes - 1);
  g_autofree char *length = g_strdup_printf(_("The run lasts about %s"), duration);

  self->outline = *outline;
  adw_window_title_set_subtitle(self->heading, name);
  /* The outline is rougher than the count that led to a refusal, and may disagree with it. */
  gtk_label_set_text(self->situation, refusal && !(whole && too_large) ? refusal : situation);
  adw_action_row_set_subtitle(self->processes_row, numbers);
  adw_action_row_set_subtitle(self->to_row, length);
  gtk_editable_set_text(self->processes, processes);
  show_time(self->from, offer.from_ns);
  show_time(self->to, offer.to_ns);
  judge_part(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->processes));
  return GTK_WINDOW(self);
}

void
skew_part_dialog_offer_disk(SkewPartDialog *self, const SkewWholeRun *whole)
{
  gtk_widget_set_visible(self->disk, TRUE);
  if (!whole)
    return;
  g_autofree char *name = skew_dup_trace_name(whole->target);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(
      text, _("The part is shown beside the same part of “%s”, with the clocks of the whole run."),
      name);
  for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
    if (whole->notices.count[kind] && skew_notice_is_warning(kind))
      g_string_append_printf(text, "\n%s: %s", skew_notice_get_title(kind),
                             whole->notices.example[kind]);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->disk_row),
                                _("The Whole Trace Is Corrected"));
  adw_action_row_set_subtitle(self->disk_row, text->str);
}
