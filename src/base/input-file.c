#include "base/input-file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean
fail_to_read(const char *path, const char *cause, GError **error)
{
  return skew_fail(error, SKEW_ERROR_UNREADABLE, _("Cannot read “%s”: %s."), path, cause);
}

SkewInputFile *
skew_input_file_open(const char *path, GError **error)
{
  g_autoptr(SkewInputFile) file = g_new0(SkewInputFile, 1);
  struct stat status;

  file->path = g_strdup(path);
  file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->fd < 0 || fstat(file->fd, &status) != 0) {
    fail_to_read(path, g_strerror(errno), error);
    return NULL;
  }
  if (!S_ISREG(status.st_mode)) {
    fail_to_read(path, _("It is not a regular file"), error);
    return NULL;
  }
  file->size = status.st_size;
  return g_steal_pointer(&file);
}

SkewInputFile *
skew_input_file_new_for_bytes(const char *path, GBytes *bytes)
{
  SkewInputFile file = {g_strdup(path), -1, g_bytes_get_size(bytes), g_bytes_ref(bytes)};
  return g_memdup2(&file, sizeof file);
}

static gboolean
is_in_memory(const SkewInputFile *file, guint64 offset, guint64 length)
{
  return file->bytes && offset <= file->size && length <= file->size - offset;
}

void
skew_input_file_close(SkewInputFile *file)
{
  g_clear_pointer(&file->bytes, g_bytes_unref);
  if (file->fd >= 0)
    close(file->fd);
  g_free(file->path);
  g_free(file);
}

gboolean
skew_input_file_read(SkewInputFile *file, guint64 offset, void *buffer, gsize length,
                     GError **error)
{
  if (length && is_in_memory(file, offset, length)) {
    memcpy(buffer, (const char *)g_bytes_get_data(file->bytes, NULL) + offset, length);
    return TRUE;
  }
  for (gsize done = 0; done < length;) {
    gssize n =
        file->bytes ? 0 : pread(file->fd, (char *)buffer + done, length - done, offset + done);
    if (n < 0 && errno == EINTR)
      continue;
    if (n <= 0)
      return fail_to_read(file->path,
                          n ? g_strerror(errno) : _("It became shorter while being read"), error);
    done += n;
  }
  return TRUE;
}

GBytes *
skew_input_file_read_bytes(SkewInputFile *file, guint64 offset, guint64 length, GError **error)
{
  if (length && is_in_memory(file, offset, length))
    return g_bytes_new_from_bytes(file->bytes, offset, length);

  g_autofree guint8 *data = length < G_MAXSIZE ? g_try_malloc(length + 1) : NULL;
  if (!data) {
    skew_fail(error, SKEW_ERROR_TOO_LARGE, _("“%s” does not fit in memory."), file->path);
    return NULL;
  }
  if (!skew_input_file_read(file, offset, data, length, error))
    return NULL;
  gpointer bytes = g_steal_pointer(&data);
  return g_bytes_new_with_free_func(bytes, length, g_free, bytes);
}

GBytes *
skew_input_file_read_whole(SkewInputFile *file, guint64 max_size, GError **error)
{
  const char *path = file->path;
  if (file->size == 0) {
    skew_fail(error, SKEW_ERROR_UNREADABLE, _("“%s” is empty."), path);
    return NULL;
  }
  if (file->size > max_size) {
    g_autofree char *limit = g_format_size_full(max_size, G_FORMAT_SIZE_IEC_UNITS);
    skew_fail(error, SKEW_ERROR_TOO_LARGE, _("“%s” is larger than %s, the limit for such a file."),
              path, limit);
    return NULL;
  }
  return skew_input_file_read_bytes(file, 0, file->size, error);
}

GBytes *
skew_input_file_load(const char *path, guint64 max_size, GError **error)
{
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, error);
  return file ? skew_input_file_read_whole(file, max_size, error) : NULL;
}

guint64
skew_checksum(guint64 checksum, const guint8 *data, gsize length)
{
  return length ? libdeflate_crc32((guint32)checksum, data, length) : checksum;
}
