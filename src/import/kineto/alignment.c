#include "import/kineto/alignment.h"

#include <math.h>

/* Ranks may count their steps differently if their windows lie no more steps apart than this. */
#define MAX_STEPS_BETWEEN 3

/* From the first pair's to the last one's. */
static double
count_steps(const SkewKinetoPairs *pairs)
{
  return fabs((double)skew_vector_last(pairs).ends[0]->step - (double)pairs->at->ends[0]->step) + 1;
}

/* By how many steps the second clock seems to be ahead, to the nearest one: as little as the pairs
 * allow, or if they run one way, as much as their quickest takes from end to end. */
static gint64
count_steps_ahead(const SkewKinetoPairs *pairs)
{
  double low = NAN, high = NAN, least = NAN, most = NAN, length = 0;

  SKEW_FOR_EACH (pair, pairs) {
    const SkewKinetoCommunication *a = pair->ends[0], *b = pair->ends[1];
    low = skew_kineto_orders(b, a) ? fmax(low, (double)(b->start - a->end)) : low;
    high = skew_kineto_orders(a, b) ? fmin(high, (double)(b->end - a->start)) : high;
    least = fmin(least, (double)(b->end - a->end));
    most = fmax(most, (double)(b->end - a->end));
    length += (double)a->step_length / pairs->len;
  }
  /* The program may run far ahead of its GPU, in steps that are much shorter than the kernels'. */
  if (pairs->len)
    length =
        fmax(length, (double)(skew_vector_last(pairs).ends[0]->end - pairs->at->ends[0]->start) /
                         count_steps(pairs));

  double ahead = isnan(low) ? least : isnan(high) ? most : fmax(low, 0) + fmin(high, 0);
  return fabs(ahead) > SKEW_KINETO_HOST_ERROR && length > 0 ? skew_round(ahead / length) : 0;
}

static gboolean
end_further_apart(const SkewKinetoPairs *others, const SkewKinetoPairs *pairs)
{
  return skew_kineto_scatter_is_wider(skew_kineto_measure_scatter(others),
                                      skew_kineto_measure_scatter(pairs));
}

typedef struct {
  const SkewKinetoPairs *pairs;
  SkewKinetoPairer *pair_again;
  gconstpointer data;
  SkewKinetoPairs others;
} Trial;

/* Returns whether that leaves enough pairs to judge by. */
static gboolean
renumber(Trial *trial, gint64 renumbering)
{
  trial->others.len = 0;
  trial->pair_again(trial->data, renumbering, &trial->others);
  return trial->others.len >=
         MAX(SKEW_KINETO_MIN_OVERLAP, SKEW_KINETO_MIN_OVERLAP_SHARE * trial->pairs->len);
}

/* Where other numbers cannot be tried, those that are off by one stand for any that are wrong.
 * Kernels must show it by their ends, as a short window needs no jump by chance. */
static gboolean
beats_wrong_numbers(Trial *trial)
{
  const SkewKinetoPairs *pairs = trial->pairs;
  gboolean beats = TRUE;

  for (gint64 n = -1; n <= 1 && beats; n += 2)
    beats = !renumber(trial, n)
                ? pairs->len >= SKEW_KINETO_MIN_OVERLAP && skew_kineto_end_together(pairs)
                : end_further_apart(&trial->others, pairs) ||
                      (!pairs->at->ends[0]->is_kernel && !skew_kineto_count_jumps(pairs) &&
                       !skew_kineto_is_plausible(&trial->others));
  return beats;
}

/* Windows that lie far apart show a clock's error, but kernels must also be seen to end together.
 */
static gboolean
needs_proof(const SkewKinetoPairs *pairs, gint64 ahead)
{
  SkewKinetoScatter scatter = skew_kineto_measure_scatter(pairs);
  return fabs((double)ahead) <= count_steps(pairs) + MAX_STEPS_BETWEEN ||
         (pairs->at->ends[0]->is_kernel && (!scatter.n || scatter.ns > SKEW_KINETO_END_SCATTER));
}

gboolean
skew_kineto_may_be_renumbered(const SkewKinetoPairs *pairs, SkewKinetoPairer *pair_again,
                              gconstpointer data)
{
  gint64 ahead = count_steps_ahead(pairs);
  Trial trial = {pairs, pair_again, data};
  gboolean fits = FALSE;

  for (gint64 n = ahead - 1; ahead && n <= ahead + 1 && !fits; n++) {
    if (n && renumber(&trial, n))
      fits = !skew_kineto_count_jumps(&trial.others) && !end_further_apart(&trial.others, pairs);
    else if (n == ahead)
      fits = needs_proof(pairs, n) && !beats_wrong_numbers(&trial);
  }
  /* A clock's error may hide that the numbers are off by a little. */
  SkewKinetoScatter scatter =
      skew_kineto_end_together(pairs) ? (SkewKinetoScatter){0} : skew_kineto_measure_scatter(pairs);
  for (gint64 n = -MAX_STEPS_BETWEEN; n <= MAX_STEPS_BETWEEN && !fits && scatter.n; n++)
    fits = n && renumber(&trial, n) &&
           skew_kineto_scatter_is_wider(scatter, skew_kineto_measure_scatter(&trial.others));
  g_free(trial.others.at);
  return fits;
}

static gboolean
have_other_steps(const SkewKinetoPairs *pairs)
{
  guint32 n = 0;
  SKEW_FOR_EACH (pair, pairs)
    n += pair->ends[0]->step != pair->ends[1]->step;
  return 2 * n > pairs->len;
}

static void
pair_series(gconstpointer data, gint64 renumbering, SkewKinetoPairs *pairs)
{
  const SkewKinetoSeries *const *sides = data;
  skew_kineto_pair_by_step(sides[0], sides[1], renumbering, pairs);
}

SkewKinetoAlignment
skew_kineto_align(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                  gboolean share_host)
{
  SkewKinetoPairs pairs = {0}, shifted = {0};

  skew_kineto_pair_by_sequence(first, second, &pairs);
  if (pairs.len ||
      (first->at[0]->sequence != SKEW_NO_LABEL &&
       second->at[0]->sequence != SKEW_NO_LABEL)) { /* Another run has the same numbers. */
    pairs.len = skew_kineto_is_plausible(&pairs) ? pairs.len : 0;
    return (SkewKinetoAlignment){pairs, have_other_steps(&pairs)};
  }

  skew_kineto_pair_by_step(first, second, 0, &pairs);
  gboolean is_doubtful = skew_kineto_may_be_renumbered(&pairs, pair_series,
                                                       (const SkewKinetoSeries *[]){first, second});
  pairs.len = is_doubtful ? 0 : pairs.len;
  gboolean fits = pairs.len && !skew_kineto_count_jumps(&pairs) &&
                  (!share_host || skew_kineto_fit_one_host(&pairs));
  if (fits && skew_kineto_end_together(&pairs))
    return (SkewKinetoAlignment){pairs};

  skew_kineto_pair_by_shift(first, second, share_host, &shifted);
  if (fits ? skew_kineto_end_together(&shifted)
           : shifted.len > pairs.len / 2 || !skew_kineto_is_plausible(&pairs)) {
    g_free(pairs.at);
    return (SkewKinetoAlignment){shifted, have_other_steps(&shifted)};
  }
  g_free(shifted.at);
  return (SkewKinetoAlignment){pairs, is_doubtful};
}
