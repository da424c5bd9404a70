/* A location's parts in collectives and hand-overs. One thread writes them; any number may then
 * read. */
#pragma once

#include "base/varint.h"

typedef enum {
  SKEW_OPERATION_BARRIER,
  SKEW_OPERATION_BROADCAST,
  SKEW_OPERATION_SCATTER,
  SKEW_OPERATION_GATHER,
  SKEW_OPERATION_REDUCE,
  SKEW_OPERATION_ALLGATHER,
  SKEW_OPERATION_ALLREDUCE,
  SKEW_OPERATION_ALLTOALL,
  SKEW_OPERATION_REDUCE_SCATTER,
  SKEW_OPERATION_SCAN,
  SKEW_OPERATION_OTHER,     /* orders nothing that the trace shows */
  SKEW_OPERATION_ONE_SIDED, /* the end of an epoch, and the accesses or calls that it waits for */
  /* Kaira's collective transitions that every process waits for. */
  SKEW_OPERATION_NET_BARRIER,
  SKEW_OPERATION_NET_ALLGATHER,
  /* Among the threads of one process. */
  SKEW_OPERATION_FORK,
  SKEW_OPERATION_JOIN,
  SKEW_OPERATION_TEAM_BARRIER,
  SKEW_OPERATION_THREAD_CREATE,
  SKEW_OPERATION_THREAD_WAIT,
  SKEW_OPERATION_LOCK,
  SKEW_OPERATION_TASK_START,
  SKEW_OPERATION_TASK_WAIT,
  SKEW_OPERATION_LAUNCH,
  SKEW_OPERATION_DEVICE_SYNC,
  SKEW_OPERATION_ENQUEUE,   /* of work for another thread */
  SKEW_OPERATION_WORK_WAIT, /* for that thread, or for another stream */
  SKEW_OPERATION_FLOW,      /* as from a forward operator to its backward one */
} SkewOperation;

#define SKEW_N_OPERATIONS (SKEW_OPERATION_FLOW + 1)

typedef enum {
  SKEW_ROLE_GIVES = 1 << 0,       /* others wait for this entry */
  SKEW_ROLE_WAITS = 1 << 1,       /* this exit waits for those entries */
  SKEW_ROLE_SECOND_SIDE = 1 << 2, /* in the second group of an inter-communicator */
} SkewRole;

/* One location's part in a collective. */
typedef struct {
  guint32 entry, exit;  /* events; `entry` ascends */
  guint32 communicator; /* SKEW_NONE for a hand-over within a process */
  guint32 rank;         /* or its number, if it is numbered */
  guint8 operation;     /* SkewOperation */
  guint8 role;          /* SkewRole */
  guint8 has_number;    /* in place of its rank, whatever its operation */
} SkewCall;

typedef SKEW_VECTOR(SkewCall) SkewCalls;

static inline gboolean
skew_operation_is_of_net(SkewOperation operation)
{
  return operation == SKEW_OPERATION_NET_BARRIER || operation == SKEW_OPERATION_NET_ALLGATHER;
}

static inline gboolean
skew_operation_is_of_threads(SkewOperation operation)
{
  return operation >= SKEW_OPERATION_FORK;
}

/* It is stored like a collective, but users know it as none. */
static inline gboolean
skew_operation_is_handover(SkewOperation operation)
{
  return operation == SKEW_OPERATION_ONE_SIDED || operation >= SKEW_OPERATION_LOCK;
}

/* Its calls match by a number that they carry, and not by their order. */
static inline gboolean
skew_operation_is_numbered(SkewOperation operation)
{
  return operation == SKEW_OPERATION_ONE_SIDED || operation >= SKEW_OPERATION_THREAD_CREATE;
}

static inline gboolean
skew_call_is_numbered(const SkewCall *call)
{
  return call->has_number || skew_operation_is_numbered(call->operation);
}

/* Calls that were taken out of a list. Programs repeat themselves, so most take a byte. The owner
 * frees `bytes.at`. */
typedef struct {
  SkewVarints bytes;
  guint32 len;
} SkewPackedCalls;

typedef gboolean SkewCallFilter(const SkewCall *call, guint32 index, gconstpointer data);

/* Leaves in `calls` only those that stay, and returns the others. */
SkewPackedCalls skew_calls_put_away(SkewCalls *calls, SkewCallFilter *stays, gconstpointer data);

#define SKEW_CALL_N_FIELDS 6

/* Goes through both in their former order. It starts zeroed but for the first two, of which `kept`
 * may be empty. */
typedef struct {
  SkewCalls kept;
  SkewPackedCalls packed;
  guint32 offset, n_due; /* into the bytes; and how many of `kept` precede `next` */
  gboolean has_next;
  SkewCall next;
  struct {
    guint32 fields[SKEW_CALL_N_FIELDS], rank;
  } last[SKEW_N_OPERATIONS];
} SkewCallCursor;

gboolean skew_call_cursor_next(SkewCallCursor *cursor, SkewCall *call);
/* All that it has yet to give. The caller frees `at`. */
SkewCalls skew_call_cursor_dup_rest(SkewCallCursor *cursor);
