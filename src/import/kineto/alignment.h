/* Finds which communications of two ranks belong together, when each rank's are in order. What it
 * cannot tell for certain it leaves unpaired. Any thread. */
#pragma once

#include "import/kineto/profile.h"

typedef SKEW_VECTOR(SkewKinetoCommunication *) SkewKinetoSeries;

typedef struct {
  SkewKinetoCommunication *ends[2]; /* of the first rank, and of the second */
} SkewKinetoPair;

typedef SKEW_VECTOR(SkewKinetoPair) SkewKinetoPairs;

typedef struct {
  SkewKinetoPairs pairs;
  gboolean overrides_steps; /* the two ranks number their profiler steps differently, or may */
} SkewKinetoAlignment;

/* Pairs collectives by their sequence numbers, or else by step and order, or else by the only shift
 * that the two clocks allow. The caller frees the pairs. */
SkewKinetoAlignment skew_kineto_align(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                                      gboolean share_host);

/* Adds the pairs of the steps in which both have the same communications, once `renumbering` has
 * been added to the second's steps. */
void skew_kineto_pair_by_step(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                              gint64 renumbering, SkewKinetoPairs *pairs);

/* Adds two ranks' pairs by step, in order. */
typedef void SkewKinetoPairer(gconstpointer data, gint64 renumbering, SkewKinetoPairs *pairs);
/* A profiler counts its steps from where it was made. So pairs by step that put two clocks whole
 * steps apart are in doubt if numbers that put them closer fit as well, or cannot be tested. */
gboolean skew_kineto_may_be_renumbered(const SkewKinetoPairs *pairs, SkewKinetoPairer *pair_again,
                                       gconstpointer data);

/* How often one of the clocks would have to jump for these pairs to be right. They are in order. */
guint32 skew_kineto_count_jumps(const SkewKinetoPairs *pairs);
/* Clocks do jump now and then, but a wrong pairing needs that all the time. */
gboolean skew_kineto_is_plausible(const SkewKinetoPairs *pairs);
/* Whether the pairs end together, as the kernels of one collective do and no others would. */
gboolean skew_kineto_end_together(const SkewKinetoPairs *pairs);
/* The same for the nanoseconds from one end to the next, on each of two clocks. */
gboolean skew_kineto_are_like_gaps(double first, double second);
/* Whether they could be right on one clock. */
gboolean skew_kineto_fit_one_host(const SkewKinetoPairs *pairs);
