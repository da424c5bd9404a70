#include "model/endpoints.h"

#define RECENT_BITS 12

guint32
skew_endpoints_get_reach(const SkewEndpoints *endpoints)
{
  guint32 reach = 0;

  SKEW_FOR_EACH (transfer, &endpoints->transfers)
    reach = MAX(reach, (guint32)transfer->ending.distance);
  return reach;
}

guint32
skew_endpoints_find(const SkewEndpoints *endpoints, guint32 event)
{
  return SKEW_BISECT(k, 0, endpoints->len, endpoints->at[k].event < event);
}

guint32
skew_endpoints_lookup(const SkewEndpoints *endpoints, guint32 event)
{
  guint32 index = skew_endpoints_find(endpoints, event);
  return index < endpoints->len && endpoints->at[index].event == event ? index : SKEW_NONE;
}

/* A transfer that is not found again is merely stored twice, so a small cache will do, and it need
 * not know whose transfers it names. */
static inline SkewPackedEndpoint
pack(SkewEndpoints *endpoints, guint32 index, SkewEndpoint endpoint, SkewEnding ending)
{
  static _Thread_local guint32 recent[1 << RECENT_BITS];
  guint32 route = endpoint.route, poster = endpoint.posted.location - endpoints->location,
          posted = endpoint.posted.event - endpoint.event;
  guint64 hash = endpoint.bytes * 1021 + posted + ((guint64)ending.distance << 22) +
                 ((guint64)ending.n_waiting << 14) + ((guint64)(route + (poster << 20)) << 32) +
                 GPOINTER_TO_SIZE(endpoints);
  guint32 *slot = &recent[hash * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
  const SkewTransfer *known =
      *slot < endpoints->transfers.len ? &endpoints->transfers.at[*slot] : NULL;

  if (G_UNLIKELY(!known || known->bytes != endpoint.bytes || known->route != route ||
                 known->posted.event != posted || known->posted.location != poster ||
                 known->ending.distance != ending.distance ||
                 known->ending.n_waiting != ending.n_waiting)) {
    *slot = endpoints->transfers.len;
    skew_vector_push(&endpoints->transfers,
                     (SkewTransfer){endpoint.bytes, route, {poster, posted}, ending});
    endpoints->last_user = index + 1;
  } else if (*slot + 1 == endpoints->transfers.len) {
    endpoints->last_user = 0;
  }
  return (SkewPackedEndpoint){endpoint.event, *slot};
}

void
skew_endpoints_add(SkewEndpoints *endpoints, guint32 event, guint32 route, SkewEventRef posted,
                   guint64 bytes, SkewEnding ending)
{
  SkewPackedEndpoint packed =
      pack(endpoints, endpoints->len, (SkewEndpoint){event, route, posted, bytes}, ending);
  skew_vector_push(endpoints, packed);
}

void
skew_endpoints_set(SkewEndpoints *endpoints, guint32 index, SkewEndpoint endpoint)
{
  if (endpoints->last_user == index + 1) {
    endpoints->transfers.len--;
    endpoints->last_user = 0;
  }
  endpoints->at[index] = pack(endpoints, index, endpoint, (SkewEnding){0});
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
