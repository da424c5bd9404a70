#include "ui/state/session-store.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
  char *path, *text;
  GWeakRef owner;
  void (*failed)(gpointer owner, const char *message);
  GError *error;
} Writing;

static GMutex lock;
static GCond written;
static guint n_pending;

char *
skew_session_store_dup_folder(void)
{
  return g_build_filename(g_get_user_state_dir(), "skewscope", "sessions", NULL);
}

static char *
dup_path(const SkewTrace *trace)
{
  g_autofree char *folder = skew_session_store_dup_folder(),
                  *fingerprint = skew_trace_dup_fingerprint(trace);
  return g_strconcat(folder, G_DIR_SEPARATOR_S, fingerprint, SKEW_SESSION_SUFFIX, NULL);
}

static void
finish_writing(gpointer data)
{
  Writing *job = data;
  g_autoptr(GObject) owner = g_weak_ref_get(&job->owner);

  if (owner && job->error)
    job->failed(owner, job->error->message);
  g_weak_ref_clear(&job->owner);
  g_clear_error(&job->error);
  g_free(job->path);
  g_free(job->text);
  g_free(job);
}

static void
write_session(gpointer data, gpointer unused)
{
  Writing *job = data;
  g_autofree char *folder = g_path_get_dirname(job->path);

  if (!job->text)
    g_unlink(job->path);
  else if (g_mkdir_with_parents(folder, 0700) != 0)
    skew_fail(&job->error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), folder,
              g_strerror(errno));
  else
    g_file_set_contents_full(job->path, job->text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                             &job->error);
  g_idle_add_once(finish_writing, job);

  g_mutex_lock(&lock);
  n_pending--;
  g_cond_broadcast(&written);
  g_mutex_unlock(&lock);
}

void
skew_session_store_put(const SkewTrace *trace, const char *text, GObject *owner,
                       void (*failed)(gpointer owner, const char *message))
{
  static GThreadPool *writer;
  Writing *job = g_new(Writing, 1);

  *job = (Writing){dup_path(trace), g_strdup(text), .failed = failed};
  g_weak_ref_init(&job->owner, owner);
  if (!writer)
    writer = g_thread_pool_new(write_session, NULL, 1, FALSE, NULL);
  g_mutex_lock(&lock);
  n_pending++;
  g_mutex_unlock(&lock);
  g_thread_pool_push(writer, job, NULL);
}

void
skew_session_store_wait(void)
{
  g_mutex_lock(&lock);
  while (n_pending > 0)
    g_cond_wait(&written, &lock);
  g_mutex_unlock(&lock);
}

SkewSavedSession *
skew_session_store_load(const SkewTrace *trace, GError **error)
{
  g_autofree char *path = dup_path(trace);

  skew_session_store_wait();
  g_autoptr(SkewSavedSession) saved =
      g_file_test(path, G_FILE_TEST_EXISTS) ? skew_saved_session_load(path, error) : NULL;
  return saved && skew_saved_session_bind(saved, trace, error) ? g_steal_pointer(&saved) : NULL;
}
