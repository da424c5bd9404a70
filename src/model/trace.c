#include "model/trace.h"

#include "base/duration.h"
#include "base/references.h"
#include "base/temporary-folder.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <string.h>

void
skew_location_clear_events(SkewLocation *location)
{
  for (guint32 depth = 0; depth < location->levels.len; depth++)
    g_free(location->levels.at[depth].at);

  g_free(location->kinds.at);
  g_free(location->levels.at);
  g_free(location->routes.at);
  skew_endpoints_clear(&location->sends);
  skew_endpoints_clear(&location->receives);
  g_free(location->idle_bits);
  g_free(location->completions.at);
  g_free(location->calls.at);
  g_free(location->thread_calls.bytes.at);
  for (int kind = 0; kind < SKEW_N_LOSS_KINDS; kind++)
    g_free(location->losses[kind].at);
  g_free(location->samples.at);
  g_free(location->io.at);
  g_free(location->tokens.at);
  g_free(location->net_steps.at);
  g_free(location->token_values.at);
  g_free(location->fields.at);
  g_free(location->field_values.at);
  g_free(location->recorded_offsets.at);
  skew_slice_args_clear(&location->arguments);
  if (location->cut) {
    g_free(location->cut->call_positions);
    g_free(location->cut->doubtful);
    g_free(location->cut);
  }
  *location = (SkewLocation){location->name,           location->process,
                             location->kind,           .device = location->device,
                             .sends = location->sends, .receives = location->receives};
}

void
skew_names_clear(SkewNames *names)
{
  for (guint32 i = 0; i < names->len; i++)
    g_free(names->at[i]);
  g_free(names->at);
}

void
skew_process_clear(SkewProcess *process)
{
  g_free(process->name);
  skew_names_clear(&process->devices);
}

static void
clear_trace(gpointer data)
{
  SkewTrace *trace = data;

  for (guint32 i = 0; i < trace->locations.len; i++) {
    skew_location_clear_events(&trace->locations.at[i]);
    g_free(trace->locations.at[i].name);
  }
  g_clear_pointer(&trace->subdomain, skew_subdomain_free);
  for (guint32 i = 0; i < trace->processes.len; i++)
    skew_process_clear(&trace->processes.at[i]);
  for (guint32 i = 0; i < trace->regions.len; i++)
    g_free(trace->regions.at[i].name);
  for (guint32 i = 0; i < trace->communicators.len; i++)
    g_free(trace->communicators.at[i].name);
  for (guint32 i = 0; i < trace->counters.len; i++) {
    g_free(trace->counters.at[i].name);
    g_free(trace->counters.at[i].unit);
  }
  for (guint32 i = 0; i < trace->files.len; i++)
    g_free(trace->files.at[i].name);
  g_free(trace->files.at);
  for (guint32 i = 0; i < trace->labels.len; i++) {
    g_free(trace->labels.at[i].name);
    g_free(trace->labels.at[i].title);
  }
  g_free(trace->labels.at);
  skew_names_clear(&trace->layers);
  g_free(trace->locations.at);
  g_free(trace->processes.at);
  g_free(trace->regions.at);
  g_free(trace->communicators.at);
  g_free(trace->counters.at);
  skew_names_clear(&trace->hosts);
  skew_names_clear(&trace->places);
  skew_nets_clear(&trace->nets);
  g_free(trace->path);
  g_free(trace->anchor);
  g_strfreev(trace->inputs);
  g_clear_pointer(&trace->unpacked, skew_temporary_folder_free);
  g_free(trace->creator);
  g_free(trace->corrected_by);
  g_free(trace->damage_mark);
  g_clear_pointer(&trace->original, skew_timing_unref);
  skew_notices_clear(&trace->notices);
  if (trace->source)
    trace->free_source(trace->source);
}

SKEW_DEFINE_REFERENCES(SkewTrace, skew_trace, clear_trace)

gint64
skew_trace_to_ns(const SkewTrace *trace, gint64 ticks)
{
  return skew_ticks_to_ns(ticks, trace->ticks_per_second);
}

gboolean
skew_location_is_silent(const SkewTrace *trace, guint32 index)
{
  const SkewLocation *location = &trace->locations.at[index];
  if (!skew_subdomain_owns(trace->subdomain, index))
    return trace->subdomain->mirrors.at[index].is_silent;
  SKEW_FOR_EACH (call, &location->calls)
    if (!skew_operation_is_of_threads(call->operation))
      return FALSE;
  return !location->sends.len && !location->receives.len;
}

char *
skew_trace_dup_event_text(const SkewTrace *trace, SkewEventRef ref)
{
  return skew_trace_dup_original_text(trace, skew_subdomain_find_original(trace->subdomain, ref),
                                      trace->locations.at[ref.location].kinds.at[ref.event]);
}

char *
skew_trace_dup_original_text(const SkewTrace *trace, SkewEventRef ref, SkewEventKind kind)
{
  static const char *const titles[] = {
      [SKEW_EVENT_OTHER] = N_("record"),
      [SKEW_EVENT_ENTER] = N_("entry to a region"),
      [SKEW_EVENT_LEAVE] = N_("exit from a region"),
      [SKEW_EVENT_SEND] = N_("send"),
      [SKEW_EVENT_RECEIVE] = N_("receive"),
      [SKEW_EVENT_REQUEST] = N_("request"),
      [SKEW_EVENT_COLLECTIVE_BEGIN] = N_("entry to a collective"),
      [SKEW_EVENT_COLLECTIVE_END] = N_("exit from a collective"),
      [SKEW_EVENT_THREAD] = N_("thread event"),
      [SKEW_EVENT_SAMPLE] = N_("sample"),
      [SKEW_EVENT_IO] = N_("I/O record"),
      [SKEW_EVENT_INSTANT] = N_("record"),
  };
  const SkewLocation *location = &trace->locations.at[ref.location];
  g_autofree char *number = skew_text_dup_count((guint64)ref.event + 1);

  /* Translators: a kind of event, the name of a thread or process, and a number. */
  return g_strdup_printf(_("%s on %s (event %s)"), _(titles[kind]), location->name, number);
}

const SkewSlice *
skew_level_find(const SkewLevel *level, guint32 event)
{
  guint32 low = SKEW_BISECT(k, 0, level->len, level->at[k].end <= event);
  return low < level->len && level->at[low].begin <= event ? &level->at[low] : NULL;
}

static gboolean
is_mpi_init(const char *name)
{
  return g_ascii_strncasecmp(name, "MPI_Init", strlen("MPI_Init")) == 0 &&
         g_ascii_strncasecmp(name, "MPI_Initialized", strlen("MPI_Initialized")) != 0;
}

guint32
skew_trace_find_common_start(const SkewTrace *trace, guint32 location)
{
  const SkewLocation *starter = &trace->locations.at[location];
  guint32 end = starter->kinds.len;

  if (!skew_subdomain_owns(trace->subdomain, location))
    return trace->subdomain->mirrors.at[location].common_start;
  if (starter->cut || !end)
    return SKEW_NONE;
  if (trace->starts_together)
    return 0;
  /* It comes before all other communication. */
  end = starter->sends.len ? MIN(end, starter->sends.at[0].event) : end;
  end = starter->receives.len ? MIN(end, starter->receives.at[0].event) : end;
  for (guint32 i = 0; i < starter->calls.len && starter->calls.at[i].entry < end; i++)
    if (!skew_operation_is_of_threads(starter->calls.at[i].operation))
      end = starter->calls.at[i].exit;
  for (const SkewLevel *level = starter->levels.at;
       level < starter->levels.at + starter->levels.len; level++) {
    for (const SkewSlice *slice = level->at; slice < level->at + level->len && slice->begin < end;
         slice++) {
      const SkewRegion *region = &trace->regions.at[slice->region];
      if (region->role == SKEW_REGION_COMMUNICATION && is_mpi_init(region->name))
        return slice->end;
    }
  }
  return SKEW_NONE;
}

char *
skew_label_dup_text(const SkewLabel *label)
{
  return *label->title ? g_strdup_printf("%s (%s)", label->title, label->name)
                       : g_strdup(label->name);
}

const SkewField *
skew_slice_get_fields(const SkewSlice *slice, const SkewLocation *location, guint32 *n_fields)
{
  const SkewField *fields = location->fields.at;
  guint32 low = SKEW_BISECT(k, 0, location->fields.len, fields[k].event < slice->begin);
  guint32 high = low;

  while (slice->begin == slice->end && high < location->fields.len &&
         fields[high].event == slice->begin && fields[high].region == slice->region)
    high++;
  *n_fields = high - low;
  return *n_fields ? &fields[low] : NULL;
}

gboolean
skew_slice_is_instant(const SkewSlice *slice, const SkewLocation *location)
{
  guint32 n_fields;
  return slice->begin == slice->end && (location->kinds.at[slice->begin] == SKEW_EVENT_INSTANT ||
                                        skew_slice_get_fields(slice, location, &n_fields));
}

gboolean
skew_trace_has_io(const SkewTrace *trace)
{
  for (guint32 i = 0; i < trace->locations.len; i++)
    if (trace->locations.at[i].io.len)
      return TRUE;
  return FALSE;
}

const char *
skew_io_kind_get_name(SkewIoKind kind)
{
  /* Translators: kinds of file operation. */
  static const char *const names[] = {N_("open"),  N_("close"), N_("seek"),  N_("read"),
                                      N_("write"), N_("flush"), N_("delete")};
  return names[kind];
}

static const struct {
  const char *name, *title;
} operations[] = {
    [SKEW_OPERATION_BARRIER] = {"barrier", N_("Barrier")},
    [SKEW_OPERATION_BROADCAST] = {"bcast", N_("Broadcast")},
    [SKEW_OPERATION_SCATTER] = {"scatter", N_("Scatter")},
    [SKEW_OPERATION_GATHER] = {"gather", N_("Gather")},
    [SKEW_OPERATION_REDUCE] = {"reduce", N_("Reduce")},
    [SKEW_OPERATION_ALLGATHER] = {"allgather", N_("Allgather")},
    [SKEW_OPERATION_ALLREDUCE] = {"allreduce", N_("Allreduce")},
    [SKEW_OPERATION_ALLTOALL] = {"alltoall", N_("Alltoall")},
    [SKEW_OPERATION_REDUCE_SCATTER] = {"reduce_scatter", N_("Reduce-scatter")},
    [SKEW_OPERATION_SCAN] = {"scan", N_("Scan")},
    [SKEW_OPERATION_OTHER] = {"other", N_("Collective")},
    [SKEW_OPERATION_ONE_SIDED] = {"one_sided", N_("One-sided synchronization")},
    [SKEW_OPERATION_NET_BARRIER] = {"barrier", N_("Barrier")},
    [SKEW_OPERATION_NET_ALLGATHER] = {"allgather", N_("Allgather")},
    [SKEW_OPERATION_FORK] = {"fork", N_("Fork")},
    [SKEW_OPERATION_JOIN] = {"join", N_("Join")},
    [SKEW_OPERATION_TEAM_BARRIER] = {"thread_barrier", N_("Thread barrier")},
    [SKEW_OPERATION_THREAD_CREATE] = {"thread_create", N_("Thread creation")},
    [SKEW_OPERATION_THREAD_WAIT] = {"thread_wait", N_("Wait for a thread")},
    [SKEW_OPERATION_LOCK] = {"lock", N_("Hand-over of a lock")},
    [SKEW_OPERATION_TASK_START] = {"task_start", N_("Start of a task")},
    [SKEW_OPERATION_TASK_WAIT] = {"task_wait", N_("Wait for a task")},
    [SKEW_OPERATION_LAUNCH] = {"launch", N_("Kernel launch")},
    [SKEW_OPERATION_DEVICE_SYNC] = {"device_sync", N_("Device synchronization")},
    [SKEW_OPERATION_ENQUEUE] = {"enqueue", N_("Hand-over to a worker")},
    [SKEW_OPERATION_WORK_WAIT] = {"work_wait", N_("Wait for a worker or a stream")},
    [SKEW_OPERATION_FLOW] = {"flow", N_("Flow")},
};

const char *
skew_operation_get_name(SkewOperation operation)
{
  return operations[operation].name;
}

const char *
skew_operation_get_title(SkewOperation operation)
{
  return _(operations[operation].title);
}

gboolean
skew_trace_get_date(const SkewTrace *trace, const SkewTiming *timing, gint64 *date)
{
  guint32 first = 0;
  gint64 ticks = 0;

  while (first < timing->n_locations && !timing->n_events[first])
    first++;
  if (first < timing->n_locations &&
      __builtin_sub_overflow(trace->original->times[first][0] - trace->date_ticks,
                             skew_timing_get(timing, (SkewEventRef){first}) - timing->start,
                             &ticks))
    return FALSE;
  return trace->date &&
         !__builtin_add_overflow(trace->date, skew_trace_to_ns(trace, ticks), date) && *date > 0;
}

gboolean
skew_trace_hands_over_communication(const SkewTrace *trace)
{
  SKEW_FOR_EACH (region, &trace->regions)
    if (region->computes)
      return TRUE;
  return FALSE;
}
