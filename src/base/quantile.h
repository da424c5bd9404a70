/* Order statistics of a sample. */
#pragma once

#include "base/vector.h"

typedef SKEW_VECTOR(double) SkewNumbers;

/* The one that `rank` of them lie below, by Hoare's selection. It reorders them. */
static inline double
skew_numbers_find_least(SkewNumbers *numbers, guint32 rank)
{
  double *at = numbers->at;

  for (gint64 low = 0, high = (gint64)numbers->len - 1; low < high;) {
    double pivot = at[low + (high - low) / 2];
    gint64 i = low, j = high;
    while (i <= j) {
      while (at[i] < pivot)
        i++;
      while (at[j] > pivot)
        j--;
      if (i <= j) {
        double larger = at[i];
        at[i++] = at[j];
        at[j--] = larger;
      }
    }
    low = j < rank ? i : low;
    high = i > rank ? j : high;
  }
  return at[rank];
}

/* The one that `share` of them lie below, or `otherwise` if there are none. It empties them. */
static inline double
skew_numbers_take_quantile(SkewNumbers *numbers, double share, double otherwise)
{
  double quantile =
      numbers->len ? skew_numbers_find_least(numbers, (guint32)(share * (numbers->len - 1) + 0.5))
                   : otherwise;
  skew_vector_clear(numbers);
  return quantile;
}
