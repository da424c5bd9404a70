/* The values of one counter, or the number of tokens in one of Kaira's places, along a location.
 * Each value holds until the next, unless the counter accumulates. Immutable; threads share it
 * freely. */
#pragma once

#include "model/trace.h"
#include "view/range.h"
#include "view/span-index.h"

/* The weight of the greatest value in the index; the least weighs 0. */
#define SKEW_SERIES_FULL_WEIGHT (1 << 24)

typedef struct {
  const char *name, *unit; /* borrowed from the trace */
  guint32 id;              /* its counter, or the number of counters plus its place */
  const SkewLocation *location;
  const gint64 *times;
  gint64 start;
  SkewIndices items;          /* in the location's samples or tokens */
  SKEW_VECTOR(gint32) counts; /* [item], for a place; empty for a counter */
  double least, greatest;     /* they include 0 */
  SkewSpanIndex index;        /* from the timing's start */
  /* [item]: how much an accumulated counter has counted by then. It has neither extremes nor an
   * index. Empty for any other. */
  SKEW_VECTOR(double) totals;
} SkewSeries;

typedef SKEW_VECTOR(SkewSeries) SkewSeriesList;

static inline guint32
skew_trace_count_series(const SkewTrace *trace)
{
  return trace->counters.len + trace->places.len;
}

const char *skew_trace_get_series_name(const SkewTrace *trace, guint32 id);

/* Counters, then places. The list borrows the trace and the timing. */
SkewSeriesList skew_series_list(const SkewTrace *trace, const SkewTiming *timing, guint32 location);
void skew_series_list_clear(SkewSeriesList *list);

double skew_series_get_value(const SkewSeries *series, guint32 item);
/* A value with its unit, such as "1.25 G bytes" or "3 tokens". */
char *skew_series_dup_text(const SkewSeries *series, double value);
/* The same for each second, such as "2.1 G/s". */
char *skew_series_dup_rate_text(const SkewSeries *series, double rate);

/* These are for an accumulated counter, which is taken to count evenly between its samples. */

/* From its first sample to its last. */
SkewRange skew_series_get_extent(const SkewSeries *series);
double skew_series_get_total(const SkewSeries *series, gint64 time);
/* What it counted from one event of its location to another. `is_exact` tells whether both have a
 * sample. FALSE if they lie outside its samples. */
gboolean skew_series_count(const SkewSeries *series, guint32 from, guint32 to, double *count,
                           gboolean *is_exact);
