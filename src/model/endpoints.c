#include "model/endpoints.h"

#include <string.h>

#define RECENT_BITS 12

guint32
skew_endpoints_find(const SkewEndpoints *endpoints, guint32 event)
{
  return SKEW_BISECT(k, 0, endpoints->len, endpoints->at[k].event < event);
}

/* A transfer that is not found again is merely stored twice, so a small cache will do, and it need
 * not know whose transfers it names. */
static inline SkewPackedEndpoint
pack(SkewEndpoints *endpoints, guint32 index, SkewEndpoint endpoint)
{
  static _Thread_local guint32 recent[1 << RECENT_BITS];
  SkewTransfer transfer = {
      endpoint.bytes,
      endpoint.route,
      {endpoint.posted.location - endpoints->location, endpoint.posted.event - endpoint.event}};
  guint64 hash = (endpoint.bytes * 1021 + transfer.posted.event + ((guint64)endpoint.route << 32)) *
                     G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
                 GPOINTER_TO_SIZE(endpoints);
  guint32 *slot =
      &recent[(hash ^ hash >> 32) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93) >> (64 - RECENT_BITS)];

  if (*slot >= endpoints->transfers.len ||
      memcmp(&endpoints->transfers.at[*slot], &transfer, sizeof transfer) != 0) {
    *slot = endpoints->transfers.len;
    skew_vector_push(&endpoints->transfers, transfer);
    endpoints->last_user = index + 1;
  } else if (*slot + 1 == endpoints->transfers.len) {
    endpoints->last_user = 0;
  }
  return (SkewPackedEndpoint){endpoint.event, *slot};
}

void
skew_endpoints_append(SkewEndpoints *endpoints, SkewEndpoint endpoint)
{
  SkewPackedEndpoint packed = pack(endpoints, endpoints->len, endpoint);
  skew_vector_push(endpoints, packed);
}

void
skew_endpoints_set(SkewEndpoints *endpoints, guint32 index, SkewEndpoint endpoint)
{
  if (endpoints->last_user == index + 1) {
    endpoints->transfers.len--;
    endpoints->last_user = 0;
  }
  endpoints->at[index] = pack(endpoints, index, endpoint);
}

void
skew_endpoints_trim(SkewEndpoints *endpoints)
{
  skew_vector_trim(endpoints);
  skew_vector_trim(&endpoints->transfers);
}

void
skew_endpoints_clear(SkewEndpoints *endpoints)
{
  skew_endpoints_replace(endpoints, (SkewEndpoints){.location = endpoints->location});
}

void
skew_endpoints_replace(SkewEndpoints *endpoints, SkewEndpoints others)
{
  g_free(endpoints->at);
  g_free(endpoints->transfers.at);
  *endpoints = others;
  skew_endpoints_trim(endpoints);
}
