#include "ui/widgets/schema-list.h"

#include "query/listed-tables.h"
#include "query/relation.h"

#include <glib/gi18n.h>

#define INDENT 14

static void
insert_name(SkewSqlEditor *editor, GtkButton *button)
{
  skew_sql_editor_insert(editor, gtk_label_get_text(GTK_LABEL(gtk_button_get_child(button))));
}

static void
add_name(GtkBox *box, const char *name, const char *description, SkewSqlEditor *editor)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE,
                                   "margin-start", INDENT, "tooltip-text", description, NULL);

  gtk_widget_add_css_class(label, "monospace");
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(insert_name), editor);
  gtk_box_append(box, button);
}

/* On demand, which spares a new window a hundred buttons. */
static void
list_columns(GtkExpander *expander, GParamSpec *spec, SkewSqlEditor *editor)
{
  const SkewRelation *relation = skew_relation_find(gtk_expander_get_label(expander));
  if (gtk_expander_get_child(expander))
    return;

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  for (guint i = 0; i < relation->n_columns; i++)
    add_name(GTK_BOX(box), relation->columns[i].name, _(relation->columns[i].description), editor);
  gtk_expander_set_child(expander, box);
}

static void
add_heading(GtkBox *box, const char *title)
{
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "margin-bottom", 2, "margin-top",
                   gtk_widget_get_first_child(GTK_WIDGET(box)) ? 10 : 2, NULL);
  gtk_widget_add_css_class(label, "heading");
  gtk_box_append(box, label);
}

void
skew_list_schema(GtkScrolledWindow *scroller, const SkewMetricLibrary *library,
                 SkewSqlEditor *editor)
{
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "name", "schema", "orientation",
                             GTK_ORIENTATION_VERTICAL, "spacing", 1, NULL);
  const SkewRelation *relation;

  gtk_widget_add_css_class(GTK_WIDGET(box), "schema");
  add_heading(box, _("Tables"));
  for (guint i = 0; (relation = skew_relation_get(i)); i++) {
    GtkExpander *expander = GTK_EXPANDER(gtk_expander_new(relation->name));
    gtk_widget_set_tooltip_text(gtk_expander_get_label_widget(expander), _(relation->description));
    gtk_widget_add_css_class(gtk_expander_get_label_widget(expander), "monospace");
    g_signal_connect(expander, "notify::expanded", G_CALLBACK(list_columns), editor);
    gtk_expander_set_expanded(expander, relation == &skew_slices_relation);
    gtk_box_append(box, GTK_WIDGET(expander));
  }
  add_heading(box, _("For the Visible Range"));
  for (guint i = 0; skew_listing_get(i); i++) {
    g_autofree char *name = skew_listing_dup_sql_name(skew_listing_get(i));
    if (name)
      add_name(box, name, _(skew_listing_get(i)->title), editor);
  }
  add_name(box, ":from", _("Where the visible range starts, in nanoseconds"), editor);
  add_name(box, ":to", _("Where the visible range ends, in nanoseconds"), editor);
  add_heading(box, _("Metrics"));
  for (guint i = 0; i < library->metrics->len; i++) {
    const SkewMetric *metric = library->metrics->pdata[i];
    add_name(box, metric->name, metric->description, editor);
  }
  gtk_scrolled_window_set_child(scroller, GTK_WIDGET(box));
}
