/* What a slice of the PyTorch profiler stands for, which its category and its name tell. Any
 * thread. */
#pragma once

#include "model/trace.h"

typedef enum {
  SKEW_KINETO_PLAIN,
  SKEW_KINETO_OPERATOR, /* matching needs the records only of those after this */
  SKEW_KINETO_STEP,
  /* Calls of PyTorch that communicate, and what they leave on the CPU. */
  SKEW_KINETO_C10D,
  SKEW_KINETO_PARAMETERS,
  SKEW_KINETO_NCCL_NOTE,
  SKEW_KINETO_GLOO,
  /* Calls of CUDA or HIP. */
  SKEW_KINETO_RUNTIME,
  SKEW_KINETO_DEVICE_SYNC,
  SKEW_KINETO_OTHER_SYNC,
  SKEW_KINETO_STREAM_WAIT,
  SKEW_KINETO_SYNC_NOTE, /* says which stream one of those is for */
  /* On a stream. */
  SKEW_KINETO_GPU_NOTE,
  SKEW_KINETO_KERNEL,
  SKEW_KINETO_COPY,
  SKEW_KINETO_COMMUNICATION,
} SkewKinetoMeaning;

SkewKinetoMeaning skew_kineto_find_meaning(const char *category, const char *name);
/* All but its name. */
SkewRegion skew_kineto_describe_region(SkewKinetoMeaning meaning, const char *name);

typedef enum {
  SKEW_KINETO_COLLECTIVE,
  SKEW_KINETO_SEND,
  SKEW_KINETO_RECEIVE,
  SKEW_KINETO_UNKNOWN
} SkewKinetoAction;

/* From any spelling, such as "c10d::allreduce_" or "ncclKernel_AllReduce_RING". It sets `operation`
 * for a collective. */
SkewKinetoAction skew_kineto_find_action(const char *name, SkewOperation *operation);

/* It communicates, between an event after its start and one before its end. */
static inline gboolean
skew_kineto_communicates(SkewKinetoMeaning meaning)
{
  return meaning == SKEW_KINETO_C10D || meaning == SKEW_KINETO_GLOO ||
         meaning == SKEW_KINETO_COMMUNICATION;
}
