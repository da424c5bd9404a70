#include "import/otf2/mpi-calls.h"

#include <string.h>

#define SENDS (1 << SKEW_LOSS_SEND)
#define RECEIVES (1 << SKEW_LOSS_RECEIVE)
#define MEETS (1 << SKEW_LOSS_COLLECTIVE)

/* With an "i" before it, each is the same call but does not block. */
static const struct {
  const char *names;
  guint8 records;
} blocking[] = {
    {" send ssend rsend bsend ", SENDS},
    {" recv mrecv ", RECEIVES},
    {" sendrecv sendrecv_replace ", SENDS | RECEIVES},
    {" barrier bcast scatter scatterv gather gatherv allgather allgatherv alltoall alltoallv "
     "alltoallw reduce allreduce reduce_scatter reduce_scatter_block scan exscan ",
     MEETS},
    {" probe mprobe wait waitall waitany waitsome win_fence win_wait neighbor_allgather "
     "neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw ",
     0},
};

static const char *const epoch_calls[SKEW_N_MPI_EPOCH_CALLS] = {
    [SKEW_MPI_ACCESS] = (" put rput get rget accumulate raccumulate get_accumulate rget_accumulate "
                         "fetch_and_op compare_and_swap "),
    [SKEW_MPI_FENCE] = " win_fence ",
    [SKEW_MPI_START] = " win_start ",
    [SKEW_MPI_COMPLETE] = " win_complete ",
    [SKEW_MPI_WAIT] = " win_wait win_test ",
};

static gboolean
is_listed(const char *names, const char *name)
{
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  return strstr(names, word) != NULL;
}

static SkewRegionGroup
get_group(const char *word, SkewMpiCall call)
{
  if (g_str_has_prefix(word, "file_"))
    return SKEW_GROUP_IO;
  if (call.records & MEETS || call.in_epoch == SKEW_MPI_FENCE || strstr(word, "neighbor_all"))
    return SKEW_GROUP_COLLECTIVE;
  return call.records || call.blocks || call.in_epoch ||
                 is_listed(" test testall testany testsome iprobe improbe win_post win_lock "
                           "win_unlock win_flush ",
                           word)
             ? SKEW_GROUP_POINT_TO_POINT
             : SKEW_GROUP_OTHER_MPI;
}

SkewMpiCall
skew_mpi_call_from_name(const char *name)
{
  if (!name || g_ascii_strncasecmp(name, "mpi_", strlen("mpi_")) != 0)
    return (SkewMpiCall){0};

  name += strlen("mpi_");
  g_autofree char *word = g_ascii_strdown(name, (gssize)strcspn(name, "( "));
  /* Fortran's names end in underscores. */
  for (gsize length = strlen(word); length > 0 && word[length - 1] == '_'; length--)
    word[length - 1] = '\0';

  SkewMpiCall call = {TRUE, .records = is_listed(" start startall ", word) ? SENDS | RECEIVES : 0};
  call.awaits_receiver = is_listed(" send ssend wait waitall waitany waitsome ", word);
  call.finalizes = g_str_equal(word, "finalize");
  call.joins_groups = is_listed(
      " intercomm_create comm_spawn comm_spawn_multiple comm_accept comm_connect comm_join ", word);
  for (gsize i = 0; i < G_N_ELEMENTS(blocking); i++) {
    call.blocks |= is_listed(blocking[i].names, word);
    if (is_listed(blocking[i].names, word + (*word == 'i')))
      call.records = blocking[i].records;
  }
  for (SkewMpiEpochCall i = SKEW_MPI_ACCESS; i < SKEW_N_MPI_EPOCH_CALLS; i++)
    if (is_listed(epoch_calls[i], word))
      call.in_epoch = i;
  call.group = get_group(word, call);
  return call;
}
