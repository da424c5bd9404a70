#include "ui/widgets/table-model.h"

#include "analysis/recovery/recovery-tables.h"
#include "analysis/waits/kinds.h"
#include "base/duration.h"
#include "base/text.h"
#include "render/timeline/ruler.h"
#include "ui/state/jobs.h"

#include <glib/gi18n.h>

#define INDENT 3
#define MAX_INDENTS 12

struct _SkewTableRow {
  GObject parent_instance;
  guint32 position;
};

G_DEFINE_FINAL_TYPE(SkewTableRow, skew_table_row, G_TYPE_OBJECT)

static char *
dup_nanoseconds(__int128 ns)
{
  g_autofree char *size = skew_ruler_dup_time(ns < 0 ? -ns : ns);
  return g_strconcat(ns < 0 ? "−" : "", size, NULL);
}

static char *
dup_cell_text(const SkewCell *cell, SkewColumnType type)
{
  if (!cell->filled)
    return g_strdup("");
  switch (type) {
  case SKEW_COLUMN_INTEGER:
    return g_strdup_printf("%" G_GINT64_FORMAT, cell->integer);
  case SKEW_COLUMN_NANOSECONDS:
    return skew_duration_dup_text(cell->integer);
  case SKEW_COLUMN_MOMENT:
    return dup_nanoseconds(cell->integer);
  case SKEW_COLUMN_REAL:
    return g_strdup_printf("%.2f", cell->real);
  case SKEW_COLUMN_PRECISE:
    return g_strdup_printf("%.10g", cell->real);
  case SKEW_COLUMN_BYTES:
    return skew_text_dup_size(cell->integer);
  case SKEW_COLUMN_BYTES_PER_SECOND:
    return skew_text_dup_rate((double)cell->integer);
  case SKEW_COLUMN_TERM:
    return g_strdup(_(cell->text));
  case SKEW_COLUMN_WAIT_KIND:
    return g_strdup(skew_wait_kind_find_title(cell->text));
  case SKEW_COLUMN_OUTCOME:
    return g_strdup(skew_outcome_find_title(cell->text));
  case SKEW_COLUMN_PATH:
    return g_strdup(*cell->text ? cell->text : _("(outside any region)"));
  default:
    return g_strdup(cell->text);
  }
}

char *
skew_table_dup_row_text(const SkewTable *table, guint32 row)
{
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  GString *text = g_string_new(NULL);

  skew_table_get_row(table, row, cells);
  for (guint i = 0; i < table->n_columns; i++) {
    g_autofree char *value = dup_cell_text(&cells[i], table->columns[i].type);
    if (*value)
      g_string_append_printf(text, "%s%s: %s", text->len ? "\n" : "",
                             skew_column_get_title(&table->columns[i]), value);
  }
  return g_string_free(text, FALSE);
}

static void
skew_table_row_class_init(SkewTableRowClass *class)
{
}

static void
skew_table_row_init(SkewTableRow *self)
{
}

struct _SkewTableModel {
  GObject parent_instance;
  SkewTable *table;
  guint32 n_items;
  gboolean is_sorted; /* otherwise than it came */
  /* The row that was last read, as a list asks for its cells one by one. */
  guint32 position;
  SkewCell *cells;
};

static GType
get_item_type(GListModel *model)
{
  return SKEW_TYPE_TABLE_ROW;
}

static guint
get_n_items(GListModel *model)
{
  return SKEW_TABLE_MODEL(model)->n_items;
}

static gpointer
get_item(GListModel *model, guint position)
{
  if (position >= get_n_items(model))
    return NULL;
  SkewTableRow *row = g_object_new(SKEW_TYPE_TABLE_ROW, NULL);
  row->position = position;
  return row;
}

static void
implement_list_model(GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(SkewTableModel, skew_table_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, implement_list_model))

static void
skew_table_model_finalize(GObject *object)
{
  skew_discard(SKEW_TABLE_MODEL(object)->table, skew_table_unref);
  g_free(SKEW_TABLE_MODEL(object)->cells);
  G_OBJECT_CLASS(skew_table_model_parent_class)->finalize(object);
}

static void
skew_table_model_class_init(SkewTableModelClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_table_model_finalize;
}

static void
skew_table_model_init(SkewTableModel *self)
{
}

SkewTableModel *
skew_table_model_new(const SkewTable *table)
{
  SkewTableModel *self = g_object_new(SKEW_TYPE_TABLE_MODEL, NULL);
  self->cells = g_new(SkewCell, table->n_columns);
  skew_table_model_reorder(self, table);
  return self;
}

void
skew_table_model_reorder(SkewTableModel *self, const SkewTable *table)
{
  self->is_sorted = self->table != NULL;
  skew_discard(self->table, skew_table_unref);
  self->table = skew_table_ref(table);
  self->position = SKEW_NONE;
}

void
skew_table_model_set_length(SkewTableModel *self, guint32 n_rows)
{
  guint32 old = self->n_items, new = self->n_items = MIN(n_rows, self->table->n_rows);
  guint32 kept = MIN(old, new);
  if (old != new)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, old - kept, new - kept);
}

char *
skew_table_model_dup_text(SkewTableModel *self, SkewTableRow *row, guint column)
{
  if (self->position != row->position) {
    self->position = row->position;
    skew_table_get_row(self->table, row->position, self->cells);
  }
  if (self->table->columns[column].type == SKEW_COLUMN_TREE && !self->is_sorted) {
    const SkewCell *region = &self->cells[self->table->n_columns - 2], *depth = region + 1;
    return g_strdup_printf("%*s%s", INDENT * (int)MIN(depth->integer, MAX_INDENTS), "",
                           region->text);
  }
  return dup_cell_text(&self->cells[column], self->table->columns[column].type);
}
