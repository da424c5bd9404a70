#include "ui/pages/clocks/clock-list.h"

#include "render/clocks/clock-chart.h"
#include "ui/pages/clocks/clock-pointing.h"
#include "ui/state/observing.h"

#include <glib/gi18n.h>

#define MAX_CHART_HEIGHT 200

struct _SkewClockList {
  AdwBin parent_instance;
  SkewClockFocus *focus;
  GtkWidget *view;
  GtkSingleSelection *selection;
  GtkAdjustment *chart_height; /* only a value that the rows are bound to */
  gboolean following;          /* the selection changes because the focus did */
  gboolean reveals;            /* the selection is to be scrolled into view */
  guint settling;
};

G_DEFINE_FINAL_TYPE(SkewClockList, skew_clock_list, ADW_TYPE_BIN)

static guint32
get_clock(SkewClockFocus *focus, GtkWidget *chart)
{
  return skew_clock_focus_get_shown(
      focus, GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(chart), "skew-position")));
}

static gboolean
get_frame(SkewClockFocus *focus, GtkWidget *chart, SkewClockFrame *frame)
{
  return skew_clock_focus_get_frame(focus, chart, frame) && get_clock(focus, chart) != SKEW_NONE;
}

static void
paint_chart(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  SkewClockList *self = data;
  GtkWidget *chart = GTK_WIDGET(area);
  SkewClockFrame frame;
  if (!get_frame(self->focus, chart, &frame))
    return;
  g_auto(SkewPen) pen = skew_pen(cr, frame.palette, frame.font_family);
  skew_clock_chart_paint(&frame, &pen, get_clock(self->focus, chart),
                         get_clock(self->focus, chart) == skew_clock_focus_get_clock(self->focus),
                         height);
}

static gboolean
explain_chart(GtkWidget *chart, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip,
              SkewClockList *self)
{
  SkewClockFrame frame;
  if (by_keyboard || !get_frame(self->focus, chart, &frame))
    return FALSE;
  skew_clock_pointing_explain(tooltip, &frame, get_clock(self->focus, chart), x, y);
  return TRUE;
}

static void
add_chart(SkewClockList *self, GtkListItem *item)
{
  GtkWidget *chart = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                                  "has-tooltip", TRUE, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(chart), paint_chart, self, NULL);
  g_object_bind_property(self->chart_height, "value", chart, "content-height",
                         G_BINDING_SYNC_CREATE);
  g_signal_connect(chart, "query-tooltip", G_CALLBACK(explain_chart), self);
  skew_observe(chart, self->focus, "repaint", gtk_widget_queue_draw);
  gtk_list_item_set_activatable(item, FALSE);
  gtk_list_item_set_child(item, chart);
}

static void
bind_chart(SkewClockList *self, GtkListItem *item)
{
  GtkWidget *chart = gtk_list_item_get_child(item);
  g_object_set_data(G_OBJECT(chart), "skew-position",
                    GUINT_TO_POINTER(gtk_list_item_get_position(item)));
  gtk_accessible_update_property(GTK_ACCESSIBLE(chart), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 gtk_string_object_get_string(gtk_list_item_get_item(item)), -1);
  gtk_widget_queue_draw(chart);
}

static guint
count_clocks(SkewClockList *self)
{
  return g_list_model_get_n_items(G_LIST_MODEL(self->selection));
}

/* The arrow keys move on from the row that has the focus, so that should be the selected one. */
static gboolean
skew_clock_list_grab_focus(GtkWidget *widget)
{
  SkewClockList *self = SKEW_CLOCK_LIST(widget);
  for (GtkWidget *row = gtk_widget_get_first_child(self->view); row;
       row = gtk_widget_get_next_sibling(row)) {
    GtkWidget *chart = gtk_widget_get_first_child(row);
    if (chart && get_clock(self->focus, chart) == skew_clock_focus_get_clock(self->focus))
      return gtk_widget_grab_focus(row);
  }
  return gtk_widget_grab_focus(self->view);
}

/* A few clocks share all the room. */
static void
settle(gpointer data)
{
  SkewClockList *self = data;
  self->settling = 0;
  int room = gtk_widget_get_height(self->view);
  if (room == 0 || count_clocks(self) == 0)
    return;
  guint height = room / count_clocks(self);
  gtk_adjustment_set_value(self->chart_height, height);
  if (self->reveals && gtk_widget_get_focus_child(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self));
  if (self->reveals)
    gtk_widget_activate_action(self->view, "list.scroll-to-item", "u",
                               skew_clock_focus_get_position(self->focus));
  self->reveals = FALSE;
}

/* Later, because the room changes while sizes are being allocated. */
static void
settle_soon(SkewClockList *self)
{
  if (!self->settling)
    self->settling = g_idle_add_once(settle, self);
}

static void
follow_clocks(SkewClockList *self)
{
  self->following = TRUE;
  gtk_single_selection_set_model(self->selection,
                                 G_LIST_MODEL(skew_clock_focus_get_shown_names(self->focus)));
  self->following = FALSE;
  self->reveals = TRUE;
  settle_soon(self);
}

static void
follow_focus(SkewClockList *self)
{
  guint position = skew_clock_focus_get_position(self->focus);
  if (position == gtk_single_selection_get_selected(self->selection))
    return;
  self->following = TRUE;
  gtk_single_selection_set_selected(self->selection, position);
  self->following = FALSE;
  self->reveals = TRUE;
  settle_soon(self);
}

static void
store_selection(SkewClockList *self)
{
  guint position = gtk_single_selection_get_selected(self->selection);
  if (!self->following && position != GTK_INVALID_LIST_POSITION)
    skew_clock_focus_select(self->focus, skew_clock_focus_get_shown(self->focus, position),
                            SKEW_NONE);
}

void
skew_clock_list_set_focus(SkewClockList *self, SkewClockFocus *focus)
{
  self->focus = g_object_ref(focus);
  skew_observe(self, focus, "clocks-changed", follow_clocks);
  skew_observe(self, focus, "changed", follow_focus);
  skew_clock_pointing_attach(self->view, focus);
}

static void
skew_clock_list_dispose(GObject *object)
{
  SkewClockList *self = SKEW_CLOCK_LIST(object);
  self->following = TRUE;
  G_OBJECT_CLASS(skew_clock_list_parent_class)->dispose(object);
  g_clear_handle_id(&self->settling, g_source_remove);
  g_clear_object(&self->chart_height);
  g_clear_object(&self->focus);
}

static void
skew_clock_list_class_init(SkewClockListClass *class)
{
  G_OBJECT_CLASS(class)->dispose = skew_clock_list_dispose;
  GTK_WIDGET_CLASS(class)->grab_focus = skew_clock_list_grab_focus;
}

static void
skew_clock_list_init(SkewClockList *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  skew_observe(self, factory, "setup", add_chart);
  skew_observe(self, factory, "bind", bind_chart);
  self->chart_height = g_object_ref_sink(gtk_adjustment_new(
      SKEW_CLOCK_CHART_MIN_HEIGHT, SKEW_CLOCK_CHART_MIN_HEIGHT, MAX_CHART_HEIGHT, 0, 0, 0));
  self->selection = gtk_single_selection_new(NULL);
  self->view = gtk_list_view_new(GTK_SELECTION_MODEL(self->selection), factory);
  gtk_widget_add_css_class(self->view, "clock-list");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Clocks"), -1);

  GtkScrolledWindow *window =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hscrollbar-policy",
                   GTK_POLICY_NEVER, "min-content-height", SKEW_CLOCK_CHART_MIN_HEIGHT, NULL);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(window));
  skew_observe(self, gtk_scrolled_window_get_vadjustment(window), "notify::page-size", settle_soon);
  skew_observe(self, self->selection, "notify::selected", store_selection);
}
