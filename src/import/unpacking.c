#include "import/unpacking.h"

#include "base/error.h"
#include "base/temporary-folder.h"
#include "base/text.h"
#include "base/unpacked-stream.h"
#include "import/format.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define BLOCK_SIZE (256 << 10)
/* What is left free for other programs. */
#define SPARE_BYTES (16 << 20)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
  const char *path, *folder;
  Archive *archive;
  SkewProgress *progress;
  gint64 n_reported; /* bytes of the packed file */
  char *block;
} Unpacking;

const char *const skew_packed_suffixes[] = {"tar", "gz", "tgz", "bz2", "xz", "zst", "zip", NULL};

/* Sets `archive` even if it fails. */
static gboolean
open_archive(SkewInputFile *file, const char *options, Archive **archive)
{
  *archive = archive_read_new();
  skew_archive_support_filters(*archive);
  archive_read_support_format_tar(*archive);
  archive_read_support_format_zip(*archive);
  archive_read_support_format_raw(*archive);
  archive_read_set_options(*archive, options);
  lseek(file->fd, 0, SEEK_SET);
  return archive_read_open_fd(*archive, file->fd, BLOCK_SIZE) == ARCHIVE_OK;
}

gboolean
skew_is_packed(SkewInputFile *file)
{
  g_autoptr(Archive) archive = NULL;
  struct archive_entry *entry;

  /* Any other file opens as "raw", or as an empty tarball if it starts with zeros. */
  return file->size && (!open_archive(file, NULL, &archive) || archive_filter_count(archive) > 1 ||
                        (archive_read_next_header(archive, &entry) != ARCHIVE_EOF &&
                         archive_format(archive) != ARCHIVE_FORMAT_RAW));
}

static gboolean
fail_damaged(const char *path, const char *cause, GError **error)
{
  g_autofree char *line = g_strstrip(g_strdup(cause ? cause : _("It gave no reason")));
  return skew_fail(error, SKEW_ERROR_DAMAGED,
                   _("Cannot unpack “%s”, which is damaged, cut off or encrypted: %s."), path,
                   line);
}

static gboolean
fail_to_read(const Unpacking *unpacking, GError **error)
{
  return fail_damaged(unpacking->path, archive_error_string(unpacking->archive), error);
}

static gboolean
fail_to_write(const char *path, int number, GError **error)
{
  return skew_fail(error, SKEW_ERROR_WRITE,
                   _("Cannot unpack “%s” into “%s”: %s. TMPDIR can name another folder."), path,
                   g_get_tmp_dir(), g_strerror(number));
}

static gboolean
require_room(const Unpacking *unpacking, gint64 bytes, GError **error)
{
  struct statvfs disk;

  /* Some file systems tell no size. Writing then finds the limit. */
  return statvfs(unpacking->folder, &disk) != 0 || !disk.f_blocks ||
         (guint64)MAX(bytes, 0) + SPARE_BYTES <= (guint64)disk.f_bavail * disk.f_frsize ||
         fail_to_write(unpacking->path, ENOSPC, error);
}

static gboolean
report_progress(Unpacking *unpacking, GError **error)
{
  gint64 before = unpacking->n_reported;

  /* The directory of a zip is at its end, so the position also goes back. */
  unpacking->n_reported = archive_filter_bytes(unpacking->archive, -1);
  return skew_progress_advance(unpacking->progress, MAX(unpacking->n_reported - before, 0), error);
}

/* The size that the entry declares, if any, is not trusted to be its last word. */
static gboolean
copy_data(Unpacking *unpacking, FILE *file, GError **error)
{
  for (gssize n; (n = archive_read_data(unpacking->archive, unpacking->block, BLOCK_SIZE));) {
    if (n < 0)
      return fail_to_read(unpacking, error);
    if (!require_room(unpacking, n, error) || !report_progress(unpacking, error))
      return FALSE;
    if (fwrite(unpacking->block, n, 1, file) != 1)
      return fail_to_write(unpacking->path, errno, error);
  }
  return TRUE;
}

static char *
dup_entry_name(const Unpacking *unpacking, struct archive_entry *entry)
{
  if (archive_format(unpacking->archive) != ARCHIVE_FORMAT_RAW)
    return g_strdup(archive_entry_pathname(entry) ? archive_entry_pathname(entry)
                                                  : archive_entry_pathname_utf8(entry));

  /* A single compressed file is named as gunzip would name it. */
  char *name = g_path_get_basename(unpacking->path), *dot = strrchr(name, '.');
  if (dot && dot > name && !skew_format_find(name))
    *dot = '\0';
  return name;
}

/* No link is ever made, so a relative path without ".." cannot lead out of the folder. */
static gboolean
unpack_entry(Unpacking *unpacking, struct archive_entry *entry, GError **error)
{
  g_autofree char *name = dup_entry_name(unpacking, entry);
  if (!name)
    return fail_to_read(unpacking, error);
  g_autofree char *enclosed = g_strconcat("/", name, "/", NULL);
  if (g_path_is_absolute(name) || strstr(enclosed, "/../"))
    return skew_fail(
        error, SKEW_ERROR_FOREIGN,
        _("“%s” is not unpacked, because the path “%s” in it is absolute or has “..”."),
        unpacking->path, name);

  gboolean is_folder = archive_entry_filetype(entry) == AE_IFDIR;
  if (!is_folder && (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)))
    return TRUE;
  if (!require_room(unpacking, archive_entry_size(entry), error))
    return FALSE;

  g_autofree char *path = g_build_filename(unpacking->folder, name, NULL);
  g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
  if (g_mkdir_with_parents(folder, 0700) != 0)
    return fail_to_write(unpacking->path, errno, error);
  if (is_folder)
    return TRUE;

  FILE *file = fopen(path, "wbe");
  if (!file)
    return fail_to_write(unpacking->path, errno, error);
  gboolean copied = copy_data(unpacking, file, error);
  return fclose(file) != 0 && copied ? fail_to_write(unpacking->path, errno, error) : copied;
}

static gboolean
unpack_entries(Unpacking *unpacking, GError **error)
{
  struct archive_entry *entry;

  for (int status;
       (status = archive_read_next_header(unpacking->archive, &entry)) != ARCHIVE_EOF;) {
    /* A name that the locale cannot spell gives a warning. */
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
      return fail_to_read(unpacking, error);
    if (!report_progress(unpacking, error) || !unpack_entry(unpacking, entry, error))
      return FALSE;
  }
  return TRUE;
}

/* libarchive skips gzip's checksum, and one wrong bit would pass for a wrong time. */
static gboolean
verify_gzip(const Unpacking *unpacking, const SkewInputFile *file, GError **error)
{
  g_autoptr(GError) cause = NULL;

  skew_progress_begin(unpacking->progress, _("Verifying the checksum"), file->size);
  lseek(file->fd, 0, SEEK_SET);
  g_autoptr(SkewUnpackedStream) plain =
      skew_unpacked_stream_new(fcntl(file->fd, F_DUPFD_CLOEXEC, 0), unpacking->progress);
  while (!cause && skew_unpacked_stream_next(plain, &cause))
    while (g_input_stream_read(G_INPUT_STREAM(plain), unpacking->block, BLOCK_SIZE, NULL, &cause) >
           0)
      continue;
  return skew_progress_advance(unpacking->progress, 0, error) &&
         (!cause || fail_damaged(unpacking->path, cause->message, error));
}

char *
skew_unpack(SkewInputFile *file, SkewProgress *progress, GError **error)
{
  char *folder = skew_temporary_folder_new();
  if (!folder) {
    fail_to_write(file->path, errno, error);
    return NULL;
  }

  g_autoptr(Archive) archive = NULL;
  g_autofree char *block = g_malloc(BLOCK_SIZE);
  /* Reading on past a tarball's end reaches the checksum of its compression. */
  gboolean opened = open_archive(file, "tar:read_concatenated_archives", &archive);
  Unpacking unpacking = {file->path, folder, archive, progress, .block = block};

  skew_progress_begin(progress, _("Unpacking"), file->size);
  if (!(opened ? unpack_entries(&unpacking, error) : fail_to_read(&unpacking, error)) ||
      (archive_filter_code(archive, 0) == ARCHIVE_FILTER_GZIP &&
       !verify_gzip(&unpacking, file, error)))
    g_clear_pointer(&folder, skew_temporary_folder_free);
  return folder;
}

static void
replace(char **text, const char *folder, const char *path)
{
  g_autofree char *old = skew_text_dup_printable(folder), *new = skew_text_dup_printable(path);
  GString *string = g_string_new(*text);

  g_string_replace(string, old, new, 0);
  g_free(*text);
  *text = g_string_free(string, FALSE);
}

void
skew_name_packed_file(const char *path, const char *folder, SkewNotices *notices, GError **error)
{
  for (int kind = 0; folder && notices && kind < SKEW_N_NOTICE_KINDS; kind++)
    if (notices->example[kind])
      replace(&notices->example[kind], folder, path);
  if (folder && error && *error)
    replace(&(*error)->message, folder, path);
}
