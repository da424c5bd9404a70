/* The page that says who makes the shown processes wait in the visible range: findings, and below
 * them the figures. They are made in a worker, and only while the page is shown. Main thread only.
 */
#include "analysis/waits/finding-text.h"
#include "analysis/waits/wait-tables.h"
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

#include <glib/gi18n.h>

enum {
  MATRIX = 3, /* those before it have bars */
  CAUSES,
  N_TABLES = CAUSES + 2
};

static const char *const table_names[N_TABLES] = {"wait-kinds",  "wait-paths", "wait-processes",
                                                  "wait-matrix", "causes",     "waits"};

typedef struct {
  SkewShownScope shown;
  gboolean takes_any_range; /* of a question */
  SkewFindings *findings;
  char *summary;
  SkewTable *tables[N_TABLES];
  SkewChart *charts[N_TABLES];
} Analysis;

G_DECLARE_FINAL_TYPE(SkewWaitsPage, skew_waits_page, SKEW, WAITS_PAGE, SkewPage)

struct _SkewWaitsPage {
  SkewPage parent_instance;
  SkewViewState *state;
  SkewDerivation *analysis;
  SkewRange revealed; /* where the last finding or row that was followed led */
  SkewItem selected;

  GtkLabel *summary;
  SkewScopeBar *scope_bar;
  GtkWidget *results, *charts;
  GtkListBox *finding_list;
  GtkDropDown *chooser;
  GtkStringList *titles;
  GtkToggleButton *as_table;
  SkewChartArea *bars, *matrix;
  SkewTableView *view;
  AdwStatusPage *status;
};

G_DEFINE_FINAL_TYPE(SkewWaitsPage, skew_waits_page, SKEW_TYPE_PAGE)

static gboolean
answers(gconstpointer state, gconstpointer question)
{
  const Analysis *a = state, *b = question;
  return skew_shown_scope_equal(&a->shown, &b->shown,
                                b->takes_any_range ? SKEW_SCOPE_PROCESSES : SKEW_LIMITS_OF_EVENTS);
}

static void
hold(gpointer state)
{
  skew_shown_scope_hold(&((Analysis *)state)->shown);
}

static gboolean
analyze(gpointer state, SkewProgress *progress, GError **error)
{
  Analysis *analysis = state;
  const SkewScope *scope = &analysis->shown.scope;
  g_autoptr(SkewCauses) causes = skew_causes_new(scope, progress, error);
  if (!causes)
    return FALSE;

  analysis->findings = skew_findings_new(causes, scope);
  analysis->summary = skew_findings_dup_summary(analysis->findings);
  for (guint i = 0; i < N_TABLES; i++) {
    analysis->tables[i] = i == CAUSES
                              ? skew_causes_new_table(causes, scope)
                              : skew_wait_sums_new_table(causes->sums, table_names[i], scope);
    analysis->charts[i] =
        skew_chart_new(skew_listing_find(table_names[i])->chart, analysis->tables[i], scope);
  }
  return TRUE;
}

static void
clear(gpointer state)
{
  Analysis *analysis = state;

  for (guint i = 0; i < N_TABLES; i++) {
    skew_chart_unref(analysis->charts[i]);
    skew_table_unref(analysis->tables[i]);
  }
  g_clear_pointer(&analysis->findings, skew_findings_free);
  g_free(analysis->summary);
  skew_shown_scope_release(&analysis->shown);
}

static const Analysis *
get_analysis(SkewWaitsPage *self)
{
  static const Analysis nothing;
  const Analysis *analysis = skew_derivation_get_result(self->analysis);
  return analysis ? analysis : &nothing;
}

static void
select_item(SkewWaitsPage *self, SkewItem item)
{
  self->selected = item;
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "waits.reveal", item.kind != SKEW_ITEM_NONE);
}

static void
show_figures(SkewWaitsPage *self)
{
  const Analysis *analysis = get_analysis(self);
  guint chosen = gtk_drop_down_get_selected(self->chooser);

  gtk_widget_set_sensitive(GTK_WIDGET(self->as_table), chosen <= MATRIX);
  gtk_widget_set_visible(self->charts,
                         chosen <= MATRIX && !gtk_toggle_button_get_active(self->as_table));
  gtk_widget_set_visible(GTK_WIDGET(self->bars), chosen < MATRIX);
  skew_chart_area_set_chart(self->bars, chosen < MATRIX ? analysis->charts[chosen] : NULL);
  skew_chart_area_set_chart(self->matrix, analysis->charts[MATRIX]);
  skew_table_view_set_table(self->view, analysis->tables[chosen]);
  select_item(self, SKEW_NO_ITEM);
  g_signal_emit_by_name(self, "changed");
}

static GtkWidget *
create_row(const SkewFindings *findings, const SkewFinding *finding)
{
  g_autofree char *sentence = skew_finding_dup_sentence(findings, finding),
                  *note = skew_finding_dup_note(findings, finding);
  g_autofree char *title = g_markup_escape_text(sentence, -1),
                  *subtitle = g_markup_escape_text(note, -1);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "activatable", TRUE,
                   "tooltip-text", _("Show Its Worst Wait in the Timeline"), NULL);

  if (finding->confidence == SKEW_CONFIDENCE_AMBIGUOUS ||
      finding->confidence == SKEW_CONFIDENCE_INCOMPLETE ||
      finding->confidence == SKEW_CONFIDENCE_DOUBTFUL)
    adw_action_row_add_prefix(row,
                              g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic",
                                           "css-classes", (const char *[]){"warning", NULL}, NULL));
  adw_action_row_add_suffix(row, gtk_image_new_from_icon_name("go-next-symbolic"));
  return GTK_WIDGET(row);
}

static void
show(gpointer owner, const GError *error)
{
  SkewWaitsPage *self = owner;
  const Analysis *analysis = get_analysis(self);
  const SkewFindings *findings = analysis->findings;
  gboolean has_waits =
      findings && (findings->total.lengths[SKEW_BEFORE] || findings->total.lengths[SKEW_AFTER]);
  g_autofree char *description = findings ? g_markup_escape_text(analysis->summary, -1) : NULL;

  skew_scope_bar_show(self->scope_bar, findings ? &analysis->shown.scope : NULL,
                      SKEW_LIMITS_OF_EVENTS, NULL);
  gtk_widget_set_visible(self->results, has_waits);
  adw_status_page_set_title(self->status, error      ? _("Cancelled")
                                          : findings ? _("No Waits")
                                                     : _("Finding the Waits…"));
  adw_status_page_set_description(self->status, description);
  gtk_label_set_text(self->summary, findings ? analysis->summary : "");
  for (GtkWidget *row; (row = GTK_WIDGET(gtk_list_box_get_row_at_index(self->finding_list, 0)));)
    gtk_list_box_remove(self->finding_list, row);
  for (guint32 i = 0; findings && i < findings->list.len; i++)
    gtk_list_box_append(self->finding_list, create_row(findings, &findings->list.at[i]));
  gtk_widget_set_visible(GTK_WIDGET(self->finding_list), findings && findings->list.len);
  show_figures(self);
}

/* The findings outlast a visit to the timeline. Following one narrows the range, which does not
 * count. */
static void
update(SkewWaitsPage *self)
{
  SkewDocument *document = skew_view_state_get_document(self->state);
  gboolean is_shown = skew_view_state_is_on_page(self->state, "waits");
  Analysis question = {
      skew_shown_scope(self->state, FALSE),
      !is_shown || skew_range_equal(skew_view_state_get_range(self->state), self->revealed)};
  /* The recorded times would blame the wrong process until the correction is there. */
  gboolean can_ask = is_shown && question.shown.scenes[SKEW_BEFORE] &&
                     (question.shown.scenes[SKEW_AFTER] || !skew_document_is_correcting(document));

  if (!is_shown && question.shown.scenes[SKEW_AFTER])
    question.shown.scope.leading = SKEW_AFTER;
  if (skew_derivation_answers(self->analysis, &question))
    return;
  self->revealed = (SkewRange){0};
  if (!can_ask || !skew_document_is_growing(document)) {
    gboolean had_result = skew_derivation_get_result(self->analysis) != NULL;
    skew_derivation_reset(self->analysis);
    if (had_result || is_shown)
      show(self, NULL);
  }
  if (can_ask)
    skew_derivation_ask(self->analysis, &question);
}

static void
reveal(SkewWaitsPage *self, SkewItem item)
{
  g_signal_handlers_block_by_func(self->state, update, self);
  /* The recorded times need not show the wait at all. */
  if (item.kind && get_analysis(self)->shown.scenes[SKEW_AFTER] &&
      skew_view_state_get_shown(self->state) == SKEW_SHOWN_ORIGINAL)
    g_object_set(self->state, "shown", SKEW_SHOWN_CORRECTED, NULL);
  if (skew_reveal_item(self->state, get_analysis(self)->shown.scenes[SKEW_BEFORE], item))
    self->revealed = skew_view_state_get_range(self->state);
  g_signal_handlers_unblock_by_func(self->state, update, self);
}

static void
reveal_finding(SkewWaitsPage *self, GtkListBoxRow *row)
{
  const SkewFindings *findings = get_analysis(self)->findings;
  reveal(self,
         skew_finding_get_item(findings, &findings->list.at[gtk_list_box_row_get_index(row)]));
}

/* `source` is one of the two charts, or the table's view. */
static void
select_row(SkewWaitsPage *self, guint row, gpointer source)
{
  const SkewTable *table =
      get_analysis(self)
          ->tables[source == self->matrix ? MATRIX : gtk_drop_down_get_selected(self->chooser)];

  skew_chart_area_set_selected(self->bars, source == self->bars ? row : SKEW_NONE);
  skew_chart_area_set_selected(self->matrix, source == self->matrix ? row : SKEW_NONE);
  select_item(self, table && row < table->n_rows ? skew_table_get_item(table, row) : SKEW_NO_ITEM);
}

static void
reveal_row(SkewWaitsPage *self, guint row, gpointer source)
{
  select_row(self, row, source);
  reveal(self, self->selected);
}

static void
reveal_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  reveal(SKEW_WAITS_PAGE(widget), SKEW_WAITS_PAGE(widget)->selected);
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewWaitsPage *self = SKEW_WAITS_PAGE(page);
  SkewChartView view = skew_chart_area_get_view(self->matrix);

  return (SkewPageContent){"waits",
                           table_names[gtk_drop_down_get_selected(self->chooser)],
                           view.chart && gtk_widget_get_visible(self->charts)
                               ? MAX(gtk_widget_get_width(self->charts), 1)
                               : 0,
                           view.height,
                           skew_table_view_get_sorted_table(self->view),
                           skew_scope_bar_get_text(self->scope_bar)};
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewChartView bars = skew_chart_area_get_view(SKEW_WAITS_PAGE(page)->bars),
                matrix = skew_chart_area_get_view(SKEW_WAITS_PAGE(page)->matrix);

  return skew_picture_new_charts(bars.chart ? bars.chart : matrix.chart,
                                 bars.chart ? matrix.chart : NULL, matrix.font_family, style);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  static const SkewDerivationKind kind = {
      N_("Finding the waits"), sizeof(Analysis), answers, hold, analyze, show, clear,
      .finishes_first = TRUE};
  SkewWaitsPage *self = SKEW_WAITS_PAGE(page);
  SkewViewState *state = context->bench.state;
  gpointer sources[] = {self->bars, self->matrix, self->view};

  self->state = g_object_ref(state);
  self->analysis = skew_derivation_new(&kind, context->bench.jobs, self);
  skew_scope_bar_set_state(self->scope_bar, state);
  skew_table_view_set_jobs(self->view, context->bench.jobs);
  skew_observe(self, state, "notify::page", update);
  skew_observe(self, state, "notify::range", update);
  skew_observe(self, state, "notify::filter", update);
  skew_observe(self, skew_view_state_get_document(state), "changed", update);
  skew_drop_down_ellipsize(self->chooser, -1);
  skew_observe(self, self->chooser, "notify::selected", show_figures);
  skew_observe(self, self->as_table, "toggled", show_figures);
  skew_observe(self, self->finding_list, "row-activated", reveal_finding);
  for (guint i = 0; i < G_N_ELEMENTS(sources); i++) {
    skew_observe(self, sources[i], "row-selected", select_row);
    skew_observe(self, sources[i], "row-activated", reveal_row);
  }
}

static void
skew_waits_page_dispose(GObject *object)
{
  SkewWaitsPage *self = SKEW_WAITS_PAGE(object);
  g_clear_pointer(&self->analysis, skew_derivation_free);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(skew_waits_page_parent_class)->dispose(object);
}

static void
skew_waits_page_class_init(SkewWaitsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){"waits",     N_("_Waits"), N_("Who Makes Whom Wait, and Why"),
                                    N_("Waits"), "<Alt>8",     .prefers_corrected = TRUE};
  page_class->attach = attach;
  page_class->get_content = get_content;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_waits_page_dispose;
  g_type_ensure(SKEW_TYPE_CHART_AREA);
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("waits-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, summary);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, results);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, charts);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, finding_list);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, chooser);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, titles);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, as_table);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, bars);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, matrix);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewWaitsPage, status);
  gtk_widget_class_install_action(widget_class, "waits.reveal", NULL, reveal_selected);
}

static void
skew_waits_page_init(SkewWaitsPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  select_item(self, SKEW_NO_ITEM);
  for (guint i = 0; i < N_TABLES; i++)
    gtk_string_list_append(self->titles, _(skew_listing_find(table_names[i])->title));
}
