/* Copies every definition under its own id, except for what the new times outdate. */
#include "base/index-map.h"
#include "export/otf2/replay.h"
#include "import/otf2/records.h"

typedef struct {
  const SkewOtf2Replay *replay;
  OTF2_GlobalDefWriter *writer;
  SkewIndexMap location_of_id;
  gboolean has_clock;
} Copying;

#define DEFINE_LOCAL_COPY(name, n, ...)                                                            \
  static OTF2_CallbackCode copy_local_##name(void *writer SKEW_OTF2_PARAMETERS_##n(__VA_ARGS__))   \
  {                                                                                                \
    return skew_otf2_go_on_after(OTF2_DefWriter_Write##name(writer SKEW_OTF2_ARGUMENTS_##n));      \
  }
SKEW_OTF2_DEFINITIONS(DEFINE_LOCAL_COPY)
DEFINE_LOCAL_COPY(MappingTable, 2, OTF2_MappingType, const OTF2_IdMap *)

#define DEFINE_GLOBAL_COPY(name, n, ...)                                                           \
  static OTF2_CallbackCode copy_##name(void *data SKEW_OTF2_PARAMETERS_##n(__VA_ARGS__))           \
  {                                                                                                \
    return skew_otf2_go_on_after(                                                                  \
        OTF2_GlobalDefWriter_Write##name(((Copying *)data)->writer SKEW_OTF2_ARGUMENTS_##n));      \
  }
SKEW_OTF2_DEFINITIONS(DEFINE_GLOBAL_COPY)
SKEW_OTF2_GLOBAL_DEFINITIONS(DEFINE_GLOBAL_COPY)

/* ClockOffset has no callback: the new times include it, and a reader would apply it again. */
void
skew_otf2_replay_local_definitions(const SkewOtf2Replay *replay, OTF2_Reader *reader,
                                   OTF2_Archive *archive, guint32 location)
{
  const SkewOtf2Part *part = &replay->source->parts[location];
  OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive, part->id);
  OTF2_DefReader *definitions =
      writer && part->n_definitions ? OTF2_Reader_GetDefReader(reader, part->id) : NULL;

  if (definitions) {
    OTF2_DefReaderCallbacks *callbacks = OTF2_DefReaderCallbacks_New();
    uint64_t n_read;
#define SET_LOCAL_COPY(name, n, ...)                                                               \
  OTF2_DefReaderCallbacks_Set##name##Callback(callbacks, copy_local_##name);
    SKEW_OTF2_DEFINITIONS(SET_LOCAL_COPY)
    OTF2_DefReaderCallbacks_SetMappingTableCallback(callbacks, copy_local_MappingTable);
    OTF2_Reader_RegisterDefCallbacks(reader, definitions, callbacks, writer);
    OTF2_DefReaderCallbacks_Delete(callbacks);
    OTF2_Reader_ReadLocalDefinitions(reader, definitions, part->n_definitions, &n_read);
    OTF2_Reader_CloseDefReader(reader, definitions);
  }
  OTF2_Archive_CloseDefWriter(archive, writer);
}

static OTF2_CallbackCode
update_clock(void *data, uint64_t ticks_per_second, uint64_t offset, uint64_t length,
             uint64_t realtime)
{
  Copying *copying = data;

  if (!copying->has_clock)
    skew_otf2_output_write_clock(&copying->replay->output, copying->writer);
  copying->has_clock = TRUE;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode
update_location(void *data, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                uint64_t n_events, OTF2_LocationGroupRef group)
{
  Copying *copying = data;
  guint32 location = skew_index_map_get(&copying->location_of_id, id, 0);
  return copy_Location(data, id, name, type,
                       location == SKEW_NONE ? 0 : copying->replay->n_written[location], group);
}

void
skew_otf2_replay_global_definitions(const SkewOtf2Replay *replay, OTF2_Reader *reader)
{
  Copying copying = {replay, OTF2_Archive_GetGlobalDefWriter(replay->output.archive)};
  OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
  if (!copying.writer || !definitions)
    return;

  OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
#define SET_GLOBAL_COPY(name, n, ...)                                                              \
  OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, copy_##name);
  SKEW_OTF2_DEFINITIONS(SET_GLOBAL_COPY)
  SKEW_OTF2_GLOBAL_DEFINITIONS(SET_GLOBAL_COPY)
  OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, update_clock);
  OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, update_location);
  OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, &copying);
  OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

  uint64_t n_read;
  for (guint32 i = 0; i < replay->source->n_parts; i++)
    *skew_index_map_insert(&copying.location_of_id, replay->source->parts[i].id, 0) = i;
  OTF2_Reader_ReadGlobalDefinitions(reader, definitions, replay->source->definitions.n_records,
                                    &n_read);
  if (!copying.has_clock)
    skew_otf2_output_write_clock(&replay->output, copying.writer);
  skew_index_map_clear(&copying.location_of_id);
}
