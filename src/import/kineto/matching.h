/* Matches the communications of a run's ranks, and adds them to the locations of their tracks. One
 * thread. */
#pragma once

#include "import/kineto/alignment.h"

typedef struct {
  SkewKinetoProfile *profiles; /* by rank; each is the process of its index */
  guint32 n_profiles;
  SkewIndexMap of_rank;
  SKEW_VECTOR(SkewCommunicator) communicators;
  gboolean has_other_steps; /* some ranks number their profiler steps differently */
} SkewKinetoRun;

/* groups.c gives each collective that has partners its role, its communicator and an instance. */
gboolean skew_kineto_match_collectives(SkewKinetoRun *run, SkewProgress *progress, GError **error);
/* messages.c then gives each such send and receive an instance too, and a process for its peer. */
void skew_kineto_match_messages(SkewKinetoRun *run);

static inline gboolean
skew_kineto_share_host(const SkewKinetoProfile *a, const SkewKinetoProfile *b)
{
  return a->header.host && !g_strcmp0(a->header.host, b->header.host);
}
