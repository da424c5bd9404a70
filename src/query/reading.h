/* What a metric yields on one timing. Immutable; threads share it freely. */
#pragma once

#include "query/result.h"

#define SKEW_MAX_READING_ROWS 2000000

typedef enum {
  SKEW_SHAPE_NUMBER, /* one row or none, without a time or a label */
  SKEW_SHAPE_BARS,   /* without times */
  SKEW_SHAPE_TRACK,  /* with a column time_ns or start_ns */
} SkewMetricShape;

/* A row whose value is not NULL. */
typedef struct {
  double value;
  gint64 from_ns, to_ns; /* of a track; the same unless it has a column end_ns */
  /* From a column label, or the name of that in location or process, or the first other column.
   * Never NULL; it pairs the bars of two readings. */
  const char *label;
  guint32 row;
} SkewReadingPoint;

typedef struct {
  SkewMetric *metric;
  SkewMetricShape shape;
  SkewTable *table;
  SKEW_VECTOR(SkewReadingPoint) points; /* a track's are in order of from_ns */
  /* Without the range it holds for every range, and a track is narrowed by its times. */
  SkewScopeLimits obeys;
  GStrv arguments; /* see skew_query_get_arguments() */
  GStringChunk *labels;
} SkewReading;

/* May take long. Faults are as for skew_query_new(). */
SkewReading *skew_reading_new(const SkewQueryContext *context, const SkewMetric *metric,
                              SkewSqlSpan *fault, SkewProgress *progress, GError **error);
SkewReading *skew_reading_ref(const SkewReading *self);
void skew_reading_unref(SkewReading *self);

typedef struct {
  guint32 count;
  double sum, least, greatest; /* 0 without points */
} SkewReadingSummary;

/* Of the points within a range. */
SkewReadingSummary skew_reading_summarize(const SkewReading *reading, gint64 from_ns, gint64 to_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewReading, skew_reading_unref)
