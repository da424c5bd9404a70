#include "cli/program.h"

#include "config.h"

#include "base/error.h"
#include "base/installation.h"
#include "base/memory.h"
#include "cli/terminal.h"
#include "import/format.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gprintf.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static const SkewProgram *running;

static void
print_usage(FILE *stream)
{
  const char *name = running->name, *launcher = running->launcher;
  g_autofree char *formats = skew_format_dup_names();

  g_fprintf(stream, _("Usage:\n  %s%s COMMAND [OPTION…] TRACE"), launcher, name);
  fputs("\n\n", stream);
  g_fprintf(stream, _("Finds and corrects clock skew in traces of parallel programs (%s)."),
            formats);
  fprintf(stream, "\n\n%s\n", _("Commands:"));
  for (const SkewCommandEntry *command = running->commands; command->name; command++)
    fprintf(stream, "  %-10s%s\n", command->name, _(command->summary));
  g_fprintf(
      stream,
      "\n%s\n  %s%s check run/traces.otf2\n  %s%s sync run/traces.otf2 -o fixed/traces.otf2\n\n",
      _("Examples:"), launcher, name, launcher, name);
  g_fprintf(stream,
            _("“%s COMMAND --help” lists a command’s options; --version prints the version.\n"
              "The exit status is 0 when done, 1 if check found faults, and 2 on an error."),
            name);
  fputc('\n', stream);
}

static SkewExit
run(GStrv *arguments, GError **error)
{
  const char *name = (*arguments)[0];

  if (!name) {
    print_usage(stderr);
    return SKEW_EXIT_FAILED;
  }
  if (g_str_equal(name, "--help") || g_str_equal(name, "-h") || g_str_equal(name, "help")) {
    print_usage(stdout);
    return SKEW_EXIT_DONE;
  }
  if (g_str_equal(name, "--version")) {
    printf("%s " PACKAGE_VERSION "\n", running->name);
    return SKEW_EXIT_DONE;
  }
  for (const SkewCommandEntry *command = running->commands; command->name; command++) {
    if (g_str_equal(name, command->name)) {
      g_autofree char *title = g_strconcat(running->name, " ", name, NULL);
      g_set_prgname(title);
      return command->run(arguments, error);
    }
  }
  skew_fail(error, SKEW_ERROR_BAD_VALUE, _("There is no command “%s”.\nTry “%s --help”."), name,
            running->name);
  return SKEW_EXIT_FAILED;
}

/* GLib would convert to the locale's character set, and JSON is UTF-8 in any locale. */
static void
print_utf8(const char *text)
{
  fputs(text, stdout);
}

/* The first rank speaks for all. A launcher would end it early if another one failed. */
static int
end(SkewExit status, const GError *error)
{
  const SkewExchange *exchange = running->exchange;
  /* Most errors are those of all ranks, and then the first has them too. */
  g_autofree char *speaker = exchange && exchange->failed_rank
                                 ? g_strdup_printf(_("%s, rank %u on %s"), running->name,
                                                   exchange->failed_rank, exchange->failed_host)
                                 : g_strdup(running->name);

  if (error)
    skew_terminal_print_error(speaker, error->message);
  if (running->finish)
    running->finish();
  skew_terminal_stop();
  return !skew_exchange_is_first(exchange) ? SKEW_EXIT_DONE
         : error                           ? SKEW_EXIT_FAILED
                                           : (int)status;
}

int
skew_program_run(const SkewProgram *program, char **argv)
{
  running = program;
  skew_memory_tune();
  skew_installation_translate();
  /* Batch jobs often have no locale, in which "1.5µs" could not be read. */
  if (g_str_equal(nl_langinfo(CODESET), "ANSI_X3.4-1968"))
    setlocale(LC_CTYPE, "C.UTF-8");
  g_set_print_handler(print_utf8);

  g_auto(GStrv) arguments = g_strdupv(argv + 1);
  g_autoptr(GError) error = NULL;
  skew_terminal_start(*program->launcher != '\0');
  SkewExit status = run(&arguments, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_FAILED_HANDLED))
    g_clear_error(&error);
  if (!error && (fflush(stdout) != 0 || ferror(stdout)))
    skew_fail(&error, SKEW_ERROR_WRITE, _("Cannot write to standard output: %s."),
              g_strerror(errno));
  skew_exchange_agree(program->exchange, !error, &error);
  return end(status, error);
}

void
skew_program_abandon(const GError *error)
{
  exit(end(SKEW_EXIT_FAILED, error));
}

SkewExchange *
skew_program_get_exchange(void)
{
  return running->exchange;
}

gboolean
skew_program_work_alone(GError **error)
{
  if (!skew_exchange_is_first(running->exchange))
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED_HANDLED, "");
  else if (running->exchange)
    fprintf(stderr, "%s: %s\n", _("notice"),
            _("One rank works alone. Only a whole, unpacked OTF2 trace is spread over ranks, and "
              "written as OTF2."));
  return skew_exchange_is_first(running->exchange);
}
