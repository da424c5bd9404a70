#include "sync/fit/problem.h"

/* For the links with too few rows. A fit passes through a few rows, however much they scatter. */
static double
measure_class_spread(const SkewProblem *problem, SkewLatencyClass index, guint32 n_rows)
{
  const SkewFitParameters *parameters = problem->parameters;
  guint32 stride = (guint32)(n_rows / parameters->max_sample / parameters->min_sample) + 1, n = 0;
  SkewNumbers sizes = {0};

  if (index == SKEW_CLASS_START || !n_rows)
    return parameters->start_scatter;
  SKEW_FOR_EACH (link, &problem->links)
    if (link->latency_class == index && !skew_link_is_inner(link) && !link->is_doubted)
      SKEW_FOR_EACH (row, &link->rows)
        if (row->weight && n++ % stride == 0)
          skew_vector_push(&sizes, fabs(skew_row_get_residual(row, problem)));
  if (n >= problem->curves->n_clocks + parameters->min_sample)
    return 2 * skew_numbers_take_quantile(&sizes, 0.5, 0);
  return fmax(2 * skew_numbers_take_quantile(&sizes, 1 - parameters->quantile / 2, 0),
              fmax(problem->classes[index].latency, parameters->default_latency));
}

/* Of exits from a collective, however long that takes. It is infinite for any other link. */
static double
get_exit_noise(const SkewLink *link, const SkewFitParameters *parameters)
{
  return link->latency_class == SKEW_CLASS_EXIT && link->n_tight >= parameters->lasting_rows
             ? fmax(link->spread ? fmin(link->jitter, link->spread) : link->jitter,
                    parameters->default_latency)
             : INFINITY;
}

/* The counts are of the tight rows of its class and of all classes. */
static void
choose_scatter(const SkewProblem *problem, SkewLink *link, double class_spread, guint32 n_of_class,
               guint32 n_in_all)
{
  const SkewFitParameters *parameters = problem->parameters;
  gboolean is_large = skew_class_is_large(link->latency_class),
           is_start = link->latency_class == SKEW_CLASS_START;
  double n = link->spread ? link->n_tight : 0, few = parameters->min_sample,
         many = parameters->many_tight_rows * problem->curves->n_clocks;
  /* A latency that is merely fitted must not weaken the very rows that would correct it. */
  double latency = fmin(fabs(link->expected), n && !link->has_round_trip
                                                  ? link->spread * parameters->max_latency_scatters
                                                  : INFINITY),
         whole = copysign(latency, link->expected) + link->least_lead,
         bias = is_large                                       ? parameters->transfer_bias
                : link->latency_class >= SKEW_CLASS_COLLECTIVE ? parameters->collective_bias
                                                               : parameters->route_bias,
         least = fmax((is_large ? bias / 2 : parameters->min_scatter) *
                          (latency + parameters->lead_share * link->least_lead),
                      1);
  double exit_noise = get_exit_noise(link, parameters);

  /* An estimate from a handful of rows leans on that of the class. */
  link->spread = fmax(pow(link->spread, n / (n + few)) * pow(class_spread, few / (n + few)), least);
  link->scatter = n ? parameters->scatter_jitters * link->jitter : link->spread;
  /* A network is not much more irregular than it is slow, so the rest of a spread is misfit. */
  if ((problem->stage == SKEW_STAGE_FINE ? n_of_class : n_in_all) > many && !is_start &&
      (!n || (problem->stage <= SKEW_STAGE_ROUGH && !link->has_calls)))
    link->scatter = fmin(link->scatter, fmax(whole, parameters->default_latency));
  else if (!n && !is_start && problem->classes[link->latency_class].jitter)
    link->scatter = fmin(link->scatter, parameters->scatter_jitters *
                                            problem->classes[link->latency_class].jitter);
  link->scatter = CLAMP(link->scatter, least, link->spread);
  link->spread = n || n_of_class > many ? link->spread : link->scatter;
  link->bias = hypot(fmin(fabs(bias * whole), parameters->exit_jitters * exit_noise),
                     parameters->systematic_scatters * link->scatter);
  link->scatter = fmin(link->scatter, parameters->max_scatter);
  /* A few rows that fitted curves leave late may all have met sleeping receivers, unless they are
   * late alike. */
  double misfit = fabs(link->floor - link->latency);
  gboolean may_sleep = !n && !is_start && problem->stage > SKEW_STAGE_RAW &&
                       !(link->jitter && misfit > parameters->sharp_scatters * link->jitter);
  link->spread += may_sleep ? 0 : misfit;
  link->reach =
      link->spread * (problem->stage < SKEW_STAGE_FINE && link->latency_class == SKEW_CLASS_EXIT
                          ? parameters->rough_spreads
                          : parameters->outlier_spreads);
}

/* Stamps that go back show a clock's error as surely as a violation does. */
static double
find_deepest_setback(const SkewCurves *curves)
{
  gint64 deepest = 0;

  for (guint32 i = 0; i < curves->n_clocks; i++)
    SKEW_FOR_EACH (step, &curves->at[i].steps)
      if (step->is_shown)
        deepest = MAX(deepest, step->shift - (step > curves->at[i].steps.at ? step[-1].shift : 0));
  return (double)deepest;
}

/* A delay that no other evidence contradicts may be the truth: a slow network, or a receiver that
 * only seemed to wait. */
static gboolean
is_credible(const SkewProblem *problem, const SkewLink *link, double excess, double shown)
{
  const SkewFitParameters *parameters = problem->parameters;
  const SkewCurve *sender = &problem->curves->at[link->clocks[0]];
  double usual_start = parameters->outlier_spreads * parameters->start_scatter,
         transfer = link->least_bytes * parameters->slowest_per_byte;
  gboolean is_usual = excess <= parameters->credible_violations * shown;

  if (link->latency_class == SKEW_CLASS_START && excess < usual_start)
    return FALSE;
  if (link->has_round_trip || parameters->shape != SKEW_SHAPE_ANY)
    return TRUE;
  /* Its transfer takes its time, and need not start before the sender waits for it. */
  if (skew_class_is_large(link->latency_class))
    return (is_usual &&
            (problem->classes[link->latency_class].is_measured || fabs(excess) > transfer)) ||
           excess > parameters->certain_skew + transfer + (double)(sender->end - sender->start);
  return is_usual ||
         (excess > parameters->certain_skew && problem->evidence.widest_start > usual_start) ||
         (link->n_tight >= parameters->min_sample &&
          excess > fmax(parameters->max_latency, parameters->sharp_scatters * link->scatter));
}

/* A row that is far too late has met a sleeping receiver, and loses its weight. But a run of them
 * that is too long for chance shows a misfit, and keeps it. So do two that are later than anyone
 * sleeps. That a few are late alike is not enough, as timeouts and a warm-up are so too. */
static gboolean
weigh_rows(guint32 index, gpointer data, GError **error)
{
  const SkewProblem *problem = data;
  const SkewLink *link = &problem->links.at[index];
  SkewRow *start = link->rows.at;
  double n_late = 1, length = 0;

  SKEW_FOR_EACH (row, &link->rows) {
    double late = 1 + MAX(skew_row_get_residual(row, problem), 0) / link->reach;
    /* A straggler that moves makes whole runs of these late. */
    row->weight = row->seen.unsure_wait && late > 2 ? 0 : row->weight;
    n_late += row->weight && late > 2;
    row->weight = row->weight && link->n_tight ? (float)(1 / (link->scatter * late * late)) : 0;
  }
  double min_length = problem->parameters->run_odds / log((link->n_tight + 2) / n_late);
  SKEW_FOR_EACH (row, &link->rows) {
    double residual = skew_row_get_residual(row, problem);
    if (row->weight)
      length = residual < link->reach
                   ? 0
                   : length + 1 + (residual > problem->parameters->certain_skew) * min_length / 2;
    for (start = length ? start : row + 1; length > min_length && start <= row; start++)
      start->weight = start->weight ? (float)(1 / link->scatter) : 0;
  }
  return TRUE;
}

/* Until a step back is placed, a clock's locations have rows from before and after it at the same
 * positions. No curve meets them all, so those that it violates wait for that. */
static void
excuse_overlaps(SkewProblem *problem, guint32 index)
{
  const SkewCurve *curve = &problem->curves->at[index];
  const SkewClockRows *clock = &problem->clocks[index];

  for (const SkewKnot *to = curve->knots.at + 1; to < curve->knots.at + curve->knots.len; to++) {
    gint64 size = -skew_round(skew_knot_get_gain(to - 1, to));
    if (curve->locations.len < 2 || to->shift != to[-1].shift ||
        (double)size < problem->parameters->max_latency ||
        (double)size >
            problem->parameters->max_overlap * (double)skew_knots_get_span(&curve->knots))
      continue;
    for (guint32 i = skew_row_ends_find_after(&clock->ends, to->position - size);
         i < clock->ends.len && clock->ends.at[i].position < to[-1].position + size; i++) {
      SkewRow *row = &problem->rows.at[clock->ends.at[i].row];
      if (skew_row_is_violated(row, problem)) {
        row->is_excused = TRUE;
        row->weight = 0;
      }
    }
  }
}

/* Its scatter is the harmonic mean of its rows', and its spread is larger by their usual factor. */
static void
summarize_clocks(SkewProblem *problem)
{
  g_autofree struct {
    double n_rows, weight, excess, n_links, precision, n_doubted[2];
  } *sums = g_malloc0_n(problem->curves->n_clocks, sizeof *sums);

  SKEW_FOR_EACH (link, &problem->links) {
    for (int i = 0; i < 2 && link->latency_class != SKEW_CLASS_START; i++)
      sums[link->clocks[i]].n_doubted[i] += link->is_doubted;
    for (int i = 0; i < 2 && link->n_tight && link->latency_class != SKEW_CLASS_START; i++) {
      guint32 clock = link->clocks[i];
      sums[clock].n_rows += link->n_tight;
      sums[clock].weight += link->n_tight / link->scatter;
      sums[clock].excess += link->n_tight * log(link->spread / link->scatter);
      sums[clock].precision += pow(link->bias, -2);
      sums[clock].n_links++;
    }
  }
  for (guint32 i = 0; i < problem->curves->n_clocks; i++) {
    SkewClockRows *clock = &problem->clocks[i];
    guint32 n = clock->n_tight = (guint32)sums[i].n_rows;
    clock->scatter = n ? n / sums[i].weight : problem->parameters->default_latency;
    for (int side = 0; side < 2; side++)
      clock->is_doubted[side] = sums[i].n_doubted[side] > 0;
    clock->spread = clock->scatter * exp(sums[i].excess / MAX(n, 1));
    clock->bias = n ? sqrt(sums[i].n_links / sums[i].precision) : 0;
  }
}

void
skew_problem_weigh(SkewProblem *problem)
{
  const SkewFitParameters *parameters = problem->parameters;
  guint32 n_rows[SKEW_N_CLASSES] = {0}, n_tight = 0;
  double spreads[SKEW_N_CLASSES], fastest = parameters->max_latency,
                                  worst = problem->evidence.worst_violation;

  skew_problem_measure_links(problem);
  SKEW_FOR_EACH (link, &problem->links)
    n_rows[link->latency_class] += skew_link_is_inner(link) ? 0 : link->n_tight;
  for (SkewLatencyClass i = 0; i < SKEW_N_CLASSES; n_tight += n_rows[i++])
    spreads[i] = measure_class_spread(problem, i, n_rows[i]);
  /* Exits that lie this far apart this regularly show, as a violation does, how wrong the clocks of
   * this run are. Kernels end closer together than calls do. */
  SKEW_FOR_EACH (link, &problem->links) {
    double noise = get_exit_noise(link, parameters);
    if (link->usual_recorded - link->latency >
        (link->rows.at->seen.is_of_kernel
             ? fmax(parameters->least_skew, parameters->exit_jitters * noise)
             : fmax(parameters->max_latency, parameters->sharp_scatters * noise)))
      worst = fmax(worst, link->usual_recorded - link->latency);
  }
  double shown = fmax(worst, find_deepest_setback(problem->curves));
  SKEW_FOR_EACH (link, &problem->links) {
    /* Or else its latency would soak up a misfit, which no later solution takes back. */
    gboolean fits = link->spread <= parameters->rough_spreads * link->jitter &&
                    link->floor - link->latency <
                        parameters->max_latency + parameters->sharp_scatters * link->jitter;
    choose_scatter(problem, link, spreads[link->latency_class], n_rows[link->latency_class],
                   n_tight);
    double excess = link->latency_class == SKEW_CLASS_START ? fabs(link->least_recorded)
                                                            : link->least_recorded - link->latency;
    link->is_doubted = link->n_tight && !is_credible(problem, link, excess, shown);
    /* Messages that are hardly ever the last of their calls may seem so only by a clock's error. */
    gboolean is_stray =
        link->has_calls && link->n_tight < parameters->false_last_share * link->rows.len;
    link->n_tight = link->is_doubted || is_stray || link->shows_work || skew_link_is_inner(link)
                        ? 0
                        : link->n_tight;
    /* Before that, a latency would only soak up the misfit. */
    link->has_own_latency =
        problem->stage == SKEW_STAGE_FINE && (fits || link->has_round_trip) &&
        link->n_tight >= fmax(parameters->min_sample, n_tight / parameters->max_own_latencies);
    link->latency = link->has_own_latency ? link->latency : link->expected;
    link->shares_latency = problem->stage == SKEW_STAGE_FINE && link->n_tight &&
                           !link->has_round_trip && link->latency_class < SKEW_CLASS_EXIT && fits;
    if (link->n_tight) {
      fastest = fmin(fastest, fmax(link->latency + link->least_lead, link->scatter));
      worst =
          fmax(worst, excess - parameters->outlier_spreads *
                                   fmin(hypot(link->scatter, link->bias), parameters->max_latency));
    }
  }
  problem->clock_error = 2 * (worst + fastest);
  skew_problem_for_each(problem, problem->links.len, weigh_rows);
  summarize_clocks(problem);
  for (guint32 i = 0; i < problem->curves->n_clocks && problem->stage > SKEW_STAGE_RAW; i++)
    excuse_overlaps(problem, i);
  if (problem->stage > SKEW_STAGE_ROUGH)
    skew_problem_reject_congestion(problem);
  skew_problem_find_groups(problem);
}
