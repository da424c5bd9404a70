/* Writes a corrected trace, a table or a picture in a worker, and tells the user how it went. What
 * is written is what there was at the call, whatever changes after it. Main thread only. */
#pragma once

#include "render/picture.h"
#include "ui/state/document.h"
#include "ui/widgets/toast.h"

#include <adwaita.h>

/* Results appear in `toast` or in a dialog over its window, which must abandon `jobs` as it goes.
 */
void skew_exports_write_trace(SkewJobs *jobs, SkewToast *toast, const SkewVersion *corrected,
                              const char *path, gboolean replace);
void skew_exports_write_table(SkewJobs *jobs, SkewToast *toast, const SkewTable *table,
                              const char *path);
/* These two take the picture. */
void skew_exports_write_picture(SkewJobs *jobs, SkewToast *toast, SkewPicture *picture, int scale,
                                const char *path);
void skew_exports_copy_picture(SkewJobs *jobs, SkewToast *toast, SkewPicture *picture, int scale);
void skew_exports_write_session(SkewJobs *jobs, SkewToast *toast, const char *text,
                                const char *path);

/* Those of the last export that had any. */
void skew_exports_show_notices(GtkWindow *window);
