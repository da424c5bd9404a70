#include "import/build/absurd-times.h"

#include "base/duration.h"
#include "base/error.h"

#include <glib/gi18n.h>

/* A time is absurd if it lies this many times the length of the run from its neighbours, */
#define SPIKE_RUNS 10
/* and at least this far. */
#define SPIKE_NS (10 * SKEW_NS_PER_SECOND)
/* A first or last time has a neighbour on one side only, and a long wait there can be real. */
#define EDGE_RUNS 1000
/* No run waits for this long, */
#define EDGE_WAIT_NS (SKEW_NS_PER_SECOND * 3600 * 24 * 365)
/* and a clock that goes back by this much was not merely set right. */
#define EDGE_SETBACK_NS (3600 * SKEW_NS_PER_SECOND)
/* OTF2 stores one stamp for all the records of an instant, so one fault can hit a few events. */
#define MAX_EQUAL 16

static gboolean
is_in_range(gint64 time)
{
  return time > SKEW_TIME_MIN && time < SKEW_TIME_MAX;
}

typedef struct {
  SkewTrace *trace;
  SkewNotices notices;
  gint64 (*ends)[2]; /* [location], its first and last time; G_MININT64 if it has none */
} Repair;

static void
replace(Repair *repair, guint32 location, guint32 first, guint32 end, gint64 time)
{
  const SkewTrace *trace = repair->trace;
  gint64 *times = trace->original->times[location];
  g_autofree char *event = skew_trace_dup_event_text(trace, (SkewEventRef){location, first});
  g_autofree char *stamp = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)times[first]);

  /* Translators: an event, as in “send on Process 3 (event 12)”, and a number. */
  skew_notices_add(&repair->notices, SKEW_NOTICE_ABSURD_TIME, end - first, _("%s, stamped %s"),
                   event, stamp);
  for (guint32 i = first; i < end; i++)
    times[i] = time;
}

static gboolean
repair_range(Repair *repair, guint32 location, GError **error)
{
  const SkewTrace *trace = repair->trace;
  const gint64 *times = trace->original->times[location];
  guint32 n = trace->original->n_events[location], first_good = 0;

  while (first_good < n && !is_in_range(times[first_good]))
    first_good++;
  if (n && first_good == n)
    return skew_fail(error, SKEW_ERROR_TOO_LARGE,
                     _("The timestamps of %s in “%s” exceed 2⁶² ticks, which is the limit."),
                     trace->locations.at[location].name, trace->path);
  if (first_good)
    replace(repair, location, 0, first_good, times[first_good]);
  for (guint32 i = first_good + 1; i < n; i++)
    if (G_UNLIKELY(!is_in_range(times[i])))
      replace(repair, location, i, i + 1, times[i - 1]);
  return TRUE;
}

static guint32
skip_equal(const gint64 *times, guint32 n, guint32 first)
{
  guint32 end = first + 1;
  while (end < n && end - first < MAX_EQUAL && times[end] == times[first])
    end++;
  return end;
}

static guint32
skip_equal_back(const gint64 *times, guint32 end)
{
  guint32 first = end - 1;
  while (first > 0 && end - first < MAX_EQUAL && times[first - 1] == times[end - 1])
    first--;
  return first;
}

static gint64
median_of_three(const gint64 *times)
{
  return MAX(MIN(times[0], times[1]), MIN(MAX(times[0], times[1]), times[2]));
}

/* The longest span of any location, which no single stamp can inflate. */
static gint64
measure_run(const SkewTiming *timing)
{
  gint64 longest = 0;
  for (guint32 location = 0; location < timing->n_locations; location++) {
    const gint64 *times = timing->times[location];
    guint32 n = timing->n_events[location];
    if (n < 3)
      continue;
    guint32 first = skip_equal(times, n, 0) - 1, last = skip_equal_back(times, n);
    if (first + 2 <= last)
      longest = MAX(longest, median_of_three(times + last - 2) - median_of_three(times + first));
  }
  return longest;
}

static gint64
threshold(const SkewTrace *trace, gint64 run, gint64 runs, gint64 least_ns)
{
  return MAX(run < G_MAXINT64 / runs ? run * runs : G_MAXINT64,
             skew_ns_to_ticks_up(least_ns, trace->ticks_per_second));
}

static void
repair_spikes(Repair *repair, guint32 location, gint64 far)
{
  const SkewTrace *trace = repair->trace;
  const gint64 *times = trace->original->times[location];
  guint32 n = trace->original->n_events[location];

  for (guint32 i = 1; i + 1 < n; i++) {
    if (G_LIKELY(ABS(times[i] - times[i - 1]) <= far))
      continue;
    guint32 end = skip_equal(times, n, i);
    if (end < n && ABS(times[i] - times[end]) > far && ABS(times[end] - times[i - 1]) <= far)
      replace(repair, location, i, end, times[i - 1]);
  }
}

/* Whether another location starts or ends near `time`, which makes it believable. */
static gboolean
is_corroborated(const Repair *repair, guint32 location, gint64 time, gint64 far)
{
  for (guint32 other = 0; other < repair->trace->locations.len; other++) {
    const gint64 *ends = repair->ends[other];
    if (other != location && ends[0] != G_MININT64 &&
        (ABS(ends[0] - time) <= far || ABS(ends[1] - time) <= far))
      return TRUE;
  }
  return FALSE;
}

gboolean
skew_edge_step_is_absurd(gint64 step, guint64 ticks_per_second)
{
  return ABS(step) >
         skew_ns_to_ticks_up(step > 0 ? EDGE_WAIT_NS : EDGE_SETBACK_NS, ticks_per_second);
}

/* `step` lies between `time` and its only neighbour. */
static gboolean
is_absurd_edge(const Repair *repair, guint32 location, gint64 time, gint64 step, gint64 far)
{
  return ABS(step) > far && skew_edge_step_is_absurd(step, repair->trace->ticks_per_second) &&
         !is_corroborated(repair, location, time, far);
}

static void
repair_edges(Repair *repair, guint32 location, gint64 far)
{
  const SkewTrace *trace = repair->trace;
  const gint64 *times = trace->original->times[location];
  guint32 n = trace->original->n_events[location];
  if (n < 3)
    return;

  guint32 second = skip_equal(times, n, 0), last = skip_equal_back(times, n);
  if (second >= last)
    return;

  /* The marks at the ends of a range of time are not stamps. */
  const SkewCut *cut = trace->locations.at[location].cut;
  gboolean starts_with_mark = cut && cut->n_marks,
           ends_with_mark = cut && n > cut->n_marks + cut->end - cut->first;
  if (!starts_with_mark &&
      is_absurd_edge(repair, location, times[0], times[second] - times[0], far))
    replace(repair, location, 0, second, times[second]);
  if (!ends_with_mark &&
      is_absurd_edge(repair, location, times[last], times[last] - times[last - 1], far))
    replace(repair, location, last, n, times[last - 1]);
}

gboolean
skew_repair_absurd_times(SkewTrace *trace, GError **error)
{
  g_autofree gint64(*ends)[2] = g_malloc0_n(trace->locations.len + 1, sizeof *ends);
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  Repair repair = {trace, .ends = ends};
  guint64 n_before = trace->notices.count[SKEW_NOTICE_ABSURD_TIME];

  /* A location's extent nearly always shows that there is nothing to look for. */
  skew_timing_seal_together(trace->original, exchange);
  const SkewColumnSummary *extents = trace->original->summaries;
  for (guint32 location = 0; location < trace->locations.len; location++) {
    if (!(is_in_range(extents[location].earliest) && is_in_range(extents[location].latest)) &&
        !repair_range(&repair, location, error)) {
      skew_notices_clear(&repair.notices);
      return FALSE;
    }
  }

  skew_notices_pool(&trace->notices, &repair.notices, exchange);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    guint32 n = trace->original->n_events[location];
    ends[location][0] = n ? trace->original->times[location][0] : G_MININT64;
    ends[location][1] = n ? trace->original->times[location][n - 1] : G_MININT64;
  }
  skew_exchange_reduce(exchange, *ends, 2 * trace->locations.len, SKEW_REDUCE_MAX);

  gint64 run = skew_exchange_max(exchange, measure_run(trace->original)),
         far = threshold(trace, run, SPIKE_RUNS, SPIKE_NS);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    if ((__int128)extents[location].latest - extents[location].earliest > far)
      repair_spikes(&repair, location, far);
    repair_edges(&repair, location, threshold(trace, run, EDGE_RUNS, EDGE_SETBACK_NS));
  }
  skew_notices_pool(&trace->notices, &repair.notices, exchange);
  if (trace->notices.count[SKEW_NOTICE_ABSURD_TIME] > n_before)
    skew_timing_seal_together(trace->original, exchange);
  return TRUE;
}
