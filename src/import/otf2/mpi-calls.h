/* What MPI's functions do. They are known by name, because some recorders give them the paradigm of
 * user code. */
#pragma once

#include "model/trace.h"

/* The part that a call has in an epoch of one-sided communication. */
typedef enum {
  SKEW_MPI_NO_EPOCH_CALL,
  SKEW_MPI_ACCESS,
  SKEW_MPI_FENCE,
  SKEW_MPI_START,
  SKEW_MPI_COMPLETE,
  SKEW_MPI_WAIT,
  SKEW_N_MPI_EPOCH_CALLS
} SkewMpiEpochCall;

typedef struct {
  gboolean is_mpi;
  gboolean blocks;
  gboolean awaits_receiver, finalizes; /* see SkewRegion */
  gboolean joins_groups;               /* it makes an inter-communicator */
  guint8 records;                      /* a bit for each SkewLossKind that it leaves a record of */
  SkewMpiEpochCall in_epoch;
  SkewRegionGroup group;
} SkewMpiCall;

/* `name` is a region's, and may be NULL. */
SkewMpiCall skew_mpi_call_from_name(const char *name);
