#include "ui/exports.h"

#include "export/export.h"
#include "model/error.h"
#include "model/text.h"
#include "ui/dialogs.h"

#include <glib/gi18n.h>

/* Twice the screen's pixels stay sharp in a paper or on a slide. */
#define PICTURE_SCALE 2

typedef struct {
  char *path;
  SkewNotices notices;
  /* Of a trace. */
  SkewScene *scene;
  char *options;
  gboolean replace;
  /* Of a picture, which shows either the timeline or the sheet. */
  SkewPicture picture;
  SkewTimeline *timeline;
  SkewClockSheet sheet; /* it borrows `scene` and the following */
  SkewCorrection *correction;
  SkewDelays *delays;
  char *font_family;
} Writing;

static gboolean
write_trace(gpointer state, SkewProgress *progress, GError **error)
{
  Writing *job = state;
  SkewExport request = {.trace = job->scene->trace,
                        .causality = job->scene->causality,
                        .timing = job->scene->timing,
                        .correction = job->options,
                        .path = job->path,
                        .force = job->replace};
  return skew_export(&request, &job->notices, progress, error);
}

static gboolean
write_picture(gpointer state, SkewProgress *progress, GError **error)
{
  const Writing *job = state;
  return skew_picture_write_png(&job->picture, PICTURE_SCALE, job->path, progress, error);
}

static void
report_success(AdwToastOverlay *toasts, GtkWindow *window, const Writing *job)
{
  g_autofree char *basename = g_path_get_basename(job->path);
  g_autofree char *name = skew_text_dup_printable(basename);
  g_autofree char *text = g_strdup_printf(_("Exported “%s”"), name);
  for (SkewNoticeKind kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++) {
    if (job->notices.count[kind] > 0) {
      skew_dialog_show_notices(window, text, &job->notices);
      return;
    }
  }
  g_autofree char *markup = g_markup_escape_text(text, -1);
  AdwToast *toast = adw_toast_new(markup);
  /* It must not wait behind the toast of an earlier export. */
  adw_toast_set_priority(toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_overlay_add_toast(toasts, toast);
}

static void
report(gpointer toasts, gpointer state, const GError *error)
{
  const Writing *job = state;
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(toasts));
  if (!error)
    report_success(toasts, window, job);
  else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    adw_toast_overlay_add_toast(toasts, adw_toast_new(_("Export cancelled")));
  else if (g_error_matches(error, SKEW_ERROR, SKEW_ERROR_TARGET_EXISTS))
    skew_dialog_confirm_replace(window, job->path);
  else
    skew_dialog_show_message(window, _("Could Not Export"), error->message);
}

static void
free_writing(gpointer state)
{
  Writing *job = state;
  g_free(job->path);
  skew_notices_clear(&job->notices);
  g_clear_pointer(&job->scene, skew_scene_unref);
  g_free(job->options);
  g_clear_pointer(&job->timeline, skew_timeline_free);
  g_clear_pointer(&job->correction, skew_correction_unref);
  g_clear_pointer(&job->delays, skew_delays_unref);
  g_free(job->font_family);
  g_free(job);
}

void
skew_exports_write_trace(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewVersion *corrected,
                         const char *path, gboolean replace)
{
  static const SkewJobKind kind = {N_("Exporting the trace"), write_trace, report, free_writing};
  Writing *job = g_new0(Writing, 1);
  job->path = g_strdup(path);
  job->scene = skew_scene_ref(corrected->scene);
  job->options = g_strdup(corrected->options);
  job->replace = replace;
  skew_jobs_start(jobs, &kind, toasts, job);
}

static const SkewJobKind painting = {N_("Exporting the view"), write_picture, report, free_writing};

void
skew_exports_write_picture(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewTimeline *timeline,
                           const char *path)
{
  Writing *job = g_new0(Writing, 1);
  job->path = g_strdup(path);
  job->timeline = skew_timeline_new_copy(timeline);
  job->picture = skew_picture_of_timeline(job->timeline);
  skew_jobs_start(jobs, &painting, toasts, job);
}

void
skew_exports_write_clocks(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewClockSheet *sheet,
                          const SkewCorrection *correction, const char *path)
{
  Writing *job = g_new0(Writing, 1);
  job->path = g_strdup(path);
  job->scene = skew_scene_ref(sheet->frame.scene);
  job->correction = skew_correction_ref(correction);
  job->delays = sheet->delays ? skew_delays_ref(sheet->delays) : NULL;
  job->font_family = g_strdup(sheet->frame.font_family);
  job->sheet = *sheet;
  job->sheet.frame.font_family = job->font_family;
  job->picture = skew_picture_of_clocks(&job->sheet);
  skew_jobs_start(jobs, &painting, toasts, job);
}
