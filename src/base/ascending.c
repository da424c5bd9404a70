#include "base/ascending.h"

static guint32
get_width(const SkewIndices *indices, guint32 block)
{
  gsize first = (gsize)block * SKEW_ASCENDING_BLOCK;
  return g_bit_storage(indices->at[MIN(first + SKEW_ASCENDING_BLOCK, indices->len) - 1] -
                       indices->at[first]);
}

SkewAscending
skew_ascending_pack(const SkewIndices *indices)
{
  if (!indices->len)
    return (SkewAscending){0};
  guint32 n_blocks = (indices->len - 1) / SKEW_ASCENDING_BLOCK + 1, n_words = n_blocks + 1;
  for (guint32 block = 0; block < n_blocks; block++)
    n_words += get_width(indices, block);

  /* Two words are read and written at a time. */
  guint64 *words = g_new0(guint64, n_words + 1);
  words[0] = n_blocks + 1;
  for (guint32 block = 0; block < n_blocks; block++) {
    guint32 first = block * SKEW_ASCENDING_BLOCK, width = get_width(indices, block);
    guint64 *bits = words + words[block];
    words[block + 1] = words[block] + width;
    words[block] |= (guint64)indices->at[first] << 32;
    for (guint32 i = 0; i < MIN(SKEW_ASCENDING_BLOCK, indices->len - first); i++) {
      unsigned __int128 distance = (unsigned __int128)(indices->at[first + i] - indices->at[first])
                                   << i * width % 64;
      bits[i * width / 64] |= (guint64)distance;
      bits[i * width / 64 + 1] |= (guint64)(distance >> 64);
    }
  }
  return (SkewAscending){{words, n_words + 1, n_words + 1}, indices->len};
}
