#include "cli/command.h"

#include "base/error.h"
#include "cli/terminal.h"
#include "export/export.h"
#include "import/import.h"

#include <glib/gi18n.h>

GOptionContext *
skew_command_new_options(const char *operands, const char *summary, const char *epilogue,
                         const GOptionEntry *entries)
{
  GOptionContext *context = g_option_context_new(operands);
  g_autofree char *suffixes = skew_format_dup_suffixes();
  g_autofree char *traces = g_strdup_printf(
      _("A trace is a file (%s), or a folder, tarball or zip that holds one."), suffixes);
  g_autofree char *description =
      epilogue ? g_strconcat(_(epilogue), "\n\n", traces, NULL) : g_strdup(traces);

  g_option_context_set_summary(context, _(summary));
  g_option_context_set_description(context, description);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  return context;
}

gboolean
skew_command_parse(GOptionContext *context, GStrv *arguments, guint min_operands,
                   guint max_operands, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (g_option_context_parse_strv(context, arguments, &cause)) {
    /* GLib leaves the separator in when an operand after it starts with a dash. */
    for (char **at = *arguments + 1; *at; at++) {
      if (g_str_equal(*at, "--")) {
        g_free(*at);
        memmove(at, at + 1, (g_strv_length(at + 1) + 1) * sizeof *at);
        break;
      }
    }
    guint n = g_strv_length(*arguments) - 1;
    if (n < min_operands)
      skew_fail(&cause, SKEW_ERROR_BAD_VALUE, _("An operand is missing."));
    else if (n > max_operands)
      skew_fail(&cause, SKEW_ERROR_BAD_VALUE, _("The operand “%s” is one too many."),
                (*arguments)[max_operands + 1]);
  }
  return !cause || skew_fail(error, SKEW_ERROR_BAD_VALUE, _("%s\nTry “%s --help”."), cause->message,
                             g_get_prgname());
}

/* Takes `session`, which a step has made unless it failed with `cause`. */
static gboolean
advance(SkewInput *input, SkewSession *session, GError *cause, const char *path,
        const SkewImportOptions *options, GError **error)
{
  if (g_error_matches(cause, SKEW_ERROR, SKEW_ERROR_NO_MEMORY) && options && !options->exchange)
    skew_offer_parts(cause, path, options);
  if (cause)
    g_propagate_error(error, cause);
  skew_session_unref(input->session);
  input->session = session;
  return session != NULL;
}

gboolean
skew_input_require_whole(const SkewInput *input, GError **error)
{
  SkewPart part;
  return skew_part_options_parse(&input->part, &part, error) &&
         skew_part_require_whole(&part, error);
}

static gboolean
choose_options(const SkewInput *input, const char *path, const SkewSettings *settings,
               SkewImportOptions *options, GError **error)
{
  *options = (SkewImportOptions){
      settings && settings->recorded_offsets == SKEW_RECORDED_OFFSETS_IGNORE, .use = input->use,
      .is_lean = input->is_lean, .written = skew_target_get_written(input->target)};
  if (!skew_part_options_parse(&input->part, &options->part, error))
    return FALSE;

  SkewExchange *exchange = skew_program_get_exchange();
  gboolean spreads = exchange && input->is_lean && skew_part_is_whole(&options->part) &&
                     skew_import_is_scalable(path);
  if (!skew_exchange_any(exchange, spreads))
    return skew_program_work_alone(error);
  options->exchange = exchange;
  return spreads || skew_fail(error, SKEW_ERROR_UNREADABLE,
                              _("“%s” can be read on only some of the ranks. It must lie on a file "
                                "system that all of them see."),
                              path);
}

static void
suggest_force(GError *cause)
{
  if (!g_error_matches(cause, SKEW_ERROR, SKEW_ERROR_TARGET_EXISTS))
    return;
  g_autofree char *message = cause->message;
  cause->message = g_strdup_printf(_("%s Add --force to replace it."), message);
}

gboolean
skew_input_load_corrected(SkewInput *input, const char *path, const SkewSettings *settings,
                          SkewGapRule rule, gboolean force, GError **error)
{
  SkewImportOptions options;
  GError *cause = NULL;

  if (!choose_options(input, path, settings, &options, error))
    return FALSE;
  SkewSession *session = skew_session_open_corrected(path, &options, settings, rule,
                                                     (SkewTarget){input->target, force},
                                                     skew_terminal_get_progress(), &cause);
  if (session)
    skew_terminal_print_notices(&session->causality->notices);
  suggest_force(cause);
  return advance(input, session, cause, path, &options, error);
}

gboolean
skew_input_load(SkewInput *input, const char *path, const SkewSettings *settings, GError **error)
{
  SkewImportOptions options;
  GError *cause = NULL;

  if (!choose_options(input, path, settings, &options, error))
    return FALSE;
  SkewSession *session = skew_session_open(path, &options, skew_terminal_get_progress(), &cause);
  if (g_error_matches(cause, SKEW_ERROR, SKEW_ERROR_NO_MEMORY) &&
      skew_part_cuts_time(&input->fallback)) {
    g_clear_error(&cause);
    options.part.from_ns = input->fallback.from_ns;
    options.part.to_ns = input->fallback.to_ns;
    session = skew_session_open(path, &options, skew_terminal_get_progress(), &cause);
  }
  if (session)
    skew_terminal_print_notices(&session->causality->notices);
  return advance(input, session, cause, path, &options, error);
}

gboolean
skew_input_correct(SkewInput *input, const SkewSettings *settings, SkewGapRule rule, GError **error)
{
  return advance(
      input,
      skew_session_correct(input->session, settings, rule, skew_terminal_get_progress(), error),
      NULL, NULL, NULL, error);
}

gboolean
skew_input_compare(SkewInput *input, const char *path, SkewGapRule rule, GError **error)
{
  SkewImportOptions options = {
      .same_part_as = input->session->trace, .use = SKEW_USE_CHECK, .written = SKEW_WRITTEN_NEVER};
  GError *cause = NULL;
  SkewSession *session =
      skew_session_compare(input->session, path, rule, skew_terminal_get_progress(), &cause);

  if (session)
    skew_terminal_print_notices(&session->second_notices);
  return advance(input, session, cause, path, &options, error);
}

void
skew_input_clear(SkewInput *input)
{
  skew_part_options_clear(&input->part);
  g_clear_pointer(&input->session, skew_session_unref);
}

void
skew_output_add_options(SkewOutput *output, GOptionContext *context)
{
  g_autofree char *suffixes = skew_export_dup_suffixes(NULL);
  g_autofree char *help = g_strdup_printf(_("Write to OUT (%s)"), suffixes);
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output->path, g_intern_string(help), "OUT"},
      {"force", 'f', 0, G_OPTION_ARG_NONE, &output->force,
       N_("Replace OUT if it exists (never the input)")},
      G_OPTION_ENTRY_NULL,
  };
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

gboolean
skew_output_require(const SkewOutput *output, GError **error)
{
  return output->path ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE, _("Say where to write with -o OUT."));
}

gboolean
skew_output_check(const SkewOutput *output, const SkewTrace *trace, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (skew_export_check_target(trace, output->path, output->force, &cause))
    return TRUE;
  suggest_force(cause);
  g_propagate_error(error, g_steal_pointer(&cause));
  return FALSE;
}

gboolean
skew_output_write(const SkewOutput *output, const SkewSession *session, SkewNotices *notices,
                  GError **error)
{
  if (!skew_session_export(session, output->path, output->force, notices,
                           skew_terminal_get_progress(), error))
    return FALSE;
  skew_terminal_print_notices(notices);
  return TRUE;
}

void
skew_output_clear(SkewOutput *output)
{
  g_clear_pointer(&output->path, g_free);
}
