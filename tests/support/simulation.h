/* Simulated runs on a cluster whose true times are known, restamped by faulty clocks. For the tests
 * of the clock fit and for the benchmarks. */
#pragma once

#include "support/sketch.h"

typedef enum {
  PATTERN_HALO,        /* neighbours in a ring exchange messages */
  PATTERN_FARM,        /* the first process hands out work */
  PATTERN_PIPELINE,    /* messages run one way only */
  PATTERN_COLLECTIVES, /* barriers and no messages */
  PATTERN_STENCIL,     /* a halo on a torus, and a barrier in every tenth round */
  PATTERN_RANDOM,      /* any process sends to any other */
  PATTERN_MESH,        /* a halo on a torus, whose messages are waited for at once */
  PATTERN_ROOTED,      /* a broadcast and a reduction */
  N_PATTERNS
} Pattern;

extern const char *const pattern_names[N_PATTERNS];

typedef struct {
  Pattern pattern;
  guint n_hosts, n_per_host;
  guint n_rounds;
  gint64 work_ns; /* the mean of a round */
  /* If it is not 0, each route between hosts takes this long, give or take 15%, and each host
   * leaves a barrier up to half of it late. */
  gint64 latency_ns;
  /* Each process has a speed of its own and keeps it within 2%, and one takes 30% longer. */
  gboolean has_straggler;
  gboolean polls;               /* its receives do not block, so none is known to have waited */
  guint n_neighbours, n_fields; /* of a mesh, if not 4 and 1; each field is a message to each */
} Simulation;

/* 3 to 8 hosts of 1 to 4 processes, 100 to 400 rounds of 30 ms to 2 s, and a latency of 1.5 to
 * 24 µs. Half have a straggler, and a quarter poll. */
Simulation draw_simulation(GRand *random, Pattern pattern);
#define MIXED_SEED 990000 /* of the first such run in the benchmark */

/* A consistent run, in nanoseconds. A message takes at least 0.5 µs within a host and, unless the
 * latency is given, 1.5 µs between two. On average it takes two thirds of the latter more. */
Run *run_new_simulated(GRand *random, Simulation simulation);

#define MAX_FAULTY_STEPS 3

/* How far a clock is ahead. Phases run from 0 at the start of the run to 1 at its end. */
typedef struct {
  gint64 offset_ns;
  double drift_ppm;
  double wander_ns, wander_cycles, wander_phase; /* of a sine */
  struct {
    double phase;
    gint64 size_ns;
  } steps[MAX_FAULTY_STEPS];
  /* A time daemon steers it to another error of up to this at each poll. */
  double daemon_ns, poll_ns;
  guint32 seed;
  double slew_phase, slew_ns; /* worked off at 500 ppm */
} FaultyClock;

typedef enum {
  FAULT_OFFSET,  /* up to 5 ms either way */
  FAULT_DRIFT,   /* up to 30 days and 100 ppm */
  FAULT_WANDER,  /* offset and drift, and a sine of up to 100 µs and 1.5 cycles */
  FAULT_STEP,    /* offset and drift, and one host is set forward by 1 to 10 ms */
  FAULT_SETBACK, /* or back */
  FAULT_LEAP,    /* or either way by a second to a day */
  FAULT_SLIGHT,  /* up to 20 µs either way */
  FAULT_DAEMON,  /* up to 500 µs, with another rate after every 30 to 90 s */
  FAULT_SLEW,    /* the same, and every third host is slewed by up to 20 ms */
  FAULT_STEPS,   /* the same, but every third host is set forward up to three times */
  N_FAULTS
} Fault;

extern const char *const fault_names[N_FAULTS];

FaultyClock *dup_faulty_clocks(GRand *random, Fault fault, guint n_hosts);

gint64 faulty_clock_get_error(const FaultyClock *clock, const SkewTiming *truth, gint64 true_time);

/* Restamps the run with a clock for each host, or for each process. Returns the true timing. */
SkewTiming *run_restamp(Run *run, const FaultyClock *clocks, gboolean per_process);

typedef struct {
  gint64 error_ns; /* the 95th percentile of how far a message's or a barrier's delay is from the
                      truth */
  gint64 gap_ns;   /* the most by which an interval differs from the truth, beyond 0.1% of it */
} Accuracy;

/* How often what a correction says of its clocks is true. */
typedef struct {
  guint n_samples, n_outside;    /* of the guaranteed intervals */
  guint n_determined, n_further; /* than the likely error */
  guint n_undetermined;
  guint n_steps, n_true_steps;
} Honesty;

/* Adds to `honesty`. The first host is the reference. */
void measure_honesty(const Run *run, const SkewCorrection *correction, const FaultyClock *clocks,
                     const SkewTiming *truth, Honesty *honesty);

/* No trace tells in which of several long intervals a clock stepped, so the gaps on hosts whose
 * `clocks` step do not count. */
Accuracy measure_accuracy(const Run *run, const SkewTiming *truth, const SkewTiming *result,
                          const FaultyClock *clocks);
