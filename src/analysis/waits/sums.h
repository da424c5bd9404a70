/* The waits of a stretch of time added up, before and after. Immutable; any thread. */
#pragma once

#include "analysis/table/scope.h"
#include "analysis/waits/finder.h"

/* What tells one sum from another; the rest of a sum's key is SKEW_NONE. */
typedef enum {
  SKEW_PER_KIND = 1 << 0,
  SKEW_PER_PROCESS = 1 << 1,
  SKEW_PER_LOCATION = 1 << 2,
  SKEW_PER_PATH = 1 << 3,
  SKEW_PER_CAUSE = 1 << 4,
} SkewWaitGrouping;

typedef struct {
  guint32 kind, process, location, path;
  guint32
      cause_process; /* also SKEW_NONE for calls that came last themselves, but may have waited */
  guint32 counts[SKEW_N_SIDES];
  guint32 worst_location, worst_site;
  gint64 lengths[SKEW_N_SIDES];
  /* On the leading side. */
  gint64 worst, low, high, supported, ambiguous, incomplete;
  gboolean is_open; /* there may be more than `high`, for something that is not recorded */
} SkewWaitSum;

typedef SKEW_VECTOR(SkewWaitSum) SkewWaitSumList;

typedef struct {
  SkewWaitSites *sites;
  SkewSide leading;     /* after if there is one, whichever side the scope's stretch is of */
  gboolean has_bounds;  /* the leading side has fitted clocks */
  SkewWaitSumList list; /* by all five, the longest on the leading side first */
} SkewWaitSums;

typedef enum {
  SKEW_CONFIDENCE_UNKNOWN,    /* no clocks were fitted, or there is no wait */
  SKEW_CONFIDENCE_AMBIGUOUS,  /* most of it rests on an ambiguous pairing */
  SKEW_CONFIDENCE_INCOMPLETE, /* most of it may be due to something that is not recorded */
  SKEW_CONFIDENCE_DOUBTFUL,   /* most of it, or its cause, lies within the clocks' likely errors */
  SKEW_CONFIDENCE_LIKELY,
  SKEW_CONFIDENCE_CERTAIN, /* most of it follows from the order of events alone */
} SkewConfidence;

/* The scope's own, or else new ones. */
SkewWaitSites *skew_scope_dup_wait_sites(const SkewScope *scope, SkewProgress *progress,
                                         GError **error);

/* The part of a call that lies in a scope's stretch, in ticks of waiting from its start. */
typedef struct {
  gint64 from, to;
} SkewWaitWindow;

/* On the side that the stretch is not of, it is the same share of the call. */
SkewWaitWindow skew_scope_find_wait_window(const SkewScope *scope, SkewSide side,
                                           const SkewWaitSites *sites, guint32 location,
                                           const SkewWaitSite *site);

static inline gint64
skew_wait_window_clip(SkewWaitWindow window, gint64 length)
{
  return CLAMP(length, window.from, window.to) - window.from;
}

/* A wait counts as far as it lies in the stretch if its process is the scope's, whomever it waits
 * for. Fails only if it is cancelled. */
SkewWaitSums *skew_wait_sums_new(const SkewScope *scope, SkewProgress *progress, GError **error);
SkewWaitSums *skew_wait_sums_ref(const SkewWaitSums *self);
void skew_wait_sums_unref(SkewWaitSums *self);

/* Coarser sums, the longest first. Those by cause leave out what has none. The caller clears the
 * list. */
SkewWaitSumList skew_wait_sums_group(const SkewWaitSums *sums, SkewWaitGrouping grouping);

/* A length, and the parts of it of which each holds. */
typedef struct {
  double length, certain, supported, ambiguous, incomplete;
} SkewWaitShares;

SkewConfidence skew_confidence(gboolean has_bounds, SkewWaitShares shares);
/* A term, or empty if it is unknown. */
SkewCell skew_confidence_get_cell(SkewConfidence confidence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewWaitSums, skew_wait_sums_unref)
