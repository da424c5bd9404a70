#include "base/unpacked-stream.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE (64 << 10)
#define PATIENCE_MS 100
/* Of zips within zips. */
#define MAX_DEPTH 4

/* The bytes come from a descriptor, or from a member of the parent's zip. They pass zlib and then
 * libarchive, whose own gzip ignores the checksum and loses the tail of a cut-off file. */
struct _SkewUnpackedStream {
  GInputStream parent_instance;
  int fd, depth;
  SkewUnpackedStream *parent, *member;
  SkewProgress *progress;
  z_stream gzip;
  Bytef *input, *output;
  gboolean is_gzip, is_inflating, is_at_end, is_cut_off;
  struct archive *archive;
  gint64 n_passed;            /* to it */
  gboolean has_data, is_done; /* in the file at hand, and no further one */
  const void *pending;        /* what has been unpacked and not read */
  size_t n_pending;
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

static gssize
refuse(SkewUnpackedStream *self, const char *cause)
{
  self->is_at_end = FALSE;
  archive_set_error(self->archive, EIO, "%s", cause ? cause : g_strerror(EIO));
  return -1;
}

/* Unlike archive_read_data(), it loses nothing before an error. */
static gssize
read_entry(SkewUnpackedStream *self, void *buffer, gsize count)
{
  int status = ARCHIVE_OK;

  while (!self->n_pending && status == ARCHIVE_OK && self->has_data)
    status =
        archive_read_data_block(self->archive, &self->pending, &self->n_pending, &(la_int64_t){0});
  self->has_data &= status != ARCHIVE_EOF;
  if (status < ARCHIVE_OK)
    return -1;
  if ((count = MIN(count, self->n_pending))) {
    memcpy(buffer, self->pending, count);
    self->pending = (const char *)self->pending + count;
    self->n_pending -= count;
  }
  return (gssize)count;
}

static gssize
read_source(SkewUnpackedStream *self, void *buffer, gsize count)
{
  gssize n = self->parent ? read_entry(self->parent, buffer, count) : -1;

  if (self->parent && n < 0 && !(self->is_cut_off = self->parent->is_at_end))
    return refuse(self, archive_error_string(self->parent->archive));
  while (!self->parent && skew_progress_advance(self->progress, MAX(n, 0), NULL) && n < 0)
    if (poll(&(struct pollfd){self->fd, POLLIN}, 1, PATIENCE_MS) != 0 &&
        (n = read(self->fd, buffer, count)) < 0 && errno != EINTR && errno != EAGAIN)
      return refuse(self, g_strerror(errno));
  return self->parent ? MAX(n, 0) : n;
}

static la_ssize_t
pass_block(struct archive *archive, void *data, const void **block)
{
  SkewUnpackedStream *self = data;
  z_stream *gzip = &self->gzip;
  gssize n = 0;

  gzip->next_out = self->output;
  for (gzip->avail_out = BLOCK_SIZE; gzip->avail_out == BLOCK_SIZE && !self->is_at_end;) {
    if (!gzip->avail_in) {
      /* Two bytes tell gzip. */
      gzip->next_in = self->input;
      while ((n = read_source(self, self->input + gzip->avail_in, BLOCK_SIZE - gzip->avail_in)) >
                 0 &&
             (gzip->avail_in += n) < 2)
        continue;
      if (n < 0)
        return -1;
      self->is_at_end = !gzip->avail_in;
      self->is_gzip |=
          !self->n_passed && gzip->avail_in >= 2 && !memcmp(self->input, "\x1f\x8b", 2);
    }
    if (!self->is_gzip) {
      *block = self->input;
      self->n_passed += n = gzip->avail_in;
      gzip->avail_in = 0;
      return n;
    }
    /* Tapes and some copies pad a member with zeros. */
    for (; !self->is_inflating && gzip->avail_in && !*gzip->next_in; gzip->avail_in--)
      gzip->next_in++;
    int status = (self->is_inflating |= gzip->avail_in > 0) ? inflate(gzip, Z_NO_FLUSH) : Z_OK;
    if (status == Z_STREAM_END)
      self->is_inflating = inflateReset(gzip) != Z_OK;
    else if (status != Z_OK && status != Z_BUF_ERROR)
      return refuse(self, gzip->msg);
    self->is_at_end &= gzip->avail_out == BLOCK_SIZE;
    self->is_cut_off |= self->is_at_end && self->is_inflating;
  }
  *block = self->output;
  self->n_passed += BLOCK_SIZE - gzip->avail_out;
  return BLOCK_SIZE - gzip->avail_out;
}

static SkewUnpackedStream *
new_stream(int fd, SkewUnpackedStream *parent, SkewProgress *progress)
{
  SkewUnpackedStream *self = g_object_new(SKEW_TYPE_UNPACKED_STREAM, NULL);

  self->fd = fd;
  self->parent = parent;
  self->depth = parent ? parent->depth + 1 : 0;
  self->progress = progress;
  /* If this fails, so does the first header, with the same cause. */
  archive_read_open(self->archive, self, NULL, pass_block, NULL);
  return self;
}

SkewUnpackedStream *
skew_unpacked_stream_new(int fd, SkewProgress *progress)
{
  return new_stream(fd, NULL, progress);
}

/* A cut is reported once, and ends the stream. */
static gboolean
fail(SkewUnpackedStream *self, GError **error)
{
  const char *cause = archive_error_string(self->archive);

  self->is_done = self->is_at_end;
  if (skew_progress_advance(self->progress, 0, error))
    g_set_error_literal(error, G_IO_ERROR,
                        self->is_at_end ? G_IO_ERROR_PARTIAL_INPUT : G_IO_ERROR_FAILED,
                        cause ? cause : g_strerror(EIO));
  return FALSE;
}

static gboolean
is_zip(const SkewUnpackedStream *self)
{
  return (archive_format(self->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

/* libarchive takes whatever follows its compressed data for their end. */
static gboolean
finish(SkewUnpackedStream *self, GError **error)
{
  self->is_done = TRUE;
  if (!is_zip(self) && archive_filter_bytes(self->archive, -1) < self->n_passed)
    refuse(self, _("Other data follow the compressed ones"));
  else if (!self->is_cut_off)
    return FALSE;
  return fail(self, error);
}

gboolean
skew_unpacked_stream_next(SkewUnpackedStream *self, GError **error)
{
  for (;;) {
    g_autoptr(GError) cause = NULL;
    struct archive_entry *entry;
    if (self->member && skew_unpacked_stream_next(self->member, &cause))
      return TRUE;
    g_clear_object(&self->member);
    if (cause)
      g_propagate_error(error, g_steal_pointer(&cause));
    if ((error && *error) || self->is_done)
      return FALSE;

    int status = archive_read_next_header(self->archive, &entry);
    self->n_pending = 0;
    /* A warning is about the member's name. */
    if (!(self->has_data = status == ARCHIVE_OK || status == ARCHIVE_WARN))
      return (status == ARCHIVE_EOF ? finish : fail)(self, error);
    if (!is_zip(self))
      return TRUE;
    if (self->depth == MAX_DEPTH) {
      refuse(self, _("It holds zips within zips, too many levels deep"));
      return fail(self, error);
    }
    /* macOS adds members with the attributes of the files. */
    if (!archive_entry_pathname(entry) ||
        !g_str_has_prefix(archive_entry_pathname(entry), "__MACOSX/"))
      self->member = new_stream(-1, self, self->progress);
  }
}

static gssize
read_bytes(GInputStream *stream, void *buffer, gsize count, GCancellable *cancellable,
           GError **error)
{
  SkewUnpackedStream *self = SKEW_UNPACKED_STREAM(stream);

  while (self->member)
    self = self->member;
  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      !skew_progress_advance(self->progress, 0, error))
    return -1;
  gssize n = read_entry(self, buffer, count);
  return n > 0 || (!n && !self->is_cut_off) || fail(self, error) ? n : -1;
}

static void
finalize(GObject *object)
{
  SkewUnpackedStream *self = SKEW_UNPACKED_STREAM(object);

  g_clear_object(&self->member);
  archive_read_free(self->archive);
  inflateEnd(&self->gzip);
  g_free(self->input);
  if (self->fd >= 0)
    close(self->fd);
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
  /* The sum asks for gzip's header. */
  inflateInit2(&self->gzip, MAX_WBITS + 16);
  self->input = g_malloc_n(2, BLOCK_SIZE);
  self->output = self->input + BLOCK_SIZE;
  self->archive = archive_read_new();
  skew_archive_support_filters(self->archive);
  archive_read_support_format_zip_streamable(self->archive);
  archive_read_support_format_empty(self->archive);
  archive_read_support_format_raw(self->archive);
}
