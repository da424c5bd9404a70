#include "ui/correction-panel.h"

#include "ui/application.h"
#include "ui/figures-grid.h"
#include "ui/setting-row.h"

#include <glib/gi18n.h>

struct _SkewCorrectionPanel {
  GtkBox parent_instance;
  SkewFiguresGrid *figures;
  GtkWidget *error_box, *error_details, *retry_button;
  GtkLabel *error_heading, *error_label;
  GtkBox *groups;
};

G_DEFINE_FINAL_TYPE(SkewCorrectionPanel, skew_correction_panel, GTK_TYPE_BOX)

static void
show_outcome(SkewCorrectionPanel *self, SkewDocument *document)
{
  const GError *error = skew_document_get_correction_error(document);
  skew_figures_grid_update(self->figures, document);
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
skew_correction_panel_set_document(SkewCorrectionPanel *self, SkewDocument *document)
{
  AdwPreferencesGroup *group = NULL;
  const SkewSetting *setting;
  for (guint i = 0; (setting = skew_setting_get(i)); i++) {
    if (setting->group) {
      group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _(setting->group), NULL);
      gtk_box_append(self->groups, GTK_WIDGET(group));
    }
    adw_preferences_group_add(group, skew_setting_row_new(setting, document));
  }
  g_signal_connect_object(document, "changed", G_CALLBACK(show_outcome), self, G_CONNECT_SWAPPED);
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
  gtk_widget_class_bind_template_child(widget_class, SkewCorrectionPanel, groups);
}

static void
skew_correction_panel_init(SkewCorrectionPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
