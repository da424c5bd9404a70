#include "model/slice-args.h"

#include "base/input-file.h"
#include "base/text.h"

#include <string.h>
#include <yajl/yajl_tree.h>

guint32
skew_slice_args_add(SkewSliceArgs *arguments, SkewIndexMap *known, const GString *shape,
                    const gint64 *numbers, guint32 n_numbers)
{
  guint32 offset = arguments->bytes.len,
          *at = skew_index_map_insert(
              known, skew_checksum(0, (const guint8 *)shape->str, shape->len), shape->len);

  if (*at == SKEW_NONE || memcmp(arguments->shapes.at + *at, shape->str, shape->len) != 0) {
    *at = arguments->shapes.len;
    for (gsize i = 0; i <= shape->len; i++)
      skew_vector_push(&arguments->shapes, shape->str[i]);
  }
  skew_varints_put(&arguments->bytes, *at);
  for (guint32 i = 0; i < n_numbers; i++)
    skew_varints_put(&arguments->bytes, numbers[i]);
  return offset;
}

void
skew_slice_args_clear(SkewSliceArgs *arguments)
{
  skew_vector_clear(&arguments->entries);
  skew_vector_clear(&arguments->bytes);
  skew_vector_clear(&arguments->shapes);
}

guint32
skew_slice_args_find(const SkewSliceArgs *arguments, guint32 event)
{
  const SkewSliceArgsEntry *entries = arguments->entries.at;
  guint32 i = SKEW_BISECT(k, 0, arguments->entries.len, entries[k].event < event);
  return i < arguments->entries.len && entries[i].event == event ? entries[i].offset : SKEW_NONE;
}

static GString *
new_text(const SkewSliceArgs *arguments, guint32 offset)
{
  const guint8 *next = arguments->bytes.at + offset;
  const char *shape = arguments->shapes.at + skew_varint_take(&next), *mark;
  GString *text = g_string_new(NULL);

  for (; (mark = strchr(shape, SKEW_SLICE_ARG_NUMBER)); shape = mark + 1) {
    g_string_append_len(text, shape, mark - shape);
    g_string_append_printf(text, "%" G_GUINT64_FORMAT, skew_varint_take(&next));
  }
  return g_string_append(text, shape);
}

GStrv
skew_slice_args_dup_members(const SkewSliceArgs *arguments, guint32 offset)
{
  g_autoptr(GString) text = new_text(arguments, offset);
  return text->len ? g_strsplit(text->str, (const char[]){SKEW_SLICE_ARG_SEPARATOR, '\0'}, -1)
                   : g_strdupv((char *[]){"", NULL});
}

char *
skew_slice_args_dup_json(const SkewSliceArgs *arguments, guint32 offset)
{
  static const char separator[] = {SKEW_SLICE_ARG_SEPARATOR, '\0'};
  g_autoptr(GString) text = new_text(arguments, offset);
  const char *first = strchr(text->str, SKEW_SLICE_ARG_SEPARATOR);
  return g_strdelimit(g_strconcat("{", first ? first + 1 : "", "}", NULL), separator, ',');
}

const char *
skew_slice_args_get_value(GStrv members, const char *key)
{
  gsize length = strlen(key);
  for (char **member = members + 1; *member; member++)
    if (strncmp(*member + 1, key, length) == 0 && strncmp(*member + 1 + length, "\":", 2) == 0)
      return *member + length + 3;
  return NULL;
}

static char *
dup_unquoted(const char *json)
{
  yajl_val value = *json == '"' ? yajl_tree_parse(json, NULL, 0) : NULL;
  char *text = skew_text_dup_printable(YAJL_IS_STRING(value) ? value->u.string : json);
  yajl_tree_free(value);
  return text;
}

void
skew_slice_arg_split(const char *member, char **key, char **value)
{
  const char *end = member + 1;
  while (*end != '"')
    end += *end == '\\' ? 2 : 1;
  g_autofree char *quoted = g_strndup(member, end + 1 - member);
  *key = dup_unquoted(quoted);
  *value = dup_unquoted(end + 2);
}

char *
skew_slice_args_dup_category(const SkewSliceArgs *arguments, guint32 offset)
{
  g_auto(GStrv) members = skew_slice_args_dup_members(arguments, offset);
  g_autofree char *quoted = g_strconcat("\"", members[0], "\"", NULL);
  return dup_unquoted(quoted);
}
