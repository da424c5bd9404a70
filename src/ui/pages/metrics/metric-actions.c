/* The actions of the Metrics page; see ui/pages/metrics/metrics-page.h. */
#include "ui/pages/metrics/metric-editor.h"
#include "ui/pages/metrics/metric-strip.h"
#include "ui/pages/metrics/metrics-page.h"
#include "ui/pages/query/query-page.h"
#include "ui/pages/timeline/timeline-page.h"
#include "ui/state/observing.h"
#include "ui/widgets/dialogs.h"

#include <glib/gi18n.h>

#define FIRST_QUERY                                                                                \
  "SELECT location, sum(duration_ns) AS value\nFROM slices\nWHERE depth = 0 AND NOT idle AND "     \
  "start_ns BETWEEN :from AND :to\nGROUP BY location"

static GtkWindow *
get_window(SkewMetricsPage *self)
{
  return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
}

static const SkewMetric *
get_chosen(SkewMetricsPage *self)
{
  return skew_evaluator_get_metric(self->evaluator);
}

static void
open_editor(SkewMetricsPage *self, const SkewMetric *metric, gboolean replaces)
{
  GtkWindow *editor = skew_metric_editor_new(get_window(self), &self->bench, metric, replaces);
  skew_observe(self, editor, "saved", skew_metrics_page_choose);
  gtk_window_present(editor);
}

static void
make_new(SkewMetricsPage *self, const char *sql)
{
  g_autoptr(SkewMetric) metric = skew_metric_new("", sql ? "" : "ns", "", sql ? sql : FIRST_QUERY);
  open_editor(self, metric, FALSE);
}

static void
edit(SkewMetricsPage *self, const char *unused)
{
  const SkewMetric *chosen = get_chosen(self);
  g_autoptr(SkewMetric) copy =
      skew_metric_library_new_complete(skew_metric_store_get_library(self->bench.store), chosen);

  copy->file_text = g_strdup(chosen->file_text);
  g_free(copy->name);
  copy->name = g_strconcat("my_", chosen->name, NULL);
  open_editor(self, skew_metric_is_own(chosen) ? chosen : copy, skew_metric_is_own(chosen));
}

/* Returns whether it went well. */
static gboolean
report(SkewMetricsPage *self, const char *heading, const GError *error)
{
  if (error)
    skew_dialog_show_message(get_window(self), heading, error->message);
  return !error;
}

static void
show_toast(SkewMetricsPage *self, const char *format, const SkewMetric *metric, const char *undo)
{
  g_autofree char *title = g_strdup_printf(format, metric->name);
  skew_toast_show_action(self->toast, title, _("_Undo"), undo, NULL);
}

static void
on_deleted(gpointer data, const SkewMetric *metric, const GError *error)
{
  SkewMetricsPage *self = data;
  if (!report(self, _("Could Not Delete the Metric"), error))
    return;
  g_clear_pointer(&self->deleted, skew_metric_unref);
  self->deleted = skew_metric_ref(metric);
  show_toast(self, _("Deleted “%s”"), metric, "metrics.restore");
}

static void
delete_chosen(SkewMetricsPage *self, const char *unused)
{
  skew_metric_store_delete(self->bench.store, get_chosen(self), on_deleted, self);
}

static void
on_restored(gpointer self, const SkewMetric *metric, const GError *error)
{
  if (report(self, _("Could Not Save the Metric"), error))
    skew_metrics_page_choose(self, metric->name);
}

static void
restore(SkewMetricsPage *self, const char *unused)
{
  g_autoptr(SkewMetric) metric = g_steal_pointer(&self->deleted);
  if (metric)
    skew_metric_store_save(self->bench.store, metric, NULL, on_restored, self);
}

static void
choose_source(SkewMetricsPage *self, const char *unused)
{
  skew_dialog_choose(get_window(self), SKEW_CHOOSE_METRIC, _("Import Metric"), NULL,
                     "metrics.import");
}

static void
on_read(gpointer self, const SkewMetric *metric, const GError *error)
{
  if (report(self, _("Could Not Import the Metric"), error))
    open_editor(self, metric, FALSE);
}

static void
import(SkewMetricsPage *self, const char *path)
{
  skew_metric_store_read(self->bench.store, path, on_read, self);
}

static void
choose_target(SkewMetricsPage *self, const char *unused)
{
  skew_dialog_choose_metric_target(get_window(self), get_chosen(self)->name);
}

static void
on_exported(gpointer self, const SkewMetric *metric, const GError *error)
{
  if (report(self, _("Could Not Export"), error))
    show_toast(self, _("Exported “%s”"), metric, NULL);
}

static void export(SkewMetricsPage *self, const char *path)
{
  skew_metric_store_export(self->bench.store, get_chosen(self), path, on_exported, self);
}

static void
add_strip(SkewMetricsPage *self, const char *unused)
{
  gpointer timeline = gtk_stack_get_child_by_name(self->pages, "timeline");
  skew_add_metric_strip(skew_timeline_page_get_strips(timeline), &self->bench, get_chosen(self),
                        skew_evaluator_get_arguments(self->evaluator));
  g_object_set(self->bench.state, "page", "timeline", NULL);
}

static void
show_rows(SkewMetricsPage *self, const char *unused)
{
  g_autofree char *sql = g_strconcat("SELECT * FROM ", get_chosen(self)->name, NULL);
  skew_query_page_run(SKEW_QUERY_PAGE(gtk_stack_get_child_by_name(self->pages, "query")), sql,
                      skew_evaluator_get_arguments(self->evaluator));
}

static void
evaluate(SkewMetricsPage *self, const char *unused)
{
  skew_evaluator_set_metric(self->evaluator, get_chosen(self),
                            skew_evaluator_get_arguments(self->evaluator));
}

static void
show_problems(SkewMetricsPage *self, const char *unused)
{
  const GPtrArray *problems = skew_metric_store_get_library(self->bench.store)->problems;
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < problems->len; i++)
    g_string_append_printf(text, "%s%s", i ? "\n\n" : "", (char *)problems->pdata[i]);
  skew_dialog_show_message(get_window(self), _("Metrics That Were Left Out"), text->str);
}

static const struct {
  const char *name;
  void (*run)(SkewMetricsPage *self, const char *argument);
  const char *type;
} commands[] = {
    {"choose", skew_metrics_page_choose, "s"},
    {"new", make_new},
    {"new-from", make_new, "s"},
    {"edit", edit},
    {"delete", delete_chosen},
    {"restore", restore},
    {"choose-source", choose_source},
    {"import", import, "ay"},
    {"choose-target", choose_target},
    {"export", export, "ay"},
    {"add-strip", add_strip},
    {"show-rows", show_rows},
    {"evaluate", evaluate},
    {"show-problems", show_problems},
};

static void
run_command(SkewMetricsPage *self, GVariant *parameter, GAction *action)
{
  const char *argument = !parameter ? NULL
                         : g_variant_is_of_type(parameter, G_VARIANT_TYPE_STRING)
                             ? g_variant_get_string(parameter, NULL)
                             : g_variant_get_bytestring(parameter);

  /* There is a chosen metric as soon as there is a trace. */
  for (guint i = 0; get_chosen(self) && i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(commands[i].name, g_action_get_name(action)))
      commands[i].run(self, argument);
}

void
skew_metric_actions_attach(SkewMetricsPage *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(
        commands[i].name, commands[i].type ? G_VARIANT_TYPE(commands[i].type) : NULL);
    skew_observe(self, action, "activate", run_command);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
  }
  gtk_widget_insert_action_group(GTK_WIDGET(get_window(self)), "metrics",
                                 G_ACTION_GROUP(self->actions));
}
