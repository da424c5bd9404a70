/* A file's `distributedInfo`: its rank and that rank's process groups. Any thread. */
#pragma once

#include "base/vector.h"

typedef struct {
  char *name, *title; /* the first is the same on all ranks */
  SkewIndices ranks;  /* in the group's own order */
  gboolean has_gloo;
} SkewProcessGroup;

typedef struct {
  guint32 rank;                         /* or SKEW_NONE */
  guint32 world_size;                   /* or 0 */
  SKEW_VECTOR(SkewProcessGroup) groups; /* in the order in which they were made; may be none */
} SkewDistribution;

/* `json` may be NULL. Without a rank there, it takes one from a name such as "rank3.json". */
SkewDistribution skew_distribution_parse(const char *json, const char *path);
void skew_distribution_clear(SkewDistribution *distribution);

/* The position of a rank in the group, or SKEW_NONE. */
guint32 skew_process_group_find(const SkewProcessGroup *group, guint32 rank);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewDistribution, skew_distribution_clear)
