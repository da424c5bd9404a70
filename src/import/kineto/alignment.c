#include "import/kineto/alignment.h"

#include "base/quantile.h"

#include <math.h>

/* Two clocks part by this much of the time, and a stamp is off by this many nanoseconds. */
#define MAX_DRIFT 500e-6
#define STAMP_ERROR 5000
/* Between the clocks of two processes on one host, or of their GPUs. */
#define HOST_ERROR 1e6
/* A plausible pairing needs a jump once in so many pairs at most. */
#define PAIRS_PER_JUMP 20
/* Few pairs fit by chance under any shift. One must cover so many, and this share of a rank's. */
#define MIN_OVERLAP 4
#define MIN_OVERLAP_SHARE 0.25
/* Ranks may count their steps differently if their windows lie no more steps apart than this. */
#define MAX_STEPS_BETWEEN 3
/* Where so many shifts fit, trying the rest would take quadratic time. */
#define MAX_FITTING 128
/* Of the ends of one collective's kernels. */
#define END_SCATTER 10000
/* By chance, the logarithms of the scatters of two pairings differ by less than this over the root
 * of their length. A scatter counts as no less than the rounding of stamps, in nanoseconds. */
#define CHANCE_SCATTER 6
#define MIN_SCATTER 500

/* How far the second clock can be ahead, from what has been seen of it. */
typedef struct {
  double low, high;
  gint64 origin, time; /* the first is taken off both bounds */
  gboolean has_any;
} Offset;

static gboolean
is_alike(const SkewKinetoCommunication *a, const SkewKinetoCommunication *b)
{
  return (!a->size || !b->size || a->size == b->size) &&
         (a->action != SKEW_KINETO_COLLECTIVE ||
          (a->operation == b->operation &&
           (a->peer == b->peer || a->peer == SKEW_NONE || b->peer == SKEW_NONE)));
}

static gboolean
orders(const SkewKinetoCommunication *cause, const SkewKinetoCommunication *effect)
{
  return (cause->role & SKEW_ROLE_GIVES) && (effect->role & SKEW_ROLE_WAITS);
}

/* Returns FALSE if the clocks must have jumped, and then starts afresh. */
static gboolean
narrow(Offset *offset, const SkewKinetoCommunication *a, const SkewKinetoCommunication *b)
{
  if (!offset->has_any)
    *offset = (Offset){-INFINITY, INFINITY, b->start - a->start, a->start, TRUE};
  double slack =
             MAX_DRIFT * (fabs((double)(a->start - offset->time)) + (double)(a->end - a->start)),
         low = orders(b, a) ? (double)(b->start - a->end) - (double)offset->origin - STAMP_ERROR
                            : -INFINITY,
         high = orders(a, b) ? (double)(b->end - a->start) - (double)offset->origin + STAMP_ERROR
                             : INFINITY;
  gboolean fits = low <= offset->high + slack && high >= offset->low - slack;

  offset->low = fits ? fmax(low, offset->low - slack) : low;
  offset->high = fits ? fmin(high, offset->high + slack) : high;
  offset->time = a->start;
  return fits;
}

guint32
skew_kineto_count_jumps(const SkewKinetoPairs *pairs)
{
  Offset offset = {0};
  guint32 n = 0;
  SKEW_FOR_EACH (pair, pairs)
    n += !narrow(&offset, pair->ends[0], pair->ends[1]);
  return n;
}

gboolean
skew_kineto_fit_one_host(const SkewKinetoPairs *pairs)
{
  SKEW_FOR_EACH (pair, pairs)
    if (!narrow(&(Offset){-HOST_ERROR, HOST_ERROR, 0, pair->ends[0]->start, TRUE}, pair->ends[0],
                pair->ends[1]))
      return FALSE;
  return TRUE;
}

gboolean
skew_kineto_is_plausible(const SkewKinetoPairs *pairs)
{
  return skew_kineto_count_jumps(pairs) <=
         (pairs->len + PAIRS_PER_JUMP - MIN_OVERLAP) / PAIRS_PER_JUMP;
}

gboolean
skew_kineto_are_like_gaps(double first, double second)
{
  return fabs(first - second) <= END_SCATTER + MAX_DRIFT / 2 * fabs(first);
}

gboolean
skew_kineto_end_together(const SkewKinetoPairs *pairs)
{
  const SkewKinetoPair *last = NULL;
  guint32 n = 0, n_together = 0;

  SKEW_FOR_EACH (pair, pairs) {
    if (!orders(pair->ends[0], pair->ends[1]) || !orders(pair->ends[1], pair->ends[0]))
      continue;
    double first = last ? (double)(pair->ends[0]->end - last->ends[0]->end) : 0,
           second = last ? (double)(pair->ends[1]->end - last->ends[1]->end) : 0;
    n += last != NULL;
    n_together += last && skew_kineto_are_like_gaps(first, second);
    last = pair;
  }
  return 2 * n_together > n;
}

static guint32
skip_step(const SkewKinetoSeries *series, guint32 first)
{
  guint32 end = first;
  while (end < series->len && series->at[end]->step == series->at[first]->step)
    end++;
  return end;
}

void
skew_kineto_pair_by_step(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                         gint64 renumbering, SkewKinetoPairs *pairs)
{
  for (guint32 i = 0, j = 0; i < first->len && j < second->len;) {
    __int128 a = first->at[i]->step, b = second->at[j]->step;
    b += b == SKEW_NO_LABEL ? 0 : renumbering;
    guint32 n = a <= b ? skip_step(first, i) - i : 0, m = b <= a ? skip_step(second, j) - j : 0;
    gboolean are_alike = n == m && a != SKEW_NO_LABEL;
    for (guint32 k = 0; k < n && are_alike; k++)
      are_alike = is_alike(first->at[i + k], second->at[j + k]);
    for (guint32 k = 0; k < n && are_alike; k++)
      skew_vector_push(pairs, (SkewKinetoPair){{first->at[i + k], second->at[j + k]}});
    i += n;
    j += m;
  }
}

/* From the first pair to the last. */
static gint64
count_steps(const SkewKinetoPairs *pairs)
{
  return pairs->len ? skew_vector_last(pairs).ends[0]->step - pairs->at->ends[0]->step : 0;
}

/* By how many steps the second clock seems to be ahead, to the nearest one: as little as the pairs
 * allow, or if they run one way, as much as their quickest takes. */
static gint64
count_steps_ahead(const SkewKinetoPairs *pairs)
{
  double low = NAN, high = NAN, length = 0;

  SKEW_FOR_EACH (pair, pairs) {
    const SkewKinetoCommunication *a = pair->ends[0], *b = pair->ends[1];
    low = orders(b, a) ? fmax(low, (double)(b->start - a->end)) : low;
    high = orders(a, b) ? fmin(high, (double)(b->end - a->start)) : high;
    length += (double)a->step_length / pairs->len;
  }
  /* The program may run far ahead of its GPU, in steps that are much shorter than the kernels'. */
  if (count_steps(pairs) > 0)
    length =
        fmax(length, (double)(skew_vector_last(pairs).ends[0]->start - pairs->at->ends[0]->start) /
                         (double)(count_steps(pairs) + 1));

  double ahead = isnan(low) ? high : isnan(high) ? low : fmax(low, 0) + fmin(high, 0);
  return fabs(ahead) > HOST_ERROR && length > 0 ? skew_round(ahead / length) : 0;
}

/* The median by which the time from one end to the next differs between the two ranks, and the
 * number of such times. A send's kernel mostly ends with its receive's too. */
static double
measure_scatter(const SkewKinetoPairs *pairs, guint32 *n)
{
  const SkewKinetoPair *last = NULL;
  SkewNumbers differences = {0};

  SKEW_FOR_EACH (pair, pairs) {
    const SkewKinetoCommunication *a = pair->ends[0], *b = pair->ends[1];
    if (!(orders(a, b) && orders(b, a)) && !(a->is_kernel && a->action != SKEW_KINETO_COLLECTIVE))
      continue;
    if (last)
      skew_vector_push(&differences, fabs((double)(a->end - last->ends[0]->end) -
                                          (double)(b->end - last->ends[1]->end)));
    last = pair;
  }
  *n = differences.len;
  return MIN_SCATTER + skew_numbers_take_quantile(&differences, 0.5, 0);
}

static gboolean
end_further_apart(const SkewKinetoPairs *others, const SkewKinetoPairs *pairs)
{
  guint32 n, m;
  double ratio = measure_scatter(others, &n) / measure_scatter(pairs, &m);

  return (skew_kineto_end_together(pairs) && !skew_kineto_end_together(others)) ||
         log(ratio) * sqrt(MIN(n, m)) > CHANCE_SCATTER;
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
  return trial->others.len >= MAX(MIN_OVERLAP, MIN_OVERLAP_SHARE * trial->pairs->len);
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
                ? pairs->len >= MIN_OVERLAP && skew_kineto_end_together(pairs)
                : end_further_apart(&trial->others, pairs) ||
                      (!pairs->at->ends[0]->is_kernel && !skew_kineto_count_jumps(pairs) &&
                       !skew_kineto_is_plausible(&trial->others));
  return beats;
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
      fits = ABS(n) - MAX_STEPS_BETWEEN <= count_steps(pairs) && !beats_wrong_numbers(&trial);
  }
  g_free(trial.others.at);
  return fits;
}

static void
pair_by_sequence(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                 SkewKinetoPairs *pairs)
{
  for (guint32 i = 0, j = 0; i < first->len && j < second->len;) {
    SkewKinetoCommunication *a = first->at[i], *b = second->at[j];
    if (a->sequence == b->sequence && a->sequence != SKEW_NO_LABEL && is_alike(a, b))
      skew_vector_push(pairs, (SkewKinetoPair){{a, b}});
    i += a->sequence <= b->sequence;
    j += b->sequence <= a->sequence;
  }
}

/* The first's nth would go with the second's n + `shift`. Returns how many pairs that makes, or 0
 * if they cannot be right. */
static guint32
try_shift(const SkewKinetoSeries *first, const SkewKinetoSeries *second, gint64 shift,
          gboolean share_host)
{
  guint32 start = MAX(-shift, 0), end = MIN(first->len, second->len - shift);
  Offset offset = {0};

  if (share_host)
    offset = (Offset){-HOST_ERROR, HOST_ERROR, 0, first->at[start]->start, TRUE};
  for (guint32 i = start; i < end; i++)
    if (!is_alike(first->at[i], second->at[i + shift]) ||
        !narrow(&offset, first->at[i], second->at[i + shift]))
      return 0;
  return end - start;
}

static void
list_pairs(const SkewKinetoSeries *first, const SkewKinetoSeries *second, gint64 shift, guint32 n,
           SkewKinetoPairs *pairs)
{
  pairs->len = 0;
  for (guint32 i = MAX(-shift, 0); pairs->len < n; i++)
    skew_vector_push(pairs, (SkewKinetoPair){{first->at[i], second->at[i + shift]}});
}

/* From the shifts that pair most. One is the only one unless another makes half as many pairs. Of
 * several, one still is if it alone makes them end together. */
static void
pair_by_shift(const SkewKinetoSeries *first, const SkewKinetoSeries *second, gboolean share_host,
              SkewKinetoPairs *pairs)
{
  guint32 most = MIN(first->len, second->len),
          least = MAX(MIN_OVERLAP, (guint32)(MIN_OVERLAP_SHARE * most)), best = 0, n_fitting = 0,
          n_together = 0;
  gint64 low = MIN((gint64)second->len - first->len, 0),
         high = MAX((gint64)second->len - first->len, 0), found = 0;

  for (guint32 n = most;
       n >= MAX(best ? (best + 1) / 2 : least, 2) && n_together < 2 && n_fitting < MAX_FITTING;
       n--, low--, high++) {
    for (gint64 shift = low; shift <= high && n_together < 2 && n_fitting < MAX_FITTING;
         shift += n == most ? 1 : high - low) {
      if (!try_shift(first, second, shift, share_host))
        continue;
      list_pairs(first, second, shift, n, pairs);

      gboolean is_together = skew_kineto_end_together(pairs);
      if (!n_fitting++ || is_together) {
        best = n;
        found = shift;
      }
      n_together += is_together;
    }
  }
  list_pairs(first, second, found, n_fitting == 1 || n_together == 1 ? best : 0, pairs);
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

  pair_by_sequence(first, second, &pairs);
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

  pair_by_shift(first, second, share_host, &shifted);
  if (fits ? skew_kineto_end_together(&shifted)
           : shifted.len > pairs.len / 2 || !skew_kineto_is_plausible(&pairs)) {
    g_free(pairs.at);
    return (SkewKinetoAlignment){shifted, have_other_steps(&shifted)};
  }
  g_free(shifted.at);
  return (SkewKinetoAlignment){pairs, is_doubtful};
}
