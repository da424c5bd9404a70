/* Lays out the members of a causality's collectives, once each call has been assigned to one. */
#pragma once

#include "model/causality/causality.h"

/* Some of a location's calls, and the collective of each, or SKEW_NONE. */
typedef struct {
  guint32 location;
  SkewCalls calls;
  guint32 *instances;
} SkewAssignment;

/* Adds the members of the collectives from `first` on. It uses up the instances. A collective whose
 * `n_members` is below two gets none. */
void skew_members_gather(SkewCausality *causality, const SkewTrace *trace, guint32 first,
                         const SkewAssignment *assignments, guint32 n);
/* Leaves out the collectives that have no members, and gives the others their final form. */
void skew_members_finish(SkewCausality *causality, const SkewTrace *trace);
