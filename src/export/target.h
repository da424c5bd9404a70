/* Decides what an export may replace. */
#pragma once

#include "model/trace.h"

/* The files and folders that exist under the name of the trace `path`, its anchor first; in a
 * folder, the namesakes of the source's inputs. Fails if the source is among them or they are not a
 * trace's, and without `force` if there are any. */
GPtrArray *skew_target_list_replaced(const SkewTrace *source, const char *path, gboolean is_folder,
                                     gboolean force, GError **error);
