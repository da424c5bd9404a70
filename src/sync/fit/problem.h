/* The state of a clock fit, and its parts. One thread changes it. Times are ticks, and weights are
 * natural logarithms of odds for each tick. */
#pragma once

#include "base/parallel.h"
#include "base/progress.h"
#include "base/quantile.h"
#include "model/trace.h"
#include "sync/fit/curves.h"
#include "sync/fit/evidence.h"
#include "sync/fit/normal-equations.h"
#include "sync/fit/parameters.h"

#include <math.h>

typedef struct {
  SkewObservation seen;
  gint64 positions[2], sent; /* the last is aligned, on the curves as they are */
  double delay;              /* likewise */
  float weight;              /* of taking longer than its lead and latency; 0 for a mere bound */
  guint32 link;
  gboolean is_excused; /* it counts for nothing until a step back near it is placed */
} SkewRow;

/* The rows of one class from one clock to another. */
typedef struct {
  guint32 clocks[2];
  SkewLatencyClass latency_class;
  SKEW_VECTOR(SkewRow) rows; /* part of the problem's */
  guint32 reverse;           /* a link, or SKEW_NONE */
  guint32 n_tight;           /* the rows that have a weight */
  double floor, spread;      /* of their delays, less their leads: the quantile, and above it */
  double jitter;             /* the median distance of one from the line through its neighbours */
  double scatter, reach;     /* the noise within the spread, and where outliers start */
  double latency, expected;  /* what the floor should be, and what its round trip or class says */
  double bias;               /* by how much those two usually differ */
  double least_recorded, usual_recorded, least_lead, least_bytes, least_transfer;
  guint64 periods; /* a bit for each 64th of the run in which it has tight rows */
  gboolean has_calls, has_round_trip, has_own_latency, shares_latency;
  gboolean outlasts_run; /* its delays have, on curves that fitted the other links */
  gboolean shows_work;   /* it is one-way, and too irregular to have tight rows */
  guint32 unknown;       /* of its latency in the regression, or SKEW_NONE */
  gboolean is_doubted;   /* its floor is too high to be believed, so it has no tight rows */
} SkewLink;

typedef struct {
  gint64 position;
  guint32 row;
  gint32 sign;  /* by how much the row's delay grows with this end's aligned time */
  double share; /* the rows of one event share its noise, and so count for less */
} SkewRowEnd;

typedef SKEW_VECTOR(SkewRowEnd) SkewRowEnds;

/* What relates a clock to its anchor: bounds, or tight rows with such a latency. */
typedef enum {
  SKEW_SUPPORT_BOUNDS,
  SKEW_SUPPORT_ASSUMED,
  SKEW_SUPPORT_MEASURED
} SkewSupport;

typedef struct {
  SkewRowEnds ends, inner_ends; /* by position, of the rows to other clocks and of the rest */
  double spread, scatter, bias; /* of its usual tight row */
  double rate;                  /* the median of its curve's */
  guint32 n_tight, unknown;     /* the latter is its first knot's in the regression */
  guint32 anchor;               /* the clock that its group is aligned to */
  SkewSupport support;
  gboolean is_doubted[2]; /* a link from it, and one to it */
} SkewClockRows;

typedef struct {
  double latency, expected; /* the latter, where no cycle of links measures it */
  double jitter; /* the median among its links that have too few rows for a spread, or 0 */
  gboolean is_measured, is_fitted;
} SkewClass;

/* The curves are as recorded, contradict many rows, contradict some grossly, or fit. */
typedef enum {
  SKEW_STAGE_RAW,
  SKEW_STAGE_ROUGH,
  SKEW_STAGE_CLOSE,
  SKEW_STAGE_FINE
} SkewStage;

typedef struct {
  const SkewFitParameters *parameters;
  SkewCurves *curves;
  SkewProgress *progress;
  SkewEvidence evidence;     /* it owns the observations */
  SKEW_VECTOR(SkewRow) rows; /* by link */
  guint32 n_effects;         /* the rows, but only one of each call */
  guint32 n_setbacks;        /* the steps that stamps showed before the fit */
  SKEW_VECTOR(SkewLink) links;
  SkewClockRows *clocks;
  SkewClass classes[SKEW_N_CLASSES];
  SkewStage stage;
  double clock_error; /* how wrong the evidence shows the recorded clocks to be */
  SkewEffort effort;
  gboolean converged; /* the last solution; see fit/solver.h */
} SkewProblem;

/* After a change of the evidence, of the curves' steps, and of their knots. */
void skew_problem_make_rows(SkewProblem *problem);
void skew_problem_locate_rows(SkewProblem *problem);
void skew_problem_update_delays(SkewProblem *problem);
void skew_problem_clear_rows(SkewProblem *problem);
/* As skew_parallel_for() with the problem as data, but on one thread if it is small. */
void skew_problem_for_each(SkewProblem *problem, guint32 count, SkewParallelFunc func);
/* Sets each clock's anchor and support. */
void skew_problem_find_groups(SkewProblem *problem);
/* The share of the rows that contradict the curves, or 0 if they are a mere few. */
double skew_problem_get_misfit(const SkewProblem *problem);
/* How much a finished fit asks one to believe, to compare it with another of the same trace. */
typedef struct {
  double ticks; /* by which the curves leave straight lines, and the rows the curves */
  /* It has what wrong turns of the search leave: a violated bound, a stretch that is too steep for
   * a slew but no step, a step back that no stamp shows, or no step where stamps show one. */
  gboolean is_suspect;
} SkewStrain;
SkewStrain skew_problem_get_strain(const SkewProblem *problem);
/* The rate at which a curve goes on beyond one of its segments, which need not exist. */
double skew_problem_get_outer_rate(const SkewProblem *problem, guint32 clock, guint32 segment);

/* fit.c fits all curves at once, from where they are. Each may bend, the reference's too, so that
 * it has knots for its own faults only. To finish is to express them in the time of their anchors,
 * over the whole run. A draft of curves that bend is not solved to the end, and so has not
 * converged. These and the regression fail if they are cancelled or lack memory. */
gboolean skew_problem_fit(SkewProblem *problem, gboolean may_draft, GError **error);
gboolean skew_problem_finish(SkewProblem *problem, GError **error);
/* links.c finds the tight rows and measures their links. weights.c weighs them after that, and
 * congestion.c takes their weight where the network is slower than usual. */
void skew_problem_measure_links(SkewProblem *problem);
void skew_problem_weigh(SkewProblem *problem);
void skew_problem_reject_congestion(SkewProblem *problem);
/* regression.c moves the knots and latencies to where the rows and priors cost least. */
gboolean skew_problem_solve(SkewProblem *problem, gboolean is_last, GError **error);
gboolean skew_problem_find_deviations(SkewProblem *problem, GError **error);
/* jumps.c breaks the first lines where delays jump. knots.c adds knots where the rows misfit.
 * pruning.c removes those that explain too little, and such rates and offsets. Once that
 * `is_final`, no solution could mend a violation. */
void skew_problem_add_knots(SkewProblem *problem);
void skew_problem_break_lines(SkewProblem *problem);
void skew_problem_remove_knots(SkewProblem *problem);
void skew_problem_level_curves(SkewProblem *problem, gboolean is_final);
/* anchoring.c leaves a step that most clocks seem to take to the others instead. */
void skew_problem_assign_steps(SkewProblem *problem);
void skew_problem_follow_anchors(SkewProblem *problem);
/* setbacks.c splits new curves where their stamps go back. steps.c turns the steep segments of
 * fitted ones into steps, and returns whether the steps changed. */
void skew_problem_add_setbacks(SkewProblem *problem, const SkewTrace *trace);
gboolean skew_problem_place_steps(SkewProblem *problem, const SkewTrace *trace);

static inline guint32
skew_row_ends_find_after(const SkewRowEnds *ends, gint64 position)
{
  return SKEW_BISECT(k, 0, ends->len, ends->at[k].position <= position);
}

/* Its rows say nothing about a curve, only on which side of a step their ends lie. */
static inline gboolean
skew_link_is_inner(const SkewLink *link)
{
  return link->clocks[0] == link->clocks[1] || link->latency_class == SKEW_CLASS_VOTE;
}

/* Residuals that spread more than their noise explains are alike, and so prove less. */
static inline double
skew_clock_get_knot_cost(const SkewClockRows *clock, const SkewProblem *problem)
{
  double dispersion = problem->stage == SKEW_STAGE_FINE ? clock->spread / clock->scatter : 1;
  return problem->parameters->knot_cost * MIN(dispersion, problem->parameters->max_dispersion);
}

/* Whether the segment that ends at a knot changes faster than a clock is slewed. Where receivers
 * sleep, the scatter is milliseconds, but the bounds still show a step that high. */
static inline gboolean
skew_clock_may_step(const SkewClockRows *clock, const SkewProblem *problem, const SkewKnot *to)
{
  const SkewFitParameters *parameters = problem->parameters;
  double length = (double)(to->aligned - to[-1].aligned),
         size = fabs(skew_knot_get_gain(to - 1, to) - clock->rate * length);
  return to->shift != to[-1].shift ||
         (size > parameters->min_step && size > parameters->min_step_rate * length &&
          size > fmin(parameters->outlier_spreads * clock->scatter, parameters->max_latency));
}

/* Whether that segment is a step, or is so short and steep that it must hold several, which lie too
 * close together to be placed. */
static inline gboolean
skew_problem_jumps(const SkewProblem *problem, guint32 clock, const SkewKnot *to)
{
  const SkewFitParameters *parameters = problem->parameters;
  const SkewCurve *curve = &problem->curves->at[clock];

  if (to == curve->knots.at || to > &skew_vector_last(&curve->knots))
    return FALSE;
  double length = (double)(to->aligned - to[-1].aligned),
         whole = (double)(skew_vector_last(&curve->knots).aligned - curve->knots.at[0].aligned);
  return skew_curve_find_step(curve, to) ||
         (parameters->shape == SKEW_SHAPE_ANY && length < parameters->max_overlap * whole &&
          skew_knot_get_gain(to - 1, to) > parameters->max_latency + length);
}

static inline gboolean
skew_row_is_bound(const SkewRow *row)
{
  return row->seen.latency_class < SKEW_CLASS_START && !row->is_excused;
}

/* By how much more than the rounding of stamps explains, if its delay were longer by `change`. */
static inline double
skew_row_get_violation(const SkewRow *row, double change)
{
  return skew_row_is_bound(row) ? -row->delay - change - 1 : -INFINITY;
}

/* By more than any latency makes up for. */
static inline gboolean
skew_row_is_violated(const SkewRow *row, const SkewProblem *problem)
{
  return skew_row_get_violation(row, 0) > problem->parameters->default_latency;
}

/* It is violated between two clocks, so that their curves are to blame. */
static inline gboolean
skew_row_contradicts(const SkewRow *row, const SkewProblem *problem)
{
  return skew_row_is_violated(row, problem) && !skew_link_is_inner(&problem->links.at[row->link]);
}

static inline double
skew_row_get_residual(const SkewRow *row, const SkewProblem *problem)
{
  return row->delay - row->seen.lead - problem->links.at[row->link].latency;
}

/* How much more it weighs to be early than late, which puts the latency at the quantile. */
static inline double
skew_row_get_lopsidedness(const SkewRow *row, const SkewProblem *problem)
{
  return row->seen.latency_class == SKEW_CLASS_START ? 1 : 1 / problem->parameters->quantile - 1;
}

/* The natural logarithm of the odds against a row, if its delay were longer by `change`. */
static inline double
skew_row_get_cost(const SkewRow *row, const SkewProblem *problem, double change)
{
  const SkewLink *link = &problem->links.at[row->link];
  double violation = skew_row_get_violation(row, change),
         residual = skew_row_get_residual(row, problem) + change, cost = 0;

  if (violation > 0) {
    violation /= problem->parameters->default_latency;
    cost = problem->parameters->violation_cost * MIN(violation, 1) + log1p(violation);
  }
  residual *= residual > 0 ? 1 : -skew_row_get_lopsidedness(row, problem);
  if (!row->weight)
    return cost;
  double sharp = problem->parameters->sharp_scatters * link->reach;
  if (residual > sharp)
    cost += problem->parameters->tail_cost * log(residual / sharp);
  return cost + residual * link->reach / (link->scatter * (link->reach + residual));
}
