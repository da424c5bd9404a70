#include "render/timeline/counters.h"
#include "render/timeline/flags.h"
#include "render/timeline/hit.h"
#include "render/timeline/lane-names.h"
#include "render/timeline/ruler.h"
#include "ui/pages/timeline/timeline-view-private.h"
#include "ui/pages/timeline/timeline-view.h"
#include "ui/widgets/navigation.h"

#include <glib/gi18n.h>

/* How near an edge the pointer must be to take hold of it, in pixels. */
#define EDGE_REACH 3

typedef enum {
  PART_NONE,
  PART_RULER,
  PART_HANDLE,
  PART_EXPANDER, /* all of a group's name, or the chevron of a location */
  PART_NAME,
  PART_LANE_EDGE,
  PART_NAMES_EDGE,
  PART_LANES,
} Part;

static Part
find_part(const SkewTimeline *timeline, double x, double y)
{
  guint pane = skew_timeline_find_pane(timeline, y);
  const SkewScene *scene = timeline->panes[pane].scene;
  double below = y - skew_timeline_get_lanes_top(timeline, pane);
  if (!scene || below < -SKEW_RULER_HEIGHT || below >= skew_timeline_get_lane_room(timeline))
    return PART_NONE;
  if (x < timeline->margins.names && x >= timeline->margins.names - EDGE_REACH - 1)
    return PART_NAMES_EDGE;
  if (x >= timeline->margins.names)
    return below < 0 ? PART_RULER : PART_LANES;
  guint32 index = skew_timeline_view_find_lane(timeline, y);
  if (index == SKEW_NONE)
    return PART_NONE;

  const SkewLane *lane = &timeline->lanes->at[index];
  double above_edge = skew_lane_get_track_top(lane, 0) - (below + timeline->scroll);
  if (timeline->handles && timeline->panes[pane].corrected && lane->leads_clock &&
      x >= timeline->margins.names - SKEW_LANE_HANDLE_WIDTH)
    return PART_HANDLE;
  if (skew_lane_has_expander_at(lane, scene, x) && above_edge > 0)
    return PART_EXPANDER;
  return above_edge > 0 && above_edge <= EDGE_REACH ? PART_LANE_EDGE : PART_NAME;
}

static double
get_share(const SkewTimeline *timeline, double x)
{
  return (x - timeline->margins.names) / (timeline->width - timeline->margins.names);
}

static gint64
get_time(const SkewTimeline *timeline, guint pane, double x)
{
  SkewAxis axis = skew_timeline_get_axis(timeline, &timeline->panes[pane]);
  return skew_axis_get_time(&axis, get_share(timeline, x));
}

char *
skew_timeline_pointer_dup_tooltip(SkewTimelineView *self, const SkewTimeline *timeline, double x,
                                  double y)
{
  Part part = find_part(timeline, x, y);
  guint pane = skew_timeline_find_pane(timeline, y);
  guint32 mark = skew_flags_find(timeline, x, y);
  if (mark != SKEW_NONE)
    return g_strconcat(timeline->marks->at[mark].name, "\n",
                       *timeline->marks->at[mark].note ? timeline->marks->at[mark].note
                                                       : _("Click to edit"),
                       NULL);
  if (part == PART_NONE || part == PART_LANE_EDGE || part == PART_NAMES_EDGE)
    return NULL;
  const SkewTrace *trace = timeline->panes[pane].scene->trace;
  if (part == PART_LANES || part == PART_NAME) {
    SkewFrame frame;
    return skew_timeline_find_frame(timeline, &x, &y, &frame) ? skew_counters_dup_text(&frame, x, y)
                                                              : NULL;
  }
  if (part == PART_RULER) {
    gint64 ticks = get_time(timeline, pane, x);
    g_autofree char *time = skew_ruler_dup_time(skew_trace_to_ns(trace, MAX(ticks, 0)));
    return g_strconcat(time, "\n", _("Drag to zoom to a range, or with Shift to measure"),
                       trace->nets.items.len ? "\n" : NULL,
                       _("Click to put the net’s playhead here"), NULL);
  }

  const SkewLane *lane = &timeline->lanes->at[skew_timeline_view_find_lane(timeline, y)];
  if (part == PART_EXPANDER)
    return g_strconcat(skew_lane_get_name(lane, trace), "\n",
                       !skew_lane_is_group(lane) ? _("Click to show or hide its call stack")
                       : lane->n_members > 0     ? _("Click to expand")
                                                 : _("Click to collapse"),
                       NULL);
  g_autofree char *shifted = skew_hand_shift_dup_text(self->shift, lane);
  return g_strconcat(shifted ? shifted : skew_lane_get_clock_name(lane, trace), "\n",
                     _("Drag sideways to shift this clock by hand. That switches the logical "
                       "clock off, so that violations show."),
                     NULL);
}

static void
on_pressed(SkewTimelineView *self, int n_presses, double x, double y)
{
  self->press_x = (int)x;
  self->press_y = (int)y;
}

static void
put_playhead(SkewTimelineView *self, const SkewTimeline *timeline, guint pane, double x)
{
  SkewAxis axis = skew_timeline_get_axis(timeline, &timeline->panes[pane]);
  guint32 location = timeline->has_playhead ? timeline->playhead.event.location : 0;
  SkewPlayhead playhead = skew_playhead_at(
      axis.scene, location, get_time(timeline, pane, x) + skew_axis_get_lead(&axis, location));

  skew_view_state_set_playhead(self->state, &playhead);
}

static void
on_released(SkewTimelineView *self, int n_presses, double x, double y)
{
  SkewTimeline timeline;
  if (gtk_drag_check_threshold(GTK_WIDGET(self), self->press_x, self->press_y, (int)x, (int)y) ||
      !skew_timeline_view_get_timeline(self, &timeline))
    return;
  Part part = find_part(&timeline, x, y);
  guint32 mark = skew_flags_find(&timeline, x, y);
  if (mark != SKEW_NONE) {
    gtk_widget_activate_action(GTK_WIDGET(self), "marks.edit", "u", mark);
  } else if (part == PART_EXPANDER) {
    skew_timeline_lanes_toggle(self, skew_timeline_view_find_lane(&timeline, y));
  } else if (part == PART_RULER && self->trace->nets.items.len) {
    put_playhead(self, &timeline, skew_timeline_find_pane(&timeline, y), x);
  } else if (part != PART_HANDLE && n_presses == 1) {
    /* The first click of two can open the details pane, and so move what the second would hit. */
    SkewHit hit = skew_hit(&timeline, x, y);
    skew_view_state_set_selection(self->state, hit.item);
    if (x < timeline.margins.names)
      skew_timeline_view_set_cursor_lane(self, skew_timeline_view_find_lane(&timeline, y));
  }
}

static void
on_menu_pressed(SkewTimelineView *self, int n_presses, double x, double y)
{
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline))
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  skew_timeline_view_set_cursor_lane(self, skew_timeline_view_find_lane(&timeline, y));
  skew_timeline_actions_show_menu(self, (int)x, (int)y);
}

static void
on_motion(SkewTimelineView *self, double x, double y)
{
  static const char *const cursors[] = {[PART_RULER] = "col-resize",
                                        [PART_HANDLE] = "ew-resize",
                                        [PART_LANE_EDGE] = "row-resize",
                                        [PART_NAMES_EDGE] = "col-resize",
                                        [PART_LANES] = NULL};
  SkewTimeline timeline;
  self->pointer_x = x;
  self->pointer_y = y;
  if (self->drag == SKEW_DRAG_NONE && !skew_navigation_is_panning(GTK_WIDGET(self)) &&
      skew_timeline_view_get_timeline(self, &timeline))
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursors[find_part(&timeline, x, y)]);
}

static gboolean
begin_drag(GtkWidget *widget, double x, double y, GdkModifierType modifiers)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline))
    return FALSE;
  Part part = find_part(&timeline, x, y);
  self->has_span = FALSE;
  self->drag_pane = skew_timeline_find_pane(&timeline, y);
  self->drag = SKEW_DRAG_NONE;
  self->cursor = SKEW_NONE;
  if (part == PART_HANDLE) {
    self->drag = SKEW_DRAG_SHIFT;
    self->cursor = skew_timeline_view_find_lane(&timeline, y);
    skew_hand_shift_begin(self->shift, &self->lanes->at[self->cursor]);
  } else if (part == PART_NAMES_EDGE) {
    self->drag = SKEW_DRAG_NAMES_EDGE;
    self->drag_size = timeline.margins.names;
  } else if (part == PART_LANE_EDGE || part == PART_NAME || part == PART_EXPANDER) {
    self->drag = part == PART_LANE_EDGE ? SKEW_DRAG_LANE_EDGE : SKEW_DRAG_LANE;
    self->cursor = self->drop_target = skew_timeline_view_find_lane(&timeline, y);
    self->drag_size = skew_lane_get_body_height(&self->lanes->at[self->cursor]);
  } else if (part == PART_RULER || (part == PART_LANES && modifiers & GDK_SHIFT_MASK)) {
    self->drag = modifiers & GDK_SHIFT_MASK ? SKEW_DRAG_MEASURE : SKEW_DRAG_ZOOM;
    self->span_start = get_time(&timeline, self->drag_pane, x);
  }
  skew_timeline_actions_update(self);
  gtk_widget_queue_draw(widget);
  return self->drag != SKEW_DRAG_NONE;
}

gboolean
skew_timeline_view_get_dragged(SkewTimelineView *self, SkewTimeline *timeline)
{
  return skew_timeline_view_get_timeline(self, timeline) && self->drag_pane < timeline->n_panes &&
         timeline->panes[self->drag_pane].scene;
}

static void
update_drag(GtkWidget *widget, double x, double y, double dx, double dy)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (!skew_timeline_view_get_dragged(self, &timeline))
    return;
  if (self->drag == SKEW_DRAG_SHIFT) {
    skew_hand_shift_move(self->shift, dx / (timeline.width - timeline.margins.names));
  } else if (self->drag == SKEW_DRAG_NAMES_EDGE) {
    skew_timeline_lanes_set_names_width(self, self->drag_size + (int)dx);
  } else if (self->drag == SKEW_DRAG_LANE_EDGE) {
    if (self->cursor != SKEW_NONE)
      skew_timeline_lanes_set_height(self, self->cursor, self->drag_size + (int)dy);
  } else if (self->drag == SKEW_DRAG_LANE) {
    self->drop_target = skew_timeline_view_find_lane(&timeline, y);
  } else {
    gint64 time = get_time(&timeline, self->drag_pane, x);
    self->span = (SkewRange){MIN(self->span_start, time), MAX(self->span_start, time)};
    self->has_span = TRUE;
  }
  gtk_widget_queue_draw(widget);
}

static void
end_drag(GtkWidget *widget)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (self->drag == SKEW_DRAG_ZOOM && self->has_span &&
      skew_timeline_view_get_dragged(self, &timeline)) {
    SkewAxis axis = skew_timeline_get_axis(&timeline, &timeline.panes[self->drag_pane]);
    axis.range = self->span;
    self->has_span = FALSE;
    skew_view_state_mark_history(self->state);
    skew_view_state_follow(self->state, &axis);
  }
  if (self->drag == SKEW_DRAG_LANE && self->cursor != SKEW_NONE &&
      self->drop_target < self->lanes->len)
    skew_timeline_lanes_move(self, self->cursor, self->drop_target);
  self->drag = SKEW_DRAG_NONE;
  skew_timeline_actions_update(self);
  gtk_widget_queue_draw(widget);
}

/* Over the linked pane, zooming closes in on the events under the pointer. */
static double
get_anchor(GtkWidget *widget, double x, double y)
{
  SkewTimelineView *self = SKEW_TIMELINE_VIEW(widget);
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline))
    return 0.5;
  const SkewPane *pane = &timeline.panes[skew_timeline_find_pane(&timeline, y)];
  const SkewPane *lead = skew_timeline_get_lead(&timeline);
  if (!pane->scene || pane == lead)
    return get_share(&timeline, x);

  SkewAxis from = skew_timeline_get_axis(&timeline, pane);
  SkewAxis to = skew_timeline_get_axis(&timeline, lead);
  guint32 lane = skew_timeline_view_find_lane(&timeline, y);
  gint64 time =
      skew_axis_translate_time(&from, &to, skew_axis_get_time(&from, get_share(&timeline, x)),
                               lane == SKEW_NONE ? 0 : timeline.lanes->at[lane].location);
  SkewFrame frame = skew_timeline_get_frame(&timeline, lead);
  return skew_frame_get_x(&frame, time) / frame.width;
}

void
skew_timeline_pointer_attach(SkewTimelineView *self)
{
  static const SkewNavigationHooks hooks = {begin_drag, update_drag, end_drag, get_anchor};
  GtkWidget *widget = GTK_WIDGET(self);
  skew_navigation_attach(widget, self->state, SKEW_USUAL_NAMES_WIDTH,
                         skew_view_state_get_scroll(self->state));
  skew_navigation_set_hooks(widget, &hooks);

  GtkGesture *menu_click = gtk_gesture_click_new();
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(menu_click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped(menu_click, "pressed", G_CALLBACK(on_menu_pressed), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(menu_click));

  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  gtk_widget_add_controller(widget, motion);
}
