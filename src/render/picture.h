/* Writes what is painted as a picture. Blocks, so the window calls it from a worker. */
#pragma once

#include "render/clock-sheet.h"
#include "render/timeline.h"

/* Anything that can be painted. It borrows `subject`. */
typedef struct {
  void (*paint)(gconstpointer subject, cairo_t *cr);
  gconstpointer subject;
  int width, height;
} SkewPicture;

SkewPicture skew_picture_of_timeline(const SkewTimeline *timeline);
SkewPicture skew_picture_of_clocks(const SkewClockSheet *sheet);

/* `scale` is the file's pixels for each of the picture's. `path` must end in ".png", which also
 * keeps a slip from replacing a trace. The file appears whole or not at all. */
gboolean skew_picture_write_png(const SkewPicture *picture, int scale, const char *path,
                                SkewProgress *progress, GError **error);
