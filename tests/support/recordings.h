/* Real runs that one host recorded, so that their true times are known. They have what the
 * simulation lacks: sleeping receivers, threads, and a start without messages. */
#pragma once

#include "support/simulation.h"

typedef enum {
  RECORDING_COLLECTIVES,
  RECORDING_FARM,
  RECORDING_HYBRID,
  RECORDING_REORDER,
  RECORDING_PYTORCH,
  N_RECORDINGS
} Recording;

extern const char *const recording_names[N_RECORDINGS];

/* In nanoseconds, with each process on a host of its own. */
Run *run_new_recorded(Recording recording);
