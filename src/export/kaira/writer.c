/* Writes .kth with .ktt files, and .kst, by reading the source's streams again and replacing their
 * times. */
#include "base/input-file.h"
#include "base/parallel.h"
#include "export/writers.h"
#include "import/kaira/source.h"
#include "import/kaira/stream.h"

#include <glib/gi18n.h>

typedef struct {
  const SkewWriting *writing;
  const SkewKairaSource *source;
  gboolean one_origin; /* as a .kst has */
  gint64 shift;        /* added to every time */
} Writer;

/* A stream that is ready to write. */
typedef struct {
  GString *header;
  guint8 *data;
  gsize records_start, length;
} Stream;

static void
clear_stream(Stream *stream)
{
  if (stream->header)
    g_string_free(stream->header, TRUE);
  g_free(stream->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, clear_stream)

static void
append_pair(GString *header, const char *key, const char *value)
{
  g_string_append_len(header, key, strlen(key) + 1);
  g_string_append_len(header, value, strlen(value) + 1);
}

/* What the times of a stream count from: its own `inittime`, unless an event now lies before that.
 */
static gint64
choose_origin(const Writer *writer, guint32 location)
{
  const SkewTiming *timing = writer->writing->timing;
  if (writer->one_origin)
    return 0;

  gint64 origin = MIN(writer->source->parts[location].inittime, (guint64)SKEW_TIME_MAX);
  return timing->n_events[location]
             ? MIN(origin, timing->summaries[location].earliest + writer->shift)
             : origin;
}

static GString *
new_header(const Writer *writer, guint32 location, SkewKairaStream *old, gint64 origin)
{
  GString *header = g_string_new(NULL);
  g_autofree char *inittime = g_strdup_printf("%" G_GINT64_FORMAT, origin);
  const char *key, *value;

  /* Without an inittime the origin is 0, which choose_origin() keeps. */
  while (skew_kaira_stream_next_pair(old, &key, &value) && (*key || *value))
    if (!g_str_equal(key, SKEW_KAIRA_CORRECTION_KEY) && !g_str_equal(key, SKEW_KAIRA_DAMAGE_KEY))
      append_pair(header, key, g_str_equal(key, "inittime") ? inittime : value);
  if (!header->len)
    append_pair(header, "KairaThreadTrace", "1");
  if (writer->writing->correction)
    append_pair(header, SKEW_KAIRA_CORRECTION_KEY, writer->writing->correction);
  if (writer->writing->damage && location == 0)
    append_pair(header, SKEW_KAIRA_DAMAGE_KEY, writer->writing->damage);
  append_pair(header, "", "");
  return header;
}

static gboolean
reread_part(const SkewKairaPart *part, Stream *stream, GError **error)
{
  g_autoptr(SkewInputFile) file = skew_input_file_open(part->path, error);
  if (!file)
    return FALSE;

  if (file->size >= part->offset + part->length) {
    GBytes *bytes = skew_input_file_read_bytes(file, part->offset, part->length, error);
    if (!bytes)
      return FALSE;
    stream->data = g_bytes_unref_to_data(bytes, &stream->length);
    if (skew_checksum(0, stream->data, stream->length) == part->checksum)
      return TRUE;
  }
  skew_fail_source_changed(part->path, error);
  return FALSE;
}

static gboolean
prepare_stream(const Writer *writer, guint32 location, Stream *stream, GError **error)
{
  const SkewKairaPart *part = &writer->source->parts[location];

  if (part->length && !reread_part(part, stream, error))
    return FALSE;

  SkewKairaStream old = {stream->data, stream->length, 0, writer->source->pointer_size};
  const SkewTiming *timing = writer->writing->timing;
  gint64 origin = choose_origin(writer, location);
  SkewTimeCursor times = skew_time_cursor(timing, location);
  SkewKairaRecord record;

  stream->header = new_header(writer, location, &old, origin);
  stream->records_start = old.at;
  for (guint32 event = 0;
       event < timing->n_events[location] && skew_kaira_stream_next_record(&old, &record);) {
    if (record.timed) {
      guint64 time = GUINT64_TO_LE(skew_time_cursor_get(&times, event) + writer->shift - origin);
      memcpy((guint8 *)record.fields, &time, sizeof time);
      event++;
    }
  }
  return TRUE;
}

static gboolean
put_stream(const Writer *writer, guint32 location, FILE *file, GError **error)
{
  const SkewWriting *writing = writer->writing;
  g_auto(Stream) stream = {0};

  return prepare_stream(writer, location, &stream, error) &&
         skew_writing_put(writing, file, stream.header->str, stream.header->len, error) &&
         (!stream.data || skew_writing_put(writing, file, stream.data + stream.records_start,
                                           stream.length - stream.records_start, error)) &&
         skew_progress_advance(writing->progress, writing->timing->n_events[location], error);
}

static gboolean
put_bytes(const SkewWriting *writing, FILE *file, GBytes *bytes, GError **error)
{
  return skew_writing_put(writing, file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                          error);
}

static gboolean
write_ktt(guint32 location, gpointer data, GError **error)
{
  const Writer *writer = data;
  guint32 n_threads = writer->source->n_threads;
  g_autofree char *path =
      skew_kaira_dup_stream_path(writer->writing->path, location / n_threads, location % n_threads);
  FILE *file = skew_writing_open_file(writer->writing, path, error);

  return file && skew_writing_close_file(writer->writing, file,
                                         put_stream(writer, location, file, error), error);
}

static gboolean
put_anchor(const Writer *writer, FILE *file, GError **error)
{
  const SkewKairaSource *source = writer->source;
  if (source->anchor)
    return put_bytes(writer->writing, file, source->anchor, error);

  gsize length, n_lines = 1;
  const char *project = g_bytes_get_data(source->project, &length);
  for (gsize i = 0; i < length; i++)
    n_lines += project[i] == '\n';
  g_autofree char *line = g_strdup_printf(
      "<header pointer-size='%u' process-count='%u' description-lines='%" G_GSIZE_FORMAT "' />\n",
      source->pointer_size, source->n_processes, n_lines);
  return skew_writing_put(writer->writing, file, line, strlen(line), error) &&
         put_bytes(writer->writing, file, source->project, error);
}

static gboolean
write_kth(const SkewWriting *writing, GError **error)
{
  Writer writer = {writing, writing->trace->source, FALSE,
                   skew_writing_move_times(writing, MAX(-writing->timing->start, 0))};
  if (!skew_parallel_for(writing->trace->locations.len, write_ktt, &writer, error))
    return FALSE;

  FILE *file = skew_writing_open_file(writing, writing->path, error);
  return file && skew_writing_close_file(writing, file, put_anchor(&writer, file, error), error);
}

static gboolean
put_kst(const Writer *writer, FILE *file, GError **error)
{
  const SkewKairaSource *source = writer->source;
  g_autoptr(GString) head = g_string_new(NULL);

  /* The lengths come first, and holding every stream until they are known could exhaust the memory.
   */
  g_string_printf(head, "%u\n%u\n", source->pointer_size, source->n_processes);
  for (guint32 location = 0; location < source->n_processes; location++) {
    g_auto(Stream) stream = {0};
    if (!prepare_stream(writer, location, &stream, error) ||
        !skew_progress_advance(writer->writing->progress, 0, error))
      return FALSE;
    g_string_append_printf(head, "%" G_GSIZE_FORMAT "\n",
                           stream.header->len + stream.length - stream.records_start);
  }

  gboolean written = skew_writing_put(writer->writing, file, head->str, head->len, error);
  for (guint32 location = 0; written && location < source->n_processes; location++)
    written = put_stream(writer, location, file, error);
  return written && put_bytes(writer->writing, file, source->project, error);
}

static gboolean
write_kst(const SkewWriting *writing, GError **error)
{
  const SkewKairaSource *source = writing->trace->source;
  /* Kaira shows a .kst's times as they are, so they should not start at a host's uptime. */
  gint64 shift = source->anchor ? -writing->timing->start : MAX(-writing->timing->start, 0);
  Writer writer = {writing, source, TRUE, skew_writing_move_times(writing, shift)};
  FILE *file = skew_writing_open_file(writing, writing->path, error);

  return file && skew_writing_close_file(writing, file, put_kst(&writer, file, error), error);
}

/* A .kst has one stream for each process. */
static gboolean
has_no_threads(const SkewTrace *trace)
{
  return trace->locations.len == trace->processes.len;
}

const SkewExportFormat skew_kth_writer = {"kth", N_("Kaira tracelog"), write_kth, "Kaira"};
const SkewExportFormat skew_kst_writer = {"kst", N_("Synchronized Kaira tracelog"), write_kst,
                                          "Kaira", has_no_threads};
