#include "import/kineto/alignment.h"

#include "base/quantile.h"

#include <math.h>

/* Numbers that are off by so many steps are always tried. */
#define NEIGHBOURS 3
/* The logarithm of a likelihood ratio by which the ends put the numbers of short steps in doubt. */
#define DOUBT 3
/* The ends show a clock's lead to within so many of their scatters. */
#define END_ERROR 4
/* Nanoseconds between the windows of two ranks whose profilers were made at different steps. */
#define MAX_BETWEEN_WINDOWS 10e9
/* If wrong numbers need so many jumps of a clock, hardly any need none by chance. */
#define TELLING_JUMPS 5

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
  /* A single step may have been a slow one. */
  if (pairs->len && count_steps(pairs) == 1)
    length /= 2;

  double likely = skew_numbers_take_quantile(&leads,
                                             isnan(low)    ? 0
                                             : isnan(high) ? 1
                                                           : 0.5,
                                             0),
         least = isnan(low) || isnan(high) ? likely : fmax(low, 0) + fmin(high, 0);
  /* Long waits make the bounds wide, but the ends still tell. */
  SkewKinetoScatter scatter = skew_kineto_measure_scatter(pairs);
  if (scatter.n && fabs(likely) - END_ERROR * scatter.ns > fabs(least))
    least = likely - copysign(END_ERROR * scatter.ns, likely);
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
  gint64 renumbering; /* that gives them */
  SkewKinetoPairs others;
} Trial;

/* Returns whether that leaves enough pairs to judge by. */
static gboolean
renumber(Trial *trial, gint64 renumbering)
{
  trial->others.len = 0;
  trial->pair_again(trial->data, trial->renumbering + renumbering, &trial->others);
  return trial->others.len >=
         MAX(SKEW_KINETO_MIN_OVERLAP, SKEW_KINETO_MIN_OVERLAP_SHARE * trial->pairs->len);
}

/* Windows that lie far apart show a clock's error, but kernels must also be seen to end together.
 */
static gboolean
needs_proof(const Trial *trial)
{
  SkewKinetoCommunication *const *first = trial->pairs->at->ends;
  double length = (double)(skew_vector_last(trial->pairs).ends[0]->end - first[0]->start);

  return fabs((double)(first[1]->start - first[0]->start)) <=
             fmax(length + NEIGHBOURS * (double)first[0]->step_length, MAX_BETWEEN_WINDOWS) ||
         (first[0]->is_kernel &&
          (!trial->scatter.n || trial->scatter.ns > SKEW_KINETO_END_SCATTER));
}

/* Where other numbers cannot be tried, those that are off by one stand for any that are wrong.
 * Kernels must show it by their ends, as a short window needs no jump by chance. A single step has
 * no neighbours, and its kernels must just end together. */
static gboolean
beats_wrong_numbers(Trial *trial)
{
  const SkewKinetoPairs *pairs = trial->pairs;
  gboolean is_kernel = pairs->at->ends[0]->is_kernel, beats = TRUE;

  if (count_steps(pairs) == 1)
    return is_kernel && pairs->len >= SKEW_KINETO_MIN_OVERLAP && skew_kineto_end_together(pairs);
  for (gint64 n = -1; n <= 1 && beats; n += 2)
    beats = renumber(trial, n) && (end_further_apart(&trial->others, trial->scatter) ||
                                   (!is_kernel && !skew_kineto_count_jumps(pairs) &&
                                    skew_kineto_count_jumps(&trial->others) >= TELLING_JUMPS));
  return beats;
}

/* Under other numbers the clocks may be right as they are. That is evidence in itself, which the
 * ends must outweigh with half their number. */
static gboolean
may_need_no_correction(Trial *trial, gint64 ahead)
{
  SkewKinetoScatter half = {trial->scatter.ns, trial->scatter.n / 2};
  gboolean fits = FALSE;

  for (gint64 n = ahead - 1; ahead && n <= ahead + 1 && !fits; n++) {
    gboolean has_enough = renumber(trial, n);
    if (n && skew_kineto_fit_within(&trial->others, 0))
      fits = has_enough ? !end_further_apart(&trial->others, half)
                        : (trial->others.len || n == ahead) && needs_proof(trial) &&
                              !beats_wrong_numbers(trial);
  }
  return fits;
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
      fits = needs_proof(trial) && !beats_wrong_numbers(trial);
  }
  return fits;
}

/* A clock's error may hide that the numbers are off by a little. Doubt takes less than proof, but
 * the longer the steps, the less likely is an error that just cancels some. */
static gboolean
neighbours_end_closer(Trial *trial)
{
  if (!trial->scatter.n)
    return FALSE;
  double enough =
      DOUBT + log1p((double)trial->pairs->at->ends[0]->step_length / SKEW_KINETO_HOST_ERROR);

  for (gint64 n = -NEIGHBOURS; n <= NEIGHBOURS; n++) {
    if (!n)
      continue;
    renumber(trial, n);
    SkewKinetoScatter scatter = skew_kineto_measure_scatter(&trial->others);
    if (scatter.n > 1 && skew_kineto_compare_scatters(trial->scatter, scatter) > enough &&
        skew_kineto_count_jumps(&trial->others) <= skew_kineto_count_jumps(trial->pairs))
      return TRUE;
  }
  return FALSE;
}

gboolean
skew_kineto_may_be_renumbered(const SkewKinetoPairs *pairs, SkewKinetoPairer *pair_again,
                              gconstpointer data, gboolean are_suspect)
{
  Lead lead = measure_lead(pairs);
  Trial trial = {pairs, skew_kineto_measure_scatter(pairs), pair_again, data};
  gboolean is_doubtful = may_need_no_correction(&trial, lead.likely) ||
                         may_lie_closer(&trial, lead.least) || neighbours_end_closer(&trial) ||
                         (are_suspect && pairs->len && !beats_wrong_numbers(&trial));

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

/* Pairs that need distant clocks may fit by chance, though the two windows have no step in common.
 */
static gboolean
is_proven(const SkewKinetoPairs *pairs, const SkewKinetoSeries *const sides[2])
{
  SkewKinetoCommunication *const *middle = pairs->at[pairs->len / 2].ends;
  if (middle[0]->step == SKEW_NO_LABEL || middle[1]->step == SKEW_NO_LABEL)
    return TRUE;

  Trial trial = {pairs, skew_kineto_measure_scatter(pairs), pair_series, sides,
                 middle[0]->step - middle[1]->step};
  gboolean beats = !needs_proof(&trial) || beats_wrong_numbers(&trial);
  g_free(trial.others.at);
  return beats;
}

SkewKinetoAlignment
skew_kineto_align(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                  gboolean share_host, gboolean count_alike)
{
  const SkewKinetoSeries *sides[] = {first, second};
  SkewKinetoPairs pairs = {0}, shifted = {0};

  skew_kineto_pair_by_sequence(first, second, &pairs);
  if (pairs.len ||
      (first->at[0]->sequence != SKEW_NO_LABEL &&
       second->at[0]->sequence != SKEW_NO_LABEL)) { /* Another run has the same numbers. */
    pairs.len = skew_kineto_is_plausible(&pairs) ? pairs.len : 0;
    return (SkewKinetoAlignment){pairs, have_other_steps(&pairs)};
  }

  skew_kineto_pair_by_step(first, second, 0, &pairs);
  gboolean splits_host = share_host && !skew_kineto_fit_within(&pairs, SKEW_KINETO_HOST_ERROR),
           is_doubtful =
               !count_alike && (skew_kineto_may_be_renumbered(&pairs, pair_series, sides, FALSE) ||
                                (splits_host && !is_proven(&pairs, sides)));
  pairs.len = is_doubtful ? 0 : pairs.len;
  gboolean fits = pairs.len && !skew_kineto_count_jumps(&pairs) && !splits_host;
  if (fits && skew_kineto_end_together(&pairs))
    return (SkewKinetoAlignment){pairs};

  skew_kineto_pair_by_shift(first, second, share_host, &shifted);
  if ((measure_lead(&shifted).likely || have_other_steps(&shifted)) && !is_proven(&shifted, sides))
    shifted.len = 0;
  if (fits ? skew_kineto_end_together(&shifted)
           : shifted.len > pairs.len / 2 || !skew_kineto_is_plausible(&pairs)) {
    g_free(pairs.at);
    return (SkewKinetoAlignment){shifted, have_other_steps(&shifted)};
  }
  g_free(shifted.at);
  return (SkewKinetoAlignment){pairs, is_doubtful};
}
