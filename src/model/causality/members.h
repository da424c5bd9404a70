/* Lays out the members of a causality's collectives, once each call has been assigned to one. */
#pragma once

#include "model/causality/causality.h"

/* `instance_of` has each call's collective or SKEW_NONE, from `first_call[location]` on, and is
 * used up. A collective whose `n_members` is below two gets none. */
void skew_members_gather(SkewCausality *causality, const SkewTrace *trace,
                         const guint32 *first_call, guint32 *instance_of);
/* Leaves out the collectives that have no members, and gives the others their final form. */
void skew_members_finish(SkewCausality *causality, const SkewTrace *trace);
