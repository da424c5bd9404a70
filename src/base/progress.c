#include "base/progress.h"

#include "base/references.h"
#include "base/spill.h"

#include <glib/gi18n-lib.h>

/* An earlier estimate would be a guess. */
#define MIN_SECONDS_FOR_ESTIMATE 3
#define MIN_FRACTION_FOR_ESTIMATE 0.01

struct SkewProgress {
  GCancellable *cancellable;
  GMutex lock;
  const char *stage;
  guint64 done, total;
  gint64 start; /* of the stage, in monotonic time */
};

SkewProgress *
skew_progress_new(GCancellable *cancellable)
{
  SkewProgress *progress = g_atomic_rc_box_new0(SkewProgress);
  g_set_object(&progress->cancellable, cancellable);
  g_mutex_init(&progress->lock);
  return progress;
}

static void
clear_progress(gpointer data)
{
  SkewProgress *progress = data;
  g_clear_object(&progress->cancellable);
  g_mutex_clear(&progress->lock);
}

SKEW_DEFINE_REFERENCES(SkewProgress, skew_progress, clear_progress)

void
skew_progress_begin(SkewProgress *progress, const char *stage, guint64 total)
{
  if (!progress)
    return;
  g_mutex_lock(&progress->lock);
  progress->stage = stage;
  progress->done = 0;
  progress->total = total;
  progress->start = g_get_monotonic_time();
  g_mutex_unlock(&progress->lock);
}

gboolean
skew_progress_advance(SkewProgress *progress, guint64 units, GError **error)
{
  if (!skew_spill_check(error))
    return FALSE;
  if (!progress)
    return TRUE;
  g_mutex_lock(&progress->lock);
  progress->done += units;
  g_mutex_unlock(&progress->lock);
  return !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}

char *
skew_progress_dup_stage(SkewProgress *progress, gint64 now, double *fraction)
{
  *fraction = 0;
  if (!progress)
    return NULL;
  g_mutex_lock(&progress->lock);
  const char *stage = progress->stage;
  if (progress->total)
    *fraction = MIN((double)progress->done / progress->total, 1);
  double seconds = (double)(now - progress->start) / G_TIME_SPAN_SECOND;
  g_mutex_unlock(&progress->lock);
  if (!stage || seconds < MIN_SECONDS_FOR_ESTIMATE || *fraction < MIN_FRACTION_FOR_ESTIMATE ||
      *fraction == 1)
    return g_strdup(stage);

  guint left = (guint)(seconds / *fraction - seconds) + 1;
  /* Translators: a stage of the work, such as “Reading events”, and the time that it still needs.
   */
  return left < 100 ? g_strdup_printf(_("%s, about %u s left"), stage, left)
                    : g_strdup_printf(_("%s, about %u min left"), stage, (left + 30) / 60);
}
