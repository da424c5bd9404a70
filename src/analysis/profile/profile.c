#include "analysis/profile/profile.h"

#include "analysis/listings.h"

#include <glib/gi18n.h>
#include <math.h>

static const SkewColumn region_columns[] = {
    {"region", SKEW_COLUMN_TEXT, N_("Region")},
    {"exclusive_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Exclusive (Before)")},
    {"exclusive_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Exclusive (After)")},
    {"inclusive_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Inclusive (Before)")},
    {"inclusive_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Inclusive (After)")},
    {"count", SKEW_COLUMN_INTEGER, N_("Visits")},
    {"longest_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Longest Visit (Before)")},
    {"longest_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Longest Visit (After)")},
};

typedef struct {
  guint32 region;
  guint64 count;
  gint64 exclusive[SKEW_N_SIDES], inclusive[SKEW_N_SIDES], longest[SKEW_N_SIDES];
  gint64 rank;
  SkewItem example;
} Region;

static void
add_level(const SkewScope *scope, Region *regions, guint32 location, guint32 depth)
{
  const SkewLevel *level = &scope->trace->locations.at[location].levels.at[depth];
  guint32 parent = 0;
  gint64 ticks[SKEW_N_SIDES];

  for (guint32 i = 0; i < level->len; i++) {
    SkewItem item = skew_item_of_slice(scope->trace, location, depth, i);
    Region *region = &regions[level->at[i].region];
    if (!skew_scope_measure_within(scope, item.from, item.to, ticks))
      continue;

    skew_add_lengths(region->inclusive, ticks, 1);
    skew_add_lengths(region->exclusive, ticks, 1);
    if (depth) {
      while (parent + 1 < level[-1].len && level[-1].at[parent].end < level->at[i].end)
        parent++;
      skew_add_lengths(regions[level[-1].at[parent].region].exclusive, ticks, -1);
    }
    skew_scope_measure(scope, item.from, item.to, ticks);
    if (!region->count++ || ticks[scope->leading] > region->longest[scope->leading])
      region->example = item;
    for (int side = 0; side < SKEW_N_SIDES; side++)
      region->longest[side] = MAX(region->longest[side], ticks[side]);
  }
}

SKEW_DEFINE_ORDER(compare_regions, Region, SKEW_BY_FALLING(rank), SKEW_BY(region))

static void
fill_region(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Region *region = (const Region *)table->rows + row;

  *cells++ = SKEW_TEXT_CELL(table->trace->regions.at[region->region].name);
  cells = skew_table_put_lengths(table, skew_table_put_lengths(table, cells, region->exclusive),
                                 region->inclusive);
  *cells++ = SKEW_INTEGER_CELL((gint64)region->count);
  skew_table_put_lengths(table, cells, region->longest);
}

static SkewItem
get_region_item(const SkewTable *table, guint32 row)
{
  return ((const Region *)table->rows)[row].example;
}

/* A row for each region, the most exclusive time first. It leads to the longest slice. */
static SkewTable *
make_profile(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table =
      skew_scope_new_table(scope, region_columns, G_N_ELEMENTS(region_columns));
  const SkewTrace *trace = scope->trace;
  Region *regions = table->rows = g_new0(Region, trace->regions.len + 1);

  table->fill_row = fill_region;
  table->get_item = get_region_item;
  skew_progress_begin(progress, _("Measuring regions"), trace->locations.len);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    if (!skew_scope_has_location(scope, location))
      continue;
    for (guint32 depth = 0; depth < trace->locations.at[location].levels.len; depth++)
      add_level(scope, regions, location, depth);
    if (!skew_progress_advance(progress, 1, error))
      return NULL;
  }

  for (guint32 i = 0; i < trace->regions.len; i++) {
    Region region = regions[i];
    /* A clock that steps back can make a slice shorter than those inside it. */
    for (int side = 0; side < SKEW_N_SIDES; side++)
      region.exclusive[side] = MAX(region.exclusive[side], 0);
    region.region = i;
    region.rank = region.exclusive[scope->leading];
    if (region.count && skew_scope_has_region(scope, i))
      regions[table->n_rows++] = region;
  }
  qsort(regions, table->n_rows, sizeof *regions, compare_regions);
  return g_steal_pointer(&table);
}

static const SkewColumn process_columns[] = {
    {"name", SKEW_COLUMN_TEXT, N_("Name")},
    {"busy_before_percent", SKEW_COLUMN_REAL, N_("Percent Busy (Before)")},
    {"busy_after_percent", SKEW_COLUMN_REAL, N_("Percent Busy (After)")},
    {"idle_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Idle Time (Before)")},
    {"idle_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Idle Time (After)")},
    {"life_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Thread Time (Before)")},
    {"life_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Thread Time (After)")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"host", SKEW_COLUMN_TEXT, N_("Host")},
};

typedef struct {
  guint32 index;
  gint64 idle[SKEW_N_SIDES], life[SKEW_N_SIDES];
  gint64 longest_idle;
  SkewItem example;
} Process;

static void
add_thread(const SkewScope *scope, Process *process, guint32 index)
{
  const SkewLocation *location = &scope->trace->locations.at[index];
  gint64 ticks[SKEW_N_SIDES];

  if (location->kind != SKEW_LOCATION_THREAD || !location->kinds.len ||
      !skew_scope_measure_within(scope, (SkewEventRef){index, 0},
                                 (SkewEventRef){index, location->kinds.len - 1}, ticks))
    return;
  skew_add_lengths(process->life, ticks, 1);

  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    for (guint32 i = 0; i < location->levels.at[depth].len; i++) {
      gboolean idle = location->levels.at[depth].at[i].idle;
      if (!idle && process->example.kind != SKEW_ITEM_NONE)
        continue;
      SkewItem item = skew_item_of_slice(scope->trace, index, depth, i);
      if (!skew_scope_measure_within(scope, item.from, item.to, ticks))
        continue;
      if (process->example.kind == SKEW_ITEM_NONE || ticks[scope->leading] > process->longest_idle)
        process->example = item;
      if (idle) {
        process->longest_idle = MAX(process->longest_idle, ticks[scope->leading]);
        skew_add_lengths(process->idle, ticks, 1);
      }
    }
  }
}

static void
fill_process(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Process *process = (const Process *)table->rows + row;
  const SkewTrace *trace = table->trace;

  *cells++ = SKEW_TEXT_CELL(trace->processes.at[process->index].name);
  for (int side = 0; side < SKEW_N_SIDES; side++, cells++)
    if (process->life[side] > 0)
      *cells = SKEW_REAL_CELL(
          round(10000 * fmax(1 - (double)process->idle[side] / (double)process->life[side], 0)) /
          100);
  cells = skew_table_put_lengths(table, skew_table_put_lengths(table, cells, process->idle),
                                 process->life);
  *cells++ = skew_table_get_process_cell(table, process->index);
  *cells = SKEW_TEXT_CELL(trace->hosts.at[trace->processes.at[process->index].host]);
}

static SkewItem
get_process_item(const SkewTable *table, guint32 row)
{
  return ((const Process *)table->rows)[row].example;
}

/* A row for each process: the share of its threads' lives that they were not idle. It leads to the
 * longest idle slice, or else to the first slice. */
static SkewTable *
make_utilization(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table =
      skew_scope_new_table(scope, process_columns, G_N_ELEMENTS(process_columns));
  const SkewTrace *trace = scope->trace;
  Process *processes = table->rows = g_new0(Process, trace->processes.len);

  table->fill_row = fill_process;
  table->get_item = get_process_item;
  skew_progress_begin(progress, _("Measuring regions"), trace->processes.len);
  for (guint32 i = 0; i < trace->processes.len; i++) {
    if (!skew_scope_has_process(scope, i))
      continue;
    Process *process = &processes[table->n_rows++];
    process->index = i;
    for (guint32 thread = 0; thread < trace->processes.at[i].n_locations; thread++)
      add_thread(scope, process, trace->processes.at[i].first_location + thread);
    if (!skew_progress_advance(progress, 1, error))
      return NULL;
  }
  return g_steal_pointer(&table);
}

const SkewListing skew_profile_listing = {
    "profile", N_("Time per Region"), N_("the time in each region"), N_("No Regions"), make_profile,
    TRUE,      SKEW_CHART_PROFILE,    .obeys = SKEW_LIMITS_OF_SLICES};

const SkewListing skew_utilization_listing = {"utilization",
                                              N_("Utilization"),
                                              N_("how busy each process is"),
                                              N_("No Processes"),
                                              make_utilization,
                                              TRUE,
                                              SKEW_CHART_UTILIZATION,
                                              .obeys = SKEW_LIMITS_OF_EVENTS};
