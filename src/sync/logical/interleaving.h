/* The locations of a process read one clock, so their order in time is true, whether or not the
 * trace says why. To keep it, the logical clock takes all their events as one line, which goes by
 * the index of its first location. A location whose messages contradict that order is a line of
 * its own. */
#pragma once

#include "model/causality/schedule.h"

/* Where the events lie on the lines. Immutable once made. */
typedef struct {
  guint32 n_locations;
  guint32 *line_of;      /* [location] */
  guint32 **positions;   /* [location][event]; NULL for a location that is alone */
  SkewEventRef **events; /* [line][position]; NULL likewise */
} SkewInterleaving;

SkewInterleaving *skew_interleaving_ref(const SkewInterleaving *self);
void skew_interleaving_unref(SkewInterleaving *self);

/* An event's line and position. */
static inline SkewEventRef
skew_interleaving_find_position(const SkewInterleaving *interleaving, SkewEventRef event)
{
  const guint32 *positions = interleaving->positions[event.location];
  return positions ? (SkewEventRef){interleaving->line_of[event.location], positions[event.event]}
                   : event;
}

static inline SkewEventRef
skew_interleaving_get_event(const SkewInterleaving *interleaving, guint32 line, guint32 position)
{
  const SkewEventRef *events = interleaving->events[line];
  return events ? events[position] : (SkewEventRef){line, position};
}

/* What the logical clock works on, with lines in place of locations. It borrows from the arguments
 * that it was made of whatever is the same, and so writes to their timing. One thread. */
typedef struct {
  SkewInterleaving *interleaving;
  SkewTiming timing;
  SkewCausality causality; /* only its constraints */
  SkewSchedule *schedule;
  gboolean owns_constraints;
} SkewLines;

/* NULL if it is cancelled. */
SkewLines *skew_lines_new(const SkewTrace *trace, const SkewCausality *causality,
                          const SkewSchedule *schedule, SkewTiming *timing, SkewProgress *progress,
                          GError **error);
void skew_lines_free(SkewLines *lines);

/* Gives the times of the shared lines to their locations. */
void skew_lines_write_back(const SkewLines *lines, SkewTiming *timing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewLines, skew_lines_free)
