/* Writes a corrected trace or a picture in a worker, and tells the user how it went. What is
 * written is what there was at the call, whatever changes after it. Main thread only. */
#pragma once

#include "render/picture.h"
#include "ui/document.h"

#include <adwaita.h>

/* Results appear in `toasts` or in a dialog over its window, which must abandon `jobs` as it goes.
 */
void skew_exports_write_trace(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewVersion *corrected,
                              const char *path, gboolean replace);
void skew_exports_write_picture(SkewJobs *jobs, AdwToastOverlay *toasts,
                                const SkewTimeline *timeline, const char *path);
/* `correction` owns the sheet's clocks. */
void skew_exports_write_clocks(SkewJobs *jobs, AdwToastOverlay *toasts, const SkewClockSheet *sheet,
                               const SkewCorrection *correction, const char *path);
