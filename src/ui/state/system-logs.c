#include "ui/state/system-logs.h"

#include "analysis/recovery/placement-text.h"
#include "analysis/recovery/recovery-tables.h"
#include "ui/state/observing.h"

#include <glib/gi18n.h>

struct _SkewSystemLogs {
  GObject parent_instance;
  SkewViewState *state;
  SkewJobs *jobs;
  SkewLogChoices wanted, good;
  gboolean is_stale, shows_page, working;
  SkewLogFindings *findings;
};

G_DEFINE_FINAL_TYPE(SkewSystemLogs, skew_system_logs, G_TYPE_OBJECT)

static guint changed, failed;

static void
free_findings(SkewLogFindings *findings)
{
  skew_scene_unref(findings->scene);
  g_clear_pointer(&findings->placement, skew_placement_unref);
  g_clear_pointer(&findings->episodes, skew_table_unref);
  g_clear_pointer(&findings->kinds, skew_table_unref);
  g_clear_pointer(&findings->jobs, skew_table_unref);
  g_free(findings->remarks);
  g_free(findings);
}

typedef struct {
  SkewLogChoices choices;
  SkewLogbook *logbook; /* the last, if it still holds */
  SkewLogFindings *findings;
} Reading;

static gboolean
read_logs(gpointer state, SkewProgress *progress, GError **error)
{
  Reading *job = state;
  const SkewLogChoices *choices = &job->choices;
  SkewLogFindings *findings = job->findings;
  const SkewScene *scene = findings->scene;

  findings->placement = skew_log_choices_place(choices, &job->logbook, scene, progress, error);
  if (!findings->placement)
    return FALSE;
  findings->episodes = skew_placement_new_table(findings->placement, choices->zone);
  findings->kinds = skew_recovery_kinds_table_new(job->logbook);
  findings->jobs = skew_recovery_jobs_table_new(job->logbook);

  g_autofree char *summary = skew_placement_dup_summary(findings->placement, choices->zone);
  g_autofree char *remarks = g_strjoinv(" ", job->logbook->remarks);
  findings->remarks = g_strjoin("\n", summary, *remarks ? remarks : NULL, NULL);
  return TRUE;
}

static void
free_reading(gpointer state)
{
  Reading *job = state;
  skew_log_choices_clear(&job->choices);
  skew_discard(job->logbook, skew_logbook_unref);
  skew_discard(job->findings, free_findings);
  g_free(job);
}

/* Takes them. */
static void
set_findings(SkewSystemLogs *self, SkewLogFindings *findings)
{
  skew_discard(self->findings, free_findings);
  self->findings = findings;
  skew_view_state_set_placement(self->state, findings ? findings->placement : NULL);
  g_signal_emit(self, changed, 0);
}

static void update(SkewSystemLogs *self);

static void
finish_reading(gpointer owner, gpointer state, const GError *error)
{
  SkewSystemLogs *self = owner;
  Reading *job = state;
  gboolean is_first = !self->findings;

  self->working = FALSE;
  if (error) {
    skew_log_choices_copy(&self->wanted, &self->good);
    g_signal_emit(self, changed, 0);
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
      g_signal_emit(self, failed, 0, error->message);
  } else {
    const SkewScene *original =
        skew_document_get_original(skew_view_state_get_document(self->state))->scene;
    skew_log_choices_copy(&self->good, &job->choices);
    set_findings(self, g_steal_pointer(&job->findings));
    /* The bands lie on the corrected times. */
    if (is_first && (original->violations->len || original->n_steps) &&
        skew_view_state_get_shown(self->state) == SKEW_SHOWN_ORIGINAL)
      g_object_set(self->state, "shown", SKEW_SHOWN_CORRECTED, NULL);
    /* Only the page says why a log has left no mark on the timeline. */
    if (self->shows_page || (is_first && !skew_placement_is_covered(self->findings->placement)))
      g_object_set(self->state, "page", "recoveries", NULL);
    update(self);
  }
  self->shows_page = FALSE;
}

/* Only the start, and the year that it may settle, leave what was read as it is. */
static gboolean
can_keep_logbook(SkewSystemLogs *self)
{
  const SkewLogChoices *a = &self->wanted, *b = &self->good;

  return self->findings &&
         (!self->is_stale ||
          (g_strcmp0(a->start, b->start) != 0 &&
           (a->year || !self->findings->placement->logbook->assumed_year) &&
           g_strv_equal((const char *const *)a->logs, (const char *const *)b->logs) &&
           !g_strcmp0(a->rules, b->rules) && !g_strcmp0(a->jobs, b->jobs) &&
           !g_strcmp0(a->year, b->year) && !g_strcmp0(a->zone, b->zone)));
}

/* Work that is under way finishes first, so that a growing trace cannot starve it. */
static void
update(SkewSystemLogs *self)
{
  static const SkewJobKind kind = {N_("Reading the system’s log"), read_logs, finish_reading,
                                   free_reading};
  SkewDocument *document = skew_view_state_get_document(self->state);
  const SkewVersion *version = skew_document_get_corrected(document);

  if (!version && !skew_document_is_correcting(document))
    version = skew_document_get_original(document);
  if (!version || !self->wanted.logs || self->working ||
      (!self->is_stale && self->findings->scene == version->scene))
    return;

  Reading *job = g_new0(Reading, 1);
  skew_log_choices_copy(&job->choices, &self->wanted);
  job->logbook =
      can_keep_logbook(self) ? skew_logbook_ref(self->findings->placement->logbook) : NULL;
  job->findings = g_new0(SkewLogFindings, 1);
  job->findings->scene = skew_scene_ref(version->scene);
  self->is_stale = FALSE;
  self->working = TRUE;
  skew_jobs_start(self->jobs, &kind, self, job);
}

void
skew_system_logs_choose(SkewSystemLogs *self, const SkewLogChoices *choices, gboolean shows_page)
{
  skew_jobs_abandon_owner(self->jobs, self);
  skew_log_choices_copy(&self->wanted, choices);
  self->working = FALSE;
  self->is_stale = TRUE;
  self->shows_page = shows_page;
  if (!self->wanted.logs) {
    skew_log_choices_clear(&self->good);
    set_findings(self, NULL);
  }
  update(self);
}

const SkewLogChoices *
skew_system_logs_get_choices(SkewSystemLogs *self)
{
  return &self->wanted;
}

const SkewLogFindings *
skew_system_logs_get_findings(SkewSystemLogs *self)
{
  return self->findings;
}

static void
skew_system_logs_finalize(GObject *object)
{
  SkewSystemLogs *self = SKEW_SYSTEM_LOGS(object);
  skew_log_choices_clear(&self->wanted);
  skew_log_choices_clear(&self->good);
  skew_discard(self->findings, free_findings);
  G_OBJECT_CLASS(skew_system_logs_parent_class)->finalize(object);
}

static void
skew_system_logs_class_init(SkewSystemLogsClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_system_logs_finalize;
  changed = skew_signal_new(class, "changed");
  failed = g_signal_new("failed", SKEW_TYPE_SYSTEM_LOGS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
skew_system_logs_init(SkewSystemLogs *self)
{
}

SkewSystemLogs *
skew_system_logs_new(SkewViewState *state, SkewJobs *jobs)
{
  SkewSystemLogs *self = g_object_new(SKEW_TYPE_SYSTEM_LOGS, NULL);
  self->state = state;
  self->jobs = jobs;
  skew_observe(self, skew_view_state_get_document(state), "changed", update);
  return self;
}
