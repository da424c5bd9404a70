#include "import/build/cutter.h"

#include "base/duration.h"
#include "base/index-map.h"
#include "import/build/crop.h"

/* One wrong stamp, which OTF2 shares among a few events, must not start or end the range. */
#define CONFIRMING_EVENTS 16

typedef struct {
  guint32 position; /* in the order of its side of the channel */
  guint64 bytes;
} KeptEnd;

/* One side of a channel. */
typedef struct {
  guint32 total;
  SKEW_VECTOR(KeptEnd) kept;
  guint32 location;
  gboolean threaded;    /* several threads use it */
  gboolean displaced;   /* it has lost a posting of another thread */
  guint32 mark, latest; /* for the kept ends that were posted before the range */
} Tally;

/* A process's sends, or its receives. */
typedef struct {
  SkewIndexMap index;
  SKEW_VECTOR(Tally) tallies;
} Side;

struct SkewCutter {
  SkewTrace *trace;
  const SkewCutRange *windows;
  const SkewTrace *like;
  guint32 *in_like; /* [location] */
  Side (*sides)[2]; /* [process][receives] */
};

SkewCutter *
skew_cutter_new(SkewTrace *trace, const SkewCutRange *windows, const SkewTrace *like)
{
  SkewCutter *cutter = g_new(SkewCutter, 1);
  guint32 n_kept = 0;

  *cutter = (SkewCutter){trace, windows, NULL, g_new(guint32, trace->locations.len),
                         g_malloc0_n(trace->processes.len, sizeof *cutter->sides)};
  for (guint32 i = 0; i < trace->locations.len; i++) {
    cutter->in_like[i] = n_kept;
    n_kept += skew_part_has_process(&trace->part, trace->locations.at[i].process);
  }
  /* Otherwise it is another run, which comparing the two reports. */
  if (like && like->locations.len == n_kept)
    cutter->like = like;
  return cutter;
}

void
skew_cutter_free(SkewCutter *cutter)
{
  for (guint32 process = 0; process < cutter->trace->processes.len; process++) {
    for (Side *side = cutter->sides[process]; side < cutter->sides[process] + 2; side++) {
      for (guint32 i = 0; i < side->tallies.len; i++)
        g_free(side->tallies.at[i].kept.at);
      g_free(side->tallies.at);
      skew_index_map_clear(&side->index);
    }
  }
  g_free(cutter->sides);
  g_free(cutter->in_like);
  g_free(cutter);
}

static guint32
find_first_after(const gint64 *times, guint32 n, guint32 event, gint64 time)
{
  while (event < n &&
         (times[event] <= time || times[MIN(event + CONFIRMING_EVENTS, n - 1)] <= time))
    event++;
  return event;
}

static gint64
clamp_time(gint64 time)
{
  return CLAMP(time, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

/* The marks keep their distances from the first event within and the last one. */
static void
copy_cut(const SkewCutter *cutter, guint32 location, SkewCut *cut, SkewCutRange *window)
{
  const SkewTrace *like = cutter->like;
  const SkewCut *model = like->locations.at[cutter->in_like[location]].cut;
  const gint64 *times = cutter->trace->original->times[location];
  guint32 n = cutter->trace->original->n_events[location];
  guint64 rate = cutter->trace->ticks_per_second;

  cut->first = MIN(model->first, n);
  cut->end = MIN(model->end, n);
  if (cut->first > 0 && cut->first < n) {
    gint64 lead = skew_ns_to_ticks(skew_trace_to_ns(like, model->lead), rate);
    window->from = clamp_time(times[cut->first]) - clamp_time(lead);
    window->from = MIN(MAX(window->from, times[cut->first - 1]), times[cut->first]);
  }
  if (cut->end > 0 && cut->end < n) {
    gint64 trail = skew_ns_to_ticks(skew_trace_to_ns(like, model->trail), rate);
    window->to = clamp_time(times[cut->end - 1]) + MIN(trail, SKEW_TIME_MAX / 2);
    window->to = MAX(MIN(window->to, times[cut->end]), times[cut->end - 1]);
  }
}

/* Returns the times of its marks. */
static SkewCutRange
make_cut(const SkewCutter *cutter, guint32 index)
{
  SkewLocation *location = &cutter->trace->locations.at[index];
  SkewCutRange window = cutter->windows[location->process];
  const gint64 *times = cutter->trace->original->times[index];
  guint32 n = location->kinds.len;
  SkewCut *cut = location->cut = g_new0(SkewCut, 1);

  cut->doubtful = g_new0(guint8, location->routes.len);
  if (cutter->like) {
    copy_cut(cutter, index, cut, &window);
  } else {
    cut->first = window.from == G_MININT64 ? 0 : find_first_after(times, n, 0, window.from - 1);
    cut->end = find_first_after(times, n, cut->first, window.to);
  }
  if (cut->first > 0 && cut->first < n) {
    cut->n_marks = 1;
    cut->lead = MAX(clamp_time(times[cut->first]) - clamp_time(window.from), 0);
    window.to = MAX(window.to, window.from);
  }
  if (cut->end > 0 && cut->end < n) {
    window.to = MAX(window.to, times[cut->end - 1]);
    cut->trail = clamp_time(window.to) - clamp_time(times[cut->end - 1]);
  }
  return window;
}

typedef struct {
  gint64 time;
  SkewEventRef posted;
  guint32 location, index; /* of the endpoint or the call */
} Posting;

typedef SKEW_VECTOR(Posting) Postings;

SKEW_DEFINE_ORDER(compare_postings, Posting, SKEW_BY(time), SKEW_BY(posted.location),
                  SKEW_BY(posted.event), SKEW_BY(index))

static void
sort_unless_sorted(Postings *postings)
{
  for (guint32 i = 1; i < postings->len; i++) {
    if (compare_postings(&postings->at[i - 1], &postings->at[i]) > 0) {
      skew_vector_sort(postings, compare_postings);
      return;
    }
  }
}

/* As pairing does: each thread in its own order, and the threads merged by their clock. */
static void
sort_postings(const SkewTrace *trace, const SkewProcess *process, Postings *postings)
{
  sort_unless_sorted(postings);
  if (process->n_locations == 1)
    return;
  for (guint32 i = 0; i < postings->len; i++) {
    Posting *posting = &postings->at[i];
    posting->time = skew_timing_get(trace->original, posting->posted);
    if (i > 0 && posting[-1].posted.location == posting->posted.location)
      posting->time = MAX(posting->time, posting[-1].time);
  }
  sort_unless_sorted(postings);
}

static SkewEndpoints *
get_endpoints(SkewLocation *location, gboolean receives)
{
  return receives ? &location->receives : &location->sends;
}

static Tally *
find_tally(const Side *side, guint32 peer, const SkewRoute *route)
{
  guint32 index =
      skew_index_map_get(&side->index, (guint64)peer << 32 | route->communicator, route->tag);
  return index == SKEW_NONE ? NULL : &side->tallies.at[index];
}

static Tally *
ensure_tally(Side *side, const SkewRoute *route, guint32 location)
{
  guint32 *index = skew_index_map_insert(
      &side->index, (guint64)route->peer << 32 | route->communicator, route->tag);
  if (*index == SKEW_NONE) {
    *index = side->tallies.len;
    skew_vector_push(&side->tallies, (Tally){.location = location});
  }
  return &side->tallies.at[*index];
}

/* A kept endpoint's `bytes` become its index among the tally's kept ends, which holds them until
 * the loose ends are dropped. One that was posted before the range is posted by a mark instead. */
static void
count_endpoint(SkewCutter *cutter, Side *side, const Posting *posting, SkewEndpoint *endpoint)
{
  SkewLocation *location = &cutter->trace->locations.at[posting->location];

  Tally *tally = ensure_tally(side, &location->routes.at[endpoint->route], posting->location);
  guint32 position = tally->total++;

  tally->threaded |=
      tally->location != posting->location || posting->posted.location != posting->location;
  if (!skew_cut_keeps(location->cut, endpoint->event))
    return;
  skew_vector_push(&tally->kept, (KeptEnd){position, endpoint->bytes});
  endpoint->bytes = tally->kept.len - 1;

  if (skew_cut_keeps(cutter->trace->locations.at[posting->posted.location].cut,
                     posting->posted.event))
    return;
  if (posting->posted.location != posting->location) {
    tally->displaced = TRUE;
    endpoint->posted = (SkewEventRef){posting->location, endpoint->event};
    return;
  }
  /* Those that one mark posts count in the order of their completion. */
  tally->mark += posting->index < tally->latest;
  tally->latest = posting->index;
  location->cut->n_marks = MAX(location->cut->n_marks, tally->mark + 1);
  endpoint->posted = (SkewEventRef){SKEW_NONE, tally->mark};
}

static void
count_endpoints(SkewCutter *cutter, guint32 index, gboolean receives)
{
  const SkewProcess *process = &cutter->trace->processes.at[index];
  Postings postings = {0};

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    const SkewEndpoints *endpoints = get_endpoints(&cutter->trace->locations.at[i], receives);
    for (guint32 j = 0; j < endpoints->len; j++)
      skew_vector_push(&postings, (Posting){0, skew_endpoints_get(endpoints, j).posted, i, j});
  }
  sort_postings(cutter->trace, process, &postings);
  SKEW_FOR_EACH (posting, &postings) {
    SkewEndpoints *endpoints =
        get_endpoints(&cutter->trace->locations.at[posting->location], receives);
    SkewEndpoint endpoint = skew_endpoints_get(endpoints, posting->index);
    count_endpoint(cutter, &cutter->sides[index][receives], posting, &endpoint);
    skew_endpoints_set(endpoints, posting->index, endpoint);
  }
  g_free(postings.at);
}

static void
count_calls(SkewCutter *cutter, const SkewProcess *process)
{
  SkewLocation *locations = cutter->trace->locations.at;
  g_auto(SkewIndexMap) index = {0};
  SKEW_VECTOR(SkewCallPosition) series = {0};
  gboolean has_all_calls = cutter->trace->loses_records;
  Postings postings = {0};

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    has_all_calls &= !locations[i].cut_short;
    locations[i].cut->call_positions = g_new0(SkewCallPosition, locations[i].calls.len);
    for (guint32 j = 0; j < locations[i].calls.len; j++)
      skew_vector_push(&postings, (Posting){0, {i, locations[i].calls.at[j].entry}, i, j});
  }
  sort_postings(cutter->trace, process, &postings);

  for (guint32 i = 0; i < postings.len; i++) {
    const Posting *posting = &postings.at[i];
    const SkewCall *call = &locations[posting->location].calls.at[posting->index];
    if (skew_call_is_numbered(call))
      continue;
    guint32 *known = skew_index_map_insert(
        &index, call->communicator,
        skew_operation_is_of_threads(call->operation) ? posting->location : SKEW_NONE);
    if (*known == SKEW_NONE || !series.at) {
      *known = series.len;
      skew_vector_push(&series, (SkewCallPosition){0});
    }
    SkewCallPosition *next = &series.at[*known];
    next->history = (next->history + call->operation + 1) * 0x9e3779b1U;
    locations[posting->location].cut->call_positions[posting->index] = *next;
    next->number++;
  }
  for (guint32 i = 0; i < postings.len && has_all_calls; i++) {
    const Posting *posting = &postings.at[i];
    const SkewCall *call = &locations[posting->location].calls.at[posting->index];
    if (series.at && !skew_call_is_numbered(call) && !skew_operation_is_of_threads(call->operation))
      locations[posting->location].cut->call_positions[posting->index].n_calls =
          series.at[skew_index_map_get(&index, call->communicator, SKEW_NONE)].number;
  }
  g_free(series.at);
  g_free(postings.at);
}

void
skew_cutter_cut_process(SkewCutter *cutter, guint32 index)
{
  const SkewProcess *process = &cutter->trace->processes.at[index];
  if (!cutter->windows)
    return;

  g_autofree SkewCutRange *marks = g_new0(SkewCutRange, process->n_locations);
  for (guint32 i = 0; i < process->n_locations; i++)
    marks[i] = make_cut(cutter, process->first_location + i);
  count_endpoints(cutter, index, FALSE);
  count_endpoints(cutter, index, TRUE);
  count_calls(cutter, process);
  for (guint32 i = 0; i < process->n_locations; i++)
    skew_crop_location(cutter->trace, process->first_location + i, marks[i].from, marks[i].to);
}

static const KeptEnd *
find_kept(const Tally *tally, guint32 position)
{
  guint32 low = SKEW_BISECT(k, 0, tally->kept.len, tally->kept.at[k].position < position);
  return low < tally->kept.len && tally->kept.at[low].position == position ? &tally->kept.at[low]
                                                                           : NULL;
}

/* Whether positions may not tell the pairs, for reasons that pairing could only weigh if it saw all
 * of the channel: threads that may have raced, and signs of lost records. */
static gboolean
is_doubtful(const SkewTrace *trace, const Tally *sends, const Tally *receives)
{
  if (sends->kept.len == sends->total && receives->kept.len == receives->total &&
      !receives->displaced)
    return FALSE;
  if (sends->threaded || receives->threaded)
    return TRUE;
  if (!trace->loses_records || sends->total == receives->total)
    return FALSE;

  for (guint32 i = 0; i < receives->kept.len; i++) {
    const KeptEnd *send = find_kept(sends, receives->kept.at[i].position);
    if (send && send->bytes != receives->kept.at[i].bytes)
      return TRUE;
  }
  return receives->total > sends->total && !trace->locations.at[sends->location].cut_short;
}

static void
drop_from_side(SkewCutter *cutter, SkewLocation *location, gboolean receives)
{
  SkewEndpoints *endpoints = get_endpoints(location, receives);
  g_autofree guint8 *judged = g_new0(guint8, location->routes.len);
  SkewEndpoints kept = {.location = endpoints->location};

  for (guint32 i = 0; i < endpoints->len; i++) {
    SkewEndpoint endpoint = skew_endpoints_get(endpoints, i);
    const SkewRoute *route = &location->routes.at[endpoint.route];
    if (!skew_part_has_process(&cutter->trace->part, route->peer))
      continue;
    if (location->cut) {
      const Tally *own =
          find_tally(&cutter->sides[location->process][receives], route->peer, route);
      const Tally *other =
          find_tally(&cutter->sides[route->peer][!receives], location->process, route);
      g_assert(own);
      KeptEnd end = own->kept.at[endpoint.bytes];
      /* An end beyond the other side's last has no partner in the whole trace either. */
      if (other && end.position < other->total && !find_kept(other, end.position))
        continue;
      endpoint.bytes = end.bytes;
      if (receives && other && !judged[endpoint.route])
        location->cut->doubtful[endpoint.route] = is_doubtful(cutter->trace, other, own);
      judged[endpoint.route] = TRUE;
    }
    skew_endpoints_append(&kept, endpoint);
  }
  skew_endpoints_replace(endpoints, kept);
}

void
skew_cutter_drop_loose_ends(SkewCutter *cutter)
{
  for (guint32 i = 0; i < cutter->trace->locations.len; i++) {
    drop_from_side(cutter, &cutter->trace->locations.at[i], FALSE);
    drop_from_side(cutter, &cutter->trace->locations.at[i], TRUE);
  }
}
