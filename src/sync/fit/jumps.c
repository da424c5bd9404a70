/* A line over a step is far off all along, and so are the clocks behind it, which the search would
 * mend one by one or never. But each link shows a high step by itself, before any clock is known.
 */
#include "sync/fit/problem.h"

/* A lasting change of a link's delays between two rows, as a step of one of its two clocks. */
typedef struct {
  guint32 clock, change;
  gint64 from, to; /* positions */
  double size;
} Jump;

typedef SKEW_VECTOR(Jump) Jumps;

SKEW_DEFINE_ORDER(compare_jumps, Jump, SKEW_BY(clock), SKEW_BY(from), SKEW_BY(to), SKEW_BY(change))

static double
get_change(const SkewRow *from, const SkewRow *to, double rate)
{
  return to->delay - from->delay - rate * (double)(to->sent - from->sent);
}

/* Noise only delays, so a change lasts if no row nearby is much faster than the one at the jump.
 * Near an end of the link too few rows show that, so only a change that is beyond doubt counts. */
static void
find_jumps(const SkewProblem *problem, const SkewLink *link, Jumps *jumps)
{
  const SkewFitParameters *parameters = problem->parameters;
  SKEW_VECTOR(const SkewRow *) tight = {0};
  SkewNumbers rates = {0};

  SKEW_FOR_EACH (row, &link->rows) {
    const SkewRow *last = tight.len ? skew_vector_last(&tight) : NULL;
    if (!row->weight || row->seen.unsure_wait ||
        (last && (row->sent <= last->sent || row->positions[1] <= last->positions[1])))
      continue;
    if (last)
      skew_vector_push(&rates, get_change(last, row, 0) / (double)(row->sent - last->sent));
    skew_vector_push(&tight, row);
  }
  double rate = skew_numbers_take_quantile(&rates, 0.5, 0);
  for (guint32 n = (guint32)parameters->lasting_rows, i = 1; tight.at && i < tight.len; i++) {
    const SkewRow *before = tight.at[i - 1], *after = tight.at[i];
    double pause =
               (double)MIN(after->sent - before->sent, after->positions[1] - before->positions[1]),
           size = after->delay - before->delay - rate * pause;
    double least = i < n || i + n > tight.len ? parameters->certain_skew : parameters->max_latency;
    gboolean lasts = fabs(size) > fmax(fmax(least, parameters->min_step_rate * pause),
                                       parameters->sharp_scatters * link->jitter);
    for (guint32 j = i - MIN(n, i); j < MIN(i + n, tight.len) && lasts; j++)
      lasts = get_change(j < i ? before : after, tight.at[j], rate) >
              -parameters->like_jumps * fabs(size);
    for (guint32 side = 0; side < 2 && lasts; side++)
      skew_vector_push(jumps, (Jump){link->clocks[side], jumps->len / 2, before->positions[side],
                                     after->positions[side], side ? size : -size});
  }
  g_free(tight.at);
}

/* Narrows a jump to where those after it agree with it, and returns the first that does not. */
static const Jump *
join_jumps(const SkewFitParameters *parameters, Jump *jump, const Jump *next, const Jump *end)
{
  for (; next < end && next->clock == jump->clock && next->from < jump->to &&
         fabs(next->size - jump->size) <= parameters->like_jumps * fabs(jump->size);
       next++) {
    jump->from = next->from;
    jump->to = MIN(jump->to, next->to);
  }
  return next;
}

/* A change goes to the clock on which more links agree, or else to the one on which half of them
 * do, or else to the one that steps forward. */
void
skew_problem_break_lines(SkewProblem *problem)
{
  Jumps jumps = {0};
  g_autofree guint32 *n_links = g_new0(guint32, problem->curves->n_clocks);

  SKEW_FOR_EACH (link, &problem->links) {
    find_jumps(problem, link, &jumps);
    for (int side = 0; side < 2; side++)
      n_links[link->clocks[side]] += link->n_tight >= 2 * problem->parameters->lasting_rows;
  }
  skew_vector_sort(&jumps, compare_jumps);
  g_autofree gsize *most_votes = g_new0(gsize, jumps.len / 2 + 1);
  for (int pass = 0; pass < 2; pass++) {
    for (const Jump *first = jumps.at, *end; first < jumps.at + jumps.len; first = end) {
      Jump jump = *first;
      end = join_jumps(problem->parameters, &jump, first + 1, jumps.at + jumps.len);
      gsize votes =
          4 * (end - first) + 2 * (2 * (end - first) >= n_links[jump.clock]) + (jump.size > 0);
      gboolean wins = pass;
      for (; first < end; first++)
        wins &= (most_votes[first->change] = MAX(most_votes[first->change], votes)) == votes;
      if (!wins)
        continue;
      SkewKnots *knots = &problem->curves->at[jump.clock].knots, ends = {0};
      skew_vector_push(&ends, skew_knots_evaluate(knots, jump.from));
      skew_vector_push(&ends, skew_knots_evaluate(knots, jump.to));
      skew_knots_merge(knots, ends);
      SKEW_FOR_EACH (knot, knots)
        knot->aligned =
            skew_time_add(knot->aligned, knot->position < jump.to ? 0 : -skew_round(jump.size));
    }
  }
  g_free(jumps.at);
  skew_problem_update_delays(problem);
}
