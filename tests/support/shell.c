#include "support/shell.h"

#include <sys/wait.h>

static ShellOutcome
run(const Scratch *scratch, const char *command)
{
  const char *argv[] = {"bash", "-c", command, NULL};
  ShellOutcome outcome = {0};

  g_assert_true(g_spawn_sync(scratch->path, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                             &outcome.out, &outcome.err, &outcome.status, NULL));
  g_assert_true(WIFEXITED(outcome.status));
  outcome.status = WEXITSTATUS(outcome.status);
  return outcome;
}

ShellOutcome
shell_run(const Scratch *scratch, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return run(scratch, command);
}

const char *
shell_get(Scratch *scratch, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  ShellOutcome outcome = run(scratch, command);
  if (outcome.status)
    g_error("“%s” ended with %d: %s%s", command, outcome.status, outcome.out, outcome.err);
  g_free(outcome.err);
  g_ptr_array_add(scratch->names, outcome.out);
  return outcome.out;
}

void
shell_outcome_clear(ShellOutcome *outcome)
{
  g_free(outcome->out);
  g_free(outcome->err);
}
