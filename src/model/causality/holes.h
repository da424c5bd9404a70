/* Where a trace shows that records may have been lost. Pure; any thread. */
#pragma once

#include "model/trace.h"

/* What is known of the stretch before a record. */
typedef enum {
  SKEW_HOLE_NONE,
  SKEW_HOLE_CALL, /* a call there left no record */
  SKEW_HOLE_OPEN, /* nothing was recorded there */
} SkewHole;

/* What a location may have lost of the `kind` from the event `first` up to the one before `end`. */
SkewHole skew_location_find_hole(const SkewLocation *location, SkewLossKind kind, guint32 first,
                                 guint32 end);

/* Whether any of its locations shows a place where it may have lost records of the `kind`. */
gboolean skew_process_has_holes(const SkewTrace *trace, const SkewProcess *process,
                                SkewLossKind kind);
