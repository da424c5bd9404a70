#include "ui/pages/clocks/all-clocks-area.h"

#include "render/clocks/all-clocks-chart.h"
#include "ui/pages/clocks/clock-pointing.h"
#include "ui/state/observing.h"
#include "ui/widgets/backing.h"

struct _SkewAllClocksArea {
  GtkDrawingArea parent_instance;
  SkewClockFocus *focus;
};

G_DEFINE_FINAL_TYPE(SkewAllClocksArea, skew_all_clocks_area, GTK_TYPE_DRAWING_AREA)

static void
paint(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  SkewAllClocksArea *self = SKEW_ALL_CLOCKS_AREA(area);
  SkewClockFrame frame;
  if (!skew_clock_focus_get_frame(self->focus, GTK_WIDGET(self), &frame))
    return;
  cairo_t *backing = skew_backing_begin(GTK_WIDGET(self), width, height);
  g_auto(SkewPen) pen = skew_pen(backing, frame.palette, frame.font_family);
  skew_all_clocks_paint(&frame, &pen, skew_clock_focus_get_clock(self->focus), height);
  skew_backing_end(backing, cr);
}

/* It has no lines if there are no clocks. */
static SkewAllClocks
lay_out(SkewAllClocksArea *self, SkewClockFrame *frame)
{
  if (!skew_clock_focus_get_frame(self->focus, GTK_WIDGET(self), frame))
    return (SkewAllClocks){0};
  return skew_all_clocks(frame, skew_clock_focus_get_clock(self->focus),
                         gtk_widget_get_height(GTK_WIDGET(self)));
}

static guint32
find_clock(SkewAllClocksArea *self, SkewClockFrame *frame, double x, double y)
{
  g_auto(SkewAllClocks) chart = lay_out(self, frame);
  return chart.lines.len ? skew_all_clocks_find(&chart, x - skew_clock_frame_get_gutter(frame), y)
                         : SKEW_NONE;
}

static gboolean
skew_all_clocks_area_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                   GtkTooltip *tooltip)
{
  SkewClockFrame frame;
  guint32 clock = by_keyboard ? SKEW_NONE : find_clock(SKEW_ALL_CLOCKS_AREA(widget), &frame, x, y);
  if (clock != SKEW_NONE)
    skew_clock_pointing_explain(tooltip, &frame, clock, x, y);
  return clock != SKEW_NONE;
}

static void
select_clock(SkewAllClocksArea *self, guint32 clock)
{
  if (clock != SKEW_NONE && clock != skew_clock_focus_get_clock(self->focus))
    skew_clock_focus_select(self->focus, clock, SKEW_NONE);
}

static void
select_at(SkewAllClocksArea *self, int n_presses, double x, double y)
{
  SkewClockFrame frame;
  select_clock(self, find_clock(self, &frame, x, y));
}

static gboolean
move_selection(GtkWidget *widget, GVariant *steps, gpointer data)
{
  SkewAllClocksArea *self = SKEW_ALL_CLOCKS_AREA(widget);
  SkewClockFrame frame;
  g_auto(SkewAllClocks) chart = lay_out(self, &frame);
  if (chart.lines.len)
    select_clock(self, skew_all_clocks_step(&chart, skew_clock_focus_get_clock(self->focus),
                                            g_variant_get_int32(steps)));
  return TRUE;
}

void
skew_all_clocks_area_set_focus(SkewAllClocksArea *self, SkewClockFocus *focus)
{
  GtkGesture *click = gtk_gesture_click_new();

  self->focus = g_object_ref(focus);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), paint, NULL, NULL);
  skew_observe(self, focus, "repaint", gtk_widget_queue_draw);
  skew_observe(self, click, "released", select_at);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  skew_clock_pointing_attach(GTK_WIDGET(self), focus);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

static void
skew_all_clocks_area_finalize(GObject *object)
{
  g_clear_object(&SKEW_ALL_CLOCKS_AREA(object)->focus);
  G_OBJECT_CLASS(skew_all_clocks_area_parent_class)->finalize(object);
}

static void
skew_all_clocks_area_class_init(SkewAllClocksAreaClass *class)
{
  static const struct {
    guint key;
    int steps;
  } moves[] = {
      {GDK_KEY_Up, -1}, {GDK_KEY_Down, 1}, {GDK_KEY_Page_Up, -10}, {GDK_KEY_Page_Down, 10}};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->finalize = skew_all_clocks_area_finalize;
  widget_class->query_tooltip = skew_all_clocks_area_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
    gtk_widget_class_add_binding(widget_class, moves[i].key, 0, move_selection, "i",
                                 moves[i].steps);
}

static void
skew_all_clocks_area_init(SkewAllClocksArea *self)
{
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_add_css_class(GTK_WIDGET(self), "timeline-view");
}
