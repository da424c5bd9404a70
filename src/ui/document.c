#include "ui/document.h"

#include "analysis/clock-text.h"
#include "import/import.h"
#include "model/error.h"

#include <glib/gi18n.h>

struct _SkewDocument {
  GObject parent_instance;
  SkewJobs *jobs;
  SkewSettings *settings;
  SkewGapRule gap_rule;
  SkewVersion *original, *corrected;
  gboolean correcting;
  GError *correction_error;
};

G_DEFINE_FINAL_TYPE(SkewDocument, skew_document, G_TYPE_OBJECT)

enum {
  OPENED,
  RELOADED,
  OPEN_FAILED,
  SEVERAL_TRACES,
  SETTINGS_CHANGED,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
free_version(SkewVersion *version)
{
  g_clear_pointer(&version->scene, skew_scene_unref);
  g_clear_pointer(&version->correction, skew_correction_unref);
  g_free(version->options);
  g_free(version->summary);
  g_strfreev(version->caveats);
  g_free(version);
}

static SkewVersion *
read_original(const char *path, SkewRecordedOffsets recorded_offsets, SkewProgress *progress,
              GError **error)
{
  SkewImportOptions options = {.ignore_recorded_offsets =
                                   recorded_offsets == SKEW_RECORDED_OFFSETS_IGNORE};
  g_autoptr(SkewTrace) trace = skew_import(path, &options, progress, error);
  if (!trace)
    return NULL;
  g_autoptr(SkewCausality) causality = skew_causality_new(trace, progress, error);
  if (!causality)
    return NULL;
  SkewScene *scene = skew_scene_new(trace, causality, trace->original, NULL, progress, error);
  if (!scene)
    return NULL;
  SkewVersion *version = g_new0(SkewVersion, 1);
  *version =
      (SkewVersion){scene, skew_figures(trace, causality, trace->original), recorded_offsets};
  return version;
}

typedef struct {
  SkewScene *original;
  SkewSettings *settings;
  SkewGapRule gap_rule;
  SkewVersion *version; /* brings the correction if the settings still have the same */
  gboolean reloads;     /* the settings ask for the trace to be read another way */
  SkewVersion *reloaded;
} Correcting;

static gboolean
correct(gpointer state, SkewProgress *progress, GError **error)
{
  Correcting *job = state;
  const SkewScene *original = job->original;
  if (job->reloads) {
    job->reloaded =
        read_original(original->trace->path, job->settings->recorded_offsets, progress, error);
    if (!job->reloaded)
      return FALSE;
    original = job->reloaded->scene;
  }

  const SkewTrace *trace = original->trace;
  const SkewCausality *causality = original->causality;
  SkewVersion *version = job->version;
  if (!version->correction)
    version->correction = skew_correction_new(trace, causality, job->settings, progress, error);
  if (!version->correction)
    return FALSE;

  const SkewTiming *timing = version->correction->timing;
  skew_progress_begin(progress, _("Comparing before and after"), 1);
  version->figures = skew_figures(trace, causality, timing);
  if (!skew_progress_advance(progress, 1, error))
    return FALSE;
  SkewGaps *gaps = skew_gaps_new(trace, trace->original, timing, job->gap_rule);
  version->changes = skew_changes(trace, trace->original, timing, gaps);
  version->options = skew_settings_dup_options(job->settings);
  const SkewClocks *clocks = version->correction->clocks;
  if (clocks) {
    version->summary = skew_clocks_dup_summary(clocks, trace, timing);
    version->caveats = skew_clocks_dup_caveats(clocks, trace);
  }
  version->scene = skew_scene_new(trace, causality, timing, gaps, progress, error);
  return version->scene != NULL;
}

static void
finish_correcting(gpointer owner, gpointer state, const GError *error)
{
  SkewDocument *self = owner;
  Correcting *job = state;
  self->correcting = FALSE;
  g_clear_pointer(&self->corrected, free_version);
  if (error)
    self->correction_error = g_error_copy(error);
  else
    self->corrected = g_steal_pointer(&job->version);
  if (job->reloaded) {
    free_version(self->original);
    self->original = g_steal_pointer(&job->reloaded);
    g_signal_emit(self, signals[RELOADED], 0);
  }
  g_signal_emit(self, signals[CHANGED], 0);
}

static void
free_correcting(gpointer state)
{
  Correcting *job = state;
  skew_scene_unref(job->original);
  skew_settings_free(job->settings);
  g_clear_pointer(&job->reloaded, free_version);
  g_clear_pointer(&job->version, free_version);
  g_free(job);
}

static const SkewJobKind correcting = {N_("Correcting"), correct, finish_correcting,
                                       free_correcting};

void
skew_document_correct(SkewDocument *self)
{
  if (!self->original)
    return;
  Correcting *job = g_new0(Correcting, 1);
  job->original = skew_scene_ref(self->original->scene);
  job->settings = skew_settings_new_copy(self->settings);
  job->gap_rule = self->gap_rule;
  job->version = g_new0(SkewVersion, 1);
  job->reloads = self->original->scene->trace->has_recorded_offsets &&
                 self->original->recorded_offsets != self->settings->recorded_offsets;
  if (self->corrected && skew_settings_equal(self->corrected->correction->settings, self->settings))
    job->version->correction = skew_correction_ref(self->corrected->correction);

  self->correcting = TRUE;
  g_clear_error(&self->correction_error);
  skew_jobs_abandon(self->jobs, &correcting);
  skew_jobs_start(self->jobs, &correcting, self, job);
  g_signal_emit(self, signals[CHANGED], 0);
}

typedef struct {
  char *path;
  SkewVersion *version;
  GStrv anchors; /* of a folder that needs a choice */
} Loading;

static gboolean
load(gpointer state, SkewProgress *progress, GError **error)
{
  Loading *job = state;
  GError *failure = NULL;
  job->version = read_original(job->path, SKEW_RECORDED_OFFSETS_KEEP, progress, &failure);
  if (job->version)
    return TRUE;
  if (g_error_matches(failure, SKEW_ERROR, SKEW_ERROR_SEVERAL_TRACES))
    job->anchors = skew_import_find_anchors(job->path, NULL);
  g_propagate_error(error, failure);
  return FALSE;
}

static void
forget_last_trace(SkewSettings *settings)
{
  g_clear_pointer(&settings->reference, g_free);
  while (settings->shifts.len > 0)
    skew_settings_remove_shift(settings, settings->shifts.at[0].name);
  settings->recorded_offsets = SKEW_RECORDED_OFFSETS_KEEP;
}

static void
finish_loading(gpointer owner, gpointer state, const GError *error)
{
  SkewDocument *self = owner;
  Loading *job = state;
  if (error) {
    if (job->anchors)
      g_signal_emit(self, signals[SEVERAL_TRACES], 0, job->path, job->anchors);
    else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      g_signal_emit(self, signals[OPEN_FAILED], 0, error->message);
    return;
  }
  g_clear_pointer(&self->corrected, free_version);
  g_clear_pointer(&self->original, free_version);
  self->original = g_steal_pointer(&job->version);
  forget_last_trace(self->settings);
  g_signal_emit(self, signals[OPENED], 0);
  g_signal_emit(self, signals[SETTINGS_CHANGED], 0);
  skew_document_correct(self);
}

static void
free_loading(gpointer state)
{
  Loading *job = state;
  g_free(job->path);
  g_strfreev(job->anchors);
  g_clear_pointer(&job->version, free_version);
  g_free(job);
}

static const SkewJobKind loading = {N_("Opening the trace"), load, finish_loading, free_loading};

void
skew_document_open(SkewDocument *self, const char *path)
{
  Loading *job = g_new0(Loading, 1);
  job->path = g_strdup(path);
  skew_jobs_abandon(self->jobs, &loading);
  skew_jobs_start(self->jobs, &loading, self, job);
}

const SkewVersion *
skew_document_get_original(SkewDocument *self)
{
  return self->original;
}

const SkewVersion *
skew_document_get_before(SkewDocument *self)
{
  return self->original;
}

const SkewVersion *
skew_document_get_corrected(SkewDocument *self)
{
  return self->corrected;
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
  return self->settings;
}

SkewGapRule
skew_document_get_gap_rule(SkewDocument *self)
{
  return self->gap_rule;
}

void
skew_document_set_settings(SkewDocument *self, const SkewSettings *settings, SkewGapRule gap_rule)
{
  if (skew_settings_equal(settings, self->settings) && gap_rule.min_ns == self->gap_rule.min_ns &&
      gap_rule.min_percent == self->gap_rule.min_percent)
    return;
  g_autoptr(SkewSettings) old = self->settings;
  self->settings = skew_settings_new_copy(settings);
  self->gap_rule = gap_rule;
  g_signal_emit(self, signals[SETTINGS_CHANGED], 0);
  skew_document_correct(self);
}

static void
skew_document_finalize(GObject *object)
{
  SkewDocument *self = SKEW_DOCUMENT(object);
  skew_jobs_abandon(self->jobs, &loading);
  skew_jobs_abandon(self->jobs, &correcting);
  g_object_unref(self->jobs);
  skew_settings_free(self->settings);
  g_clear_pointer(&self->original, free_version);
  g_clear_pointer(&self->corrected, free_version);
  g_clear_error(&self->correction_error);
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
  signals[OPEN_FAILED] = add_signal("open-failed", 1);
  signals[SEVERAL_TRACES] =
      g_signal_new("several-traces", SKEW_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                   G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRV);
  signals[SETTINGS_CHANGED] = add_signal("settings-changed", 0);
  signals[CHANGED] = add_signal("changed", 0);
}

static void
skew_document_init(SkewDocument *self)
{
  self->settings = skew_settings_new();
  self->gap_rule = SKEW_GAP_RULE_DEFAULT;
}

SkewDocument *
skew_document_new(SkewJobs *jobs)
{
  SkewDocument *self = g_object_new(SKEW_TYPE_DOCUMENT, NULL);
  self->jobs = g_object_ref(jobs);
  return self;
}
