#include "analysis/waits/finder.h"

#include "base/parallel.h"
#include "model/causality/waiting.h"

#define COLLECTIVES_PER_PIECE 256
/* Even one clock measures a length only to this part of it: it drifts, and a daemon slews it. */
#define RATE_ERROR_DIVISOR 1000
/* In ticks: a length is the difference of two rounded times. */
#define ROUNDING 2
#define NOBODY ((1U << 30) - 1)

/* The last to enter among those whom a member waits for. */
typedef struct {
  guint32 member : 30;      /* or NOBODY */
  guint32 is_contested : 1; /* another clock's member may as well have been the last */
  guint32 is_exact : 1;     /* they all read the waiter's clock */
  guint32 delay; /* by how much later the last entry can have been, or G_MAXUINT32 for any time */
} Latest;

struct SkewWaitFinder {
  const SkewWaitSites *sites;
  const SkewTiming *timing;
  SkewMargins *margins; /* may be NULL */
  Latest *latest;       /* [member] */
};

/* What the clocks leave open about the entries so far. */
typedef struct {
  guint32 clock; /* that they all read, or SKEW_NONE */
  guint32 anchor;
  gboolean has_any;
  gint64 bound;
  /* The two latest likely entries on different clocks. */
  gint64 likely[2];
  guint32 likely_clock;
} Entries;

static void
add_entry(Entries *entries, const SkewWaitFinder *finder, const SkewMember *member)
{
  const SkewMargins *margins = finder->margins;
  guint32 clock = margins->clock_of[member->location], anchor = margins->clocks[clock].anchor;
  gint64 time = finder->timing->times[member->location][member->entry];
  SkewMargin bounds = skew_margins_get_bounds(margins, clock, time);
  gint64 likely = time + skew_margins_get_likely(margins, clock, bounds).later;

  if (!entries->has_any)
    *entries = (Entries){clock, anchor, TRUE, G_MININT64, {G_MININT64, G_MININT64}, clock};
  entries->clock = entries->clock == clock ? clock : SKEW_NONE;
  entries->anchor = entries->anchor == anchor ? anchor : SKEW_NONE;
  entries->bound = MAX(entries->bound, time + bounds.later);
  if (clock != entries->likely_clock)
    entries->likely[1] = MAX(entries->likely[1], MIN(likely, entries->likely[0]));
  if (likely > entries->likely[0]) {
    entries->likely[0] = likely;
    entries->likely_clock = clock;
  }
}

static void
judge_latest(Latest *latest, const SkewMargins *margins, const Entries *entries,
             const SkewWaiters *waiters)
{
  guint32 clock = margins->clock_of[waiters->latest->location];
  SkewMargin likely = skew_margins_get_likely(
      margins, clock, skew_margins_get_bounds(margins, clock, waiters->latest_time));

  latest->is_exact = entries->clock == margins->clock_of[waiters->member->location];
  latest->is_contested =
      entries->anchor == SKEW_NONE ||
      entries->likely[entries->likely_clock == clock] > waiters->latest_time - likely.earlier;
  latest->delay = entries->anchor == SKEW_NONE
                      ? G_MAXUINT32
                      : MIN(entries->bound - waiters->latest_time, G_MAXUINT32);
}

static void
find_latest(const SkewWaitFinder *finder, SkewWaiters waiters, guint32 first_member)
{
  const SkewMember *members = waiters.next, *counted = members;
  Entries entries = {0};

  while (skew_waiters_next(&waiters)) {
    Latest latest = {waiters.latest ? first_member + (guint32)(waiters.latest - members) : NOBODY};
    for (; finder->margins && counted < (waiters.is_scan ? waiters.member : waiters.end); counted++)
      if (counted->role & SKEW_ROLE_GIVES)
        add_entry(&entries, finder, counted);
    if (finder->margins && waiters.latest)
      judge_latest(&latest, finder->margins, &entries, &waiters);
    finder->latest[first_member + (waiters.member - members)] = latest;
  }
}

static gboolean
find_latest_of_piece(guint32 piece, gpointer data, GError **error)
{
  const SkewWaitFinder *finder = data;
  const SkewCausality *causality = finder->sites->causality;
  guint32 first = piece * COLLECTIVES_PER_PIECE;

  for (guint32 i = first; i < MIN(first + COLLECTIVES_PER_PIECE, causality->collectives.len); i++)
    find_latest(finder, skew_waiters(causality, i, finder->timing, NULL),
                causality->collectives.at[i].first_member);
  return TRUE;
}

SkewWaitFinder *
skew_wait_finder_new(const SkewWaitSites *sites, const SkewTiming *timing, const SkewClocks *clocks)
{
  const SkewCausality *causality = sites->causality;
  SkewWaitFinder *finder = g_new(SkewWaitFinder, 1);

  *finder =
      (SkewWaitFinder){sites, timing, skew_margins_new(sites->trace, clocks, timing),
                       skew_column_new(Latest, causality->members.len + sites->finalizers.len)};
  skew_parallel_for(causality->collectives.len / COLLECTIVES_PER_PIECE + 1, find_latest_of_piece,
                    finder, NULL);
  if (sites->finalizers.len)
    find_latest(
        finder,
        skew_waiters_among(sites->finalizers.at, sites->finalizers.len, FALSE, timing, NULL),
        causality->members.len);
  return finder;
}

void
skew_wait_finder_free(SkewWaitFinder *finder)
{
  g_clear_pointer(&finder->margins, skew_margins_free);
  g_free(finder->latest);
  g_free(finder);
}

/* One site's wait. All but `cause` are in ticks from the start of its call. */
typedef struct {
  SkewEventRef cause;
  gint64 length, low, high;
  gint64 likely_low, likely_high;
  gboolean is_contested;
} Candidate;

static inline void
add_margins(Candidate *candidate, const SkewMargins *margins, guint32 location, gint64 start,
            const Latest *latest)
{
  guint32 own = margins->clock_of[location], other = margins->clock_of[candidate->cause.location];
  if (own == other && (!latest || latest->is_exact))
    return;

  SkewMargin of_own = skew_margins_get_bounds(margins, own, start),
             of_other = skew_margins_get_bounds(margins, other, start + candidate->length);
  SkewMargin likely_own = skew_margins_get_likely(margins, own, of_own),
             likely_other = skew_margins_get_likely(margins, other, of_other);
  if (margins->clocks[own].anchor != margins->clocks[other].anchor)
    of_own = likely_own = (SkewMargin){SKEW_NO_MARGIN, SKEW_NO_MARGIN};
  candidate->high += of_own.earlier + (!latest                        ? of_other.later
                                       : latest->delay == G_MAXUINT32 ? SKEW_NO_MARGIN
                                                                      : latest->delay);
  if (own != other) {
    candidate->low -= of_own.later + of_other.earlier;
    candidate->likely_low -= likely_own.later + likely_other.earlier;
    candidate->likely_high += likely_own.earlier + likely_other.later;
  }
}

static inline gboolean
measure(const SkewWaitFinder *finder, guint32 location, const SkewWaitSite *site, Candidate *out)
{
  const Latest *latest = skew_wait_site_is_of_message(site) ? NULL : &finder->latest[site->member];
  if (latest && latest->member == NOBODY)
    return FALSE;

  const SkewMember *member =
      latest ? skew_wait_sites_get_member(finder->sites, latest->member) : NULL;
  SkewEventRef cause = member ? (SkewEventRef){member->location, member->entry} : site->cause;
  gint64 start = finder->timing->times[location][site->start];
  gint64 duration = CLAMP(finder->timing->times[location][site->end] - start, 0, SKEW_NO_MARGIN);
  /* It is the true one if the correction has put a clock's step into the wrong interval. */
  const gint64 *original = finder->sites->trace->original->times[location];
  gint64 recorded = finder->margins
                        ? CLAMP(original[site->end] - original[site->start], 0, SKEW_NO_MARGIN)
                        : duration;
  gint64 lead = CLAMP(skew_timing_get(finder->timing, cause) - start, -4 * SKEW_NO_MARGIN,
                      4 * SKEW_NO_MARGIN);
  Candidate found = {cause, lead, lead, lead, lead, lead, latest && latest->is_contested};

  if (finder->margins)
    add_margins(&found, finder->margins, location, start, latest);
  /* A send that ends before its receive is posted was buffered, and did not wait. */
  if (site->kind == SKEW_WAIT_LATE_RECEIVER) {
    gint64 low = found.low;
    found.length = found.length < duration ? found.length : 0;
    found.low = found.high < duration ? low : 0;
    found.high = low < duration ? found.high : 0;
    found.likely_low = found.likely_high < duration ? found.likely_low : 0;
  }
  /* A thread's first event waits for whatever starts the thread. */
  if (site->kind == SKEW_WAIT_FOR_WORK && site->start == site->end)
    found.length = found.likely_low = duration = 1;
  found.length = CLAMP(found.length, 0, duration);
  found.low = CLAMP(found.low, 0, MIN(duration, recorded));
  found.high = CLAMP(found.high, found.length, MAX(duration, recorded));
  found.likely_low = CLAMP(found.likely_low, 0, duration);
  if (G_UNLIKELY(site->has_children))
    found.length = found.low = found.high = found.likely_low = found.likely_high =
        skew_wait_sites_exclude_children(finder->sites, finder->timing, location, site,
                                         found.length);
  if (G_UNLIKELY(site->is_partial) && finder->margins)
    found.high = MAX(duration, recorded);
  *out = found;
  return found.high > 0;
}

/* Any wait for a message or a collective comes before one for a receiver. */
static inline gboolean
outweighs(const Candidate *a, SkewWaitKind a_kind, const Candidate *b, SkewWaitKind b_kind)
{
  if (a->length && b->length &&
      (a_kind == SKEW_WAIT_LATE_RECEIVER) != (b_kind == SKEW_WAIT_LATE_RECEIVER))
    return b_kind == SKEW_WAIT_LATE_RECEIVER;
  return a->length != b->length ? a->length > b->length : !a->length && a->high > b->high;
}

/* Whether the clocks leave open which of two causes came last. */
static inline gboolean
rivals(const SkewWaitFinder *finder, const Candidate *best, const Candidate *other)
{
  return finder->margins && other->length && other->likely_high > best->likely_low &&
         finder->margins->clock_of[other->cause.location] !=
             finder->margins->clock_of[best->cause.location];
}

static inline guint16
to_share(gint64 part, gint64 whole)
{
  return part >= whole ? SKEW_WHOLE_SHARE
                       : (guint16)((float)part / (float)whole * SKEW_WHOLE_SHARE);
}

gboolean
skew_wait_finder_next(const SkewWaitFinder *finder, guint32 location, guint32 *position,
                      SkewWait *wait, SkewWaitBounds *bounds)
{
  const SkewWaitSiteList *list = &finder->sites->of_location[location];

  while (*position < list->len) {
    const SkewWaitSite *first = &list->at[*position], *end = first, *chosen = NULL;
    /* Of those for receivers, and of the rest. */
    SkewWaitBounds found[2] = {0};
    Candidate best = {0}, other;

    for (; end < list->at + list->len && end->start == first->start; end++) {
      if (!measure(finder, location, end, &other))
        continue;
      SkewWaitBounds *of_kind = &found[end->kind != SKEW_WAIT_LATE_RECEIVER];
      *of_kind = (SkewWaitBounds){MAX(of_kind->low, other.low), MAX(of_kind->high, other.high)};
      if (!chosen || outweighs(&other, end->kind, &best, chosen->kind)) {
        best = other;
        chosen = end;
      }
    }
    *position = end - list->at;
    if (!chosen)
      continue;
    for (const SkewWaitSite *site = first; site < end && end > first + 1 && finder->margins; site++)
      best.is_contested |= site != chosen && site->kind == chosen->kind &&
                           measure(finder, location, site, &other) && rivals(finder, &best, &other);

    *bounds = (SkewWaitBounds){found[1].high ? found[1].low : found[0].low,
                               MAX(found[1].high, found[1].low ? 0 : found[0].high)};
    if (finder->margins) {
      bounds->low = MAX(bounds->low - bounds->low / RATE_ERROR_DIVISOR - ROUNDING, 0);
      bounds->high += bounds->high / RATE_ERROR_DIVISOR + ROUNDING;
    }
    *wait = (SkewWait){chosen - list->at, best.cause, .length = best.length};
    if (finder->margins && best.length && !best.is_contested && !chosen->is_partial) {
      wait->supported = to_share(best.likely_low, best.length);
      wait->certain = to_share(bounds->low, best.length);
    }
    return TRUE;
  }
  return FALSE;
}
