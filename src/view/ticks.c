#include "view/ticks.h"

#include "base/duration.h"

#include <langinfo.h>

#define SECOND SKEW_NS_PER_SECOND
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

enum {
  MIN_TICK_SPACING = 88,
  /* Labels count from a base once they are this many steps from the start. */
  MAX_STEPS_WITHOUT_BASE = 10000,
  MIN_STEPS_BETWEEN_BASES = 20,
};

static const SkewUnit units[] = {
    {"ns", 1},       {"µs", 1000}, {"ms", 1000000}, {"s", SECOND},
    {"min", MINUTE}, {"h", HOUR},  {"d", DAY},
};

/* The least of 1, 2, 5, 10, 20, … units that is at least `least`. */
static __int128
round_up_decimal(__int128 least, __int128 unit)
{
  for (;; unit *= 10) {
    if (unit >= least)
      return unit;
    if (2 * unit >= least)
      return 2 * unit;
    if (5 * unit >= least)
      return 5 * unit;
  }
}

static __int128
choose_step(__int128 least)
{
  static const gint64 clock_steps[] = {30 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                       30 * MINUTE, HOUR,   2 * HOUR,   6 * HOUR,   12 * HOUR};
  if (least <= 20 * SECOND)
    return round_up_decimal(least, 1);
  for (guint i = 0; i < G_N_ELEMENTS(clock_steps); i++)
    if (clock_steps[i] >= least)
      return clock_steps[i];
  return round_up_decimal(least, DAY);
}

static __int128
choose_base(__int128 first, __int128 step)
{
  if (first / step < MAX_STEPS_WITHOUT_BASE)
    return 0;
  for (guint i = 0; i < G_N_ELEMENTS(units); i++)
    if (units[i].ns >= MIN_STEPS_BETWEEN_BASES * step && units[i].ns % step == 0)
      return first - first % units[i].ns;
  __int128 period = round_up_decimal(MIN_STEPS_BETWEEN_BASES * step, DAY) * 10;
  return first - first % period;
}

static __int128
divide_up(__int128 dividend, __int128 divisor)
{
  return (dividend + divisor - 1) / divisor;
}

static SkewRuler
divide(SkewRange range, guint64 ticks_per_second, int width, int spacing)
{
  SkewRuler ruler = {.range = range, .ticks_per_second = ticks_per_second, .width = MAX(width, 1)};
  __int128 length = (__int128)skew_range_get_length(range) * SECOND;
  ruler.step = choose_step(divide_up(length * spacing, (__int128)ticks_per_second * ruler.width));

  /* The margin before the timing's start has no ticks. */
  __int128 from = divide_up((__int128)MAX(range.from, 0) * SECOND, ticks_per_second);
  __int128 to = (__int128)range.to * SECOND / ticks_per_second;
  ruler.first = divide_up(from, ruler.step) * ruler.step;
  if (range.to >= 0 && ruler.first <= to)
    ruler.n_ticks = (guint)((to - ruler.first) / ruler.step) + 1;
  ruler.base = choose_base(ruler.first, ruler.step);
  return ruler;
}

SkewRuler
skew_ruler(SkewRange range, guint64 ticks_per_second, int width)
{
  return divide(range, ticks_per_second, width, MIN_TICK_SPACING);
}

SkewRuler
skew_ruler_with_scale(SkewRange range, guint64 ticks_per_second, int width)
{
  return divide(range, ticks_per_second, width,
                CLAMP(width / 5, MIN_TICK_SPACING * 2 / 3, MIN_TICK_SPACING));
}

double
skew_ruler_get_x(const SkewRuler *ruler, guint tick)
{
  __int128 ns = ruler->first + tick * ruler->step;
  __int128 offset = ns * ruler->ticks_per_second - (__int128)ruler->range.from * SECOND;
  return (double)offset / SECOND * ruler->width / (double)skew_range_get_length(ruler->range);
}

/* Appends the decimals of `ns` in `unit`: as many as it needs, and those that `step` needs. */
static void
append_decimals(GString *text, __int128 ns, gint64 unit, __int128 step)
{
  if (ns % unit != 0 || step % unit != 0)
    g_string_append(text, nl_langinfo(RADIXCHAR));
  while (ns % unit != 0 || step % unit != 0) {
    unit /= 10;
    g_string_append_c(text, (char)('0' + ns / unit % 10));
  }
}

static char *
dup_in_unit(__int128 ns, const SkewUnit *unit, __int128 step)
{
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%" G_GINT64_FORMAT, (gint64)(ns / unit->ns));
  append_decimals(text, ns, unit->ns, step);
  g_string_append_printf(text, " %s", unit->symbol);
  return g_string_free(text, FALSE);
}

/* The largest unit that `ns` fills. Those above a second have no decimals, so `step` must too. */
static const SkewUnit *
choose_unit(__int128 ns, __int128 step)
{
  const SkewUnit *unit = &units[G_N_ELEMENTS(units) - 1];
  while (unit > units && unit->ns > (unit->ns > SECOND ? step : MAX(ns, step)))
    unit--;
  return unit;
}

char *
skew_tick_dup_label(__int128 ns, __int128 largest, __int128 step)
{
  return dup_in_unit(ns, choose_unit(largest, step), step);
}

char *
skew_ruler_dup_label(const SkewRuler *ruler, guint tick)
{
  __int128 first = ruler->first - ruler->base, largest = first + (ruler->n_ticks - 1) * ruler->step;
  /* The base's unit serves too, as long as three decimals do. */
  if (choose_unit(ruler->base, 0)->ns <= 1000 * ruler->step)
    largest = MAX(largest, ruler->base);
  return skew_tick_dup_label(first + tick * ruler->step, largest, ruler->step);
}

char *
skew_ruler_dup_time(__int128 ns)
{
  if (ns < MINUTE)
    return dup_in_unit(ns, choose_unit(ns, 0), 0);

  GString *text = g_string_new(NULL);
  if (ns >= DAY)
    g_string_printf(text, "%" G_GINT64_FORMAT " d ", (gint64)(ns / DAY));
  g_string_append_printf(text, "%02d:%02d:%02d", (int)(ns / HOUR % 24), (int)(ns / MINUTE % 60),
                         (int)(ns / SECOND % 60));
  append_decimals(text, ns, SECOND, 0);
  return g_string_free(text, FALSE);
}

/* The roundest time near the piece's start, so that its full label is short and has room. */
static __int128
choose_origin(const SkewRuler *ruler)
{
  __int128 from = divide_up((__int128)MAX(ruler->range.from, 0) * SECOND, ruler->ticks_per_second);
  __int128 step = round_up_decimal(MAX(ruler->step / 10, 1), 1);
  return divide_up(from, step) * step;
}

SkewRuler
skew_ruler_of_piece(SkewRange range, guint64 ticks_per_second, int width)
{
  SkewRuler ruler = skew_ruler(range, ticks_per_second, width);
  __int128 to = (__int128)range.to * SECOND / ticks_per_second;
  ruler.base = ruler.first = choose_origin(&ruler);
  ruler.n_ticks = ruler.first <= to ? (guint)((to - ruler.first) / ruler.step) + 1 : 0;
  return ruler;
}
