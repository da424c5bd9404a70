#include "ui/shell/disk-correction.h"

#include "ui/shell/opening.h"
#include "ui/state/whole-runs.h"
#include "ui/widgets/dialogs.h"

#include <glib/gi18n.h>

typedef struct {
  char *file, *target;

  SkewSettings *settings;
  SkewPart part; /* that the window shows of it */
  SkewWholeRun *whole;
} Correcting;

static gboolean
correct(gpointer state, SkewProgress *progress, GError **error)
{
  Correcting *job = state;
  /* The chooser has asked about the anchor, but not about other files in the way. */
  SkewTarget target = {job->target, g_file_test(job->target, G_FILE_TEST_EXISTS)};
  job->whole = skew_whole_run_new(job->file, job->settings, target, progress, error);
  return job->whole != NULL;
}

static void
finish(gpointer owner, gpointer state, const GError *error)
{
  Correcting *job = state;

  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    skew_toast_show(skew_window_get_toast(owner), _("Export cancelled"));
  } else if (error) {
    skew_dialog_show_message(owner, _("Could Not Correct the Trace"), error->message);
  } else {
    skew_whole_runs_add(job->file, job->whole);
    skew_ask_for_part(owner, job->file, &job->part);
  }
}

static void
free_correcting(gpointer state)
{
  Correcting *job = state;
  g_free(job->file);
  g_free(job->target);
  skew_settings_free(job->settings);
  skew_whole_run_unref(job->whole);
  g_free(job);
}

void
skew_disk_correction_start(SkewWindow *window, const char *target)
{
  static const SkewJobKind kind = {N_("Correcting on disk"), correct, finish, free_correcting};
  const char *file = g_object_get_data(G_OBJECT(window), SKEW_WHOLE_FILE_KEY);
  SkewDocument *document = skew_window_get_document(window);
  const SkewVersion *shown = skew_document_get_original(document);
  const SkewSettings *settings = skew_document_get_settings(document);

  if (!file)
    return;
  gboolean is_shown = shown && g_str_equal(shown->file, file);
  Correcting job = {g_strdup(file), g_strdup(target),
                    .settings = skew_settings_new_with_method(is_shown ? settings : NULL, settings),
                    .part = is_shown ? shown->scene->trace->part : (SkewPart){0}};
  skew_jobs_start(skew_window_get_jobs(window), &kind, window, g_memdup2(&job, sizeof job));
}
