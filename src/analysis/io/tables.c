#include "analysis/io/tables.h"

#include "analysis/listings.h"
#include "analysis/profile/message-tables.h"
#include "base/text.h"

#include <glib/gi18n.h>

/* Nothing, and each power of two. */
#define N_SIZES 64

static const SkewColumn operation_columns[] = {
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"operation", SKEW_COLUMN_TERM, N_("Operation")},
    {"file", SKEW_COLUMN_TEXT, N_("File")},
    {"offset", SKEW_COLUMN_INTEGER, N_("File Offset")},
    {"bytes", SKEW_COLUMN_INTEGER, N_("Bytes")},
    {"start_ns", SKEW_COLUMN_MOMENT, N_("Start")},
    {"duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Duration")},
    {"layer", SKEW_COLUMN_TEXT, N_("Layer")},
    {"nested", SKEW_COLUMN_INTEGER, N_("Nested")},
    {"blocking", SKEW_COLUMN_INTEGER, N_("Blocking")},
    {"collective", SKEW_COLUMN_INTEGER, N_("Collective")},
    {"location", SKEW_COLUMN_TEXT, N_("Location")},
};

typedef SKEW_VECTOR(SkewIoRef) Refs;

static void
fill_operation(const SkewTable *table, guint32 row, SkewCell *cells)
{
  SkewIoRef ref = ((const SkewIoRef *)table->rows)[row];
  const SkewTrace *trace = table->trace;
  const SkewIo *io = ref.io;

  *cells++ = skew_table_get_process_cell(table, trace->locations.at[ref.location].process);
  *cells++ = SKEW_TEXT_CELL(skew_io_kind_get_name(io->kind));
  *cells++ = skew_io_get_file_cell(trace, io->file);
  *cells++ = skew_get_bytes_cell(io->offset);
  *cells++ = skew_get_bytes_cell(io->bytes);
  *cells++ = skew_table_get_time_cell(table, (SkewEventRef){ref.location, io->begin});
  *cells++ = io->flags & SKEW_IO_UNFINISHED
                 ? (SkewCell){0}
                 : SKEW_INTEGER_CELL(skew_trace_to_ns(
                       trace, skew_io_get_ticks(io, trace, table->timing, ref.location)));
  *cells++ = SKEW_TEXT_CELL(trace->layers.at[io->layer]);
  *cells++ = SKEW_INTEGER_CELL(!!(io->flags & SKEW_IO_NESTED));
  *cells++ = SKEW_INTEGER_CELL(!(io->flags & SKEW_IO_NON_BLOCKING));
  *cells++ = SKEW_INTEGER_CELL(!!(io->flags & SKEW_IO_COLLECTIVE));
  *cells = SKEW_TEXT_CELL(trace->locations.at[ref.location].name);
}

static SkewItem
get_operation_item(const SkewTable *table, guint32 row)
{
  return skew_io_get_item(table->trace, ((const SkewIoRef *)table->rows)[row]);
}

static void
list_operation(SkewIoRef ref, gpointer refs)
{
  skew_vector_push((Refs *)refs, ref);
}

/* A row for each operation. */
static SkewTable *
make_io(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table =
      skew_table_new(operation_columns, G_N_ELEMENTS(operation_columns), scope->trace,
                     scope->causality, scope->timings[scope->leading]);
  Refs refs = {0};
  gboolean whole = skew_io_visit(scope, list_operation, &refs, progress, error);

  table->rows = refs.at;
  table->n_rows = refs.len;
  table->fill_row = fill_operation;
  table->get_item = get_operation_item;
  return whole ? g_steal_pointer(&table) : NULL;
}

typedef enum {
  BY_KIND,
  BY_PROCESS,
  BY_LAYER,
  BY_SIZE,
} Grouping;

typedef struct {
  const SkewScope *scope;
  Grouping grouping;
  SkewIoTotals *groups;
} Tally;

static void
count_operation(SkewIoRef ref, gpointer data)
{
  const Tally *tally = data;
  const SkewIo *io = ref.io;
  gboolean nested = !!(io->flags & SKEW_IO_NESTED);
  const guint32 groups[] = {[BY_KIND] = io->kind,
                            [BY_PROCESS] = tally->scope->trace->locations.at[ref.location].process,
                            [BY_LAYER] = 2 * io->layer + nested,
                            [BY_SIZE] = io->bytes ? 64 - __builtin_clzll(io->bytes) : 0};

  if ((nested && tally->grouping != BY_LAYER) ||
      (tally->grouping == BY_SIZE && (!skew_io_is_transfer(io) || io->bytes > G_MAXINT64)))
    return;
  skew_io_totals_add(&tally->groups[groups[tally->grouping]], tally->scope, ref);
}

/* NULL if it is cancelled. */
static SkewIoTotals *
dup_totals(const SkewScope *scope, Grouping grouping, guint32 n_groups, SkewProgress *progress,
           GError **error)
{
  g_autofree SkewIoTotals *groups = g_new0(SkewIoTotals, n_groups + 1);
  return skew_io_visit(scope, count_operation, &(Tally){scope, grouping, groups}, progress, error)
             ? g_steal_pointer(&groups)
             : NULL;
}

#define COUNT_COLUMN                                                                               \
  {                                                                                                \
    "count", SKEW_COLUMN_INTEGER, N_("Operations")                                                 \
  }

static const SkewColumn kind_columns[] = {{"operation", SKEW_COLUMN_TERM, N_("Operation")},
                                          COUNT_COLUMN,
                                          {"bytes", SKEW_COLUMN_BYTES, N_("Bytes")},
                                          SKEW_IO_COST_COLUMNS};
static const SkewColumn process_columns[] = {{"process", SKEW_COLUMN_INTEGER, N_("Process")},
                                             {"host", SKEW_COLUMN_TEXT, N_("Host")},
                                             COUNT_COLUMN,
                                             SKEW_IO_TRANSFER_COLUMNS,
                                             SKEW_IO_COST_COLUMNS};
static const SkewColumn layer_columns[] = {{"layer", SKEW_COLUMN_TEXT, N_("Layer")},
                                           {"called_by", SKEW_COLUMN_TERM, N_("Called By")},
                                           COUNT_COLUMN,
                                           SKEW_IO_TRANSFER_COLUMNS,
                                           SKEW_IO_COST_COLUMNS};

static void
add_group(SkewTable *table, Grouping grouping, guint32 group, const SkewIoTotals *totals)
{
  const SkewTrace *trace = table->trace;
  SkewCell *cells = skew_table_add_row(table, skew_io_get_item(trace, totals->longest));

  if (grouping == BY_KIND) {
    *cells++ = SKEW_TEXT_CELL(skew_io_kind_get_name(group));
  } else if (grouping == BY_PROCESS) {
    *cells++ = skew_table_get_process_cell(table, group);
    *cells++ = SKEW_TEXT_CELL(trace->hosts.at[trace->processes.at[group].host]);
  } else {
    *cells++ = SKEW_TEXT_CELL(trace->layers.at[group / 2]);
    /* Translators: who called a layer of I/O, such as POSIX. */
    *cells++ = SKEW_TEXT_CELL(group % 2 ? N_("another layer") : N_("the program"));
  }
  *cells++ = SKEW_INTEGER_CELL(totals->n_all);
  if (grouping == BY_KIND)
    *cells++ = SKEW_INTEGER_CELL(MAX(totals->bytes_read, totals->bytes_written));
  else
    cells = skew_io_totals_put_transfers(totals, cells);
  skew_io_totals_put_cost(totals, trace, cells);
}

/* Takes `table`. */
static SkewTable *
fill_totals(SkewTable *table, const SkewScope *scope, Grouping grouping, guint32 n_groups,
            SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) own = table;
  g_autofree SkewIoTotals *groups = dup_totals(scope, grouping, n_groups, progress, error);

  for (guint32 i = 0; groups && i < n_groups; i++)
    if (groups[i].n_all)
      add_group(table, grouping, i, &groups[i]);
  return groups ? g_steal_pointer(&own) : NULL;
}

static SkewTable *
make_io_operations(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  return fill_totals(skew_io_table_new(scope, kind_columns, G_N_ELEMENTS(kind_columns)), scope,
                     BY_KIND, SKEW_N_IO_KINDS, progress, error);
}

static SkewTable *
make_io_processes(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  return fill_totals(skew_io_table_new(scope, process_columns, G_N_ELEMENTS(process_columns)),
                     scope, BY_PROCESS, scope->trace->processes.len, progress, error);
}

/* Unlike the other totals, these count what another layer called. */
static SkewTable *
make_io_layers(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  return fill_totals(skew_io_table_new(scope, layer_columns, G_N_ELEMENTS(layer_columns)), scope,
                     BY_LAYER, 2 * scope->trace->layers.len, progress, error);
}

static const SkewColumn size_columns[] = {{"from_bytes", SKEW_COLUMN_BYTES, N_("At Least")},
                                          {"to_bytes", SKEW_COLUMN_BYTES, N_("Less Than")},
                                          SKEW_IO_TRANSFER_COLUMNS,
                                          SKEW_IO_COST_COLUMNS};

static SkewTable *
make_io_sizes(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autofree SkewIoTotals *bins = dup_totals(scope, BY_SIZE, N_SIZES, progress, error);
  if (!bins)
    return NULL;

  SkewTable *table = skew_io_table_new(scope, size_columns, G_N_ELEMENTS(size_columns));
  guint32 end = N_SIZES;
  while (end > 0 && !bins[end - 1].n_all)
    end--;
  for (guint32 i = 0; i < end; i++) {
    if (!table->n_rows && !bins[i].n_all)
      continue;
    SkewCell *cells = skew_table_add_row(table, skew_io_get_item(scope->trace, bins[i].longest));
    *cells++ = SKEW_INTEGER_CELL(i ? G_GINT64_CONSTANT(1) << (i - 1) : 0);
    *cells++ = SKEW_INTEGER_CELL(i + 1 < N_SIZES ? G_GINT64_CONSTANT(1) << i : G_MAXINT64);
    skew_io_totals_put_cost(&bins[i], scope->trace, skew_io_totals_put_transfers(&bins[i], cells));
  }
  return table;
}

char *
skew_io_dup_text(const SkewTrace *trace, const SkewIo *io)
{
  GString *text = g_string_new(NULL);
  g_autofree char *size = skew_text_dup_size(skew_io_get_known_bytes(io)),
                  *offset = skew_text_dup_count(io->offset);

  g_string_printf(text, "%s %s", trace->layers.at[io->layer], _(skew_io_kind_get_name(io->kind)));
  if (skew_io_is_transfer(io) && io->bytes != SKEW_UNKNOWN_BYTES)
    g_string_append_printf(text, ", %s", size);
  if (skew_io_is_transfer(io) || io->kind == SKEW_IO_SEEK) {
    g_string_append(text, ", ");
    g_string_append_printf(
        text, io->offset == SKEW_UNKNOWN_OFFSET ? _("offset unknown") : _("at offset %s"), offset);
  }
  g_string_append_printf(
      text, ", %s", io->file == SKEW_NONE ? _("unknown file") : trace->files.at[io->file].name);
  return g_string_free(text, FALSE);
}

char *
skew_io_dup_text_of_slice(const SkewTrace *trace, guint32 location, const SkewSlice *slice)
{
  const SkewLocation *owner = &trace->locations.at[location];
  guint32 low = SKEW_BISECT(k, 0, owner->io.len, owner->io.at[k].begin < slice->begin);
  SkewItem item = skew_io_get_item(
      trace, (SkewIoRef){low < owner->io.len ? &owner->io.at[low] : NULL, location});
  /* A region of the program's own may hold many. */
  gboolean is_call = item.kind && skew_item_get_slice(item, trace) == slice &&
                     owner->io.at[low].begin <= item.from.event + 2;
  return is_call ? skew_io_dup_text(trace, &owner->io.at[low]) : NULL;
}

const SkewListing skew_io_operations_listing = {
    "io-operations",    N_("By Operation"), N_("I/O totals by kind of operation"), N_("No I/O"),
    make_io_operations, .is_of_io = TRUE,   .obeys = SKEW_LIMITS_OF_EVENTS};

const SkewListing skew_io_processes_listing = {
    "io-processes",    N_("By Process"), N_("I/O totals by process"),   N_("No I/O"),
    make_io_processes, .is_of_io = TRUE, .obeys = SKEW_LIMITS_OF_EVENTS};

const SkewListing skew_io_layers_listing = {"io-layers",
                                            N_("By Layer"),
                                            N_("I/O totals by layer, such as POSIX and MPI-IO"),
                                            N_("No I/O"),
                                            make_io_layers,
                                            .is_of_io = TRUE,
                                            .obeys = SKEW_LIMITS_OF_EVENTS};

const SkewListing skew_io_sizes_listing = {"io-sizes",
                                           N_("Request Sizes"),
                                           N_("a histogram of the sizes of reads and writes"),
                                           N_("No I/O"),
                                           make_io_sizes,
                                           .is_of_io = TRUE,
                                           .obeys = SKEW_LIMITS_OF_EVENTS};

const SkewListing skew_io_listing = {
    "io",    N_("Every Operation"), N_("every I/O operation"),     N_("No I/O"),
    make_io, .is_of_io = TRUE,      .obeys = SKEW_LIMITS_OF_EVENTS};
