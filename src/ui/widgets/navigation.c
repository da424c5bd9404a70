#include "ui/widgets/navigation.h"

#include <math.h>

/* Of the view's length, for a key or a notch of the wheel. */
#define PAN_STEP 0.15
#define WHEEL_ZOOM_STEP 1.3
#define TOUCHPAD_PIXELS_PER_NOTCH 20.0
/* A press that moves less than this many pixels is a click. */
#define DRAG_THRESHOLD 3
#define DATA_KEY "skew-navigation"

typedef struct {
  GtkWidget *widget;
  SkewViewState *state;
  int gutter;
  GtkAdjustment *scroll;            /* may be NULL */
  const SkewNavigationHooks *hooks; /* likewise */
  gboolean has_pointer;
  double x, y;
  /* A drag counts from where it began, so that rounding to ticks does not add up. */
  SkewRange drag_range;
  double drag_scroll, drag_x, drag_y;
  gboolean drag_taken, drag_moved;
  double pinch_scale;
} Navigation;

static double
get_axis_width(const Navigation *self)
{
  return MAX(gtk_widget_get_width(self->widget) - self->gutter, 1);
}

static void
scroll_lanes(const Navigation *self, double steps, double pages)
{
  GtkAdjustment *scroll = self->scroll;
  if (!scroll)
    return;
  gtk_adjustment_set_value(scroll, gtk_adjustment_get_value(scroll) +
                                       steps * gtk_adjustment_get_step_increment(scroll) +
                                       pages * gtk_adjustment_get_page_increment(scroll));
}

static void
zoom_at(const Navigation *self, double factor, double x, double y)
{
  double anchor = self->hooks ? self->hooks->get_anchor(self->widget, x, y)
                              : (x - self->gutter) / get_axis_width(self);
  skew_view_state_zoom(self->state, factor, CLAMP(anchor, 0, 1));
}

static void
zoom(const Navigation *self, double factor)
{
  if (self->has_pointer)
    zoom_at(self, factor, self->x, self->y);
  else
    skew_view_state_zoom(self->state, factor, 0.5);
}

static void
follow_pointer(Navigation *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->x = x;
  self->y = y;
}

static void
forget_pointer(Navigation *self)
{
  self->has_pointer = FALSE;
}

static void
begin_pinch(Navigation *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->pinch_scale = 1;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
update_pinch(Navigation *self, double scale, GtkGesture *gesture)
{
  double x, y;
  if (scale <= 0 || !gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    return;
  zoom_at(self, scale / self->pinch_scale, x, y);
  self->pinch_scale = scale;
}

static gboolean
on_scroll(Navigation *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE) {
    dx /= TOUCHPAD_PIXELS_PER_NOTCH;
    dy /= TOUCHPAD_PIXELS_PER_NOTCH;
  }
  if (modifiers & GDK_CONTROL_MASK) {
    zoom(self, pow(WHEEL_ZOOM_STEP, -dy));
  } else if (modifiers & GDK_SHIFT_MASK) {
    skew_view_state_pan(self->state, (dx + dy) * PAN_STEP);
  } else {
    skew_view_state_pan(self->state, dx * PAN_STEP);
    scroll_lanes(self, dy, 0);
    return self->scroll != NULL;
  }
  return GDK_EVENT_STOP;
}

static void
begin_drag(Navigation *self, double x, double y, GtkEventController *controller)
{
  if (!gtk_widget_get_focus_child(self->widget))
    gtk_widget_grab_focus(self->widget);
  self->drag_range = skew_view_state_get_range(self->state);
  self->drag_scroll = self->scroll ? gtk_adjustment_get_value(self->scroll) : 0;
  self->drag_x = x;
  self->drag_y = y;
  self->drag_moved = FALSE;
  self->drag_taken = self->hooks && self->hooks->begin_drag(
                                        self->widget, x, y,
                                        gtk_event_controller_get_current_event_state(controller));
}

static void
update_drag(Navigation *self, double dx, double dy)
{
  if (!self->drag_moved && hypot(dx, dy) < DRAG_THRESHOLD)
    return;
  self->drag_moved = TRUE;
  if (self->drag_taken) {
    self->hooks->update_drag(self->widget, self->drag_x + dx, self->drag_y + dy, dx, dy);
    return;
  }
  gtk_widget_set_cursor_from_name(self->widget, "grabbing");
  skew_view_state_pan_from(self->state, self->drag_range, -dx / get_axis_width(self));
  if (self->scroll)
    gtk_adjustment_set_value(self->scroll, self->drag_scroll - dy);
}

static void
end_drag(Navigation *self)
{
  gtk_widget_set_cursor(self->widget, NULL);
  if (self->drag_taken)
    self->hooks->end_drag(self->widget);
  self->drag_taken = self->drag_moved = FALSE;
}

static const struct {
  guint keys[4];
  double zoom, pan, steps, pages;
} moves[] = {
    {{GDK_KEY_w, GDK_KEY_plus, GDK_KEY_equal, GDK_KEY_KP_Add}, .zoom = 1},
    {{GDK_KEY_s, GDK_KEY_minus, GDK_KEY_KP_Subtract}, .zoom = -1},
    {{GDK_KEY_f, GDK_KEY_0}, .zoom = -INFINITY},
    {{GDK_KEY_a, GDK_KEY_Left}, .pan = -PAN_STEP},
    {{GDK_KEY_d, GDK_KEY_Right}, .pan = PAN_STEP},
    {{GDK_KEY_Home}, .pan = -INFINITY},
    {{GDK_KEY_End}, .pan = INFINITY},
    {{GDK_KEY_Up}, .steps = -1},
    {{GDK_KEY_Down}, .steps = 1},
    {{GDK_KEY_Page_Up}, .pages = -1},
    {{GDK_KEY_Page_Down}, .pages = 1},
};

static gboolean
on_key(Navigation *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == 0 || modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;
  if (modifiers & GDK_SHIFT_MASK && key >= GDK_KEY_Left && key <= GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;
  for (guint i = 0; i < G_N_ELEMENTS(moves); i++) {
    for (guint k = 0; k < G_N_ELEMENTS(moves[i].keys); k++) {
      if (moves[i].keys[k] != gdk_keyval_to_lower(key))
        continue;
      if (!self->scroll && (moves[i].steps != 0 || moves[i].pages != 0))
        return GDK_EVENT_PROPAGATE;
      if (isinf(moves[i].zoom) || isinf(moves[i].pan))
        skew_view_state_mark_history(self->state);
      if (moves[i].zoom != 0)
        zoom(self, pow(SKEW_ZOOM_STEP, moves[i].zoom));
      skew_view_state_pan(self->state, moves[i].pan);
      scroll_lanes(self, moves[i].steps, moves[i].pages);
      return GDK_EVENT_STOP;
    }
  }
  return GDK_EVENT_PROPAGATE;
}

static void
free_navigation(gpointer data)
{
  Navigation *self = data;
  g_object_unref(self->state);
  g_free(self);
}

void
skew_navigation_attach(GtkWidget *widget, SkewViewState *state, int gutter, GtkAdjustment *scroll)
{
  Navigation *self = g_new0(Navigation, 1);
  *self = (Navigation){widget, g_object_ref(state), gutter, scroll};
  g_object_set_data_full(G_OBJECT(widget), DATA_KEY, self, free_navigation);

  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "enter", G_CALLBACK(follow_pointer), self);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(follow_pointer), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(forget_pointer), self);
  gtk_widget_add_controller(widget, motion);

  GtkEventController *wheel =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_scroll), self);
  gtk_widget_add_controller(widget, wheel);

  GtkGesture *drag = gtk_gesture_drag_new();
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(begin_drag), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(update_drag), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(end_drag), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));

  GtkGesture *pinch = gtk_gesture_zoom_new();
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(begin_pinch), self);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(update_pinch), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));

  GtkEventController *keys = gtk_event_controller_key_new();
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  gtk_widget_add_controller(widget, keys);
}

void
skew_navigation_set_hooks(GtkWidget *widget, const SkewNavigationHooks *hooks)
{
  Navigation *self = g_object_get_data(G_OBJECT(widget), DATA_KEY);
  self->hooks = hooks;
}

void
skew_navigation_set_gutter(GtkWidget *widget, int gutter)
{
  Navigation *self = g_object_get_data(G_OBJECT(widget), DATA_KEY);
  self->gutter = gutter;
}

gboolean
skew_navigation_is_panning(GtkWidget *widget)
{
  const Navigation *self = g_object_get_data(G_OBJECT(widget), DATA_KEY);
  return self->drag_moved && !self->drag_taken;
}
