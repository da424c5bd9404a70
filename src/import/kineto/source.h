/* The `source` of a trace that was read from JSON, which tells a writer where each event of its
 * files lies in the trace. Immutable once its trace is. */
#pragma once

#include "import/kineto/json-stream.h"

/* An event with a time. One that the trace does not show has only a location to move with. */
typedef struct {
  guint32 location;   /* from the file's first */
  guint32 begin, end; /* SKEW_NONE if it has none */
} SkewKinetoEvent;

typedef struct {
  guint32 first_location, n_locations;
  SkewJsonTime base;
  guint64 length, checksum;
  SKEW_VECTOR(SkewKinetoEvent) events; /* in the file's order */
} SkewKinetoFile;

/* [the trace's input] */
typedef SKEW_VECTOR(SkewKinetoFile) SkewKinetoSource;
