#include "analysis/io/files.h"

#include "analysis/io/patterns.h"
#include "analysis/io/tables.h"
#include "analysis/listings.h"
#include "base/text.h"

#include <glib/gi18n.h>

#define MANY_REQUESTS 100

typedef struct {
  SkewIoTotals nested;
  guint32 latest_process, latest_writer; /* plus one */
} Extra;

typedef struct {
  const SkewScope *scope;
  SkewFileUse *uses;
  Extra *extras;
} Tally;

static void
count_operation(SkewIoRef ref, gpointer data)
{
  const Tally *tally = data;
  const SkewScope *scope = tally->scope;
  const SkewIo *io = ref.io;
  SkewFileUse *use = &tally->uses[skew_file_uses_get_index(scope->trace, io)];
  Extra *extra = &tally->extras[use - tally->uses];
  guint32 process = scope->trace->locations.at[ref.location].process + 1;
  gint64 start = skew_scope_get_time(scope, (SkewEventRef){ref.location, io->begin});
  gint64 length = skew_io_get_ticks(io, scope->trace, scope->timings[scope->leading], ref.location);

  use->first = use->n_processes ? MIN(use->first, start) : start;
  use->last = MAX(use->last, start + MIN(length, G_MAXINT64 - start));
  use->n_processes += extra->latest_process != process;
  extra->latest_process = process;
  if (io->kind == SKEW_IO_WRITE) {
    use->n_writers += extra->latest_writer != process;
    extra->latest_writer = process;
  }
  if (skew_io_is_transfer(io) && io->offset != SKEW_UNKNOWN_OFFSET && io->file != SKEW_NONE)
    use->extent =
        MAX(use->extent, MIN(io->offset + MAX(skew_io_get_known_bytes(io), 1), G_MAXINT64));
  skew_io_totals_add(io->flags & SKEW_IO_NESTED ? &extra->nested : &use->totals, scope, ref);
}

SkewFileUse *
skew_file_uses_new(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  guint32 n = scope->trace->files.len + 1;
  g_autofree SkewFileUse *uses = g_new0(SkewFileUse, n);
  g_autofree Extra *extras = g_new0(Extra, n);

  if (!skew_io_visit(scope, count_operation, &(Tally){scope, uses, extras}, progress, error))
    return NULL;
  for (guint32 i = 0; i < n; i++) {
    uses[i].nested = !uses[i].totals.n_all || (!skew_io_totals_count_transfers(&uses[i].totals) &&
                                               skew_io_totals_count_transfers(&extras[i].nested));
    if (uses[i].nested)
      uses[i].totals = extras[i].nested;
  }
  return g_steal_pointer(&uses);
}

static const SkewColumn columns[] = {
    {"file", SKEW_COLUMN_TEXT, N_("File")},
    SKEW_IO_TRANSFER_COLUMNS,
    SKEW_PATTERN_COLUMNS,
    SKEW_IO_COST_COLUMNS,
    {"first_ns", SKEW_COLUMN_MOMENT, N_("First Used")},
    {"lifetime_ns", SKEW_COLUMN_NANOSECONDS, N_("Lifetime")},
    {"count", SKEW_COLUMN_INTEGER, N_("Operations")},
    {"opens", SKEW_COLUMN_INTEGER, N_("Opens")},
    {"small_requests", SKEW_COLUMN_INTEGER, N_("Small Requests")},
    {"processes", SKEW_COLUMN_INTEGER, N_("Processes")},
    {"writers", SKEW_COLUMN_INTEGER, N_("Writers")},
    {"nested", SKEW_COLUMN_INTEGER, N_("Nested")},
};

/* That of most requests, with the stride if all who are strided agree on it. `next` is the file's
 * first access, and is moved past its last. */
static SkewCell *
put_pattern(const SkewAccesses *accesses, guint32 *next, guint32 file, const SkewFileUse *use,
            SkewCell *cells)
{
  gint64 votes[SKEW_N_PATTERNS] = {0};
  const gint64 *stride = NULL;
  SkewPattern usual = SKEW_PATTERN_UNKNOWN;

  for (; *next < accesses->len && accesses->at[*next].file == file; ++*next) {
    const SkewAccess *access = &accesses->at[*next];
    if (access->nested != use->nested || file == SKEW_NONE)
      continue;
    if (access->pattern == SKEW_PATTERN_STRIDED)
      stride = !votes[SKEW_PATTERN_STRIDED] || (stride && *stride == access->stride)
                   ? &access->stride
                   : NULL;
    votes[access->pattern] += skew_io_totals_count_transfers(&access->totals);
  }
  for (SkewPattern pattern = 0; pattern < SKEW_N_PATTERNS; pattern++)
    usual = votes[pattern] > votes[usual] ? pattern : usual;
  return skew_pattern_put(usual, stride, cells);
}

static SkewTable *
make_io_files(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  g_autofree SkewFileUse *uses = skew_file_uses_new(scope, progress, error);
  g_autoptr(SkewAccesses) accesses = uses ? skew_accesses_new(scope, progress, error) : NULL;
  SkewTable *table = accesses ? skew_io_table_new(scope, columns, G_N_ELEMENTS(columns)) : NULL;

  for (guint32 i = 0, next = 0; accesses && i <= trace->files.len; i++) {
    const SkewFileUse *use = &uses[i];
    guint32 file = i < trace->files.len ? i : SKEW_NONE;
    if (!use->n_processes)
      continue;
    SkewCell *cells = skew_table_add_row(table, skew_io_get_item(trace, use->totals.longest));
    *cells++ = skew_io_get_file_cell(trace, file);
    cells =
        put_pattern(accesses, &next, file, use, skew_io_totals_put_transfers(&use->totals, cells));
    cells = skew_io_totals_put_cost(&use->totals, trace, cells);
    *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(trace, use->first));
    *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(trace, use->last - use->first));
    *cells++ = SKEW_INTEGER_CELL(use->totals.n_all);
    *cells++ = SKEW_INTEGER_CELL(use->totals.counts[SKEW_IO_OPEN]);
    *cells++ = SKEW_INTEGER_CELL(use->totals.n_small);
    *cells++ = SKEW_INTEGER_CELL(use->n_processes);
    /* Unknown files, and the streams of two processes, need not be the same. */
    *cells++ = file == SKEW_NONE || trace->files.at[file].is_stream
                   ? (SkewCell){0}
                   : SKEW_INTEGER_CELL(use->n_writers);
    *cells = SKEW_INTEGER_CELL(use->nested);
  }
  return table;
}

typedef struct {
  guint n_files;
  gint64 sum, most;
  const char *worst;
} Finding;

static void
note(Finding *finding, SkewCell file, gint64 amount)
{
  finding->n_files++;
  finding->sum += amount;
  if (amount > finding->most) {
    finding->most = amount;
    finding->worst = file.filled ? file.text : NULL;
  }
}

static gboolean
are_many(gint64 n_small, gint64 n_requests)
{
  return n_small >= MANY_REQUESTS && 2 * n_small > n_requests;
}

static void
add_sentence(GStrvBuilder *sentences, const char *format, gint64 count, const char *first,
             const char *second)
{
  g_autofree char *number = skew_text_dup_count(count);
  g_autofree char *sentence = g_strdup_printf(format, number, first, second);
  g_strv_builder_add(sentences, sentence);
}

GStrv
skew_io_dup_findings(const SkewTable *files)
{
  g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
  g_autofree char *limit = skew_text_dup_size(SKEW_SMALL_REQUEST);
  Finding small = {0}, shared = {0};
  gint64 n_unknown = 0, n_requests = 0;
  gboolean has_many_small = FALSE;
  SkewCell cells[G_N_ELEMENTS(columns)];

#define FIGURE(name) cells[skew_table_find_column(files, name)].integer
  for (guint32 row = 0; row < files->n_rows; row++) {
    skew_table_get_row(files, row, cells);
    n_unknown += cells[0].filled ? 0 : FIGURE("count");
    if (!FIGURE("nested")) {
      n_requests += FIGURE("reads") + FIGURE("writes");
      has_many_small |= are_many(FIGURE("small_requests"), FIGURE("reads") + FIGURE("writes"));
      note(&small, cells[0], FIGURE("small_requests"));
    }
    if (FIGURE("writers") > 1)
      note(&shared, cells[0], FIGURE("writers"));
  }
#undef FIGURE
  if (has_many_small || are_many(small.sum, n_requests))
    add_sentence(sentences,
                 ngettext("%s request is smaller than %s, most often in “%s”. Larger ones cost "
                          "less for each byte.",
                          "%s requests are smaller than %s, most often in “%s”. Larger ones cost "
                          "less for each byte.",
                          small.sum),
                 small.sum, limit, small.worst ? small.worst : _("unknown file"));
  if (shared.n_files)
    add_sentence(
        sentences,
        ngettext(
            "%s file is written by several processes, which may wait for each other’s locks: “%s”.",
            "%s files are written by several processes, which may wait for each other’s locks, "
            "such as “%s”.",
            shared.n_files),
        shared.n_files, shared.worst, NULL);
  if (n_unknown)
    add_sentence(sentences,
                 ngettext("%s operation is on a file that the trace does not name.",
                          "%s operations are on files that the trace does not name.", n_unknown),
                 n_unknown, NULL, NULL);
  return g_strv_builder_end(sentences);
}

const SkewListing skew_io_files_listing = {"io-files",
                                           N_("Files"),
                                           N_("I/O totals, pattern and lifetime of each file"),
                                           N_("No I/O"),
                                           make_io_files,
                                           .is_of_io = TRUE,
                                           .obeys = SKEW_LIMITS_OF_EVENTS};
