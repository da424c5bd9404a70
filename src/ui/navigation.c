#include "ui/navigation.h"

#include <math.h>

/* Of the view's length, for a key or a notch of the wheel. */
#define PAN_STEP 0.15
#define WHEEL_ZOOM_STEP 1.3
#define TOUCHPAD_PIXELS_PER_NOTCH 20.0

typedef struct {
  GtkWidget *widget;
  SkewViewState *state;
  int gutter;
  GtkAdjustment *scroll; /* may be NULL */
  double anchor;         /* where zooming keeps its place: the pointer, or else the middle */
  /* A drag counts from where it began, so that rounding to ticks does not add up. */
  SkewRange drag_range;
  double drag_scroll;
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
follow_pointer(Navigation *self, double x, double y)
{
  self->anchor = CLAMP((x - self->gutter) / get_axis_width(self), 0, 1);
}

static void
forget_pointer(Navigation *self)
{
  self->anchor = 0.5;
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
    skew_view_state_zoom(self->state, pow(WHEEL_ZOOM_STEP, -dy), self->anchor);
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
begin_drag(Navigation *self)
{
  if (!gtk_widget_get_focus_child(self->widget))
    gtk_widget_grab_focus(self->widget);
  self->drag_range = skew_view_state_get_range(self->state);
  self->drag_scroll = self->scroll ? gtk_adjustment_get_value(self->scroll) : 0;
}

static void
update_drag(Navigation *self, double dx, double dy)
{
  gtk_widget_set_cursor_from_name(self->widget, "grabbing");
  skew_view_state_set_range(self->state,
                            skew_range_pan(self->drag_range, -dx / get_axis_width(self),
                                           skew_view_state_get_bounds(self->state)));
  if (self->scroll)
    gtk_adjustment_set_value(self->scroll, self->drag_scroll - dy);
}

static void
end_drag(Navigation *self)
{
  gtk_widget_set_cursor(self->widget, NULL);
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
  for (guint i = 0; i < G_N_ELEMENTS(moves); i++) {
    for (guint k = 0; k < G_N_ELEMENTS(moves[i].keys); k++) {
      if (moves[i].keys[k] != gdk_keyval_to_lower(key))
        continue;
      if (!self->scroll && (moves[i].steps != 0 || moves[i].pages != 0))
        return GDK_EVENT_PROPAGATE;
      if (moves[i].zoom != 0)
        skew_view_state_zoom(self->state, pow(SKEW_ZOOM_STEP, moves[i].zoom), self->anchor);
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
  forget_pointer(self);
  g_object_set_data_full(G_OBJECT(widget), "skew-navigation", self, free_navigation);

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

  GtkEventController *keys = gtk_event_controller_key_new();
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  gtk_widget_add_controller(widget, keys);
}
