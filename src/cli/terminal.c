#include "cli/terminal.h"

#include "base/text.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>

#define TICK_MS 200
#define LOG_SECONDS 30

/* The work blocks the main thread, so another one watches it. */
static struct {
  GThread *thread;
  GCancellable *cancellable;
  SkewProgress *progress;
  GMutex lock;
  gboolean shown, stopping;
  int signal;
} watch;

static gboolean
on_signal(gpointer data)
{
  watch.signal = GPOINTER_TO_INT(data);
  g_cancellable_cancel(watch.cancellable);
  /* Without its source the signal has its default action again, so a second one kills. */
  return G_SOURCE_REMOVE;
}

static gboolean
on_tick(gpointer is_logged)
{
  double fraction;

  g_mutex_lock(&watch.lock);
  g_autofree char *stage =
      skew_progress_dup_stage(watch.progress, g_get_monotonic_time(), &fraction);
  if (stage && is_logged) {
    fprintf(stderr, "%s… %d%%\n", stage, (int)(fraction * 100));
  } else if (stage) {
    fprintf(stderr, "\r%s… %d%%\033[K", stage, (int)(fraction * 100));
    watch.shown = TRUE;
  }
  g_mutex_unlock(&watch.lock);
  return G_SOURCE_CONTINUE;
}

static gpointer
run_watch(gpointer data)
{
  while (!g_atomic_int_get(&watch.stopping))
    g_main_context_iteration(NULL, TRUE);
  return NULL;
}

/* GLib cannot watch this one, which comes again each second. */
static void
on_cpu_limit(int number)
{
  signal(number, SIG_IGN);
  kill(getpid(), SIGTERM);
}

void
skew_terminal_start(gboolean logs_progress)
{
  /* Batch systems warn with the last two. */
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};

  watch.cancellable = g_cancellable_new();
  watch.progress = skew_progress_new(watch.cancellable);
  /* A quota then makes a write fail, which we can report. */
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGXCPU, on_cpu_limit);
  for (guint i = 0; i < G_N_ELEMENTS(signals); i++) {
    struct sigaction action;
    /* nohup asks us to ignore a signal. */
    if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      g_unix_signal_add(signals[i], on_signal, GINT_TO_POINTER(signals[i]));
  }
  if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
    g_timeout_add(TICK_MS, on_tick, NULL);
  else if (logs_progress)
    g_timeout_add_seconds(LOG_SECONDS, on_tick, GINT_TO_POINTER(TRUE));
  watch.thread = g_thread_new("skew-watch", run_watch, NULL);
}

void
skew_terminal_stop(void)
{
  skew_terminal_clear();
  g_atomic_int_set(&watch.stopping, TRUE);
  g_main_context_wakeup(NULL);
  g_thread_join(watch.thread);
  g_clear_pointer(&watch.progress, skew_progress_unref);
  g_clear_object(&watch.cancellable);
  if (watch.signal) {
    signal(watch.signal, SIG_DFL);
    raise(watch.signal);
  }
}

SkewProgress *
skew_terminal_get_progress(void)
{
  return watch.progress;
}

void
skew_terminal_clear(void)
{
  g_mutex_lock(&watch.lock);
  skew_progress_begin(watch.progress, NULL, 0);
  if (watch.shown)
    fputs("\r\033[K", stderr);
  watch.shown = FALSE;
  g_mutex_unlock(&watch.lock);
}

void
skew_terminal_print_notices(const SkewNotices *notices)
{
  skew_terminal_clear();
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++) {
    if (!notices->count[kind])
      continue;
    g_autofree char *count = skew_text_dup_count(notices->count[kind]);
    g_autofree char *suffix = skew_notice_is_counted(kind) ? g_strdup_printf(" (%s)", count) : NULL;
    /* In one piece, or mpirun may pass on the report in the middle of a line. */
    fprintf(stderr, "%s: %s%s: %s\n  %s\n",
            skew_notice_is_warning(kind) ? _("warning") : _("notice"), skew_notice_get_title(kind),
            suffix ? suffix : "", notices->example[kind], skew_notice_get_explanation(kind));
  }
}

void
skew_terminal_print_error(const char *program, const char *message)
{
  g_autofree char *printable = skew_text_dup_printable_lines(message);
  skew_terminal_clear();
  fprintf(stderr, "%s: %s\n", program, printable);
}
