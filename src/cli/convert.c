#include "cli/command.h"

#include <glib/gi18n.h>

SkewExit
skew_command_convert(GStrv *arguments, GError **error)
{
  static const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE -o OUT", N_("Writes a trace in another format, without correcting it."),
      N_("Any trace can become .otf2 or .json. Only Kaira’s can become .kth or .kst, and only SDDF "
         "can become .sddf."),
      entries);
  g_auto(SkewOutput) output = {0};
  g_auto(SkewInput) input = {SKEW_USE_CHECK};
  g_auto(SkewNotices) notices = {0};

  skew_part_options_add(&input.part, context, SKEW_PART_OPTIONS_HIDDEN);
  skew_output_add_options(&output, context);
  gboolean done = skew_command_parse(context, arguments, 1, 1, error) &&
                  skew_output_require(&output, error) && skew_input_require_whole(&input, error) &&
                  skew_input_load(&input, (*arguments)[1], NULL, error) &&
                  skew_output_check(&output, input.trace, error) &&
                  skew_output_write(&output, &input, input.trace->original, NULL, &notices, error);
  return done ? SKEW_EXIT_DONE : SKEW_EXIT_FAILED;
}
