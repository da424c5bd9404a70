/* What a correction found out about each clock. Immutable once the correction is.
 *
 * A clock's *error* is how far it is ahead of its anchor: the reference, or in a group that never
 * communicates with the reference, that group's first clock. A `time` is in ticks on the aligned
 * axis, which the corrected timing shares. */
#pragma once

#include "model/trace.h"

typedef enum {
  SKEW_CLOCK_REFERENCE,
  SKEW_CLOCK_UNRELATED,    /* the anchor of a group that never communicates with the reference */
  SKEW_CLOCK_RIGHT,        /* the evidence asks for no change */
  SKEW_CLOCK_UNDETERMINED, /* it asks for none, but is too weak to say that the clock is right */
  SKEW_CLOCK_OFFSET,
  SKEW_CLOCK_DRIFT,
  SKEW_CLOCK_WANDER,
  SKEW_CLOCK_MANUAL, /* shifted by hand */
} SkewClockModel;

/* The ends of an interval that is open on that side. */
#define SKEW_OPEN_LOW G_MININT64
#define SKEW_OPEN_HIGH G_MAXINT64
/* In place of a likely error. */
#define SKEW_UNDETERMINED (-1)

typedef struct {
  gint64 time;
  gint64 error_ns;
  gint64 low_ns, high_ns; /* the evidence confines the true error to this interval */
} SkewClockSample;

typedef struct {
  gint64 time;
  gint64 size_ns; /* positive if the clock was set forward */
} SkewClockStep;

typedef struct {
  char *name;   /* its host's, or its process's if the host has several clocks, or its GPU's */
  guint32 host; /* in the whole trace */
  char *host_name;
  guint32 anchor; /* a clock */
  SkewClockModel model;
  SkewClockSample offset;            /* the sample before its first step that is confined best */
  gint64 likely_error_ns;            /* the truth lies within this of that offset 19 times in 20 */
  double drift_ppm;                  /* its mean rate of gaining */
  gint64 wander_ns;                  /* how far it strays from that rate at most */
  guint64 n_messages, n_collectives; /* those that it shares with other clocks */
  gboolean assumed; /* it rests on a one-way link's fastest messages taking `assumed_delay_ns` */
  SKEW_VECTOR(SkewClockStep) steps; /* by time */
  SKEW_VECTOR(SkewClockSample)
  samples; /* by time, over the whole run; a step has two at one time */
} SkewClock;

typedef struct {
  SkewEventRef cause, effect;
  gint64 early_ns;                /* by how much it is violated on the aligned clocks */
  guint8 cause_kind, effect_kind; /* SkewEventKind */
} SkewContradiction;

typedef struct {
  SKEW_VECTOR(SkewClock) clocks;
  guint32 *of_process, *of_location; /* its clock; they differ only for the streams of a GPU */
  guint32 n_processes, n_locations;
  guint32 reference;
  gint64 assumed_delay_ns;
  gboolean applied; /* FALSE if the trace was consistent and so was left as it was */
  /* The trace is consistent, yet a clock seems far off. If that is beyond doubt, it is applied. */
  gboolean looks_skewed;
  gboolean is_unchecked; /* too little of the trace could be checked to call it consistent */
  gboolean converged;    /* the solver */
  gboolean misfits;      /* so much contradicts the clocks' models that no interval holds */
  /* Messages and collectives that contradict the rest and were set aside, for the logical clock. */
  guint64 n_contradictions;
  SKEW_VECTOR(SkewContradiction) contradictions; /* the worst few */
} SkewClocks;

SkewClocks *skew_clocks_new(void);
/* One that may be changed. It names no contradictions. */
SkewClocks *skew_clocks_new_copy(const SkewClocks *clocks);
SkewClocks *skew_clocks_ref(const SkewClocks *self);
void skew_clocks_unref(SkewClocks *self);

/* Between its samples, or the nearest one outside them. */
SkewClockSample skew_clock_sample_at(const SkewClock *clock, gint64 time);

/* "drift" in tables and JSON, and its translated title. */
const char *skew_clock_model_get_name(SkewClockModel model);
const char *skew_clock_model_get_title(SkewClockModel model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewClocks, skew_clocks_unref)
