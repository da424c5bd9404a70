#include "sync/logical-clock.h"

#include "model/duration.h"
#include "model/error.h"
#include "sync/ramps.h"

#include <glib/gi18n.h>

#define TURNS_PER_REPORT 4096
/* Adding a minimum of this size to any time cannot overflow. */
#define MAX_MINIMUM (SKEW_TIME_MAX / 4)

typedef struct {
  gint64 min_spacing;
  gboolean forward;
  gboolean controlled;
  double fading; /* the share of each interval by which the controlled clock gives a jump back */
  gboolean overflowed;
} Rules;

/* The forward pass on one location. It sees the others only through `floor`. */
typedef struct {
  gint64 *times;
  SkewJumps *jumps;
  guint32 next;
  gint64 floor; /* what the next event's constraints demand */
  gboolean waits;
  gint64 shift;    /* what forward amortization carries on */
  double faded;    /* the fraction of a tick that it has yet to give back */
  gint64 recorded; /* the time that the previous event had */
} Clock;

static gint64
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

static inline void
tick(Clock *clock, Rules *rules)
{
  guint32 i = clock->next++;
  gint64 recorded = clock->times[i];

  if (rules->controlled && clock->shift)
    fade(clock, rules, recorded);
  gint64 time = add_within_range(rules, recorded, clock->shift);

  if (i > 0) {
    gint64 spaced = add_within_range(rules, clock->times[i - 1], rules->min_spacing);
    time = MAX(time, spaced);
  }
  if (clock->waits) {
    if (clock->floor > time) {
      gint64 floor = add_within_range(rules, clock->floor, 0);
      skew_vector_push(clock->jumps, (SkewJump){i, floor - time});
      time = floor;
    }
    if (rules->forward)
      clock->shift = time - recorded;
    clock->waits = FALSE;
  }
  if (rules->controlled && rules->forward)
    clock->shift = time - recorded;
  clock->recorded = recorded;
  clock->times[i] = time;
}

static void
take_turn(Clock *clock, Rules *rules, const SkewPoint *points, guint32 n_points, SkewLimits *floors)
{
  for (guint32 i = 0; i < n_points; i++) {
    gboolean waits = skew_point_waits(points[i]);
    while (clock->next < points[i].event + !waits)
      tick(clock, rules);
    if (waits) {
      gint64 floor = skew_limits_get_floor(floors, points[i]);
      clock->floor = clock->waits ? MAX(clock->floor, floor) : floor;
      clock->waits = TRUE;
    }
  }
}

static gboolean
run_forward(SkewTiming *timing, Rules *rules, SkewLimits *floors, SkewJumps *jumps,
            SkewProgress *progress, GError **error)
{
  const SkewSchedule *schedule = floors->schedule;
  g_autofree Clock *clocks = g_new(Clock, timing->n_locations);

  for (guint32 i = 0; i < timing->n_locations; i++)
    clocks[i] = (Clock){.times = timing->times[i], .jumps = &jumps[i]};

  skew_progress_begin(progress, _("Running the logical clock"), schedule->turns.len);
  for (guint32 i = 0; i < schedule->turns.len; i++) {
    const SkewTurn *turn = &schedule->turns.at[i];
    take_turn(&clocks[turn->location], rules, schedule->points[turn->location].at + turn->first,
              turn->end - turn->first, floors);
    if (i % TURNS_PER_REPORT == 0 && !skew_progress_advance(progress, TURNS_PER_REPORT, error))
      return FALSE;
  }
  for (guint32 i = 0; i < timing->n_locations; i++)
    while (clocks[i].next < timing->n_events[i])
      tick(&clocks[i], rules);
  return TRUE;
}

static gint64
to_ticks(const SkewTrace *trace, gint64 ns)
{
  gint64 ticks = skew_ns_to_ticks_up(ns, trace->ticks_per_second);
  return MIN(ticks, MAX_MINIMUM);
}

gboolean
skew_run_logical_clock(const SkewTrace *trace, const SkewCausality *causality,
                       const SkewSettings *settings, SkewTiming *timing, SkewProgress *progress,
                       GError **error)
{
  /* Kaira's own synchronization knows only messages. */
  g_autoptr(SkewSchedule) schedule =
      skew_schedule_new(trace, causality, settings->logical != SKEW_LOGICAL_SLC, progress, error);
  if (!schedule)
    return FALSE;

  Rules rules = {to_ticks(trace, settings->min_spacing_ns), settings->forward,
                 settings->logical == SKEW_LOGICAL_CLC, 1 - settings->gamma};
  gint64 min_delay = to_ticks(trace, settings->min_delay_ns);
  g_autofree SkewJumps *jumps = g_new0(SkewJumps, timing->n_locations);
  g_auto(SkewLimits) limits = {0};

  skew_limits_init(&limits, causality, schedule, timing, min_delay);
  gboolean done = run_forward(timing, &rules, &limits, jumps, progress, error);
  if (done && rules.overflowed)
    done =
        skew_fail(error, SKEW_ERROR_TOO_LARGE,
                  _("These settings push the times of “%s” beyond 2⁶² ticks, which is the limit."),
                  trace->path);

  if (done && settings->backward) {
    skew_limits_clear(&limits);
    skew_limits_init(&limits, causality, schedule, timing, min_delay);
    (rules.controlled ? skew_amortize_by_ramps : skew_amortize_wholly)(timing, jumps, &limits);
  }
  for (guint32 i = 0; i < timing->n_locations; i++)
    g_free(jumps[i].at);
  return done;
}
