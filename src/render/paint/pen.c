#include "render/paint/pen.h"

#include "render/paint/lettering.h"

#include <math.h>

enum {
  FONT_PIXELS = 12,
  MAX_CHARACTERS = 300,
  /* A shortened text takes one of few widths, so that it is seldom shaped again. */
  WIDTH_STEP = 6,
};

SkewPen
skew_pen(cairo_t *cr, const SkewPalette *palette, const char *font_family)
{
  PangoLayout *layout = pango_cairo_create_layout(cr);
  PangoFontDescription *font = pango_font_description_new();
  pango_font_description_set_family(font, font_family ? font_family : "Sans");
  pango_font_description_set_absolute_size(font, FONT_PIXELS * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_font_description_free(font);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);

  /* Subpixel smoothing would leave coloured fringes in an exported picture. */
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  g_auto(SkewBrush) brush = skew_brush(cr);
  /* Letters on whole pixels are crisp on a screen, and unevenly spaced in print. */
  if (!brush.pixels || brush.scale != 1) {
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
  }
  pango_cairo_context_set_font_options(pango_layout_get_context(layout), options);
  cairo_font_options_destroy(options);
  return (SkewPen){cr, layout, palette, .image_scale = brush.pixels ? brush.scale : 0};
}

SkewPen
skew_pen_for_measuring(cairo_surface_t *like, const SkewPalette *palette, const char *font_family)
{
  cairo_surface_t *nothing = like ? cairo_surface_create_similar(like, CAIRO_CONTENT_COLOR, 1, 1)
                                  : cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  SkewPen pen = skew_pen(cairo_create(nothing), palette, font_family);

  cairo_surface_destroy(nothing);
  pen.owns_cr = TRUE;
  return pen;
}

void
skew_pen_clear(SkewPen *pen)
{
  if (pen->owns_cr)
    g_clear_pointer(&pen->cr, cairo_destroy);
  g_clear_object(&pen->layout);
}

/* Shaping costs by the character, and a C++ name can run to pages that no lane could show. */
static int
get_length(const char *text)
{
  const char *end = text;
  for (int characters = 0; *end && characters < MAX_CHARACTERS; characters++)
    end = g_utf8_next_char(end);
  return (int)(end - text);
}

/* For an image it gives the lettering. Otherwise the text is in the pen's layout. */
static SkewLettering *
shape(const SkewPen *pen, const char *text, int max_width, int *width, int *height)
{
  int length = get_length(text);
  if (pen->image_scale == 0) {
    pango_layout_set_width(pen->layout, max_width < 0 ? -1 : max_width * PANGO_SCALE);
    pango_layout_set_text(pen->layout, text, length);
    pango_layout_get_pixel_size(pen->layout, width, height);
    return NULL;
  }
  SkewLettering *lettering = skew_lettering_find(pen->layout, pen->image_scale, text, length, -1);
  skew_lettering_get_size(lettering, width, height);
  if (max_width >= 0 && *width > max_width) {
    lettering = skew_lettering_find(pen->layout, pen->image_scale, text, length,
                                    max_width - max_width % WIDTH_STEP);
    skew_lettering_get_size(lettering, width, height);
  }
  return lettering;
}

int
skew_pen_measure(const SkewPen *pen, const char *text)
{
  int width, height;
  shape(pen, text, -1, &width, &height);
  return width;
}

int
skew_pen_write(const SkewPen *pen, const char *text, SkewColor color, double x, double y,
               int max_width)
{
  if (max_width <= 0)
    return 0;
  int width, height;
  SkewLettering *lettering = shape(pen, text, max_width, &width, &height);
  if (width > max_width)
    return 0;
  x = round(x);
  y = round(y - height / 2.0);
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  if (lettering && brush.pixels) {
    skew_lettering_paint(lettering, &brush, color, x, y);
  } else {
    skew_brush_clear(&brush);
    skew_color_use(pen->cr, color, 1);
    cairo_move_to(pen->cr, x, y);
    pango_cairo_show_layout(pen->cr,
                            lettering ? skew_lettering_get_layout(lettering) : pen->layout);
    cairo_new_path(pen->cr);
  }
  return width;
}

void
skew_pen_write_tag(const SkewPen *pen, const char *text, SkewColor color, double x, double y)
{
  const double radius = FONT_PIXELS * 2 / 3.0;
  int width = skew_pen_measure(pen, text);
  cairo_new_sub_path(pen->cr);
  cairo_arc(pen->cr, x + 2, y, radius, G_PI_2, -G_PI_2);
  cairo_arc(pen->cr, x + width - 2, y, radius, -G_PI_2, G_PI_2);
  skew_color_use(pen->cr, pen->palette->background, 0.88);
  cairo_fill(pen->cr);
  skew_pen_write(pen, text, color, x, y, width + 1);
}

void
skew_pen_set_bold(const SkewPen *pen, gboolean bold)
{
  PangoFontDescription *font =
      pango_font_description_copy(pango_layout_get_font_description(pen->layout));
  pango_font_description_set_weight(font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description(pen->layout, font);
  pango_font_description_free(font);
}

void
skew_pen_fill(const SkewPen *pen, SkewColor color, double x, double y, double width, double height)
{
  skew_color_use(pen->cr, color, 1);
  cairo_rectangle(pen->cr, x, y, width, height);
  cairo_fill(pen->cr);
}
