/* A typed, growing array for the engine's columns. Unlike GArray it appends inline and keeps its
 * element type, which matters at a hundred million rows. A zeroed vector is empty and valid. */
#pragma once

#include "base/memory.h"
#include "base/order.h"

#include <stdlib.h>

/* An index that refers to nothing. */
#define SKEW_NONE G_MAXUINT32

#define SKEW_VECTOR(Type)                                                                          \
  struct {                                                                                         \
    Type *at;                                                                                      \
    guint32 len;                                                                                   \
    guint32 capacity;                                                                              \
  }

#define skew_vector_push(vector, ...)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (G_UNLIKELY((vector)->len == (vector)->capacity))                                           \
      (vector)->at = skew_vector_grow((vector)->at, &(vector)->capacity, sizeof *(vector)->at);    \
    (vector)->at[(vector)->len] = (__VA_ARGS__);                                                   \
    (vector)->len++;                                                                               \
  }                                                                                                \
  G_STMT_END

#define skew_vector_last(vector) ((vector)->at[(vector)->len - 1])

/* `item` points to each element in turn. Anything with `at` and `len` will do. */
#define SKEW_FOR_EACH(item, vector)                                                                \
  for (__auto_type(item) = (vector)->at; (item) < (vector)->at + (vector)->len; (item)++)

/* Makes room for `n` elements in all, which spares the copies of growing. */
#define skew_vector_reserve(vector, n)                                                             \
  ((n) > (vector)->capacity ? (void)((vector)->capacity = (n),                                     \
                                     (vector)->at = skew_memory_resize_column(                     \
                                         (vector)->at, (vector)->capacity, sizeof *(vector)->at))  \
                            : (void)0)

/* Gives back the room that was reserved for growing. */
#define skew_vector_trim(vector)                                                                   \
  ((vector)->capacity = (vector)->len,                                                             \
   (vector)->at = g_realloc_n((vector)->at, (vector)->len, sizeof *(vector)->at))

#define skew_vector_clear(vector)                                                                  \
  (g_free((vector)->at), (vector)->at = NULL, (vector)->len = (vector)->capacity = 0)

/* As qsort(), whose own buffer would not go to disk with the rest; see base/spill.h. */
void skew_sort(gpointer elements, gsize n, gsize size, GCompareFunc compare);

#define skew_vector_sort(vector, compare)                                                          \
  ((vector)->len > 1 ? skew_sort((vector)->at, (vector)->len, sizeof *(vector)->at, compare)       \
                     : (void)0)

/* Binary search: the first `i` from `first` on for which `is_before` fails, or else `end`. The
 * condition must hold for all indices up to some point, and for none after it. */
#define SKEW_BISECT(i, first, end, is_before)                                                      \
  G_GNUC_EXTENSION({                                                                               \
    guint32 i##_low = (first), i##_high = (end);                                                   \
    while (i##_low < i##_high) {                                                                   \
      const guint32(i) = i##_low + (i##_high - i##_low) / 2;                                       \
      if (is_before)                                                                               \
        i##_low = (i) + 1;                                                                         \
      else                                                                                         \
        i##_high = (i);                                                                            \
    }                                                                                              \
    i##_low;                                                                                       \
  })

typedef SKEW_VECTOR(guint32) SkewIndices;

gpointer skew_vector_grow(gpointer elements, guint32 *capacity, gsize element_size)
    __attribute__((returns_nonnull));
