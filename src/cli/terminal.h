/* The command line's standard error: progress while it is a terminal, notices and errors. It also
 * turns an interrupt into cancelling, so that an export can clean up. */
#pragma once

#include "base/progress.h"
#include "model/notices.h"

/* A launcher hides the terminal, so with `logs_progress` any other stream gets a line now and then.
 */
void skew_terminal_start(gboolean logs_progress);
/* If a signal cancelled the work, dies of that signal. */
void skew_terminal_stop(void);

SkewProgress *skew_terminal_get_progress(void);
/* Takes the progress off the screen until the next stage begins. Call it before printing. */
void skew_terminal_clear(void);

void skew_terminal_print_notices(const SkewNotices *notices);
void skew_terminal_print_error(const char *program, const char *message);
