/* A metric's readings before and after a correction, ready to paint as numbers, bars or tracks.
 * Making one reads every row, so the window does it in a worker. Immutable; threads share it
 * freely. */
#pragma once

#include "analysis/table/scope.h"
#include "query/reading.h"
#include "render/paint/pen.h"
#include "view/axis.h"

/* The points of one label, or SKEW_NONE on a side that lacks it. */
typedef struct {
  guint32 points[SKEW_N_SIDES];
} SkewBarPair;

typedef struct {
  int n_sides;
  SkewScene *scenes[SKEW_N_SIDES];
  SkewReading *readings[SKEW_N_SIDES];
  SkewMetricShape shape;
  SKEW_VECTOR(SkewBarPair) bars; /* empty for a track */
  SkewReadingSummary summaries[SKEW_N_SIDES];
} SkewReadout;

/* The second scene and reading may be NULL. */
SkewReadout *skew_readout_new(SkewScene *const *scenes, SkewReading *const *readings);
SkewReadout *skew_readout_ref(const SkewReadout *self);
void skew_readout_unref(SkewReadout *self);

const char *skew_readout_get_label(const SkewReadout *readout, guint32 bar);
/* A value with the metric's unit. */
char *skew_readout_dup_value(const SkewReadout *readout, double value);
/* "mean 1.2 ms, from 1 ms to 3 ms", "always 2 ms", or the one value that there is. */
char *skew_readout_dup_summary(const SkewReadout *readout, SkewReadingSummary summary);

/* How a readout is shown. It borrows what it names. */
typedef struct {
  const SkewReadout *readout;
  const char *titles[SKEW_N_SIDES];
  SkewAxis axes[SKEW_N_SIDES]; /* of tracks; their scenes may be newer than the readout's */
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  int width, height;
  gboolean is_strip; /* a low band under the timeline, without rulers; bars are only summed up */
  int gutter;        /* the width of the labels; a strip has that of the timeline */
} SkewReadoutView;

void skew_readout_paint(const SkewReadoutView *view, cairo_t *cr);

/* The point that is painted at a place, or NULL. */
const SkewReadingPoint *skew_readout_find(const SkewReadoutView *view, double x, double y,
                                          SkewSide *side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewReadout, skew_readout_unref)
