#include "sync/confinement.h"

#include <math.h>

/* Away from all bounds, the estimated rate of two clocks against each other may be this wrong. */
#define RATE_DOUBT 200e-6
/* Between two bounds that are no further apart than this share of their link's life, the estimate
 * is taken to be wrong by little more than a straight line. */
#define STRAIGHT_SHARE 0.25
#define STRAIGHT_SHARE_IF_WANDERING 0.06

/* How far the estimate of a clock may be off in its rate, and in the change of its rate. */
typedef struct {
  double rate, curvature;
} Doubt;

struct SkewConfinement {
  const SkewFit *fit;
  double *times;      /* [bound], aligned */
  double *slacks;     /* [edge] */
  Doubt *doubts;      /* [clock] */
  SkewIndices *edges; /* [clock], from it and to it */
};

static Doubt
get_doubt(const SkewFitClock *clock)
{
  const SkewKnot *knots = clock->knots.at;
  Doubt doubt = {0};
  double previous = 0;

  for (guint32 i = 1; i < clock->knots.len; i++) {
    double rate = (knots[i].error - knots[i - 1].error) / (knots[i].time - knots[i - 1].time);
    doubt.rate = fmax(doubt.rate, fabs(rate - skew_fit_get_drift(clock)));
    /* Four times what the knots show, as the curve has corners where the truth has none. */
    if (i > 1)
      doubt.curvature =
          fmax(doubt.curvature, 8 * fabs(rate - previous) / (knots[i].time - knots[i - 2].time));
    previous = rate;
  }
  doubt.rate += RATE_DOUBT / 2;
  return doubt;
}

SkewConfinement *
skew_confinement_new(const SkewFit *fit)
{
  SkewConfinement *confinement = g_new(SkewConfinement, 1);

  *confinement =
      (SkewConfinement){fit, g_new(double, fit->bounds.len), g_new(double, fit->edges.len),
                        g_new(Doubt, fit->n_nodes), g_new0(SkewIndices, fit->n_nodes)};
  for (guint32 i = 0; i < fit->bounds.len; i++)
    confinement->times[i] = skew_fit_get_aligned_time(fit, fit->bounds.at[i].cause);
  for (guint32 i = 0; i < fit->n_nodes; i++)
    confinement->doubts[i] = get_doubt(&fit->clocks[i]);
  for (guint32 i = 0; i < fit->edges.len; i++) {
    skew_vector_push(&confinement->edges[fit->edges.at[i].from], i);
    skew_vector_push(&confinement->edges[fit->edges.at[i].to], i);
  }
  return confinement;
}

void
skew_confinement_free(SkewConfinement *confinement)
{
  for (guint32 i = 0; i < confinement->fit->n_nodes; i++)
    g_free(confinement->edges[i].at);
  g_free(confinement->edges);
  g_free(confinement->doubts);
  g_free(confinement->slacks);
  g_free(confinement->times);
  g_free(confinement);
}

/* A bound on the far side of a step says nothing about this one, and one near it may be on either
 * side. */
static void
stop_at_steps(const SkewFitClock *clock, double time, double *start, double *end)
{
  for (guint32 i = 0; i < clock->steps.len; i++) {
    double instant =
        clock->steps.at[i].instant - skew_fit_get_curve(clock, clock->steps.at[i].instant);
    if (instant <= time)
      *start = fmax(*start, instant + clock->steps.at[i].reach);
    else
      *end = fmin(*end, instant - clock->steps.at[i].reach);
  }
}

static double
get_slack_at(const SkewConfinement *confinement, const SkewEdge *edge, double time)
{
  const SkewFit *fit = confinement->fit;
  const SkewFitClock *from = &fit->clocks[edge->from], *to = &fit->clocks[edge->to];
  const double *times = confinement->times;
  Doubt a = confinement->doubts[edge->from], b = confinement->doubts[edge->to];
  double start = -INFINITY, end = INFINITY;
  double reach =
      (times[edge->end - 1] - times[edge->first]) *
      (MAX(from->knots.len, to->knots.len) > 2 ? STRAIGHT_SHARE_IF_WANDERING : STRAIGHT_SHARE) / 2;
  double least = INFINITY, nearby[2] = {INFINITY, INFINITY}, distances[2] = {0};

  stop_at_steps(from, time, &start, &end);
  stop_at_steps(to, time, &start, &end);
  for (guint32 i = edge->first; i < edge->end; i++) {
    if (fit->bounds.at[i].set_aside || times[i] < start || times[i] > end)
      continue;
    double slack = MAX(fit->bounds.at[i].slack, 0), distance = fabs(times[i] - time);
    gboolean later = times[i] > time;
    least = MIN(least, slack + (a.rate + b.rate) * distance);
    if (distance <= reach && slack < nearby[later]) {
      nearby[later] = slack;
      distances[later] = distance;
    }
  }
  if (isinf(nearby[0]) || isinf(nearby[1]))
    return least;
  double between =
      nearby[0] + (nearby[1] - nearby[0]) * distances[0] / (distances[0] + distances[1]);
  return fmin(least, between + (a.curvature + b.curvature) * distances[0] * distances[1] / 2);
}

/* A clock can be further ahead than estimated by no more than the slack of any chain of bounds from
 * its anchor, and further behind by no more than that of any chain back. */
static void
follow_chains(const SkewConfinement *confinement, gboolean back, SkewPlay *plays)
{
  const SkewFit *fit = confinement->fit;
  g_autofree gboolean *queued = g_new0(gboolean, fit->n_nodes);
  g_autofree double *lengths = g_new0(double, fit->n_nodes);
  SkewIndices queue = {0};

  for (guint32 i = 0; i < fit->n_nodes; i++) {
    lengths[i] = fit->clocks[i].anchor == i ? 0 : INFINITY;
    if (fit->clocks[i].anchor == i)
      skew_vector_push(&queue, i);
  }
  for (guint32 next = 0; next < queue.len; next++) {
    guint32 clock = queue.at[next];
    queued[clock] = FALSE;
    for (guint32 i = 0; i < confinement->edges[clock].len; i++) {
      guint32 edge = confinement->edges[clock].at[i],
              other = back ? fit->edges.at[edge].from : fit->edges.at[edge].to;
      if (lengths[clock] + confinement->slacks[edge] >= lengths[other])
        continue;
      lengths[other] = lengths[clock] + confinement->slacks[edge];
      if (!queued[other])
        skew_vector_push(&queue, other);
      queued[other] = TRUE;
    }
  }
  for (guint32 i = 0; i < fit->n_clocks; i++)
    *(back ? &plays[i].below : &plays[i].above) = lengths[i];
  g_free(queue.at);
}

void
skew_confinement_measure(SkewConfinement *confinement, const double *times, SkewPlay *plays)
{
  const SkewFit *fit = confinement->fit;

  for (guint32 i = 0; i < fit->edges.len; i++)
    confinement->slacks[i] = get_slack_at(confinement, &fit->edges.at[i],
                                          times[fit->clocks[fit->edges.at[i].from].anchor]);
  follow_chains(confinement, FALSE, plays);
  follow_chains(confinement, TRUE, plays);
}
