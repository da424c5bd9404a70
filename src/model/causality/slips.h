/* Matches two sequences of records in order, of which either may have lost some: a channel's sends
 * and receives, or two members' collective calls. It weighs where the recorder says that it lost
 * records, the records' marks, and their rhythm. Only intervals count, not the difference of the
 * two clocks, unless those are trusted. Pure; any thread. */
#pragma once

#include "model/causality/holes.h"

typedef struct {
  gint64 entry, time; /* the same for a message */
  guint64 mark;       /* a length or an operation, which its partner shares */
  guint8 hole;        /* SkewHole */
  guint8 waited;      /* for its partner, so it follows that closely */
  guint32 n_switches; /* of recording, before it on its location */
  gint64 switched;    /* the time of the last of them */
} SkewRecord;

void skew_record_set_switches(SkewRecord *record, const SkewTrace *trace, SkewEventRef event);

typedef struct {
  /* Each has one more record at its end, of which only the hole counts. */
  const SkewRecord *causes, *effects;
  guint32 n_causes, n_effects; /* not 0 */
  double tick_ns;
  guint64 n_in_trace; /* its events, which share a budget of work */
  gboolean are_calls; /* so that each may wait for the other */
  gboolean trusts_marks;
  gboolean trusts_clocks; /* so that no effect precedes its cause */
  int low, high;          /* by how much a cause's index is known to exceed its effect's */
  gboolean is_even;       /* nothing but its holes speaks against the recorded order */
  double loss_rate; /* the share of the trace's records that it is known to have lost unnoticed */
} SkewSequences;

/* An effect's cause. */
typedef struct {
  guint32 likeliest; /* or SKEW_NONE */
  guint32 earliest;  /* it follows this one under every plausible matching; or SKEW_NONE */
  gboolean is_certain;
} SkewMatch;

/* Returns one for each effect. */
SkewMatch *skew_sequences_match(const SkewSequences *sequences);

/* The first effect at which the matching leaves the recorded order or is in doubt, or SKEW_NONE. */
guint32 skew_matches_find_slip(const SkewMatch *matches, guint32 n_effects, guint32 n_causes);
