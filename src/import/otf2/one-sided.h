/* What MPI's one-sided synchronization guarantees. Each location logs its records, and once all of
 * its process are read, they become numbered calls that meet those of other processes. */
#pragma once

#include "base/index-map.h"
#include "model/trace.h"

typedef enum {
  SKEW_ONE_SIDED_FENCE,
  SKEW_ONE_SIDED_WRITE,
  SKEW_ONE_SIDED_READ,
  /* An epoch that no fence closes: a lock, or MPI_Win_start. */
  SKEW_ONE_SIDED_OPEN,
  SKEW_ONE_SIDED_CLOSE,
  SKEW_ONE_SIDED_COMPLETE, /* one for each target */
  SKEW_ONE_SIDED_WAIT,     /* one for each origin */
  SKEW_ONE_SIDED_STOP,     /* records are missing here, so no later epoch can be counted */
} SkewOneSidedKind;

typedef struct {
  SkewOneSidedKind kind;
  guint32 window, communicator;
  guint32 peer; /* a process */
  guint32 location, entry, exit;
  gint64 time;
} SkewOneSidedRecord;

typedef SKEW_VECTOR(SkewOneSidedRecord) SkewOneSidedLog;

/* The numbers of the calls, which all threads of a reader share. */
typedef struct {
  GMutex lock;
  SkewIndexMap numbers;
} SkewOneSidedNumbers;

/* Empties the logs, of which there is one for each location of the process. The calls are added at
 * the end, in no order. */
void skew_one_sided_logs_apply(SkewTrace *trace, guint32 process, SkewOneSidedLog *logs,
                               SkewOneSidedNumbers *numbers);

/* Each rank has numbered its own calls. This gives them numbers that all agree on. Collective. */
void skew_one_sided_numbers_pool(const SkewOneSidedNumbers *numbers, SkewTrace *trace);
