#include "analysis/listings.h"
#include "analysis/table/table-text.h"
#include "base/error.h"
#include "cli/sides.h"
#include "cli/terminal.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static char *
dup_table_list(void)
{
  GString *list = g_string_new(_("Tables:"));
  const SkewListing *listing;

  for (guint i = 0; (listing = skew_listing_get(i)); i++)
    g_string_append_printf(list, "\n  %-15s%s", listing->name, _(listing->description));
  return g_string_free(list, FALSE);
}

static SkewTable *
new_table(SkewSides *sides, const char *name, char **paths, GError **error)
{
  const SkewListing *listing = skew_listing_find(name);
  g_autofree char *list = dup_table_list();

  sides->input.use = listing && listing->is_of_waits ? SKEW_USE_ANALYZE : SKEW_USE_CORRECT;
  sides->input.is_lean = listing && listing->needs_clocks && !paths[1];
  if (!listing)
    skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no table “%s”.\n%s"), name, list);
  else if (skew_sides_load(sides, paths, listing->compares || skew_sides_want_correction(sides),
                           error) &&
           (!listing->needs_clocks || skew_sides_require_clocks(sides, error)))
    return listing->make(&sides->scope, skew_terminal_get_progress(), error);
  return NULL;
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

static void
print_caveat(const SkewTable *table, const SkewScope *scope)
{
  skew_terminal_clear();
  fprintf(stderr, "%s: %s\n", _("warning"), table->caveat);
  if (!scope->timings[SKEW_AFTER])
    fprintf(stderr, "  %s\n", _("Add --corrected to use corrected times."));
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
      "NAME TRACE [CORRECTED]",
      N_("Prints a table as CSV with a header. Times count from the trace’s earliest event.\n"
         "Columns for “after” are those of CORRECTED, or else of a correction made now."),
      list, entries);
  g_auto(SkewSides) sides = {0};

  skew_sides_add_options(&sides, context, TRUE);
  if (!skew_command_parse(context, arguments, 2, 3, error))
    return SKEW_EXIT_FAILED;
  g_autoptr(SkewTable) table = new_table(&sides, (*arguments)[1], *arguments + 2, error);
  if (table && table->caveat)
    print_caveat(table, &sides.scope);
  return table && print_table(table, json, error) ? SKEW_EXIT_DONE : SKEW_EXIT_FAILED;
}
