/* The ways of pairing two ranks' communications, each rank's being in order, and what the times say
 * of a pairing. Any thread. */
#pragma once

#include "import/kineto/profile.h"

/* Nanoseconds between the clocks of two processes on one host, or of their GPUs. */
#define SKEW_KINETO_HOST_ERROR 1e6
/* Nanoseconds between the ends of one collective's kernels. */
#define SKEW_KINETO_END_SCATTER 10000
/* Few pairs fit by chance under any shift. One must cover so many, and this share of a rank's. */
#define SKEW_KINETO_MIN_OVERLAP 4
#define SKEW_KINETO_MIN_OVERLAP_SHARE 0.25

typedef SKEW_VECTOR(SkewKinetoCommunication *) SkewKinetoSeries;

typedef struct {
  SkewKinetoCommunication *ends[2]; /* of the first rank, and of the second */
} SkewKinetoPair;

typedef SKEW_VECTOR(SkewKinetoPair) SkewKinetoPairs;

/* Adds those that have the same sequence number. */
void skew_kineto_pair_by_sequence(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                                  SkewKinetoPairs *pairs);
/* Sets those of the only shift that the two clocks allow, or none. */
void skew_kineto_pair_by_shift(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                               gboolean share_host, SkewKinetoPairs *pairs);
/* Adds the pairs of the steps in which both have the same communications, once `renumbering` has
 * been added to the second's steps. */
void skew_kineto_pair_by_step(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                              gint64 renumbering, SkewKinetoPairs *pairs);

static inline gboolean
skew_kineto_orders(const SkewKinetoCommunication *cause, const SkewKinetoCommunication *effect)
{
  return (cause->role & SKEW_ROLE_GIVES) && (effect->role & SKEW_ROLE_WAITS);
}

/* How often one of the clocks would have to jump for these pairs to be right. They are in order. */
guint32 skew_kineto_count_jumps(const SkewKinetoPairs *pairs);
/* Clocks do jump now and then, but a wrong pairing needs that all the time. */
gboolean skew_kineto_is_plausible(const SkewKinetoPairs *pairs);
/* Whether the pairs end together, as the kernels of one collective do and no others would. */
gboolean skew_kineto_end_together(const SkewKinetoPairs *pairs);
/* The same for the nanoseconds from one end to the next, on each of two clocks. */
gboolean skew_kineto_are_like_gaps(double first, double second);

/* The root mean square by which the time from one end to the next differs between the two ranks,
 * and the number of such times. It takes in sends and receives that are kernels, as those mostly
 * end together too. */
typedef struct {
  double ns;
  guint32 n;
} SkewKinetoScatter;

SkewKinetoScatter skew_kineto_measure_scatter(const SkewKinetoPairs *pairs);
/* The logarithm of how much likelier it is that the first is wider than that they are equal. */
double skew_kineto_compare_scatters(SkewKinetoScatter wide, SkewKinetoScatter narrow);
/* By more than chance explains. */
gboolean skew_kineto_scatter_is_wider(SkewKinetoScatter wide, SkewKinetoScatter narrow);

/* Whether the pairs could be right on clocks that are at most so many nanoseconds apart. */
gboolean skew_kineto_fit_within(const SkewKinetoPairs *pairs, double error);
