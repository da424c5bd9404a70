#include "analysis/sorting.h"

#include <glib/gi18n.h>
#include <string.h>

#define ROWS_PER_REPORT 16384

typedef struct {
  SkewTable *source;
  guint32 *order; /* [row], the source's */
} Sorted;

static void
free_sorted(gpointer data)
{
  Sorted *sorted = data;
  skew_table_unref(sorted->source);
  g_free(sorted->order);
  g_free(sorted);
}

static void
fill_sorted(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Sorted *sorted = table->rows;
  sorted->source->fill_row(sorted->source, sorted->order[row], cells);
}

static SkewPlace
place_sorted(const SkewTable *table, guint32 row)
{
  const Sorted *sorted = table->rows;
  return skew_table_get_place(sorted->source, sorted->order[row]);
}

typedef struct {
  SkewCell cell;
  guint32 row;
} Key;

typedef struct {
  SkewColumnType type;
  int direction;
} Ordering;

static int
compare_keys(gconstpointer a, gconstpointer b, gpointer data)
{
  const SkewCell *first = a, *second = b;
  const Ordering *ordering = data;

  if (!first->filled || !second->filled)
    return second->filled - first->filled;
  if (ordering->type == SKEW_COLUMN_REAL)
    return ordering->direction * SKEW_COMPARE(first->real, second->real);
  if (!skew_column_holds_text(ordering->type))
    return ordering->direction * SKEW_COMPARE(first->integer, second->integer);
  /* “Process 9” comes before “Process 10”. */
  return first->text == second->text
             ? 0
             : ordering->direction * SKEW_COMPARE(strverscmp(first->text, second->text), 0);
}

SkewTable *
skew_table_new_sorted(const SkewTable *table, guint column, gboolean descending,
                      SkewProgress *progress, GError **error)
{
  g_autofree Key *keys = g_new(Key, (gsize)table->n_rows + 1);
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  skew_progress_begin(progress, _("Sorting the table"), table->n_rows);
  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    keys[row] = (Key){cells[column], row};
    if (row % ROWS_PER_REPORT == 0 && !skew_progress_advance(progress, ROWS_PER_REPORT, error))
      return NULL;
  }
  g_qsort_with_data(keys, (int)table->n_rows, sizeof *keys, compare_keys,
                    &(Ordering){table->columns[column].type, descending ? -1 : 1});

  SkewTable *result = skew_table_new(table->columns, table->n_columns, table->trace,
                                     table->causality, table->timing);
  Sorted *sorted = result->rows = g_new(Sorted, 1);
  *sorted = (Sorted){skew_table_ref(table), g_new(guint32, table->n_rows)};
  for (guint32 row = 0; row < table->n_rows; row++)
    sorted->order[row] = keys[row].row;
  result->n_rows = table->n_rows;
  result->fill_row = fill_sorted;
  result->get_place = place_sorted;
  result->free_rows = free_sorted;
  return result;
}

guint32
skew_table_get_unsorted_row(const SkewTable *table, guint32 row)
{
  return table->fill_row == fill_sorted ? ((const Sorted *)table->rows)->order[row] : row;
}

guint32
skew_table_get_sorted_row(const SkewTable *table, guint32 row)
{
  for (guint32 i = 0; table->fill_row == fill_sorted && i < table->n_rows; i++)
    if (((const Sorted *)table->rows)->order[i] == row)
      return i;
  return row;
}
