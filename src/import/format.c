#include "import/format.h"

#include "base/suffix.h"
#include "import/format-list.h"

#include <string.h>

extern const SkewFormat FORMAT_RECORDS;
static const SkewFormat *const formats[] = {FORMAT_POINTERS};

const SkewFormat *
skew_format_get(guint index)
{
  return index < G_N_ELEMENTS(formats) ? formats[index] : NULL;
}

static gboolean
has_suffix(const char *path, const char *suffix)
{
  g_autofree char *dotted = g_strconcat(".", suffix, NULL);
  return suffix && skew_path_has_suffix(path, dotted);
}

const SkewFormat *
skew_format_find(const char *anchor)
{
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
    if (has_suffix(anchor, formats[i]->suffix) || has_suffix(anchor, formats[i]->packed_suffix))
      return formats[i];
  return NULL;
}

char *
skew_format_dup_suffixes(void)
{
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
    g_string_append_printf(list, "%s.%s", i ? ", " : "", formats[i]->suffix);
  return g_string_free(list, FALSE);
}

char *
skew_format_dup_names(void)
{
  GString *list = g_string_new(formats[0]->name);
  for (guint i = 1; i < G_N_ELEMENTS(formats); i++)
    if (!g_str_equal(formats[i]->name, formats[i - 1]->name))
      g_string_append_printf(list, ", %s", formats[i]->name);
  return g_string_free(list, FALSE);
}

GPtrArray *
skew_format_list_files(const char *anchor, gboolean recursive)
{
  const SkewFormat *format = skew_format_find(anchor);
  GPtrArray *paths = format && format->list_others ? format->list_others(anchor)
                                                   : g_ptr_array_new_with_free_func(g_free);

  if (g_file_test(anchor, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
    g_ptr_array_insert(paths, 0, g_strdup(anchor));
  for (guint i = 0, n = recursive ? paths->len : 0; i < n; i++) {
    g_autoptr(GDir) dir = g_dir_open(paths->pdata[i], 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
      g_ptr_array_add(paths, g_build_filename(paths->pdata[i], name, NULL));
  }
  return paths;
}
