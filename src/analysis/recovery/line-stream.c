#include "analysis/recovery/line-stream.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (64 << 10)
#define MAGIC_SIZE 8
#define PATIENCE_MS 100

/* Bytes on their way. The first stage has those of one member from libarchive, and each later one
 * converts its source's. */
typedef struct Stage {
  struct Stage *source;
  GConverter *converter;
  gboolean has_ended, is_between_members;
  gsize start, end;
  char data[BLOCK_SIZE + 1];
} Stage;

struct SkewLineStream {
  char *path;
  int fd;
  SkewProgress *progress;
  struct archive *archive;
  char input[BLOCK_SIZE];
  const void *unpacked; /* what the first stage has yet to take */
  size_t n_unpacked;
  Stage *text;
  GString *line; /* for one that spans blocks */
  guint64 number, n_endings;
  char *member; /* the name of the zip file's member at hand, or NULL */
  gboolean follows_return, is_at_end, is_cut_off;
  gboolean is_member_cut_off, has_no_more_members;
  gint64 change_time;
};

static gboolean
fail_to_read(const SkewLineStream *stream, const char *cause, GError **error)
{
  return skew_fail(error, SKEW_ERROR_UNREADABLE, _("Cannot read “%s”: %s."), stream->path, cause);
}

static la_ssize_t
read_file(struct archive *archive, void *data, const void **block)
{
  SkewLineStream *stream = data;

  *block = stream->input;
  for (gssize n = -1; skew_progress_advance(stream->progress, MAX(n, 0), NULL);) {
    if (n >= 0)
      return n;
    if (poll(&(struct pollfd){stream->fd, POLLIN}, 1, PATIENCE_MS) == 0)
      continue;
    n = read(stream->fd, stream->input, BLOCK_SIZE);
    stream->is_at_end = n == 0;
    if (n < 0 && errno != EINTR && errno != EAGAIN) {
      archive_set_error(archive, errno, "%s", g_strerror(errno));
      break;
    }
  }
  return ARCHIVE_FATAL;
}

/* Returns whether to read it: macOS adds members with the attributes of the files. */
static gboolean
begin_member(SkewLineStream *stream, struct archive_entry *entry)
{
  const char *name = archive_entry_pathname(entry);

  g_clear_pointer(&stream->member, g_free);
  if ((archive_format(stream->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP)
    stream->member = skew_text_dup_printable(name ? name : "?");
  return !stream->member || !g_str_has_prefix(stream->member, "__MACOSX/");
}

static gboolean
unpack(SkewLineStream *stream, Stage *stage, GError **error)
{
  struct archive_entry *entry;
  la_int64_t offset;
  int status = ARCHIVE_OK;

  if (stream->n_unpacked) {
    gsize n = MIN(stream->n_unpacked, BLOCK_SIZE - stage->end);
    memcpy(stage->data + stage->end, stream->unpacked, n);
    stage->end += n;
    stream->unpacked = (const char *)stream->unpacked + n;
    stream->n_unpacked -= n;
  } else if (stage->is_between_members) {
    status = archive_read_next_header(stream->archive, &entry);
    status = status == ARCHIVE_WARN ? ARCHIVE_OK : status; /* about the member's name */
    stage->has_ended = stream->has_no_more_members = status == ARCHIVE_EOF;
    stage->is_between_members = status == ARCHIVE_OK && !begin_member(stream, entry);
  } else {
    status =
        archive_read_data_block(stream->archive, &stream->unpacked, &stream->n_unpacked, &offset);
    stage->has_ended = status == ARCHIVE_EOF;
  }
  if (!skew_progress_advance(stream->progress, 0, error))
    return FALSE;
  if (status >= ARCHIVE_OK)
    return TRUE;
  const char *cause = archive_error_string(stream->archive);
  if (!stream->is_at_end)
    return fail_to_read(stream, cause ? cause : g_strerror(EIO), error);
  stage->has_ended = stream->has_no_more_members = TRUE;
  stream->is_cut_off = stream->is_member_cut_off = TRUE;
  return TRUE;
}

static gboolean fill(SkewLineStream *stream, Stage *stage, gsize wanted, GError **error);

static gboolean
convert(SkewLineStream *stream, Stage *stage, GError **error)
{
  Stage *source = stage->source;
  g_autoptr(GError) cause = NULL;
  gsize n_read = 0, n_written = 0;

  if (!fill(stream, source, MAGIC_SIZE, error))
    return FALSE;
  /* Tapes and some copies pad a gzip file with zeros. */
  while (stage->is_between_members && source->start < source->end && !source->data[source->start])
    source->start++;
  gsize length = source->end - source->start;
  if (!length && stage->is_between_members) {
    stage->has_ended = source->has_ended;
    return TRUE;
  }

  GConverterResult result = g_converter_convert(
      stage->converter, source->data + source->start, length, stage->data + stage->end,
      BLOCK_SIZE - stage->end, length ? G_CONVERTER_NO_FLAGS : G_CONVERTER_INPUT_AT_END, &n_read,
      &n_written, &cause);
  if (result == G_CONVERTER_ERROR) {
    if (!source->has_ended || !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
      return fail_to_read(stream, cause->message, error);
    stage->has_ended = stream->is_cut_off = stream->is_member_cut_off = TRUE;
    return TRUE;
  }
  source->start += n_read;
  stage->end += n_written;
  stage->is_between_members = result == G_CONVERTER_FINISHED;
  if (stage->is_between_members)
    g_converter_reset(stage->converter);
  return skew_progress_advance(stream->progress, 0, error);
}

/* Leaves fewer than `wanted` bytes only at the end. */
static gboolean
fill(SkewLineStream *stream, Stage *stage, gsize wanted, GError **error)
{
  while (stage->end - stage->start < wanted && !stage->has_ended) {
    stage->end -= stage->start;
    memmove(stage->data, stage->data + stage->start, stage->end);
    stage->start = 0;
    if (!(stage->source ? convert : unpack)(stream, stage, error))
      return FALSE;
    stage->data[stage->end] = '\0';
  }
  return TRUE;
}

/* Takes `converter`. */
static gboolean
add_stage(SkewLineStream *stream, gpointer converter, GError **error)
{
  Stage *stage = g_new0(Stage, 1);

  stage->source = stream->text;
  stage->converter = converter;
  stage->is_between_members = !converter;
  stream->text = stage;
  return fill(stream, stage, MAGIC_SIZE, error);
}

static gboolean
starts_with(const SkewLineStream *stream, const char *magic)
{
  return g_str_has_prefix(stream->text->data + stream->text->start, magic);
}

static void
open_archive(SkewLineStream *stream)
{
  /* Without its library, a filter would start an external program. */
  if (archive_liblzma_version())
    archive_read_support_filter_xz(stream->archive);
  if (archive_libzstd_version())
    archive_read_support_filter_zstd(stream->archive);
  if (archive_bzlib_version())
    archive_read_support_filter_bzip2(stream->archive);
  if (archive_liblz4_version())
    archive_read_support_filter_lz4(stream->archive);
  archive_read_support_format_zip_streamable(stream->archive);
  archive_read_support_format_empty(stream->archive);
  archive_read_support_format_raw(stream->archive);
  /* If this fails, so does the first read, with the same cause. */
  archive_read_open(stream->archive, stream, NULL, read_file, NULL);
}

/* By xz, zstd, lz4, zip or bzip2. */
static gboolean
is_compressed(const SkewLineStream *stream)
{
  return starts_with(stream, "\3757zXZ") || starts_with(stream, "\x28\xb5\x2f\xfd") ||
         starts_with(stream, "\x04\x22\x4d\x18") || starts_with(stream, "PK\3\4") ||
         (starts_with(stream, "BZh") && stream->text->end >= MAGIC_SIZE &&
          g_str_has_prefix(stream->text->data + strlen("BZh9"), "1AY&"));
}

static void
drop_stages(SkewLineStream *stream)
{
  while (stream->text) {
    Stage *stage = stream->text;
    stream->text = stage->source;
    g_clear_object(&stage->converter);
    g_free(stage);
  }
}

/* For the next member, as each has its own compression and encoding. */
static gboolean
add_stages(SkewLineStream *stream, GError **error)
{
  drop_stages(stream);
  stream->is_member_cut_off = stream->follows_return = FALSE;
  /* libarchive's gzip filter ignores the CRC, and loses the last 64 KiB of a cut-off file. */
  if (!add_stage(stream, NULL, error) ||
      (starts_with(stream, "\x1f\x8b") &&
       !add_stage(stream, g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP), error)))
    return FALSE;
  if (stream->member && is_compressed(stream))
    return skew_fail(error, SKEW_ERROR_FOREIGN,
                     _("“%s” holds “%s”, which is compressed itself. Unpack the zip file, and give "
                       "its files instead."),
                     stream->path, stream->member);
  if (starts_with(stream, "LPKSHHRH"))
    return skew_fail(
        error, SKEW_ERROR_FOREIGN,
        _("“%s” is a binary journal. Turn it into text with “journalctl --file FILE -o "
          "short-iso-precise”."),
        stream->path);

  const char *encoding = skew_text_detect_wide_encoding(stream->text->data, stream->text->end);
  GCharsetConverter *decoder = encoding ? g_charset_converter_new("UTF-8", encoding, error) : NULL;
  return !encoding || (decoder && add_stage(stream, decoder, error));
}

SkewLineStream *
skew_line_stream_open(const char *path, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewLineStream) stream = g_new0(SkewLineStream, 1);
  struct stat status;

  stream->path = g_strdup(path);
  stream->progress = progress;
  stream->archive = archive_read_new();
  stream->line = g_string_new(NULL);
  stream->fd = g_str_equal(path, "-") || g_str_equal(path, "/dev/stdin")
                   ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                   : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (stream->fd < 0 || fstat(stream->fd, &status) != 0) {
    fail_to_read(stream, g_strerror(errno), error);
    return NULL;
  }
  stream->change_time = S_ISREG(status.st_mode)
                            ? CLAMP(status.st_mtime, 0, G_MAXUINT32) * SKEW_NS_PER_SECOND
                            : g_get_real_time() * 1000;
  open_archive(stream);
  return add_stages(stream, error) ? g_steal_pointer(&stream) : NULL;
}

void
skew_line_stream_close(SkewLineStream *stream)
{
  drop_stages(stream);
  archive_read_free(stream->archive);
  if (stream->fd >= 0)
    close(stream->fd);
  g_string_free(stream->line, TRUE);
  g_free(stream->member);
  g_free(stream->path);
  g_free(stream);
}

/* Files that were joined have a byte order mark in the middle. */
static char *
skip_mark(char *line)
{
  return strncmp(line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
}

gboolean
skew_line_stream_read(SkewLineStream *stream, char **line, GError **error)
{
  GString *begun = g_string_truncate(stream->line, 0);

  while (fill(stream, stream->text, 1, error)) {
    Stage *text = stream->text;
    char *start = text->data + text->start;
    /* A NUL ends a line too: a crash leaves a run of them before the next boot's first line. */
    gsize length = strcspn(start, "\r\n");
    gboolean is_whole = text->start + length < text->end;

    stream->number = stream->n_endings + 1;
    if (text->start == text->end) {
      /* The end of a member ends a line. */
      if (begun->len && !stream->is_member_cut_off) {
        stream->n_endings++;
        *line = skip_mark(begun->str);
        return TRUE;
      }
      if (!stream->has_no_more_members) {
        g_string_truncate(begun, 0);
        if (!add_stages(stream, error))
          return FALSE;
        continue;
      }
      *line = NULL;
      return stream->n_endings || !stream->is_cut_off ||
             skew_fail(error, SKEW_ERROR_DAMAGED,
                       _("“%s” is cut off before a line of it could be unpacked."), stream->path);
    }
    if (begun->len || !is_whole)
      g_string_append_len(begun, start, (gssize)MIN(length, SKEW_MAX_LINE_LENGTH - begun->len));
    text->start += length + is_whole;
    if (!is_whole)
      continue;

    gboolean is_empty = !length && !begun->len;
    char ending = start[length];
    stream->n_endings +=
        ending == '\r' || (ending == '\n' && !(is_empty && stream->follows_return));
    stream->follows_return = ending == '\r';
    if (!is_empty) {
      start[length] = '\0';
      *line = skip_mark(begun->len ? begun->str : start);
      return TRUE;
    }
  }
  return FALSE;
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
