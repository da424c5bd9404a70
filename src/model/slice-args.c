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

/* Returns the shape, and leaves `numbers` at the first of those. */
static const char *
find_shape(const SkewSliceArgs *arguments, guint32 offset, const guint8 **numbers)
{
  *numbers = arguments->bytes.at + offset;
  return arguments->shapes.at + skew_varint_take(numbers);
}

static GString *
fill_shape(GString *text, const char *shape, const guint8 *numbers)
{
  for (const char *mark; (mark = strchr(shape, SKEW_SLICE_ARG_NUMBER)); shape = mark + 1) {
    skew_text_append(text, shape, mark - shape);
    skew_text_append_number(text, skew_varint_take(&numbers));
  }
  return g_string_append(text, shape);
}

GStrv
skew_slice_args_dup_members(const SkewSliceArgs *arguments, guint32 offset)
{
  const guint8 *numbers;
  const char *shape = find_shape(arguments, offset, &numbers);
  g_autoptr(GString) text = fill_shape(g_string_new(NULL), shape, numbers);

  return text->len ? g_strsplit(text->str, (const char[]){SKEW_SLICE_ARG_SEPARATOR, '\0'}, -1)
                   : g_strdupv((char *[]){"", NULL});
}

void
skew_slice_args_append_category(const SkewSliceArgs *arguments, guint32 offset, GString *out)
{
  const char *shape = find_shape(arguments, offset, &(const guint8 *){0});

  g_string_append_c(out, '"');
  skew_text_append(out, shape, strchrnul(shape, SKEW_SLICE_ARG_SEPARATOR) - shape);
  g_string_append_c(out, '"');
}

void
skew_slice_args_append_json(const SkewSliceArgs *arguments, guint32 offset, GString *out)
{
  const guint8 *numbers;
  const char *first = strchr(find_shape(arguments, offset, &numbers), SKEW_SLICE_ARG_SEPARATOR);
  gsize start = out->len;

  fill_shape(g_string_append_c(out, '{'), first ? first + 1 : "", numbers);
  for (char *at = out->str + start; (at = strchr(at, SKEW_SLICE_ARG_SEPARATOR));)
    *at = ',';
  g_string_append_c(out, '}');
}

char *
skew_slice_args_dup_json(const SkewSliceArgs *arguments, guint32 offset)
{
  GString *json = g_string_new(NULL);
  skew_slice_args_append_json(arguments, offset, json);
  return g_string_free(json, FALSE);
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
  g_autoptr(GString) quoted = g_string_new(NULL);
  skew_slice_args_append_category(arguments, offset, quoted);
  return dup_unquoted(quoted->str);
}
