#include "analysis/message-tables.h"
#include "analysis/table-text.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "model/error.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

static const struct {
  const char *name, *description;
  SkewTable *(*make)(const SkewTrace *trace, const SkewCausality *causality,
                     const SkewTiming *timing);
} tables[] = {
    {"messages", N_("every paired message"), skew_messages_table_new},
    {"unmatched", N_("sends and receives without a partner"), skew_unmatched_table_new},
};

static char *
dup_table_list(void)
{
  GString *list = g_string_new(_("Tables:"));
  for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
    g_string_append_printf(list, "\n  %-12s%s", tables[i].name, _(tables[i].description));
  return g_string_free(list, FALSE);
}

static gboolean
print_table(const SkewTable *table, gboolean json, GError **error)
{
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);

  skew_terminal_clear();
  /* Rows on a terminal are their own progress. */
  SkewProgress *progress = isatty(STDOUT_FILENO) ? NULL : skew_terminal_get_progress();
  return skew_table_write(table, json ? SKEW_TABLE_JSON : SKEW_TABLE_CSV, out, progress, error);
}

SkewExit
skew_command_table(GStrv *arguments, GError **error)
{
  gboolean json = FALSE;
  const GOptionEntry entries[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json,
                                   N_("Print a JSON array with an object for each row")},
                                  G_OPTION_ENTRY_NULL};
  g_autofree char *list = dup_table_list();
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "NAME TRACE",
      N_("Prints a table as CSV with a header. Times count from the trace’s earliest event."), list,
      entries);
  g_auto(SkewInput) input = {0};

  if (!skew_command_parse(context, arguments, 2, 2, error))
    return SKEW_EXIT_FAILED;
  for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
    if (!g_str_equal(tables[i].name, (*arguments)[1]))
      continue;
    if (!skew_input_load(&input, (*arguments)[2], NULL, error))
      return SKEW_EXIT_FAILED;
    g_autoptr(SkewTable) table =
        tables[i].make(input.trace, input.causality, input.trace->original);
    return print_table(table, json, error) ? SKEW_EXIT_DONE : SKEW_EXIT_FAILED;
  }
  skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no table “%s”.\n%s"), (*arguments)[1], list);
  return SKEW_EXIT_FAILED;
}
