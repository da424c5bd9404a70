/* What a stretch of a file holds, counted from its records without storing them. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 events, slices, leaves, sends, receives, calls;
  guint64 other_bytes; /* what samples, tokens and I/O take in memory */
  guint64 meetings;    /* records of threads and of one-sided communication, which become calls */
  guint64 channels;    /* about; those on which it sends, plus those on which it receives */
  gboolean has_team;   /* so some slices are its barriers, which do too */
} SkewRecordCounts;

/* What a trace is read for. Each use takes memory beyond the trace itself. */
typedef enum {
  SKEW_USE_VIEW,
  SKEW_USE_CORRECT,
  SKEW_USE_CHECK,
  SKEW_USE_ANALYZE, /* correcting, and following the waits to their causes; nothing else */
} SkewUse;

/* The bytes that these records take at the peak of `use`. */
guint64 skew_record_counts_get_bytes(const SkewRecordCounts *counts, SkewUse use);

/* A walk over one location's file that counts the records of a range of time. */
typedef struct {
  guint64 max_length; /* of the file, to look at */
  gint64 from, to;    /* in ticks since the first stamp */

  guint64 length; /* what was looked at */
  gboolean started, inside;
  guint64 first_stamp;
  gint64 elapsed; /* from there to the latest stamp */
  SkewRecordCounts counts;
} SkewSurvey;

static inline void
skew_survey_pass_stamp(SkewSurvey *survey, guint64 stamp)
{
  if (!survey->started)
    survey->first_stamp = stamp;
  survey->started = TRUE;
  survey->elapsed = (gint64)(stamp - survey->first_stamp);
  survey->inside = survey->elapsed >= survey->from && survey->elapsed <= survey->to;
}
