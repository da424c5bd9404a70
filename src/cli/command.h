/* The commands of skewscope-cli, and the steps that they share. */
#pragma once

#include "cli/part-options.h"
#include "cli/program.h"
#include "session/session.h"

SkewCommand skew_command_check, skew_command_sync, skew_command_analyze, skew_command_compare,
    skew_command_table, skew_command_render, skew_command_convert, skew_command_query,
    skew_command_metric, skew_command_recovery;

/* `entries` hold the command's own options; all texts are translated here. */
GOptionContext *skew_command_new_options(const char *operands, const char *summary,
                                         const char *epilogue, const GOptionEntry *entries);

/* Leaves the name and the operands in `arguments`, and fails unless there are that many of them. */
gboolean skew_command_parse(GOptionContext *context, GStrv *arguments, guint min_operands,
                            guint max_operands, GError **error);

typedef struct {
  /* What to read. */
  SkewUse use;
  gboolean is_lean;   /* see SkewImportOptions; only then is it spread over the program's ranks */
  const char *target; /* that it will be written to, or NULL */
  SkewPartOptions part;
  SkewPart fallback; /* its range of time is read if the trace does not fit otherwise */

  SkewSession *session;
} SkewInput;

/* Reads and pairs a trace, and prints its notices. `settings` say how, and may be NULL. */
gboolean skew_input_load(SkewInput *input, const char *path, const SkewSettings *settings,
                         GError **error);
/* The same, and corrects it for its target, which only `force` may replace. */
gboolean skew_input_load_corrected(SkewInput *input, const char *path, const SkewSettings *settings,
                                   SkewGapRule rule, gboolean force, GError **error);
/* For a command that writes a trace: fails unless the options name the whole. */
gboolean skew_input_require_whole(const SkewInput *input, GError **error);
/* These give the session its times after: by correcting it, or from a second file. */
gboolean skew_input_correct(SkewInput *input, const SkewSettings *settings, SkewGapRule rule,
                            GError **error);
gboolean skew_input_compare(SkewInput *input, const char *path, SkewGapRule rule, GError **error);
void skew_input_clear(SkewInput *input);

/* The options of a command that writes a trace. */
typedef struct {
  char *path;
  gboolean force;
} SkewOutput;

void skew_output_add_options(SkewOutput *output, GOptionContext *context);
/* Fails if none was named. */
gboolean skew_output_require(const SkewOutput *output, GError **error);
/* Fails now if writing would be refused later. */
gboolean skew_output_check(const SkewOutput *output, const SkewTrace *trace, GError **error);
/* Prints the writer's notices, and leaves them in `notices`. */
gboolean skew_output_write(const SkewOutput *output, const SkewSession *session,
                           SkewNotices *notices, GError **error);
void skew_output_clear(SkewOutput *output);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewInput, skew_input_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewOutput, skew_output_clear)
