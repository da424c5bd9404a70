/* Copies an archive's markers, and moves each along with the events that it points at. */
#include "export/otf2/replay.h"

#include <glib/gi18n.h>
#include <math.h>

/* A recorded clock offset, and its time once it is applied. */
typedef struct {
  __int128 time;
  gint64 offset;
} Offset;

typedef struct {
  gboolean is_read;
  SKEW_VECTOR(Offset) offsets;
} Clock;

typedef struct {
  const SkewOtf2Replay *replay;
  OTF2_MarkerWriter *writer;
  Clock *clocks;             /* [location]; NULL unless the trace was read without its offsets */
  SKEW_VECTOR(gint64) times; /* each marker's new start and end; G_MININT64 if another rank knows */
  guint32 n_written;
} Copying;

static OTF2_CallbackCode
add_offset(void *data, OTF2_TimeStamp time, int64_t offset, double deviation)
{
  skew_vector_push(&((Clock *)data)->offsets, (Offset){(__int128)time + offset, offset});
  return OTF2_CALLBACK_SUCCESS;
}

static void
read_clock(const SkewOtf2Replay *replay, guint32 location, Clock *clock)
{
  const SkewOtf2Part *part = &replay->source->parts[location];
  g_autoptr(OTF2_Reader) reader =
      part->n_definitions
          ? skew_otf2_open_reader(replay->output.writing->trace->anchor, part->id, NULL)
          : NULL;
  OTF2_DefReader *definitions = reader ? OTF2_Reader_GetDefReader(reader, part->id) : NULL;

  clock->is_read = TRUE;
  if (!definitions)
    return;

  OTF2_DefReaderCallbacks *callbacks = OTF2_DefReaderCallbacks_New();
  uint64_t n_read;
  OTF2_DefReaderCallbacks_SetClockOffsetCallback(callbacks, add_offset);
  OTF2_Reader_RegisterDefCallbacks(reader, definitions, callbacks, clock);
  OTF2_DefReaderCallbacks_Delete(callbacks);
  OTF2_Reader_ReadLocalDefinitions(reader, definitions, part->n_definitions, &n_read);
  OTF2_Reader_CloseDefReader(reader, definitions);
}

/* A marker's time includes the recorded offsets. This is the same instant on the location's
 * original timing, which may not. The library draws lines through the offsets, and ignores a single
 * one. */
static gint64
to_original(const Copying *copying, guint32 location, gint64 stamp)
{
  Clock *clock = copying->clocks ? &copying->clocks[location] : NULL;

  if (clock && !clock->is_read)
    read_clock(copying->replay, location, clock);
  if (!clock || clock->offsets.len < 2)
    return stamp;

  const Offset *from = clock->offsets.at;
  while (from + 2 < clock->offsets.at + clock->offsets.len && from[1].time < stamp)
    from++;
  double span = (double)(from[1].time - from->time),
         rise = (double)((__int128)from[1].offset - from->offset);
  double drift = span > 0 ? rint((double)(stamp - from->time) / span * rise) : 0;
  __int128 time = (__int128)stamp - from->offset -
                  (gint64)CLAMP(drift, (double)SKEW_TIME_MIN, (double)SKEW_TIME_MAX);
  return (gint64)CLAMP(time, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

static gboolean
is_in_scope(const SkewOtf2Part *part, OTF2_MarkerScope scope, guint64 id)
{
  return (scope == OTF2_MARKER_SCOPE_LOCATION && part->id == id) ||
         (scope == OTF2_MARKER_SCOPE_LOCATION_GROUP && part->group == id) ||
         (scope == OTF2_MARKER_SCOPE_SYSTEM_TREE_NODE && part->node == id);
}

/* A location in the marker's scope; for a wider scope, the one that the correction moved least. */
static guint32
choose_location(const SkewOtf2Replay *replay, OTF2_MarkerScope scope, guint64 id)
{
  const SkewWriting *writing = replay->output.writing;
  guint32 chosen = SKEW_NONE;
  gint64 least = G_MAXINT64;

  for (guint32 i = 0; i < replay->source->n_parts; i++) {
    if (!writing->timing->n_events[i])
      continue;
    if (is_in_scope(&replay->source->parts[i], scope, id))
      return i;
    gint64 moved = ABS(skew_timing_get(writing->timing, (SkewEventRef){i}) -
                       writing->trace->original->times[i][0]);
    if (moved < least) {
      least = moved;
      chosen = i;
    }
  }
  return chosen;
}

static OTF2_TimeStamp
move_time(const Copying *copying, guint32 location, OTF2_TimeStamp stamp)
{
  if (location == SKEW_NONE || stamp >= (guint64)SKEW_TIME_MAX)
    return stamp;

  const SkewOtf2Replay *replay = copying->replay;
  gint64 moved = skew_writing_move_instant(replay->output.writing, location,
                                           to_original(copying, location, (gint64)stamp));
  return MAX((__int128)moved + replay->output.shift, 0);
}

static OTF2_CallbackCode
copy_definition(void *data, OTF2_MarkerRef id, const char *group, const char *category,
                OTF2_MarkerSeverity severity)
{
  return skew_otf2_go_on_after(
      OTF2_MarkerWriter_WriteDefMarker(((Copying *)data)->writer, id, group, category, severity));
}

static OTF2_CallbackCode
move_marker(void *data, OTF2_TimeStamp time, OTF2_TimeStamp duration, OTF2_MarkerRef id,
            OTF2_MarkerScope scope, uint64_t scope_id, const char *text)
{
  Copying *copying = data;
  guint32 location = choose_location(copying->replay, scope, scope_id);
  gboolean is_known =
      location == SKEW_NONE ||
      skew_subdomain_owns(copying->replay->output.writing->trace->subdomain, location);

  skew_vector_push(&copying->times,
                   is_known ? (gint64)move_time(copying, location, time) : G_MININT64);
  skew_vector_push(&copying->times,
                   is_known ? (gint64)move_time(copying, location, time + duration) : G_MININT64);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
copy_marker(void *data, OTF2_TimeStamp time, OTF2_TimeStamp duration, OTF2_MarkerRef id,
            OTF2_MarkerScope scope, uint64_t scope_id, const char *text)
{
  Copying *copying = data;
  if (copying->n_written == copying->times.len)
    return OTF2_CALLBACK_INTERRUPT;
  OTF2_TimeStamp start = copying->times.at[copying->n_written++],
                 end = copying->times.at[copying->n_written++];
  return skew_otf2_go_on_after(OTF2_MarkerWriter_WriteMarker(
      copying->writer, start, MAX(end, start) - start, id, scope, scope_id, text));
}

/* Moves them, or copies them once there is a writer. Returns how many records are damaged. */
static guint64
read_markers(Copying *copying, OTF2_Reader *reader, guint64 n_records)
{
  OTF2_MarkerReader *markers = OTF2_Reader_GetMarkerReader(reader);
  uint64_t n_read = 0;

  if (!markers)
    return 0;
  OTF2_MarkerReaderCallbacks *callbacks = OTF2_MarkerReaderCallbacks_New();
  if (copying->writer)
    OTF2_MarkerReaderCallbacks_SetDefMarkerCallback(callbacks, copy_definition);
  OTF2_MarkerReaderCallbacks_SetMarkerCallback(callbacks,
                                               copying->writer ? copy_marker : move_marker);
  OTF2_Reader_RegisterMarkerCallbacks(reader, markers, callbacks, copying);
  OTF2_MarkerReaderCallbacks_Delete(callbacks);
  gboolean is_damaged =
      OTF2_Reader_ReadMarkers(reader, markers, n_records, &n_read) == OTF2_ERROR_INVALID_DATA;
  OTF2_Reader_CloseMarkerReader(reader, markers);
  if (is_damaged)
    skew_otf2_watch_failures();
  return is_damaged ? n_records - n_read : 0;
}

void
skew_otf2_replay_markers(const SkewOtf2Replay *replay, OTF2_Reader *reader)
{
  const SkewWriting *writing = replay->output.writing;
  g_autofree char *path = skew_otf2_dup_path(writing->trace->anchor, ".marker");
  SkewExchange *exchange = skew_trace_get_exchange(writing->trace);
  Copying copying = {replay};
  SkewOtf2Scan scan;

  if (writing->trace->notices.count[SKEW_NOTICE_OFFSETS_IGNORED])
    copying.clocks = g_new0(Clock, replay->source->n_parts);
  gboolean has_any =
      skew_otf2_scan_file(path, SKEW_OTF2_MARKER_FILE, replay->source->definition_chunk_size,
                          G_MAXUINT64, &scan, NULL) &&
      scan.n_records;
  if (has_any)
    read_markers(&copying, reader, scan.n_records);
  copying.times.len = -skew_exchange_max(exchange, -(gint64)copying.times.len);
  skew_exchange_reduce(exchange, copying.times.at, copying.times.len, SKEW_REDUCE_MAX);
  if (has_any && replay->output.archive &&
      (copying.writer = OTF2_Archive_GetMarkerWriter(replay->output.archive))) {
    skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN,
                     read_markers(&copying, reader, scan.n_records), _("damaged markers"));
    OTF2_Archive_CloseMarkerWriter(replay->output.archive, copying.writer);
  }
  g_free(copying.times.at);
  for (guint32 i = 0; copying.clocks && i < replay->source->n_parts; i++)
    g_free(copying.clocks[i].offsets.at);
  g_free(copying.clocks);
}
