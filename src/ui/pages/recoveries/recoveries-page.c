/* The page for an attached system log: its episodes and its figures. Main thread only. */
#include "base/text.h"
#include "ui/pages/page.h"
#include "ui/pages/recoveries/episode-pane.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/table-view.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(SkewRecoveriesPage, skew_recoveries_page, SKEW, RECOVERIES_PAGE, SkewPage)

struct _SkewRecoveriesPage {
  SkewPage parent_instance;
  SkewViewState *state;
  SkewSystemLogs *system_logs;
  SkewLogbook *logbook; /* whose episodes are listed */

  GtkLabel *caption, *remarks, *jobs_caption;
  GtkWidget *files, *choose_jobs;
  GtkPopover *dates;
  GtkEditable *start, *year, *zone;
  GtkStack *views;
  SkewTableView *episodes, *kinds, *durations, *jobs;
  SkewEpisodePane *pane;
};

G_DEFINE_FINAL_TYPE(SkewRecoveriesPage, skew_recoveries_page, SKEW_TYPE_PAGE)

static gboolean
shows_episodes(SkewRecoveriesPage *self)
{
  return g_strcmp0(gtk_stack_get_visible_child_name(self->views), "episodes") == 0;
}

static const SkewEpisode *
get_selected(SkewRecoveriesPage *self)
{
  guint32 row = skew_table_view_get_selected(self->episodes);
  return self->logbook && row < self->logbook->episodes.len
             ? &self->logbook->episodes
                    .at[skew_table_get_item(skew_table_view_get_table(self->episodes), row).index]
             : NULL;
}

static void
follow_selection(SkewRecoveriesPage *self)
{
  const SkewLogFindings *findings = skew_system_logs_get_findings(self->system_logs);
  const SkewEpisode *episode = get_selected(self);

  gtk_widget_set_visible(GTK_WIDGET(self->pane), episode != NULL);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "recoveries.reveal",
                                episode && shows_episodes(self) &&
                                    skew_placement_find(findings->placement, episode));
  if (episode)
    skew_episode_pane_show(self->pane, findings, episode,
                           skew_system_logs_get_choices(self->system_logs)->zone);
}

static void
follow_view(SkewRecoveriesPage *self)
{
  follow_selection(self);
  g_signal_emit_by_name(self, "changed");
}

static void
reveal(SkewRecoveriesPage *self)
{
  const SkewLogFindings *findings = skew_system_logs_get_findings(self->system_logs);
  const SkewPlacedEpisode *placed =
      get_selected(self) ? skew_placement_find(findings->placement, get_selected(self)) : NULL;
  if (!placed || findings->scene->trace != skew_view_state_get_scene(self->state)->trace)
    return;

  const SkewTrace *trace = findings->scene->trace;
  gint64 margin = MAX((placed->to - placed->from) / 2,
                      skew_scene_get_duration(findings->scene) / 200 + SKEW_RANGE_MIN_LENGTH);
  if (skew_view_state_get_shown(self->state) == SKEW_SHOWN_ORIGINAL)
    g_object_set(self->state, "shown", SKEW_SHOWN_CORRECTED, NULL);
  g_object_set(self->state, "page", "timeline", NULL);
  skew_view_state_mark_history(self->state);
  skew_view_state_set_range_in(self->state, findings->scene,
                               (SkewRange){placed->from - margin, placed->to + margin});
  for (const SkewProcess *process = trace->processes.at;
       placed->hosts.len && process < trace->processes.at + trace->processes.len; process++) {
    if (process->n_locations && skew_placed_episode_concerns(placed, process->host)) {
      g_signal_emit_by_name(self->state, "lane-wanted", process->first_location);
      break;
    }
  }
}

static void
reveal_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
  reveal(SKEW_RECOVERIES_PAGE(widget));
}

static char *
dup_typed(GtkEditable *entry)
{
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
  return *text ? g_steal_pointer(&text) : NULL;
}

static void
apply_dates(SkewRecoveriesPage *self)
{
  g_autofree char *start = dup_typed(self->start), *year = dup_typed(self->year),
                  *zone = dup_typed(self->zone);
  SkewLogChoices choices = *skew_system_logs_get_choices(self->system_logs);

  choices.start = start;
  choices.year = year;
  choices.zone = zone;
  gtk_popover_popdown(self->dates);
  skew_system_logs_choose(self->system_logs, &choices, FALSE);
}

static void
append_file(GString *text, const char *format, const char *path)
{
  g_autofree char *name = path ? skew_text_dup_printable(path) : NULL;
  if (name)
    g_string_append_printf(g_string_append(text, text->len ? "\n" : ""), format, name);
}

/* What was typed stays after an error, to be mended. */
static void
show_choices(SkewRecoveriesPage *self, gboolean with_dates)
{
  const SkewLogChoices *choices = skew_system_logs_get_choices(self->system_logs);
  g_autoptr(GString) files = g_string_new(NULL);

  for (char **log = choices->logs; log && *log; log++)
    append_file(files, _("Log: %s"), *log);
  append_file(files, _("Rules: %s"), choices->rules);
  append_file(files, _("Job list: %s"), choices->jobs);
  gtk_widget_set_tooltip_text(self->files, files->str);
  if (with_dates) {
    gtk_editable_set_text(self->start, choices->start ? choices->start : "");
    gtk_editable_set_text(self->year, choices->year ? choices->year : "");
    gtk_editable_set_text(self->zone, choices->zone ? choices->zone : "");
  }
}

static void
show_totals(SkewRecoveriesPage *self, const SkewLogbook *logbook)
{
  guint32 n = logbook->episodes.len;
  g_autofree char *caption =
      n ? g_strdup_printf(g_dngettext(NULL, "%u episode: %u recovered, %u failed, %u unfinished",
                                      "%u episodes: %u recovered, %u failed, %u unfinished", n),
                          n, (guint)logbook->n_outcomes[SKEW_OUTCOME_SUCCEEDED],
                          (guint)logbook->n_outcomes[SKEW_OUTCOME_FAILED],
                          (guint)logbook->n_outcomes[SKEW_OUTCOME_UNFINISHED])
        : g_strdup(_("The rules find no recovery in the log"));
  g_autofree char *aftermath = skew_duration_dup_text(logbook->aftermath);
  g_autofree char *jobs = g_strdup_printf(
      _("Jobs by when they ended. “Near” is during a recovery or up to %s after it."), aftermath);

  gtk_label_set_text(self->caption, caption);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->caption), caption);
  gtk_label_set_text(self->jobs_caption,
                     logbook->has_jobs ? jobs
                                       : _("With the output of Slurm’s “sacct --parsable2”, this "
                                           "shows how many jobs failed near a recovery."));
  gtk_widget_set_visible(GTK_WIDGET(self->jobs), logbook->has_jobs);
  gtk_widget_set_visible(self->choose_jobs, !logbook->has_jobs);
}

/* In two halves, as it is wide and short. */
static void
show_kinds(SkewRecoveriesPage *self, const SkewTable *table)
{
  guint middle = table ? skew_table_find_column(table, "mean_time_between_ns") : 0;
  g_autoptr(SkewTable) counts = table ? skew_table_new_narrowed(table, 1, middle) : NULL;
  g_autoptr(SkewTable) times =
      table ? skew_table_new_narrowed(table, middle, table->n_columns) : NULL;

  skew_table_view_set_table(self->kinds, counts);
  skew_table_view_set_table(self->durations, times);
}

static void
update(SkewRecoveriesPage *self)
{
  const SkewLogFindings *findings = skew_system_logs_get_findings(self->system_logs);
  const SkewLogbook *logbook = findings ? findings->placement->logbook : NULL;
  const SkewEpisode *selected = logbook == self->logbook ? get_selected(self) : NULL;
  guint32 row = 0;

  show_choices(self, logbook != self->logbook);
  skew_discard(self->logbook, skew_logbook_unref);
  self->logbook = NULL;
  skew_table_view_set_table(self->episodes, findings ? findings->episodes : NULL);
  self->logbook = skew_logbook_ref(logbook);
  show_kinds(self, findings ? findings->kinds : NULL);
  skew_table_view_set_table(self->jobs, findings ? findings->jobs : NULL);
  if (findings) {
    while (selected &&
           &logbook->episodes.at[skew_table_get_item(findings->episodes, row).index] != selected)
      row++;
    if (logbook->episodes.len)
      skew_table_view_select(self->episodes, row);
    gboolean is_sound = skew_placement_is_covered(findings->placement) && !logbook->n_unreadable;
    gtk_widget_set_css_classes(GTK_WIDGET(self->remarks),
                               (const char *[]){is_sound ? "clock-bar" : "findings", NULL});
    show_totals(self, logbook);
    gtk_label_set_text(self->remarks, findings->remarks);
  }
  follow_view(self);
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewRecoveriesPage *self = SKEW_RECOVERIES_PAGE(page);
  const SkewLogFindings *findings = skew_system_logs_get_findings(self->system_logs);
  return (SkewPageContent){.table_name = C_("file name", "recoveries"),
                           .table = findings && !shows_episodes(self)
                                        ? findings->kinds
                                        : skew_table_view_get_sorted_table(self->episodes)};
}

static gboolean
is_available(SkewViewState *state)
{
  return skew_view_state_get_placement(state) != NULL;
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  SkewRecoveriesPage *self = SKEW_RECOVERIES_PAGE(page);

  self->state = context->bench.state;
  self->system_logs = context->system_logs;
  skew_table_view_set_jobs(self->episodes, context->bench.jobs);
  skew_observe(self, context->system_logs, "changed", update);
  skew_observe(self, self->views, "notify::visible-child", follow_view);
  skew_observe(self, self->episodes, "row-selected", follow_selection);
  skew_observe(self, self->episodes, "row-activated", reveal);
  skew_observe(self, self->start, "apply", apply_dates);
  skew_observe(self, self->year, "apply", apply_dates);
  skew_observe(self, self->zone, "apply", apply_dates);
}

static void
skew_recoveries_page_dispose(GObject *object)
{
  SkewRecoveriesPage *self = SKEW_RECOVERIES_PAGE(object);
  skew_discard(self->logbook, skew_logbook_unref);
  self->logbook = NULL;
  G_OBJECT_CLASS(skew_recoveries_page_parent_class)->dispose(object);
}

static void
skew_recoveries_page_class_init(SkewRecoveriesPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){
      "recoveries",     N_("Recoveries"), N_("Failures and Recoveries in the System’s Log"),
      N_("Recoveries"), "<Alt>7",         .is_available = is_available};
  page_class->attach = attach;
  page_class->get_content = get_content;
  G_OBJECT_CLASS(class)->dispose = skew_recoveries_page_dispose;
  g_type_ensure(SKEW_TYPE_EPISODE_PANE);
  g_type_ensure(SKEW_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("recoveries-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, caption);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, remarks);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, jobs_caption);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, files);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, choose_jobs);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, dates);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, start);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, year);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, zone);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, views);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, episodes);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, kinds);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, durations);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, jobs);
  gtk_widget_class_bind_template_child(widget_class, SkewRecoveriesPage, pane);
  gtk_widget_class_install_action(widget_class, "recoveries.reveal", NULL, reveal_selected);
}

static void
skew_recoveries_page_init(SkewRecoveriesPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
