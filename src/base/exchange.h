/* How the ranks of a parallel program pool what they know. Every function here is collective: all
 * ranks call it in the same order, each on its main thread. A NULL exchange is that of a program
 * that runs alone, for which pooling changes nothing.
 *
 * A rank that fails by itself just returns, as far as a call of skew_exchange_agree(). The others
 * learn of it in their next call. Unless that is one to agree too, they `abandon` the work. */
#pragma once

#include "base/vector.h"

typedef enum {
  SKEW_REDUCE_SUM,
  SKEW_REDUCE_MIN,
  SKEW_REDUCE_MAX
} SkewReduction;

/* Bytes for one rank, or from one. A zeroed parcel is empty and valid. */
typedef struct {
  guint8 *at;
  gsize len, capacity;
} SkewParcel;

typedef struct SkewExchange SkewExchange;
struct SkewExchange {
  guint32 rank, n_ranks;

  /* The transport. `swap` takes a parcel for each rank, and allocates one from each. */
  void (*reduce)(SkewExchange *self, gint64 *values, guint32 n, SkewReduction reduction);
  void (*swap)(SkewExchange *self, const SkewParcel *sent, SkewParcel *received);
  void (*abandon)(SkewExchange *self, const GError *error); /* does not return */

  gboolean has_failed;       /* all ranks know of an error, and nothing more is exchanged */
  guint32 failed_rank;       /* the first that had it, */
  const char *failed_host;   /* and where that runs */
  guint64 n_rounds, n_bytes; /* so far; those that this rank has sent */
};

static inline gboolean
skew_exchange_is_first(const SkewExchange *exchange)
{
  return !exchange || exchange->rank == 0;
}

/* Returns whether all ranks are `well`. If not, all have the error of the first that is not. */
gboolean skew_exchange_agree(SkewExchange *exchange, gboolean well, GError **error);

void skew_exchange_reduce(SkewExchange *exchange, gint64 *values, guint32 n,
                          SkewReduction reduction);
void skew_exchange_reduce_indices(SkewExchange *exchange, guint32 *values, guint32 n,
                                  SkewReduction reduction);
gint64 skew_exchange_sum(SkewExchange *exchange, gint64 value);
gint64 skew_exchange_max(SkewExchange *exchange, gint64 value);
gboolean skew_exchange_any(SkewExchange *exchange, gboolean condition);

/* Replaces a vector with those of all ranks, one after another. */
#define skew_exchange_gather(exchange, vector)                                                     \
  ((exchange) ? (void)((vector)->at = skew_exchange_take_all(                                      \
                           exchange, (vector)->at, &(vector)->len, sizeof *(vector)->at),          \
                       (vector)->capacity = (vector)->len)                                         \
              : (void)0)
gpointer skew_exchange_take_all(SkewExchange *exchange, gpointer elements, guint32 *n, gsize size);
/* Takes `text`, and returns that of the first rank whose text is not NULL. */
char *skew_exchange_take_first(SkewExchange *exchange, char *text);

/* One for each rank. `exchange` is not NULL here. */
SkewParcel *skew_parcels_new(const SkewExchange *exchange);
void skew_parcels_free(const SkewExchange *exchange, SkewParcel *parcels);
void skew_parcel_add(SkewParcel *parcel, gconstpointer bytes, gsize size);
/* Replaces the parcel for each rank with that from it. Returns whether any rank sent anything. */
gboolean skew_exchange_swap(SkewExchange *exchange, SkewParcel *parcels);

/* `item` points to each element of a parcel of such elements. */
#define SKEW_FOR_EACH_IN_PARCEL(Type, item, parcel)                                                \
  for (Type * (item) = (gpointer)(parcel)->at; (guint8 *)(item) < (parcel)->at + (parcel)->len;    \
       (item)++)
