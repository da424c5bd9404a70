/* The page with one of the analyses' tables for the visible range and the filter, and its chart.
 * They are made in a worker, and only while the page is shown. Main thread only. */
#include "base/text.h"
#include "render/charts/chart.h"
#include "ui/pages/page.h"
#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "ui/state/revealing.h"
#include "ui/state/shown-scope.h"
#include "ui/widgets/chart-area.h"
#include "ui/widgets/name-chooser.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/scope-bar.h"
#include "ui/widgets/table-view.h"

#include <adwaita.h>
#include <glib/gi18n.h>

typedef struct {
  const SkewListing *listing;
  SkewShownScope shown;
  gboolean takes_any_range; /* of a question */
  SkewTable *table;
  SkewChart *chart;
} Request;

G_DECLARE_FINAL_TYPE(SkewTablesPage, skew_tables_page, SKEW, TABLES_PAGE, SkewPage)

struct _SkewTablesPage {
  SkewPage parent_instance;
  SkewViewState *state;
  SkewDerivation *table, *histogram;
  SkewRange revealed; /* where the last row that was followed led */

  GtkDropDown *chooser;
  GtkStringList *titles;
  GtkLabel *caption, *caveat;
  GtkWidget *results, *charts, *refresh;
  SkewScopeBar *scope_bar;
  SkewChartArea *chart, *durations;
  SkewTableView *view;
  AdwStatusPage *status;
};

G_DEFINE_FINAL_TYPE(SkewTablesPage, skew_tables_page, SKEW_TYPE_PAGE)

static gboolean
answers(gconstpointer state, gconstpointer question)
{
  const Request *a = state, *b = question;
  return a->listing == b->listing &&
         skew_shown_scope_equal(&a->shown, &b->shown,
                                b->listing->obeys & ~(b->takes_any_range ? SKEW_SCOPE_RANGE : 0));
}

static void
hold(gpointer state)
{
  skew_shown_scope_hold(&((Request *)state)->shown);
}

static gboolean
make(gpointer state, SkewProgress *progress, GError **error)
{
  Request *request = state;

  request->table = request->listing->make(&request->shown.scope, progress, error);
  if (request->table)
    request->chart = skew_chart_new(request->listing->chart, request->table, &request->shown.scope);
  return request->table != NULL;
}

static void
clear(gpointer state)
{
  Request *request = state;
  skew_chart_unref(request->chart);
  skew_table_unref(request->table);
  skew_shown_scope_release(&request->shown);
}

static const Request *
get_shown(SkewTablesPage *self)
{
  return skew_derivation_get_result(self->table);
}

static void
show_histogram(gpointer owner, const GError *error)
{
  SkewTablesPage *self = owner;
  skew_chart_area_set_chart(self->durations,
                            ((const Request *)skew_derivation_get_result(self->histogram))->chart);
}

static void
show_durations(SkewTablesPage *self, guint32 row)
{
  Request request = {skew_listing_find("durations"), get_shown(self)->shown};

  request.shown.scope.region =
      skew_item_get_slice(skew_table_get_item(skew_table_view_get_table(self->view), row),
                          request.shown.scope.trace)
          ->region;
  skew_derivation_ask(self->histogram, &request);
}

static void
follow_selection(SkewTablesPage *self, guint32 row)
{
  gboolean leads =
      row != SKEW_NONE &&
      skew_table_get_item(skew_table_view_get_table(self->view), row).kind != SKEW_ITEM_NONE;

  skew_chart_area_set_selected(self->chart, row);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "tables.reveal", leads);
  if (leads && get_shown(self)->listing->chart == SKEW_CHART_PROFILE)
    show_durations(self, row);
}

static char *
dup_caption(const Request *request, guint32 n_rows)
{
  g_autofree char *count = skew_text_dup_count(n_rows);
  g_autofree char *rows = g_strdup_printf(ngettext("%s row", "%s rows", n_rows), count);
  const SkewScope *scope = &request->shown.scope;

  if (request->listing->compares)
    return g_steal_pointer(&rows);
  return g_strjoin(" · ", rows,
                   scope->leading == SKEW_AFTER                            ? _("corrected times")
                   : scope->timings[SKEW_BEFORE] == scope->trace->original ? _("original times")
                                                                           : _("pinned times"),
                   NULL);
}

/* `table` and `chart` may be NULL. */
static void
show(SkewTablesPage *self, const SkewTable *table, const SkewChart *chart, const char *status)
{
  g_autofree char *caption = table ? dup_caption(get_shown(self), table->n_rows) : NULL;
  gboolean profile =
      table && table->n_rows && get_shown(self)->listing->chart == SKEW_CHART_PROFILE;

  skew_derivation_reset(self->histogram);
  gtk_label_set_text(self->caption, caption ? caption : "");
  skew_scope_bar_show(self->scope_bar, table ? &get_shown(self)->shown.scope : NULL,
                      table ? get_shown(self)->listing->obeys : 0, NULL);
  gtk_label_set_text(self->caveat, table && table->caveat ? table->caveat : "");
  gtk_widget_set_visible(GTK_WIDGET(self->caveat), table && table->caveat);
  adw_status_page_set_title(self->status, status);
  gtk_widget_set_visible(self->results, table && table->n_rows);
  gtk_widget_set_visible(self->charts, chart != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->durations), profile);
  skew_chart_area_set_chart(self->chart, table && table->n_rows ? chart : NULL);
  skew_chart_area_set_chart(self->durations, NULL);
  skew_table_view_set_table(self->view, table);
  follow_selection(self, SKEW_NONE);
  if (profile)
    skew_table_view_select(self->view, 0);
  g_signal_emit_by_name(self, "changed");
}

static void
show_table(gpointer self, const GError *error)
{
  const Request *shown = get_shown(self);
  show(self, shown->table, shown->chart, error ? _("Cancelled") : _(shown->listing->if_empty));
}

static const SkewListing *
get_listing(SkewTablesPage *self)
{
  return skew_listing_get_of_page(FALSE, gtk_drop_down_get_selected(self->chooser));
}

/* A table outlasts a visit to another page, so that the user finds the list where it was. A row
 * that is followed narrows the range, which does not count either. */
static void
update(SkewTablesPage *self)
{
  /* A gap is one against the recorded times, whatever is pinned. */
  Request request = {get_listing(self),
                     skew_shown_scope(self->state, get_listing(self)->chart == SKEW_CHART_GAPS)};
  gboolean is_shown = skew_view_state_is_on_page(self->state, "tables");

  request.takes_any_range =
      !is_shown || skew_range_equal(skew_view_state_get_range(self->state), self->revealed);
  if (skew_derivation_answers(self->table, &request))
    return;
  /* A list that is being read is not pulled away at each snapshot. */
  gboolean stays = is_shown && (get_shown(self) || skew_derivation_is_busy(self->table)) &&
                   request.shown.scope.trace && request.shown.scope.trace->is_growing &&
                   skew_document_is_growing(skew_view_state_get_document(self->state));
  gtk_widget_set_visible(self->refresh, stays);
  if (stays)
    return;
  if (get_shown(self))
    show(self, NULL, NULL, "");
  skew_derivation_reset(self->table);
  self->revealed = (SkewRange){0};
  if (request.shown.scope.trace && is_shown)
    skew_derivation_ask(self->table, &request);
}

static void
reveal(SkewTablesPage *self, const SkewTable *table, guint32 row)
{
  g_signal_handlers_block_by_func(self->state, update, self);
  if (skew_reveal_item(self->state, get_shown(self)->shown.scenes[SKEW_BEFORE],
                       skew_table_get_item(table, row)))
    self->revealed = skew_view_state_get_range(self->state);
  g_signal_handlers_unblock_by_func(self->state, update, self);
}

static void
reveal_row(SkewTablesPage *self, guint row)
{
  reveal(self, skew_table_view_get_table(self->view), row);
}

static void
reveal_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  reveal_row(SKEW_TABLES_PAGE(widget),
             skew_table_view_get_selected(SKEW_TABLES_PAGE(widget)->view));
}

static void
reveal_duration(SkewTablesPage *self, guint row)
{
  reveal(self, skew_chart_get_table(skew_chart_area_get_view(self->durations).chart), row);
}

static void
save(SkewPage *page, GKeyFile *keys)
{
  const SkewListing *listing = get_listing(SKEW_TABLES_PAGE(page));

  if (listing != skew_listing_get_of_page(FALSE, 0))
    g_key_file_set_string(keys, "tables", "Table", listing->name);
}

static void
restore(SkewPage *page, GKeyFile *keys)
{
  g_autofree char *name = g_key_file_get_string(keys, "tables", "Table", NULL);
  guint chosen = 0;

  for (guint i = 0; skew_listing_get_of_page(FALSE, i); i++)
    if (g_strcmp0(skew_listing_get_of_page(FALSE, i)->name, name) == 0)
      chosen = i;
  gtk_drop_down_set_selected(SKEW_TABLES_PAGE(page)->chooser, chosen);
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewTablesPage *self = SKEW_TABLES_PAGE(page);
  SkewChartView view = skew_chart_area_get_view(self->chart);
  return (SkewPageContent){get_listing(self)->name,
                           get_listing(self)->name,
                           view.chart ? MAX(gtk_widget_get_width(self->charts), 1) : 0,
                           view.height,
                           skew_table_view_get_sorted_table(self->view),
                           skew_scope_bar_get_text(self->scope_bar)};
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewTablesPage *self = SKEW_TABLES_PAGE(page);
  SkewChartView view = skew_chart_area_get_view(self->chart);
  return skew_picture_new_charts(view.chart, skew_chart_area_get_view(self->durations).chart,
                                 view.font_family, style);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  static const SkewDerivationKind
      table = {N_("Making the table"), sizeof(Request), answers, hold, make, show_table, clear},
      histogram = {
          N_("Making the chart"), sizeof(Request), answers, hold, make, show_histogram, clear};
  SkewTablesPage *self = SKEW_TABLES_PAGE(page);
  SkewViewState *state = context->bench.state;
  SkewJobs *jobs = context->bench.jobs;

  self->state = g_object_ref(state);
  self->table = skew_derivation_new(&table, jobs, self);
  self->histogram = skew_derivation_new(&histogram, jobs, self);
  skew_scope_bar_set_state(self->scope_bar, state);
  skew_table_view_set_jobs(self->view, jobs);
  skew_observe(self, state, "notify::page", update);
  skew_observe(self, state, "notify::shown", update);
  skew_observe(self, state, "notify::range", update);
  skew_observe(self, state, "notify::filter", update);
  skew_observe(self, skew_view_state_get_document(state), "changed", update);
  skew_observe(self, self->refresh, "clicked", update);
  skew_drop_down_ellipsize(self->chooser, -1);
  skew_observe(self, self->chooser, "notify::selected", update);
  skew_observe(self, self->view, "row-selected", follow_selection);
  skew_observe(self, self->view, "row-activated", reveal_row);
  skew_observe(self, self->chart, "row-activated", reveal_row);
  skew_observe(self, self->durations, "row-activated", reveal_duration);
  skew_observe(self->view, self->chart, "row-selected", skew_table_view_select);
}

static void
skew_tables_page_dispose(GObject *object)
{
  SkewTablesPage *self = SKEW_TABLES_PAGE(object);
  g_clear_pointer(&self->table, skew_derivation_free);
  g_clear_pointer(&self->histogram, skew_derivation_free);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(skew_tables_page_parent_class)->dispose(object);
}

static void
skew_tables_page_class_init(SkewTablesPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){"tables", N_("T_ables"), N_("Tables and Charts"),
                                    N_("Tables and charts"), "<Alt>3"};
  page_class->attach = attach;
  page_class->get_content = get_content;
  page_class->save = save;
  page_class->restore = restore;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_tables_page_dispose;
  g_type_ensure(SKEW_TYPE_CHART_AREA);
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("tables-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, chooser);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, titles);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, caption);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, caveat);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, refresh);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, results);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, charts);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, chart);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, durations);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, status);
  gtk_widget_class_install_action(widget_class, "tables.reveal", NULL, reveal_selected);
}

static void
skew_tables_page_init(SkewTablesPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "tables.reveal", FALSE);
  for (guint i = 0; skew_listing_get_of_page(FALSE, i); i++)
    gtk_string_list_append(self->titles, _(skew_listing_get_of_page(FALSE, i)->title));
}
