/* How far long work has come, and whether to stop it. Workers report from any thread, and whoever
 * shows the progress polls it. Every function that takes a progress also takes NULL. */
#pragma once

#include <gio/gio.h>

typedef struct SkewProgress SkewProgress;

/* `cancellable` may be NULL. */
SkewProgress *skew_progress_new(GCancellable *cancellable);
SkewProgress *skew_progress_ref(const SkewProgress *self);
void skew_progress_unref(SkewProgress *self);

/* Starts a stage of `total` units. `stage` is a translated string that is never freed. */
void skew_progress_begin(SkewProgress *progress, const char *stage, guint64 total);

/* Adds finished units. Returns FALSE once the work should stop: with G_IO_ERROR_CANCELLED, or
 * because it spills to a disk that is full. */
gboolean skew_progress_advance(SkewProgress *progress, guint64 units, GError **error);

/* The current stage, with the time that it still needs once that can be told; NULL before the
 * first. `fraction` of it is done. `now` is the monotonic time. */
char *skew_progress_dup_stage(SkewProgress *progress, gint64 now, double *fraction);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewProgress, skew_progress_unref)
