#include "ui/pages/clocks/clocks-page.h"

#include "render/clocks/clock-heading.h"
#include "render/clocks/delay-chart.h"
#include "ui/pages/clocks/all-clocks-area.h"
#include "ui/pages/clocks/clock-details.h"
#include "ui/pages/clocks/clock-list.h"
#include "ui/pages/clocks/clock-pointing.h"
#include "ui/state/observing.h"
#include "ui/widgets/name-chooser.h"
#include "ui/widgets/resource.h"

#include <glib/gi18n.h>

#define MIN_WIDTH 450

struct _SkewClocksPage {
  SkewPage parent_instance;
  SkewClockFocus *focus;
  GtkStack *screens, *views;
  AdwStatusPage *empty;
  GtkWidget *fit_button, *heading, *delays, *whole_button, *compare_button;
  GtkLabel *coverage;
  SkewAllClocksArea *all;
  SkewClockList *list;
  SkewClockDetails *details;
  AdwBin *clock_slot, *partner_slot;
  GtkDropDown *clock_chooser, *partner_chooser;
  gboolean following; /* the choosers change because the focus did */
};

G_DEFINE_FINAL_TYPE(SkewClocksPage, skew_clocks_page, SKEW_TYPE_PAGE)

static gboolean
shows_each_clock(SkewClocksPage *self)
{
  return gtk_stack_get_visible_child(self->views) == GTK_WIDGET(self->list);
}

static SkewHeadingParts
get_heading_parts(SkewClocksPage *self)
{
  return SKEW_HEADING_TITLE | SKEW_HEADING_KEY |
         (shows_each_clock(self) ? SKEW_HEADING_BOUNDS_KEY : 0);
}

static GtkSizeRequestMode
get_heading_request_mode(GtkWidget *heading)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* Its words wrap. */
static void
measure_heading(GtkWidget *heading, GtkOrientation orientation, int for_size, int *minimum,
                int *natural, int *minimum_baseline, int *natural_baseline)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(gtk_widget_get_ancestor(heading, SKEW_TYPE_CLOCKS_PAGE));
  SkewClockFrame frame;

  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? MIN_WIDTH : 0;
  if (orientation == GTK_ORIENTATION_VERTICAL && self && self->focus &&
      skew_clock_focus_get_frame(self->focus, heading, &frame)) {
    frame.width = MAX(for_size, MIN_WIDTH);
    *minimum = *natural = skew_clock_heading_measure(&frame, NULL, get_heading_parts(self));
  }
}

static void
allocate_heading(GtkWidget *heading, int width, int height, int baseline)
{
}

static void
paint(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  SkewClocksPage *self = data;
  SkewClockFrame frame;
  if (!skew_clock_focus_get_frame(self->focus, GTK_WIDGET(area), &frame))
    return;
  g_auto(SkewPen) pen = skew_pen(cr, frame.palette, frame.font_family);
  if (GTK_WIDGET(area) == self->heading)
    skew_clock_heading_paint(&frame, &pen, get_heading_parts(self), height);
  else
    skew_delay_charts_paint(&frame, &pen, skew_clock_focus_get_delays(self->focus), TRUE, height);
}

static void
explain_absence(SkewClocksPage *self)
{
  SkewViewState *state = skew_clock_focus_get_state(self->focus);
  SkewDocument *document = skew_view_state_get_document(state);
  const SkewVersion *corrected = skew_document_get_corrected(document);
  const char *title = _("No Clocks Were Fitted");
  const char *description = _(
      "This alignment does not estimate the clocks. Fit them to see each clock’s error over time.");
  gboolean can_fit = FALSE;
  if (skew_document_is_correcting(document)) {
    title = _("Correcting…");
    description = NULL;
  } else if (skew_document_get_correction_error(document)) {
    description = _("There is no correction; the Correction panel says why");
  } else if (corrected && !corrected->session->correction && !corrected->session->clocks) {
    description =
        _("The times after come from a second file, which does not say how its clocks were fitted");
  } else if (corrected && corrected->session->clocks && skew_view_state_get_filter(state)) {
    title = _("No Clock Is Shown");
    description = _("The filter hides every process");
  } else if (skew_document_get_settings(document)->align >= SKEW_ALIGN_OFFSET) {
    description = _("This trace has no clocks to fit");
  } else {
    can_fit = TRUE;
  }
  g_object_set(self->empty, "title", title, "description", description, NULL);
  gtk_widget_set_visible(self->fit_button, can_fit);
}

static void
follow_clocks(SkewClocksPage *self)
{
  GListModel *names = G_LIST_MODEL(skew_clock_focus_get_names(self->focus));
  self->following = TRUE;
  gtk_drop_down_set_model(self->clock_chooser,
                          G_LIST_MODEL(skew_clock_focus_get_shown_names(self->focus)));
  gtk_drop_down_set_model(self->partner_chooser, names);
  self->following = FALSE;
  gtk_stack_set_visible_child_name(self->screens, names ? "charts" : "empty");
  gtk_widget_queue_resize(self->heading);
}

static void
show_coverage(SkewClocksPage *self)
{
  SkewClockFrame frame;
  if (!skew_clock_focus_get_frame(self->focus, self->delays, &frame))
    return;
  g_autofree char *coverage = skew_clock_frame_dup_coverage(&frame);
  if (!g_str_equal(coverage, gtk_label_get_text(self->coverage)))
    gtk_label_set_text(self->coverage, coverage);
  gtk_widget_set_visible(self->whole_button, !skew_clock_frame_shows_whole_run(&frame));
  gtk_widget_set_visible(self->compare_button, frame.shown->is_remainder);
}

static void
compare_with_recorder(SkewClocksPage *self)
{
  SkewDocument *document = skew_view_state_get_document(skew_clock_focus_get_state(self->focus));
  g_autoptr(SkewSettings) settings = skew_settings_new_copy(skew_document_get_settings(document));
  settings->recorded_offsets = SKEW_RECORDED_OFFSETS_IGNORE;
  skew_document_set_settings(document, settings, skew_document_get_gap_rule(document));
}

static void
follow_focus(SkewClocksPage *self)
{
  SkewClockFrame frame;
  if (!skew_clock_focus_get_frame(self->focus, self->delays, &frame))
    return;
  guint32 clock = skew_clock_focus_get_clock(self->focus);
  guint32 partner = skew_clock_focus_get_partner(self->focus);
  skew_clock_details_update(self->details, &frame, clock);
  self->following = TRUE;
  gtk_drop_down_set_selected(self->clock_chooser, skew_clock_focus_get_position(self->focus));
  if (partner != SKEW_NONE)
    gtk_drop_down_set_selected(self->partner_chooser, partner);
  self->following = FALSE;
}

static void
store_pair(SkewClocksPage *self, GParamSpec *property, GtkDropDown *chooser)
{
  guint position = gtk_drop_down_get_selected(self->clock_chooser);
  if (!self->following && position != GTK_INVALID_LIST_POSITION)
    skew_clock_focus_select(self->focus, skew_clock_focus_get_shown(self->focus, position),
                            chooser == self->partner_chooser ? gtk_drop_down_get_selected(chooser)
                                                             : SKEW_NONE);
}

static void
set_up_area(SkewClocksPage *self, GtkWidget *area)
{
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), paint, self, NULL);
  skew_observe(area, self->focus, "repaint", gtk_widget_queue_draw);
  skew_clock_pointing_attach(area, self->focus);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(page);
  SkewViewState *state = context->bench.state;
  self->focus = skew_clock_focus_new(state, context->bench.jobs);
  skew_clock_list_set_focus(self->list, self->focus);
  skew_all_clocks_area_set_focus(self->all, self->focus);
  set_up_area(self, self->heading);
  set_up_area(self, self->delays);
  skew_observe(self->heading, self->views, "notify::visible-child", gtk_widget_queue_resize);
  skew_observe(self, self->compare_button, "clicked", compare_with_recorder);
  skew_observe(self, self->focus, "repaint", show_coverage);
  skew_observe(self, state, "notify::filter", explain_absence);
  skew_observe(self, self->focus, "clocks-changed", follow_clocks);
  skew_observe(self, self->focus, "changed", follow_focus);
  skew_observe(self, skew_view_state_get_document(state), "changed", explain_absence);
}

gboolean
skew_clocks_page_get_sheet(SkewClocksPage *self, SkewClockSheet *sheet)
{
  *sheet = (SkewClockSheet){.delays = skew_clock_focus_get_delays(self->focus),
                            .wants_each_clock = shows_each_clock(self)};
  return skew_clock_focus_get_frame(self->focus, GTK_WIDGET(self), &sheet->frame);
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(page);
  SkewPageContent content = {C_("file name", "clocks")};
  SkewClockSheet sheet;

  if (skew_clocks_page_get_sheet(self, &sheet)) {
    content.width = sheet.frame.width = MAX(sheet.frame.width, MIN_WIDTH);
    content.height = skew_clock_sheet_get_full_height(&sheet);
  }
  return content;
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(page);
  SkewClockSheet sheet;
  skew_clocks_page_get_sheet(self, &sheet);
  return skew_picture_new_clocks(&sheet, style);
}

static void
enter(SkewPage *page)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(page);
  gtk_widget_grab_focus(skew_clock_focus_get_clocks(self->focus)
                            ? gtk_stack_get_visible_child(self->views)
                            : self->fit_button);
}

static void
skew_clocks_page_dispose(GObject *object)
{
  SkewClocksPage *self = SKEW_CLOCKS_PAGE(object);
  self->following = TRUE;
  G_OBJECT_CLASS(skew_clocks_page_parent_class)->dispose(object);
  g_clear_object(&self->focus);
}

static void
skew_clocks_page_class_init(SkewClocksPageClass *class)
{
  static const SkewSpacing spacing = {.folds = FALSE};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info =
      (SkewPageInfo){"clocks",           N_("_Clocks"), N_("Show Each Clock’s Error"),
                     N_("Clocks"),       "<Alt>2",      .prefers_corrected = TRUE,
                     .spacing = &spacing};
  page_class->attach = attach;
  page_class->enter = enter;
  page_class->get_content = get_content;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_clocks_page_dispose;
  g_type_ensure(SKEW_TYPE_ALL_CLOCKS_AREA);
  g_type_ensure(SKEW_TYPE_CLOCK_DETAILS);
  g_type_ensure(SKEW_TYPE_CLOCK_LIST);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("clocks-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, screens);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, empty);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, fit_button);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, coverage);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, whole_button);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, compare_button);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, heading);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, views);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, all);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, list);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, details);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, clock_slot);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, partner_slot);
  gtk_widget_class_bind_template_child(widget_class, SkewClocksPage, delays);
}

static GtkDropDown *
add_chooser(SkewClocksPage *self, AdwBin *slot, const char *label)
{
  GtkDropDown *chooser = skew_name_chooser_new(label, 20);
  adw_bin_set_child(slot, GTK_WIDGET(chooser));
  skew_observe(self, chooser, "notify::selected", store_pair);
  return chooser;
}

static void
skew_clocks_page_init(SkewClocksPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_layout_manager(
      self->heading,
      gtk_custom_layout_new(get_heading_request_mode, measure_heading, allocate_heading));
  self->clock_chooser = add_chooser(self, self->clock_slot, _("Clock"));
  self->partner_chooser = add_chooser(self, self->partner_slot, _("Partner"));
}
