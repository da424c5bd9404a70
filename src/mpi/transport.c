#include "mpi/transport.h"

/* MPI counts in an int. */
#define MAX_PIECE ((gsize)1 << 30)

static void
reduce(SkewExchange *exchange, gint64 *values, guint32 n, SkewReduction reduction)
{
  MPI_Op operations[] = {
      [SKEW_REDUCE_SUM] = MPI_SUM, [SKEW_REDUCE_MIN] = MPI_MIN, [SKEW_REDUCE_MAX] = MPI_MAX};
  MPI_Allreduce(MPI_IN_PLACE, values, (int)n, MPI_INT64_T, operations[reduction],
                ((SkewTransport *)exchange)->communicator);
}

static void
swap(SkewExchange *exchange, const SkewParcel *sent, SkewParcel *received)
{
  MPI_Comm communicator = ((SkewTransport *)exchange)->communicator;
  guint32 n = exchange->n_ranks;
  g_autofree guint64 *sizes = g_new(guint64, (gsize)2 * n);
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(MPI_Request));

  for (guint32 i = 0; i < n; i++)
    sizes[i] = sent[i].len;
  MPI_Alltoall(sizes, 1, MPI_UINT64_T, sizes + n, 1, MPI_UINT64_T, communicator);
  for (guint32 i = 0; i < n; i++) {
    received[i] = (SkewParcel){g_malloc(sizes[n + i]), sizes[n + i], sizes[n + i]};
    for (gsize at = 0; at < received[i].len; at += MAX_PIECE) {
      g_array_set_size(requests, requests->len + 1);
      MPI_Irecv(received[i].at + at, (int)MIN(received[i].len - at, MAX_PIECE), MPI_BYTE, (int)i, 0,
                communicator, &g_array_index(requests, MPI_Request, requests->len - 1));
    }
    for (gsize at = 0; at < sent[i].len; at += MAX_PIECE) {
      g_array_set_size(requests, requests->len + 1);
      MPI_Isend(sent[i].at + at, (int)MIN(sent[i].len - at, MAX_PIECE), MPI_BYTE, (int)i, 0,
                communicator, &g_array_index(requests, MPI_Request, requests->len - 1));
    }
  }
  MPI_Waitall((int)requests->len, (MPI_Request *)requests->data, MPI_STATUSES_IGNORE);
}

SkewTransport
skew_transport(MPI_Comm communicator)
{
  int rank, n_ranks;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &n_ranks);
  return (SkewTransport){{rank, n_ranks, reduce, swap}, communicator};
}
