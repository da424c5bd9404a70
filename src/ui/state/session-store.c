#include "ui/state/session-store.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

typedef struct {
  SkewTrace *trace;
  char *text;
  SkewNamedMarks *known;
  gboolean is_blank, is_backup;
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

char *
skew_session_store_dup_path(const SkewTrace *trace, gboolean of_backup)
{
  g_autofree char *folder = skew_session_store_dup_folder(),
                  *fingerprint = skew_trace_dup_fingerprint(trace);
  return g_strconcat(folder, G_DIR_SEPARATOR_S, fingerprint, of_backup ? ".previous" : "",
                     SKEW_SESSION_SUFFIX, NULL);
}

static SkewSavedSession *
load(const char *path, const SkewTrace *trace, GError **error)
{
  g_autoptr(SkewSavedSession) saved =
      g_file_test(path, G_FILE_TEST_EXISTS) ? skew_saved_session_load(path, error) : NULL;
  return saved && skew_saved_session_bind(saved, trace, error) ? g_steal_pointer(&saved) : NULL;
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
  skew_named_marks_unref(job->known);
  g_free(job->text);
  g_free(job);
}

static void
replace(Writing *job)
{
  g_autofree char *path = skew_session_store_dup_path(job->trace, job->is_backup);
  g_autoptr(SkewSavedSession) old = job->is_backup ? NULL : load(path, job->trace, &job->error);
  g_autoptr(SkewNamedMarks) foreign = skew_named_marks_new_copy(old ? old->marks : NULL);

  skew_named_marks_remove(foreign, job->known);
  g_autofree char *text = skew_session_text_dup_with_marks(job->text, foreign);
  if (job->error)
    return;
  if (job->is_blank && foreign->len == 0)
    g_unlink(path);
  else
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &job->error);
}

static void
write_session(gpointer data, gpointer unused)
{
  Writing *job = data;
  g_autofree char *folder = skew_session_store_dup_folder();
  int guard =
      g_mkdir_with_parents(folder, 0700) == 0 ? g_open(folder, O_RDONLY | O_CLOEXEC, 0) : -1;

  if (guard < 0) {
    skew_fail(&job->error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), folder,
              g_strerror(errno));
  } else {
    /* Against other instances, where the file system has locks. */
    flock(guard, LOCK_EX);
    replace(job);
    g_close(guard, NULL);
  }
  skew_trace_unref(job->trace);
  g_idle_add_once(finish_writing, job);

  g_mutex_lock(&lock);
  n_pending--;
  g_cond_broadcast(&written);
  g_mutex_unlock(&lock);
}

void
skew_session_store_put(SkewStoring storing, GObject *owner,
                       void (*failed)(gpointer owner, const char *message))
{
  static GThreadPool *writer;
  Writing *job = g_new(Writing, 1);

  *job = (Writing){skew_trace_ref(storing.trace),
                   g_strdup(storing.text),
                   skew_named_marks_new_copy(storing.known),
                   storing.is_blank,
                   storing.is_backup,
                   .failed = failed};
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
  g_autofree char *path = skew_session_store_dup_path(trace, FALSE);

  skew_session_store_wait();
  return load(path, trace, error);
}
