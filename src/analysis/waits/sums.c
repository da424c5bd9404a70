#include "analysis/waits/sums.h"

#include "base/index-map.h"
#include "base/parallel.h"
#include "base/references.h"

#include <glib/gi18n.h>

typedef struct {
  const SkewScope *scope;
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
    if (site->kind == SKEW_WAIT_FOR_WORK ||
        !(is_whole || skew_scope_touches(scope, (SkewEventRef){location, site->start},
                                         (SkewEventRef){location, site->end})))
      continue;

    guint32 cause = locations[wait.cause.location].process;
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
    if (side != scope->leading)
      continue;
    skew_add_saturating(&sum->low, bounds.low);
    skew_add_saturating(&sum->high, bounds.high);
    skew_add_saturating(&sum->supported, (gint64)(wait.supported * (float)wait.length));
    skew_add_saturating(&sum->ambiguous, site->is_ambiguous ? wait.length : 0);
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
  const SkewClocks *clocks = scope->leading == SKEW_AFTER ? scope->clocks : NULL;
  g_autoptr(SkewWaitFinder) before = skew_wait_finder_new(sites, scope->timings[SKEW_BEFORE], NULL);
  g_autoptr(SkewWaitFinder) after =
      scope->timings[SKEW_AFTER] ? skew_wait_finder_new(sites, scope->timings[SKEW_AFTER], clocks)
                                 : NULL;
  g_autofree SkewWaitSumList *lists = g_new0(SkewWaitSumList, n);
  g_autoptr(SkewWaitSums) sums = g_atomic_rc_box_new(SkewWaitSums);

  *sums = (SkewWaitSums){skew_wait_sites_ref(sites), scope->leading, clocks && clocks->clocks.len};
  skew_progress_begin(progress, _("Adding up the waits"), n);
  gboolean done = skew_parallel_for(
      n, add_location, &(Summing){scope, sites, {before, after}, lists, progress}, error);
  for (guint32 location = 0; location < n; location++) {
    for (guint32 i = 0; i < lists[location].len; i++)
      skew_vector_push(&sums->list, lists[location].at[i]);
    g_free(lists[location].at);
  }
  sort(&sums->list, scope->leading);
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

  for (guint32 i = 0; i < sums->list.len; i++) {
    SkewWaitSum sum = sums->list.at[i];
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
skew_confidence(gboolean has_bounds, double length, double low, double supported, double ambiguous)
{
  if (!(length > 0))
    return SKEW_CONFIDENCE_UNKNOWN;
  return 2 * ambiguous > length    ? SKEW_CONFIDENCE_AMBIGUOUS
         : !has_bounds             ? SKEW_CONFIDENCE_UNKNOWN
         : 2 * supported <= length ? SKEW_CONFIDENCE_DOUBTFUL
         : 2 * low <= length       ? SKEW_CONFIDENCE_LIKELY
                                   : SKEW_CONFIDENCE_CERTAIN;
}

SkewCell
skew_confidence_get_cell(SkewConfidence confidence)
{
  /* Translators: how sure a wait is. */
  static const char *const names[] = {NULL, N_("ambiguous"), N_("doubtful"), N_("likely"),
                                      N_("certain")};
  return confidence ? SKEW_TEXT_CELL(names[confidence]) : (SkewCell){0};
}
