/* Runs programs as a user would, through a shell. */
#pragma once

#include "support/files.h"

typedef struct {
  int status;
  char *out, *err;
} ShellOutcome;

/* Runs a Bash command in the scratch folder. A signal fails the test. */
ShellOutcome shell_run(const Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Its standard output, which lives as long as the scratch folder. A status but 0 fails the test. */
const char *shell_get(Scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);
void shell_outcome_clear(ShellOutcome *outcome);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShellOutcome, shell_outcome_clear)
