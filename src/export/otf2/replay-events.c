/* Copies a location's events with their attributes, and gives each its new time. */
#include "export/otf2/replay.h"
#include "import/otf2/records.h"

#define EVENTS_PER_REPORT 65536

#define EVENT_HEAD                                                                                 \
  OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,                   \
      OTF2_AttributeList *attributes

typedef struct {
  OTF2_EvtWriter *writer;
  const gint64 *original;
  SkewTimeCursor times;
  gint64 shift;
  guint32 next, n_events;
  guint32 n_unknown;
} Copying;

static inline OTF2_TimeStamp
take_time(Copying *copying)
{
  return skew_time_cursor_get(&copying->times, copying->next++) + copying->shift;
}

#define DEFINE_COPY(name, n, ...)                                                                  \
  static OTF2_CallbackCode copy_##name(EVENT_HEAD SKEW_OTF2_PARAMETERS_##n(__VA_ARGS__))           \
  {                                                                                                \
    Copying *copying = data;                                                                       \
    return skew_otf2_go_on_after(OTF2_EvtWriter_##name(                                            \
        copying->writer, attributes, take_time(copying) SKEW_OTF2_ARGUMENTS_##n));                 \
  }
SKEW_OTF2_EVENTS(DEFINE_COPY)

/* A flush keeps its length, but still ends by the next event if it did before. */
static OTF2_CallbackCode
move_flush(EVENT_HEAD, OTF2_TimeStamp stop)
{
  Copying *copying = data;
  guint32 i = copying->next;
  guint64 length = stop > time ? stop - time : 0;
  gint64 start = skew_time_cursor_get(&copying->times, i);

  if (i + 1 < copying->n_events &&
      (__int128)copying->original[i] + length <= copying->original[i + 1]) {
    guint64 room = skew_time_cursor_get(&copying->times, i + 1) - start;
    length = MIN(length, room);
  }
  return copy_BufferFlush(location, time, position, data, attributes,
                          start + copying->shift + length);
}

static OTF2_CallbackCode
skip_unknown(EVENT_HEAD)
{
  Copying *copying = data;
  copying->next++;
  copying->n_unknown++;
  return OTF2_CALLBACK_SUCCESS;
}

static void
set_callbacks(OTF2_EvtReader *events, Copying *copying)
{
  OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

#define SET_COPY(name, n, ...) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, copy_##name);
  SKEW_OTF2_EVENTS(SET_COPY)
  OTF2_EvtReaderCallbacks_SetBufferFlushCallback(callbacks, move_flush);
  OTF2_EvtReaderCallbacks_SetUnknownCallback(callbacks, skip_unknown);
  OTF2_EvtReader_SetCallbacks(events, callbacks, copying);
  OTF2_EvtReaderCallbacks_Delete(callbacks);
  /* The tables are copied too, so events keep the ids that they were written with. */
  OTF2_EvtReader_ApplyMappingTables(events, false);
}

gboolean
skew_otf2_replay_events(SkewOtf2Replay *replay, OTF2_Reader *reader, OTF2_Archive *archive,
                        guint32 location, GError **error)
{
  const SkewWriting *writing = replay->output.writing;
  OTF2_LocationRef id = replay->source->parts[location].id;
  Copying copying = {
      .writer = OTF2_Archive_GetEvtWriter(archive, id),
      .original = writing->trace->original->times[location],
      .times = skew_time_cursor(writing->timing, location),
      .shift = replay->output.shift,
      .n_events = writing->timing->n_events[location],
  };
  OTF2_EvtReader *events =
      copying.writer && copying.n_events ? OTF2_Reader_GetEvtReader(reader, id) : NULL;
  gboolean running = TRUE;

  if (events) {
    set_callbacks(events, &copying);
    OTF2_EvtReader_ApplyClockOffsets(events, replay->source->parts[location].n_definitions > 0);
  }
  while (events && running && copying.next < copying.n_events) {
    uint64_t wanted = MIN(copying.n_events - copying.next, EVENTS_PER_REPORT), n_read = 0;
    if (OTF2_EvtReader_ReadEvents(events, wanted, &n_read) != OTF2_SUCCESS || n_read < wanted)
      break;
    running = skew_progress_advance(writing->progress, n_read, error);
  }
  OTF2_Archive_CloseEvtWriter(archive, copying.writer);
  replay->n_written[location] = copying.next - copying.n_unknown;

  if (running && copying.next < copying.n_events && !skew_otf2_get_failure())
    return skew_fail_source_changed(writing->trace->anchor, error);
  return running;
}
