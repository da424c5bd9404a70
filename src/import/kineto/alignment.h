/* Finds which communications of two ranks belong together, when each rank's are in order. What it
 * cannot tell for certain it leaves unpaired. Any thread. */
#pragma once

#include "import/kineto/pairs.h"

typedef struct {
  SkewKinetoPairs pairs;
  gboolean overrides_steps; /* the two ranks number their profiler steps differently, or may */
} SkewKinetoAlignment;

/* Pairs collectives by their sequence numbers, or else by step and order, or else by the only shift
 * that the two clocks allow. The steps' numbers go untested if the ranks are known to
 * `count_alike`. The caller frees the pairs. */
SkewKinetoAlignment skew_kineto_align(const SkewKinetoSeries *first, const SkewKinetoSeries *second,
                                      gboolean share_host, gboolean count_alike);

/* Adds two ranks' pairs by step, in order. */
typedef void SkewKinetoPairer(gconstpointer data, gint64 renumbering, SkewKinetoPairs *pairs);
/* A profiler counts its steps from where it was made. So pairs by step are in doubt if other
 * numbers fit better, or if they put two clocks whole steps apart, and numbers that put them closer
 * fit as well or cannot be tested. Numbers that `are_suspect` must also beat those next to them. */
gboolean skew_kineto_may_be_renumbered(const SkewKinetoPairs *pairs, SkewKinetoPairer *pair_again,
                                       gconstpointer data, gboolean are_suspect);
