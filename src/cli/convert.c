#include "cli/command.h"
#include "export/export.h"

#include <glib/gi18n.h>

static char *
dup_format_list(void)
{
  GString *list = g_string_new(_("The suffix of OUT picks the format:"));
  const SkewExportFormat *format;

  for (guint i = 0; (format = skew_export_get_format(NULL, i)); i++) {
    g_string_append_printf(list, "\n  %c%-6s%s", format->suffix ? '.' : '/',
                           format->suffix ? format->suffix : "", _(format->title));
    if (format->only_from)
      g_string_append_printf(list, _(", only from %s"), format->only_from);
  }
  return g_string_free(list, FALSE);
}

SkewExit
skew_command_convert(GStrv *arguments, GError **error)
{
  static const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
  g_autofree char *formats = dup_format_list();
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE -o OUT", N_("Writes a trace in another format, without correcting it."), formats,
      entries);
  g_auto(SkewOutput) output = {0};
  g_auto(SkewInput) input = {SKEW_USE_CHECK};
  g_auto(SkewNotices) notices = {0};

  skew_part_options_add(&input.part, context, SKEW_PART_OPTIONS_HIDDEN);
  skew_output_add_options(&output, context);
  if (!skew_command_parse(context, arguments, 1, 1, error) || !skew_output_require(&output, error))
    return SKEW_EXIT_FAILED;

  input.target = output.path;
  gboolean done = skew_input_require_whole(&input, error) &&
                  skew_input_load(&input, (*arguments)[1], NULL, error) &&
                  skew_output_check(&output, input.session->trace, error) &&
                  skew_output_write(&output, input.session, &notices, error);
  return done ? SKEW_EXIT_DONE : SKEW_EXIT_FAILED;
}
