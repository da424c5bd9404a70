/* The figures that tell what a correction did. Pure functions; any thread. */
#pragma once

#include "analysis/faults/gaps.h"
#include "model/causality/violations.h"

/* Of one timing alone. */
typedef struct {
  SkewCheck check;
  gint64 run_time_ns; /* from the earliest event to the latest */
  gint64 idle_ns;     /* over all locations */
  guint64 idle_periods;
  gint64 mean_idle_ns; /* of one period */
  gint64 mean_idle_per_process_ns;
} SkewFigures;

SkewFigures skew_figures(const SkewTrace *trace, const SkewCausality *causality,
                         const SkewTiming *timing);
SkewFigures skew_figures_with_check(const SkewTrace *trace, const SkewTiming *timing,
                                    SkewCheck check);

/* Of one timing against another. */
typedef struct {
  guint64 gaps;
  gint64 max_gap_ns, total_gap_ns;
  guint64 breakpoints; /* intervals after a send whose length changed, as Kaira's comparer counts */
  gint64 max_breakpoint_ns, mean_breakpoint_ns;
} SkewChanges;

/* `gaps` are those of the same two timings. */
SkewChanges skew_changes(const SkewTrace *trace, const SkewTiming *before, const SkewTiming *after,
                         const SkewGaps *gaps);

/* Whether the two differ in nothing but times, so that a timing of one is a timing of the other.
 * If not, SKEW_ERROR_OTHER_RUN says how they differ. */
gboolean skew_require_same_run(const SkewTrace *before, const SkewTrace *after, GError **error);
