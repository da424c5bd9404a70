#include "sync/centre.h"

#include "sync/normal-equations.h"

#include <math.h>
#include <string.h>

#define MAX_ITERATIONS 120
/* A start that hugs a wall leaves it slowly, unless the barrier is made this much thicker at first.
 */
#define MIN_START_THICKNESS 30
#define TO_BOUNDARY 0.99
/* Done once no part or force changes by more than this share. */
#define TOLERANCE 0.05

/* On the central path, each part times its force is the term's weight. */
typedef struct {
  double above, below;
  double force_above, force_below; /* they add up to the two prices */
  double value, weight;
  double stiffness;
  double value_change, force_change;
} State;

typedef struct {
  const SkewTerms *terms;
  State *states;
  guint32 n_unknowns;
  double *unknowns, *direction;
  SkewEquations *equations;
  /* No weight is less than this. It comes down to the least, so that all terms start out alike. */
  double thickness, least_weight;
} Search;

static void
start(Search *search)
{
  const SkewTerms *terms = search->terms;
  double cost = 0;

  search->least_weight = 1;
  for (guint32 i = 0; i < terms->len; i++) {
    const SkewTerm *term = &terms->at[i];
    cost += term->value * (term->value > 0 ? term->price_above : -term->price_below);
    search->least_weight = fmin(search->least_weight, term->weight);
  }
  search->thickness = MAX(MIN_START_THICKNESS, cost / terms->len);

  for (guint32 i = 0; i < terms->len; i++) {
    const SkewTerm *term = &terms->at[i];
    double weight = search->thickness;
    double least = weight / (term->price_above + term->price_below), half = fabs(term->value) / 2;
    double smaller = least + least * least / (sqrt(least * least + half * half) + half);
    double above = smaller + MAX(term->value, 0), below = smaller + MAX(-term->value, 0);
    search->states[i] =
        (State){above, below, weight / above, weight / below, term->value, term->weight};
  }
}

static inline double
get_shortfall(const Search *search, const State *state)
{
  return MAX(search->thickness, state->weight) * (1 / state->force_above - 1 / state->force_below) -
         state->value;
}

static gboolean
share_unknowns(const SkewTerm *a, const SkewTerm *b)
{
  return a->n_factors == b->n_factors && !memcmp(a->unknowns, b->unknowns, sizeof a->unknowns);
}

static gboolean
find_direction(Search *search)
{
  const SkewTerms *terms = search->terms;

  memset(search->direction, 0, search->n_unknowns * sizeof *search->direction);
  for (guint32 i = 0; i < terms->len;) {
    const SkewTerm *first = &terms->at[i];
    double sums[SKEW_MAX_FACTORS][SKEW_MAX_FACTORS] = {0};

    for (; i < terms->len && share_unknowns(first, &terms->at[i]); i++) {
      const SkewTerm *term = &terms->at[i];
      State *state = &search->states[i];
      state->stiffness =
          1 / (state->above / state->force_above + state->below / state->force_below);
      double push =
          state->force_above - term->price_above + state->stiffness * get_shortfall(search, state);
      for (guint32 a = 0; a < term->n_factors; a++) {
        search->direction[term->unknowns[a]] += term->factors[a] * push;
        for (guint32 b = 0; b <= a; b++)
          sums[a][b] += state->stiffness * term->factors[a] * term->factors[b];
      }
    }
    for (guint32 a = 0; a < first->n_factors; a++)
      for (guint32 b = 0; b <= a; b++)
        skew_equations_add(search->equations, first->unknowns[a], first->unknowns[b], sums[a][b]);
  }
  return skew_equations_solve(search->equations, search->direction);
}

/* As shares of what they are now. */
typedef struct {
  double above, below, force_above, force_below;
} Changes;

static inline Changes
get_changes(const Search *search, const State *state)
{
  double force_above = state->force_change / state->force_above,
         force_below = -state->force_change / state->force_below;
  double weight = MAX(search->thickness, state->weight);
  return (Changes){weight / (state->above * state->force_above) - 1 - force_above,
                   weight / (state->below * state->force_below) - 1 - force_below, force_above,
                   force_below};
}

/* Goes as far as keeps all parts and forces positive. Returns whether the centre is reached. */
static gboolean
advance(Search *search)
{
  const SkewTerms *terms = search->terms;
  double part_loss = TO_BOUNDARY, force_loss = TO_BOUNDARY, largest = 0, products = 0;

  for (guint32 i = 0; i < terms->len; i++) {
    const SkewTerm *term = &terms->at[i];
    State *state = &search->states[i];
    state->value_change = 0;
    for (guint32 a = 0; a < term->n_factors; a++)
      state->value_change += term->factors[a] * search->direction[term->unknowns[a]];
    state->force_change = state->stiffness * (get_shortfall(search, state) - state->value_change);

    Changes changes = get_changes(search, state);
    part_loss = MAX(part_loss, -MIN(changes.above, changes.below));
    force_loss = MAX(force_loss, -MIN(changes.force_above, changes.force_below));
    largest = MAX(largest, MAX(fabs(changes.above), fabs(changes.below)));
  }

  double part_step = TO_BOUNDARY / part_loss, force_step = TO_BOUNDARY / force_loss;
  for (guint32 i = 0; i < terms->len; i++) {
    State *state = &search->states[i];
    Changes changes = get_changes(search, state);
    state->above *= 1 + part_step * changes.above;
    state->below *= 1 + part_step * changes.below;
    state->force_above *= 1 + force_step * changes.force_above;
    state->force_below *= 1 + force_step * changes.force_below;
    state->value += part_step * state->value_change;
    products += (state->above * state->force_above + state->below * state->force_below) /
                MAX(search->thickness, state->weight);
  }
  for (guint32 i = 0; i < search->n_unknowns; i++)
    search->unknowns[i] += part_step * search->direction[i];

  gboolean reached = search->thickness == search->least_weight && largest < TOLERANCE;
  /* After a short step the point is far from the path, and first has to get back to it. */
  double missed = 1 - MIN(part_step, force_step);
  search->thickness = fmax(search->least_weight, search->thickness * products / (2.0 * terms->len) *
                                                     fmax(0.1, missed * missed));
  return reached;
}

double *
skew_dup_centre(const SkewTerms *terms, guint32 n_unknowns, const guint32 *block_of,
                SkewProgress *progress)
{
  double *unknowns = g_new0(double, n_unknowns + 1);
  if (!terms->len || !n_unknowns)
    return unknowns;

  g_autofree State *states = g_new(State, terms->len);
  g_autofree double *direction = g_new(double, n_unknowns);
  g_autoptr(SkewEquations) equations = skew_equations_new(n_unknowns, block_of);
  Search search = {terms, states, n_unknowns, unknowns, direction, equations};

  start(&search);
  for (int i = 0; i < MAX_ITERATIONS; i++)
    if (!skew_progress_advance(progress, 0, NULL) || !find_direction(&search) || advance(&search))
      break;
  return unknowns;
}
