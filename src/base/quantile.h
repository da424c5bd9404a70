/* Order statistics of a sample. */
#pragma once

#include "base/vector.h"

typedef SKEW_VECTOR(double) SkewNumbers;

/* The one that `rank` of them lie below. It reorders them. */
double skew_numbers_find_least(SkewNumbers *numbers, guint32 rank);

/* The one that `share` of them lie below, or `otherwise` if there are none. It reorders them. */
static inline double
skew_numbers_find_quantile(SkewNumbers *numbers, double share, double otherwise)
{
  return numbers->len
             ? skew_numbers_find_least(numbers, (guint32)(share * (numbers->len - 1) + 0.5))
             : otherwise;
}

/* The same, and it empties them. */
static inline double
skew_numbers_take_quantile(SkewNumbers *numbers, double share, double otherwise)
{
  double quantile = skew_numbers_find_quantile(numbers, share, otherwise);
  skew_vector_clear(numbers);
  return quantile;
}
