/* Goes over the rows of a relation that may meet some limits, in a wanted order. It leaves out the
 * rows of hidden processes, and some or all of those that fail a limit. A scan belongs to one
 * thread. */
#pragma once

#include "query/relation.h"

#define SKEW_MAX_SORT_COLUMNS 4

typedef struct {
  guint column;
  const char *text;   /* what a column of text equals, */
  gint64 least, most; /* or where one of integers lies */
} SkewLimit;

typedef struct {
  guint path;
  guint n_sort_columns;
  guint sort_columns[SKEW_MAX_SORT_COLUMNS]; /* ascending */
} SkewScanPlan;

typedef struct {
  SkewRun run; /* it starts with the next item */
  SkewCell keys[SKEW_MAX_SORT_COLUMNS];
} SkewScanHead;

/* Zeroed but for its first three fields, a scan is at its end. */
typedef struct {
  const SkewRelation *relation;
  const SkewQuerySource *source;
  const guint8 *hides_process; /* [process], or NULL */
  SkewScanPlan plan;
  SkewRuns runs;
  SKEW_VECTOR(SkewScanHead) heads; /* a heap, whose top is the present row */
  gboolean merges;                 /* the keys change along a run */
} SkewScan;

/* Whether a limit on a column leaves rows out, and whether a plan can be sorted by it. */
gboolean skew_scan_can_limit(const SkewScan *scan, guint path, guint column);
gboolean skew_scan_can_sort(const SkewScan *scan, guint path, guint column);

/* May be called again and again. */
void skew_scan_start(SkewScan *scan, SkewScanPlan plan, const SkewLimit *limits, guint n_limits);
void skew_scan_advance(SkewScan *scan);
void skew_scan_clear(SkewScan *scan);

static inline gboolean
skew_scan_is_done(const SkewScan *scan)
{
  return !scan->heads.len;
}

static inline SkewCell
skew_scan_get_cell(const SkewScan *scan, guint column)
{
  const SkewRun *run = &scan->heads.at->run;
  return skew_relation_get_cell(scan->relation, scan->source, run, run->first, column);
}

/* The same for a row under every plan. */
gint64 skew_scan_get_id(const SkewScan *scan);
