#include "base/unpacked-stream.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE (64 << 10)
#define PATIENCE_MS 100

struct _SkewUnpackedStream {
  GInputStream parent_instance;
  int fd;
  /* libarchive ignores gzip's checksum and loses the tail of a cut-off file, so a file goes through
   * zlib first, which passes on what is not gzip. It cannot wait for a pipe, where this is NULL. */
  gzFile file;
  SkewProgress *progress;
  struct archive *outer, *inner;            /* the latter reads a member of a zip, or is NULL */
  gboolean is_at_end, is_cut_off, is_empty; /* the last, of the rest of the file at hand */
  const void *pending;                      /* what has been unpacked and not read */
  size_t n_pending;
  char *block;
};

G_DEFINE_FINAL_TYPE(SkewUnpackedStream, skew_unpacked_stream, G_TYPE_INPUT_STREAM)

void
skew_archive_support_filters(struct archive *archive)
{
  static int (*const filters[])(struct archive *) = {
      archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
      archive_read_support_filter_xz, archive_read_support_filter_zstd,
      archive_read_support_filter_lz4};
  struct archive *trial = archive_read_new();

  /* For a filter that it was built without, the library warns and would start a program. */
  for (guint i = 0; i < G_N_ELEMENTS(filters); i++)
    if (filters[i](trial) == ARCHIVE_OK)
      filters[i](archive);
  archive_read_free(trial);
}

static la_ssize_t
read_file(struct archive *archive, void *data, const void **block)
{
  SkewUnpackedStream *self = data;
  z_off_t before = gzoffset(self->file);
  int n = gzread(self->file, self->block, BLOCK_SIZE), status;
  const char *cause = gzerror(self->file, &status);

  *block = self->block;
  self->is_at_end = n == 0;
  self->is_cut_off = n == 0 && status == Z_BUF_ERROR;
  /* It starts with the descriptor's number. */
  if (n < 0)
    archive_set_error(archive, EIO, "%s", cause + strcspn(cause, " ") + 1);
  return skew_progress_advance(self->progress, MAX(gzoffset(self->file) - before, 0), NULL) ? n
                                                                                            : -1;
}

static la_ssize_t
read_pipe(struct archive *archive, void *data, const void **block)
{
  SkewUnpackedStream *self = data;

  *block = self->block;
  for (gssize n = -1; skew_progress_advance(self->progress, MAX(n, 0), NULL);) {
    if (n >= 0)
      return n;
    if (poll(&(struct pollfd){self->fd, POLLIN}, 1, PATIENCE_MS) == 0)
      continue;
    n = read(self->fd, self->block, BLOCK_SIZE);
    self->is_at_end = n == 0;
    if (n < 0 && errno != EINTR && errno != EAGAIN) {
      archive_set_error(archive, errno, "%s", g_strerror(errno));
      break;
    }
  }
  return -1;
}

static la_ssize_t
read_member(struct archive *archive, void *data, const void **block)
{
  SkewUnpackedStream *self = data;
  size_t n = 0;
  int status = ARCHIVE_OK;

  while (!n && status == ARCHIVE_OK)
    status = archive_read_data_block(self->outer, block, &n, &(la_int64_t){0});
  self->is_cut_off |= status < ARCHIVE_OK && self->is_at_end;
  if (status >= ARCHIVE_OK || self->is_cut_off)
    return (la_ssize_t)n;
  archive_copy_error(archive, self->outer);
  return -1;
}

static struct archive *
open_reader(SkewUnpackedStream *self, archive_read_callback *source)
{
  struct archive *archive = archive_read_new();

  skew_archive_support_filters(archive);
  if (source != read_member)
    archive_read_support_format_zip_streamable(archive);
  archive_read_support_format_empty(archive);
  archive_read_support_format_raw(archive);
  /* If this fails, so does the first header, with the same cause. */
  archive_read_open(archive, self, NULL, source, NULL);
  return archive;
}

static gboolean
fail(const SkewUnpackedStream *self, struct archive *archive, GError **error)
{
  const char *cause = archive_error_string(archive);

  if (skew_progress_advance(self->progress, 0, error))
    g_set_error_literal(error, G_IO_ERROR,
                        self->is_at_end ? G_IO_ERROR_PARTIAL_INPUT : G_IO_ERROR_FAILED,
                        cause ? cause : g_strerror(EIO));
  return FALSE;
}

gboolean
skew_unpacked_stream_next(SkewUnpackedStream *self, GError **error)
{
  struct archive *archive = self->outer;
  struct archive_entry *entry;

  g_clear_pointer(&self->inner, archive_read_free);
  self->n_pending = 0;
  int status = archive_read_next_header(archive, &entry);
  if (status == ARCHIVE_EOF)
    return self->is_cut_off && fail(self, archive, error);
  if (status >= ARCHIVE_WARN &&
      (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP) {
    const char *name = archive_entry_pathname(entry);
    /* macOS adds members with the attributes of the files. */
    if ((self->is_empty = name && g_str_has_prefix(name, "__MACOSX/")))
      return TRUE;
    archive = self->inner = open_reader(self, read_member);
    status = archive_read_next_header(archive, &entry);
    self->is_empty = status == ARCHIVE_EOF;
  }
  /* A warning is about the member's name. */
  return status >= ARCHIVE_WARN || fail(self, archive, error);
}

static gssize
read_bytes(GInputStream *stream, void *buffer, gsize count, GCancellable *cancellable,
           GError **error)
{
  SkewUnpackedStream *self = SKEW_UNPACKED_STREAM(stream);
  struct archive *archive = self->inner ? self->inner : self->outer;
  int status = ARCHIVE_OK;

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return -1;
  /* Before an error, archive_read_data() would drop what it has gathered. */
  while (!self->n_pending && status == ARCHIVE_OK && !self->is_empty)
    status = archive_read_data_block(archive, &self->pending, &self->n_pending, &(la_int64_t){0});
  self->is_empty |= status == ARCHIVE_EOF;
  if (status < ARCHIVE_OK || (!self->n_pending && self->is_cut_off)) {
    fail(self, archive, error);
    return -1;
  }
  count = MIN(count, self->n_pending);
  if (count)
    memcpy(buffer, self->pending, count);
  self->pending = (const char *)self->pending + count;
  self->n_pending -= count;
  return skew_progress_advance(self->progress, 0, error) ? (gssize)count : -1;
}

static void
finalize(GObject *object)
{
  SkewUnpackedStream *self = SKEW_UNPACKED_STREAM(object);

  archive_read_free(self->inner);
  archive_read_free(self->outer);
  g_free(self->block);
  self->file ? gzclose(self->file) : close(self->fd);
  G_OBJECT_CLASS(skew_unpacked_stream_parent_class)->finalize(object);
}

static void
skew_unpacked_stream_class_init(SkewUnpackedStreamClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = finalize;
  G_INPUT_STREAM_CLASS(klass)->read_fn = read_bytes;
}

static void
skew_unpacked_stream_init(SkewUnpackedStream *self)
{
}

SkewUnpackedStream *
skew_unpacked_stream_new(int fd, SkewProgress *progress)
{
  SkewUnpackedStream *self = g_object_new(SKEW_TYPE_UNPACKED_STREAM, NULL);
  struct stat status;

  self->fd = fd;
  self->block = g_malloc(BLOCK_SIZE);
  self->file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? gzdopen(fd, "rb") : NULL;
  self->progress = progress;
  self->outer = open_reader(self, self->file ? read_file : read_pipe);
  return self;
}
