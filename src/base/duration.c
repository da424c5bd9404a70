#include "base/duration.h"

#include "base/error.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *ascii, *shown;
  gint64 ns;
} Unit;

#define SECONDS 3 /* among the units */

static const Unit units[] = {
    {"ns", "ns", 1},
    {"us", "µs", 1000},
    {"ms", "ms", 1000000},
    {"s", "s", SKEW_NS_PER_SECOND},
    {"min", "min", 60 * SKEW_NS_PER_SECOND},
    {"h", "h", 3600 * SKEW_NS_PER_SECOND},
    {"d", "d", 86400 * SKEW_NS_PER_SECOND},
};

static gint64
rescale(gint64 value, guint64 factor, guint64 divisor, guint64 rounding)
{
  if (factor == divisor)
    return value;
  guint64 size = value < 0 ? -(guint64)value : (guint64)value;
  unsigned __int128 scaled = ((unsigned __int128)size * factor + rounding) / divisor;
  gint64 result = scaled > G_MAXINT64 ? G_MAXINT64 : (gint64)scaled;
  return value < 0 ? -result : result;
}

gint64
skew_ticks_to_ns(gint64 ticks, guint64 ticks_per_second)
{
  return rescale(ticks, SKEW_NS_PER_SECOND, ticks_per_second, ticks_per_second / 2);
}

gint64
skew_ns_to_ticks(gint64 ns, guint64 ticks_per_second)
{
  return rescale(ns, ticks_per_second, SKEW_NS_PER_SECOND, SKEW_NS_PER_SECOND / 2);
}

gint64
skew_ns_to_ticks_up(gint64 ns, guint64 ticks_per_second)
{
  return rescale(ns, ticks_per_second, SKEW_NS_PER_SECOND, SKEW_NS_PER_SECOND - 1);
}

/* Moves `*at` past the unit's name. */
static const Unit *
read_unit(const char **at)
{
  g_autofree char *name = g_strndup(*at, strcspn(*at, " 0123456789"));
  *at += strlen(name);
  /* Keyboards give either the micro sign or the Greek letter. */
  const char *plain = g_str_equal(name, "\u03bcs") ? "us" : name;
  for (guint i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_str_equal(plain, units[i].ascii) || g_str_equal(plain, units[i].shown))
      return &units[i];
  return NULL;
}

/* Adds a number with its unit to `*size`, and moves `*at` past both. NULL if either is missing. */
static const Unit *
read_term(const char **at, unsigned __int128 *size)
{
  enum {
    MAX_DIGITS = 22
  };
  unsigned __int128 digits = 0, divisor = 1;
  guint n_digits = 0;
  gboolean in_fraction = FALSE;
  for (; n_digits < MAX_DIGITS; ++*at) {
    if (g_ascii_isdigit(**at)) {
      digits = digits * 10 + (**at - '0');
      divisor *= in_fraction ? 10 : 1;
      n_digits++;
    } else if ((**at == '.' || **at == ',') && !in_fraction) {
      in_fraction = TRUE;
    } else {
      break;
    }
  }
  *at += strspn(*at, " ");

  const Unit *unit = !**at && digits == 0 && *size == 0 ? &units[0] : read_unit(at);
  if (!n_digits || !unit)
    return NULL;
  *at += strspn(*at, " ");
  *size += (digits * unit->ns + divisor / 2) / divisor;
  return unit;
}

gboolean
skew_duration_parse(const char *text, gint64 *ns, GError **error)
{
  /* Compatibility forms turn no-break spaces into plain ones. */
  g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_ALL_COMPOSE);
  const char *at = plain ? g_strstrip(plain) : "";

  gboolean negative = *at == '-' || g_str_has_prefix(at, "−");
  if (negative || *at == '+')
    at = g_utf8_next_char(at);

  unsigned __int128 size = 0;
  const Unit *unit = read_term(&at, &size);
  while (unit && *at) {
    const Unit *next = read_term(&at, &size);
    unit = next && next < unit ? next : NULL;
  }
  if (!unit)
    return skew_fail(
        error, SKEW_ERROR_BAD_VALUE,
        _("“%s” is not a duration. Give a number and a unit, such as 10ns, 1.5us or 2ms."), text);
  if (size > G_MAXINT64 / 4)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("The duration “%s” is too long."), text);
  *ns = negative ? -(gint64)size : (gint64)size;
  return TRUE;
}

SkewUnit
skew_duration_choose_unit(gint64 ns)
{
  guint index = 0;
  /* A value that would round up to the next unit takes that unit. */
  while (index < SECONDS && fabs((double)ns) >= units[index + 1].ns * 0.9995)
    index++;
  return (SkewUnit){units[index].shown, units[index].ns};
}

char *
skew_duration_dup_in_unit(gint64 ns, SkewUnit unit)
{
  double size = fabs((double)ns) / (double)unit.ns;
  const char *sign = ns < 0 ? "−" : "";

  if (ns == 0)
    return g_strdup("0");
  if (size < 0.0005)
    return g_strdup_printf("%s%s%.3f %s", ns < 0 ? ">" : "<", sign, 0.001, unit.symbol);
  int decimals = unit.ns == 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
  return g_strdup_printf("%s%.*f %s", sign, decimals, size, unit.symbol);
}

char *
skew_duration_dup_text(gint64 ns)
{
  double size = fabs((double)ns);
  if (size < 99.95 * SKEW_NS_PER_SECOND)
    return skew_duration_dup_in_unit(ns, skew_duration_choose_unit(ns));

  /* Whole numbers of two neighbouring units, as fractions of minutes are hard to read. */
  const Unit *small = &units[SECONDS];
  while (small + 2 < units + G_N_ELEMENTS(units) &&
         size >= (double)small[2].ns - (double)small->ns / 2)
    small++;
  gint64 count = llround(size / (double)small->ns), per_large = small[1].ns / small->ns;
  GString *text = g_string_new(ns < 0 ? "−" : "");
  g_string_append_printf(text, "%" G_GINT64_FORMAT " %s", count / per_large, small[1].shown);
  if (count % per_large)
    g_string_append_printf(text, " %" G_GINT64_FORMAT " %s", count % per_large, small->shown);
  return g_string_free(text, FALSE);
}

char *
skew_duration_dup_exact(gint64 ns)
{
  if (ns == 0)
    return g_strdup("0");

  guint64 size = ns < 0 ? -(guint64)ns : (guint64)ns;
  guint index = 0;
  while (units[index].ns < SKEW_NS_PER_SECOND && size >= (guint64)units[index + 1].ns)
    index++;

  GString *text = g_string_new(ns < 0 ? "-" : "");
  g_string_append_printf(text, "%" G_GUINT64_FORMAT, size / units[index].ns);
  if (size % units[index].ns) {
    g_string_append_printf(text, ".%0*" G_GUINT64_FORMAT, 3 * (int)index, size % units[index].ns);
    while (text->str[text->len - 1] == '0')
      g_string_truncate(text, text->len - 1);
  }
  return g_string_free(g_string_append(text, units[index].ascii), FALSE);
}

char *
skew_duration_dup_signed_text(gint64 ns)
{
  g_autofree char *text = skew_duration_dup_text(ns);
  return g_strconcat(ns > 0 ? "+" : "", text, NULL);
}
