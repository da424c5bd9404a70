/* Tests curves against all bounds of a trace. It stores no aligned times, which on disk would have
 * to be written in every pass. Any thread. */
#pragma once

#include "model/causality/violations.h"
#include "sync/fit/curves.h"

typedef struct {
  SkewViolation violation;
  gint64 ticks; /* by which it is early */
} SkewViolatedBound;

typedef SKEW_VECTOR(SkewViolatedBound) SkewViolatedBounds;

/* The violations that the aligned times have on this rank. Links and collectives each come in
 * order. The caller frees them. */
SkewViolatedBounds skew_curves_check(const SkewCurves *curves, const SkewCausality *causality,
                                     const SkewTiming *recorded);
