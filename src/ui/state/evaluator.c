#include "ui/state/evaluator.h"

#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "ui/state/shown-scope.h"

#include <glib/gi18n.h>

typedef struct {
  SkewShownScope sides[SKEW_N_SIDES]; /* each of one scene, which the second may lack */
  SkewQueryContext contexts[SKEW_N_SIDES];
  SkewMetric *metric;
  GStrv arguments;
  SkewScopeLimits limits; /* of a question: those that the metric may obey */
  SkewReadout *readout;
  SkewSqlSpan fault;
} Question;

struct _SkewEvaluator {
  GObject parent_instance;
  SkewWorkbench bench;
  SkewMetric *metric;
  GStrv arguments;
  gboolean active;
  SkewDerivation *derivation;
  SkewQuerySource *sources[SKEW_N_SIDES]; /* kept for the indexes that they have made */
  GError *problem;
};

G_DEFINE_FINAL_TYPE(SkewEvaluator, skew_evaluator, G_TYPE_OBJECT)

static guint changed;

static gboolean
answers(gconstpointer state, gconstpointer asked)
{
  const Question *own = state, *question = asked;
  gboolean same = TRUE;

  for (int side = 0; side < SKEW_N_SIDES; side++) {
    const SkewQueryContext *a = &own->contexts[side], *b = &question->contexts[side];
    same &= a->source == b->source && a->library == b->library &&
            skew_shown_scope_equal(&own->sides[side], &question->sides[side], question->limits);
  }
  return same;
}

static void
hold(gpointer state)
{
  Question *question = state;
  skew_metric_ref(question->metric);
  question->arguments = g_strdupv(question->arguments);
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    skew_shown_scope_hold(&question->sides[side]);
    skew_query_source_ref(question->contexts[side].source);
    skew_metric_library_ref(question->contexts[side].library);
    question->contexts[side].arguments = (const char *const *)question->arguments;
  }
}

static gboolean
evaluate(gpointer state, SkewProgress *progress, GError **error)
{
  Question *job = state;
  SkewScene *scenes[] = {job->sides[SKEW_BEFORE].scenes[0], job->sides[SKEW_AFTER].scenes[0]};
  g_autoptr(SkewReading) before =
      skew_reading_new(&job->contexts[SKEW_BEFORE], job->metric, &job->fault, progress, error);
  g_autoptr(SkewReading) after = NULL;

  if (!before ||
      (scenes[SKEW_AFTER] && !(after = skew_reading_new(&job->contexts[SKEW_AFTER], job->metric,
                                                        &job->fault, progress, error))))
    return FALSE;
  job->readout = skew_readout_new(scenes, (SkewReading *[]){before, after});
  return TRUE;
}

static void
show(gpointer owner, const GError *problem)
{
  SkewEvaluator *self = owner;
  g_clear_error(&self->problem);
  self->problem = problem ? g_error_copy(problem) : NULL;
  g_signal_emit(self, changed, 0);
}

static void
clear(gpointer state)
{
  Question *question = state;
  skew_readout_unref(question->readout);
  skew_metric_unref(question->metric);
  g_strfreev(question->arguments);
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    skew_shown_scope_release(&question->sides[side]);
    skew_query_source_unref((SkewQuerySource *)question->contexts[side].source);
    skew_metric_library_unref((SkewMetricLibrary *)question->contexts[side].library);
  }
}

static void
set_source(SkewEvaluator *self, SkewSide side, const SkewScene *scene)
{
  SkewQuerySource *old = self->sources[side];
  if (old && scene && old->timing == scene->timing &&
      (!scene->gaps ||
       skew_gap_rule_equal(old->gap_rule, skew_document_get_gap_rule(
                                              skew_view_state_get_document(self->bench.state)))))
    return;
  skew_discard(old, skew_query_source_unref);
  self->sources[side] = scene ? skew_workbench_new_source(&self->bench, scene) : NULL;
}

static void
update(SkewEvaluator *self)
{
  SkewDocument *document = skew_view_state_get_document(self->bench.state);
  const SkewVersion *versions[] = {skew_document_get_before(document),
                                   skew_document_get_corrected(document)};
  const SkewReadout *readout = skew_evaluator_get_readout(self);
  Question question = {.metric = self->metric,
                       .arguments = self->arguments,
                       .limits =
                           readout ? readout->readings[SKEW_BEFORE]->obeys : SKEW_LIMITS_OF_EVENTS};

  if (!self->active || !self->metric || !versions[SKEW_BEFORE] ||
      g_error_matches(self->problem, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    const SkewScene *scene = versions[side] ? versions[side]->scene : NULL;
    set_source(self, side, scene);
    question.sides[side] = skew_shown_scope_in(self->bench.state, scene);
    if (scene)
      question.contexts[side] = skew_workbench_get_context(
          &self->bench, &question.sides[side].scope, self->sources[side]);
  }
  skew_derivation_ask(self->derivation, &question);
}

static void
restart(SkewEvaluator *self)
{
  skew_derivation_reset(self->derivation);
  show(self, NULL);
  update(self);
}

static void
drop_sources(SkewEvaluator *self)
{
  set_source(self, SKEW_BEFORE, NULL);
  set_source(self, SKEW_AFTER, NULL);
}

/* What is not shown does not keep a large timing alive. */
static void
follow_document(SkewEvaluator *self)
{
  if (self->active) {
    update(self);
  } else {
    drop_sources(self);
    restart(self);
  }
}

void
skew_evaluator_set_metric(SkewEvaluator *self, const SkewMetric *metric,
                          const char *const *arguments)
{
  g_autoptr(SkewMetric) old_metric = self->metric;
  g_auto(GStrv) old_arguments = self->arguments;

  self->metric = skew_metric_ref(metric);
  self->arguments = g_strdupv((GStrv)arguments);
  restart(self);
}

void
skew_evaluator_set_active(SkewEvaluator *self, gboolean active)
{
  self->active = active;
  update(self);
}

SkewViewState *
skew_evaluator_get_state(SkewEvaluator *self)
{
  return self->bench.state;
}

const SkewMetric *
skew_evaluator_get_metric(SkewEvaluator *self)
{
  return self->metric;
}

const char *const *
skew_evaluator_get_arguments(SkewEvaluator *self)
{
  return (const char *const *)self->arguments;
}

const SkewReadout *
skew_evaluator_get_readout(SkewEvaluator *self)
{
  const Question *result = skew_derivation_get_result(self->derivation);
  return result ? result->readout : NULL;
}

SkewScope
skew_evaluator_get_scope(SkewEvaluator *self, SkewScopeLimits *obeys)
{
  SkewViewState *state = self->bench.state;
  const Question *result = skew_derivation_get_result(self->derivation);
  gboolean is_after =
      result->readout->n_sides > 1 && skew_view_state_get_shown(state) != SKEW_SHOWN_ORIGINAL;
  SkewScope scope = result->sides[is_after].scope;

  *obeys = result->readout->readings[SKEW_BEFORE]->obeys;
  if (result->readout->shape != SKEW_SHAPE_TRACK)
    return scope;

  SkewScope visible = skew_shown_scope_in(state, skew_view_state_get_scene(state)).scope;
  *obeys |= SKEW_SCOPE_RANGE;
  scope.from = visible.from;
  scope.to = visible.to;
  return scope;
}

const GError *
skew_evaluator_get_problem(SkewEvaluator *self, SkewSqlSpan *fault)
{
  const Question *result = skew_derivation_get_result(self->derivation);
  if (fault)
    *fault = result ? result->fault : (SkewSqlSpan){0};
  return self->problem;
}

static void
skew_evaluator_finalize(GObject *object)
{
  SkewEvaluator *self = SKEW_EVALUATOR(object);
  skew_derivation_free(self->derivation);
  drop_sources(self);
  g_clear_error(&self->problem);
  g_clear_pointer(&self->metric, skew_metric_unref);
  g_strfreev(self->arguments);
  g_object_unref(self->bench.store);
  g_object_unref(self->bench.state);
  g_object_unref(self->bench.jobs);
  G_OBJECT_CLASS(skew_evaluator_parent_class)->finalize(object);
}

static void
skew_evaluator_class_init(SkewEvaluatorClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_evaluator_finalize;
  changed = skew_signal_new(class, "changed");
}

static void
skew_evaluator_init(SkewEvaluator *self)
{
}

SkewEvaluator *
skew_evaluator_new(const SkewWorkbench *bench)
{
  /* Unless it finished first, a growing trace would never let a slow metric end. */
  static const SkewDerivationKind kind = {
      N_("Evaluating the metric"), sizeof(Question), answers, hold, evaluate, show, clear,
      .finishes_first = TRUE};
  SkewEvaluator *self = g_object_new(SKEW_TYPE_EVALUATOR, NULL);
  SkewDocument *document = skew_view_state_get_document(bench->state);

  self->bench = (SkewWorkbench){g_object_ref(bench->state), g_object_ref(bench->jobs),
                                g_object_ref(bench->store)};
  self->derivation = skew_derivation_new(&kind, bench->jobs, self);
  skew_observe(self, document, "opened", restart);
  skew_observe(self, document, "changed", follow_document);
  skew_observe(self, bench->state, "notify::range", update);
  skew_observe(self, bench->state, "notify::filter", update);
  skew_observe(self, bench->store, "changed", update);
  return self;
}
