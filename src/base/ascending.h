/* An immutable list of ascending indices, in as few bits as their distances need. A zeroed one is
 * empty. */
#pragma once

#include "base/vector.h"

#define SKEW_ASCENDING_BLOCK 64

/* The first words head the blocks, and one more ends them: a block's first index is in the upper
 * half, and where its bits begin in the lower. Those give each index's distance from the first, so
 * a block has as many words as a distance has bits. */
typedef struct {
  SKEW_VECTOR(guint64) words;
  guint32 len;
} SkewAscending;

/* The caller frees `words.at`. */
SkewAscending skew_ascending_pack(const SkewIndices *indices);

static inline guint32
skew_ascending_get(const SkewAscending *list, guint32 i)
{
  const guint64 *head = &list->words.at[i / SKEW_ASCENDING_BLOCK];
  guint32 width = (guint32)head[1] - (guint32)head[0], bit = i % SKEW_ASCENDING_BLOCK * width;
  const guint64 *word = &list->words.at[(guint32)head[0] + bit / 64];
  guint64 bits = ((unsigned __int128)word[1] << 64 | word[0]) >> bit % 64;

  return (head[0] >> 32) + (bits & ((G_GUINT64_CONSTANT(1) << width) - 1));
}
