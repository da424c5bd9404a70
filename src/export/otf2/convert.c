/* Makes an OTF2 archive from the model, for a trace that came in another format. Ids are the
 * model's indices, and every communicator holds all processes. */
#include "base/parallel.h"
#include "export/otf2/replay.h"

#include <glib/gi18n.h>
#include <string.h>

/* More than any record below takes, with its timestamp, beside its text or members. */
#define RECORD_SIZE 48
#define EVENTS_PER_REPORT 65536

enum {
  LOCATION_GROUP,
  RANK_GROUP
};

typedef struct {
  SkewOtf2Output output;
  guint64 *n_written; /* [location] */
} Converter;

/* How far each of a location's columns has been written. */
typedef struct {
  const SkewLocation *location;
  OTF2_EvtWriter *writer;
  guint32 world;       /* the communicator of messages that have none */
  guint32 *next_slice; /* [depth] */
  guint32 depth, send, receive, call;
} Cursor;

static void
leave_slices(Cursor *cursor, guint32 event, OTF2_TimeStamp time)
{
  for (; cursor->depth; cursor->next_slice[--cursor->depth]++) {
    const SkewSlice *slice =
        &cursor->location->levels.at[cursor->depth - 1].at[cursor->next_slice[cursor->depth - 1]];
    if (slice->end > event)
      break;
    OTF2_EvtWriter_Leave(cursor->writer, NULL, time, slice->region);
  }
}

static void
enter_slices(Cursor *cursor, guint32 event, OTF2_TimeStamp time)
{
  for (; cursor->depth < cursor->location->levels.len; cursor->depth++) {
    const SkewLevel *level = &cursor->location->levels.at[cursor->depth];
    guint32 next = cursor->next_slice[cursor->depth];
    if (next == level->len || level->at[next].begin > event)
      break;
    OTF2_EvtWriter_Enter(cursor->writer, NULL, time, level->at[next].region);
  }
}

typedef OTF2_ErrorCode EndpointWriter(OTF2_EvtWriter *, OTF2_AttributeList *, OTF2_TimeStamp,
                                      uint32_t, OTF2_CommRef, uint32_t, uint64_t);

static void
write_endpoint(Cursor *cursor, EndpointWriter *write, guint32 index, guint64 bytes,
               OTF2_TimeStamp time)
{
  const SkewRoute *route = &cursor->location->routes.at[index];
  write(cursor->writer, NULL, time, route->peer,
        route->communicator == SKEW_NONE ? cursor->world : route->communicator, route->tag,
        bytes == SKEW_UNKNOWN_BYTES ? 0 : bytes);
}

/* The model holds no sizes, and only a barrier orders without them. The other operations, whose
 * root is unknown, order nothing with none. */
static OTF2_CollectiveOp
get_operation(const SkewCall *call)
{
  if (call->role == (SKEW_ROLE_GIVES | SKEW_ROLE_WAITS))
    return OTF2_COLLECTIVE_OP_BARRIER;
  return call->operation == SKEW_OPERATION_SCATTER  ? OTF2_COLLECTIVE_OP_SCATTER
         : call->operation == SKEW_OPERATION_GATHER ? OTF2_COLLECTIVE_OP_GATHER
                                                    : OTF2_COLLECTIVE_OP_BCAST;
}

static void
write_event(const Converter *converter, Cursor *cursor, SkewEventRef event)
{
  const SkewWriting *writing = converter->output.writing;
  const SkewLocation *location = cursor->location;
  OTF2_TimeStamp time = skew_otf2_output_get_time(&converter->output, event.location, event.event);
  while (cursor->call < location->calls.len &&
         skew_call_is_numbered(&location->calls.at[cursor->call]))
    cursor->call++;

  const SkewCall *call =
      cursor->call < location->calls.len ? &location->calls.at[cursor->call] : NULL;

  if (call && call->exit == event.event) {
    OTF2_EvtWriter_MpiCollectiveEnd(cursor->writer, NULL, time, get_operation(call),
                                    call->communicator, OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    cursor->call++;
  }
  leave_slices(cursor, event.event, time);
  enter_slices(cursor, event.event, time);
  if (call && call->entry == event.event)
    OTF2_EvtWriter_MpiCollectiveBegin(cursor->writer, NULL, time);

  for (;
       cursor->send < location->sends.len && location->sends.at[cursor->send].event == event.event;
       cursor->send++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, cursor->send);
    write_endpoint(cursor, OTF2_EvtWriter_MpiSend, send.route, send.bytes, time);
  }
  if (cursor->receive < location->receives.len &&
      location->receives.at[cursor->receive].event == event.event) {
    SkewEndpoint receive = skew_endpoints_get(&location->receives, cursor->receive);
    guint32 message = writing->causality->pairing[event.location].of_receive[cursor->receive++];
    write_endpoint(
        cursor, OTF2_EvtWriter_MpiRecv, receive.route,
        message == SKEW_NONE
            ? receive.bytes
            : skew_message_get_envelope(&writing->causality->messages[message], writing->trace)
                  .received_bytes,
        time);
  }
  leave_slices(cursor, event.event, time);
}

static gboolean
write_location(guint32 index, gpointer data, GError **error)
{
  Converter *converter = data;
  const SkewWriting *writing = converter->output.writing;
  const SkewLocation *location = &writing->trace->locations.at[index];
  g_autofree guint32 *next_slice = g_new0(guint32, location->levels.len);
  gboolean running = TRUE;

  skew_otf2_watch_failures();
  g_autoptr(OTF2_Archive) archive = skew_otf2_output_follow(&converter->output);
  Cursor cursor = {location, OTF2_Archive_GetEvtWriter(archive, index),
                   writing->trace->communicators.len, next_slice};
  for (guint32 event = 0; running && event < location->kinds.len && !skew_otf2_get_failure();
       event++) {
    write_event(converter, &cursor, (SkewEventRef){index, event});
    if ((event + 1) % EVENTS_PER_REPORT == 0)
      running = skew_progress_advance(writing->progress, EVENTS_PER_REPORT, error);
  }
  if (cursor.writer)
    OTF2_EvtWriter_GetNumberOfEvents(cursor.writer, &converter->n_written[index]);
  OTF2_Archive_CloseEvtWriter(archive, cursor.writer);
  OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, index));
  return running && skew_otf2_output_check(&converter->output, error) &&
         skew_progress_advance(writing->progress, location->kinds.len % EVENTS_PER_REPORT, error);
}

typedef struct {
  OTF2_GlobalDefWriter *writer;
  OTF2_StringRef n_strings;
} Definitions;

static OTF2_StringRef
add_string(Definitions *definitions, const char *text)
{
  OTF2_GlobalDefWriter_WriteString(definitions->writer, definitions->n_strings, text);
  return definitions->n_strings++;
}

static void
define_system(const Converter *converter, Definitions *definitions)
{
  const SkewTrace *trace = converter->output.writing->trace;
  OTF2_GlobalDefWriter *writer = definitions->writer;
  OTF2_StringRef machine = add_string(definitions, "machine"),
                 node = add_string(definitions, "node");

  OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  for (guint32 i = 0; i < trace->hosts.len; i++)
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, i + 1,
                                             add_string(definitions, trace->hosts.at[i]), node, 0);
  for (guint32 i = 0; i < trace->processes.len; i++)
    OTF2_GlobalDefWriter_WriteLocationGroup(
        writer, i, add_string(definitions, trace->processes.at[i].name),
        OTF2_LOCATION_GROUP_TYPE_PROCESS, trace->processes.at[i].host + 1,
        OTF2_UNDEFINED_LOCATION_GROUP);
  for (guint32 i = 0; i < trace->locations.len; i++)
    OTF2_GlobalDefWriter_WriteLocation(
        writer, i, add_string(definitions, trace->locations.at[i].name),
        OTF2_LOCATION_TYPE_CPU_THREAD, converter->n_written[i], trace->locations.at[i].process);
}

static void
define_program(const SkewTrace *trace, Definitions *definitions)
{
  OTF2_GlobalDefWriter *writer = definitions->writer;
  OTF2_StringRef empty = add_string(definitions, "");
  guint32 n = trace->processes.len;
  g_autofree guint64 *members = g_new(guint64, n);

  for (guint32 i = 0; i < trace->regions.len; i++) {
    const SkewRegion *region = &trace->regions.at[i];
    OTF2_StringRef name = add_string(definitions, region->name);
    OTF2_RegionRole role =
        region->role == SKEW_REGION_IDLE ? OTF2_REGION_ROLE_ARTIFICIAL : OTF2_REGION_ROLE_FUNCTION;
    OTF2_GlobalDefWriter_WriteRegion(
        writer, i, name, name, empty, role,
        region->role == SKEW_REGION_WORK || region->role == SKEW_REGION_IDLE ? OTF2_PARADIGM_USER
                                                                             : OTF2_PARADIGM_MPI,
        OTF2_REGION_FLAG_NONE, empty, 0, 0);
  }

  for (guint32 i = 0; i < n; i++)
    members[i] = trace->processes.at[i].first_location;
  OTF2_GlobalDefWriter_WriteGroup(writer, LOCATION_GROUP, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                  OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, n, members);
  for (guint32 i = 0; i < n; i++)
    members[i] = i;
  OTF2_GlobalDefWriter_WriteGroup(writer, RANK_GROUP, empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                  OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, n, members);
  for (guint32 i = 0; i <= trace->communicators.len; i++) {
    const char *name =
        i < trace->communicators.len ? trace->communicators.at[i].name : "MPI_COMM_WORLD";
    OTF2_GlobalDefWriter_WriteComm(writer, i, add_string(definitions, name), RANK_GROUP,
                                   OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
  }
}

static gboolean
write_archive(Converter *converter, GError **error)
{
  const SkewTrace *trace = converter->output.writing->trace;
  if (!skew_parallel_for(trace->locations.len, write_location, converter, error))
    return FALSE;

  Definitions definitions = {OTF2_Archive_GetGlobalDefWriter(converter->output.archive)};
  OTF2_Archive_SetCreator(converter->output.archive, trace->creator);
  skew_otf2_output_write_clock(&converter->output, definitions.writer);
  define_system(converter, &definitions);
  define_program(trace, &definitions);
  return TRUE;
}

static gboolean
convert(const SkewWriting *writing, GError **error)
{
  const SkewTrace *trace = writing->trace;
  g_autofree guint64 *n_written = g_new0(guint64, trace->locations.len);
  Converter converter = {.n_written = n_written};
  SkewOtf2Sizes sizes = {.definition = trace->processes.len};
  guint64 n_left_out = 0, n_fields = 0, n_numbered = 0;

  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    sizes.event_file =
        MAX(sizes.event_file, ((guint64)location->kinds.len + location->sends.len) * RECORD_SIZE);
    sizes.definition_file += 3 * (RECORD_SIZE + strlen(location->name));
    n_left_out += location->tokens.len;
    n_fields += location->fields.len;
    SKEW_FOR_EACH (call, &location->calls)
      n_numbered += skew_call_is_numbered(call);
    for (guint32 event = 0; event < location->kinds.len; event++)
      n_left_out += location->kinds.at[event] == SKEW_EVENT_OTHER;
  }
  for (guint32 i = 0; i < trace->regions.len; i++) {
    sizes.definition = MAX(sizes.definition, strlen(trace->regions.at[i].name));
    sizes.definition_file += 2 * (RECORD_SIZE + strlen(trace->regions.at[i].name));
  }
  skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN, n_fields,
                   _("the fields of instants"));
  /* OTF2 matches collectives by their order on a process, which those of JSON do not keep to. */
  skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN, n_numbered,
                   _("the collectives and hand-overs of a JSON trace"));
  skew_writing_leave_out_io(writing);
  skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN, n_left_out,
                   _("tokens, and events that are neither a slice’s end nor communication"));

  return skew_otf2_output_open(&converter.output, writing, sizes, error) &&
         skew_otf2_output_close(&converter.output, write_archive(&converter, error), error);
}

static gboolean
write_otf2(const SkewWriting *writing, GError **error)
{
  return (g_str_equal(writing->trace->format, "otf2") ? skew_replay_otf2 : convert)(writing, error);
}

const SkewExportFormat skew_otf2_writer = {"otf2", N_("OTF2 archive"), write_otf2};
