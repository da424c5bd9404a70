#include "ui/state/document.h"

#include "model/growth.h"
#include "ui/state/history.h"
#include "ui/state/whole-runs.h"

#include <glib/gi18n.h>

struct _SkewDocument {
  GObject parent_instance;
  SkewJobs *jobs;
  SkewHistory *history;
  SkewVersion *original, *corrected, *pinned;
  gboolean correcting;
  gboolean outdated; /* the settings have moved on from the running correction's */
  GError *correction_error;
  gboolean asked;
  gboolean growing;
  GHashTable *exported; /* the options of the corrections that were */
};

G_DEFINE_FINAL_TYPE(SkewDocument, skew_document, G_TYPE_OBJECT)

enum {
  OPENED,
  RELOADED,
  GROWN,
  SECOND_OPENED,
  SECOND_REFUSED,
  ASKED,
  SETTINGS_CHANGED,
  ADJUSTED,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void start_correcting(SkewDocument *self);

static gboolean
shows_second(SkewDocument *self)
{
  return self->corrected && self->corrected->session->second_path;
}

static void
ask(SkewDocument *self)
{
  if (self->asked || !self->original)
    return;
  self->asked = TRUE;
  g_signal_emit(self, signals[ASKED], 0);
}

void
skew_document_report_adjustment(SkewDocument *self, const char *sentence)
{
  g_signal_emit(self, signals[ADJUSTED], 0, sentence);
}

/* Work on another "after". */
typedef struct {
  SkewSession *base; /* the last one, whose clock fit or second file may still hold */
  SkewScene *original;
  SkewSettings *settings;
  SkewGapRule gap_rule;
  char *second_path;   /* NULL unless that is to be read */
  SkewWholeRun *whole; /* whose target that is, or NULL */
  SkewVersion *reloaded, *version;
} Step;

static void
free_step(gpointer state)
{
  Step *job = state;
  skew_discard(job->base, skew_session_unref);
  skew_discard(job->original, skew_scene_unref);
  skew_settings_free(job->settings);
  g_free(job->second_path);
  skew_whole_run_unref(job->whole);
  g_clear_pointer(&job->reloaded, skew_version_free);
  g_clear_pointer(&job->version, skew_version_free);
  g_free(job);
}

static void
start_step(SkewDocument *self, const SkewJobKind *kind, const char *second_path)
{
  Step step = {skew_session_ref((self->corrected ? self->corrected : self->original)->session),
               skew_scene_ref(self->original->scene),
               skew_settings_new_copy(skew_document_get_settings(self)),
               skew_document_get_gap_rule(self), g_strdup(second_path)};

  const SkewWholeRun *whole = skew_whole_runs_find(self->original->file);

  if (whole && g_strcmp0(whole->target, second_path) == 0)
    step.whole = skew_whole_run_ref(whole);
  skew_jobs_abandon(self->jobs, kind);
  skew_jobs_start(self->jobs, kind, self, g_memdup2(&step, sizeof step));
}

static gboolean
compare(gpointer state, SkewProgress *progress, GError **error)
{
  Step *job = state;
  job->version = skew_version_new_after(
      job->whole ? skew_whole_run_compare(job->whole, job->base, job->gap_rule, progress, error)
      : job->second_path
          ? skew_session_compare(job->base, job->second_path, job->gap_rule, progress, error)
          : skew_session_regap(job->base, job->gap_rule),
      job->original, progress, error);
  return job->version != NULL;
}

static void stop_correcting(SkewDocument *self);

static void
finish_comparing(gpointer owner, gpointer state, const GError *error)
{
  SkewDocument *self = owner;
  Step *job = state;
  if (error) {
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      g_signal_emit(self, signals[SECOND_REFUSED], 0, error->message);
    return;
  }
  stop_correcting(self);
  g_autoptr(SkewVersion) old = self->corrected;
  self->corrected = g_steal_pointer(&job->version);
  g_signal_emit(self, signals[CHANGED], 0);
  ask(self);
  if (job->second_path)
    g_signal_emit(self, signals[SECOND_OPENED], 0);
}

static const SkewJobKind comparing = {N_("Opening the second file"), compare, finish_comparing,
                                      free_step};

void
skew_document_open_second(SkewDocument *self, const char *path)
{
  g_return_if_fail(self->original);
  start_step(self, &comparing, path);
}

static gboolean
correct(gpointer state, SkewProgress *progress, GError **error)
{
  Step *job = state;
  const SkewSession *base = job->base;

  if (skew_session_needs_reopening(base, job->settings)) {
    job->reloaded = skew_version_new_original(
        skew_session_reopen(base, job->settings, progress, error), progress, error);
    if (!job->reloaded)
      return FALSE;
    base = job->reloaded->session;
  }
  job->version = skew_version_new_after(
      skew_session_correct(base, job->settings, job->gap_rule, progress, error),
      job->reloaded ? job->reloaded->scene : job->original, progress, error);
  return job->version != NULL;
}

static void
finish_correcting(gpointer owner, gpointer state, const GError *error)
{
  SkewDocument *self = owner;
  Step *job = state;
  /* Observers may hold what they borrowed until they have heard of the change. */
  g_autoptr(SkewVersion) old_corrected = self->corrected;
  g_autoptr(SkewVersion) old_original = NULL;
  g_autoptr(SkewVersion) old_pinned = NULL;

  self->correcting = FALSE;
  self->corrected = g_steal_pointer(&job->version);
  if (error)
    self->correction_error = g_error_copy(error);
  if (job->reloaded) {
    skew_jobs_abandon(self->jobs, &comparing);
    old_pinned = g_steal_pointer(&self->pinned);
    old_original = self->original;
    self->original = g_steal_pointer(&job->reloaded);
    g_signal_emit(self, signals[RELOADED], 0);
  }
  if (old_pinned)
    skew_document_report_adjustment(self,
                                    _("Unpinned the correction, as the trace was read again"));
  if (self->outdated && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    start_correcting(self);
  else
    g_signal_emit(self, signals[CHANGED], 0);
}

static const SkewJobKind correcting = {N_("Correcting"), correct, finish_correcting, free_step};

static void
stop_correcting(SkewDocument *self)
{
  self->correcting = self->outdated = FALSE;
  g_clear_error(&self->correction_error);
  skew_jobs_abandon(self->jobs, &correcting);
}

static void
start_correcting(SkewDocument *self)
{
  stop_correcting(self);
  self->correcting = TRUE;
  start_step(self, &correcting, NULL);
  g_signal_emit(self, signals[CHANGED], 0);
}

void
skew_document_correct(SkewDocument *self)
{
  if (!self->original)
    return;
  skew_jobs_abandon(self->jobs, &comparing);
  if (!self->correcting && (!self->corrected || shows_second(self)))
    start_correcting(self);
  ask(self);
}

void
skew_document_set_original(SkewDocument *self, SkewVersion *original)
{
  g_autoptr(SkewVersion) old_corrected = g_steal_pointer(&self->corrected);
  g_autoptr(SkewVersion) old_pinned = g_steal_pointer(&self->pinned);
  g_autoptr(SkewVersion) old_original = self->original;
  g_autoptr(SkewHistory) old_history = self->history;
  const SkewSettingValues *values = skew_history_get(old_history);
  g_autoptr(SkewSettings) settings = skew_settings_new_with_method(NULL, values->settings);

  self->original = original;
  self->history = skew_history_new(settings, values->gap_rule);
  self->asked = FALSE;
  g_hash_table_remove_all(self->exported);
  skew_jobs_abandon(self->jobs, &comparing);
  stop_correcting(self);
  g_signal_emit(self, signals[OPENED], 0);
  g_signal_emit(self, signals[SETTINGS_CHANGED], 0);
  start_correcting(self);
}

void
skew_document_grow(SkewDocument *self, SkewGrowth *growth)
{
  g_autoptr(SkewVersion) old_corrected = self->corrected;
  g_autoptr(SkewVersion) old_pinned = self->pinned;
  g_autoptr(SkewVersion) old_original = self->original;
  const SkewTrace *earlier = old_original->scene->trace, *later = growth->original->scene->trace;
  SkewGapRule gap_rule = skew_document_get_gap_rule(self);

  self->original = g_steal_pointer(&growth->original);
  self->corrected = g_steal_pointer(&growth->corrected);
  self->pinned = old_pinned ? g_steal_pointer(&growth->pinned) : NULL;
  skew_jobs_abandon(self->jobs, &comparing);
  stop_correcting(self);
  self->correction_error = g_steal_pointer(&growth->correction_error);
  g_hash_table_remove_all(self->exported);

  self->growing =
      skew_trace_continues(later, earlier) && skew_trace_has_same_definitions(later, earlier);
  g_signal_emit(self, signals[self->growing ? GROWN : RELOADED], 0);
  g_signal_emit(self, signals[CHANGED], 0);
  self->growing = FALSE;
  if (!skew_settings_equal(growth->settings, skew_document_get_settings(self)) ||
      !skew_gap_rule_equal(growth->gap_rule, gap_rule))
    start_correcting(self);
}

gboolean
skew_document_is_growing(SkewDocument *self)
{
  return self->growing;
}

const SkewVersion *
skew_document_get_original(SkewDocument *self)
{
  return self->original;
}

const SkewVersion *
skew_document_get_before(SkewDocument *self)
{
  return self->pinned ? self->pinned : self->original;
}

const SkewVersion *
skew_document_get_corrected(SkewDocument *self)
{
  return self->corrected;
}

void
skew_document_set_pinned(SkewDocument *self, gboolean pinned)
{
  g_autoptr(SkewVersion) old = self->pinned;
  self->pinned = pinned && self->corrected ? skew_version_new_pinned(self->corrected) : NULL;
  g_signal_emit(self, signals[CHANGED], 0);
  if (self->pinned)
    ask(self);
}

gboolean
skew_document_is_pinned(SkewDocument *self)
{
  return self->pinned != NULL;
}

gboolean
skew_document_is_correcting(SkewDocument *self)
{
  return self->correcting;
}

const GError *
skew_document_get_correction_error(SkewDocument *self)
{
  return self->correction_error;
}

const SkewSettings *
skew_document_get_settings(SkewDocument *self)
{
  return skew_history_get(self->history)->settings;
}

SkewGapRule
skew_document_get_gap_rule(SkewDocument *self)
{
  return skew_history_get(self->history)->gap_rule;
}

static void
follow_settings(SkewDocument *self, const SkewSettings *old, gboolean streaming)
{
  gboolean only_gap_rule = skew_settings_equal(old, skew_document_get_settings(self));
  g_signal_emit(self, signals[SETTINGS_CHANGED], 0);
  if (!self->original)
    return;

  if (only_gap_rule && shows_second(self) && !self->correcting) {
    start_step(self, &comparing, NULL);
    return;
  }
  skew_jobs_abandon(self->jobs, &comparing);
  if (shows_second(self) && !self->correcting)
    skew_document_report_adjustment(self, _("Closed the second file to show these settings"));
  if (streaming && self->correcting)
    self->outdated = TRUE;
  else
    start_correcting(self);
  ask(self);
}

void
skew_document_set_settings(SkewDocument *self, const SkewSettings *settings, SkewGapRule gap_rule)
{
  g_autoptr(SkewSettings) old = skew_settings_new_copy(skew_document_get_settings(self));
  SkewHistoryChange change =
      skew_history_set(self->history, settings, gap_rule, g_get_monotonic_time());
  if (change != SKEW_HISTORY_UNCHANGED)
    follow_settings(self, old, change == SKEW_HISTORY_SAME_STEP);
}

gboolean
skew_document_can_revisit(SkewDocument *self, int steps)
{
  return skew_history_can_move(self->history, steps);
}

void
skew_document_revisit(SkewDocument *self, int steps)
{
  g_autoptr(SkewSettings) old = skew_settings_new_copy(skew_document_get_settings(self));
  if (skew_history_move(self->history, steps))
    follow_settings(self, old, FALSE);
}

void
skew_document_mark_exported(SkewDocument *self, const SkewSession *session)
{
  if (session->trace == self->original->session->trace && session->correction)
    g_hash_table_add(self->exported, g_strdup(session->options));
}

gboolean
skew_document_is_unexported(SkewDocument *self)
{
  if (!self->asked || self->correction_error || (shows_second(self) && !self->correcting))
    return FALSE;
  /* A part cannot be exported. */
  if (!skew_part_is_whole(&self->original->scene->trace->part))
    return FALSE;
  /* The defaults leave a consistent trace as it is, unless its clocks are off beyond doubt. */
  const SkewVersion *corrected = skew_document_get_corrected(self);
  const SkewClocks *clocks = corrected ? corrected->session->clocks : NULL;
  g_autoptr(SkewSettings) defaults = skew_settings_new();
  if (skew_check_is_consistent(&self->original->figures.check) && !(clocks && clocks->applied) &&
      skew_settings_equal(defaults, skew_document_get_settings(self)))
    return FALSE;
  g_autofree char *options = skew_settings_dup_options(skew_document_get_settings(self));
  return !g_hash_table_contains(self->exported, options);
}

static void
skew_document_finalize(GObject *object)
{
  SkewDocument *self = SKEW_DOCUMENT(object);
  skew_jobs_abandon(self->jobs, &comparing);
  stop_correcting(self);
  g_object_unref(self->jobs);
  skew_history_free(self->history);
  g_clear_pointer(&self->original, skew_version_free);
  g_clear_pointer(&self->corrected, skew_version_free);
  g_clear_pointer(&self->pinned, skew_version_free);
  g_hash_table_unref(self->exported);
  G_OBJECT_CLASS(skew_document_parent_class)->finalize(object);
}

static guint
add_signal(const char *name, guint n_strings)
{
  return g_signal_new(name, SKEW_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      n_strings, G_TYPE_STRING);
}

static void
skew_document_class_init(SkewDocumentClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_document_finalize;
  signals[OPENED] = add_signal("opened", 0);
  signals[RELOADED] = add_signal("reloaded", 0);
  signals[GROWN] = add_signal("grown", 0);
  signals[SECOND_OPENED] = add_signal("second-opened", 0);
  signals[SECOND_REFUSED] = add_signal("second-refused", 1);
  signals[ASKED] = add_signal("asked", 0);
  signals[SETTINGS_CHANGED] = add_signal("settings-changed", 0);
  signals[ADJUSTED] = add_signal("adjusted", 1);
  signals[CHANGED] = add_signal("changed", 0);
}

static void
skew_document_init(SkewDocument *self)
{
  g_autoptr(SkewSettings) defaults = skew_settings_new();
  self->history = skew_history_new(defaults, SKEW_GAP_RULE_DEFAULT);
  self->exported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

SkewDocument *
skew_document_new(SkewJobs *jobs)
{
  SkewDocument *self = g_object_new(SKEW_TYPE_DOCUMENT, NULL);
  self->jobs = g_object_ref(jobs);
  return self;
}
