#include "query/scan.h"

#include <string.h>

static SkewColumnOrder
get_order(const SkewScan *scan, guint path, guint column)
{
  return scan->relation->columns[column].courses[path];
}

gboolean
skew_scan_can_limit(const SkewScan *scan, guint path, guint column)
{
  SkewColumnOrder order = get_order(scan, path, column);
  return order == SKEW_ORDER_TIME || order == SKEW_ORDER_END_TIME
             ? skew_query_source_is_ordered(scan->source)
             : order != SKEW_ORDER_ANY;
}

gboolean
skew_scan_can_sort(const SkewScan *scan, guint path, guint column)
{
  return get_order(scan, path, column) != SKEW_ORDER_END_TIME &&
         skew_scan_can_limit(scan, path, column);
}

/* The first item of a run whose cell is above `value`, or else its end. For the columns of a
 * location, the items are locations. */
static guint32
find_above(const SkewScan *scan, const SkewRun *run, guint column, gint64 value)
{
  SkewColumnOrder order = get_order(scan, run->path, column);

  return SKEW_BISECT(k, run->first, run->end,
                     (order == SKEW_ORDER_LOCATION ? k
                      : order == SKEW_ORDER_PROCESS
                          ? skew_query_source_get_process(scan->source, k)
                          : scan->relation->get(scan->source, run, k, column).integer) <= value);
}

static void
narrow(const SkewScan *scan, const SkewLimit *limit, SkewRun *run)
{
  if (limit->most < G_MAXINT64)
    run->end = find_above(scan, run, limit->column, limit->most);
  if (limit->least > G_MININT64)
    run->first = find_above(scan, run, limit->column, limit->least - 1);
}

static gboolean
is_of_location(const SkewScan *scan, const SkewLimit *limit)
{
  SkewColumnOrder order = get_order(scan, scan->plan.path, limit->column);
  return order == SKEW_ORDER_LOCATION || order == SKEW_ORDER_PROCESS;
}

/* Returns whether anything is left of the run. */
static gboolean
apply_limits(const SkewScan *scan, const SkewLimit *limits, guint n_limits, SkewRun *run)
{
  for (const SkewLimit *limit = limits; limit != limits + n_limits; limit++)
    if (limit->text &&
        !g_str_equal(scan->relation->get(scan->source, run, run->first, limit->column).text,
                     limit->text))
      return FALSE;
  for (const SkewLimit *limit = limits; limit != limits + n_limits; limit++)
    if (!limit->text && !is_of_location(scan, limit) &&
        !(run->nests && get_order(scan, run->path, limit->column) == SKEW_ORDER_END_TIME))
      narrow(scan, limit, run);
  return run->first < run->end;
}

static gboolean
is_hidden(const SkewScan *scan, guint32 location)
{
  return scan->hides_process &&
         scan->hides_process[scan->source->trace->locations.at[location].process];
}

static gboolean
starts_with_row(const SkewScan *scan, const SkewRun *run)
{
  const SkewRelation *relation = scan->relation;

  if (relation->identify && relation->identify(scan->source, run, run->first) < 0)
    return FALSE;
  return !scan->hides_process || !relation->get_peer ||
         !is_hidden(scan, relation->get_peer(scan->source, run, run->first));
}

/* Steps over items that are no rows. Returns whether the run has one left. */
static gboolean
settle(const SkewScan *scan, SkewScanHead *head, gboolean read_keys)
{
  SkewRun *run = &head->run;

  while (run->first < run->end && !starts_with_row(scan, run))
    run->first++;
  for (guint i = 0; read_keys && run->first < run->end && i < scan->plan.n_sort_columns; i++)
    head->keys[i] = skew_relation_get_cell(scan->relation, scan->source, run, run->first,
                                           scan->plan.sort_columns[i]);
  return run->first < run->end;
}

/* Without keys, the runs come in their own order. */
static gboolean
precedes(const SkewScan *scan, const SkewScanHead *a, const SkewScanHead *b)
{
  for (guint i = 0; i < scan->plan.n_sort_columns; i++) {
    int order = skew_column_holds_text(scan->relation->columns[scan->plan.sort_columns[i]].type)
                    ? strcmp(a->keys[i].text, b->keys[i].text)
                    : SKEW_COMPARE(a->keys[i].integer, b->keys[i].integer);
    if (order)
      return order < 0;
  }
  return a->run.location != b->run.location ? a->run.location < b->run.location
                                            : a->run.first < b->run.first;
}

static void
sift_down(SkewScan *scan, guint32 at)
{
  SkewScanHead *heads = scan->heads.at, sinking = heads[at];

  for (guint64 child; (child = 2 * (guint64)at + 1) < scan->heads.len; at = (guint32)child) {
    child += child + 1 < scan->heads.len && precedes(scan, &heads[child + 1], &heads[child]);
    if (!precedes(scan, &heads[child], &sinking))
      break;
    heads[at] = heads[child];
  }
  heads[at] = sinking;
}

void
skew_scan_start(SkewScan *scan, SkewScanPlan plan, const SkewLimit *limits, guint n_limits)
{
  SkewRun locations = {.path = plan.path, .end = scan->source->trace->locations.len};

  scan->plan = plan;
  scan->heads.len = 0;
  scan->merges = FALSE;
  for (guint i = 0; i < plan.n_sort_columns; i++)
    scan->merges |= get_order(scan, plan.path, plan.sort_columns[i]) > SKEW_ORDER_CONSTANT;
  for (guint i = 0; i < n_limits; i++)
    if (is_of_location(scan, &limits[i]))
      narrow(scan, &limits[i], &locations);

  for (guint32 location = locations.first; location < locations.end; location++) {
    if (is_hidden(scan, location))
      continue;
    scan->runs.len = 0;
    scan->relation->add_runs(scan->source, (SkewRun){location, plan.path}, &scan->runs);
    for (guint32 i = 0; i < scan->runs.len; i++) {
      SkewScanHead head = {scan->runs.at[i]};
      if (apply_limits(scan, limits, n_limits, &head.run) && settle(scan, &head, TRUE))
        skew_vector_push(&scan->heads, head);
    }
  }
  for (guint32 i = scan->heads.len / 2; i-- > 0;)
    sift_down(scan, i);
}

void
skew_scan_advance(SkewScan *scan)
{
  SkewScanHead *top = scan->heads.at;

  top->run.first++;
  if (!settle(scan, top, scan->merges))
    *top = scan->heads.at[--scan->heads.len];
  else if (!scan->merges)
    return;
  sift_down(scan, 0);
}

void
skew_scan_clear(SkewScan *scan)
{
  skew_vector_clear(&scan->runs);
  skew_vector_clear(&scan->heads);
}

gint64
skew_scan_get_id(const SkewScan *scan)
{
  const SkewRun *run = &scan->heads.at->run;
  return scan->relation->identify ? scan->relation->identify(scan->source, run, run->first)
                                  : (gint64)((guint64)run->location << 32 | run->first);
}
