#include "ui/pages/query/query-page.h"

#include "base/duration.h"
#include "base/text.h"
#include "query/result.h"
#include "ui/state/observing.h"
#include "ui/state/revealing.h"
#include "ui/state/shown-scope.h"
#include "ui/widgets/arguments-box.h"
#include "ui/widgets/menu-items.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/schema-list.h"
#include "ui/widgets/scope-bar.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

#define MAX_ROWS 1000000
#define MAX_RECENT 10
#define MAX_TITLE_CHARACTERS 60

/* clang-format off */
static const struct {
  const char *title, *sql;
} examples[] = {
    {N_("Time per Region"),
     "SELECT name, count(*) AS calls,\n"
     "       sum(min(end_ns, :to) - max(start_ns, :from)) AS total_ns,\n"
     "       max(duration_ns) AS longest_ns\n"
     "FROM slices\nWHERE end_ns >= :from AND start_ns <= :to\nGROUP BY name\nORDER BY total_ns DESC"},
    {N_("Longest Slices in View"),
     "SELECT location, name, occurrence, start_ns, duration_ns\n"
     "FROM slices\nWHERE start_ns BETWEEN :from AND :to\nORDER BY duration_ns DESC\nLIMIT 100"},
    {N_("Slowest Messages"),
     "SELECT sender, receiver, send_ns, delay_ns, sent_bytes\n"
     "FROM messages\nWHERE send_ns BETWEEN :from AND :to\nORDER BY delay_ns DESC\nLIMIT 100"},
    {N_("Messages by Sending Region"),
     "SELECT s.call_path, count(*) AS messages, sum(m.sent_bytes) AS bytes\n"
     "FROM slices AS s\n"
     "JOIN messages AS m ON m.from_location = s.location\n"
     "                  AND m.send_ns BETWEEN s.start_ns AND s.end_ns\n"
     "WHERE m.send_ns BETWEEN :from AND :to\nGROUP BY s.call_path\nORDER BY bytes DESC"},
    {N_("Worst Iterations"),
     "SELECT iteration, start_ns, end_ns, round(value) AS imbalance_ns\n"
     "FROM imbalance\nWHERE start_ns BETWEEN :from AND :to\nORDER BY value DESC\nLIMIT 20"},
};
/* clang-format on */

struct _SkewQueryPage {
  SkewPage parent_instance;
  SkewWorkbench bench;
  GSimpleActionGroup *actions;
  SkewShownScope covered; /* by the result, on one scene; zeroed without a result */
  SkewScopeLimits obeys;

  GtkWidget *run_button, *cancel_button;
  GtkDropDown *side;
  GtkMenuButton *examples;
  GPtrArray *recent; /* the SQL of the last queries that ran, the newest first */
  GMenu *recent_menu;
  SkewSqlEditor *editor;
  SkewArgumentsBox *arguments;
  GtkLabel *caption;
  SkewScopeBar *scope_bar;
  SkewTableView *view;
  GtkScrolledWindow *schema;
};

G_DEFINE_FINAL_TYPE(SkewQueryPage, skew_query_page, SKEW_TYPE_PAGE)

typedef struct {
  SkewShownScope shown;
  SkewQueryContext context; /* it owns what that names */
  const char *times;
  char *sql;
  SkewSqlSpan fault;
  SkewTable *table;
  gboolean is_cut;
  SkewScopeLimits obeys;
  gint64 took_us;
} Asking;

static gboolean
ask(gpointer state, SkewProgress *progress, GError **error)
{
  Asking *job = state;
  gint64 start = g_get_monotonic_time();
  g_autoptr(SkewQuery) query =
      skew_query_new(&job->context, job->sql, &job->fault, progress, error);

  job->table = query ? skew_query_collect(query, MAX_ROWS, &job->is_cut, error) : NULL;
  job->obeys = query ? skew_query_get_obeyed(query) : 0;
  job->took_us = g_get_monotonic_time() - start;
  return job->table != NULL;
}

static void
discard_scope(SkewShownScope *shown)
{
  skew_discard(shown->scenes[SKEW_BEFORE], skew_scene_unref);
  skew_filter_unref(shown->filter);
  *shown = (SkewShownScope){0};
}

static void
free_asking(gpointer state)
{
  Asking *job = state;
  discard_scope(&job->shown);
  skew_discard((SkewQuerySource *)job->context.source, skew_query_source_unref);
  skew_metric_library_unref((SkewMetricLibrary *)job->context.library);
  g_strfreev((GStrv)job->context.arguments);
  g_free(job->sql);
  skew_discard(job->table, skew_table_unref);
  g_free(job);
}

static void
follow_selection(SkewQueryPage *self, guint32 row)
{
  SkewRowTarget where = row == SKEW_NONE
                            ? (SkewRowTarget){.location = SKEW_NONE}
                            : skew_result_locate(skew_table_view_get_table(self->view), row);
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), "reveal")),
      where.has_time || where.location != SKEW_NONE);
}

static gboolean
is_of_corrected(SkewQueryPage *self)
{
  return gtk_drop_down_get_selected(self->side) == 0;
}

/* What a query would cover now. It has no scene if the chosen times are not there. */
static SkewShownScope
get_present_scope(SkewQueryPage *self)
{
  SkewDocument *document = skew_view_state_get_document(self->bench.state);
  const SkewVersion *version =
      (is_of_corrected(self) ? skew_document_get_corrected : skew_document_get_original)(document);

  return skew_shown_scope_in(self->bench.state, version ? version->scene : NULL);
}

static void
show_scope(SkewQueryPage *self)
{
  if (!self->covered.scope.trace) {
    skew_scope_bar_show(self->scope_bar, NULL, 0, NULL);
  } else if (skew_view_state_is_on_page(self->bench.state, "query")) {
    SkewShownScope present = get_present_scope(self);
    skew_scope_bar_show(self->scope_bar, &self->covered.scope, self->obeys,
                        !skew_shown_scope_equal(&self->covered, &present, self->obeys)
                            ? _("out of date")
                        : self->obeys & SKEW_SCOPE_RANGE ? ""
                                                         : NULL);
  }
}

/* `job` is NULL unless there is a result. */
static void
show(SkewQueryPage *self, const Asking *job, const char *caption)
{
  discard_scope(&self->covered);
  if (job) {
    self->covered = job->shown;
    self->obeys = job->obeys;
    skew_shown_scope_hold(&self->covered);
  }
  show_scope(self);
  skew_table_view_set_table(self->view, job ? job->table : NULL);
  gtk_label_set_text(self->caption, caption);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), caption);
  gtk_widget_set_visible(self->run_button, TRUE);
  gtk_widget_set_visible(self->cancel_button, FALSE);
  follow_selection(self, SKEW_NONE);
  g_signal_emit_by_name(self, "changed");
}

static char *
dup_caption(const Asking *job)
{
  guint32 n = job->table->n_rows;
  g_autofree char *count = skew_text_dup_count(n),
                  *took = skew_duration_dup_text(job->took_us * 1000);
  g_autofree char *rows =
      g_strdup_printf(job->is_cut ? ngettext("Only the first %s row", "Only the first %s rows", n)
                                  : ngettext("%s row", "%s rows", n),
                      count);
  return g_strjoin(" · ", rows, job->times, took,
                   job->shown.scope.trace->is_growing ? _("provisional") : NULL, NULL);
}

/* An example is in the menu already. */
static void
add_recent(SkewQueryPage *self, const char *sql)
{
  guint index;

  for (guint i = 0; i < G_N_ELEMENTS(examples); i++)
    if (g_str_equal(sql, examples[i].sql))
      return;
  if (!g_ptr_array_find_with_equal_func(self->recent, sql, g_str_equal, &index))
    index = MAX_RECENT - 1;
  if (index < self->recent->len)
    g_ptr_array_remove_index(self->recent, index);
  g_ptr_array_insert(self->recent, 0, g_strdup(sql));

  g_menu_remove_all(self->recent_menu);
  for (guint i = 0; i < self->recent->len; i++) {
    g_autofree char *line = skew_text_dup_printable(self->recent->pdata[i]);
    glong length = g_utf8_strlen(line, -1);
    g_autofree char *start = g_utf8_substring(line, 0, MIN(length, MAX_TITLE_CHARACTERS));
    g_autofree char *title = g_strconcat(start, length > MAX_TITLE_CHARACTERS ? "…" : "", NULL);
    skew_menu_append_text(self->recent_menu, title, "query.run-text",
                          g_variant_new_string(self->recent->pdata[i]));
  }
}

static void
finish_asking(gpointer owner, gpointer state, const GError *error)
{
  SkewQueryPage *self = owner;
  const Asking *job = state;
  gboolean cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_autofree char *caption = error ? g_strdup(cancelled ? _("Cancelled") : "") : dup_caption(job);

  show(self, error ? NULL : job, caption);
  if (!error)
    add_recent(self, job->sql);
  else if (!cancelled)
    skew_sql_editor_show_fault(self->editor, error->message, job->sql, job->fault);
}

static void
stop(SkewQueryPage *self, const char *caption)
{
  skew_jobs_abandon_owner(self->bench.jobs, self);
  show(self, NULL, caption);
}

static void
run(SkewQueryPage *self)
{
  static const SkewJobKind kind = {N_("Running the query"), ask, finish_asking, free_asking};
  SkewShownScope shown = get_present_scope(self);
  const SkewScene *scene = shown.scenes[SKEW_BEFORE];

  skew_sql_editor_show_fault(self->editor, NULL, NULL, (SkewSqlSpan){0});
  stop(self, scene ? _("Running the query…")
                   : _("There is no correction yet. Choose the original times, or run the query "
                       "again later."));
  if (!scene)
    return;

  Asking *job = g_new(Asking, 1);
  *job = (Asking){shown,
                  skew_workbench_get_context(&self->bench, &shown.scope,
                                             skew_workbench_new_source(&self->bench, scene)),
                  is_of_corrected(self) ? _("corrected times") : _("original times"),
                  skew_sql_editor_dup_text(self->editor)};
  skew_shown_scope_hold(&job->shown);
  skew_metric_library_ref(job->context.library);
  job->context.arguments = (const char *const *)skew_arguments_box_dup_arguments(self->arguments);
  gtk_widget_set_visible(self->run_button, FALSE);
  gtk_widget_set_visible(self->cancel_button, TRUE);
  skew_jobs_start(self->bench.jobs, &kind, self, job);
}

static void
run_again(SkewQueryPage *self)
{
  if (self->covered.scope.trace)
    run(self);
}

void
skew_query_page_run(SkewQueryPage *self, const char *sql, const char *const *arguments)
{
  g_object_set(self->bench.state, "page", "query", NULL);
  skew_arguments_box_remember(self->arguments, arguments);
  skew_sql_editor_set_text(self->editor, sql);
  run(self);
}

static void
reveal_row(SkewQueryPage *self, guint row)
{
  if (!skew_reveal_result(self->bench.state, self->covered.scenes[SKEW_BEFORE],
                          skew_table_view_get_table(self->view), row))
    gtk_widget_error_bell(GTK_WIDGET(self));
}

static void
activate(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewQueryPage *self = data;
  const char *name = g_action_get_name(G_ACTION(action));
  g_autofree char *sql = skew_sql_editor_dup_text(self->editor);

  if (!skew_view_state_get_scene(self->bench.state))
    return;
  if (g_str_equal(name, "run"))
    run(self);
  else if (g_str_equal(name, "run-text"))
    skew_query_page_run(self, g_variant_get_string(parameter, NULL), (const char *[]){NULL});
  else if (g_str_equal(name, "cancel"))
    stop(self, _("Cancelled"));
  else if (g_str_equal(name, "reveal"))
    reveal_row(self, skew_table_view_get_selected(self->view));
  else
    gtk_widget_activate_action(GTK_WIDGET(self), "metrics.new-from", "s", sql);
}

static void
list_parameters(SkewQueryPage *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->bench.state);
  g_autofree char *sql = skew_sql_editor_dup_text(self->editor);
  g_autoptr(SkewMetric) plain = skew_metric_new("", "", "", sql);
  g_autoptr(SkewMetric) complete =
      skew_metric_library_new_complete(skew_metric_store_get_library(self->bench.store), plain);

  if (scene)
    skew_arguments_box_set_metric(self->arguments, complete, scene->trace);
}

static void
follow_store(SkewQueryPage *self)
{
  skew_list_schema(self->schema, skew_metric_store_get_library(self->bench.store), self->editor);
  list_parameters(self);
}

static void
follow_trace(SkewQueryPage *self)
{
  stop(self, _("Press Ctrl+Enter to run the query."));
  list_parameters(self);
}

static void
save(SkewPage *page, GKeyFile *keys)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(page);
  g_autofree char *sql = skew_sql_editor_dup_text(self->editor);
  g_auto(GStrv) arguments = skew_arguments_box_dup_arguments(self->arguments);

  if (!g_str_equal(sql, examples[0].sql))
    g_key_file_set_string(keys, "query", "Query", sql);
  if (*arguments)
    g_key_file_set_string_list(keys, "query", "Arguments", (const char *const *)arguments,
                               g_strv_length(arguments));
  if (self->recent->len > 0)
    g_key_file_set_string_list(keys, "query", "Recent", (const char *const *)self->recent->pdata,
                               self->recent->len);
  if (gtk_drop_down_get_selected(self->side) != 0)
    g_key_file_set_boolean(keys, "query", "Original", TRUE);
}

/* It does not run the query, which may be slow, or someone else's. The recent ones only grow. */
static void
restore(SkewPage *page, GKeyFile *keys)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(page);
  gsize n_recent = 0;
  g_autofree char *sql = g_key_file_get_string(keys, "query", "Query", NULL);
  g_auto(GStrv) arguments = g_key_file_get_string_list(keys, "query", "Arguments", NULL, NULL),
                recent = g_key_file_get_string_list(keys, "query", "Recent", &n_recent, NULL);

  follow_trace(self);
  if (arguments)
    skew_arguments_box_remember(self->arguments, (const char *const *)arguments);
  skew_sql_editor_set_text(self->editor, sql ? sql : examples[0].sql);
  gtk_drop_down_set_selected(self->side, g_key_file_get_boolean(keys, "query", "Original", NULL));
  for (n_recent = MIN(n_recent, MAX_RECENT); n_recent > 0; n_recent--)
    add_recent(self, recent[n_recent - 1]);
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(page);
  return (SkewPageContent){.table_name = C_("file name", "query"),
                           .table = skew_table_view_get_sorted_table(self->view)};
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(page);
  const SkewWorkbench *bench = &context->bench;
  static const GActionEntry entries[] = {{"run", activate},
                                         {"run-text", activate, "s"},
                                         {"cancel", activate},
                                         {"reveal", activate},
                                         {"make-metric", activate}};
  SkewDocument *document = skew_view_state_get_document(bench->state);

  self->bench = *bench;
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  gtk_widget_insert_action_group(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self))), "query",
                                 G_ACTION_GROUP(self->actions));
  skew_scope_bar_set_state(self->scope_bar, bench->state);
  skew_table_view_set_jobs(self->view, bench->jobs);
  skew_observe(self, document, "opened", follow_trace);
  skew_observe(self, document, "reloaded", follow_trace);
  skew_observe(self, document, "changed", show_scope);
  skew_observe(self, bench->state, "notify::page", show_scope);
  skew_observe(self, bench->state, "notify::range", show_scope);
  skew_observe(self, bench->state, "notify::filter", show_scope);
  skew_observe(self, self->scope_bar, "widened", run);
  skew_observe(self, bench->store, "changed", follow_store);
  skew_observe(self, self->editor, "changed", list_parameters);
  skew_observe(self, self->editor, "run", run);
  skew_observe(self, self->side, "notify::selected", run_again);
  skew_observe(self, self->arguments, "changed", run);
  skew_observe(self, self->view, "row-selected", follow_selection);
  skew_observe(self, self->view, "row-activated", reveal_row);
  follow_store(self);
}

static void
enter(SkewPage *page)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(page);
  gtk_widget_grab_focus(GTK_WIDGET(self->editor));
  skew_metric_store_reload(self->bench.store);
}

static void
skew_query_page_dispose(GObject *object)
{
  SkewQueryPage *self = SKEW_QUERY_PAGE(object);
  discard_scope(&self->covered);
  g_clear_object(&self->actions);
  g_clear_object(&self->recent_menu);
  g_clear_pointer(&self->recent, g_ptr_array_unref);
  G_OBJECT_CLASS(skew_query_page_parent_class)->dispose(object);
}

static void
skew_query_page_class_init(SkewQueryPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info =
      (SkewPageInfo){"query", N_("_Query"), N_("Ask the Trace in SQL"), N_("Query"), "<Alt>4"};
  page_class->attach = attach;
  page_class->enter = enter;
  page_class->get_content = get_content;
  page_class->save = save;
  page_class->restore = restore;
  G_OBJECT_CLASS(class)->dispose = skew_query_page_dispose;
  g_type_ensure(SKEW_TYPE_ARGUMENTS_BOX);
  g_type_ensure(SKEW_TYPE_SQL_EDITOR);
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("query-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, run_button);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, cancel_button);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, side);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, examples);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, editor);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, arguments);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, caption);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewQueryPage, schema);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_CONTROL_MASK, "query.run",
                                      NULL);
}

static void
skew_query_page_init(SkewQueryPage *self)
{
  g_autoptr(GtkStringList) sides =
      gtk_string_list_new((const char *[]){_("Corrected Times"), _("Original Times"), NULL});
  g_autoptr(GMenu) menu = g_menu_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  self->actions = g_simple_action_group_new();
  for (guint i = 0; i < G_N_ELEMENTS(examples); i++)
    skew_menu_append_text(menu, _(examples[i].title), "query.run-text",
                          g_variant_new_string(examples[i].sql));
  self->recent = g_ptr_array_new_with_free_func(g_free);
  self->recent_menu = g_menu_new();
  g_menu_append_section(menu, NULL, G_MENU_MODEL(self->recent_menu));
  gtk_menu_button_set_menu_model(self->examples, G_MENU_MODEL(menu));
  gtk_drop_down_set_model(self->side, G_LIST_MODEL(sides));
  skew_sql_editor_set_text(self->editor, examples[0].sql);
}
