#include "import/kineto/alignment.h"

#include "base/quantile.h"

#include <math.h>

/* Ranks may count their steps differently if their windows lie no more steps apart than this. */
#define MAX_STEPS_BETWEEN 3

/* From the first pair's to the last one's. */
static double
count_steps(const SkewKinetoPairs *pairs)
{
  return fabs((double)skew_vector_last(pairs).ends[0]->step - (double)pairs->at->ends[0]->step) + 1;
}

/* By how many steps the second clock seems to be ahead, to the nearest one. */
typedef struct {
  gint64 likely; /* by the ends, or if the pairs run one way, by their quickest */
  gint64 least;  /* that the pairs allow; 0 within the error of one host's clocks */
} Lead;

static Lead
measure_lead(const SkewKinetoPairs *pairs)
{
  double low = NAN, high = NAN, length = 0;
  SkewNumbers leads = {0};

  SKEW_FOR_EACH (pair, pairs) {
    const SkewKinetoCommunication *a = pair->ends[0], *b = pair->ends[1];
    low = skew_kineto_orders(b, a) ? fmax(low, (double)(b->start - a->end)) : low;
    high = skew_kineto_orders(a, b) ? fmin(high, (double)(b->end - a->start)) : high;
    skew_vector_push(&leads, (double)(b->end - a->end));
    length += (double)a->step_length / pairs->len;
  }
  /* The program may run far ahead of its GPU, in steps that are much shorter than the kernels'. */
  if (pairs->len)
    length =
        fmax(length, (double)(skew_vector_last(pairs).ends[0]->end - pairs->at->ends[0]->start) /
                         count_steps(pairs));

  double likely = skew_numbers_take_quantile(&leads,
                                             isnan(low)    ? 0
                                             : isnan(high) ? 1
                                                           : 0.5,
                                             0),
         least = isnan(low) || isnan(high) ? likely : fmax(low, 0) + fmin(high, 0);
  return length > 0 ? (Lead){skew_round(likely / length),
                             fabs(least) > SKEW_KINETO_HOST_ERROR ? skew_round(least / length) : 0}
                    : (Lead){0};
}

static gboolean
end_further_apart(const SkewKinetoPairs *others, SkewKinetoScatter scatter)
{
  return skew_kineto_scatter_is_wider(skew_kineto_measure_scatter(others), scatter);
}

typedef struct {
  const SkewKinetoPairs *pairs;
  SkewKinetoScatter scatter; /* of those */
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
                : end_further_apart(&trial->others, trial->scatter) ||
                      (!pairs->at->ends[0]->is_kernel && !skew_kineto_count_jumps(pairs) &&
                       !skew_kineto_is_plausible(&trial->others));
  return beats;
}

/* Windows that lie far apart show a clock's error, but kernels must also be seen to end together.
 */
static gboolean
needs_proof(const Trial *trial, gint64 ahead)
{
  const SkewKinetoPairs *pairs = trial->pairs;
  SkewKinetoScatter scatter = trial->scatter;

  return fabs((double)ahead) <= count_steps(pairs) + MAX_STEPS_BETWEEN ||
         (pairs->at->ends[0]->is_kernel && (!scatter.n || scatter.ns > SKEW_KINETO_END_SCATTER));
}

/* Under other numbers the clocks may be right as they are. That is evidence in itself, which the
 * ends must outweigh with half their number. */
static gboolean
may_need_no_correction(Trial *trial, gint64 ahead)
{
  SkewKinetoScatter half = {trial->scatter.ns, trial->scatter.n / 2};

  for (gint64 n = ahead - 1; ahead && n <= ahead + 1; n++) {
    renumber(trial, n);
    if (n && trial->others.len && skew_kineto_fit_within(&trial->others, 0) &&
        !end_further_apart(&trial->others, half))
      return TRUE;
  }
  return FALSE;
}

static gboolean
may_lie_closer(Trial *trial, gint64 ahead)
{
  gboolean fits = FALSE;

  for (gint64 n = ahead - 1; ahead && n <= ahead + 1 && !fits; n++) {
    if (n && renumber(trial, n))
      fits = !skew_kineto_count_jumps(&trial->others) &&
             !end_further_apart(&trial->others, trial->scatter);
    else if (n == ahead)
      fits = needs_proof(trial, n) && !beats_wrong_numbers(trial);
  }
  return fits;
}

/* A clock's error may hide that the numbers are off by a little. */
static gboolean
neighbours_end_closer(Trial *trial)
{
  for (gint64 n = -MAX_STEPS_BETWEEN; n <= MAX_STEPS_BETWEEN && trial->scatter.n; n++)
    if (n && renumber(trial, n) &&
        skew_kineto_scatter_is_wider(trial->scatter, skew_kineto_measure_scatter(&trial->others)))
      return TRUE;
  return FALSE;
}

gboolean
skew_kineto_may_be_renumbered(const SkewKinetoPairs *pairs, SkewKinetoPairer *pair_again,
                              gconstpointer data)
{
  Lead lead = measure_lead(pairs);
  Trial trial = {pairs, skew_kineto_measure_scatter(pairs), pair_again, data};
  gboolean is_doubtful = may_need_no_correction(&trial, lead.likely) ||
                         may_lie_closer(&trial, lead.least) || neighbours_end_closer(&trial);

  g_free(trial.others.at);
  return is_doubtful;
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
                  (!share_host || skew_kineto_fit_within(&pairs, SKEW_KINETO_HOST_ERROR));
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
