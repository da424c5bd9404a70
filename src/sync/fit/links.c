#include "sync/fit/problem.h"

#include "base/index-map.h"

/* Whether the middle one lies on the line through the others, far more closely than a program's
 * work would put it. Those that are sent at even intervals show nothing. */
static gboolean
are_in_line(const SkewFitParameters *parameters, SkewRow *const rows[3])
{
  const gint64 *a = rows[0]->seen.times, *b = rows[1]->seen.times, *c = rows[2]->seen.times;
  double length = (double)(c[0] - a[0]), share = (double)(b[0] - a[0]) / length,
         uneven = fabs(share - 0.5);

  return uneven < parameters->max_uneven &&
         fabs((double)(b[1] - a[1]) - share * (double)(c[1] - a[1])) <
             fmin(parameters->min_work_jitter, uneven * parameters->uneven_jitter) * length;
}

/* On a link where no receiver is seen to wait, all rows count as tight if the receiver would start
 * long after the sender has ended. And where the delays may be the clocks' error, a receiver polls
 * if many lie on a line. It may poll for one sender and be late for the next, so the messages
 * between two locations are compared among themselves. */
static void
find_prompt_rows(const SkewProblem *problem, const SkewLink *link, double fastest)
{
  const SkewFitParameters *parameters = problem->parameters;
  double n_prompt = 0;
  gboolean may_poll = link->latency_class < SKEW_CLASS_COLLECTIVE &&
                      fastest < parameters->min_wait + parameters->credible_violations *
                                                           problem->evidence.worst_violation;
  typedef struct {
    SkewRow *last[3];
    double n_rows, n_prompt;
  } Pair;
  g_autofree Pair *pairs = g_new0(Pair, link->rows.len);
  g_auto(SkewIndexMap) indices = {0};

  for (guint32 i = 0; i < link->rows.len; i++) {
    SkewRow *row = &link->rows.at[i];
    guint32 *index =
        skew_index_map_insert(&indices, row->seen.events[0].location, row->seen.events[1].location);
    *index = MIN(*index, i);
    Pair *pair = &pairs[*index];
    *pair = (Pair){{pair->last[1], pair->last[2], row}, pair->n_rows + 1, pair->n_prompt};
    if (!may_poll || !pair->last[0] || !are_in_line(parameters, pair->last))
      continue;
    for (int j = 0; j < 3; j++) {
      pair->n_prompt += !pair->last[j]->weight;
      n_prompt += !pair->last[j]->weight;
      pair->last[j]->weight = 1;
    }
  }
  gboolean polls =
      n_prompt >= fmax(link->rows.len * parameters->polling_share, parameters->min_sample);
  SKEW_FOR_EACH (row, &link->rows) {
    const Pair *pair = &pairs[skew_index_map_get(&indices, row->seen.events[0].location,
                                                 row->seen.events[1].location)];
    gboolean pair_polls =
        pair->n_prompt >= fmax(pair->n_rows * parameters->polling_share, parameters->min_sample);
    row->weight = row->seen.waited =
        link->outlasts_run || ((polls || pair_polls) && row->weight && !row->seen.is_held_up);
  }
}

/* The mean of the exponential distribution that has these two quantiles as far apart. */
static double
measure_spread(SkewNumbers *delays, double low, double high)
{
  double width = skew_numbers_find_least(delays, (guint32)(high * delays->len + 0.5));
  width -= skew_numbers_find_least(delays, (guint32)(low * delays->len));
  return fmax(width, 1) / log((1 - low) / (1 - high));
}

/* A call may have waited for its own transfer, or for the receiver of its send. It did wait for its
 * message if the delays are far more regular than the waits. Otherwise both vary with the work.
 * A link with enough other rows does without them. */
static gboolean
rejects_unsure_rows(const SkewFitParameters *parameters, const SkewLink *link)
{
  SkewNumbers changes = {0};
  double last = 0, n_unsure = 0;

  SKEW_FOR_EACH (row, &link->rows) {
    if (!row->weight || !row->seen.unsure_wait)
      continue;
    if (n_unsure++ && changes.len < parameters->max_sample)
      skew_vector_push(&changes, fabs(row->seen.unsure_wait - last));
    last = row->seen.unsure_wait;
  }
  double change = skew_numbers_take_quantile(&changes, 0.5, 0),
         noise = fmin(link->spread, parameters->scatter_jitters * link->jitter);
  return n_unsure > 0 && (!link->spread || link->n_tight - n_unsure >= 2 * parameters->min_sample ||
                          change < parameters->wait_scatters * noise);
}

/* The spread stays 0 if it has too few tight rows. */
static gboolean
measure_link(guint32 index, gpointer data, GError **error)
{
  const SkewProblem *problem = data;
  SkewLink *link = &problem->links.at[index];
  guint32 side = link->clocks[1] < link->clocks[0], n_waited = 0;
  const SkewCurve *curve = &problem->curves->at[link->clocks[side]],
                  *other = &problem->curves->at[link->clocks[!side]];
  const SkewFitParameters *parameters = problem->parameters;
  double quantile = parameters->quantile, few = parameters->min_sample, fastest = INFINITY;
  SkewNumbers delays = {0}, recorded = {0}, roughnesses = {0};
  const SkewRow *a = NULL, *b = NULL;

  link->least_recorded = link->least_lead = link->least_bytes = link->least_transfer = INFINITY;
  link->periods = link->n_tight = 0;
  SKEW_FOR_EACH (row, &link->rows) {
    n_waited += row->seen.waited;
    fastest = MIN(fastest, row->delay);
    link->has_calls |= row->seen.call != SKEW_NONE;
    /* That of a message may be a wait, which says nothing of the network. */
    link->least_lead =
        MIN(link->least_lead, link->latency_class < SKEW_CLASS_COLLECTIVE ? 0 : row->seen.lead);
    link->least_bytes = MIN(link->least_bytes, row->seen.bytes);
    link->least_transfer = MIN(link->least_transfer, row->seen.transfer);
  }
  double span = (double)MAX(curve->end - curve->start, other->end - other->start);
  link->outlasts_run |=
      problem->stage > SKEW_STAGE_RAW && fastest > parameters->certain_skew + span;
  if (!n_waited)
    find_prompt_rows(problem, link, fastest);
  guint32 stride = (guint32)(n_waited / parameters->max_sample) + 1;
  SKEW_FOR_EACH (row, &link->rows) {
    if (!row->weight)
      continue;
    double phase =
        (double)(row->positions[side] - curve->start) / (double)MAX(curve->end - curve->start, 1);
    link->periods |= G_GUINT64_CONSTANT(1) << (int)(63 * CLAMP(phase, 0, 1));
    link->least_recorded =
        MIN(link->least_recorded, skew_observation_get_delay(&row->seen) - row->seen.lead);
    if (link->n_tight++ % stride == 0 || delays.len < few) {
      skew_vector_push(&delays, row->delay - row->seen.lead);
      skew_vector_push(&recorded, skew_observation_get_delay(&row->seen) - row->seen.lead);
      if (a && a->sent < b->sent && b->sent < row->sent) {
        double share = (double)(b->sent - a->sent) / (double)(row->sent - a->sent);
        skew_vector_push(&roughnesses,
                         fabs(b->delay - b->seen.lead - (1 - share) * (a->delay - a->seen.lead) -
                              share * skew_vector_last(&delays)));
      }
    }
    a = b;
    b = row;
  }
  /* Few of the messages of a call are its last, so with under two rows for each period they leave
   * holes by chance. */
  for (guint32 i = 1; link->has_calls && link->n_tight && i * link->n_tight <= 2 * 64; i++)
    link->periods |= link->periods << 1 | link->periods >> 1;
  link->spread = delays.len && delays.len >= few
                     ? measure_spread(&delays, parameters->spread_low, parameters->spread_high)
                     : 0;
  /* Where most receivers sleep, only the very fastest show the network. */
  if (delays.len && delays.len * quantile > few)
    link->spread = fmin(link->spread, measure_spread(&delays, parameters->awake_share, quantile));
  link->jitter = skew_numbers_take_quantile(&roughnesses, 0.5, link->spread);
  link->usual_recorded = skew_numbers_take_quantile(&recorded, 0.5, 0);
  link->floor = skew_numbers_take_quantile(&delays, quantile, 0);
  if (!rejects_unsure_rows(parameters, link))
    return TRUE;
  SKEW_FOR_EACH (row, &link->rows)
    row->weight = row->seen.unsure_wait ? 0 : row->weight;
  return measure_link(index, data, error);
}

static double
get_half_round_trip(const SkewProblem *problem, const SkewLink *link)
{
  return fmax(link->floor + problem->links.at[link->reverse].floor, -link->least_lead) / 2;
}

/* From the round trips of a class; or else from messages that share a clock, or smaller ones. */
static void
expect_latency(SkewProblem *problem, SkewLatencyClass index, double least_jitter)
{
  const SkewFitParameters *parameters = problem->parameters;
  SkewClass *classes = problem->classes, *own = &classes[index];
  SkewNumbers halves = {0}, inner = {0}, scatters = {0}, jitters = {0}, recorded = {0};
  double transfer = INFINITY;

  SKEW_FOR_EACH (link, &problem->links) {
    const SkewLink *back = link->reverse == SKEW_NONE ? link : &problem->links.at[link->reverse];
    if (link->latency_class != index)
      continue;
    /* One that is far less regular than others shows the program's work, so its receivers only
     * seemed to wait. */
    double most = parameters->sharp_scatters * fmax(least_jitter, parameters->default_latency);
    link->shows_work = back == link && index < SKEW_CLASS_COLLECTIVE && !link->outlasts_run &&
                       link->n_tight >= parameters->many_tight_rows && link->jitter >= most;
    /* Only floors from the same times add up to what is free of the clocks. */
    link->has_round_trip = back != link && link->spread && back->spread &&
                           fmax(link->jitter, back->jitter) < most &&
                           2 * __builtin_popcountll(link->periods & back->periods) >
                               __builtin_popcountll(link->periods | back->periods);
    transfer = skew_link_is_inner(link) ? transfer : fmin(transfer, link->least_transfer);
    if (link->jitter && !link->spread && !skew_link_is_inner(link))
      skew_vector_push(&jitters, link->jitter);
    if (link->spread &&
        fmax(problem->evidence.worst_violation, link->least_recorded) < parameters->slow_latency)
      skew_vector_push(&recorded, link->least_recorded);
    /* On wrong curves, a message within a host may only seem to be the last of its call. */
    gboolean is_mistaken =
        link->has_calls &&
        link->floor > parameters->slow_latency + link->least_bytes * parameters->slowest_per_byte;
    if (link->has_round_trip)
      skew_vector_push(&halves, get_half_round_trip(problem, link));
    else if (skew_link_is_inner(link) && link->n_tight && !is_mistaken)
      skew_vector_push(&inner, fmax(link->floor, 0));
    else if (link->spread && problem->stage > (link->has_calls ? SKEW_STAGE_ROUGH : SKEW_STAGE_RAW))
      skew_vector_push(&scatters, fmin(link->spread, parameters->scatter_jitters * link->jitter));
  }
  double guess = index == SKEW_CLASS_LOCAL        ? parameters->default_latency
                 : index == SKEW_CLASS_REMOTE     ? classes[SKEW_CLASS_LOCAL].expected
                 : index == SKEW_CLASS_COLLECTIVE ? classes[SKEW_CLASS_REMOTE].latency
                                                  : classes[index - 1].latency,
         scatter = skew_numbers_take_quantile(&scatters, parameters->quantile, 0);
  if (index > SKEW_CLASS_REMOTE && skew_class_is_large(index))
    guess = fmax(guess, classes[index - SKEW_N_SIZE_CLASSES].expected);
  guess = isfinite(transfer) ? fmax(guess, transfer) : guess;
  guess = fmax(fmax(guess, parameters->min_latency), parameters->min_latency_scatters * scatter);
  /* Clocks that are hardly worse than a slow network may show that it is one. */
  guess = fmax(guess, fmin(skew_numbers_take_quantile(&recorded, 0.5, 0),
                           parameters->max_latency_scatters * scatter));
  own->jitter = skew_numbers_take_quantile(&jitters, 0.5, 0);
  own->is_measured = halves.len || inner.len || index >= SKEW_CLASS_EXIT;
  guess = skew_numbers_take_quantile(&inner, 0.5, index < SKEW_CLASS_EXIT ? guess : 0);
  own->expected = skew_numbers_take_quantile(&halves, 0.5, guess);
  own->latency = own->is_fitted ? own->latency : own->expected;
}

/* What a round trip takes beyond the usual belongs mostly to its more irregular direction. If that
 * is far more so, its receivers sleep, and hardly any of it is the network's. */
static double
share_round_trip(const SkewProblem *problem, const SkewLink *link)
{
  const SkewLink *back = &problem->links.at[link->reverse];
  double half = get_half_round_trip(problem, link),
         likeness = (fmin(link->jitter, back->jitter) + 1) / (fmax(link->jitter, back->jitter) + 1),
         most = fmax(half * likeness * problem->parameters->like_jitters,
                     problem->parameters->default_latency),
         excess = fmax(half - fmin(problem->classes[link->latency_class].expected, most), 0);
  return half + excess * (link->spread - back->spread) / (link->spread + back->spread);
}

void
skew_problem_measure_links(SkewProblem *problem)
{
  g_autofree SkewRow **last = g_new0(SkewRow *, problem->rows.len + 1);
  SkewNumbers jitters[SKEW_N_CLASSES] = {0};

  /* A call that completes several messages has waited only for the last to arrive. */
  SKEW_FOR_EACH (row, &problem->rows)
    if (row->seen.call != SKEW_NONE &&
        (!last[row->seen.call] || row->delay < last[row->seen.call]->delay))
      last[row->seen.call] = row;
  SKEW_FOR_EACH (row, &problem->rows) {
    row->is_excused = FALSE;
    row->weight = row->seen.waited && (row->seen.call == SKEW_NONE || last[row->seen.call] == row);
  }
  skew_problem_for_each(problem, problem->links.len, measure_link);
  SKEW_FOR_EACH (link, &problem->links)
    if (link->spread)
      skew_vector_push(&jitters[link->latency_class], link->jitter);
  for (SkewLatencyClass i = 0; i < SKEW_N_CLASSES; i++)
    expect_latency(problem, i,
                   skew_numbers_take_quantile(&jitters[i], problem->parameters->quantile / 2, 0));
  SKEW_FOR_EACH (link, &problem->links) {
    double deviation = link->has_own_latency ? link->latency - link->expected : 0;
    link->expected = link->has_round_trip ? share_round_trip(problem, link)
                                          : problem->classes[link->latency_class].latency;
    /* No route differs by so much. It has given way to a bound that a curve should have met. */
    gboolean is_credible = fabs(deviation) < problem->parameters->max_latency +
                                                 problem->parameters->sharp_scatters * link->jitter;
    link->latency = link->expected + is_credible * deviation;
  }
}
