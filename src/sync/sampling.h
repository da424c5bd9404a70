/* Which of a large trace's messages and collectives stand for all, where a rough answer will do. */
#pragma once

#include "model/causality/causality.h"

/* A trace with up to twice as many messages and members of collectives is never sampled. */
#define SKEW_SAMPLE_SIZE 100000

/* One in this many is taken. */
static inline guint32
skew_sampling_get_stride(const SkewCausality *causality)
{
  return MAX((causality->totals.links + causality->totals.members) / SKEW_SAMPLE_SIZE, 1);
}

/* By the golden ratio, which falls in step with no loop of a program. */
static inline gboolean
skew_sampling_takes(guint32 index, guint32 stride)
{
  return (guint64)(guint32)(index * 0x9e3779b9U) * stride <= G_MAXUINT32;
}

/* By its effect, which has the same number on every rank. */
static inline gboolean
skew_sampling_takes_effect(SkewEventRef original, guint32 stride)
{
  guint32 hash = original.event * 0x85ebca6bU + original.location * 0xc2b2ae35U;
  return skew_sampling_takes(hash ^ hash >> 15, stride);
}

/* The certain links and then the others lie channel by channel, and each keeps its first and last.
 */
static inline gboolean
skew_sampling_takes_link(const SkewCausality *causality, guint32 index, guint32 stride)
{
  const SkewMessage *link = &causality->links[index];
  guint32 n_certain = causality->n_messages - causality->n_ambiguous;
  return skew_sampling_takes_effect(link->receive, stride) || !index || index == n_certain ||
         index + 1 == n_certain || index + 1 == causality->n_links ||
         link[-1].send.location != link[1].send.location ||
         link[-1].receive.location != link[1].receive.location;
}

static inline gboolean
skew_sampling_takes_collective(const SkewCollective *collective, guint32 stride)
{
  return skew_sampling_takes(collective->number + collective->communicator * 0x10001U, stride);
}
