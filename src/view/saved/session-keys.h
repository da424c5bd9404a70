/* What the reader and the writer of a session's file must agree on. */
#pragma once

#include "view/arrangement.h"

#define SKEW_SESSION_VERSION 1
#define SKEW_SESSION_GROUP "Skewscope Session"
#define SKEW_SESSION_MARK_PREFIX "Mark "
#define SKEW_SESSION_PAGE_PREFIX "Page "

/* In the order of SkewArrowChoice. */
#define SKEW_SESSION_ARROWS ((const char *const[]){"all", "violated", "selected", "none", NULL})

/* A key of the group "Lanes", with the lanes whose choice has a field that is not 0. */
typedef struct {
  const char *key;
  SkewLaneKind kind;
  gsize offset;    /* of that field, which has 32 bits */
  int least, most; /* of the value that follows each lane; both 0 for a flag */
} SkewLaneKey;

#define SKEW_N_LANE_KEYS 8

extern const SkewLaneKey skew_lane_keys[SKEW_N_LANE_KEYS];

/* The way from `folder` to `path`, which are both absolute. */
char *skew_dup_relative_path(const char *folder, const char *path);
