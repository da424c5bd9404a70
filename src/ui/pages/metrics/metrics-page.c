#include "ui/pages/metrics/metrics-page.h"

#include "base/text.h"
#include "ui/pages/metrics/metric-strip.h"
#include "ui/pages/timeline/timeline-page.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(SkewMetricsPage, skew_metrics_page, SKEW_TYPE_PAGE)

static const SkewMetricLibrary *
get_library(SkewMetricsPage *self)
{
  return skew_metric_store_get_library(self->bench.store);
}

static void
set_enabled(SkewMetricsPage *self, const char *action, gboolean enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), action)), enabled);
}

static void
evaluate(SkewMetricsPage *self, const SkewMetric *metric)
{
  g_auto(GStrv) arguments = skew_arguments_box_dup_arguments(self->arguments);
  skew_evaluator_set_metric(self->evaluator, metric, (const char *const *)arguments);
}

static void
follow_arguments(SkewMetricsPage *self)
{
  evaluate(self, skew_evaluator_get_metric(self->evaluator));
}

static void
follow_choice(SkewMetricsPage *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
  const SkewScene *scene = skew_view_state_get_scene(self->bench.state);
  if (!row || !scene)
    return;

  const SkewMetric *metric = get_library(self)->metrics->pdata[gtk_list_box_row_get_index(row)];
  g_autoptr(SkewMetric) complete = skew_metric_library_new_complete(get_library(self), metric);
  gboolean is_own = skew_metric_is_own(metric);
  gtk_label_set_text(self->title, metric->name);
  gtk_button_set_label(self->edit_button, is_own ? _("Edit…") : _("Edit a Copy…"));
  set_enabled(self, "delete", is_own);
  skew_arguments_box_set_metric(self->arguments, complete, scene->trace);
  evaluate(self, metric);
}

/* It names the values that the user did not give, such as a region that was chosen. */
static char *
dup_description(SkewMetricsPage *self)
{
  const SkewReadout *readout = skew_evaluator_get_readout(self->evaluator);
  GString *text = g_string_new(skew_evaluator_get_metric(self->evaluator)->description);

  for (char **used = readout ? readout->readings[SKEW_BEFORE]->arguments : NULL; used && *used;
       used++) {
    g_autofree char *printable = skew_text_dup_printable(*used);
    if (!g_strv_contains(skew_evaluator_get_arguments(self->evaluator), *used))
      g_string_append_printf(text, "%s%s", text->len ? " · " : "", printable);
  }
  if (readout && readout->scenes[SKEW_BEFORE]->trace->is_growing)
    g_string_append_printf(text, "%s%s", text->len ? " · " : "", _("provisional"));
  return g_string_free(text, FALSE);
}

static void
show_scope(SkewMetricsPage *self)
{
  SkewScopeLimits obeys = 0;
  gboolean is_shown = skew_evaluator_get_readout(self->evaluator) &&
                      skew_view_state_is_on_page(self->bench.state, "metrics");
  SkewScope scope = is_shown ? skew_evaluator_get_scope(self->evaluator, &obeys) : (SkewScope){0};

  skew_scope_bar_show(self->scope_bar, is_shown ? &scope : NULL, obeys, NULL);
}

static void
follow_evaluator(SkewMetricsPage *self)
{
  const SkewReadout *readout = skew_evaluator_get_readout(self->evaluator);
  const GError *problem = skew_evaluator_get_problem(self->evaluator, NULL);
  g_autofree char *description =
      skew_evaluator_get_metric(self->evaluator) ? dup_description(self) : NULL;

  gtk_label_set_text(self->description, description ? description : "");
  gtk_label_set_text(self->problem, !problem                        ? ""
                                    : problem->domain == G_IO_ERROR ? _("Cancelled")
                                                                    : problem->message);
  gtk_widget_set_visible(self->problem_bar, problem != NULL);
  /* Under the timeline, bars would pass for a track. */
  set_enabled(self, "add-strip", !readout || readout->shape != SKEW_SHAPE_BARS);
  show_scope(self);
  g_signal_emit_by_name(self, "changed");
}

static gboolean
is_offered(SkewMetricsPage *self, guint index)
{
  const SkewScene *scene = skew_view_state_get_scene(self->bench.state);
  const GPtrArray *metrics = get_library(self)->metrics;

  return index < metrics->len && (!scene || skew_metric_suits(metrics->pdata[index], scene->trace));
}

static guint
find_first_offered(SkewMetricsPage *self)
{
  guint index = 0;

  while (index + 1 < get_library(self)->metrics->len && !is_offered(self, index))
    index++;
  return index;
}

/* Or else the first that is offered. `name` may be NULL. */
static void
select_metric(SkewMetricsPage *self, const char *name)
{
  const SkewMetricLibrary *library = get_library(self);
  guint index = 0;

  g_ptr_array_find(library->metrics, name ? skew_metric_library_find(library, name) : NULL, &index);
  if (!is_offered(self, index))
    index = find_first_offered(self);
  gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, (int)index));
}

void
skew_metrics_page_choose(SkewMetricsPage *self, const char *name)
{
  select_metric(self, name);
  g_object_set(self->bench.state, "page", "metrics", NULL);
}

static void
offer_what_applies(SkewMetricsPage *self)
{
  GtkListBoxRow *row;
  gboolean loses_choice = FALSE;

  for (int i = 0; (row = gtk_list_box_get_row_at_index(self->list, i)); i++) {
    gboolean offered = is_offered(self, (guint)i);
    loses_choice |= !offered && gtk_list_box_row_is_selected(row);
    /* Page Down can land on a hidden row. */
    g_object_set(row, "visible", offered, "selectable", offered, NULL);
  }
  if (loses_choice)
    select_metric(self, NULL);
}

/* Rows are reused and never removed. The library changes just after the list has got the focus, and
 * GtkListBox must not be left with its focus or its cursor on a row that is gone. */
static void
list_metrics(SkewMetricsPage *self)
{
  const GPtrArray *metrics = get_library(self)->metrics;

  for (guint i = 0; i < metrics->len; i++) {
    const SkewMetric *metric = metrics->pdata[i];
    if (!gtk_list_box_get_row_at_index(self->list, (int)i))
      gtk_list_box_append(self->list,
                          g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                       PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, (int)i);
    g_object_set(gtk_list_box_row_get_child(row), "label", metric->name, "tooltip-text",
                 metric->description, NULL);
  }
}

static void
follow_store(SkewMetricsPage *self)
{
  const SkewMetricLibrary *library = get_library(self);
  const SkewMetric *chosen = skew_evaluator_get_metric(self->evaluator);
  guint n = library->problems->len;
  g_autofree char *problems =
      g_strdup_printf(ngettext("%u file left out", "%u files left out", n), n);

  g_signal_handlers_block_by_func(self->list, follow_choice, self);
  list_metrics(self);
  offer_what_applies(self);
  select_metric(self, chosen ? chosen->name : NULL);
  g_signal_handlers_unblock_by_func(self->list, follow_choice, self);
  follow_choice(self);
  gtk_button_set_label(self->problems, problems);
  gtk_widget_set_visible(GTK_WIDGET(self->problems), n > 0);
}

static void
follow_trace(SkewMetricsPage *self)
{
  offer_what_applies(self);
  follow_choice(self);
}

static GtkBox *
get_strips(SkewMetricsPage *self)
{
  return skew_timeline_page_get_strips(
      SKEW_TIMELINE_PAGE(gtk_stack_get_child_by_name(self->pages, "timeline")));
}

/* A list of the metric's name and its arguments. */
static void
save_metric(GKeyFile *keys, const char *key, SkewEvaluator *evaluator)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

  g_strv_builder_add(builder, skew_evaluator_get_metric(evaluator)->name);
  g_strv_builder_addv(builder, (const char **)skew_evaluator_get_arguments(evaluator));
  g_auto(GStrv) list = g_strv_builder_end(builder);
  g_key_file_set_string_list(keys, "metrics", key, (const char *const *)list, g_strv_length(list));
}

static void
save(SkewPage *page, GKeyFile *keys)
{
  SkewMetricsPage *self = SKEW_METRICS_PAGE(page);
  const SkewMetric *metric = skew_evaluator_get_metric(self->evaluator);
  guint n_strips = 0;

  if (metric &&
      (*skew_evaluator_get_arguments(self->evaluator) ||
       !g_str_equal(
           metric->name,
           ((SkewMetric *)get_library(self)->metrics->pdata[find_first_offered(self)])->name)))
    save_metric(keys, "Metric", self->evaluator);
  for (GtkWidget *strip = gtk_widget_get_first_child(GTK_WIDGET(get_strips(self))); strip;
       strip = gtk_widget_get_next_sibling(strip)) {
    g_autofree char *key = g_strdup_printf("Strip%u", ++n_strips);
    save_metric(keys, key, skew_metric_strip_get_evaluator(strip));
  }
}

static void
restore(SkewPage *page, GKeyFile *keys)
{
  /* More would leave no room for the lanes. */
  const guint max_strips = 16;
  SkewMetricsPage *self = SKEW_METRICS_PAGE(page);
  g_auto(GStrv) chosen = g_key_file_get_string_list(keys, "metrics", "Metric", NULL, NULL);
  GtkBox *strips = get_strips(self);

  if (chosen && *chosen)
    skew_arguments_box_remember(self->arguments, (const char *const *)chosen + 1);
  select_metric(self, chosen ? *chosen : NULL);
  follow_choice(self);
  for (GtkWidget *strip; (strip = gtk_widget_get_first_child(GTK_WIDGET(strips)));)
    gtk_box_remove(strips, strip);
  for (guint i = 1; i <= max_strips; i++) {
    g_autofree char *key = g_strdup_printf("Strip%u", i);
    g_auto(GStrv) list = g_key_file_get_string_list(keys, "metrics", key, NULL, NULL);
    const SkewMetric *metric =
        list && *list ? skew_metric_library_find(get_library(self), *list) : NULL;
    if (metric)
      skew_add_metric_strip(strips, &self->bench, metric, (const char *const *)list + 1);
  }
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewMetricsPage *self = SKEW_METRICS_PAGE(page);
  SkewReadoutView view = skew_readout_area_get_view(self->area);
  return (SkewPageContent){C_("file name", "metric"),
                           .width = view.readout ? MAX(view.width, 1) : 0, .height = view.height,
                           .coverage = skew_scope_bar_get_text(self->scope_bar)};
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewMetricsPage *self = SKEW_METRICS_PAGE(page);
  SkewReadoutView view = skew_readout_area_get_view(self->area);
  return skew_picture_new_readout(&view, style);
}

static void
enter(SkewPage *page)
{
  SKEW_PAGE_CLASS(skew_metrics_page_parent_class)->enter(page);
  skew_metric_store_reload(SKEW_METRICS_PAGE(page)->bench.store);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  SkewMetricsPage *self = SKEW_METRICS_PAGE(page);
  const SkewWorkbench *bench = &context->bench;

  self->bench = *bench;
  self->toast = context->toast;
  self->pages = context->pages;
  self->evaluator = skew_evaluator_new(bench);
  skew_readout_area_set_evaluator(self->area, self->evaluator, FALSE);
  skew_scope_bar_set_state(self->scope_bar, bench->state);
  skew_metric_actions_attach(self);
  skew_observe(self, bench->state, "notify::page", show_scope);
  skew_observe(self, bench->state, "notify::range", show_scope);
  skew_observe(self, self->evaluator, "changed", follow_evaluator);
  skew_observe(self, self->list, "selected-rows-changed", follow_choice);
  skew_observe(self, self->arguments, "changed", follow_arguments);
  skew_observe(self, bench->store, "changed", follow_store);
  skew_observe(self, skew_view_state_get_document(bench->state), "opened", follow_trace);
  skew_observe(self, skew_view_state_get_document(bench->state), "reloaded", follow_trace);
  skew_observe(self, skew_view_state_get_document(bench->state), "changed", offer_what_applies);
  follow_store(self);
}

static void
skew_metrics_page_dispose(GObject *object)
{
  SkewMetricsPage *self = SKEW_METRICS_PAGE(object);
  /* A list that is destroyed reports that its selection has changed. */
  if (self->list)
    g_signal_handlers_disconnect_by_data(self->list, self);
  g_clear_object(&self->evaluator);
  g_clear_object(&self->actions);
  g_clear_pointer(&self->deleted, skew_metric_unref);
  G_OBJECT_CLASS(skew_metrics_page_parent_class)->dispose(object);
}

static void
skew_metrics_page_class_init(SkewMetricsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){"metrics", N_("_Metrics"), N_("Figures That You Define"),
                                    N_("Metrics"), "<Alt>5"};
  page_class->attach = attach;
  page_class->enter = enter;
  page_class->get_content = get_content;
  page_class->save = save;
  page_class->restore = restore;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_metrics_page_dispose;
  g_type_ensure(SKEW_TYPE_ARGUMENTS_BOX);
  g_type_ensure(SKEW_TYPE_READOUT_AREA);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("metrics-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, list);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, problems);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, edit_button);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, title);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, description);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, problem);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, problem_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, arguments);
  gtk_widget_class_bind_template_child(widget_class, SkewMetricsPage, area);
}

static void
skew_metrics_page_init(SkewMetricsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->actions = g_simple_action_group_new();
}
