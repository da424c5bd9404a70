#include "ui/tables-page.h"

#include "analysis/message-tables.h"
#include "model/text.h"
#include "ui/application.h"
#include "ui/table-view.h"

#include <glib/gi18n.h>

typedef struct {
  const char *title, *if_empty;
  /* In a worker. */
  SkewTable *(*make)(const SkewTrace *trace, const SkewCausality *causality,
                     const SkewTiming *timing);
  SkewSelection (*select_row)(const SkewTable *table, guint32 row);
} Listing;

static const Listing listings[] = {
    {N_("Unmatched Sends and Receives"), N_("Every Send and Receive Has Its Partner"),
     skew_unmatched_table_new, skew_selection_of_unmatched_row},
    {N_("Messages"), N_("No Messages"), skew_messages_table_new, skew_selection_of_message_row},
};

struct _SkewTablesPage {
  GtkBox parent_instance;
  SkewViewState *state;
  SkewJobs *jobs;
  /* What is shown or being made; NULL if nothing is. */
  const Listing *listing;
  SkewScene *scene;

  GtkDropDown *chooser;
  GtkStringList *titles;
  GtkLabel *caption;
  SkewTableView *view;
  AdwStatusPage *status;
};

G_DEFINE_FINAL_TYPE(SkewTablesPage, skew_tables_page, GTK_TYPE_BOX)

typedef struct {
  const Listing *listing;
  SkewScene *scene;
  SkewTable *table;
} Making;

static gboolean
make(gpointer state, SkewProgress *progress, GError **error)
{
  Making *job = state;
  job->table = job->listing->make(job->scene->trace, job->scene->causality, job->scene->timing);
  return TRUE;
}

static void
finish_making(gpointer owner, gpointer state, const GError *error)
{
  SkewTablesPage *self = owner;
  const Making *job = state;
  guint32 n_rows = job->table->n_rows;
  g_autofree char *count = skew_text_dup_count(n_rows);
  g_autofree char *caption = g_strdup_printf(
      job->scene->gaps
          ? ngettext("%s row, with corrected times", "%s rows, with corrected times", n_rows)
          : ngettext("%s row, with original times", "%s rows, with original times", n_rows),
      count);
  gtk_label_set_text(self->caption, n_rows > 0 ? caption : "");
  adw_status_page_set_title(self->status, _(job->listing->if_empty));
  skew_table_view_set_table(self->view, job->table);
  gtk_widget_set_visible(GTK_WIDGET(self->view), n_rows > 0);
}

static void
free_making(gpointer state)
{
  Making *job = state;
  skew_scene_unref(job->scene);
  g_clear_pointer(&job->table, skew_table_unref);
  g_free(job);
}

static const SkewJobKind making = {N_("Making the table"), make, finish_making, free_making};

/* A table outlasts a visit to another page, so that the user finds the list where it was. */
static void
update(SkewTablesPage *self)
{
  const Listing *listing = &listings[gtk_drop_down_get_selected(self->chooser)];
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (listing == self->listing && scene == self->scene)
    return;
  if (self->scene) {
    skew_jobs_abandon(self->jobs, &making);
    g_clear_pointer(&self->scene, skew_scene_unref);
    skew_table_view_set_table(self->view, NULL);
    gtk_label_set_text(self->caption, "");
    gtk_widget_set_visible(GTK_WIDGET(self->view), TRUE);
  }
  if (!scene || skew_view_state_get_page(self->state) != SKEW_PAGE_TABLES)
    return;

  self->listing = listing;
  self->scene = skew_scene_ref(scene);
  Making *job = g_new0(Making, 1);
  *job = (Making){listing, skew_scene_ref(scene)};
  skew_jobs_start(self->jobs, &making, self, job);
}

static void
reveal_row(SkewTablesPage *self, guint row)
{
  skew_view_state_set_selection(
      self->state, self->listing->select_row(skew_table_view_get_table(self->view), row));
  skew_view_state_reveal_selection(self->state);
}

void
skew_tables_page_set_state(SkewTablesPage *self, SkewViewState *state, SkewJobs *jobs)
{
  self->state = g_object_ref(state);
  self->jobs = g_object_ref(jobs);
  GCallback callback = G_CALLBACK(update);
  g_signal_connect_object(state, "notify::page", callback, self, G_CONNECT_SWAPPED);
  g_signal_connect_object(state, "notify::shown", callback, self, G_CONNECT_SWAPPED);
  g_signal_connect_object(skew_view_state_get_document(state), "changed", callback, self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->chooser, "notify::selected", callback, self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->view, "row-activated", G_CALLBACK(reveal_row), self,
                          G_CONNECT_SWAPPED);
}

static void
skew_tables_page_dispose(GObject *object)
{
  SkewTablesPage *self = SKEW_TABLES_PAGE(object);
  if (self->jobs)
    skew_jobs_abandon(self->jobs, &making);
  g_clear_object(&self->jobs);
  g_clear_object(&self->state);
  g_clear_pointer(&self->scene, skew_scene_unref);
  G_OBJECT_CLASS(skew_tables_page_parent_class)->dispose(object);
}

static void
skew_tables_page_class_init(SkewTablesPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_tables_page_dispose;
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("tables-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, chooser);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, titles);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, caption);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, view);
  gtk_widget_class_bind_template_child(widget_class, SkewTablesPage, status);
}

static void
skew_tables_page_init(SkewTablesPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(listings); i++)
    gtk_string_list_append(self->titles, _(listings[i].title));
}
