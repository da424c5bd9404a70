/* What a stretch of a file holds, counted from its records without storing them. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 events, slices, sends, receives, calls;
  guint64 other_bytes; /* what samples and tokens take in memory */
} SkewCensus;
