/* Order statistics of a sample. */
#pragma once

#include "base/vector.h"

typedef SKEW_VECTOR(double) SkewNumbers;

/* The one that `share` of them lie below, or `otherwise` if there are none. It empties them. */
static inline double
skew_numbers_take_quantile(SkewNumbers *numbers, double share, double otherwise)
{
  skew_vector_sort(numbers, skew_compare_doubles);
  double quantile =
      numbers->len ? numbers->at[(guint32)(share * (numbers->len - 1) + 0.5)] : otherwise;
  skew_vector_clear(numbers);
  return quantile;
}

/* The one that `rank` of them lie below. It reorders them, and takes a pass for each rank. */
static inline double
skew_numbers_find_least(SkewNumbers *numbers, guint32 rank)
{
  for (double *least = numbers->at; least <= numbers->at + rank; least++)
    for (double *other = least + 1; other < numbers->at + numbers->len; other++)
      if (*other < *least) {
        double lower = *other;
        *other = *least;
        *least = lower;
      }
  return numbers->at[rank];
}
