/* What skewscope-cli and skewscope-mpi share: from the arguments to the exit status. */
#pragma once

#include "base/exchange.h"

typedef enum {
  SKEW_EXIT_DONE,
  SKEW_EXIT_INCONSISTENT,
  SKEW_EXIT_FAILED,
} SkewExit;

/* `arguments` starts with the command's name, and is the command's to change. It sets `error`
 * exactly when it fails. */
typedef SkewExit SkewCommand(GStrv *arguments, GError **error);

typedef struct {
  const char *name, *summary; /* the latter to be translated */
  SkewCommand *run;
} SkewCommandEntry;

typedef struct {
  const char *name;
  const char *launcher;             /* what stands before the name in examples */
  const SkewCommandEntry *commands; /* up to one without a name */
  SkewExchange *exchange;           /* of its ranks, or NULL */
  void (*finish)(void);             /* called before it exits, or NULL */
} SkewProgram;

/* Returns the exit status. */
int skew_program_run(const SkewProgram *program, char **argv);
/* Ends the one that runs, from whatever depth. */
G_NORETURN void skew_program_abandon(const GError *error);

SkewExchange *skew_program_get_exchange(void);
/* For work that cannot be spread over ranks. It fails on all but the first, whose outcome those
 * then wait for. */
gboolean skew_program_work_alone(GError **error);
