#include "sync/logical/interleaving.h"

#include "base/parallel.h"
#include "base/references.h"
#include "model/causality/violations.h"

/* After this many tries that each ended in a circle, no location shares a line. */
#define MAX_TRIES 4

typedef struct {
  const SkewTrace *trace;
  const SkewSchedule *schedule;
  const SkewSchedule *inner; /* of the constraints within each process */
  const SkewTiming *timing;
  gboolean *is_alone; /* [location] */
  SkewIndices *turns; /* [location], its own among the inner ones */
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
  const SkewIndices *turns = &weaver->turns[cursor->event.location];
  const SkewSchedulePoint *points = weaver->inner->points[cursor->event.location].at;

  cursor->time = skew_timing_get(weaver->timing, cursor->event);
  cursor->recorded = skew_timing_get(weaver->trace->original, cursor->event);
  while (cursor->n_turns < turns->len &&
         points[weaver->inner->turns.at[turns->at[cursor->n_turns]].first].event <=
             cursor->event.event)
    cursor->turn = turns->at[cursor->n_turns++] + 1;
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
  SkewTiming *merged = &weaver->lines->timing;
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

  guint32 line = heap[0].event.location;
  for (guint32 i = n; i-- > 0;) {
    guint32 location = heap[i].event.location;
    interleaving->line_of[location] = line;
    interleaving->positions[location] = g_new(guint32, merged->n_events[location]);
    merged->n_events[location] = 0;
    load_cursor(weaver, &heap[i]);
    sift_down(heap, n, i);
  }
  merged->n_events[line] = n_events;
  merged->times[line] = g_new(gint64, n_events);
  interleaving->events[line] = g_new(SkewEventRef, n_events);
  Merger merger = {{heap, n, n}};
  for (guint32 position = 0; position < n_events; position++) {
    SkewEventRef event = interleaving->events[line][position] = heap->event;
    merged->times[line][position] = heap->time;
    interleaving->positions[event.location][event.event] = position;
    advance(&merger, weaver);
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
      members[n_members + j] = (SkewMember){entry.location, entry.event, exit.event, from[j].role};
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
  *lines->interleaving =
      (SkewInterleaving){n, g_new(guint32, n), g_new0(guint32 *, n), g_new0(SkewEventRef *, n)};
  lines->timing = (SkewTiming){n, g_memdup2(timing->n_events, n * sizeof *timing->n_events),
                               g_memdup2(timing->times, n * sizeof *timing->times)};
  lines->causality = *causality;
  for (guint32 i = 0; i < n; i++)
    lines->interleaving->line_of[i] = i;
  if (n > weaver->trace->processes.len)
    skew_parallel_for(weaver->trace->processes.len, merge_process, weaver, NULL);
  for (guint32 i = 0; i < n; i++)
    shares_lines |= lines->interleaving->events[i] != NULL;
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
static SkewSchedule *
new_inner_schedule(const SkewTrace *trace, const SkewCausality *causality, SkewProgress *progress,
                   GError **error)
{
  SkewCausality inner = {.n_locations = causality->n_locations, .members = causality->members};
  SKEW_VECTOR(SkewMessage) links = {0};

  for (guint32 i = 0; i < causality->n_links; i++)
    if (is_inner(trace, &causality->links[i]))
      skew_vector_push(&links, causality->links[i]);
  SKEW_FOR_EACH (collective, &causality->collectives)
    if (skew_operation_is_of_threads(collective->operation))
      skew_vector_push(&inner.collectives, *collective);
  inner.links = links.at;
  inner.n_links = links.len;
  SkewSchedule *schedule = skew_schedule_new(trace, &inner, FALSE, progress, error);
  g_free(links.at);
  g_free(inner.collectives.at);
  return schedule;
}

SkewLines *
skew_lines_new(const SkewTrace *trace, const SkewCausality *causality, const SkewSchedule *schedule,
               SkewTiming *timing, SkewProgress *progress, GError **error)
{
  guint32 n = trace->locations.len;
  g_autofree gboolean *is_alone = g_new0(gboolean, n);
  g_autofree SkewIndices *turns = g_new0(SkewIndices, n);
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  g_autoptr(SkewSchedule) inner = NULL;
  SkewDeadlocks deadlocks = {0};

  if (n > trace->processes.len && !(inner = new_inner_schedule(trace, causality, progress, error)))
    return NULL;
  Weaver weaver = {trace, schedule, inner, timing, is_alone, turns};
  if (inner) {
    find_strays(&weaver, causality);
    for (guint32 i = 0; i < inner->turns.len; i++)
      skew_vector_push(&turns[inner->turns.at[i].location], i);
  }

  /* A circle through other processes shows as well that two locations disagree. */
  for (int try = 1;; try++) {
    skew_exchange_reduce_indices(exchange, (guint32 *)is_alone, n, SKEW_REDUCE_MAX);
    SkewLines *lines = weave(&weaver, causality);
    deadlocks.len = 0;
    if (!lines->schedule)
      lines->schedule = skew_schedule_new_lenient(
          (SkewLineMap){lines->timing.n_events, lines->interleaving->line_of,
                        lines->interleaving->positions},
          &lines->causality, schedule->with_net, &deadlocks, progress, error);
    if (lines->schedule && !skew_exchange_any(exchange, deadlocks.len > 0))
      break;

    gboolean is_cancelled = !lines->schedule;
    for (guint32 i = 0; i < deadlocks.len; i++)
      is_alone[skew_interleaving_get_event(lines->interleaving, deadlocks.at[i].location,
                                           deadlocks.at[i].point.event)
                   .location] = TRUE;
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

void
skew_lines_write_back(const SkewLines *lines, SkewTiming *timing)
{
  for (guint32 line = 0; line < timing->n_locations; line++) {
    const SkewEventRef *events = lines->interleaving->events[line];
    for (guint32 i = 0; events && i < lines->timing.n_events[line]; i++)
      timing->times[events[i].location][events[i].event] = lines->timing.times[line][i];
  }
}

static void
clear_interleaving(gpointer data)
{
  SkewInterleaving *interleaving = data;

  for (guint32 i = 0; i < interleaving->n_locations; i++) {
    g_free(interleaving->positions[i]);
    g_free(interleaving->events[i]);
  }
  g_free(interleaving->line_of);
  g_free(interleaving->positions);
  g_free(interleaving->events);
}

SKEW_DEFINE_REFERENCES(SkewInterleaving, skew_interleaving, clear_interleaving)

void
skew_lines_free(SkewLines *lines)
{
  for (guint32 i = 0; i < lines->timing.n_locations; i++)
    if (lines->interleaving->events[i])
      g_free(lines->timing.times[i]);
  if (lines->owns_constraints) {
    g_free((gpointer)lines->causality.links);
    g_free(lines->causality.collectives.at);
    g_free(lines->causality.members.at);
  }
  g_clear_pointer(&lines->schedule, skew_schedule_unref);
  skew_interleaving_unref(lines->interleaving);
  g_free(lines->timing.n_events);
  g_free(lines->timing.times);
  g_free(lines);
}
