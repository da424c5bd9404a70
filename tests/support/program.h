/* Random parallel programs on one true clock, for property tests. */
#pragma once

#include "support/sketch.h"

typedef struct {
  guint n_processes; /* two on each host */
  guint n_steps;
  gboolean collectives;
} ProgramShape;

/* A consistent run. Messages take 2 µs or more. */
Run *run_new_random(GRand *random, ProgramShape shape);

/* Adds a random offset of up to `max_ns` to the clock of each process. */
void run_offset_clocks(Run *run, GRand *random, gint64 max_ns);
