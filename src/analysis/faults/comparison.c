#include "analysis/faults/comparison.h"

#include "base/error.h"
#include "base/parallel.h"
#include "model/lean.h"

#include <glib/gi18n.h>
#include <string.h>

static gint64
share_to_ns(const SkewTrace *trace, __int128 ticks, guint64 shares)
{
  ticks /= MAX(shares, 1);
  return skew_trace_to_ns(trace, ticks > G_MAXINT64 ? G_MAXINT64 : (gint64)ticks);
}

typedef struct {
  __int128 total, largest;
  guint64 count;
} Sum;

typedef Sum SumFunc(const SkewLocation *location, SkewTimeCursor old, SkewTimeCursor new);

typedef struct {
  SumFunc *func;
  const SkewTrace *trace;
  const SkewTiming *before, *after;
  GMutex lock;
  Sum sum;
} Summing;

static Sum
add(Sum a, Sum b)
{
  return (Sum){a.total + b.total, MAX(a.largest, b.largest), a.count + b.count};
}

static Sum
add_ranks(const SkewTrace *trace, Sum own)
{
  SKEW_VECTOR(Sum) sums = {0};
  Sum all = {0};

  skew_vector_push(&sums, own);
  skew_exchange_gather(skew_trace_get_exchange(trace), &sums);
  SKEW_FOR_EACH (sum, &sums)
    all = add(all, *sum);
  g_free(sums.at);
  return all;
}

static gboolean
add_location(guint32 location, gpointer data, GError **error)
{
  Summing *summing = data;
  if (!skew_subdomain_owns(summing->trace->subdomain, location))
    return TRUE;
  Sum own = summing->func(&summing->trace->locations.at[location],
                          skew_time_cursor(summing->before, location),
                          skew_time_cursor(summing->after, location));
  g_mutex_lock(&summing->lock);
  summing->sum = add(summing->sum, own);
  g_mutex_unlock(&summing->lock);
  return TRUE;
}

static Sum
sum_locations(SumFunc *func, const SkewTrace *trace, const SkewTiming *before,
              const SkewTiming *after)
{
  Summing summing = {func, trace, before, after};
  g_mutex_init(&summing.lock);
  skew_parallel_for(trace->locations.len, add_location, &summing, NULL);
  g_mutex_clear(&summing.lock);
  return add_ranks(trace, summing.sum);
}

static Sum
sum_idle_time(const SkewLocation *location, SkewTimeCursor old, SkewTimeCursor new)
{
  Sum sum = {0};
  sum.total = skew_location_sum_idle_time(location, new, &sum.count);
  return sum;
}

SkewFigures
skew_figures(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *timing)
{
  return skew_figures_with_check(trace, timing, skew_check(trace, causality, timing));
}

SkewFigures
skew_figures_with_check(const SkewTrace *trace, const SkewTiming *timing, SkewCheck check)
{
  SkewFigures figures = {check, skew_trace_to_ns(trace, timing->end - timing->start)};
  Sum idle = sum_locations(sum_idle_time, trace, timing, timing);
  figures.idle_periods = idle.count;
  figures.idle_ns = share_to_ns(trace, idle.total, 1);
  figures.mean_idle_ns = share_to_ns(trace, idle.total, idle.count);
  figures.mean_idle_per_process_ns = share_to_ns(trace, idle.total, trace->processes.len);
  return figures;
}

static Sum
sum_breakpoints(const SkewLocation *location, SkewTimeCursor old, SkewTimeCursor new)
{
  Sum sum = {0};
  const guint8 *kinds = location->kinds.at;
  for (guint32 event = 1; event < location->kinds.len; event++) {
    if (kinds[event - 1] != SKEW_EVENT_SEND)
      continue;
    __int128 change = (__int128)skew_time_cursor_measure(&new, event - 1, event) -
                      skew_time_cursor_measure(&old, event - 1, event);
    sum.count += change != 0;
    sum.total += ABS(change);
    sum.largest = MAX(sum.largest, ABS(change));
  }
  return sum;
}

SkewChanges
skew_changes(const SkewTrace *trace, const SkewTiming *before, const SkewTiming *after,
             const SkewGaps *gaps)
{
  Sum added = {0};
  SKEW_FOR_EACH (gap, gaps)
    added = add(added, (Sum){gap->added, gap->added, 1});
  added = add_ranks(trace, added);
  SkewChanges changes = {.gaps = added.count,
                         .max_gap_ns = share_to_ns(trace, added.largest, 1),
                         .total_gap_ns = share_to_ns(trace, added.total, 1)};

  Sum breakpoints = sum_locations(sum_breakpoints, trace, before, after);
  changes.breakpoints = breakpoints.count;
  changes.max_breakpoint_ns = share_to_ns(trace, breakpoints.largest, 1);
  changes.mean_breakpoint_ns = share_to_ns(trace, breakpoints.total, breakpoints.count);
  return changes;
}

static gboolean
have_same_endpoints(const SkewLocation *a, const SkewLocation *b, const SkewEndpoints *first,
                    const SkewEndpoints *second)
{
  if (first->len != second->len)
    return FALSE;
  for (guint32 i = 0; i < first->len; i++) {
    SkewEndpoint x = skew_endpoints_get(first, i), y = skew_endpoints_get(second, i);
    if (x.event != y.event || x.bytes != y.bytes ||
        memcmp(&a->routes.at[x.route], &b->routes.at[y.route], sizeof(SkewRoute)) != 0)
      return FALSE;
  }
  return TRUE;
}

static gboolean
have_same_events(const SkewLocation *a, const SkewLocation *b)
{
  if (a->levels.len != b->levels.len ||
      (a->kinds.len && memcmp(a->kinds.at, b->kinds.at, a->kinds.len) != 0))
    return FALSE;
  for (guint32 depth = 0; depth < a->levels.len; depth++)
    if (a->levels.at[depth].len != b->levels.at[depth].len)
      return FALSE;
  return have_same_endpoints(a, b, &a->sends, &b->sends) &&
         have_same_endpoints(a, b, &a->receives, &b->receives);
}

static char *
dup_difference(const SkewTrace *before, const SkewTrace *after)
{
  if (before->locations.len != after->locations.len)
    return g_strdup_printf(_("their numbers of locations are %u and %u"), before->locations.len,
                           after->locations.len);
  if (before->ticks_per_second != after->ticks_per_second)
    return g_strdup(_("their clocks tick at different rates"));

  for (guint32 i = 0; i < before->locations.len; i++) {
    const SkewLocation *a = &before->locations.at[i], *b = &after->locations.at[i];
    if (a->kinds.len != b->kinds.len)
      return g_strdup_printf(_("their numbers of events on %s are %u and %u"), a->name,
                             a->kinds.len, b->kinds.len);
    if (a->process != b->process || !have_same_events(a, b))
      return g_strdup_printf(_("their events on %s differ in more than time"), a->name);
  }
  return NULL;
}

gboolean
skew_require_same_run(const SkewTrace *before, const SkewTrace *after, GError **error)
{
  g_autofree char *difference = dup_difference(before, after);
  return !difference ||
         skew_fail(error, SKEW_ERROR_OTHER_RUN, _("“%s” and “%s” are not the same run: %s."),
                   before->path, after->path, difference);
}
