#include "import/import.h"

#include "base/error.h"
#include "base/input-file.h"
#include "base/suffix.h"
#include "base/temporary-folder.h"
#include "import/unpacking.h"

#include <glib/gi18n.h>

/* How far below a folder its trace may lie. Recorders make a folder of their own for each run. */
#define MAX_FOLDER_DEPTH 2
/* A tarball often keeps the whole path of the run. */
#define MAX_UNPACKED_DEPTH 32
#define MAX_LISTED 10

typedef enum {
  BY_NAME,
  RECORDINGS,
  ANY_RUN
} Search;

static gboolean
search_folder(const char *folder, guint depth, Search search, GPtrArray *anchors, GError **error)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  const SkewFormat *format;
  const char *name;

  for (guint i = 0; dir && !depth && search != BY_NAME && (format = skew_format_get(i)); i++)
    if (format->list_runs && !format->list_runs(folder, search == ANY_RUN, anchors, error))
      return FALSE;
  while (dir && (depth || search == BY_NAME) && (name = g_dir_read_name(dir))) {
    /* Hidden ones are exports in progress and the "._" companions from macOS. */
    if (name[0] == '.')
      continue;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (depth && !search_folder(path, depth - 1, search, anchors, error))
      return FALSE;
    if (!depth && (format = skew_format_find(name)) && !format->list_runs &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
      g_ptr_array_add(anchors, g_steal_pointer(&path));
  }
  return TRUE;
}

static gboolean
find_in_folder(const char *folder, gboolean is_unpacked, GPtrArray *anchors, GError **error)
{
  g_autofree char *suffixes = skew_format_dup_suffixes();
  guint max_depth = is_unpacked ? MAX_UNPACKED_DEPTH : MAX_FOLDER_DEPTH;
  const SkewFormat *format;

  search_folder(folder, 0, BY_NAME, anchors, NULL);
  for (guint i = 0; !is_unpacked && !anchors->len && (format = skew_format_get(i)); i++) {
    g_autofree char *usual = format->dup_anchor ? format->dup_anchor(folder, NULL) : NULL;
    g_autofree char *beside = usual ? skew_path_dup_existing(usual) : NULL;
    if (beside && g_file_test(beside, G_FILE_TEST_IS_REGULAR))
      g_ptr_array_add(anchors, g_steal_pointer(&beside));
  }
  /* Any JSON comes last, as it may be an export that lies beside its trace. */
  for (guint depth = 0; !anchors->len && depth <= max_depth; depth++)
    if ((depth && !search_folder(folder, depth, BY_NAME, anchors, error)) ||
        (!anchors->len && !search_folder(folder, depth, RECORDINGS, anchors, error)))
      return FALSE;
  for (guint depth = 0; !anchors->len && depth <= max_depth; depth++)
    if (!search_folder(folder, depth, ANY_RUN, anchors, error))
      return FALSE;
  g_ptr_array_sort(anchors, skew_compare_strings);

  return anchors->len ||
         skew_fail(error, SKEW_ERROR_FOREIGN, _("“%s” holds no trace that can be read (%s)."),
                   folder, suffixes);
}

static gboolean
find_for_file(const char *path, GPtrArray *anchors, GError **error)
{
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, error);

  if (!file)
    return FALSE;
  if (skew_format_find(path) || skew_is_packed(file)) {
    g_ptr_array_add(anchors, g_strdup(path));
    return TRUE;
  }

  const SkewFormat *format;
  for (guint i = 0; (format = skew_format_get(i)); i++) {
    GError *refusal = NULL;
    g_autofree char *anchor = format->dup_anchor ? format->dup_anchor(path, &refusal) : NULL;
    if (refusal) {
      g_propagate_error(error, refusal);
      return FALSE;
    }
    if (!anchor)
      continue;
    char *existing = skew_path_dup_existing(anchor);
    if (!existing)
      return skew_fail(error, SKEW_ERROR_UNREADABLE,
                       _("“%s” is part of a trace whose main file “%s” is missing. Copy the whole "
                         "trace, or check that the run has ended."),
                       path, anchor);
    g_ptr_array_add(anchors, existing);
    return TRUE;
  }

  if (!file->size)
    return skew_fail(error, SKEW_ERROR_UNREADABLE, _("“%s” is empty."), path);
  g_autofree char *suffixes = skew_format_dup_suffixes();
  return skew_fail(error, SKEW_ERROR_FOREIGN,
                   _("“%s” is not a trace that Skewscope reads. Open a file whose name ends in one "
                     "of %s, or a tarball or zip that holds one."),
                   path, suffixes);
}

static gboolean
find_anchors(const char *path, GPtrArray *anchors, GError **error)
{
  return g_file_test(path, G_FILE_TEST_IS_DIR) ? find_in_folder(path, FALSE, anchors, error)
                                               : find_for_file(path, anchors, error);
}

GStrv
skew_import_find_anchors(const char *path, GError **error)
{
  g_autoptr(GPtrArray) anchors = g_ptr_array_new_with_free_func(g_free);

  if (!find_anchors(path, anchors, error))
    return NULL;
  g_ptr_array_add(anchors, NULL);
  return (GStrv)g_ptr_array_free(g_steal_pointer(&anchors), FALSE);
}

static gboolean
require_one(const char *path, const GPtrArray *anchors, gboolean is_packed, GError **error)
{
  g_autoptr(GString) list = g_string_new(NULL);
  guint n = anchors->len;

  for (guint i = 0; i < MIN(n, MAX_LISTED + 1); i++)
    g_string_append_printf(list, "\n  %s", i < MAX_LISTED ? (char *)anchors->pdata[i] : "…");
  return n == 1 ||
         skew_fail(error, SKEW_ERROR_SEVERAL_TRACES,
                   is_packed ? ngettext("“%s” holds %u trace. Unpack it, and name one:%s",
                                        "“%s” holds %u traces. Unpack it, and name one:%s", n)
                             : ngettext("The folder “%s” holds %u trace. Name one:%s",
                                        "The folder “%s” holds %u traces. Name one:%s", n),
                   path, n, list->str);
}

static SkewTrace *
read_packed(SkewInputFile *file, const SkewImportOptions *options, SkewOutline *outline,
            SkewProgress *progress, GError **error)
{
  g_autoptr(GPtrArray) anchors = g_ptr_array_new_with_free_func(g_free);
  char *folder = skew_unpack(file, progress, error);
  SkewTrace *trace = NULL;

  if (!folder)
    return NULL;
  if (find_in_folder(folder, TRUE, anchors, error) && require_one(folder, anchors, TRUE, error))
    trace = skew_format_find(anchors->pdata[0])
                ->read(anchors->pdata[0], options, outline, progress, error);
  if (!trace) {
    skew_name_packed_file(file->path, folder, NULL, error);
    skew_temporary_folder_free(folder);
    return NULL;
  }
  g_free(trace->path);
  trace->path = g_canonicalize_filename(file->path, NULL);
  trace->unpacked = folder;
  skew_name_packed_file(trace->path, folder, &trace->notices, NULL);
  return trace;
}

static SkewTrace *
read_trace(const char *path, const SkewImportOptions *options, SkewOutline *outline,
           SkewProgress *progress, GError **error)
{
  g_autoptr(GPtrArray) anchors = g_ptr_array_new_with_free_func(g_free);
  if (!find_anchors(path, anchors, error) || !require_one(path, anchors, FALSE, error))
    return NULL;

  g_autoptr(SkewInputFile) file = skew_input_file_open(anchors->pdata[0], error);
  if (!file)
    return NULL;
  const SkewFormat *format = skew_format_find(file->path);
  return !format || (!format->packed_suffix && skew_is_packed(file))
             ? read_packed(file, options, outline, progress, error)
             : format->read(file->path, options, outline, progress, error);
}

SkewTrace *
skew_import(const char *path, const SkewImportOptions *options, SkewProgress *progress,
            GError **error)
{
  return read_trace(path, options ? options : &(SkewImportOptions){0}, NULL, progress, error);
}

gboolean
skew_import_outline(const char *path, SkewUse use, SkewOutline *outline, SkewProgress *progress,
                    GError **error)
{
  g_autoptr(SkewTrace) empty =
      read_trace(path, &(SkewImportOptions){.use = use}, outline, progress, error);
  return empty != NULL;
}

gboolean
skew_import_is_scalable(const char *path)
{
  g_auto(GStrv) anchors = skew_import_find_anchors(path, NULL);
  const SkewFormat *format = anchors && !anchors[1] ? skew_format_find(anchors[0]) : NULL;
  g_autoptr(SkewInputFile) file = format ? skew_input_file_open(anchors[0], NULL) : NULL;
  return file && format->is_scalable && !skew_is_packed(file);
}
