#include "export/otf2/replay.h"

#include "base/input-file.h"
#include "base/parallel.h"
#include "base/spill.h"

#include <glib/gi18n.h>

/* Events that shared a timestamp may each get one. */
#define TIMESTAMP_SIZE 9
#define BLOCK_SIZE (128 << 10)

/* The library would trust whatever is there now. */
static gboolean
require_unchanged(const char *path, const SkewOtf2Scan *loaded, GError **error)
{
  if (!loaded->n_records)
    return TRUE;
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, error);
  if (!file)
    return FALSE;

  g_autofree guint8 *block = g_malloc(MIN(loaded->length, BLOCK_SIZE));
  guint64 checksum = 0;
  for (guint64 at = 0; at < loaded->length && file->size >= loaded->length; at += BLOCK_SIZE) {
    gsize n = MIN(loaded->length - at, BLOCK_SIZE);
    if (!skew_input_file_read(file, at, block, n, error))
      return FALSE;
    checksum = skew_checksum(checksum, block, n);
  }
  return (file->size >= loaded->length && checksum == loaded->checksum) ||
         skew_fail_source_changed(path, error);
}

/* The copy of a location that was written a turn before has reached the disk by now. */
static void
uncache_copies(const SkewOtf2Replay *replay, guint32 location)
{
  guint32 earlier = location - MIN(location, 2 * skew_parallel_count_threads());

  for (int i = 0; i < 2; i++) {
    g_autofree char *path = skew_otf2_dup_local_path(
        replay->output.writing->path, replay->source->parts[i ? earlier : location].id, "evt");
    skew_spill_uncache(path);
  }
}

static gboolean
replay_location(guint32 location, gpointer data, GError **error)
{
  SkewOtf2Replay *replay = data;
  const SkewOtf2Source *source = replay->source;
  const SkewOtf2Part *part = &source->parts[location];
  const char *anchor = replay->output.writing->trace->anchor;
  g_autofree char *definitions = skew_otf2_dup_local_path(anchor, part->id, "def");
  g_autofree char *events = skew_otf2_dup_local_path(anchor, part->id, "evt");

  if (!skew_subdomain_owns(replay->output.writing->trace->subdomain, location))
    return TRUE;
  if (!require_unchanged(definitions, &part->definitions, error) ||
      !require_unchanged(events, &part->events, error))
    return FALSE;
  g_autoptr(OTF2_Reader) reader = skew_otf2_open_reader(anchor, part->id, error);
  if (!reader)
    return FALSE;

  g_autoptr(OTF2_Archive) archive = skew_otf2_output_follow(&replay->output);
  skew_otf2_replay_local_definitions(replay, reader, archive, location);
  if (!skew_otf2_output_check(&replay->output, error) ||
      !skew_otf2_replay_events(replay, reader, archive, location, error))
    return FALSE;
  skew_spill_uncache(events);
  uncache_copies(replay, location);
  if (replay->frees_times) {
    const SkewWriting *writing = replay->output.writing;
    g_clear_pointer(&writing->trace->original->times[location], g_free);
    if (writing->timing->times)
      g_clear_pointer(&writing->timing->times[location], g_free);
  }
  return skew_otf2_output_check(&replay->output, error);
}

static void
copy_text(OTF2_Reader *reader, OTF2_ErrorCode (*get)(OTF2_Reader *, char **), OTF2_Archive *archive,
          OTF2_ErrorCode (*set)(OTF2_Archive *, const char *))
{
  char *text = NULL;
  if (get(reader, &text) == OTF2_SUCCESS && text)
    set(archive, text);
  free(text);
}

static void
replay_anchor(const SkewOtf2Replay *replay, OTF2_Reader *reader)
{
  OTF2_Archive *archive = replay->output.archive;
  uint32_t n_properties = 0, n_snapshots = 0, n_thumbnails = 0;
  char **names = NULL;

  copy_text(reader, OTF2_Reader_GetMachineName, archive, OTF2_Archive_SetMachineName);
  copy_text(reader, OTF2_Reader_GetCreator, archive, OTF2_Archive_SetCreator);
  copy_text(reader, OTF2_Reader_GetDescription, archive, OTF2_Archive_SetDescription);

  OTF2_Reader_GetPropertyNames(reader, &n_properties, &names);
  for (uint32_t i = 0; i < n_properties; i++) {
    char *value = NULL;
    if (OTF2_Reader_GetProperty(reader, names[i], &value) == OTF2_SUCCESS)
      OTF2_Archive_SetProperty(archive, names[i], value, true);
    free(value);
  }
  free(names);

  OTF2_Reader_GetNumberOfSnapshots(reader, &n_snapshots);
  OTF2_Reader_GetNumberOfThumbnails(reader, &n_thumbnails);
  skew_notices_add(replay->output.writing->notices, SKEW_NOTICE_NOT_WRITTEN,
                   (guint64)n_snapshots + n_thumbnails,
                   _("snapshots and thumbnails, which otf2-snapshots makes again"));
}

static gboolean
replay_archive(SkewOtf2Replay *replay, GError **error)
{
  const SkewWriting *writing = replay->output.writing;
  g_autofree char *definitions = skew_otf2_dup_path(writing->trace->anchor, ".def");

  SkewExchange *exchange = skew_trace_get_exchange(writing->trace);
  gboolean is_replayed = skew_otf2_scan_anchor(writing->trace->anchor, error) &&
                         require_unchanged(definitions, &replay->source->definitions, error) &&
                         skew_parallel_for(replay->source->n_parts, replay_location, replay, error);
  g_autoptr(OTF2_Reader) reader =
      is_replayed ? skew_otf2_open_reader(writing->trace->anchor, OTF2_UNDEFINED_LOCATION, error)
                  : NULL;

  if (!skew_exchange_agree(exchange, reader != NULL, error))
    return FALSE;
  skew_exchange_reduce(exchange, (gint64 *)replay->n_written, replay->source->n_parts,
                       SKEW_REDUCE_SUM);
  /* Markers come first, as a damaged one is survived by forgetting the library's failures. */
  skew_otf2_replay_markers(replay, reader);
  if (!skew_exchange_is_first(exchange))
    return TRUE;
  skew_otf2_replay_global_definitions(replay, reader);
  replay_anchor(replay, reader);
  skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN,
                   writing->trace->notices.count[SKEW_NOTICE_UNKNOWN_RECORD],
                   _("records of an unknown kind"));
  return TRUE;
}

gboolean
skew_replay_otf2(const SkewWriting *writing, GError **error)
{
  const SkewOtf2Source *source = writing->trace->source;
  g_autofree guint64 *n_written = g_new0(guint64, source->n_parts);
  g_autofree char *markers = skew_otf2_dup_path(writing->trace->anchor, ".marker");
  SkewOtf2Replay replay = {.source = source, .n_written = n_written};
  SkewOtf2Scan scan;

  skew_otf2_scan_file(markers, SKEW_OTF2_MARKER_FILE, source->definition_chunk_size, G_MAXUINT64,
                      &scan, NULL);
  /* Markers move with the events that they point at. */
  replay.frees_times = writing->trace->is_lean && !scan.n_records;
  if (replay.frees_times)
    skew_spill_wind_down();
  /* Definitions from older versions gain fields. */
  SkewOtf2Sizes sizes = {.definition_file = 2 * MAX(source->definitions.length, scan.length),
                         .definition =
                             MAX(source->definitions.largest_record, scan.largest_record)};
  for (guint32 i = 0; i < source->n_parts; i++) {
    const SkewOtf2Part *part = &source->parts[i];
    sizes.event_file =
        MAX(sizes.event_file, part->events.length + TIMESTAMP_SIZE * part->events.n_records);
    sizes.event = MAX(sizes.event, part->events.largest_record);
    sizes.definition_file = MAX(sizes.definition_file, 2 * part->definitions.length);
    sizes.definition = MAX(sizes.definition, part->definitions.largest_record);
  }
  skew_exchange_reduce(skew_trace_get_exchange(writing->trace), (gint64 *)&sizes,
                       sizeof sizes / sizeof(gint64), SKEW_REDUCE_MAX);
  return skew_otf2_output_open(&replay.output, writing, sizes, error) &&
         skew_otf2_output_close(&replay.output, replay_archive(&replay, error), error);
}
