#include "export/new-folders.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

gboolean
skew_new_folders_make(SkewNewFolders *folders, const char *folder)
{
  for (const char *end = folder; *end;) {
    end += 1 + strcspn(end + 1, G_DIR_SEPARATOR_S);
    g_autofree char *path = g_strndup(folder, end - folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    if (g_mkdir(path, 0777) == 0)
      folders->paths = g_slist_prepend(folders->paths, g_steal_pointer(&path));
    else if (errno != EEXIST)
      return FALSE;
  }
  return TRUE;
}

void
skew_new_folders_clear(SkewNewFolders *folders)
{
  for (const GSList *link = folders->paths; link; link = link->next)
    g_rmdir(link->data);
  g_clear_slist(&folders->paths, g_free);
}
