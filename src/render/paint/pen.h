/* What the layers of the timeline paint with. A pen belongs to one thread. */
#pragma once

#include "render/paint/palette.h"

#include <pango/pangocairo.h>

/* Zeroed, a figure has all that the window shows. */
typedef struct {
  gboolean captions, legend, marks, counters;
} SkewOmissions;

typedef struct {
  cairo_t *cr;
  PangoLayout *layout;
  const SkewPalette *palette;
  guint32 *region_pixels;       /* [region], or NULL; slices add up what they cover */
  const SkewColoring *coloring; /* may be NULL */
  double image_scale;           /* 0 unless it paints an image */
  SkewOmissions omits;          /* for legends to obey */
  gboolean owns_cr;
} SkewPen;

/* Borrows `cr`. `font_family` may be NULL. */
SkewPen skew_pen(cairo_t *cr, const SkewPalette *palette, const char *font_family);
/* One that paints nowhere, and measures text as it is on a surface, or on screen if that is NULL.
 */
SkewPen skew_pen_for_measuring(cairo_surface_t *like, const SkewPalette *palette,
                               const char *font_family);
void skew_pen_clear(SkewPen *pen);

/* Both take plain text on one line. The second shortens it to `max_width`, centres it on `y` and
 * returns its width. */
int skew_pen_measure(const SkewPen *pen, const char *text);
int skew_pen_write(const SkewPen *pen, const char *text, SkewColor color, double x, double y,
                   int max_width);
/* Writes on a patch of the background, to be read over anything. */
void skew_pen_write_tag(const SkewPen *pen, const char *text, SkewColor color, double x, double y);
void skew_pen_set_bold(const SkewPen *pen, gboolean bold);
void skew_pen_fill(const SkewPen *pen, SkewColor color, double x, double y, double width,
                   double height);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewPen, skew_pen_clear)
