/* The arguments of a location's slices, as a Chrome trace has them: a category, and keys with
 * values in JSON. Most slices differ from an earlier one only in a few numbers, so each stores just
 * those and its *shape*. One thread writes them; any number may then read. */
#pragma once

#include "base/index-map.h"
#include "base/varint.h"

/* A shape is a category and then members such as `"grid":[1,2]`, each after a separator. A value
 * that is the mark stands for the next of the numbers. */
#define SKEW_SLICE_ARG_SEPARATOR '\x1f'
#define SKEW_SLICE_ARG_NUMBER '\x01'

typedef struct {
  guint32 event; /* at which its slice begins; ascending */
  guint32 offset;
} SkewSliceArgsEntry;

/* Zeroed, they are empty and valid. */
typedef struct {
  SKEW_VECTOR(SkewSliceArgsEntry) entries;
  SkewVarints bytes; /* for each slice its shape's offset and its numbers */
  SKEW_VECTOR(char) shapes;
} SkewSliceArgs;

/* Returns the offset for an entry. `known` finds the shapes so far. */
guint32 skew_slice_args_add(SkewSliceArgs *arguments, SkewIndexMap *known, const GString *shape,
                            const gint64 *numbers, guint32 n_numbers);
void skew_slice_args_clear(SkewSliceArgs *arguments);

/* The offset of those of the slice that begins at `event`, or SKEW_NONE. */
guint32 skew_slice_args_find(const SkewSliceArgs *arguments, guint32 event);
/* The category, which is escaped as in JSON, and then the members. Free them with g_strfreev(). */
GStrv skew_slice_args_dup_members(const SkewSliceArgs *arguments, guint32 offset);
/* It is printable. */
char *skew_slice_args_dup_category(const SkewSliceArgs *arguments, guint32 offset);
/* The members as an object. */
char *skew_slice_args_dup_json(const SkewSliceArgs *arguments, guint32 offset);
/* These append the JSON of the two. */
void skew_slice_args_append_category(const SkewSliceArgs *arguments, guint32 offset, GString *out);
void skew_slice_args_append_json(const SkewSliceArgs *arguments, guint32 offset, GString *out);
/* The JSON of the value that a plain key has among such members, or NULL. */
const char *skew_slice_args_get_value(GStrv members, const char *key);
/* Of one member, for people: a string loses its quotes and escapes. Both are printable. */
void skew_slice_arg_split(const char *member, char **key, char **value);
