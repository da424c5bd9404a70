#include "analysis/io/totals.h"

#include <glib/gi18n.h>

#define OPERATIONS_PER_REPORT 65536

gboolean
skew_io_visit(const SkewScope *scope, SkewIoFunc *func, gpointer data, SkewProgress *progress,
              GError **error)
{
  const SkewTrace *trace = scope->trace;

  skew_progress_begin(progress, _("Adding up the I/O"), trace->locations.len);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    if (!skew_scope_has_location(scope, location))
      continue;
    for (guint32 i = 0; i < trace->locations.at[location].io.len; i++) {
      const SkewIo *io = &trace->locations.at[location].io.at[i];
      SkewEventRef begin = {location, io->begin};
      if (skew_scope_touches(scope, begin, begin))
        func((SkewIoRef){io, location}, data);
      if (i % OPERATIONS_PER_REPORT == 0 && !skew_progress_advance(progress, i == 0, error))
        return FALSE;
    }
  }
  return TRUE;
}

SkewItem
skew_io_get_item(const SkewTrace *trace, SkewIoRef ref)
{
  SkewItem item = {SKEW_ITEM_NONE};

  for (guint32 depth = 0; ref.io && depth < trace->locations.at[ref.location].levels.len; depth++) {
    const SkewLevel *level = &trace->locations.at[ref.location].levels.at[depth];
    guint32 low = SKEW_BISECT(k, 0, level->len, level->at[k].begin <= ref.io->begin);
    if (!low || level->at[low - 1].end < ref.io->begin)
      break;
    item = skew_item_of_slice(trace, ref.location, depth, low - 1);
  }
  return item;
}

void
skew_io_totals_add(SkewIoTotals *totals, const SkewScope *scope, SkewIoRef ref)
{
  const SkewIo *io = ref.io;
  gint64 ticks = skew_io_get_ticks(io, scope->trace, scope->timings[scope->leading], ref.location);

  totals->n_all++;
  totals->counts[io->kind]++;
  skew_add_saturating(&totals->ticks, ticks);
  if (!totals->longest.io || ticks > totals->longest_ticks) {
    totals->longest = ref;
    totals->longest_ticks = ticks;
  }
  if (!skew_io_is_transfer(io))
    return;
  totals->n_small += io->bytes < SKEW_SMALL_REQUEST;
  skew_add_saturating(io->kind == SKEW_IO_READ ? &totals->bytes_read : &totals->bytes_written,
                      skew_io_get_known_bytes(io));
  skew_add_saturating(&totals->transfer_ticks, ticks);
}

SkewCell *
skew_io_totals_put_transfers(const SkewIoTotals *totals, SkewCell *cells)
{
  *cells++ = SKEW_INTEGER_CELL(totals->counts[SKEW_IO_READ]);
  *cells++ = SKEW_INTEGER_CELL(totals->counts[SKEW_IO_WRITE]);
  *cells++ = SKEW_INTEGER_CELL(totals->bytes_read);
  *cells++ = SKEW_INTEGER_CELL(totals->bytes_written);
  return cells;
}

SkewCell *
skew_io_totals_put_cost(const SkewIoTotals *totals, const SkewTrace *trace, SkewCell *cells)
{
  *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(trace, totals->ticks));
  if (totals->transfer_ticks) {
    double rate = ((double)totals->bytes_read + (double)totals->bytes_written) *
                  (double)trace->ticks_per_second / (double)totals->transfer_ticks;
    *cells = SKEW_INTEGER_CELL((gint64)MIN(rate + 0.5, 0x1p62));
  }
  return cells + 1;
}

SkewTable *
skew_io_table_new(const SkewScope *scope, const SkewColumn *columns, guint n_columns)
{
  return skew_table_keep_cells(skew_table_new(columns, n_columns, scope->trace, scope->causality,
                                              scope->timings[scope->leading]));
}

SkewCell
skew_io_get_file_cell(const SkewTrace *trace, guint32 file)
{
  return file == SKEW_NONE ? (SkewCell){0} : SKEW_TEXT_CELL(trace->files.at[file].name);
}
