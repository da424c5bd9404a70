#include "ui/pages/metrics/metric-strip.h"

#include "base/text.h"
#include "ui/state/observing.h"
#include "ui/widgets/dismiss-button.h"
#include "ui/widgets/readout-area.h"

#include <glib/gi18n.h>

#define HEIGHT 88

#define SKEW_TYPE_METRIC_STRIP (skew_metric_strip_get_type())
G_DECLARE_FINAL_TYPE(SkewMetricStrip, skew_metric_strip, SKEW, METRIC_STRIP, GtkBox)

struct _SkewMetricStrip {
  GtkBox parent_instance;
  SkewEvaluator *evaluator; /* the area's */
  GtkWidget *gutter;
  GtkLabel *caption;
};

G_DEFINE_FINAL_TYPE(SkewMetricStrip, skew_metric_strip, GTK_TYPE_BOX)

static void
remove_strip(GtkWidget *self)
{
  gtk_box_remove(GTK_BOX(gtk_widget_get_parent(self)), self);
}

static void
show_caption(SkewMetricStrip *self)
{
  const SkewMetric *metric = skew_evaluator_get_metric(self->evaluator);
  const SkewReadout *readout = skew_evaluator_get_readout(self->evaluator);
  g_autofree char *joined =
      g_strjoinv(", ", readout ? readout->readings[SKEW_BEFORE]->arguments
                               : (GStrv)skew_evaluator_get_arguments(self->evaluator));
  g_autofree char *arguments = skew_text_dup_printable(joined);
  SkewScopeLimits obeys = SKEW_SCOPE_RANGE;
  if (readout)
    skew_evaluator_get_scope(self->evaluator, &obeys);
  g_autofree char *markup =
      g_markup_printf_escaped("<b>%s</b>\n%s%s%s", metric->name, arguments, *arguments ? "\n" : "",
                              obeys & SKEW_SCOPE_RANGE ? "" : _("ignores the zoom"));
  g_autofree char *tooltip = g_strjoin("\n", metric->name, metric->description, arguments, NULL);

  gtk_label_set_markup(self->caption, g_strchomp(markup));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), g_strchomp(tooltip));
}

/* An edit may have taken parameters away, or renamed the metric within its file. */
static void
follow_store(SkewMetricStrip *self, SkewMetricStore *store)
{
  const SkewMetricLibrary *library = skew_metric_store_get_library(store);
  const SkewMetric *old = skew_evaluator_get_metric(self->evaluator),
                   *metric = skew_metric_library_find(library, old->name);
  g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

  for (guint i = 0; !metric && old->path && i < library->metrics->len; i++)
    if (g_strcmp0(((SkewMetric *)library->metrics->pdata[i])->path, old->path) == 0)
      metric = library->metrics->pdata[i];
  if (!metric) {
    remove_strip(GTK_WIDGET(self));
    return;
  }
  g_autoptr(SkewMetric) complete = skew_metric_library_new_complete(library, metric);
  for (const char *const *argument = skew_evaluator_get_arguments(self->evaluator); *argument;
       argument++) {
    g_autofree char *name = g_strndup(*argument, strcspn(*argument, "="));
    if (skew_metric_find_parameter(complete, name))
      g_strv_builder_add(kept, *argument);
  }
  g_auto(GStrv) arguments = g_strv_builder_end(kept);
  skew_evaluator_set_metric(self->evaluator, metric, (const char *const *)arguments);
}

static void
skew_metric_strip_class_init(SkewMetricStripClass *class)
{
}

static void
skew_metric_strip_init(SkewMetricStrip *self)
{
  gtk_widget_add_css_class(GTK_WIDGET(self), "metric-strip");
}

static void
fit_gutter(SkewMetricStrip *self, SkewAnnotations *annotations)
{
  int width = skew_fit_names_width(skew_annotations_get_arrangement(annotations),
                                   gtk_widget_get_width(gtk_widget_get_parent(GTK_WIDGET(self))));
  gtk_widget_set_size_request(self->gutter, width - 14, -1);
}

static GtkWidget *
create_gutter(SkewMetricStrip *self)
{
  GtkBox *gutter = g_object_new(GTK_TYPE_BOX, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_CENTER,
                                "margin-start", 10, NULL);
  self->gutter = GTK_WIDGET(gutter);
  GtkWidget *close = skew_dismiss_button_new();

  self->caption = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                               PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->caption), "caption");
  gtk_widget_set_valign(close, GTK_ALIGN_CENTER);
  g_signal_connect_swapped(close, "clicked", G_CALLBACK(remove_strip), self);
  gtk_box_append(gutter, GTK_WIDGET(self->caption));
  gtk_box_append(gutter, close);
  return GTK_WIDGET(gutter);
}

void
skew_add_metric_strip(GtkBox *strips, const SkewWorkbench *bench, const SkewMetric *metric,
                      const char *const *arguments)
{
  SkewMetricStrip *self = g_object_new(SKEW_TYPE_METRIC_STRIP, NULL);
  SkewReadoutArea *area =
      g_object_new(SKEW_TYPE_READOUT_AREA, "content-height", HEIGHT, "hexpand", TRUE, NULL);
  GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", area, NULL);
  g_autoptr(SkewEvaluator) evaluator = self->evaluator = skew_evaluator_new(bench);

  skew_readout_area_set_evaluator(area, evaluator, TRUE);
  gtk_overlay_add_overlay(overlay, create_gutter(self));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(overlay));
  skew_observe(self, evaluator, "changed", show_caption);
  skew_observe(self, bench->store, "changed", follow_store);
  skew_evaluator_set_metric(evaluator, metric, arguments);
  gtk_box_append(strips, GTK_WIDGET(self));
  skew_observe(self, skew_view_state_get_annotations(bench->state), "changed", fit_gutter);
  fit_gutter(self, skew_view_state_get_annotations(bench->state));
}

SkewEvaluator *
skew_metric_strip_get_evaluator(GtkWidget *strip)
{
  return SKEW_METRIC_STRIP(strip)->evaluator;
}
