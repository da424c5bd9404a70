#include "analysis/io/patterns.h"

#include "analysis/listings.h"
#include "base/index-map.h"

#include <glib/gi18n.h>

/* A pattern holds if so many of the steps keep to it, which leaves room for headers and new passes.
 */
#define USUAL_PERCENT 75

/* A step leads from a read to its thread's next read, or likewise for writes. */
typedef struct {
  guint32 location;
  const SkewIo *latest[2], *previous; /* a read and a write, and either */
  gint64 n_steps, n_known, n_sequential;
  /* Boyer and Moore's vote finds the only stride that may have a majority. A second pass counts it.
   */
  gint64 stride, lead, n_strided;
} Walk;

typedef struct {
  const SkewScope *scope;
  SkewAccesses *accesses;
  SKEW_VECTOR(Walk) walks; /* [access] */
  SkewIndexMap index;
  gboolean recounts;
} Survey;

static guint32
find_access(Survey *survey, SkewIoRef ref)
{
  const SkewIo *io = ref.io;
  guint32 process = survey->scope->trace->locations.at[ref.location].process;
  gboolean nested = !!(io->flags & SKEW_IO_NESTED);
  guint32 *slot = skew_index_map_insert(
      &survey->index, (guint64)io->file << 32 | (io->file == SKEW_NONE ? io->handle : 0),
      (guint64)process << 32 | io->layer << 1 | nested);

  if (*slot >= survey->walks.len) {
    *slot = survey->walks.len;
    skew_vector_push(survey->accesses, (SkewAccess){io->file, process, io->layer, nested});
    skew_vector_push(&survey->walks, (Walk){SKEW_NONE});
  }
  return *slot;
}

static gboolean
follows(const SkewIo *io, const SkewIo *earlier)
{
  return earlier->offset != SKEW_UNKNOWN_OFFSET && earlier->bytes != SKEW_UNKNOWN_BYTES &&
         io->offset == earlier->offset + earlier->bytes;
}

static void
add_step(Walk *walk, const SkewIo *io, const SkewIo *latest, gboolean recounts)
{
  walk->n_steps += !recounts;
  if (io->offset == SKEW_UNKNOWN_OFFSET || latest->offset == SKEW_UNKNOWN_OFFSET)
    return;

  gint64 stride = (gint64)io->offset - (gint64)latest->offset;
  if (recounts) {
    walk->n_strided += stride == walk->stride;
    return;
  }
  walk->n_known++;
  walk->n_sequential += follows(io, latest) || follows(io, walk->previous);
  walk->stride = walk->lead ? walk->stride : stride;
  walk->lead += stride == walk->stride ? 1 : -1;
}

static void
visit(SkewIoRef ref, gpointer data)
{
  Survey *survey = data;
  if (!skew_io_is_transfer(ref.io))
    return;

  guint32 index = find_access(survey, ref);
  Walk *walk = &survey->walks.at[index];
  const SkewIo **latest = &walk->latest[ref.io->kind == SKEW_IO_WRITE];
  if (walk->location != ref.location)
    walk->latest[0] = walk->latest[1] = NULL;
  if (*latest)
    add_step(walk, ref.io, *latest, survey->recounts);
  if (!survey->recounts)
    skew_io_totals_add(&survey->accesses->at[index].totals, survey->scope, ref);
  walk->location = ref.location;
  walk->previous = *latest = ref.io;
}

static SkewPattern
judge(const Walk *walk)
{
  if (!walk->n_known || walk->n_known * 2 < walk->n_steps)
    return SKEW_PATTERN_UNKNOWN;
  if (walk->n_sequential * 100 >= walk->n_known * USUAL_PERCENT)
    return SKEW_PATTERN_SEQUENTIAL;
  /* One jump is neither a stride nor chance. */
  if (walk->n_known < 2)
    return SKEW_PATTERN_UNKNOWN;
  return walk->n_strided * 100 >= walk->n_known * USUAL_PERCENT ? SKEW_PATTERN_STRIDED
                                                                : SKEW_PATTERN_RANDOM;
}

static int
compare_accesses(const void *left, const void *right)
{
  const SkewAccess *a = left, *b = right;
  if (a->file != b->file)
    return SKEW_COMPARE(a->file, b->file);
  if (a->process != b->process)
    return SKEW_COMPARE(a->process, b->process);
  if (a->nested != b->nested)
    return a->nested - b->nested;
  return a->layer != b->layer
             ? a->layer - b->layer
             : SKEW_COMPARE(a->totals.longest.io->handle, b->totals.longest.io->handle);
}

SkewAccesses *
skew_accesses_new(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewAccesses) accesses = g_new0(SkewAccesses, 1);
  Survey survey = {scope, accesses};
  gboolean whole = skew_io_visit(scope, visit, &survey, progress, error);

  for (guint32 i = 0; i < survey.walks.len; i++)
    survey.walks.at[i].location = SKEW_NONE;
  survey.recounts = TRUE;
  whole = whole && skew_io_visit(scope, visit, &survey, progress, error);
  for (guint32 i = 0; i < survey.walks.len; i++) {
    accesses->at[i].pattern = judge(&survey.walks.at[i]);
    accesses->at[i].stride = survey.walks.at[i].stride;
  }
  skew_vector_sort(accesses, compare_accesses);
  g_free(survey.walks.at);
  skew_index_map_clear(&survey.index);
  return whole ? g_steal_pointer(&accesses) : NULL;
}

void
skew_accesses_free(SkewAccesses *accesses)
{
  g_free(accesses->at);
  g_free(accesses);
}

SkewCell *
skew_pattern_put(SkewPattern pattern, const gint64 *stride, SkewCell *cells)
{
  /* Translators: patterns of access to a file. */
  static const char *const names[] = {N_("unknown"), N_("sequential"), N_("strided"), N_("random")};

  cells[0] = SKEW_TEXT_CELL(names[pattern]);
  if (pattern == SKEW_PATTERN_STRIDED && stride)
    cells[1] = SKEW_INTEGER_CELL(*stride);
  return cells + 2;
}

static const SkewColumn columns[] = {
    {"file", SKEW_COLUMN_TEXT, N_("File")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"layer", SKEW_COLUMN_TEXT, N_("Layer")},
    SKEW_PATTERN_COLUMNS,
    SKEW_IO_TRANSFER_COLUMNS,
    SKEW_IO_COST_COLUMNS,
    {"nested", SKEW_COLUMN_INTEGER, N_("Nested")},
};

static SkewTable *
make_io_patterns(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewAccesses) accesses = skew_accesses_new(scope, progress, error);
  SkewTable *table = accesses ? skew_io_table_new(scope, columns, G_N_ELEMENTS(columns)) : NULL;

  for (guint32 i = 0; accesses && i < accesses->len; i++) {
    const SkewAccess *access = &accesses->at[i];
    SkewCell *cells =
        skew_table_add_row(table, skew_io_get_item(scope->trace, access->totals.longest));
    *cells++ = skew_io_get_file_cell(scope->trace, access->file);
    *cells++ = skew_table_get_process_cell(table, access->process);
    *cells++ = SKEW_TEXT_CELL(scope->trace->layers.at[access->layer]);
    cells = skew_io_totals_put_transfers(&access->totals,
                                         skew_pattern_put(access->pattern, &access->stride, cells));
    *skew_io_totals_put_cost(&access->totals, scope->trace, cells) =
        SKEW_INTEGER_CELL(access->nested);
  }
  return table;
}

const SkewListing skew_io_patterns_listing = {"io-patterns",
                                              N_("Patterns"),
                                              N_("how each process goes through each file"),
                                              N_("No I/O"),
                                              make_io_patterns,
                                              .is_of_io = TRUE,
                                              .obeys = SKEW_LIMITS_OF_EVENTS};
