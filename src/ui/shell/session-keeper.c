#include "ui/shell/session-keeper.h"

#include "ui/state/observing.h"
#include "ui/state/session-store.h"

#include <glib/gi18n.h>

#define STORE_SECONDS 2

struct _SkewSessionKeeper {
  GObject parent_instance;
  SkewPageContext context;
  SkewDocument *document;
  guint timer, stepping;
  char *blank;  /* the text of a session without anything to keep; NULL while none is kept */
  char *stored; /* the last that was stored or restored */
  gboolean has_failed;
  SkewNamedMarks *known; /* every mark that it has had */
  /* What the last session named and could not be read. It is kept until something replaces it. */
  SkewSavedSession *unread;
  SkewSavedSession *restoring;
  gboolean awaits_pin; /* the times that are being made are those to pin */
};

G_DEFINE_FINAL_TYPE(SkewSessionKeeper, skew_session_keeper, G_TYPE_OBJECT)

static const SkewTrace *
get_trace(SkewSessionKeeper *self)
{
  return skew_document_get_original(self->document)->scene->trace;
}

static GEnumClass *
get_shown_values(SkewSessionKeeper *self)
{
  return G_PARAM_SPEC_ENUM(
             g_object_class_find_property(G_OBJECT_GET_CLASS(self->context.bench.state), "shown"))
      ->enum_class;
}

static SkewPage *
get_page(SkewSessionKeeper *self, const SkewPageClass *class)
{
  return SKEW_PAGE(gtk_stack_get_child_by_name(self->context.pages, class->info.name));
}

/* The second file whose times are shown, or NULL. */
static const char *
get_second(SkewSessionKeeper *self)
{
  const SkewVersion *after = skew_document_get_corrected(self->document);

  return after && !skew_document_is_correcting(self->document) ? after->session->second_path : NULL;
}

static void
capture_times(SkewSessionKeeper *self, SkewSavedSession *saved)
{
  const SkewSession *pinned = skew_document_get_before(self->document)->session;

  skew_settings_free(saved->after.settings);
  saved->after =
      (SkewSavedTimes){skew_settings_new_copy(skew_document_get_settings(self->document)),
                       g_strdup(get_second(self))};
  saved->gap_rule = skew_document_get_gap_rule(self->document);
  if (skew_document_is_pinned(self->document))
    saved->pinned = (SkewSavedTimes){
        pinned->correction ? skew_settings_new_from_options(pinned->options, NULL) : NULL,
        g_strdup(pinned->second_path)};
}

/* Leaves in `unread` only what the window has nothing in place of. */
static void
prune_unread(SkewSessionKeeper *self)
{
  SkewSavedSession *unread = self->unread;

  if (skew_system_logs_get_findings(self->context.system_logs))
    skew_log_choices_copy(&unread->logs, &(SkewLogChoices){0});
  if (skew_document_is_pinned(self->document))
    g_clear_pointer(&unread->pinned.second, g_free);
  if (get_second(self) ||
      !skew_settings_equal(skew_document_get_settings(self->document), unread->after.settings))
    g_clear_pointer(&unread->after.second, g_free);
}

static void
keep_unread(SkewSessionKeeper *self, SkewSavedSession *saved)
{
  const SkewSavedSession *unread = self->unread;

  prune_unread(self);
  if (!saved->logs.logs)
    skew_log_choices_copy(&saved->logs, &unread->logs);
  if (unread->pinned.second)
    saved->pinned.second = g_strdup(unread->pinned.second);
  if (unread->after.second)
    saved->after.second = g_strdup(unread->after.second);
}

static SkewSavedSession *
capture(SkewSessionKeeper *self)
{
  SkewViewState *state = self->context.bench.state;
  SkewAnnotations *annotations = skew_view_state_get_annotations(state);
  SkewSavedSession *saved = skew_saved_session_new();
  SkewAxis axis = skew_view_state_get_axis(state);
  SkewPageClass *class;

  capture_times(self, saved);
  skew_log_choices_copy(&saved->logs, skew_system_logs_get_choices(self->context.system_logs));
  g_free(saved->page);
  g_free(saved->shown);
  g_object_get(state, "page", &saved->page, "tracks", &saved->tracks, "critical-path",
               &saved->critical_path, NULL);
  saved->shown = g_strdup(
      g_enum_get_value(get_shown_values(self), skew_view_state_get_shown(state))->value_nick);
  saved->spacing = skew_view_state_get_spacing(state);
  saved->has_range = !skew_range_equal(axis.range, skew_view_state_get_bounds(state));
  saved->range_is_after = axis.scene != skew_document_get_before(self->document)->scene;
  saved->range_is_lined_up = axis.spacing.lines_up;
  saved->from_ns = skew_trace_to_ns(axis.scene->trace, axis.range.from);
  saved->to_ns = skew_trace_to_ns(axis.scene->trace, axis.range.to);
  saved->filter = skew_filter_ref(skew_view_state_get_filter(state));
  saved->arrangement = skew_arrangement_ref(skew_annotations_get_arrangement(annotations));
  saved->coloring = skew_coloring_ref(skew_annotations_get_coloring(annotations));
  saved->marks = skew_named_marks_ref(skew_annotations_get_marks(annotations));
  for (guint i = 0; (class = skew_page_class_get(i)); i++)
    if (class->save)
      class->save(get_page(self, class), saved->pages);
  if (self->unread)
    keep_unread(self, saved);
  return saved;
}

char *
skew_session_keeper_dup_text(SkewSessionKeeper *self, const char *folder, GError **error)
{
  g_autoptr(SkewSavedSession) saved = capture(self);
  return skew_saved_session_dup_text(saved, get_trace(self), folder, error);
}

static void
report_failure(gpointer keeper, const char *message)
{
  SkewSessionKeeper *self = keeper;
  g_autofree char *text = g_strdup_printf(_("This session will not come back. %s"), message);

  if (self->document && !self->has_failed)
    skew_toast_show_action(self->context.toast, text, _("_Save…"), "win.choose-session-target",
                           NULL);
  self->has_failed = TRUE;
}

/* While one is being restored, only the marks can be newer than the store. */
static char *
dup_newest_text(SkewSessionKeeper *self, GError **error)
{
  if (!self->restoring)
    return skew_session_keeper_dup_text(self, NULL, error);
  skew_named_marks_unref(self->restoring->marks);
  self->restoring->marks = skew_named_marks_ref(
      skew_annotations_get_marks(skew_view_state_get_annotations(self->context.bench.state)));
  return skew_saved_session_dup_text(self->restoring, get_trace(self), NULL, error);
}

void
skew_session_keeper_store(SkewSessionKeeper *self)
{
  if (!self->blank || get_trace(self)->is_growing)
    return;

  g_autoptr(GError) error = NULL;
  g_autofree char *text = dup_newest_text(self, &error);
  if (!text) {
    report_failure(self, error->message);
  } else if (!g_str_equal(text, self->stored)) {
    skew_session_store_put(
        (SkewStoring){get_trace(self), text, g_str_equal(text, self->blank), self->known},
        G_OBJECT(self), report_failure);
    g_free(self->stored);
    self->stored = g_steal_pointer(&text);
  }
}

static gboolean
store(gpointer self)
{
  skew_session_keeper_store(self);
  return G_SOURCE_CONTINUE;
}

static void
forget(SkewSessionKeeper *self)
{
  g_clear_pointer(&self->blank, g_free);
  g_clear_pointer(&self->stored, g_free);
  g_clear_pointer(&self->restoring, skew_saved_session_free);
  g_clear_pointer(&self->unread, skew_saved_session_free);
  g_clear_pointer(&self->known, skew_named_marks_unref);
  g_clear_handle_id(&self->stepping, g_source_remove);
}

static void
note_marks(SkewSessionKeeper *self, SkewAnnotations *annotations)
{
  if (self->known)
    skew_named_marks_merge(self->known, skew_annotations_get_marks(annotations));
}

static SkewSavedSession *
new_blank(SkewSessionKeeper *self)
{
  SkewSavedSession *saved = skew_saved_session_new();

  saved->spacing = skew_spacing_suggest(skew_document_get_original(self->document)->scene);
  return saved;
}

void
skew_session_keeper_begin(SkewSessionKeeper *self)
{
  g_autoptr(SkewSavedSession) blank = new_blank(self);

  forget(self);
  self->blank = skew_saved_session_dup_text(blank, get_trace(self), NULL, NULL);
  self->stored = g_strdup(self->blank);
  self->known = skew_named_marks_new_copy(NULL);
}

static void
restore_times(SkewSessionKeeper *self, const SkewSavedTimes *times)
{
  const SkewVersion *after = skew_document_get_corrected(self->document);

  if (times->settings)
    skew_document_set_settings(self->document, times->settings, self->restoring->gap_rule);
  if (times->second)
    skew_document_open_second(self->document, times->second);
  else if (after && after->session->second_path)
    skew_document_correct(self->document);
}

static void
restore_view(SkewSessionKeeper *self)
{
  const SkewSavedSession *saved = self->restoring;
  SkewViewState *state = self->context.bench.state;
  const SkewVersion *after = skew_document_get_corrected(self->document);
  SkewAxis axis = skew_saved_session_get_axis(
      saved,
      (after && saved->range_is_after ? after : skew_document_get_before(self->document))->scene);
  SkewPageClass *class;

  for (guint i = 0; (class = skew_page_class_get(i)); i++)
    if (class->restore)
      class->restore(get_page(self, class), saved->pages);
  g_object_set(state, "shown",
               g_enum_get_value_by_nick(get_shown_values(self), saved->shown)->value, "page",
               saved->page, "folds", saved->spacing.folds, "lines-up", saved->spacing.lines_up,
               "tracks", saved->tracks, "critical-path", saved->critical_path, NULL);
  if (saved->has_range)
    skew_view_state_follow(state, &axis);
  else
    skew_view_state_set_range(state, skew_view_state_get_bounds(state));
  /* Closing must not ask about a correction that has only come back. */
  if (after)
    skew_document_mark_exported(self->document, after->session);
}

static void
take_step(gpointer keeper)
{
  SkewSessionKeeper *self = keeper;

  self->stepping = 0;
  while (self->restoring && !skew_jobs_is_busy(self->context.bench.jobs)) {
    const SkewSavedSession *saved = self->restoring;
    const SkewVersion *after = skew_document_get_corrected(self->document);

    if (self->awaits_pin) {
      self->awaits_pin = FALSE;
      if (after && !saved->pinned.second == !after->session->second_path)
        skew_document_set_pinned(self->document, TRUE);
      restore_times(self, &saved->after);
    } else {
      restore_view(self);
      self->unread = g_steal_pointer(&self->restoring);
      prune_unread(self);
    }
  }
}

/* Later, as the jobs also pause between one correction and the next. */
static void
follow_jobs(SkewSessionKeeper *self)
{
  if (self->restoring && !self->stepping)
    self->stepping = g_idle_add_once(take_step, self);
}

void
skew_session_keeper_restore(SkewSessionKeeper *self, SkewSavedSession *saved)
{
  SkewViewState *state = self->context.bench.state;
  SkewAnnotations *annotations = skew_view_state_get_annotations(state);
  g_autoptr(SkewNamedMarks) marks =
      skew_named_marks_new_copy(skew_annotations_get_marks(annotations));

  g_clear_pointer(&self->restoring, skew_saved_session_free);
  g_clear_pointer(&self->unread, skew_saved_session_free);
  self->restoring = saved;
  skew_named_marks_merge(marks, saved->marks);
  skew_annotations_set_marks(annotations, marks);
  skew_annotations_set_arrangement(annotations, saved->arrangement);
  skew_annotations_set_coloring(annotations, saved->coloring);
  skew_view_state_set_filter(state, saved->filter);
  /* The pages may name the user's own metrics. */
  skew_metric_store_reload(self->context.bench.store);
  skew_system_logs_choose(self->context.system_logs, &saved->logs, FALSE);
  if (skew_document_is_pinned(self->document))
    skew_document_set_pinned(self->document, FALSE);

  /* The first correction that it needs takes the place of the default one at once. */
  self->awaits_pin = saved->pinned.settings || saved->pinned.second;
  restore_times(self, self->awaits_pin ? &saved->pinned : &saved->after);
  follow_jobs(self);
}

void
skew_session_keeper_replace(SkewSessionKeeper *self, SkewSavedSession *saved)
{
  g_autofree char *old = self->blank ? dup_newest_text(self, NULL) : NULL,
                  *next = saved ? skew_saved_session_dup_text(saved, get_trace(self), NULL, NULL)
                                : NULL,
                  *backup = skew_session_store_dup_path(get_trace(self), TRUE);

  if (old && !g_str_equal(old, self->blank) && g_strcmp0(old, next) != 0) {
    skew_session_store_put((SkewStoring){get_trace(self), old, .is_backup = TRUE}, G_OBJECT(self),
                           report_failure);
    skew_toast_dismiss(self->context.toast);
    skew_toast_show_action(self->context.toast, _("Replaced your session"), _("_Undo"), "win.open",
                           g_variant_new_bytestring(backup));
  }
  skew_session_keeper_restore(self, saved ? saved : new_blank(self));
}

gboolean
skew_session_keeper_is_restoring(SkewSessionKeeper *self)
{
  return self->restoring != NULL;
}

void
skew_session_keeper_close(SkewSessionKeeper *self)
{
  skew_session_keeper_store(self);
  forget(self);
  g_clear_handle_id(&self->timer, g_source_remove);
  self->document = NULL;
}

static void
skew_session_keeper_class_init(SkewSessionKeeperClass *class)
{
}

static void
skew_session_keeper_init(SkewSessionKeeper *self)
{
}

SkewSessionKeeper *
skew_session_keeper_new(const SkewPageContext *context)
{
  SkewSessionKeeper *self = g_object_new(SKEW_TYPE_SESSION_KEEPER, NULL);

  self->context = *context;
  self->document = skew_view_state_get_document(context->bench.state);
  self->timer = g_timeout_add_seconds(STORE_SECONDS, store, self);
  skew_observe(self, self->document, "opened", forget);
  skew_observe(self, skew_view_state_get_annotations(context->bench.state), "changed", note_marks);
  skew_observe(self, context->bench.jobs, "notify::busy", follow_jobs);
  return self;
}
