#include "ui/timeline-view.h"

#include "render/caption.h"
#include "render/hit.h"
#include "render/tooltip.h"
#include "ui/navigation.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum {
  MIN_WIDTH = SKEW_TIMELINE_GUTTER + 200,
  MIN_HEIGHT = 240,
  SCROLL_STEP = 48,
};

struct _SkewTimelineView {
  GtkWidget parent_instance;
  SkewViewState *state;
  SkewLanes *lanes; /* NULL without a trace */
  int press_x, press_y;
  gboolean seeks_selection; /* at the next allocation, which the details pane may change */
};

G_DEFINE_FINAL_TYPE(SkewTimelineView, skew_timeline_view, GTK_TYPE_WIDGET)

static SkewPane
get_corrected_pane(SkewDocument *document)
{
  const SkewVersion *version = skew_document_get_corrected(document);
  if (version)
    return (SkewPane){version->scene, TRUE, version->options};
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
  const SkewVersion *original = skew_document_get_original(document);
  guint n_panes = 0;
  if (original && shown & SKEW_SHOWN_ORIGINAL) {
    gboolean recorded = original->scene->trace->corrected_by == NULL;
    panes[n_panes++] = (SkewPane){original->scene, FALSE,
                                  recorded ? _("as recorded") : _("from a file corrected earlier")};
  }
  if (original && shown & SKEW_SHOWN_CORRECTED)
    panes[n_panes++] = get_corrected_pane(document);
  return n_panes;
}

gboolean
skew_timeline_view_get_timeline(SkewTimelineView *self, SkewTimeline *timeline)
{
  GtkWidget *widget = GTK_WIDGET(self);
  PangoContext *context = gtk_widget_get_pango_context(widget);
  *timeline = (SkewTimeline){
      .lanes = self->lanes,
      .palette = skew_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default())),
      .font_family = pango_font_description_get_family(pango_context_get_font_description(context)),
      .range = skew_view_state_get_range(self->state),
      .scroll = (int)gtk_adjustment_get_value(skew_view_state_get_scroll(self->state)),
      .width = MAX(gtk_widget_get_width(widget), MIN_WIDTH),
      .height = MAX(gtk_widget_get_height(widget), MIN_HEIGHT),
      .subject = skew_view_state_get_subject(self->state),
  };
  timeline->n_panes = get_panes(self, timeline->panes);
  return self->lanes != NULL;
}

static void
lay_out_lanes(SkewTimelineView *self, int height)
{
  const SkewVersion *original =
      skew_document_get_original(skew_view_state_get_document(self->state));
  if (!original)
    return;
  SkewPane panes[SKEW_TIMELINE_MAX_PANES];
  int room = skew_timeline_get_lane_room(height, get_panes(self, panes));
  g_clear_pointer(&self->lanes, skew_lanes_unref);
  self->lanes = skew_lanes_new(original->scene->trace, room);

  GtkAdjustment *scroll = skew_view_state_get_scroll(self->state);
  gtk_adjustment_configure(scroll, gtk_adjustment_get_value(scroll), 0,
                           MAX(self->lanes->height, room), SCROLL_STEP, room * 0.9, room);
}

static void
update_panes(SkewTimelineView *self)
{
  lay_out_lanes(self, gtk_widget_get_height(GTK_WIDGET(self)));
  gtk_widget_queue_draw(GTK_WIDGET(self));

  SkewPane panes[SKEW_TIMELINE_MAX_PANES];
  g_autoptr(GString) description = g_string_new(NULL);
  for (guint i = 0, n_panes = get_panes(self, panes); i < n_panes; i++) {
    g_autofree char *caption = skew_caption_dup_text(&panes[i]);
    g_string_append_printf(description, "%s\n", caption);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description->str, -1);
}

/* Shows both of its lanes if they fit, and otherwise the one on which it ends. */
static void
scroll_to_subject(SkewTimelineView *self, const SkewSubject *subject)
{
  const SkewEventRef ends[] = {subject->from, subject->to};
  for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
    const SkewLane *lane = &self->lanes->at[self->lanes->of_location[ends[i].location]];
    gtk_adjustment_clamp_page(skew_view_state_get_scroll(self->state), lane->top,
                              lane->top + lane->height);
  }
}

static void
follow_selection(SkewTimelineView *self)
{
  self->seeks_selection = TRUE;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_pressed(SkewTimelineView *self, int n_presses, double x, double y)
{
  self->press_x = (int)x;
  self->press_y = (int)y;
}

static void
on_released(SkewTimelineView *self, int n_presses, double x, double y)
{
  SkewTimeline timeline;
  /* The first click of two can open the details pane, and so move what the second would hit. */
  if (n_presses > 1 ||
      gtk_drag_check_threshold(GTK_WIDGET(self), self->press_x, self->press_y, (int)x, (int)y) ||
      !skew_timeline_view_get_timeline(self, &timeline))
    return;
  SkewHit hit = skew_hit(&timeline, x, y);
  skew_view_state_set_selection(self->state, skew_hit_get_selection(&hit));
}

static void
skew_timeline_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  lay_out_lanes(self, height);
  if (self->seeks_selection && subject)
    scroll_to_subject(self, subject);
  self->seeks_selection = FALSE;
}

static void
skew_timeline_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(SKEW_TIMELINE_VIEW(widget), &timeline))
    return;
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, 0, timeline.width, timeline.height));
  skew_timeline_paint(&timeline, cr);
  cairo_destroy(cr);
}

static gboolean
skew_timeline_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
  SkewTimeline timeline;
  if (by_keyboard || !skew_timeline_view_get_timeline(SKEW_TIMELINE_VIEW(widget), &timeline))
    return FALSE;
  g_autofree char *text = skew_tooltip_dup_text(&timeline, x, y);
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

static void
observe(SkewTimelineView *self, gpointer source, const char *signal, GCallback callback)
{
  g_signal_connect_object(source, signal, callback, self, G_CONNECT_SWAPPED);
}

void
skew_timeline_view_set_state(SkewTimelineView *self, SkewViewState *state)
{
  GCallback redraw = G_CALLBACK(gtk_widget_queue_draw);
  self->state = g_object_ref(state);
  observe(self, skew_view_state_get_document(state), "changed", G_CALLBACK(update_panes));
  observe(self, state, "notify::shown", G_CALLBACK(update_panes));
  observe(self, state, "notify::selection", G_CALLBACK(follow_selection));
  observe(self, state, "notify::range", redraw);
  observe(self, skew_view_state_get_scroll(state), "value-changed", redraw);
  observe(self, adw_style_manager_get_default(), "notify::dark", redraw);
  skew_navigation_attach(GTK_WIDGET(self), state, SKEW_TIMELINE_GUTTER,
                         skew_view_state_get_scroll(state));

  GtkGesture *click = gtk_gesture_click_new();
  observe(self, click, "pressed", G_CALLBACK(on_pressed));
  observe(self, click, "released", G_CALLBACK(on_released));
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
}

static void
skew_timeline_view_finalize(GObject *object)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(object);
  g_clear_object(&self->state);
  g_clear_pointer(&self->lanes, skew_lanes_unref);
  G_OBJECT_CLASS(skew_timeline_view_parent_class)->finalize(object);
}

static void
skew_timeline_view_class_init(SkewTimelineViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = skew_timeline_view_finalize;
  widget_class->size_allocate = skew_timeline_view_size_allocate;
  widget_class->snapshot = skew_timeline_view_snapshot;
  widget_class->query_tooltip = skew_timeline_view_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
skew_timeline_view_init(SkewTimelineView *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_set_size_request(widget, MIN_WIDTH, MIN_HEIGHT);
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_add_css_class(widget, "timeline-view");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Timeline"),
                                 -1);
}
