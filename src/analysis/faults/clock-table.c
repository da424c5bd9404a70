/* What a correction found out about the clocks, with a row for each. Any thread. */
#include "analysis/faults/clock-text.h"
#include "analysis/listings.h"
#include "analysis/table/cell-table.h"
#include "base/plain-locale.h"

#include <glib/gi18n.h>
#include <math.h>

static const SkewColumn columns[] = {
    {"clock", SKEW_COLUMN_TEXT, N_("Clock")},
    {"host", SKEW_COLUMN_TEXT, N_("Host")},
    {"model", SKEW_COLUMN_TEXT, N_("Model")},
    {"relative_to", SKEW_COLUMN_TEXT, N_("Relative To")},
    {"offset_ns", SKEW_COLUMN_NANOSECONDS, N_("Offset")},
    {"offset_low_ns", SKEW_COLUMN_NANOSECONDS, N_("At Least")},
    {"offset_high_ns", SKEW_COLUMN_NANOSECONDS, N_("At Most")},
    {"offset_at_ns", SKEW_COLUMN_NANOSECONDS, N_("At Time")},
    {"drift_ppm", SKEW_COLUMN_REAL, N_("Drift (ppm)")},
    {"wander_ns", SKEW_COLUMN_NANOSECONDS, N_("Wander")},
    {"steps", SKEW_COLUMN_INTEGER, N_("Steps")},
    {"step_times_ns", SKEW_COLUMN_TEXT, N_("Times of Steps")},
    {"step_sizes_ns", SKEW_COLUMN_TEXT, N_("Sizes of Steps")},
    {"messages", SKEW_COLUMN_INTEGER, N_("Messages")},
    {"collectives", SKEW_COLUMN_INTEGER, N_("Collectives")},
    {"assumed", SKEW_COLUMN_INTEGER, N_("Assumed")},
    {"sentence", SKEW_COLUMN_TEXT, N_("Summary")},
    {"likely_error_ns", SKEW_COLUMN_NANOSECONDS, N_("Likely Error")},
};

/* As "[5 -3]", which no spreadsheet takes for a formula or a date. */
static SkewCell
list_steps(SkewTable *table, const SkewClock *clock, gboolean sizes)
{
  g_autoptr(GString) list = g_string_new(NULL);

  for (guint32 i = 0; i < clock->steps.len; i++) {
    const SkewClockStep *step = &clock->steps.at[i];
    g_string_append_printf(
        list, "%c%" G_GINT64_FORMAT, i ? ' ' : '[',
        sizes ? step->size_ns : skew_trace_to_ns(table->trace, step->time - table->timing->start));
  }
  return clock->steps.len ? skew_table_keep_text(table, g_string_append_c(list, ']')->str)
                          : (SkewCell){0};
}

static void
fill_row(SkewTable *table, const SkewClocks *clocks, guint32 index, SkewCell *cells)
{
  const SkewClock *clock = &clocks->clocks.at[index];
  G_GNUC_UNUSED g_autoptr(SkewPlainLocale) plain = skew_plain_locale_enter();
  g_autofree char *sentence = skew_clock_dup_sentence(clocks, index, table->trace, table->timing);

  *cells++ = skew_table_keep_text(table, clock->name);
  *cells++ = skew_table_keep_text(table, clock->host_name);
  *cells++ = SKEW_TEXT_CELL(skew_clock_model_get_name(clock->model));
  *cells++ = skew_table_keep_text(table, clocks->clocks.at[clock->anchor].name);
  *cells++ = SKEW_INTEGER_CELL(clock->offset.error_ns);
  *cells++ = clock->offset.low_ns == SKEW_OPEN_LOW ? (SkewCell){0}
                                                   : SKEW_INTEGER_CELL(clock->offset.low_ns);
  *cells++ = clock->offset.high_ns == SKEW_OPEN_HIGH ? (SkewCell){0}
                                                     : SKEW_INTEGER_CELL(clock->offset.high_ns);
  *cells++ =
      SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, clock->offset.time - table->timing->start));
  *cells++ = SKEW_REAL_CELL(round(clock->drift_ppm * 1000) / 1000);
  *cells++ = SKEW_INTEGER_CELL(clock->wander_ns);
  *cells++ = SKEW_INTEGER_CELL(clock->steps.len);
  *cells++ = list_steps(table, clock, FALSE);
  *cells++ = list_steps(table, clock, TRUE);
  *cells++ = SKEW_INTEGER_CELL(clock->n_messages);
  *cells++ = SKEW_INTEGER_CELL(clock->n_collectives);
  *cells++ = SKEW_INTEGER_CELL(clock->assumed);
  *cells++ = skew_table_keep_text(table, sentence);
  *cells = clock->likely_error_ns == SKEW_UNDETERMINED ? (SkewCell){0}
                                                       : SKEW_INTEGER_CELL(clock->likely_error_ns);
}

static SkewTable *
make_clocks(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewClocks *clocks = scope->clocks;
  SkewTable *table = skew_table_new(columns, G_N_ELEMENTS(columns), scope->trace, scope->causality,
                                    scope->timings[clocks ? SKEW_AFTER : SKEW_BEFORE]);

  skew_table_keep_cells(table);
  for (guint32 i = 0; clocks && i < clocks->clocks.len; i++)
    fill_row(table, clocks, i, skew_table_add_row(table, SKEW_NO_ITEM));
  return table;
}

const SkewListing skew_clocks_listing = {"clocks",
                                         N_("Clocks"),
                                         N_("each clock’s offset, drift and steps"),
                                         N_("No Clocks Were Fitted"),
                                         make_clocks,
                                         TRUE,
                                         .needs_clocks = TRUE};
