#include "ui/state/guide.h"

#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "view/follow.h"

#include <glib/gi18n.h>

/* All that a survey depends on. */
typedef struct {
  const SkewScene *before, *after; /* the second may be NULL */
  const SkewScene *faulty;         /* whose violations are stepped through */
  const SkewScene *order;
  const SkewFilter *filter;
  gboolean searching;
  SkewAxis wholes[SKEW_OVERVIEW_MAX_ROWS]; /* of `before` and `after` */
} Question;

typedef struct {
  Question question;
  SkewTour *tours[SKEW_N_TOURS];
  SkewRunDensity densities[SKEW_OVERVIEW_MAX_ROWS];
} Survey;

struct _SkewGuide {
  GObject parent_instance;
  SkewViewState *state;
  GtkWidget *page;
  gboolean searching;
  SkewDerivation *survey;
  /* A step that waits for the next survey. */
  gboolean step_waits, waiting_forward;
  SkewTourKind waiting_kind;
};

G_DEFINE_FINAL_TYPE(SkewGuide, skew_guide, G_TYPE_OBJECT)

static guint changed_signal;

static const SkewScene *
get_axis(const Question *question)
{
  return question->after ? question->after : question->before;
}

static void
hold(gpointer survey)
{
  const Question *question = survey;
  skew_scene_ref(question->before);
  skew_scene_ref(question->after);
  skew_filter_ref(question->filter);
}

static void
clear_survey(gpointer data)
{
  Survey *survey = data;
  for (SkewTourKind kind = 0; kind < SKEW_N_TOURS; kind++)
    g_clear_pointer(&survey->tours[kind], skew_tour_free);
  skew_scene_unref((SkewScene *)survey->question.before);
  skew_scene_unref((SkewScene *)survey->question.after);
  skew_filter_unref((SkewFilter *)survey->question.filter);
}

static gboolean
survey_faults(Survey *survey, guint row, SkewProgress *progress, GError **error)
{
  const Question *question = &survey->question;
  const SkewScene *scene = question->wholes[row].scene;
  SkewRunDensity *faults = &survey->densities[row];
  SkewDensity *densities[] = {[SKEW_TOUR_VIOLATIONS] = &faults->violations,
                              [SKEW_TOUR_STEPS] = &faults->steps,
                              [SKEW_TOUR_GAPS] = &faults->gaps};
  const SkewScene *gapped = question->order->gaps ? question->order : get_axis(question);

  for (SkewTourKind kind = 0; kind < G_N_ELEMENTS(densities); kind++) {
    g_autoptr(SkewTour) tour =
        skew_tour_new(kind, scene, question->order, question->filter, progress, error);
    if (!tour)
      return FALSE;
    skew_density_add_tour(densities[kind], tour, &question->wholes[row]);
    if (!survey->tours[kind] && scene == (kind == SKEW_TOUR_GAPS ? gapped : question->faulty))
      survey->tours[kind] = g_steal_pointer(&tour);
  }
  skew_density_add_events(&faults->events, &question->wholes[row]);
  return TRUE;
}

static gboolean
run_survey(gpointer data, SkewProgress *progress, GError **error)
{
  Survey *survey = data;
  const Question *question = &survey->question;
  if (!survey_faults(survey, 0, progress, error) ||
      (question->after && !survey_faults(survey, 1, progress, error)))
    return FALSE;
  if (!question->searching)
    return TRUE;
  survey->tours[SKEW_TOUR_SLICES] = skew_tour_new(
      SKEW_TOUR_SLICES, question->order, question->order, question->filter, progress, error);
  return survey->tours[SKEW_TOUR_SLICES] != NULL;
}

static void
announce(SkewGuide *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static void
finish_survey(gpointer owner, const GError *error)
{
  SkewGuide *self = owner;
  announce(self);
  if (self->step_waits)
    skew_guide_step(self, self->waiting_kind, self->waiting_forward);
}

static const Survey *
get_survey(SkewGuide *self)
{
  return skew_derivation_get_result(self->survey);
}

static gboolean
ask(SkewGuide *self, Question *question)
{
  SkewDocument *document = skew_view_state_get_document(self->state);
  const SkewVersion *before = skew_document_get_before(document);
  const SkewVersion *after = skew_document_get_corrected(document);
  if (!before)
    return FALSE;
  SkewShown shown = skew_view_state_get_shown(self->state);
  *question = (Question){before->scene,
                         after ? after->scene : NULL,
                         after && shown == SKEW_SHOWN_CORRECTED ? after->scene : before->scene,
                         after && shown & SKEW_SHOWN_CORRECTED ? after->scene : before->scene,
                         skew_view_state_get_filter(self->state),
                         self->searching};

  SkewSpacing spacing = skew_view_state_get_spacing(self->state);
  SkewAxis first = skew_axis_of_run(before->scene, spacing);
  question->wholes[0] = first;
  if (!after)
    return TRUE;
  SkewAxis second = skew_axis_of_run(after->scene, skew_spacing_for(spacing, after->scene, TRUE));
  question->wholes[1] = second;
  if (shown == SKEW_SHOWN_BOTH) {
    question->wholes[0].range = skew_axis_get_joint_bounds(&first, &second);
    question->wholes[1].range = skew_axis_get_joint_bounds(&second, &first);
  }
  return TRUE;
}

static gboolean
answers(gconstpointer survey, gconstpointer asked)
{
  const Question *own = survey, *question = asked;
  for (guint row = 0; row < SKEW_OVERVIEW_MAX_ROWS; row++)
    if (!skew_range_equal(own->wholes[row].range, question->wholes[row].range) ||
        own->wholes[row].folds.len != question->wholes[row].folds.len ||
        own->wholes[row].spacing.lines_up != question->wholes[row].spacing.lines_up)
      return FALSE;
  return own->before == question->before && own->after == question->after &&
         own->faulty == question->faulty && own->order == question->order &&
         own->filter == question->filter && own->searching == question->searching;
}

static void
update(SkewGuide *self)
{
  Survey asked = {0};
  if (!ask(self, &asked.question) || skew_derivation_answers(self->survey, &asked))
    return;
  if (get_survey(self) &&
      get_survey(self)->question.before->trace != asked.question.before->trace &&
      !skew_document_is_growing(skew_view_state_get_document(self->state))) {
    skew_derivation_reset(self->survey);
    self->step_waits = FALSE;
  }
  skew_derivation_ask(self->survey, &asked);
  announce(self);
}

SkewViewState *
skew_guide_get_state(SkewGuide *self)
{
  return self->state;
}

void
skew_guide_set_searching(SkewGuide *self, gboolean searching)
{
  self->searching = searching;
  update(self);
}

const SkewTour *
skew_guide_get_tour(SkewGuide *self, SkewTourKind kind)
{
  return get_survey(self) ? get_survey(self)->tours[kind] : NULL;
}

static void
show(SkewGuide *self, SkewItem selection)
{
  g_autoptr(GtkWidget) focus = NULL;
  g_set_object(&focus, gtk_root_get_focus(gtk_widget_get_root(self->page)));
  skew_view_state_set_selection(self->state, selection);
  skew_view_state_reveal_selection(self->state);
  /* Revealing gives the timeline the focus, but Enter in the search or on a button must go on
   * stepping. */
  if (!focus || !gtk_widget_is_ancestor(focus, self->page))
    return;
  if (GTK_IS_TEXT(focus))
    gtk_text_grab_focus_without_selecting(GTK_TEXT(focus));
  else
    gtk_widget_grab_focus(focus);
}

void
skew_guide_step(SkewGuide *self, SkewTourKind kind, gboolean forward)
{
  self->step_waits = skew_derivation_is_busy(self->survey);
  self->waiting_kind = kind;
  self->waiting_forward = forward;
  const SkewTour *tour = skew_guide_get_tour(self, kind);
  if (self->step_waits || !tour || skew_tour_get_length(tour) == 0)
    return;

  /* From the selection if it is in view, and otherwise from the view's edge. */
  const SkewScene *order = get_survey(self)->question.order;
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  SkewRange range = skew_view_state_get_range_in(self->state, order);
  gint64 time = subject ? skew_scene_get_time(order, subject->item.to) : G_MININT64;
  if (time < range.from || time > range.to)
    time = forward ? range.from : range.to;
  show(self, skew_tour_step(tour, skew_view_state_get_selection(self->state), time, forward));
}

gboolean
skew_guide_follow(SkewGuide *self, gboolean forward)
{
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (!subject)
    return FALSE;

  SkewItemKind kind = subject->item.kind;
  SkewRange range = skew_view_state_get_range_in(self->state, scene);
  gint64 time = skew_scene_get_time(scene, forward ? subject->item.to : subject->item.from);
  if ((kind == SKEW_ITEM_MESSAGE || kind == SKEW_ITEM_VIOLATION) &&
      (time < range.from || time > range.to)) {
    gint64 length = skew_range_get_length(range), from = time - length / 2;
    skew_view_state_set_range_in(self->state, scene, (SkewRange){from, from + length});
    return TRUE;
  }
  SkewItem next = skew_follow(subject, scene, skew_view_state_get_filter(self->state), forward);
  if (next.kind != SKEW_ITEM_NONE)
    show(self, next);
  return next.kind != SKEW_ITEM_NONE;
}

gboolean
skew_guide_go_to_cause(SkewGuide *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  SkewItem cause =
      scene ? skew_scene_waits_find_cause(&scene->waits, skew_view_state_get_selection(self->state))
            : SKEW_NO_ITEM;

  if (cause.kind != SKEW_ITEM_NONE)
    show(self, cause);
  return cause.kind != SKEW_ITEM_NONE;
}

gboolean
skew_guide_get_overview(SkewGuide *self, SkewOverview *overview)
{
  Question question;
  if (!ask(self, &question))
    return FALSE;
  const Survey *survey = get_survey(self);
  gboolean pinned = skew_document_is_pinned(skew_view_state_get_document(self->state));
  const char *titles[] = {pinned ? _("Pinned") : _("Original"), _("Corrected")};
  SkewAxis shown = skew_view_state_get_axis(self->state);

  *overview = (SkewOverview){.n_rows = question.after ? 2 : 1};
  for (guint row = 0; row < overview->n_rows; row++) {
    const SkewAxis *whole = &question.wholes[row];
    overview->rows[row] = (SkewOverviewRow){
        titles[row], survey ? &survey->densities[row] : NULL, *whole,
        whole->scene == shown.scene && whole->spacing.lines_up == shown.spacing.lines_up
            ? shown.range
        : skew_range_equal(shown.range, skew_view_state_get_bounds(self->state))
            ? whole->range
            : skew_axis_follow(&shown, whole->scene, whole->spacing, NULL).range};
  }
  return TRUE;
}

static void
skew_guide_finalize(GObject *object)
{
  SkewGuide *self = SKEW_GUIDE(object);
  skew_derivation_free(self->survey);
  g_object_unref(self->state);
  G_OBJECT_CLASS(skew_guide_parent_class)->finalize(object);
}

static void
skew_guide_class_init(SkewGuideClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_guide_finalize;
  changed_signal = skew_signal_new(class, "changed");
}

static void
skew_guide_init(SkewGuide *self)
{
}

SkewGuide *
skew_guide_new(SkewViewState *state, SkewJobs *jobs, GtkWidget *page)
{
  static const SkewDerivationKind kind = {N_("Finding the faults"),
                                          sizeof(Survey),
                                          answers,
                                          hold,
                                          run_survey,
                                          finish_survey,
                                          clear_survey};
  SkewGuide *self = g_object_new(SKEW_TYPE_GUIDE, NULL);
  self->state = g_object_ref(state);
  self->survey = skew_derivation_new(&kind, jobs, self);
  self->page = page;
  skew_observe(self, skew_view_state_get_document(state), "changed", update);
  skew_observe(self, state, "notify::shown", update);
  skew_observe(self, state, "notify::filter", update);
  skew_observe(self, state, "notify::folds", update);
  skew_observe(self, state, "notify::lines-up", update);
  skew_observe(self, state, "notify::selection", announce);
  return self;
}
