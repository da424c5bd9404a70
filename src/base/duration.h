/* Ticks, nanoseconds and the way people read and type them. Thread-safe. */
#pragma once

#include <glib.h>

#define SKEW_NS_PER_SECOND G_GINT64_CONSTANT(1000000000)

/* Both round to the nearest, use 128 bits in between and saturate. */
gint64 skew_ticks_to_ns(gint64 ticks, guint64 ticks_per_second);
gint64 skew_ns_to_ticks(gint64 ns, guint64 ticks_per_second);

/* The fewest ticks that last at least `ns`, for minimums. */
gint64 skew_ns_to_ticks_up(gint64 ns, guint64 ticks_per_second);

/* Reads "10ns", "1.5us", "1,5 µs", "-2 ms", "3s", "12 min 30 s", "1h", "11d" or "0", in any locale.
 */
gboolean skew_duration_parse(const char *text, gint64 *ns, GError **error);

/* For reading: three digits and a unit, as in "3.14 ms" or "94.2 s", and from 100 s on "12 min 30
 * s" or "11 d". Follows the locale. */
char *skew_duration_dup_text(gint64 ns);
/* "+3.10 ms". */
char *skew_duration_dup_signed_text(gint64 ns);

typedef struct {
  const char *symbol;
  gint64 ns;
} SkewUnit;

/* For figures that are read together: the largest unit up to a second that `ns` fills, and any
 * length in that unit, as in "94.2 s", "0.051 s" or "<0.001 s". */
SkewUnit skew_duration_choose_unit(gint64 ns);
char *skew_duration_dup_in_unit(gint64 ns, SkewUnit unit);

/* For command lines and files: exact, ASCII, and read back by skew_duration_parse(). */
char *skew_duration_dup_exact(gint64 ns);
