#include "ui/table-view.h"

#include "ui/table-model.h"

#include <glib/gi18n.h>

#define MAX_TEXT_CHARACTERS 32

struct _SkewTableView {
  AdwBin parent_instance;
  SkewTable *table;
};

G_DEFINE_FINAL_TYPE(SkewTableView, skew_table_view, ADW_TYPE_BIN)

static guint row_activated;

static void
set_up_cell(GtkListItemFactory *factory, GtkListItem *item, gpointer type)
{
  GtkWidget *label = gtk_label_new(NULL);
  if (GPOINTER_TO_UINT(type) == SKEW_COLUMN_TEXT) {
    g_object_set(label, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                 MAX_TEXT_CHARACTERS, NULL);
    g_object_bind_property(label, "label", label, "tooltip-text", G_BINDING_DEFAULT);
  } else {
    gtk_label_set_xalign(GTK_LABEL(label), 1);
    gtk_widget_add_css_class(label, "numeric");
  }
  gtk_list_item_set_child(item, label);
}

static void
fill_cell(GtkListItemFactory *factory, GtkListItem *item, gpointer column)
{
  g_autofree char *text =
      skew_table_row_dup_text(gtk_list_item_get_item(item), GPOINTER_TO_UINT(column));
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)), text);
}

static void
add_column(GtkColumnView *list, const SkewColumn *definition, guint index)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), GUINT_TO_POINTER(definition->type));
  g_signal_connect(factory, "bind", G_CALLBACK(fill_cell), GUINT_TO_POINTER(index));
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(_(definition->title), factory);
  gtk_column_view_column_set_resizable(column, TRUE);
  gtk_column_view_column_set_expand(column, definition->type == SKEW_COLUMN_TEXT);
  gtk_column_view_append_column(list, column);
}

static void
activate_row(SkewTableView *self, guint row)
{
  g_signal_emit(self, row_activated, 0, row);
}

static GtkWidget *
create_list(SkewTableView *self)
{
  GtkColumnView *list = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
  for (guint i = 0; i < self->table->n_columns; i++)
    add_column(list, &self->table->columns[i], i);
  g_autoptr(GtkSingleSelection) rows = gtk_single_selection_new(skew_table_model_new(self->table));
  gtk_column_view_set_model(list, GTK_SELECTION_MODEL(rows));
  gtk_column_view_set_show_column_separators(list, TRUE);
  gtk_column_view_set_single_click_activate(list, TRUE);
  gtk_widget_add_css_class(GTK_WIDGET(list), "data-table");
  g_signal_connect_object(list, "activate", G_CALLBACK(activate_row), self, G_CONNECT_SWAPPED);

  GtkWidget *scroller = gtk_scrolled_window_new();
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(scroller), GTK_WIDGET(list));
  /* Too many columns scroll sideways, where they would otherwise squeeze the names. */
  gtk_scrollable_set_hscroll_policy(GTK_SCROLLABLE(list), GTK_SCROLL_NATURAL);
  return scroller;
}

void
skew_table_view_set_table(SkewTableView *self, const SkewTable *table)
{
  g_autoptr(SkewTable) old = self->table;
  self->table = table ? skew_table_ref(table) : NULL;
  adw_bin_set_child(ADW_BIN(self), table ? create_list(self) : NULL);
}

const SkewTable *
skew_table_view_get_table(SkewTableView *self)
{
  return self->table;
}

static void
skew_table_view_finalize(GObject *object)
{
  g_clear_pointer(&SKEW_TABLE_VIEW(object)->table, skew_table_unref);
  G_OBJECT_CLASS(skew_table_view_parent_class)->finalize(object);
}

static void
skew_table_view_class_init(SkewTableViewClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_table_view_finalize;
  row_activated = g_signal_new("row-activated", SKEW_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
skew_table_view_init(SkewTableView *self)
{
}
