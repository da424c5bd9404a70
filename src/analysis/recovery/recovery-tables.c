#include "analysis/recovery/recovery-tables.h"

#include "analysis/recovery/figures.h"
#include "analysis/table/cell-table.h"

#include <glib/gi18n.h>

static const struct {
  const char *name, *title;
} outcomes[SKEW_N_OUTCOMES] = {
    {"succeeded", N_("recovered")}, {"failed", N_("failed")}, {"unfinished", N_("unfinished")}};

const char *
skew_outcome_get_name(SkewOutcome outcome)
{
  return outcomes[outcome].name;
}

const char *
skew_outcome_find_title(const char *name)
{
  for (int outcome = 0; outcome < SKEW_N_OUTCOMES; outcome++)
    if (g_str_equal(name, outcomes[outcome].name))
      return _(outcomes[outcome].title);
  return name;
}

static SkewCell
count_cell(guint64 count)
{
  return SKEW_INTEGER_CELL((gint64)count);
}

/* Three cells, which stay empty for a share of nothing. */
static void
fill_share(SkewCell *cells, guint64 part, guint64 whole)
{
  if (!whole)
    return;
  SkewShare share = skew_share(part, whole);
  cells[0] = SKEW_REAL_CELL(share.value);
  cells[1] = SKEW_REAL_CELL(share.low);
  cells[2] = SKEW_REAL_CELL(share.high);
}

SkewTable *
skew_recovery_kinds_table_new(const SkewLogbook *logbook)
{
  static const SkewColumn columns[] = {
      {"kind", SKEW_COLUMN_TEXT, N_("Recovery")},
      {"episodes", SKEW_COLUMN_INTEGER, N_("Episodes")},
      {"succeeded", SKEW_COLUMN_INTEGER, N_("Recovered")},
      {"failed", SKEW_COLUMN_INTEGER, N_("Failed")},
      {"unfinished", SKEW_COLUMN_INTEGER, N_("Unfinished")},
      {"restarts", SKEW_COLUMN_INTEGER, N_("Restarts")},
      {"success_percent", SKEW_COLUMN_REAL, N_("Recovered (%)")},
      {"success_low_percent", SKEW_COLUMN_REAL, N_("At Least (%)")},
      {"success_high_percent", SKEW_COLUMN_REAL, N_("At Most (%)")},
      {"mean_time_between_ns", SKEW_COLUMN_NANOSECONDS, N_("Mean Time Between")},
      {"min_duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Shortest")},
      {"median_duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Median")},
      {"mean_duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Mean")},
      {"max_duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Longest")},
  };
  SkewTable *table =
      skew_table_keep_cells(skew_table_new(columns, G_N_ELEMENTS(columns), NULL, NULL, NULL));

  for (guint32 kind = 0; kind < logbook->kinds.len; kind++) {
    SkewKindFigures figures = skew_kind_figures(logbook, kind);
    SkewCell *cells = skew_table_add_row(table, SKEW_NO_ITEM);

    cells[0] = skew_table_keep_text(table, logbook->kinds.at[kind].name);
    cells[1] = count_cell(figures.n_episodes);
    for (int outcome = 0; outcome < SKEW_N_OUTCOMES; outcome++)
      cells[2 + outcome] = count_cell(figures.n_outcomes[outcome]);
    cells[5] = count_cell(figures.n_restarts);
    fill_share(cells + 6, figures.n_outcomes[SKEW_OUTCOME_SUCCEEDED], figures.n_episodes);
    if (figures.n_episodes > 1)
      cells[9] = SKEW_INTEGER_CELL(figures.mean_interval);
    if (figures.n_durations) {
      cells[10] = SKEW_INTEGER_CELL(figures.min_duration);
      cells[11] = SKEW_INTEGER_CELL(figures.median_duration);
      cells[12] = SKEW_INTEGER_CELL(figures.mean_duration);
      cells[13] = SKEW_INTEGER_CELL(figures.max_duration);
    }
  }
  return table;
}

SkewTable *
skew_recovery_jobs_table_new(const SkewLogbook *logbook)
{
  static const SkewColumn columns[] = {
      {"ended", SKEW_COLUMN_TERM, N_("Ended")},
      {"jobs", SKEW_COLUMN_INTEGER, N_("Jobs")},
      {"failed", SKEW_COLUMN_INTEGER, N_("Failed")},
      {"failed_percent", SKEW_COLUMN_REAL, N_("Failed (%)")},
      {"failed_low_percent", SKEW_COLUMN_REAL, N_("At Least (%)")},
      {"failed_high_percent", SKEW_COLUMN_REAL, N_("At Most (%)")},
  };
  static const char *const times[SKEW_N_OUTCOMES + 1] = {
      N_("near a successful recovery"), N_("near a failed recovery"),
      N_("near an unfinished recovery"), N_("at other times")};
  SkewTable *table =
      skew_table_keep_cells(skew_table_new(columns, G_N_ELEMENTS(columns), NULL, NULL, NULL));

  for (guint row = 0; logbook->has_jobs && row < G_N_ELEMENTS(times); row++) {
    SkewJobCount count = row < SKEW_N_OUTCOMES ? logbook->jobs.after[row] : logbook->jobs.otherwise;
    SkewCell *cells = skew_table_add_row(table, SKEW_NO_ITEM);

    cells[0] = SKEW_TEXT_CELL(times[row]);
    cells[1] = count_cell(count.n_jobs);
    cells[2] = count_cell(count.n_failed);
    fill_share(cells + 3, count.n_failed, count.n_jobs);
  }
  return table;
}

static void
fill_episode(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const SkewLogbook *logbook = table->rows;
  const SkewEpisode *episode = &logbook->episodes.at[row];
  const SkewLogLine *trigger = episode->lines.at[0];

  cells[0] = SKEW_TEXT_CELL(logbook->kinds.at[episode->kind].name);
  cells[1] = trigger->host ? SKEW_TEXT_CELL(trigger->host) : (SkewCell){0};
  cells[2] = SKEW_TEXT_CELL(episode->component);
  cells[3] = SKEW_INTEGER_CELL(episode->start);
  cells[4] = SKEW_INTEGER_CELL(episode->end - episode->start);
  cells[5] = SKEW_TEXT_CELL(skew_outcome_get_name(episode->outcome));
  cells[6] = count_cell(episode->n_restarts);
  cells[7] = SKEW_TEXT_CELL(skew_vector_last(&episode->lines)->event);
  cells[8] = SKEW_TEXT_CELL(trigger->path);
  cells[9] = count_cell(trigger->number);
}

SkewTable *
skew_recovery_episodes_table_new(const SkewLogbook *logbook)
{
  static const SkewColumn columns[] = {
      {"kind", SKEW_COLUMN_TEXT},
      {"host", SKEW_COLUMN_TEXT},
      {"component", SKEW_COLUMN_TEXT},
      {"start_unix_ns", SKEW_COLUMN_INTEGER},
      {"duration_ns", SKEW_COLUMN_NANOSECONDS},
      {"outcome", SKEW_COLUMN_OUTCOME},
      {"restarts", SKEW_COLUMN_INTEGER},
      {"last_event", SKEW_COLUMN_TEXT},
      {"log", SKEW_COLUMN_TEXT},
      {"line", SKEW_COLUMN_INTEGER},
  };
  SkewTable *table = skew_table_new(columns, G_N_ELEMENTS(columns), NULL, NULL, NULL);

  table->n_rows = logbook->episodes.len;
  table->rows = skew_logbook_ref(logbook);
  table->free_rows = (GDestroyNotify)skew_logbook_unref;
  table->fill_row = fill_episode;
  return table;
}
