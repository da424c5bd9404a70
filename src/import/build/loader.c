#include "import/build/loader.h"

#include "base/error.h"
#include "import/build/estimate.h"
#include "import/build/time-range.h"

#include <glib/gi18n.h>

typedef struct {
  const SkewLoading *loading;
  SkewCutter *cutter;
  SkewIndices pieces; /* the part's locations; its processes if times are cut */
} Run;

static gboolean
read_location(guint32 piece, gpointer data, GError **error)
{
  const Run *run = data;
  return run->loading->read(run->pieces.at[piece], run->loading->reader, error);
}

static gboolean
read_process(guint32 piece, gpointer data, GError **error)
{
  const Run *run = data;
  const SkewProcess *process = &run->loading->builder->trace->processes.at[run->pieces.at[piece]];

  for (guint32 i = 0; i < process->n_locations; i++)
    if (!run->loading->read(process->first_location + i, run->loading->reader, error))
      return FALSE;
  skew_cutter_cut_process(run->cutter, run->pieces.at[piece]);
  return TRUE;
}

static gboolean
read_part(const SkewLoading *loading, const SkewTimeRange *range, guint max_threads, GError **error)
{
  SkewTrace *trace = loading->builder->trace;
  g_autoptr(SkewCutter) cutter =
      skew_cutter_new(trace, range->windows, loading->options->same_part_as);
  Run run = {loading, cutter};
  guint64 total = 0;

  for (guint32 i = 0; i < trace->locations.len; i++) {
    guint32 process = trace->locations.at[i].process;
    if (!skew_part_has_process(&trace->part, process) || !skew_trace_owns_process(trace, process))
      continue;
    total += loading->sizes[i];
    if (!range->windows || i == trace->processes.at[process].first_location)
      skew_vector_push(&run.pieces, range->windows ? process : i);
  }
  skew_progress_begin(loading->progress, _("Reading events"), total);
  gboolean read = skew_parallel_for_at_most(
      max_threads, run.pieces.len, range->windows ? read_process : read_location, &run, error);
  if (read && !skew_part_is_whole(&trace->part))
    skew_cutter_drop_loose_ends(cutter);
  g_free(run.pieces.at);
  return read;
}

static gboolean
choose_part(SkewTrace *trace, const SkewImportOptions *options, GError **error)
{
  SkewPart *part = &trace->part;

  *part = options->same_part_as ? options->same_part_as->part : options->part;
  if (!skew_part_require_processes(part, trace->processes.len, error))
    return FALSE;
  if (skew_part_count_processes(part, trace->processes.len) == trace->processes.len)
    part->n_ranges = 0;

  trace->n_whole_processes = trace->processes.len;
  g_autofree char *text = skew_part_dup_text(part, trace->processes.len);
  skew_notices_add(&trace->notices, SKEW_NOTICE_PART, !skew_part_is_whole(part), "%s", text);
  return TRUE;
}

/* Each rank gets consecutive processes, with about as many bytes as the others. */
static SkewSubdomain *
new_subdomain(const SkewLoading *loading)
{
  const SkewTrace *trace = loading->builder->trace;
  SkewExchange *exchange = loading->options->exchange;
  guint32 *rank_of = g_new0(guint32, trace->locations.len + 1);
  double total = 0, before = 0;

  for (guint32 i = 0; i < trace->locations.len; i++)
    total += (double)loading->sizes[i] + 1;
  SKEW_FOR_EACH (process, &trace->processes) {
    double size = 0;
    for (guint32 i = 0; i < process->n_locations; i++)
      size += (double)loading->sizes[process->first_location + i] + 1;
    for (guint32 i = 0; i < process->n_locations; i++)
      rank_of[process->first_location + i] =
          (guint32)((before + size / 2) / total * exchange->n_ranks);
    before += size;
  }
  return skew_subdomain_new(exchange, rank_of, trace->locations.len);
}

static gboolean
require_events(const SkewTrace *trace, GError **error)
{
  for (guint32 i = 0; i < trace->locations.len; i++)
    if (trace->locations.at[i].kinds.len)
      return TRUE;
  return skew_fail(error, SKEW_ERROR_NO_SUCH_PART, _("This part of “%s” has no events: %s."),
                   trace->path, trace->notices.example[SKEW_NOTICE_PART]);
}

gboolean
skew_loading_run(const SkewLoading *loading, SkewOutline *outline, GError **error)
{
  SkewTrace *trace = loading->builder->trace;
  g_auto(SkewTimeRange) range = {0};
  guint max_threads;

  if (outline)
    return skew_estimate_outline(loading, outline, error);
  if (loading->options->exchange)
    trace->subdomain = new_subdomain(loading);
  if (!choose_part(trace, loading->options, error))
    return FALSE;
  trace->is_lean =
      loading->may_be_lean && loading->options->is_lean && skew_part_is_whole(&trace->part);
  return (!skew_part_cuts_time(&trace->part) || skew_time_range_init(&range, loading, error)) &&
         skew_estimate_require_room(loading, &range, &max_threads, error) &&
         read_part(loading, &range, max_threads, error) &&
         (skew_part_is_whole(&trace->part) || require_events(trace, error));
}
