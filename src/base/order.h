/* Comparison functions for sorting. */
#pragma once

#include <glib.h>

/* The result of a comparison function for two numbers. */
#define SKEW_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Defines one that orders a struct by up to five keys, each SKEW_BY() or SKEW_BY_FALLING(). */
#define SKEW_DEFINE_ORDER(name, Type, ...)                                                         \
  SKEW_DEFINE_ORDER_OF_5(name, Type, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SKEW_BY(member) SKEW_COMPARE(a->member, b->member)
#define SKEW_BY_FALLING(member) SKEW_COMPARE(b->member, a->member)

#define SKEW_DEFINE_ORDER_OF_5(name, Type, first, second, third, fourth, fifth, sixth, ...)        \
  static int name(const void *left, const void *right)                                             \
  {                                                                                                \
    G_STATIC_ASSERT((sixth) == 0);                                                                 \
    const Type *a = left, *b = right;                                                              \
    int order = (first);                                                                           \
    order = order ? order : (second);                                                              \
    order = order ? order : (third);                                                               \
    order = order ? order : (fourth);                                                              \
    return order ? order : (fifth);                                                                \
  }

static inline int
skew_compare_doubles(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const double *)a, *(const double *)b);
}

static inline int
skew_compare_int64s(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static inline int
skew_compare_strings(const void *a, const void *b)
{
  return g_strcmp0(*(char *const *)a, *(char *const *)b);
}
