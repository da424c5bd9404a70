/* Tables of what is wrong with a timing, in order of time. Pure functions; any thread. */
#include "analysis/listings.h"
#include "base/index-map.h"
#include "model/causality/violations.h"

#include <glib/gi18n.h>

static const SkewColumn violation_columns[] = {
    {"kind", SKEW_COLUMN_TERM, N_("Kind")},
    {"cause_location", SKEW_COLUMN_TEXT, N_("From")},
    {"effect_location", SKEW_COLUMN_TEXT, N_("To")},
    {"violation_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Too Early By (Before)")},
    {"violation_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Too Early By (After)")},
    {"time_before_ns", SKEW_COLUMN_MOMENT, N_("When (Before)")},
    {"time_after_ns", SKEW_COLUMN_MOMENT, N_("When (After)")},
    {"sender", SKEW_COLUMN_INTEGER, N_("Sender")},
    {"receiver", SKEW_COLUMN_INTEGER, N_("Receiver")},
};

typedef struct {
  gint64 time; /* on the leading side; it comes first for compare_rows() */
  SkewEventRef event;
} Moment;

typedef struct {
  Moment effect;
  SkewEventRef cause;
  guint32 collective;
  SkewViolationKind kind;
  gint64 early[SKEW_N_SIDES];
} Violation;

typedef SKEW_VECTOR(Violation) Violations;

SKEW_DEFINE_ORDER(compare_rows, Moment, SKEW_BY(time), SKEW_BY(event.location),
                  SKEW_BY(event.event))

static SkewCell *
put_times(const SkewTable *table, SkewCell *cells, SkewEventRef event)
{
  const gint64 times[] = {skew_timing_get(table->timing, event) - table->timing->start,
                          table->after ? skew_timing_get(table->after, event) - table->after->start
                                       : 0};
  return skew_table_put_lengths(table, cells, times);
}

static void
fill_violation(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Violation *violation = (const Violation *)table->rows + row;
  const SkewLocation *from = &table->trace->locations.at[violation->cause.location],
                     *to = &table->trace->locations.at[violation->effect.event.location];

  *cells++ = SKEW_TEXT_CELL(skew_violation_kind_get_name(violation->kind));
  *cells++ = SKEW_TEXT_CELL(from->name);
  *cells++ = SKEW_TEXT_CELL(to->name);
  cells = put_times(table, skew_table_put_lengths(table, cells, violation->early),
                    violation->effect.event);
  *cells++ = skew_table_get_process_cell(table, from->process);
  *cells = skew_table_get_process_cell(table, to->process);
}

static SkewItem
get_violation_item(const SkewTable *table, guint32 row)
{
  const Violation *violation = (const Violation *)table->rows + row;
  return (SkewItem){SKEW_ITEM_VIOLATION, violation->cause, violation->effect.event,
                    violation->collective};
}

/* An early exit is one row even if each side blames another entry. */
static void
add_violations(const SkewScope *scope, SkewSide side, Violations *rows, SkewIndexMap *row_of_effect)
{
  g_autoptr(SkewViolations) violations =
      skew_violations_new(scope->causality, scope->timings[side]);

  for (guint32 i = 0; i < violations->len; i++) {
    const SkewViolation *violation = &violations->at[i];
    SkewEventRef effect = violation->effect;
    gint64 time = skew_scope_get_time(scope, effect);
    /* With clocks far apart every violation spans most of the run, so only its effect counts. */
    if (time < scope->from || time > scope->to || !skew_scope_has_violation(scope, violation))
      continue;

    guint64 key = (guint64)effect.location << 32 | effect.event;
    guint32 row = side == SKEW_BEFORE
                      ? skew_index_map_get(row_of_effect, key, violation->collective)
                      : SKEW_NONE;
    if (row == SKEW_NONE) {
      row = rows->len;
      skew_vector_push(rows, (Violation){{time, effect},
                                         violation->cause,
                                         violation->collective,
                                         skew_violation_get_kind(violation, scope->causality)});
    }
    if (side == SKEW_AFTER)
      *skew_index_map_insert(row_of_effect, key, violation->collective) = row;
    rows->at[row].cause = violation->cause;
    rows->at[row].early[side] = skew_violation_get_ticks(violation, scope->timings[side]);
  }
}

/* A row for each constraint that either side violates. */
static SkewTable *
make_violations(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table =
      skew_scope_new_table(scope, violation_columns, G_N_ELEMENTS(violation_columns));
  g_auto(SkewIndexMap) row_of_effect = {0};
  Violations rows = {0};

  /* The side after comes first, as it has few to remember. */
  for (int side = skew_scope_count_sides(scope); side-- > 0;)
    add_violations(scope, side, &rows, &row_of_effect);
  table->rows = rows.at;
  table->n_rows = rows.len;
  table->fill_row = fill_violation;
  table->get_item = get_violation_item;
  if (!skew_progress_advance(progress, 0, error))
    return NULL;
  skew_vector_sort(&rows, compare_rows);
  return g_steal_pointer(&table);
}

static const SkewColumn gap_columns[] = {
    {"location", SKEW_COLUMN_TEXT, N_("Location")},
    {"added_ns", SKEW_COLUMN_NANOSECONDS, N_("Time Added")},
    {"length_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Length (Before)")},
    {"length_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Length (After)")},
    {"time_before_ns", SKEW_COLUMN_MOMENT, N_("When (Before)")},
    {"time_after_ns", SKEW_COLUMN_MOMENT, N_("When (After)")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
};

typedef struct {
  Moment start;
  gint64 added, lengths[SKEW_N_SIDES];
} Gap;

static void
fill_gap(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Gap *gap = (const Gap *)table->rows + row;
  const SkewLocation *location = &table->trace->locations.at[gap->start.event.location];

  *cells++ = SKEW_TEXT_CELL(location->name);
  *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, gap->added));
  cells = put_times(table, skew_table_put_lengths(table, cells, gap->lengths), gap->start.event);
  *cells = skew_table_get_process_cell(table, location->process);
}

static SkewItem
get_gap_item(const SkewTable *table, guint32 row)
{
  SkewEventRef start = ((const Gap *)table->rows)[row].start.event;
  return (SkewItem){SKEW_ITEM_GAP, start, {start.location, start.event + 1}};
}

/* A row for each of the scope's gaps. */
static SkewTable *
make_gaps(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table = skew_scope_new_table(scope, gap_columns, G_N_ELEMENTS(gap_columns));
  SKEW_VECTOR(Gap) rows = {0};

  for (guint32 i = 0; scope->gaps && i < scope->gaps->len; i++) {
    SkewEventRef end = scope->gaps->at[i].end, start = {end.location, end.event - 1};
    Gap gap = {{skew_scope_get_time(scope, start), start}, scope->gaps->at[i].added};
    skew_scope_measure(scope, start, end, gap.lengths);
    if (skew_scope_has_location(scope, end.location) && skew_scope_touches(scope, start, end))
      skew_vector_push(&rows, gap);
  }
  table->rows = rows.at;
  table->n_rows = rows.len;
  table->fill_row = fill_gap;
  table->get_item = get_gap_item;
  if (!skew_progress_advance(progress, 0, error))
    return NULL;
  skew_vector_sort(&rows, compare_rows);
  return g_steal_pointer(&table);
}

const SkewListing skew_violations_listing = {"violations",
                                             N_("Violations"),
                                             N_("receives and exits that come too early"),
                                             N_("No Violations"),
                                             make_violations,
                                             TRUE,
                                             SKEW_CHART_VIOLATIONS,
                                             .obeys = SKEW_LIMITS_OF_MESSAGES};

const SkewListing skew_gaps_listing = {"gaps",
                                       N_("Gaps"),
                                       N_("intervals that the correction lengthened"),
                                       N_("No Gaps"),
                                       make_gaps,
                                       TRUE,
                                       SKEW_CHART_GAPS,
                                       .obeys = SKEW_LIMITS_OF_EVENTS};
