#include "sync/fit/problem.h"

#include <string.h>

/* What it costs for an event to lie before a step rather than after it. */
typedef struct {
  guint32 location, event;
  double cost;
} Vote;

typedef SKEW_VECTOR(Vote) Votes;

SKEW_DEFINE_ORDER(compare_votes, Vote, SKEW_BY(location), SKEW_BY(event), SKEW_BY(cost))

/* Rebuilds a curve from its start, a step at a time. Its own times are recorded ones. */
typedef struct {
  const SkewProblem *problem;
  const SkewTiming *recorded;
  const SkewSubdomain *subdomain; /* each rank looks at its own locations, and all pool that */
  const SkewClockRows *clock;
  SkewCurve *old;
  SkewCurve curve;
  gint64 shift;
  /* The step at hand lies between these two lines. */
  SkewKnot lines[2];
  double rates[2], size;
  gint64 segment[2]; /* the positions at which they leave the curve */
  gint64 range[2];   /* that is searched */
  gint64 window[2];  /* that the rows leave */
  gint64 span[2];    /* the range as positions */
} Placer;

/* Where a row's end may lie: on either line, or on the curve as it is. */
enum {
  BEFORE,
  AFTER,
  AS_IT_IS,
  N_PLACES
};

static SkewKnot
unshift(SkewKnot knot)
{
  return (SkewKnot){skew_time_add(knot.position, -knot.shift), knot.aligned};
}

static SkewKnot
follow(const Placer *placer, int side, gint64 time)
{
  return skew_knot_extend(placer->lines[side], placer->rates[side], time);
}

static void
keep(Placer *placer, SkewKnot knot)
{
  skew_knots_append(&placer->curve.knots, (SkewKnot){skew_time_add(knot.position, placer->shift),
                                                     knot.aligned, placer->shift});
}

static guint32
get_last_cut(const Placer *placer, guint32 index)
{
  return placer->curve.steps.len ? skew_vector_last(&placer->curve.steps).first_events[index] : 0;
}

static guint32
count_events(const Placer *placer, guint32 location)
{
  return skew_subdomain_owns(placer->subdomain, location) ? placer->recorded->n_events[location]
                                                          : 0;
}

static gboolean
goes_back(const Placer *placer, guint32 location, guint32 event)
{
  const gint64 *times = placer->recorded->times[location];
  return event && event < count_events(placer, location) &&
         (double)(times[event - 1] - times[event]) > placer->problem->parameters->default_latency;
}

static void
weigh_places(const Placer *placer, const SkewRowEnd *end, double costs[N_PLACES])
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  const SkewRow *row = &placer->problem->rows.at[end->row];
  gint64 now = skew_knots_evaluate(&placer->old->knots, end->position).aligned;
  /* A line only continues its side of the curve, which need not be straight. */
  gboolean stays[N_PLACES] = {end->position <= placer->segment[0],
                              end->position >= placer->segment[1], TRUE};
  double sure = fmax(parameters->min_step, parameters->step_misfit * fabs(placer->size));

  for (int side = 0; side < N_PLACES; side++) {
    gint64 then = stays[side] ? now : follow(placer, side, row->seen.times[end->sign > 0]).aligned;
    double change = end->sign * (double)(then - now),
           violation = skew_row_get_violation(row, change) / sure,
           misfit = row->weight
                        ? (skew_row_get_residual(row, placer->problem) + change) / placer->size
                        : 0;
    costs[side] = parameters->violation_cost * CLAMP(violation, 0, 1) +
                  parameters->outlier_spreads * MIN(fabs(misfit), 1);
  }
}

/* The rows between two knots go over from the later line to the earlier, one by one. Returns what
 * the best cut costs more than the curve does. */
static double
find_window(Placer *placer, const SkewKnot *from, const SkewKnot *to)
{
  const SkewClockRows *clock = placer->clock;
  double indifferent = placer->problem->parameters->outlier_spreads / 2, places[N_PLACES], loss = 0;
  guint32 first = skew_row_ends_find_after(&clock->ends, from->position), best = 0,
          n = MAX(skew_row_ends_find_after(&clock->ends, to->position - 1), first) - first;
  g_autofree double *costs = g_new0(double, n + 1);

  for (guint32 i = 0; i < n; i++) {
    weigh_places(placer, &clock->ends.at[first + i], places);
    costs[i + 1] = costs[i] + places[BEFORE] - places[AFTER];
    loss += places[AFTER] - places[AS_IT_IS];
    best = costs[i + 1] < costs[best] ? i + 1 : best;
  }
  for (int side = 0; side < 2; side++) {
    guint32 cut = best;
    while (cut != (side ? n : 0) && costs[cut + 2 * side - 1] < costs[best] + indifferent)
      cut += 2 * side - 1;
    const SkewRowEnd *end = cut != (side ? n : 0) ? &clock->ends.at[first + cut + side - 1] : NULL;
    placer->range[side] = unshift(side ? *to : *from).position;
    placer->window[side] =
        end ? placer->problem->rows.at[end->row].seen.times[end->sign > 0] : placer->range[side];
  }
  placer->span[0] = from->position;
  placer->span[1] = to->position;
  return loss + costs[best];
}

/* A step forward lies in the longest interval without an event on any location. */
static void
cut_forward(const Placer *placer, guint32 *cuts)
{
  const SkewIndices *locations = &placer->old->locations;
  SKEW_VECTOR(gint64) stamps = {0};
  guint32 best = 0;

  for (guint32 i = 0; i < locations->len; i++) {
    const gint64 *times = placer->recorded->times[locations->at[i]];
    guint32 n = count_events(placer, locations->at[i]);
    for (cuts[i] = get_last_cut(placer, i); cuts[i] < n && times[cuts[i]] <= placer->window[1];
         cuts[i]++)
      if (times[cuts[i]] > placer->window[0])
        skew_vector_push(&stamps, times[cuts[i]]);
  }
  skew_exchange_gather(skew_subdomain_get_exchange(placer->subdomain), &stamps);
  skew_vector_push(&stamps, placer->window[0]);
  skew_vector_push(&stamps, placer->window[1]);
  skew_vector_sort(&stamps, skew_compare_int64s);
  for (guint32 i = 1; i + 1 < stamps.len; i++)
    best = stamps.at[i + 1] - stamps.at[i] > stamps.at[best + 1] - stamps.at[best] ? i : best;
  for (guint32 i = 0; i < locations->len; i++)
    while (cuts[i] > get_last_cut(placer, i) &&
           placer->recorded->times[locations->at[i]][cuts[i] - 1] > stamps.at[best])
      cuts[i]--;
  g_free(stamps.at);
}

/* Around a step back. A location that was cut in the wrong place has its rows that far away. */
static SkewRowEnds
get_nearby(const Placer *placer, const SkewRowEnds *ends)
{
  gint64 margin = skew_round(-2 * placer->size);
  guint32 first = skew_row_ends_find_after(ends, skew_time_add(placer->span[0], -margin)),
          end = skew_row_ends_find_after(ends, skew_time_add(placer->span[1], margin));

  return (SkewRowEnds){ends->at + first, end - first};
}

static void
add_outer_votes(const Placer *placer, Votes *votes)
{
  SkewRowEnds ends = get_nearby(placer, &placer->clock->ends);
  double places[N_PLACES];

  SKEW_FOR_EACH (end, &ends) {
    SkewEventRef own = placer->problem->rows.at[end->row].seen.events[end->sign > 0];
    weigh_places(placer, end, places);
    skew_vector_push(votes, (Vote){own.location, own.event, places[BEFORE] - places[AFTER]});
  }
}

/* Adds those of the clock's own messages, whose other ends lie as `cuts` say. */
static void
add_inner_votes(const Placer *placer, const guint32 *cuts, Votes *votes)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  SkewRowEnds ends = get_nearby(placer, &placer->clock->inner_ends);

  SKEW_FOR_EACH (end, &ends) {
    const SkewObservation *seen = &placer->problem->rows.at[end->row].seen;
    int sign = end->sign;
    SkewEventRef own = seen->events[sign > 0], other = seen->events[sign < 0];
    int other_side = other.event >= cuts[placer->problem->curves->index_of[other.location]];
    double cost = 0;
    for (int side = 0; side < 2; side++) {
      double share = skew_observation_get_delay(seen) / -placer->size + sign * (side - other_side);
      cost += (1 - 2 * side) * parameters->violation_cost *
              CLAMP(-share / parameters->step_misfit, 0, 1);
    }
    if (own.location != other.location)
      skew_vector_push(votes, (Vote){own.location, own.event, cost});
  }
}

/* After a step back the stamps overlap, so each location decides: by its own stamps going back, by
 * its votes, and by the instant at which the clock was set. */
static guint32
cut_location(const Placer *placer, guint32 index, const Votes *votes, gint64 instant)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  double voted = 0, least = INFINITY;
  guint32 location = placer->old->locations.at[index], first = get_last_cut(placer, index),
          n = count_events(placer, location), cut = first,
          next = SKEW_BISECT(k, 0, votes->len, votes->at[k].location < location);
  const gint64 *times = placer->recorded->times[location];

  for (guint32 event = first; n && event <= n; event++) {
    gboolean is_visible = event > first && goes_back(placer, location, event);
    for (;
         next < votes->len && votes->at[next].location == location && votes->at[next].event < event;
         next++)
      voted += votes->at[next].cost;
    if (event < n && (double)(times[event] - placer->range[0]) < 2 * placer->size)
      continue;
    gint64 earliest = event ? follow(placer, 0, times[event - 1]).aligned : instant,
           latest = event < n ? follow(placer, 1, times[event]).aligned : instant;
    double misfit = fmax((double)(earliest - instant), 0) + fmax((double)(instant - latest), 0);
    misfit -= parameters->instant_doubt *
              fmin(misfit, fabs((double)(placer->lines[1].aligned - instant)));
    double cost =
        voted + parameters->violation_cost *
                    (misfit / -placer->size - parameters->setback_violations * is_visible);
    /* The cut lengthens an interval, and a pause is likelier to be long than work is. A location
     * that lies wholly on one side is likelier to be near the step than far from it. */
    cost += event && event < n
                ? log1p(-placer->size / fmax((double)(times[event] - times[event - 1]), 1))
                : log1p(fmax((double)(latest - earliest), 0) /
                        fmax(fabs((double)(times[n - 1] - times[0])), 1));
    cut = cost < least ? event : cut;
    least = MIN(least, cost);
    if (is_visible || (event < n && (double)(placer->range[1] - times[event]) < 2 * placer->size))
      break;
  }
  return cut;
}

/* The locations first decide alone, and then mend the messages among them. They take turns by the
 * bits of their indices, so that any two also move apart, on any number of ranks. Returns whether
 * the stamps of any show the step. */
static gboolean
cut_back(const Placer *placer, gint64 instant, guint32 *cuts)
{
  const SkewIndices *locations = &placer->old->locations;
  SkewExchange *exchange = skew_subdomain_get_exchange(placer->subdomain);
  guint32 n_bits = g_bit_storage(locations->len - 1),
          n_sweeps = placer->clock->inner_ends.len ? 2 * n_bits + 2 : 0;
  gboolean is_shown = FALSE;
  Votes outer = {0};

  add_outer_votes(placer, &outer);
  for (guint32 sweep = 0; sweep <= n_sweeps; sweep++) {
    Votes votes = {0};
    SKEW_FOR_EACH (vote, &outer)
      skew_vector_push(&votes, *vote);
    if (sweep)
      add_inner_votes(placer, cuts, &votes);
    skew_vector_sort(&votes, compare_votes);
    for (guint32 i = 0; i < locations->len; i++)
      if (!sweep || (i >> (sweep - 1) / 2 % n_bits & 1) == sweep % 2)
        cuts[i] = cut_location(placer, i, &votes, instant);
    skew_exchange_reduce_indices(exchange, cuts, locations->len, SKEW_REDUCE_MAX);
    g_free(votes.at);
  }
  g_free(outer.at);
  for (guint32 i = 0; i < locations->len; i++)
    is_shown |= cuts[i] > get_last_cut(placer, i) && goes_back(placer, locations->at[i], cuts[i]);
  return skew_exchange_any(exchange, is_shown);
}

/* Adds the step at hand, or a slew if the evidence leaves the time for one. */
static void
place(Placer *placer, gint64 instant)
{
  const SkewIndices *locations = &placer->old->locations;
  g_autofree guint32 *cuts = g_new0(guint32, locations->len + 1);
  gint64 last = G_MININT64, next = G_MAXINT64;
  SkewKnots *knots = &placer->curve.knots;

  gboolean is_shown = placer->size < 0 && cut_back(placer, instant, cuts);
  /* A small step back that no stamp shows is too weak a reason to reorder a host's locations. */
  if (!is_shown && placer->size > -placer->problem->parameters->max_latency)
    cut_forward(placer, cuts);
  for (guint32 i = 0; i < locations->len; i++) {
    const gint64 *times = placer->recorded->times[locations->at[i]];
    guint32 n = count_events(placer, locations->at[i]);
    last = n && cuts[i] > get_last_cut(placer, i) ? MAX(last, times[cuts[i] - 1]) : last;
    next = cuts[i] < n ? MIN(next, times[cuts[i]]) : next;
  }
  SkewExchange *exchange = skew_subdomain_get_exchange(placer->subdomain);
  skew_exchange_reduce_indices(exchange, cuts, locations->len, SKEW_REDUCE_MAX);
  last = skew_exchange_max(exchange, last);
  next = -skew_exchange_max(exchange, -next);
  if (last == G_MININT64 || next == G_MAXINT64)
    return;
  SkewKnot ramp[] = {follow(placer, 0, placer->window[0]), follow(placer, 1, placer->window[1])},
           from = ramp[0], to = ramp[1];
  gboolean is_step = is_shown || ((placer->size < 0 || (double)(next - last) > placer->size / 2) &&
                                  skew_clock_may_step(placer->clock, placer->problem, ramp + 1));
  from = is_step ? follow(placer, 0, last) : from;
  while (knots->len && unshift(skew_vector_last(knots)).position >= from.position &&
         !skew_curve_find_step(&placer->curve, &skew_vector_last(knots)))
    knots->len--;
  keep(placer, from);
  gint64 earliest = skew_time_add(MIN(placer->window[0], last), placer->shift);
  /* Even the least shift marks the segment, which then stays as it is. */
  if (is_step && placer->size < 0)
    placer->shift = skew_time_add(placer->shift, MAX(last - next, 0) + 1);
  keep(placer, is_step ? follow(placer, 1, next) : to);
  if (is_step && !skew_curve_find_step(&placer->curve, &skew_vector_last(knots)))
    skew_vector_push(&placer->curve.steps,
                     (SkewStep){skew_vector_last(knots).position, placer->shift, earliest,
                                skew_time_add(MAX(placer->window[1], next), placer->shift),
                                is_shown, g_steal_pointer(&cuts)});
}

static void
place_segment(Placer *placer, guint32 first)
{
  const SkewProblem *problem = placer->problem;
  const SkewKnots *knots = &placer->old->knots;
  const SkewKnot *from = &knots->at[first], *to = from + 1;

  /* A steep segment just before a step back, which was no step itself, is part of this one. */
  from -= first && to->shift != from->shift && skew_clock_may_step(placer->clock, problem, from) &&
          from[-1].shift == from->shift &&
          !skew_curve_find_step(&placer->curve, &skew_vector_last(&placer->curve.knots));
  for (guint32 side = 0; side < 2; side++) {
    placer->lines[side] = unshift(side ? *to : *from);
    placer->segment[side] = (side ? to : from)->position;
    placer->rates[side] = skew_problem_get_outer_rate(problem, placer->clock - problem->clocks,
                                                      (side ? to : from - 1) - knots->at);
  }
  placer->size = skew_knot_get_gain(placer->lines, placer->lines + 1) -
                 placer->rates[0] * (double)(to->aligned - from->aligned);
  if (fabs(placer->size) < problem->parameters->min_step)
    return;
  const SkewKnot *start = from -
                          (from > knots->at && !skew_clock_may_step(placer->clock, problem, from)),
                 *end = to + (first + 2 < knots->len &&
                              !skew_clock_may_step(placer->clock, problem, to + 1));
  if (find_window(placer, start, end) > problem->parameters->step_cost && from->shift == to->shift)
    return;
  for (int side = 0; side < 2 && from->shift == to->shift; side++)
    placer->lines[side] = follow(placer, side, placer->window[side]);
  place(placer, placer->lines[0].aligned / 2 + placer->lines[1].aligned / 2);
}

/* Returns whether the steps differ from the old ones. */
static gboolean
finish(Placer *placer)
{
  SkewCurve *curve = placer->old;
  gboolean differ = curve->steps.len != placer->curve.steps.len;

  for (guint32 i = 0; i < curve->steps.len && !differ; i++)
    differ = memcmp(curve->steps.at[i].first_events, placer->curve.steps.at[i].first_events,
                    curve->locations.len * sizeof(guint32)) != 0;
  skew_curve_clear(curve);
  curve->knots = placer->curve.knots;
  curve->steps = placer->curve.steps;
  return differ;
}

/* A curve that darts off and back within a few rows has followed another clock's step. Once that is
 * placed, the dart will be pruned, but no longer if it has become two steps. */
static gboolean
darts(const Placer *placer, const SkewKnot *to)
{
  const SkewFitParameters *parameters = placer->problem->parameters;
  const SkewKnots *knots = &placer->old->knots;
  double gain = skew_knot_get_gain(to - 1, to);
  int most = (int)parameters->spike_knots - 1;

  for (const SkewKnot *from = to - MIN(most, to - knots->at); from < to; from++)
    for (const SkewKnot *end = to; end <= MIN(from + most, &skew_vector_last(knots)); end++)
      if (from->shift == end->shift &&
          fabs(skew_knot_get_gain(from, end)) < parameters->step_misfit * fabs(gain) &&
          skew_row_ends_find_after(&placer->clock->ends, end->position) -
                  skew_row_ends_find_after(&placer->clock->ends, from->position) <
              parameters->part_rows)
        return TRUE;
  return FALSE;
}

/* A fit may take a part of a step back in the segment before it. */
static gboolean
leads_to_setback(const Placer *placer, const SkewKnot *to)
{
  return to < &skew_vector_last(&placer->old->knots) && to[1].shift != to->shift &&
         to[-1].shift == to->shift && skew_knot_get_gain(to - 1, to) < 0;
}

gboolean
skew_problem_place_steps(SkewProblem *problem, const SkewTrace *trace)
{
  gboolean have_changed = FALSE, has_any = FALSE;

  for (guint32 clock = 0; clock < problem->curves->n_clocks; clock++) {
    Placer placer = {problem, trace->original, trace->subdomain, &problem->clocks[clock],
                     &problem->curves->at[clock]};
    SKEW_FOR_EACH (knot, &placer.old->knots) {
      gboolean steps =
          knot > placer.old->knots.at && skew_clock_may_step(placer.clock, problem, knot);
      if (steps && !leads_to_setback(&placer, knot) && !darts(&placer, knot))
        place_segment(&placer, knot - placer.old->knots.at - 1);
      keep(&placer, unshift(*knot));
      has_any |= steps;
    }
    have_changed |= finish(&placer);
  }
  if (has_any || have_changed)
    skew_problem_locate_rows(problem);
  return have_changed;
}

/* Where the stamps of one of a clock's locations go back. */
typedef struct {
  guint32 index, event;
  gint64 times[2];
} Setback;

typedef SKEW_VECTOR(Setback) Setbacks;

/* Those of each location lie together and in order. */
static Setbacks
list_setbacks(const Placer *placer)
{
  Setbacks setbacks = {0};

  for (guint32 i = 0; i < placer->old->locations.len; i++) {
    guint32 location = placer->old->locations.at[i],
            n = (guint32)fmin(placer->recorded->summaries[location].n_steps_back,
                              placer->problem->parameters->max_setbacks) +
                setbacks.len;
    const gint64 *times = placer->recorded->times[location];
    for (guint32 event = 1; setbacks.len < n && event < count_events(placer, location); event++)
      if (goes_back(placer, location, event))
        skew_vector_push(&setbacks, (Setback){i, event, {times[event - 1], times[event]}});
  }
  skew_exchange_gather(skew_subdomain_get_exchange(placer->subdomain), &setbacks);
  return setbacks;
}

static double
get_distance(const Setback *a, const Setback *b)
{
  return fabs((double)(a->times[0] - b->times[0])) + fabs((double)(a->times[1] - b->times[1]));
}

/* Of the locations' next setbacks, the deepest that overlaps the earliest. A location shows a step
 * only if it is busy then. So if that one is more like a later setback of another location, it has
 * to wait for those before that. */
static const Setback *
find_setback(const Placer *placer, const Setbacks *setbacks, const Setback *postponed)
{
  const Setback *found = NULL, *next = NULL;

  SKEW_FOR_EACH (at, setbacks) {
    if (at->event <= get_last_cut(placer, at->index))
      continue;
    next = next && next->index == at->index ? next : at;
    gboolean counts =
        postponed ? get_distance(at, postponed) < get_distance(next, postponed) : at == next;
    const gint64 *times = next->times;
    if (counts &&
        (!found || times[0] < found->times[1] ||
         (times[1] < found->times[0] && times[0] - times[1] > found->times[0] - found->times[1])))
      found = next;
  }
  return found ? found : postponed;
}

void
skew_problem_add_setbacks(SkewProblem *problem, const SkewTrace *trace)
{
  for (guint32 clock = 0; clock < problem->curves->n_clocks; clock++) {
    Placer placer = {problem, trace->original, trace->subdomain, &(SkewClockRows){.rate = 0},
                     &problem->curves->at[clock]};
    Setbacks setbacks = list_setbacks(&placer);
    for (guint32 n = 0; n == placer.curve.steps.len && n < problem->parameters->max_setbacks; n++) {
      const Setback *deepest = find_setback(&placer, &setbacks, NULL);
      if (!deepest)
        break;
      const gint64 *times = find_setback(&placer, &setbacks, deepest)->times;
      /* Until the fit knows better, the interval that held the step took no time. */
      placer.lines[0] =
          n ? unshift(skew_vector_last(&placer.curve.knots)) : placer.old->knots.at[0];
      placer.lines[1] = (SkewKnot){times[1], follow(&placer, 0, times[0]).aligned};
      placer.size = (double)(times[1] - times[0]);
      memcpy(placer.range, times, sizeof placer.range);
      memcpy(placer.window, times, sizeof placer.window);
      place(&placer, placer.lines[1].aligned);
    }
    g_free(setbacks.at);
    if (placer.curve.knots.len)
      finish(&placer);
  }
}
