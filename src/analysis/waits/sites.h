/* Where a location can wait, and for what. That depends on no timing, so before and after share it.
 * Immutable; threads share it freely. */
#pragma once

#include "analysis/profile/call-paths.h"
#include "analysis/waits/kinds.h"

/* One thing that a call waits for. A call such as MPI_Waitall has several, which are neighbours. */
typedef struct {
  guint32 start, end; /* events */
  guint32 path;
  union {
    SkewEventRef cause; /* of a message: where the call at its other end starts */
    struct {
      guint32 member;     /* the finalizers count on after the causality's members */
      guint32 collective; /* SKEW_NONE for MPI_Finalize */
    };
  };
  guint8 kind;         /* SkewWaitKind */
  guint8 is_ambiguous; /* its message's pairing is */
  guint8 has_children; /* slices that lie in it are work, such as tasks in a barrier */
  guint8 is_partial;   /* its call may also wait for something that is not recorded */
} SkewWaitSite;

typedef SKEW_VECTOR(SkewWaitSite) SkewWaitSiteList;

typedef struct SkewWaitSites {
  SkewTrace *trace;
  SkewCausality *causality;
  SkewCallPaths *paths;
  SkewWaitSiteList *of_location;      /* by their ends */
  SKEW_VECTOR(SkewMember) finalizers; /* the calls of MPI_Finalize */
  guint8 *absences;                   /* see skew_find_absences() */
} SkewWaitSites;

/* Fails only if it is cancelled. */
SkewWaitSites *skew_wait_sites_new(const SkewTrace *trace, const SkewCausality *causality,
                                   SkewProgress *progress, GError **error);
SkewWaitSites *skew_wait_sites_ref(const SkewWaitSites *self);
void skew_wait_sites_unref(SkewWaitSites *self);

static inline gboolean
skew_wait_site_is_of_message(const SkewWaitSite *site)
{
  return site->kind <= SKEW_WAIT_LATE_RECEIVER;
}

static inline const SkewMember *
skew_wait_sites_get_member(const SkewWaitSites *sites, guint32 member)
{
  guint32 n = sites->causality->members.len;
  return member < n ? &sites->causality->members.at[member] : &sites->finalizers.at[member - n];
}

static inline gboolean
skew_wait_sites_lack_members(const SkewWaitSites *sites, guint32 collective)
{
  return sites->absences && sites->absences[collective];
}

/* The time that a call with children spends outside them, during its first `length` ticks. */
gint64 skew_wait_sites_exclude_children(const SkewWaitSites *sites, const SkewTiming *timing,
                                        guint32 location, const SkewWaitSite *site, gint64 length);

/* The slice of a site's call, or else its collective. */
SkewItem skew_wait_sites_get_item(const SkewWaitSites *sites, guint32 location, guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewWaitSites, skew_wait_sites_unref)
