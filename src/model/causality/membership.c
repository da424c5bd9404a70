#include "model/causality/membership.h"

#include "base/spill.h"

SkewMembership *
skew_membership_new(const SkewCausality *causality)
{
  guint32 n = causality->members.len / 32 + 1;
  SkewMembership *membership = g_new0(SkewMembership, n);

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    guint32 first = causality->collectives.at[i].first_member;
    skew_spill_keep_pace(i);
    membership[first / 32].firsts |= 1U << first % 32;
  }
  for (guint32 i = 1; i < n; i++)
    membership[i].n_before =
        membership[i - 1].n_before + __builtin_popcount(membership[i - 1].firsts);
  return membership;
}
