#include "base/key-file.h"

#include "base/error.h"
#include "base/input-file.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean
fail_at(const SkewKeyFile *file, guint line, const char *cause, GError **error)
{
  /* Translators: a file, a line's number and a sentence. */
  return skew_fail(error, SKEW_ERROR_DAMAGED, _("“%s”, line %u: %s"), file->path, line, cause);
}

static guint
find_line(const SkewKeyFile *file, const char *group, const char *key)
{
  for (guint32 i = 0; i < file->lines.len; i++)
    if (g_str_equal(file->lines.at[i].group, group) && g_strcmp0(file->lines.at[i].key, key) == 0)
      return file->lines.at[i].number;
  return 0;
}

gboolean
skew_key_file_fail(const SkewKeyFile *file, const char *group, const char *key, GError **error,
                   const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  guint line = find_line(file, group, key);
  return fail_at(file, line ? line : MAX(find_line(file, group, NULL), 1), cause, error);
}

/* GKeyFile does not tell where a fault is, so it gets each line alone first. */
static gboolean
add_line(SkewKeyFile *file, const char *line, guint number, GHashTable *seen, GError **error)
{
  g_autoptr(GKeyFile) alone = g_key_file_new();
  gboolean is_group = *line == '[';
  g_autofree char *text = g_strconcat(is_group ? "" : "[group]\n", line, NULL);

  if (!g_key_file_load_from_data(alone, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL) ||
      (!is_group && !file->lines.len))
    return fail_at(file, number,
                   _("A line must be a “[Group]”, a “Key=value” in a group, or a “# comment”."),
                   error);

  SkewKeyLine entry = {is_group ? g_key_file_get_start_group(alone)
                                : g_strdup(skew_vector_last(&file->lines).group),
                       is_group ? NULL : g_strchomp(g_strndup(line, strcspn(line, "="))), number};
  skew_vector_push(&file->lines, entry);
  if (g_hash_table_add(seen, g_strjoin("\n", entry.group, entry.key, NULL)))
    return TRUE;
  g_autofree char *cause =
      g_strdup_printf(_("“%s” has come before."), is_group ? entry.group : entry.key);
  return fail_at(file, number, cause, error);
}

static gboolean
check_version(const SkewKeyFile *file, const char *group, int newest, GError **error)
{
  g_autofree char *text = skew_key_file_dup_verbatim(file, group, "Version", NULL, error);
  guint64 version;

  if (!text)
    return FALSE;
  if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &version, NULL))
    return skew_key_file_fail(file, group, "Version", error, _("“%s” is not a version."), text);
  return version <= (guint64)newest ||
         skew_key_file_fail(file, group, "Version", error,
                            _("Version %s needs a newer Skewscope. This one reads up to %d."), text,
                            newest);
}

SkewKeyFile *
skew_key_file_parse(const char *text, const char *path, const char *main_group, int version,
                    GError **error)
{
  g_autoptr(SkewKeyFile) file =
      g_memdup2(&(SkewKeyFile){g_strdup(path), g_key_file_new()}, sizeof(SkewKeyFile));
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, 0, 0);
  g_autofree char *heading = g_strdup_printf("[%s]", main_group);

  for (guint i = 0; lines[i]; i++)
    g_strstrip(lines[i]);
  if (!g_strv_contains((const char *const *)lines, heading)) {
    skew_fail(error, SKEW_ERROR_FOREIGN, _("“%s” is not of this kind: it has no line “%s”."), path,
              heading);
    return NULL;
  }
  for (guint i = 0; lines[i]; i++)
    if (*lines[i] && *lines[i] != '#' && !add_line(file, lines[i], i + 1, seen, error))
      return NULL;

  g_autofree char *plain = g_strjoinv("\n", lines);
  return g_key_file_load_from_data(file->keys, plain, -1, G_KEY_FILE_KEEP_TRANSLATIONS, error) &&
                 check_version(file, main_group, version, error)
             ? g_steal_pointer(&file)
             : NULL;
}

SkewKeyFile *
skew_key_file_load(const char *path, const char *main_group, int version, GError **error)
{
  g_autoptr(GBytes) bytes = skew_input_file_load(path, SKEW_KEY_FILE_MAX_SIZE, error);
  g_autofree char *text = bytes ? skew_text_dup_decoded(bytes, NULL) : NULL;

  if (bytes && !text)
    skew_fail(error, SKEW_ERROR_FOREIGN, _("“%s” is not text."), path);
  return text ? skew_key_file_parse(text, path, main_group, version, error) : NULL;
}

void
skew_key_file_free(SkewKeyFile *file)
{
  for (guint32 i = 0; i < file->lines.len; i++) {
    g_free(file->lines.at[i].group);
    g_free(file->lines.at[i].key);
  }
  g_free(file->lines.at);
  g_key_file_unref(file->keys);
  g_free(file->path);
  g_free(file);
}

gboolean
skew_key_file_check_keys(const SkewKeyFile *file, const char *group, const char *const *known,
                         GError **error)
{
  for (guint32 i = 0; i < file->lines.len; i++) {
    const SkewKeyLine *line = &file->lines.at[i];
    g_autofree char *key = line->key ? g_strndup(line->key, strcspn(line->key, "[")) : NULL;
    if (!key || !g_str_equal(line->group, group) || g_strv_contains(known, key))
      continue;
    g_autofree char *list = g_strjoinv(", ", (GStrv)known);
    return skew_key_file_fail(file, group, line->key, error,
                              _("There is no key “%s”. This group takes: %s."), line->key, list);
  }
  return TRUE;
}

char *
skew_key_file_dup_verbatim(const SkewKeyFile *file, const char *group, const char *key,
                           const char *fallback, GError **error)
{
  char *value = g_key_file_get_value(file->keys, group, key, NULL);

  if (!value && !fallback)
    skew_key_file_fail(file, group, key, error, _("The group “%s” needs the key “%s”."), group,
                       key);
  return value ? value : g_strdup(fallback);
}

char *
skew_key_file_dup_text(const SkewKeyFile *file, const char *group, const char *key,
                       const char *fallback, GError **error)
{
  if (!g_key_file_has_key(file->keys, group, key, NULL))
    return skew_key_file_dup_verbatim(file, group, key, fallback, error);

  g_autoptr(GError) cause = NULL;
  g_autofree char *value = g_key_file_get_string(file->keys, group, key, &cause);
  if (!cause)
    return g_steal_pointer(&value);
  skew_key_file_fail(file, group, key, error,
                     _("A backslash must be doubled, unless it starts \\n for a new line."));
  return NULL;
}

void
skew_key_file_copy_group(GKeyFile *from, const char *group, GKeyFile *to, const char *new_name)
{
  g_auto(GStrv) keys = g_key_file_get_keys(from, group, NULL, NULL);

  for (char **key = keys; key && *key; key++) {
    g_autofree char *value = g_key_file_get_value(from, group, *key, NULL);
    g_key_file_set_value(to, new_name, *key, value);
  }
}
