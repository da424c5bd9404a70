#include "sync/logical/excerpt.h"

#include "base/spill.h"

/* An excerpt is worth its making up to one in so many events. */
#define MAX_SHARE 4
/* It is hardly that small unless fewer than one in so many constraints are violated. */
#define MIN_RARITY 16
/* Finding where a window lies on a location takes as long as passing so many events. */
#define SEARCH_COST 16

/* Aligned times, both included. */
typedef struct {
  gint64 start, end;
} Window;

typedef SKEW_VECTOR(Window) Windows;

/* A location's events in one or more windows, and one more on either side, which must not move. */
typedef struct {
  guint32 first, end;
  guint32 position; /* of the first, in the excerpt */
} Stretch;

typedef struct {
  guint32 event;
  gint64 time;
} Move;

typedef struct {
  SKEW_VECTOR(Stretch) stretches;
  guint32 hint; /* the stretch that was last looked for */
  SKEW_VECTOR(Move) moves;
} Location;

struct SkewExcerpt {
  const SkewTiming *aligned;
  gint64 min_delay;
  Windows windows;
  Location *locations;
  SkewLines *lines;
};

typedef struct {
  Window window; /* that holds its cause and its effect, and where that has to jump to */
  double size;
} Fault;

SKEW_DEFINE_ORDER(compare_faults, Fault, SKEW_BY(window.start), SKEW_BY(window.end), SKEW_BY(size))

/* Jumps that meet can add up, so each widens the window that it falls in by its whole reach. */
static void
find_windows(SkewExcerpt *excerpt, const SkewViolations *violations, SkewReach reach)
{
  SKEW_VECTOR(Fault) faults = {0};
  Windows *windows = &excerpt->windows;

  SKEW_FOR_EACH (violation, violations) {
    gint64 cause = skew_timing_get(excerpt->aligned, violation->cause),
           effect = skew_timing_get(excerpt->aligned, violation->effect),
           due = skew_time_add(cause, excerpt->min_delay);
    skew_vector_push(&faults, (Fault){{MIN(cause, effect), due}, (double)(due - effect + 1)});
  }
  skew_vector_sort(&faults, compare_faults);
  SKEW_FOR_EACH (fault, &faults) {
    gint64 lead = skew_round(reach.before * fault->size),
           lag = skew_round(reach.after * fault->size + (double)excerpt->min_delay);
    Window window = fault->window;
    for (; windows->len && skew_vector_last(windows).end >= skew_time_add(window.start, -lead);
         windows->len--)
      window = (Window){MIN(window.start, skew_vector_last(windows).start),
                        MAX(window.end, skew_vector_last(windows).end)};
    skew_vector_push(windows,
                     (Window){skew_time_add(window.start, -lead), skew_time_add(window.end, lag)});
  }
  g_free(faults.at);
}

/* Returns how many events they hold. */
static guint32
find_stretches(SkewExcerpt *excerpt, guint32 index)
{
  Location *location = &excerpt->locations[index];
  SkewTimeCursor times = skew_time_cursor(excerpt->aligned, index);
  guint32 n = excerpt->aligned->n_events[index], position = 0, end = 0;

  SKEW_FOR_EACH (window, &excerpt->windows) {
    guint32 first = SKEW_BISECT(k, end, n, skew_time_cursor_get(&times, k) < window->start),
            taken = location->stretches.len ? skew_vector_last(&location->stretches).end : 0;
    end = SKEW_BISECT(k, first, n, skew_time_cursor_get(&times, k) <= window->end);
    Stretch stretch = {MAX(first - (first > 0), taken), end + (end < n), position};
    if (first < end)
      skew_vector_push(&location->stretches, stretch);
    position += first < end ? stretch.end - stretch.first : 0;
    skew_spill_keep_pace(window - excerpt->windows.at);
  }
  return position;
}

/* SKEW_NONE if the event lies outside. It is quick for one that lies near the last. */
static inline guint32
find_position(SkewExcerpt *excerpt, guint32 index, guint32 event)
{
  Location *location = &excerpt->locations[index];
  const Stretch *at = location->stretches.at;
  guint32 i = location->hint, n = location->stretches.len;

  if ((i < n && at[i].end <= event) || (i > 0 && at[i - 1].end > event))
    i = location->hint = SKEW_BISECT(k, 0, n, at[k].end <= event);
  return i < n && at[i].first <= event ? at[i].position + event - at[i].first : SKEW_NONE;
}

static void
take_links(SkewExcerpt *excerpt, const SkewCausality *whole, SkewCausality *part)
{
  SKEW_VECTOR(SkewMessage) links = {0};

  for (guint32 i = 0; i < whole->n_links; i++) {
    SkewMessage link = whole->links[i];
    skew_spill_keep_pace(i);
    link.send.event = find_position(excerpt, link.send.location, link.send.event);
    if (link.send.event == SKEW_NONE)
      continue;
    link.receive.event = find_position(excerpt, link.receive.location, link.receive.event);
    if (link.receive.event != SKEW_NONE)
      skew_vector_push(&links, link);
  }
  part->links = links.at;
  part->n_links = links.len;
}

/* A member keeps the roles of those of its events that lie inside. */
static void
take_collectives(SkewExcerpt *excerpt, const SkewCausality *whole, SkewCausality *part)
{
  SKEW_FOR_EACH (from, &whole->collectives) {
    SkewCollective collective = *from;
    collective.first_member = part->members.len;
    skew_spill_keep_pace(from - whole->collectives.at);
    for (guint32 i = 0; i < from->n_members; i++) {
      SkewMember member = whole->members.at[from->first_member + i];
      member.entry = find_position(excerpt, member.location, member.entry);
      member.exit = find_position(excerpt, member.location, member.exit);
      member.role &= (member.entry == SKEW_NONE ? 0 : SKEW_ROLE_GIVES) |
                     (member.exit == SKEW_NONE ? 0 : SKEW_ROLE_WAITS);
      if (member.role)
        skew_vector_push(&part->members, member);
    }
    collective.n_members = part->members.len - collective.first_member;
    if (collective.n_members)
      skew_vector_push(&part->collectives, collective);
  }
}

static void
take_times(SkewExcerpt *excerpt, guint32 index)
{
  SkewTiming *timing = excerpt->lines->timing;
  SkewTimeCursor aligned = skew_time_cursor(excerpt->aligned, index);
  gint64 *time = timing->times[index] = g_new(gint64, timing->n_events[index]);

  SKEW_FOR_EACH (stretch, &excerpt->locations[index].stretches)
    for (guint32 event = stretch->first; event < stretch->end; event++)
      *time++ = skew_time_cursor_get(&aligned, event);
}

SkewExcerpt *
skew_excerpt_new(const SkewCausality *causality, const SkewTiming *aligned, gint64 min_delay,
                 SkewReach reach)
{
  /* Events of one instant may wait in a circle, which the excerpt has to hold as well. */
  g_autoptr(SkewViolations) violations =
      skew_violations_new_at_most(causality, aligned, MAX(min_delay, 1),
                                  (causality->n_links + causality->members.len) / MIN_RARITY);
  if (!violations)
    return NULL;

  guint32 n = aligned->n_locations;
  g_autoptr(SkewExcerpt) excerpt = g_new0(SkewExcerpt, 1);
  guint64 n_events = 0, n_taken = 0;

  *excerpt = (SkewExcerpt){aligned, min_delay, {0}, g_new0(Location, n), g_new(SkewLines, 1)};
  *excerpt->lines = (SkewLines){
      .timing = skew_timing_new(n), .causality = {.n_locations = n}, .owns_constraints = TRUE};
  find_windows(excerpt, violations, reach);
  for (guint32 i = 0; i < n; i++)
    n_events += aligned->n_events[i];
  if ((guint64)excerpt->windows.len * n * SEARCH_COST > n_events)
    return NULL;
  for (guint32 i = 0; i < n; i++)
    n_taken += excerpt->lines->timing->n_events[i] = find_stretches(excerpt, i);
  if (n_taken * MAX_SHARE > n_events)
    return NULL;
  for (guint32 i = 0; i < n; i++)
    take_times(excerpt, i);
  take_links(excerpt, causality, &excerpt->lines->causality);
  take_collectives(excerpt, causality, &excerpt->lines->causality);
  return g_steal_pointer(&excerpt);
}

SkewLines *
skew_excerpt_get_lines(SkewExcerpt *excerpt)
{
  return excerpt->lines;
}

/* Whatever waits for an event and lies outside, lies beyond the end of that event's window. */
static gboolean
keep_moves(SkewExcerpt *excerpt, guint32 index)
{
  Location *location = &excerpt->locations[index];
  SkewTimeCursor aligned = skew_time_cursor(excerpt->aligned, index);
  const gint64 *time = excerpt->lines->timing->times[index];
  const Window *window = excerpt->windows.at;

  SKEW_FOR_EACH (stretch, &location->stretches) {
    for (guint32 event = stretch->first; event < stretch->end; event++, time++) {
      gint64 was = skew_time_cursor_get(&aligned, event);
      if (*time == was)
        continue;
      while (window < &skew_vector_last(&excerpt->windows) && window->end < was)
        window++;
      if (was < window->start || *time > window->end - excerpt->min_delay)
        return FALSE;
      skew_vector_push(&location->moves, (Move){event, *time});
    }
  }
  return TRUE;
}

static gint64
find_time(gconstpointer model, SkewEventRef event, gint64 recorded, SkewSegment *segment)
{
  const SkewExcerpt *excerpt = model;
  const Move *moves = excerpt->locations[event.location].moves.at;
  guint32 n = excerpt->locations[event.location].moves.len,
          next = SKEW_BISECT(k, 0, n, moves[k].event < event.event);

  if (next < n && moves[next].event == event.event) {
    *segment = (SkewSegment){0};
    return moves[next].time;
  }
  const SkewTimeMap *map = &excerpt->aligned->map;
  gint64 time = map->find(map->model, event, recorded, segment);
  guint32 first = MAX(segment->first_event, next ? moves[next - 1].event + 1 : 0),
          end = MIN(segment->first_event + segment->n_events,
                    next < n ? moves[next].event : G_MAXUINT32);
  segment->first_event = first;
  segment->n_events = end - MIN(first, end);
  return time;
}

SkewTiming *
skew_excerpt_close(SkewExcerpt *excerpt)
{
  for (guint32 i = 0; i < excerpt->aligned->n_locations; i++)
    if (!keep_moves(excerpt, i))
      return NULL;
  g_clear_pointer(&excerpt->lines, skew_lines_free);

  SkewTiming *timing =
      skew_timing_new_mapped(excerpt->aligned->recorded, (SkewTimeMap){find_time, excerpt});
  skew_timing_seal(timing);
  return timing;
}

void
skew_excerpt_free(SkewExcerpt *excerpt)
{
  for (guint32 i = 0; i < excerpt->aligned->n_locations; i++) {
    g_free(excerpt->locations[i].stretches.at);
    g_free(excerpt->locations[i].moves.at);
  }
  g_clear_pointer(&excerpt->lines, skew_lines_free);
  g_free(excerpt->locations);
  g_free(excerpt->windows.at);
  g_free(excerpt);
}
