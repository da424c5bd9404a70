#include "analysis/profile/histograms.h"

#include "analysis/listings.h"

#include <glib/gi18n.h>

/* Up to 5·10¹⁸ ns. */
#define N_EDGES 57
#define N_BINS (2 * N_EDGES + 2)
#define ZERO_BIN (N_EDGES + 1)
#define MESSAGES_PER_REPORT 65536

static const SkewColumn columns[] = {
    {"from_ns", SKEW_COLUMN_NANOSECONDS, N_("At Least")},
    {"to_ns", SKEW_COLUMN_NANOSECONDS, N_("Less Than")},
    {"count_before", SKEW_COLUMN_INTEGER, N_("Count (Before)")},
    {"count_after", SKEW_COLUMN_INTEGER, N_("Count (After)")},
};

typedef struct {
  guint64 counts[SKEW_N_SIDES];
  SkewItem example;
} Bin;

typedef struct {
  gint64 edges[N_BINS + 1];
  Bin bins[N_BINS];
  guint32 first; /* the bin of the first row */
} Histogram;

static void
fill_bin(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Histogram *histogram = table->rows;

  cells[SKEW_HISTOGRAM_FROM] = SKEW_INTEGER_CELL(histogram->edges[histogram->first + row]);
  cells[SKEW_HISTOGRAM_TO] = SKEW_INTEGER_CELL(histogram->edges[histogram->first + row + 1]);
  skew_table_put_counts(table, cells + SKEW_HISTOGRAM_COUNT,
                        histogram->bins[histogram->first + row].counts);
}

static SkewItem
get_bin_item(const SkewTable *table, guint32 row)
{
  const Histogram *histogram = table->rows;
  return histogram->bins[histogram->first + row].example;
}

static SkewTable *
new_histogram(const SkewScope *scope)
{
  static const int steps[] = {1, 2, 5};
  SkewTable *table = skew_scope_new_table(scope, columns, G_N_ELEMENTS(columns));
  Histogram *histogram = table->rows = g_new0(Histogram, 1);
  gint64 decade = 1;

  for (int i = 0; i < N_EDGES; i++) {
    decade *= i && i % 3 == 0 ? 10 : 1;
    histogram->edges[ZERO_BIN + 1 + i] = decade * steps[i % 3];
    histogram->edges[ZERO_BIN - 1 - i] = -decade * steps[i % 3];
  }
  histogram->edges[0] = -G_MAXINT64;
  histogram->edges[N_BINS] = G_MAXINT64;
  table->fill_row = fill_bin;
  table->get_item = get_bin_item;
  return table;
}

static void
add(const SkewTable *table, const SkewScope *scope, const SkewItem *item)
{
  Histogram *histogram = table->rows;
  gint64 ticks[SKEW_N_SIDES];

  skew_scope_measure(scope, item->from, item->to, ticks);
  for (int side = 0; side < skew_scope_count_sides(scope); side++) {
    gint64 ns = skew_trace_to_ns(scope->trace, ticks[side]);
    guint32 low = SKEW_BISECT(k, 1, N_BINS, histogram->edges[k] <= ns) - 1;
    histogram->bins[low].counts[side]++;
    if (histogram->bins[low].example.kind == SKEW_ITEM_NONE)
      histogram->bins[low].example = *item;
  }
}

static SkewTable *
trim(SkewTable *table)
{
  Histogram *histogram = table->rows;
  guint32 end = N_BINS;

  while (end > 0 && histogram->bins[end - 1].example.kind == SKEW_ITEM_NONE)
    end--;
  while (histogram->first < end && histogram->bins[histogram->first].example.kind == SKEW_ITEM_NONE)
    histogram->first++;
  table->n_rows = end - histogram->first;
  return table;
}

/* Of the messages that are received in the stretch. */
static SkewTable *
make_delays(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table = new_histogram(scope);

  skew_progress_begin(progress, _("Counting messages"), scope->causality->n_messages);
  for (guint32 i = 0; i < scope->causality->n_messages; i++) {
    SkewItem item = skew_item_of_message(scope->causality, i);
    if (skew_scope_touches(scope, item.to, item.to) &&
        skew_scope_has_message(scope, &scope->causality->messages[i]))
      add(table, scope, &item);
    if (i % MESSAGES_PER_REPORT == 0 &&
        !skew_progress_advance(progress, MESSAGES_PER_REPORT, error))
      return NULL;
  }
  return trim(g_steal_pointer(&table));
}

/* Of the whole slices of the scope's region that touch the stretch. */
static SkewTable *
make_durations(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table = new_histogram(scope);
  const SkewTrace *trace = scope->trace;

  skew_progress_begin(progress, _("Measuring regions"), trace->locations.len);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    if (!skew_scope_has_location(scope, location))
      continue;
    for (guint32 depth = 0; depth < trace->locations.at[location].levels.len; depth++) {
      const SkewLevel *level = &trace->locations.at[location].levels.at[depth];
      for (guint32 i = 0; i < level->len; i++) {
        if ((scope->region != SKEW_NONE && level->at[i].region != scope->region &&
             scope->trace->regions.at[level->at[i].region].in_paths != scope->region) ||
            !skew_scope_has_region(scope, level->at[i].region))
          continue;
        SkewItem item = skew_item_of_slice(trace, location, depth, i);
        if (skew_scope_touches(scope, item.from, item.to))
          add(table, scope, &item);
      }
    }
    if (!skew_progress_advance(progress, 1, error))
      return NULL;
  }
  return trim(g_steal_pointer(&table));
}

const SkewListing skew_delays_listing = {"delays",
                                         N_("Delays of Messages"),
                                         N_("a histogram of the messages’ delays"),
                                         N_("No Messages"),
                                         make_delays,
                                         TRUE,
                                         SKEW_CHART_DELAYS,
                                         .obeys = SKEW_LIMITS_OF_MESSAGES};

const SkewListing skew_durations_listing = {"durations",
                                            N_("Durations of Slices"),
                                            N_("a histogram of the stays in a region, or in all"),
                                            N_("No Regions"),
                                            make_durations,
                                            TRUE,
                                            SKEW_CHART_DURATIONS,
                                            .obeys = SKEW_LIMITS_OF_SLICES};
