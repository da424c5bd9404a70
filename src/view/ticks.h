/* The ticks of a time axis. Their labels are exact at any zoom: where they would need many digits,
 * they count from a round base that is written once. Any thread. */
#pragma once

#include "view/range.h"

/* All in nanoseconds from the timing's start; 128 bits hold any number of slow ticks. */
typedef struct {
  __int128 first, step; /* the ticks in view are first + i * step */
  __int128 base;
  guint n_ticks;
  SkewRange range;
  guint64 ticks_per_second;
  int width;
} SkewRuler;

SkewRuler skew_ruler(SkewRange range, guint64 ticks_per_second, int width);
/* The same, with closer ticks where it is so narrow that it might have only one. */
SkewRuler skew_ruler_with_scale(SkewRange range, guint64 ticks_per_second, int width);
double skew_ruler_get_x(const SkewRuler *ruler, guint tick);
/* The tick's distance from the base, such as "12.5 ms". */
char *skew_ruler_dup_label(const SkewRuler *ruler, guint tick);

/* For any linear axis: a multiple of `step` from 0 to `largest`, all of which get one unit. */
char *skew_tick_dup_label(__int128 ns, __int128 largest, __int128 step);

/* A moment, to the nanosecond: "12.500301 ms", or from a minute on, "30 d 01:02:03.5". */
char *skew_ruler_dup_time(__int128 ns);

/* For a piece between breaks: its first tick lies near its start and tells the time in full, and
 * the others count from that. */
SkewRuler skew_ruler_of_piece(SkewRange range, guint64 ticks_per_second, int width);
