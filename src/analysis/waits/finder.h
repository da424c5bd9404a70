/* Measures the waits at their sites under one timing, without storing them. Immutable; threads
 * share it freely. */
#pragma once

#include "analysis/waits/margins.h"
#include "analysis/waits/sites.h"

#define SKEW_WHOLE_SHARE G_MAXUINT16

/* A call waits once at most, for whatever comes last. */
typedef struct {
  guint32 site; /* of its location */
  SkewEventRef cause;
  /* The shares that remain with this cause within the clocks' likely errors, and within their
   * bounds. Both are 0 without clocks. */
  guint16 supported, certain;
  gint64 length; /* in ticks */
} SkewWait;

static inline double
skew_share_get_fraction(guint16 share)
{
  return share * (1.0 / SKEW_WHOLE_SHARE);
}

/* The true wait of the call lies between them, whoever caused it. */
typedef struct {
  gint64 low, high;
} SkewWaitBounds;

typedef struct SkewWaitFinder SkewWaitFinder;

/* It borrows its arguments. Without `clocks`, which made the timing, that is taken as exact. */
SkewWaitFinder *skew_wait_finder_new(const SkewWaitSites *sites, const SkewTiming *timing,
                                     const SkewClocks *clocks);
void skew_wait_finder_free(SkewWaitFinder *finder);

/* The next call of a location that waits or may have, from the site `*position` on. Its length may
 * be 0. */
gboolean skew_wait_finder_next(const SkewWaitFinder *finder, guint32 location, guint32 *position,
                               SkewWait *wait, SkewWaitBounds *bounds);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewWaitFinder, skew_wait_finder_free)
