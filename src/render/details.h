/* Says in words and figures what is selected, under each timing. All text is plain. Any thread. */
#pragma once

#include "render/selection.h"

#define SKEW_DETAILS_MAX_TIMINGS 2
/* Of the other sends that a message could have matched. */
#define SKEW_DETAILS_MAX_CANDIDATES 30

typedef struct {
  char *title;
  char *values[SKEW_DETAILS_MAX_TIMINGS]; /* NULL where there is none */
} SkewFact;

typedef struct {
  char *title;
  SKEW_VECTOR(SkewFact) facts;
} SkewFactGroup;

typedef struct {
  const char *heading;
  char *summary; /* what is the same under every timing */
  SKEW_VECTOR(SkewFactGroup) groups;
} SkewDetails;

/* The values are those of `original`, then of `corrected`, which may be NULL. */
SkewDetails *skew_details_new(const SkewSubject *subject, const SkewScene *original,
                              const SkewScene *corrected);
void skew_details_free(SkewDetails *details);

/* "Send without a receive", or the reverse. */
const char *skew_details_get_unmatched_heading(const SkewEnd *end);
/* Its peer, size, tag and communicator, joined by `separator`. */
char *skew_details_dup_unmatched_text(const SkewTrace *trace, const SkewEnd *end,
                                      const char *separator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewDetails, skew_details_free)
