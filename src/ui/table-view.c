#include "ui/table-view.h"

#include "analysis/sorting.h"
#include "ui/table-model.h"

#include <glib/gi18n.h>

#define MAX_TEXT_CHARACTERS 32

struct _SkewTableView {
  AdwBin parent_instance;
  SkewJobs *jobs;
  /* All NULL without a table. */
  SkewTable *table, *sorted;
  GtkColumnView *list;
  GtkSingleSelection *selection;
};

G_DEFINE_FINAL_TYPE(SkewTableView, skew_table_view, ADW_TYPE_BIN)

static guint row_selected, row_activated;

static void
set_up_cell(GtkListItemFactory *factory, GtkListItem *item, gpointer type)
{
  GtkWidget *label = gtk_label_new(NULL);
  if (skew_column_holds_text(GPOINTER_TO_UINT(type))) {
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

static int
note_column(gconstpointer probe, gconstpointer other, gpointer column)
{
  g_object_set_data(G_OBJECT(probe), "column", column);
  return -1;
}

static void
add_column(SkewTableView *self, guint index)
{
  const SkewColumn *definition = &self->table->columns[index];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), GUINT_TO_POINTER(definition->type));
  g_signal_connect(factory, "bind", G_CALLBACK(fill_cell), GUINT_TO_POINTER(index));

  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(_(definition->title), factory);
  g_autoptr(GtkSorter) sorter =
      self->jobs ? GTK_SORTER(gtk_custom_sorter_new(note_column, GUINT_TO_POINTER(index), NULL))
                 : NULL;
  gtk_column_view_column_set_resizable(column, TRUE);
  gtk_column_view_column_set_expand(column, TRUE);
  gtk_column_view_column_set_sorter(column, sorter);
  gtk_column_view_append_column(self->list, column);
}

static void
show_rows(SkewTableView *self, const SkewTable *table)
{
  g_autoptr(GListModel) model = skew_table_model_new(table);

  g_clear_pointer(&self->sorted, skew_table_unref);
  self->sorted = skew_table_ref(table);
  gtk_single_selection_set_model(self->selection, model);
}

typedef struct {
  SkewTable *table, *sorted;
  guint column;
  gboolean descending;
} Sorting;

static gboolean
sort(gpointer state, SkewProgress *progress, GError **error)
{
  Sorting *job = state;
  job->sorted = skew_table_new_sorted(job->table, job->column, job->descending, progress, error);
  return job->sorted != NULL;
}

static void
finish_sorting(gpointer owner, gpointer state, const GError *error)
{
  SkewTableView *self = owner;

  if (error) {
    gtk_column_view_sort_by_column(self->list, NULL, GTK_SORT_ASCENDING);
    return;
  }
  show_rows(self, ((Sorting *)state)->sorted);
  gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->list)), 0);
}

static void
free_sorting(gpointer state)
{
  Sorting *job = state;
  skew_table_unref(job->table);
  g_clear_pointer(&job->sorted, skew_table_unref);
  g_free(job);
}

static const SkewJobKind sorting = {N_("Sorting the table"), sort, finish_sorting, free_sorting};

/* GTK 4.8 does not tell which heading was clicked, but its sorter asks that column first. */
static void
start_sorting(SkewTableView *self)
{
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL),
                     other = g_object_new(G_TYPE_OBJECT, NULL);
  GtkOrdering order = gtk_sorter_compare(gtk_column_view_get_sorter(self->list), probe, other);

  skew_jobs_abandon(self->jobs, &sorting);
  if (order == GTK_ORDERING_EQUAL) {
    show_rows(self, self->table);
    return;
  }
  Sorting *job = g_new(Sorting, 1);
  *job =
      (Sorting){skew_table_ref(self->table), NULL,
                GPOINTER_TO_UINT(g_object_get_data(probe, "column")), order == GTK_ORDERING_LARGER};
  skew_jobs_start(self->jobs, &sorting, self, job);
}

guint32
skew_table_view_get_selected(SkewTableView *self)
{
  guint position = self->selection ? gtk_single_selection_get_selected(self->selection)
                                   : GTK_INVALID_LIST_POSITION;
  return position == GTK_INVALID_LIST_POSITION
             ? SKEW_NONE
             : skew_table_get_unsorted_row(self->sorted, position);
}

void
skew_table_view_select(SkewTableView *self, guint32 row)
{
  guint position = skew_table_get_sorted_row(self->sorted, row);

  gtk_single_selection_set_selected(self->selection, position);
  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(self->list)); child;
       child = gtk_widget_get_next_sibling(child))
    if (GTK_IS_LIST_VIEW(child))
      gtk_widget_activate_action(child, "list.scroll-to-item", "u", position);
}

static void
report_selection(SkewTableView *self)
{
  g_signal_emit(self, row_selected, 0, skew_table_view_get_selected(self));
}

static void
activate_row(SkewTableView *self, guint position)
{
  g_signal_emit(self, row_activated, 0, skew_table_get_unsorted_row(self->sorted, position));
}

static GtkWidget *
create_list(SkewTableView *self)
{
  self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, NULL);
  self->list =
      GTK_COLUMN_VIEW(gtk_column_view_new(GTK_SELECTION_MODEL(g_object_ref(self->selection))));
  for (guint i = 0; i < self->table->n_columns; i++)
    add_column(self, i);
  show_rows(self, self->table);
  gtk_column_view_set_show_column_separators(self->list, TRUE);
  gtk_widget_add_css_class(GTK_WIDGET(self->list), "data-table");
  g_signal_connect_swapped(self->list, "activate", G_CALLBACK(activate_row), self);
  g_signal_connect_swapped(self->selection, "notify::selected", G_CALLBACK(report_selection), self);
  g_signal_connect_swapped(gtk_column_view_get_sorter(self->list), "changed",
                           G_CALLBACK(start_sorting), self);

  GtkWidget *scroller = gtk_scrolled_window_new();
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(scroller), GTK_WIDGET(self->list));
  /* Too many columns scroll sideways, where they would otherwise squeeze the names. */
  gtk_scrollable_set_hscroll_policy(GTK_SCROLLABLE(self->list), GTK_SCROLL_NATURAL);
  return scroller;
}

static void
drop_list(SkewTableView *self)
{
  if (!self->list)
    return;
  if (self->jobs)
    skew_jobs_abandon(self->jobs, &sorting);
  g_signal_handlers_disconnect_by_data(self->list, self);
  g_signal_handlers_disconnect_by_data(self->selection, self);
  g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->list), self);
  self->list = NULL;
  g_clear_object(&self->selection);
  g_clear_pointer(&self->sorted, skew_table_unref);
  g_clear_pointer(&self->table, skew_table_unref);
}

void
skew_table_view_set_jobs(SkewTableView *self, SkewJobs *jobs)
{
  g_set_object(&self->jobs, jobs);
}

void
skew_table_view_set_table(SkewTableView *self, const SkewTable *table)
{
  SkewTable *kept = table ? skew_table_ref(table) : NULL;
  drop_list(self);
  self->table = kept;
  adw_bin_set_child(ADW_BIN(self), table ? create_list(self) : NULL);
}

const SkewTable *
skew_table_view_get_table(SkewTableView *self)
{
  return self->table;
}

const SkewTable *
skew_table_view_get_sorted_table(SkewTableView *self)
{
  return self->sorted;
}

static void
skew_table_view_dispose(GObject *object)
{
  drop_list(SKEW_TABLE_VIEW(object));
  g_clear_object(&SKEW_TABLE_VIEW(object)->jobs);
  G_OBJECT_CLASS(skew_table_view_parent_class)->dispose(object);
}

static void
skew_table_view_class_init(SkewTableViewClass *class)
{
  G_OBJECT_CLASS(class)->dispose = skew_table_view_dispose;
  row_selected = g_signal_new("row-selected", SKEW_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                              NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  row_activated = g_signal_new("row-activated", SKEW_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
skew_table_view_init(SkewTableView *self)
{
}
