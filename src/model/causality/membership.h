/* Finds a member's collective, with two bits for each member. Immutable once made. */
#pragma once

#include "model/causality/causality.h"

/* One stands for 32 members. */
typedef struct {
  guint32 firsts;   /* a bit for each that is the first of its collective */
  guint32 n_before; /* the collectives that start earlier */
} SkewMembership;

/* An array, which the caller frees. */
SkewMembership *skew_membership_new(const SkewCausality *causality);

static inline guint32
skew_membership_find(const SkewMembership *membership, guint32 member)
{
  const SkewMembership *of = &membership[member / 32];
  return of->n_before + __builtin_popcount(of->firsts << (31 - member % 32)) - 1;
}
