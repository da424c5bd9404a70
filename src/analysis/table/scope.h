/* What a table of figures is about: the events in a stretch of time, before and after a correction,
 * that pass a filter. The stretch is one of a single timing, so both sides speak of the same events
 * however far they moved.
 *
 * A scope is a plain value that borrows what it names. Any thread. */
#pragma once

#include "analysis/faults/gaps.h"
#include "analysis/table/table.h"
#include "model/causality/violations.h"
#include "model/clocks.h"

typedef enum {
  SKEW_BEFORE,
  SKEW_AFTER,
  SKEW_N_SIDES
} SkewSide;

/* The ways in which a scope can leave events out. */
typedef enum {
  SKEW_SCOPE_RANGE = 1 << 0,
  SKEW_SCOPE_PROCESSES = 1 << 1,
  SKEW_SCOPE_REGIONS = 1 << 2,
  SKEW_SCOPE_ROUTES = 1 << 3, /* a tag and a communicator */
} SkewScopeLimits;

/* What most tables obey. */
#define SKEW_LIMITS_OF_EVENTS (SKEW_SCOPE_RANGE | SKEW_SCOPE_PROCESSES)
#define SKEW_LIMITS_OF_SLICES (SKEW_LIMITS_OF_EVENTS | SKEW_SCOPE_REGIONS)
#define SKEW_LIMITS_OF_MESSAGES (SKEW_LIMITS_OF_EVENTS | SKEW_SCOPE_ROUTES)

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewTiming *timings[SKEW_N_SIDES]; /* the second may be NULL; its cells are empty then */
  const SkewGaps *gaps;                    /* of the second, or NULL */
  const SkewClocks *clocks;                /* that were fitted for the second, or NULL */
  const struct SkewWaitSites *wait_sites;  /* the trace's, if they are at hand; or NULL */
  SkewSide leading;
  gint64 from, to; /* in ticks from the start of the leading timing; both belong to it */
  guint32 region;  /* the one that the table "durations" is about, or SKEW_NONE for all */
  const guint8 *hides_process; /* [process]; NULL unless it hides any */
  const guint8 *hides_region;  /* [region]; likewise */
  gboolean has_tag;
  guint32 tag;
  guint32 communicator; /* or SKEW_NONE for any */
} SkewScope;

/* Fails only if it is cancelled. */
typedef SkewTable *SkewTableMaker(const SkewScope *scope, SkewProgress *progress, GError **error);

/* The whole run, led by `after` if there is one. */
SkewScope skew_scope(const SkewTrace *trace, const SkewCausality *causality,
                     const SkewTiming *before, const SkewTiming *after);

/* Those by which it does leave something out. */
SkewScopeLimits skew_scope_get_limits(const SkewScope *scope);
/* The same scope without its other limits. */
SkewScope skew_scope_keep_limits(const SkewScope *scope, SkewScopeLimits kept);
/* Whether two scopes of one trace agree in these limits. */
gboolean skew_scope_limits_equal(const SkewScope *a, const SkewScope *b, SkewScopeLimits limits);

/* A table without rows that keeps both timings alive. */
SkewTable *skew_scope_new_table(const SkewScope *scope, const SkewColumn *columns, guint n_columns);

static inline int
skew_scope_count_sides(const SkewScope *scope)
{
  return scope->timings[SKEW_AFTER] ? 2 : 1;
}

static inline gint64
skew_scope_get_time(const SkewScope *scope, SkewEventRef event)
{
  return skew_timing_get(scope->timings[scope->leading], event) -
         scope->timings[scope->leading]->start;
}

static inline gboolean
skew_scope_is_whole(const SkewScope *scope)
{
  return scope->from <= 0 &&
         scope->to >= scope->timings[scope->leading]->end - scope->timings[scope->leading]->start;
}

/* Whether any of the time between two events lies in the stretch. */
static inline gboolean
skew_scope_touches(const SkewScope *scope, SkewEventRef a, SkewEventRef b)
{
  gint64 first = skew_scope_get_time(scope, a), second = skew_scope_get_time(scope, b);
  return MAX(first, second) >= scope->from && MIN(first, second) <= scope->to;
}

static inline gboolean
skew_scope_has_process(const SkewScope *scope, guint32 process)
{
  return !scope->hides_process || !scope->hides_process[process];
}

static inline gboolean
skew_scope_has_location(const SkewScope *scope, guint32 location)
{
  return !scope->hides_process ||
         !scope->hides_process[scope->trace->locations.at[location].process];
}

static inline gboolean
skew_scope_has_region(const SkewScope *scope, guint32 region)
{
  return !scope->hides_region || !scope->hides_region[region];
}

static inline gboolean
skew_scope_has_communicator(const SkewScope *scope, guint32 communicator)
{
  return scope->communicator == SKEW_NONE || scope->communicator == communicator;
}

static inline gboolean
skew_scope_has_route(const SkewScope *scope, guint32 communicator, guint32 tag)
{
  return skew_scope_has_communicator(scope, communicator) && (!scope->has_tag || scope->tag == tag);
}

/* Whatever their times, these pass as they do in the timeline: a message by its route and both of
 * its ends, and a violation by its route or communicator and the end that is early. */
gboolean skew_scope_has_message(const SkewScope *scope, const SkewMessage *message);
gboolean skew_scope_has_violation(const SkewScope *scope, const SkewViolation *violation);

/* The ticks from one event to another, on each side. */
static inline void
skew_scope_measure(const SkewScope *scope, SkewEventRef from, SkewEventRef to, gint64 *ticks)
{
  for (int side = 0; side < SKEW_N_SIDES; side++)
    ticks[side] = scope->timings[side] ? skew_timing_get(scope->timings[side], to) -
                                             skew_timing_get(scope->timings[side], from)
                                       : 0;
}

/* The same for two events of one location, but never negative, and only the share that lies in the
 * stretch. Returns whether they touch it. */
gboolean skew_scope_measure_within(const SkewScope *scope, SkewEventRef from, SkewEventRef to,
                                   gint64 *ticks);

/* Both append a cell for each side, and return the cell after them. */
SkewCell *skew_table_put_counts(const SkewTable *table, SkewCell *cells, const guint64 *counts);
SkewCell *skew_table_put_lengths(const SkewTable *table, SkewCell *cells, const gint64 *ticks);

static inline void
skew_add_lengths(gint64 *sums, const gint64 *ticks, int sign)
{
  for (int side = 0; side < SKEW_N_SIDES; side++)
    skew_add_saturating(&sums[side], sign * ticks[side]);
}
