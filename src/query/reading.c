#include "query/reading.h"

#include "base/error.h"
#include "base/references.h"

#include <glib/gi18n.h>
#include <math.h>

/* Columns, or SKEW_NONE. */
typedef struct {
  guint value, from, to, label;
} Layout;

static guint
find_any(const SkewTable *table, const char *const *names)
{
  guint column = SKEW_NONE;
  for (; *names && column == SKEW_NONE; names++)
    column = skew_table_find_column(table, *names);
  return column;
}

static gboolean
find_layout(const SkewTable *table, Layout *layout, GError **error)
{
  *layout = (Layout){table->n_columns == 1 ? 0 : skew_table_find_column(table, "value"),
                     find_any(table, (const char *[]){"time_ns", "start_ns", NULL}),
                     skew_table_find_column(table, "end_ns"),
                     find_any(table, (const char *[]){"label", "location", "process", NULL})};
  if (layout->value == SKEW_NONE)
    return skew_fail(
        error, SKEW_ERROR_BAD_QUERY,
        _("A metric’s query needs a column named “value”, as in “count(*) AS value”."));
  if (table->n_columns == 1)
    layout->from = layout->to = layout->label = SKEW_NONE;
  for (guint i = 0; layout->label == SKEW_NONE && i < table->n_columns; i++)
    if (i != layout->value && i != layout->from && i != layout->to)
      layout->label = i;

  const guint numbers[] = {layout->value, layout->from, layout->to};
  for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
    if (numbers[i] != SKEW_NONE && skew_column_holds_text(table->columns[numbers[i]].type))
      return skew_fail(error, SKEW_ERROR_BAD_QUERY,
                       _("A metric’s column “%s” must hold numbers, and this one holds text."),
                       table->columns[numbers[i]].name);
  return TRUE;
}

/* NaN for an empty cell. */
static double
get_number(const SkewTable *table, const SkewCell *cells, guint column)
{
  return column == SKEW_NONE || !cells[column].filled          ? NAN
         : skew_column_holds_real(table->columns[column].type) ? cells[column].real
                                                               : (double)cells[column].integer;
}

static gint64
get_time(const SkewTable *table, const SkewCell *cells, guint column)
{
  gint64 ns = skew_column_holds_real(table->columns[column].type)
                  ? llround(CLAMP(cells[column].real, SKEW_TIME_MIN, SKEW_TIME_MAX))
                  : cells[column].integer;
  return CLAMP(ns, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

static const char *
get_label(SkewReading *reading, guint32 row, const SkewCell *cells, guint column)
{
  const SkewTable *table = reading->table;
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (column == SKEW_NONE || !cells[column].filled)
    return "";
  if (skew_column_holds_text(table->columns[column].type))
    return cells[column].text;

  const char *name = table->columns[column].name;
  guint32 location = g_str_equal(name, "location") || g_str_equal(name, "process")
                         ? skew_result_locate(table, row).location
                         : SKEW_NONE;
  if (location != SKEW_NONE)
    return *name == 'l'
               ? table->trace->locations.at[location].name
               : table->trace->processes.at[table->trace->locations.at[location].process].name;
  skew_cell_format_number(cells[column], table->columns[column].type, number);
  return g_string_chunk_insert(reading->labels, number);
}

SKEW_DEFINE_ORDER(compare_points, SkewReadingPoint, SKEW_BY(from_ns), SKEW_BY(row))

static void
read_points(SkewReading *reading, Layout layout)
{
  const SkewTable *table = reading->table;
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    SkewReadingPoint point = {get_number(table, cells, layout.value), .row = row};
    if (!isfinite(point.value) || (layout.from != SKEW_NONE && !cells[layout.from].filled))
      continue;
    if (layout.from != SKEW_NONE) {
      point.from_ns = point.to_ns = get_time(table, cells, layout.from);
      if (!isnan(get_number(table, cells, layout.to)))
        point.to_ns = MAX(get_time(table, cells, layout.to), point.from_ns);
    }
    point.label = get_label(reading, row, cells, layout.label);
    skew_vector_push(&reading->points, point);
  }
  skew_vector_sort(&reading->points, compare_points);
}

SkewReading *
skew_reading_new(const SkewQueryContext *context, const SkewMetric *metric, SkewSqlSpan *fault,
                 SkewProgress *progress, GError **error)
{
  g_autoptr(SkewQuery) query = skew_query_new_for_metric(context, metric, fault, progress, error);
  gboolean is_cut = FALSE;
  g_autoptr(SkewTable) table =
      query ? skew_query_collect(query, SKEW_MAX_READING_ROWS, &is_cut, error) : NULL;
  Layout layout;

  if (!table || !find_layout(table, &layout, error))
    return NULL;
  if (is_cut) {
    skew_fail(error, SKEW_ERROR_BAD_QUERY,
              _("The metric “%s” yields more rows than can be shown. Combine them with GROUP BY."),
              metric->name);
    return NULL;
  }

  SkewReading *reading = g_atomic_rc_box_new0(SkewReading);
  reading->metric = skew_metric_ref(metric);
  reading->shape = layout.from != SKEW_NONE                         ? SKEW_SHAPE_TRACK
                   : layout.label != SKEW_NONE || table->n_rows > 1 ? SKEW_SHAPE_BARS
                                                                    : SKEW_SHAPE_NUMBER;
  reading->table = g_steal_pointer(&table);
  reading->obeys = skew_query_get_obeyed(query);
  reading->arguments = g_strdupv((GStrv)skew_query_get_arguments(query));
  reading->labels = g_string_chunk_new(1024);
  read_points(reading, layout);
  return reading;
}

static void
clear_reading(gpointer data)
{
  SkewReading *reading = data;
  skew_metric_unref(reading->metric);
  skew_table_unref(reading->table);
  g_free(reading->points.at);
  g_strfreev(reading->arguments);
  g_string_chunk_free(reading->labels);
}

SKEW_DEFINE_REFERENCES(SkewReading, skew_reading, clear_reading)

/* Whether a point starts in a range. Any point does that is not a track's. */
static gboolean
has_within(const SkewReading *reading, const SkewReadingPoint *point, gint64 from_ns, gint64 to_ns)
{
  return reading->shape != SKEW_SHAPE_TRACK ||
         (point->from_ns >= from_ns && point->from_ns <= to_ns);
}

SkewReadingSummary
skew_reading_summarize(const SkewReading *reading, gint64 from_ns, gint64 to_ns)
{
  SkewReadingSummary summary = {0};

  for (guint32 i = 0; i < reading->points.len; i++) {
    double value = reading->points.at[i].value;
    if (!has_within(reading, &reading->points.at[i], from_ns, to_ns))
      continue;
    summary.least = summary.count ? fmin(summary.least, value) : value;
    summary.greatest = summary.count ? fmax(summary.greatest, value) : value;
    summary.sum += value;
    summary.count++;
  }
  return summary;
}
