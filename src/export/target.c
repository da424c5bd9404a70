#include "export/target.h"

#include "base/error.h"
#include "base/index-map.h"
#include "import/format.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* By identity and not by name, which links can disguise. */
static const char *
find_shared(const SkewTrace *source, const GPtrArray *targets)
{
  g_autoptr(GPtrArray) sources = skew_format_list_files(source->anchor, TRUE);
  g_auto(SkewIndexMap) identities = {0};
  GStatBuf status;

  g_ptr_array_add(sources, g_strdup(source->path));
  for (char **input = source->inputs; input && *input; input++)
    g_ptr_array_add(sources, g_strdup(*input));
  for (guint i = 0; i < sources->len; i++)
    if (g_stat(sources->pdata[i], &status) == 0)
      *skew_index_map_insert(&identities, status.st_dev, status.st_ino) = i;
  for (guint i = 0; i < targets->len; i++)
    if (g_stat(targets->pdata[i], &status) == 0 &&
        skew_index_map_get(&identities, status.st_dev, status.st_ino) != SKEW_NONE)
      return targets->pdata[i];
  return NULL;
}

static const char *
find_foreign(const char *anchor, const GPtrArray *targets)
{
  const SkewFormat *format = skew_format_find(anchor);

  for (guint i = 0; i < targets->len; i++) {
    const char *path = targets->pdata[i];
    if (format && format->owns
            ? !format->owns(anchor, path)
            : !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_SYMLINK))
      return path;
  }
  return NULL;
}

static GPtrArray *
list_namesakes(const SkewTrace *source, const char *folder)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (char **input = source->inputs; *input; input++) {
    g_autofree char *name = g_path_get_basename(*input),
                    *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
      g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  return paths;
}

GPtrArray *
skew_target_list_replaced(const SkewTrace *source, const char *path, gboolean is_folder,
                          gboolean force, GError **error)
{
  g_autoptr(GPtrArray) entries =
      is_folder ? list_namesakes(source, path) : skew_format_list_files(path, FALSE);
  g_autoptr(GPtrArray) targets =
      is_folder ? g_ptr_array_ref(entries) : skew_format_list_files(path, TRUE);
  const char *shared = targets->len ? find_shared(source, targets) : NULL,
             *foreign = find_foreign(is_folder ? "" : path, targets);

  if (shared)
    skew_fail(error, SKEW_ERROR_BAD_TARGET,
              _("“%s” belongs to the trace that was read, which is never overwritten. Choose "
                "another name."),
              shared);
  else if (foreign)
    skew_fail(error, SKEW_ERROR_BAD_TARGET,
              _("“%s” is in the way of “%s” and is not part of a trace. Choose another name."),
              foreign, path);
  else if (entries->len && !force)
    skew_fail(error, SKEW_ERROR_TARGET_EXISTS, _("“%s” already exists."),
              (char *)entries->pdata[0]);
  else
    return g_steal_pointer(&entries);
  return NULL;
}
