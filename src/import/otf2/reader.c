#include "import/otf2/reader.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/spill.h"
#include "base/text.h"
#include "import/build/loader.h"
#include "import/otf2/events.h"
#include "model/lean.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define EVENTS_PER_REPORT 65536
#define FIRST_EVENTS_LENGTH (64 << 10)
#define COMPLETE_PROPERTY "OTF2::MPI_COMMUNICATION_COMPLETE"

typedef struct {
  SkewBuilder *builder;
  SkewOtf2Source *source;
  const SkewOtf2Layout *layout;
  const SkewImportOptions *options;
  SkewProgress *progress;
  OTF2_EvtReaderCallbacks *callbacks;
  SkewRequestLog *request_logs;    /* [location] */
  SkewIoLog *io_logs;              /* [location] */
  SkewHandoverLog *handover_logs;  /* [location] */
  SkewOneSidedLog *one_sided_logs; /* [location] */
  SkewOneSidedNumbers one_sided_numbers;
  int *n_read;       /* [process], its locations that are done; atomic */
  gboolean maps_ids; /* some location has definitions of its own, so all should; atomic */
  GMutex lock;       /* for what follows */
  gboolean has_offsets;
  guint64 max_offset; /* in ticks */
  guint64 not_shown[SKEW_OTF2_N_EVENTS];
} Reader;

static void
report_end(SkewNotices *notices, SkewNoticeKind kind, const char *path, guint64 length)
{
  g_autofree char *end = skew_text_dup_count(length);
  skew_notices_add(notices, kind, 1, _("“%s” is sound up to byte %s"), path, end);
}

typedef struct {
  guint64 count, largest;
  SkewLocation *location; /* that keeps them, or NULL */
} Offsets;

static OTF2_CallbackCode
add_offset(void *data, OTF2_TimeStamp time, int64_t offset, double deviation)
{
  Offsets *offsets = data;

  offsets->count++;
  offsets->largest = MAX(offsets->largest, offset < 0 ? -(guint64)offset : (guint64)offset);
  if (offsets->location)
    skew_vector_push(&offsets->location->recorded_offsets,
                     (SkewRecordedOffset){(gint64)MIN(time, SKEW_TIME_MAX),
                                          CLAMP(offset, SKEW_TIME_MIN, -SKEW_TIME_MIN)});
  return OTF2_CALLBACK_SUCCESS;
}

/* They map ids and hold the clock offsets, which the library applies once it has seen them. */
static void
read_local_definitions(Reader *reader, OTF2_Reader *archive, SkewOtf2Part *part,
                       SkewLocation *location, SkewNotices *notices)
{
  g_autofree char *path = skew_otf2_dup_local_path(reader->builder->trace->path, part->id, "def");
  if (!skew_otf2_scan_file(path, SKEW_OTF2_LOCAL_FILE, reader->source->definition_chunk_size,
                           G_MAXUINT64, &part->definitions, NULL))
    return;

  OTF2_DefReader *definitions =
      part->definitions.n_records ? OTF2_Reader_GetDefReader(archive, part->id) : NULL;
  if (definitions) {
    Offsets offsets = {.location = location};
    OTF2_DefReaderCallbacks *callbacks = OTF2_DefReaderCallbacks_New();
    OTF2_DefReaderCallbacks_SetClockOffsetCallback(callbacks, add_offset);
    OTF2_Reader_RegisterDefCallbacks(archive, definitions, callbacks, &offsets);
    OTF2_DefReaderCallbacks_Delete(callbacks);
    OTF2_Reader_ReadLocalDefinitions(archive, definitions, part->definitions.n_records,
                                     &part->n_definitions);
    OTF2_Reader_CloseDefReader(archive, definitions);
    g_atomic_int_set(&reader->maps_ids, TRUE);
    /* The library ignores a single one. */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->lock);
    reader->has_offsets |= offsets.count > 1;
    reader->max_offset = MAX(reader->max_offset, offsets.count > 1 ? offsets.largest : 0);
  }
  if (part->n_definitions < part->definitions.n_records)
    skew_notices_add(notices, SKEW_NOTICE_DAMAGED_DEFINITIONS, 1, "%s", path);
  else if (!part->definitions.complete)
    report_end(notices, SKEW_NOTICE_DAMAGED_DEFINITIONS, path, part->definitions.length);
}

/* A record that the library rejects ends the location; only a limit or cancelling is an error. */
static gboolean
read_events(Reader *reader, OTF2_Reader *archive, const SkewOtf2Part *part,
            SkewOtf2Reading *reading, GError **error)
{
  OTF2_EvtReader *events =
      part->events.n_records ? OTF2_Reader_GetEvtReader(archive, part->id) : NULL;
  if (!events)
    return skew_progress_advance(reader->progress, 0, error);

  skew_recorder_reserve(&reading->recorder, &part->events.counts);
  /* The library would look for them at every event. */
  OTF2_EvtReader_ApplyMappingTables(events, part->definitions.n_records > 0);
  OTF2_EvtReader_ApplyClockOffsets(events, part->definitions.n_records > 0 &&
                                               !reader->options->ignore_recorded_offsets);
  OTF2_EvtReader_SetCallbacks(events, reader->callbacks, reading);
  for (guint64 left = part->events.n_records; left;) {
    uint64_t wanted = MIN(left, EVENTS_PER_REPORT), n_read = 0;
    gboolean sound =
        OTF2_EvtReader_ReadEvents(events, wanted, &n_read) == OTF2_SUCCESS && n_read == wanted;
    left = sound ? left - wanted : 0;
    if (!skew_recorder_check_limits(&reading->recorder, error) ||
        !skew_progress_advance(
            reader->progress, (double)part->events.length * wanted / part->events.n_records, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_files(Reader *reader, SkewOtf2Part *part, SkewOtf2Reading *reading, GError **error)
{
  const char *anchor = reader->builder->trace->path;
  SkewRecorder *recorder = &reading->recorder;
  guint64 declared =
      skew_otf2_catalog_find(reader->layout->catalog, SKEW_OTF2_LOCATION, part->id)->n_events;
  g_autofree char *path = skew_otf2_dup_local_path(anchor, part->id, "evt");
  g_autoptr(OTF2_Reader) archive = skew_otf2_open_reader(anchor, part->id, error);
  g_autoptr(GError) cause = NULL;

  if (!archive)
    return FALSE;
  read_local_definitions(reader, archive, part, recorder->location, recorder->notices);
  if (!skew_otf2_scan_file(path, SKEW_OTF2_EVENT_FILE, reader->source->event_chunk_size,
                           G_MAXUINT64, &part->events, &cause)) {
    /* A location without events needs no file. */
    recorder->location->cut_short = declared > 0 || g_file_test(path, G_FILE_TEST_EXISTS);
    skew_notices_add(recorder->notices, SKEW_NOTICE_MISSING_FILE, recorder->location->cut_short,
                     "%s", cause->message);
    part->events = (SkewOtf2Scan){0};
    return TRUE;
  }
  if (!read_events(reader, archive, part, reading, error))
    return FALSE;
  skew_spill_uncache(path);

  recorder->location->cut_short =
      !part->events.complete || recorder->times.len < part->events.n_records;
  if (recorder->times.len < part->events.n_records)
    skew_notices_add(recorder->notices, SKEW_NOTICE_TRUNCATED_FILE, 1,
                     _("“%s” is sound up to event %u"), path, recorder->times.len);
  else if (!part->events.complete)
    report_end(recorder->notices, SKEW_NOTICE_TRUNCATED_FILE, path, part->events.length);
  else if (declared != recorder->times.len)
    skew_notices_add(recorder->notices, SKEW_NOTICE_WRONG_HEADER, 1,
                     _("the number of events of %s"), recorder->location->name);
  return TRUE;
}

static gboolean
has_one_device(const Reader *reader, const SkewProcess *process)
{
  const SkewOtf2Part *parts = reader->source->parts, *stream = NULL;

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    if (reader->builder->trace->locations.at[i].kind != SKEW_LOCATION_ACCELERATOR)
      continue;
    /* Before OTF2 3.0, the streams of all devices were in their process's own group. */
    if (stream &&
        (parts[i].group != stream->group || parts[i].group == parts[process->first_location].group))
      return FALSE;
    stream = &parts[i];
  }
  return stream != NULL;
}

static gboolean
read_location(guint32 location, gpointer data, GError **error)
{
  Reader *reader = data;
  SkewTrace *trace = reader->builder->trace;
  guint32 index = trace->locations.at[location].process;
  const SkewProcess *process = &trace->processes.at[index];
  guint64 not_shown[SKEW_OTF2_N_EVENTS] = {0};
  SkewRequests requests = {.builder = reader->builder};
  SkewOtf2Reading reading = {
      .layout = reader->layout,
      .not_shown = not_shown,
      .io_log = &reader->io_logs[location],
      .one_sided_log = &reader->one_sided_logs[location],
      .handover_log = process->n_locations == 1 ? NULL : &reader->handover_logs[location],
      .requests = process->n_locations == 1 ? &requests : NULL,
      .request_log = &reader->request_logs[location],
  };

  skew_otf2_reading_begin(&reading, reader->builder, location);
  gboolean read = read_files(reader, &reader->source->parts[location], &reading, error);
  skew_otf2_reading_finish(&reading);

  g_mutex_lock(&reader->lock);
  for (int event = 0; event < SKEW_OTF2_N_EVENTS; event++)
    reader->not_shown[event] += not_shown[event];
  g_mutex_unlock(&reader->lock);

  if ((guint32)g_atomic_int_add(&reader->n_read[index], 1) + 1 == process->n_locations) {
    skew_requests_apply_logs(&requests, process, &reader->request_logs[process->first_location]);
    skew_handover_logs_apply(trace, process, &reader->handover_logs[process->first_location],
                             has_one_device(reader, process));
    skew_one_sided_logs_apply(trace, index, &reader->one_sided_logs[process->first_location],
                              &reader->one_sided_numbers);
    skew_requests_finish(&requests, process);
    skew_io_logs_apply(reader->builder, process, &reader->io_logs[process->first_location]);
    for (guint32 i = 0; trace->is_lean && i < process->n_locations; i++)
      skew_location_make_lean(trace, process->first_location + i);
  }
  return read;
}

static void
report_not_shown(const Reader *reader)
{
  SkewTrace *trace = reader->builder->trace;
  g_autofree char *markers = skew_otf2_dup_path(trace->path, ".marker");
  g_autoptr(GString) names = g_string_new(NULL);
  SkewOtf2Scan scan;
  guint64 count = 0;

  for (int event = 0; event < SKEW_OTF2_N_EVENTS; event++) {
    if (reader->not_shown[event])
      g_string_append_printf(names, "%s%s", count ? ", " : "", skew_otf2_event_get_name(event));
    count += reader->not_shown[event];
  }
  if (skew_otf2_scan_file(markers, SKEW_OTF2_MARKER_FILE, reader->source->definition_chunk_size,
                          G_MAXUINT64, &scan, NULL)) {
    if (scan.n_records)
      g_string_append_printf(names, "%sMarker", count ? ", " : "");
    count += scan.n_records;
    if (!scan.complete)
      report_end(&trace->notices, SKEW_NOTICE_TRUNCATED_FILE, markers, scan.length);
  }
  skew_notices_add(&trace->notices, SKEW_NOTICE_NOT_SHOWN, count, "%s", names->str);
}

static void
report_missing_definitions(const Reader *reader)
{
  SkewTrace *trace = reader->builder->trace;
  SkewNotices own = {0};
  for (guint32 i = 0; reader->maps_ids && i < trace->locations.len; i++) {
    const SkewOtf2Part *part = &reader->source->parts[i];
    if (part->definitions.complete || !part->events.n_records)
      continue;
    g_autofree char *path = skew_otf2_dup_local_path(trace->path, part->id, "def");
    if (g_access(path, R_OK) != 0)
      skew_notices_add(&own, SKEW_NOTICE_DAMAGED_DEFINITIONS, 1, "%s", path);
  }
  skew_notices_pool(&trace->notices, &own, reader->options->exchange);
}

static void
survey_location(guint32 location, gpointer data, SkewSurvey *survey)
{
  const Reader *reader = data;
  g_autofree char *path = skew_otf2_dup_local_path(reader->builder->trace->path,
                                                   reader->source->parts[location].id, "evt");
  skew_otf2_survey_events(path, reader->source->event_chunk_size, survey);
}

/* Through the library, which applies the recorded offsets. */
static guint
read_first_times(guint32 location, gpointer data, gint64 *times)
{
  Reader *reader = data;
  SkewOtf2Part part = {reader->source->parts[location].id};
  SkewSurvey survey = {FIRST_EVENTS_LENGTH, G_MININT64, G_MAXINT64};
  g_auto(SkewNotices) notices = {0};

  survey_location(location, reader, &survey);
  g_autoptr(OTF2_Reader) archive =
      survey.counts.events ? skew_otf2_open_reader(reader->builder->trace->path, part.id, NULL)
                           : NULL;
  if (!archive)
    return 0;
  read_local_definitions(reader, archive, &part, NULL, &notices);
  OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(archive, part.id);
  if (!events)
    return 0;
  OTF2_EvtReader_ApplyClockOffsets(events, !reader->options->ignore_recorded_offsets);
  return skew_otf2_read_times(events, MIN(survey.counts.events, SKEW_N_FIRST_TIMES), times);
}

static void
pool_findings(Reader *reader)
{
  SkewTrace *trace = reader->builder->trace;
  SkewExchange *exchange = reader->options->exchange;
  g_autofree guint32 *is_recorded = g_new0(guint32, trace->regions.len + 1);

  reader->maps_ids = skew_exchange_any(exchange, reader->maps_ids);
  reader->has_offsets = skew_exchange_any(exchange, reader->has_offsets);
  reader->max_offset = skew_exchange_max(exchange, (gint64)MIN(reader->max_offset, SKEW_TIME_MAX));
  skew_exchange_reduce(exchange, (gint64 *)reader->not_shown, SKEW_OTF2_N_EVENTS, SKEW_REDUCE_SUM);
  for (guint32 i = 0; i < trace->regions.len; i++)
    is_recorded[i] = trace->regions.at[i].is_recorded;
  skew_exchange_reduce_indices(exchange, is_recorded, trace->regions.len, SKEW_REDUCE_MAX);
  for (guint32 i = 0; i < trace->regions.len; i++)
    trace->regions.at[i].is_recorded = is_recorded[i] != 0;
  skew_one_sided_numbers_pool(&reader->one_sided_numbers, trace);
}

static gboolean
read_locations(Reader *reader, SkewOutline *outline, GError **error)
{
  SkewTrace *trace = reader->builder->trace;
  g_autofree guint64 *sizes = g_new0(guint64, trace->locations.len);
  SkewExchange *exchange = reader->options->exchange;
  gboolean any_file = FALSE;

  for (guint32 i = exchange ? exchange->rank : 0; i < trace->locations.len;
       i += exchange ? exchange->n_ranks : 1) {
    g_autofree char *path =
        skew_otf2_dup_local_path(trace->path, reader->source->parts[i].id, "evt");
    GStatBuf status;
    if (g_stat(path, &status) == 0) {
      sizes[i] = status.st_size;
      any_file = TRUE;
    }
  }
  skew_exchange_reduce(exchange, (gint64 *)sizes, trace->locations.len, SKEW_REDUCE_SUM);
  if (!skew_exchange_any(exchange, any_file)) {
    g_autofree char *folder = skew_otf2_dup_path(trace->path, "");
    return skew_fail(error, SKEW_ERROR_UNREADABLE,
                     _("The events of “%s” are missing. Copy the folder “%s” along with it."),
                     trace->path, folder);
  }

  SkewLoading loading = {
      reader->builder,  reader->options, reader->progress,   sizes, reader, survey_location,
      read_first_times, read_location,   .may_be_lean = TRUE};
  reader->callbacks = skew_otf2_new_event_callbacks();
  reader->request_logs = g_new0(SkewRequestLog, trace->locations.len);
  reader->io_logs = g_new0(SkewIoLog, trace->locations.len);
  reader->handover_logs = g_new0(SkewHandoverLog, trace->locations.len);
  reader->one_sided_logs = g_new0(SkewOneSidedLog, trace->locations.len);
  g_mutex_init(&reader->one_sided_numbers.lock);
  reader->n_read = g_new0(int, trace->processes.len);
  g_mutex_init(&reader->lock);
  gboolean read = skew_loading_run(&loading, outline, error);
  if (read && exchange)
    pool_findings(reader);

  g_mutex_clear(&reader->lock);
  for (guint32 i = 0; i < trace->locations.len; i++) {
    g_free(reader->request_logs[i].at);
    g_free(reader->io_logs[i].at);
    g_free(reader->handover_logs[i].at);
    g_free(reader->one_sided_logs[i].at);
  }
  g_mutex_clear(&reader->one_sided_numbers.lock);
  skew_index_map_clear(&reader->one_sided_numbers.numbers);
  g_free(reader->one_sided_logs);
  g_free(reader->handover_logs);
  g_free(reader->io_logs);
  g_free(reader->request_logs);
  g_free(reader->n_read);
  OTF2_EvtReaderCallbacks_Delete(reader->callbacks);
  return read;
}

static char *
take_printable(char *text)
{
  char *printable = text ? skew_text_dup_printable(text) : NULL;
  free(text);
  return printable;
}

static gboolean
read_global_files(SkewTrace *trace, SkewOtf2Catalog *catalog, GError **error)
{
  SkewOtf2Source *source = trace->source;
  g_autofree char *path = skew_otf2_dup_path(trace->path, ".def");
  g_autoptr(OTF2_Reader) archive =
      skew_otf2_scan_anchor(trace->path, error)
          ? skew_otf2_open_reader(trace->path, OTF2_UNDEFINED_LOCATION, error)
          : NULL;
  char *creator = NULL, *correction = NULL, *damage = NULL;

  if (!archive)
    return FALSE;
  OTF2_Reader_GetChunkSize(archive, &source->event_chunk_size, &source->definition_chunk_size);
  OTF2_Reader_GetCreator(archive, &creator);
  OTF2_Reader_GetProperty(archive, SKEW_OTF2_CORRECTION_PROPERTY, &correction);
  OTF2_Reader_GetProperty(archive, SKEW_OTF2_DAMAGE_PROPERTY, &damage);
  trace->creator = take_printable(creator);
  trace->corrected_by = take_printable(correction);
  trace->damage_mark = take_printable(damage);

  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return skew_fail(error, SKEW_ERROR_UNREADABLE,
                     _("“%s” is only the anchor of an archive, and “%s” is missing. Copy that file "
                       "and the folder of the "
                       "same name along with it."),
                     trace->path, path);
  if (!skew_otf2_scan_file(path, SKEW_OTF2_GLOBAL_FILE, source->definition_chunk_size, G_MAXUINT64,
                           &source->definitions, error))
    return FALSE;
  if (!source->definitions.complete ||
      !skew_otf2_catalog_read(catalog, archive, source->definitions.n_records, &trace->notices))
    return skew_fail(error, SKEW_ERROR_DAMAGED,
                     _("The definitions in “%s” are damaged or cut off, and the events mean "
                       "nothing without them."),
                     path);

  /* The library leaves it as it is unless the archive has the property. */
  bool is_complete = true;
  OTF2_Reader_GetBoolProperty(archive, COMPLETE_PROPERTY, &is_complete);
  trace->is_incomplete = !is_complete;
  skew_notices_add(&trace->notices, SKEW_NOTICE_NOT_RECORDED, trace->is_incomplete, "%s=false",
                   COMPLETE_PROPERTY);
  trace->date = catalog->date;
  trace->date_ticks = catalog->date_ticks;
  if (catalog->ticks_per_second)
    trace->ticks_per_second = catalog->ticks_per_second;
  else
    skew_notices_add(&trace->notices, SKEW_NOTICE_NO_TICK_RATE, 1, "%s", path);
  return TRUE;
}

static void
report_offsets(const Reader *reader)
{
  SkewTrace *trace = reader->builder->trace;

  trace->has_recorded_offsets = reader->has_offsets;
  trace->max_recorded_offset_ns =
      skew_trace_to_ns(trace, (gint64)MIN(reader->max_offset, SKEW_TIME_MAX));
  g_autofree char *largest = skew_duration_dup_text(trace->max_recorded_offset_ns);
  skew_notices_add(&trace->notices,
                   reader->options->ignore_recorded_offsets ? SKEW_NOTICE_OFFSETS_IGNORED
                                                            : SKEW_NOTICE_OFFSETS_APPLIED,
                   trace->max_recorded_offset_ns > 0, _("the largest is %s"), largest);
}

SkewTrace *
skew_read_otf2(const char *path, const SkewImportOptions *options, SkewOutline *outline,
               SkewProgress *progress, GError **error)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new(path, "otf2");
  g_auto(SkewOtf2Catalog) catalog = {0};
  g_auto(SkewOtf2Layout) layout = {0};
  Reader reader = {builder, g_new0(SkewOtf2Source, 1), &layout, options, progress};

  builder->trace->source = reader.source;
  builder->trace->free_source = skew_otf2_source_free;
  builder->trace->loses_records = TRUE;
  skew_progress_begin(progress, _("Reading definitions"), 0);
  if (!read_global_files(builder->trace, &catalog, error) ||
      !skew_otf2_layout_init(&layout, &catalog, builder, reader.source, error))
    return NULL;

  skew_builder_begin_events(builder);
  if (!read_locations(&reader, outline, error))
    return NULL;
  report_offsets(&reader);
  report_not_shown(&reader);
  report_missing_definitions(&reader);
  return skew_builder_finish(builder, error);
}
