#include "ui/state/jobs.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

#define WORKER_NICENESS 10

typedef struct {
  SkewJobs *jobs; /* held here, as the worker may be the last to let go of its task */
  const SkewJobKind *kind;
  gpointer owner, state;
  GCancellable *cancellable;
  SkewProgress *progress;
  GApplication *application; /* held, so that a cancelled export can remove its files */
} Job;

struct _SkewJobs {
  GObject parent_instance;
  GPtrArray *running; /* borrowed from their tasks; oldest first, without the abandoned */
};

G_DEFINE_FINAL_TYPE(SkewJobs, skew_jobs, G_TYPE_OBJECT)

static GParamSpec *busy_property;

static void
free_job(Job *job)
{
  job->kind->free_state(job->state);
  skew_progress_unref(job->progress);
  g_object_unref(job->cancellable);
  if (job->application) {
    g_application_release(job->application);
    g_object_unref(job->application);
  }
  g_object_unref(job->jobs);
  g_free(job);
}

/* Work fills every core, and the window must still get one. Only on Linux does this concern just
 * the calling thread, and those that it starts. */
static void
yield_to_window(void)
{
#ifdef __linux__
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, getpid()) + WORKER_NICENESS);
#endif
}

static void
work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  GError *error = NULL;
  if (job->kind->work(job->state, job->progress, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

/* A thread cannot get its priority back, so this must not be one that GLib shares out. */
static gpointer
run_worker(gpointer data)
{
  g_autoptr(GTask) task = data;
  yield_to_window();
  work(task, NULL, g_task_get_task_data(task), NULL);
  return NULL;
}

static void
finish(GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  SkewJobs *self = job->jobs;
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (g_ptr_array_remove(self->running, job)) {
    job->kind->finish(job->owner, job->state, error);
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
  }
  free_job(job);
}

void
skew_jobs_start(SkewJobs *self, const SkewJobKind *kind, gpointer owner, gpointer state)
{
  Job *job = g_new0(Job, 1);
  *job = (Job){g_object_ref(self), kind, owner, state, g_cancellable_new()};
  job->progress = skew_progress_new(job->cancellable);
  if (g_set_object(&job->application, g_application_get_default()))
    g_application_hold(job->application);
  g_ptr_array_add(self->running, job);

  /* The task has no cancellable, or it would report a file that was written as cancelled. */
  GTask *task = g_task_new(NULL, NULL, finish, job);
  g_task_set_task_data(task, job, NULL);
  /* First, so that an observer who cancels is sure to be in time. */
  g_object_notify_by_pspec(G_OBJECT(self), busy_property);
  g_autoptr(GThread) worker = g_thread_try_new("skew-job", run_worker, task, NULL);
  /* Where threads are rationed, the job waits for a shared one. */
  if (!worker) {
    g_task_run_in_thread(task, work);
    g_object_unref(task);
  }
}

static void
abandon(SkewJobs *self, const SkewJobKind *kind, gconstpointer owner)
{
  for (guint i = self->running->len; i-- > 0;) {
    Job *job = g_ptr_array_index(self->running, i);
    if ((!kind || job->kind == kind) && (!owner || job->owner == owner)) {
      g_cancellable_cancel(job->cancellable);
      g_ptr_array_remove_index(self->running, i);
    }
  }
  g_object_notify_by_pspec(G_OBJECT(self), busy_property);
}

void
skew_jobs_abandon(SkewJobs *self, const SkewJobKind *kind)
{
  abandon(self, kind, NULL);
}

void
skew_jobs_abandon_owner(SkewJobs *self, gconstpointer owner)
{
  abandon(self, NULL, owner);
}

gboolean
skew_jobs_is_busy(SkewJobs *self)
{
  return self->running->len > 0;
}

static Job *
get_newest(SkewJobs *self)
{
  return skew_jobs_is_busy(self) ? g_ptr_array_index(self->running, self->running->len - 1) : NULL;
}

void
skew_jobs_cancel(SkewJobs *self)
{
  Job *job = get_newest(self);
  if (job)
    g_cancellable_cancel(job->cancellable);
}

char *
skew_jobs_dup_stage(SkewJobs *self, double *fraction)
{
  Job *job = get_newest(self);
  *fraction = 0;
  if (!job)
    return NULL;
  g_autofree char *stage = skew_progress_dup_stage(job->progress, g_get_monotonic_time(), fraction);
  if (g_cancellable_is_cancelled(job->cancellable))
    return g_strdup(_("Cancelling"));
  return g_strdup(stage ? stage : _(job->kind->title));
}

static void
skew_jobs_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, skew_jobs_is_busy(SKEW_JOBS(object)));
}

static void
skew_jobs_finalize(GObject *object)
{
  g_ptr_array_unref(SKEW_JOBS(object)->running);
  G_OBJECT_CLASS(skew_jobs_parent_class)->finalize(object);
}

static void
skew_jobs_class_init(SkewJobsClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = skew_jobs_get_property;
  object_class->finalize = skew_jobs_finalize;
  busy_property = g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property(object_class, 1, busy_property);
}

static void
skew_jobs_init(SkewJobs *self)
{
  self->running = g_ptr_array_new();
}

SkewJobs *
skew_jobs_new(void)
{
  return g_object_new(SKEW_TYPE_JOBS, NULL);
}

typedef struct {
  gpointer data;
  GDestroyNotify destroy;
} Waste;

static void
destroy_waste(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Waste *waste = data;
  waste->destroy(waste->data);
  g_task_return_boolean(task, TRUE);
}

static void
start_destroying(gpointer waste)
{
  g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
  g_task_set_task_data(task, waste, g_free);
  g_task_run_in_thread(task, destroy_waste);
}

void
skew_discard_with(gpointer data, GDestroyNotify destroy)
{
  if (data)
    g_idle_add_once(start_destroying, g_memdup2(&(Waste){data, destroy}, sizeof(Waste)));
}
