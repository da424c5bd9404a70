#include "analysis/recovery/line-stream.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "base/unpacked-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUFFER_SIZE (64 << 10)
#define HEAD_SIZE 8
/* GIO holds a whole line, and doubles its buffer for that. */
#define MAX_BUFFER_SIZE (64 << 20)

struct SkewLineStream {
  char *path;
  SkewUnpackedStream *bytes;
  GDataInputStream *lines; /* of the file at hand, or NULL */
  GCancellable *overflow;
  char *line;
  gsize length, next; /* the latter is where the rest of the line starts */
  guint64 number;
  gboolean is_cut_off;
  gint64 change_time;
};

static gboolean
fail_to_read(const SkewLineStream *stream, const char *cause, GError **error)
{
  return skew_fail(error, SKEW_ERROR_UNREADABLE, _("Cannot read “%s”: %s."), stream->path, cause);
}

SkewLineStream *
skew_line_stream_open(const char *path, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewLineStream) stream = g_new0(SkewLineStream, 1);
  struct stat status;
  int fd = g_str_equal(path, "-") || g_str_equal(path, "/dev/stdin")
               ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
               : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  stream->path = g_strdup(path);
  if (fd < 0) {
    fail_to_read(stream, g_strerror(errno), error);
    return NULL;
  }
  stream->change_time = fstat(fd, &status) == 0 && S_ISREG(status.st_mode)
                            ? CLAMP(status.st_mtime, 0, G_MAXUINT32) * SKEW_NS_PER_SECOND
                            : g_get_real_time() * 1000;
  stream->overflow = g_cancellable_new();
  stream->bytes = skew_unpacked_stream_new(fd, progress);
  return g_steal_pointer(&stream);
}

void
skew_line_stream_close(SkewLineStream *stream)
{
  g_clear_object(&stream->lines);
  g_clear_object(&stream->bytes);
  g_clear_object(&stream->overflow);
  g_free(stream->line);
  g_free(stream->path);
  g_free(stream);
}

static void
limit_buffer(GBufferedInputStream *lines, GParamSpec *property, GCancellable *overflow)
{
  if (g_buffered_input_stream_get_buffer_size(lines) > MAX_BUFFER_SIZE)
    g_cancellable_cancel(overflow);
}

/* Each file of a zip has its own encoding. An error in its head comes again with its first line. */
static gboolean
begin_file(SkewLineStream *stream, GError **error)
{
  g_autoptr(GInputStream) text = g_object_new(G_TYPE_BUFFERED_INPUT_STREAM, "base-stream",
                                              stream->bytes, "close-base-stream", FALSE, NULL);
  GBufferedInputStream *buffer = G_BUFFERED_INPUT_STREAM(text);
  gsize length;

  while (g_buffered_input_stream_get_available(buffer) < HEAD_SIZE &&
         g_buffered_input_stream_fill(buffer, -1, NULL, NULL) > 0)
    continue;
  const char *head = g_buffered_input_stream_peek_buffer(buffer, &length),
             *encoding = skew_text_detect_wide_encoding(head, length);
  if (length >= HEAD_SIZE && memcmp(head, "LPKSHHRH", HEAD_SIZE) == 0)
    return skew_fail(
        error, SKEW_ERROR_FOREIGN,
        _("“%s” is a binary journal. Turn it into text with “journalctl --file FILE -o "
          "short-iso-precise”."),
        stream->path);

  g_autoptr(GCharsetConverter) decoder =
      encoding ? g_charset_converter_new("UTF-8", encoding, error) : NULL;
  if (encoding && !decoder)
    return FALSE;
  g_autoptr(GInputStream) decoded =
      decoder ? g_converter_input_stream_new(text, G_CONVERTER(decoder)) : g_object_ref(text);
  stream->lines = g_object_new(G_TYPE_DATA_INPUT_STREAM, "base-stream", decoded, "buffer-size",
                               BUFFER_SIZE, "newline-type", G_DATA_STREAM_NEWLINE_TYPE_ANY, NULL);
  g_signal_connect(stream->lines, "notify::buffer-size", G_CALLBACK(limit_buffer),
                   stream->overflow);
  return TRUE;
}

/* Leaves the line NULL after the last. */
static gboolean
take_line(SkewLineStream *stream, GError **error)
{
  g_autoptr(GError) cause = NULL;

  g_clear_pointer(&stream->line, g_free);
  for (gboolean has_more = TRUE; !stream->line && !cause && has_more;) {
    has_more = stream->lines || skew_unpacked_stream_next(stream->bytes, &cause);
    if (has_more && !stream->lines && !begin_file(stream, error))
      return FALSE;
    if (has_more && !(stream->line = g_data_input_stream_read_line(stream->lines, &stream->length,
                                                                   stream->overflow, &cause)))
      g_clear_object(&stream->lines);
    /* A zip goes on after a member that is cut off. */
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
      stream->is_cut_off = has_more = TRUE;
      g_clear_error(&cause);
    }
  }
  stream->next = 0;
  stream->number += stream->line != NULL;
  if (stream->is_cut_off && !stream->number && !cause)
    return skew_fail(error, SKEW_ERROR_DAMAGED,
                     _("“%s” is cut off before a line of it could be unpacked."), stream->path);
  if (g_cancellable_is_cancelled(stream->overflow))
    return skew_fail(error, SKEW_ERROR_TOO_LARGE,
                     _("“%s” has a line of over 64 MiB, which is the limit."), stream->path);
  if (!g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return !cause || fail_to_read(stream, cause->message, error);
  g_propagate_error(error, g_steal_pointer(&cause));
  return FALSE;
}

gboolean
skew_line_stream_read(SkewLineStream *stream, char **line, GError **error)
{
  do {
    if (stream->next >= stream->length && !take_line(stream, error))
      return FALSE;
    if (!stream->line) {
      *line = NULL;
      return TRUE;
    }
    /* A NUL ends a line too: a crash leaves a run of them before the next boot's first line. */
    *line = stream->line + stream->next;
    gsize length = strlen(*line);
    stream->next += length + 1;
    (*line)[MIN(length, SKEW_MAX_LINE_LENGTH)] = '\0';
    /* Files that were joined have a byte order mark in the middle. */
    *line += g_str_has_prefix(*line, "\xef\xbb\xbf") ? 3 : 0;
  } while (!**line);
  return TRUE;
}

guint64
skew_line_stream_get_number(const SkewLineStream *stream)
{
  return stream->number;
}

gboolean
skew_line_stream_is_cut_off(const SkewLineStream *stream)
{
  return stream->is_cut_off;
}

gint64
skew_line_stream_get_change_time(const SkewLineStream *stream)
{
  return stream->change_time;
}
