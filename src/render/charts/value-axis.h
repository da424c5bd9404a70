/* A vertical axis of nanoseconds. Its labels count from a round base, so that microseconds stay
 * readable on a clock that is days off. Any thread. */
#pragma once

#include "render/paint/pen.h"

/* The width of the labels. */
#define SKEW_VALUE_AXIS_WIDTH 66

typedef struct {
  gint64 base, step;
  double low, high; /* from the base */
  int top, bottom;  /* the y of `high` and of `low` */
} SkewValueAxis;

/* `a - b`, which may not fit 64 bits. */
static inline double
skew_value_subtract(gint64 a, gint64 b)
{
  return (double)((__int128)a - b);
}

/* Shows at least the values from `origin + low` to `origin + high`. */
SkewValueAxis skew_value_axis(gint64 origin, double low, double high, int top, int bottom);

/* May lie far outside what Cairo can draw. */
double skew_value_axis_get_y(const SkewValueAxis *axis, gint64 ns);

/* "0 = +3.101 ms", to the last digit; NULL if the labels count from zero. */
char *skew_value_axis_dup_base_text(const SkewValueAxis *axis);

/* That of `tick` steps from the base. All labels of an axis have one unit. */
char *skew_value_axis_dup_label(const SkewValueAxis *axis, gint64 tick);

/* Paints lines from x = 0 to `width`, and their labels right of that. */
void skew_value_axis_paint(const SkewValueAxis *axis, const SkewPen *pen, int width);
