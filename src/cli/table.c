#include "analysis/clock-table.h"

#include "analysis/message-tables.h"
#include "analysis/table-text.h"
#include "cli/command.h"
#include "cli/correction-options.h"
#include "cli/terminal.h"
#include "model/error.h"
#include "sync/correction.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <unistd.h>

typedef struct {
  const char *name, *description;
  /* One of these. */
  SkewTable *(*of_timing)(const SkewTrace *trace, const SkewCausality *causality,
                          const SkewTiming *timing);
  SkewTable *(*of_correction)(const SkewInput *input, const SkewCorrection *correction);
} Kind;

static SkewTable *
new_clocks_table(const SkewInput *input, const SkewCorrection *correction)
{
  return skew_clocks_table_new(input->trace, input->causality, correction->timing,
                               correction->clocks);
}

static const Kind kinds[] = {
    {"messages", N_("every paired message"), skew_messages_table_new},
    {"unmatched", N_("sends and receives without a partner"), skew_unmatched_table_new},
    {"clocks", N_("each clock’s offset, drift and steps"), .of_correction = new_clocks_table},
};

static char *
dup_table_list(void)
{
  GString *list = g_string_new(_("Tables:"));
  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    g_string_append_printf(list, "\n  %-12s%s", kinds[i].name, _(kinds[i].description));
  return g_string_free(list, FALSE);
}

static const Kind *
find_kind(const char *name, GError **error)
{
  g_autofree char *list = dup_table_list();

  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (g_str_equal(kinds[i].name, name))
      return &kinds[i];
  skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no table “%s”.\n%s"), name, list);
  return NULL;
}

static SkewTable *
new_table(const Kind *kind, const SkewInput *input, const SkewSettings *settings,
          gboolean corrected, GError **error)
{
  if (kind->of_timing && !corrected)
    return kind->of_timing(input->trace, input->causality, input->trace->original);

  g_autoptr(SkewCorrection) correction = skew_correction_new(
      input->trace, input->causality, settings, skew_terminal_get_progress(), error);
  if (!correction)
    return NULL;
  return kind->of_timing ? kind->of_timing(input->trace, input->causality, correction->timing)
                         : kind->of_correction(input, correction);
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
  gboolean json = FALSE, corrected = FALSE;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &json,
       N_("Print a JSON array with an object for each row")},
      {"corrected", 0, 0, G_OPTION_ARG_NONE, &corrected,
       N_("Use the corrected times, as any setting other than a default also does")},
      G_OPTION_ENTRY_NULL};
  g_autofree char *list = dup_table_list();
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "NAME TRACE",
      N_("Prints a table as CSV with a header. Times count from the trace’s earliest event."), list,
      entries);
  g_autoptr(SkewSettings) settings = skew_settings_new(), defaults = skew_settings_new();
  g_auto(SkewInput) input = {0};

  skew_add_correction_options(context, settings);
  const Kind *kind = skew_command_parse(context, arguments, 2, 2, error)
                         ? find_kind((*arguments)[1], error)
                         : NULL;
  if (!kind || !skew_input_load(&input, (*arguments)[2], settings, error))
    return SKEW_EXIT_FAILED;

  defaults->recorded_offsets = settings->recorded_offsets;
  g_autoptr(SkewTable) table = new_table(
      kind, &input, settings, corrected || !skew_settings_equal(settings, defaults), error);
  return table && print_table(table, json, error) ? SKEW_EXIT_DONE : SKEW_EXIT_FAILED;
}
