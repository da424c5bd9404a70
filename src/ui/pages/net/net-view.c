#include "ui/pages/net/net-view.h"

#include "ui/state/jobs.h"
#include "ui/state/observing.h"
#include "ui/widgets/backing.h"

#include <glib/gi18n.h>
#include <math.h>

/* Logarithms. */
#define ZOOM_STEP 0.25
#define MIN_ZOOM (-1)
#define MAX_ZOOM 5

struct _SkewNetView {
  GtkDrawingArea parent_instance;
  SkewNetSheet *sheet;
  SkewNetCamera camera;
  SkewNetPoint pointer, pressed;
  SkewNetPoint drag_shift; /* the camera's, when the drag began */
  double drag_scale;
};

G_DEFINE_FINAL_TYPE(SkewNetView, skew_net_view, GTK_TYPE_DRAWING_AREA)

void
skew_net_view_set_sheet(SkewNetView *self, const SkewNetSheet *sheet)
{
  SkewNetSheet *old = self->sheet;

  self->sheet = sheet ? skew_net_sheet_new_copy(sheet) : NULL;
  /* The last hold on a scene is slow to let go. */
  if (old && sheet && old->replay == sheet->replay && old->n_panes == sheet->n_panes &&
      old->panes->scene == sheet->panes->scene &&
      old->panes[old->n_panes - 1].scene == sheet->panes[old->n_panes - 1].scene)
    skew_net_sheet_free(old);
  else
    skew_discard(old, skew_net_sheet_free);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const SkewNetSheet *
skew_net_view_get_sheet(SkewNetView *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  if (self->sheet) {
    self->sheet->camera = self->camera;
    self->sheet->palette = skew_get_style_palette();
    self->sheet->font_family = skew_get_font_family(widget);
    self->sheet->width = MAX(gtk_widget_get_width(widget), 1);
    self->sheet->height = MAX(gtk_widget_get_height(widget), 1);
  }
  return self->sheet;
}

static SkewNetHit
hit(SkewNetView *self, SkewNetPoint point)
{
  return self->sheet ? skew_net_sheet_hit(skew_net_view_get_sheet(self), point.x, point.y)
                     : (SkewNetHit){.item = SKEW_NONE, .scale = 1};
}

/* What lies `offset` from the middle stays in its place. */
static void
zoom(SkewNetView *self, double steps, SkewNetPoint offset)
{
  double zoom = CLAMP(self->camera.zoom + steps * ZOOM_STEP, MIN_ZOOM, MAX_ZOOM),
         share = 1 - exp(self->camera.zoom - zoom);

  self->camera = (SkewNetCamera){
      zoom, {self->camera.shift.x + share * offset.x, self->camera.shift.y + share * offset.y}};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
skew_net_view_zoom(SkewNetView *self, int steps)
{
  if (!steps)
    self->camera = (SkewNetCamera){0};
  zoom(self, steps, (SkewNetPoint){0});
}

static void
draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const SkewNetSheet *sheet = skew_net_view_get_sheet(SKEW_NET_VIEW(area));
  if (!sheet)
    return;

  cairo_t *backing = skew_backing_begin(GTK_WIDGET(area), width, height);
  skew_net_sheet_paint(sheet, backing);
  skew_backing_end(backing, cr);
}

static gboolean
query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SkewNetView *self = SKEW_NET_VIEW(widget);
  SkewNetHit found = hit(self, (SkewNetPoint){x, y});
  if (by_keyboard || found.item == SKEW_NONE)
    return FALSE;

  g_autofree char *text = skew_net_sheet_dup_text(self->sheet, found.pane, found.item);
  gtk_tooltip_set_text(tooltip, text);
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 4, y - 4, 9, 9});
  return TRUE;
}

static void
on_motion(SkewNetView *self, double x, double y)
{
  self->pointer = (SkewNetPoint){x, y};
}

static gboolean
on_scroll(SkewNetView *self, double dx, double dy)
{
  zoom(self, -CLAMP(dy, -1, 1), hit(self, self->pointer).offset);
  return TRUE;
}

static void
on_drag_begin(SkewNetView *self, double x, double y)
{
  self->pressed = (SkewNetPoint){x, y};
  self->drag_shift = self->camera.shift;
  self->drag_scale = hit(self, self->pressed).scale;
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_drag(SkewNetView *self, double dx, double dy)
{
  self->camera.shift = (SkewNetPoint){self->drag_shift.x - dx / self->drag_scale,
                                      self->drag_shift.y - dy / self->drag_scale};
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_released(SkewNetView *self, int n_presses, double x, double y)
{
  SkewNetHit found = hit(self, (SkewNetPoint){x, y});

  if (self->sheet && !gtk_drag_check_threshold(GTK_WIDGET(self), (int)self->pressed.x,
                                               (int)self->pressed.y, (int)x, (int)y))
    g_signal_emit_by_name(self, "item-picked", found.pane, found.item, n_presses == 2);
}

static void
skew_net_view_finalize(GObject *object)
{
  skew_discard(SKEW_NET_VIEW(object)->sheet, skew_net_sheet_free);
  G_OBJECT_CLASS(skew_net_view_parent_class)->finalize(object);
}

static void
skew_net_view_class_init(SkewNetViewClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_net_view_finalize;
  GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
  g_signal_new("item-picked", SKEW_TYPE_NET_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_UINT, G_TYPE_BOOLEAN);
}

static void
skew_net_view_init(SkewNetView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new(),
                     *scroll =
                         gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                     *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new()),
                     *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());

  g_object_set(self, "has-tooltip", TRUE, "focusable", TRUE, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("The net and its marking"), -1);
  skew_observe(self, adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw);
  skew_observe(self, motion, "motion", on_motion);
  skew_observe(self, scroll, "scroll", on_scroll);
  skew_observe(self, drag, "drag-begin", on_drag_begin);
  skew_observe(self, drag, "drag-update", on_drag);
  skew_observe(self, click, "released", on_released);
  for (GtkEventController **each = (GtkEventController *[]){motion, scroll, drag, click, NULL};
       *each; each++)
    gtk_widget_add_controller(GTK_WIDGET(self), *each);
}
