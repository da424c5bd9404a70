#include "render/charts/value-axis.h"

#include "base/duration.h"
#include "view/ticks.h"

#include <math.h>

#define MIN_SPAN_NS 10.0
/* A century; it keeps every tick within 64 bits. */
#define MAX_VALUE_NS 3.2e18

enum {
  MIN_TICK_SPACING = 17,
  LABEL_HEIGHT = 14,
  LABEL_MARGIN = 4,
  MAX_TICKS = 8,
  /* Up to this far from zero, labels of three digits are exact. */
  MAX_STEPS_WITHOUT_BASE = 20,
};

static gint64
choose_step(double least)
{
  static const gint64 clock_units[] = {86400 * SKEW_NS_PER_SECOND, 3600 * SKEW_NS_PER_SECOND,
                                       60 * SKEW_NS_PER_SECOND};
  gint64 unit = 1;
  for (guint i = 0; i < G_N_ELEMENTS(clock_units) && unit == 1; i++)
    if (least > (double)clock_units[i] / 2)
      unit = clock_units[i];
  least = MIN(least, MAX_VALUE_NS / 4);
  while (5.0 * (double)unit < least)
    unit *= 10;
  return (double)unit >= least ? unit : 2.0 * (double)unit >= least ? 2 * unit : 5 * unit;
}

static SkewValueAxis
divide(gint64 origin, double low, double high, gint64 step)
{
  __int128 centre = (__int128)origin + (gint64)CLAMP(0, low, high);
  __int128 steps = (centre + (centre < 0 ? -step : step) / 2) / step;
  gint64 base = ABS(steps) > MAX_STEPS_WITHOUT_BASE
                    ? (gint64)CLAMP(steps * step, -G_MAXINT64, G_MAXINT64)
                    : 0;
  double shift = skew_value_subtract(origin, base);
  return (SkewValueAxis){base, step, low + shift, high + shift};
}

static gint64
get_first_tick(const SkewValueAxis *axis)
{
  return (gint64)ceil(axis->low / (double)axis->step);
}

static gint64
get_last_tick(const SkewValueAxis *axis)
{
  return (gint64)floor(axis->high / (double)axis->step);
}

SkewValueAxis
skew_value_axis(gint64 origin, double low, double high, int top, int bottom)
{
  low = CLAMP(low, -MAX_VALUE_NS, MAX_VALUE_NS);
  high = CLAMP(high, low, MAX_VALUE_NS);
  double padding = MAX((high - low) * 0.08, (MIN_SPAN_NS - (high - low)) / 2);
  low -= padding;
  high += padding;

  int height = MAX(bottom - top, 1);
  double least = (high - low) / MIN((double)height / MIN_TICK_SPACING, MAX_TICKS);
  SkewValueAxis axis = divide(origin, low, high, choose_step(least));
  /* One label alone gives no scale. */
  if (get_first_tick(&axis) >= get_last_tick(&axis))
    axis = divide(origin, low, high, choose_step((double)axis.step / 3));
  axis.top = top;
  axis.bottom = top + height;
  return axis;
}

static double
get_offset_y(const SkewValueAxis *axis, double from_base)
{
  return axis->bottom -
         (from_base - axis->low) / (axis->high - axis->low) * (axis->bottom - axis->top);
}

double
skew_value_axis_get_y(const SkewValueAxis *axis, gint64 ns)
{
  return get_offset_y(axis, skew_value_subtract(ns, axis->base));
}

char *
skew_value_axis_dup_base_text(const SkewValueAxis *axis)
{
  if (axis->base == 0)
    return NULL;
  g_autofree char *size = skew_ruler_dup_time(ABS(axis->base));
  return g_strdup_printf("0 = %s%s", axis->base < 0 ? "−" : "+", size);
}

char *
skew_value_axis_dup_label(const SkewValueAxis *axis, gint64 tick)
{
  if (tick == 0)
    return g_strdup("0");
  gint64 furthest = MAX(ABS(get_first_tick(axis)), ABS(get_last_tick(axis)));
  g_autofree char *size = skew_tick_dup_label((__int128)ABS(tick) * axis->step,
                                              (__int128)furthest * axis->step, axis->step);
  return g_strconcat(tick < 0 ? "−" : "+", size, NULL);
}

void
skew_value_axis_paint(const SkewValueAxis *axis, const SkewPen *pen, int width)
{
  gint64 first = get_first_tick(axis), last = get_last_tick(axis);
  gboolean crowded = get_offset_y(axis, 0) - get_offset_y(axis, (double)axis->step) < LABEL_HEIGHT;
  for (gint64 tick = first; tick <= last; tick++) {
    double y = floor(get_offset_y(axis, (double)tick * (double)axis->step));
    g_autofree char *label = skew_value_axis_dup_label(axis, tick);
    skew_pen_fill(pen, tick == 0 && axis->base == 0 ? pen->palette->dim_text : pen->palette->rule,
                  0, y, width, 1);
    if (!crowded || tick == first || tick == last)
      skew_pen_write(pen, label, pen->palette->dim_text, width + LABEL_MARGIN, y,
                     SKEW_VALUE_AXIS_WIDTH - LABEL_MARGIN);
  }
}
