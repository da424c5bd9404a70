#include "base/vector.h"

#include "base/spill.h"

#include <string.h>

#define MAX_SORTED_IN_MEMORY (4 << 20)

gpointer
skew_vector_grow(gpointer elements, guint32 *capacity, gsize element_size)
{
  g_assert(*capacity < G_MAXUINT32);
  *capacity = MIN(MAX((guint64)*capacity * 2, 4), G_MAXUINT32);
  return g_realloc_n(elements, *capacity, element_size);
}

void
skew_sort(gpointer elements, gsize n, gsize size, GCompareFunc compare)
{
  if (n * size <= MAX_SORTED_IN_MEMORY || !skew_spill_get_threshold()) {
    qsort(elements, n, size, compare);
    return;
  }
  char *to = elements, *right = to + n / 2 * size, *end = to + n * size;
  skew_sort(to, n / 2, size, compare);
  skew_sort(right, n - n / 2, size, compare);

  g_autofree char *copy = g_memdup2(to, n / 2 * size);
  for (char *left = copy; to < right; to += size) {
    char **from = right < end && compare(left, right) > 0 ? &right : &left;
    memcpy(to, *from, size);
    *from += size;
  }
}
