#include "ui/shell/progress-bar.h"

#include "ui/state/observing.h"
#include "ui/widgets/resource.h"

/* Also how long work runs before the bar appears, so that quick jobs do not make it flicker. */
#define POLL_INTERVAL_MS 200

struct _SkewProgressBar {
  AdwBin parent_instance;
  SkewJobs *jobs;
  GtkLabel *stage;
  GtkProgressBar *bar;
  guint poll;
};

G_DEFINE_FINAL_TYPE(SkewProgressBar, skew_progress_bar, ADW_TYPE_BIN)

static gboolean
show_progress(gpointer data)
{
  SkewProgressBar *self = data;
  double fraction;
  g_autofree char *stage = skew_jobs_dup_stage(self->jobs, &fraction);

  gtk_label_set_text(self->stage, stage);
  gtk_progress_bar_set_fraction(self->bar, fraction);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  return G_SOURCE_CONTINUE;
}

static void
follow_jobs(SkewProgressBar *self)
{
  if (!skew_jobs_is_busy(self->jobs)) {
    g_clear_handle_id(&self->poll, g_source_remove);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  } else if (self->poll == 0) {
    self->poll = g_timeout_add(POLL_INTERVAL_MS, show_progress, self);
  }
}

void
skew_progress_bar_set_jobs(SkewProgressBar *self, SkewJobs *jobs)
{
  self->jobs = g_object_ref(jobs);
  skew_observe(self, jobs, "notify::busy", follow_jobs);
}

static void
skew_progress_bar_dispose(GObject *object)
{
  SkewProgressBar *self = SKEW_PROGRESS_BAR(object);
  g_clear_handle_id(&self->poll, g_source_remove);
  g_clear_object(&self->jobs);
  G_OBJECT_CLASS(skew_progress_bar_parent_class)->dispose(object);
}

static void
skew_progress_bar_class_init(SkewProgressBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_progress_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("progress-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewProgressBar, stage);
  gtk_widget_class_bind_template_child(widget_class, SkewProgressBar, bar);
}

static void
skew_progress_bar_init(SkewProgressBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
