/* The page with the file I/O of the shown processes in the visible range: what stands out, charts
 * and tables. They are made in a worker, and only while the page is shown. Main thread only. */
#include "analysis/listings.h"
#include "base/duration.h"
#include "base/text.h"
#include "ui/pages/io/io-area.h"
#include "ui/pages/page.h"
#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "ui/state/revealing.h"
#include "ui/state/shown-scope.h"
#include "ui/widgets/name-chooser.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/scope-bar.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

typedef struct {
  SkewShownScope shown; /* of one scene */
  const SkewListing *listing;
  guint32 file; /* SKEW_NONE leaves the choice to the sheet */
  /* If only the file is new, a question brings these along. */
  SkewTable *table;
  char *caption, *findings;
  SkewIoSheet *sheet;
} Request;

G_DECLARE_FINAL_TYPE(SkewIoPage, skew_io_page, SKEW, IO_PAGE, SkewPage)

struct _SkewIoPage {
  SkewPage parent_instance;
  SkewViewState *state;
  SkewDerivation *derivation;
  gboolean choosing;
  guint32 file;       /* the user's choice */
  SkewRange revealed; /* where the last row that was followed led */

  GtkLabel *caption, *findings;
  SkewScopeBar *scope_bar;
  GtkBox *file_box;
  GtkDropDown *chooser, *file_chooser;
  GtkStringList *titles;
  SkewIoArea *area;
  SkewTableView *view;
};

G_DEFINE_FINAL_TYPE(SkewIoPage, skew_io_page, SKEW_TYPE_PAGE)

static gboolean
has_same_table(const Request *a, const Request *b)
{
  return a->listing == b->listing &&
         skew_shown_scope_equal(&a->shown, &b->shown, SKEW_LIMITS_OF_EVENTS);
}

static gboolean
answers(gconstpointer state, gconstpointer question)
{
  return has_same_table(state, question) &&
         ((const Request *)state)->file == ((const Request *)question)->file;
}

static void
hold(gpointer state)
{
  Request *request = state;
  skew_shown_scope_hold(&request->shown);
  skew_table_ref(request->table);
  request->caption = g_strdup(request->caption);
  request->findings = g_strdup(request->findings);
}

static const SkewScene *
get_scene(const Request *request)
{
  return request->shown.scenes[SKEW_BEFORE];
}

static void
add_to_totals(SkewIoRef ref, gpointer data)
{
  gpointer *pair = data;
  if (!(ref.io->flags & SKEW_IO_NESTED))
    skew_io_totals_add(pair[0], pair[1], ref);
}

static char *
dup_caption(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  SkewIoTotals totals = {0};
  if (!skew_io_visit(scope, add_to_totals, (gpointer[]){&totals, (gpointer)scope}, progress, error))
    return NULL;

  g_autofree char *read = skew_text_dup_size(totals.bytes_read),
                  *written = skew_text_dup_size(totals.bytes_written);
  g_autofree char *time = skew_duration_dup_text(skew_trace_to_ns(scope->trace, totals.ticks));
  return g_strdup_printf(_("%s read and %s written, with %s in I/O"), read, written, time);
}

static gboolean
make(gpointer state, SkewProgress *progress, GError **error)
{
  Request *request = state;
  const SkewScope *scope = &request->shown.scope;

  request->sheet = skew_io_sheet_new(get_scene(request), scope, request->file, progress, error);
  if (!request->sheet || request->table)
    return request->sheet != NULL;

  g_autoptr(SkewTable) files = skew_listing_find("io-files")->make(scope, progress, error);
  if (!files || !(request->caption = dup_caption(scope, progress, error)))
    return FALSE;
  g_auto(GStrv) findings = skew_io_dup_findings(files);
  request->findings = g_strjoinv("\n", findings);
  request->table = request->listing->make == skew_listing_find("io-files")->make
                       ? skew_table_ref(files)
                       : request->listing->make(scope, progress, error);
  return request->table != NULL;
}

static void
clear(gpointer state)
{
  Request *request = state;
  skew_io_sheet_unref(request->sheet);
  skew_table_unref(request->table);
  skew_shown_scope_release(&request->shown);
  g_free(request->caption);
  g_free(request->findings);
}

static const Request *
get_shown(SkewIoPage *self)
{
  static const Request nothing;
  const Request *shown = skew_derivation_get_result(self->derivation);
  return shown ? shown : &nothing;
}

static void
select_file(SkewIoPage *self, guint32 file)
{
  self->choosing = TRUE;
  gtk_drop_down_set_selected(self->file_chooser, file);
  self->choosing = FALSE;
}

static void
show(gpointer owner, const GError *error)
{
  SkewIoPage *self = owner;
  const Request *request = get_shown(self);

  skew_io_area_set_sheet(self->area, error ? NULL : request->sheet);
  if (!error)
    select_file(self, request->sheet->file);
  if (!request->table || request->table != skew_table_view_get_table(self->view)) {
    skew_table_view_set_table(self->view, request->table);
    gtk_label_set_text(self->caption, error ? _("Cancelled") : request->caption);
    g_object_set(self->findings, "label", error ? "" : request->findings, "visible",
                 !error && *request->findings, NULL);
    skew_scope_bar_show(self->scope_bar, error ? NULL : &request->shown.scope,
                        SKEW_LIMITS_OF_EVENTS, NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "io.reveal", FALSE);
  }
  g_signal_emit_by_name(self, "changed");
}

static const SkewListing *
get_listing(SkewIoPage *self)
{
  return skew_listing_get_of_page(TRUE, gtk_drop_down_get_selected(self->chooser));
}

/* A row that is followed narrows the range, which does not count. */
static Request
get_request(SkewIoPage *self)
{
  const Request *shown = get_shown(self);
  Request request = {skew_shown_scope_in(self->state, skew_view_state_get_scene(self->state)),
                     get_listing(self), self->file};

  if (get_scene(&request) == get_scene(shown) &&
      skew_range_equal(skew_view_state_get_range(self->state), self->revealed)) {
    request.shown.scope.from = shown->shown.scope.from;
    request.shown.scope.to = shown->shown.scope.to;
  }
  return request;
}

static void
update(SkewIoPage *self)
{
  Request request = get_request(self);
  const Request *shown = get_shown(self);

  if (!get_scene(&request) || !skew_view_state_is_on_page(self->state, "io"))
    return;
  if (has_same_table(&request, shown) && shown->table) {
    request.table = shown->table;
    request.caption = shown->caption;
    request.findings = shown->findings;
  }
  skew_derivation_ask(self->derivation, &request);
}

static void
forget(SkewIoPage *self)
{
  skew_derivation_reset(self->derivation);
  skew_io_area_set_sheet(self->area, NULL);
  skew_table_view_set_table(self->view, NULL);
  skew_scope_bar_show(self->scope_bar, NULL, 0, NULL);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "io.reveal", FALSE);
}

static void
list_files(SkewIoPage *self, const SkewTrace *trace)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);

  for (guint32 i = 0; i < trace->files.len; i++)
    gtk_string_list_append(names, trace->files.at[i].name);
  self->choosing = TRUE;
  gtk_drop_down_set_model(self->file_chooser, G_LIST_MODEL(names));
  self->choosing = FALSE;
}

static void
follow_trace(SkewIoPage *self)
{
  forget(self);
  self->file = SKEW_NONE;
  gtk_drop_down_set_model(self->file_chooser, NULL);
}

/* What is not shown does not keep a large timing alive, nor list a hundred thousand files. */
static void
follow_state(SkewIoPage *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  GListModel *names = gtk_drop_down_get_model(self->file_chooser);

  if (!skew_view_state_is_on_page(self->state, "io")) {
    if (get_scene(get_shown(self)) && get_scene(get_shown(self)) != scene)
      forget(self);
    return;
  }
  if (scene && (!names || g_list_model_get_n_items(names) != scene->trace->files.len))
    list_files(self, scene->trace);
  update(self);
}

static void
follow_file(SkewIoPage *self)
{
  if (self->choosing || !gtk_drop_down_get_model(self->file_chooser))
    return;
  self->file = gtk_drop_down_get_selected(self->file_chooser);
  update(self);
}

static void
follow_selection(SkewIoPage *self, guint32 row)
{
  const SkewTable *table = skew_table_view_get_table(self->view);
  guint column = skew_table_find_column(table, "file");
  g_autofree SkewCell *cells = g_new0(SkewCell, table->n_columns);

  gtk_widget_action_set_enabled(GTK_WIDGET(self), "io.reveal",
                                row != SKEW_NONE &&
                                    skew_table_get_item(table, row).kind != SKEW_ITEM_NONE);
  if (row == SKEW_NONE || column == SKEW_NONE)
    return;
  skew_table_get_row(table, row, cells);
  for (guint32 i = 0; cells[column].filled && i < table->trace->files.len; i++)
    if (table->trace->files.at[i].name == cells[column].text)
      self->file = i;
  update(self);
}

static void
reveal_row(SkewIoPage *self, guint row)
{
  if (skew_reveal_item(self->state, get_scene(get_shown(self)),
                       skew_table_get_item(skew_table_view_get_table(self->view), row)))
    self->revealed = skew_view_state_get_range(self->state);
}

static void
reveal_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  reveal_row(SKEW_IO_PAGE(widget), skew_table_view_get_selected(SKEW_IO_PAGE(widget)->view));
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewIoPage *self = SKEW_IO_PAGE(page);
  SkewIoSheetView view = skew_io_area_get_view(self->area);
  return (SkewPageContent){"io",
                           get_listing(self)->name,
                           view.sheet ? MAX(view.width, 1) : 0,
                           view.height,
                           skew_table_view_get_sorted_table(self->view),
                           skew_scope_bar_get_text(self->scope_bar)};
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  SkewIoSheetView view = skew_io_area_get_view(SKEW_IO_PAGE(page)->area);
  return skew_picture_new_io(view.sheet, view.font_family, style);
}

static gboolean
is_available(SkewViewState *state)
{
  const SkewScene *scene = skew_view_state_get_scene(state);
  return scene && skew_trace_has_io(scene->trace);
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  static const SkewDerivationKind kind = {
      N_("Adding up the I/O"), sizeof(Request), answers, hold, make, show, clear,
      .finishes_first = TRUE};
  SkewIoPage *self = SKEW_IO_PAGE(page);
  SkewViewState *state = context->bench.state;
  SkewJobs *jobs = context->bench.jobs;
  SkewDocument *document = skew_view_state_get_document(state);

  self->state = state;
  self->derivation = skew_derivation_new(&kind, jobs, self);
  skew_io_area_set_state(self->area, state);
  skew_scope_bar_set_state(self->scope_bar, state);
  skew_table_view_set_jobs(self->view, jobs);
  skew_observe(self, document, "opened", follow_trace);
  skew_observe(self, document, "reloaded", follow_trace);
  skew_observe(self, document, "changed", follow_state);
  skew_observe(self, state, "notify::page", follow_state);
  skew_observe(self, state, "notify::shown", update);
  skew_observe(self, state, "notify::range", update);
  skew_observe(self, state, "notify::filter", update);
  skew_observe(self, self->chooser, "notify::selected", update);
  skew_observe(self, self->file_chooser, "notify::selected", follow_file);
  skew_observe(self, self->view, "row-selected", follow_selection);
  skew_observe(self, self->view, "row-activated", reveal_row);
}

static void
skew_io_page_dispose(GObject *object)
{
  SkewIoPage *self = SKEW_IO_PAGE(object);
  g_clear_pointer(&self->derivation, skew_derivation_free);
  G_OBJECT_CLASS(skew_io_page_parent_class)->dispose(object);
}

static void
skew_io_page_class_init(SkewIoPageClass *class)
{
  static const SkewSpacing spacing = {.folds = TRUE};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){"io",
                                    N_("I/O"),
                                    N_("How the Program Reads and Writes Files"),
                                    N_("I/O"),
                                    "<Alt>6",
                                    .is_available = is_available,
                                    .chooses_timing = TRUE,
                                    .spacing = &spacing};
  page_class->attach = attach;
  page_class->get_content = get_content;
  page_class->new_picture = new_picture;
  G_OBJECT_CLASS(class)->dispose = skew_io_page_dispose;
  g_type_ensure(SKEW_TYPE_IO_AREA);
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("io-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, caption);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, findings);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, file_box);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, chooser);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, titles);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, area);
  gtk_widget_class_bind_template_child(widget_class, SkewIoPage, view);
  gtk_widget_class_install_action(widget_class, "io.reveal", NULL, reveal_selected);
}

static void
skew_io_page_init(SkewIoPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->file_chooser = skew_name_chooser_new(_("Plot Offsets Of"), 28);
  gtk_box_append(self->file_box, GTK_WIDGET(self->file_chooser));
  for (guint i = 0; skew_listing_get_of_page(TRUE, i); i++)
    gtk_string_list_append(self->titles, _(skew_listing_get_of_page(TRUE, i)->title));
}
