#include "support/files.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

Scratch *
scratch_new(void)
{
  Scratch *scratch = g_new(Scratch, 1);
  *scratch = (Scratch){g_dir_make_tmp("skewscope-test-XXXXXX", NULL),
                       g_ptr_array_new_with_free_func(g_free)};
  g_assert_nonnull(scratch->path);
  return scratch;
}

static int
remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
  return g_remove(path);
}

void
scratch_free(Scratch *scratch)
{
  g_assert_no_errno(nftw(scratch->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
  g_ptr_array_unref(scratch->names);
  g_free(scratch->path);
  g_free(scratch);
}

static const char *
keep(Scratch *scratch, char *text)
{
  g_ptr_array_add(scratch->names, text);
  return text;
}

const char *
scratch_path(Scratch *scratch, const char *name)
{
  return keep(scratch, g_build_filename(scratch->path, name, NULL));
}

static int
compare_names(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

const char *
scratch_list(Scratch *scratch, const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(scratch_path(scratch, folder), 0, NULL);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

  for (const char *name; dir && (name = g_dir_read_name(dir));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  g_ptr_array_add(names, NULL);
  return keep(scratch, g_strjoinv(" ", (char **)names->pdata));
}

GBytes *
file_read(const char *path)
{
  g_autoptr(GError) error = NULL;
  char *data;
  gsize length;

  g_file_get_contents(path, &data, &length, &error);
  g_assert_no_error(error);
  return g_bytes_new_take(data, length);
}

void
file_write(const char *path, const void *data, gssize length)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *folder = g_path_get_dirname(path);

  g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
  /* Written in place, some versions of GLib leave the rest of a longer file. */
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    g_assert_no_errno(truncate(path, 0));
  g_file_set_contents_full(path, data ? data : "", length, G_FILE_SET_CONTENTS_NONE, 0666, &error);
  g_assert_no_error(error);
}

void
folder_copy(const char *from, const char *to)
{
  g_autoptr(GDir) dir = g_dir_open(from, 0, NULL);

  g_assert_nonnull(dir);
  for (const char *name; (name = g_dir_read_name(dir));) {
    g_autofree char *source = g_build_filename(from, name, NULL),
                    *target = g_build_filename(to, name, NULL);
    if (g_file_test(source, G_FILE_TEST_IS_DIR)) {
      folder_copy(source, target);
    } else {
      g_autoptr(GBytes) bytes = file_read(source);
      file_write(target, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    }
  }
}
