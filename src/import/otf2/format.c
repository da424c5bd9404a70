/* Which files make up an OTF2 archive. */
#include "base/error.h"
#include "base/suffix.h"
#include "import/otf2/reader.h"
#include "import/otf2/source.h"

#include <glib/gi18n.h>
#include <string.h>

static const char *const other_suffixes[] = {"def", "evt", "snap", "marker", "thumb", NULL};

static char *
refuse_older(const char *path, GError **error)
{
  skew_fail(error, SKEW_ERROR_FOREIGN,
            _("“%s” is in the older OTF format, which is not compatible with OTF2. Record "
              "the run again with Score-P or EZTrace 2."),
            path);
  return NULL;
}

static char *
dup_anchor(const char *path, GError **error)
{
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  const char *name = strrchr(whole, '/') + 1, *dot = strrchr(name, '.');

  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return g_strconcat(whole, ".otf2", NULL);
  if (skew_path_has_suffix(path, ".otf"))
    return refuse_older(path, error);
  if (!dot || !g_strv_contains(other_suffixes, dot + 1))
    return NULL;

  /* A thumbnail is NAME.NUMBER.thumb, and a location's file NAME/NUMBER.evt. */
  const char *number = g_str_equal(dot, ".thumb") ? g_strrstr_len(name, dot - name, ".") : NULL;
  g_autofree char *anchor =
      g_strdup_printf("%.*s.otf2", (int)((number ? number : dot) - whole), whole);
  if (name + strspn(name, "0123456789") == dot && !g_file_test(anchor, G_FILE_TEST_EXISTS)) {
    g_free(anchor);
    anchor = g_strdup_printf("%.*s.otf2", (int)(name - 1 - whole), whole);
  }
  g_autofree char *existing = skew_path_dup_existing(anchor),
                  *otf = skew_otf2_dup_path(anchor, ".otf");
  g_autofree char *older = existing ? NULL : skew_path_dup_existing(otf);
  return older ? refuse_older(older, error) : g_steal_pointer(&anchor);
}

static gboolean
add_if_present(GPtrArray *paths, const char *anchor, const char *ending)
{
  g_autofree char *path = skew_otf2_dup_path(anchor, ending);
  if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
    return FALSE;
  g_ptr_array_add(paths, g_steal_pointer(&path));
  return TRUE;
}

static GPtrArray *
list_others(const char *anchor)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  add_if_present(paths, anchor, ".def");
  add_if_present(paths, anchor, ".marker");
  add_if_present(paths, anchor, "");
  for (guint number = 0;; number++) {
    g_autofree char *ending = g_strdup_printf(".%u.thumb", number);
    if (!add_if_present(paths, anchor, ending))
      return paths;
  }
}

/* Each file of OTF2 starts with a chunk's header and its byte order. A crash may leave one empty.
 */
static gboolean
starts_as_otf2(const char *path)
{
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, NULL);
  guint8 head[2];

  return file && (!file->size || (file->size >= sizeof head &&
                                  skew_input_file_read(file, 0, head, sizeof head, NULL) &&
                                  head[0] == 0x03 && (head[1] == 0x42 || head[1] == 0x23)));
}

/* Other programs use the names of the files beside an anchor too. And replacing an archive removes
 * its folder, which must then hold nothing else. */
static gboolean
owns(const char *anchor, const char *path)
{
  g_autofree char *folder = skew_otf2_dup_path(anchor, "");

  if (g_str_equal(path, folder))
    return g_file_test(path, G_FILE_TEST_IS_DIR);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_SYMLINK))
    return FALSE;
  if (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/')
    return g_regex_match_simple("^[0-9]+\\.(evt|def|snap)$", path + strlen(folder) + 1, G_REGEX_RAW,
                                0);
  return g_str_equal(path, anchor) ||
         (g_file_test(anchor, G_FILE_TEST_EXISTS) && starts_as_otf2(path));
}

const SkewFormat skew_otf2_format = {
    "otf2",
    "OTF2",
    skew_read_otf2,
    .follow_note = N_("An OTF2 trace cannot be read before its run has closed it."),
    .is_scalable = TRUE,
    .other_suffixes = other_suffixes,
    .dup_anchor = dup_anchor,
    .list_others = list_others,
    .owns = owns,
};
