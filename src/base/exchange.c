#include "base/exchange.h"

#include <string.h>

SkewParcel *
skew_parcels_new(const SkewExchange *exchange)
{
  return g_new0(SkewParcel, exchange->n_ranks);
}

void
skew_parcels_free(const SkewExchange *exchange, SkewParcel *parcels)
{
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    g_free(parcels[i].at);
  g_free(parcels);
}

void
skew_parcel_add(SkewParcel *parcel, gconstpointer bytes, gsize size)
{
  if (!size)
    return;
  if (size > parcel->capacity - parcel->len) {
    parcel->capacity = MAX(parcel->len + size, parcel->len + parcel->len / 2);
    parcel->at = g_realloc(parcel->at, parcel->capacity);
  }
  memcpy(parcel->at + parcel->len, bytes, size);
  parcel->len += size;
}

static SkewParcel *
transport(SkewExchange *exchange, const SkewParcel *sent)
{
  SkewParcel *received = skew_parcels_new(exchange);
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    exchange->n_bytes += i == exchange->rank ? 0 : sent[i].len;
  exchange->swap(exchange, sent, received);
  return received;
}

static SkewParcel *
send_to_all(SkewExchange *exchange, gconstpointer bytes, gsize size)
{
  g_autofree SkewParcel *sent = skew_parcels_new(exchange);
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    sent[i] = (SkewParcel){(guint8 *)bytes, size};
  return transport(exchange, sent);
}

/* Every call begins with this, so a rank that has failed meets the others whatever they are at.
 * Returns the first such rank's error, and otherwise makes `value` the largest of all. */
static GError *
meet(SkewExchange *exchange, const GError *own, gint64 *value)
{
  gint64 values[] = {own ? exchange->n_ranks - exchange->rank : 0, *value};
  g_assert(!exchange->has_failed);
  exchange->reduce(exchange, values, 2, SKEW_REDUCE_MAX);
  exchange->n_rounds++;
  *value = values[1];
  if (!values[0])
    return NULL;

  guint32 first = exchange->n_ranks - values[0];
  g_autofree char *text = own && first == exchange->rank
                              ? g_strdup_printf("%s %d %s %s", g_quark_to_string(own->domain),
                                                own->code, g_get_host_name(), own->message)
                              : NULL;
  SkewParcel *texts = send_to_all(exchange, text, text ? strlen(text) + 1 : 0);
  g_auto(GStrv) words = g_strsplit((char *)texts[first].at, " ", 4);
  skew_parcels_free(exchange, texts);
  exchange->has_failed = TRUE;
  exchange->failed_rank = first;
  exchange->failed_host = g_intern_string(words[2]);
  return g_error_new_literal(g_quark_from_string(words[0]),
                             (int)g_ascii_strtoll(words[1], NULL, 10), words[3]);
}

gboolean
skew_exchange_agree(SkewExchange *exchange, gboolean well, GError **error)
{
  if (!exchange || exchange->has_failed)
    return well && !exchange;
  GError *first = meet(exchange, well ? NULL : *error, &(gint64){0});
  if (first) {
    g_clear_error(error);
    g_propagate_error(error, first);
  }
  return !first;
}

gint64
skew_exchange_max(SkewExchange *exchange, gint64 value)
{
  g_autoptr(GError) error = exchange ? meet(exchange, NULL, &value) : NULL;
  if (error)
    exchange->abandon(exchange, error);
  return value;
}

gboolean
skew_exchange_any(SkewExchange *exchange, gboolean condition)
{
  return skew_exchange_max(exchange, condition != FALSE) != 0;
}

void
skew_exchange_reduce(SkewExchange *exchange, gint64 *values, guint32 n, SkewReduction reduction)
{
  if (exchange && skew_exchange_any(exchange, n)) {
    exchange->reduce(exchange, values, n, reduction);
    exchange->n_bytes += n * sizeof *values;
  }
}

void
skew_exchange_reduce_indices(SkewExchange *exchange, guint32 *values, guint32 n,
                             SkewReduction reduction)
{
  if (!exchange)
    return;
  g_autofree gint64 *wide = g_new(gint64, n);
  for (guint32 i = 0; i < n; i++)
    wide[i] = values[i];
  skew_exchange_reduce(exchange, wide, n, reduction);
  for (guint32 i = 0; i < n; i++)
    values[i] = MIN(wide[i], G_MAXUINT32);
}

gint64
skew_exchange_sum(SkewExchange *exchange, gint64 value)
{
  skew_exchange_reduce(exchange, &value, 1, SKEW_REDUCE_SUM);
  return value;
}

gpointer
skew_exchange_take_all(SkewExchange *exchange, gpointer elements, guint32 *n, gsize size)
{
  if (!skew_exchange_any(exchange, *n > 0))
    return elements;
  SkewParcel *parcels = send_to_all(exchange, elements, *n * size), all = {0};
  g_free(elements);
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    all.capacity += parcels[i].len;
  all.at = g_malloc(all.capacity);
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    skew_parcel_add(&all, parcels[i].at, parcels[i].len);
  skew_parcels_free(exchange, parcels);
  *n = all.len / size;
  return all.at;
}

char *
skew_exchange_take_first(SkewExchange *exchange, char *text)
{
  if (!exchange)
    return text;
  gint64 first = exchange->n_ranks -
                 skew_exchange_max(exchange, text ? exchange->n_ranks - exchange->rank : 0);
  guint32 length = text && first == exchange->rank ? strlen(text) + 1 : 0;
  g_autofree char *shared = skew_exchange_take_all(exchange, text, &length, 1);
  return g_strdup(shared);
}

gboolean
skew_exchange_swap(SkewExchange *exchange, SkewParcel *parcels)
{
  gboolean sends = FALSE;
  for (guint32 i = 0; i < exchange->n_ranks; i++)
    sends |= parcels[i].len > 0;
  if (!skew_exchange_any(exchange, sends))
    return FALSE;
  g_autofree SkewParcel *received = transport(exchange, parcels);
  for (guint32 i = 0; i < exchange->n_ranks; i++) {
    g_free(parcels[i].at);
    parcels[i] = received[i];
  }
  return TRUE;
}
