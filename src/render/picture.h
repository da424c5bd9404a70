/* Writes a timeline as a picture. Blocks, so the window calls it from a worker. */
#pragma once

#include "render/timeline.h"

/* `scale` is the picture's pixels for each of the timeline's. `path` must end in ".png", which also
 * keeps a slip from replacing a trace. The file appears whole or not at all. */
gboolean skew_picture_write_png(const SkewTimeline *timeline, int scale, const char *path,
                                SkewProgress *progress, GError **error);
