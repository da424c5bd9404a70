#include "render/picture-size.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FONT_UNITS 12.0
#define POINTS_PER_INCH 72.0
/* As the captions of most journals have it. */
#define PRINTED_FONT_SIZE 8

static const struct {
  const char *symbol;
  double points;
} units[SKEW_N_LENGTH_UNITS] = {{"px", 1}, {"mm", POINTS_PER_INCH / 25.4}, {"in", POINTS_PER_INCH}};

const char *
skew_length_unit_get_symbol(SkewLengthUnit unit)
{
  return units[unit].symbol;
}

double
skew_length_unit_get_points(SkewLengthUnit unit)
{
  return units[unit].points;
}

gboolean
skew_length_parse(const char *text, double *length, SkewLengthUnit *unit, GError **error)
{
  g_autofree char *plain = g_strdelimit(g_ascii_strdown(text, -1), ",", '.');
  char *symbol;

  *length = g_ascii_strtod(plain, &symbol);
  gboolean is_number = symbol != plain && isfinite(*length),
           is_in_cm = g_str_equal(g_strstrip(symbol), "cm");

  *length *= is_in_cm ? 10 : 1;
  for (*unit = 0; is_number && *unit < SKEW_N_LENGTH_UNITS; (*unit)++)
    if (!*symbol || g_str_equal(is_in_cm ? "mm" : symbol, units[*unit].symbol))
      return TRUE;
  return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                   _("“%s” is not a length. Give pixels or a unit, as in 640, 85mm or 3.3in."),
                   text);
}

double
skew_picture_size_get_font_size(SkewPictureSize size)
{
  return size.font_size != 0           ? size.font_size
         : size.unit == SKEW_IN_PIXELS ? FONT_UNITS
                                       : PRINTED_FONT_SIZE;
}

double
skew_picture_size_get_step(SkewPictureSize size)
{
  return skew_picture_size_get_font_size(size) / FONT_UNITS / units[size.unit].points;
}

double
skew_picture_size_get_resolution(SkewPictureSize size, double scale)
{
  return size.unit == SKEW_IN_PIXELS
             ? scale
             : scale * SKEW_PICTURE_DPI * units[size.unit].points / POINTS_PER_INCH;
}

/* `format` takes the font size, the two limits and their unit. */
static gboolean
check_length(SkewPictureSize size, double length, int least, const char *format, GError **error)
{
  double step = skew_picture_size_get_step(size), grain = size.unit == SKEW_IN_INCHES ? 0.01 : 1;

  return (length >= least * step && length <= SKEW_PICTURE_MAX_SIZE * step) ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE, format, skew_picture_size_get_font_size(size),
                   ceil(least * step / grain) * grain,
                   floor(SKEW_PICTURE_MAX_SIZE * step / grain) * grain, units[size.unit].symbol);
}

gboolean
skew_picture_size_check(SkewPictureSize size, GError **error)
{
  double font_size = skew_picture_size_get_font_size(size);

  if (!(font_size >= SKEW_PICTURE_MIN_FONT_SIZE && font_size <= SKEW_PICTURE_MAX_FONT_SIZE))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("The font size must be from %d to %d."),
                     SKEW_PICTURE_MIN_FONT_SIZE, SKEW_PICTURE_MAX_FONT_SIZE);
  return check_length(size, size.width, SKEW_PICTURE_MIN_WIDTH,
                      _("At a font size of %g, the width must be from %g to %g %s."), error) &&
         check_length(size, size.height, SKEW_PICTURE_MIN_HEIGHT,
                      _("At a font size of %g, the height must be from %g to %g %s."), error);
}
