#include "analysis/waits/wait-tables.h"

#include "analysis/listings.h"

#include <glib/gi18n.h>

#define MAX_FIELDS 14

typedef enum {
  END,
  KIND,
  NAME,
  PROCESS,
  LOCATION,
  PATH,
  CAUSE_NAME,
  CAUSE,
  BEFORE,
  AFTER,
  LOW,
  HIGH,
  CONFIDENCE,
  COUNT_BEFORE,
  COUNT_AFTER,
} Field;

static const SkewColumn fields[] = {
    [KIND] = {"kind", SKEW_COLUMN_WAIT_KIND, N_("Kind")},
    [NAME] = {"name", SKEW_COLUMN_TEXT, N_("Who Waits")},
    [PROCESS] = {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    [LOCATION] = {"location", SKEW_COLUMN_INTEGER, N_("Location")},
    [PATH] = {"call_path", SKEW_COLUMN_PATH, N_("Call Path")},
    [CAUSE_NAME] = {"cause_name", SKEW_COLUMN_TEXT, N_("For Whom")},
    [CAUSE] = {"cause_process", SKEW_COLUMN_INTEGER, N_("Causing Process")},
    [BEFORE] = {"wait_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Wait Time (Before)")},
    [AFTER] = {"wait_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Wait Time (After)")},
    [LOW] = {"wait_low_ns", SKEW_COLUMN_NANOSECONDS, N_("Lower Bound")},
    [HIGH] = {"wait_high_ns", SKEW_COLUMN_NANOSECONDS, N_("Upper Bound")},
    [CONFIDENCE] = {"confidence", SKEW_COLUMN_TERM, N_("Confidence")},
    [COUNT_BEFORE] = {"count_before", SKEW_COLUMN_INTEGER, N_("Waits (Before)")},
    [COUNT_AFTER] = {"count_after", SKEW_COLUMN_INTEGER, N_("Waits (After)")},
};

#define FIGURES BEFORE, AFTER, LOW, HIGH, CONFIDENCE

typedef struct {
  const char *name;
  SkewWaitGrouping grouping;
  Field fields[MAX_FIELDS + 1];
} Shape;

/* A chart takes the first columns. */
static const Shape shapes[] = {
    {"waits",
     SKEW_PER_KIND | SKEW_PER_PROCESS | SKEW_PER_LOCATION | SKEW_PER_PATH | SKEW_PER_CAUSE,
     {KIND, NAME, PATH, CAUSE_NAME, FIGURES, COUNT_BEFORE, COUNT_AFTER, PROCESS, LOCATION, CAUSE}},
    {"wait-kinds", SKEW_PER_KIND, {KIND, FIGURES, COUNT_BEFORE, COUNT_AFTER}},
    {"wait-paths", SKEW_PER_KIND | SKEW_PER_PATH, {PATH, FIGURES, KIND, COUNT_BEFORE, COUNT_AFTER}},
    {"wait-processes", SKEW_PER_PROCESS, {NAME, FIGURES, COUNT_BEFORE, COUNT_AFTER, PROCESS}},
    {"wait-matrix", SKEW_PER_PROCESS | SKEW_PER_CAUSE, {PROCESS, CAUSE, FIGURES, NAME, CAUSE_NAME}},
};

typedef struct {
  SkewWaitSums *sums;
  const Shape *shape;
  SkewWaitSumList list; /* the sums' own for the first shape */
  SkewColumn columns[MAX_FIELDS];
} Rows;

static SkewCell
get_length(const SkewTable *table, gboolean is_known, gint64 ticks)
{
  return is_known ? SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, ticks)) : (SkewCell){0};
}

static SkewCell
get_cell(const SkewTable *table, const SkewWaitSums *sums, const SkewWaitSum *sum, Field field)
{
  const SkewTrace *trace = table->trace;

  switch (field) {
  case KIND:
    return SKEW_TEXT_CELL(skew_wait_kind_get_name(sum->kind));
  case NAME:
    return SKEW_TEXT_CELL(sum->location == SKEW_NONE ? trace->processes.at[sum->process].name
                                                     : trace->locations.at[sum->location].name);
  case PROCESS:
    return skew_table_get_process_cell(table, sum->process);
  case CAUSE:
    return sum->cause_process == SKEW_NONE ? (SkewCell){0}
                                           : skew_table_get_process_cell(table, sum->cause_process);
  case LOCATION:
    return SKEW_INTEGER_CELL(sum->location);
  case PATH:
    return SKEW_TEXT_CELL(skew_call_paths_get_text(sums->sites->paths, sum->path));
  case CAUSE_NAME:
    return sum->cause_process == SKEW_NONE
               ? (SkewCell){0}
               : SKEW_TEXT_CELL(trace->processes.at[sum->cause_process].name);
  case BEFORE:
  case AFTER:
    return get_length(table, field == BEFORE || table->after, sum->lengths[field == AFTER]);
  case LOW:
    return get_length(table, sums->has_bounds, sum->low);
  case HIGH:
    return get_length(table, sums->has_bounds && !sum->is_open, sum->high);
  case CONFIDENCE:
    return skew_confidence_get_cell(skew_confidence(
        sums->has_bounds,
        (SkewWaitShares){(double)sum->lengths[sums->leading], (double)sum->low,
                         (double)sum->supported, (double)sum->ambiguous, (double)sum->incomplete}));
  default:
    return field == COUNT_BEFORE || table->after
               ? SKEW_INTEGER_CELL(sum->counts[field == COUNT_AFTER])
               : (SkewCell){0};
  }
}

static void
fill_row(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Rows *rows = table->rows;
  for (guint i = 0; i < table->n_columns; i++)
    cells[i] = get_cell(table, rows->sums, &rows->list.at[row], rows->shape->fields[i]);
}

static SkewItem
get_item(const SkewTable *table, guint32 row)
{
  const Rows *rows = table->rows;
  return skew_wait_sites_get_item(rows->sums->sites, rows->list.at[row].worst_location,
                                  rows->list.at[row].worst_site);
}

static void
free_rows(gpointer data)
{
  Rows *rows = data;
  if (rows->shape != shapes)
    g_free(rows->list.at);
  skew_wait_sums_unref(rows->sums);
  g_free(rows);
}

SkewTable *
skew_wait_sums_new_table(const SkewWaitSums *sums, const char *name, const SkewScope *scope)
{
  const Shape *shape = shapes;
  Rows *rows = g_new(Rows, 1);
  guint n = 0;

  while (!g_str_equal(shape->name, name))
    shape++;
  *rows = (Rows){skew_wait_sums_ref(sums), shape,
                 shape == shapes ? sums->list : skew_wait_sums_group(sums, shape->grouping)};
  for (; shape->fields[n] != END; n++)
    rows->columns[n] = fields[shape->fields[n]];

  SkewTable *table = skew_scope_new_table(scope, rows->columns, n);
  table->rows = rows;
  table->n_rows = rows->list.len;
  table->fill_row = fill_row;
  table->get_item = get_item;
  table->free_rows = free_rows;
  return table;
}

#define DEFINE_LISTING(id, name, title, description, chart)                                        \
  static SkewTable *make_##id(const SkewScope *scope, SkewProgress *progress, GError **error)      \
  {                                                                                                \
    g_autoptr(SkewWaitSums) sums = skew_wait_sums_new(scope, progress, error);                     \
    return sums ? skew_wait_sums_new_table(sums, name, scope) : NULL;                              \
  }                                                                                                \
  const SkewListing skew_##id##_listing = {name,                                                   \
                                           title,                                                  \
                                           description,                                            \
                                           N_("Nobody Waits"),                                     \
                                           make_##id,                                              \
                                           TRUE,                                                   \
                                           chart,                                                  \
                                           .is_of_waits = TRUE,                                    \
                                           .obeys = SKEW_LIMITS_OF_EVENTS}

DEFINE_LISTING(waits, "waits", N_("Waits"),
               N_("wait states by kind, location, call path and cause"), SKEW_CHART_NONE);
DEFINE_LISTING(wait_kinds, "wait-kinds", N_("Waits by Kind"), N_("the waiting time of each kind"),
               SKEW_CHART_WAITS);
DEFINE_LISTING(wait_paths, "wait-paths", N_("Waits by Call Path"),
               N_("the waiting time in each call path"), SKEW_CHART_WAITS);
DEFINE_LISTING(wait_processes, "wait-processes", N_("Waits by Process"),
               N_("the waiting time of each process"), SKEW_CHART_WAITS);
DEFINE_LISTING(wait_matrix, "wait-matrix", N_("Who Waits for Whom"),
               N_("the waiting time for each pair of processes"), SKEW_CHART_WAIT_MATRIX);
