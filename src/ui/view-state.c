#include "ui/view-state.h"

struct _SkewViewState {
  GObject parent_instance;
  SkewDocument *document;
  SkewPage page;
  SkewShown shown;
  SkewRange bounds, range;
  GtkAdjustment *scroll;
  SkewSubject *subject;
  SkewFilter *filter;
};

G_DEFINE_FINAL_TYPE(SkewViewState, skew_view_state, G_TYPE_OBJECT)

enum {
  PROP_PAGE = 1,
  PROP_SHOWN,
  PROP_BOUNDS,
  PROP_RANGE,
  PROP_SCROLL,
  PROP_SELECTION,
  PROP_FILTER,
  N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

SkewDocument *
skew_view_state_get_document(SkewViewState *self)
{
  return self->document;
}

SkewPage
skew_view_state_get_page(SkewViewState *self)
{
  return self->page;
}

SkewShown
skew_view_state_get_shown(SkewViewState *self)
{
  return self->shown;
}

SkewRange
skew_view_state_get_bounds(SkewViewState *self)
{
  return self->bounds;
}

SkewRange
skew_view_state_get_range(SkewViewState *self)
{
  return self->range;
}

GtkAdjustment *
skew_view_state_get_scroll(SkewViewState *self)
{
  return self->scroll;
}

void
skew_view_state_set_range(SkewViewState *self, SkewRange range)
{
  range = skew_range_clamp(range, self->bounds);
  if (skew_range_equal(range, self->range))
    return;
  self->range = range;
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_RANGE]);
}

void
skew_view_state_zoom(SkewViewState *self, double factor, double anchor)
{
  skew_view_state_set_range(self, skew_range_zoom(self->range, factor, anchor, self->bounds));
}

void
skew_view_state_pan(SkewViewState *self, double lengths)
{
  skew_view_state_set_range(self, skew_range_pan(self->range, lengths, self->bounds));
}

const SkewScene *
skew_view_state_get_scene(SkewViewState *self)
{
  const SkewVersion *version = skew_document_get_corrected(self->document);
  if (!version || self->shown == SKEW_SHOWN_ORIGINAL)
    version = skew_document_get_original(self->document);
  return version ? version->scene : NULL;
}

SkewRange
skew_view_state_get_range_in(SkewViewState *self, const SkewScene *scene)
{
  return self->range;
}

void
skew_view_state_set_range_in(SkewViewState *self, const SkewScene *scene, SkewRange range)
{
  skew_view_state_set_range(self, range);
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

SkewSelection
skew_view_state_get_selection(SkewViewState *self)
{
  return self->subject ? self->subject->selection : SKEW_NO_SELECTION;
}

const SkewSubject *
skew_view_state_get_subject(SkewViewState *self)
{
  return self->subject;
}

void
skew_view_state_set_selection(SkewViewState *self, SkewSelection selection)
{
  if (skew_selection_equal(selection, skew_view_state_get_selection(self)))
    return;
  g_clear_pointer(&self->subject, skew_subject_unref);
  self->subject = skew_subject_new(selection, skew_view_state_get_scene(self));
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SELECTION]);
}

static void
clear_selection(SkewViewState *self)
{
  skew_view_state_set_filter(self, NULL);
  skew_view_state_set_selection(self, SKEW_NO_SELECTION);
}

void
skew_view_state_reveal_selection(SkewViewState *self)
{
  if (!self->subject)
    return;
  g_object_set(self, "page", SKEW_PAGE_TIMELINE, NULL);
  const SkewScene *original = skew_document_get_original(self->document)->scene;
  skew_view_state_set_range(
      self, skew_subject_get_range(self->subject, skew_view_state_get_scene(self),
                                   self->shown == SKEW_SHOWN_BOTH ? original : NULL));
  /* Only the timeline knows where the lanes lie, and it scrolls to a selection when told of it. */
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SELECTION]);
}

static gint64
get_shown_duration(SkewViewState *self)
{
  const SkewVersion *original = skew_document_get_original(self->document);
  const SkewVersion *corrected = skew_document_get_corrected(self->document);
  gint64 before = original ? skew_scene_get_duration(original->scene) : 0;
  SkewShown shown = self->page == SKEW_PAGE_CLOCKS ? SKEW_SHOWN_CORRECTED : self->shown;
  if (!corrected || shown == SKEW_SHOWN_ORIGINAL)
    return before;
  gint64 after = skew_scene_get_duration(corrected->scene);
  return shown == SKEW_SHOWN_BOTH ? MAX(before, after) : after;
}

/* A view of the whole stays one; any other stays where it is, as far as it can. */
static void
update_bounds(SkewViewState *self)
{
  SkewRange bounds = skew_range_of_run(get_shown_duration(self));
  if (skew_range_equal(bounds, self->bounds))
    return;
  gboolean whole = skew_range_equal(self->range, self->bounds);
  self->bounds = bounds;
  skew_view_state_set_range(self, whole ? bounds : self->range);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_BOUNDS]);
}

static void
show_whole_trace(SkewViewState *self)
{
  update_bounds(self);
  skew_view_state_set_range(self, self->bounds);
  gtk_adjustment_set_value(self->scroll, 0);
}

static void
skew_view_state_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  SkewViewState *self = SKEW_VIEW_STATE(object);
  switch (id) {
  case PROP_PAGE:
    g_value_set_enum(value, self->page);
    break;
  case PROP_SHOWN:
    g_value_set_enum(value, self->shown);
    break;
  case PROP_BOUNDS:
    g_value_set_boxed(value, &self->bounds);
    break;
  case PROP_RANGE:
    g_value_set_boxed(value, &self->range);
    break;
  case PROP_SCROLL:
    g_value_set_object(value, self->scroll);
    break;
  case PROP_FILTER:
    g_value_set_pointer(value, self->filter);
    break;
  case PROP_SELECTION:
    g_value_set_boxed(value, self->subject ? &self->subject->selection : &SKEW_NO_SELECTION);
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
    self->page = g_value_get_enum(value);
    update_bounds(self);
    break;
  case PROP_SHOWN:
    self->shown = g_value_get_enum(value);
    update_bounds(self);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
skew_view_state_finalize(GObject *object)
{
  SkewViewState *self = SKEW_VIEW_STATE(object);
  g_object_unref(self->document);
  g_object_unref(self->scroll);
  g_clear_pointer(&self->subject, skew_subject_unref);
  skew_filter_unref(self->filter);
  G_OBJECT_CLASS(skew_view_state_parent_class)->finalize(object);
}

static gpointer
copy_range(gpointer range)
{
  return g_memdup2(range, sizeof(SkewRange));
}

static gpointer
copy_selection(gpointer selection)
{
  return g_memdup2(selection, sizeof(SkewSelection));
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
  static const GEnumValue page_values[] = {
      {SKEW_PAGE_TIMELINE, "SKEW_PAGE_TIMELINE", "timeline"},
      {SKEW_PAGE_CLOCKS, "SKEW_PAGE_CLOCKS", "clocks"},
      {SKEW_PAGE_TABLES, "SKEW_PAGE_TABLES", "tables"},
      {0},
  };
  GType page_type = g_enum_register_static("SkewPage", page_values);
  GType shown_type = g_enum_register_static("SkewShown", shown_values);
  GType range_type = g_boxed_type_register_static("SkewRange", copy_range, g_free);
  GType selection_type = g_boxed_type_register_static("SkewSelection", copy_selection, g_free);

  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = skew_view_state_get_property;
  object_class->set_property = skew_view_state_set_property;
  object_class->finalize = skew_view_state_finalize;
  properties[PROP_PAGE] =
      g_param_spec_enum("page", NULL, NULL, page_type, SKEW_PAGE_TIMELINE, G_PARAM_READWRITE);
  properties[PROP_SHOWN] =
      g_param_spec_enum("shown", NULL, NULL, shown_type, SKEW_SHOWN_BOTH, G_PARAM_READWRITE);
  properties[PROP_BOUNDS] = g_param_spec_boxed("bounds", NULL, NULL, range_type, G_PARAM_READABLE);
  properties[PROP_RANGE] = g_param_spec_boxed("range", NULL, NULL, range_type, G_PARAM_READABLE);
  properties[PROP_SCROLL] =
      g_param_spec_object("scroll", NULL, NULL, GTK_TYPE_ADJUSTMENT, G_PARAM_READABLE);
  properties[PROP_SELECTION] =
      g_param_spec_boxed("selection", NULL, NULL, selection_type, G_PARAM_READABLE);
  properties[PROP_FILTER] = g_param_spec_pointer("filter", NULL, NULL, G_PARAM_READABLE);
  g_object_class_install_properties(object_class, N_PROPERTIES, properties);
}

static void
skew_view_state_init(SkewViewState *self)
{
  self->shown = SKEW_SHOWN_BOTH;
  self->range = self->bounds = skew_range_of_run(0);
  self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
}

SkewViewState *
skew_view_state_new(SkewDocument *document)
{
  SkewViewState *self = g_object_new(SKEW_TYPE_VIEW_STATE, NULL);
  self->document = g_object_ref(document);
  g_signal_connect_object(document, "opened", G_CALLBACK(clear_selection), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "reloaded", G_CALLBACK(clear_selection), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "opened", G_CALLBACK(show_whole_trace), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "changed", G_CALLBACK(update_bounds), self, G_CONNECT_SWAPPED);
  return self;
}
