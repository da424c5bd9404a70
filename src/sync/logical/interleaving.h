/* The locations of a process read one clock, so their order in time is true, whether or not the
 * trace says why. To keep it, the logical clock takes all their events as one line, which goes by
 * the index of its first location. A location whose messages contradict that order is a line of
 * its own. */
#pragma once

#include "model/causality/schedule.h"

/* Where the events lie on the lines. Immutable once made. */
typedef struct {
  guint32 n_locations;
  guint32 *line_of;         /* [location] */
  SkewAscending *positions; /* [location][event]; empty for a location that is alone */
  guint32 *n_events;        /* [location] */
  guint32 *ends;            /* [line], after its last location */
} SkewInterleaving;

SkewInterleaving *skew_interleaving_ref(const SkewInterleaving *self);
void skew_interleaving_unref(SkewInterleaving *self);

/* An event's line and position. */
static inline SkewEventRef
skew_interleaving_find_position(const SkewInterleaving *interleaving, SkewEventRef event)
{
  return skew_line_map_find(&(SkewLineMap){NULL, interleaving->line_of, interleaving->positions},
                            event);
}

/* Writes the events at `n` positions from `first` on. It searches each location of the line. */
void skew_interleaving_find_events(const SkewInterleaving *interleaving, SkewEventRef first,
                                   guint32 n, SkewEventRef *events);

/* What the logical clock works on, with lines in place of locations. It borrows from the arguments
 * that it was made of whatever is the same. One thread. */
typedef struct {
  SkewInterleaving *interleaving;
  SkewTiming *timing;      /* without times until they are filled in */
  SkewCausality causality; /* only its constraints */
  SkewSchedule *schedule;
  gboolean owns_constraints;
} SkewLines;

/* These two fail if they are cancelled. The causality has no circle. Its `schedule` may be NULL,
 * and only saves time where each location is a line. */
SkewLines *skew_lines_new(const SkewTrace *trace, const SkewCausality *causality, gboolean with_net,
                          const SkewSchedule *schedule, const SkewTiming *timing,
                          SkewProgress *progress, GError **error);
gboolean skew_lines_fill(SkewLines *lines, const SkewTiming *timing, SkewProgress *progress,
                         GError **error);
/* Their times, given back to the locations. It is unsealed, and the lines are of no more use. */
SkewTiming *skew_lines_steal_timing(SkewLines *lines);
void skew_lines_free(SkewLines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewLines, skew_lines_free)
