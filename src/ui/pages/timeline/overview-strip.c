#include "ui/pages/timeline/overview-strip.h"

#include "ui/state/observing.h"
#include "ui/widgets/backing.h"
#include "view/ticks.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

/* The pixels that the pointer must travel before a press is a drag. */
#define DRAG_THRESHOLD 3

struct _SkewOverviewStrip {
  GtkWidget parent_instance;
  SkewGuide *guide;
  SkewViewState *state; /* the guide's */
  /* Of a drag. */
  guint row;
  SkewDragHandle grip;
  SkewRange start_range;
  double start_x;
  gboolean moved;
};

G_DEFINE_FINAL_TYPE(SkewOverviewStrip, skew_overview_strip, GTK_TYPE_WIDGET)

static gboolean
get_overview(SkewOverviewStrip *self, SkewOverview *overview)
{
  if (!skew_guide_get_overview(self->guide, overview))
    return FALSE;
  overview->width = gtk_widget_get_width(GTK_WIDGET(self));
  overview->gutter = skew_fit_names_width(
      skew_annotations_get_arrangement(skew_view_state_get_annotations(self->state)),
      overview->width);
  return TRUE;
}

static void
show_range(SkewOverviewStrip *self, const SkewOverview *overview, SkewRange range)
{
  SkewAxis axis = overview->rows[self->row].whole;

  axis.range = range;
  skew_view_state_follow(self->state, &axis);
}

static void
skew_overview_strip_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  SkewOverview overview;
  if (!get_overview(SKEW_OVERVIEW_STRIP(widget), &overview))
    return;
  PangoContext *context = gtk_widget_get_pango_context(widget);
  cairo_t *cr = skew_backing_begin(widget, overview.width, SKEW_OVERVIEW_HEIGHT);
  SkewPen pen =
      skew_pen(cr, skew_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default())),
               pango_font_description_get_family(pango_context_get_font_description(context)));
  skew_overview_paint(&overview, &pen);
  skew_pen_clear(&pen);
  cairo_t *node = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, 0, overview.width, SKEW_OVERVIEW_HEIGHT));
  skew_backing_end(cr, node);
  cairo_destroy(node);
}

static void
update(SkewOverviewStrip *self)
{
  SkewOverview overview;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  if (!get_overview(self, &overview))
    return;
  const SkewOverviewRow *last = &overview.rows[overview.n_rows - 1];
  const SkewScene *axis = last->whole.scene;
  SkewRange range = skew_range_clamp(last->range, last->whole.range);
  g_autofree char *from = skew_ruler_dup_time(skew_trace_to_ns(axis->trace, MAX(range.from, 0)));
  g_autofree char *to = skew_ruler_dup_time(skew_trace_to_ns(axis->trace, MAX(range.to, 0)));
  g_autofree char *text = g_strdup_printf(C_("range of times", "%s to %s"), from, to);
  double share = (double)(range.from - last->whole.range.from) /
                 (double)skew_range_get_length(last->whole.range);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_VALUE_NOW, share,
                                 GTK_ACCESSIBLE_PROPERTY_VALUE_TEXT, text, -1);
}

static void
on_drag_begin(SkewOverviewStrip *self, double x, double y)
{
  SkewOverview overview;
  self->grip = SKEW_HANDLE_NONE;
  if (!get_overview(self, &overview))
    return;
  self->row = skew_overview_find_row(&overview, y);
  self->grip = skew_overview_find_grip(&overview, self->row, x);
  self->start_range = overview.rows[self->row].range;
  self->start_x = x;
  self->moved = FALSE;
}

static void
on_drag_update(SkewOverviewStrip *self, double dx, double dy)
{
  SkewOverview overview;
  self->moved |= fabs(dx) >= DRAG_THRESHOLD;
  if (!self->moved || self->grip == SKEW_HANDLE_NONE || !get_overview(self, &overview) ||
      self->row >= overview.n_rows)
    return;
  overview.rows[self->row].range = self->start_range;
  show_range(self, &overview,
             skew_overview_drag(&overview, self->row, self->grip, self->start_x, dx));
}

static void
on_drag_end(SkewOverviewStrip *self)
{
  SkewOverview overview;
  if (!self->moved && self->grip != SKEW_HANDLE_NONE && get_overview(self, &overview) &&
      self->row < overview.n_rows)
    show_range(self, &overview, skew_overview_centre(&overview, self->row, self->start_x));
  self->grip = SKEW_HANDLE_NONE;
}

static void
on_motion(SkewOverviewStrip *self, double x, double y)
{
  static const char *const cursors[] = {[SKEW_HANDLE_OUTSIDE] = "crosshair",
                                        [SKEW_HANDLE_BODY] = "grab",
                                        [SKEW_HANDLE_START] = "col-resize",
                                        [SKEW_HANDLE_END] = "col-resize"};
  SkewOverview overview;
  if (self->grip == SKEW_HANDLE_NONE && get_overview(self, &overview))
    gtk_widget_set_cursor_from_name(
        GTK_WIDGET(self),
        cursors[skew_overview_find_grip(&overview, skew_overview_find_row(&overview, y), x)]);
}

static gboolean
on_scroll(SkewOverviewStrip *self, double dx, double dy, GtkEventController *controller)
{
  /* A touchpad counts in pixels, a wheel in clicks. */
  gboolean by_wheel = gtk_event_controller_scroll_get_unit(
                          GTK_EVENT_CONTROLLER_SCROLL(controller)) == GDK_SCROLL_UNIT_WHEEL;
  double steps = (dx + dy) / (by_wheel ? 1 : 40);
  if (gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK)
    skew_view_state_zoom(self->state, pow(SKEW_ZOOM_STEP, -steps), 0.5);
  else
    skew_view_state_pan(self->state, steps / 4);
  return TRUE;
}

static gboolean
pan(GtkWidget *widget, GVariant *lengths, gpointer data)
{
  skew_view_state_pan(SKEW_OVERVIEW_STRIP(widget)->state, g_variant_get_double(lengths));
  return TRUE;
}

static gboolean
zoom(GtkWidget *widget, GVariant *factor, gpointer data)
{
  skew_view_state_zoom(SKEW_OVERVIEW_STRIP(widget)->state, g_variant_get_double(factor), 0.5);
  return TRUE;
}

void
skew_overview_strip_set_guide(SkewOverviewStrip *self, SkewGuide *guide)
{
  self->guide = g_object_ref(guide);
  self->state = skew_guide_get_state(guide);
  skew_observe(self, guide, "changed", update);
  skew_observe(self, self->state, "notify::range", update);
  skew_observe(self, skew_view_state_get_annotations(self->state), "changed", update);
  skew_observe(self, adw_style_manager_get_default(), "notify::dark", update);

  GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  skew_observe(self, drag, "drag-begin", on_drag_begin);
  skew_observe(self, drag, "drag-update", on_drag_update);
  skew_observe(self, drag, "drag-end", on_drag_end);
  skew_observe(self, motion, "motion", on_motion);
  skew_observe(self, scroll, "scroll", on_scroll);
  gtk_widget_add_controller(GTK_WIDGET(self), drag);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);
  gtk_widget_add_controller(GTK_WIDGET(self), scroll);
}

static void
skew_overview_strip_finalize(GObject *object)
{
  g_clear_object(&SKEW_OVERVIEW_STRIP(object)->guide);
  G_OBJECT_CLASS(skew_overview_strip_parent_class)->finalize(object);
}

static void
skew_overview_strip_class_init(SkewOverviewStripClass *class)
{
  static const struct {
    guint key;
    GtkShortcutFunc func;
    double amount;
  } keys[] = {
      {GDK_KEY_Left, pan, -0.25},           {GDK_KEY_Right, pan, 0.25},
      {GDK_KEY_Page_Up, pan, -1},           {GDK_KEY_Page_Down, pan, 1},
      {GDK_KEY_Home, pan, -0x1p62},         {GDK_KEY_End, pan, 0x1p62},
      {GDK_KEY_Up, zoom, SKEW_ZOOM_STEP},   {GDK_KEY_Down, zoom, 1 / SKEW_ZOOM_STEP},
      {GDK_KEY_plus, zoom, SKEW_ZOOM_STEP}, {GDK_KEY_minus, zoom, 1 / SKEW_ZOOM_STEP},
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = skew_overview_strip_finalize;
  widget_class->snapshot = skew_overview_strip_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_SLIDER);
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    gtk_widget_class_add_binding(widget_class, keys[i].key, 0, keys[i].func, "d", keys[i].amount);
}

static void
skew_overview_strip_init(SkewOverviewStrip *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_set_size_request(widget, -1, SKEW_OVERVIEW_HEIGHT);
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_add_css_class(widget, "overview-strip");
  gtk_widget_set_tooltip_text(widget,
                              _("The whole run: red spikes are violations, and hanging purple bars "
                                "are gaps. Drag to choose what the timeline shows."));
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Overview of the Run"), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, 0.0,
                                 GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, 1.0, -1);
}
