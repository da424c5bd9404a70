/* A window's slow work: runs each job in a worker, tells how far it has come, and cancels it.
 * Main thread only, but for a kind's `work`. The property "busy" says whether any job runs. */
#pragma once

#include "base/progress.h"

typedef struct {
  const char *title; /* to be translated with _(); shown until the work names a stage */
  /* In a worker. It may touch nothing but `state`. */
  gboolean (*work)(gpointer state, SkewProgress *progress, GError **error);
  /* Back on the main thread; `error` is NULL on success. Not called for an abandoned job. */
  void (*finish)(gpointer owner, gpointer state, const GError *error);
  GDestroyNotify free_state;
} SkewJobKind;

#define SKEW_TYPE_JOBS (skew_jobs_get_type())
G_DECLARE_FINAL_TYPE(SkewJobs, skew_jobs, SKEW, JOBS, GObject)

SkewJobs *skew_jobs_new(void);

/* Takes `state`. `owner` is borrowed: abandon its jobs before it goes. */
void skew_jobs_start(SkewJobs *self, const SkewJobKind *kind, gpointer owner, gpointer state);

/* Stops the jobs of `kind`, or all if it is NULL, and never finishes them. */
void skew_jobs_abandon(SkewJobs *self, const SkewJobKind *kind);

/* The same for the jobs of one owner. */
void skew_jobs_abandon_owner(SkewJobs *self, gconstpointer owner);

gboolean skew_jobs_is_busy(SkewJobs *self);

/* These two concern the newest job. It finishes with G_IO_ERROR_CANCELLED unless it was done. */
void skew_jobs_cancel(SkewJobs *self);
/* NULL if there is no job. */
char *skew_jobs_dup_stage(SkewJobs *self, double *fraction);

/* Frees something large in a worker, since giving back gigabytes takes long. It waits until the
 * main loop is idle, by when those who shared it on this thread have let go. `data` may be NULL.
 * Any thread. */
void skew_discard_with(gpointer data, GDestroyNotify destroy);
#define skew_discard(data, destroy)                                                                \
  (0 ? (destroy)(data) : skew_discard_with(data, (GDestroyNotify)(destroy)))
