#include "sync/estimation.h"

#include "sync/bounds.h"
#include "sync/curves.h"
#include "sync/cuts.h"
#include "sync/hubs.h"
#include "sync/model-choice.h"
#include "sync/one-way.h"
#include "sync/steps.h"

#define SUPPLE_KNOTS 33
/* Too few to bend around a step that is a little out of place. */
#define STIFF_KNOTS 5
#define MAX_SEARCHES 8
#define MAX_MOVES 4
#define MAX_POLISHES 6
/* Where a line fails on more of the bounds than this, the line is to blame. */
#define MAX_CONTRADICTING_SHARE 0.03
#define MANY_EDGES 256
#define MAX_CHANCE_SHARE 0.1

/* Which bounds are tightest depends on the estimate, so each fit gathers them anew. */
static void
gather_and_solve(SkewFit *fit, SkewGathering how, guint32 n_knots, SkewAim aim)
{
  skew_fit_gather_bounds(fit, how);
  skew_fit_press_one_way_links(fit);
  skew_fit_place_knots(fit, n_knots);
  skew_fit_solve(fit, aim);
  skew_progress_advance(fit->progress, 1, NULL);
}

static void
refit(SkewFit *fit, guint32 n_knots, SkewAim aim)
{
  gather_and_solve(fit, SKEW_GATHER_TIGHTEST, n_knots, aim);
}

static guint32
count_violations(const SkewFit *fit)
{
  guint32 n = 0;
  for (guint32 i = 0; i < fit->bounds.len; i++)
    n += skew_fit_is_violation(fit, fit->bounds.at[i].slack);
  return n;
}

static gboolean
are_few(const SkewFit *fit, guint32 n_violations)
{
  return n_violations <= 2 + MAX_CONTRADICTING_SHARE * fit->bounds.len;
}

static gboolean
is_explained(const SkewFit *fit)
{
  return !count_violations(fit) && !skew_fit_is_strained(fit, 0.1);
}

/* Among thousands of links some always seem to have a floor, and the search for the steps that
 * would explain their strain is long and finds only false ones. */
static gboolean
has_chance_floors(const SkewFit *fit)
{
  guint32 n_pressed = 0;

  for (guint32 i = 0; i < fit->edges.len; i++)
    n_pressed += fit->edges.at[i].pressed;
  return fit->edges.len > MANY_EDGES && n_pressed < MAX_CHANCE_SHARE * fit->edges.len &&
         !count_violations(fit) && skew_fit_is_strained(fit, 0.1);
}

static void
settle_steps(SkewFit *fit)
{
  for (int i = 0; i < MAX_MOVES; i++) {
    refit(fit, i ? STIFF_KNOTS : 2, SKEW_AIM_SETTLE);
    skew_fit_fold_rests(fit);
    if (!skew_fit_move_steps(fit) && i)
      break;
  }
}

/* A step near either end of the run has so few bounds on one side that they pass for
 * contradictions. Counted message by message, they may outweigh their neighbours. */
static gboolean
add_steps_at_violations(SkewFit *fit)
{
  guint32 n_violations = count_violations(fit);

  if (!n_violations || !are_few(fit, n_violations))
    return FALSE;
  gather_and_solve(fit, SKEW_GATHER_EACH_VIOLATION, SKEW_MAX_KNOTS, SKEW_AIM_SUPPLE);
  return skew_fit_add_steps_at_jumps(fit);
}

/* Leaves a fit that violates only what contradicts the rest. */
static void
search_steps(SkewFit *fit)
{
  skew_fit_drop_rests(fit);
  refit(fit, SUPPLE_KNOTS, SKEW_AIM_SUPPLE);
  for (int i = 0;
       i < MAX_SEARCHES && (skew_fit_add_steps_at_jumps(fit) || add_steps_at_violations(fit));
       i++) {
    settle_steps(fit);
    refit(fit, 2, SKEW_AIM_CENTRE);
    if (is_explained(fit))
      return;

    skew_fit_drop_rests(fit);
    refit(fit, SUPPLE_KNOTS, SKEW_AIM_SUPPLE);
  }
  refit(fit, SUPPLE_KNOTS, SKEW_AIM_SUPPLE);
  if (skew_fit_is_strained(fit, 0.5)) {
    fit->slow_floors = TRUE;
    refit(fit, SUPPLE_KNOTS, SKEW_AIM_SUPPLE);
  }
}

/* A false bound takes true ones down with it, which come back once it is out of the way. */
static void
set_contradictions_aside(SkewFit *fit, SkewAim aim)
{
  for (int round = 0; round < 2; round++) {
    skew_fit_set_violated_aside(fit);
    skew_fit_press_one_way_links(fit);
    skew_fit_solve(fit, aim);
  }
}

static void
choose_models(SkewFit *fit)
{
  for (;;) {
    skew_fit_choose_models(fit);
    if (!skew_fit_remove_needless_steps(fit))
      return;
    refit(fit, SUPPLE_KNOTS, SKEW_AIM_SUPPLE);
    set_contradictions_aside(fit, SKEW_AIM_SUPPLE);
  }
}

static void
polish(SkewFit *fit)
{
  for (int i = 0; i < MAX_POLISHES; i++) {
    guint32 n_known = count_violations(fit);
    skew_fit_gather_bounds(fit, SKEW_GATHER_TIGHTEST);
    skew_fit_press_one_way_links(fit);
    if (i >= 2 && count_violations(fit) <= n_known)
      break;
    skew_fit_favour_tightest(fit);
    skew_fit_solve(fit, SKEW_AIM_CENTRE);
  }
}

/* The tightest bounds are only known once the clocks roughly are, a collective's least of all.
 * Until then links may seem one-way, and a guess that ignores the minimum delay holds for any. */
static void
guess(SkewFit *fit, guint32 n_knots)
{
  double least_delay = fit->least_delay;
  gboolean assumes_delay = fit->assumes_delay;

  fit->least_delay = 0;
  for (int i = 0; i < (fit->causality->collectives.len ? 2 : 1); i++)
    gather_and_solve(fit, SKEW_GATHER_ROUGHLY, n_knots, SKEW_AIM_CENTRE);
  fit->least_delay = least_delay;
  fit->assumes_delay = assumes_delay;
}

double
skew_fit_estimate(SkewFit *fit, SkewAlign align)
{
  guint32 n_knots = align == SKEW_ALIGN_OFFSET ? 1 : 2;
  gboolean automatic = align == SKEW_ALIGN_AUTO;

  skew_fit_sample_crowds(fit);
  if (automatic && skew_fit_add_visible_steps(fit))
    settle_steps(fit);
  guess(fit, n_knots);
  refit(fit, n_knots, SKEW_AIM_CENTRE);
  if (has_chance_floors(fit) || (!automatic && skew_fit_is_strained(fit, 0.9))) {
    fit->slow_floors = TRUE;
    refit(fit, n_knots, SKEW_AIM_CENTRE);
  }
  if (automatic && !is_explained(fit))
    search_steps(fit);

  guint32 n_violations = count_violations(fit);
  if (n_violations && (automatic || are_few(fit, n_violations)))
    set_contradictions_aside(fit, automatic ? SKEW_AIM_SUPPLE : SKEW_AIM_CENTRE);
  if (automatic)
    choose_models(fit);
  polish(fit);
  skew_fit_fold_rests(fit);
  return (double)n_violations / MAX(fit->bounds.len, 1);
}
