/* The layer of messages and kernel launches. Each message with an end on a lane in view is an
 * arrow, until arrows would hide the slices. Then sends and receives become bars of density, and
 * only some keep their arrows. Ambiguous messages are dashed. Violations are left to the layer of
 * marks. Any thread. */
#pragma once

#include "render/timeline/frame.h"

#define SKEW_ARROW_BUDGET 2000

typedef struct {
  SkewLine line;
  guint32 message; /* or the hand-over of a launch */
  gboolean is_launch;
} SkewArrow;

typedef struct {
  guint32 lane;
  int x;
  guint32 count; /* sends and receives */
} SkewDensityBar;

typedef struct {
  SKEW_VECTOR(SkewArrow) arrows; /* no two on the same pixels */
  SKEW_VECTOR(SkewDensityBar) bars;
  gboolean over_budget; /* some have no arrow */
} SkewArrows;

SkewArrows skew_arrows(const SkewFrame *frame);
void skew_arrows_clear(SkewArrows *arrows);
void skew_arrows_paint(const SkewArrows *arrows, const SkewFrame *frame, const SkewPen *pen);

/* One arrow in Cairo's current colour, for the key and the selection too. */
void skew_arrow_paint(cairo_t *cr, const SkewLine *line, double width, gboolean dashed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewArrows, skew_arrows_clear)
