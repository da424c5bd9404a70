/* The size of a picture as users give it, and as it is laid out: in units of which the font has 12.
 * Plain values; any thread. */
#pragma once

#include <glib.h>

/* In those units. */
#define SKEW_PICTURE_MIN_WIDTH 280
#define SKEW_PICTURE_MIN_HEIGHT 160
#define SKEW_PICTURE_MAX_SIZE 8000

#define SKEW_PICTURE_MIN_FONT_SIZE 4
#define SKEW_PICTURE_MAX_FONT_SIZE 48
#define SKEW_PICTURE_MAX_SCALE 4
/* Of a PNG in millimetres or inches, at a scale of 1. */
#define SKEW_PICTURE_DPI 150

typedef enum {
  SKEW_IN_PIXELS, /* a PDF takes them for points */
  SKEW_IN_MILLIMETRES,
  SKEW_IN_INCHES,
  SKEW_N_LENGTH_UNITS
} SkewLengthUnit;

typedef struct {
  double width, height;
  SkewLengthUnit unit;
  double font_size; /* in pixels for those, and otherwise in points; 0 for the usual */
} SkewPictureSize;

/* "px", "mm" or "in". */
const char *skew_length_unit_get_symbol(SkewLengthUnit unit);
/* Points in one of them; a pixel counts as one. */
double skew_length_unit_get_points(SkewLengthUnit unit);
/* Reads "640", "85mm", "8,5 cm" or "3.3in". */
gboolean skew_length_parse(const char *text, double *length, SkewLengthUnit *unit, GError **error);

double skew_picture_size_get_font_size(SkewPictureSize size);
/* The length of one unit of the layout, in the size's own unit. */
double skew_picture_size_get_step(SkewPictureSize size);
/* A PNG's pixels for each of the size's own units. */
double skew_picture_size_get_resolution(SkewPictureSize size, double scale);

/* Fails if the text would not fit, or the picture be too large. */
gboolean skew_picture_size_check(SkewPictureSize size, GError **error);
