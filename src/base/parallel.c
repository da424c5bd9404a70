#include "base/parallel.h"

#include "base/spill.h"

/* Each worker holds files open, and login nodes allow few. */
#define MAX_THREADS 32

typedef struct {
  SkewParallelFunc func;
  gpointer data;
  GMutex lock;
  guint32 next, count;
  guint32 failed_index; /* `count` while all is well */
  GError *error;
  gsize spill_threshold;
} Work;

guint
skew_parallel_count_threads(void)
{
  static gsize n_cores; /* asking for it reads a file */
  const char *wanted = g_getenv("SKEWSCOPE_THREADS");
  guint64 threads = wanted ? g_ascii_strtoull(wanted, NULL, 10) : 0;

  if (g_once_init_enter(&n_cores))
    g_once_init_leave(&n_cores, g_get_num_processors());
  return MIN(threads ? threads : n_cores, MAX_THREADS);
}

static gpointer
run_pieces(gpointer data)
{
  Work *work = data;

  skew_spill_set_threshold(work->spill_threshold);

  g_mutex_lock(&work->lock);
  while (work->next < work->failed_index) {
    guint32 index = work->next++;
    g_autoptr(GError) error = NULL;
    g_mutex_unlock(&work->lock);
    skew_spill_catch_up();
    gboolean done = work->func(index, work->data, &error);
    g_mutex_lock(&work->lock);
    if (!done && index < work->failed_index) {
      work->failed_index = index;
      g_clear_error(&work->error);
      work->error = g_steal_pointer(&error);
    }
  }
  g_mutex_unlock(&work->lock);
  return NULL;
}

gboolean
skew_parallel_for(guint32 count, SkewParallelFunc func, gpointer data, GError **error)
{
  return skew_parallel_for_at_most(MAX_THREADS, count, func, data, error);
}

gboolean
skew_parallel_for_at_most(guint max_threads, guint32 count, SkewParallelFunc func, gpointer data,
                          GError **error)
{
  Work work = {.func = func,
               .data = data,
               .count = count,
               .failed_index = count,
               .spill_threshold = skew_spill_get_threshold()};
  GThread *threads[MAX_THREADS];
  guint wanted = MIN(skew_parallel_count_threads(), MIN(max_threads, count)), started = 0;

  g_mutex_init(&work.lock);
  /* Where threads are rationed, fewer do the same work. */
  while (started + 1 < wanted &&
         (threads[started] = g_thread_try_new("skew-worker", run_pieces, &work, NULL)))
    started++;
  run_pieces(&work);
  while (started)
    g_thread_join(threads[--started]);
  g_mutex_clear(&work.lock);

  if (work.error)
    g_propagate_error(error, work.error);
  return work.failed_index == count;
}
