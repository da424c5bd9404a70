/* Writes a corrected trace, a table or a picture in a worker, and tells the user how it went. What
 * is written is what there was at the call, whatever changes after it. Main thread only. */
#pragma once

#include "render/picture.h"
#include "ui/document.h"

#include <adwaita.h>

/* Results appear in `toasts` or in a dialog over its window, which must abandon `jobs` as it goes.
 */
void skew_exports_write_trace(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewVersion *corrected,
                              const char *path, gboolean replace);
void skew_exports_write_table(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewTable *table,
                              const char *path);
/* These two take the picture. */
void skew_exports_write_picture(SkewJobs *jobs, AdwToastOverlay *toasts, SkewPicture *picture,
                                int scale, const char *path);
void skew_exports_copy_picture(SkewJobs *jobs, AdwToastOverlay *toasts, SkewPicture *picture,
                               int scale);
