/* Tells sequences of numbers apart without keeping them. Pure; any thread. */
#pragma once

#include <glib.h>

/* The hash of a sequence with one more number. That of the empty one is 0. The large summand keeps
 * small numbers from leaving a hash as it was. */
static inline guint64
skew_hash_append(guint64 hash, guint64 number)
{
  hash = (hash + number + G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) *
         G_GUINT64_CONSTANT(0xd6e8feb86659fd93);
  return hash ^ hash >> 29;
}
