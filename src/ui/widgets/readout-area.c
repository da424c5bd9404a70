#include "ui/widgets/readout-area.h"

#include "ui/state/observing.h"
#include "ui/state/revealing.h"
#include "ui/widgets/backing.h"
#include "ui/widgets/navigation.h"
#include "ui/widgets/table-model.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MARGIN 12

struct _SkewReadoutArea {
  GtkDrawingArea parent_instance;
  SkewEvaluator *evaluator;
  gboolean is_strip;
  GPtrArray *navigation; /* the controllers that zoom and pan, which the widget owns */
};

G_DEFINE_FINAL_TYPE(SkewReadoutArea, skew_readout_area, GTK_TYPE_DRAWING_AREA)

/* The axis on which the timeline has, or would have, one side. A page has its own rulers, so there
 * a side need not keep the scale of folded clocks, which leaves most of it empty. */
static SkewAxis
get_axis(SkewViewState *state, SkewSide side, gboolean is_strip)
{
  SkewDocument *document = skew_view_state_get_document(state);
  const SkewVersion *version =
      (side == SKEW_BEFORE ? skew_document_get_before : skew_document_get_corrected)(document);
  SkewAxis lead = skew_view_state_get_axis(state);

  if (!version || version->scene == lead.scene)
    return lead;
  SkewAxis axis = skew_axis_follow(
      &lead, version->scene,
      skew_spacing_for(skew_view_state_get_spacing(state), version->scene, side == SKEW_AFTER),
      NULL);
  if (!is_strip && lead.folds.len > 0 && axis.folds.len == 0)
    axis.range = skew_range_clamp(axis.range, skew_axis_of_run(axis.scene, axis.spacing).range);
  return axis;
}

SkewReadoutView
skew_readout_area_get_view(SkewReadoutArea *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  SkewViewState *state = skew_evaluator_get_state(self->evaluator);
  SkewReadoutView view = {
      .readout = skew_evaluator_get_readout(self->evaluator),
      .titles = {skew_document_is_pinned(skew_view_state_get_document(state)) ? _("Pinned")
                                                                              : _("Original"),
                 _("Corrected")},
      .palette = skew_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default())),
      .font_family = pango_font_description_get_family(
          pango_context_get_font_description(gtk_widget_get_pango_context(widget))),
      .width = gtk_widget_get_width(widget),
      .height = gtk_widget_get_height(widget),
      .is_strip = self->is_strip,
      .gutter = skew_fit_names_width(
          self->is_strip ? skew_annotations_get_arrangement(skew_view_state_get_annotations(state))
                         : NULL,
          gtk_widget_get_width(widget)),
  };

  for (int side = 0; view.readout && side < view.readout->n_sides; side++)
    view.axes[side] = get_axis(state, side, self->is_strip);
  return view;
}

static const char *
get_status(SkewReadoutArea *self)
{
  const GError *problem = skew_evaluator_get_problem(self->evaluator, NULL);
  return !problem                                                     ? _("Evaluating…")
         : g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? _("Cancelled")
         : self->is_strip                                             ? problem->message
                                                                      : "";
}

static void
draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  SkewReadoutArea *self = SKEW_READOUT_AREA(area);
  SkewReadoutView view = skew_readout_area_get_view(self);
  cairo_t *backing = skew_backing_begin(GTK_WIDGET(area), width, height);

  skew_navigation_set_gutter(GTK_WIDGET(area), view.gutter);
  if (view.readout) {
    skew_readout_paint(&view, backing);
  } else {
    g_auto(SkewPen) pen = skew_pen(backing, view.palette, view.font_family);
    int x = self->is_strip ? view.gutter + MARGIN
                           : (width - skew_pen_measure(&pen, get_status(self))) / 2;
    skew_pen_fill(&pen, view.palette->background, 0, 0, width, height);
    skew_pen_write(&pen, get_status(self), view.palette->dim_text, x, height / 2.0, width - x);
  }
  skew_backing_end(backing, cr);
}

static gboolean
query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  SkewReadoutView view = skew_readout_area_get_view(SKEW_READOUT_AREA(widget));
  SkewSide side;
  const SkewReadingPoint *point =
      view.readout && !by_keyboard ? skew_readout_find(&view, x, y, &side) : NULL;
  if (!point)
    return FALSE;

  g_autofree char *value = skew_readout_dup_value(view.readout, point->value);
  g_autofree char *row = skew_table_dup_row_text(view.readout->readings[side]->table, point->row);
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s: %s</b>\n%s", view.titles[side], value, row);
  gtk_tooltip_set_markup(tooltip, markup);
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 2, y - 2, 5, 5});
  return TRUE;
}

static void
on_pressed(SkewReadoutArea *self, int n_presses, double x, double y)
{
  SkewReadoutView view = skew_readout_area_get_view(self);
  SkewSide side;
  const SkewReadingPoint *point =
      view.readout && n_presses == 2 ? skew_readout_find(&view, x, y, &side) : NULL;

  if (point) {
    g_autoptr(SkewReadout) kept = skew_readout_ref(view.readout);
    skew_reveal_result(skew_evaluator_get_state(self->evaluator), kept->scenes[side],
                       kept->readings[side]->table, point->row);
  }
}

static void
follow_evaluator(SkewReadoutArea *self)
{
  SkewReadoutView view = skew_readout_area_get_view(self);
  g_autoptr(GString) text = g_string_new(view.readout ? "" : get_status(self));

  /* Without a time axis, the wheel would change the range unseen. */
  gboolean has_axis = self->is_strip || !view.readout || view.readout->shape == SKEW_SHAPE_TRACK;
  for (guint i = 0; i < self->navigation->len; i++)
    gtk_event_controller_set_propagation_phase(self->navigation->pdata[i],
                                               has_axis ? GTK_PHASE_BUBBLE : GTK_PHASE_NONE);
  for (int side = 0; view.readout && side < view.readout->n_sides; side++) {
    g_autofree char *summary =
        skew_readout_dup_summary(view.readout, view.readout->summaries[side]);
    g_string_append_printf(text, "%s: %s\n", view.titles[side], summary);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text->str,
                                 -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
activate(SkewReadoutArea *self)
{
  skew_evaluator_set_active(self->evaluator, TRUE);
}

static void
deactivate(SkewReadoutArea *self)
{
  skew_evaluator_set_active(self->evaluator, FALSE);
}

static void
attach_navigation(SkewReadoutArea *self, SkewViewState *state)
{
  skew_navigation_attach(GTK_WIDGET(self), state, SKEW_USUAL_NAMES_WIDTH, NULL);

  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(self));
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
    g_ptr_array_add(self->navigation, controller);
  }
}

void
skew_readout_area_set_evaluator(SkewReadoutArea *self, SkewEvaluator *evaluator, gboolean is_strip)
{
  SkewViewState *state = skew_evaluator_get_state(evaluator);
  GtkGesture *click = gtk_gesture_click_new();

  self->evaluator = g_object_ref(evaluator);
  self->is_strip = is_strip;
  attach_navigation(self, state);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
  g_signal_connect(self, "map", G_CALLBACK(activate), NULL);
  g_signal_connect(self, "unmap", G_CALLBACK(deactivate), NULL);
  skew_observe(self, evaluator, "changed", follow_evaluator);
  skew_observe(self, state, "notify", gtk_widget_queue_draw);
  skew_observe(self, skew_view_state_get_annotations(state), "changed", gtk_widget_queue_draw);
  skew_observe(self, adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw);
}

static void
skew_readout_area_finalize(GObject *object)
{
  g_clear_object(&SKEW_READOUT_AREA(object)->evaluator);
  g_ptr_array_unref(SKEW_READOUT_AREA(object)->navigation);
  G_OBJECT_CLASS(skew_readout_area_parent_class)->finalize(object);
}

static void
skew_readout_area_class_init(SkewReadoutAreaClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_readout_area_finalize;
  GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
skew_readout_area_init(SkewReadoutArea *self)
{
  self->navigation = g_ptr_array_new();
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
}
