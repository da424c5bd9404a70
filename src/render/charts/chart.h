/* A table as a chart, before beside after. Making one reads every row, so the window does it in a
 * worker; painting costs by pixels. Immutable; threads share it freely. */
#pragma once

#include "analysis/listings.h"
#include "render/paint/pen.h"

typedef struct SkewChart SkewChart;

/* `table` is one that the listing of that kind made for `scope`. NULL for SKEW_CHART_NONE. */
SkewChart *skew_chart_new(SkewChartKind kind, const SkewTable *table, const SkewScope *scope);
SkewChart *skew_chart_ref(const SkewChart *self);
void skew_chart_unref(SkewChart *self);
const SkewTable *skew_chart_get_table(const SkewChart *chart);

/* How a chart is shown. It borrows what it names. */
typedef struct {
  const SkewChart *chart;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  int width, height;
  guint32 selected; /* a row, or SKEW_NONE */
  SkewOmissions omits;
} SkewChartView;

void skew_chart_paint(const SkewChartView *view, cairo_t *cr);

/* The row that is painted at a point, or SKEW_NONE. */
guint32 skew_chart_find_row(const SkewChartView *view, double x, double y);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewChart, skew_chart_unref)
