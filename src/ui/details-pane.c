#include "ui/details-pane.h"

#include "render/details.h"
#include "ui/application.h"

#include <glib/gi18n.h>

struct _SkewDetailsPane {
  GtkBox parent_instance;
  SkewViewState *state;
  GtkLabel *heading, *summary;
  GtkScrolledWindow *groups;
};

G_DEFINE_FINAL_TYPE(SkewDetailsPane, skew_details_pane, GTK_TYPE_BOX)

static void
add_label(GtkGrid *grid, int column, int row, const char *text)
{
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", column == 0 ? 0.0 : 1.0, NULL);
  if (column == 0)
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 48, NULL);
  gtk_widget_add_css_class(label, row == 0 ? "dim-label" : "numeric");
  gtk_grid_attach(grid, label, column, row, 1, 1);
}

static GtkWidget *
create_group(const SkewFactGroup *group)
{
  const char *timings[SKEW_DETAILS_MAX_TIMINGS] = {_("Original"), _("Corrected")};
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 2, NULL);
  add_label(grid, 0, 0, group->title);
  for (int row = 0; row < (int)group->facts.len; row++) {
    const SkewFact *fact = &group->facts.at[row];
    add_label(grid, 0, row + 1, fact->title);
    for (int i = 0; i < SKEW_DETAILS_MAX_TIMINGS && fact->values[i]; i++) {
      if (row == 0)
        add_label(grid, i + 1, 0, timings[i]);
      add_label(grid, i + 1, row + 1, fact->values[i]);
    }
  }
  return GTK_WIDGET(grid);
}

static void
update(SkewDetailsPane *self)
{
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  gtk_widget_set_visible(GTK_WIDGET(self), subject != NULL);
  if (!subject)
    return;

  SkewDocument *document = skew_view_state_get_document(self->state);
  const SkewVersion *corrected = skew_document_get_corrected(document);
  g_autoptr(SkewDetails) details = skew_details_new(
      subject, skew_document_get_original(document)->scene, corrected ? corrected->scene : NULL);
  gtk_label_set_text(self->heading, details->heading);
  gtk_label_set_text(self->summary, details->summary);
  GtkWidget *groups = g_object_new(GTK_TYPE_BOX, "spacing", 36, "margin-start", 12, "margin-end",
                                   12, "margin-bottom", 6, NULL);
  for (guint32 i = 0; i < details->groups.len; i++)
    gtk_box_append(GTK_BOX(groups), create_group(&details->groups.at[i]));
  gtk_scrolled_window_set_child(self->groups, groups);
}

void
skew_details_pane_set_state(SkewDetailsPane *self, SkewViewState *state)
{
  self->state = g_object_ref(state);
  g_signal_connect_object(state, "notify::selection", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(skew_view_state_get_document(state), "changed", G_CALLBACK(update), self,
                          G_CONNECT_SWAPPED);
}

static void
skew_details_pane_dispose(GObject *object)
{
  g_clear_object(&SKEW_DETAILS_PANE(object)->state);
  G_OBJECT_CLASS(skew_details_pane_parent_class)->dispose(object);
}

static void
skew_details_pane_class_init(SkewDetailsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_details_pane_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("details-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewDetailsPane, heading);
  gtk_widget_class_bind_template_child(widget_class, SkewDetailsPane, summary);
  gtk_widget_class_bind_template_child(widget_class, SkewDetailsPane, groups);
}

static void
skew_details_pane_init(SkewDetailsPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
