#include "ui/shell/opening.h"

#include "base/error.h"
#include "base/suffix.h"
#include "import/import.h"
#include "ui/shell/part-dialog.h"
#include "ui/state/recent.h"
#include "ui/state/session-store.h"
#include "ui/state/whole-runs.h"
#include "ui/widgets/dialogs.h"

#include <glib/gi18n.h>

typedef struct {
  GStrv paths;  /* this job opens the first */
  char *second; /* a second file, or a session */
  SkewPart part;
  gboolean asks; /* for a part, in place of reading one */
  GStrv open_files;
  GStrv anchors; /* that the path could mean */
  char *file;    /* the real path of the only one */
  SkewVersion *version;
  SkewOutline outline; /* if it asks */
  gboolean is_scalable;
  GError *refusal;                /* why it asks, if it was to read */
  SkewSavedSession *given, *last; /* a session that was named, and the trace's own; or NULL */
  GError *last_error;
} Opening;

static void start_opening(SkewWindow *window, const char *const *paths, const char *second,
                          const SkewPart *part, gboolean asks);

static const char *
get_file(gpointer window)
{
  const SkewVersion *original =
      SKEW_IS_WINDOW(window) ? skew_document_get_original(skew_window_get_document(window)) : NULL;
  return original ? original->file : NULL;
}

static GList *
get_windows(SkewWindow *window)
{
  return gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(window)));
}

static SkewWindow *
find_window(SkewWindow *asker, const char *file, const SkewPart *part)
{
  for (GList *window = get_windows(asker); window; window = window->next)
    if (g_strcmp0(get_file(window->data), file) == 0 &&
        skew_part_equal(&skew_window_get_trace(window->data)->part, part))
      return window->data;
  return NULL;
}

static gboolean
is_session(const char *path)
{
  return path && skew_path_has_suffix(path, SKEW_SESSION_SUFFIX);
}

static gboolean
open_trace(gpointer state, SkewProgress *progress, GError **error)
{
  Opening *job = state;
  if (is_session(job->second)) {
    job->given = skew_saved_session_load(job->second, error);
    if (!job->given)
      return FALSE;
    if (skew_part_is_whole(&job->part))
      job->part = job->given->part;
  }
  job->anchors = skew_import_find_anchors(job->paths[0], error);
  if (!job->anchors)
    return FALSE;
  if (job->anchors[1])
    return TRUE;
  job->file = skew_dup_real_path(job->anchors[0]);
  if (!job->asks) {
    if (g_strv_contains((const char *const *)job->open_files, job->file))
      return TRUE;
    job->version = skew_version_new_original(
        skew_session_open(job->paths[0], &(SkewImportOptions){.part = job->part}, progress,
                          &job->refusal),
        progress, &job->refusal);
    if (job->version) {
      job->part = job->version->scene->trace->part;
      job->last = skew_session_store_load(job->version->scene->trace, &job->last_error);
      return TRUE;
    }
    if (!g_error_matches(job->refusal, SKEW_ERROR, SKEW_ERROR_NO_MEMORY) &&
        !g_error_matches(job->refusal, SKEW_ERROR, SKEW_ERROR_NO_SUCH_PART)) {
      g_propagate_error(error, g_steal_pointer(&job->refusal));
      return FALSE;
    }
    job->asks = TRUE;
  }
  job->is_scalable = skew_import_is_scalable(job->paths[0]);
  return skew_import_outline(job->paths[0], SKEW_USE_VIEW, &job->outline, progress, error);
}

static void
on_part_chosen(GtkWindow *dialog, const SkewPart *part, const Opening *request)
{
  start_opening(SKEW_WINDOW(gtk_window_get_transient_for(dialog)),
                (const char *const *)request->paths, request->second, part, FALSE);
}

static void
on_whole_chosen(GtkWindow *dialog, const Opening *request)
{
  GtkWindow *window = gtk_window_get_transient_for(dialog);

  g_object_set_data_full(G_OBJECT(window), SKEW_WHOLE_FILE_KEY, g_strdup(request->file), g_free);
  skew_dialog_choose_disk_target(window, request->file);
}

static void free_opening(gpointer state);

static void
free_request(gpointer request, GClosure *closure)
{
  free_opening(request);
}

static void
show_part_dialog(SkewWindow *asker, Opening *job)
{
  g_autofree char *name = skew_dup_trace_name(job->file);
  GtkWindow *dialog = skew_part_dialog_new(GTK_WINDOW(asker), name, &job->outline, &job->part,
                                           job->refusal ? job->refusal->message : NULL);
  const SkewWholeRun *whole = skew_whole_runs_find(job->file);
  Opening *request = g_new0(Opening, 1);

  request->paths = g_steal_pointer(&job->paths);
  request->file = g_strdup(job->file);
  request->second = job->second ? g_steal_pointer(&job->second)
                    : whole     ? g_strdup(whole->target)
                                : NULL;
  if (job->is_scalable && (job->refusal || job->outline.needed > job->outline.available))
    skew_part_dialog_offer_disk(SKEW_PART_DIALOG(dialog),
                                whole && g_str_equal(request->second, whole->target) ? whole
                                                                                     : NULL);
  g_signal_connect(dialog, "whole-chosen", G_CALLBACK(on_whole_chosen), request);
  g_signal_connect_data(dialog, "chosen", G_CALLBACK(on_part_chosen), request, free_request, 0);
  gtk_window_present(dialog);
}

static gboolean
can_take(SkewWindow *window, const char *file)
{
  return (!get_file(window) && !skew_following_is_active(skew_window_get_following(window))) ||
         (g_strcmp0(get_file(window), file) == 0 &&
          !skew_part_is_whole(&skew_window_get_trace(window)->part));
}

static void
report_session(SkewWindow *window, const GError *error)
{
  skew_dialog_show_message(GTK_WINDOW(window), _("Could Not Open the Session"), error->message);
}

/* Takes `saved`. */
static void
open_session(SkewWindow *window, SkewSavedSession *saved)
{
  g_autoptr(SkewSavedSession) own = saved;
  g_autoptr(GError) error = NULL;

  if (skew_saved_session_bind(saved, skew_window_get_trace(window), &error))
    skew_session_keeper_replace(skew_window_get_session_keeper(window), g_steal_pointer(&own));
  else
    report_session(window, error);
}

/* What the command line names replaces what the last session had. */
static void
resume(SkewWindow *window, Opening *job)
{
  SkewSessionKeeper *keeper = skew_window_get_session_keeper(window);
  const SkewLogChoices *logs = skew_system_logs_get_choices(skew_window_get_system_logs(window));

  if (job->last_error) {
    g_autofree char *text = g_strdup_printf(
        _("%s\n\nChanges to this session are not kept until that file is mended or removed."),
        job->last_error->message);
    skew_dialog_show_message(GTK_WINDOW(window), _("Could Not Open the Session"), text);
    return;
  }
  skew_session_keeper_begin(keeper);
  if (!job->last)
    return;
  if (logs->logs)
    skew_log_choices_copy(&job->last->logs, logs);
  if (job->second && !job->given) {
    g_free(job->last->after.second);
    job->last->after.second = g_steal_pointer(&job->second);
    g_free(job->last->shown);
    job->last->shown = g_strdup("both");
  }
  skew_session_keeper_restore(keeper, g_steal_pointer(&job->last));
  if (!job->given)
    skew_toast_show_action(skew_window_get_toast(window), _("Restored your last session"),
                           _("_Start Afresh"), "win.reset-session", NULL);
}

static void
finish_opening(gpointer owner, gpointer state, const GError *error)
{
  SkewWindow *asker = owner;
  Opening *job = state;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (error) {
    skew_recent_remove(job->paths[0]);
    skew_dialog_show_message(GTK_WINDOW(asker), _("Could Not Open the Trace"), error->message);
    skew_open_traces(asker, (const char *const *)job->paths + 1);
    return;
  }
  if (!job->file) {
    skew_dialog_choose_among(GTK_WINDOW(asker), job->paths[0], (const char *const *)job->anchors);
    return;
  }

  if (job->asks) {
    show_part_dialog(asker, job);
    return;
  }

  SkewWindow *window = find_window(asker, job->file, &job->part);
  if (!window && !job->version) {
    /* Its window has closed meanwhile. */
    start_opening(asker, (const char *const *)job->paths, job->second, &job->part, FALSE);
    return;
  }
  if (!window) {
    window = can_take(asker, job->file)
                 ? asker
                 : skew_window_new(gtk_window_get_application(GTK_WINDOW(asker)));
    skew_session_keeper_store(skew_window_get_session_keeper(window));
    skew_document_set_original(skew_window_get_document(window), g_steal_pointer(&job->version));
    resume(window, job);
  }
  if (window != asker)
    gtk_window_present(GTK_WINDOW(window));
  skew_recent_add(job->file);
  if (job->given)
    open_session(window, g_steal_pointer(&job->given));
  else if (job->second)
    skew_document_open_second(skew_window_get_document(window), job->second);
  skew_open_traces(asker, (const char *const *)job->paths + 1);
}

static void
free_opening(gpointer state)
{
  Opening *job = state;
  g_strfreev(job->paths);
  g_free(job->second);
  g_strfreev(job->open_files);
  g_strfreev(job->anchors);
  g_free(job->file);
  g_clear_pointer(&job->version, skew_version_free);
  g_clear_error(&job->refusal);
  g_clear_pointer(&job->given, skew_saved_session_free);
  g_clear_pointer(&job->last, skew_saved_session_free);
  g_clear_error(&job->last_error);
  g_free(job);
}

static void
start_opening(SkewWindow *window, const char *const *paths, const char *second,
              const SkewPart *part, gboolean asks)
{
  static const SkewJobKind kind = {N_("Opening the trace"), open_trace, finish_opening,
                                   free_opening};
  g_autoptr(GStrvBuilder) open_files = g_strv_builder_new();
  for (GList *other = get_windows(window); other; other = other->next)
    if (get_file(other->data) && skew_part_equal(&skew_window_get_trace(other->data)->part, part))
      g_strv_builder_add(open_files, get_file(other->data));

  Opening *job = g_new0(Opening, 1);
  *job = (Opening){g_strdupv((GStrv)paths), g_strdup(second), *part, asks,
                   g_strv_builder_end(open_files)};
  skew_jobs_start(skew_window_get_jobs(window), &kind, window, job);
}

static gboolean
read_session(gpointer state, SkewProgress *progress, GError **error)
{
  Opening *job = state;

  skew_session_store_wait();
  job->given = skew_saved_session_load(job->paths[0], error);
  if (job->given && job->given->trace && g_file_test(job->given->trace, G_FILE_TEST_EXISTS))
    job->file = g_strdup(job->given->trace);
  return job->given != NULL;
}

/* The trace that is open comes first, wherever it lies. */
static void
find_trace_of_session(gpointer owner, gpointer state, const GError *error)
{
  SkewWindow *asker = owner;
  Opening *job = state;
  const SkewTrace *trace = skew_window_get_trace(asker);
  g_autofree char *fingerprint = trace ? skew_trace_dup_fingerprint(trace) : NULL;
  g_autoptr(GError) missing = NULL;

  if (error) {
    report_session(asker, error);
  } else if (g_strcmp0(fingerprint, job->given->fingerprint) == 0) {
    open_session(asker, g_steal_pointer(&job->given));
  } else if (job->file) {
    start_opening(asker, (const char *[]){job->file, NULL}, job->paths[0], &job->given->part,
                  FALSE);
  } else {
    skew_fail(
        &missing, SKEW_ERROR_UNREADABLE,
        _("The trace of “%s” is not at “%s”. Put the session beside it, or open the trace first."),
        job->paths[0], job->given->trace ? job->given->trace : "");
    report_session(asker, missing);
  }
  skew_open_traces(asker, (const char *const *)job->paths + 1);
}

void
skew_open_traces(SkewWindow *window, const char *const *paths)
{
  static const SkewJobKind kind = {N_("Opening the session"), read_session, find_trace_of_session,
                                   free_opening};

  if (is_session(paths[0]))
    skew_jobs_start(skew_window_get_jobs(window), &kind, window,
                    g_memdup2(&(Opening){g_strdupv((GStrv)paths)}, sizeof(Opening)));
  else if (paths[0])
    start_opening(window, paths, NULL, &(SkewPart){0}, FALSE);
}

void
skew_open_part(SkewWindow *window, const char *path, const SkewPart *part, const char *second)
{
  start_opening(window, (const char *[]){path, NULL}, second, part, FALSE);
}

void
skew_ask_for_part(SkewWindow *window, const char *path, const SkewPart *part)
{
  start_opening(window, (const char *[]){path, NULL}, NULL, part, TRUE);
}

void
skew_follow_trace(SkewWindow *window, const char *path)
{
  const SkewVersion *original = skew_document_get_original(skew_window_get_document(window));
  gboolean has_it =
      original && skew_part_is_whole(&skew_window_get_trace(window)->part) &&
      (g_str_equal(path, original->file) || g_str_equal(path, original->scene->trace->path));

  if (original && !has_it) {
    window = skew_window_new(gtk_window_get_application(GTK_WINDOW(window)));
    gtk_window_present(GTK_WINDOW(window));
  }
  skew_following_start(skew_window_get_following(window), path);
}

char *
skew_dup_file_location(GFile *file)
{
  return g_file_peek_path(file) ? g_file_get_path(file) : g_file_get_uri(file);
}

static gboolean
on_drop(SkewWindow *window, const GValue *value)
{
  g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (GSList *file = files; file; file = file->next)
    g_ptr_array_add(paths, skew_dup_file_location(file->data));
  g_ptr_array_add(paths, NULL);
  skew_open_traces(window, (const char *const *)paths->pdata);
  return files != NULL;
}

void
skew_accept_dropped_traces(SkewWindow *window)
{
  GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), window);
  gtk_widget_add_controller(adw_application_window_get_content(ADW_APPLICATION_WINDOW(window)),
                            GTK_EVENT_CONTROLLER(target));
}
