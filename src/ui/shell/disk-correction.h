/* Corrects the whole of a trace that the window cannot hold, into a file, and then asks which part
 * of the two to show. Main thread only. */
#pragma once

#include "ui/shell/window.h"

/* For the trace that was last asked about, with the window's settings. It replaces `target`. */
void skew_disk_correction_start(SkewWindow *window, const char *target);
