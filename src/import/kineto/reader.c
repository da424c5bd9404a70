/* Reads a run of the PyTorch profiler, with a file for each rank, or any other file in Chrome's
 * Trace Event Format. The files are parsed in parallel and matched, and only then make a trace. */
#include "base/error.h"
#include "base/headroom.h"
#include "base/input-file.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/suffix.h"
#include "base/text.h"
#include "import/build/loader.h"
#include "import/kineto/matching.h"
#include "import/kineto/runs.h"
#include "model/lean.h"

#include <glib/gi18n.h>

/* The bytes of JSON for a slice with its two events, at the least. */
#define BYTES_PER_SLICE 300
#define ARGUMENT_BYTES 32
#define NS_PER_MICROSECOND 1000

typedef struct {
  SkewKinetoRun run;
  SkewBuilder *builder;
  const SkewPart *part;
  const SkewImportOptions *options;
  SkewProgress *progress;
  SKEW_VECTOR(SkewKinetoTrack *) tracks; /* [location] */
} Reader;

static gboolean
read_profile(guint32 index, gpointer data, GError **error)
{
  const Reader *reader = data;
  SkewKinetoProfile *profile = &reader->run.profiles[index];

  if (!skew_kineto_read_records(profile, reader->progress, error))
    return FALSE;
  /* What one step has freed is of other sizes than the next one needs. */
  skew_memory_release();
  for (guint32 i = 0; i < profile->tracks.len; i++)
    if (!skew_kineto_nest_records(profile, i, error) ||
        !skew_progress_advance(reader->progress, 0, error))
      return FALSE;
  skew_memory_release();
  SKEW_FOR_EACH (end, &profile->late_ends)
    profile->events.at[end->location].begin = profile->events.at[end->event].end;
  skew_kineto_link_flows(profile);
  if (profile->header.is_kineto) {
    SkewKinetoCalls calls = skew_kineto_list_calls(profile);
    skew_kineto_link_devices(profile, &calls);
    skew_kineto_list_communications(profile, &calls);
    skew_kineto_calls_clear(&calls);
  }
  SKEW_FOR_EACH (track, &profile->tracks) {
    skew_vector_clear(&track->records);
    if (reader->options->is_lean || reader->options->use == SKEW_USE_ANALYZE)
      skew_slice_args_clear(&track->location.arguments);
    skew_vector_trim(&track->location.calls);
  }
  if (profile->is_replayed)
    skew_kineto_file_pack(&profile->file, profile->events.at, profile->events.len);
  skew_vector_clear(&profile->events);
  skew_vector_trim(&profile->communications);
  skew_memory_release();
  profile->distribution = skew_distribution_parse(
      profile->header.distributed,
      profile->header.is_kineto || profile->has_siblings ? profile->path : "");
  return TRUE;
}

static gboolean
skip_event(const SkewJsonEvent *event, gpointer data, GError **error)
{
  return !((const SkewJsonHeader *)data)->distributed;
}

/* One that the part leaves out is read only as far as its name. */
static gboolean
read_chosen_profile(guint32 index, gpointer data, GError **error)
{
  const Reader *reader = data;
  SkewKinetoProfile *profile = &reader->run.profiles[index];

  if (reader->run.n_profiles == 1 || skew_part_has_process(reader->part, index))
    return read_profile(index, data, error);
  if (!skew_json_stream_read(profile->path, &(SkewJsonSink){skip_event, .data = &profile->header},
                             &profile->header, reader->progress, error))
    return FALSE;
  profile->distribution = skew_distribution_parse(profile->header.distributed, profile->path);
  return TRUE;
}

/* A gzip ends with the length of its text, but only with its last 32 bits. */
static guint64
guess_text_length(SkewInputFile *file)
{
  enum {
    MAX_RATIO = 200,
    USUAL_RATIO = 15
  };
  guint32 length = 0;

  if (!skew_path_has_suffix(file->path, ".gz") || file->size < sizeof length ||
      !skew_input_file_read(file, file->size - sizeof length, &length, sizeof length, NULL))
    return file->size;
  length = GUINT32_FROM_LE(length);
  return length / MAX_RATIO < file->size && file->size * USUAL_RATIO < G_MAXUINT32
             ? length
             : file->size * USUAL_RATIO;
}

/* For the files of the part. Sets their bytes on disk. */
static gboolean
estimate_memory(const Reader *reader, SkewUse use, guint64 *needed, guint64 *size, GError **error)
{
  guint64 n_slices = 0;

  for (guint32 i = 0; i < reader->run.n_profiles; i++) {
    g_autoptr(SkewInputFile) file = skew_input_file_open(reader->run.profiles[i].path, error);
    if (!file)
      return FALSE;
    if (reader->run.n_profiles > 1 && !skew_part_has_process(reader->part, i))
      continue;
    n_slices += guess_text_length(file) / BYTES_PER_SLICE;
    *size += file->size;
  }
  *needed = skew_record_counts_get_bytes(
      &(SkewRecordCounts){2 * n_slices, n_slices, .other_bytes = n_slices * ARGUMENT_BYTES}, use);
  return TRUE;
}

/* Matched sends and receives are added in the order of their events. */
static int
compare_endpoints(const void *left, const void *right)
{
  const SkewKinetoCommunication *a = left, *b = right;
  return a->track != b->track ? SKEW_COMPARE(a->track, b->track)
                              : SKEW_COMPARE(a->action == SKEW_KINETO_RECEIVE ? a->exit : a->entry,
                                             b->action == SKEW_KINETO_RECEIVE ? b->exit : b->entry);
}

static void
add_communication(SkewKinetoProfile *profile, const SkewKinetoCommunication *own,
                  SkewIndexMap *routes, gboolean lacks_partners)
{
  SkewKinetoTrack *track = &profile->tracks.at[own->track];
  SkewLocation *location = &track->location;

  if (own->instance == SKEW_NONE || !own->role) {
    skew_vector_push(&location->losses[SKEW_LOSS_COLLECTIVE], own->entry);
    skew_notices_add(&profile->notices, SKEW_NOTICE_UNMATCHED_OPERATION, !lacks_partners,
                     _("on %s in “%s”"), location->name, profile->path);
  } else if (own->action == SKEW_KINETO_COLLECTIVE) {
    location->kinds.at[own->entry] = SKEW_EVENT_COLLECTIVE_BEGIN;
    location->kinds.at[own->exit] = SKEW_EVENT_COLLECTIVE_END;
    skew_vector_push(&location->calls, (SkewCall){own->entry, own->exit, own->communicator,
                                                  own->instance, own->operation, own->role, TRUE});
  } else {
    gboolean is_send = own->action == SKEW_KINETO_SEND;
    SkewEndpoints *endpoints = is_send ? &location->sends : &location->receives;
    guint32 event = is_send ? own->entry : own->exit;
    location->kinds.at[event] = is_send ? SKEW_EVENT_SEND : SKEW_EVENT_RECEIVE;
    endpoints->location = own->track;
    skew_endpoints_add(endpoints, event,
                       skew_kineto_add_route(location, routes,
                                             (SkewRoute){own->peer, own->communicator, own->tag}),
                       own->posted, own->bytes, (SkewEnding){0});
    if (own->completed.event)
      skew_vector_push(&profile->tracks.at[own->completed.location].location.completions,
                       (SkewCompletion){own->completed.event, {own->track, event}});
  }
}

SKEW_DEFINE_ORDER(compare_calls, SkewCall, SKEW_BY(entry), SKEW_BY(exit), SKEW_BY(operation),
                  SKEW_BY(rank))

SKEW_DEFINE_ORDER(compare_completions, SkewCompletion, SKEW_BY(event))

static int
compare_events(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

static gboolean
add_communications(guint32 index, gpointer data, GError **error)
{
  const Reader *reader = data;
  SkewKinetoProfile *profile = &reader->run.profiles[index];
  g_auto(SkewIndexMap) routes = {0};

  skew_vector_sort(&profile->communications, compare_endpoints);
  SKEW_FOR_EACH (communication, &profile->communications) {
    if (communication > profile->communications.at &&
        communication[-1].track != communication->track)
      skew_index_map_clear(&routes);
    add_communication(profile, communication, &routes, reader->run.n_profiles == 1);
  }
  SKEW_FOR_EACH (track, &profile->tracks) {
    skew_vector_sort(&track->location.calls, compare_calls);
    skew_vector_trim(&track->location.calls);
    skew_vector_sort(&track->location.completions, compare_completions);
    skew_vector_sort(&track->location.losses[SKEW_LOSS_COLLECTIVE], compare_events);
  }
  return TRUE;
}

static gboolean
match(Reader *reader, GError **error)
{
  SkewKinetoRun *run = &reader->run;

  for (guint32 i = 0; i < run->n_profiles; i++)
    if (run->profiles[i].distribution.rank != SKEW_NONE)
      *skew_index_map_insert(&run->of_rank, run->profiles[i].distribution.rank, 0) = i;
  if (!skew_kineto_match_collectives(run, reader->progress, error))
    return FALSE;
  skew_kineto_match_messages(run);
  return skew_parallel_for(run->n_profiles, add_communications, reader, error);
}

static void
define_regions(SkewBuilder *builder, const SkewKinetoProfile *profile)
{
  g_autofree guint32 *region_of = g_new0(guint32, profile->names.len + 1);

  for (guint32 i = 0; i < profile->names.len; i++) {
    const SkewKinetoName *name = &profile->names.at[i];
    SkewRegion like = skew_kineto_describe_region(name->meaning, name->text);
    region_of[i] = skew_builder_add_region(builder, name->text, like.role, like.idle);
    builder->trace->regions.at[region_of[i]].group = like.group;
    builder->trace->regions.at[region_of[i]].computes = like.computes;
    builder->trace->regions.at[region_of[i]].awaits_receiver = like.awaits_receiver;
    /* Or else no two steps would share a call path, nor two ranks that count differently. */
    if (name->meaning == SKEW_KINETO_STEP) {
      guint32 step = skew_builder_add_region(builder, "ProfilerStep", like.role, like.idle);
      builder->trace->regions.at[region_of[i]].in_paths = step;
    }
  }
  SKEW_FOR_EACH (track, &profile->tracks)
    SKEW_FOR_EACH (level, &track->location.levels)
      SKEW_FOR_EACH (slice, level)
        slice->region = region_of[slice->region];
}

/* Where a file names no host, its rank has one to itself, and so its own clock. */
static void
define_profile(Reader *reader, SkewKinetoProfile *profile)
{
  SkewBuilder *builder = reader->builder;
  guint32 rank = profile->distribution.rank;
  g_autofree char *own_host =
                      rank == SKEW_NONE ? g_strdup("host") : g_strdup_printf("rank%u", rank),
                  *name = rank == SKEW_NONE ? NULL : g_strdup_printf("Rank %u", rank);
  guint32 host =
      skew_builder_add_host(builder, profile->header.host ? profile->header.host : own_host);

  if (!profile->tracks.len)
    skew_vector_push(&profile->tracks,
                     (SkewKinetoTrack){.location.cut_short = profile->header.is_cut_off});
  profile->file.first_location = reader->tracks.len;
  profile->file.n_locations = profile->tracks.len;
  SKEW_FOR_EACH (track, &profile->tracks) {
    if (track == profile->tracks.at || track[-1].process != track->process)
      skew_builder_add_process(
          builder, profile->processes.len ? profile->processes.at[track->process] : name, host);
    guint32 location =
        skew_builder_add_location(builder, track->location.name, track->location.kind);
    builder->trace->locations.at[location].device = track->location.device;
    skew_vector_push(&reader->tracks, track);
  }
  SKEW_FOR_EACH (device, &profile->devices)
    skew_vector_push(&skew_vector_last(&builder->trace->processes).devices,
                     skew_text_dup_printable(*device));
  define_regions(builder, profile);
  skew_notices_merge(&builder->trace->notices, &profile->notices);
  if (profile->header.is_cut_off) {
    g_autofree char *length = skew_text_dup_count(profile->header.length);
    skew_notices_add(&builder->trace->notices, SKEW_NOTICE_TRUNCATED_FILE, 1,
                     _("“%s” is sound up to byte %s"), profile->path, length);
  }
}

static void
report_missing_ranks(const Reader *reader)
{
  guint32 world_size = 0, first = 0;

  for (guint32 i = 0; i < reader->run.n_profiles; i++)
    world_size = MAX(world_size, reader->run.profiles[i].distribution.world_size);
  while (skew_index_map_get(&reader->run.of_rank, first, 0) != SKEW_NONE)
    first++;
  skew_notices_add(&reader->builder->trace->notices, SKEW_NOTICE_MISSING_RANK,
                   world_size - MIN(reader->run.n_profiles, world_size), _("rank %u of %u"), first,
                   world_size);
}

/* Files that have only whole microseconds keep to those. */
static void
choose_ticks(const Reader *reader)
{
  SkewTrace *trace = reader->builder->trace;
  gboolean has_fractions = FALSE;

  for (guint32 i = 0; i < reader->run.n_profiles; i++)
    has_fractions |= reader->run.profiles[i].has_fractions ||
                     reader->run.profiles[i].header.base.ns % NS_PER_MICROSECOND;
  for (guint32 i = 0; i < reader->tracks.len && !has_fractions; i++)
    SKEW_FOR_EACH (time, &reader->tracks.at[i]->times)
      *time /= NS_PER_MICROSECOND;
  trace->ticks_per_second /= has_fractions ? 1 : NS_PER_MICROSECOND;
  /* The PyTorch profiler stamps the time of day. */
  if (reader->run.profiles->header.is_kineto && reader->tracks.at[0]->times.len) {
    trace->date_ticks = reader->tracks.at[0]->times.at[0];
    trace->date = MAX(skew_trace_to_ns(trace, trace->date_ticks), 0);
  }
}

static void
survey_track(guint32 location, gpointer data, SkewSurvey *survey)
{
  SKEW_FOR_EACH (time, &((const Reader *)data)->tracks.at[location]->times) {
    skew_survey_pass_stamp(survey, *time);
    survey->counts.events += survey->inside;
    survey->length++;
  }
}

static guint
read_first_times(guint32 location, gpointer data, gint64 *times)
{
  const SkewKinetoTrack *track = ((const Reader *)data)->tracks.at[location];
  guint n = MIN(track->times.len, SKEW_N_FIRST_TIMES);
  for (guint i = 0; i < n; i++)
    times[i] = track->times.at[i];
  return n;
}

static gboolean
move_track(guint32 index, gpointer data, GError **error)
{
  const Reader *reader = data;
  SkewTrace *trace = reader->builder->trace;
  SkewKinetoTrack *track = reader->tracks.at[index];
  SkewLocation *location = &trace->locations.at[index], defined = *location;

  *location = track->location;
  track->location = (SkewLocation){location->name};
  location->name = defined.name;
  location->process = defined.process;
  location->sends.location = location->receives.location = index;
  /* A track is numbered within its file, whose sends all belong to one process. */
  SKEW_FOR_EACH (completion, &location->completions)
    completion->send.location += trace->processes.at[location->process].first_location;
  trace->original->n_events[index] = track->times.len;
  trace->original->times[index] = g_steal_pointer(&track->times.at);
  if (trace->is_lean)
    skew_location_make_lean(trace, index);
  return skew_progress_advance(reader->progress, track->times.len, error);
}

static void
free_source(gpointer data)
{
  SkewKinetoSource *source = data;
  SKEW_FOR_EACH (file, source)
    skew_kineto_file_clear(file);
  g_free(source->at);
  g_free(source);
}

static void
keep_source(const Reader *reader)
{
  SkewKinetoSource *source = reader->builder->trace->source = g_new0(SkewKinetoSource, 1);

  reader->builder->trace->free_source = free_source;
  for (SkewKinetoProfile *profile = reader->run.profiles;
       profile < reader->run.profiles + reader->run.n_profiles; profile++) {
    profile->file.base = profile->header.base;
    profile->file.length = profile->header.length;
    profile->file.checksum = profile->header.checksum;
    skew_vector_push(source, profile->file);
    profile->file = (SkewKinetoFile){0};
  }
}

static gboolean
build(Reader *reader, const SkewImportOptions *options, SkewOutline *outline, GError **error)
{
  SkewTrace *trace = reader->builder->trace;
  guint64 n_events = 0;

  for (guint32 i = 0; i < reader->run.n_profiles; i++)
    define_profile(reader, &reader->run.profiles[i]);
  SKEW_FOR_EACH (group, &reader->run.communicators) {
    skew_builder_add_communicator(reader->builder, group->name, FALSE);
    skew_vector_last(&trace->communicators).n_members = group->n_members;
  }
  g_autofree guint64 *sizes = g_new0(guint64, reader->tracks.len + 1);
  for (guint32 i = 0; i < reader->tracks.len; i++)
    n_events += sizes[i] = reader->tracks.at[i]->times.len;
  if (!n_events)
    return skew_fail(error, SKEW_ERROR_DAMAGED,
                     reader->run.profiles->header.is_cut_off
                         ? _("“%s” ends before its first slice.")
                         : _("“%s” has no slices."),
                     trace->path);
  skew_builder_begin_events(reader->builder);
  report_missing_ranks(reader);
  choose_ticks(reader);
  if (reader->run.profiles->is_replayed)
    keep_source(reader);
  trace->creator = g_strdup(reader->run.profiles->header.is_kineto ? "PyTorch profiler" : "");
  /* Even a match that fits the clocks may be wrong, and must then not end in a circle. */
  trace->loses_records = TRUE;
  return skew_loading_run(&(SkewLoading){reader->builder, options, reader->progress, sizes, reader,
                                         survey_track, read_first_times, move_track,
                                         options->written != SKEW_WRITTEN_AS_FILE},
                          outline, error);
}

/* An outline goes by the sizes of the files, and by the length of the first if that fits. */
static gboolean
read_run(Reader *reader, const SkewImportOptions *options, SkewOutline *outline, GError **error)
{
  static const SkewPart first = {1};
  guint64 needed, available, size = 0;

  reader->part = options->same_part_as ? &options->same_part_as->part : &options->part;
  if (!skew_headroom_get(&available, error) ||
      (reader->run.n_profiles > 1 &&
       !skew_part_require_processes(reader->part, reader->run.n_profiles, error)) ||
      !estimate_memory(reader, options->use, &needed, &size, error))
    return FALSE;
  if (outline ? needed / reader->run.n_profiles > available : needed > available) {
    g_autofree char *need = g_format_size(needed), *room = g_format_size(available);
    return skew_fail(
        error, reader->run.n_profiles > 1 && !outline ? SKEW_ERROR_NO_MEMORY : SKEW_ERROR_TOO_LARGE,
        _("“%s” needs about %s of memory, and only %s is available."), reader->builder->trace->path,
        need, room);
  }
  reader->part = outline ? &first : reader->part;
  skew_progress_begin(reader->progress, _("Reading events"), size);
  if (!skew_parallel_for(reader->run.n_profiles, read_chosen_profile, reader, error) ||
      !match(reader, error) || !build(reader, options, outline, error))
    return FALSE;
  if (outline)
    *outline = (SkewOutline){outline->n_processes, outline->duration_ns, needed, available, needed};
  return TRUE;
}

static SkewTrace *
read_json(const char *path, const SkewImportOptions *options, SkewOutline *outline,
          SkewProgress *progress, GError **error)
{
  GStrv paths = skew_kineto_dup_run(path);
  g_autoptr(SkewBuilder) builder = skew_builder_new(paths[0], "json");
  g_autofree SkewKinetoProfile *profiles = g_new0(SkewKinetoProfile, g_strv_length(paths));
  Reader reader = {
      {profiles, g_strv_length(paths)}, builder, .options = options, .progress = progress};

  builder->trace->inputs = paths;
  for (guint32 i = 0; paths[i]; i++)
    profiles[i] = (SkewKinetoProfile){paths[i], .has_siblings = paths[1] != NULL,
                                      .is_replayed = options->written == SKEW_WRITTEN_ANYHOW};
  gboolean is_read = read_run(&reader, options, outline, error);
  for (guint32 i = 0; paths[i]; i++)
    skew_kineto_profile_clear(&profiles[i]);
  skew_index_map_clear(&reader.run.of_rank);
  SKEW_FOR_EACH (group, &reader.run.communicators)
    g_free(group->name);
  g_free(reader.run.communicators.at);
  g_free(reader.tracks.at);
  skew_memory_release();
  return is_read ? skew_builder_finish(builder, error) : NULL;
}

const SkewFormat skew_kineto_format = {
    "json",
    "PyTorch",
    read_json,
    .follow_note = N_("The PyTorch profiler writes a file only when its window has ended."),
    .packed_suffix = "json.gz",
    .list_runs = skew_kineto_list_runs};
