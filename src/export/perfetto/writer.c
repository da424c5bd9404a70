/* Writes the Trace Event JSON that Perfetto opens: slices, counters, and messages as flows. */
#include "base/parallel.h"
#include "base/text.h"
#include "export/writers.h"

#include <glib/gi18n.h>
#include <math.h>

#define BYTES_PER_WRITE (1 << 20)
#define ITEMS_PER_PIECE 2048
#define TS ",\"ts\":"

typedef struct Writer Writer;

/* A stretch of the file, which holds a range of the items of one list. */
typedef struct {
  void (*write)(Writer *writer, guint32 item);
  guint32 location, depth;
  guint32 first, end;
} Piece;

/* The pieces are made on every core, and take turns at the file. */
typedef struct {
  const SkewWriting *writing;
  FILE *file;
  SKEW_VECTOR(Piece) pieces;
  GMutex lock;
  GCond has_passed;
  guint32 turn;
} Output;

struct Writer {
  const SkewWriting *writing;
  Output *output;
  const Piece *piece;
  GString *out;
  GError *error; /* once it is set, nothing more is written */
};

static void
flush(Writer *writer)
{
  Output *output = writer->output;

  g_mutex_lock(&output->lock);
  while (&output->pieces.at[output->turn] != writer->piece)
    g_cond_wait(&output->has_passed, &output->lock);
  g_mutex_unlock(&output->lock);
  if (!writer->error && skew_writing_put(writer->writing, output->file, writer->out->str,
                                         writer->out->len, &writer->error))
    skew_progress_advance(writer->writing->progress, 0, &writer->error);
  g_string_truncate(writer->out, 0);
}

static inline GString *
append(Writer *writer, const char *text)
{
  return skew_text_append(writer->out, text, strlen(text));
}

/* `key` has its punctuation. */
static inline void
append_number(Writer *writer, const char *key, guint64 number)
{
  skew_text_append_number(append(writer, key), number);
}

/* Leaves the object open. Ids count from 1, because 0 is the kernel's idle task to Perfetto. */
static void
begin_event(Writer *writer, char phase, const char *name, guint32 location)
{
  if (writer->out->len > BYTES_PER_WRITE)
    flush(writer);
  gboolean is_first = writer->piece == writer->output->pieces.at;
  append(writer, is_first ? "\n{\"ph\":\"" : ",\n{\"ph\":\"");
  g_string_append_c(writer->out, phase);
  append_number(writer, "\",\"pid\":", writer->writing->trace->locations.at[location].process + 1);
  append_number(writer, ",\"tid\":", location + 1);
  skew_text_append_json(append(writer, ",\"name\":"), name);
}

static gint64
get_ns(const Writer *writer, guint32 location, guint32 event)
{
  const SkewTiming *timing = writer->writing->timing;
  return skew_trace_to_ns(writer->writing->trace,
                          skew_timing_get(timing, (SkewEventRef){location, event}) - timing->start);
}

static inline void
append_microseconds(Writer *writer, const char *key, gint64 ns)
{
  skew_text_append_thousandths(append(writer, key), ns);
}

static void
write_name(Writer *writer, const char *kind, const char *name, guint32 location)
{
  begin_event(writer, 'M', kind, location);
  append(writer, ",\"args\":{\"name\":");
  skew_text_append_json(writer->out, name);
  append(writer, "}}");
}

static void
write_process_name(Writer *writer, guint32 index)
{
  const SkewTrace *trace = writer->writing->trace;
  const SkewProcess *process = &trace->processes.at[index];
  g_autofree char *name = g_strdup_printf("%s (%s)", process->name, trace->hosts.at[process->host]);

  write_name(writer, "process_name", name, process->first_location);
}

static void
write_thread_name(Writer *writer, guint32 index)
{
  write_name(writer, "thread_name", writer->writing->trace->locations.at[index].name, index);
}

static void
append_fields(Writer *writer, const SkewSlice *slice, guint32 index)
{
  const SkewTrace *trace = writer->writing->trace;
  const SkewLocation *location = &trace->locations.at[index];
  guint32 n_fields;
  const SkewField *fields = skew_slice_get_fields(slice, location, &n_fields);

  for (guint32 i = 0; i < n_fields; i++) {
    append(writer, i ? "," : ",\"args\":{");
    skew_text_append_json(writer->out, trace->labels.at[fields[i].label].name);
    g_string_append_c(writer->out, ':');
    skew_text_append_json(writer->out, location->field_values.at + fields[i].value);
  }
  append(writer, n_fields ? "}" : "");
}

static void
append_arguments(Writer *writer, const SkewSlice *slice, guint32 location)
{
  const SkewSliceArgs *arguments = &writer->writing->trace->locations.at[location].arguments;
  guint32 offset = skew_slice_args_find(arguments, slice->begin);
  if (offset == SKEW_NONE)
    return;
  skew_slice_args_append_category(arguments, offset, append(writer, ",\"cat\":"));
  skew_slice_args_append_json(arguments, offset, append(writer, ",\"args\":"));
}

static void
write_slice(Writer *writer, guint32 index)
{
  const SkewTrace *trace = writer->writing->trace;
  guint32 location = writer->piece->location;
  SkewSlice slice = trace->locations.at[location].levels.at[writer->piece->depth].at[index];
  gint64 start = get_ns(writer, location, slice.begin),
         length = get_ns(writer, location, slice.end) - start;

  begin_event(writer, 'X', trace->regions.at[slice.region].name, location);
  append_microseconds(writer, TS, start);
  append_microseconds(writer, ",\"dur\":", MAX(length, 0));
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
  append_microseconds(writer, TS, get_ns(writer, location, event));
  /* Counters belong to processes, so those of several threads need an id each. */
  if (writer->writing->trace->processes.at[writer->writing->trace->locations.at[location].process]
          .n_locations > 1)
    g_string_append_printf(writer->out, ",\"id\":%u", location + 1);
  g_string_append_printf(writer->out, ",\"args\":{\"value\":%s}}",
                         g_ascii_dtostr(number, sizeof number, value));
}

static void
write_sample(Writer *writer, guint32 index)
{
  const SkewTrace *trace = writer->writing->trace;
  const SkewSample *sample = &trace->locations.at[writer->piece->location].samples.at[index];

  write_counter(writer, trace->counters.at[sample->counter].name, writer->piece->location,
                sample->event, sample->value);
}

/* A location's are one item, as each count follows from the last. */
static void
write_tokens(Writer *writer, guint32 location)
{
  const SkewTrace *trace = writer->writing->trace;
  g_autofree gint64 *n_tokens = g_new0(gint64, trace->places.len);

  SKEW_FOR_EACH (token, &trace->locations.at[location].tokens)
    if (!writer->error)
      write_counter(writer, trace->places.at[token->place], location, token->event,
                    n_tokens[token->place] += token->added ? 1 : -1);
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
  append_microseconds(writer, TS, get_ns(writer, event.location, event.event));
  append(writer, ",\"dur\":0}");
  begin_event(writer, is_send ? 's' : 'f',
              message < causality->n_ambiguous ? "ambiguous message" : "message", event.location);
  append_microseconds(writer, TS, get_ns(writer, event.location, event.event));
  g_string_append_printf(
      writer->out,
      ",\"cat\":\"message\",\"id\":%u%s,\"args\":{\"tag\":%u,\"bytes\":%" G_GUINT64_FORMAT "}}",
      message + 1, is_send ? "" : ",\"bp\":\"e\"", envelope.tag,
      is_send ? envelope.sent_bytes : envelope.received_bytes);
}

static void
write_message(Writer *writer, guint32 index)
{
  const SkewMessage *message = &writer->writing->causality->messages[index];
  write_flow_end(writer, index, message->send, TRUE);
  write_flow_end(writer, index, message->receive, FALSE);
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
    append_microseconds(writer, TS, get_ns(writer, member->location, member->entry));
    skew_text_append_json(append(writer, ",\"cat\":"), name);
    append_number(writer, ",\"id\":", (guint64)causality->n_messages + index + 1);
    append(writer, is_cause ? "}" : ",\"bp\":\"e\"}");
  }
}

static gboolean
write_piece(guint32 index, gpointer data, GError **error)
{
  Output *output = data;
  g_autoptr(GString) out = g_string_new(NULL);
  Writer writer = {output->writing, output, &output->pieces.at[index], out};

  for (guint32 item = writer.piece->first; item < writer.piece->end; item++)
    writer.piece->write(&writer, item);
  flush(&writer);
  g_mutex_lock(&output->lock);
  output->turn++;
  g_cond_broadcast(&output->has_passed);
  g_mutex_unlock(&output->lock);
  if (!writer.error)
    return skew_progress_advance(output->writing->progress, 1, error);
  g_propagate_error(error, writer.error);
  return FALSE;
}

static void
add_pieces(Output *output, Piece all)
{
  for (Piece piece = all; piece.first < all.end; piece.first = piece.end) {
    piece.end = piece.first + MIN(all.end - piece.first, ITEMS_PER_PIECE);
    skew_vector_push(&output->pieces, piece);
  }
}

/* The first holds a single event, which alone follows no comma. */
static void
list_pieces(Output *output)
{
  const SkewTrace *trace = output->writing->trace;
  const SkewCausality *causality = output->writing->causality;

  add_pieces(output, (Piece){write_process_name, .end = MIN(trace->processes.len, 1)});
  add_pieces(output, (Piece){write_process_name, .first = 1, .end = trace->processes.len});
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    add_pieces(output, (Piece){write_thread_name, .first = i, .end = i + 1});
    for (guint32 depth = 0; depth < location->levels.len; depth++)
      add_pieces(output, (Piece){write_slice, i, depth, .end = location->levels.at[depth].len});
    add_pieces(output, (Piece){write_sample, i, .end = location->samples.len});
    add_pieces(output, (Piece){write_tokens, .first = i, .end = i + (location->tokens.len > 0)});
  }
  add_pieces(output, (Piece){write_message, .end = causality->n_messages});
  add_pieces(output, (Piece){write_handover, .end = causality->collectives.len});
}

static gboolean
write_perfetto(const SkewWriting *writing, GError **error)
{
  static const char tail[] = "\n]}\n";
  const SkewTrace *trace = writing->trace;
  const SkewCausality *causality = writing->causality;
  g_autoptr(GString) head =
      g_string_new("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"correction\":");
  Output output = {writing, skew_writing_open_file(writing, writing->path, error)};
  if (!output.file)
    return FALSE;

  skew_text_append_json(head, writing->correction ? writing->correction : "");
  if (writing->damage)
    skew_text_append_json(g_string_append(head, ",\"damage\":"), writing->damage);
  g_string_append(head, "},\"traceEvents\":[");
  list_pieces(&output);
  skew_progress_begin(writing->progress, _("Writing the trace"), output.pieces.len);
  g_mutex_init(&output.lock);
  g_cond_init(&output.has_passed);
  gboolean is_written = skew_writing_put(writing, output.file, head->str, head->len, error) &&
                        skew_parallel_for(output.pieces.len, write_piece, &output, error) &&
                        skew_writing_put(writing, output.file, tail, sizeof tail - 1, error);
  g_cond_clear(&output.has_passed);
  g_mutex_clear(&output.lock);
  g_free(output.pieces.at);

  skew_writing_leave_out_io(writing);
  skew_notices_add(
      writing->notices, SKEW_NOTICE_NOT_WRITTEN,
      causality->n_unmatched_sends + causality->n_unmatched_receives +
          skew_causality_count_collectives(causality) + trace->notices.count[SKEW_NOTICE_NOT_SHOWN],
      _("unmatched messages, the members of collectives, and records that are not drawn"));
  return skew_writing_close_file(writing, output.file, is_written, error);
}

const SkewExportFormat skew_perfetto_writer = {"json", N_("JSON for Perfetto"), write_perfetto};
