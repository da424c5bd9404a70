/* Writes each JSON file of a trace again, byte for byte but for its times. */
#include "base/duration.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/suffix.h"
#include "base/text.h"
#include "export/staging.h"
#include "export/writers.h"
#include "import/kineto/source.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define BYTES_PER_WRITE (256 << 10)
/* The usual 6 takes twice as long, for files that are a quarter smaller. */
#define GZIP_LEVEL 3

typedef struct {
  const SkewWriting *writing;
  gint64 base; /* for all files that have one; G_MININT64 leaves each its own */
} Run;

typedef struct {
  const SkewWriting *writing;
  const SkewKinetoFile *file;
  gint64 base;
  GOutputStream *out;
  GString *text, *done;  /* what has been read and not yet copied, and what is ready to write */
  guint64 start, copied; /* the offsets at which `text` begins, and up to which it is in `done` */
  SkewKinetoCursor cursor;
  gboolean has_event;   /* the cursor's, whose text has not all been read */
  SkewTimeCursor times; /* of the last one's location */
} Copying;

static void
copy_until(Copying *copying, guint64 end)
{
  const SkewJsonTime *base = &copying->file->base;

  if (base->end && base->ns != copying->base && base->start >= copying->copied &&
      base->end <= end) {
    copy_until(copying, base->start);
    g_string_append_printf(copying->done, "%" G_GINT64_FORMAT, copying->base);
    copying->copied = base->end;
  }
  g_string_append_len(copying->done, copying->text->str + (copying->copied - copying->start),
                      (gssize)(end - copying->copied));
  copying->copied = end;
}

static gboolean
flush(Copying *copying, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_output_stream_write_all(copying->out, copying->done->str, copying->done->len, NULL, NULL,
                            &cause);
  g_string_truncate(copying->done, 0);
  return !cause || skew_fail_to_write(copying->writing->target, cause->message, error);
}

static void
replace(Copying *copying, const SkewJsonTime *time, gint64 ns)
{
  if (time->start < copying->copied || !time->end || time->ns == ns)
    return;
  copy_until(copying, time->start);
  if (copying->writing->trace->ticks_per_second == SKEW_NS_PER_SECOND)
    skew_text_append_thousandths(copying->done, ns);
  else
    skew_text_append_number(skew_text_append(copying->done, "-", ns < 0), ABS(ns) / 1000);
  copying->copied = time->end;
}

/* The new time of an event, or else of an instant. */
static gint64
move(Copying *copying, guint32 location, guint32 event, gint64 ns)
{
  const SkewWriting *writing = copying->writing;
  const SkewTrace *trace = writing->trace;

  if (event != SKEW_NONE) {
    if (!copying->times.column || copying->times.location != location)
      copying->times = skew_time_cursor(writing->timing, location);
    return skew_trace_to_ns(trace, skew_time_cursor_get(&copying->times, event));
  }
  if (!trace->original->n_events[location])
    return ns;
  gint64 ticks = skew_ns_to_ticks(ns, trace->ticks_per_second);
  return skew_time_add(
      ns, skew_trace_to_ns(trace, skew_writing_move_instant(writing, location, ticks) - ticks));
}

static gboolean
is_in_number(char c)
{
  return g_ascii_isalnum(c) || c == '.' || c == '-' || c == '+';
}

/* The number at one end of the cursor's span. A text that has changed may have none there, and will
 * fail its checksum. */
static SkewJsonTime
read_time(const Copying *copying, gboolean is_first)
{
  const SkewKinetoSpan *span = &copying->cursor.span;
  const char *text = copying->text->str + (span->start - copying->start);
  guint64 size = span->end - span->start, length = 0;
  SkewJsonTime time = {0};

  while (length < size && is_in_number(text[is_first ? length : size - 1 - length]))
    length++;
  guint64 skipped = is_first ? 0 : size - length;
  if (skew_json_parse_time(text + skipped, length, 3, &time.ns))
    time = (SkewJsonTime){span->start + skipped, span->start + skipped + length, time.ns};
  return time;
}

static void
copy_event(Copying *copying)
{
  const SkewKinetoSpan *span = &copying->cursor.span;
  const SkewKinetoEvent *event = &copying->cursor.event;
  SkewJsonTime ts = read_time(copying, !span->has_length_first),
               dur = span->has_length ? read_time(copying, span->has_length_first)
                                      : (SkewJsonTime){0};
  guint32 location = copying->file->first_location + event->location;
  gint64 recorded = skew_time_add(ts.ns, copying->file->base.ns),
         start = move(copying, location, event->begin, recorded), length = dur.ns;

  if (dur.end && dur.ns >= 0)
    length = MAX(move(copying, location, event->end, skew_time_add(recorded, dur.ns)) - start, 0);
  if (span->has_length_first)
    replace(copying, &dur, length);
  replace(copying, &ts, skew_time_add(start, -(__int128)copying->base));
  if (!span->has_length_first)
    replace(copying, &dur, length);
  copy_until(copying, span->end);
}

static gboolean
take_text(const char *text, gsize length, gpointer data, GError **error)
{
  Copying *copying = data;

  g_string_erase(copying->text, 0, (gssize)(copying->copied - copying->start));
  copying->start = copying->copied;
  g_string_append_len(copying->text, text, (gssize)length);
  while (copying->has_event && copying->cursor.span.end <= copying->start + copying->text->len) {
    copy_event(copying);
    copying->has_event = skew_kineto_file_next(copying->file, &copying->cursor);
  }
  return copying->done->len < BYTES_PER_WRITE || flush(copying, error);
}

static GOutputStream *
create(const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileOutputStream) out = g_file_create(file, G_FILE_CREATE_NONE, NULL, error);
  if (!out || !skew_path_has_suffix(path, ".gz"))
    return G_OUTPUT_STREAM(g_steal_pointer(&out));
  g_autoptr(GZlibCompressor) gzip =
      g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);
  return g_converter_output_stream_new(G_OUTPUT_STREAM(out), G_CONVERTER(gzip));
}

static gboolean
write_file(guint32 index, gpointer data, GError **error)
{
  const Run *run = data;
  const SkewWriting *writing = run->writing;
  const SkewKinetoFile *file = &((const SkewKinetoSource *)writing->trace->source)->at[index];
  const char *source = writing->trace->inputs[index];
  g_autofree char *folder = g_path_get_dirname(writing->path), *name = g_path_get_basename(source),
                  *path = g_build_filename(folder, name, NULL);
  g_autoptr(GString) text = g_string_new(NULL), done = g_string_new(NULL);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GOutputStream) out = create(path, &cause);
  g_auto(SkewJsonHeader) header = {0};
  Copying copying = {
      writing, file, file->base.end && run->base != G_MININT64 ? run->base : file->base.ns,
      out,     text, done};

  if (!out)
    return skew_fail_to_write(writing->target, cause->message, error);
  copying.has_event = skew_kineto_file_next(file, &copying.cursor);
  if (!skew_json_stream_read(source, &(SkewJsonSink){NULL, take_text, &copying}, &header,
                             writing->progress, error))
    return FALSE;
  if (header.length != file->length || header.checksum != file->checksum)
    return skew_fail_source_changed(source, error);
  copy_until(&copying, header.length);
  return flush(&copying, error) && (g_output_stream_close(out, NULL, &cause) ||
                                    skew_fail_to_write(writing->target, cause->message, error));
}

/* Some tools ignore a file's base, and others drop negative times. So where any would be misled,
 * all files get one base that lies before the run. */
static gint64
choose_base(const SkewWriting *writing)
{
  const SkewKinetoSource *source = writing->trace->source;
  gint64 start = skew_trace_to_ns(writing->trace, writing->timing->start), least = G_MAXINT64;

  if (writing->timing->start == writing->trace->original->start &&
      writing->timing->end == writing->trace->original->end)
    return G_MININT64;
  SKEW_FOR_EACH (file, source)
    least = file->base.end ? MIN(least, file->base.ns) : least;
  return least <= start ? least : (start / SKEW_NS_PER_SECOND - 1) * SKEW_NS_PER_SECOND;
}

static gboolean
write_files(const SkewWriting *writing, GError **error)
{
  guint64 size = 0;
  GStatBuf status;

  g_assert(writing->trace->source);
  for (char **input = writing->trace->inputs; *input; input++)
    size += g_stat(*input, &status) == 0 ? status.st_size : 0;
  skew_progress_begin(writing->progress, _("Writing the trace"), size);
  return skew_parallel_for(g_strv_length(writing->trace->inputs), write_file,
                           &(Run){writing, choose_base(writing)}, error);
}

const SkewExportFormat skew_kineto_writer = {NULL, N_("The same files, in a folder"), write_files,
                                             "PyTorch"};
