/* Writes the Trace Event JSON that Perfetto opens: slices, counters, and messages as flows. */
#include "base/text.h"
#include "export/writers.h"

#include <glib/gi18n.h>
#include <math.h>

#define BYTES_PER_WRITE (1 << 16)

typedef struct {
  const SkewWriting *writing;
  FILE *file;
  GString *out;
  gboolean any;
  GError *error; /* once it is set, nothing more is written */
} Writer;

static void
flush(Writer *writer)
{
  if (!writer->error && skew_writing_put(writer->writing, writer->file, writer->out->str,
                                         writer->out->len, &writer->error))
    skew_progress_advance(writer->writing->progress, 0, &writer->error);
  g_string_truncate(writer->out, 0);
}

/* Leaves the object open. Ids count from 1, because 0 is the kernel's idle task to Perfetto. */
static void
begin_event(Writer *writer, char phase, const char *name, guint32 location)
{
  if (writer->out->len > BYTES_PER_WRITE)
    flush(writer);
  g_string_append_printf(
      writer->out, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":", writer->any ? "," : "",
      phase, writer->writing->trace->locations.at[location].process + 1, location + 1);
  skew_text_append_json(writer->out, name);
  writer->any = TRUE;
}

static gint64
get_ns(const Writer *writer, guint32 location, guint32 event)
{
  const SkewTiming *timing = writer->writing->timing;
  return skew_trace_to_ns(writer->writing->trace,
                          skew_timing_get(timing, (SkewEventRef){location, event}) - timing->start);
}

static void
append_microseconds(Writer *writer, const char *key, gint64 ns)
{
  g_string_append_printf(writer->out, ",\"%s\":%" G_GINT64_FORMAT ".%03d", key, ns / 1000,
                         (int)(ns % 1000));
}

static void
write_name(Writer *writer, const char *kind, const char *name, guint32 location)
{
  begin_event(writer, 'M', kind, location);
  g_string_append(writer->out, ",\"args\":{\"name\":");
  skew_text_append_json(writer->out, name);
  g_string_append(writer->out, "}}");
}

static void
append_fields(Writer *writer, const SkewSlice *slice, guint32 index)
{
  const SkewTrace *trace = writer->writing->trace;
  const SkewLocation *location = &trace->locations.at[index];
  guint32 n_fields;
  const SkewField *fields = skew_slice_get_fields(slice, location, &n_fields);

  for (guint32 i = 0; i < n_fields; i++) {
    g_string_append(writer->out, i ? "," : ",\"args\":{");
    skew_text_append_json(writer->out, trace->labels.at[fields[i].label].name);
    g_string_append_c(writer->out, ':');
    skew_text_append_json(writer->out, location->field_values.at + fields[i].value);
  }
  g_string_append(writer->out, n_fields ? "}" : "");
}

static void
append_arguments(Writer *writer, const SkewSlice *slice, guint32 location)
{
  const SkewSliceArgs *arguments = &writer->writing->trace->locations.at[location].arguments;
  guint32 offset = skew_slice_args_find(arguments, slice->begin);
  if (offset == SKEW_NONE)
    return;
  g_auto(GStrv) members = skew_slice_args_dup_members(arguments, offset);
  g_autofree char *json = skew_slice_args_dup_json(arguments, offset);
  g_string_append_printf(writer->out, ",\"cat\":\"%s\",\"args\":%s", members[0], json);
}

static void
write_slice(Writer *writer, const char *name, guint32 location, SkewSlice slice)
{
  gint64 start = get_ns(writer, location, slice.begin),
         length = get_ns(writer, location, slice.end) - start;

  begin_event(writer, 'X', name, location);
  append_microseconds(writer, "ts", start);
  append_microseconds(writer, "dur", MAX(length, 0));
  append_fields(writer, &slice, location);
  append_arguments(writer, &slice, location);
  g_string_append_c(writer->out, '}');
}

static void
write_counter(Writer *writer, const char *name, guint32 location, guint32 event, double value)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  if (!isfinite(value))
    return;

  begin_event(writer, 'C', name, location);
  append_microseconds(writer, "ts", get_ns(writer, location, event));
  /* Counters belong to processes, so those of several threads need an id each. */
  if (writer->writing->trace->processes.at[writer->writing->trace->locations.at[location].process]
          .n_locations > 1)
    g_string_append_printf(writer->out, ",\"id\":%u", location + 1);
  g_string_append_printf(writer->out, ",\"args\":{\"value\":%s}}",
                         g_ascii_dtostr(number, sizeof number, value));
}

static void
write_location(Writer *writer, guint32 index, gint64 *n_tokens)
{
  const SkewTrace *trace = writer->writing->trace;
  const SkewLocation *location = &trace->locations.at[index];

  write_name(writer, "thread_name", location->name, index);
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    for (guint32 i = 0; i < level->len && !writer->error; i++)
      write_slice(writer, trace->regions.at[level->at[i].region].name, index, level->at[i]);
  }
  for (guint32 i = 0; i < location->samples.len && !writer->error; i++) {
    const SkewSample *sample = &location->samples.at[i];
    write_counter(writer, trace->counters.at[sample->counter].name, index, sample->event,
                  sample->value);
  }
  for (guint32 i = 0; i < location->tokens.len; i++)
    n_tokens[location->tokens.at[i].place] = 0;
  for (guint32 i = 0; i < location->tokens.len && !writer->error; i++) {
    const SkewToken *token = &location->tokens.at[i];
    write_counter(writer, trace->places.at[token->place], index, token->event,
                  n_tokens[token->place] += token->added ? 1 : -1);
  }
}

/* A flow joins two slices, and Perfetto points it away from the one that starts first. That would
 * be the call of a receiver that waited, so each end gets an empty slice of its own. */
static void
write_flow_end(Writer *writer, guint32 message, SkewEventRef event, gboolean is_send)
{
  const SkewCausality *causality = writer->writing->causality;
  SkewEnvelope envelope =
      skew_message_get_envelope(&causality->messages[message], writer->writing->trace);

  begin_event(writer, 'X', is_send ? "send" : "receive", event.location);
  append_microseconds(writer, "ts", get_ns(writer, event.location, event.event));
  g_string_append(writer->out, ",\"dur\":0}");
  begin_event(writer, is_send ? 's' : 'f',
              message < causality->n_ambiguous ? "ambiguous message" : "message", event.location);
  append_microseconds(writer, "ts", get_ns(writer, event.location, event.event));
  g_string_append_printf(
      writer->out,
      ",\"cat\":\"message\",\"id\":%u%s,\"args\":{\"tag\":%u,\"bytes\":%" G_GUINT64_FORMAT "}}",
      message + 1, is_send ? "" : ",\"bp\":\"e\"", envelope.tag,
      is_send ? envelope.sent_bytes : envelope.received_bytes);
}

/* These join two slices of which the cause starts first. */
static void
write_handover(Writer *writer, guint32 index)
{
  const SkewCausality *causality = writer->writing->causality;
  const SkewCollective *handover = &causality->collectives.at[index];
  const char *name = skew_operation_get_name(handover->operation);

  if (handover->n_members != 2 ||
      (handover->operation != SKEW_OPERATION_LAUNCH &&
       handover->operation != SKEW_OPERATION_ENQUEUE && handover->operation != SKEW_OPERATION_FLOW))
    return;
  for (guint32 i = 0; i < 2; i++) {
    const SkewMember *member = &causality->members.at[handover->first_member + i];
    gboolean is_cause = member->role & SKEW_ROLE_GIVES;
    begin_event(writer, is_cause ? 's' : 'f', name, member->location);
    append_microseconds(writer, "ts", get_ns(writer, member->location, member->entry));
    g_string_append_printf(writer->out, ",\"cat\":\"%s\",\"id\":%" G_GUINT64_FORMAT "%s}", name,
                           (guint64)causality->n_messages + index + 1,
                           is_cause ? "" : ",\"bp\":\"e\"");
  }
}

static gboolean
write_perfetto(const SkewWriting *writing, GError **error)
{
  const SkewTrace *trace = writing->trace;
  const SkewCausality *causality = writing->causality;
  g_autoptr(GString) out =
      g_string_new("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"correction\":");
  g_autofree gint64 *n_tokens = g_new(gint64, trace->places.len);
  Writer writer = {writing, skew_writing_open_file(writing, writing->path, error), out};
  if (!writer.file)
    return FALSE;

  skew_text_append_json(out, writing->correction ? writing->correction : "");
  if (writing->damage) {
    g_string_append(out, ",\"damage\":");
    skew_text_append_json(out, writing->damage);
  }
  g_string_append(out, "},\"traceEvents\":[");
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    g_autofree char *name =
        g_strdup_printf("%s (%s)", process->name, trace->hosts.at[process->host]);
    write_name(&writer, "process_name", name, process->first_location);
  }
  for (guint32 i = 0; i < trace->locations.len && !writer.error; i++) {
    write_location(&writer, i, n_tokens);
    skew_progress_advance(writing->progress, trace->locations.at[i].kinds.len, NULL);
  }
  for (guint32 i = 0; i < causality->n_messages && !writer.error; i++) {
    write_flow_end(&writer, i, causality->messages[i].send, TRUE);
    write_flow_end(&writer, i, causality->messages[i].receive, FALSE);
  }
  for (guint32 i = 0; i < causality->collectives.len && !writer.error; i++)
    write_handover(&writer, i);
  g_string_append(out, "\n]}\n");
  flush(&writer);

  skew_writing_leave_out_io(writing);
  skew_notices_add(
      writing->notices, SKEW_NOTICE_NOT_WRITTEN,
      causality->n_unmatched_sends + causality->n_unmatched_receives +
          skew_causality_count_collectives(causality) + trace->notices.count[SKEW_NOTICE_NOT_SHOWN],
      _("unmatched messages, the members of collectives, and records that are not drawn"));
  if (writer.error)
    g_propagate_error(error, writer.error);
  return skew_writing_close_file(writing, writer.file, !writer.error, error);
}

const SkewExportFormat skew_perfetto_writer = {"json", N_("JSON for Perfetto"), write_perfetto};
