#include "sync/steps.h"

#include "sync/curves.h"
#include "sync/cuts.h"

#include <math.h>

#define MAX_STEPS 16
#define MIN_STEP_NS 20000
/* A jump stands out by this factor from how much the curve usually strays between two knots. */
#define JUMP_FACTOR 10
/* Up to this factor more, it must also exceed the range over which the curve wanders. */
#define WANDER_FACTOR 4
/* The knots on either side over which a fit may smear a step. */
#define SMEAR 2
/* At least this much of a step lies between two knots. */
#define MIN_CORE_SHARE 0.35
/* The knots on either side that show whether a shift lasts. */
#define PLATEAU 7
#define MIN_BOUNDS_ON_A_SIDE 2
/* A step that lacks more of its length than this on some location did not happen there. */
#define MAX_MISFIT 0.5
/* What it counts against a step back that no location shows, where a plausible step counts 1. */
#define HIDDEN_STEP_COST 3

typedef struct {
  double instant, reach, size; /* in own time */
  double aligned;              /* the same instant */
  double cost;
} Jump;

static Jump
find_backward_step(const SkewFit *fit, const SkewFitClock *clock)
{
  Jump largest = {.reach = clock->span / 16 + MIN_STEP_NS};

  for (guint32 i = 0; i < clock->locations.len; i++) {
    guint32 location = clock->locations.at[i];
    const gint64 *times = fit->timing->times[location];
    for (guint32 event = 1; event < fit->timing->n_events[location]; event++) {
      if (times[event] < times[event - 1] &&
          (double)(times[event] - times[event - 1]) * fit->tick < largest.size) {
        largest.size = (double)(times[event] - times[event - 1]) * fit->tick;
        largest.instant = skew_fit_get_own_time(fit, (SkewEventRef){location, event - 1});
      }
    }
  }
  return largest;
}

gboolean
skew_fit_add_visible_steps(SkewFit *fit)
{
  gboolean added = FALSE;

  for (guint32 i = 0; i < fit->n_clocks; i++) {
    while (fit->clocks[i].steps.len < MAX_STEPS / 2) {
      Jump jump = find_backward_step(fit, &fit->clocks[i]);
      if (jump.size > -MIN_STEP_NS)
        break;
      skew_fit_add_step(fit, i, jump.instant, jump.reach, jump.size);
      added = TRUE;
    }
  }
  return added;
}

/* How far the error changes between two knots beyond the usual rate. A step forward adds to the
 * clock's own time, so the rate is taken over the aligned one. */
static double
get_excess(const SkewKnot *from, const SkewKnot *to, double rate)
{
  double change = to->error - from->error;
  return change - rate * (to->time - from->time - change);
}

/* Returns the least jump that stands out. */
static double
measure_curve(const SkewFitClock *clock, double *rate)
{
  const SkewKnot *knots = clock->knots.at;
  SkewNumbers numbers = {0};

  for (guint32 i = 1; i < clock->knots.len; i++)
    skew_vector_push(&numbers,
                     (knots[i].error - knots[i - 1].error) / (knots[i].time - knots[i - 1].time));
  *rate = numbers.len > 2 ? skew_numbers_find_quantile(&numbers, 0.5) : 0;
  numbers.len = 0;
  for (guint32 i = 1; i < clock->knots.len; i++)
    skew_vector_push(&numbers, fabs(get_excess(&knots[i - 1], &knots[i], *rate)));
  double usual = numbers.len > 2 ? skew_numbers_find_quantile(&numbers, 0.4) : 0;
  g_free(numbers.at);
  return fmax(MIN_STEP_NS, JUMP_FACTOR * usual);
}

/* A calm curve among restless ones picks up some of their unrest. */
static double
measure_curves(const SkewFit *fit)
{
  SkewNumbers leasts = {0};
  double rate;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].knots.len > 2)
      skew_vector_push(&leasts, measure_curve(&fit->clocks[i], &rate));
  double least = skew_numbers_find_quantile(&leasts, 0.4);
  g_free(leasts.at);
  return least;
}

/* There the curve and the step's size can trade places. */
static gboolean
is_near_step(const SkewFitClock *clock, double start, double end)
{
  for (guint32 i = 0; i < clock->steps.len; i++)
    if (clock->steps.at[i].instant >= start && clock->steps.at[i].instant <= end)
      return TRUE;
  return FALSE;
}

/* The median excess of the knots from `first` on, in `direction`, over that one. */
static double
get_level(const SkewFitClock *clock, guint32 first, int direction, double rate)
{
  double levels[PLATEAU];
  SkewNumbers numbers = {levels};

  for (guint32 i = first; i < clock->knots.len && numbers.len < PLATEAU; i += direction)
    levels[numbers.len++] = get_excess(&clock->knots.at[first], &clock->knots.at[i], rate);
  return skew_numbers_find_quantile(&numbers, 0.5);
}

/* How widely the curve ranges on either side of a stretch. */
static double
measure_wander(const SkewFitClock *clock, const SkewKnot *from, const SkewKnot *to, double rate)
{
  double lowest = 0, highest = 0;

  for (const SkewKnot *knot = clock->knots.at; knot < clock->knots.at + clock->knots.len; knot++) {
    double level = knot < from ? get_excess(from, knot, rate)
                   : knot > to ? get_excess(to, knot, rate)
                               : 0;
    lowest = fmin(lowest, level);
    highest = fmax(highest, level);
  }
  return highest - lowest;
}

static gboolean
goes_on(const SkewFitClock *clock, guint32 knot, double rate, double core)
{
  return knot < clock->knots.len - 1 &&
         get_excess(&clock->knots.at[knot], &clock->knots.at[knot + 1], rate) / core > 0.4;
}

/* The largest shift of the curve that is both sudden and lasting; of size 0 if none stands out. A
 * clock next to one that steps is dragged along for a few knots, and then comes back. */
static Jump
find_jump(const SkewFitClock *clock, double least)
{
  const SkewKnot *knots = clock->knots.at;
  double rate, best = 0;
  Jump jump = {0};

  least = fmax(least, measure_curve(clock, &rate));

  for (guint32 i = 0; i + 1 < clock->knots.len; i++) {
    const SkewKnot *from = &knots[i > SMEAR ? i - SMEAR : 0],
                   *to = &knots[MIN(i + 1 + SMEAR, clock->knots.len - 1)];
    double core = get_excess(&knots[i], &knots[i + 1], rate), sudden = get_excess(from, to, rate);
    double lasting = core + get_level(clock, i + 1, 1, rate) - get_level(clock, i, -1, rate);
    double size = fabs(sudden) < fabs(lasting) ? sudden : lasting;

    if (sudden * core <= 0 || lasting * core <= 0 || fabs(size) < least ||
        fabs(size) < fmin(WANDER_FACTOR * least, 1.5 * measure_wander(clock, from, to, rate)) ||
        fabs(core) < MIN_CORE_SHARE * fabs(size) || fabs(size) + fabs(core) / 4 <= best ||
        goes_on(clock, i - SMEAR - 1, rate, core) || goes_on(clock, i + SMEAR + 1, rate, core) ||
        is_near_step(clock, from->time, to->time))
      continue;
    double middle = (knots[i].time - knots[i].error + knots[i + 1].time - knots[i + 1].error) / 2;
    best = fabs(size) + fabs(core) / 4;
    jump = (Jump){middle + from->error,
                  fabs(to->time - to->error - from->time + from->error) / 2 + MIN_STEP_NS, size,
                  middle};
  }
  return jump;
}

static double
rate_jump(const SkewFit *fit, guint32 index, Jump jump)
{
  if (jump.size == 0 || fit->clocks[index].steps.len >= MAX_STEPS ||
      skew_fit_rate_step(fit, index, jump.instant, jump.reach, jump.size) > MAX_MISFIT)
    return INFINITY;
  return jump.size < 0 ? HIDDEN_STEP_COST : 1;
}

static gboolean
are_alike(Jump a, Jump b)
{
  return fabs(a.size - b.size) < fabs(a.size) / 4 &&
         fabs(a.aligned - b.aligned) < a.reach + b.reach;
}

static void
add_step(SkewFit *fit, guint32 index, Jump jump)
{
  skew_fit_add_step(fit, index, jump.instant, jump.reach, jump.size);
}

/* A far smaller jump may be the largest one's doing, and waits until that is out of the way. */
static gboolean
is_urgent(double size, double largest)
{
  return size != 0 && fabs(size) > largest / 4;
}

/* The anchor's curve is flat by definition, so its step shows as the opposite one in all the
 * others. */
static gboolean
blame_anchor(SkewFit *fit, guint32 anchor, Jump *jumps, double largest)
{
  SkewNumbers sizes = {0};
  Jump typical = {0};
  double cost = 0;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].anchor == anchor && i != anchor)
      skew_vector_push(&sizes, jumps[i].size);
  double median = skew_numbers_find_quantile(&sizes, 0.5);
  g_free(sizes.at);
  if (!is_urgent(median, largest))
    return FALSE;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].anchor == anchor && jumps[i].size == median)
      typical = jumps[i];
  /* Those that do not share the jump would have had to step with the anchor. */
  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].anchor == anchor && i != anchor)
      cost += are_alike(typical, jumps[i]) ? jumps[i].cost : -(jumps[i].size == 0);

  Jump opposite = {typical.aligned, typical.reach, -typical.size, typical.aligned};
  if (rate_jump(fit, anchor, opposite) >= cost)
    return FALSE;
  add_step(fit, anchor, opposite);
  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].anchor == anchor)
      jumps[i].size = 0;
  return TRUE;
}

gboolean
skew_fit_add_steps_at_jumps(SkewFit *fit)
{
  g_autofree Jump *jumps = g_new0(Jump, fit->n_clocks);
  g_autofree double *largest = g_new0(double, fit->n_clocks);
  gboolean added = FALSE;

  skew_fit_fold_rests(fit);
  double least = measure_curves(fit);
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    jumps[i] = find_jump(&fit->clocks[i], least);
    jumps[i].cost = rate_jump(fit, i, jumps[i]);
    if (isfinite(jumps[i].cost))
      largest[fit->clocks[i].anchor] = fmax(largest[fit->clocks[i].anchor], fabs(jumps[i].size));
  }
  for (guint32 i = 0; i < fit->n_clocks; i++)
    if (fit->clocks[i].anchor == i && fit->clocks[i].bounds.len)
      added |= blame_anchor(fit, i, jumps, largest[i]);
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    if (isfinite(jumps[i].cost) && is_urgent(jumps[i].size, largest[fit->clocks[i].anchor])) {
      add_step(fit, i, jumps[i]);
      added = TRUE;
    }
  }
  return added;
}

static guint32
count_bounds(const SkewFit *fit, guint32 index, guint32 n_steps_passed)
{
  const SkewIndices *bounds = &fit->clocks[index].bounds;
  guint32 n = 0;

  for (guint32 i = 0; i < bounds->len; i++) {
    const SkewBound *bound = &fit->bounds.at[bounds->at[i]];
    n += !bound->set_aside &&
         skew_fit_count_steps(fit, bound->from == index ? bound->cause : bound->effect) ==
             n_steps_passed;
  }
  return n;
}

static double
get_size_with_rest(const SkewFit *fit, const SkewFitClock *clock, guint32 position)
{
  const SkewStep *step = &clock->steps.at[position];
  return (double)step->size * fit->tick + step->rest - (position ? step[-1].rest : 0);
}

/* On a pared fit. */
static gboolean
is_needless(const SkewFit *fit, guint32 index, guint32 position)
{
  if (fit->clocks[index].steps.at[position].size < 0 &&
      skew_fit_get_visibility(fit, index, position) >= 0.5)
    return FALSE;
  return fabs(get_size_with_rest(fit, &fit->clocks[index], position)) < MIN_STEP_NS ||
         MIN(count_bounds(fit, index, position), count_bounds(fit, index, position + 1)) <
             MIN_BOUNDS_ON_A_SIDE;
}

gboolean
skew_fit_remove_needless_steps(SkewFit *fit)
{
  SkewNumbers rests = {0};
  gboolean removed = FALSE;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    for (guint32 j = 0; j < fit->clocks[i].steps.len; j++)
      skew_vector_push(&rests, fit->clocks[i].steps.at[j].rest);
  if (!rests.len)
    return FALSE;

  skew_fit_solve(fit, SKEW_AIM_PARE);
  for (guint32 i = 0, n = 0; i < fit->n_clocks; i++) {
    SkewFitClock *clock = &fit->clocks[i];
    guint32 needless = SKEW_NONE;
    /* One at a time, as two neighbours may each be needless only for the other's sake. */
    for (guint32 j = 0; j < clock->steps.len; j++)
      if (is_needless(fit, i, j) &&
          (needless == SKEW_NONE ||
           ABS(clock->steps.at[j].size) < ABS(clock->steps.at[needless].size)))
        needless = j;
    for (guint32 j = 0; j < clock->steps.len; j++)
      clock->steps.at[j].rest = rests.at[n++];
    if (needless != SKEW_NONE)
      skew_fit_remove_step(fit, i, needless);
    removed |= needless != SKEW_NONE;
  }
  g_free(rests.at);
  if (!removed)
    skew_fit_solve(fit, SKEW_AIM_CENTRE);
  return removed;
}
