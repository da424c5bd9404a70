/* The layer of collectives. Each member is a bracket from its entry to its exit, and a ribbon joins
 * the members of one collective from lane to lane. Any thread. */
#pragma once

#include "render/timeline/frame.h"

typedef struct {
  guint32 collective;
  guint32 lane;
  double from, to; /* x, kept near the view */
} SkewBracket;

typedef struct {
  SKEW_VECTOR(SkewBracket) brackets; /* by collective, then by lane */
  gboolean crowded;                  /* a lane had too many to tell apart, and shows none */
} SkewCollectiveSpans;

SkewCollectiveSpans skew_collective_spans(const SkewFrame *frame);
void skew_collective_spans_clear(SkewCollectiveSpans *spans);
/* The ribbons go under the slices, and the brackets over them. */
void skew_collective_spans_paint_ribbons(const SkewCollectiveSpans *spans, const SkewFrame *frame,
                                         const SkewPen *pen);
void skew_collective_spans_paint(const SkewCollectiveSpans *spans, const SkewFrame *frame,
                                 const SkewPen *pen);

/* One bracket, for the key too. */
void skew_bracket_paint(const SkewPen *pen, double from, double to, double y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewCollectiveSpans, skew_collective_spans_clear)
