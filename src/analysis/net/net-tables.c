/* The tables of a Kaira run's transitions, places and tokens. Any thread. */
#include "analysis/net/net-tables.h"

#include "analysis/listings.h"
#include "analysis/net/replay.h"
#include "analysis/table/cell-table.h"
#include "base/order.h"

#include <glib/gi18n.h>

static const SkewColumn transition_columns[] = {
    {"transition", SKEW_COLUMN_TEXT, N_("Transition")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"firings", SKEW_COLUMN_INTEGER, N_("Firings")},
    {"time_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Time Before")},
    {"time_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Time After")},
};

typedef struct {
  guint64 count;
  gint64 ticks[SKEW_N_SIDES], longest;
  SkewItem slice; /* the longest */
} Firings;

static void
add_firings(const SkewScope *scope, guint32 index, Firings *of_item)
{
  const SkewLocation *location = &scope->trace->locations.at[index];
  const SkewNetStep *step = location->net_steps.at, *end = step + location->net_steps.len;
  gint64 ticks[SKEW_N_SIDES];

  for (guint32 i = 0; location->levels.len && i < location->levels.at->len; i++) {
    SkewItem slice = skew_item_of_slice(scope->trace, index, 0, i);

    while (step < end && step->event < slice.from.event)
      step++;
    if (step == end || step->event != slice.from.event ||
        !skew_scope_measure_within(scope, slice.from, slice.to, ticks))
      continue;

    Firings *firings = &of_item[step->item];
    skew_add_lengths(firings->ticks, ticks, 1);
    if (!firings->count++ || ticks[scope->leading] > firings->longest) {
      firings->longest = ticks[scope->leading];
      firings->slice = slice;
    }
  }
}

static SkewTable *
make_transitions(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  g_autoptr(SkewTable) table = skew_table_keep_cells(
      skew_scope_new_table(scope, transition_columns, G_N_ELEMENTS(transition_columns)));

  for (guint32 i = 0; i < trace->processes.len && trace->nets.items.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    g_autofree Firings *of_item = g_new0(Firings, trace->nets.items.len);

    if (!skew_progress_advance(progress, 0, error))
      return NULL;
    for (guint32 j = 0; j < process->n_locations && skew_scope_has_process(scope, i); j++)
      add_firings(scope, process->first_location + j, of_item);
    for (guint32 j = 0; j < trace->nets.items.len; j++) {
      if (!of_item[j].count)
        continue;

      SkewCell *cells = skew_table_add_row(table, of_item[j].slice);
      *cells++ = SKEW_TEXT_CELL(trace->nets.items.at[j].name);
      *cells++ = skew_table_get_process_cell(table, i);
      *cells++ = SKEW_INTEGER_CELL(of_item[j].count);
      skew_table_put_lengths(table, cells, of_item[j].ticks);
    }
  }
  return g_steal_pointer(&table);
}

const SkewListing skew_transitions_listing = {
    "transitions",
    N_("Kaira’s Transitions"),
    N_("the time in each of Kaira’s transitions, for each process"),
    N_("No Firings of Kaira’s Transitions"),
    make_transitions,
    TRUE,
    SKEW_CHART_TRANSITIONS,
    .obeys = SKEW_LIMITS_OF_EVENTS};

/* A token's addition or removal. */
typedef struct {
  gint64 time;
  guint32 place, location, token;
  guint32 partner; /* its removal, or SKEW_NONE */
  gint32 own, all; /* the tokens in its place afterwards */
} Change;

typedef SKEW_VECTOR(Change) Changes;

SKEW_DEFINE_ORDER(compare_changes, Change, SKEW_BY(place), SKEW_BY(time), SKEW_BY(location),
                  SKEW_BY(token))

static const SkewToken *
get_token(const SkewTrace *trace, const Change *change)
{
  return &trace->locations.at[change->location].tokens.at[change->token];
}

/* By place and time. A removal of what was never added is left out. */
static gboolean
list_changes(const SkewScope *scope, Changes *changes, SkewProgress *progress, GError **error)
{
  for (guint32 i = 0; i < scope->trace->locations.len; i++) {
    const SkewLocation *location = &scope->trace->locations.at[i];
    g_autofree guint32 *partners = skew_dup_token_partners(scope->trace, i);

    for (guint32 j = 0; j < location->tokens.len && skew_scope_has_location(scope, i); j++)
      if (location->tokens.at[j].added || !partners || partners[j] != SKEW_NONE)
        skew_vector_push(
            changes,
            (Change){skew_scope_get_time(scope, (SkewEventRef){i, location->tokens.at[j].event}),
                     location->tokens.at[j].place, i, j, partners ? partners[j] : SKEW_NONE});
    if (!skew_progress_advance(progress, 0, error)) {
      g_free(changes->at);
      return FALSE;
    }
  }
  skew_vector_sort(changes, compare_changes);
  return TRUE;
}

static SkewItem
get_change_item(const SkewTable *table, guint32 row)
{
  const Change *change = (const Change *)table->rows + row;
  SkewEventRef event = {change->location, get_token(table->trace, change)->event};

  return (SkewItem){SKEW_ITEM_PLACE, event, event, change->place};
}

static SkewTable *
new_change_table(const SkewScope *scope, const SkewColumn *columns, guint n_columns,
                 Changes changes)
{
  SkewTable *table = skew_table_new(columns, n_columns, scope->trace, scope->causality,
                                    scope->timings[scope->leading]);

  table->rows = changes.at;
  table->get_item = get_change_item;
  return table;
}

static SkewCell *
put_change(const SkewTable *table, const Change *change, SkewCell *cells)
{
  *cells++ = SKEW_TEXT_CELL(table->trace->places.at[change->place]);
  *cells++ =
      skew_table_get_process_cell(table, table->trace->locations.at[change->location].process);
  *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, change->time));
  return cells;
}

static const SkewColumn place_columns[] = {
    {"place", SKEW_COLUMN_TEXT, N_("Place")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"time_ns", SKEW_COLUMN_MOMENT, N_("Time")},
    {"process_tokens", SKEW_COLUMN_INTEGER, N_("Tokens on the Process")},
    {"all_tokens", SKEW_COLUMN_INTEGER, N_("Tokens on All")},
};

static void
fill_place(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Change *change = (const Change *)table->rows + row;

  cells = put_change(table, change, cells);
  *cells++ = SKEW_INTEGER_CELL(change->own);
  *cells = SKEW_INTEGER_CELL(change->all);
}

/* Each process's last change before the stretch has a row too, as it holds at the start. */
static SkewTable *
make_places(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  Changes changes = {0};
  if (!list_changes(scope, &changes, progress, error))
    return NULL;

  SkewTable *table = new_change_table(scope, place_columns, G_N_ELEMENTS(place_columns), changes);
  table->fill_row = fill_place;
  for (guint32 first = 0, end = 0; first < changes.len; first = end) {
    g_autofree gint32 *own = g_new0(gint32, trace->processes.len);
    g_autofree guint32 *opening = g_new0(guint32, trace->processes.len);

    for (gint32 all = 0; end < changes.len && changes.at[end].place == changes.at[first].place;
         end++) {
      Change *change = &changes.at[end];
      guint32 process = trace->locations.at[change->location].process;
      gint32 more = get_token(trace, change)->added ? 1 : -1;

      change->own = own[process] += more;
      change->all = all += more;
      opening[process] = change->time < scope->from ? end : opening[process];
    }
    for (guint32 i = first; i < end; i++) {
      Change change = changes.at[i];
      if (change.time <= scope->to && (change.time >= scope->from ||
                                       opening[trace->locations.at[change.location].process] == i))
        changes.at[table->n_rows++] = change;
    }
  }
  return table;
}

const SkewListing skew_places_listing = {
    "places",
    N_("Kaira’s Places"),
    N_("the tokens in each of Kaira’s traced places over time"),
    N_("No Tokens in Kaira’s Traced Places"),
    make_places,
    .chart = SKEW_CHART_PLACES,
    .obeys = SKEW_LIMITS_OF_EVENTS};

static const SkewColumn token_columns[] = {
    {"place", SKEW_COLUMN_TEXT, N_("Place")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"added_ns", SKEW_COLUMN_MOMENT, N_("Added")},
    {"removed_ns", SKEW_COLUMN_MOMENT, N_("Removed")},
    {"stay_ns", SKEW_COLUMN_NANOSECONDS, N_("Stay")},
    {"value", SKEW_COLUMN_TEXT, N_("Value")},
};

static SkewEventRef
get_removal(const SkewTrace *trace, const Change *change)
{
  return (SkewEventRef){change->location,
                        trace->locations.at[change->location].tokens.at[change->partner].event};
}

static void
fill_token(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Change *change = (const Change *)table->rows + row;
  const char *values = skew_token_get_values(get_token(table->trace, change),
                                             &table->trace->locations.at[change->location]);
  SkewCell removed = change->partner == SKEW_NONE
                         ? (SkewCell){0}
                         : skew_table_get_time_cell(table, get_removal(table->trace, change));

  cells = put_change(table, change, cells);
  cells[0] = removed;
  cells[1] = removed.filled ? SKEW_INTEGER_CELL(removed.integer - cells[-1].integer) : removed;
  cells[2] = values ? SKEW_TEXT_CELL(values) : (SkewCell){0};
}

static SkewTable *
make_tokens(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  Changes changes = {0};
  if (!list_changes(scope, &changes, progress, error))
    return NULL;

  SkewTable *table = new_change_table(scope, token_columns, G_N_ELEMENTS(token_columns), changes);
  table->fill_row = fill_token;
  if (changes.len && scope->trace->locations.len > scope->trace->processes.len)
    table->caveat =
        _("The processes have several threads, so it is not known when a token was removed.");
  SKEW_FOR_EACH (change, &changes)
    if (get_token(scope->trace, change)->added && change->time <= scope->to &&
        (change->partner == SKEW_NONE ||
         skew_scope_get_time(scope, get_removal(scope->trace, change)) >= scope->from))
      changes.at[table->n_rows++] = *change;
  return table;
}

const SkewListing skew_token_stays_listing = {
    "token-stays",
    N_("Kaira’s Tokens"),
    N_("each of Kaira’s traced tokens, with its value and its stay"),
    N_("No Tokens in Kaira’s Traced Places"),
    make_tokens,
    .obeys = SKEW_LIMITS_OF_EVENTS};
