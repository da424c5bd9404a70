#include "analysis/waits/sums.h"

#include "analysis/waits/blind-spots.h"
#include "base/index-map.h"
#include "base/parallel.h"
#include "base/references.h"

#include <glib/gi18n.h>

/* Nothing is certain of which more than this may have a cause that is not recorded. */
#define MAX_INCOMPLETE_SHARE 0.1

typedef struct {
  const SkewScope *scope;
  SkewSide leading;
  const SkewWaitSites *sites;
  const SkewWaitFinder *finders[SKEW_N_SIDES];
  SkewWaitSumList *lists; /* [location] */
  SkewProgress *progress;
} Summing;

SkewWaitSites *
skew_scope_dup_wait_sites(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  return scope->wait_sites ? skew_wait_sites_ref(scope->wait_sites)
                           : skew_wait_sites_new(scope->trace, scope->causality, progress, error);
}

SkewWaitWindow
skew_scope_find_wait_window(const SkewScope *scope, SkewSide side, const SkewWaitSites *sites,
                            guint32 location, const SkewWaitSite *site)
{
  SkewEventRef first = {location, site->start}, last = {location, site->end};
  gint64 start = skew_scope_get_time(scope, first), end = skew_scope_get_time(scope, last);

  if (!skew_scope_touches(scope, first, last))
    return (SkewWaitWindow){0};
  if (end <= start || (start >= scope->from && end <= scope->to))
    return (SkewWaitWindow){0, G_MAXINT64};

  const SkewTiming *timing = scope->timings[side];
  __int128 duration = MAX(skew_timing_get(timing, last) - skew_timing_get(timing, first), 0);
  gint64 from = (gint64)(duration * (MAX(scope->from, start) - start) / (end - start)),
         to = (gint64)(duration * (MIN(scope->to, end) - start) / (end - start));
  if (site->has_children) {
    from = skew_wait_sites_exclude_children(sites, timing, location, site, from);
    to = skew_wait_sites_exclude_children(sites, timing, location, site, to);
  }
  return (SkewWaitWindow){from, MAX(to, from)};
}

static void
add_side(const Summing *summing, guint32 location, SkewSide side, SkewIndexMap *index_of_key)
{
  const SkewScope *scope = summing->scope;
  const SkewLocation *locations = scope->trace->locations.at;
  gboolean is_whole = skew_scope_is_whole(scope);
  SkewWaitSumList list = summing->lists[location];
  SkewWaitBounds bounds;
  SkewWait wait;

  for (guint32 position = 0;
       skew_wait_finder_next(summing->finders[side], location, &position, &wait, &bounds);) {
    const SkewWaitSite *site = &summing->sites->of_location[location].at[wait.site];
    if (site->kind == SKEW_WAIT_FOR_WORK)
      continue;
    if (!is_whole) {
      SkewWaitWindow window =
          skew_scope_find_wait_window(scope, side, summing->sites, location, site);
      wait.length = skew_wait_window_clip(window, wait.length);
      bounds = (SkewWaitBounds){skew_wait_window_clip(window, bounds.low),
                                skew_wait_window_clip(window, bounds.high)};
      if (!bounds.high && !wait.length)
        continue;
    }

    guint32 cause = wait.cause.location == location && !wait.length
                        ? SKEW_NONE
                        : locations[wait.cause.location].process;
    guint64 key = (guint64)site->kind << 32 | cause;
    guint32 index = skew_index_map_get(index_of_key, site->path, key);
    if (index == SKEW_NONE) {
      index = *skew_index_map_insert(index_of_key, site->path, key) = list.len;
      skew_vector_push(&list,
                       (SkewWaitSum){site->kind, locations[location].process, location, site->path,
                                     cause, .worst_location = location, .worst_site = wait.site});
    }
    SkewWaitSum *sum = &list.at[index];
    sum->counts[side] += wait.length > 0;
    skew_add_saturating(&sum->lengths[side], wait.length);
    if (side != summing->leading)
      continue;
    skew_add_saturating(&sum->low, bounds.low);
    skew_add_saturating(&sum->high, bounds.high);
    skew_add_saturating(&sum->supported,
                        (gint64)(skew_share_get_fraction(wait.supported) * (double)wait.length));
    skew_add_saturating(&sum->ambiguous, site->is_ambiguous ? wait.length : 0);
    if (G_UNLIKELY(site->is_partial)) {
      skew_add_saturating(&sum->incomplete, wait.length);
      sum->is_open = TRUE;
    }
    if (wait.length > sum->worst) {
      sum->worst = wait.length;
      sum->worst_site = wait.site;
    }
  }
  summing->lists[location] = list;
}

static gboolean
add_location(guint32 location, gpointer data, GError **error)
{
  const Summing *summing = data;
  g_auto(SkewIndexMap) index_of_key = {0};

  if (!skew_scope_has_location(summing->scope, location))
    return TRUE;
  for (int side = 0; side < skew_scope_count_sides(summing->scope); side++)
    add_side(summing, location, side, &index_of_key);
  return skew_progress_advance(summing->progress, 1, error);
}

SKEW_DEFINE_ORDER(compare_keys, SkewWaitSum, SKEW_BY(worst_location), SKEW_BY(kind), SKEW_BY(path),
                  SKEW_BY(cause_process))

static int
compare_sums(const void *left, const void *right, void *leading)
{
  const SkewWaitSum *a = left, *b = right;
  SkewSide side = *(const SkewSide *)leading;
  int order = SKEW_BY_FALLING(lengths[side]);

  order = order ? order : SKEW_BY_FALLING(lengths[!side]);
  return order ? order : compare_keys(a, b);
}

static void
sort(SkewWaitSumList *list, SkewSide leading)
{
  if (list->len)
    qsort_r(list->at, list->len, sizeof *list->at, compare_sums, &leading);
}

SkewWaitSums *
skew_wait_sums_new(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewWaitSites) sites = skew_scope_dup_wait_sites(scope, progress, error);
  if (!sites)
    return NULL;

  guint32 n = scope->trace->locations.len;
  SkewSide leading = scope->timings[SKEW_AFTER] ? SKEW_AFTER : SKEW_BEFORE;
  const SkewClocks *clocks = leading == SKEW_AFTER ? scope->clocks : NULL;
  g_autoptr(SkewWaitFinder) before = skew_wait_finder_new(sites, scope->timings[SKEW_BEFORE], NULL);
  g_autoptr(SkewWaitFinder) after =
      scope->timings[SKEW_AFTER] ? skew_wait_finder_new(sites, scope->timings[SKEW_AFTER], clocks)
                                 : NULL;
  g_autofree SkewWaitSumList *lists = g_new0(SkewWaitSumList, n);
  g_autoptr(SkewWaitSums) sums = g_atomic_rc_box_new(SkewWaitSums);

  *sums = (SkewWaitSums){skew_wait_sites_ref(sites), leading, clocks && clocks->clocks.len};
  skew_progress_begin(progress, _("Adding up the waits"), n);
  gboolean done = skew_parallel_for(
      n, add_location, &(Summing){scope, leading, sites, {before, after}, lists, progress}, error);
  for (guint32 location = 0; location < n; location++) {
    for (guint32 i = 0; i < lists[location].len; i++)
      skew_vector_push(&sums->list, lists[location].at[i]);
    g_free(lists[location].at);
  }
  sort(&sums->list, leading);
  return done ? g_steal_pointer(&sums) : NULL;
}

static void
clear_sums(gpointer data)
{
  SkewWaitSums *sums = data;
  g_free(sums->list.at);
  skew_wait_sites_unref(sums->sites);
}

SKEW_DEFINE_REFERENCES(SkewWaitSums, skew_wait_sums, clear_sums)

static void
merge(SkewWaitSum *sum, const SkewWaitSum *more)
{
  for (int side = 0; side < SKEW_N_SIDES; side++)
    sum->counts[side] += more->counts[side];
  skew_add_lengths(sum->lengths, more->lengths, 1);
  skew_add_saturating(&sum->low, more->low);
  skew_add_saturating(&sum->high, more->high);
  skew_add_saturating(&sum->supported, more->supported);
  skew_add_saturating(&sum->ambiguous, more->ambiguous);
  skew_add_saturating(&sum->incomplete, more->incomplete);
  sum->is_open |= more->is_open;
  if (more->worst > sum->worst) {
    sum->worst = more->worst;
    sum->worst_location = more->worst_location;
    sum->worst_site = more->worst_site;
  }
}

SkewWaitSumList
skew_wait_sums_group(const SkewWaitSums *sums, SkewWaitGrouping grouping)
{
  g_auto(SkewIndexMap) index_of_key = {0};
  SkewWaitSumList list = {0};
  /* A sum over all causes lacks the waits for those that are not there. */
  gboolean is_open = !(grouping & SKEW_PER_CAUSE) && skew_trace_lacks_processes(sums->sites->trace);

  for (guint32 i = 0; i < sums->list.len; i++) {
    SkewWaitSum sum = sums->list.at[i];
    if (grouping & SKEW_PER_CAUSE && sum.cause_process == SKEW_NONE)
      continue;
    sum.is_open |= is_open;
    sum.kind = grouping & SKEW_PER_KIND ? sum.kind : SKEW_NONE;
    sum.process = grouping & SKEW_PER_PROCESS ? sum.process : SKEW_NONE;
    sum.location = grouping & SKEW_PER_LOCATION ? sum.location : SKEW_NONE;
    sum.path = grouping & SKEW_PER_PATH ? sum.path : SKEW_NONE;
    sum.cause_process = grouping & SKEW_PER_CAUSE ? sum.cause_process : SKEW_NONE;

    guint32 *index = skew_index_map_insert(
        &index_of_key, (guint64)sum.kind << 32 | sum.path,
        (guint64)(grouping & SKEW_PER_LOCATION ? sum.location : sum.process) << 32 |
            sum.cause_process);
    if (*index == SKEW_NONE) {
      *index = list.len;
      skew_vector_push(&list, sum);
    } else {
      g_assert(list.at);
      merge(&list.at[*index], &sum);
    }
  }
  sort(&list, sums->leading);
  return list;
}

SkewConfidence
skew_confidence(gboolean has_bounds, SkewWaitShares shares)
{
  double length = shares.length;

  if (!(length > 0))
    return SKEW_CONFIDENCE_UNKNOWN;
  if (2 * shares.ambiguous > length)
    return SKEW_CONFIDENCE_AMBIGUOUS;
  if (2 * shares.incomplete > length)
    return SKEW_CONFIDENCE_INCOMPLETE;
  if (!has_bounds)
    return SKEW_CONFIDENCE_UNKNOWN;
  if (2 * shares.supported <= length)
    return 2 * shares.incomplete > length - shares.supported ? SKEW_CONFIDENCE_INCOMPLETE
                                                             : SKEW_CONFIDENCE_DOUBTFUL;
  return 2 * shares.certain <= length || shares.incomplete > MAX_INCOMPLETE_SHARE * length
             ? SKEW_CONFIDENCE_LIKELY
             : SKEW_CONFIDENCE_CERTAIN;
}

SkewCell
skew_confidence_get_cell(SkewConfidence confidence)
{
  /* Translators: how sure a wait is. */
  static const char *const names[] = {NULL,           N_("ambiguous"), N_("incomplete"),
                                      N_("doubtful"), N_("likely"),    N_("certain")};
  return confidence ? SKEW_TEXT_CELL(names[confidence]) : (SkewCell){0};
}
