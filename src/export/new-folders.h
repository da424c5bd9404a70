/* The folders that an output needed made, so that a failed or cancelled one leaves none behind. */
#pragma once

#include <glib.h>

typedef struct {
  GSList *paths; /* the innermost first */
} SkewNewFolders;

/* Makes `folder` and those above it, where they are missing. On failure it sets errno. */
gboolean skew_new_folders_make(SkewNewFolders *folders, const char *folder);

/* Removes those that have stayed empty. */
void skew_new_folders_clear(SkewNewFolders *folders);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewNewFolders, skew_new_folders_clear)
