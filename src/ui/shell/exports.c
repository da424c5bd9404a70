#include "ui/shell/exports.h"

#include "analysis/table/table-text.h"
#include "base/error.h"
#include "base/suffix.h"
#include "base/text.h"
#include "ui/shell/window.h"
#include "ui/widgets/dialogs.h"

#include <glib/gi18n.h>

#define NOTICES_KEY "skew-export-notices"

typedef struct {
  char *path;
  SkewNotices notices;
  /* Of a trace. */
  SkewSession *session;
  gboolean replace;
  /* Of a picture. */
  SkewPicture *picture;
  int scale;
  GdkTexture *texture;
  /* Of a table. */
  SkewTable *table;
  /* Of a session. */
  char *text;
} Writing;

static gboolean
write_trace(gpointer state, SkewProgress *progress, GError **error)
{
  Writing *job = state;
  return skew_session_export(job->session, job->path, job->replace, &job->notices, progress, error);
}

static gboolean
write_picture(gpointer state, SkewProgress *progress, GError **error)
{
  const Writing *job = state;
  return skew_picture_write(job->picture, job->scale, job->path, progress, error);
}

static void
free_notices(gpointer notices)
{
  skew_notices_clear(notices);
  g_free(notices);
}

/* Only what may have cost data gets a dialog. */
static void
report_success(SkewToast *toast, GtkWindow *window, Writing *job)
{
  g_autofree char *basename = g_path_get_basename(job->path);
  g_autofree char *name = skew_text_dup_printable(basename);
  g_autofree char *text = g_strdup_printf(job->text ? _("Saved “%s”") : _("Exported “%s”"), name);

  if (skew_notices_have(&job->notices, TRUE)) {
    skew_dialog_show_notices(window, text, &job->notices);
  } else if (skew_notices_have(&job->notices, FALSE)) {
    g_object_set_data_full(G_OBJECT(window), NOTICES_KEY,
                           g_memdup2(&job->notices, sizeof job->notices), free_notices);
    job->notices = (SkewNotices){0};
    skew_toast_show_action(toast, text, _("_Details"), "win.show-export-notices", NULL);
  } else {
    skew_toast_show(toast, text);
  }
}

void
skew_exports_show_notices(GtkWindow *window)
{
  const SkewNotices *notices = g_object_get_data(G_OBJECT(window), NOTICES_KEY);

  if (notices)
    skew_dialog_show_notices(window, _("About the Export"), notices);
}

static void
report(gpointer toast, gpointer state, const GError *error)
{
  Writing *job = state;
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(toast));
  if (!error && job->session)
    skew_document_mark_exported(
        skew_view_state_get_document(skew_window_get_view_state(SKEW_WINDOW(window))),
        job->session);
  if (!error)
    report_success(toast, window, job);
  else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    skew_toast_show(toast, _("Export cancelled"));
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
  g_free(job->text);
  skew_notices_clear(&job->notices);
  skew_session_unref(job->session);
  g_clear_pointer(&job->picture, skew_picture_free);
  g_clear_object(&job->texture);
  g_clear_pointer(&job->table, skew_table_unref);
  g_free(job);
}

void
skew_exports_write_trace(SkewJobs *jobs, SkewToast *toast, const SkewVersion *corrected,
                         const char *path, gboolean replace)
{
  static const SkewJobKind kind = {N_("Exporting the trace"), write_trace, report, free_writing};
  Writing *job = g_new(Writing, 1);
  *job = (Writing){g_strdup(path), .session = skew_session_ref(corrected->session),
                   .replace = replace};
  skew_jobs_start(jobs, &kind, toast, job);
}

void
skew_exports_write_picture(SkewJobs *jobs, SkewToast *toast, SkewPicture *picture, int scale,
                           const char *path)
{
  static const SkewJobKind kind = {N_("Exporting the picture"), write_picture, report,
                                   free_writing};
  Writing *job = g_new(Writing, 1);
  *job = (Writing){g_strdup(path), .picture = picture, .scale = scale};
  skew_jobs_start(jobs, &kind, toast, job);
}

static gboolean
encode_picture(gpointer state, SkewProgress *progress, GError **error)
{
  Writing *job = state;
  g_autoptr(GBytes) png = skew_picture_encode(job->picture, "png", job->scale, error);
  job->texture = png ? gdk_texture_new_from_bytes(png, error) : NULL;
  return job->texture && skew_progress_advance(progress, 0, error);
}

static void
put_on_clipboard(gpointer toast, gpointer state, const GError *error)
{
  if (error) {
    report(toast, state, error);
    return;
  }
  gdk_clipboard_set_texture(gtk_widget_get_clipboard(toast), ((Writing *)state)->texture);
  skew_toast_show(toast, _("Picture copied"));
}

void
skew_exports_copy_picture(SkewJobs *jobs, SkewToast *toast, SkewPicture *picture, int scale)
{
  static const SkewJobKind kind = {N_("Painting the picture"), encode_picture, put_on_clipboard,
                                   free_writing};
  Writing *job = g_new(Writing, 1);
  *job = (Writing){.picture = picture, .scale = scale};
  skew_jobs_start(jobs, &kind, toast, job);
}

static gboolean
write_table(gpointer state, SkewProgress *progress, GError **error)
{
  const Writing *job = state;
  return skew_table_save(job->table, job->path, progress, error);
}

void
skew_exports_write_table(SkewJobs *jobs, SkewToast *toast, const SkewTable *table, const char *path)
{
  static const SkewJobKind kind = {N_("Exporting the table"), write_table, report, free_writing};
  Writing *job = g_new(Writing, 1);
  *job = (Writing){g_strdup(path), .table = skew_table_ref(table)};
  skew_jobs_start(jobs, &kind, toast, job);
}

static gboolean
write_session(gpointer state, SkewProgress *progress, GError **error)
{
  const Writing *job = state;
  g_autoptr(GError) cause = NULL;

  /* A slip then cannot replace a trace. */
  if (!skew_path_has_suffix(job->path, SKEW_SESSION_SUFFIX))
    return skew_fail(error, SKEW_ERROR_BAD_TARGET,
                     _("The name of a session must end in “%s”, and “%s” does not."),
                     SKEW_SESSION_SUFFIX, job->path);
  return g_file_set_contents(job->path, job->text, -1, &cause) ||
         skew_fail(error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), job->path, cause->message);
}

void
skew_exports_write_session(SkewJobs *jobs, SkewToast *toast, const char *text, const char *path)
{
  static const SkewJobKind kind = {N_("Saving the session"), write_session, report, free_writing};
  Writing *job = g_new(Writing, 1);
  *job = (Writing){g_strdup(path), .text = g_strdup(text)};
  skew_jobs_start(jobs, &kind, toast, job);
}
