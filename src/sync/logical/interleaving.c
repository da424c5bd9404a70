#include "sync/logical/interleaving.h"

#include "base/parallel.h"
#include "base/references.h"
#include "model/causality/violations.h"

/* After this many tries that each ended in a circle, no location shares a line. */
#define MAX_TRIES 4

typedef struct {
  guint32 index, first_event;
} Turn;

typedef SKEW_VECTOR(Turn) Turns;

typedef struct {
  const SkewTrace *trace;
  const SkewSchedule *schedule;
  const SkewTiming *timing;
  gboolean *is_alone;    /* [location] */
  Turns *turns;          /* [location], its own among the inner ones */
  SkewTimeCursor *times; /* [location] */
  SkewLines *lines;
} Weaver;

/* The next event of a location. Among equal stamps the inner turns put causes first. */
typedef struct {
  gint64 time, recorded;
  guint32 turn, n_turns;
  SkewEventRef event;
} Cursor;

static gboolean
precedes(const Cursor *a, const Cursor *b)
{
  if (a->time != b->time)
    return a->time < b->time;
  if (a->recorded != b->recorded)
    return a->recorded < b->recorded;
  return a->turn != b->turn ? a->turn < b->turn : a->event.location < b->event.location;
}

static void
load_cursor(const Weaver *weaver, Cursor *cursor)
{
  const Turns *turns = &weaver->turns[cursor->event.location];

  cursor->time = skew_time_cursor_get(&weaver->times[cursor->event.location], cursor->event.event);
  cursor->recorded = skew_timing_get(weaver->trace->original, cursor->event);
  while (cursor->n_turns < turns->len &&
         turns->at[cursor->n_turns].first_event <= cursor->event.event)
    cursor->turn = turns->at[cursor->n_turns++].index + 1;
}

static void
sift_down(Cursor *heap, guint32 n, guint32 at)
{
  Cursor cursor = heap[at];

  for (guint32 child = 2 * at + 1; child < n; at = child, child = 2 * at + 1) {
    child += child + 1 < n && precedes(&heap[child + 1], &heap[child]);
    if (!precedes(&heap[child], &cursor))
      break;
    heap[at] = heap[child];
  }
  heap[at] = cursor;
}

/* Merges the locations of a process by their stamps. */
typedef struct {
  SKEW_VECTOR(Cursor) heap, parked;
  gint64 deadline; /* of the parked ones */
} Merger;

/* A clock that is set back shows on each location in turn. The first waits for the others, for as
 * long as the step is high, so that the line steps back only once. */
static void
advance(Merger *merger, const Weaver *weaver)
{
  Cursor *top = merger->heap.at;
  gint64 last = top->time;
  gboolean has_more = ++top->event.event < weaver->timing->n_events[top->event.location];

  if (has_more)
    load_cursor(weaver, top);
  if (top->time < last) {
    gint64 deadline = skew_time_add(last, (__int128)last - top->time);
    merger->deadline = merger->parked.len ? MIN(merger->deadline, deadline) : deadline;
    skew_vector_push(&merger->parked, *top);
  }
  if (!has_more || top->time < last)
    *top = merger->heap.at[--merger->heap.len];
  sift_down(top, merger->heap.len, 0);
  if (merger->heap.len && top->time <= merger->deadline)
    return;
  for (; merger->parked.len; merger->parked.len--) {
    guint32 at = merger->heap.len++;
    for (; at && precedes(&skew_vector_last(&merger->parked), &top[(at - 1) / 2]);
         at = (at - 1) / 2)
      top[at] = top[(at - 1) / 2];
    top[at] = skew_vector_last(&merger->parked);
  }
}

static gboolean
merge_process(guint32 index, gpointer data, GError **error)
{
  const Weaver *weaver = data;
  const SkewProcess *process = &weaver->trace->processes.at[index];
  SkewInterleaving *interleaving = weaver->lines->interleaving;
  SkewTiming *merged = weaver->lines->timing;
  g_autofree Cursor *heap = g_new0(Cursor, process->n_locations);
  guint64 n_events = 0;
  guint32 n = 0;

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations; i++)
    if (!weaver->is_alone[i] && merged->n_events[i]) {
      heap[n++].event.location = i;
      n_events += merged->n_events[i];
    }
  if (n < 2 || !skew_trace_owns_process(weaver->trace, index) || n_events >= SKEW_NONE)
    return TRUE;

  g_autofree SkewIndices *positions = g_new0(SkewIndices, process->n_locations);
  guint32 line = heap[0].event.location;
  for (guint32 i = n; i-- > 0;) {
    guint32 location = heap[i].event.location;
    interleaving->line_of[location] = line;
    skew_vector_reserve(&positions[location - process->first_location], merged->n_events[location]);
    interleaving->ends[line] = MAX(interleaving->ends[line], location + 1);
    merged->n_events[location] = 0;
    weaver->times[location] = skew_time_cursor(weaver->timing, location);
    load_cursor(weaver, &heap[i]);
    sift_down(heap, n, i);
  }
  merged->n_events[line] = n_events;
  Merger merger = {{heap, n, n}};
  for (guint32 position = 0; position < n_events; position++) {
    skew_vector_push(&positions[heap->event.location - process->first_location], position);
    advance(&merger, weaver);
  }
  for (guint32 i = 0; i < process->n_locations; i++) {
    interleaving->positions[process->first_location + i] = skew_ascending_pack(&positions[i]);
    g_free(positions[i].at);
  }
  g_free(merger.parked.at);
  return TRUE;
}

/* What orders only the events of one line is kept by the line. As a constraint, it would also keep
 * them from moving together. */
static void
map_constraints(SkewLines *lines)
{
  const SkewInterleaving *interleaving = lines->interleaving;
  SkewCausality *causality = &lines->causality;
  SkewMessage *links = g_new(SkewMessage, causality->n_links);
  SkewMember *members = g_new(SkewMember, causality->members.len);
  SkewCollective *collectives = g_new(SkewCollective, causality->collectives.len);
  guint32 n_collectives = 0, n_members = 0;

  for (guint32 i = 0; i < causality->n_links; i++)
    links[i] =
        (SkewMessage){skew_interleaving_find_position(interleaving, causality->links[i].send),
                      skew_interleaving_find_position(interleaving, causality->links[i].receive)};
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    SkewCollective collective = causality->collectives.at[i];
    const SkewMember *from = &causality->members.at[collective.first_member];
    gboolean is_implied = skew_operation_is_of_threads(collective.operation);
    for (guint32 j = 0; j < collective.n_members; j++) {
      SkewEventRef entry = skew_interleaving_find_position(
          interleaving, (SkewEventRef){from[j].location, from[j].entry});
      SkewEventRef exit = skew_interleaving_find_position(
          interleaving, (SkewEventRef){from[j].location, from[j].exit});
      members[n_members + j] = (SkewMember){entry.location, from[j].role, entry.event, exit.event};
      is_implied &= entry.location == members[n_members].location;
    }
    collective.first_member = n_members;
    collectives[n_collectives] = collective;
    n_collectives += !is_implied;
    n_members += is_implied ? 0 : collective.n_members;
  }
  *causality = (SkewCausality){.n_locations = causality->n_locations,
                               .links = links,
                               .n_links = causality->n_links,
                               .collectives = {collectives, n_collectives},
                               .members = {members, n_members},
                               .subdomain = causality->subdomain};
  lines->owns_constraints = TRUE;
}

static SkewLines *
weave(Weaver *weaver, const SkewCausality *causality)
{
  const SkewTiming *timing = weaver->timing;
  guint32 n = timing->n_locations;
  SkewLines *lines = weaver->lines = g_new0(SkewLines, 1);
  gboolean shares_lines = FALSE;

  lines->interleaving = g_atomic_rc_box_new(SkewInterleaving);
  *lines->interleaving = (SkewInterleaving){
      n, g_new(guint32, n), g_new0(SkewAscending, n),
      g_memdup2(timing->n_events, n * sizeof *timing->n_events), g_new(guint32, n)};
  lines->timing = skew_timing_new(n);
  lines->causality = *causality;
  for (guint32 i = 0; i < n; i++) {
    lines->interleaving->line_of[i] = i;
    lines->interleaving->ends[i] = i + 1;
    lines->timing->n_events[i] = timing->n_events[i];
  }
  if (n > weaver->trace->processes.len)
    skew_parallel_for(weaver->trace->processes.len, merge_process, weaver, NULL);
  for (guint32 i = 0; i < n; i++)
    shares_lines |= lines->interleaving->positions[i].len > 0;
  if (skew_exchange_any(skew_trace_get_exchange(weaver->trace), shares_lines))
    map_constraints(lines);
  else
    lines->schedule = skew_schedule_ref(weaver->schedule);
  return lines;
}

/* Of two locations that disagree, the first of the process stays with the others. */
static void
find_strays(const Weaver *weaver, const SkewCausality *causality)
{
  const SkewTrace *trace = weaver->trace;
  g_autoptr(SkewViolations) violations = skew_violations_new(causality, weaver->timing);

  for (guint32 i = 0; i < violations->len; i++) {
    guint32 cause = violations->at[i].cause.location, effect = violations->at[i].effect.location,
            process = trace->locations.at[cause].process;
    if (process == trace->locations.at[effect].process) {
      weaver->is_alone[MAX(cause, effect)] = TRUE;
      weaver->is_alone[MIN(cause, effect)] |=
          MIN(cause, effect) != trace->processes.at[process].first_location;
    }
  }
}

static gboolean
is_inner(const SkewTrace *trace, const SkewMessage *link)
{
  return trace->locations.at[link->send.location].process ==
         trace->locations.at[link->receive.location].process;
}

/* What lies outside a process has no say, so that its line is the same on whichever rank. */
static gboolean
find_inner_turns(const Weaver *weaver, const SkewCausality *causality, SkewProgress *progress,
                 GError **error)
{
  const SkewTrace *trace = weaver->trace;
  g_autofree guint32 *taken = g_new0(guint32, causality->n_locations);
  SkewCausality inner = {.n_locations = causality->n_locations,
                         .collectives = causality->collectives,
                         .members = causality->members};
  SKEW_VECTOR(SkewMessage) links = {0};

  for (guint32 i = 0; i < causality->n_links; i++)
    if (is_inner(trace, &causality->links[i]))
      skew_vector_push(&links, causality->links[i]);
  inner.collectives.len =
      SKEW_BISECT(k, 0, causality->collectives.len,
                  skew_operation_is_of_threads(causality->collectives.at[k].operation));
  inner.links = links.at;
  inner.n_links = links.len;
  g_autoptr(SkewSchedule) schedule = skew_schedule_new(trace, &inner, FALSE, progress, error);
  for (guint32 i = 0; schedule && i < schedule->turns.len; i++) {
    SkewTurn turn = skew_schedule_take_turn(schedule, i, taken);
    skew_vector_push(&weaver->turns[turn.location],
                     (Turn){i, skew_point_get_event(schedule->points[turn.location].at[turn.first],
                                                    schedule, &inner)});
  }
  g_free(links.at);
  return schedule != NULL;
}

SkewLines *
skew_lines_new(const SkewTrace *trace, const SkewCausality *causality, gboolean with_net,
               const SkewSchedule *schedule, const SkewTiming *timing, SkewProgress *progress,
               GError **error)
{
  guint32 n = trace->locations.len;
  g_autofree gboolean *is_alone = g_new0(gboolean, n);
  g_autofree Turns *turns = g_new0(Turns, n);
  g_autofree SkewTimeCursor *times = g_new(SkewTimeCursor, n);
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  SkewDeadlocks deadlocks = {0};

  Weaver weaver = {trace, schedule, timing, is_alone, turns, times};
  if (n > trace->processes.len) {
    if (!find_inner_turns(&weaver, causality, progress, error))
      return NULL;
    find_strays(&weaver, causality);
  }

  /* A circle through other processes shows as well that two locations disagree. */
  for (int try = 1;; try++) {
    skew_exchange_reduce_indices(exchange, (guint32 *)is_alone, n, SKEW_REDUCE_MAX);
    SkewLines *lines = weave(&weaver, causality);
    deadlocks.len = 0;
    if (!lines->schedule)
      lines->schedule = skew_schedule_new_lenient(
          (SkewLineMap){lines->timing->n_events, lines->interleaving->line_of,
                        lines->interleaving->positions},
          &lines->causality, with_net, &deadlocks, progress, error);
    if (lines->schedule && !skew_exchange_any(exchange, deadlocks.len > 0))
      break;

    gboolean is_cancelled = !lines->schedule;
    for (guint32 i = 0; i < deadlocks.len; i++) {
      SkewEventRef event = deadlocks.at[i].event;
      skew_interleaving_find_events(lines->interleaving, event, 1, &event);
      is_alone[event.location] = TRUE;
    }
    for (guint32 i = 0; i < n && try == MAX_TRIES; i++)
      is_alone[i] = TRUE;
    g_clear_pointer(&weaver.lines, skew_lines_free);
    if (is_cancelled)
      break;
  }
  for (guint32 i = 0; i < n; i++)
    g_free(turns[i].at);
  g_free(deadlocks.at);
  return weaver.lines;
}

typedef struct {
  const SkewLines *lines;
  const SkewTiming *timing;
  SkewProgress *progress;
} Filling;

static gboolean
fill_line(guint32 line, gpointer data, GError **error)
{
  const Filling *filling = data;
  const SkewInterleaving *interleaving = filling->lines->interleaving;
  guint32 n_positions = filling->lines->timing->n_events[line];
  gint64 *times = filling->lines->timing->times[line] = skew_column_new(gint64, n_positions);

  for (guint32 i = line; i < interleaving->ends[line]; i++) {
    SkewTimeCursor cursor = skew_time_cursor(filling->timing, i);
    SkewAscending positions = interleaving->positions[i];
    guint32 n = interleaving->line_of[i] == line ? interleaving->n_events[i] : 0;
    for (guint32 event = 0; event < n; event++)
      times[positions.len ? skew_ascending_get(&positions, event) : event] =
          skew_time_cursor_get(&cursor, event);
  }
  return skew_progress_advance(filling->progress, n_positions, error);
}

gboolean
skew_lines_fill(SkewLines *lines, const SkewTiming *timing, SkewProgress *progress, GError **error)
{
  return skew_parallel_for(timing->n_locations, fill_line, &(Filling){lines, timing, progress},
                           error);
}

static gboolean
unravel_line(guint32 line, gpointer data, GError **error)
{
  const SkewLines *lines = data;
  const SkewInterleaving *interleaving = lines->interleaving;
  if (interleaving->line_of[line] != line || !interleaving->positions[line].len)
    return TRUE;

  g_autofree gint64 *merged = lines->timing->times[line];
  for (guint32 i = line; i < interleaving->ends[line]; i++) {
    if (interleaving->line_of[i] != line)
      continue;
    guint32 n = lines->timing->n_events[i] = interleaving->n_events[i];
    gint64 *times = lines->timing->times[i] = skew_column_new(gint64, n);
    for (guint32 event = 0; event < n; event++)
      times[event] = merged[skew_ascending_get(&interleaving->positions[i], event)];
  }
  return TRUE;
}

static void
clear_constraints(SkewLines *lines)
{
  if (lines->owns_constraints) {
    g_free((gpointer)lines->causality.links);
    g_free(lines->causality.collectives.at);
    g_free(lines->causality.members.at);
  }
  lines->owns_constraints = FALSE;
  g_clear_pointer(&lines->schedule, skew_schedule_unref);
}

SkewTiming *
skew_lines_steal_timing(SkewLines *lines)
{
  clear_constraints(lines);
  skew_parallel_for(lines->timing->n_locations, unravel_line, lines, NULL);
  return g_steal_pointer(&lines->timing);
}

void
skew_interleaving_find_events(const SkewInterleaving *interleaving, SkewEventRef first, guint32 n,
                              SkewEventRef *events)
{
  for (guint32 i = 0; i < n; i++)
    events[i] = (SkewEventRef){first.location, first.event + i};
  for (guint32 i = first.location; i < interleaving->ends[first.location]; i++) {
    const SkewAscending *positions = &interleaving->positions[i];
    guint32 end = interleaving->line_of[i] == first.location ? positions->len : 0;
    for (guint32 event = SKEW_BISECT(k, 0, end, skew_ascending_get(positions, k) < first.event);
         event < end && skew_ascending_get(positions, event) - first.event < n; event++)
      events[skew_ascending_get(positions, event) - first.event] = (SkewEventRef){i, event};
  }
}

static void
clear_interleaving(gpointer data)
{
  SkewInterleaving *interleaving = data;

  for (guint32 i = 0; i < interleaving->n_locations; i++)
    g_free(interleaving->positions[i].words.at);
  g_free(interleaving->line_of);
  g_free(interleaving->positions);
  g_free(interleaving->n_events);
  g_free(interleaving->ends);
}

SKEW_DEFINE_REFERENCES(SkewInterleaving, skew_interleaving, clear_interleaving)

void
skew_lines_free(SkewLines *lines)
{
  clear_constraints(lines);
  skew_interleaving_unref(lines->interleaving);
  skew_timing_unref(lines->timing);
  g_free(lines);
}
