/* Appends the events of one location to a trace that is being built. Each recorder belongs to one
 * thread; those of different locations run in parallel. Everything but skew_recorder_add_event()
 * describes the latest event. */
#pragma once

#include "base/index-map.h"
#include "import/build/builder.h"
#include "import/build/record-counts.h"

#define SKEW_TAGS_PER_BLOCK 16

/* The routes that differ only in the low bits of their tags. They count from 1. */
typedef struct {
  guint32 numbers[SKEW_TAGS_PER_BLOCK];
} SkewRouteBlock;

typedef struct {
  const SkewTrace *trace;
  guint32 index;
  SkewLocation *location;
  SkewNotices *notices;
  SKEW_VECTOR(gint64) times;
  guint32 depth;      /* the open slices are the last ones of the first `depth` levels */
  guint32 idle_depth; /* how many of them lie outside the idle one; SKEW_NONE if none is idle */
  SkewIndexMap block_of_route;
  SKEW_VECTOR(SkewRouteBlock) route_blocks;
  SkewIndexMap crossed;    /* for each region, the Leaves that are still to come after a crossing */
  gboolean has_all_enters; /* it is known to have no more Leaves than those */
  gboolean too_deep;
} SkewRecorder;

void skew_recorder_init(SkewRecorder *recorder, SkewBuilder *builder, guint32 location);

/* Makes room for what the location is known to hold. */
void skew_recorder_reserve(SkewRecorder *recorder, const SkewRecordCounts *counts);

/* Fails if the location has passed a limit. Readers call it at least every million events. */
gboolean skew_recorder_check_limits(const SkewRecorder *recorder, GError **error);

/* Closes the slices that are still open and hands the events to the trace. */
void skew_recorder_finish(SkewRecorder *recorder);

/* Returns the event's index. */
static inline guint32
skew_recorder_add_event(SkewRecorder *recorder, gint64 time, SkewEventKind kind)
{
  skew_vector_push(&recorder->times, time);
  skew_vector_push(&recorder->location->kinds, kind);
  return recorder->times.len - 1;
}

/* The innermost, or NULL. */
static inline const SkewSlice *
skew_recorder_get_open_slice(const SkewRecorder *recorder)
{
  return recorder->depth ? &skew_vector_last(&recorder->location->levels.at[recorder->depth - 1])
                         : NULL;
}

void skew_recorder_enter(SkewRecorder *recorder, guint32 region);
/* Survives Leaves that are crossed or have no Enter. */
void skew_recorder_leave(SkewRecorder *recorder, guint32 region);
/* Leaves the innermost regions until `depth` remain. */
void skew_recorder_unwind(SkewRecorder *recorder, guint32 depth);

void skew_recorder_add_send(SkewRecorder *recorder, SkewRoute route, guint64 bytes);
void skew_recorder_add_receive(SkewRecorder *recorder, SkewRoute route, guint64 bytes);

/* Of an instant in `region`. `value` is printable. */
void skew_recorder_add_field(SkewRecorder *recorder, guint32 region, guint32 label,
                             const char *value);
