/* Scratch folders and whole files, for tests that read and write. Any failure fails the test. */
#pragma once

#include <glib.h>

/* A temporary folder, which is removed with all that it holds. */
typedef struct {
  char *path;
  GPtrArray *names;
} Scratch;

Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
/* A path inside it, which lives as long as it does. */
const char *scratch_path(Scratch *scratch, const char *name);
/* The names in one of its folders, sorted and joined by spaces. */
const char *scratch_list(Scratch *scratch, const char *folder);

GBytes *file_read(const char *path);
/* Makes the file's folder if need be. */
void file_write(const char *path, const void *data, gssize length);
void folder_copy(const char *from, const char *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
