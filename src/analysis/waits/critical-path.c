#include "analysis/waits/critical-path.h"

#include "analysis/listings.h"
#include "analysis/waits/sums.h"
#include "base/text.h"
#include "model/causality/coverage.h"

#include <glib/gi18n.h>

/* It communicates, but none of that is matched. Its end is then as late as its clock says. */
static gboolean
is_stranded(const SkewTrace *trace, const SkewProcess *process)
{
  gboolean communicates = FALSE;

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    if (!skew_location_is_silent(trace, i))
      return FALSE;
    communicates |= trace->locations.at[i].losses[SKEW_LOSS_COLLECTIVE].len > 0;
  }
  return communicates;
}

typedef struct {
  SkewEventRef event;
  gint64 time;
  gboolean is_stranded;
} End;

static void
keep_later(End *end, const SkewTiming *timing, SkewEventRef event, gboolean stranded)
{
  gint64 time = skew_timing_get(timing, event);
  if (stranded == end->is_stranded ? time > end->time : end->is_stranded)
    *end = (End){event, time, stranded};
}

/* The last entry into MPI_Finalize, or else the last event. It passes over stranded processes if it
 * can. */
static SkewEventRef
find_end(const SkewWaits *waits)
{
  const SkewTrace *trace = waits->sites->trace;
  End end = {{SKEW_NONE}, G_MININT64, TRUE};

  SKEW_FOR_EACH (finalizer, &waits->sites->finalizers)
    keep_later(&end, waits->timing, (SkewEventRef){finalizer->location, finalizer->entry}, FALSE);
  if (end.event.location != SKEW_NONE)
    return end.event;
  SKEW_FOR_EACH (process, &trace->processes) {
    gboolean stranded = is_stranded(trace, process);
    for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
         i++)
      if (trace->locations.at[i].kinds.len && trace->locations.at[i].kind != SKEW_LOCATION_METRIC)
        keep_later(&end, waits->timing, (SkewEventRef){i, trace->locations.at[i].kinds.len - 1},
                   stranded);
  }
  return end.event;
}

/* The entry into MPI_Init, or else the first event. */
static guint32
find_start(const SkewTrace *trace, SkewEventRef before)
{
  guint32 left = skew_trace_find_common_start(trace, before.location);

  return left == SKEW_NONE || !left || left > before.event
             ? 0
             : skew_item_of_innermost(trace, (SkewEventRef){before.location, left - 1}).from.event;
}

static gboolean
leads_elsewhere(const SkewWaitSite *site)
{
  return site->kind != SKEW_WAIT_EARLY_SCAN && site->kind != SKEW_WAIT_FINALIZE;
}

SkewCriticalPath
skew_critical_path(const SkewWaits *waits)
{
  /* Each wait is followed once at most, whatever faulty clocks make of them. */
  g_autofree guint32 *n_left = g_new(guint32, waits->timing->n_locations);
  SkewCriticalPath path = {0};

  for (guint32 i = 0; i < waits->timing->n_locations; i++)
    n_left[i] = waits->of_location[i].len;
  for (SkewEventRef at = find_end(waits); at.location != SKEW_NONE;) {
    const gint64 *times = waits->timing->times[at.location];
    guint32 n = MIN(skew_waits_count_ended(waits, at, &(guint32){n_left[at.location]}),
                    n_left[at.location]);

    while (n && !leads_elsewhere(skew_waits_get_site(waits, at.location, n - 1)))
      n--;
    if (!n) {
      guint32 start = find_start(waits->sites->trace, at);
      skew_vector_push(&path, (SkewPathLeg){at.location, start, at.event, times[start]});
      break;
    }
    const SkewWaitSite *site = skew_waits_get_site(waits, at.location, n_left[at.location] = n - 1);
    SkewEventRef cause = waits->of_location[at.location].at[n - 1].cause;
    skew_vector_push(&path,
                     (SkewPathLeg){at.location, site->start, at.event,
                                   MIN(skew_timing_get(waits->timing, cause), times[site->end])});
    at = cause;
  }
  for (guint32 i = 0; i < path.len / 2; i++) {
    SkewPathLeg leg = path.at[i];
    path.at[i] = path.at[path.len - 1 - i];
    path.at[path.len - 1 - i] = leg;
  }
  return path;
}

static const SkewColumn columns[] = {
    {"name", SKEW_COLUMN_TEXT, N_("Name")},
    {"region", SKEW_COLUMN_TEXT, N_("Region")},
    {"start_ns", SKEW_COLUMN_MOMENT, N_("Start")},
    {"end_ns", SKEW_COLUMN_MOMENT, N_("End")},
    {"duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Duration")},
    {"call_path", SKEW_COLUMN_PATH, N_("Call Path")},
    {"process", SKEW_COLUMN_INTEGER, N_("Process")},
    {"location", SKEW_COLUMN_INTEGER, N_("Location")},
};

typedef struct {
  SkewEventRef event; /* the interval after it lies in the stretch's slice */
  guint32 path;
  gint64 start, end; /* from the timing's start */
} Stretch;

typedef struct {
  SkewCallPaths *paths;
  SKEW_VECTOR(Stretch) list;
  char *caveat;
} Rows;

static void
fill_row(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Rows *rows = table->rows;
  const Stretch *stretch = &rows->list.at[row];
  const SkewLocation *location = &table->trace->locations.at[stretch->event.location];
  gint64 start = skew_trace_to_ns(table->trace, stretch->start),
         end = skew_trace_to_ns(table->trace, stretch->end);

  *cells++ = SKEW_TEXT_CELL(location->name);
  *cells++ = SKEW_TEXT_CELL(skew_call_paths_get_name(rows->paths, stretch->path));
  *cells++ = SKEW_INTEGER_CELL(start);
  *cells++ = SKEW_INTEGER_CELL(end);
  *cells++ = SKEW_INTEGER_CELL(end - start);
  *cells++ = SKEW_TEXT_CELL(skew_call_paths_get_text(rows->paths, stretch->path));
  *cells++ = skew_table_get_process_cell(table, location->process);
  *cells = SKEW_INTEGER_CELL(stretch->event.location);
}

static SkewItem
get_item(const SkewTable *table, guint32 row)
{
  return skew_item_of_innermost(table->trace, ((const Rows *)table->rows)->list.at[row].event);
}

static void
free_rows(gpointer data)
{
  Rows *rows = data;
  skew_call_paths_unref(rows->paths);
  g_free(rows->list.at);
  g_free(rows->caveat);
  g_free(rows);
}

static void
add_leg(Rows *rows, const SkewScope *scope, SkewSliceCursor *cursor, SkewPathLeg leg)
{
  const SkewTiming *timing = scope->timings[scope->leading];
  const gint64 *times = timing->times[leg.location];
  const SkewSlice *last = NULL;
  gboolean continues = FALSE;

  for (guint32 event = leg.from; event < leg.to; event++) {
    gint64 start =
        MAX((event == leg.from ? leg.start : MAX(times[event], leg.start)) - timing->start,
            scope->from);
    gint64 end = MIN(times[event + 1] - timing->start, scope->to);
    const SkewSlice *slice = skew_slice_cursor_seek(cursor, event);

    continues &= slice == last;
    last = slice;
    if (end <= start)
      continue;
    if (continues && skew_vector_last(&rows->list).end == start)
      skew_vector_last(&rows->list).end = end;
    else
      skew_vector_push(&rows->list, (Stretch){{leg.location, event},
                                              skew_call_paths_get_at(rows->paths, cursor),
                                              start,
                                              end});
    continues = TRUE;
  }
}

static char *
dup_caveat(const SkewScope *scope)
{
  SkewCheck check = skew_check(scope->trace, scope->causality, scope->timings[scope->leading]);
  guint64 n = check.message_violations + check.collective_violations;
  g_autofree char *count = skew_text_dup_count(n);

  if (!n && scope->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION] &&
      skew_causality_get_checked_percent(scope->causality, scope->trace) <
          SKEW_WELL_CHECKED_PERCENT)
    return g_strdup(
        _("Not all communication could be matched, so the path may name the wrong processes."));
  return n ? g_strdup_printf(
                 ngettext(
                     "These times have %s violation, so the path may name the wrong processes.",
                     "These times have %s violations, so the path may name the wrong processes.",
                     n),
                 count)
           : NULL;
}

static SkewTable *
make_critical_path(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  g_autoptr(SkewWaitSites) sites = skew_scope_dup_wait_sites(scope, progress, error);
  g_autoptr(SkewWaits) waits =
      sites ? skew_waits_new(sites, scope->timings[scope->leading], NULL, progress, error) : NULL;
  if (!waits)
    return NULL;

  SkewTable *table =
      skew_table_new(columns, G_N_ELEMENTS(columns), trace, scope->causality, waits->timing);
  Rows *rows = table->rows = g_new0(Rows, 1);
  SkewCriticalPath path = skew_critical_path(waits);
  g_autofree SkewSliceCursor *cursors = g_new(SkewSliceCursor, trace->locations.len);

  rows->paths = skew_call_paths_ref(sites->paths);
  for (guint32 i = 0; i < trace->locations.len; i++)
    cursors[i] = skew_slice_cursor(&trace->locations.at[i]);
  for (guint32 i = 0; i < path.len; i++)
    if (skew_scope_has_location(scope, path.at[i].location))
      add_leg(rows, scope, &cursors[path.at[i].location], path.at[i]);
  for (guint32 i = 0; i < trace->locations.len; i++)
    skew_slice_cursor_clear(&cursors[i]);
  g_free(path.at);

  table->caveat = rows->caveat = dup_caveat(scope);
  table->n_rows = rows->list.len;
  table->fill_row = fill_row;
  table->get_item = get_item;
  table->free_rows = free_rows;
  return table;
}

const SkewListing skew_critical_path_listing = {
    "critical-path",
    N_("Critical Path"),
    N_("the stretches of work that decide how long the run takes"),
    N_("No Events"),
    make_critical_path,
    .is_of_waits = TRUE,
    .obeys = SKEW_LIMITS_OF_EVENTS};
