/* Numbers in as few bytes as they need, at seven bits a byte. */
#pragma once

#include "base/vector.h"

typedef SKEW_VECTOR(guint8) SkewVarints;

static inline void
skew_varints_put(SkewVarints *bytes, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    skew_vector_push(bytes, (guint8)(number | 0x80));
  skew_vector_push(bytes, (guint8)number);
}

static inline guint64
skew_varint_take(const guint8 **next)
{
  guint64 number = 0;
  for (guint shift = 0;; shift += 7) {
    number |= (guint64)(**next & 0x7f) << shift;
    if (*(*next)++ < 0x80)
      return number;
  }
}
