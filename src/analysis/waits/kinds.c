#include "analysis/waits/kinds.h"

#include <glib/gi18n.h>

static const struct {
  const char *name, *title;
} kinds[SKEW_N_WAIT_KINDS] = {
    [SKEW_WAIT_LATE_SENDER] = {"late_sender", N_("Late sender")},
    [SKEW_WAIT_LATE_RECEIVER] = {"late_receiver", N_("Late receiver")},
    [SKEW_WAIT_BARRIER] = {"wait_barrier", N_("Wait at barrier")},
    [SKEW_WAIT_NXN] = {"wait_nxn", N_("Wait at N×N")},
    [SKEW_WAIT_LATE_BROADCAST] = {"late_broadcast", N_("Late broadcast")},
    [SKEW_WAIT_EARLY_REDUCE] = {"early_reduce", N_("Early reduce")},
    [SKEW_WAIT_EARLY_SCAN] = {"early_scan", N_("Early scan")},
    [SKEW_WAIT_NONBLOCKING] = {"wait_nonblocking", N_("Wait for a non-blocking collective")},
    [SKEW_WAIT_ONE_SIDED] = {"wait_one_sided", N_("Wait at the end of a one-sided epoch")},
    [SKEW_WAIT_OMP_BARRIER] = {"wait_omp_barrier", N_("Wait at OpenMP barrier")},
    [SKEW_WAIT_LOCK] = {"wait_lock", N_("Wait for a lock")},
    [SKEW_WAIT_TASK] = {"wait_task", N_("Wait for tasks")},
    [SKEW_WAIT_GPU] = {"wait_gpu", N_("Wait for the GPU")},
    [SKEW_WAIT_FINALIZE] = {"wait_finalize", N_("Wait at MPI_Finalize")},
    [SKEW_WAIT_FOR_WORK] = {"wait_for_work", N_("Wait for work")},
};

SkewWaitKind
skew_wait_kind_of_operation(SkewOperation operation)
{
  switch (operation) {
  case SKEW_OPERATION_BARRIER:
  case SKEW_OPERATION_NET_BARRIER:
    return SKEW_WAIT_BARRIER;
  case SKEW_OPERATION_BROADCAST:
  case SKEW_OPERATION_SCATTER:
    return SKEW_WAIT_LATE_BROADCAST;
  case SKEW_OPERATION_GATHER:
  case SKEW_OPERATION_REDUCE:
    return SKEW_WAIT_EARLY_REDUCE;
  case SKEW_OPERATION_ALLGATHER:
  case SKEW_OPERATION_ALLREDUCE:
  case SKEW_OPERATION_ALLTOALL:
  case SKEW_OPERATION_REDUCE_SCATTER:
  case SKEW_OPERATION_NET_ALLGATHER:
    return SKEW_WAIT_NXN;
  case SKEW_OPERATION_SCAN:
    return SKEW_WAIT_EARLY_SCAN;
  case SKEW_OPERATION_ONE_SIDED:
    return SKEW_WAIT_ONE_SIDED;
  case SKEW_OPERATION_TEAM_BARRIER:
    return SKEW_WAIT_OMP_BARRIER;
  case SKEW_OPERATION_LOCK:
    return SKEW_WAIT_LOCK;
  case SKEW_OPERATION_TASK_WAIT:
    return SKEW_WAIT_TASK;
  case SKEW_OPERATION_DEVICE_SYNC:
    return SKEW_WAIT_GPU;
  case SKEW_OPERATION_FORK:
  case SKEW_OPERATION_THREAD_CREATE:
  case SKEW_OPERATION_THREAD_WAIT:
  case SKEW_OPERATION_LAUNCH:
  case SKEW_OPERATION_ENQUEUE:
  case SKEW_OPERATION_WORK_WAIT:
    return SKEW_WAIT_FOR_WORK;
  case SKEW_OPERATION_OTHER:
  case SKEW_OPERATION_JOIN:
  case SKEW_OPERATION_TASK_START:
  case SKEW_OPERATION_FLOW:
    break;
  }
  return SKEW_N_WAIT_KINDS;
}

const char *
skew_wait_kind_get_name(SkewWaitKind kind)
{
  return kinds[kind].name;
}

const char *
skew_wait_kind_get_title(SkewWaitKind kind)
{
  return _(kinds[kind].title);
}

const char *
skew_wait_kind_find_title(const char *name)
{
  for (SkewWaitKind kind = 0; kind < SKEW_N_WAIT_KINDS; kind++)
    if (g_str_equal(kinds[kind].name, name))
      return _(kinds[kind].title);
  return name;
}
