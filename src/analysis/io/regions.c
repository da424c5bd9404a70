/* Totals by region of a file; see analysis/io/tables.h. */
#include "analysis/io/files.h"
#include "analysis/listings.h"
#include "base/index-map.h"

#include <glib/gi18n.h>

/* A file has up to so many regions, whose size is a power of two. */
#define MAX_REGIONS 16
#define MIN_REGION_SIZE 4096

typedef struct {
  const SkewScope *scope;
  const SkewFileUse *uses;
  SkewIndexMap index; /* by file and region; the one after the last is for unknown offsets */
  SKEW_VECTOR(SkewIoTotals) regions;
} Tally;

static guint64
get_region_size(const SkewFileUse *use)
{
  guint64 size = MIN_REGION_SIZE;
  while (size * MAX_REGIONS < use->extent)
    size *= 2;
  return size;
}

/* A transfer counts in each region that it touches, with that share of its bytes and time. */
static void
add_share(Tally *tally, SkewIoRef ref, guint64 region, guint64 bytes)
{
  const SkewScope *scope = tally->scope;
  guint32 *slot = skew_index_map_insert(&tally->index, ref.io->file, region);
  gint64 ticks =
      skew_io_get_ticks(ref.io, scope->trace, scope->timings[scope->leading], ref.location);
  SkewIo share = *ref.io;

  if (*slot >= tally->regions.len) {
    *slot = tally->regions.len;
    skew_vector_push(&tally->regions, (SkewIoTotals){0});
  }
  SkewIoTotals *totals = &tally->regions.at[*slot];
  share.bytes = bytes;
  share.ticks =
      bytes && bytes < ref.io->bytes ? (gint64)((__int128)ticks * bytes / ref.io->bytes) : ticks;
  skew_io_totals_add(totals, scope, (SkewIoRef){&share, ref.location});
  if (totals->longest.io == &share)
    totals->longest = ref;
}

static void
count_transfer(SkewIoRef ref, gpointer data)
{
  Tally *tally = data;
  const SkewIo *io = ref.io;
  if (!skew_io_is_transfer(io) || io->file == SKEW_NONE ||
      !skew_file_use_counts(&tally->uses[io->file], io))
    return;
  if (io->offset == SKEW_UNKNOWN_OFFSET) {
    add_share(tally, ref, MAX_REGIONS, skew_io_get_known_bytes(io));
    return;
  }

  guint64 size = get_region_size(&tally->uses[io->file]), at = io->offset,
          end = MIN(at + skew_io_get_known_bytes(io), G_MAXINT64);
  do {
    guint64 until = MIN((at / size + 1) * size, end);
    add_share(tally, ref, at / size, until - at);
    at = until;
  } while (at < end);
}

static const SkewColumn columns[] = {
    {"file", SKEW_COLUMN_TEXT, N_("File")},
    {"from_offset", SKEW_COLUMN_BYTES, N_("From Offset")},
    {"to_offset", SKEW_COLUMN_BYTES, N_("To Offset")},
    SKEW_IO_TRANSFER_COLUMNS,
    SKEW_IO_COST_COLUMNS,
};

static void
add_rows(SkewTable *table, const Tally *tally, guint32 file)
{
  guint64 size = get_region_size(&tally->uses[file]);

  for (guint64 region = 0; region <= MAX_REGIONS; region++) {
    guint32 index = skew_index_map_get(&tally->index, file, region);
    if (index >= tally->regions.len)
      continue;
    const SkewIoTotals *totals = &tally->regions.at[index];
    SkewCell *cells = skew_table_add_row(table, skew_io_get_item(table->trace, totals->longest));
    cells[0] = skew_io_get_file_cell(table->trace, file);
    if (region < MAX_REGIONS) {
      cells[1] = SKEW_INTEGER_CELL((gint64)(region * size));
      cells[2] = SKEW_INTEGER_CELL((gint64)MIN((region + 1) * size, G_MAXINT64));
    }
    skew_io_totals_put_cost(totals, table->trace, skew_io_totals_put_transfers(totals, cells + 3));
  }
}

static SkewTable *
make_io_regions(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autofree SkewFileUse *uses = skew_file_uses_new(scope, progress, error);
  Tally tally = {scope, uses};
  SkewTable *table = uses && skew_io_visit(scope, count_transfer, &tally, progress, error)
                         ? skew_io_table_new(scope, columns, G_N_ELEMENTS(columns))
                         : NULL;

  for (guint32 file = 0; table && file < scope->trace->files.len; file++)
    add_rows(table, &tally, file);
  skew_index_map_clear(&tally.index);
  g_free(tally.regions.at);
  return table;
}

const SkewListing skew_io_regions_listing = {
    "io-regions",    N_("By Region of a File"), N_("I/O totals by region of a file"), N_("No I/O"),
    make_io_regions, .is_of_io = TRUE,          .obeys = SKEW_LIMITS_OF_EVENTS};
