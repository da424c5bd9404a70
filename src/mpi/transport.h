/* An exchange among the ranks of an MPI communicator. The main thread only. */
#pragma once

#include "base/exchange.h"

#include <mpi.h>

typedef struct {
  SkewExchange exchange; /* the caller sets its `abandon` */
  MPI_Comm communicator;
} SkewTransport;

SkewTransport skew_transport(MPI_Comm communicator);
