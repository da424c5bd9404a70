#include "ui/shell/correction-panel.h"

#include "analysis/faults/clock-text.h"
#include "ui/shell/figures-grid.h"
#include "ui/shell/shift-rows.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _SkewCorrectionPanel {
  GtkBox parent_instance;
  SkewFiguresGrid *figures;
  GtkWidget *error_box, *error_details, *retry_button;
  GtkLabel *error_heading, *error_label;
  GtkWidget *findings, *caveats_box, *drift_button, *pin_note, *second_note;
  GtkLabel *offsets_note, *summary, *caveats;
  GtkImage *caveats_icon;
  AdwPreferencesGroup *settings;
};

G_DEFINE_FINAL_TYPE(SkewCorrectionPanel, skew_correction_panel, GTK_TYPE_BOX)

/* Whatever the alignment, since they change the times before as well. */
static void
show_recorded_offsets(SkewCorrectionPanel *self, SkewDocument *document)
{
  const SkewVersion *original = skew_document_get_original(document);
  g_autofree char *text = original ? skew_recorded_offsets_dup_text(original->scene->trace) : NULL;
  gtk_label_set_text(self->offsets_note, text ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(self->offsets_note), text != NULL);
}

static void
show_findings(SkewCorrectionPanel *self, SkewDocument *document)
{
  const SkewVersion *version = skew_document_get_corrected(document);
  /* Caveats come and go as a trace grows, and would move the settings from under the pointer. */
  gtk_widget_set_size_request(self->findings, -1,
                              version && version->scene->trace->is_growing
                                  ? gtk_widget_get_allocated_height(self->findings)
                                  : -1);
  gtk_widget_set_visible(self->findings, version && version->summary);
  if (!version || !version->summary)
    return;

  const SkewClocks *clocks = version->session->clocks;
  g_autofree char *caveats = g_strjoinv("\n\n", version->caveats);
  gtk_label_set_text(self->summary, version->summary);
  gtk_label_set_text(self->caveats, caveats);
  gtk_widget_set_visible(self->caveats_box, *caveats != '\0');
  gtk_image_set_from_icon_name(self->caveats_icon,
                               clocks->applied && (clocks->misfits || !clocks->converged)
                                   ? "dialog-warning-symbolic"
                                   : "dialog-information-symbolic");
  gtk_widget_set_visible(self->drift_button, clocks->looks_skewed && !clocks->applied);
  (skew_document_is_correcting(document) ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(
      self->findings, "dim-label");
}

static void
show_outcome(SkewCorrectionPanel *self, SkewDocument *document)
{
  const GError *error = skew_document_get_correction_error(document);
  skew_figures_grid_update(self->figures, document);
  show_recorded_offsets(self, document);
  show_findings(self, document);
  const SkewVersion *after = skew_document_get_corrected(document);
  gtk_widget_set_visible(self->pin_note, skew_document_is_pinned(document));
  gtk_widget_set_visible(self->second_note, after && !after->session->correction);
  gtk_widget_set_visible(self->error_box, error != NULL);
  if (!error)
    return;

  gboolean cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  gtk_label_set_text(self->error_heading, cancelled ? _("The Correction Was Cancelled")
                                                    : _("Could Not Correct the Trace"));
  gtk_label_set_text(self->error_label, error->message);
  gtk_widget_set_visible(self->error_details, !cancelled);
  gtk_widget_set_visible(self->retry_button, cancelled);
}

void
skew_correction_panel_set_document(SkewCorrectionPanel *self, SkewDocument *document,
                                   GtkWidget *preset_row)
{
  AdwExpanderRow *expander = NULL;
  const SkewSetting *setting;
  adw_preferences_group_add(self->settings, preset_row);
  for (guint i = 0; (setting = skew_setting_get(i)); i++) {
    if (setting->expander) {
      expander = g_object_new(ADW_TYPE_EXPANDER_ROW, "title", _(setting->expander), NULL);
      adw_preferences_group_add(self->settings, GTK_WIDGET(expander));
    }
    if (setting->kind == SKEW_SETTING_SHIFT)
      skew_shift_rows_attach(expander, setting, document);
    else if (expander)
      adw_expander_row_add_row(expander, skew_setting_row_new(setting, NULL, document));
    else
      adw_preferences_group_add(self->settings, skew_setting_row_new(setting, NULL, document));
  }
  skew_observe(self, document, "changed", show_outcome);
  show_outcome(self, document);
}

static void
skew_correction_panel_class_init(SkewCorrectionPanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(SKEW_TYPE_FIGURES_GRID);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("correction-panel.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, figures);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, error_box);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, error_details);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, error_heading);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, error_label);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, retry_button);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, offsets_note);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, findings);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, caveats_box);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, caveats_icon);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, caveats);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, drift_button);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, settings);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, pin_note);
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, second_note);
}

static void
skew_correction_panel_init(SkewCorrectionPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
