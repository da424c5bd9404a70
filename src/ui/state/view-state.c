#include "ui/state/view-state.h"

#include "model/growth.h"
#include "ui/state/observing.h"
#include "ui/state/view-range.h"

#include <glib/gi18n.h>
#include <math.h>

struct _SkewViewState {
  GObject parent_instance;
  SkewDocument *document;
  SkewAnnotations *annotations;
  GSList *pages; /* of SkewPageInfo */
  const SkewPageInfo *page;
  SkewShown shown;
  SkewViewRange view;
  GtkAdjustment *scroll;
  SkewSubject *subject;
  SkewFilter *filter;
  SkewPlacement *placement;
  SkewSpacing spacing;
  SkewPlayhead *playhead;
  gboolean tracks, critical_path;
  gboolean opens; /* another trace, to which no range carries over */
};

G_DEFINE_FINAL_TYPE(SkewViewState, skew_view_state, G_TYPE_OBJECT)

enum {
  PROP_PAGE = 1,
  PROP_SHOWN,
  PROP_BOUNDS,
  PROP_RANGE,
  PROP_SELECTION,
  PROP_FILTER,
  PROP_FOLDS,
  PROP_LINES_UP,
  PROP_TRACKS,
  PROP_CRITICAL_PATH,
  PROP_PLACEMENT,
  PROP_PLAYHEAD,
  N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

SkewDocument *
skew_view_state_get_document(SkewViewState *self)
{
  return self->document;
}

SkewAnnotations *
skew_view_state_get_annotations(SkewViewState *self)
{
  return self->annotations;
}

void
skew_view_state_add_page(SkewViewState *self, const SkewPageInfo *page)
{
  self->pages = g_slist_append(self->pages, (gpointer)page);
  self->page = self->pages->data;
}

const SkewPageInfo *
skew_view_state_get_page(SkewViewState *self)
{
  return self->page;
}

gboolean
skew_view_state_is_on_page(SkewViewState *self, const char *name)
{
  return g_str_equal(self->page->name, name);
}

gboolean
skew_view_state_has_page(SkewViewState *self, const SkewPageInfo *page)
{
  return !page->is_available || page->is_available(self);
}

static void
leave_unavailable_page(SkewViewState *self)
{
  if (!skew_view_state_has_page(self, self->page))
    g_object_set(self, "page", ((const SkewPageInfo *)self->pages->data)->name, NULL);
}

const SkewPlacement *
skew_view_state_get_placement(SkewViewState *self)
{
  return self->placement;
}

void
skew_view_state_set_placement(SkewViewState *self, const SkewPlacement *placement)
{
  skew_discard(self->placement, skew_placement_unref);
  self->placement = skew_placement_ref(placement);
  leave_unavailable_page(self);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_PLACEMENT]);
}

SkewShown
skew_view_state_get_shown(SkewViewState *self)
{
  return self->shown;
}

SkewRange
skew_view_state_get_bounds(SkewViewState *self)
{
  return self->view.bounds;
}

SkewRange
skew_view_state_get_range(SkewViewState *self)
{
  return self->view.range;
}

GtkAdjustment *
skew_view_state_get_scroll(SkewViewState *self)
{
  return self->scroll;
}

SkewAxis
skew_view_state_get_axis(SkewViewState *self)
{
  return skew_view_range_get_axis(&self->view);
}

SkewSpacing
skew_view_state_get_spacing(SkewViewState *self)
{
  return self->spacing;
}

gboolean
skew_view_state_get_tracks(SkewViewState *self)
{
  return self->tracks;
}

static void
report_move(SkewViewState *self, gboolean moved)
{
  if (moved)
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_RANGE]);
}

void
skew_view_state_set_range(SkewViewState *self, SkewRange range)
{
  report_move(self, skew_view_range_set(&self->view, range));
}

void
skew_view_state_mark_history(SkewViewState *self)
{
  self->view.last_move = 0;
}

gboolean
skew_view_state_can_go(SkewViewState *self, gboolean forward)
{
  return skew_view_range_can_go(&self->view, forward);
}

void
skew_view_state_go(SkewViewState *self, gboolean forward)
{
  report_move(self, skew_view_range_go(&self->view, forward));
}

void
skew_view_state_hold_range(SkewViewState *self)
{
  self->view.held = TRUE;
}

void
skew_view_state_zoom(SkewViewState *self, double factor, double anchor)
{
  report_move(self, skew_view_range_zoom(&self->view, factor, anchor));
}

void
skew_view_state_pan_from(SkewViewState *self, SkewRange range, double lengths)
{
  report_move(self, skew_view_range_pan_from(&self->view, range, lengths));
}

void
skew_view_state_pan(SkewViewState *self, double lengths)
{
  if (lengths == INFINITY && self->view.axis.scene && self->view.axis.scene->trace->is_growing)
    skew_view_state_track_end(self);
  else
    skew_view_state_pan_from(self, self->view.range, lengths);
}

const SkewScene *
skew_view_state_get_scene(SkewViewState *self)
{
  const SkewVersion *version = skew_document_get_corrected(self->document);
  if (!version || (self->shown == SKEW_SHOWN_ORIGINAL && !self->page->prefers_corrected))
    version = skew_document_get_before(self->document);
  return version ? version->scene : NULL;
}

SkewRange
skew_view_state_get_range_in(SkewViewState *self, const SkewScene *scene)
{
  return skew_view_range_get_in(&self->view, scene);
}

void
skew_view_state_follow(SkewViewState *self, const SkewAxis *axis)
{
  report_move(self, skew_view_range_follow(&self->view, axis));
}

void
skew_view_state_set_range_in(SkewViewState *self, const SkewScene *scene, SkewRange range)
{
  skew_view_state_follow(self, &(SkewAxis){.scene = scene, .range = range});
}

const SkewFilter *
skew_view_state_get_filter(SkewViewState *self)
{
  return self->filter;
}

void
skew_view_state_set_filter(SkewViewState *self, const SkewFilter *filter)
{
  g_autoptr(SkewFilter) old = self->filter;
  self->filter = skew_filter_ref(filter);
  if (filter != old)
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FILTER]);
}

const SkewPlayhead *
skew_view_state_get_playhead(SkewViewState *self)
{
  return self->playhead;
}

void
skew_view_state_set_playhead(SkewViewState *self, const SkewPlayhead *playhead)
{
  g_autofree SkewPlayhead *old = self->playhead;

  self->playhead = g_memdup2(playhead, sizeof *playhead);
  if (old || playhead)
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_PLAYHEAD]);
}

SkewItem
skew_view_state_get_selection(SkewViewState *self)
{
  return self->subject ? self->subject->item : SKEW_NO_ITEM;
}

const SkewSubject *
skew_view_state_get_subject(SkewViewState *self)
{
  return self->subject;
}

void
skew_view_state_set_selection(SkewViewState *self, SkewItem selection)
{
  if (skew_item_equal(selection, skew_view_state_get_selection(self)))
    return;
  g_clear_pointer(&self->subject, skew_subject_unref);
  self->subject = skew_subject_new(selection, skew_view_state_get_scene(self));
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SELECTION]);
}

static void
clear_selection(SkewViewState *self)
{
  skew_view_state_set_selection(self, SKEW_NO_ITEM);
  skew_view_state_set_filter(self, NULL);
  if (self->playhead &&
      self->playhead->event.location >= skew_view_state_get_scene(self)->trace->locations.len)
    skew_view_state_set_playhead(self, NULL);
}

static void
follow_reading(SkewViewState *self)
{
  if (skew_trace_has_same_definitions(skew_view_state_get_scene(self)->trace,
                                      self->view.axis.scene->trace))
    skew_view_state_set_selection(self, SKEW_NO_ITEM);
  else
    clear_selection(self);
}

/* A cause can lie on a process that the filter hides. */
static void
unhide(SkewViewState *self, guint32 location)
{
  const SkewTrace *trace = skew_view_state_get_scene(self)->trace;
  guint32 process = trace->locations.at[location].process;
  if (skew_filter_shows_process(self->filter, process))
    return;

  g_autoptr(SkewFilter) filter = skew_filter_new_copy(self->filter, trace);
  g_autofree char *text =
      g_strdup_printf(_("Added %s to the filter to show this"), trace->processes.at[process].name);
  filter->hides_process[process] = FALSE;
  skew_view_state_set_filter(self, filter);
  skew_document_report_adjustment(self->document, text);
}

void
skew_view_state_reveal_selection(SkewViewState *self)
{
  if (!self->subject)
    return;
  if (self->subject->item.kind == SKEW_ITEM_SLICE)
    unhide(self, self->subject->item.to.location);
  g_object_set(self, "page", "timeline", NULL);
  const SkewScene *scene = skew_view_state_get_scene(self);
  SkewRange range = skew_subject_get_range(self->subject, scene, NULL);
  /* Lined up, a message's ends lie near each other however far apart their times are. */
  if (self->view.axis.spacing.lines_up)
    range = skew_axis_get_range_around(&self->view.axis, self->subject->item.from,
                                       self->subject->item.to);
  skew_view_state_mark_history(self);
  skew_view_state_set_range(self, range);
  /* Only the timeline knows where the lanes lie, and it scrolls to a selection when told of it. */
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SELECTION]);
}

/* The page's whole run. */
static SkewAxis
get_whole_axis(SkewViewState *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self);
  if (!scene)
    return (SkewAxis){.range = skew_range_of_run(0)};
  if (self->page->spacing)
    return skew_axis_of_run(scene, *self->page->spacing);
  const SkewScene *before = skew_document_get_before(self->document)->scene;
  const SkewVersion *corrected = skew_document_get_corrected(self->document);
  gboolean is_corrected = corrected && self->shown & SKEW_SHOWN_CORRECTED;
  SkewAxis whole = skew_axis_of_run(scene, skew_spacing_for(self->spacing, scene, is_corrected));
  if (self->shown == SKEW_SHOWN_BOTH) {
    SkewAxis other = skew_axis_of_run(before, self->spacing);
    whole.range = skew_axis_get_joint_bounds(&whole, &other);
  }
  return whole;
}

gboolean
skew_view_state_tracks_end(SkewViewState *self)
{
  return skew_view_range_tracks_end(&self->view);
}

void
skew_view_state_track_end(SkewViewState *self)
{
  report_move(self, skew_view_range_track_end(&self->view));
}

static void
update_bounds(SkewViewState *self)
{
  if (!skew_view_range_turn_to(&self->view, get_whole_axis(self), self->opens))
    return;
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_RANGE]);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_BOUNDS]);
}

static void
follow_document(SkewViewState *self)
{
  const SkewScene *scene = self->view.axis.scene;
  leave_unavailable_page(self);
  update_bounds(self);
  /* A scene that the document has dropped is large, and will not be shown again. */
  if (self->view.axis.scene != scene)
    skew_view_range_forget_former(&self->view);
}

/* Quietly, as the document's "changed" follows, and a notice would scroll to it. */
static void
carry_selection(SkewViewState *self)
{
  g_autoptr(SkewSubject) old = self->subject;
  const SkewScene *scene = skew_view_state_get_scene(self);

  self->subject =
      old ? skew_subject_new(skew_selection_carry(old->item, self->view.axis.scene, scene), scene)
          : NULL;
  if (old && !self->subject)
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SELECTION]);
}

static void
show_whole_trace(SkewViewState *self)
{
  skew_view_state_set_playhead(self, NULL);
  self->opens = TRUE;
  g_object_set(self, "lines-up",
               skew_spacing_suggest(skew_document_get_original(self->document)->scene).lines_up,
               NULL);
  self->opens = FALSE;
  skew_view_range_forget_former(&self->view);
  gtk_adjustment_set_value(self->scroll, 0);
}

static void
skew_view_state_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  SkewViewState *self = SKEW_VIEW_STATE(object);
  switch (id) {
  case PROP_PAGE:
    g_value_set_string(value, self->page->name);
    break;
  case PROP_SHOWN:
    g_value_set_enum(value, self->shown);
    break;
  case PROP_BOUNDS:
    g_value_set_pointer(value, &self->view.bounds);
    break;
  case PROP_RANGE:
    g_value_set_pointer(value, &self->view.range);
    break;
  case PROP_FOLDS:
    g_value_set_boolean(value, self->spacing.folds);
    break;
  case PROP_LINES_UP:
    g_value_set_boolean(value, self->spacing.lines_up);
    break;
  case PROP_TRACKS:
    g_value_set_boolean(value, self->tracks);
    break;
  case PROP_CRITICAL_PATH:
    g_value_set_boolean(value, self->critical_path);
    break;
  case PROP_PLACEMENT:
    g_value_set_pointer(value, self->placement);
    break;
  case PROP_PLAYHEAD:
    g_value_set_pointer(value, self->playhead);
    break;
  case PROP_FILTER:
    g_value_set_pointer(value, self->filter);
    break;
  case PROP_SELECTION:
    g_value_set_pointer(value, self->subject);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
skew_view_state_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  SkewViewState *self = SKEW_VIEW_STATE(object);
  switch (id) {
  case PROP_PAGE:
    for (const GSList *item = self->pages; item; item = item->next) {
      const SkewPageInfo *page = item->data;
      if (g_strcmp0(page->name, g_value_get_string(value)) == 0 &&
          skew_view_state_has_page(self, page))
        self->page = page;
    }
    break;
  case PROP_SHOWN:
    self->shown = g_value_get_enum(value);
    break;
  case PROP_FOLDS:
    self->spacing.folds = g_value_get_boolean(value);
    break;
  case PROP_LINES_UP:
    self->spacing.lines_up = g_value_get_boolean(value);
    break;
  case PROP_TRACKS:
    self->tracks = g_value_get_boolean(value);
    break;
  case PROP_CRITICAL_PATH:
    self->critical_path = g_value_get_boolean(value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
  self->view.held = FALSE;
  update_bounds(self);
}

static void
skew_view_state_finalize(GObject *object)
{
  SkewViewState *self = SKEW_VIEW_STATE(object);
  g_object_unref(self->document);
  g_object_unref(self->annotations);
  g_object_unref(self->scroll);
  g_slist_free(self->pages);
  g_free(self->playhead);
  g_clear_pointer(&self->subject, skew_subject_unref);
  skew_filter_unref(self->filter);
  g_clear_pointer(&self->placement, skew_placement_unref);
  skew_view_range_clear(&self->view);
  G_OBJECT_CLASS(skew_view_state_parent_class)->finalize(object);
}

static void
skew_view_state_class_init(SkewViewStateClass *class)
{
  static const GEnumValue shown_values[] = {
      {SKEW_SHOWN_ORIGINAL, "SKEW_SHOWN_ORIGINAL", "original"},
      {SKEW_SHOWN_CORRECTED, "SKEW_SHOWN_CORRECTED", "corrected"},
      {SKEW_SHOWN_BOTH, "SKEW_SHOWN_BOTH", "both"},
      {SKEW_SHOWN_OVERLAY, "SKEW_SHOWN_OVERLAY", "overlay"},
      {0},
  };
  GType shown_type = g_enum_register_static("SkewShown", shown_values);

  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = skew_view_state_get_property;
  object_class->set_property = skew_view_state_set_property;
  object_class->finalize = skew_view_state_finalize;
  properties[PROP_PAGE] = g_param_spec_string("page", NULL, NULL, NULL, G_PARAM_READWRITE);
  properties[PROP_SHOWN] =
      g_param_spec_enum("shown", NULL, NULL, shown_type, SKEW_SHOWN_BOTH, G_PARAM_READWRITE);
  properties[PROP_BOUNDS] = g_param_spec_pointer("bounds", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_RANGE] = g_param_spec_pointer("range", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_SELECTION] = g_param_spec_pointer("selection", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_FILTER] = g_param_spec_pointer("filter", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_PLACEMENT] = g_param_spec_pointer("placement", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_PLAYHEAD] = g_param_spec_pointer("playhead", NULL, NULL, G_PARAM_READABLE);
  properties[PROP_FOLDS] = g_param_spec_boolean("folds", NULL, NULL, TRUE, G_PARAM_READWRITE);
  properties[PROP_LINES_UP] =
      g_param_spec_boolean("lines-up", NULL, NULL, FALSE, G_PARAM_READWRITE);
  properties[PROP_TRACKS] = g_param_spec_boolean("tracks", NULL, NULL, FALSE, G_PARAM_READWRITE);
  properties[PROP_CRITICAL_PATH] =
      g_param_spec_boolean("critical-path", NULL, NULL, FALSE, G_PARAM_READWRITE);
  g_object_class_install_properties(object_class, N_PROPERTIES, properties);
  g_signal_new("lane-wanted", SKEW_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
skew_view_state_init(SkewViewState *self)
{
  self->shown = SKEW_SHOWN_BOTH;
  self->spacing = SKEW_SPACING_DEFAULT;
  self->view.range = self->view.bounds = skew_range_of_run(0);
  self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
}

SkewViewState *
skew_view_state_new(SkewDocument *document)
{
  SkewViewState *self = g_object_new(SKEW_TYPE_VIEW_STATE, NULL);
  self->document = g_object_ref(document);
  skew_observe(self, document, "opened", clear_selection);
  skew_observe(self, document, "reloaded", follow_reading);
  skew_observe(self, document, "opened", show_whole_trace);
  self->annotations = skew_annotations_new(document);
  skew_observe(self, document, "grown", carry_selection);
  skew_observe(self, document, "changed", follow_document);
  return self;
}
