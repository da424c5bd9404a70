/* The latest correction on disk of each trace, for as long as the program runs. Main thread only.
 */
#pragma once

#include "session/whole-run.h"

/* `file` is the trace's real path. */
void skew_whole_runs_add(const char *file, const SkewWholeRun *whole);
/* NULL if there is none. */
const SkewWholeRun *skew_whole_runs_find(const char *file);
