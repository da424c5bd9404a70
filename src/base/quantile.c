#include "base/quantile.h"

/* Hoare's selection. The pivot, or what was swapped past it, stops both scans. */
double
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
