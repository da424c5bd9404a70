#include "analysis/recovery/placement-text.h"

#include "analysis/recovery/recovery-tables.h"
#include "analysis/recovery/wall-time.h"
#include "analysis/table/cell-table.h"
#include "base/text.h"

#include <glib/gi18n.h>

static char *
dup_course(const SkewEpisode *episode, const SkewLogbook *logbook)
{
  const char *kind = logbook->kinds.at[episode->kind].name, *trigger = episode->lines.at[0]->event;
  /* Other recoveries, such as a failover, are named for what is done and not for what broke. */
  gboolean is_outage = g_str_equal(trigger, "down") || g_str_has_suffix(trigger, " down");
  /* Translators: what broke, such as “link”. */
  g_autofree char *what = is_outage ? g_strdup_printf(_("%s down"), kind) : g_strdup(kind);
  g_autofree char *length = skew_duration_dup_text(episode->end - episode->start);

  if (episode->outcome == SKEW_OUTCOME_UNFINISHED)
    /* Translators: what happened, such as “link down”. */
    return g_strdup_printf(_("%s, no recovery logged"), what);
  /* Translators: what happened, such as “link down”, and for how long. */
  return g_strdup_printf(episode->outcome == SKEW_OUTCOME_SUCCEEDED ? _("%s %s, recovered")
                                                                    : _("%s %s, recovery failed"),
                         what, length);
}

char *
skew_episode_dup_title(const SkewEpisode *episode, const SkewLogbook *logbook)
{
  const char *host = episode->hosts.len == 1 ? episode->hosts.at[0] : NULL;
  g_autofree char *course = dup_course(episode, logbook);
  g_autofree char *title =
      g_strdup_printf("%s%s%s: %s", host ? host : "", host ? " " : "", episode->component, course);
  return skew_text_dup_printable(title);
}

/* To the millisecond, as hosts hardly agree on more. */
static gint64
round_date(gint64 ns)
{
  const gint64 unit = SKEW_NS_PER_SECOND / 1000;
  return (ns + unit / 2) / unit * unit;
}

char *
skew_placement_dup_summary(const SkewPlacement *placement, const char *zone)
{
  if (placement->source == SKEW_START_UNKNOWN)
    return g_strdup(
        _("The trace has no real-time stamp. Say when it starts, to place the episodes on it."));

  g_autofree char *start = skew_wall_time_dup_text(round_date(placement->start), zone);
  GString *text = g_string_new(NULL);
  guint32 n = placement->episodes.len, n_foreign = skew_placement_count_foreign(placement);

  g_string_printf(text,
                  placement->source == SKEW_START_GIVEN
                      ? _("The trace starts at %s, as you said.")
                      : _("The trace starts at %s, by its real-time stamp."),
                  start);
  g_string_append_c(text, ' ');
  if (!skew_placement_is_covered(placement))
    g_string_append(text, _("The log does not cover that time. Check the year and the time zone."));
  else
    g_string_append_printf(
        text, g_dngettext(NULL, "%u episode overlaps the run.", "%u episodes overlap the run.", n),
        n);
  if (n_foreign)
    g_string_append_printf(g_string_append_c(text, ' '),
                           g_dngettext(NULL, "%u is on none of the trace’s hosts, and has no band.",
                                       "%u are on none of the trace’s hosts, and have no bands.",
                                       n_foreign),
                           n_foreign);
  return g_string_free(text, FALSE);
}

char *
skew_placement_dup_coincidence(const SkewPlacement *placement, SkewStall stall,
                               const SkewTiming *timing)
{
  if (placement->source == SKEW_START_UNKNOWN)
    return NULL;

  guint32 n;
  const SkewPlacedEpisode *placed = skew_placement_find_coinciding(placement, stall, timing, &n);
  if (!placed)
    return g_strdup(skew_placement_is_covered(placement) ? _("No episode in the log overlaps it.")
                                                         : _("The log does not cover its time."));

  g_autofree char *title = skew_episode_dup_title(placed->episode, placement->logbook);
  GString *text = g_string_new(NULL);
  if (n == 1)
    g_string_printf(text, _("It coincides in time with a recovery (%s)."), title);
  else
    g_string_printf(text,
                    g_dngettext(NULL, "It coincides in time with %u recovery, above all one (%s).",
                                "It coincides in time with %u recoveries, above all one (%s).", n),
                    n, title);
  g_string_append_printf(text, "\n%s", _("That does not prove that one caused the other."));
  return g_string_free(text, FALSE);
}

static SkewCell
get_figure_cell(gint64 figure)
{
  return figure < 0 ? (SkewCell){0} : SKEW_INTEGER_CELL(figure);
}

static void
add_row(SkewTable *table, const SkewPlacement *placement, const SkewEpisode *episode,
        const SkewPlacedEpisode *placed, const char *zone)
{
  const SkewLogbook *logbook = placement->logbook;
  const char *host = episode->lines.at[0]->host;
  g_autofree char *start = skew_wall_time_dup_text(round_date(episode->start), zone);
  SkewCell *cells = skew_table_add_row(table, (SkewItem){.index = episode - logbook->episodes.at});

  *cells++ = skew_table_keep_text(table, start);
  *cells++ = placed ? SKEW_INTEGER_CELL(episode->start - placement->start) : (SkewCell){0};
  *cells++ = SKEW_TEXT_CELL(skew_outcome_get_name(episode->outcome));
  *cells++ = skew_table_keep_text(table, logbook->kinds.at[episode->kind].name);
  *cells++ = host ? skew_table_keep_text(table, host) : (SkewCell){0};
  *cells++ = skew_table_keep_text(table, episode->component);
  *cells++ = get_figure_cell(
      episode->outcome == SKEW_OUTCOME_UNFINISHED ? -1 : episode->end - episode->start);
  *cells++ = SKEW_INTEGER_CELL(episode->n_restarts);
  if (placed) {
    *cells++ = get_figure_cell(placed->traffic.n_messages);
    *cells++ = get_figure_cell(placed->traffic.mean_delay_ns);
    *cells = get_figure_cell(placed->traffic.bytes_per_second);
  }
}

SkewTable *
skew_placement_new_table(const SkewPlacement *placement, const char *zone)
{
  static const SkewColumn columns[] = {
      {"start", SKEW_COLUMN_TEXT, N_("Start")},
      {"time_ns", SKEW_COLUMN_NANOSECONDS, N_("In the Run")},
      {"outcome", SKEW_COLUMN_OUTCOME, N_("Outcome")},
      {"kind", SKEW_COLUMN_TEXT, N_("Kind")},
      {"host", SKEW_COLUMN_TEXT, N_("Host")},
      {"component", SKEW_COLUMN_TEXT, N_("Component")},
      {"duration_ns", SKEW_COLUMN_NANOSECONDS, N_("Duration")},
      {"restarts", SKEW_COLUMN_INTEGER, N_("Restarts")},
      {"messages", SKEW_COLUMN_INTEGER, N_("Messages")},
      {"mean_delay_ns", SKEW_COLUMN_NANOSECONDS, N_("Mean Delay")},
      {"bytes_per_second", SKEW_COLUMN_BYTES_PER_SECOND, N_("Throughput")},
  };
  const SkewLogbook *logbook = placement->logbook;
  SkewTable *table =
      skew_table_keep_cells(skew_table_new(columns, G_N_ELEMENTS(columns), NULL, NULL, NULL));

  for (guint32 i = 0; i < placement->episodes.len; i++)
    add_row(table, placement, placement->episodes.at[i].episode, &placement->episodes.at[i], zone);
  for (guint32 i = 0; i < logbook->episodes.len; i++)
    if (!skew_placement_find(placement, &logbook->episodes.at[i]))
      add_row(table, placement, &logbook->episodes.at[i], NULL, zone);
  return table;
}
