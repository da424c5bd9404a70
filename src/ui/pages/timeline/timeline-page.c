#include "ui/pages/timeline/timeline-page.h"

#include "ui/pages/timeline/details-pane.h"
#include "ui/pages/timeline/filter-bar.h"
#include "ui/pages/timeline/marks-button.h"
#include "ui/pages/timeline/overview-strip.h"
#include "ui/state/observing.h"
#include "ui/widgets/layout.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/stepper.h"

#include <glib/gi18n.h>

struct _SkewTimelinePage {
  SkewPage parent_instance;
  SkewTimelineView *view;
  GtkWidget *lane_scrollbar;
  SkewFilterBar *filter_bar;
  SkewMarksButton *marks;
  SkewStepper *violations, *steps, *gaps;
  GtkBox *strips;
  SkewDetailsPane *details;
  SkewOverviewStrip *overview;
  SkewJobs *jobs;
  SkewGuide *guide;
  GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE(SkewTimelinePage, skew_timeline_page, SKEW_TYPE_PAGE)

static const struct {
  const char *action, *keys;
  SkewTourKind kind;
  gboolean forward;
} steps[] = {
    {"next-violation", "v", SKEW_TOUR_VIOLATIONS, TRUE},
    {"previous-violation", "<Shift>v", SKEW_TOUR_VIOLATIONS, FALSE},
    {"next-step", "b", SKEW_TOUR_STEPS, TRUE},
    {"previous-step", "<Shift>b", SKEW_TOUR_STEPS, FALSE},
    {"next-gap", "g", SKEW_TOUR_GAPS, TRUE},
    {"previous-gap", "<Shift>g", SKEW_TOUR_GAPS, FALSE},
    {"next-match", "<Control>g", SKEW_TOUR_SLICES, TRUE},
    {"previous-match", "<Control><Shift>g", SKEW_TOUR_SLICES, FALSE},
};

static const struct {
  const char *action, *keys;
} other_shortcuts[] = {
    {"follow-forward", "bracketright|period"},
    {"follow-back", "bracketleft|comma"},
    {"go-to-cause", "y"},
    {"search", "<Control>f"},
    {"clear-filter", "<Control><Shift>f"},
    {"show-filter", "p"},
    {"show-regions", "r"},
    {"cycle-arrows", "m"},
};

static void
step(SkewTimelinePage *self, GVariant *parameter, GAction *action)
{
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
    if (g_str_equal(steps[i].action, g_action_get_name(action)))
      skew_guide_step(self->guide, steps[i].kind, steps[i].forward);
}

static void
follow(SkewTimelinePage *self, GVariant *parameter, GAction *action)
{
  if (!skew_guide_follow(self->guide, g_str_equal(g_action_get_name(action), "follow-forward")))
    gtk_widget_error_bell(GTK_WIDGET(self));
}

static void
go_to_cause(SkewTimelinePage *self)
{
  if (!skew_guide_go_to_cause(self->guide))
    gtk_widget_error_bell(GTK_WIDGET(self));
}

static void
add_action(SkewTimelinePage *self, const char *name, GCallback callback)
{
  g_autoptr(GSimpleAction) action = g_simple_action_new(name, NULL);
  g_signal_connect_object(action, "activate", callback, self, G_CONNECT_SWAPPED);
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
}

static void
add_shortcut(GtkEventController *controller, const char *action, const char *keys)
{
  g_autofree char *name = g_strconcat("explore.", action, NULL);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(controller),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys), gtk_named_action_new(name)));
}

/* The keys work wherever the focus is, but only while the page shows, and a text entry sees them
 * first. The actions belong to the window, so that the details pane reaches them. */
static void
add_actions(SkewTimelinePage *self)
{
  GtkEventController *controller = gtk_shortcut_controller_new();
  gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(controller),
                                    GTK_SHORTCUT_SCOPE_MANAGED);
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
    add_action(self, steps[i].action, G_CALLBACK(step));
    add_shortcut(controller, steps[i].action, steps[i].keys);
  }
  add_action(self, "follow-forward", G_CALLBACK(follow));
  add_action(self, "follow-back", G_CALLBACK(follow));
  add_action(self, "go-to-cause", G_CALLBACK(go_to_cause));
  for (guint i = 0; i < G_N_ELEMENTS(other_shortcuts); i++)
    add_shortcut(controller, other_shortcuts[i].action, other_shortcuts[i].keys);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  gtk_widget_insert_action_group(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self))), "explore",
                                 G_ACTION_GROUP(self->actions));
}

/* It stays mapped, because this runs while sizes are being allocated. */
static void
hide_needless_scrollbar(GtkWidget *scrollbar, GtkAdjustment *scroll)
{
  gboolean needed = gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll);
  gtk_widget_set_opacity(scrollbar, needed ? 1 : 0);
  gtk_widget_set_can_target(scrollbar, needed);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  SkewTimelinePage *self = SKEW_TIMELINE_PAGE(page);
  SkewViewState *state = context->bench.state;
  GtkAdjustment *scroll = skew_view_state_get_scroll(state);
  skew_timeline_view_set_state(self->view, state);
  gtk_scrollbar_set_adjustment(GTK_SCROLLBAR(self->lane_scrollbar), scroll);
  skew_observe(self->lane_scrollbar, scroll, "changed", hide_needless_scrollbar);

  self->guide = skew_guide_new(state, self->jobs, GTK_WIDGET(self));
  skew_filter_bar_attach(self->filter_bar, self->guide, self->jobs, G_ACTION_MAP(self->actions),
                         GTK_WIDGET(self->view));
  add_actions(self);
  skew_marks_button_attach(self->marks, state, context->toast, GTK_WIDGET(self->view));
  skew_stepper_set_guide(self->violations, self->guide, SKEW_TOUR_VIOLATIONS);
  skew_stepper_set_guide(self->steps, self->guide, SKEW_TOUR_STEPS);
  skew_stepper_set_guide(self->gaps, self->guide, SKEW_TOUR_GAPS);
  skew_overview_strip_set_guide(self->overview, self->guide);
  skew_details_pane_set_state(self->details, state);
  skew_remember_pane(GTK_WIDGET(self->details), "details-height");
}

SkewJobs *
skew_timeline_page_get_jobs(SkewTimelinePage *self)
{
  return self->jobs;
}

GtkBox *
skew_timeline_page_get_strips(SkewTimelinePage *self)
{
  return self->strips;
}

static void
enter(SkewPage *page)
{
  gtk_widget_grab_focus(GTK_WIDGET(SKEW_TIMELINE_PAGE(page)->view));
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewTimelinePage *self = SKEW_TIMELINE_PAGE(page);
  SkewPageContent content = {C_("file name", "timeline")};
  SkewTimeline timeline;

  if (skew_timeline_view_get_timeline(self->view, &timeline) && skew_timeline_get_lead(&timeline)) {
    content.width = timeline.width;
    content.height = timeline.height;
    content.has_marks = timeline.margins.flags > 0;
    content.has_counters = skew_timeline_get_lead(&timeline)->scene->has_series;
  }
  return content;
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewTimelinePage *self = SKEW_TIMELINE_PAGE(page);
  SkewTimeline timeline;

  skew_timeline_view_get_timeline(self->view, &timeline);
  return skew_picture_new_timeline(&timeline, style);
}

static void
skew_timeline_page_dispose(GObject *object)
{
  SkewTimelinePage *self = SKEW_TIMELINE_PAGE(object);
  if (self->jobs)
    skew_jobs_abandon(self->jobs, NULL);
  g_clear_object(&self->jobs);
  g_clear_object(&self->guide);
  g_clear_object(&self->actions);
  G_OBJECT_CLASS(skew_timeline_page_parent_class)->dispose(object);
}

static void
skew_timeline_page_class_init(SkewTimelinePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info =
      (SkewPageInfo){"timeline",     N_("T_imeline"), N_("Show the Events over Time"),
                     N_("Timeline"), "<Alt>1",        .chooses_timing = TRUE};
  page_class->attach = attach;
  page_class->enter = enter;
  page_class->get_content = get_content;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_timeline_page_dispose;
  g_type_ensure(SKEW_TYPE_DETAILS_PANE);
  g_type_ensure(SKEW_TYPE_FILTER_BAR);
  g_type_ensure(SKEW_TYPE_MARKS_BUTTON);
  g_type_ensure(SKEW_TYPE_OVERVIEW_STRIP);
  g_type_ensure(SKEW_TYPE_STEPPER);
  g_type_ensure(SKEW_TYPE_TIMELINE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("timeline-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, lane_scrollbar);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, filter_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, marks);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, violations);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, steps);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, gaps);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, strips);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, overview);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, details);
}

static void
skew_timeline_page_init(SkewTimelinePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->jobs = skew_jobs_new();
  self->actions = g_simple_action_group_new();
  gtk_widget_set_margin_top(self->lane_scrollbar, SKEW_CAPTION_HEIGHT + SKEW_RULER_HEIGHT);
  gtk_widget_set_margin_bottom(self->lane_scrollbar, SKEW_KEY_HEIGHT);
}
