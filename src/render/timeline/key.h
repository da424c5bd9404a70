/* The lines below the panes that say what the marks and the colours in view mean. Any thread. */
#pragma once

#include "render/timeline/marks.h"
#include "render/timeline/timeline.h"

typedef enum {
  SKEW_SYMBOL_EARLY_RECEIVE = SKEW_MARK_MESSAGE,
  SKEW_SYMBOL_EARLY_EXIT = SKEW_MARK_COLLECTIVE,
  SKEW_SYMBOL_STEP = SKEW_MARK_STEP,
  SKEW_SYMBOL_GAP,
  SKEW_SYMBOL_STALL,
  SKEW_SYMBOL_HOST_BAND,
  SKEW_SYMBOL_WAIT,
  SKEW_SYMBOL_CRITICAL_PATH,
  SKEW_SYMBOL_MESSAGE,
  SKEW_SYMBOL_AMBIGUOUS,
  SKEW_SYMBOL_BARS,
  SKEW_SYMBOL_LAUNCH,
  SKEW_SYMBOL_STUB,
  SKEW_SYMBOL_COLLECTIVE,
  SKEW_N_SYMBOLS
} SkewSymbol;

/* What the panes turned out to show. */
typedef struct {
  guint32 *region_pixels; /* [region] */
  gint64 farthest_move;   /* in an overlay, in ticks */
  gboolean symbols[SKEW_N_SYMBOLS];
} SkewPainted;

/* Paints below y = 0, with the most visible regions first. A figure gets as many lines as it needs,
 * and the window two. Returns the height of those. */
int skew_key_paint(const SkewTimeline *timeline, const SkewPainted *painted, const SkewPen *pen);
