/* The key files that we define: versioned, taken in whatever encoding an editor saved them, and
 * with errors that give the line. Any thread. */
#pragma once

#include "base/vector.h"

#define SKEW_KEY_FILE_MAX_SIZE (1 << 20)

typedef struct {
  char *group, *key; /* the key is NULL for the group's own line */
  guint number;
} SkewKeyLine;

typedef struct {
  char *path;
  GKeyFile *keys;
  SKEW_VECTOR(SkewKeyLine) lines;
} SkewKeyFile;

/* The file must have `main_group`, with a key Version from 1 to `version`. A group or key that
 * comes twice is an error. */
SkewKeyFile *skew_key_file_load(const char *path, const char *main_group, int version,
                                GError **error);
/* The same for UTF-8 in memory, which errors call `path`. */
SkewKeyFile *skew_key_file_parse(const char *text, const char *path, const char *main_group,
                                 int version, GError **error);
void skew_key_file_free(SkewKeyFile *file);

/* Sets an error that names the file and the line of a key, or else of its group. Returns FALSE. */
gboolean skew_key_file_fail(const SkewKeyFile *file, const char *group, const char *key,
                            GError **error, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Fails on a key of `group` that is not among the NULL-terminated `known` ones, as it is probably
 * misspelt. Translations, as in "Description[cs]", go with their keys. */
gboolean skew_key_file_check_keys(const SkewKeyFile *file, const char *group,
                                  const char *const *known, GError **error);

/* A value with its escapes undone. Without the key it is `fallback`, or an error if that is NULL.
 */
char *skew_key_file_dup_text(const SkewKeyFile *file, const char *group, const char *key,
                             const char *fallback, GError **error);
/* The same, but backslashes stay as they are. */
char *skew_key_file_dup_verbatim(const SkewKeyFile *file, const char *group, const char *key,
                                 const char *fallback, GError **error);

void skew_key_file_copy_group(GKeyFile *from, const char *group, GKeyFile *to,
                              const char *new_name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewKeyFile, skew_key_file_free)
