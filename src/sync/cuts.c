#include "sync/cuts.h"

#include "sync/evidence.h"

#include <math.h>
#include <string.h>

/* The costs are natural logarithms of how unlikely a place is. */
#define MISFIT_COST 60 /* of an interval that lacks the whole length of the step */
#define VISIBLE_GAIN 1000
#define VIOLATION_COST 8
#define MAX_PLACES 256
#define MAX_INSTANTS 256

/* An interval in which a location's cut may lie. */
typedef struct {
  guint32 cut;
  double earliest, latest; /* the instants that suit it */
  double cost;
} Place;

typedef SKEW_VECTOR(Place) Places;

/* What it costs for an event to lie before the step rather than after it. */
typedef struct {
  guint32 event;
  double cost;
} Vote;

typedef SKEW_VECTOR(Vote) Votes;

/* A step that is not in the timing, and its neighbours, which are. */
typedef struct {
  const SkewFit *fit;
  const SkewFitClock *clock;
  SkewStep *step;
  const SkewStep *previous, *next;
  Votes *votes; /* [the clock's locations], or NULL */
} Search;

static void
shift_events(SkewFit *fit, const SkewFitClock *clock, const SkewStep *step, gint64 ticks)
{
  fit->is_sifted = FALSE;
  for (guint32 i = 0; i < clock->locations.len && ticks; i++) {
    gint64 *times = fit->timing->times[clock->locations.at[i]];
    for (guint32 event = step->cuts[i]; event < fit->timing->n_events[clock->locations.at[i]];
         event++)
      times[event] = skew_clamp_time((__int128)times[event] + ticks);
  }
}

static double
get_size(const SkewFit *fit, const SkewStep *step)
{
  return (double)step->size * fit->tick;
}

static double
get_misfit(const Place *place, double instant, double size)
{
  return (fmax(place->earliest - instant, 0) + fmax(instant - place->latest, 0)) /
         fmax(fabs(size), 1);
}

static int
compare_votes(const void *a, const void *b)
{
  const Vote *first = a, *second = b;
  return first->event != second->event ? SKEW_COMPARE(first->event, second->event)
                                       : SKEW_COMPARE(first->cost, second->cost);
}

static int
compare_places(const void *a, const void *b)
{
  const Place *first = a, *second = b;
  return first->cost != second->cost ? SKEW_COMPARE(first->cost, second->cost)
                                     : SKEW_COMPARE(first->cut, second->cut);
}

/* Of the interval alone. Among equals, a long one is likelier to be hit, and so is one near the
 * guess. */
static double
get_own_cost(const Search *search, const Place *place)
{
  double size = get_size(search->fit, search->step), length = place->latest - place->earliest;
  double distance =
      fmax(place->earliest - search->step->instant, search->step->instant - place->latest);
  double cost = fmax(distance, 0) / search->step->reach;

  if (isinf(length))
    return cost + fabs(search->step->instant - (place->cut ? place->earliest : place->latest)) /
                      (fabs(size) + search->step->reach);
  if (size < 0 && length < -size)
    cost -= VISIBLE_GAIN * fmin(1 + length / size, 1);
  return cost - 0.1 * log1p(fmax(length, 0) / (fabs(size) + 1));
}

/* The likeliest first. There is always one. */
static Places
list_places(const Search *search, guint32 index)
{
  const SkewFit *fit = search->fit;
  guint32 location = search->clock->locations.at[index], n_events = fit->timing->n_events[location],
          n_votes = 0;
  guint32 first = search->previous ? search->previous->cuts[index] : 0,
          last = search->next ? search->next->cuts[index] : n_events;
  Votes *votes = search->votes ? &search->votes[index] : &(Votes){0};
  double size = get_size(fit, search->step), voted = 0, least = INFINITY;
  Places places = {0};

  skew_vector_sort(votes, compare_votes);
  for (guint32 cut = first; cut <= last; cut++) {
    Place place = {cut,
                   cut ? skew_fit_get_own_time(fit, (SkewEventRef){location, cut - 1}) : -INFINITY,
                   cut < n_events ? skew_fit_get_own_time(fit, (SkewEventRef){location, cut}) - size
                                  : INFINITY};
    for (; n_votes < votes->len && votes->at[n_votes].event < cut; n_votes++)
      voted += votes->at[n_votes].cost;

    double squeeze = MISFIT_COST * fmax(place.earliest - place.latest, 0) / fmax(fabs(size), 1);
    if (voted + squeeze - (size < 0 ? VISIBLE_GAIN : 0) > least + MISFIT_COST)
      continue;
    place.cost = voted + squeeze + (n_events ? get_own_cost(search, &place) : 0);
    place.latest = fmax(place.latest, place.earliest);
    least = fmin(least, place.cost);
    if (place.cost <= least + MISFIT_COST)
      skew_vector_push(&places, place);
    if (places.len == 16 * MAX_PLACES) {
      skew_vector_sort(&places, compare_places);
      places.len = MAX_PLACES;
    }
  }
  skew_vector_sort(&places, compare_places);
  places.len = MIN(places.len, MAX_PLACES);
  return places;
}

static const Place *
choose_place(const Places *places, double instant, double size, double *cost)
{
  const Place *best = places->at;

  *cost = INFINITY;
  for (guint32 i = 0; i < places->len && places->at[i].cost < *cost; i++) {
    double total = places->at[i].cost + MISFIT_COST * get_misfit(&places->at[i], instant, size);
    if (total < *cost) {
      *cost = total;
      best = &places->at[i];
    }
  }
  return best;
}

/* All locations of a clock step at one instant, which starts an interval of one of them. */
static double
choose_instant(const Search *search, const Places *places)
{
  guint32 n = search->clock->locations.len, n_tried = 0;
  double size = get_size(search->fit, search->step), best = search->step->instant, least = INFINITY;

  for (guint32 rank = 0; rank < MAX_PLACES && n_tried < MAX_INSTANTS; rank++) {
    for (guint32 i = 0; i < n && n_tried < MAX_INSTANTS; i++) {
      if (rank >= places[i].len || !places[i].at[rank].cut)
        continue;
      double instant = places[i].at[rank].earliest, total = 0, cost;
      for (guint32 j = 0; j < n; j++) {
        choose_place(&places[j], instant, size, &cost);
        total += cost;
      }
      n_tried++;
      if (total < least) {
        least = total;
        best = instant;
      }
    }
  }
  return best;
}

/* Sets the step's instant and cuts, and returns its worst misfit. */
static double
place_step(const Search *search)
{
  guint32 n = search->clock->locations.len;
  g_autofree Places *places = g_new0(Places, n);
  SkewStep *step = search->step;
  double size = get_size(search->fit, step), worst = 0, earliest = -INFINITY, latest = INFINITY,
         cost;

  for (guint32 i = 0; i < n; i++)
    places[i] = list_places(search, i);
  double instant = choose_instant(search, places);

  for (guint32 i = 0; i < n; i++) {
    Place place = *choose_place(&places[i], instant, size, &cost);
    guint32 location = search->clock->locations.at[i];
    if (place.cut < search->fit->timing->n_events[location])
      place.latest = skew_fit_get_own_time(search->fit, (SkewEventRef){location, place.cut}) - size;
    step->cuts[i] = place.cut;
    worst = fmax(worst, get_misfit(&place, instant, size));
    earliest = fmax(earliest, place.earliest);
    latest = fmin(latest, place.latest);
    g_free(places[i].at);
  }
  step->instant =
      isfinite(latest - earliest) && latest > earliest ? (earliest + latest) / 2 : instant;
  return worst;
}

/* Returns the position that the new step takes among the clock's. */
static guint32
place_new_step(const SkewFit *fit, const SkewFitClock *clock, SkewStep *step, double *misfit)
{
  guint32 position = 0;

  while (position < clock->steps.len && clock->steps.at[position].instant < step->instant)
    position++;
  step->cuts = g_new0(guint32, clock->locations.len);
  *misfit = place_step(&(Search){fit, clock, step, position ? &clock->steps.at[position - 1] : NULL,
                                 position < clock->steps.len ? &clock->steps.at[position] : NULL});
  return position;
}

double
skew_fit_rate_step(const SkewFit *fit, guint32 clock, double instant, double reach, double size)
{
  SkewStep step = {instant, reach, skew_fit_to_ticks(fit, size)};
  double misfit;

  place_new_step(fit, &fit->clocks[clock], &step, &misfit);
  g_free(step.cuts);
  return misfit;
}

void
skew_fit_add_step(SkewFit *fit, guint32 index, double instant, double reach, double size)
{
  SkewFitClock *clock = &fit->clocks[index];
  SkewStep step = {instant, reach, skew_fit_to_ticks(fit, size)};
  double misfit;
  guint32 position = place_new_step(fit, clock, &step, &misfit);

  step.reach += fmin(fabs(step.instant - instant), reach);
  shift_events(fit, clock, &step, -step.size);
  skew_vector_push(&clock->steps, step);
  for (guint32 i = clock->steps.len - 1; i > position; i--) {
    clock->steps.at[i] = clock->steps.at[i - 1];
    clock->steps.at[i].instant -= size;
  }
  clock->steps.at[position] = step;
  skew_fit_measure_span(fit, clock);
}

void
skew_fit_remove_step(SkewFit *fit, guint32 index, guint32 position)
{
  SkewFitClock *clock = &fit->clocks[index];
  SkewStep step = clock->steps.at[position];

  shift_events(fit, clock, &step, step.size);
  for (guint32 i = position + 1; i < clock->steps.len; i++) {
    clock->steps.at[i - 1] = clock->steps.at[i];
    clock->steps.at[i - 1].instant += get_size(fit, &step);
  }
  for (guint32 i = 0; i < clock->steps.len; i++)
    clock->steps.at[i].rest = 0;
  clock->steps.len--;
  g_free(step.cuts);
  skew_fit_measure_span(fit, clock);
}

static gboolean
runs_through(const SkewFit *fit, const SkewStep *step, guint32 location)
{
  guint32 cut = step->cuts[fit->place_of[location]];
  return cut > 0 && cut < fit->timing->n_events[location];
}

static gboolean
shows_on(const SkewFit *fit, const SkewStep *step, guint32 location)
{
  const gint64 *recorded = fit->trace->original->times[location];
  guint32 cut = step->cuts[fit->place_of[location]];
  return runs_through(fit, step, location) && recorded[cut] < recorded[cut - 1];
}

double
skew_fit_get_visibility(const SkewFit *fit, guint32 index, guint32 position)
{
  const SkewFitClock *clock = &fit->clocks[index];
  guint32 n_through = 0, n_showing = 0;

  for (guint32 i = 0; i < clock->locations.len; i++) {
    n_through += runs_through(fit, &clock->steps.at[position], clock->locations.at[i]);
    n_showing += shows_on(fit, &clock->steps.at[position], clock->locations.at[i]);
  }
  return (double)n_showing / MAX(n_through, 1);
}

void
skew_fit_fold_rests(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    SkewFitClock *clock = &fit->clocks[i];
    double folded = 0;
    for (guint32 j = 0; j < clock->steps.len; j++) {
      SkewStep *step = &clock->steps.at[j];
      gint64 more = skew_fit_to_ticks(fit, step->rest - folded);
      step->instant -= folded;
      shift_events(fit, clock, step, -more);
      step->size = (gint64)CLAMP((__int128)step->size + more, -SKEW_TIME_MAX, SKEW_TIME_MAX);
      step->rest = 0;
      folded += (double)more * fit->tick;
    }
    skew_fit_measure_span(fit, clock);
  }
}

void
skew_fit_drop_rests(SkewFit *fit)
{
  for (guint32 i = 0; i < fit->n_clocks; i++)
    for (guint32 j = 0; j < fit->clocks[i].steps.len; j++)
      fit->clocks[i].steps.at[j].rest = 0;
}

typedef struct {
  const SkewFit *fit;
  Votes **votes;        /* [clock][step and location] */
  SkewIndexMap edges;   /* by their clocks */
  double *usual_delays; /* [edge], of its fast messages */
} Ballot;

/* A violation is worse than any delay, and a delay is the odder the further it is from the usual
 * one. */
static double
get_delay_cost(double delay, double usual, double size)
{
  double blur = 1000 + fabs(size) / 64;
  return delay < -blur ? log(fabs(size) / blur + 1) + VIOLATION_COST
                       : fabs(log((fmax(delay, 0) + blur) / (usual + blur)));
}

/* `sign` is that of the event's time in the delay. */
static void
cast_votes(const Ballot *ballot, SkewEventRef event, SkewEventRef other, double sign, double usual)
{
  const SkewFit *fit = ballot->fit;
  const SkewFitClock *clock = skew_fit_get_clock(fit, event);
  if (!clock->steps.len)
    return;

  guint32 n_passed = skew_fit_count_steps(fit, event);
  double delay =
      sign * (skew_fit_get_aligned_time(fit, event) - skew_fit_get_aligned_time(fit, other));
  for (guint32 i = n_passed ? n_passed - 1 : 0; i < MIN(n_passed + 1, clock->steps.len); i++) {
    const SkewStep *step = &clock->steps.at[i];
    double size = get_size(fit, step), if_before = i < n_passed ? delay + sign * size : delay;
    /* The other end may move too, unless its cut is plain to see. */
    if (skew_fit_get_clock(fit, other) == clock && !shows_on(fit, step, other.location))
      continue;
    if (fabs(skew_fit_get_own_time(fit, event) - step->instant) <= 2 * step->reach + fabs(size))
      skew_vector_push(
          &ballot->votes[fit->clock_of[event.location]]
                        [i * clock->locations.len + fit->place_of[event.location]],
          (Vote){event.event, get_delay_cost(if_before, usual, size) -
                                  get_delay_cost(if_before - sign * size, usual, size)});
  }
}

static void
cast_both_votes(SkewEventRef cause, SkewEventRef effect, gboolean is_message, gpointer data)
{
  const Ballot *ballot = data;
  guint32 from = ballot->fit->clock_of[cause.location], to = ballot->fit->clock_of[effect.location];
  if (!ballot->fit->clocks[from].steps.len && !ballot->fit->clocks[to].steps.len)
    return;

  guint32 edge = is_message ? skew_index_map_get(&ballot->edges, from, to) : SKEW_NONE;
  double usual = edge == SKEW_NONE ? 0 : ballot->usual_delays[edge];
  cast_votes(ballot, cause, effect, -1, usual);
  cast_votes(ballot, effect, cause, 1, usual);
}

static void
collect_votes(const SkewFit *fit, Votes **votes)
{
  g_autofree double *usual_delays = g_new(double, fit->edges.len);
  Ballot ballot = {fit, votes, .usual_delays = usual_delays};
  SkewNumbers delays = {0};

  for (guint32 i = 0; i < fit->edges.len; i++) {
    const SkewEdge *edge = &fit->edges.at[i];
    delays.len = 0;
    for (guint32 j = edge->first; j < edge->end; j++)
      if (fit->bounds.at[j].is_message)
        skew_vector_push(&delays, fmax(fit->bounds.at[j].slack, 0));
    usual_delays[i] = skew_numbers_find_quantile(&delays, 0.4);
    *skew_index_map_insert(&ballot.edges, edge->from, edge->to) = i;
  }
  g_free(delays.at);
  skew_fit_visit_evidence(fit, cast_both_votes, &ballot);
  skew_index_map_clear(&ballot.edges);
}

static gboolean
move_step(SkewFit *fit, SkewFitClock *clock, guint32 position, Votes *votes)
{
  SkewStep *step = &clock->steps.at[position];
  gsize n_bytes = clock->locations.len * sizeof *step->cuts;
  g_autofree guint32 *cuts = g_memdup2(step->cuts, n_bytes);

  shift_events(fit, clock, step, step->size);
  place_step(&(Search){fit, clock, step, position ? step - 1 : NULL,
                       position + 1 < clock->steps.len ? step + 1 : NULL, votes});
  shift_events(fit, clock, step, -step->size);
  for (guint32 i = 0; i < clock->locations.len; i++)
    g_free(votes[i].at);
  return memcmp(cuts, step->cuts, n_bytes) != 0;
}

gboolean
skew_fit_move_steps(SkewFit *fit)
{
  g_autofree Votes **votes = g_new(Votes *, fit->n_clocks);
  gboolean moved = FALSE;

  for (guint32 i = 0; i < fit->n_clocks; i++)
    votes[i] = g_new0(Votes, (gsize)fit->clocks[i].steps.len * fit->clocks[i].locations.len);
  collect_votes(fit, votes);
  for (guint32 i = 0; i < fit->n_clocks; i++) {
    SkewFitClock *clock = &fit->clocks[i];
    for (guint32 j = 0; j < clock->steps.len; j++)
      moved |= move_step(fit, clock, j, votes[i] + (gsize)j * clock->locations.len);
    g_free(votes[i]);
  }
  return moved;
}
