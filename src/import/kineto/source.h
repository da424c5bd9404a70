/* The `source` of a trace that was read from JSON, which tells a writer where each event of its
 * files lies in the trace. Immutable once its trace is. */
#pragma once

#include "base/varint.h"
#include "import/kineto/json-stream.h"

/* An event with a time. One that the trace does not show has only a location to move with. */
typedef struct {
  guint32 location;   /* from the file's first */
  guint32 begin, end; /* SKEW_NONE if it has none */
} SkewKinetoEvent;

/* The bytes of the text from an event's first time to the end of its last. Only the length of a
 * slice counts as a second one. */
typedef struct {
  guint64 start, end;
  gboolean has_length, has_length_first;
} SkewKinetoSpan;

typedef struct {
  guint32 first_location, n_locations;
  SkewJsonTime base;
  guint64 length, checksum;
  SkewVarints events, spans; /* packed, in the file's order */
  guint64 last_span_end;
} SkewKinetoFile;

/* Zeroed, it stands before the first event. */
typedef struct {
  guint32 offset, span_offset, begin;
  SkewKinetoEvent event;
  SkewKinetoSpan span;
} SkewKinetoCursor;

/* For each event, as it is read. */
void skew_kineto_file_add_span(SkewKinetoFile *file, SkewKinetoSpan span);
/* An event without a begin has no end, and none ends before it begins. */
void skew_kineto_file_pack(SkewKinetoFile *file, const SkewKinetoEvent *events, guint32 n_events);
/* FALSE after the last. */
gboolean skew_kineto_file_next(const SkewKinetoFile *file, SkewKinetoCursor *cursor);
void skew_kineto_file_clear(SkewKinetoFile *file);

/* [the trace's input] */
typedef SKEW_VECTOR(SkewKinetoFile) SkewKinetoSource;
