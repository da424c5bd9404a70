#include "import/kineto/pairs.h"

#include "base/quantile.h"

#include <math.h>

/* Two clocks part by this much of the time, and a stamp is off by this many nanoseconds. */
#define MAX_DRIFT 500e-6
#define STAMP_ERROR 5000
/* A plausible pairing needs a jump once in so many pairs at most. */
#define PAIRS_PER_JUMP 20
/* Where so many shifts fit, trying the rest would take quadratic time. */
#define MAX_FITTING 128
/* A scatter counts as no less than the rounding of stamps, in nanoseconds, and an outlier as no
 * more than so many medians. */
#define MIN_SCATTER 500
#define OUTLIER 4
/* More gaps than this prove no more, since scatter also changes a little in the course of a run. */
#define MAX_GAPS 100
/* The logarithm of a likelihood ratio that chance does not reach. */
#define BEYOND_CHANCE 10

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

/* Returns FALSE if the clocks must have jumped, and then starts afresh. */
static gboolean
narrow(Offset *offset, const SkewKinetoCommunication *a, const SkewKinetoCommunication *b)
{
  if (!offset->has_any)
    *offset = (Offset){-INFINITY, INFINITY, b->start - a->start, a->start, TRUE};
  double slack =
             MAX_DRIFT * (fabs((double)(a->start - offset->time)) + (double)(a->end - a->start)),
         low = skew_kineto_orders(b, a)
                   ? (double)(b->start - a->end) - (double)offset->origin - STAMP_ERROR
                   : -INFINITY,
         high = skew_kineto_orders(a, b)
                    ? (double)(b->end - a->start) - (double)offset->origin + STAMP_ERROR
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
skew_kineto_fit_within(const SkewKinetoPairs *pairs, double error)
{
  SKEW_FOR_EACH (pair, pairs)
    if (!narrow(&(Offset){-error, error, 0, pair->ends[0]->start, TRUE}, pair->ends[0],
                pair->ends[1]))
      return FALSE;
  return TRUE;
}

gboolean
skew_kineto_is_plausible(const SkewKinetoPairs *pairs)
{
  return skew_kineto_count_jumps(pairs) <=
         (pairs->len + PAIRS_PER_JUMP - SKEW_KINETO_MIN_OVERLAP) / PAIRS_PER_JUMP;
}

gboolean
skew_kineto_are_like_gaps(double first, double second)
{
  return fabs(first - second) <= SKEW_KINETO_END_SCATTER + MAX_DRIFT / 2 * fabs(first);
}

gboolean
skew_kineto_end_together(const SkewKinetoPairs *pairs)
{
  const SkewKinetoPair *last = NULL;
  guint32 n = 0, n_together = 0;

  SKEW_FOR_EACH (pair, pairs) {
    if (!skew_kineto_orders(pair->ends[0], pair->ends[1]) ||
        !skew_kineto_orders(pair->ends[1], pair->ends[0]))
      continue;
    double first = last ? (double)(pair->ends[0]->end - last->ends[0]->end) : 0,
           second = last ? (double)(pair->ends[1]->end - last->ends[1]->end) : 0;
    n += last != NULL;
    n_together += last && skew_kineto_are_like_gaps(first, second);
    last = pair;
  }
  return 2 * n_together > n;
}

SkewKinetoScatter
skew_kineto_measure_scatter(const SkewKinetoPairs *pairs)
{
  const SkewKinetoPair *last = NULL;
  SkewNumbers differences = {0};

  SKEW_FOR_EACH (pair, pairs) {
    const SkewKinetoCommunication *a = pair->ends[0], *b = pair->ends[1];
    if (!(skew_kineto_orders(a, b) && skew_kineto_orders(b, a)) &&
        !(a->is_kernel && a->action != SKEW_KINETO_COLLECTIVE))
      continue;
    if (last)
      skew_vector_push(&differences, fabs((double)(a->end - last->ends[0]->end) -
                                          (double)(b->end - last->ends[1]->end)));
    last = pair;
  }
  guint32 n = differences.len;
  skew_vector_sort(&differences, skew_compare_doubles);
  double most = n ? OUTLIER * (MIN_SCATTER + differences.at[n / 2]) : 0, variance = 0;
  SKEW_FOR_EACH (difference, &differences)
    variance += pow(fmin(*difference, most), 2) / n;
  g_free(differences.at);
  return (SkewKinetoScatter){MIN_SCATTER + sqrt(variance), n};
}

double
skew_kineto_compare_scatters(SkewKinetoScatter wide, SkewKinetoScatter narrow)
{
  double ratio = wide.ns / narrow.ns, n = MIN(wide.n, MAX_GAPS), m = MIN(narrow.n, MAX_GAPS);

  return ratio > 1 && n && m ? (n + m) / 2 * log((n * ratio * ratio + m) / (n + m)) - n * log(ratio)
                             : 0;
}

gboolean
skew_kineto_scatter_is_wider(SkewKinetoScatter wide, SkewKinetoScatter narrow)
{
  return skew_kineto_compare_scatters(wide, narrow) > BEYOND_CHANCE;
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

void
skew_kineto_pair_by_sequence(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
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
    offset =
        (Offset){-SKEW_KINETO_HOST_ERROR, SKEW_KINETO_HOST_ERROR, 0, first->at[start]->start, TRUE};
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
 * several, one still is if it makes them end together, and closer than the rest by more than
 * chance. */
void
skew_kineto_pair_by_shift(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                          gboolean share_host, SkewKinetoPairs *pairs)
{
  guint32 most = MIN(first->len, second->len),
          least = MAX(SKEW_KINETO_MIN_OVERLAP, (guint32)(SKEW_KINETO_MIN_OVERLAP_SHARE * most)),
          best = 0, closest = SKEW_NONE;
  gint64 low = MIN((gint64)second->len - first->len, 0),
         high = MAX((gint64)second->len - first->len, 0), found = 0;
  SKEW_VECTOR(SkewKinetoScatter) fitting = {0};

  for (guint32 n = most; n >= MAX(best ? (best + 1) / 2 : least, 2) && fitting.len < MAX_FITTING;
       n--, low--, high++) {
    for (gint64 shift = low; shift <= high && fitting.len < MAX_FITTING;
         shift += n == most ? 1 : high - low) {
      if (!try_shift(first, second, shift, share_host))
        continue;
      list_pairs(first, second, shift, n, pairs);

      SkewKinetoScatter scatter = skew_kineto_measure_scatter(pairs);
      gboolean is_closest = (closest == SKEW_NONE || scatter.ns < fitting.at[closest].ns) &&
                            skew_kineto_end_together(pairs);
      if (!fitting.len || is_closest) {
        best = n;
        found = shift;
      }
      closest = is_closest ? fitting.len : closest;
      skew_vector_push(&fitting, scatter);
    }
  }

  gboolean stands_out = closest != SKEW_NONE;
  for (guint32 i = 0; i < fitting.len && stands_out; i++)
    stands_out = i == closest || skew_kineto_scatter_is_wider(fitting.at[i], fitting.at[closest]);
  list_pairs(first, second, found, fitting.len == 1 || stands_out ? best : 0, pairs);
  g_free(fitting.at);
}
