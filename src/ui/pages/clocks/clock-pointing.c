#include "ui/pages/clocks/clock-pointing.h"

#include "render/clocks/clock-chart.h"
#include "ui/widgets/navigation.h"

#define DATA_KEY "skew-clock-pointing"

/* The axis has a margin on either side, so the plain navigation would misplace it. */
typedef struct {
  SkewClockFocus *focus;
  SkewClockFrame dragged; /* only its range and width hold */
} Pointing;

static gboolean
begin_drag(GtkWidget *widget, double x, double y, GdkModifierType modifiers)
{
  Pointing *self = g_object_get_data(G_OBJECT(widget), DATA_KEY);
  return skew_clock_focus_get_frame(self->focus, widget, &self->dragged);
}

static void
update_drag(GtkWidget *widget, double x, double y, double dx, double dy)
{
  const Pointing *self = g_object_get_data(G_OBJECT(widget), DATA_KEY);
  gtk_widget_set_cursor_from_name(widget, "grabbing");
  skew_view_state_pan_from(skew_clock_focus_get_state(self->focus), self->dragged.range,
                           -dx / skew_clock_frame_get_axis_width(&self->dragged));
}

static void
end_drag(GtkWidget *widget)
{
}

static double
get_anchor(GtkWidget *widget, double x, double y)
{
  SkewClockFrame frame = {.width = gtk_widget_get_width(widget)};
  return (x - skew_clock_frame_get_gutter(&frame)) / skew_clock_frame_get_axis_width(&frame);
}

static void
free_pointing(gpointer data)
{
  Pointing *self = data;
  g_object_unref(self->focus);
  g_free(self);
}

void
skew_clock_pointing_attach(GtkWidget *widget, SkewClockFocus *focus)
{
  static const SkewNavigationHooks hooks = {.begin_drag = begin_drag,
                                            .update_drag = update_drag,
                                            .end_drag = end_drag,
                                            .get_anchor = get_anchor};
  Pointing *self = g_new0(Pointing, 1);

  self->focus = g_object_ref(focus);
  g_object_set_data_full(G_OBJECT(widget), DATA_KEY, self, free_pointing);
  skew_navigation_attach(widget, skew_clock_focus_get_state(focus), 0, NULL);
  skew_navigation_set_hooks(widget, &hooks);
}

void
skew_clock_pointing_explain(GtkTooltip *tooltip, const SkewClockFrame *frame, guint32 clock, int x,
                            int y)
{
  g_autofree char *text = skew_clock_chart_dup_tooltip(frame, clock, x);
  g_auto(GStrv) parts = g_strsplit(text, "\n", 2);
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s</b>\n%s", parts[0], parts[1] ? parts[1] : "");
  gtk_tooltip_set_markup(tooltip, markup);
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 4, y - 4, 9, 9});
}
