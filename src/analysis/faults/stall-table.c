/* The table of stalls. Any thread. */
#include "analysis/faults/stalls.h"
#include "analysis/listings.h"
#include "analysis/table/cell-table.h"

#include <glib/gi18n.h>

static const SkewColumn columns[] = {
    {"start_ns", SKEW_COLUMN_MOMENT, N_("Start")},
    {"end_ns", SKEW_COLUMN_MOMENT, N_("End")},
    {"duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Duration")},
    {"waiting_processes", SKEW_COLUMN_INTEGER, N_("Processes Waiting")},
    {"messages_in_flight", SKEW_COLUMN_INTEGER, N_("Messages in Flight")},
};

/* For each stall, how many more messages span it than span the one before. No message begins or
 * ends inside a stall. */
static gint64 *
dup_flight_changes(const SkewStalls *stalls, const SkewCausality *causality,
                   const SkewTiming *timing)
{
  gint64 *changes = g_new0(gint64, stalls->len + 1);

  for (guint32 i = 0; stalls->len && i < causality->n_messages; i++) {
    gint64 send = skew_timing_get(timing, causality->messages[i].send);
    gint64 receive = skew_timing_get(timing, causality->messages[i].receive);
    if (send < receive) {
      changes[skew_stalls_search(stalls, timing, send + 1)]++;
      changes[skew_stalls_search(stalls, timing, receive + 1)]--;
    }
  }
  return changes;
}

static SkewTable *
make_stalls(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  const SkewTiming *timing = scope->timings[skew_scope_count_sides(scope) - 1];
  g_autoptr(SkewTable) table = skew_table_keep_cells(
      skew_table_new(columns, G_N_ELEMENTS(columns), trace, scope->causality, timing));
  g_autoptr(SkewViolations) violations = skew_violations_new(scope->causality, timing);
  SkewStalls stalls = skew_stalls_find(trace, timing, violations);
  g_autofree SkewStall *all = stalls.at;
  g_autofree gint64 *changes = dup_flight_changes(&stalls, scope->causality, timing);
  gint64 in_flight = 0;

  for (guint32 i = 0; i < stalls.len; i++) {
    in_flight += changes[i];
    if (!skew_progress_advance(progress, 0, error))
      return NULL;
    if (!skew_scope_touches(scope, all[i].from, all[i].to))
      continue;
    SkewCell *cells =
        skew_table_add_row(table, (SkewItem){SKEW_ITEM_STALL, all[i].from, all[i].to});
    *cells++ = skew_table_get_time_cell(table, all[i].from);
    *cells++ = skew_table_get_time_cell(table, all[i].to);
    *cells++ = SKEW_INTEGER_CELL(skew_trace_to_ns(trace, skew_stall_get_ticks(all[i], timing)));
    *cells++ = SKEW_INTEGER_CELL(skew_stall_count_waiting(all[i], trace, timing));
    *cells = SKEW_INTEGER_CELL(in_flight);
  }
  return skew_progress_advance(progress, 0, error) ? g_steal_pointer(&table) : NULL;
}

/* A stall is one of all processes, so no filter applies. */
const SkewListing skew_stalls_listing = {"stalls",
                                         N_("Stalls"),
                                         N_("stretches in which no location communicates"),
                                         N_("No Stalls"),
                                         make_stalls,
                                         TRUE,
                                         .obeys = SKEW_SCOPE_RANGE};
