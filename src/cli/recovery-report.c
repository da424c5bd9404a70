#include "cli/recovery-report.h"

#include "analysis/recovery/figures.h"
#include "analysis/recovery/recovery-tables.h"
#include "base/text.h"

#include <glib/gi18n.h>

static JsonNode *
new_node(SkewCell cell, SkewColumnType type)
{
  JsonNode *node = json_node_alloc();

  return !cell.filled                   ? json_node_init_null(node)
         : skew_column_holds_text(type) ? json_node_init_string(node, cell.text)
         : skew_column_holds_real(type) ? json_node_init_double(node, cell.real)
                                        : json_node_init_int(node, cell.integer);
}

static void
set_rows(JsonObject *parent, const char *key, const SkewTable *table)
{
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  JsonArray *rows = json_array_new();

  for (guint32 row = 0; row < table->n_rows; row++) {
    JsonObject *object = json_object_new();
    skew_table_get_row(table, row, cells);
    for (guint i = 0; i < table->n_columns; i++)
      json_object_set_member(object, table->columns[i].name,
                             new_node(cells[i], table->columns[i].type));
    json_array_add_object_element(rows, object);
  }
  json_object_set_array_member(parent, key, rows);
}

static SkewCell
get_cell(const SkewTable *table, guint32 row, const char *column)
{
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  skew_table_get_row(table, row, cells);
  return cells[skew_table_find_column(table, column)];
}

static void
add_share(SkewReport *report, const char *title, guint64 part, guint64 whole)
{
  SkewShare share = skew_share(part, MAX(whole, 1));
  g_autofree char *some = skew_text_dup_count(part), *all = skew_text_dup_count(whole);
  g_autofree char *text = whole
                              ? g_strdup_printf(_("%s of %s, %.1f%% (95%% interval: %.1f–%.1f%%)"),
                                                some, all, share.value, share.low, share.high)
                              : g_strdup("–");

  skew_report_add_text(report, NULL, title, text);
}

static void
add_kind(SkewReport *report, const SkewTable *kinds, guint32 row)
{
  static const struct {
    const char *column, *title;
  } figures[] = {{"failed", N_("  failed")},
                 {"unfinished", N_("  unfinished")},
                 {"restarts", N_("  restarts")},
                 {"mean_time_between_ns", N_("  mean time between triggers")},
                 {"min_duration_ns", N_("  shortest duration")},
                 {"median_duration_ns", N_("  median duration")},
                 {"mean_duration_ns", N_("  mean duration")},
                 {"max_duration_ns", N_("  longest duration")}};
  gint64 n_episodes = get_cell(kinds, row, "episodes").integer;

  if (!n_episodes)
    return;
  skew_report_add_sentence(report, get_cell(kinds, row, "kind").text);
  add_share(report, _("  recovered"), get_cell(kinds, row, "succeeded").integer, n_episodes);
  for (guint i = 0; i < G_N_ELEMENTS(figures); i++) {
    SkewCell cell = get_cell(kinds, row, figures[i].column);
    g_autofree char *text = g_str_has_suffix(figures[i].column, "_ns")
                                ? skew_duration_dup_text(cell.integer)
                                : skew_text_dup_count(cell.integer);
    skew_report_add_text(report, NULL, _(figures[i].title), cell.filled ? text : NULL);
  }
}

static void
add_jobs(SkewReport *report, const SkewLogbook *logbook)
{
  g_autoptr(SkewTable) table = skew_recovery_jobs_table_new(logbook);
  g_autofree char *aftermath = skew_duration_dup_text(logbook->aftermath);
  g_autofree char *heading = g_strdup_printf(
      _("Failed jobs, by when they ended (“near” is during a recovery or up to %s after)"),
      aftermath);
  JsonObject *object = json_object_new();

  skew_report_add_sentence(report, heading);
  for (guint32 row = 0; row < table->n_rows; row++) {
    g_autofree char *title = g_strconcat("  ", _(get_cell(table, row, "ended").text), NULL);
    add_share(report, title, get_cell(table, row, "failed").integer,
              get_cell(table, row, "jobs").integer);
  }
  json_object_set_int_member(object, "aftermath_ns", logbook->aftermath);
  set_rows(object, "shares", table);
  json_object_set_int_member(object, "outside_logs", (gint64)logbook->jobs.n_outside);
  json_object_set_int_member(object, "not_ended", (gint64)logbook->jobs.n_unended);
  json_object_set_int_member(object, "unreadable_lines", (gint64)logbook->jobs.n_unreadable);
  json_object_set_object_member(skew_report_get_json(report), "jobs", object);
}

static void
add_time(SkewReport *report, const char *key, const char *title, gint64 ns, const char *zone)
{
  g_autofree char *text = skew_wall_time_dup_text(ns, zone);

  skew_report_add_number(report, key, NULL, ns);
  skew_report_add_text(report, NULL, title, text);
}

void
skew_report_add_logbook(SkewReport *report, const SkewLogbook *logbook, const char *zone)
{
  static const char *const outcomes[SKEW_N_OUTCOMES] = {N_("  recovered"), N_("  failed"),
                                                        N_("  unfinished")};
  g_autoptr(SkewTable) kinds = skew_recovery_kinds_table_new(logbook);
  JsonObject *root = skew_report_get_json(report);

  add_time(report, "first_unix_ns", _("Earliest line"), logbook->first, zone);
  add_time(report, "last_unix_ns", _("Latest line"), logbook->last, zone);
  json_object_set_member(
      root, "assumed_year",
      new_node((SkewCell){logbook->assumed_year != 0, .integer = logbook->assumed_year},
               SKEW_COLUMN_INTEGER));
  skew_report_add_text(report, "assumed_timezone", NULL, logbook->assumed_zone);
  skew_report_add_number(report, "lines", _("Log lines"), (gint64)logbook->n_lines);
  skew_report_add_number(report, "tagged_lines", _("  tagged"), (gint64)logbook->n_tagged);
  skew_report_add_number(report, "duplicate_lines", NULL, (gint64)logbook->n_duplicates);
  skew_report_add_number(report, "unreadable_lines", _("  unreadable"),
                         (gint64)logbook->n_unreadable);
  skew_report_add_number(report, "episodes", _("Episodes"), logbook->episodes.len);
  for (int outcome = 0; outcome < SKEW_N_OUTCOMES; outcome++)
    skew_report_add_number(report, skew_outcome_get_name(outcome), _(outcomes[outcome]),
                           (gint64)logbook->n_outcomes[outcome]);
  set_rows(root, "kinds", kinds);
  for (guint32 row = 0; row < kinds->n_rows; row++)
    add_kind(report, kinds, row);
  if (logbook->has_jobs)
    add_jobs(report, logbook);
  else
    json_object_set_null_member(root, "jobs");
}
