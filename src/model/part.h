/* Which part of a trace to read. Plain data that is copied by assignment; zeroed, it is the whole
 * trace. */
#pragma once

#include <glib.h>

#define SKEW_PART_MAX_RANGES 64

typedef struct {
  guint32 first, last;
} SkewProcessRange;

typedef struct {
  guint32 n_ranges;                              /* 0 for all processes */
  SkewProcessRange ranges[SKEW_PART_MAX_RANGES]; /* ascending and apart; numbered as in the whole */
  gint64 from_ns;
  gint64 to_ns; /* 0 for the end */
} SkewPart;

static inline gboolean
skew_part_cuts_time(const SkewPart *part)
{
  return part->from_ns || part->to_ns;
}

static inline gboolean
skew_part_is_whole(const SkewPart *part)
{
  return !part->n_ranges && !skew_part_cuts_time(part);
}
