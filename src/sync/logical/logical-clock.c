#include "sync/logical/logical-clock.h"

#include "base/duration.h"
#include "base/error.h"
#include "model/causality/violations.h"
#include "sync/logical/interleaving.h"
#include "sync/logical/ramps.h"

#include <glib/gi18n.h>

#define TURNS_PER_REPORT 4096
#define EVENTS_PER_CHECKPOINT 1024
#define PREFETCH_POINTS 16
/* Adding a minimum of this size to any time cannot overflow. */
#define MAX_MINIMUM (SKEW_TIME_MAX / 4)

typedef struct {
  gint64 min_spacing;
  gboolean forward;
  gboolean controlled;
  double fading; /* the share of each interval by which the controlled clock gives a jump back */
  gboolean overflowed;
} Rules;

/* A clock as an event left it. */
typedef struct {
  guint32 event;
  gint64 time, shift;
  double faded;
  gint64 jump; /* of that event; may be 0 */
} Checkpoint;

typedef SKEW_VECTOR(Checkpoint) Checkpoints;

struct SkewCheckpoints {
  Rules rules;
  guint32 n_locations;
  Checkpoints *of_location; /* by line, and by position on it */
  SkewInterleaving *interleaving;
};

/* The forward pass on one location. It sees the others only through `floor`. */
typedef struct {
  gint64 *times;
  SkewJumps *jumps;
  Checkpoints *checkpoints; /* or NULL */
  guint32 next;
  gint64 floor; /* what the next event's constraints demand */
  gboolean waits;
  gint64 shift;    /* what forward amortization carries on */
  double faded;    /* the fraction of a tick that it has yet to give back */
  gint64 recorded; /* the time that the previous event had */
} Clock;

static inline gint64
add_within_range(Rules *rules, gint64 time, gint64 later)
{
  if (G_LIKELY(later < SKEW_TIME_MAX - time))
    return time + later;
  rules->overflowed = TRUE;
  return SKEW_TIME_MAX - 1;
}

static inline void
fade(Clock *clock, const Rules *rules, gint64 recorded)
{
  clock->faded += rules->fading * (double)MAX(recorded - clock->recorded, 0);
  gint64 whole = (gint64)clock->faded;
  clock->faded = whole < clock->shift ? clock->faded - (double)whole : 0;
  clock->shift = MAX(clock->shift - whole, 0);
}

/* Where the next event would be for the sake of its own location. */
static inline gint64
carry_on(Clock *clock, Rules *rules, gint64 recorded, gint64 previous)
{
  if (rules->controlled && clock->shift)
    fade(clock, rules, recorded);
  gint64 time = add_within_range(rules, recorded, clock->shift);
  if (clock->next == 0)
    return time;
  gint64 spaced = add_within_range(rules, previous, rules->min_spacing);
  return MAX(time, spaced);
}

static inline void
settle(Clock *clock, const Rules *rules, gint64 recorded, gint64 time)
{
  if (rules->forward && (rules->controlled || clock->waits))
    clock->shift = time - recorded;
  clock->waits = FALSE;
  clock->recorded = recorded;
  clock->next++;
}

G_ALWAYS_INLINE static inline void
tick(Clock *clock, Rules *rules)
{
  guint32 i = clock->next;
  gint64 recorded = clock->times[i], jump = 0;
  gint64 time = carry_on(clock, rules, recorded, i > 0 ? clock->times[i - 1] : 0);

  if (clock->waits && clock->floor > time) {
    jump = add_within_range(rules, clock->floor, 0) - time;
    skew_vector_push(clock->jumps, (SkewJump){i, jump});
    time += jump;
  }
  /* A replay does not know which events wait, so whatever waiting changes is noted. */
  gboolean noted =
      jump || i % EVENTS_PER_CHECKPOINT == 0 ||
      (clock->waits && rules->forward && !rules->controlled && clock->shift != time - recorded);
  settle(clock, rules, recorded, time);
  clock->times[i] = time;
  if (noted && clock->checkpoints)
    skew_vector_push(clock->checkpoints, (Checkpoint){i, time, clock->shift, clock->faded, jump});
}

/* Up to that event. Most are already where they belong, and are only passed over. */
G_ALWAYS_INLINE static inline void
tick_until(Clock *clock, Rules *rules, guint32 end)
{
  while (clock->next < end) {
    guint32 i = clock->next;
    const gint64 *times = clock->times;
    if (clock->shift || i % EVENTS_PER_CHECKPOINT == 0 ||
        times[i] - times[i - 1] < rules->min_spacing || (clock->waits && clock->floor > times[i])) {
      tick(clock, rules);
    } else {
      clock->waits = FALSE;
      clock->recorded = times[clock->next++];
    }
  }
}

/* Turns are short and lie all over memory, so each asks for what the location's next ones read. */
static inline void
take_turn(Clock *clock, Rules *rules, const SkewTurn *turn, SkewLimits *floors)
{
  const SkewSchedulePoints *points = &floors->schedule->points[turn->location];

  for (guint32 i = turn->first; i < turn->end; i++) {
    SkewSchedulePoint point = points->at[i];
    gboolean waits = skew_point_waits(point);
    __builtin_prefetch(&points->at[i] + 4 * PREFETCH_POINTS);
    __builtin_prefetch(&clock->times[clock->next] + 2 * PREFETCH_POINTS);
    skew_point_prefetch(points->at[MIN(i + PREFETCH_POINTS, points->len - 1)], floors->causality);
    /* Nobody reads a send's time before the turn is over, unless it is posted. */
    if (!waits && i + 1 < turn->end && skew_point_get_port(point, floors->causality) == SKEW_NONE)
      continue;
    tick_until(clock, rules, skew_limits_get_event(floors, point) + !waits);
    if (waits) {
      gint64 floor = skew_limits_get_floor(floors, point);
      clock->floor = clock->waits ? MAX(clock->floor, floor) : floor;
      clock->waits |= floor != SKEW_NO_FLOOR;
    } else {
      skew_limits_post_time(floors, turn->location, point);
    }
  }
}

static gint64
pass_ghost(SkewLimits *floors, const SkewTurn *turn, gint64 floor)
{
  skew_limits_post_floors(floors, turn, &floor);
  return floor;
}

static gboolean
run_forward(SkewTiming *timing, Rules *rules, SkewLimits *floors, SkewJumps *jumps,
            Checkpoints *checkpoints, SkewProgress *progress, GError **error)
{
  const SkewSchedule *schedule = floors->schedule;
  const SkewSubdomain *subdomain = floors->causality->subdomain;
  g_autofree Clock *clocks = g_new(Clock, timing->n_locations);
  g_autofree guint32 *taken = g_new0(guint32, timing->n_locations);

  for (guint32 i = 0; i < timing->n_locations; i++)
    clocks[i] = (Clock){.times = timing->times[i],
                        .jumps = &jumps[i],
                        .checkpoints = checkpoints ? &checkpoints[i] : NULL,
                        .floor = SKEW_NO_FLOOR};

  skew_progress_begin(progress, _("Running the logical clock"), schedule->turns.len);
  for (guint32 i = 0; i < schedule->turns.len; i++) {
    SkewTurn turn = skew_schedule_take_turn(schedule, i, taken);
    /* Copies, which the compiler can keep in registers while times are written. */
    Clock clock = clocks[turn.location];
    Rules copy = *rules;
    if (turn.first == turn.end)
      skew_limits_deliver(floors);
    else if (skew_subdomain_owns(subdomain, turn.location))
      take_turn(&clock, &copy, &turn, floors);
    else
      clock.floor = pass_ghost(floors, &turn, clock.floor);
    clocks[turn.location] = clock;
    rules->overflowed = copy.overflowed;
    if (i % TURNS_PER_REPORT == 0 && !skew_progress_advance(progress, TURNS_PER_REPORT, error))
      return FALSE;
  }
  for (guint32 i = 0; i < timing->n_locations; i++)
    if (skew_subdomain_owns(subdomain, i))
      tick_until(&clocks[i], rules, timing->n_events[i]);
  rules->overflowed = skew_exchange_any(skew_subdomain_get_exchange(subdomain), rules->overflowed);
  return TRUE;
}

static gint64
to_ticks(const SkewTrace *trace, gint64 ns)
{
  gint64 ticks = skew_ns_to_ticks_up(ns, trace->ticks_per_second);
  return MIN(ticks, MAX_MINIMUM);
}

gboolean
skew_logical_clock_is_needed(const SkewTrace *trace, const SkewCausality *causality,
                             const SkewSettings *settings, const SkewTiming *timing)
{
  SkewMinima minima = {to_ticks(trace, settings->min_delay_ns),
                       to_ticks(trace, settings->min_spacing_ns)};
  return !skew_timing_has_slack(timing, causality, minima);
}

static gboolean
run_lines(const SkewTrace *trace, const SkewSettings *settings, SkewLines *lines, Rules rules,
          Checkpoints *checkpoints, SkewProgress *progress, GError **error)
{
  SkewTiming *timing = lines->timing;
  gint64 min_delay = to_ticks(trace, settings->min_delay_ns);
  g_autofree SkewJumps *jumps = g_new0(SkewJumps, timing->n_locations);
  g_auto(SkewLimits) limits = {0};

  skew_limits_init(&limits, &lines->causality, lines->schedule, timing, min_delay);
  gboolean done = run_forward(timing, &rules, &limits, jumps, checkpoints, progress, error);
  if (done && rules.overflowed)
    done =
        skew_fail(error, SKEW_ERROR_TOO_LARGE,
                  _("These settings push the times of “%s” beyond 2⁶² ticks, which is the limit."),
                  trace->path);

  if (done && settings->backward) {
    skew_limits_clear(&limits);
    skew_limits_init(&limits, &lines->causality, lines->schedule, timing, min_delay);
    (rules.controlled ? skew_amortize_by_ramps : skew_amortize_wholly)(timing, jumps, &limits);
  }
  for (guint32 i = 0; i < timing->n_locations; i++) {
    g_free(jumps[i].at);
    if (checkpoints)
      skew_vector_trim(&checkpoints[i]);
  }
  return done;
}

static SkewLines *
new_lines(const SkewTrace *trace, const SkewCausality *causality, const SkewSettings *settings,
          const SkewTiming *aligned, SkewSchedule **schedule, gboolean keeps_schedule,
          SkewProgress *progress, GError **error)
{
  /* Kaira's own synchronization knows only messages. */
  gboolean with_net = settings->logical != SKEW_LOGICAL_SLC;

  if (*schedule && (*schedule)->with_net != with_net)
    g_clear_pointer(schedule, skew_schedule_unref);
  if (!*schedule && !(*schedule = skew_schedule_new(trace, causality, with_net, progress, error)))
    return NULL;
  /* Lines of several threads will have their own. */
  if (!keeps_schedule && trace->locations.len > trace->processes.len) {
    g_clear_pointer(schedule, skew_schedule_unref);
    skew_memory_release();
  }
  g_autoptr(SkewLines) lines =
      skew_lines_new(trace, causality, with_net, *schedule, aligned, progress, error);
  if (!lines)
    return NULL;
  if (!keeps_schedule) {
    g_clear_pointer(schedule, skew_schedule_unref);
    skew_memory_release();
  }
  skew_progress_begin(progress, _("Moving the clocks"), trace->n_events);
  return skew_lines_fill(lines, aligned, progress, error) ? g_steal_pointer(&lines) : NULL;
}

static Rules
get_rules(const SkewTrace *trace, const SkewSettings *settings)
{
  return (Rules){to_ticks(trace, settings->min_spacing_ns), settings->forward,
                 settings->logical == SKEW_LOGICAL_CLC, 1 - settings->gamma};
}

/* The reach has room to spare, for what rounding adds to a jump on its way. */
SkewTiming *
skew_try_logical_clock_on_excerpt(const SkewTrace *trace, const SkewCausality *causality,
                                  const SkewSettings *settings, const SkewTiming *aligned,
                                  SkewExcerpt **excerpt, SkewProgress *progress)
{
  Rules rules = get_rules(trace, settings);
  SkewDeadlocks deadlocks = {0};
  gboolean is_local = rules.controlled && rules.fading > 0 && !trace->subdomain &&
                      trace->locations.len == trace->processes.len;

  for (guint32 i = 0; is_local && i < aligned->n_locations; i++)
    is_local = aligned->summaries[i].least_interval >= rules.min_spacing;
  g_autoptr(SkewExcerpt) part =
      is_local ? skew_excerpt_new(causality, aligned, to_ticks(trace, settings->min_delay_ns),
                                  (SkewReach){2 * SKEW_RAMP_LENGTH, 2 / rules.fading})
               : NULL;
  if (!part)
    return NULL;

  SkewLines *lines = skew_excerpt_get_lines(part);
  lines->schedule = skew_schedule_new_lenient((SkewLineMap){lines->timing->n_events},
                                              &lines->causality, TRUE, &deadlocks, progress, NULL);
  g_free(deadlocks.at);
  SkewTiming *timing = lines->schedule && !deadlocks.len &&
                               run_lines(trace, settings, lines, rules, NULL, progress, NULL)
                           ? skew_excerpt_close(part)
                           : NULL;
  *excerpt = timing ? g_steal_pointer(&part) : NULL;
  return timing;
}

SkewTiming *
skew_run_logical_clock(const SkewTrace *trace, const SkewCausality *causality,
                       const SkewSettings *settings, const SkewTiming *aligned,
                       SkewSchedule **schedule, SkewCheckpoints **checkpoints,
                       SkewProgress *progress, GError **error)
{
  g_autoptr(SkewLines) lines = new_lines(trace, causality, settings, aligned, schedule,
                                         checkpoints != NULL, progress, error);
  Rules rules = get_rules(trace, settings);
  Checkpoints *of_line = NULL;

  if (lines && checkpoints) {
    of_line = g_new0(Checkpoints, aligned->n_locations);
    *checkpoints = g_new(SkewCheckpoints, 1);
    **checkpoints = (SkewCheckpoints){rules, aligned->n_locations, of_line,
                                      skew_interleaving_ref(lines->interleaving)};
  }
  if (!lines || !run_lines(trace, settings, lines, rules, of_line, progress, error))
    return NULL;

  SkewTiming *timing = skew_lines_steal_timing(lines);
  skew_subdomain_update_ghosts(trace->subdomain, timing);
  skew_timing_seal_together(timing, skew_trace_get_exchange(trace));
  return timing;
}

void
skew_checkpoints_free(SkewCheckpoints *checkpoints)
{
  for (guint32 i = 0; i < checkpoints->n_locations; i++)
    g_free(checkpoints->of_location[i].at);
  g_free(checkpoints->of_location);
  g_clear_pointer(&checkpoints->interleaving, skew_interleaving_unref);
  g_free(checkpoints);
}

void
skew_checkpoints_replay(const SkewCheckpoints *checkpoints, const SkewTiming *aligned,
                        SkewEventRef event, SkewMoves *moves)
{
  const SkewInterleaving *interleaving = checkpoints->interleaving;
  SkewEventRef position = skew_interleaving_find_position(interleaving, event);
  const Checkpoints *own = &checkpoints->of_location[position.location];
  guint32 next = SKEW_BISECT(k, 0, own->len, own->at[k].event < position.event);
  const Checkpoint *last = next ? &own->at[next - 1] : NULL;
  guint32 first = last ? last->event : 0;
  SkewEventRef events[EVENTS_PER_CHECKPOINT + 1];
  Rules rules = checkpoints->rules;
  Clock clock = {0};
  gint64 time = 0;

  skew_interleaving_find_events(interleaving, (SkewEventRef){position.location, first},
                                position.event - first + 1, events);
  if (last) {
    clock = (Clock){.next = first + 1,
                    .shift = last->shift,
                    .faded = last->faded,
                    .recorded = skew_timing_get(aligned, events[0])};
    time = last->time;
  }
  while (clock.next <= position.event) {
    gint64 start = skew_timing_get(aligned, events[clock.next - first]);
    time = carry_on(&clock, &rules, start, time);
    moves->by[SKEW_MOVE_FORWARD] = clock.shift;
    moves->by[SKEW_MOVE_SPACING] = time - start - clock.shift;
    settle(&clock, &rules, start, time);
  }

  if (next < own->len && own->at[next].event == position.event)
    moves->by[SKEW_MOVE_JUMP] = own->at[next++].jump;
  while (next < own->len && own->at[next].jump == 0)
    next++;
  if (next < own->len)
    skew_interleaving_find_events(
        interleaving, (SkewEventRef){position.location, own->at[next].event}, 1, &moves->next_jump);
}
