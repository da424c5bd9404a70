/* Gives each trace a window. A trace is read under the window that asked, which shows the progress
 * and any failure; only then does it get that window, if it is empty, or a new one. A trace that is
 * open already has its window presented. One that does not fit in memory leads to the choice of a
 * part, and another part of a trace replaces the one in the window that asked. Main thread only. */
#pragma once

#include "ui/shell/window.h"

/* One after another, up to the first that fails or is cancelled. `paths` ends in NULL. */
void skew_open_traces(SkewWindow *window, const char *const *paths);
/* `second`, unless it is NULL, becomes the "after" of `path`. */
void skew_open_part(SkewWindow *window, const char *path, const SkewPart *part, const char *second);
/* In this window if it is empty or has that trace, and otherwise in a new one. */
void skew_follow_trace(SkewWindow *window, const char *path);
/* Lets the user choose a part to open, starting from `part`. */
void skew_ask_for_part(SkewWindow *window, const char *path, const SkewPart *part);

void skew_accept_dropped_traces(SkewWindow *window);

/* The file's path, or its URI for an error message to name. */
char *skew_dup_file_location(GFile *file);

/* The window's data: the real path of the trace that "win.correct-on-disk" is for. */
#define SKEW_WHOLE_FILE_KEY "skew-disk-correction-file"
