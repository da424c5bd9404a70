#include "ui/timeline-page.h"

#include "render/caption.h"
#include "render/key.h"
#include "render/ruler.h"
#include "ui/application.h"

struct _SkewTimelinePage {
  GtkGrid parent_instance;
  SkewViewState *state;
  SkewTimelineView *view;
  GtkWidget *lane_scrollbar, *time_scrollbar;
  /* In lengths of the view. It only follows the range, whose ticks a double cannot hold. */
  GtkAdjustment *time_scroll;
  gboolean following_range;
};

G_DEFINE_FINAL_TYPE(SkewTimelinePage, skew_timeline_page, GTK_TYPE_GRID)

static void
follow_scrollbar(SkewTimelinePage *self)
{
  if (self->following_range)
    return;
  SkewRange bounds = skew_view_state_get_bounds(self->state);
  gint64 length = skew_range_get_length(skew_view_state_get_range(self->state));
  SkewRange first = {bounds.from, bounds.from + length};
  skew_view_state_set_range(
      self->state, skew_range_pan(first, gtk_adjustment_get_value(self->time_scroll), bounds));
}

static void
follow_range(SkewTimelinePage *self)
{
  SkewRange bounds = skew_view_state_get_bounds(self->state);
  SkewRange range = skew_view_state_get_range(self->state);
  double length = (double)skew_range_get_length(range);
  self->following_range = TRUE;
  gtk_adjustment_configure(self->time_scroll, (double)(range.from - bounds.from) / length, 0,
                           (double)skew_range_get_length(bounds) / length, 0.1, 0.9, 1);
  self->following_range = FALSE;
}

/* It stays mapped, because this runs while sizes are being allocated. */
static void
hide_needless_scrollbar(GtkWidget *scrollbar, GtkAdjustment *scroll)
{
  gboolean needed = gtk_adjustment_get_upper(scroll) > gtk_adjustment_get_page_size(scroll);
  gtk_widget_set_opacity(scrollbar, needed ? 1 : 0);
  gtk_widget_set_can_target(scrollbar, needed);
}

void
skew_timeline_page_set_state(SkewTimelinePage *self, SkewViewState *state)
{
  GtkAdjustment *scroll = skew_view_state_get_scroll(state);
  self->state = g_object_ref(state);
  skew_timeline_view_set_state(self->view, state);
  gtk_scrollbar_set_adjustment(GTK_SCROLLBAR(self->lane_scrollbar), scroll);
  g_signal_connect_object(scroll, "changed", G_CALLBACK(hide_needless_scrollbar),
                          self->lane_scrollbar, G_CONNECT_SWAPPED);
  g_signal_connect_object(state, "notify", G_CALLBACK(follow_range), self, G_CONNECT_SWAPPED);
  follow_range(self);
}

SkewTimelineView *
skew_timeline_page_get_view(SkewTimelinePage *self)
{
  return self->view;
}

static void
skew_timeline_page_dispose(GObject *object)
{
  g_clear_object(&SKEW_TIMELINE_PAGE(object)->state);
  G_OBJECT_CLASS(skew_timeline_page_parent_class)->dispose(object);
}

static void
skew_timeline_page_class_init(SkewTimelinePageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_timeline_page_dispose;
  g_type_ensure(SKEW_TYPE_TIMELINE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("timeline-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, lane_scrollbar);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, time_scrollbar);
  gtk_widget_class_bind_template_child(widget_class, SkewTimelinePage, time_scroll);
  gtk_widget_class_bind_template_callback(widget_class, follow_scrollbar);
}

static void
skew_timeline_page_init(SkewTimelinePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_set_margin_start(self->time_scrollbar, SKEW_TIMELINE_GUTTER);
  gtk_widget_set_margin_top(self->lane_scrollbar, SKEW_CAPTION_HEIGHT + SKEW_RULER_HEIGHT);
  gtk_widget_set_margin_bottom(self->lane_scrollbar, SKEW_KEY_HEIGHT);
}
