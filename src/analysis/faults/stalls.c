#include "analysis/faults/stalls.h"

#include "base/duration.h"
#include "base/parallel.h"
#include "model/causality/waiting.h"

#define MAX_SHARES 8
#define MAX_SAMPLES 4
#define MAX_VOTERS 256

/* Moments of communication with no silence between them that could matter. */
typedef struct {
  gint64 from, to;
  SkewEventRef first, last;
} Burst;

typedef SKEW_VECTOR(Burst) Bursts;

typedef struct {
  const SkewTrace *trace;
  const SkewTiming *timing;
  gint64 grain; /* the shortest silence that is kept */
  guint32 n_shares;
  Bursts shares[MAX_SHARES];
} Search;

/* `burst` starts no earlier than the last. */
static inline void
append(Bursts *bursts, Burst burst, gint64 grain)
{
  Burst *last = bursts->len ? &skew_vector_last(bursts) : NULL;

  if (!last || burst.from - last->to >= grain) {
    skew_vector_push(bursts, burst);
  } else if (burst.to > last->to) {
    last->to = burst.to;
    last->last = burst.last;
  }
}

/* Takes both. */
static Bursts
unite(Bursts a, Bursts b, gint64 grain)
{
  Bursts both = {0};

  for (guint32 i = 0, k = 0; i < a.len || k < b.len;)
    append(&both, k == b.len || (i < a.len && a.at[i].from <= b.at[k].from) ? a.at[i++] : b.at[k++],
           grain);
  g_free(a.at);
  g_free(b.at);
  return both;
}

/* Those that come out of order, as after a backward step, go to `strays`. */
static inline void
add_moment(const Search *search, SkewEventRef event, Bursts *bursts, Bursts *strays)
{
  gint64 time = skew_timing_get(search->timing, event);
  Burst moment = {time, time, event, event};

  if (bursts->len && time < skew_vector_last(bursts).from)
    skew_vector_push(strays, moment);
  else
    append(bursts, moment, search->grain);
}

SKEW_DEFINE_ORDER(compare_bursts, Burst, SKEW_BY(from), SKEW_BY(first.event))

static Bursts
list_bursts(const Search *search, guint32 index)
{
  const SkewLocation *location = &search->trace->locations.at[index];
  Bursts sends = {0}, receives = {0}, calls = {0}, strays = {0};

  for (guint32 i = 0; i < location->sends.len; i++)
    add_moment(search, (SkewEventRef){index, location->sends.at[i].event}, &sends, &strays);
  for (guint32 i = 0; i < location->receives.len; i++)
    add_moment(search, (SkewEventRef){index, location->receives.at[i].event}, &receives, &strays);
  for (guint32 i = 0; i < location->calls.len; i++) {
    if (!skew_operation_is_of_threads(location->calls.at[i].operation)) {
      add_moment(search, (SkewEventRef){index, location->calls.at[i].entry}, &calls, &strays);
      add_moment(search, (SkewEventRef){index, location->calls.at[i].exit}, &calls, &strays);
    }
  }
  skew_vector_sort(&strays, compare_bursts);
  return unite(unite(sends, receives, search->grain), unite(calls, strays, search->grain),
               search->grain);
}

/* Unites lists of equally many locations, as a binary counter carries, so that no burst is copied
 * more than logarithmically often. */
static gboolean
search_share(guint32 share, gpointer data, GError **error)
{
  Search *search = data;
  Bursts stack[33];
  guint depth = 0;

  for (guint32 i = share, n = 1; i < search->trace->locations.len; i += search->n_shares, n++) {
    Bursts bursts = list_bursts(search, i);
    for (guint32 carry = n; depth && carry % 2 == 0; carry /= 2)
      bursts = unite(stack[--depth], bursts, search->grain);
    stack[depth++] = bursts;
  }
  while (depth)
    search->shares[share] = unite(stack[--depth], search->shares[share], search->grain);
  return TRUE;
}

/* In a dense trace a few locations show that no silence is `least` long, which spares the rest. */
static gboolean
is_dense(const SkewTrace *trace, const SkewTiming *timing, gint64 least)
{
  const Search search = {trace, timing, least};
  Bursts bursts = {0};
  gboolean dense = FALSE;

  for (guint32 i = 0; i < MIN(trace->locations.len, MAX_SAMPLES) && !dense; i++) {
    bursts = unite(bursts, list_bursts(&search, i), least);
    dense = bursts.len == 1 && bursts.at[0].from - timing->start < least &&
            timing->end - bursts.at[0].to < least;
  }
  g_free(bursts.at);
  return dense;
}

/* The silences that may be unusual. A range of time may hold only a few of the usual ones. */
static guint64
count_outliers(const SkewTrace *trace)
{
  guint64 n = 0;

  for (guint32 i = 0; i < trace->locations.len && !skew_part_cuts_time(&trace->part); i++) {
    const SkewLocation *location = &trace->locations.at[i];
    n += (guint64)location->sends.len + location->receives.len;
    for (guint32 k = 0;
         k < location->calls.len && n < SKEW_STALL_MAX_OUTLIERS * SKEW_STALL_EVENTS_PER_OUTLIER;
         k++)
      n += skew_operation_is_of_threads(location->calls.at[k].operation) ? 0 : 2;
  }
  return MIN(n / SKEW_STALL_EVENTS_PER_OUTLIER, SKEW_STALL_MAX_OUTLIERS);
}

static int
compare_longest_first(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)b, *(const gint64 *)a);
}

/* The length of the silence that a moment typically lies in; 0 if that is below the grain. */
static gint64
find_usual(const Bursts *bursts, guint64 n_outliers)
{
  SKEW_VECTOR(gint64) lengths = {0};
  gint64 total = skew_vector_last(bursts).to - bursts->at[0].from, sum = 0, usual = 0;

  for (guint32 i = 1; i < bursts->len; i++)
    skew_vector_push(&lengths, bursts->at[i].from - bursts->at[i - 1].to);
  skew_vector_sort(&lengths, compare_longest_first);
  for (guint32 i = 0; i < lengths.len && !usual; i++) {
    total -= i < n_outliers ? lengths.at[i] : 0;
    sum += i < n_outliers ? 0 : lengths.at[i];
    if (sum && sum >= total - sum)
      usual = lengths.at[i];
  }
  g_free(lengths.at);
  return usual;
}

/* The first of a location's events that is later than `time`, if its clock never steps back. */
static guint32
find_event_after(const SkewTiming *timing, guint32 location, gint64 time)
{
  return skew_times_find_after(timing->times[location], timing->n_events[location], time);
}

/* Most processes that live through a stall must have recorded at least half of its length.
 * Otherwise it is the distance between two clocks, a step of one, or a gap that a correction tore.
 */
static gboolean
was_recorded(const Search *search, gint64 from, gint64 to)
{
  const SkewTrace *trace = search->trace;
  const SkewTiming *timing = search->timing;
  int votes = 0;

  for (guint32 process = 0; process < trace->processes.len;
       process += trace->processes.len / MAX_VOTERS + 1) {
    guint32 i = trace->processes.at[process].first_location;
    if (!trace->processes.at[process].n_locations)
      continue;
    guint32 first = find_event_after(timing, i, from), last = find_event_after(timing, i, to - 1);
    const gint64 *recorded = trace->original->times[i];
    if (first > 0 && last < timing->n_events[i])
      votes += recorded[last] - recorded[first - 1] >= (to - from) / 2 ? 1 : -1;
  }
  return votes > 0;
}

SkewStalls
skew_stalls_find(const SkewTrace *trace, const SkewTiming *timing, const SkewViolations *violations)
{
  gint64 least = skew_ns_to_ticks_up(SKEW_STALL_MIN_NS, trace->ticks_per_second), doubt = 0;
  Search search = {trace, timing, MAX(least / SKEW_STALL_FACTOR, 1),
                   MIN(trace->locations.len, MAX_SHARES)};
  SkewStalls stalls = {0};
  Bursts bursts = {0};

  for (guint32 i = 0; i < violations->len; i++)
    doubt = MAX(doubt, skew_violation_get_ticks(&violations->at[i], timing));
  if (doubt > (timing->end - timing->start) / 2 || is_dense(trace, timing, least))
    return stalls;
  skew_parallel_for(search.n_shares, search_share, &search, NULL);
  for (guint32 i = 0; i < search.n_shares; i++)
    bursts = unite(bursts, search.shares[i], search.grain);

  /* A coarse clock makes the shortest silences 0, and the usual one is a tick then. */
  gint64 usual = bursts.len ? MAX(find_usual(&bursts, count_outliers(trace)), 1) : 0;
  for (guint32 i = 1; i < bursts.len; i++) {
    const Burst *before = &bursts.at[i - 1], *after = &bursts.at[i];
    gint64 length = after->from - before->to;
    if (length >= least && length / SKEW_STALL_FACTOR >= usual && length / 2 > doubt &&
        was_recorded(&search, before->to, after->from))
      skew_vector_push(&stalls, (SkewStall){before->last, after->first});
  }
  g_free(bursts.at);
  return stalls;
}

guint32
skew_stalls_search(const SkewStalls *stalls, const SkewTiming *timing, gint64 time)
{
  return SKEW_BISECT(k, 0, stalls->len, skew_timing_get(timing, stalls->at[k].to) < time);
}

guint32
skew_stall_count_waiting(SkewStall stall, const SkewTrace *trace, const SkewTiming *timing)
{
  gint64 middle = skew_timing_get(timing, stall.from) + skew_stall_get_ticks(stall, timing) / 2;
  guint32 n = 0;

  for (const SkewProcess *process = trace->processes.at;
       process < trace->processes.at + trace->processes.len; process++) {
    gboolean waits = FALSE;
    for (guint32 i = process->first_location;
         i < process->first_location + process->n_locations && !waits; i++) {
      guint32 next = find_event_after(timing, i, middle);
      waits = next && skew_find_blocking_slice(&trace->locations.at[i], next - 1);
    }
    n += waits;
  }
  return n;
}
