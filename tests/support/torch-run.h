/* Simulates data-parallel training, and writes it as the PyTorch profiler would. In each step every
 * rank computes, and then all reduce while they compute a little more. */
#pragma once

#include <glib.h>

#define TORCH_MAX_RANKS 64
/* Nanoseconds, on the true clock. The hidden work starts with the all-reduce. */
#define TORCH_BASE G_GINT64_CONSTANT(1790000000000000000)
#define TORCH_WORK 400000
#define TORCH_HIDDEN_WORK 20000
#define TORCH_TRANSFER 50000

typedef struct {
  guint n_ranks, n_steps;
  guint32 seed;
  gboolean is_gloo; /* workers take the place of the GPU */
  gboolean has_steps, has_groups, has_sequence, has_hosts;
  gboolean has_messages; /* each rank then sends to the next, with gloo */
  gboolean is_shuffled;
  guint jitter;      /* the most by which a step's work is longer */
  guint n_operators; /* more in each step, as bulk */
  struct {
    gint64 offset, gpu_offset;         /* how far its clock is ahead, and its GPU's of that */
    guint first_step, n_missing_steps; /* those are not profiled at its start, and at its end */
    guint extra_work, loading;         /* the latter is on the CPU, before the work */
    gboolean lacks_kernels;
    int renumbering; /* of its steps */
  } ranks[TORCH_MAX_RANKS];
  guint extra_transfer, end_scatter; /* the latter is the most by which a rank ends later */
  gboolean lacks_collectives;        /* they hold the ranks in step, but leave no slices */
} TorchRun;

/* Writes rank0.json and so on. Each all-reduce has its step as the argument "truth". */
void torch_run_write(const TorchRun *run, const char *folder);
