/* Titles and keys that are always whole: entries flow into as many rows as they need, and one that
 * is wider than a row is broken between words. Any thread. */
#pragma once

#include "render/paint/pen.h"

#define SKEW_LEGEND_LINE 16
#define SKEW_SYMBOL_WIDTH 16

/* From `x` on, and centred on `y`. */
typedef void SkewSymbolFunc(const SkewPen *pen, double x, double y, int variant);

typedef struct {
  const char *text;       /* plain; without one the entry is left out */
  SkewSymbolFunc *symbol; /* may be NULL */
  int variant;
  gboolean is_title;
} SkewLegendEntry;

typedef struct {
  const SkewLegendEntry *entries;
  guint n_entries;
  int width;
} SkewLegend;

/* Both return its height, which is 0 if no entry has a text. */
int skew_legend_measure(SkewLegend legend, const SkewPen *pen);
int skew_legend_paint(SkewLegend legend, const SkewPen *pen, int left, int top);
