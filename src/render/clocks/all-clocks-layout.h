/* Where the lines and labels of the chart of all clocks lie. Any thread.
 *
 * Clocks that are so far off that they would flatten all others leave the scale, for a strip along
 * the top or the bottom. With more clocks than rows of labels, neighbours share a label. */
#pragma once

#include "render/clocks/clock-frame.h"

#define SKEW_CLOCK_LABEL_HEIGHT 15
#define SKEW_CLOCK_STRIP_HEIGHT 24

typedef enum {
  SKEW_PLACE_ABOVE,
  SKEW_PLACE_ON_SCALE,
  SKEW_PLACE_BELOW,
  SKEW_N_PLACES
} SkewLinePlace;

typedef struct {
  guint32 clock;
  const gint64 *errors; /* [column] */
  double low, high;     /* of those and its measurements, from the middle clock */
  SkewLinePlace place;
} SkewClockLine;

typedef struct {
  guint32 first, n; /* lines */
  double y;
} SkewClockLabel;

typedef struct {
  SkewColumns columns;
  SKEW_VECTOR(SkewClockLine) lines;   /* from the top down, where they start */
  SKEW_VECTOR(SkewClockLabel) labels; /* likewise */
  SkewValueAxis axis;
  guint32 n_placed[SKEW_N_PLACES];
  int height;
  gint64 *errors;
} SkewAllClocks;

/* At least one clock must be shown. `selected` has a label of its own, and may be SKEW_NONE. The
 * first row of labels is left free for their headings. */
SkewAllClocks skew_all_clocks(const SkewClockFrame *frame, guint32 selected, int height);
void skew_all_clocks_clear(SkewAllClocks *chart);

/* The height at which `n_clocks` have a label each. */
int skew_all_clocks_get_full_height(guint32 n_clocks);

double skew_all_clocks_get_y(const SkewAllClocks *chart, const SkewClockLine *line, gint64 ns);

/* The clock whose label or line is at a point, or SKEW_NONE. */
guint32 skew_all_clocks_find(const SkewAllClocks *chart, double x, double y);
/* The clock `steps` lines further down, as far as there are any. */
guint32 skew_all_clocks_step(const SkewAllClocks *chart, guint32 clock, int steps);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewAllClocks, skew_all_clocks_clear)
