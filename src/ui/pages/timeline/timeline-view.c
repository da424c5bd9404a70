#include "ui/pages/timeline/timeline-view.h"
#include "render/timeline/callouts.h"
#include "render/timeline/caption.h"
#include "render/timeline/episode-bands.h"
#include "render/timeline/lane-names.h"
#include "render/timeline/painting.h"
#include "render/timeline/tooltip.h"
#include "ui/pages/timeline/timeline-view-private.h"
#include "ui/state/observing.h"
#include "ui/widgets/backing.h"
#include "ui/widgets/navigation.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum {
  MIN_WIDTH = SKEW_USUAL_NAMES_WIDTH + 200,
  MIN_HEIGHT = 240,
  SCROLL_STEP = 48,
};

G_DEFINE_FINAL_TYPE(SkewTimelineView, skew_timeline_view, GTK_TYPE_WIDGET)

static SkewPane
get_corrected_pane(SkewDocument *document)
{
  const SkewVersion *version = skew_document_get_corrected(document);
  if (version)
    return (SkewPane){version->scene, TRUE,
                      version->note ? version->note : version->session->options, version->title};
  return (SkewPane){NULL, TRUE,
                    skew_document_get_correction_error(document)
                        ? _("There is no correction; the Correction panel says why")
                        : _("Correcting…")};
}

static guint
get_panes(SkewTimelineView *self, SkewPane *panes)
{
  SkewDocument *document = skew_view_state_get_document(self->state);
  SkewShown shown = skew_view_state_get_shown(self->state);
  const SkewVersion *before = skew_document_get_before(document);
  guint n_panes = 0;
  if (before && shown & SKEW_SHOWN_ORIGINAL) {
    const char *note =
        before->scene->trace->corrected_by ? _("from a file corrected earlier") : _("as recorded");
    panes[n_panes++] =
        (SkewPane){before->scene, FALSE, before->note ? before->note : note, before->title};
  }
  if (before && shown & SKEW_SHOWN_CORRECTED)
    panes[n_panes++] = get_corrected_pane(document);
  if (before && shown == SKEW_SHOWN_OVERLAY)
    panes[0].before = before->scene;
  return n_panes;
}

gboolean
skew_timeline_view_get_timeline(SkewTimelineView *self, SkewTimeline *timeline)
{
  GtkWidget *widget = GTK_WIDGET(self);
  PangoContext *context = gtk_widget_get_pango_context(widget);
  SkewAnnotations *annotations = skew_view_state_get_annotations(self->state);
  *timeline = (SkewTimeline){
      .lanes = self->lanes,
      .palette = skew_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default())),
      .font_family = pango_font_description_get_family(pango_context_get_font_description(context)),
      .range = skew_view_state_get_range(self->state),
      .spacing = skew_view_state_get_spacing(self->state),
      .handles = skew_hand_shift_is_possible(self->shift),
      .controls_width = self->controls_width,
      .scroll = self->scroll,
      .width = MAX(gtk_widget_get_width(widget), MIN_WIDTH),
      .height = MAX(gtk_widget_get_height(widget), MIN_HEIGHT),
      .subject = skew_view_state_get_subject(self->state),
      .bands = skew_episode_bands(skew_view_state_get_placement(self->state)),
      .coloring = skew_annotations_get_coloring(annotations),
      .marks = skew_annotations_get_marks(annotations),
  };
  timeline->margins = skew_timeline_margins(skew_annotations_get_arrangement(annotations),
                                            timeline->marks, timeline->width);
  g_object_get(self->state, "critical-path", &timeline->shows_critical_path, NULL);
  timeline->has_playhead = skew_view_state_get_playhead(self->state) != NULL;
  if (timeline->has_playhead)
    timeline->playhead = *skew_view_state_get_playhead(self->state);
  timeline->judge = get_corrected_pane(skew_view_state_get_document(self->state)).scene;
  timeline->n_panes = get_panes(self, timeline->panes);
  return self->lanes && timeline->n_panes > 0;
}

guint32
skew_timeline_view_find_lane(const SkewTimeline *timeline, double y)
{
  double below = y - skew_timeline_get_lanes_top(timeline, skew_timeline_find_pane(timeline, y));
  guint32 lane = skew_lanes_find(timeline->lanes, below + timeline->scroll);
  return below >= 0 && below < skew_timeline_get_lane_room(timeline) && lane < timeline->lanes->len
             ? lane
             : SKEW_NONE;
}

static int
get_room(SkewTimelineView *self)
{
  return (int)gtk_adjustment_get_page_size(skew_view_state_get_scroll(self->state));
}

static void
follow_scroll(SkewTimelineView *self)
{
  if (!self->unscrolled)
    return;
  g_autoptr(SkewLanes) old = self->lanes;

  self->scroll = (int)gtk_adjustment_get_value(skew_view_state_get_scroll(self->state));
  self->lanes =
      skew_lanes_new_scrolled(self->unscrolled, self->trace, get_room(self), &self->scroll);
  if (self->cursor != SKEW_NONE && self->lanes != old)
    self->cursor = skew_lanes_find_same(self->lanes, self->trace, &old->at[self->cursor]);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
lay_out_lanes(SkewTimelineView *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (!scene || scene->trace != self->trace)
    return;
  SkewTimeline timeline;
  skew_timeline_view_get_timeline(self, &timeline);
  int room = skew_timeline_get_lane_room(&timeline);
  SkewLaneOptions options = {
      skew_view_state_get_filter(self->state),
      skew_annotations_get_arrangement(skew_view_state_get_annotations(self->state)),
      skew_view_state_get_tracks(self->state),
      skew_view_state_get_shown(self->state) == SKEW_SHOWN_OVERLAY};
  g_clear_pointer(&self->unscrolled, skew_lanes_unref);
  self->unscrolled = skew_lanes_new(scene, &options, room);

  GtkAdjustment *scroll = skew_view_state_get_scroll(self->state);
  gtk_adjustment_configure(
      scroll, gtk_adjustment_get_value(scroll), 0, MAX(self->unscrolled->height, room), SCROLL_STEP,
      (room - skew_lanes_get_pinned_height(self->unscrolled, room)) * 0.9, room);
  follow_scroll(self);
  skew_navigation_set_gutter(GTK_WIDGET(self), timeline.margins.names);
}

static void
scroll_to_lane(SkewTimelineView *self, guint32 index)
{
  const SkewLane *lane = &self->unscrolled->at[index];
  int pinned = skew_lanes_get_pinned_height(self->unscrolled, get_room(self));

  if (lane->top >= pinned)
    gtk_adjustment_clamp_page(skew_view_state_get_scroll(self->state), lane->top - pinned,
                              skew_lane_get_track_top(lane, lane->has_only_tracks));
}

static void
describe(SkewTimelineView *self)
{
  SkewPane panes[SKEW_TIMELINE_MAX_PANES];
  g_autoptr(GString) description = g_string_new(NULL);
  for (guint i = 0, n_panes = get_panes(self, panes); i < n_panes; i++) {
    g_autofree char *caption = skew_caption_dup_text(&panes[i]);
    g_string_append_printf(description, "%s\n", caption);
  }
  if (self->cursor != SKEW_NONE) {
    const SkewLane *lane = &self->lanes->at[self->cursor];
    gboolean collapsed = skew_lane_is_group(lane) && lane->n_members > 0;
    g_string_append_printf(description,
                           collapsed ? _("Chosen lane: %s, collapsed") : _("Chosen lane: %s"),
                           skew_lane_get_name(lane, skew_view_state_get_scene(self->state)->trace));
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description->str, -1);
}

void
skew_timeline_view_update(SkewTimelineView *self)
{
  SkewTimeline timeline;
  lay_out_lanes(self);
  if (self->drag == SKEW_DRAG_NONE || !skew_timeline_view_get_dragged(self, &timeline))
    self->has_span = FALSE;
  skew_timeline_actions_update(self);
  describe(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The view state tells of a new trace before the document does, so either may bring it. */
static void
follow_state(SkewTimelineView *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (scene && scene->trace != self->trace) {
    skew_discard(self->trace, skew_trace_unref);
    self->trace = skew_trace_ref(scene->trace);
    if (!skew_document_is_growing(skew_view_state_get_document(self->state)))
      self->cursor = SKEW_NONE;
  }
  skew_timeline_view_update(self);
}

static void
follow_range(SkewTimelineView *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (scene && scene->trace != self->trace)
    follow_state(self);
  skew_timeline_actions_update(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
skew_timeline_view_set_cursor_lane(SkewTimelineView *self, guint32 index)
{
  self->cursor = index;
  if (index != SKEW_NONE)
    scroll_to_lane(self,
                   skew_lanes_find_same(self->unscrolled, self->trace, &self->lanes->at[index]));
  skew_timeline_actions_update(self);
  describe(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Shows both of its lanes if they fit, and otherwise the one on which it ends. */
static void
scroll_to_subject(SkewTimelineView *self, const SkewSubject *subject)
{
  const SkewEventRef ends[] = {subject->item.from, subject->item.to};
  for (guint i = 0; i < G_N_ELEMENTS(ends); i++)
    if (!self->unscrolled->hides_location[ends[i].location])
      scroll_to_lane(self, self->unscrolled->of_location[ends[i].location]);
}

static void
point_at_lane(SkewTimelineView *self, guint location)
{
  if (!self->lanes->hides_location[location])
    skew_timeline_view_set_cursor_lane(self, self->lanes->of_location[location]);
}

static void
follow_selection(SkewTimelineView *self)
{
  self->seeks_selection = TRUE;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
skew_timeline_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  lay_out_lanes(self);
  if (self->seeks_selection && subject)
    scroll_to_subject(self, subject);
  self->seeks_selection = FALSE;

  int controls_height;
  gtk_widget_measure(self->controls, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &self->controls_width,
                     NULL, NULL);
  gtk_widget_measure(self->controls, GTK_ORIENTATION_VERTICAL, -1, NULL, &controls_height, NULL,
                     NULL);
  gtk_widget_size_allocate(self->controls,
                           &(GtkAllocation){width - self->controls_width, 0, self->controls_width,
                                            MAX(controls_height, SKEW_CAPTION_HEIGHT)},
                           -1);
  if (self->menu)
    gtk_popover_present(GTK_POPOVER(self->menu));
}

static void
paint_callouts(SkewTimelineView *self, const SkewTimeline *timeline, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, timeline->palette, timeline->font_family);
  if (self->has_span && self->drag_pane < timeline->n_panes &&
      timeline->panes[self->drag_pane].scene)
    skew_callouts_paint_range(timeline, self->drag_pane, self->span, &pen);
  if (self->cursor != SKEW_NONE) {
    g_autofree char *shifted =
        timeline->handles ? skew_hand_shift_dup_text(self->shift, &self->lanes->at[self->cursor])
                          : NULL;
    skew_callouts_paint_lane(timeline, self->cursor, shifted, &pen);
  }
  if (self->drag == SKEW_DRAG_LANE && self->cursor != SKEW_NONE &&
      self->drop_target < self->lanes->len)
    skew_callouts_paint_drop(timeline, self->cursor, self->drop_target, &pen);
}

static void
skew_timeline_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline))
    return;
  cairo_t *cr = skew_backing_begin(widget, timeline.width, timeline.height);
  skew_timeline_paint(&timeline, cr);
  paint_callouts(self, &timeline, cr);
  cairo_t *node = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, 0, timeline.width, timeline.height));
  skew_backing_end(cr, node);
  cairo_destroy(node);
  gtk_widget_snapshot_child(widget, self->controls, snapshot);
}

static gboolean
skew_timeline_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (by_keyboard || self->drag != SKEW_DRAG_NONE ||
      !skew_timeline_view_get_timeline(self, &timeline))
    return FALSE;
  g_autofree char *text = skew_timeline_pointer_dup_tooltip(self, &timeline, x, y);
  if (!text)
    text = skew_tooltip_dup_text(&timeline, x, y);
  if (!text)
    return FALSE;

  g_auto(GStrv) parts = g_strsplit(text, "\n", 2);
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s</b>\n%s", parts[0], parts[1] ? parts[1] : "");
  gtk_tooltip_set_markup(tooltip, markup);
  /* Without an area, the tooltip would stay where it first appeared. */
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 4, y - 4, 9, 9});
  return TRUE;
}

void
skew_timeline_view_set_state(SkewTimelineView *self, SkewViewState *state)
{
  static const char *const layout_signals[] = {"notify::shown",  "notify::filter",
                                               "notify::folds",  "notify::lines-up",
                                               "notify::tracks", "notify::critical-path"};
  GCallback redraw = G_CALLBACK(gtk_widget_queue_draw);
  self->state = g_object_ref(state);
  self->shift = skew_hand_shift_new(state);
  skew_observe(self, skew_view_state_get_document(state), "changed", follow_state);
  for (guint i = 0; i < G_N_ELEMENTS(layout_signals); i++)
    skew_observe(self, state, layout_signals[i], follow_state);
  skew_observe(self, state, "notify::selection", follow_selection);
  skew_observe(self, state, "notify::placement", redraw);
  skew_observe(self, state, "notify::playhead", redraw);
  skew_observe(self, state, "lane-wanted", point_at_lane);
  skew_observe(self, state, "notify::range", follow_range);
  skew_observe(self, skew_view_state_get_scroll(state), "value-changed", follow_scroll);
  skew_observe(self, skew_view_state_get_annotations(state), "changed", follow_state);
  skew_observe(self, adw_style_manager_get_default(), "notify::dark", redraw);
  skew_timeline_actions_attach(self);
  skew_timeline_pointer_attach(self);
}

static void
skew_timeline_view_dispose(GObject *object)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(object);
  g_clear_pointer(&self->menu, gtk_widget_unparent);
  g_clear_pointer(&self->controls, gtk_widget_unparent);
  G_OBJECT_CLASS(skew_timeline_view_parent_class)->dispose(object);
}

static void
skew_timeline_view_finalize(GObject *object)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(object);
  g_clear_pointer(&self->shift, skew_hand_shift_free);
  g_clear_pointer(&self->trace, skew_trace_unref);
  g_clear_pointer(&self->unscrolled, skew_lanes_unref);
  g_clear_object(&self->state);
  g_clear_pointer(&self->lanes, skew_lanes_unref);
  G_OBJECT_CLASS(skew_timeline_view_parent_class)->finalize(object);
}

static void
skew_timeline_view_class_init(SkewTimelineViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_timeline_view_dispose;
  G_OBJECT_CLASS(class)->finalize = skew_timeline_view_finalize;
  widget_class->size_allocate = skew_timeline_view_size_allocate;
  widget_class->snapshot = skew_timeline_view_snapshot;
  widget_class->query_tooltip = skew_timeline_view_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  g_signal_new("mark-wanted", SKEW_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
  skew_timeline_actions_install(widget_class);
}

static void
skew_timeline_view_init(SkewTimelineView *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  self->cursor = SKEW_NONE;
  self->pointer_x = self->pointer_y = -1;
  gtk_widget_set_size_request(widget, MIN_WIDTH, MIN_HEIGHT);
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_add_css_class(widget, "timeline-view");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Timeline"),
                                 -1);
}
