/* A view of a chosen size, and the files that it becomes. A picture owns all that it shows, so it
 * may go to another thread. Writing blocks, so the window does it in a worker. */
#pragma once

#include "render/charts/chart.h"
#include "render/charts/readout.h"
#include "render/clocks/clock-sheet.h"
#include "render/io/io-sheet.h"
#include "render/net/net-sheet.h"
#include "render/picture-size.h"
#include "render/timeline/figure.h"

typedef struct {
  SkewPictureSize size;
  const SkewPalette *palette;
  SkewOmissions omits;
} SkewPictureStyle;

typedef struct SkewPicture SkewPicture;

SkewPicture *skew_picture_new_timeline(const SkewTimeline *timeline, SkewPictureStyle style);

SkewPicture *skew_picture_new_clocks(const SkewClockSheet *sheet, SkewPictureStyle style);
/* Side by side, or one above the other; the first alone if there is room for neither. `second` and
 * `font_family` may be NULL. */
SkewPicture *skew_picture_new_charts(const SkewChart *first, const SkewChart *second,
                                     const char *font_family, SkewPictureStyle style);
/* Under a line with the metric's name. The view's titles must never be freed. */
SkewPicture *skew_picture_new_readout(const SkewReadoutView *view, SkewPictureStyle style);
SkewPicture *skew_picture_new_io(const SkewIoSheet *sheet, const char *font_family,
                                 SkewPictureStyle style);
SkewPicture *skew_picture_new_net(const SkewNetSheet *sheet, SkewPictureStyle style);
void skew_picture_free(SkewPicture *picture);

/* A last line, among its captions, that says what it covers; see analysis/table/scope-text.h. The
 * timeline and the clocks see to that themselves, and a picture of a part always says so. */
void skew_picture_set_coverage(SkewPicture *picture, const char *text);

/* "png", "svg" or "pdf", by the end of `path`. Refusing any other also keeps a slip from replacing
 * a trace. */
const char *skew_picture_get_format(const char *path, GError **error);

/* The contents of a file. `scale` multiplies a PNG's pixels. */
GBytes *skew_picture_encode(const SkewPicture *picture, const char *format, double scale,
                            GError **error);

/* The file appears whole or not at all. */
gboolean skew_picture_write(const SkewPicture *picture, int scale, const char *path,
                            SkewProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewPicture, skew_picture_free)
